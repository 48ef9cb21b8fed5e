//! Dates, which count days from 1970-01-01, instants, which count seconds, and the spans between.

pub mod calendar;
pub mod clock;
pub mod layout;
pub mod steps;

crate::builtin_modules! {
    files {
        mod arithmetic;
        mod broken_down;
        mod convert;
        pub mod instants;
        mod methods;
        mod sequences;
        pub mod spans;
        mod spelling;
        mod ticks;
        mod timing;
        pub mod zones;
    }
}

use crate::args;
use crate::eval::Call;
use crate::value::{Result, Value, sym};
use spans::Unit;
use zones::TZONE;

const DATE: &str = "Date";
const INSTANT: &str = "POSIXct";
const BROKEN_DOWN: &str = "POSIXlt";
const SPAN: &str = "difftime";
const UNITS: &str = "units";

/// A span as numbers in the unit of `model`, if that is one too. Anything else stays.
pub fn in_unit_of(model: &Value, x: &Value) -> Result<Value> {
    if model.inherits(SPAN) { Unit::of(model)?.measure(x) } else { Ok(x.clone()) }
}

pub fn dates(days: impl Into<Value>) -> Value {
    days.into().with_class(&[DATE])
}

pub fn instants(seconds: impl Into<Value>, zone: impl Into<Value>) -> Value {
    seconds.into().with_class(&[INSTANT, "POSIXt"]).with_attribute(TZONE, zone)
}

/// R's `as.POSIXct`.
pub fn as_instants(call: &mut Call, x: Value) -> Result<Value> {
    if x.inherits(INSTANT) { Ok(x) } else { call.invoke("as.POSIXct", args![x]) }
}

/// Times that are broken down into their parts, as instants. Anything else stays.
pub fn as_times(call: &mut Call, x: Value) -> Result<Value> {
    if x.inherits(BROKEN_DOWN) { as_instants(call, x) } else { Ok(x) }
}

/// R's `as.Date`.
fn as_dates(call: &mut Call, x: Value) -> Result<Value> {
    if x.inherits(DATE) { Ok(x) } else { call.invoke("as.Date", args![x]) }
}

/// The numbers inside dates, instants or spans, with their names and shape.
fn numbers(x: &Value) -> Value {
    x.clone().unclassed().with_attribute(UNITS, Value::Null).with_attribute(TZONE, Value::Null)
}

/// Numbers as times of the same sort as `model`.
pub fn like(numbers: Value, model: &Value) -> Value {
    numbers
        .with_attribute(sym::CLASS, model.attribute(sym::CLASS))
        .with_attribute(UNITS, model.attribute(UNITS))
        .with_attribute(TZONE, model.attribute(TZONE))
}
