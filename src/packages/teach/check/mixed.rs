//! The checks of mixed models and of models with correlated errors.

use super::errors;
use super::finding::{Finding, Flagged, beyond, report, rows, with_measures};
use super::points::normal_limit;
use super::trends::spread_p_value;
use crate::eval::Call;
use crate::packages::teach::mixed::{Lesson, Term};
use crate::packages::teach::page::{TIE, listed, p_value};
use crate::value::{Result, Text, Value};

/// With fewer groups than this, their variance is known only roughly.
const FEW_GROUPS: usize = 5;

pub fn check(call: &mut Call, fit: &Value) -> Result<Value> {
    let (lesson, mut findings) = (Lesson::of(call, fit)?, Vec::new());
    let residuals = &lesson.residuals;
    if !lesson.terms.is_empty() {
        findings.extend([
            ("singular", "Singular fit", singular(&lesson)),
            ("groups", "Groups", few_groups(&lesson.terms)),
            ("effects", "Unusual groups", unusual_groups(&lesson.terms)),
        ]);
    }
    if lesson.link.is_none() {
        let remedy = "give nlme's lme() or gls() a correlation that suits them, such as corAR1()";
        findings.extend([
            ("outliers", "Outliers", outliers(&lesson)),
            ("variance", "Unequal variance", unequal_variance(&lesson)),
            ("independence", "Independence", errors::independence(residuals, None, remedy)),
            ("normality", "Normality", errors::normality(residuals)),
        ]);
    } else if lesson.sigma.is_none() {
        let df = lesson.rows.len().saturating_sub(lesson.errors.len()).max(1) as f64;
        let remedy = "Try a random effect with a level for each row.";
        findings.push(("dispersion", "Overdispersion", errors::dispersion(residuals, df, remedy)));
    }
    Ok(report(&lesson.formula, lesson.rows.len(), findings))
}

fn singular(lesson: &Lesson) -> Finding {
    let terms = lesson.terms.iter().filter(|term| term.is_singular(lesson.sigma.unwrap_or(1.0)));
    let flagged = terms.map(|term| (term.grouping.clone(), term.variance.diagonal().min().sqrt()));
    let fault = |flagged: &[(Text, f64)]| {
        format!(
            "a variance is 0 or a correlation is perfect for {}. Try fewer random effects there.",
            listed(flagged.iter().map(|(grouping, _)| grouping))
        )
    };
    Finding::new(flagged.collect(), fault, "no variance is 0 and no correlation is perfect.")
}

fn few_groups(terms: &[Term]) -> Finding {
    let few = terms.iter().filter(|term| term.levels.len() < FEW_GROUPS);
    let flagged = few.map(|term| (term.grouping.clone(), term.levels.len() as f64));
    let fault = |flagged: &[_]| {
        format!(
            "too few to estimate a variance well in {}. A fixed effect may serve better.",
            with_measures(flagged)
        )
    };
    Finding::new(flagged.collect(), fault, "every grouping has at least five.")
}

fn unusual_groups(terms: &[Term]) -> Finding {
    let (mut names, mut sizes): (Vec<Text>, Vec<f64>) = (Vec::new(), Vec::new());
    for term in terms {
        for j in (0..term.names.len()).filter(|&j| term.variance[(j, j)] > 0.0) {
            let name = |level| Text::from(format!("{}{TIE}{level}", term.grouping));
            names.extend(term.levels.iter().map(name));
            sizes.extend(term.effects.row(j).iter().map(|b| b / term.variance[(j, j)].sqrt()));
        }
    }
    let fault = |flagged: &[_]| {
        format!(
            "far from the rest, in standard deviations, are {}. Look at their rows.",
            with_measures(flagged)
        )
    };
    Finding::new(extreme(&sizes, &names), fault, "no group's effect is extreme.")
}

/// Those standard normal values that are too large for chance.
fn extreme(values: &[f64], names: &[Text]) -> Flagged {
    beyond(normal_limit(values.len()), values, |i| names[i].clone()).0
}

fn outliers(lesson: &Lesson) -> Finding {
    let fault = |flagged: &[_]| {
        format!(
            "the scaled residual is too large for chance at {}. Look for a slip in the data.",
            rows(flagged)
        )
    };
    Finding::new(extreme(&lesson.residuals, &lesson.rows), fault, "no scaled residual is extreme.")
}

fn unequal_variance(lesson: &Lesson) -> Finding {
    let Some(p) = spread_p_value(&lesson.residuals, lesson.fitted.clone()) else {
        return Finding::untested("the fitted values are all equal");
    };
    let evidence = p_value(p);
    Finding::of_test(
        ("p", p),
        p,
        format!(
            "the spread changes with the fitted values ({evidence}). Try the logarithm of the \
             response, or nlme's varPower()."
        ),
        format!("the spread does not change with the fitted values ({evidence})."),
    )
}
