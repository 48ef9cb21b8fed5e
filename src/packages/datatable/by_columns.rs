//! R's functions of a frame's rows, which here may be told the columns to go by.

use super::tables::{as_table_like, columns_at, flat, other_columns, plain};
use crate::eval::{Builtin, Call};
use crate::library::frames::bind::stacked;
use crate::value::group::{Groups, members};
use crate::value::subscript::Positions;
use crate::value::{Arg, DataFrame, Factor, Logical, Result, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "duplicated.data.table(x, incomparables = FALSE, fromLast = FALSE, by = NULL, ...)",
        |call| Ok(repeated_rows(call)?.into()),
    )
    .unsupported(&["incomparables", "..."]),
    Builtin::new(
        "unique.data.table(x, incomparables = FALSE, fromLast = FALSE, by = NULL, ...)",
        |call| {
            let repeated = repeated_rows(call)?;
            rows_where(call.arg("x")?, repeated.iter().map(|it| !it.is_true()))
        },
    )
    .unsupported(&["incomparables", "..."]),
    Builtin::new("uniqueN(x, by = NULL, na.rm = FALSE)", |call| {
        let mut x = flat(&call.value("x")?);
        if DataFrame::is(&x) {
            x = named_part(call, "x", "by")?.into();
        }
        if call.arg("na.rm")? {
            x = call.invoke("na.omit", args![x])?;
        }
        Ok(call.invoke("unique", args![x])?.row_count().into())
    })
    .help("How many distinct values or rows there are.")
    .example("uniqueN(c(1, 1, 2))"),
    Builtin::new("na.omit.data.table(object, cols = NULL, invert = FALSE, ...)", |call| {
        let part = named_part(call, "object", "cols")?;
        let complete: Vector<Logical> =
            call.invoke("complete.cases", args![part])?.into_vector()?;
        let inverts: bool = call.arg("invert")?;
        rows_where(call.arg("object")?, complete.iter().map(|it| it.is_true() != inverts))
    }),
    Builtin::new("split.data.table(x, f, drop = FALSE, by = NULL, keep.by = TRUE, ...)", split)
        .unsupported(&["..."]),
];

/// The columns of the argument `table` that the argument `columns` names, or else all of them.
fn named_part(call: &mut Call, table: &str, columns: &str) -> Result<DataFrame> {
    let frame = plain(&call.arg(table)?);
    match call.optional::<Value>(columns)? {
        Some(wanted) => Ok(frame.select_columns(&columns_at(&frame, &wanted)?.into())),
        None => Ok(frame),
    }
}

fn repeated_rows(call: &mut Call) -> Result<Vector<Logical>> {
    let args = args![named_part(call, "x", "by")?, "fromLast" => call.value("fromLast")?];
    call.invoke("duplicated", args)?.into_vector()
}

fn rows_where(frame: DataFrame, is_kept: impl Iterator<Item = bool>) -> Result<Value> {
    Ok(as_table_like(&frame.select_rows(&Positions::of_true(is_kept))?, &frame))
}

/// With `by`, the groups come in order of appearance, and then a factor's unused levels.
fn split(call: &mut Call) -> Result<Value> {
    let Some(by) = call.optional::<Value>("by")? else {
        let args = args![call.value("x")?, call.value("f")?, call.value("drop")?];
        return call.invoke("split.data.frame", args);
    };
    let keys = named_part(call, "x", "by")?;
    let mut frame = call.arg::<DataFrame>("x")?;
    if !call.arg::<bool>("keep.by")? {
        frame = frame.select_columns(&other_columns(&frame, &columns_at(&frame, &by)?).into());
    }
    let mut columns = keys.columns().to_vec();
    if !call.arg::<bool>("drop")? && columns.iter().any(Factor::is) {
        let [factor] = &columns[..] else {
            bail!("betahat splits by a factor and other columns only with drop = TRUE")
        };
        columns =
            vec![stacked(call, &[factor.clone(), factor.attribute("levels").unwrap_or_default()])?];
    }
    let Groups { ids, firsts } = Groups::of_rows(&columns, columns.first().map_or(0, Value::len))?;
    let mut parts = Vec::new();
    for rows in members(ids.iter().take(keys.rows()).map(|&id| Some(id as usize)), firsts.len()) {
        parts.push(as_table_like(&frame.select_rows(&rows.into())?, &frame));
    }
    let firsts = Positions::from(firsts);
    let mut labels = args!["sep" => "."];
    for column in &columns {
        labels.push(Arg::positional(column.select_rows(&firsts)?));
    }
    Ok(Value::list(parts).with_names(Some(call.invoke("paste", labels)?.into_vector()?)))
}
