//! Clocks, for timing code.

use crate::eval::{Builtin, Call};
use crate::value::{Result, Value};
use std::time::{SystemTime, UNIX_EPOCH};

pub const BUILTINS: &[Builtin] = &[Builtin::new("Sys.time()", now)
    .help("The time now. Subtract two to time some code.")
    .example("start <- Sys.time(); as.numeric(Sys.time()) - as.numeric(start)")];

fn now(_: &mut Call) -> Result<Value> {
    let seconds = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64();
    Ok(Value::from(seconds).with_class(&["POSIXct", "POSIXt"]))
}
