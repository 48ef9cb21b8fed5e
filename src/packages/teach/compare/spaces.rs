//! How the column spaces of two least squares fits are related.

use super::Relation;
use crate::formula::ModelMatrix;
use crate::library::models::lm::anova::f_test;
use crate::library::models::lm::fit::LinearFit;
use crate::library::models::lm::regression::explained;
use crate::linalg::least_squares::{Problem, TOLERANCE};
use crate::packages::teach::page::{TIE, figure, listed, p_value};
use crate::print::text::counted;
use crate::value::{Result, Text};
use rustc_hash::FxHashSet;

pub struct Model {
    pub label: String,
    pub fit: LinearFit,
    pub matrix: ModelMatrix,
}

fn different_rows(a: &Model, b: &Model) -> Option<Relation> {
    let used = |model: &Model| model.fit.rows_used().gather(&model.matrix.row_names);
    let (first, second) = (used(a), used(b));
    if first[..] == second[..] {
        return None;
    }
    let lacks = |model: &Model, own: &[Text], other: &[Text]| {
        let own: FxHashSet<&str> = own.iter().map(Text::as_str).collect();
        let absent: Vec<&Text> = other.iter().filter(|row| !own.contains(row.as_str())).collect();
        let rows = if absent.len() == 1 { "row" } else { "rows" };
        (!absent.is_empty())
            .then(|| format!("{} lacks {rows} {}", model.label, listed(absent.iter())))
    };
    let gaps: Vec<String> =
        [lacks(a, &first, &second), lacks(b, &second, &first)].into_iter().flatten().collect();
    let (pair, has_missing) = (format!("{} and {}", a.label, b.label), |model: &Model| {
        !model.fit.field("na.action").is_null()
    });
    let cause = if has_missing(a) || has_missing(b) {
        " Each fit drops the rows with missing values in its own variables."
    } else {
        ""
    };
    Some((
        "different rows",
        match gaps.is_empty() {
            true => format!(
                "{pair} have their rows in different orders, so their columns cannot be matched."
            ),
            false => format!(
                "{pair} used different rows, so their measures cannot be compared: {}.{cause}",
                gaps.join("; ")
            ),
        },
    ))
}

/// What keeps two fits to the same rows from being fits to the same problem.
fn different_data(a: &Model, b: &Model) -> Result<Option<Relation>> {
    let (x, y, rows) = (&a.fit, &b.fit, a.matrix.rows());
    let (x_fitted, y_fitted) = (x.fitted()?, y.fitted()?);
    let response_differs = |i: usize| {
        let parts =
            [x_fitted.at(i, 0), x.residuals.at(i, 0), -y_fitted.at(i, 0), -y.residuals.at(i, 0)];
        parts.iter().sum::<f64>().abs() > 1e-12 * parts.iter().map(|part| part.abs()).sum::<f64>()
    };
    let (word, what) = if rows != b.matrix.rows() || (0..rows).any(|i| x.weight(i) != y.weight(i)) {
        ("different weights", "sums of squares")
    } else if (0..rows).any(response_differs) {
        ("different responses", "measures")
    } else if x.offset().as_deref() != y.offset().as_deref() {
        ("different offsets", "R-squared")
    } else {
        return Ok(None);
    };
    Ok(Some((
        word,
        format!("{} and {} have {word}, so their {what} cannot be compared.", a.label, b.label),
    )))
}

/// The dimension of the space that the columns of both span.
fn joint_rank(a: &Model, b: &Model) -> Result<usize> {
    let (first, second) = if a.matrix.intercept { (a, b) } else { (b, a) };
    let mut design = first.matrix.design().select(first.fit.triangle()?.independent());
    design
        .columns
        .extend(second.matrix.design().select(second.fit.triangle()?.independent()).columns);
    let problem = Problem {
        design: &design,
        intercept: first.matrix.intercept,
        responses: &[],
        weights: a.fit.weights.as_deref(),
        tolerance: TOLERANCE,
    };
    Ok(problem.factorise().map_err(|cause| explained(cause, &first.matrix))?.rank())
}

pub fn relation(a: &Model, b: &Model) -> Result<Relation> {
    if let Some(obstacle) =
        different_rows(a, b).map_or_else(|| different_data(a, b), |rows| Ok(Some(rows)))?
    {
        return Ok(obstacle);
    }
    let (small, large) = if a.fit.rank <= b.fit.rank { (a, b) } else { (b, a) };
    let pair = format!("{} and {}", a.label, b.label);
    if joint_rank(a, b)? > large.fit.rank {
        return Ok((
            "not nested",
            format!(
                "{pair} are not nested, so no F test compares them. AIC and BIC do: smaller is \
                 better."
            ),
        ));
    } else if small.fit.rank == large.fit.rank {
        return Ok((
            "same space",
            format!(
                "{pair} span the same space: they are one model in two forms, \
                 with the same fitted values."
            ),
        ));
    }
    let (extra, df) = (large.fit.rank - small.fit.rank, large.fit.residual_df);
    let gain =
        (small.fit.residual_sum_of_squares(0) - large.fit.residual_sum_of_squares(0)).max(0.0);
    let f = gain / extra as f64 / large.fit.residual_variance();
    let test = match f.is_nan() {
        true => " and fits exactly".into(),
        false => format!(
            ": F{TIE}={TIE}{} on {extra} and {df} df, {}",
            figure(f),
            p_value(f_test(f, extra as f64, df))
        ),
    };
    Ok((
        "nested",
        format!(
            "{} is nested in {}, which adds {}{test}.",
            small.label,
            large.label,
            counted(extra, "dimension")
        ),
    ))
}
