//! Sorting rows, and the key that says by which columns they are sorted. Text goes by its bytes.

use super::assigning::change_in_place;
use super::tables::{CLASS, as_table, columns_at};
use crate::eval::{Builtin, Call};
use crate::value::order::{Direction, order_by, sort_keys};
use crate::value::subscript::Positions;
use crate::value::{DataFrame, Env, Result, Text, Value, Vector};
use crate::{bail, error};

pub const KEY: &str = "sorted";

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("setkey(x, ...)", |call| {
        let name = |code: &Value| code.as_symbol().map(Text::from);
        let key: Option<Vector<Text>> = call.raw_dots().map(|arg| name(arg.expr())).collect();
        let key = key.ok_or_else(|| error!("setkey() takes the names of columns"))?;
        set_key(call, key)
    })
    .lazy()
    .invisible()
    .help("Sorts a data table by some columns, in place, and marks them as its key.")
    .example("d <- as.data.table(cars); setkey(d, dist); key(d)"),
    Builtin::new("setkeyv(x, cols)", |call| call.arg("cols").and_then(|key| set_key(call, key)))
        .invisible()
        .help("Like setkey, with the names as text.")
        .example("d <- as.data.table(cars); setkeyv(d, \"dist\")"),
    Builtin::new("key(x)", |call| {
        let key = key_of(&call.arg("x")?)?;
        Ok(if key.is_empty() { Value::Null } else { key.into() })
    })
    .help("The columns by which a data table is marked as sorted.")
    .example("key(data.table(x = 2:1, key = \"x\"))"),
    Builtin::new("setorder(x, ..., na.last = FALSE)", set_order)
        .lazy()
        .invisible()
        .help("Sorts a table in place. A minus sign before a column reverses its order.")
        .example("d <- as.data.table(cars); setorder(d, -speed, dist)"),
];

const ASCENDING: Direction = Direction { decreasing: false, missing_first: true, bytewise: true };

pub fn ascending_order(columns: &[Value]) -> Result<Vec<usize>> {
    let keys = columns.iter().map(|column| sort_keys(column, ASCENDING));
    Ok(order_by(&keys.collect::<Result<Vec<_>>>()?))
}

/// The order by `terms`, each of which may have a minus sign before it, even if it is text.
pub fn order_by_terms(
    call: &mut Call,
    terms: &[Value],
    scope: &Env,
    rows: usize,
    missing_first: bool,
) -> Result<Positions> {
    let mut keys = Vec::new();
    for term in terms {
        let negation = term.as_call_to("-").filter(|minus| minus.arguments.len() == 1);
        let negated = negation.and_then(|minus| minus.operand(0));
        let values = call.session.eval(negated.unwrap_or(term), scope)?;
        if values.len() != rows {
            bail!("what the rows are ordered by has length {}, not {rows}", values.len());
        }
        let direction = Direction { decreasing: negated.is_some(), missing_first, bytewise: true };
        keys.push(sort_keys(&values, direction)?);
    }
    Ok(if keys.is_empty() { Positions::all(rows) } else { order_by(&keys).into() })
}

/// The longest start of the recorded key that still holds, after whatever was done to the table.
pub fn key_of(frame: &DataFrame) -> Result<Vector<Text>> {
    let recorded = Value::from(frame.clone()).attribute(KEY).unwrap_or_default();
    let names = recorded.elements::<Text>().unwrap_or_default();
    let columns = Vec::from_iter(names.iter().map_while(|it| frame.column(it.as_str()).cloned()));
    let holds = !columns.is_empty() && ascending_order(&columns)?.is_sorted();
    Ok(if holds { names[..columns.len()].to_vec().into() } else { Vector::default() })
}

pub fn keyed_by(frame: &DataFrame, key: &Vector<Text>) -> Result<Value> {
    if key.is_empty() {
        return Ok(as_table(frame));
    }
    let columns = frame.select_columns(&columns_at(frame, &key.clone().into())?.into());
    let sorted = frame.select_rows(&ascending_order(columns.columns())?.into())?;
    Ok(as_table(&sorted).with_attribute(KEY, key.clone()))
}

fn set_key(call: &mut Call, key: Vector<Text>) -> Result<Value> {
    let frame: DataFrame = call.arg("x")?;
    let keyed = keyed_by(&frame, &if key.is_empty() { frame.names() } else { key })?;
    change_in_place(call, &frame.into(), keyed)
}

fn set_order(call: &mut Call) -> Result<Value> {
    let (x, frame): (Value, DataFrame) = (call.value("x")?, call.arg("x")?);
    let mut terms = Vec::from_iter(call.raw_dots().map(|arg| arg.expr().clone()));
    if terms.is_empty() {
        terms = frame.names().iter().cloned().map(Value::from).collect();
    }
    for term in &mut terms {
        if let Some(name) = term.as_str() {
            *term = Value::symbol(name);
        }
    }
    let scope = call.data_env(&x, call.env)?;
    let missing_first = !call.arg::<bool>("na.last")?;
    let order = order_by_terms(call, &terms, &scope, frame.rows(), missing_first)?;
    let sorted = frame.select_rows(&order)?;
    let is_table = x.inherits(CLASS);
    change_in_place(call, &x, if is_table { as_table(&sorted) } else { sorted.into() })
}
