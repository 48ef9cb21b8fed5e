//! All combinations of some values: `expand_grid`, `crossing`, `expand` and `complete`.

use super::arguments::as_tibble_like;
use super::missing::with_missing_replaced;
use crate::eval::{Builtin, Call, converted};
use crate::packages::dplyr::data::{Data, FRAMES};
use crate::packages::dplyr::partition::Partition;
use crate::packages::rlang::{Dot, Mask, quosures};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::building::{as_column, assembled};
use crate::packages::tibble::combining::stacked;
use crate::packages::tibble::repair::{check_unique, repaired_as};
use crate::packages::tibble::vectors::{is_list, sorted_rows};
use crate::system::memory::room_for;
use crate::value::order::Direction;
use crate::value::subscript::Positions;
use crate::value::{DataFrame, Factor, NA_INTEGER, Result, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "expand_grid(..., .name_repair = \"check_unique\", .vary = c(\"slowest\", \"fastest\"))",
        |call| {
            let dots = quosures(call)?;
            let table = crossed(
                &parts(call, &dots, &Value::Null, false)?,
                call.choice(".vary")? == "fastest",
            )?;
            named(call, table).map(Value::from)
        },
    )
    .lazy()
    .help("A tibble of all combinations of some vectors, in the order given.")
    .example("expand_grid(x = 1:2, y = c(\"a\", \"b\"))"),
    Builtin::new("crossing(..., .name_repair = \"check_unique\")", |call| {
        let dots = quosures(call)?;
        let table = crossing(call, &dots, &Value::Null)?;
        named(call, table).map(Value::from)
    })
    .lazy()
    .help("Like expand_grid, with each vector's distinct values in order.")
    .example("crossing(x = c(2, 1, 2), y = c(\"a\", \"b\"))"),
    Builtin::new("nesting(..., .name_repair = \"check_unique\")", |call| {
        let dots = quosures(call)?;
        let table = sorted_distinct(&assembled(call, &dots, None)?)?;
        named(call, table).map(Value::from)
    })
    .lazy()
    .help("The combinations of some vectors that occur, in order.")
    .example("nesting(x = c(2, 1, 2), y = c(\"a\", \"b\", \"a\"))"),
    Builtin::new("expand(data, ..., .name_repair = \"check_unique\")", |call| {
        let data = Data::of(call, "data")?;
        let table = expanded(call, &data)?;
        as_tibble_like(&data, named(call, table)?)
    })
    .lazy()
    .serving(FRAMES)
    .help("All combinations of the values in some columns.")
    .example("expand(mtcars, cyl, am)"),
    Builtin::new("complete(data, ..., fill = list(), explicit = TRUE)", complete)
        .lazy()
        .serving(FRAMES)
        .help("Adds a row for each combination of some columns that does not occur.")
        .example("complete(tibble(a = 1:2, b = 1:2, n = 5), a, b, fill = list(n = 0))"),
    Builtin::new("full_seq(x, period, tol = 1e-06)", full_seq)
        .help("The regular sequence from the least of some values to the greatest.")
        .example("full_seq(c(1, 2, 5), 1)"),
];

fn named(call: &mut Call, table: Tibble) -> Result<Tibble> {
    Ok(Tibble { names: repaired_as(call, ".name_repair", &table.names)?, ..table })
}

/// A table for each argument. A data frame without a name stands for its columns.
fn parts(call: &mut Call, dots: &[Dot], data: &Value, are_distinct: bool) -> Result<Vec<Tibble>> {
    let (mask, mut parts) = (Mask::new(call, data)?, Vec::new());
    for dot in dots {
        let Some(value) = mask.eval(call, &dot.quosure)?.non_null() else { continue };
        let value = as_column(call, value, dot.title().as_str())?;
        let is_table = DataFrame::is(&value);
        let part = Tibble::view(&value)
            .filter(|_| dot.name.is_none())
            .unwrap_or(Tibble::new([(dot.title(), value)]));
        parts.push(match (are_distinct, is_table) {
            (false, _) => part,
            (true, true) => sorted_distinct(&part)?,
            (true, false) => possible_values(&part)?,
        });
    }
    Ok(parts)
}

fn crossed(parts: &[Tibble], first_varies_fastest: bool) -> Result<Tibble> {
    let count = parts.iter().fold(1usize, |count, part| count.saturating_mul(part.rows));
    room_for::<usize>(count)?;
    let mut table = Tibble::with_rows(count);
    for (i, part) in parts.iter().enumerate() {
        let faster = if first_varies_fastest { &parts[..i] } else { &parts[i + 1..] };
        let repeats = faster.iter().fold(1usize, |count, part| count.saturating_mul(part.rows));
        table = table.beside(part.rows_at(&Positions::Listed(
            (0..count).map(|row| row / repeats % part.rows).collect(),
        ))?);
    }
    Ok(table)
}

fn sorted_distinct(table: &Tibble) -> Result<Tibble> {
    let (keys, _) = Partition::by_appearance(table)?;
    if keys.columns.iter().any(is_list) {
        return Ok(keys);
    }
    keys.rows_at(&sorted_rows(&keys.columns, keys.rows, Direction::default())?.into())
}

/// The distinct rows in order. A factor has all its levels, used or not.
fn possible_values(part: &Tibble) -> Result<Tibble> {
    let ([column], Some(factor)) = (&part.columns[..], part.columns.first().and_then(Factor::view))
    else {
        return sorted_distinct(part);
    };
    let codes =
        (1..=factor.levels().len() as i32).chain(column.any_missing().then_some(NA_INTEGER));
    Ok(Tibble::new([(part.names[0].clone(), Factor::like(codes.collect(), column))]))
}

/// Every combination of the values that the columns could have.
pub fn all_combinations(table: &Tibble) -> Result<Tibble> {
    crossed(
        &(0..table.width())
            .map(|j| possible_values(&table.pick(&[j])))
            .collect::<Result<Vec<_>>>()?,
        false,
    )
}

fn crossing(call: &mut Call, dots: &[Dot], data: &Value) -> Result<Tibble> {
    crossed(&parts(call, dots, data, true)?, false)
}

/// The combinations within each group, after its keys.
fn expanded(call: &mut Call, data: &Data) -> Result<Tibble> {
    let (dots, mut tables) = (quosures(call)?, Vec::new());
    for group in 0..data.partition.count {
        let own = data.table.rows_at(&data.partition.rows_of(group))?;
        let parts =
            [data.keys.rows_at(&Positions::only(group))?, crossing(call, &dots, &own.into())?];
        tables.push(crossed(&parts, false)?);
    }
    stacked(&tables)
}

fn complete(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, "data")?;
    let all = expanded(call, &data)?;
    check_unique(&all.names)?;
    let by =
        Vec::from_iter(all.names.iter().filter(|name| data.table.names.contains(name)).cloned());
    // A column of row numbers shows which rows are new.
    const ROW: &str = "..row";
    let mut numbered = data.table.clone();
    numbered.push(ROW, Vector::<i32>::counting(numbered.rows).into());
    let joined = call.invoke(
        "dplyr::full_join",
        args![all, numbered, "by" => by, "relationship" => "many-to-many"],
    )?;
    let mut table: Tibble = converted(joined, "data")?;
    let are_new = table.remove(ROW).unwrap_or_default().missing_mask();
    let fills_all: bool = call.arg("explicit")?;
    let table =
        with_missing_replaced(table, &call.value("fill")?, &|row| fills_all || are_new[row])?;
    as_tibble_like(&data, table)
}

fn full_seq(call: &mut Call) -> Result<Value> {
    let (x, period, tolerance): (Value, f64, f64) =
        (call.value("x")?, call.arg("period")?, call.arg("tol")?);
    let numbers: Vector<f64> = call.arg("x")?;
    let (low, high) = numbers
        .iter()
        .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &x| (low.min(x), high.max(x)));
    let is_off = |x: &f64| ((x - low) - ((x - low) / period).round() * period).abs() > tolerance;
    if numbers.iter().any(is_off) {
        bail!("`x` is not a regular sequence.");
    }
    Ok(call.invoke("seq", args![low, high + tolerance, "by" => period])?.with_marks_of(&x))
}
