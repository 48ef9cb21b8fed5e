//! Taking apart the cells of a list, into rows, into columns, or into both.

use super::arguments::{as_tibble_like, for_column, transformed};
use crate::eval::{Builtin, Call, converted};
use crate::packages::dplyr::context::column_from;
use crate::packages::dplyr::data::{Data, FRAMES};
use crate::packages::dplyr::partition::repeated_positions;
use crate::packages::rlang::{Dot, Quosure, quosures};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::combining::combined;
use crate::packages::tibble::repair::repaired_as;
use crate::packages::tibble::vectors::{check_vector, is_list, is_vector, missing_like, recycled};
use crate::packages::tidyselect::{chosen, selected};
use crate::system::memory::room_for;
use crate::value::group::{distinct, make_unique};
use crate::value::{DataFrame, Kind, Logical, Result, Text, Value, Vector};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "unnest(data, cols, ..., keep_empty = FALSE, ptype = NULL, names_sep = NULL, \
         names_repair = \"check_unique\", .drop = NULL)",
        unnest,
    )
    .lazy()
    .unsupported(&["ptype"])
    .inert(&[".drop"])
    .serving(FRAMES)
    .help("Turns a list of data frames or vectors into rows and columns.")
    .example("unnest(tibble(g = 1:2, x = list(1:2, 3)), x)"),
    Builtin::new(
        "unnest_legacy(data, ..., .drop = NA, .id = NULL, .sep = NULL, .preserve = NULL)",
        unnest_legacy,
    )
    .lazy()
    .unsupported(&[".id", ".sep", ".preserve"])
    .help("The old form of unnest, which puts the new columns last.")
    .example("unnest_legacy(tibble(x = list(1:2, 3), g = 1:2), x)"),
    Builtin::new("unchop(data, cols, ..., keep_empty = FALSE)", |call| {
        let data = Data::of(call, "data")?;
        let columns = selected(call, "cols", &data.table)?;
        data.rebuilt(unchopped(&data.table, &columns, call.arg("keep_empty")?)?)
    })
    .lazy()
    .help("Gives each element of a list's cells a row of its own.")
    .example("unchop(tibble(g = 1:2, x = list(1:2, 3)), x)"),
    Builtin::new(
        "unpack(data, cols, ..., names_sep = NULL, names_repair = \"check_unique\")",
        |call| {
            let data = Data::of(call, "data")?;
            let columns = selected(call, "cols", &data.table)?;
            data.with_columns(unpacked(call, &data.table, &columns)?)
        },
    )
    .lazy()
    .help("Replaces a column that is a data frame by its columns.")
    .example("unpack(tibble(both = tibble(a = 1, b = 2)), both)"),
    Builtin::new(
        "unnest_longer(data, col, values_to = NULL, indices_to = NULL, indices_include = NULL, \
         keep_empty = FALSE, names_repair = \"check_unique\", simplify = TRUE, \
         ptype = NULL, transform = NULL)",
        unnest_longer,
    )
    .lazy()
    .help("Gives each element of a list's cells a row, with its name if it has one.")
    .example("unnest_longer(tibble(x = list(c(a = 1, b = 2), c(a = 3))), x)"),
    Builtin::new(
        "unnest_wider(data, col, names_sep = NULL, simplify = TRUE, strict = FALSE, \
         names_repair = \"check_unique\", ptype = NULL, transform = NULL)",
        unnest_wider,
    )
    .lazy()
    .unsupported(&["strict"])
    .help("Gives each element of a list's cells a column.")
    .example("unnest_wider(tibble(x = list(c(a = 1, b = 2), c(a = 3))), x)"),
    Builtin::new("uncount(data, weights, ..., .remove = TRUE, .id = NULL)", uncount)
        .lazy()
        .help("Repeats each row as often as a column says.")
        .example("uncount(tibble(x = c(\"a\", \"b\"), n = 1:2), n)"),
];

/// Each row as many times as `sizes` says.
fn repeated(table: &Tibble, sizes: &[usize]) -> Result<Tibble> {
    room_for::<[usize; 2]>(sizes.iter().fold(0, |sum: usize, &size| sum.saturating_add(size)))?;
    table.rows_at(&repeated_positions(sizes))
}

/// A row for each element of the cells in `columns`. The cells of one row are recycled.
pub fn unchopped(table: &Tibble, columns: &[usize], keeps_empty: bool) -> Result<Tibble> {
    let lists = Vec::from_iter(columns.iter().copied().filter(|&j| is_list(&table.columns[j])));
    let cells =
        lists.iter().map(|&j| table.columns[j].coerce::<Value>()).collect::<Result<Vec<_>>>()?;
    let size = |row: usize| {
        let sizes = cells
            .iter()
            .map(|cells| &cells[row])
            .filter(|cell| !cell.is_null())
            .map(Value::row_count);
        sizes
            .clone()
            .find(|&size| size != 1)
            .or(sizes.min())
            .unwrap_or(usize::from(lists.is_empty()))
            .max(keeps_empty.into())
    };
    let sizes = Vec::from_iter((0..table.rows).map(size));
    let mut result = repeated(table, &sizes)?;
    for (&j, cells) in lists.iter().zip(&cells) {
        let name = table.names[j].as_str();
        let piece = |(cell, &size): (&Value, &usize)| match cell.row_count() {
            0 if cell.is_null() && size == 0 => Ok(Value::Null),
            0 if cell.is_null() => Value::NA.recycle(size),
            0 => missing_like(cell, size),
            _ => check_vector(cell, &format!("each element of {name}"))
                .and_then(|()| recycled(cell.clone(), size, name)),
        };
        let all = combined(&cells.iter().zip(&sizes).map(piece).collect::<Result<Vec<_>>>()?)?;
        result.columns[j] = all.non_null().unwrap_or(Value::NA.recycle(0)?);
    }
    Ok(result)
}

/// Those of `columns` that are data frames, replaced by their own columns.
fn unpacked(call: &mut Call, table: &Tibble, columns: &[usize]) -> Result<Tibble> {
    let separator: Option<String> = call.optional("names_sep")?;
    let mut result = Tibble::with_rows(table.rows);
    for (j, (outer, column)) in table.entries().enumerate() {
        let Some(inner) = Tibble::view(column).filter(|_| columns.contains(&j)) else {
            result.push(outer.clone(), column.clone());
            continue;
        };
        for (name, column) in inner.entries() {
            result.push(
                separator.as_ref().map_or(name.clone(), |it| format!("{outer}{it}{name}").into()),
                column.clone(),
            );
        }
    }
    result.names = repaired_as(call, "names_repair", &result.names)
        .map_err(|error| error.hint("names_sep = \"_\" tells inner names from outer ones"))?;
    Ok(result)
}

fn unnest(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, "data")?;
    // Older code names its columns one by one, or not at all.
    let mut dots =
        Vec::from_iter(Quosure::given(call, "cols")?.map(|quosure| Dot { name: None, quosure }));
    dots.extend(quosures(call)?);
    let columns = chosen_or_lists(call, &dots, &data.table)?;
    let long = unchopped(&data.table, &columns, call.arg("keep_empty")?)?;
    as_tibble_like(&data, unpacked(call, &long, &columns)?)
}

fn chosen_or_lists(call: &mut Call, dots: &[Dot], table: &Tibble) -> Result<Vec<usize>> {
    if dots.is_empty() {
        return Ok((0..table.width()).filter(|&j| is_list(&table.columns[j])).collect());
    }
    Ok(chosen(call, dots, table)?.into_iter().map(|choice| choice.position).collect())
}

/// Other lists are dropped, by default if the rows multiply. Repeated names are numbered.
fn unnest_legacy(call: &mut Call) -> Result<Value> {
    let (data, dots) = (Data::of(call, "data")?, quosures(call)?);
    let columns = chosen_or_lists(call, &dots, &data.table)?;
    let long = unchopped(&data.table, &columns, false)?;
    let mut kept = long.others(&columns);
    if call.arg::<Logical>(".drop")?.get().unwrap_or(long.rows != data.table.rows) {
        kept.retain(|&j| !is_list(&long.columns[j]));
    }
    let mut table = long.pick(&kept);
    for j in columns {
        table = table.beside(Tibble::view(&long.columns[j]).unwrap_or(long.pick(&[j])));
    }
    table.names = make_unique(&table.names, "");
    data.rebuilt(table)
}

/// A list of single values as a vector, if the arguments allow that and its elements combine.
fn simplified(call: &mut Call, name: &Text, column: Value) -> Result<Value> {
    let is_single = |cell: &Value| {
        cell.is_null() || is_vector(cell) && cell.kind() != Kind::List && cell.len() == 1
    };
    let simplifies = for_column(&call.value("simplify")?, name).is_none_or(|it| it.is_true());
    let plain = match column.elements::<Value>() {
        Some(cells)
            if simplifies
                && is_list(&column)
                && !cells.is_empty()
                && cells.iter().all(is_single) =>
        {
            combined(&Vec::from_iter(
                cells.iter().map(|cell| cell.clone().non_null().unwrap_or(Value::NA)),
            ))
            .ok()
        }
        _ => None,
    };
    transformed(call, ["transform", "ptype"], name, plain.unwrap_or(column))
}

fn unnest_longer(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, "data")?;
    let columns = selected(call, "col", &data.table)?;
    let (values_to, indices_to) =
        (call.optional::<String>("values_to")?, call.optional::<String>("indices_to")?);
    let (mut table, mut lists, mut values) =
        (Tibble::with_rows(data.table.rows), Vec::new(), Vec::new());
    for (j, (name, column)) in data.table.entries().enumerate() {
        if !columns.contains(&j) {
            table.push(name.clone(), column.clone());
            continue;
        }
        let mut cells = column.coerce::<Value>()?.to_vec();
        // Vectors of different types, or among lists, can only go into a list.
        if combined(&cells).is_err() {
            cells = cells
                .into_iter()
                .map(|cell| if cell.is_null() { Ok(cell) } else { cell.coerce_to(Kind::List) })
                .collect::<Result<_>>()?;
        }
        let inner_names = |cell: &Value| cell.names().filter(|_| !DataFrame::is(cell));
        let are_named = cells.iter().any(|cell| inner_names(cell).is_some());
        let index = |cell: &Value| match inner_names(cell) {
            _ if cell.row_count() == 0 => Value::Null,
            Some(names) => names.into(),
            None if are_named => Value::texts(vec![""; cell.row_count()]),
            None => Vector::<i32>::counting(cell.row_count()).into(),
        };
        let indices = Value::list(cells.iter().map(index));
        let target =
            values_to.as_ref().map_or(name.to_string(), |it| it.replace("{col}", name.as_str()));
        if call.optional("indices_include")?.unwrap_or(are_named || indices_to.is_some()) {
            lists.push(table.width());
            table.push(
                indices_to
                    .as_ref()
                    .map_or(format!("{target}_id"), |it| it.replace("{col}", name.as_str())),
                indices,
            );
        }
        values.push(table.width());
        lists.push(table.width());
        table.push(target.as_str(), Value::list(cells));
    }
    let mut table = unchopped(&table, &lists, call.arg("keep_empty")?)?;
    for j in values {
        table.columns[j] = simplified(call, &table.names[j], table.columns[j].clone())?;
    }
    table.names = repaired_as(call, "names_repair", &table.names)?;
    as_tibble_like(&data, table)
}

fn unnest_wider(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, "data")?;
    let (columns, may_number) =
        (selected(call, "col", &data.table)?, call.optional::<String>("names_sep")?.is_some());
    let mut table = data.table.clone();
    for &j in columns.iter().filter(|&&j| !DataFrame::is(&data.table.columns[j])) {
        let mut rows = Vec::new();
        for cell in &table.columns[j].coerce::<Value>()? {
            let names =
                cell.names().unwrap_or(Vector::counting(if may_number { cell.len() } else { 0 }));
            if names.len() != cell.len() {
                return Err(error!("Can't unnest elements with missing names.")
                    .hint("supply names_sep to number them"));
            }
            rows.push(call.as_list(cell)?.coerce_to(Kind::List)?.with_names(Some(names)));
        }
        let mut inner = Tibble::with_rows(table.rows);
        for name in &distinct(&Vec::from_iter(
            rows.iter().flat_map(|row| row.names().unwrap_or_default().to_vec()),
        )) {
            let cell = |row: &Value| row.field(name.as_str()).filter(|it| !it.is_empty()).into();
            inner.push(name.clone(), simplified(call, name, Value::list(rows.iter().map(cell)))?);
        }
        table.columns[j] = inner.into();
    }
    as_tibble_like(&data, unpacked(call, &table, &columns)?)
}

fn uncount(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, "data")?;
    let weights: Vector<f64> = converted(
        column_from(call, &data.without_groups(), "weights")?.unwrap_or(Value::NA),
        "weights",
    )?;
    if weights.iter().any(|weight| weight.fract() != 0.0 || *weight < 0.0) {
        bail!("`weights` must be whole numbers, zero or more.");
    }
    let sizes = Vec::from_iter(weights.iter().map(|&weight| weight as usize));
    let mut table = repeated(&data.table, &sizes)?;
    if let (true, Value::Symbol(name)) = (call.arg(".remove")?, Quosure::of(call, "weights")?.expr)
    {
        table.remove(name.name());
    }
    if let Some(name) = call.optional(".id")? {
        table.set(&name, sizes.iter().flat_map(|&size| 1..=size as i32).collect());
    }
    data.rebuilt(table)
}
