//! Cutting numbers into groups.

use super::table::resolution;
use crate::eval::{Builtin, Call};
use crate::packages::scales::breaks::multiples;
use crate::plot::pretty::finite_range;
use crate::stats::interpolation::evenly_spaced;
use crate::value::{Arg, Kind, Result, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("cut_interval(x, n = NULL, length = NULL, ...)", equally_long)
        .help("Cuts numbers into intervals of equal length.")
        .example("table(cut_interval(cars$speed, 3))"),
    Builtin::new("cut_number(x, n = NULL, ...)", equally_full)
        .help("Cuts numbers into groups of about equal size.")
        .example("table(cut_number(cars$speed, 3))"),
    Builtin::new(
        "cut_width(x, width, center = NULL, boundary = NULL, closed = \"right\", ...)",
        of_width,
    )
    .help("Cuts numbers into intervals of a given width.")
    .example("table(cut_width(cars$speed, 5, boundary = 0))"),
    Builtin::new("resolution(x, zero = TRUE)", |call| {
        let (x, zero) = (call.value("x")?, call.arg::<bool>("zero")?.then_some(0.0));
        let numbers: Vec<f64> = call.arg::<Vector<f64>>("x")?.iter().copied().chain(zero).collect();
        Ok(if x.kind() == Kind::Integer { 1.0 } else { resolution(&numbers) }.into())
    })
    .help("The least gap between different numbers.")
    .example("resolution(c(1, 1.5, 3))"),
];

fn range(call: &mut Call) -> Result<[f64; 2]> {
    finite_range(call.arg::<Vector<f64>>("x")?.iter().copied())
        .ok_or_else(|| error!("`x` has no finite values."))
}

fn count(call: &mut Call) -> Result<usize> {
    match call.arg("n")? {
        count @ 1..=1_000_000 => Ok(count),
        _ => bail!("`n` must be a whole number from 1 to 1,000,000."),
    }
}

fn cut(call: &mut Call, breaks: Vec<f64>, more: Vec<Arg>) -> Result<Value> {
    let arguments =
        [args![call.value("x")?, breaks, "include.lowest" => true], more, call.dots()?].concat();
    call.invoke("cut", arguments)
}

fn equally_long(call: &mut Call) -> Result<Value> {
    let range = range(call)?;
    let breaks = match (call.optional::<Value>("n")?, call.optional("length")?) {
        (Some(_), None) => evenly_spaced(range[0], range[1], count(call)? + 1),
        (None, Some(length)) => multiples(range, length)?,
        _ => bail!("Specify exactly one of `n` and `length`."),
    };
    cut(call, breaks, Vec::new())
}

fn equally_full(call: &mut Call) -> Result<Value> {
    let (x, count) = (call.value("x")?, count(call)?);
    let breaks: Vector<f64> = call
        .invoke("quantile", args![x, evenly_spaced(0.0, 1.0, count + 1), "na.rm" => true])?
        .into_vector()?;
    if breaks.windows(2).any(|pair| pair[0] == pair[1]) {
        bail!("Insufficient data values to produce {count} bins.");
    }
    cut(call, breaks.into_vec(), Vec::new())
}

fn of_width(call: &mut Call) -> Result<Value> {
    let ([low, high], width) = (range(call)?, call.arg::<f64>("width")?);
    let center: Option<f64> = call.optional("center")?;
    let boundary = call.optional("boundary")?.unwrap_or(center.unwrap_or(width) - width / 2.0);
    let steps = multiples([low - boundary, high - boundary - 1e-8 * width], width)?;
    let first = boundary + steps.first().unwrap_or(&0.0);
    let is_right = call.choice_among("closed", &["right", "left"])? == "right";
    cut(
        call,
        (0..steps.len().max(2)).map(|i| first + i as f64 * width).collect(),
        args!["right" => is_right],
    )
}
