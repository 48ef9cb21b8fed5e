//! Dates, which count days from 1970-01-01, the spans of time between them, and clocks.

mod calendar;
mod layout;

crate::builtin_modules! {
    files {
        mod arithmetic;
        mod convert;
        mod instants;
        mod methods;
        mod spans;
        mod steps;
        mod timing;
    }
}

use crate::args;
use crate::eval::Call;
use crate::value::{Result, Value, sym};
use spans::Unit;

const DATE: &str = "Date";
const SPAN: &str = "difftime";
const UNITS: &str = "units";

/// A span as numbers in the unit of `model`, if that is one too. Anything else stays.
pub fn in_unit_of(model: &Value, x: &Value) -> Result<Value> {
    if model.inherits(SPAN) { Unit::of(model)?.measure(x) } else { Ok(x.clone()) }
}

fn dates(days: impl Into<Value>) -> Value {
    days.into().with_class(&[DATE])
}

/// R's `as.Date`.
fn as_dates(call: &mut Call, x: Value) -> Result<Value> {
    if x.inherits(DATE) { Ok(x) } else { call.invoke("as.Date", args![x]) }
}

/// The numbers inside dates or spans, with their names and shape.
fn numbers(x: &Value) -> Value {
    x.clone().unclassed().with_attribute(UNITS, Value::Null)
}

/// Numbers as dates or spans of the same sort as `model`.
fn like(numbers: Value, model: &Value) -> Value {
    numbers
        .with_attribute(sym::CLASS, model.attribute(sym::CLASS))
        .with_attribute(UNITS, model.attribute(UNITS))
}
