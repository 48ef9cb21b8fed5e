//! The tables of a comparison, with a column for each fit.

use crate::packages::teach::page::{Page, figure, labels};
use crate::value::group::distinct;
use crate::value::{Matrix, NA_REAL, Text, Value, Vector, number};
use nalgebra::DMatrix;
use rustc_hash::FxHashMap;

/// What the tables show of one fit.
pub struct Column {
    pub label: String,
    pub names: Vector<Text>,
    pub estimates: Vec<f64>,
    pub errors: Vec<f64>,
    pub measures: Vec<f64>,
}

fn labelled(numbers: DMatrix<f64>, rows: Vector<Text>, columns: &[&Column]) -> Value {
    let headers = columns.iter().map(|column| column.label.as_str().into()).collect();
    Matrix::from(numbers).labelled(Some(rows), Some(headers)).into()
}

/// Adds the table to the page, and gives its components.
pub fn coefficients(page: &mut Page, columns: &[&Column]) -> Vec<(&'static str, Value)> {
    let all: Vec<Text> = columns.iter().flat_map(|column| column.names.to_vec()).collect();
    let names = distinct(&all);
    let rows: FxHashMap<&str, usize> = names.iter().map(Text::as_str).zip(0..).collect();
    let mut estimates = DMatrix::from_element(names.len(), columns.len(), NA_REAL);
    let mut errors = estimates.clone();
    let mut table = vec![labels("", names.iter())];
    for (k, column) in columns.iter().enumerate() {
        let mut cells = vec![String::new(); names.len()];
        for (name, (&estimate, &error)) in
            column.names.iter().zip(column.estimates.iter().zip(&column.errors))
        {
            let i = rows[name.as_str()];
            (estimates[(i, k)], errors[(i, k)]) = (estimate, error);
            cells[i] = match error.is_finite() {
                true => format!("{} ({})", figure(estimate), number::spell(error, 3)),
                false => figure(estimate),
            };
        }
        table.push(labels(&column.label, cells));
    }
    page.heading("Coefficients (standard errors)");
    page.table(table, names.len());
    vec![
        ("coefficients", labelled(estimates, names.clone(), columns)),
        ("std.errors", labelled(errors, names.clone(), columns)),
    ]
}

pub fn measures(
    page: &mut Page,
    columns: &[&Column],
    names: &[&str],
    digits: usize,
) -> (&'static str, Value) {
    let cells = |column: &&Column| {
        labels(&column.label, column.measures.iter().map(|&x| number::spell(x, digits)))
    };
    page.heading("Measures of fit");
    let table = [labels("", names)].into_iter().chain(columns.iter().map(cells));
    page.table(table.collect(), names.len());
    let numbers = DMatrix::from_fn(names.len(), columns.len(), |i, k| columns[k].measures[i]);
    ("measures", labelled(numbers, names.iter().copied().map(Text::from).collect(), columns))
}
