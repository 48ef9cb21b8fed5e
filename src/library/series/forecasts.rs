//! What the forecasts of every model of a series share.

use super::clock::Clock;
use crate::bail;
use crate::eval::Call;
use crate::system::memory::room_for;
use crate::value::{Result, Value};

pub fn steps_ahead(call: &mut Call) -> Result<usize> {
    let steps = call.arg("n.ahead")?;
    if steps == 0 {
        bail!("'n.ahead' must be at least 1");
    }
    room_for::<[f64; 4]>(steps)?;
    Ok(steps)
}

/// The result of `predict`, for the times after those of `past`.
pub fn forecasts(
    call: &mut Call,
    past: Clock,
    means: Vec<f64>,
    variances: &[f64],
) -> Result<Value> {
    let clock = past.continued(means.len());
    if !call.arg::<bool>("se.fit")? {
        return Ok(clock.stamp(means));
    }
    let errors: Value = variances.iter().map(|variance| variance.sqrt()).collect();
    Ok(Value::record([("pred", clock.stamp(means)), ("se", clock.stamp(errors))]))
}
