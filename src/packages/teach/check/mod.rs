//! The usual diagnostics of a fit on one screen, naming the rows and terms at fault.

mod collinearity;
mod errors;
mod finding;
mod mixed;
mod points;
mod trends;

use super::basis::Basis;
use super::geometry::{Geometry, formula_of, linear_predictor};
use super::mixed::is_mixed;
use super::page::{listed, p_value};
use crate::eval::{Builtin, Call};
use crate::library::models::glm::family::Family;
use crate::library::models::lm::fit::LinearFit;
use crate::library::models::lm::influence::Influence;
use crate::value::{Result, Text, Value, Vector};
use finding::{Finding, LEVEL, report};
use trends::{Tests, Trends};

pub const BUILTINS: &[Builtin] = &[Builtin::new("check(fit)", check)
    .help(
        "Tests the assumptions of a fit, names the rows and terms at fault, and says what to try.",
    )
    .example("check(lm(mpg ~ wt + hp, mtcars))")];

const FOR_CORRELATED_ERRORS: &str =
    "try nlme::gls() with correlation = corAR1(), or a model of the changes from row to row";

fn check(call: &mut Call) -> Result<Value> {
    if let Some(fit) = Some(call.value("fit")?).filter(is_mixed) {
        return mixed::check(call, &fit);
    }
    let geometry = Geometry::new(LinearFit::single(call, "fit")?)?;
    let (fit, triangle) = (&geometry.fit, &geometry.triangle);
    let influence = Influence::of(call, fit.clone())?;
    let matrix = fit.model_matrix(call)?;
    let fitted = linear_predictor(fit)?;
    let used = fit.rows_used();
    // For a generalised linear model these are Pearson's.
    let residuals = used.gather(fit.weighted_residuals()?.elements());
    let known_dispersion = match fit.is_generalised() {
        true => Family::of_fit(call, &fit.value)?.fixed_dispersion(),
        false => None,
    };
    let separation = separation(fit, &influence)?;
    let obstacle = match separation {
        Some(_) => Some("the estimates do not exist"),
        None => obstacle(fit, &fitted),
    };
    let unless_hindered = |test: &dyn Fn() -> Result<Finding>| match obstacle {
        Some(reason) => Ok(Finding::untested(reason)),
        None => test(),
    };

    let trends = Trends::new(fit, &matrix, triangle, &fitted);
    let outliers = unless_hindered(&|| Ok(points::outliers(&influence, known_dispersion)))?;
    let influential = unless_hindered(&|| {
        let dispersion = known_dispersion.unwrap_or_else(|| fit.residual_variance());
        Ok(points::influential(&influence, &residuals, dispersion))
    })?;
    let collinearity = collinearity::collinearity(&geometry, &fit.terms(call)?, &matrix.assign);
    let curvature = unless_hindered(&|| {
        let remedy = "Try a squared term or a transformation.";
        Ok(trend(trends.curvature(known_dispersion)?, "the residuals bend with", remedy))
    })?;
    let mut findings = vec![
        ("leverage", "Leverage", points::leverage(&influence)),
        ("outliers", "Outliers", outliers),
        ("influence", "Influence", influential),
        ("collinearity", "Collinearity", collinearity),
        ("curvature", "Curvature", curvature),
    ];
    findings.splice(..0, separation.map(|finding| ("separation", "Separation", finding)));
    findings.push(match known_dispersion {
        Some(known) => {
            let test = || Ok(overdispersion(fit, &residuals, known));
            ("dispersion", "Overdispersion", unless_hindered(&test)?)
        }
        None => {
            let test = || Ok(unequal_variance(fit, trends.spread(&residuals)));
            ("variance", "Unequal variance", unless_hindered(&test)?)
        }
    });
    let independence = unless_hindered(&|| {
        let mut basis = Basis::new(&matrix, triangle, fit.weights.as_deref())?.orthonormal;
        if used.len() < basis.nrows() {
            basis = basis.select_rows(&used.iter().collect::<Vec<_>>());
        }
        let remedy = match fit.is_generalised() {
            true => "add a term for time or place, or a random effect with lme4::glmer()",
            false => FOR_CORRELATED_ERRORS,
        };
        Ok(errors::independence(&residuals, Some(&basis), remedy))
    })?;
    findings.push(("independence", "Independence", independence));
    if fit.family_name().as_str() == "gaussian" {
        let normality = unless_hindered(&|| Ok(errors::normality(&residuals)))?;
        findings.push(("normality", "Normality", normality));
    }
    Ok(report(&formula_of(call, fit)?, used.len(), findings))
}

/// Why the residuals can tell nothing.
fn obstacle(fit: &LinearFit, fitted: &[f64]) -> Option<&'static str> {
    let size = fit.weighted_sum(fitted, |y| y * y);
    if fit.residual_df == 0.0 || fit.residual_sum_of_squares(0) <= 1e-28 * size {
        Some("the fit is exact")
    } else {
        (fit.residual_df < 2.0).then_some("there is only 1 residual degree of freedom")
    }
}

fn trend(mut tests: Tests, fault: &str, remedy: &str) -> Finding {
    let count = tests.len() as f64;
    tests.iter_mut().for_each(|(_, p)| *p = (*p * count).min(1.0));
    tests.sort_by(|a, b| a.1.total_cmp(&b.1));
    let Some(&(_, least)) = tests.first() else {
        return Finding::untested("the model leaves nothing to test");
    };
    tests.retain(|(_, p)| *p < LEVEL);
    let along = |tests: &[(Text, f64)]| {
        listed(tests.iter().map(|(name, p)| format!("{name} ({})", p_value(*p))))
    };
    Finding::new(
        tests,
        |tests| format!("{fault} {}. {remedy}", along(tests)),
        format!("no sign of it ({}).", p_value(least)),
    )
}

fn unequal_variance(fit: &LinearFit, tests: Tests) -> Finding {
    let remedy = match fit.is_generalised() {
        true => "Try a family whose variance grows differently with the mean.",
        false => "Try weights, or the logarithm of the response.",
    };
    trend(tests, "the spread of the residuals changes with", remedy)
}

fn overdispersion(fit: &LinearFit, residuals: &[f64], known: f64) -> Finding {
    let is_single = |weights: Vector<f64>| weights.iter().all(|&trials| trials <= 1.0);
    let remedy = match fit.family_name().as_str() {
        "binomial" if fit.field("prior.weights").into_vector().is_ok_and(is_single) => {
            return Finding::untested("single trials cannot show it");
        }
        "binomial" => "Try family = quasibinomial.",
        "poisson" => "Try family = quasipoisson, or MASS::glm.nb().",
        _ => "Look for a predictor that the model lacks.",
    };
    let scaled: Vec<f64> = residuals.iter().map(|e| e / known.sqrt()).collect();
    errors::dispersion(&scaled, fit.residual_df, remedy)
}

/// For a binomial or Poisson fit in which only rows that are fitted for certain decide a coefficient.
fn separation(fit: &LinearFit, influence: &Influence) -> Result<Option<Finding>> {
    const CERTAIN: f64 = 1e-6;
    let family = fit.family_name();
    let is_chance = family.as_str() == "binomial";
    if !is_chance && family.as_str() != "poisson" {
        return Ok(None);
    }
    let means = fit.rows_used().gather(fit.fitted()?.elements());
    let is_certain = |&i: &usize| means[i] < CERTAIN || is_chance && means[i] > 1.0 - CERTAIN;
    let certain: Vec<usize> = (0..means.len()).filter(is_certain).collect();
    // Rows that the others merely predict well have next to no weight, and so no leverage.
    let leverage: f64 = certain.iter().map(|&i| influence.leverages[i]).sum();
    if leverage < 0.5 {
        return Ok(None);
    }
    let flagged = certain.iter().map(|&i| (points::row_name(influence, i), means[i])).collect();
    let fault = |flagged: &[(Text, f64)]| {
        format!(
            "the predictors tell the response for certain at rows {}, \
             so some estimates are really infinite and their tests mean nothing. Merge rare \
             levels, drop the predictor, or test with drop1(fit, test = \"LRT\").",
            listed(flagged.iter().map(|(name, _)| name))
        )
    };
    Ok(Some(Finding::new(flagged, fault, "")))
}
