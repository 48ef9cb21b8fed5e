//! All the deletion measures in one table, with the rows that stand out marked.

use super::fit::padded;
use super::influence::{Influence, Row, without_padding};
use crate::eval::{Builtin, Call};
use crate::library::models::estimates::report_digits;
use crate::library::models::heading::call_text;
use crate::print::Style;
use crate::print::format::format_reals;
use crate::stats::distributions::{Distribution, FisherF, Tail};
use crate::value::rounding::round;
use crate::value::subscript::Positions;
use crate::value::{
    DataFrame, Logical, Matrix, NA_REAL, Result, Text, Value, Vector, is_na_real, subset,
};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("influence.measures(model, infl)", measures)
        .help(
            "A table of each row's DFBETAS, DFFITS, covariance ratio, \
             Cook's distance and leverage.",
        )
        .example("summary(influence.measures(lm(dist ~ speed, cars)))"),
    Builtin::new("print.infl(x, digits, ...)", print).invisible(),
    Builtin::new("summary.infl(object, digits, ...)", summary).invisible(),
];

fn measures(call: &mut Call) -> Result<Value> {
    let influence = Influence::argument(call)?;
    let shifts = influence.coefficient_shifts(call, true)?;
    let (n, k) = (
        influence.leverages.iter().filter(|&&leverage| leverage > 0.0).count() as f64,
        influence.fit.rank as f64,
    );
    if n <= k {
        bail!("too few cases i with h_ii > 0), n < k");
    }
    let cooks = call
        .invoke("cooks.distance", args![without_padding(&influence.fit.value)?])?
        .into_vector::<f64>()?;
    if cooks.len() != shifts.rows {
        bail!("cooks.distance must give a number for each row");
    }
    let (dffits, ratios) = (influence.map(Row::dffits), influence.map(Row::covariance_ratio));

    let names = shifts
        .column_names()
        .unwrap_or_default()
        .iter()
        .map(|name| if name == "(Intercept)" { "1_".into() } else { name.clone() })
        .collect::<Vector<Text>>();
    let short = call.invoke("abbreviate", args![names])?.into_vector::<Text>()?;
    let headers = short
        .iter()
        .map(|name| format!("dfb.{name}").into())
        .chain(["dffit", "cov.r", "cook.d", "hat"].map(Text::from))
        .collect();
    let numbers = [&shifts.elements()[..], &dffits, &ratios, &cooks, &influence.leverages].concat();
    let table = Matrix::new(numbers, shifts.rows, shifts.columns + 4)
        .labelled(influence.names.clone(), Some(headers));
    let table = with_excluded_rows(&influence, table)?;
    let flags = standing_out(&table, n, k);
    Ok(Value::record([
        ("infmat", table.into()),
        ("is.inf", flags),
        ("call", influence.fit.field("call")),
    ])
    .with_class(&["infl"]))
}

/// Under `na.exclude`, a row that was left out changes nothing, and has no residual to scale.
fn with_excluded_rows(influence: &Influence, table: Matrix) -> Result<Matrix> {
    let mut table = Matrix::of(&padded(&influence.fit.value, table.into())?)?;
    let absent = [vec![0.0; influence.fit.rank], vec![NA_REAL, 1.0, NA_REAL, 0.0]].concat();
    let rows = table.rows;
    for (column, absent) in table.elements_mut().chunks_mut(rows).zip(absent) {
        column.iter_mut().filter(|x| is_na_real(**x)).for_each(|x| *x = absent);
    }
    Ok(table)
}

/// Which measures pass the usual limits for `n` rows and `k` coefficients.
fn standing_out(table: &Matrix, n: f64, k: f64) -> Value {
    let is_beyond = |j: usize, x: f64| match (j + 4).checked_sub(table.columns) {
        None => x.abs() > 1.0,
        Some(0) => x.abs() > 3.0 * (k / (n - k)).sqrt(),
        Some(1) => (1.0 - x).abs() > 3.0 * k / (n - k),
        Some(2) => FisherF { df1: k, df2: n - k }.probability(x, Tail::LOWER) > 0.5,
        Some(_) => x > 3.0 * k / n,
    };
    let flag = |(i, &x): (usize, &f64)| {
        if x.is_nan() { Logical::Na } else { is_beyond(i / table.rows, x).into() }
    };
    let flags: Value = table.elements().iter().enumerate().map(flag).collect();
    flags.with_dim(&[table.rows, table.columns]).with_dimnames(table.dimnames.clone())
}

/// The table, its flags, and whether each row has any.
fn parts(measures: &Value) -> Result<(Matrix, Value, Vec<bool>)> {
    let (table, flags) =
        (Matrix::of(&measures.field("infmat").into())?, Value::from(measures.field("is.inf")));
    let mut stands_out = vec![false; table.rows];
    for (k, flag) in flags.coerce::<Logical>()?.iter().enumerate().take(table.elements().len()) {
        stands_out[k % table.rows] |= flag.is_true();
    }
    Ok((table, flags, stands_out))
}

fn print(call: &mut Call) -> Result<Value> {
    let (x, digits) = (call.value("x")?, report_digits(call, 4)?);
    let (table, _, stands_out) = parts(&x)?;
    let (headers, marks) = (
        call.invoke("make.names", args![table.column_names(), "unique" => true])?
            .into_vector::<Text>()?,
        Value::texts(stands_out.iter().map(|&marked| if marked { "*" } else { " " })),
    );
    let columns = headers
        .iter()
        .cloned()
        .zip(table.each_column().map(|column| column.to_vec().into()))
        .chain([("inf".into(), marks)]);
    let frame = DataFrame::from_columns(columns)
        .with_row_names(table.row_names().unwrap_or_else(|| Vector::counting(table.rows)));
    call.write(&format!("Influence measures of\n\t {} :\n\n", call_text(&x).replace('\n', " ")))?;
    call.invoke("print", args![frame, "digits" => digits]).map(|_| x)
}

fn summary(call: &mut Call) -> Result<Value> {
    let object = call.value("object")?;
    let digits = call
        .given::<usize>("digits")?
        .unwrap_or(call.style().digits.saturating_sub(5).max(2))
        .min(22);
    let (table, flags, stands_out) = parts(&object)?;
    let rows = Positions::of_true(stands_out);
    call.write(&format!(
        "Potentially influential observations of\n\t {} :\n",
        call_text(&object).replace('\n', " ")
    ))?;
    if rows.is_empty() {
        return call.write("NONE\n").map(|()| Value::from(Vec::<f64>::new()));
    }
    let (shown, flags) = (
        subset::rows_of(&table.into(), &rows)?,
        subset::rows_of(&flags, &rows)?.into_vector::<Logical>()?,
    );
    let rounded: Vec<f64> =
        shown.coerce::<f64>()?.iter().map(|&x| round(x, digits as f64)).collect();
    let marked = format_reals(&rounded, call.style().digits, 0)
        .into_iter()
        .zip(&flags)
        .map(|(cell, flag)| if flag.is_true() { cell + "_*" } else { cell });
    call.write("\n")?;
    call.print_styled(
        &Value::texts(marked).with_attributes(shown.attributes().clone()),
        &Style { quote: false, ..call.style() },
    )
    .map(|()| shown)
}
