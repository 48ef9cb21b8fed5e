//! Printing, summarising and comparing loess fits.

use crate::bail;
use crate::eval::{Builtin, Call, component};
use crate::library::descriptive::sample::show_call;
use crate::print::deparse::one_line;
use crate::print::table::Table;
use crate::stats::distributions::{Distribution, FisherF, Tail};
use crate::value::number::spell;
use crate::value::rounding::{round, signif};
use crate::value::{DataFrame, NA_REAL, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("print.loess(x, digits = max(3L, getOption(\"digits\") - 3L), ...)", print_fit)
        .invisible(),
    Builtin::new("summary.loess(object, ...)", |call| {
        Ok(call.value("object")?.with_class(&["summary.loess"]))
    }),
    Builtin::new(
        "print.summary.loess(x, digits = max(3L, getOption(\"digits\") - 3L), ...)",
        print_summary,
    )
    .invisible(),
    Builtin::new("anova.loess(object, ...)", compare),
];

fn print_fit(call: &mut Call) -> Result<Value> {
    let (fit, digits) = (call.value("x")?, call.style().digits);
    let is_robust = component::<String>(&component(&fit, "pars")?, "family")? != "gaussian";
    let text = format!(
        "\nNumber of Observations: {} \nEquivalent Number of Parameters: {} \nResidual {}: {} \n",
        component::<usize>(&fit, "n")?,
        spell(round(component(&fit, "enp")?, 2.0), digits),
        if is_robust { "Scale Estimate" } else { "Standard Error" },
        spell(signif(component(&fit, "s")?, call.arg("digits")?), digits),
    );
    show_call(call, &fit)?;
    call.write(&text)?;
    Ok(fit)
}

fn print_summary(call: &mut Call) -> Result<Value> {
    let (fit, digits) = (print_fit(call)?, call.style().digits);
    let pars: Value = component(&fit, "pars")?;
    let number = |name: &str| component(&pars, name).map(|x| spell(x, digits));
    let words = |name: &str| -> Result<String> {
        Ok(component::<Vector<Text>>(&pars, name)?
            .iter()
            .map(Text::as_str)
            .collect::<Vec<_>>()
            .join(" "))
    };
    let (mut family, mut surface) = (words("family")?, words("surface")?);
    if family != "gaussian" {
        family += &format!("\t    iterations = {}", number("iterations")?);
    }
    if surface == "interpolate" {
        surface += &format!("\t  cell = {}", number("cell")?);
    }
    let trace = spell(round(component(&fit, "trace.hat")?, 2.0), digits);
    let lines = [
        format!(
            "Trace of smoother matrix: {trace}  ({})\n\nControl settings:",
            words("trace.hat")?
        ),
        format!("  span     :  {} ", number("span")?),
        format!("  degree   :  {} ", number("degree")?),
        format!("  family   :  {family}"),
        format!("  surface  :  {surface}"),
        format!("  normalize:  {}", words("normalize")?),
        format!(" parametric:  {}", words("parametric")?),
        format!("drop.square:  {} \n", words("drop.square")?),
    ];
    call.write(&lines.join("\n"))?;
    Ok(fit)
}

/// The approximate F tests of Cleveland and Devlin (1988), each fit against the one before.
fn compare(call: &mut Call) -> Result<Value> {
    let others = call.dots()?.into_iter().map(|arg| arg.value);
    let fits: Vec<Value> = [call.value("object")?].into_iter().chain(others).collect();
    if fits.len() < 2 {
        bail!("no models to compare");
    }
    let each =
        |name: &str| fits.iter().map(|fit| component(fit, name)).collect::<Result<Vec<f64>>>();
    let (parameters, scale, one, two) =
        (each("enp")?, each("s")?, each("one.delta")?, each("two.delta")?);
    let squares: Vec<f64> = scale.iter().zip(&one).map(|(s, df)| s * s * df).collect();
    let richest =
        (0..fits.len()).max_by(|&a, &b| parameters[a].total_cmp(&parameters[b])).unwrap_or(0);
    let df2 = one[richest].powi(2) / two[richest];
    let (mut f, mut p) = (vec![NA_REAL], vec![NA_REAL]);
    for i in 1..fits.len() {
        let change = |x: &[f64]| (x[i] - x[i - 1]).abs();
        f.push(change(&squares) / change(&one) / scale[richest].powi(2));
        p.push(
            FisherF { df1: change(&one).powi(2) / change(&two), df2 }
                .probability(f[i], Tail::UPPER),
        );
    }
    let mut heading = String::new();
    for (number, fit) in (1..).zip(&fits) {
        heading += &format!("Model {number}: {}\n", one_line(&component(fit, "call")?));
    }
    heading += &format!("\nAnalysis of Variance:   denominator df {}\n", spell(round(df2, 2.0), 7));
    let parameters = parameters.iter().map(|&count| round(count, 2.0)).collect();
    let columns = [("ENP", parameters), ("RSS", squares), ("F-value", f), ("Pr(>F)", p)];
    let table = DataFrame::from_columns(columns.map(|(name, column)| (name, column.into())))
        .with_row_names(Value::texts(Table::numbered_rows(fits.len(), fits.len())));
    Ok(Value::from(table).with_attribute("heading", heading).with_class(&["anova", "data.frame"]))
}
