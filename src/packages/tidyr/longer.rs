//! Turning columns into rows: `pivot_longer`, and `gather` on top of it.

use super::arguments::{as_tibble_like, converted, new_name, transformed};
use super::pieces::{Cutter, as_columns};
use crate::eval::{Builtin, Call};
use crate::packages::dplyr::data::{Data, FRAMES};
use crate::packages::dplyr::partition::Partition;
use crate::packages::tibble::Tibble;
use crate::packages::tibble::combining::combined;
use crate::packages::tibble::gathering::tabulated;
use crate::packages::tibble::repair::repaired_as;
use crate::packages::tibble::vectors::{missing_rows, rows_at};
use crate::packages::tidyselect::{selected, selected_dots};
use crate::system::memory::room_for;
use crate::value::combine::concatenate;
use crate::value::subscript::Positions;
use crate::value::{Factor, Result, Text, Value, Vector, sym};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "pivot_longer(data, cols, ..., cols_vary = c(\"fastest\", \"slowest\"), \
         names_to = \"name\", names_prefix = NULL, names_sep = NULL, names_pattern = NULL, \
         names_ptypes = NULL, names_transform = NULL, names_repair = \"check_unique\", \
         values_to = \"value\", values_drop_na = FALSE, values_ptypes = NULL, \
         values_transform = NULL)",
        pivot_longer,
    )
    .lazy()
    .inert(&["names_ptypes", "names_transform", "names_sep", "names_pattern"])
    .serving(FRAMES)
    .help("Turns some columns into rows: a column of their names, and one of their values.")
    .example("pivot_longer(table4a, -country, names_to = \"year\", values_to = \"cases\")"),
    Builtin::new(
        "gather(data, key = \"key\", value = \"value\", ..., na.rm = FALSE, convert = FALSE, \
         factor_key = FALSE)",
        gather,
    )
    .lazy()
    .inert(&["key", "value", "na.rm", "convert", "factor_key"])
    .serving(FRAMES)
    .help("Stacks some columns, one below another. Superseded by pivot_longer.")
    .example("gather(table4a, year, cases, -country)"),
];

const VALUE: &str = ".value";

/// A row for each column that is pivoted, with the parts of its name.
fn name_parts(call: &mut Call, names: Vec<Text>) -> Result<Tibble> {
    let mut names = Value::from(names);
    if let Some(prefix) = call.optional::<String>("names_prefix")? {
        names = call.invoke("sub", args![format!("^{prefix}"), "", names])?;
    }
    let (names, targets) = (
        names.into_vector::<Text>()?,
        call.optional::<Vector<Text>>("names_to")?.unwrap_or_default(),
    );
    let pieces =
        match (call.optional::<Value>("names_sep")?, call.optional::<String>("names_pattern")?) {
            (None, Some(pattern)) => Cutter::of_groups(call, &pattern)?.all(&names)?,
            (Some(separator), None) if targets.len() > 1 => {
                Cutter::of_separator(call, &separator, usize::MAX)?.all(&names)?
            }
            (None, None) if targets.len() <= 1 => {
                names.iter().map(|name| vec![name.clone()]).collect()
            }
            _ if targets.len() <= 1 => {
                bail!("`names_sep` can't be used with a length 1 `names_to`.")
            }
            _ => bail!(
                "If you supply multiple names in `names_to` you must also supply one of \
                 `names_sep` or `names_pattern`."
            ),
        };
    let mut parts = Tibble::with_rows(names.len());
    for (name, column) in as_columns(&pieces, &targets, false) {
        parts.push(
            name.clone(),
            transformed(call, ["names_transform", "names_ptypes"], &name, column)?,
        );
    }
    Ok(parts)
}

/// The other columns and the keys, crossed, beside `values`, which hold each key's rows in turn.
fn lengthened(
    others: &Tibble,
    keys: &Tibble,
    values: Tibble,
    keys_vary_fastest: bool,
    drops_missing: bool,
) -> Result<Tibble> {
    let (rows, count) = (others.rows, others.rows.saturating_mul(keys.rows));
    room_for::<[usize; 2]>(count)?;
    // Rows number less than 2^32, and a narrow division is much quicker.
    let (row_count, key_count) = (rows as u32, keys.rows as u32);
    let row_and_key = |i: usize| match keys_vary_fastest {
        true => ((i as u32 / key_count) as usize, (i as u32 % key_count) as usize),
        false => ((i as u32 % row_count) as usize, (i as u32 / row_count) as usize),
    };
    let cell = |i: usize| {
        let (row, key) = row_and_key(i);
        key * rows + row
    };
    let long = others
        .rows_at(&tabulated(count, |i| row_and_key(i).0).into())?
        .beside(keys.rows_at(&tabulated(count, |i| row_and_key(i).1).into())?);
    let values = values.rows_at(&tabulated(count, cell).into())?;
    if !drops_missing {
        return Ok(long.beside(values));
    }
    let are_missing = missing_rows(&values.clone().into());
    long.beside(values).rows_at(&Positions::of_true(are_missing.into_iter().map(|it| !it)))
}

fn pivot_longer(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, "data")?;
    if call.raw_dots().next().is_some() {
        return Err(crate::error!("Arguments in `...` must be used.")
            .hint("to pivot several columns, put them in c()"));
    }
    let columns = selected(call, "cols", &data.table)?;
    if columns.is_empty() {
        bail!("`cols` must select at least one column.");
    }
    let (pivoted, mut parts) =
        (data.table.pick(&columns), name_parts(call, data.table.pick(&columns).names)?);
    let usual = call.value("values_to")?.recycle(columns.len())?;
    let (targets, by_target) =
        Partition::by_appearance(&Tibble::new([(VALUE, parts.remove(VALUE).unwrap_or(usual))]))?;
    // Columns whose names give the same keys and target follow one another.
    let (_, alike) = Partition::by_appearance(
        &parts.clone().beside(Tibble::new([(VALUE, by_target.spread(&targets.columns[0])?)])),
    )?;
    let mut seen = vec![0; alike.count];
    let mut turn = |&id: &u32| {
        seen[id as usize] += 1;
        seen[id as usize]
    };
    parts.push(VALUE, alike.ids.iter().map(&mut turn).collect::<Vec<i32>>().into());
    let (mut keys, by_key) = Partition::by_appearance(&parts)?;
    keys.remove(VALUE);
    let mut values = Tibble::with_rows(keys.rows * data.table.rows);
    for (target, name) in targets.columns[0].coerce::<Text>()?.iter().enumerate() {
        let absent =
            if data.table.rows == 0 { Value::Null } else { Value::NA.recycle(data.table.rows)? };
        let mut pieces = vec![absent; keys.rows];
        for &j in by_target.members(target) {
            let column = pivoted.columns[j as usize].clone();
            pieces[by_key.ids[j as usize] as usize] =
                transformed(call, ["values_transform", "values_ptypes"], name, column)?;
        }
        let hint = "the columns to pivot must have one type: values_transform = as.character \
                    gives them that";
        values.push(name.clone(), combined(&pieces).map_err(|error| error.hint(hint))?);
    }
    let (is_fastest, drops_missing) =
        (call.choice("cols_vary")? == "fastest", call.arg("values_drop_na")?);
    let mut table =
        lengthened(&data.table.without(&columns), &keys, values, is_fastest, drops_missing)?;
    table.names = repaired_as(call, "names_repair", &table.names)?;
    as_tibble_like(&data, table)
}

fn gather(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, "data")?.plain();
    let (key, value) = (new_name(call, "key")?, new_name(call, "value")?);
    let is_new = |j: &usize| data.table.names[*j] != key && data.table.names[*j] != value;
    let columns = selected_dots(call, &data.table)?
        .unwrap_or((0..data.table.width()).filter(is_new).collect());
    let Tibble { names, columns: pieces, .. } = data.table.pick(&columns);
    let Some(first) = pieces.first() else { return Ok(data.value) };
    let marks = |x: &Value| Value::from(0).with_attributes(x.attributes().without(&[sym::NAMES]));
    let mut stacked =
        concatenate(&Vec::from_iter(pieces.iter().cloned().map(Factor::spelled_out)))?;
    if pieces.iter().any(|piece| !marks(piece).identical(&marks(first))) {
        call.warn("attributes are not identical across measure variables; they will be dropped")?;
    } else if !Factor::is(first) {
        stacked = stacked.with_marks_of(first);
    }
    let mut labels = Value::from(names.clone());
    if call.arg("convert")? {
        labels = converted(call, labels)?;
    } else if call.arg("factor_key")? {
        labels = Factor::new((1..=names.len() as i32).collect(), names.into(), false).into();
    }
    let mut others = data.table.without(&columns);
    others.remove(key.as_str());
    others.remove(value.as_str());
    let values = Tibble::new([(value, stacked.clone())]);
    let drops_missing = call.arg("na.rm")?;
    let result = data.rebuilt(lengthened(
        &others,
        &Tibble::new([(key, labels)]),
        values,
        false,
        drops_missing,
    )?)?;
    if !drops_missing || Tibble::is(&result) || !stacked.any_missing() {
        return Ok(result);
    }
    let kept = Positions::of_true(missing_rows(&stacked).into_iter().map(|it| !it));
    Ok(result.with_attribute(
        sym::ROW_NAMES,
        rows_at(&Vector::<i32>::counting(stacked.len()).into(), &kept)?,
    ))
}
