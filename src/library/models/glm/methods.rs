//! Residuals, predictions, likelihood and influence for generalised linear models.

use super::families::native_errors;
use super::family::Family;
use super::summary::Dispersion;
use crate::eval::{Builtin, Call, component};
use crate::library::models::likelihood::log_likelihood;
use crate::library::models::lm::fit::{LinearFit, padded};
use crate::library::models::lm::influence::{Influence, Row, basics};
use crate::library::models::lm::predict::Prediction;
use crate::library::models::new_data::NewData;
use crate::value::elementwise::zip;
use crate::value::{Result, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "residuals.glm(object, type = c(\"deviance\", \"pearson\", \"working\", \"response\", \
         \"partial\"), ...)",
        residuals,
    )
    .help("A glm's residuals, of the chosen type.")
    .example("head(residuals(glm(am ~ wt, binomial, mtcars), \"pearson\"))"),
    Builtin::new(
        "predict.glm(object, newdata = NULL, type = c(\"link\", \"response\", \"terms\"), \
         se.fit = FALSE, dispersion = NULL, terms = NULL, na.action = na.pass, ...)",
        predict,
    )
    .watching_dots()
    .inert(&["dispersion", "terms", "na.action"])
    .help("Predictions from a glm, on the scale of the link or of the response.")
    .example("predict(glm(am ~ wt, binomial, mtcars), data.frame(wt = 3), type = \"response\")"),
    Builtin::new("weights.glm(object, type = c(\"prior\", \"working\"), ...)", weights),
    Builtin::new("deviance.glm(object, ...)", |call| {
        Ok(call.value("object")?.field("deviance").into())
    }),
    Builtin::new("nobs.glm(object, ...)", nobs),
    Builtin::new("logLik.glm(object, ...)", likelihood),
    Builtin::new("extractAIC.glm(fit, scale = 0, k = 2, ...)", extract_aic).inert(&["scale"]),
    Builtin::new("influence.glm(model, do.coef = TRUE, ...)", influence),
    Builtin::new(
        "rstandard.glm(model, infl, type = c(\"deviance\", \"pearson\"), ...)",
        standardized,
    ),
    Builtin::new("rstudent.glm(model, infl, ...)", studentized),
    Builtin::new("cooks.distance.glm(model, infl, res, dispersion, hat, ...)", cooks_distance),
];

/// A component with a number for each row.
fn by_row(fit: &LinearFit, name: &str) -> Result<Vector<f64>> {
    match fit.field(name).into_vector::<f64>()? {
        numbers if numbers.len() == fit.residuals.rows => Ok(numbers.bare()),
        _ => bail!("invalid 'glm' object: its '{name}' does not match its residuals"),
    }
}

/// The response as the family coded it. If the fit did not keep it, the residuals give it back.
pub fn coded_response(call: &mut Call, fit: &LinearFit) -> Result<Vector<f64>> {
    if fit.value.field("y").is_some() {
        return by_row(fit, "y");
    }
    let (eta, mu) = (by_row(fit, "linear.predictors")?, by_row(fit, "fitted.values")?);
    let slopes = Family::of_fit(call, &fit.value)?.apply(call, "mu.eta", args![eta])?;
    let restored = |i: usize| mu[i] + fit.residuals.at(i, 0) * slopes[i];
    // Rounding must not take an observation out of the family's range.
    let snapped = |y: f64| if (y - y.round()).abs() < 1e-12 { y.round() } else { y };
    Ok((0..mu.len()).map(restored).map(snapped).collect())
}

fn signed_root(deviance: f64, y: f64, mu: f64) -> f64 {
    deviance.clamp(0.0, f64::INFINITY).sqrt() * if y > mu { 1.0 } else { -1.0 }
}

/// The deviance residuals, worked out only if someone looks at them.
pub fn deferred_deviance_residuals(call: &mut Call, fit: &LinearFit) -> Result<Value> {
    let residuals = residuals_of(call, fit, "deviance")?;
    padded(&fit.value, Value::from(residuals).with_names(fit.residuals.row_names()))
}

fn residuals_of(call: &mut Call, fit: &LinearFit, kind: &str) -> Result<Vector<f64>> {
    let (family, y) = (Family::of_fit(call, &fit.value)?, coded_response(call, fit)?);
    let (mu, weights) = (by_row(fit, "fitted.values")?, by_row(fit, "prior.weights")?);
    let rows = 0..y.len();
    Ok(match (kind, native_errors(&family.value, &["dev.resids"])) {
        ("response", _) => zip(&y, &mu, |y, mu| y - mu)?.into(),
        ("pearson", _) => {
            let variances = family.apply(call, "variance", args![mu.clone()])?;
            rows.map(|i| (y[i] - mu[i]) * weights[i].sqrt() / variances[i].sqrt()).collect()
        }
        ("deviance", _) if fit.residual_df <= 0.0 => vec![0.0; y.len()].into(),
        ("deviance", Some(errors)) => Vector::from_recipe(y.len(), move || {
            let part = |i: usize| weights[i] * errors.variance().unit_deviance(y[i], mu[i]);
            rows.clone().map(|i| signed_root(part(i), y[i], mu[i])).collect()
        }),
        ("deviance", None) => {
            let parts = family.apply(call, "dev.resids", args![y.clone(), mu.clone(), weights])?;
            rows.map(|i| signed_root(parts[i], y[i], mu[i])).collect()
        }
        _ => fit.residuals.elements().clone().bare(),
    })
}

fn residuals(call: &mut Call) -> Result<Value> {
    let (fit, kind) = (LinearFit::single(call, "object")?, call.choice("type")?);
    let residuals =
        Value::from(residuals_of(call, &fit, kind)?).with_names(fit.residuals.row_names());
    let residuals = padded(&fit.value, residuals)?;
    if kind != "partial" {
        return Ok(residuals);
    }
    let terms = call.invoke("predict", args![fit.value, "type" => "terms"])?;
    call.invoke("+", args![residuals, terms])
}

fn predict(call: &mut Call) -> Result<Value> {
    let (fit, scale) = (LinearFit::single(call, "object")?, call.choice("type")?);
    let (new, with_errors) = (NewData::for_call(call, &fit)?, call.arg("se.fit")?);
    if call.dot::<Value>("interval")?.is_some() {
        call.advise(
            "predict gives no intervals for a glm, so 'interval' has no effect.\n      Use \
             se.fit = TRUE on the link's scale, and take the ends through family(fit)$linkinv.",
        );
    }
    let mut prediction = match scale {
        "terms" => Prediction::by_term(call, &fit, &new, with_errors)?,
        _ => Prediction::of_response(call, &fit, &new, with_errors)?,
    };
    if scale == "response" {
        let (family, eta) =
            (Family::of_fit(call, &fit.value)?, prediction.values.elements().clone());
        if let Some(variances) = &mut prediction.variances {
            let slopes = family.apply(call, "mu.eta", args![eta.clone()])?;
            variances
                .iter_mut()
                .zip(&slopes)
                .for_each(|(variance, slope)| *variance *= slope * slope);
        }
        let means = family.apply(call, "linkinv", args![eta])?;
        prediction.values.elements_mut().copy_from_slice(&means);
    }
    let restore = |by_row| new.padded(&fit, by_row);
    if !with_errors {
        return restore(prediction.to_value());
    }
    let dispersion = Dispersion::of(call, &fit)?.value;
    let mut errors = prediction.standard_errors(dispersion);
    if scale == "response" {
        errors = errors.with_names(prediction.values.row_names());
    }
    Ok(Value::record([
        ("fit", restore(prediction.to_value())?),
        ("se.fit", restore(errors)?),
        ("residual.scale", dispersion.sqrt().into()),
    ]))
}

fn weights(call: &mut Call) -> Result<Value> {
    let name = if call.choice("type")? == "prior" { "prior.weights" } else { "weights" };
    let fit = call.value("object")?;
    padded(&fit, fit.field(name).into())
}

fn nobs(call: &mut Call) -> Result<Value> {
    let weights = by_row(&call.arg("object")?, "prior.weights")?;
    Ok(weights.iter().filter(|&&weight| weight != 0.0).count().into())
}

fn likelihood(call: &mut Call) -> Result<Value> {
    let fit: LinearFit = call.arg("object")?;
    let estimates_scale = matches!(
        Family::of_fit(call, &fit.value)?.name("family"),
        "gaussian" | "Gamma" | "inverse.gaussian"
    );
    let count = (fit.rank + usize::from(estimates_scale)) as f64;
    let df = if estimates_scale { count.into() } else { Value::from(fit.rank) };
    Ok(log_likelihood(
        (count - component::<f64>(&fit.value, "aic")? / 2.0).into(),
        fit.residuals.rows,
        df,
    ))
}

fn extract_aic(call: &mut Call) -> Result<Value> {
    let (fit, penalty): (LinearFit, f64) = (call.arg("fit")?, call.arg("k")?);
    let count = fit.rows_used().len() as f64 - fit.residual_df;
    Ok(vec![count, component::<f64>(&fit.value, "aic")? + (penalty - 2.0) * count].into())
}

/// The influence of the rows, and their Pearson residuals.
fn with_pearson(call: &mut Call) -> Result<(Influence, Vector<f64>)> {
    let influence = Influence::argument(call)?;
    let pearson = match influence.given_part("pear.res")? {
        Some(given) => given,
        None => influence.fit.rows_used().gather(&residuals_of(call, &influence.fit, "pearson")?),
    };
    Ok((influence, pearson))
}

fn influence(call: &mut Call) -> Result<Value> {
    let (mut measures, (influence, pearson)) = (basics(call)?, with_pearson(call)?);
    measures.set_field("wt.res", Value::Null)?;
    measures.set_field("dev.res", influence.by_row(influence.residuals.clone())?)?;
    measures.set_field("pear.res", influence.by_row(pearson)?)?;
    Ok(measures)
}

fn standardized(call: &mut Call) -> Result<Value> {
    let (mut influence, pearson) = with_pearson(call)?;
    if call.choice("type")? == "pearson" {
        influence.residuals = pearson;
    }
    let dispersion = Dispersion::of(call, &influence.fit)?.value;
    influence.by_row(influence.map(|row| row.residual / (dispersion * (1.0 - row.leverage)).sqrt()))
}

/// Williams's approximation to the change in deviance from leaving a row out.
fn studentized(call: &mut Call) -> Result<Value> {
    let (influence, pearson) = with_pearson(call)?;
    let known = Family::of_fit(call, &influence.fit.value)?.fixed_dispersion().is_some();
    let sigmas = influence.map(|row| if known { 1.0 } else { Row::sigma_without(row) });
    let studentized = |i: usize| {
        let (residual, leverage) = (influence.residuals[i], influence.leverages[i]);
        let change = residual * residual + leverage * pearson[i] * pearson[i] / (1.0 - leverage);
        if leverage < 1.0 { change.sqrt().copysign(residual) / sigmas[i] } else { f64::NAN }
    };
    influence.by_row((0..sigmas.len()).map(studentized).collect::<Vec<_>>())
}

fn cooks_distance(call: &mut Call) -> Result<Value> {
    let (mut influence, pearson) = with_pearson(call)?;
    if !call.supplied("res") {
        influence.residuals = pearson;
    }
    let dispersion = Dispersion::of(call, &influence.fit)?.value;
    influence.by_row(
        influence.map(|row| row.predictive().powi(2) * row.leverage / (dispersion * row.rank)),
    )
}
