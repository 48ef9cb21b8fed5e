//! Printing a linear model and its summary.

use crate::args;
use crate::eval::{Builtin, Call};
use crate::library::models::estimates::{print_coefficient_table, report_digits, zapped};
use crate::library::models::heading::heading;
use crate::print::Style;
use crate::print::conversion::general;
use crate::print::format::format_reals;
use crate::print::p_values::format_pval;
use crate::stats::distributions::{Distribution, FisherF, Tail};
use crate::stats::quantile::quantiles;
use crate::value::rounding::{round, signif};
use crate::value::subscript::{NOWHERE, Positions};
use crate::value::{Dimnames, Logical, Matrix, NA_REAL, Result, Value, number, subset};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("print.lm(x, digits, ...)", print_fit).invisible(),
    Builtin::new(
        "print.summary.lm(x, digits, symbolic.cor = FALSE, signif.stars, ...)",
        print_summary,
    )
    .invisible()
    .inert(&["symbolic.cor", "signif.stars"]),
    Builtin::new("print.listof(x, ...)", print_each).invisible(),
    Builtin::new("[.listof(x, ...)", |call| {
        let x = call.value("x")?;
        let given = [args![x.clone().unclassed()], call.dots()?].concat();
        Ok(call.invoke("[", given)?.with_attribute("class", x.attribute("class")))
    }),
    Builtin::new("naprint(x, ...)", |call| {
        let omitted =
            Some(call.value("x")?).filter(|x| x.inherits("omit") || x.inherits("exclude"));
        Ok(omission_note(omitted.as_ref()).unwrap_or_default().into())
    })
    .dispatching()
    .help("Says how many rows were left out for missing values.")
    .example("naprint(lm(Ozone ~ Wind, airquality)$na.action)"),
];

pub fn omission_note(omitted: Option<&Value>) -> Option<String> {
    note_on_omitted(omitted?.len())
}

/// That note as a line of a report, or nothing.
pub fn omissions(of: &Value) -> String {
    omission_note(of.field("na.action")).map(|note| format!("  ({note})\n")).unwrap_or_default()
}

fn note_on_omitted(count: usize) -> Option<String> {
    (count > 0).then(|| {
        format!(
            "{count} observation{} deleted due to missingness",
            if count == 1 { "" } else { "s" }
        )
    })
}

/// Coefficients as `print` shows them for a fit: in one format, two blanks apart.
pub fn print_coefficients(call: &mut Call, coefficients: &Value, digits: usize) -> Result<()> {
    let cells = Value::texts(format_reals(&coefficients.coerce::<f64>()?, digits, 0))
        .with_attributes(coefficients.attributes().shape());
    call.print_styled(&cells, &Style { gap: 2, quote: false, ..call.style() })
}

fn print_fit(call: &mut Call) -> Result<Value> {
    let (fit, digits) = (call.value("x")?, report_digits(call, 3)?);
    let coefficients = call.invoke("coef", args![&fit])?;
    call.write(&format!("\n{}\n", heading(&fit)))?;
    if coefficients.is_empty() {
        call.write("No coefficients\n")?;
    } else {
        call.write("Coefficients:\n")?;
        print_coefficients(call, &coefficients, digits)?;
    }
    call.write("\n").map(|()| fit)
}

fn numbers_or_none(summary: &Value, name: &str) -> Vec<f64> {
    summary
        .field(name)
        .and_then(|part| part.coerce().ok())
        .map(|numbers| numbers.to_vec())
        .unwrap_or_default()
}

fn print_summary(call: &mut Call) -> Result<Value> {
    let (summary, digits) = (call.value("x")?, report_digits(call, 3)?);
    let one = |name: &str, position: usize| {
        numbers_or_none(&summary, name).get(position).copied().unwrap_or(NA_REAL)
    };
    call.write(&format!("\n{}\n", heading(&summary)))?;
    match summary.field("residuals") {
        Some(_) => print_residuals(call, &summary, one("df", 1), digits)?,
        None => call.write("Residuals: not kept, because the rows were streamed\n")?,
    }
    print_estimates(call, &summary, digits)?;

    let sigma = number::spell(signif(one("sigma", 0), digits as f64), call.style().digits);
    let mut text =
        format!("\nResidual standard error: {sigma} on {} degrees of freedom\n", one("df", 1));
    let omitted =
        omission_note(summary.field("na.action")).or(note_on_omitted(one("omitted", 0) as usize));
    text.extend(omitted.map(|note| format!("  ({note})\n")));
    if let [f, numerator, denominator] = numbers_or_none(&summary, "fstatistic")[..] {
        let figure = |x: f64| {
            format!(
                "{:>1$}",
                number::non_finite(x).map_or_else(|| general(x, digits), Into::into),
                digits + 1
            )
        };
        let p = format_pval(
            &[FisherF { df1: numerator, df2: denominator }.probability(f, Tail::UPPER)],
            digits,
            f64::EPSILON,
        )
        .concat();
        text += &format!(
            "Multiple R-squared:  {},\tAdjusted R-squared:  {} \n",
            figure(one("r.squared", 0)),
            figure(one("adj.r.squared", 0))
        );
        text += &format!(
            "F-statistic: {} on {numerator} and {denominator} DF,  p-value: {p}\n",
            figure(f)
        );
    }
    call.write(&text)?;
    print_correlations(call, &summary, digits)?;
    call.write("\n").map(|()| summary)
}

/// The extremes and quartiles of residuals, under the names that a summary gives them.
pub fn five_numbers(mut residuals: Vec<f64>) -> Value {
    residuals.retain(|residual| !residual.is_nan());
    let quartiles = quantiles(&mut residuals, &[0.0, 0.25, 0.5, 0.75, 1.0]);
    Value::named(["Min", "1Q", "Median", "3Q", "Max"].into_iter().zip(quartiles))
}

/// Named numbers, with 0 for those that are tiny beside the largest.
pub fn without_noise(named: &Value, digits: usize) -> Result<Value> {
    Ok(Value::from(zapped(&named.coerce::<f64>()?, digits)).with_names(named.names()))
}

fn print_residuals(call: &mut Call, summary: &Value, df: f64, digits: usize) -> Result<()> {
    const FEW: f64 = 5.0;
    let (weights, style) = (numbers_or_none(summary, "weights"), call.style().with_digits(digits));
    call.write(if weights.iter().any(|&weight| weight != weights[0]) {
        "Weighted Residuals:\n"
    } else {
        "Residuals:\n"
    })?;
    if df > FEW {
        let quartiles = five_numbers(numbers_or_none(summary, "residuals"));
        call.print_styled(&without_noise(&quartiles, digits + 1)?, &style)
    } else if df > 0.0 {
        call.print_styled(&summary.field("residuals").into(), &style)
    } else {
        call.write(&format!(
            "ALL {} residuals are 0: no residual degrees of freedom!\n",
            numbers_or_none(summary, "df").first().unwrap_or(&0.0)
        ))
    }
}

/// The "Coefficients:" part of a summary, with a row of NA for each that is aliased.
pub fn print_estimates(call: &mut Call, summary: &Value, digits: usize) -> Result<()> {
    let aliased = Value::from(summary.field("aliased"));
    let flags = aliased.coerce::<Logical>()?;
    let mut table = Value::from(summary.field("coefficients"));
    match flags.iter().filter(|aliased| aliased.is_true()).count() {
        _ if flags.is_empty() => return call.write("\nNo Coefficients\n"),
        0 => call.write("\nCoefficients:\n")?,
        count => {
            call.write(&format!(
                "\nCoefficients: ({count} not defined because of singularities)\n"
            ))?;
            let mut estimated = 0..;
            let rows: Vec<usize> = flags
                .iter()
                .map(|aliased| {
                    if aliased.is_true() { None } else { estimated.next() }.unwrap_or(NOWHERE)
                })
                .collect();
            let headers = table.dimnames().along(1);
            table = subset::rows_of(&table, &Positions::from(rows))?
                .with_dimnames(Dimnames::of_matrix(aliased.names(), headers));
        }
    }
    print_coefficient_table(call, Matrix::of(&table)?, digits)
}

/// The lower triangle of a summary's correlations, if it has any.
pub fn print_correlations(call: &mut Call, summary: &Value, digits: usize) -> Result<()> {
    print_correlations_under(call, summary, digits, "Coefficients")
}

pub fn print_correlations_under(
    call: &mut Call,
    summary: &Value,
    digits: usize,
    title: &str,
) -> Result<()> {
    let Some(correlation) = summary.field("correlation").filter(|matrix| {
        matrix.matrix_shape().is_some_and(|(rows, columns)| rows > 1 && rows == columns)
    }) else {
        return Ok(());
    };
    call.write(&format!("\nCorrelation of {title}:\n"))?;
    let asked = if call.has_parameter("symbolic.cor") { call.given("symbolic.cor")? } else { None };
    if asked.unwrap_or(summary.field("symbolic.cor").is_some_and(Value::is_true)) {
        let symbols = call.invoke("symnum", args![correlation, "abbr.colnames" => Value::Null])?;
        return call.print(&symbols);
    }
    let n = correlation.row_count();
    let rounded: Vec<f64> = correlation.coerce::<f64>()?.iter().map(|&r| round(r, 2.0)).collect();
    let below_diagonal =
        |(k, cell): (usize, String)| if k % n > k / n { cell } else { String::new() };
    let cells =
        Value::texts(format_reals(&rounded, digits, 2).into_iter().enumerate().map(below_diagonal))
            .with_attributes(correlation.attributes().shape());
    call.print_styled(
        &subset::block(&cells, &[Positions::Run(1..n), Positions::all(n - 1)])?,
        &Style { quote: false, ..call.style() },
    )
}

fn print_each(call: &mut Call) -> Result<Value> {
    let (x, settings) = (call.value("x")?, call.dots()?);
    let names = x.names();
    for (i, element) in x.coerce::<Value>()?.iter().enumerate() {
        call.write(&format!(
            "{} :\n",
            names.as_ref().map_or(format!("Component {}", i + 1), |names| names[i].to_string())
        ))?;
        call.invoke("print", [args![element], settings.clone()].concat())?;
        call.write("\n")?;
    }
    Ok(x)
}
