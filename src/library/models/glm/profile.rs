//! Intervals from the profile likelihood of a generalised linear model.

use super::family::Family;
use super::refit::Model;
use super::summary::Dispersion;
use crate::eval::{Builtin, Call};
use crate::library::models::lm::fit::LinearFit;
use crate::library::models::lm::summary::{Estimates, confidence_level, interval_headers};
use crate::library::models::profile::{Profile, Profiler, intervals, tables};
use crate::linalg::least_squares::linear_combination;
use crate::stats::distributions::{Distribution, StudentT, Tail, standard_normal_quantile};
use crate::stats::glm::scoring::{Scored, Start};
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "confint.glm(object, parm, level = 0.95, trace = FALSE, test = c(\"LRT\", \"Rao\"), \
         ...)",
        |call| {
            let (fit, level) = (LinearFit::single(call, "object")?, confidence_level(call)?);
            let critical = standard_normal_quantile((1.0 + level) / 2.0);
            with_profiler(call, &fit, (1.0 - level) / 4.0, |call, profile| {
                intervals(call, &fit.names(), critical, interval_headers(level), profile)
            })
        },
    )
    .unsupported(&["trace", "test"])
    .inert(&["parm"]),
    Builtin::new(
        "profile.glm(fitted, which, alpha = 0.01, maxsteps = 10, del, trace = FALSE, \
         test = c(\"LRT\", \"Rao\"), ...)",
        |call| {
            let (fit, alpha) = (LinearFit::single(call, "fitted")?, call.arg("alpha")?);
            let header = if Family::of_fit(call, &fit.value)?.fixed_dispersion().is_some() {
                "z"
            } else {
                "tau"
            };
            let estimated = Estimates::of(&fit, 0)?.covariance.row_names();
            with_profiler(call, &fit, alpha, |call, profile| {
                tables(call, (&fit.names(), estimated), ("profile.glm", header), profile)
            })
        },
    )
    .unsupported(&["maxsteps", "del", "trace", "test"]),
];

/// The profiles go out to the values that a test at level `alpha` would reject.
fn with_profiler(
    call: &mut Call,
    fit: &LinearFit,
    alpha: f64,
    work: impl FnOnce(&mut Call, &mut Profiler) -> Result<Value>,
) -> Result<Value> {
    let (mut model, matrix) = (Model::of_fit(call, fit)?, fit.model_matrix(call)?);
    let (estimates, dispersion) = (Estimates::of(fit, 0)?, Dispersion::of(call, fit)?);
    let (design, estimated) = (matrix.design(), fit.triangle()?.independent().to_vec());
    let is_known = model.family.fixed_dispersion().is_some();
    let reach = StudentT { df: if is_known { f64::INFINITY } else { fit.residual_df } }
        .quantile(alpha / 2.0, Tail::UPPER);
    let offset = fit.offset().map_or_else(|| vec![0.0; design.rows], |offset| offset.to_vec());
    let mut fitted = offset.clone();
    linear_combination(&design.select(&estimated), &estimates.values, &mut fitted);

    let mut profile = |call: &mut Call, j: usize| {
        let Some(k) = estimated.iter().position(|&own| own == j) else { return Ok(None) };
        let others = design.select(&[&estimated[..k], &estimated[k + 1..]].concat());
        let (error, mut eta) =
            ((estimates.covariance.at(k, k) * dispersion.value).sqrt(), Vec::new());
        Profile::walk((&estimates.values, k), error, reach, |held, is_first| {
            let mut shifted = offset.clone();
            linear_combination(&design.select(&[j]), &[held], &mut shifted);
            model.offset = Some(shifted.into());
            let start = Start::Predictor(if is_first { fitted.clone() } else { eta.clone() });
            let Scored { point, coefficients, .. } =
                model.score(call, (&others, matrix.intercept && j > 0), &[], start)?;
            eta = point.eta;
            Ok(((point.deviance - fit.deviance()) / dispersion.value, coefficients))
        })
        .map(Some)
    };
    work(call, &mut profile)
}
