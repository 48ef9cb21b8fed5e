//! Subscripts of a tibble: no partial names, no dropping to a vector, and no row names.

use super::building::as_column;
use super::vectors::recycled;
use super::{Tibble, no_such_column};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::value::subscript::{Positions, resolve};
use crate::value::{DataFrame, Kind, Result, Text, Value, sym};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("[.tbl_df(x, i, j, drop = FALSE, ...)", subset).inert(&["drop"]),
    Builtin::new("$.tbl_df(x, name)", member),
    Builtin::new("$<-.tbl_df(x, name, value)", set_member),
    Builtin::new("[<-.tbl_df(x, ..., value)", assign),
];

fn columns_at(table: &Tibble, subscript: &Value) -> Result<Vec<usize>> {
    let found = resolve(subscript, table.width(), Some(&table.names.clone().into()))?;
    match (found.iter().position(|j| j >= table.width()), subscript.elements::<Text>()) {
        (None, _) => Ok(found.iter().collect()),
        (Some(k), Some(names)) => Err(no_such_column(names[k].as_str(), &table.names)),
        _ => bail!("Can't subset columns past the end: there are only {}.", table.width()),
    }
}

fn rows_at(frame: &DataFrame, subscript: &Value) -> Result<Positions> {
    if subscript.kind() == Kind::Logical && ![1, frame.rows()].contains(&subscript.len()) {
        bail!("Logical subscript must be size 1 or {}, not {}.", frame.rows(), subscript.len());
    }
    resolve(subscript, frame.rows(), Some(&frame.row_labels()))
}

fn subset(call: &mut Call) -> Result<Value> {
    let (x, frame) = (call.value("x")?, call.arg::<DataFrame>("x")?);
    let mut given = |name| call.supplied(name).then(|| call.value(name)).transpose();
    let (mut i, mut j) = (given("i")?, given("j")?);
    let is_listwise = call.all_args().len() - usize::from(call.supplied("drop")) <= 2;
    if is_listwise && i.as_ref().is_some_and(|i| i.matrix_shape().is_some()) {
        return call.next_method();
    } else if is_listwise && j.is_none() {
        j = i.take();
    }
    let mut table = Tibble::of(&frame);
    if let Some(j) = j {
        table = table.pick(&columns_at(&table, &j)?);
    }
    if let Some(i) = &i {
        table = table.rows_at(&rows_at(&frame, i)?)?;
    }
    if !is_listwise && table.width() == 1 && call.arg("drop")? {
        return Ok(table.columns.remove(0));
    }
    let result = table.like(&x);
    Ok(if i.is_none() { result.with_attribute(sym::ROW_NAMES, frame.row_names()) } else { result })
}

fn member(call: &mut Call) -> Result<Value> {
    let (x, name) = (call.value("x")?, call.arg::<Text>("name")?);
    if let Some(column) = x.field(name.as_str()) {
        return Ok(column.clone());
    }
    call.warn(format!("Unknown or uninitialised column: `{name}`."))?;
    Ok(Value::Null)
}

fn set_member(call: &mut Call) -> Result<Value> {
    let (x, name) = (call.value("x")?, call.arg::<Text>("name")?);
    let mut table = Tibble::of(&call.arg("x")?);
    match call.value("value")?.non_null() {
        Some(value) => {
            let column = as_column(call, value, name.as_str())?;
            table.set(&name, recycled(column, table.rows, name.as_str())?);
        }
        None => _ = table.remove(name.as_str()),
    }
    Ok(table.like(&x).with_attribute(sym::ROW_NAMES, x.attribute(sym::ROW_NAMES)))
}

/// As for any data frame, but new rows get no names.
fn assign(call: &mut Call) -> Result<Value> {
    let rows = call.value("x")?.row_count();
    let result = call.next_method()?;
    Ok(match result.row_count() {
        same if same == rows => result,
        more => result.with_attribute(sym::ROW_NAMES, DataFrame::automatic_row_names(more)),
    })
}
