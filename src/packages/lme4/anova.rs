//! Analyses of variance of mixed models, likelihood-ratio tests, and dropping one term at a time.

use super::bars;
use super::fit::{Fit, slot};
use crate::eval::{Builtin, Call};
use crate::formula::update::update;
use crate::formula::{Formula, Terms};
use crate::library::models::comparison::given_fits;
use crate::library::models::lm::anova::{anova_table, chi_squared_test};
use crate::print::deparse::{Deparser, one_line};
use crate::value::group::make_unique;
use crate::value::{Language, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("anova.merMod(object, ..., refit = TRUE, model.names = NULL, test)", anova)
        .inert(&["test"]),
    Builtin::new(
        "drop1.merMod(object, scope, scale = 0, test = c(\"none\", \"Chisq\"), k = 2, trace = \
         FALSE, ...)",
        drop1,
    )
    .unsupported(&["trace"])
    .inert(&["scale"]),
];

pub fn anova(call: &mut Call) -> Result<Value> {
    let (fits, refits, names) =
        (given_fits(call)?, call.arg("refit")?, call.optional::<Vector<Text>>("model.names")?);
    if let [only] = &fits[..] {
        return sequential(&Fit::read(call, only)?);
    }
    let written =
        [call.expr("object")].into_iter().chain(call.raw_dots().map(|arg| arg.expr().clone()));
    let label = |(i, code): (usize, Value)| match code {
        Value::Symbol(_) | Value::Language(_) => one_line(&code).into(),
        _ => Text::from(format!("MODEL{}", i + 1)),
    };
    let names = names.unwrap_or_else(|| written.enumerate().map(label).collect());
    if names.len() != fits.len() {
        bail!("model names vector and model list have different lengths");
    }
    compare(call, fits, &make_unique(&names, "."), refits)
}

pub fn sequential(fit: &Fit) -> Result<Value> {
    let effects = &fit.estimates.triangle * &fit.estimates.coefficients;
    let (mut labels, mut counts, mut squares) = (Vec::new(), Vec::new(), Vec::new());
    for (number, label) in (1..).zip(&fit.model.fixed_frame()?.terms.labels()) {
        let own = effects.iter().zip(&fit.model.fixed.assign).filter(|(_, term)| **term == number);
        if own.clone().count() > 0 {
            labels.push(label.clone());
            counts.push(own.clone().count() as i32);
            squares.push(own.map(|(effect, _)| effect * effect).sum::<f64>());
        }
    }
    let means: Vec<f64> =
        squares.iter().zip(&counts).map(|(sum, &count)| sum / f64::from(count)).collect();
    let ratios = means.iter().map(|mean| mean / fit.estimates.sigma.powi(2)).collect();
    let columns = vec![
        ("npar", counts.into()),
        ("Sum Sq", squares.into()),
        ("Mean Sq", means.into()),
        ("F value", ratios),
    ];
    Ok(anova_table(columns, labels.into(), vec!["Analysis of Variance Table".into()]))
}

struct Candidate {
    name: Text,
    formula: String,
    parameters: f64,
    deviance: f64,
    rows: f64,
}

fn compare(call: &mut Call, mut fits: Vec<Value>, names: &[Text], refits: bool) -> Result<Value> {
    let made_by: Value = slot(&fits[0], "call")?;
    let mut restricted = Vec::new();
    for (i, object) in fits.iter().enumerate().filter(|(_, object)| Fit::is(object)) {
        restricted.extend(
            Some((i, Fit::read(call, object)?)).filter(|(_, fit)| fit.model.is_restricted()),
        );
    }
    if refits && !restricted.is_empty() {
        call.invoke("message", args!["refitting model(s) with ML (instead of REML)"])?;
        for (i, fit) in restricted {
            fits[i] = fit.unrestricted()?.to_value(None)?;
        }
    } else if restricted.len() % fits.len() != 0 {
        call.warn("some models fit with REML = TRUE, some not")?;
    } else if restricted
        .windows(2)
        .any(|pair| pair[0].1.model.fixed.names()[..] != pair[1].1.model.fixed.names()[..])
    {
        call.warn(
            "restricted likelihoods of models with different fixed effects cannot be compared; \
             leave out refit = FALSE",
        )?;
    }
    let mut candidates = Vec::new();
    for (fit, name) in fits.iter().zip(names) {
        let likelihood = call.invoke("logLik", args![fit])?;
        candidates.push(Candidate {
            name: name.clone(),
            formula: one_line(&written_formula(call, fit)?),
            parameters: slot(&likelihood, "df")?,
            deviance: -2.0 * likelihood.first().unwrap_or(NA_REAL),
            rows: slot(&likelihood, "nobs")?,
        });
    }
    if candidates.iter().any(|it| it.rows != candidates[0].rows) {
        return Err(error!("models were not all fitted to the same size of dataset").hint(
            "a variable with missing values is the usual cause; \
             fit every model to the complete rows",
        ));
    }
    candidates.sort_by(|a, b| a.parameters.total_cmp(&b.parameters));
    let each = |figure: fn(&Candidate) -> f64| candidates.iter().map(figure).collect::<Value>();
    let steps = |change: fn(&Candidate, &Candidate) -> f64| -> Vec<f64> {
        [NA_REAL]
            .into_iter()
            .chain(candidates.windows(2).map(|pair| change(&pair[0], &pair[1])))
            .collect()
    };
    let (gains, df) = (
        steps(|a, b| (a.deviance - b.deviance).max(0.0)),
        steps(|a, b| b.parameters - a.parameters),
    );
    let p_values = gains
        .iter()
        .zip(&df)
        .map(|(&gain, &df)| if df > 0.0 { chi_squared_test(gain, df) } else { NA_REAL })
        .collect();
    let columns = vec![
        ("npar", each(|it| it.parameters)),
        ("AIC", each(|it| it.deviance + 2.0 * it.parameters)),
        ("BIC", each(|it| it.deviance + it.rows.ln() * it.parameters)),
        ("logLik", each(|it| -it.deviance / 2.0)),
        ("-2*log(L)", each(|it| it.deviance)),
        ("Chisq", gains.into()),
        ("Df", df.into()),
        ("Pr(>Chisq)", p_values),
    ];
    let code_for = |name: &str| made_by.as_language().and_then(|it| it.argument_named(name));
    let mut heading = vec![format!("Data: {}", one_line(&code_for("data").into()))];
    heading.extend(code_for("subset").map(|code| format!("Subset: {}", one_line(code))));
    heading.push("Models:".into());
    heading.extend(candidates.iter().map(|it| format!("{}: {}", it.name, it.formula)));
    Ok(anova_table(columns, candidates.iter().map(|it| it.name.clone()).collect(), heading))
}

/// The fixed terms that the call's `scope` names, or else those that no other term contains.
pub fn terms_to_drop(call: &mut Call, fit: &Fit) -> Result<Vector<Text>> {
    let terms = fit.model.fixed_frame()?.terms;
    let labels: Vector<Text> = match call.given::<Value>("scope")? {
        None => call.invoke("drop.scope", args![terms.to_value()])?.into_vector()?,
        Some(labels) if labels.is_atomic() => labels.into_vector()?,
        Some(scope) => {
            let formula = update(&terms.formula, &Formula::of(&scope, call.env)?)?;
            Terms::new(formula, &Default::default())?.labels()
        }
    };
    if !labels.iter().all(|label| terms.labels().contains(label)) {
        bail!("scope is not a subset of term labels");
    }
    Ok(labels)
}

/// The fit without one of its fixed terms.
pub fn without_term(call: &mut Call, fit: &Fit, label: &Text) -> Result<Fit> {
    let (fixed, random) = bars::split(&fit.model.formula)?;
    let predictors = Language::call("-", [Value::symbol("."), Value::parse(label.as_str())?]);
    let smaller = update(&fixed, &Formula { response: None, predictors, env: fixed.env.clone() })?;
    fit.model.with_formula(call, bars::joined(&smaller, &random))?.fit(None)
}

/// The heading of a table of single terms.
pub fn deletions_heading(title: &str, fit: &Fit) -> Result<Vec<String>> {
    let (fixed, random) = bars::split(&fit.model.formula)?;
    Ok(vec![title.into(), "\nModel:".into(), one_line(&bars::joined(&fixed, &random).call())])
}

fn drop1(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "object")?.unrestricted()?;
    let (labels, charge) = (terms_to_drop(call, &fit)?, call.arg::<f64>("k")?);
    let (mut counts, mut gains) = (vec![NA_REAL], vec![NA_REAL]);
    let mut criteria = vec![fit.estimates.criterion + charge * fit.model.parameters() as f64];
    for label in &labels {
        let smaller = without_term(call, &fit, label)?;
        counts.push(fit.model.parameters() as f64 - smaller.model.parameters() as f64);
        gains.push((smaller.estimates.criterion - fit.estimates.criterion).max(0.0));
        criteria.push(smaller.estimates.criterion + charge * smaller.model.parameters() as f64);
    }
    let p_values =
        gains.iter().zip(&counts).map(|(&gain, &df)| chi_squared_test(gain, df)).collect();
    let mut columns = vec![("npar", counts.into()), ("AIC", criteria.into())];
    if call.choice("test")? == "Chisq" {
        columns.extend([("LRT", gains.into()), ("Pr(Chi)", p_values)]);
    }
    let heading = [
        vec!["Single term deletions".into(), "\nModel:".into()],
        Deparser::default().lines(&fit.model.formula.call()),
    ]
    .concat();
    Ok(anova_table(
        columns,
        ["<none>".into()].into_iter().chain(labels.iter().cloned()).collect(),
        heading,
    ))
}

/// A mixed model's formula as its call has it, and any other's as `formula` gives it.
fn written_formula(call: &mut Call, fit: &Value) -> Result<Value> {
    let made_by = fit.attribute("call").unwrap_or_default();
    match made_by.as_language().and_then(|made_by| made_by.argument_named("formula")) {
        Some(written) => Ok(written.clone().bare()),
        None => Ok(Formula::of(&call.invoke("formula", args![fit])?, call.env)?.call()),
    }
}
