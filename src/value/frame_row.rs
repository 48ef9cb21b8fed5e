//! `d[i, j] <- value` for one row, in place, so that filling a frame in a loop copies nothing.

use super::assign::assign_element;
use super::subscript::resolve;
use super::{DataFrame, Element, Factor, Result, Text, Value, Vector, sym};

/// Assigns to existing columns of a plain data frame, in one of its rows or in the next one.
/// Anything that needs a method, a warning or an error is declined, with `x` unchanged.
pub fn assign_in_row(x: &mut Value, subscripts: &[Value], value: &Value) -> Result<bool> {
    let Some(Edit { row, is_new, cells }) = Edit::planned(x, subscripts, value) else {
        return Ok(false);
    };
    let Value::List(columns) = x else { return Ok(false) };
    let place = [Value::from(row)];
    if is_new {
        columns.attributes_mut().set(sym::ROW_NAMES, Value::Integers(Vector::counting(row)));
        columns
            .make_mut()
            .iter_mut()
            .try_for_each(|column| assign_element(column, &place, &Value::NA))?;
    }
    for (j, cell) in cells {
        assign_element(&mut columns.make_mut()[j], &place, &cell)?;
    }
    Ok(true)
}

/// The same for one existing element of a plain factor, and a label that is among its levels.
pub fn assign_label(x: &mut Value, subscripts: &[Value], label: &Value) -> Result<bool> {
    let exists = |i: &Value| {
        i.len() == 1
            && i.is_numeric()
            && i.first().is_some_and(|i| (1.0..=x.len() as f64).contains(&i))
    };
    let is_plain = x.class().iter().all(|class| class == "factor" || class == "ordered");
    match (subscripts, stored_form(x, label.clone())) {
        ([i], Some(code)) if is_plain && exists(i) => {
            assign_element(x, subscripts, &code).map(|()| true)
        }
        _ => Ok(false),
    }
}

struct Edit {
    /// Counted from 1.
    row: usize,
    is_new: bool,
    /// Columns, and what to store in them.
    cells: Vec<(usize, Value)>,
}

impl Edit {
    fn planned(x: &Value, subscripts: &[Value], value: &Value) -> Option<Self> {
        let frame = DataFrame::view(x).filter(|_| x.class().len() == 1)?;
        let [row, columns] = subscripts else { return None };
        let row = row.first::<f64>().filter(|_| row.is_numeric() && row.len() == 1)? as usize;
        let is_new = row == frame.rows() + 1;
        let can_grow = || frame.has_counted_rows() && frame.columns().iter().all(is_simple);
        if !((1..=frame.rows()).contains(&row) || is_new && can_grow()) {
            return None;
        }
        let columns = resolve(columns, frame.columns().len(), Some(&frame.names())).ok()?;
        if columns.is_empty()
            || ![1, columns.len()].contains(&value.len())
            || value.is_object() && !DataFrame::is(value)
        {
            return None;
        }
        let cell = |(k, j): (usize, usize)| {
            Some((j, stored_form(frame.columns().get(j)?, value.element(k % value.len())?)?))
        };
        Some(Self {
            row,
            is_new,
            cells: columns.iter().enumerate().map(cell).collect::<Option<_>>()?,
        })
    }
}

fn is_simple(column: &Value) -> bool {
    column.is_atomic() && column.attributes().is_empty() || Factor::is(column)
}

/// The single value `cell` as `column` holds it: for a factor, its code.
fn stored_form(column: &Value, cell: Value) -> Option<Value> {
    if !is_simple(column) || !cell.is_atomic() || cell.len() != 1 {
        return None;
    }
    let Some(factor) = Factor::view(column) else { return (!cell.is_object()).then_some(cell) };
    let label = Factor::spelled_out(cell).first::<Text>().filter(|label| !label.is_na())?;
    Some((factor.levels().iter().position(|level| *level == label)? + 1).into())
}
