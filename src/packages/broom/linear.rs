//! Linear and generalised linear fits.

use super::columns::{
    ESTIMATES, exponentiated, figures, labelled, part, parts, places, summarised, table,
    terms_table, with_confint, with_wald_limits,
};
use super::observations::Observations;
use crate::args;
use crate::eval::{Builtin, Call, component};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::combining::stacked;
use crate::value::{Arg, NA_REAL, Result, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "tidy.lm(x, conf.int = FALSE, conf.level = 0.95, exponentiate = FALSE, ...)",
        tidy_fit,
    ),
    Builtin::new("tidy.summary.lm(x, conf.int = FALSE, conf.level = 0.95, ...)", |call| {
        Ok(tidy_summary(call.value("x")?, call)?.into())
    }),
    Builtin::new("tidy.mlm(x, conf.int = FALSE, conf.level = 0.95, ...)", tidy_responses),
    Builtin::new("tidy.rlm(x, conf.int = FALSE, conf.level = 0.95, ...)", |call| {
        let fit = call.value("x")?;
        let terms = summarised(call, &fit, "coefficients", &ESTIMATES[..3])?;
        Ok(with_wald_limits(call, terms, f64::INFINITY)?.into())
    }),
    Builtin::new("tidy.coeftest(x, conf.int = FALSE, conf.level = 0.95, ...)", |call| {
        let terms = terms_table(&call.arg("x")?, &ESTIMATES)?;
        let df = call.value("x")?.attribute("df").and_then(|df| df.first::<f64>());
        let df = df.filter(|&df| df > 0.0).unwrap_or(f64::INFINITY);
        Ok(with_wald_limits(call, terms, df)?.into())
    }),
    Builtin::new("glance.lm(x, ...)", |call| {
        let fit = call.value("x")?;
        let summary = call.invoke("summary", args![&fit])?;
        Ok(overall_test(call, &summary)?.beside(figures(call, &fit, LIKELIHOOD)?).into())
    }),
    Builtin::new("glance.summary.lm(x, ...)", |call| {
        let summary = call.value("x")?;
        let df: Vector<f64> = component(&summary, "df")?;
        let counts = table([
            ("df.residual", part(&summary, "df").element(1).into()),
            ("nobs", df.iter().take(2).sum::<f64>().into()),
        ])?;
        Ok(overall_test(call, &summary)?.beside(counts).into())
    }),
    Builtin::new("glance.glm(x, ...)", |call| {
        let fit = call.value("x")?;
        let null_model = parts(&fit, &["null.deviance", "df.null"])?;
        Ok(null_model.beside(figures(call, &fit, LIKELIHOOD)?).into())
    }),
    Builtin::new("glance.aov(x, ...)", |call| {
        let fit = call.value("x")?;
        let row = figures(call, &fit, &["logLik", "AIC", "BIC", "deviance", "nobs"])?;
        Ok(row.beside(parts(&call.invoke("summary.lm", args![fit])?, &["r.squared"])?).into())
    }),
    Builtin::new("glance.rlm(x, ...)", |call| {
        let fit = call.value("x")?;
        let own = table([("sigma", part(&fit, "s")), ("converged", part(&fit, "converged"))])?;
        Ok(own.beside(figures(call, &fit, &["logLik", "AIC", "BIC", "deviance", "nobs"])?).into())
    }),
    Builtin::new("glance.coeftest(x, ...)", |call| {
        let tests = call.value("x")?;
        Ok(match tests.attribute("object") {
            Some(fit) => call.invoke("generics::glance", args![fit])?,
            None => figures(call, &tests, &["logLik", "AIC", "BIC", "nobs"])?.into(),
        })
    }),
    Builtin::new(
        "augment.lm(x, data = model.frame(x), newdata = NULL, se_fit = FALSE, \
         interval = c(\"none\", \"confidence\", \"prediction\"), conf.level = 0.95, ...)",
        augment_linear,
    ),
    Builtin::new(
        "augment.glm(x, data = model.frame(x), newdata = NULL, \
         type.predict = c(\"link\", \"response\"), type.residuals = c(\"deviance\", \"pearson\"), \
         se_fit = FALSE, ...)",
        augment_generalised,
    ),
];

pub const LIKELIHOOD: &[&str] = &["logLik", "AIC", "BIC", "deviance", "df.residual", "nobs"];

fn tidy_fit(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    let mut terms = summarised(call, &fit, "coefficients", &ESTIMATES)?;
    // A summary leaves out the terms that could not be estimated.
    if let Some(all) = part(&fit, "coefficients").names().filter(|all| all.len() != terms.rows) {
        let all = Value::from(all);
        terms = terms.rows_at(&places(&all, terms.column("term")?)?)?;
        terms.set(&"term".into(), all);
    }
    let terms = with_confint(call, &fit, terms)?;
    Ok(exponentiated(call, terms)?.into())
}

fn tidy_summary(summary: Value, call: &mut Call) -> Result<Tibble> {
    let terms = terms_table(&component(&summary, "coefficients")?, &ESTIMATES)?;
    with_wald_limits(call, terms, part(&summary, "df").element(1))
}

fn tidy_responses(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    let summaries = call.invoke("summary", args![fit])?;
    let mut tables = Vec::new();
    for (title, summary) in summaries.names().iter().flatten().zip(&summaries.coerce::<Value>()?) {
        let response = title.as_str().trim_start_matches("Response ");
        tables.push(labelled("response", response, tidy_summary(summary.clone(), call)?)?);
    }
    Ok(stacked(&tables)?.into())
}

/// How much a linear fit explains, and the F test of all its slopes.
fn overall_test(call: &mut Call, summary: &Value) -> Result<Tibble> {
    let test = summary.field("fstatistic").cloned().unwrap_or(vec![NA_REAL; 3].into());
    let mut piece = |position: i32| call.invoke("[", args![&test, position]);
    let (statistic, df, residual_df) = (piece(1)?, piece(2)?, piece(3)?);
    let p = call.invoke("pf", args![&statistic, &df, residual_df, "lower.tail" => false])?;
    let test = table([("statistic", statistic), ("p.value", p), ("df", df)])?;
    Ok(parts(summary, &["r.squared", "adj.r.squared", "sigma"])?.beside(test))
}

fn augment_linear(call: &mut Call) -> Result<Value> {
    let mut rows = Observations::of(call)?;
    let settings = args![
        "se.fit" => call.arg::<bool>("se_fit")?,
        "interval" => call.choice("interval")?,
        "level" => call.arg::<f64>("conf.level")?,
    ];
    rows.add_predictions(call, settings)?;
    rows.add_residuals(call)?;
    add_influence(call, &mut rows, Vec::new())?;
    Ok(rows.into_value())
}

fn augment_generalised(call: &mut Call) -> Result<Value> {
    let mut rows = Observations::of(call)?;
    let (scale, kind) = (call.choice("type.predict")?, call.choice("type.residuals")?);
    let settings = args!["type" => scale, "se.fit" => call.arg::<bool>("se_fit")?];
    rows.add_predictions(call, settings)?;
    if rows.newdata.is_none() {
        rows.add(".resid", call.invoke("residuals", args![&rows.fit, "type" => kind])?.bare())?;
    }
    add_influence(call, &mut rows, args!["type" => kind])?;
    Ok(rows.into_value())
}

/// Adds the measures of influence, if the rows are the fit's own. `kind` chooses the residuals.
fn add_influence(call: &mut Call, rows: &mut Observations, kind: Vec<Arg>) -> Result<()> {
    if rows.newdata.is_some() {
        return Ok(());
    }
    let fit = rows.fit.clone();
    let influence = call.invoke("influence", args![&fit, "do.coef" => false])?;
    let measures = [
        (".hat", part(&influence, "hat"), 0.0),
        (".sigma", part(&influence, "sigma"), 0.0),
        (".cooksd", call.invoke("cooks.distance", args![&fit])?, 0.0),
        (".std.resid", call.invoke("rstandard", [args![&fit], kind].concat())?, NA_REAL),
    ];
    for (name, measure, without_weight) in measures {
        if measure.len() == rows.table.rows {
            rows.add(name, measure.bare())?;
            continue;
        }
        // The rows that have no weight have no measures either.
        let weights = call.invoke("weights", args![&fit])?.coerce::<f64>()?;
        let mut measures = measure.coerce::<f64>()?.into_vec().into_iter();
        let spread = weights.iter().map(|&weight| match weight {
            0.0 => without_weight,
            _ => measures.next().unwrap_or(NA_REAL),
        });
        rows.add(name, spread.collect())?;
    }
    Ok(())
}
