//! Smoothers of a scatter plot that return only their curve.

use crate::bail;
use crate::eval::{Builtin, Call};
use crate::library::descriptive::sample::{coordinates, curve};
use crate::stats::interpolation::evenly_spaced;
use crate::stats::lowess::Lowess;
use crate::stats::missing::present;
use crate::stats::quantile::extremes;
use crate::stats::running::{kernel_mean, running_medians, smooth_ends};
use crate::stats::super_smoother::SuperSmoother;
use crate::system::interrupt;
use crate::system::memory::room_for;
use crate::value::{NA_REAL, Result, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("lowess(x, y = NULL, f = 2/3, iter = 3, delta = 0.01 * diff(range(x)))", lowess)
        .help("A smooth curve through a scatter plot, from local lines that resist outliers.")
        .example("lowess(1:6, c(2, 4, 5, 9, 9, 13))"),
    Builtin::new(
        "ksmooth(x, y, kernel = c(\"box\", \"normal\"), bandwidth = 0.5, range.x = range(x), \
         n.points = max(100L, length(x)), x.points)",
        kernel_smooth,
    )
    .inert(&["range.x", "n.points"])
    .help("A smooth curve of local weighted means.")
    .example("ksmooth(1:5, c(1, 3, 2, 5, 4), \"normal\", 2, n.points = 3)"),
    Builtin::new(
        "supsmu(x, y, wt = rep(1, n), span = \"cv\", periodic = FALSE, bass = 0, trace = FALSE)",
        super_smooth,
    )
    .unsupported(&["periodic", "trace"])
    .inert(&["bass"])
    .help("Friedman's super smoother: running lines whose span adapts to the data.")
    .example("supsmu(cars$speed, cars$dist)$y"),
    Builtin::new(
        "runmed(x, k, endrule = c(\"median\", \"keep\", \"constant\"), algorithm = NULL, \
         na.action = c(\"+Big_alternate\", \"-Big_alternate\", \"na.omit\", \"fail\"), \
         print.level = 0)",
        running_median,
    )
    .unsupported(&["print.level"])
    .inert(&["algorithm"])
    .help("The median of each run of k values.")
    .example("runmed(c(1, 9, 2, 3, 4), 3)"),
];

fn lowess(call: &mut Call) -> Result<Value> {
    let (x, y) = coordinates(call)?;
    let span = call.given("f")?.unwrap_or(Lowess::default().span);
    let smoother = Lowess { span, iterations: call.arg("iter")?, delta: call.given("delta")? };
    if !span.is_finite() || span <= 0.0 {
        bail!("'f' must be finite and > 0");
    } else if smoother.delta.is_some_and(|delta| !delta.is_finite() || delta < 0.0) {
        bail!("'delta' must be finite and > 0");
    }
    let (x, fitted) = smoother.smooth(&x, &y)?;
    if x.is_empty() {
        bail!("invalid input");
    } else if x.len() < y.len() {
        call.advise(&format!("lowess left out {} points with missing values", y.len() - x.len()));
    }
    Ok(curve(x, fitted))
}

fn kernel_smooth(call: &mut Call) -> Result<Value> {
    let (x, y) = coordinates(call)?;
    let (normal, bandwidth) = (call.choice("kernel")? == "normal", call.arg("bandwidth")?);
    let mut at = match call.optional::<Vector<f64>>("x.points")? {
        Some(given) => present(&given),
        None => {
            let (from, to) = extremes(&call.given("range.x")?.unwrap_or(x.clone()));
            let count = call.given("n.points")?.unwrap_or(x.len().max(100));
            room_for::<f64>(count)?;
            evenly_spaced(from, to, count)
        }
    };
    at.sort_unstable_by(f64::total_cmp);
    let mut points: Vec<(f64, f64)> = x.iter().copied().zip(y.iter().copied()).collect();
    points.retain(|point| !point.0.is_nan());
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let smooth = |&at: &f64| {
        interrupt::poll()?;
        Ok(kernel_mean(&points, at, bandwidth, normal).unwrap_or(NA_REAL))
    };
    let fitted: Vec<f64> = at.iter().map(smooth).collect::<Result<_>>()?;
    Ok(curve(at, fitted))
}

fn super_smooth(call: &mut Call) -> Result<Value> {
    let (x, y) = coordinates(call)?;
    let weights = call.given("wt")?.unwrap_or_else(|| Vector::from(vec![1.0; x.len()]));
    let span = if call.value("span")?.as_str() == Some("cv") { 0.0 } else { call.arg("span")? };
    if weights.len() != x.len() {
        bail!("number of weights must match number of observations.");
    } else if !(0.0..=1.0).contains(&span) {
        bail!("'span' must be between 0 and 1.");
    }
    let mut rows: Vec<usize> =
        (0..x.len()).filter(|&i| (x[i] + y[i] + weights[i]).is_finite()).collect();
    if rows.is_empty() {
        bail!("no finite observations");
    } else if rows.len() < x.len() {
        call.warn(format!("{} observations with NAs, NaNs or Infs deleted", x.len() - rows.len()))?;
    }
    rows.sort_by(|&i, &j| x[i].total_cmp(&x[j]).then(y[i].total_cmp(&y[j])));
    let [x, y, weights] =
        [x, y, weights].map(|all| rows.iter().map(|&i| all[i]).collect::<Vec<_>>());
    let smoother = SuperSmoother { x: &x, weights: &weights };
    let fitted = if span > 0.0 {
        smoother.running_lines(&y, span).0
    } else {
        smoother.smooth(&y, call.arg("bass")?)
    };
    let mut points: Vec<(f64, f64)> = x.into_iter().zip(fitted).collect();
    points.dedup_by_key(|point| point.0);
    let (x, y): (Vec<f64>, Vec<f64>) = points.into_iter().unzip();
    Ok(curve(x, y))
}

fn running_median(call: &mut Call) -> Result<Value> {
    let (x, asked): (Vector<f64>, usize) = (call.arg("x")?, call.arg("k")?);
    let mut known = x.to_vec();
    let treatment = call.choice("na.action")?;
    match treatment {
        "fail" if x.iter().any(|x| x.is_nan()) => {
            bail!("runmed(x, .., na.action=\"na.fail\"): have NAs in x")
        }
        "na.omit" => known = present(&x),
        // Huge values of alternate signs leave the medians around them nearly as they were.
        _ => {
            let first = if treatment.starts_with('-') { f64::MIN } else { f64::MAX };
            let stand_ins = [first, -first].into_iter().cycle();
            known.iter_mut().filter(|x| x.is_nan()).zip(stand_ins).for_each(|(x, huge)| *x = huge);
        }
    }
    let (n, mut width) = (known.len(), asked | 1);
    if width != asked {
        call.warn(format!("'k' must be odd!  Changing 'k' to {width}"))?;
    }
    if width > n && n > 0 {
        width = (n - 1) | 1;
        width -= 2 * usize::from(width > n);
        call.warn(format!("'k' is bigger than 'n'!  Changing 'k' to {width}"))?;
    }
    let (mut smooth, half) = (running_medians(&known, width)?, width / 2);
    match call.choice("endrule")? {
        "median" => smooth = smooth_ends(&smooth, width)?,
        "constant" if n > 0 => {
            smooth = (0..n).map(|i| smooth[i.clamp(half, n - 1 - half)]).collect();
        }
        _ => {}
    }
    let mut smooth = smooth.into_iter();
    let next = |&x: &f64| match x.is_nan() && treatment == "na.omit" {
        true => x,
        false => smooth.next().filter(|y| y.abs() != f64::MAX).unwrap_or(NA_REAL),
    };
    Ok(x.iter().map(next).collect::<Value>().with_attribute("k", width))
}
