//! The pieces that the tables are made of.

use crate::eval::{Call, component};
use crate::packages::tibble::Tibble;
use crate::value::group::match_values;
use crate::value::subscript::Positions;
use crate::value::{Arg, Language, Matrix, Result, Text, Value, Vector};
use crate::{args, error};

/// What follows `term` in a table of coefficients.
pub const ESTIMATES: [&str; 4] = ["estimate", "std.error", "statistic", "p.value"];

/// Named columns, of which those with one element are repeated and those that are NULL left out.
pub fn table<'a>(columns: impl IntoIterator<Item = (&'a str, Value)>) -> Result<Tibble> {
    let present = columns.into_iter().filter(|(_, column)| !column.is_null());
    let (names, columns) = present.map(|(name, column)| (Text::from(name), column)).unzip();
    Tibble::recycling(names, columns)
}

/// The table with a first column that has `label` in every row.
pub fn labelled(name: &str, label: impl Into<Value>, rest: Tibble) -> Result<Tibble> {
    Ok(Tibble::new([(name, label.into().recycle(rest.rows)?)]).beside(rest))
}

/// A component, or NULL.
pub fn part(x: &Value, name: &str) -> Value {
    x.field(name).cloned().unwrap_or_default()
}

/// Those of these components that there are, under their own names.
pub fn parts(x: &Value, names: &[&str]) -> Result<Tibble> {
    table(names.iter().map(|&name| (name, part(x, name))))
}

/// What each of these functions gives for a fit, under the function's name.
pub fn figures(call: &mut Call, fit: &Value, functions: &[&str]) -> Result<Tibble> {
    let mut row = Vec::new();
    for &name in functions {
        row.push((name, call.invoke(name, args![fit])?.bare()));
    }
    table(row)
}

pub fn numbers(table: &Tibble, name: &str) -> Result<Vector<f64>> {
    table.column(name)?.coerce()
}

/// Each element of `x`, `times` times running.
pub fn each_repeated(x: &Value, times: usize) -> Value {
    x.gather(&Vec::from_iter((0..x.len() * times).map(|i| i / times)).into())
}

/// The first columns of a matrix, under new names.
pub fn matrix_columns(matrix: &Matrix, names: &[&str]) -> Result<Tibble> {
    table(names.iter().copied().zip(matrix.each_column().map(|it| it.to_vec().into())))
}

/// A matrix of coefficients, with its row names as `term`.
pub fn terms_table(matrix: &Matrix, names: &[&str]) -> Result<Tibble> {
    let terms = Tibble::new([("term", matrix.row_names().unwrap_or_default().bare().into())]);
    Ok(terms.beside(matrix_columns(matrix, names)?))
}

/// The matrix of coefficients that a fit's summary has under the name `source`.
pub fn summarised(call: &mut Call, fit: &Value, source: &str, names: &[&str]) -> Result<Tibble> {
    terms_table(&component(&call.invoke("summary", args![fit])?, source)?, names)
}

pub fn standard_errors(covariance: &Matrix) -> Value {
    let variances = covariance.each_column().enumerate().filter_map(|(j, column)| column.get(j));
    variances.map(|variance| variance.sqrt()).collect()
}

/// For each of `wanted`, its place among `known`, or nowhere.
pub fn places(wanted: &Value, known: &Value) -> Result<Positions> {
    Ok(match_values(wanted, known)?.into())
}

/// Calls a built-in without the messages in which it tells what it is doing.
pub fn quietly(call: &mut Call, name: &str, args: Vec<Arg>) -> Result<Value> {
    let inner =
        Language::new(call.builtin_named(name)?, args.iter().map(Arg::as_written).collect());
    let outer = Language::call("suppressMessages", [inner.into()]);
    let namespace = call.namespace();
    call.session.eval(&outer, &namespace)
}

/// The level of the intervals that a call asks for, if it asks for any.
pub fn interval_level(call: &mut Call) -> Result<Option<f64>> {
    let level: f64 = call.arg("conf.level")?;
    if !(level > 0.0 && level < 1.0) {
        return Err(error!("`conf.level` must be between 0 and 1.").hint("for 95%, give 0.95"));
    }
    Ok(call.arg::<bool>("conf.int")?.then_some(level))
}

/// The two columns of what `confint` gives, in the rows that have these labels.
pub fn limits_at(limits: &Value, labels: &Value) -> Result<Tibble> {
    if limits.dim().is_none() {
        // The limits of one term come as a vector, without its name.
        let limits = Matrix::new(limits.coerce::<f64>()?, limits.len() / 2, 2);
        return matrix_columns(&limits, &["conf.low", "conf.high"])?
            .rows_at(&Positions::all(labels.len()));
    }
    let limits = terms_table(&Matrix::of(limits)?, &["conf.low", "conf.high"])?;
    limits.without(&[0]).rows_at(&places(labels, &limits.columns[0])?)
}

/// Adds the limits that `confint` gives for each term, if the call asks for them.
pub fn with_confint(call: &mut Call, fit: &Value, terms: Tibble) -> Result<Tibble> {
    let Some(level) = interval_level(call)? else { return Ok(terms) };
    let limits = quietly(call, "confint", args![fit, "level" => level])?;
    let limits = limits_at(&limits, terms.column("term")?)?;
    Ok(terms.beside(limits))
}

/// Adds limits from the standard errors and the t distribution, if the call asks for them.
pub fn with_wald_limits(call: &mut Call, terms: Tibble, df: impl Into<Value>) -> Result<Tibble> {
    let Some(level) = interval_level(call)? else { return Ok(terms) };
    let quantiles = call.invoke("qt", args![(1.0 + level) / 2.0, df.into()])?;
    let quantiles = quantiles.recycle(terms.rows)?.coerce::<f64>()?;
    let (estimates, errors) = (numbers(&terms, "estimate")?, numbers(&terms, "std.error")?);
    let limit = |side: f64| {
        let rows = estimates.iter().zip(&errors).zip(&quantiles);
        rows.map(|((estimate, error), quantile)| estimate + side * quantile * error).collect()
    };
    Ok(terms.beside(table([("conf.low", limit(-1.0)), ("conf.high", limit(1.0))])?))
}

/// Takes the estimates and their limits back from the log scale, if the call asks for that.
pub fn exponentiated(call: &mut Call, mut terms: Tibble) -> Result<Tibble> {
    if call.arg("exponentiate")? {
        for name in ["estimate", "conf.low", "conf.high"] {
            if let Some(j) = terms.position(name) {
                terms.columns[j] = call.invoke("exp", args![&terms.columns[j]])?;
            }
        }
    }
    Ok(terms)
}

/// The columns that have one of the old names in `changes`, under the new ones and in that order.
pub fn renamed(source: &Tibble, changes: &[(&str, &str)]) -> Result<Tibble> {
    table(changes.iter().filter_map(|&(old, new)| {
        Some((new, source.columns[source.position(old)?].clone().with_names(None)))
    }))
}
