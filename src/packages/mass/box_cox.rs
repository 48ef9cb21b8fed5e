//! The profile likelihood of a power of the response (Box and Cox, 1964).

use crate::eval::{Builtin, Call, component};
use crate::formula::ModelFrame;
use crate::library::models::components::as_list;
use crate::library::models::lm::decomposition::weighted_rows;
use crate::library::models::lm::fit::LinearFit;
use crate::library::models::lm::regression::{Regression, explained};
use crate::linalg::least_squares::{Problem, TOLERANCE};
use crate::linalg::sum::mean;
use crate::stats::distributions::{Distribution, Gamma, Tail};
use crate::stats::interpolation::evenly_spaced;
use crate::stats::quantile::extremes;
use crate::value::subscript::Positions;
use crate::value::{Arg, Result, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "boxcox(object, lambda = seq(-2, 2, 1/10), plotit = TRUE, interp, eps = 1/50, \
         xlab = expression(lambda), ylab = \"log-Likelihood\", ...)",
        box_cox,
    )
    .lazy()
    .dispatching()
    .inert(&["eps", "xlab", "ylab"])
    .help("The likelihood of each power of a model's response, with a plot (from MASS).")
    .example("boxcox(lm(dist ~ speed, cars), lambda = 0:2 / 2, plotit = FALSE)"),
    Builtin::new(
        "logtrans(object, ..., alpha = seq(0.5, 6, by = 0.25) - min(y), plotit = TRUE, interp, \
         xlab = \"alpha\", ylab = \"log Likelihood\")",
        shifted_log,
    )
    .lazy()
    .invisible()
    .dispatching()
    .inert(&["xlab", "ylab"])
    .help("The likelihood of log(y + alpha) as a model's response, with a plot (from MASS).")
    .example("logtrans(lm(dist ~ speed, cars), alpha = 1:3 * 10, plotit = FALSE)"),
];

fn regression(call: &mut Call) -> Result<Regression> {
    let object = call.value("object")?;
    let frame = if object.inherits("formula") {
        ModelFrame::for_call(call, "object")?
    } else {
        // As in `update`, `...` may give a fit other data.
        let given = [args![LinearFit::single(call, "object")?.value], call.dots()?].concat();
        ModelFrame::view(&call.invoke("model.frame.lm", given)?, call.env)
            .ok_or_else(|| error!("invalid 'lm' object"))?
    };
    if frame.offset()?.is_some() {
        bail!(
            "{}() cannot use an offset, whose scale would change with the response's",
            call.name()
        );
    }
    Regression::of_frame(call, &frame, &Value::Null)
}

fn rows_used(regression: &Regression) -> Positions {
    weighted_rows(regression.responses.rows, regression.weights.as_deref())
}

/// The logarithms of the response plus `shift`, and their mean.
fn logarithms(regression: &Regression, shift: f64) -> Result<(Vector<f64>, f64)> {
    let y = &regression.responses;
    if y.columns != 1 || y.elements().iter().any(|&y| y + shift <= 0.0) {
        return Err(error!("response variable must be positive")
            .hint("adding a constant to the response is the usual remedy"));
    }
    let logs: Vector<f64> = y.elements().iter().map(|y| (y + shift).ln()).collect();
    let centre = mean(&rows_used(regression).gather(&logs));
    Ok((logs, centre))
}

fn log_likelihood(regression: &Regression, y: &[f64]) -> Result<f64> {
    let Regression { matrix, weights, .. } = regression;
    let problem = Problem {
        design: &matrix.design(),
        intercept: matrix.intercept,
        responses: &[y],
        weights: weights.as_deref(),
        tolerance: TOLERANCE,
    };
    let residuals = problem.solve().map_err(|cause| explained(cause, matrix))?.residuals;
    let square = |(i, r): (usize, &f64)| weights.as_ref().map_or(1.0, |w| w[i]) * r * r;
    Ok(-(rows_used(regression).len() as f64) / 2.0
        * residuals.iter().enumerate().map(square).sum::<f64>().ln())
}

fn box_cox(call: &mut Call) -> Result<Value> {
    let powers =
        call.given::<Vector<f64>>("lambda")?.unwrap_or_else(|| evenly_spaced(-2.0, 2.0, 41).into());
    let regression = regression(call)?;
    // Measured from the geometric mean, every power has the same Jacobian.
    let (logs, centre) = logarithms(&regression, 0.0)?;
    profile(call, powers, &|power| {
        let transform = |log: &f64| {
            if power == 0.0 { log - centre } else { (power * (log - centre)).exp_m1() / power }
        };
        log_likelihood(&regression, &Vec::from_iter(logs.iter().map(transform)))
    })
}

fn shifted_log(call: &mut Call) -> Result<Value> {
    let regression = regression(call)?;
    let least = extremes(regression.responses.elements()).0;
    let shifts =
        call.given("alpha")?.unwrap_or_else(|| evenly_spaced(0.5 - least, 6.0 - least, 23).into());
    profile(call, shifts, &|shift| {
        let (logs, centre) = logarithms(&regression, shift)?;
        Ok(log_likelihood(&regression, &logs)? - centre * rows_used(&regression).len() as f64)
    })
}

fn profile(call: &mut Call, powers: Vector<f64>, at: &dyn Fn(f64) -> Result<f64>) -> Result<Value> {
    if powers.is_empty() {
        bail!("there must be at least one transformation to try");
    }
    let likelihoods = powers.iter().map(|&power| at(power)).collect::<Result<Vec<_>>>()?;
    let plotted = call.arg("plotit")?;
    let interpolated = call.given("interp")?.unwrap_or(plotted && powers.len() < 100);
    let mut profile = as_list(vec![("x", powers.into()), ("y", likelihoods.into())]);
    if interpolated {
        profile = call.invoke("spline", args![profile, "n" => 100.0])?;
    }
    if !plotted {
        return Ok(profile);
    }
    draw(call, &profile)?;
    call.invisibly(profile)
}

/// The curve, with its peak and its 95% interval marked.
fn draw(call: &mut Call, profile: &Value) -> Result<()> {
    let (x, y) = (component::<Vector<f64>>(profile, "x")?, component::<Vector<f64>>(profile, "y")?);
    let peak = extremes(&y).1;
    let limit = peak - Gamma::chi_squared(1.0).quantile(0.95, Tail::LOWER) / 2.0;
    let crossings = (1..x.len()).filter(|&i| (y[i - 1] < limit) != (y[i] < limit));
    let crossings =
        crossings.map(|i| x[i - 1] + (limit - y[i - 1]) / (y[i] - y[i - 1]) * (x[i] - x[i - 1]));
    let marks: Value =
        crossings.chain((0..x.len()).filter(|&i| y[i] == peak).map(|i| x[i])).collect();
    let labels = [Arg::named("xlab", call.value("xlab")?), Arg::named("ylab", call.value("ylab")?)];
    call.invoke("plot", args![x.clone(), y, "type" => "l"].into_iter().chain(labels).collect())?;
    call.invoke("abline", args!["h" => limit, "v" => marks, "lty" => 3.0])?;
    call.invoke("text", args![extremes(&x).0, limit, "95%", "pos" => 3.0]).map(drop)
}
