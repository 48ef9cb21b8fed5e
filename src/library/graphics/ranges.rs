//! Ranges, and the round numbers that cover them.

use super::coordinates::numbers;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::plot::pretty::{Taste, finite_range};
use crate::value::{Result, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("pretty(x, ...)")
        .help("About n + 1 round numbers that cover the range of x.")
        .example("pretty(c(0, 97))"),
    Builtin::new(
        "pretty.default(x, n = 5L, min.n = n %/% 3L, shrink.sml = 0.75, high.u.bias = 1.5, \
         u5.bias = 0.5 + 1.5 * high.u.bias, eps.correct = 0L, f.min = 2^-20, ...)",
        pretty,
    )
    .unsupported(&["eps.correct", "f.min"])
    .inert(&["n", "min.n", "shrink.sml", "high.u.bias", "u5.bias"]),
    Builtin::new("extendrange(x, r = range(x, na.rm = TRUE), f = 0.05)", extend_range)
        .help("A range, widened by a fraction at each end.")
        .example("extendrange(c(0, 10))"),
];

/// A number of intervals that the user chose.
pub fn checked_intervals(count: f64, name: &str) -> Result<usize> {
    const MOST: f64 = 1e6;
    if !(0.0..=MOST).contains(&count) {
        bail!("invalid '{name}' argument");
    }
    Ok(count as usize)
}

fn pretty(call: &mut Call) -> Result<Value> {
    let Some([low, high]) = finite_range(numbers(&call.value("x")?)?.iter().copied()) else {
        return Ok(Vec::<f64>::new().into());
    };
    let usual = Taste::usual(checked_intervals(call.arg("n")?, "n")?);
    let high_bias: f64 = call.arg("high.u.bias")?;
    let taste = Taste {
        least_intervals: call
            .given("min.n")?
            .map_or(Ok(usual.least_intervals), |count| checked_intervals(count, "min.n"))?,
        shrink: call.arg("shrink.sml")?,
        high_bias,
        five_bias: call.given("u5.bias")?.unwrap_or(0.5 + 1.5 * high_bias),
        ..usual
    };
    if !(taste.shrink > 0.0 && taste.shrink.is_finite()) {
        bail!("invalid 'shrink.sml' argument");
    }
    Ok(round_values(taste.cover(low, high).values()))
}

/// As in R, whole numbers are integers unless one of them is zero.
pub fn round_values(values: Vec<f64>) -> Value {
    if values.iter().all(|&x| x != 0.0 && x.fract() == 0.0 && x.abs() < f64::from(i32::MAX)) {
        return values.iter().map(|&x| x as i32).collect();
    }
    values.into()
}

/// A span widened at each end by a fraction of its length.
pub fn extended([from, to]: [f64; 2], shares: [f64; 2]) -> [f64; 2] {
    [from - shares[0] * (to - from), to + shares[1] * (to - from)]
}

fn extend_range(call: &mut Call) -> Result<Value> {
    let (range, shares): (Vector<f64>, Vector<f64>) = (call.arg("r")?, call.arg("f")?);
    let (&[from, to], Some((&below, &above))) = (&range[..], shares.first().zip(shares.last()))
    else {
        bail!("'r' must be a \"range\", hence of length 2");
    };
    Ok(extended([from, to], [below, above]).to_vec().into())
}
