//! The parts of a nonlinear fit, its predictions, and inference from refitting it.

use super::model::{Model, fit_argument, part};
use super::summary::{estimates, residual_df, residual_variance};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::formula::update::names_in;
use crate::formula::{recalled, remembering};
use crate::library::models::comparison::{Comparison, given_fits, of_each};
use crate::library::models::likelihood::log_likelihood;
use crate::library::models::lm::anova::{anova_table, decreases, f_test};
use crate::library::models::lm::fit::padded;
use crate::library::models::lm::summary::{confidence_level, interval_headers};
use crate::library::models::profile::{Profile, intervals, tables};
use crate::print::deparse::one_line;
use crate::stats::distributions::{Distribution, StudentT, Tail};
use crate::stats::gauss_newton::Stop;
use crate::value::elementwise::zip;
use crate::value::{NA_REAL, Result, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("coef.nls(object, ...)", |call| part(&fit_argument(call, "object")?, "getPars")),
    Builtin::new("deviance.nls(object, ...)", |call| {
        part(&fit_argument(call, "object")?, "deviance")
    }),
    Builtin::new("formula.nls(x, ...)", |call| part(&fit_argument(call, "x")?, "formula")),
    Builtin::new("nobs.nls(object, ...)", |call| {
        Ok(observations(&fit_argument(call, "object")?)?.into())
    }),
    Builtin::new("df.residual.nls(object, ...)", |call| {
        Ok((residual_df(&fit_argument(call, "object")?)? as i32).into())
    }),
    Builtin::new("fitted.nls(object, ...)", |call| {
        Ok(fitted(call)?.with_attribute("label", "Fitted values"))
    }),
    Builtin::new("residuals.nls(object, type = c(\"response\", \"pearson\"), ...)", residuals),
    Builtin::new(
        "predict.nls(object, newdata, se.fit = FALSE, scale = NULL, df = Inf, \
         interval = c(\"none\", \"confidence\", \"prediction\"), level = 0.95, ...)",
        predict,
    )
    .inert(&["newdata", "scale", "df", "interval", "level"]),
    Builtin::new("logLik.nls(object, REML = FALSE, ...)", likelihood).unsupported(&["REML"]),
    Builtin::new("anova.nls(object, ...)", anova),
    Builtin::new("confint.nls(object, parm, level = 0.95, ...)", confint),
    Builtin::new(
        "profile.nls(fitted, which, maxpts = 100, alphamax = 0.01, delta.t, ...)",
        profile,
    )
    .unsupported(&["maxpts", "delta.t"]),
];

fn positive_weights(fit: &Value) -> Result<Vec<f64>> {
    Ok(match fit.field("weights") {
        Some(weights) => {
            weights.coerce::<f64>()?.iter().copied().filter(|&weight| weight > 0.0).collect()
        }
        None => vec![1.0; part(fit, "resid")?.len()],
    })
}

pub fn observations(fit: &Value) -> Result<usize> {
    positive_weights(fit).map(|weights| weights.len())
}

pub fn deviance(fit: &Value) -> Result<f64> {
    Ok(part(fit, "deviance")?.first().unwrap_or(NA_REAL))
}

fn fitted(call: &mut Call) -> Result<Value> {
    let fit = fit_argument(call, "object")?;
    padded(&fit, part(&fit, "fitted")?)
}

fn residuals(call: &mut Call) -> Result<Value> {
    let fit = fit_argument(call, "object")?;
    let numbers = |name| part(&fit, name)?.into_vector::<f64>();
    let (residuals, label) = match call.choice("type")? {
        "pearson" => (
            zip(&numbers("resid")?, &[residual_variance(&fit)?.sqrt()], |r, s| r / s)?,
            "Standardized residuals",
        ),
        _ => (zip(&numbers("lhs")?, &numbers("fitted")?, |y, fitted| y - fitted)?, "Residuals"),
    };
    Ok(padded(&fit, residuals.into())?.with_attribute("label", label))
}

fn predict(call: &mut Call) -> Result<Value> {
    if call.supplied("se.fit") || call.supplied("interval") {
        call.advise("predict gives no standard errors or intervals for an nls fit, as in R.");
    }
    let Some(data) = call.optional::<Value>("newdata")? else { return fitted(call) };
    let fit = fit_argument(call, "object")?;
    let model = Model::of_fit(call, &fit)?;
    let names = names_in(&model.formula.predictors);
    if names.iter().all(|name| data.position_of(name.name()).is_none()) {
        bail!(
            "'newdata' has none of the variables in {}, so the predictions would be for the old \
             ones",
            one_line(&model.formula.predictors)
        );
    }
    let env = call.data_env(&data, &model.env)?;
    let code = remembering(call, model.right_side(), &part(&fit, "fitted")?, &model.env)?;
    recalled(call, (&code, &one_line(&model.formula.predictors)), &data, &env)
}

fn likelihood(call: &mut Call) -> Result<Value> {
    let fit = fit_argument(call, "object")?;
    let weights = positive_weights(&fit)?;
    let (n, log_weights) =
        (weights.len() as f64, weights.iter().map(|weight| weight.ln()).sum::<f64>());
    let value =
        0.5 * (log_weights - n * ((std::f64::consts::TAU * deviance(&fit)? / n).ln() + 1.0));
    Ok(log_likelihood(value.into(), weights.len(), part(&fit, "getPars")?.len() + 1))
}

fn anova(call: &mut Call) -> Result<Value> {
    let fits = given_fits(call)?;
    if fits.len() == 1 {
        bail!("anova is only defined for sequences of \"nls\" objects");
    }
    let comparison = Comparison::new(call, fits.clone())?;
    let untestable = comparison.untestable(call, None)?;
    let (residual_df, sums) = (comparison.residual_df.clone(), of_each(call, "deviance", &fits)?);
    let models: Vec<String> = (1..)
        .zip(&comparison.formulas)
        .map(|(number, formula)| format!("Model {number}: {}", one_line(&formula.call())))
        .collect();
    let (df, gains) = (decreases(&residual_df), decreases(&sums));
    // Each pair is tested on the scale of its larger model.
    let test = |i: usize| {
        if df[i].is_nan() || df[i] == 0.0 {
            return (NA_REAL, NA_REAL);
        }
        let larger = if df[i] > 0.0 { i } else { i - 1 };
        let f = gains[i] / df[i] / (sums[larger] / residual_df[larger]);
        (f, f_test(f, df[i].abs(), residual_df[larger]))
    };
    let (f, p): (Vec<f64>, Vec<f64>) = (0..fits.len()).map(test).unzip();
    let headers = ["Res.Df", "Res.Sum Sq", "Df", "Sum Sq", "F value", "Pr(>F)"];
    let tests = [untestable.blank(f)?, untestable.blank(p)?];
    let columns = headers
        .into_iter()
        .zip([residual_df, sums, df, gains].map(Value::from).into_iter().chain(tests));
    let heading = vec!["Analysis of Variance Table\n".into(), models.join("\n")];
    Ok(anova_table(columns.collect(), Vector::counting(fits.len()), heading))
}

fn confint(call: &mut Call) -> Result<Value> {
    let (fit, level) = (fit_argument(call, "object")?, confidence_level(call)?);
    let headers = interval_headers(level)
        .iter()
        .map(|header| header.as_str().replace(' ', "").into())
        .collect();
    let critical = StudentT { df: residual_df(&fit)? }.quantile((1.0 - level) / 2.0, Tail::UPPER);
    let names = part(&fit, "getPars")?.names().unwrap_or_default();
    intervals(call, &names, critical, headers, &mut |call, j| {
        profile_of(call, &fit, j, (1.0 - level) / 4.0).map(Some)
    })
}

fn profile(call: &mut Call) -> Result<Value> {
    let (fit, alpha) = (fit_argument(call, "fitted")?, call.arg("alphamax")?);
    let names = part(&fit, "getPars")?.names().unwrap_or_default();
    tables(call, (&names, Some(names.clone())), ("profile.nls", "tau"), &mut |call, j| {
        profile_of(call, &fit, j, alpha).map(Some)
    })
}

/// It goes out to the values that a test at level `alpha` would reject.
fn profile_of(call: &mut Call, fit: &Value, j: usize, alpha: f64) -> Result<Profile> {
    const MOST_STEPS: usize = 100;
    let (model, estimates, variance) =
        (Model::of_fit(call, fit)?, estimates(fit)?, residual_variance(fit)?);
    let (reach, least) =
        (StudentT { df: residual_df(fit)? }.quantile(alpha / 2.0, Tail::UPPER), deviance(fit)?);
    let mut profile = Profile::around(&estimates.values, j);
    for side in [-1.0, 1.0] {
        let (mut before, mut root_before, mut next) =
            (estimates.values.clone(), 0.0, estimates.values.clone());
        next[j] += side * reach / 5.0 * (estimates.covariance.at(j, j) * variance).sqrt();
        for _ in 0..MOST_STEPS {
            next.iter_mut()
                .zip(&model.bounds)
                .for_each(|(x, &(low, high))| *x = x.max(low).min(high));
            let outcome = model.minimise(call, &mut next, Some(j))?;
            let root = ((outcome.at.deviance() - least) / variance).sqrt();
            if outcome.stop != Stop::Converged || root.is_nan() || root - root_before < 0.1 {
                break;
            }
            profile.add(next.clone(), side * root);
            if root > reach {
                break;
            }
            // The next point aims at an equal rise in the root.
            let stretch = reach / 5.0 / (root - root_before);
            let further =
                next.iter().zip(&before).map(|(now, old)| now + (now - old) * stretch).collect();
            (before, root_before) = (std::mem::replace(&mut next, further), root);
        }
    }
    Ok(profile)
}
