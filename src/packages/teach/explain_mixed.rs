//! `explain` for mixed models and for models with correlated errors.

use super::mixed::{Lesson, Term};
use super::page::{Page, TIE, figure, figures, labels, listed};
use crate::eval::Call;
use crate::packages::nlme::parts::correlations;
use crate::stats::mixed::correlation::below_diagonal;
use crate::value::{Matrix, Result, Text, Value};

fn explain_model(page: &mut Page, lesson: &Lesson) {
    page.heading(format!("The model {}", lesson.formula));
    let random = if lesson.terms.is_empty() { "" } else { " + Zb" };
    let count: usize = lesson.terms.iter().map(|term| term.effects.len()).sum();
    let (n, p) = (lesson.rows.len(), lesson.errors.len());
    let sizes = match count {
        0 => format!("X is {n}{TIE}×{TIE}{p}"),
        _ => format!("X is {n}{TIE}×{TIE}{p} and Z is {n}{TIE}×{TIE}{count}"),
    };
    page.item(match &lesson.link {
        Some(link) => format!("{link}(mean of y) = Xβ{random}, where {sizes}"),
        None => format!("y = Xβ{random} + ε, where {sizes}"),
    });
    if count > 0 {
        page.say(
            "The fixed effects β are the same for every row. The random effects b are drawn \
             afresh for each group from a normal distribution with mean 0, \
             so rows of one group are correlated.",
        );
    }
    if !lesson.structures.is_empty() {
        page.say(format!(
            "The errors ε {}; the fit's summary says how.",
            lesson.structures.join(" and ")
        ));
    }
    page.say(match lesson.is_restricted {
        true => {
            "The variances were estimated by REML, which allows for β being estimated too. \
             Given them, β is found by generalised least squares."
        }
        false => {
            "All was estimated by maximum likelihood, which makes the variances a little too \
             small when groups are few."
        }
    });
}

fn explain_term(page: &mut Page, lesson: &Lesson, term: &Term) {
    for (j, name) in term.names.iter().enumerate() {
        let what = if name == "(Intercept)" {
            "the level".into()
        } else {
            format!("the effect of {name}")
        };
        let deviation = term.variance[(j, j)].sqrt();
        let mean = lesson
            .coefficients
            .position_of(name.as_str())
            .and_then(|at| lesson.coefficients.element(at)?.first::<f64>());
        let range = mean.filter(|_| deviation > 0.0).map(|mean| {
            format!(
                ", so for 95% of groups it is from {} to {}",
                figure(mean - 1.96 * deviation),
                figure(mean + 1.96 * deviation)
            )
        });
        page.item(format!(
            "Among the {} groups of {}, {what} has standard deviation {}{}.",
            term.levels.len(),
            term.grouping,
            figure(deviation),
            range.unwrap_or_default()
        ));
    }
    let correlation = correlations(&term.variance);
    for (i, j) in below_diagonal(term.names.len()).filter(|&at| correlation[at].abs() > 0.0) {
        page.item(format!(
            "There, {} and {} have correlation {}.",
            term.names[j],
            term.names[i],
            figure(correlation[(i, j)])
        ));
    }
}

pub fn explain(call: &mut Call, fit: &Value) -> Result<Value> {
    let (lesson, mut page) = (Lesson::of(call, fit)?, Page::default());
    explain_model(&mut page, &lesson);
    page.heading("The fixed effects β");
    let (names, estimates) =
        (lesson.coefficients.names().unwrap_or_default(), lesson.coefficients.coerce::<f64>()?);
    let columns = vec![
        labels("", names.iter()),
        figures("estimate", estimates.to_vec()),
        figures("standard error", lesson.errors.clone()),
    ];
    page.table(columns, names.len());
    page.heading("The variation");
    lesson.terms.iter().for_each(|term| explain_term(&mut page, &lesson, term));
    let mut parts: Vec<(Text, f64)> =
        lesson.terms.iter().map(|term| (term.grouping.clone(), term.variance[0])).collect();
    if let Some(sigma) = lesson.sigma {
        page.item(format!("The errors have the scale σ = {}.", figure(sigma)));
        parts.push(("Residual".into(), sigma * sigma));
    }
    // Only with intercepts alone does every row have the same variance to share out.
    let is_shared = lesson.link.is_none()
        && lesson.structures.is_empty()
        && parts.len() > 1
        && lesson.terms.iter().all(|term| term.names.iter().all(|name| name == "(Intercept)"));
    let total: f64 = parts.iter().map(|(_, variance)| variance).sum();
    let shares: Vec<(Text, f64)> = parts
        .into_iter()
        .filter(|_| is_shared)
        .map(|(name, variance)| (name, variance / total))
        .collect();
    if is_shared {
        let each = shares.iter().map(|(name, share)| format!("{name}{TIE}{:.0}%", 100.0 * share));
        page.say(format!(
            "Shares of the variance: {}. A grouping's share is what it adds to the correlation \
             of two of its rows.",
            listed(each)
        ));
    }
    if !lesson.terms.is_empty() {
        page.say(
            "Each group's predicted effect is pulled towards 0, the more so the fewer rows it has.",
        );
    }
    let variances = lesson.terms.iter().map(|term| {
        (
            term.grouping.clone(),
            Matrix::from(term.variance.clone())
                .labelled(Some(term.names.clone()), Some(term.names.clone()))
                .into(),
        )
    });
    Ok(page.on(vec![
        ("coefficients", lesson.coefficients.clone()),
        ("variances", Value::record(variances)),
        ("shares", Value::named(shares)),
    ]))
}
