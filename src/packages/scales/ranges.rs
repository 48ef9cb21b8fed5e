//! Moving numbers from one range to another, and what becomes of those outside it.

use crate::bail;
use crate::eval::{Builtin, Call};
use crate::plot::pretty::finite_range;
use crate::value::{NA_REAL, Result, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "rescale(x, to = c(0, 1), from = range(x, na.rm = TRUE, finite = TRUE), ...)",
        |call| {
            let (from, to) = (source_range(call)?, pair(call, "to")?);
            each(call, &|x| to[0] + share(x, from) * (to[1] - to[0]))
        },
    )
    .help("Stretches numbers to fill a range.")
    .example("rescale(c(2, 4, 10))"),
    Builtin::new(
        "rescale_mid(x, to = c(0, 1), from = range(x, na.rm = TRUE), mid = 0, ...)",
        |call| {
            let (from, to) = (centred_on(source_range(call)?, call.arg("mid")?), pair(call, "to")?);
            each(call, &|x| to[0] + share(x, from) * (to[1] - to[0]))
        },
    )
    .help("Like rescale, with one number kept in the middle.")
    .example("rescale_mid(c(-1, 0, 4))"),
    Builtin::new("rescale_none(x, ...)", |call| call.value("x"))
        .inert(&["..."])
        .help("Leaves numbers as they are.")
        .example("rescale_none(1:3)"),
    Builtin::new("oob_keep(x, range = c(0, 1))", |call| call.value("x"))
        .inert(&["range"])
        .help("Keeps numbers that lie outside a scale's limits.")
        .example("oob_keep(c(-1, 0.5))"),
    Builtin::new("squish(x, range = c(0, 1), only.finite = TRUE)", squish)
        .help("Moves numbers that lie outside a range to its ends.")
        .example("squish(c(-1, 0.5, 2))"),
    Builtin::new("oob_squish(x, range = c(0, 1), only.finite = TRUE)", squish)
        .help("The same as squish.")
        .example("oob_squish(c(-1, 0.5, 2))"),
    Builtin::new("censor(x, range = c(0, 1), only.finite = TRUE)", censor)
        .help("Replaces numbers that lie outside a range with NA.")
        .example("censor(c(-1, 0.5, 2))"),
    Builtin::new("oob_censor(x, range = c(0, 1), only.finite = TRUE)", censor)
        .help("The same as censor.")
        .example("oob_censor(c(-1, 0.5, 2))"),
];

/// Whether the ends of a range differ by no more than rounding.
pub fn is_point([low, high]: [f64; 2]) -> bool {
    (high - low).abs() <= 1000.0 * f64::EPSILON * low.abs().min(high.abs())
}

/// How far along a range a number lies, from 0 to 1.
pub fn share(x: f64, range: [f64; 2]) -> f64 {
    if is_point(range) && !x.is_nan() { 0.5 } else { (x - range[0]) / (range[1] - range[0]) }
}

/// The least range around `middle` that holds the given one.
pub fn centred_on([low, high]: [f64; 2], middle: f64) -> [f64; 2] {
    let reach = (low - middle).abs().max((high - middle).abs());
    [middle - reach, middle + reach]
}

fn pair(call: &mut Call, name: &str) -> Result<[f64; 2]> {
    let [from, to] = call.arg::<Vector<f64>>(name)?[..] else {
        bail!("`{name}` must be two numbers.")
    };
    Ok([from, to])
}

fn source_range(call: &mut Call) -> Result<[f64; 2]> {
    if call.supplied("from") {
        return pair(call, "from");
    }
    Ok(finite_range(call.arg::<Vector<f64>>("x")?.iter().copied()).unwrap_or([0.0; 2]))
}

fn each(call: &mut Call, change: &dyn Fn(f64) -> f64) -> Result<Value> {
    let x: Vector<f64> = call.arg("x")?;
    Ok(x.iter().map(|&x| change(x)).collect::<Value>().with_attributes(x.attributes().shape()))
}

fn squish(call: &mut Call) -> Result<Value> {
    let ([low, high], only_finite) = (pair(call, "range")?, call.arg::<bool>("only.finite")?);
    each(call, &|x| {
        if x.is_nan() || only_finite && x.is_infinite() { x } else { x.max(low).min(high) }
    })
}

fn censor(call: &mut Call) -> Result<Value> {
    let ([low, high], only_finite) = (pair(call, "range")?, call.arg::<bool>("only.finite")?);
    each(call, &|x| {
        if (low..=high).contains(&x) || only_finite && x.is_infinite() { x } else { NA_REAL }
    })
}
