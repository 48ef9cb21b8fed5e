//! Comparing fits by their likelihoods, when some are not least squares.

use super::tables::{self, Column};
use super::{Relation, linear_column, relations};
use crate::args;
use crate::eval::{Call, converted};
use crate::formula::Formula;
use crate::library::models::lm::anova::chi_squared_test;
use crate::library::models::lm::fit::LinearFit;
use crate::packages::teach::mixed::{Lesson, is_mixed};
use crate::packages::teach::page::{Page, TIE, figure, p_value};
use crate::print::deparse::one_line;
use crate::print::text::counted;
use crate::value::{NA_REAL, Result, Value};

const MEASURES: [&str; 5] = ["rows", "parameters", "log-likelihood", "AIC", "BIC"];

struct Entry {
    column: Column,
    formula: String,
    response: String,
    /// The family and the link.
    family: [String; 2],
    /// Each random effect, as "x | g".
    random: Vec<String>,
    is_restricted: bool,
    rows: f64,
    parameters: f64,
    likelihood: f64,
}

impl Entry {
    fn new(call: &mut Call, label: String, fit: &Value) -> Result<Self> {
        let lesson = is_mixed(fit).then(|| Lesson::of(call, fit)).transpose()?;
        let mut column = match &lesson {
            Some(lesson) => Column {
                label,
                names: lesson.coefficients.names().unwrap_or_default(),
                estimates: lesson.coefficients.coerce::<f64>()?.to_vec(),
                errors: lesson.errors.clone(),
                measures: Vec::new(),
            },
            None => {
                let fit = converted::<LinearFit>(fit.clone(), &label)?.of_one_response(call)?;
                linear_column(call, label, &fit)?
            }
        };
        let env = call.env.clone();
        let mut ask = |generic: &str| call.invoke(generic, args![fit]);
        let likelihood = ask("logLik")?;
        let measures =
            [ask("nobs")?, likelihood.attribute("df").into(), likelihood, ask("AIC")?, ask("BIC")?];
        let measures @ [rows, parameters, likelihood, ..] =
            measures.map(|measure| measure.first().unwrap_or(NA_REAL));
        column.measures = measures.into();
        let is_generalised =
            fit.inherits("glm") || lesson.as_ref().is_some_and(|it| it.link.is_some());
        let family = if is_generalised { ask("family")? } else { Value::Null };
        let part =
            |(name, usual)| family.field(name).and_then(Value::as_str).unwrap_or(usual).into();
        let formula = Formula::of(&ask("formula")?, &env)?;
        let terms = lesson.iter().flat_map(|lesson| &lesson.terms);
        let effects = terms
            .flat_map(|term| term.names.iter().map(|name| format!("{name} | {}", term.grouping)));
        Ok(Self {
            column,
            formula: one_line(&formula.call()),
            response: one_line(&formula.response.clone().unwrap_or_default()),
            family: [("family", "gaussian"), ("link", "identity")].map(part),
            random: effects.collect(),
            is_restricted: lesson.as_ref().is_some_and(|lesson| lesson.is_restricted),
            rows,
            parameters,
            likelihood,
        })
    }

    fn has_fixed_effects_of(&self, other: &Self) -> bool {
        other.column.names.iter().all(|name| self.column.names.contains(name))
    }
}

fn relation(a: &Entry, b: &Entry) -> Relation {
    let (small, large) = if a.parameters <= b.parameters { (a, b) } else { (b, a) };
    let pair = format!("{} and {}", a.column.label, b.column.label);
    let incomparable = |word: &'static str| {
        (word, format!("{pair} have {word}, so their likelihoods cannot be compared."))
    };
    let has_same_fixed = a.has_fixed_effects_of(b) && b.has_fixed_effects_of(a);
    let is_nested = large.parameters > small.parameters
        && a.family == b.family
        && large.has_fixed_effects_of(small)
        && small.random.iter().all(|effect| large.random.contains(effect));
    if a.rows != b.rows {
        incomparable("different rows")
    } else if a.response != b.response {
        incomparable("different responses")
    } else if a.likelihood.is_nan() || b.likelihood.is_nan() {
        (
            "no likelihood",
            format!(
                "A quasi family has no likelihood. If {pair} are nested, \
                 anova() with test = \"F\" compares them."
            ),
        )
    } else if a.is_restricted != b.is_restricted || a.is_restricted && !has_same_fixed {
        (
            "restricted",
            format!(
                "{pair} cannot be compared by these likelihoods: REML's serve only when both \
                 fits use it and have the same fixed effects. Fit both by maximum likelihood."
            ),
        )
    } else if is_nested {
        ("nested", likelihood_ratio_test(small, large))
    } else {
        (
            "not nested",
            format!(
                "Neither of {pair} is the other with effects added, so prefer the smaller AIC."
            ),
        )
    }
}

fn likelihood_ratio_test(small: &Entry, large: &Entry) -> String {
    let df = large.parameters - small.parameters;
    let gain = (2.0 * (large.likelihood - small.likelihood)).max(0.0);
    let caution = match large.random.len() > small.random.len() {
        true => " A variance cannot be below 0, so this p-value is too large.",
        false => "",
    };
    format!(
        "{} has every effect of {} and {} more. If their data and kind of errors agree, \
         the likelihood ratio test applies: {}{TIE}on{TIE}{df}{TIE}df, {}.{caution}",
        large.column.label,
        small.column.label,
        counted(df as usize, "parameter"),
        figure(gain),
        p_value(chi_squared_test(gain, df))
    )
}

pub fn compare(call: &mut Call, fits: Vec<(String, Value)>) -> Result<Value> {
    let entries = fits.into_iter().map(|(label, fit)| Entry::new(call, label, &fit));
    let (entries, mut page) = (entries.collect::<Result<Vec<_>>>()?, Page::default());
    page.heading("The models");
    for entry in &entries {
        page.item(format!("{}: {}", entry.column.label, entry.formula));
    }
    let columns: Vec<&Column> = entries.iter().map(|entry| &entry.column).collect();
    let mut components = tables::coefficients(&mut page, &columns);
    components.push(tables::measures(&mut page, &columns, &MEASURES, 6));
    components.push(relations(&mut page, &columns, |i, k| Ok(relation(&entries[i], &entries[k])))?);
    Ok(page.on(components))
}
