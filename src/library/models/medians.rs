//! Tukey's fits by medians: to a two-way table, and of a straight line.

use super::estimates::report_digits;
use super::summary_printing::{call_text, print_coefficients};
use crate::eval::{Builtin, Call};
use crate::print::deparse::one_line;
use crate::stats::median_polish::Polish;
use crate::stats::quantile::median;
use crate::value::{Matrix, Result, Value, Vector, number};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "medpolish(x, eps = 0.01, maxiter = 10L, trace.iter = TRUE, na.rm = FALSE)",
        polish,
    )
    .help("Row and column effects of a table, from medians.")
    .example("medpolish(VADeaths)"),
    Builtin::new("print.medpolish(x, digits, ...)", print_polish).invisible(),
    Builtin::new("plot.medpolish(x, main = \"Tukey Additivity Plot\", ...)", plot_polish)
        .invisible(),
    Builtin::new("line(x, y = NULL, iter = 1)", line)
        .help("A straight line through the medians of the outer thirds of the points.")
        .example("line(cars)"),
    Builtin::new("print.tukeyline(x, digits, ...)", print_line).invisible(),
];

fn polish(call: &mut Call) -> Result<Value> {
    let (table, tolerance): (Matrix, f64) = (call.arg("x")?, call.arg("eps")?);
    if table.elements().is_empty() {
        bail!("'x' has no cells");
    } else if table.elements().iter().any(|x| x.is_nan()) && !call.arg("na.rm")? {
        return Err(crate::error!("'x' has missing values").hint("give na.rm = TRUE"));
    }
    let (most, trace): (usize, bool) = (call.arg("maxiter")?, call.arg("trace.iter")?);
    let (mut fit, mut before) = (Polish::new(table.view().into_owned()), 0.0);
    for round in 1..=most {
        crate::system::interrupt::poll()?;
        let size = fit.sweep();
        let settled = size == 0.0 || (size - before).abs() < tolerance * size;
        if trace {
            let label = if settled { "Final".into() } else { round.to_string() };
            call.write(&format!("{label}: {}\n", number::spell(size, call.style().digits)))?;
        }
        if settled {
            break;
        } else if round == most {
            call.warn(format!("medpolish() did not converge in {most} iterations"))?;
        }
        before = size;
    }
    let Polish { overall, effects: [rows, columns], residuals } = fit;
    let residuals = Value::from(Matrix::from(residuals).with_dimnames(table.dimnames.clone()));
    Ok(Value::record([
        ("overall", overall.into()),
        ("row", Value::from(rows).with_names(table.row_names())),
        ("col", Value::from(columns).with_names(table.column_names())),
        ("residuals", residuals),
        ("name", one_line(&call.expr("x")).into()),
    ])
    .with_class(&["medpolish"]))
}

fn print_polish(call: &mut Call) -> Result<Value> {
    let (x, digits) = (call.value("x")?, report_digits(call, 0)?);
    let name = x.field("name").and_then(Value::as_str).unwrap_or_default();
    let overall = number::spell(super::glm::summary::figure(&x, "overall"), digits);
    call.write(&format!("\nMedian Polish Results (Dataset: \"{name}\")\n\nOverall: {overall}\n"))?;
    for (title, part) in
        [("Row Effects", "row"), ("Column Effects", "col"), ("Residuals", "residuals")]
    {
        let digits = if part == "residuals" { digits.saturating_sub(2).max(2) } else { digits };
        call.write(&format!("\n{title}:\n"))?;
        call.print_styled(&x.field(part).into(), &call.style().with_digits(digits))?;
    }
    call.write("\n").map(|()| x)
}

/// A trend in this plot calls for a power of the data.
fn plot_polish(call: &mut Call) -> Result<Value> {
    let (x, main) = (call.value("x")?, call.value("main")?);
    let products = call.invoke("outer", args![x.field("row"), x.field("col")])?;
    let comparisons = call.invoke("/", args![products, x.field("overall")])?.bare();
    let residuals = Value::from(x.field("residuals")).bare();
    let labels =
        args!["main" => main, "xlab" => "Diagnostic Comparison Values", "ylab" => "Residuals"];
    let given = [args![comparisons, residuals], labels, call.dots()?].concat();
    call.invoke("plot", given)?;
    call.invoke("abline", args!["h" => 0.0, "v" => 0.0, "lty" => "dotted"])
}

fn line(call: &mut Call) -> Result<Value> {
    let given = args![call.value("x")?, call.value("y")?];
    let both = call.invoke("xy.coords", given)?;
    let [x, y] = ["x", "y"].map(|name| Value::from(both.field(name)).into_vector::<f64>());
    let (x, y): (Vector<f64>, Vector<f64>) = (x?, y?);
    let known = x.iter().copied().zip(y.iter().copied()).filter(|(x, y)| !(x + y).is_nan());
    let points: Vec<(f64, f64)> = known.collect();
    if points.len() < 2 {
        bail!("insufficient observations");
    }
    let mut sorted: Vec<f64> = points.iter().map(|point| point.0).collect();
    sorted.sort_by(f64::total_cmp);
    let [low, high] = [1, 2]
        .map(|k| k * (sorted.len() - 1))
        .map(|at| (sorted[at / 3] + sorted[at.div_ceil(3)]) / 2.0);
    let middle = |keep: &dyn Fn(f64) -> bool, part: &dyn Fn(f64, f64) -> f64| {
        median(&mut Vec::from_iter(points.iter().filter(|p| keep(p.0)).map(|p| part(p.0, p.1))))
    };
    let rise =
        |part: &dyn Fn(f64, f64) -> f64| middle(&|x| x >= high, part) - middle(&|x| x <= low, part);
    let mut slope = 0.0;
    for _ in 0..call.arg::<usize>("iter")? {
        crate::system::interrupt::poll()?;
        slope += rise(&|x, y| y - slope * x) / rise(&|x, _| x);
    }
    let intercept = middle(&|_| true, &|x, y| y - slope * x);
    Ok(Value::record([
        ("call", call.written.clone()),
        ("coefficients", vec![intercept, slope].into()),
        ("residuals", points.iter().map(|(x, y)| y - (intercept + slope * x)).collect()),
        ("fitted.values", points.iter().map(|(x, _)| intercept + slope * x).collect()),
    ])
    .with_class(&["tukeyline"]))
}

fn print_line(call: &mut Call) -> Result<Value> {
    let (fit, digits) = (call.value("x")?, report_digits(call, 3)?);
    call.write(&format!("\nCall:\n{}\n\nCoefficients:\n", call_text(&fit)))?;
    print_coefficients(call, &fit.field("coefficients").into(), digits)?;
    call.write("\n").map(|()| fit)
}
