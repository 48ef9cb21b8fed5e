//! A fit, step by step: from the model to the right triangle of its vectors.

use super::geometry::{Geometry, formula_of, tidied};
use super::meanings::meanings;
use super::page::{Page, TIE, figure, figures, labels};
use super::{explain_mixed, mixed};
use crate::eval::{Builtin, Call};
use crate::formula::ModelMatrix;
use crate::linalg::norm;
use crate::linalg::product::{Operand, multiply};
use crate::print::deparse::one_line;
use crate::print::text::counted;
use crate::value::{Matrix, Result, Value};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[Builtin::new("explain(fit)", explain)
    .help(
        "A fit step by step: the model, X, the normal equations, the rank, \
         the coefficients and the geometry.",
    )
    .example("explain(lm(dist ~ speed, cars))")];

const FIRST_ROWS: usize = 6;
const FIRST_COLUMNS: usize = 8;

/// "β₁" for column `j`. An intercept is β₀.
fn parameter(j: usize, matrix: &ModelMatrix) -> String {
    let number = (j + usize::from(!matrix.intercept)).to_string();
    let lowered =
        number.chars().filter_map(|digit| char::from_u32('₀' as u32 + digit.to_digit(10)?));
    ['β'].into_iter().chain(lowered).collect()
}

fn model(page: &mut Page, geometry: &Geometry, matrix: &ModelMatrix, response: &str) {
    let (fit, count) = (&geometry.fit, matrix.names.len());
    let term = |j: usize| match j {
        0 if matrix.intercept => parameter(j, matrix),
        _ if j == FIRST_COLUMNS && j + 1 < count => "…".into(),
        _ => format!("{}{TIE}{}[i]", parameter(j, matrix), matrix.names[j]),
    };
    let offset = fit.offset().map(|_| "offset[i]".to_string());
    let terms = (0..count).filter(|&j| j <= FIRST_COLUMNS || j + 1 == count).map(term);
    let terms: Vec<String> = offset.into_iter().chain(terms).chain(["ε[i]".into()]).collect();
    page.item(format!("{response}[i] = {}", terms.join(&format!(" +{TIE}"))));
    page.item(format!("y = Xβ + ε, where X is {}{TIE}×{TIE}{count}", matrix.rows()));
    page.say(match fit.weights {
        None => "The errors are taken to be uncorrelated, with mean 0 and one variance σ².",
        Some(_) => {
            "The errors are taken to be uncorrelated, with mean 0 and variance σ²/w[i]. W is \
             the diagonal matrix of the weights w."
        }
    });
    if fit.offset().is_some() {
        page.say(format!("Here y is {response} minus the offset."));
    }
    let omitted = fit.field("na.action").len();
    if omitted > 0 {
        page.say(format!("Missing values left out {}.", counted(omitted, "row")));
    }
}

fn note_hidden_columns(page: &mut Page, count: usize) {
    if count > FIRST_COLUMNS {
        page.say(format!("Only the first {FIRST_COLUMNS} of the {count} columns are shown."));
    }
}

fn first_rows(page: &mut Page, geometry: &Geometry, matrix: &ModelMatrix) -> Result<()> {
    let (fit, design) = (&geometry.fit, matrix.design());
    let (shown, fitted, offset) = (design.rows.min(FIRST_ROWS), fit.fitted()?, fit.offset());
    let y = |i: usize| {
        let parts =
            [fitted.at(i, 0), fit.residuals.at(i, 0), -offset.as_ref().map_or(0.0, |o| o[i])];
        tidied(parts.iter().sum(), parts[0].abs())
    };
    let names = (0..shown).filter_map(|i| matrix.row_names.at(i));
    let mut columns = vec![labels("", names), figures("y", (0..shown).map(y))];
    for (j, name) in matrix.names.iter().enumerate().take(FIRST_COLUMNS) {
        let mut x = vec![0.0; shown];
        design.fill(j, 0..shown, &mut x);
        columns.push(figures(name.as_str(), x));
    }
    columns.extend(fit.weights.as_ref().map(|w| figures("w", w[..shown].iter().copied())));
    page.heading("The response y and the design matrix X");
    page.table(columns, design.rows);
    note_hidden_columns(page, design.width());
    Ok(())
}

/// [X'X | X'y] in the design's order, which is R'[R | Q'y].
fn cross_products(geometry: &Geometry) -> Result<DMatrix<f64>> {
    let (r, count) = (geometry.triangle.unpivoted(), geometry.names.len());
    let all = multiply(Operand::from(&r).t(), (&r).into())?;
    let scale = |i: usize, j: usize| all[(i, i)].sqrt() * all[(j, j)].sqrt();
    Ok(DMatrix::from_fn(count, count + 1, |i, j| tidied(all[(i, j)], 1e-2 * scale(i, j))))
}

fn normal_equations(page: &mut Page, geometry: &Geometry, products: &DMatrix<f64>) {
    let (names, w) = (&geometry.names, if geometry.fit.weights.is_some() { "W" } else { "" });
    let column = |header: &str, j: usize| {
        figures(header, products.column(j).iter().copied().take(FIRST_COLUMNS))
    };
    let mut columns = vec![labels(&format!("X'{w}X"), names.iter().take(FIRST_COLUMNS))];
    columns.extend(
        names.iter().enumerate().take(FIRST_COLUMNS).map(|(j, name)| column(name.as_str(), j)),
    );
    columns.push(column(&format!("X'{w}y"), names.len()));
    page.heading(format!("The normal equations (X'{w}X) b = X'{w}y"));
    page.table(columns, names.len());
    note_hidden_columns(page, names.len());
}

fn rank(page: &mut Page, geometry: &Geometry) {
    let (rank, columns) = (geometry.fit.rank, counted(geometry.names.len(), "column"));
    page.heading("The rank");
    if geometry.null_space.is_empty() {
        return page.say(format!(
            "X has {columns} and rank {rank}, so the normal equations have exactly one solution."
        ));
    }
    page.say(format!("X has {columns} but rank {rank}, because"));
    page.items(geometry.dependencies().into_iter());
    page.say(
        "So the normal equations have infinitely many solutions, \
         all with the same fitted values. See solutions() and estimable().",
    );
}

/// The lengths of y, of the fitted vector and of the residual.
fn lengths(page: &mut Page, geometry: &Geometry) -> [f64; 3] {
    let fit = &geometry.fit;
    let (fitted, residual) =
        (norm(&geometry.triangle.effects(0)), fit.residual_sum_of_squares(0).sqrt());
    let whole = fitted.hypot(residual);
    let lengths = [whole, fitted, residual];
    let shown = lengths.map(|length| if length < 1e-14 * whole { 0.0 } else { length });
    let rank = fit.rank as f64;
    page.heading("The geometry");
    page.say(
        "The fitted vector ŷ = Xb is the point of the column space of X that is nearest to y. \
         The residual y − ŷ is perpendicular to that space, so the squared lengths add up.",
    );
    let columns = vec![
        labels("", ["y", "fitted", "residual"]),
        figures("length", shown),
        figures("squared", shown.map(|length| length * length)),
        figures("dimensions", [rank + fit.residual_df, rank, fit.residual_df]),
    ];
    page.table(columns, lengths.len());
    if fit.weights.is_some() {
        page.say("Lengths are weighted: the squared length of v is v'Wv.");
    }
    if fit.residual_df > 0.0 {
        let sigma = figure(shown[2] / fit.residual_df.sqrt());
        page.say(format!(
            "The estimate of σ is {} / √{} = {sigma}.",
            figure(shown[2]),
            fit.residual_df
        ));
    } else {
        page.say(
            "No dimension is left for the residual, so any y is fitted exactly and σ cannot be \
             estimated.",
        );
    }
    lengths
}

fn explain(call: &mut Call) -> Result<Value> {
    if let Some(fit) = Some(call.value("fit")?).filter(mixed::is_mixed) {
        return explain_mixed::explain(call, &fit);
    }
    let geometry = Geometry::of(call)?;
    let (fit, names, mut page) = (&geometry.fit, &geometry.names, Page::default());
    let (matrix, terms, products) =
        (fit.model_matrix(call)?, fit.terms(call)?, cross_products(&geometry)?);
    let response = one_line(&terms.formula.response.clone().unwrap_or_default());
    page.heading(format!("The model {}", formula_of(call, fit)?));
    model(&mut page, &geometry, &matrix, &response);
    first_rows(&mut page, &geometry, &matrix)?;
    let meanings = meanings(&geometry, &matrix, &terms, &response);
    if !names.is_empty() {
        normal_equations(&mut page, &geometry, &products);
        rank(&mut page, &geometry);
        page.heading("The coefficients b");
        page.items(meanings.iter().enumerate().map(|(j, meaning)| {
            format!("{} = {}: {meaning}.", names[j], figure(fit.coefficients.at(j, 0)))
        }));
    }
    let lengths = lengths(&mut page, &geometry);
    let (square, labels) = (products.columns(0, names.len()).into_owned(), Some(names.clone()));
    Ok(page.on(vec![
        ("XtX", Matrix::from(square).labelled(labels.clone(), labels.clone()).into()),
        ("Xty", geometry.named(products.column(names.len()).iter().copied().collect())),
        ("rank", fit.rank.into()),
        ("dependencies", Value::texts(geometry.dependencies())),
        ("coefficients", fit.field("coefficients")),
        ("meanings", Value::texts(meanings).with_names(labels)),
        ("lengths", Value::named(["y", "fitted", "residual"].into_iter().zip(lengths))),
    ]))
}
