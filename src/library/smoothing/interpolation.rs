//! `approx`, `spline`, and the functions that `approxfun` and `splinefun` return.

use crate::eval::{Builtin, Call, choose, component};
use crate::library::descriptive::sample::{coordinates, curve};
use crate::linalg::sum::mean;
use crate::stats::interpolation::{
    Ends, Hermite, evenly_spaced, limit_slopes, linear, monotone_slopes, spline_slopes, step,
};
use crate::stats::missing::complete_pairs;
use crate::system::memory::room_for;
use crate::value::{NA_REAL, Result, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "approx(x, y = NULL, xout, method = \"linear\", n = 50, yleft, yright, rule = 1, f = 0, \
         ties = mean, na.rm = TRUE)",
        approx,
    )
    .inert(&["f"])
    .help("Interpolates between points, by lines or steps.")
    .example("approx(1:3, c(2, 4, 10), xout = 2.5)"),
    Builtin::new(
        "approxfun(x, y = NULL, method = \"linear\", yleft, yright, rule = 1, f = 0, \
         ties = mean, na.rm = TRUE)",
        |call| Polyline::given(call)?.into_function(call, None),
    )
    .inert(&["f"])
    .help("The function that interpolates between points, by lines or steps.")
    .example("approxfun(1:3, c(2, 4, 10))(2.5)"),
    Builtin::new(".approxfun(x, y, v, method, yleft, yright, f, na.rm = TRUE)", evaluate_polyline)
        .inert(&["f", "na.rm"]),
    Builtin::new(
        "spline(x, y = NULL, n = 3 * length(x), method = \"fmm\", xmin = min(x), xmax = max(x), \
         xout, ties = mean)",
        spline,
    )
    .help("Interpolates between points by a cubic spline.")
    .example("spline(1:4, c(1, 4, 9, 16), xout = 2.5)"),
    Builtin::new(
        "splinefun(x, y = NULL, method = c(\"fmm\", \"periodic\", \"natural\", \"monoH.FC\", \
         \"hyman\"), ties = mean)",
        spline_function,
    )
    .help("The cubic spline through points, as a function that also gives its derivatives.")
    .example("splinefun(1:4, c(1, 4, 9, 16))(2.5, deriv = 1)"),
    Builtin::new(".splinefun(x, z, ...)", evaluate_spline),
];

/// Puts points in order of x and merges those that share one, as the argument `ties` says.
pub fn without_ties(call: &mut Call, x: Vec<f64>, y: Vec<f64>) -> Result<(Vec<f64>, Vec<f64>)> {
    let rule = call.given::<Value>("ties")?;
    if rule.as_ref().and_then(Value::as_str) == Some("ordered") || x.is_sorted_by(|a, b| a < b) {
        return Ok((x, y));
    }
    let mut points: Vec<(f64, f64)> = x.into_iter().zip(y).collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let merge = match &rule {
        Some(Value::List(rules)) => rules.last().cloned(),
        Some(_) => Some(call.function("ties")?),
        None => None,
    };
    let (mut x, mut y) = (Vec::new(), Vec::new());
    for tied in points.chunk_by(|a, b| a.0 == b.0) {
        let heights: Vec<f64> = tied.iter().map(|point| point.1).collect();
        x.push(tied[0].0);
        y.push(match &merge {
            Some(merge) => call.apply(merge, args![heights])?.first().unwrap_or(NA_REAL),
            None => mean(&heights),
        });
    }
    if rule.is_none() && x.len() < points.len() {
        call.warn("collapsing to unique 'x' values")?;
    }
    Ok((x, y))
}

/// Lines or steps through points, and the heights to their left and right.
pub struct Polyline {
    pub x: Vector<f64>,
    pub y: Vector<f64>,
    /// For steps, the weight of the point on the right.
    pub steps: Option<f64>,
    pub beyond: (f64, f64),
}

impl Polyline {
    fn given(call: &mut Call) -> Result<Self> {
        let method = choose(&call.arg::<String>("method")?, &["linear", "constant"])
            .map_err(|_| error!("invalid interpolation method"))?;
        let steps = (method == 1).then(|| call.arg("f")).transpose()?;
        let (x, y) = coordinates(call)?;
        let (x, y) =
            if call.arg("na.rm")? { complete_pairs(&x, &y) } else { (x.into_vec(), y.into_vec()) };
        if x.iter().any(|x| x.is_nan()) {
            bail!("approx(x,y, .., na.rm=FALSE): NA values in x are not allowed");
        }
        let (x, y) = without_ties(call, x, y)?;
        match (x.len(), steps) {
            (..2, None) => bail!("need at least two non-NA values to interpolate"),
            (0, _) => bail!("zero non-NA points"),
            (_, Some(share)) if !(0.0..=1.0).contains(&share) => bail!("approx(): invalid f value"),
            _ => {}
        }
        let rule: Vector<i32> = call.arg("rule")?;
        let by_rule = |rule: Option<&i32>, end: f64| if rule == Some(&1) { NA_REAL } else { end };
        let left = call.optional("yleft")?.unwrap_or(by_rule(rule.first(), y[0]));
        let right = call.optional("yright")?.unwrap_or(by_rule(rule.last(), y[y.len() - 1]));
        Ok(Self { x: x.into(), y: y.into(), steps, beyond: (left, right) })
    }

    fn at(&self, points: &[f64]) -> Value {
        let (x, y) = (&self.x[..], &self.y[..]);
        let height = |&at: &f64| match self.steps {
            _ if at.is_nan() => at,
            _ if at < x[0] => self.beyond.0,
            _ if at > x[x.len() - 1] => self.beyond.1,
            Some(share) => step(x, y, share, at),
            None => linear(x, y, at),
        };
        points.iter().map(height).collect()
    }

    /// An R function, whose environment has the variables that R documents for `stepfun`.
    pub fn into_function(self, call: &mut Call, observations: Option<usize>) -> Result<Value> {
        let captured = [
            ("x", self.x.into()),
            ("y", self.y.into()),
            ("method", (1 + i32::from(self.steps.is_some())).into()),
            ("yleft", self.beyond.0.into()),
            ("yright", self.beyond.1.into()),
            ("f", self.steps.unwrap_or(0.0).into()),
            ("na.rm", true.into()),
        ];
        call.session.closure(
            "function(v) stats:::.approxfun(x, y, v, method, yleft, yright, f, na.rm)",
            captured.into_iter().chain(observations.map(|n| ("nobs", n.into()))),
        )
    }
}

/// The points that a returned function captured, which a user may have changed since.
fn captured_points(call: &mut Call, heights: &str) -> Result<(Vector<f64>, Vector<f64>)> {
    let (x, y): (Vector<f64>, Vector<f64>) = (call.arg("x")?, call.arg(heights)?);
    if x.is_empty() || x.len() != y.len() {
        bail!("'x' and 'y' lengths differ");
    }
    Ok((x, y))
}

fn evaluate_polyline(call: &mut Call) -> Result<Value> {
    let (x, y) = captured_points(call, "y")?;
    let steps = (call.arg::<i32>("method")? == 2).then(|| call.arg("f")).transpose()?;
    let line = Polyline { x, y, steps, beyond: (call.arg("yleft")?, call.arg("yright")?) };
    Ok(line.at(&call.arg::<Vector<f64>>("v")?))
}

/// The argument `xout`, or else `count` points from `from` to `to`.
fn wanted(call: &mut Call, from: f64, to: f64, count: usize) -> Result<Value> {
    if call.supplied("xout") {
        return call.value("xout");
    } else if count == 0 {
        bail!("'{}' requires n >= 1", call.name());
    }
    room_for::<f64>(count)?;
    Ok(evenly_spaced(from, to, count).into())
}

fn approx(call: &mut Call) -> Result<Value> {
    let (line, count) = (Polyline::given(call)?, call.arg("n")?);
    let at = wanted(call, line.x[0], line.x[line.x.len() - 1], count)?;
    let heights = line.at(&at.coerce::<f64>()?);
    Ok(curve(at, heights))
}

const SPLINES: [&str; 5] = ["fmm", "periodic", "natural", "monoH.FC", "hyman"];

fn ends_of(method: &str) -> Ends {
    match method {
        "periodic" => Ends::Periodic,
        "natural" | "monoH.FC" => Ends::Natural,
        _ => Ends::Cubic,
    }
}

/// The points of a spline, and its slopes there.
fn fit_spline(call: &mut Call, method: &str) -> Result<[Vec<f64>; 3]> {
    let (x, y) = coordinates(call)?;
    let (x, y) = complete_pairs(&x, &y);
    let (x, mut y) = without_ties(call, x, y)?;
    let Some(last) = y.len().checked_sub(1) else { bail!("zero non-NA points") };
    if method == "periodic" && y[0] != y[last] {
        call.warn("spline: first and last y values differ - using y[1] for both")?;
        y[last] = y[0];
    }
    let mut slopes = match method {
        "monoH.FC" => monotone_slopes(&x, &y),
        _ => spline_slopes(&x, &y, ends_of(method)),
    };
    if method == "hyman" {
        if !y.is_sorted() && !y.iter().rev().is_sorted() {
            bail!("'y' must be increasing or decreasing");
        }
        limit_slopes(&x, &y, &mut slopes);
    }
    Ok([x, y, slopes])
}

fn spline(call: &mut Call) -> Result<Value> {
    let method = call.choice_among("method", &SPLINES)?;
    let [x, y, slopes] = &fit_spline(call, method)?;
    let from = call.given("xmin")?.unwrap_or(x[0]);
    let to = call.given("xmax")?.unwrap_or(x[x.len() - 1]);
    let count = call.given("n")?.unwrap_or(3 * x.len());
    let at: Vector<f64> = wanted(call, from, to, count)?.into_vector()?.bare();
    let spline = Hermite { x, y, slopes, ends: ends_of(method) };
    Ok(curve(at.clone(), at.iter().map(|&at| spline.at(at, 0)).collect::<Value>()))
}

fn spline_function(call: &mut Call) -> Result<Value> {
    let method = call.choice("method")?;
    let [x, y, slopes] = &fit_spline(call, method)?;
    let spline = Hermite { x, y, slopes, ends: ends_of(method) };
    // The function works in GNU R too, whose `.splinefun` takes the same pieces.
    call.session.closure(
        "function(x, deriv = 0L) {
            if (deriv < 0 || deriv > 3) stop(\"'deriv' must be between 0 and 3\")
            stats:::.splinefun(x, pieces[[deriv + 1]])
        }",
        [("pieces", Value::list((0..=3).map(|order| pieces(&spline, order))))],
    )
}

/// R's numbers for what a spline does beyond its knots: repeat, go straight on, or stay cubic.
const PERIODIC: i32 = 1;
const NATURAL: i32 = 2;
const CUBIC: i32 = 3;

/// A derivative of `spline` as polynomials, y + bt + ct² + dt³ in the distance from each knot.
fn pieces(spline: &Hermite, order: usize) -> Value {
    let (first, last) = (spline.x[0], spline.x[spline.x.len() - 1]);
    // The straight part on the left is a piece of its own.
    let before = (spline.ends == Ends::Natural)
        .then(|| first - (last - first).max(f64::EPSILON * first.abs()).max(f64::MIN_POSITIVE));
    let knots: Vec<f64> = before.iter().chain(spline.x).copied().collect();
    let term = |power: usize, factorial: f64| -> Value {
        let at = |&knot: &f64| spline.at(knot, order + power) / factorial;
        knots.iter().map(|knot| if order + power > 3 { 0.0 } else { at(knot) }).collect()
    };
    Value::record([
        ("method", if spline.ends == Ends::Periodic { PERIODIC } else { CUBIC }.into()),
        ("n", (knots.len() as i32).into()),
        ("x", knots.clone().into()),
        ("y", term(0, 1.0)),
        ("b", term(1, 1.0)),
        ("c", term(2, 2.0)),
        ("d", term(3, 6.0)),
    ])
}

fn evaluate_spline(call: &mut Call) -> Result<Value> {
    if let [slopes, method, at, order] = &call.dots()?[..] {
        return evaluate_by_slopes(call, [slopes, method, at, order].map(|arg| arg.value.clone()));
    }
    let pieces = call.value("z")?;
    let part = |name| component::<Vector<f64>>(&pieces, name);
    let (x, y, b, c, d) = (part("x")?, part("y")?, part("b")?, part("c")?, part("d")?);
    if x.is_empty() || [&y, &b, &c, &d].iter().any(|part| part.len() != x.len()) {
        bail!("'x' and 'y' lengths differ");
    }
    let (method, period) = (component::<i32>(&pieces, "method")?, x[x.len() - 1] - x[0]);
    let height = |&at: &f64| {
        let wraps = method == PERIODIC && period > 0.0;
        let at = if wraps { x[0] + (at - x[0]).rem_euclid(period) } else { at };
        let i = x.partition_point(|&knot| knot <= at).saturating_sub(1);
        let (t, cubic) = (at - x[i], if method == NATURAL && at < x[0] { 0.0 } else { d[i] });
        y[i] + t * (b[i] + t * (c[i] + t * cubic))
    };
    Ok(call.arg::<Vector<f64>>("x")?.iter().map(height).collect())
}

/// A function that release 0.1.0 saved calls `.splinefun(knots, y, slopes, method, x, deriv)`.
fn evaluate_by_slopes(call: &mut Call, [slopes, method, at, order]: [Value; 4]) -> Result<Value> {
    let ((x, y), slopes) = (&captured_points(call, "z")?, &slopes.coerce::<f64>()?);
    if slopes.len() != x.len() {
        bail!("'x' and 'y' lengths differ");
    }
    let spline = Hermite { x, y, slopes, ends: ends_of(method.as_str().unwrap_or_default()) };
    let Some(order @ 0..=3) = order.first::<i32>() else {
        bail!("'deriv' must be between 0 and 3")
    };
    Ok(at.coerce::<f64>()?.iter().map(|&at| spline.at(at, order as usize)).collect())
}
