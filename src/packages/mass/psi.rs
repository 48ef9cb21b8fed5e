//! The functions that weight the residuals of an M-estimate.

use crate::eval::{Builtin, Call};
use crate::library::models::glm::families::mapped;
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("psi.huber(u, k = 1.345, deriv = 0)", huber)
        .help("Huber's weights for rlm.")
        .example("psi.huber(0:3)"),
    Builtin::new("psi.bisquare(u, c = 4.685, deriv = 0)", bisquare)
        .help("Tukey's weights for rlm.")
        .example("psi.bisquare(0:3)"),
    Builtin::new("psi.hampel(u, a = 2, b = 4, c = 8, deriv = 0)", hampel)
        .help("Hampel's weights for rlm.")
        .example("psi.hampel(0:3)"),
];

/// ψ(u)/u, or with `deriv` ψ′(u), from a function of |u| that gives both.
fn weight_or_slope(call: &mut Call, both: &(dyn Fn(f64) -> [f64; 2] + Sync)) -> Result<Value> {
    let which = usize::from(call.arg::<bool>("deriv")?);
    mapped(&call.arg("u")?, |u| both(u.abs())[which])
}

fn huber(call: &mut Call) -> Result<Value> {
    let k: f64 = call.arg("k")?;
    weight_or_slope(call, &|u| if u <= k { [1.0, 1.0] } else { [k / u, 0.0] })
}

fn bisquare(call: &mut Call) -> Result<Value> {
    let c: f64 = call.arg("c")?;
    weight_or_slope(call, &|u| {
        let t = (u / c).min(1.0).powi(2);
        [(1.0 - t).powi(2), (1.0 - t) * (1.0 - 5.0 * t)]
    })
}

fn hampel(call: &mut Call) -> Result<Value> {
    let (a, b, c): (f64, f64, f64) = (call.arg("a")?, call.arg("b")?, call.arg("c")?);
    weight_or_slope(call, &|u| match u {
        _ if u <= a => [1.0, 1.0],
        _ if u <= b => [a / u, 0.0],
        _ if u <= c => [a * (c - u) / (c - b) / u, -a / (c - b)],
        _ => [0.0, 0.0],
    })
}
