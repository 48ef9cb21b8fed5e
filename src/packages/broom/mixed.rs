//! The fits of lme4, lmerTest and nlme, as the package broom.mixed has them.

use super::columns::{
    ESTIMATES, each_repeated, exponentiated, figures, interval_level, labelled, limits_at, numbers,
    part, quietly, renamed, summarised, table, terms_table, with_wald_limits,
};
use super::observations::Observations;
use crate::eval::{Builtin, Call, choose, component, converted};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::combining::stacked;
use crate::value::combine::concatenate;
use crate::value::{Arg, DataFrame, Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "tidy.merMod(x, effects = c(\"ran_pars\", \"fixed\"), scales = NULL, \
         exponentiate = FALSE, conf.int = FALSE, conf.level = 0.95, conf.method = \"Wald\", \
         ddf.method = NULL, ...)",
        |call| tidy_effects(call, lme4_effects),
    )
    .inert(&["scales", "exponentiate", "conf.level", "conf.method", "ddf.method"])
    .unsupported(&["..."]),
    Builtin::new(
        "tidy.lme(x, effects = c(\"ran_pars\", \"fixed\"), conf.int = FALSE, conf.level = 0.95, \
         ...)",
        |call| tidy_effects(call, nlme_effects),
    )
    .inert(&["conf.level"])
    .unsupported(&["..."]),
    Builtin::new("tidy.gls(x, conf.int = FALSE, conf.level = 0.95, ...)", |call| {
        let fit = call.value("x")?;
        let terms = summarised(call, &fit, "tTable", &ESTIMATES)?;
        Ok(with_wald_limits(call, terms, f64::INFINITY)?.into())
    }),
    Builtin::new("glance.merMod(x, ...)", |call| {
        let fit = call.value("x")?;
        let is_restricted = call.invoke("lme4::isREML", args![&fit])?.is_true();
        let mut row = figures(call, &fit, SUMMARIES)?;
        match is_restricted {
            true => row.push("REMLcrit", call.invoke("lme4::REMLcrit", args![&fit])?),
            false => row.push("deviance", call.invoke("deviance", args![&fit])?),
        }
        Ok(row.beside(figures(call, &fit, &["df.residual"])?).into())
    }),
    Builtin::new("glance.lme(x, ...)", |call| {
        let fit = call.value("x")?;
        let mut row = figures(call, &fit, SUMMARIES)?;
        if part(&fit, "method").as_str() == Some("ML") {
            row.push("deviance", (-2.0 * component::<f64>(&fit, "logLik")?).into());
        }
        Ok(row.into())
    }),
    Builtin::new("glance.gls(x, ...)", |call| {
        let fit = call.value("x")?;
        let sizes = part(&fit, "dims");
        let (rows, terms): (i32, i32) = (component(&sizes, "N")?, component(&sizes, "p")?);
        let row = table([("sigma", part(&fit, "sigma")), ("df", terms.into())])?;
        let row = row.beside(figures(call, &fit, &["logLik", "AIC", "BIC"])?);
        Ok(row.beside(table([("df.residual", rows.saturating_sub(terms).into())])?).into())
    }),
    Builtin::new("augment.merMod(x, data = model.frame(x), newdata = NULL, ...)", augment_lme4),
    Builtin::new("augment.lme(x, data = nlme::getData(x), newdata = NULL, ...)", |call| {
        let mut rows = predicted(call)?;
        rows.add(".fixed", rows.predict(call, args!["level" => 0])?.bare())?;
        Ok(rows.table.into())
    }),
    Builtin::new("augment.gls(x, data = nlme::getData(x), newdata = NULL, ...)", |call| {
        Ok(predicted(call)?.table.into())
    }),
];

const WITH_DF: [&str; 5] = ["estimate", "std.error", "df", "statistic", "p.value"];
const SUMMARIES: &[&str] = &["nobs", "sigma", "logLik", "AIC", "BIC"];

/// The rows of a fit for one of the kinds of effect.
type Effects = fn(&mut Call, &Value, &str) -> Result<Tibble>;

fn tidy_effects(call: &mut Call, rows_for: Effects) -> Result<Value> {
    const KINDS: [&str; 4] = ["fixed", "ran_pars", "ran_vals", "ran_coefs"];
    let (fit, wanted) = (call.value("x")?, call.arg::<Vector<Text>>("effects")?);
    let wanted = wanted.iter().map(|it| choose(it.as_str(), &KINDS)).collect::<Result<Vec<_>>>()?;
    let mut tables = Vec::new();
    for (_, kind) in KINDS.into_iter().enumerate().filter(|(i, _)| wanted.contains(i)) {
        tables.push(labelled("effect", kind, rows_for(call, &fit, kind)?)?);
    }
    let rows = stacked(&tables)?;
    let labels = ["effect", "group", "level", "term"].iter().filter_map(|it| rows.position(it));
    let labels = Vec::from_iter(labels);
    Ok(rows.pick(&labels).beside(rows.without(&labels)).into())
}

fn lme4_effects(call: &mut Call, fit: &Value, kind: &str) -> Result<Tibble> {
    match kind {
        "fixed" => lme4_fixed(call, fit),
        "ran_pars" => lme4_spreads(call, fit),
        "ran_coefs" => by_level(&call.invoke("coef", args![fit])?),
        _ => {
            let modes = call.invoke("nlme::ranef", args![fit])?;
            let long: Tibble = converted(call.invoke("as.data.frame", args![&modes])?, "x")?;
            let rows = by_level(&modes)?.beside(renamed(&long, &[("condsd", "std.error")])?);
            with_wald_limits(call, rows, f64::INFINITY)
        }
    }
}

/// The intervals of the method that the call asks for, unless that is Wald's or it asks for none.
fn searched_limits(call: &mut Call, fit: &Value, parameters: &str) -> Result<Option<Value>> {
    let method = call.choice_among("conf.method", &["Wald", "profile", "boot"])?;
    let Some(level) = interval_level(call)?.filter(|_| method != "Wald") else { return Ok(None) };
    let args = args![fit, parameters, "level" => level, "method" => method, "oldNames" => false];
    quietly(call, "confint", args).map(Some)
}

fn lme4_fixed(call: &mut Call, fit: &Value) -> Result<Tibble> {
    let mut args = args![fit];
    args.extend(call.optional::<Value>("ddf.method")?.map(|it| Arg::named("ddf", it)));
    let estimates: Matrix = component(&call.invoke("summary", args)?, "coefficients")?;
    let (terms, df) = if estimates.each_column().len() == 5 {
        let terms = terms_table(&estimates, &WITH_DF)?.pick(&[0, 1, 2, 4, 3, 5]);
        let df = terms.column("df")?.clone();
        (terms, df)
    } else {
        (terms_table(&estimates, &ESTIMATES)?, f64::INFINITY.into())
    };
    let terms = match searched_limits(call, fit, "beta_")? {
        Some(limits) => limits_at(&limits, terms.column("term")?).map(|it| terms.beside(it))?,
        None => with_wald_limits(call, terms, df)?,
    };
    let mut terms = exponentiated(call, terms)?;
    if call.arg("exponentiate")? {
        let errors =
            call.invoke("*", args![terms.column("std.error")?, terms.column("estimate")?])?;
        terms.set(&"std.error".into(), errors);
    }
    Ok(terms)
}

/// The standard deviations and correlations of the random effects, or their variances.
fn lme4_spreads(call: &mut Call, fit: &Value) -> Result<Tibble> {
    let scales = call.optional::<Vector<Text>>("scales")?.unwrap_or_default();
    let are_variances = scales.iter().any(|scale| scale == "vcov");
    let (own, joint, source) =
        if are_variances { ("var", "cov", "vcov") } else { ("sd", "cor", "sdcor") };
    let spreads = call.invoke("nlme::VarCorr", args![fit])?;
    let spreads: Tibble = converted(call.invoke("as.data.frame", args![spreads])?, "x")?;
    let texts = |name: &str| spreads.column(name)?.coerce::<Text>();
    let (groups, firsts, seconds) = (texts("grp")?, texts("var1")?, texts("var2")?);
    // Each as broom.mixed names it, and as `confint` does.
    let names =
        groups.iter().zip(&firsts).zip(&seconds).map(|((group, a), b)| match (a.get(), b.get()) {
            (None, _) => (format!("{own}__Observation"), "sigma".to_string()),
            (_, None) => (format!("{own}__{a}"), format!("sd_{a}|{group}")),
            _ => (format!("{joint}__{a}.{b}"), format!("cor_{b}.{a}|{group}")),
        });
    let (terms, parameters): (Vec<_>, Vec<_>) = names.unzip();
    let estimates = spreads.column(source)?.clone();
    let rows =
        table([("group", groups.into()), ("term", Value::texts(terms)), ("estimate", estimates)])?;
    match searched_limits(call, fit, "theta_")? {
        Some(_) if are_variances => bail!("intervals are only found for scales = \"sdcor\""),
        Some(limits) => Ok(rows.beside(limits_at(&limits, &Value::texts(parameters))?)),
        None if call.arg("conf.int")? => {
            let unknown = Value::from(vec![NA_REAL; rows.rows]);
            Ok(rows.beside(table([("conf.low", unknown.clone()), ("conf.high", unknown)])?))
        }
        None => Ok(rows),
    }
}

/// A row for each cell of the tables that `ranef` and `coef` give, one for each grouping factor.
fn by_level(tables: &Value) -> Result<Tibble> {
    let mut rows = Vec::new();
    for (group, effects) in tables.names().iter().flatten().zip(&tables.coerce::<Value>()?) {
        let effects: DataFrame = converted(effects.clone(), "x")?;
        let estimates = concatenate(effects.columns())?;
        rows.push(table([
            ("group", group.clone().into()),
            ("level", Value::from(effects.row_labels()).recycle(estimates.len())?),
            ("term", each_repeated(&effects.names().into(), effects.rows())),
            ("estimate", estimates),
        ])?);
    }
    stacked(&rows)
}

fn nlme_effects(call: &mut Call, fit: &Value, kind: &str) -> Result<Tibble> {
    if kind == "fixed" {
        let terms = summarised(call, fit, "tTable", &WITH_DF)?;
        let df = numbers(&terms, "df")?;
        return with_wald_limits(call, terms, df);
    } else if kind == "ran_pars" {
        return nlme_spreads(call, fit);
    }
    let effects =
        call.invoke(if kind == "ran_vals" { "nlme::ranef" } else { "coef" }, args![fit])?;
    if !DataFrame::is(&effects) {
        return by_level(&effects);
    }
    let innermost = part(fit, "groups").names().and_then(|names| names.last().cloned());
    by_level(&Value::record([(innermost.unwrap_or_default(), effects)]))
}

/// The standard deviations and correlations, down the lower triangle of each grouping factor's.
fn nlme_spreads(call: &mut Call, fit: &Value) -> Result<Tibble> {
    let sigma: f64 = component(fit, "sigma")?;
    let relative = part(&part(fit, "modelStruct"), "reStruct");
    let (mut groups, mut terms, mut estimates, mut parameters) = (vec![], vec![], vec![], vec![]);
    for (group, block) in relative.names().iter().flatten().zip(&relative.coerce::<Value>()?) {
        let covariance = converted::<Matrix>(block.attribute("variance").unwrap_or_default(), "x")?;
        let names = covariance.column_names().unwrap_or_default();
        for (j, a) in names.iter().enumerate() {
            for (i, b) in names.iter().enumerate().skip(j) {
                let spread = |k: usize| covariance.at(k, k).sqrt();
                groups.push(group.clone());
                if i == j {
                    terms.push(format!("sd_{a}"));
                    parameters.push(format!("sd({a})"));
                    estimates.push(sigma * spread(j));
                } else {
                    terms.push(format!("cor_{b}.{a}"));
                    parameters.push(format!("cor({a},{b})"));
                    estimates.push(covariance.at(i, j) / spread(i) / spread(j));
                }
            }
        }
    }
    let mut rows = table([
        ("group", groups.clone().into()),
        ("term", Value::texts(terms)),
        ("estimate", estimates.into()),
    ])?;
    if let Some(level) = interval_level(call)? {
        let args = args![fit, "level" => level, "which" => "var-cov"];
        let intervals = part(&call.invoke("nlme::intervals", args)?, "reStruct");
        let mut limits = Vec::new();
        for (group, parameter) in groups.iter().zip(parameters) {
            let ends = call.invoke("as.matrix", args![part(&intervals, group.as_str())])?;
            let ends = call.invoke("[", args![ends, true, -2, "drop" => false])?;
            limits.push(limits_at(&ends, &parameter.into())?);
        }
        rows = rows.beside(stacked(&limits)?);
    }
    let residual = [
        ("group", "Residual".into()),
        ("term", "sd_Observation".into()),
        ("estimate", sigma.into()),
    ];
    stacked(&[rows, table(residual)?])
}

fn predicted(call: &mut Call) -> Result<Observations> {
    let mut rows = Observations::of(call)?;
    rows.add_predictions(call, Vec::new())?;
    if rows.newdata.is_none() {
        rows.add_residuals(call)?;
    }
    Ok(rows)
}

fn augment_lme4(call: &mut Call) -> Result<Value> {
    let mut rows = predicted(call)?;
    let fit = rows.fit.clone();
    let has_details = rows.newdata.is_none() && call.invoke("lme4::isLMM", args![&fit])?.is_true();
    if has_details {
        rows.add_from(call, ".hat", "hatvalues")?;
        rows.add_from(call, ".cooksd", "cooks.distance")?;
    }
    rows.add(".fixed", rows.predict(call, args!["re.form" => Value::NA])?)?;
    if has_details {
        let weights = call.invoke("weights", args![&fit])?.bare();
        let roots = call.invoke("sqrt", args![&weights])?;
        rows.add_from(call, ".mu", "fitted")?;
        rows.add(".offset", call.invoke("lme4::getME", args![&fit, "offset"])?.bare())?;
        rows.add(".sqrtXwt", roots.clone())?;
        rows.add(".sqrtrwt", roots.clone())?;
        rows.add(".weights", weights)?;
        rows.add(".wtres", call.invoke("*", args![roots, rows.table.column(".resid")?])?)?;
    }
    Ok(rows.table.into())
}
