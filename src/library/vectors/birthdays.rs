//! The birthday problem.

use crate::eval::{Builtin, Call};
use crate::system::interrupt;
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("pbirthday(n, classes = 365, coincident = 2)", |call| {
        let people: f64 = call.arg("n")?;
        Ok(grow_group(call, |size, _| size >= people)?.1.into())
    })
    .unsupported(&["coincident"])
    .help("The chance that two of n people share a birthday.")
    .example("pbirthday(23)"),
    Builtin::new("qbirthday(prob = 0.5, classes = 365, coincident = 2)", |call| {
        let wanted: f64 = call.arg("prob")?;
        if wanted >= 1.0 {
            return Ok((call.arg::<f64>("classes")? + 1.0).into());
        }
        Ok(Value::from(grow_group(call, |_, chance| chance >= wanted)?.0))
    })
    .unsupported(&["coincident"])
    .inert(&["classes"])
    .help("How many people it takes for two to share a birthday with this chance.")
    .example("qbirthday()"),
];

/// Adds people until the group's size and its chance of a coincidence are `enough`.
fn grow_group(call: &mut Call, enough: impl Fn(f64, f64) -> bool) -> Result<(f64, f64)> {
    let days = call.arg::<usize>("classes")? as f64;
    let (mut size, mut all_differ) = (1.0, 1.0);
    while all_differ > f64::EPSILON / 4.0 && !enough(size, 1.0 - all_differ) {
        interrupt::poll()?;
        all_differ *= ((days - size) / days).max(0.0);
        size += 1.0;
    }
    Ok((size, 1.0 - all_differ))
}
