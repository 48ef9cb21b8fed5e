//! Huber's estimate of location.

use crate::bail;
use crate::eval::{Builtin, Call};
use crate::library::smoothing::resistant::middle;
use crate::linalg::sum::mean;
use crate::stats::missing::present;
use crate::system::interrupt;
use crate::value::{Result, Value, Vector};

pub const BUILTINS: &[Builtin] = &[Builtin::new("huber(y, k = 1.5, tol = 1e-06)", huber)
    .help("Huber's estimate of location, with the MAD as scale (from MASS).")
    .example("huber(precip)")];

fn huber(call: &mut Call) -> Result<Value> {
    let y = present(&call.arg::<Vector<f64>>("y")?);
    let (k, tolerance): (f64, f64) = (call.arg("k")?, call.arg("tol")?);
    let mut centre = middle(y.iter().copied());
    let scale = 1.4826 * middle(y.iter().map(|y| (y - centre).abs()));
    if scale == 0.0 {
        bail!("cannot estimate scale: MAD is zero for this sample");
    } else if !(tolerance > 0.0 && (k * scale).is_finite()) {
        bail!("'y' and 'k' must be finite, and 'tol' positive");
    }
    loop {
        interrupt::poll()?;
        let drawn_in = |y: &f64| y.max(centre - k * scale).min(centre + k * scale);
        let next = mean(&y.iter().map(drawn_in).collect::<Vec<_>>());
        if (next - centre).abs() < tolerance * scale {
            return Ok(Value::record([("mu", centre.into()), ("s", scale.into())]));
        }
        centre = next;
    }
}
