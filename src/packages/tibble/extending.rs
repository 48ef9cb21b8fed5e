//! Adding rows and columns.

use super::Tibble;
use super::building::assembled;
use super::combining::stacked;
use super::repair::repaired_as;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::packages::rlang::quosures;
use crate::value::subscript::Positions;
use crate::value::{Result, Value, sym};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("add_row(.data, ..., .before = NULL, .after = NULL)", add_row)
        .lazy()
        .help("Adds rows to a data frame. Columns that are not given are NA.")
        .example("add_row(tibble(x = 1:2, y = 3:4), x = 0, .before = 1)"),
    Builtin::new("add_case(.data, ..., .before = NULL, .after = NULL)", add_row)
        .lazy()
        .help("Another name for add_row.")
        .example("add_case(tibble(x = 1:2), x = 3)"),
    Builtin::new(
        "add_column(.data, ..., .before = NULL, .after = NULL, .name_repair = \"check_unique\")",
        add_column,
    )
    .lazy()
    .help("Adds columns to a data frame.")
    .example("add_column(tibble(x = 1:2), y = 0, .before = \"x\")"),
];

/// How many of `count` rows or columns come before the new ones.
fn place(call: &mut Call, table: &Tibble, count: usize) -> Result<usize> {
    let mut number = |name| match call.optional::<Value>(name)? {
        Some(ref given) if let Some(column) = given.as_str() => {
            Ok(Some(table.find(column)? as f64 + 1.0))
        }
        _ => call.optional::<f64>(name),
    };
    let before = match (number(".before")?, number(".after")?) {
        (Some(_), Some(_)) => bail!("Can't specify both `.before` and `.after`."),
        (Some(before), None) => before - 1.0,
        (None, after) => after.unwrap_or(f64::INFINITY),
    };
    Ok(count.min(before as usize))
}

fn add_row(call: &mut Call) -> Result<Value> {
    let (data, table) = (call.value(".data")?, call.arg::<Tibble>(".data")?);
    if data.inherits("grouped_df") {
        bail!("Can't add rows to grouped data frames.");
    }
    let dots = quosures(call)?;
    let new = assembled(call, &dots, dots.is_empty().then_some(1))?;
    for name in &new.names {
        table.find(name.as_str())?;
    }
    let at = place(call, &table, table.rows)?;
    let above = table.rows_at(&Positions::Run(0..at))?;
    let below = table.rows_at(&Positions::Run(at..table.rows))?;
    Ok(stacked(&[above, new, below])?.like(&data))
}

fn add_column(call: &mut Call) -> Result<Value> {
    let (data, mut table) = (call.value(".data")?, call.arg::<Tibble>(".data")?);
    let dots = quosures(call)?;
    let new = assembled(call, &dots, Some(table.rows))?;
    table.insert(place(call, &table, table.width())?, new);
    table.names = repaired_as(call, ".name_repair", &table.names)?;
    Ok(table.like(&data).with_attribute(sym::ROW_NAMES, data.attribute(sym::ROW_NAMES)))
}
