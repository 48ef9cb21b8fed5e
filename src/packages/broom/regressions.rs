//! Fits of a categorical response, of a distribution, and by the bootstrap.

use super::columns::{
    ESTIMATES, each_repeated, exponentiated, figures, interval_level, part, parts, quietly, table,
    terms_table, with_confint, with_wald_limits,
};
use super::linear::LIKELIHOOD;
use super::observations::Observations;
use crate::args;
use crate::eval::{Builtin, Call, component};
use crate::packages::tibble::Tibble;
use crate::value::subscript::Positions;
use crate::value::{Matrix, NA_REAL, Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "tidy.polr(x, conf.int = FALSE, conf.level = 0.95, exponentiate = FALSE, \
         p.values = FALSE, ...)",
        tidy_ordinal,
    ),
    Builtin::new("glance.polr(x, ...)", |call| {
        let fit = call.value("x")?;
        Ok(parts(&fit, &["edf"])?.beside(figures(call, &fit, LIKELIHOOD)?).into())
    }),
    Builtin::new(
        "augment.polr(x, data = model.frame(x), newdata = NULL, type.predict = c(\"class\"), ...)",
        |call| {
            let (mut rows, kind) = (Observations::of(call)?, call.choice("type.predict")?);
            rows.add(".fitted", rows.predict(call, args!["type" => kind])?.with_names(None))?;
            Ok(rows.table.into())
        },
    ),
    Builtin::new(
        "tidy.multinom(x, conf.int = FALSE, conf.level = 0.95, exponentiate = FALSE, ...)",
        tidy_multinomial,
    ),
    Builtin::new("glance.multinom(x, ...)", |call| {
        let fit = call.value("x")?;
        let count = table([("nobs", part(&fit, "residuals").row_count().into())])?;
        Ok(parts(&fit, &["edf", "deviance", "AIC"])?.beside(count).into())
    }),
    Builtin::new("tidy.fitdistr(x, ...)", |call| {
        let fit = call.value("x")?;
        let rows = table([
            ("term", part(&fit, "estimate").names().into()),
            ("estimate", part(&fit, "estimate").bare()),
            ("std.error", part(&fit, "sd").bare()),
        ])?;
        Ok(rows.into())
    }),
    Builtin::new("glance.fitdistr(x, ...)", |call| {
        let fit = call.value("x")?;
        let likelihood = table([("logLik", call.invoke("logLik", args![&fit])?)])?;
        let row = likelihood.beside(figures(call, &fit, &["AIC", "BIC"])?);
        Ok(row.beside(table([("nobs", part(&fit, "n"))])?).into())
    }),
    Builtin::new(
        "tidy.boot(x, conf.int = FALSE, conf.level = 0.95, \
         conf.method = c(\"perc\", \"bca\", \"basic\", \"norm\"), exponentiate = FALSE, ...)",
        tidy_bootstrap,
    ),
];

/// Adds the p-values of statistics that are nearly normal.
fn with_normal_p_values(call: &mut Call, mut terms: Tibble) -> Result<Tibble> {
    let squares = call.invoke("^", args![terms.column("statistic")?, 2.0])?;
    terms.push("p.value", call.invoke("pchisq", args![squares, 1.0, "lower.tail" => false])?);
    Ok(terms)
}

fn tidy_ordinal(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    let summary = quietly(call, "summary", args![&fit])?;
    let terms = terms_table(&component(&summary, "coefficients")?, &ESTIMATES[..3])?;
    let slopes = part(&fit, "coefficients");
    let mut terms = with_confint(call, &fit, terms)?;
    if call.arg("p.values")? {
        // Likelihood-ratio tests, which only a term with one coefficient has to itself.
        let tests = call.invoke("MASS::dropterm", args![&fit, "test" => "Chisq"])?;
        let tested = call.invoke("rownames", args![&tests])?;
        let p = part(&tests, "Pr(Chi)").gather(&Vec::from_iter(1..tested.len()).into());
        let has_own_tests = p.len() == slopes.len();
        let p = if has_own_tests { p } else { Value::NA };
        terms.push("p.value", p.gather(&Positions::all(terms.rows)));
    }
    let kind = |row: usize| if row < slopes.len() { "coefficient" } else { "scale" };
    terms.push("coef.type", Value::texts((0..terms.rows).map(kind)));
    Ok(exponentiated(call, terms)?.into())
}

fn tidy_multinomial(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    let summary = call.invoke("summary", args![&fit])?;
    let estimates = part(&summary, "coefficients");
    // With two levels there is one set of coefficients, as a vector.
    let (levels, names) = match estimates.dim() {
        Some(_) => (estimates.dimnames().along(0).into(), estimates.dimnames().along(1)),
        None => (Value::from(part(&fit, "lev").element(1)), estimates.names()),
    };
    let names = Value::from(names);
    let mut by_level = |x: Value| call.invoke("t", args![x]).map(Value::bare);
    let (estimates, errors) = (by_level(estimates)?, by_level(part(&summary, "standard.errors"))?);
    let terms = table([
        ("y.level", each_repeated(&levels, names.len())),
        ("term", names.recycle(estimates.len())?),
        ("estimate", estimates.clone()),
        ("std.error", errors.clone()),
        ("statistic", call.invoke("/", args![estimates, errors])?),
    ])?;
    let terms = with_normal_p_values(call, terms)?;
    let terms = with_wald_limits(call, terms, f64::INFINITY)?;
    Ok(exponentiated(call, terms)?.into())
}

fn tidy_bootstrap(call: &mut Call) -> Result<Value> {
    let (result, method) = (call.value("x")?, call.choice("conf.method")?);
    let (original, draws) = (part(&result, "t0"), component::<Matrix>(&result, "t")?);
    let (mut means, mut errors) = (Vec::new(), Vec::new());
    for column in draws.each_column() {
        let args = || args![column.to_vec(), "na.rm" => true];
        means.push(call.invoke("mean", args())?.first().unwrap_or(NA_REAL));
        errors.push(call.invoke("sd", args())?.first().unwrap_or(NA_REAL));
    }
    let mut terms = table([
        ("term", original.names().into()),
        ("estimate", original.clone().bare()),
        ("bias", call.invoke("-", args![means, original.bare()])?),
        ("std.error", errors.into()),
    ])?;
    if let Some(level) = interval_level(call)? {
        let interval = call.eval(&Value::parse("boot::boot.ci")?)?;
        let mut limits = Vec::new();
        for index in 1..=terms.rows {
            let args = args![&result, "conf" => level, "type" => method, "index" => index];
            // The limits are the last two numbers of the last component.
            let found = call.apply(&interval, args)?;
            let found = found.element(found.len().saturating_sub(1)).unwrap_or_default();
            let found = found.coerce::<f64>()?;
            limits.push(found.last_chunk().copied().unwrap_or([NA_REAL; 2]));
        }
        terms.push("conf.low", limits.iter().map(|[low, _]| *low).collect());
        terms.push("conf.high", limits.iter().map(|[_, high]| *high).collect());
    }
    let mut terms = exponentiated(call, terms)?;
    let estimates = terms.find("estimate")?;
    terms.names[estimates] = "statistic".into();
    Ok(terms.into())
}
