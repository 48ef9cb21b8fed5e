//! Bases for regression splines.

use crate::eval::{Builtin, Call};
use crate::stats::quantile::{extremes, quantiles};
use crate::stats::spline_basis::SplineBasis;
use crate::system::memory::room_for;
use crate::value::{Arg, Matrix, NA_REAL, Result, Value, Vector};
use crate::{args, bail};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "bs(x, df = NULL, knots = NULL, degree = 3, intercept = FALSE, \
         Boundary.knots = range(x), warn.outside = TRUE)",
        |call| basis(call, Spline::Plain),
    )
    .inert(&["df", "warn.outside"])
    .help("A B-spline basis, for a term in a formula (from splines).")
    .example("lm(dist ~ bs(speed, df = 5), cars)"),
    Builtin::new(
        "ns(x, df = NULL, knots = NULL, intercept = FALSE, Boundary.knots = range(x))",
        |call| basis(call, Spline::Natural),
    )
    .inert(&["df"])
    .help("A basis of cubic splines that are straight beyond the data (from splines).")
    .example("lm(dist ~ ns(speed, df = 3), cars)"),
    Builtin::new(
        "splineDesign(knots, x, ord = 4L, derivs = 0L, outer.ok = FALSE, sparse = FALSE)",
        design,
    )
    .unsupported(&["sparse"])
    .inert(&["outer.ok"])
    .help("The B-splines on a whole sequence of knots, or their derivatives (from splines).")
    .example("splineDesign(1:10, 4:7)"),
    Builtin::new("predict.bs(object, newx, ...)", |call| {
        predict(call, "bs", &["degree", "knots", "Boundary.knots", "intercept"])
    }),
    Builtin::new("predict.ns(object, newx, ...)", |call| {
        predict(call, "ns", &["knots", "Boundary.knots", "intercept"])
    }),
];

fn predict(call: &mut Call, maker: &str, remembered: &[&str]) -> Result<Value> {
    let object = call.value("object")?;
    let Some(x) = call.optional::<Value>("newx")? else { return Ok(object) };
    let settings = remembered.iter().map(|&name| Arg::named(name, object.attribute(name)));
    call.invoke(maker, args![x].into_iter().chain(settings).collect())
}

/// Knots at quantiles, enough to take a basis of `least` columns to `df`.
fn knots_for_df(
    call: &mut Call,
    mut inside: Vec<f64>,
    ends: [f64; 2],
    least: usize,
) -> Result<Vec<f64>> {
    let df = call.optional("df")?.unwrap_or(least);
    if df < least {
        call.warn(format!("'df' was too small; have used {least}"))?;
    }
    room_for::<f64>(df.saturating_mul(inside.len().max(1)))?;
    let pieces = df.saturating_sub(least) + 1;
    let shares: Vec<f64> = (1..pieces).map(|k| k as f64 / pieces as f64).collect();
    let mut knots = quantiles(&mut inside, &shares);
    // A knot on the boundary would waste a column, so it goes a little way towards the next.
    for end in ends {
        let others = knots.iter().map(|knot| knot - end).filter(|&gap| gap != 0.0);
        if let Some(gap) =
            others.min_by(|a, b| a.abs().total_cmp(&b.abs())).filter(|_| knots.contains(&end))
        {
            knots.iter_mut().filter(|knot| **knot == end).for_each(|knot| *knot += gap / 8.0);
            call.warn("shoving 'interior' knots matching boundary knots to inside")?;
        }
    }
    Ok(knots)
}

#[derive(PartialEq)]
enum Spline {
    Plain,
    Natural,
}

fn basis(call: &mut Call, spline: Spline) -> Result<Value> {
    const HIGHEST_DEGREE: usize = 1000;
    let (x, natural, intercept): (Vector<f64>, _, bool) =
        (call.arg("x")?, spline == Spline::Natural, call.arg("intercept")?);
    let degree = if natural { 3 } else { call.arg("degree")? };
    if !(1..=HIGHEST_DEGREE).contains(&degree) {
        bail!("'degree' must be an integer from 1 to {HIGHEST_DEGREE}");
    }
    let mut known: Vec<f64> = x.iter().copied().filter(|x| !x.is_nan()).collect();
    let (low, high) =
        extremes(call.given::<Vector<f64>>("Boundary.knots")?.as_deref().unwrap_or(&known));
    if !(high - low).is_normal() {
        bail!("a spline needs two different, finite boundary knots");
    }
    let count = known.len();
    known.retain(|x| (low..=high).contains(x));
    if known.len() < count && !natural && call.arg("warn.outside")? {
        call.warn("some 'x' values beyond boundary knots may cause ill-conditioned bases")?;
    }
    let (ends, skipped) = ([low, high], usize::from(!intercept));
    let least = if natural { 2 } else { degree + 1 } - skipped;
    let knots = match call.optional::<Vector<f64>>("knots")? {
        Some(given) => given,
        None => knots_for_df(call, known, ends, least)?.into(),
    };
    if knots.iter().any(|knot| !knot.is_finite()) {
        bail!("non-finite knots");
    }
    let splines = SplineBasis::new(&knots, ends, degree);
    let natural_row = natural.then(|| splines.natural(ends, skipped));
    room_for::<f64>(x.len().saturating_mul(splines.size()))?;
    let mut matrix = DMatrix::zeros(x.len(), least + knots.len());
    for (mut row, &x) in matrix.row_iter_mut().zip(&x) {
        match &natural_row {
            _ if x.is_nan() => row.fill(NA_REAL),
            Some(at) => row.copy_from_slice(&at(x)),
            None => row.copy_from_slice(&splines.at(x, 0)[skipped..]),
        }
    }
    let columns = Some(Vector::counting(matrix.ncols()));
    Ok(Value::from(Matrix::from(matrix).labelled(call.value("x")?.names(), columns))
        .with_attribute("degree", degree)
        .with_attribute("knots", knots)
        .with_attribute("Boundary.knots", ends.to_vec())
        .with_attribute("intercept", intercept)
        .with_class(&[if natural { "ns" } else { "bs" }, "basis", "matrix"]))
}

fn design(call: &mut Call) -> Result<Value> {
    let (mut knots, x): (Vec<f64>, Vector<f64>) =
        (call.arg::<Vector<f64>>("knots")?.to_vec(), call.arg("x")?);
    let (order, derivatives): (usize, Vector<i32>) = (call.arg("ord")?, call.arg("derivs")?);
    knots.sort_by(f64::total_cmp);
    let (low, high) = extremes(&knots);
    if !(1..knots.len().min(1000)).contains(&order) {
        bail!("'ord' must be positive integer, less than the number of knots");
    } else if !(high - low).is_normal() || knots.iter().any(|knot| knot.is_nan()) {
        bail!("non-finite knots");
    } else if derivatives.is_empty() || derivatives.iter().any(|&k| k as usize >= order) {
        bail!("derivs must be in the range 0 to ord - 1");
    }
    let (count, inner) = (knots.len() - order, knots[order - 1]..=knots[knots.len() - order]);
    if !x.iter().all(|x| inner.contains(x)) && !call.arg("outer.ok")? {
        let (from, to) = inner.into_inner();
        bail!("the 'x' data must be in the range {from} to {to} unless you set 'outer.ok = TRUE'");
    }
    // The basis repeats its ends, which gives `order` more functions on each side.
    let splines = SplineBasis::new(&knots, [low, high], order - 1);
    room_for::<f64>(x.len().saturating_mul(splines.size()))?;
    let mut matrix = DMatrix::zeros(x.len(), count);
    for (i, &x) in x.iter().enumerate().filter(|(_, x)| (low..=high).contains(*x)) {
        let all = splines.at(x, derivatives[i % derivatives.len()] as usize);
        matrix.row_mut(i).copy_from_slice(&all[order..order + count]);
    }
    Ok(Matrix::from(matrix).into())
}
