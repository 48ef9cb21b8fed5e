//! The coefficients of a multinomial fit, their errors and intervals, and the tests between fits.

use super::fit::Fit;
use crate::eval::{Builtin, Call, component};
use crate::library::models::comparison::given_fits;
use crate::library::models::components::figures;
use crate::library::models::estimates::report_digits;
use crate::library::models::heading::heading;
use crate::library::models::lm::summary::{confidence_level, interval_headers};
use crate::library::models::origin::frame_of;
use crate::packages::mass::nested::compared;
use crate::print::Style;
use crate::print::format::format_reals;
use crate::stats::distributions::standard_normal_quantile;
use crate::value::subscript::{self, Positions};
use crate::value::{Dimnames, Matrix, Result, Value, Vector, subset};
use crate::{args, bail};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("coef.multinom(object, ...)", |call| {
        Fit::of(call.value("object")?).map(|fit| fit.shaped(&fit.coefficients))
    }),
    Builtin::new("vcov.multinom(object, ...)", |call| {
        let fit = Fit::of(call.value("object")?)?;
        covariance(call, &fit).map(Value::from)
    }),
    Builtin::new("model.frame.multinom(formula, ...)", |call| {
        let fit = call.value("formula")?;
        Ok(frame_of(call, &fit)?.to_value(&component(&fit, "terms")?))
    }),
    Builtin::new("confint.multinom(object, parm, level = 0.95, ...)", confint),
    Builtin::new(
        "summary.multinom(object, correlation = FALSE, digits, Wald.ratios = FALSE, ...)",
        summary,
    ),
    Builtin::new("print.multinom(x, digits = NULL, ...)", print_fit).invisible(),
    Builtin::new("print.summary.multinom(x, digits, ...)", print_summary).invisible(),
    Builtin::new("anova.multinom(object, ..., test = c(\"Chisq\", \"none\"))", anova)
        .unsupported(&["test"]),
    Builtin::new("nobs.multinom(object, ...)", |call| {
        size(&call.value("object")?).map(Value::from)
    }),
    Builtin::new("logLik.multinom(object, ...)", |call| {
        let fit = call.value("object")?;
        let [deviance, edf] = figures(&fit, ["deviance", "edf"])?;
        let likelihood = Value::from(-deviance / 2.0).with_attribute("df", edf);
        Ok(likelihood.with_attribute("nobs", size(&fit)?).with_class(&["logLik"]))
    }),
    Builtin::new("extractAIC.multinom(fit, scale, k = 2, ...)", |call| {
        let [deviance, edf] = figures(&call.value("fit")?, ["deviance", "edf"])?;
        Ok(vec![edf, deviance + call.arg::<f64>("k")? * edf].into())
    })
    .inert(&["scale"]),
];

fn size(fit: &Value) -> Result<f64> {
    Ok(component::<Vector<f64>>(fit, "weights")?.iter().sum())
}

/// The generalised inverse of a symmetric matrix, and whether it is the true one.
fn generalised_inverse(square: DMatrix<f64>) -> (DMatrix<f64>, bool) {
    let mut parts = square.symmetric_eigen();
    let least = f64::EPSILON.sqrt() * parts.eigenvalues.amax();
    let is_whole = parts.eigenvalues.iter().all(|&value| value > least);
    parts.eigenvalues.apply(|value| *value = if *value > least { value.recip() } else { 0.0 });
    (parts.recompose(), is_whole)
}

/// R takes the generalised inverse of the information. Where variables merely differ in scale, that
/// passes over real directions and makes errors far too small, so the scales are taken out first.
fn covariance(call: &mut Call, fit: &Fit) -> Result<Matrix> {
    let information = fit.information(call)?;
    if information.rows == 0 || information.elements().iter().any(|x| !x.is_finite()) {
        bail!("infinite or missing values in the Hessian");
    }
    let units = information.view().diagonal().map(|own| if own > 0.0 { own.sqrt() } else { 1.0 });
    let scales = &units * units.transpose();
    let inverse = match generalised_inverse(information.view().component_div(&scales)) {
        (inverse, true) => inverse.component_div(&scales),
        (_, false) => generalised_inverse(information.view().into_owned()).0,
    };
    Ok(Matrix::from(inverse).with_dimnames(information.dimnames))
}

fn standard_errors(covariance: &Matrix) -> Vec<f64> {
    covariance.view().diagonal().iter().map(|variance| variance.sqrt()).collect()
}

fn confint(call: &mut Call) -> Result<Value> {
    let (fit, level) = (Fit::of(call.value("object")?)?, confidence_level(call)?);
    let (errors, width) = (standard_errors(&covariance(call, &fit)?), fit.columns.len());
    let wanted = call.optional("parm")?.unwrap_or(Value::Missing);
    let chosen = subscript::resolve(&wanted, width, Some(&fit.columns))?;
    if chosen.iter().any(|j| j >= width) {
        return Err(subscript::out_of_bounds());
    }
    let (critical, classes) = (standard_normal_quantile((1.0 + level) / 2.0), fit.other_classes());
    let mut ends = Vec::new();
    for k in 0..classes.len() {
        for reach in [-critical, critical] {
            let positions = chosen.iter().map(|j| k * width + j);
            ends.extend(positions.map(|at| fit.coefficients[at] + reach * errors[at]));
        }
    }
    let (rows, headers) = (Some(chosen.gather(&fit.columns)), Some(interval_headers(level)));
    if fit.is_binary {
        return Ok(Matrix::new(ends, chosen.len(), 2).labelled(rows, headers).into());
    }
    let array = Value::from(ends).with_dim(&[chosen.len(), 2, classes.len()]);
    let labels = vec![rows, headers, Some(classes)];
    Ok(array.with_dimnames(Dimnames { labels, ..Dimnames::default() }))
}

fn summary(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call.value("object")?)?;
    let covariance = covariance(call, &fit)?;
    let (errors, mut summary) = (standard_errors(&covariance), fit.value.clone());
    summary.set_field("is.binomial", fit.is_binary)?;
    summary.set_field("digits", report_digits(call, 0)?)?;
    summary.set_field("coefficients", fit.shaped(&fit.coefficients))?;
    summary.set_field("standard.errors", fit.shaped(&errors))?;
    if call.arg("Wald.ratios")? {
        let ratios: Vec<f64> = fit.coefficients.iter().zip(&errors).map(|(b, se)| b / se).collect();
        summary.set_field("Wald.ratios", fit.shaped(&ratios))?;
    }
    if call.arg("correlation")? {
        summary.set_field("correlation", call.invoke("cov2cor", args![covariance])?)?;
    }
    Ok(summary.with_class(&["summary.multinom"]))
}

/// The call, some titled tables, and the fit's deviance.
fn report(call: &mut Call, x: &Value, tables: &[(&str, Value)], style: &Style) -> Result<()> {
    call.write(&heading(x))?;
    for (title, table) in tables.iter().filter(|(_, table)| !table.is_null()) {
        call.write(&format!("\n{title}:\n"))?;
        call.print_styled(table, style)?;
    }
    let [deviance, aic] = figures(x, ["deviance", "AIC"])?
        .map(|x| format_reals(&[x], call.style().digits, 0).concat());
    call.write(&format!("\nResidual Deviance: {deviance} \nAIC: {aic} \n"))
}

fn print_fit(call: &mut Call) -> Result<Value> {
    let (fit, style) = (Fit::of(call.value("x")?)?, call.style_with_digits()?);
    report(call, &fit.value, &[("Coefficients", fit.shaped(&fit.coefficients))], &style)?;
    Ok(fit.value)
}

fn print_summary(call: &mut Call) -> Result<Value> {
    let summary = call.value("x")?;
    let digits = call.given("digits")?.unwrap_or(component::<usize>(&summary, "digits")?);
    let style = call.style().with_digits(digits.clamp(1, 22));
    let [values, errors, ratios] = ["coefficients", "standard.errors", "Wald.ratios"]
        .map(|name| Value::from(summary.field(name)));
    let tables = if summary.field("is.binomial").is_some_and(Value::is_true) {
        let columns = args!["Values" => values, "Std. Err." => errors, "Value/SE" => ratios];
        vec![("Coefficients", call.invoke("cbind", columns)?)]
    } else {
        vec![
            ("Coefficients", values),
            ("Std. Errors", errors),
            ("Value/SE (Wald statistics)", ratios),
        ]
    };
    report(call, &summary, &tables, &style)?;
    if let Some(correlation) = summary.field("correlation") {
        print_correlations(call, &Matrix::of(correlation)?)?;
    }
    Ok(summary)
}

fn print_correlations(call: &mut Call, correlation: &Matrix) -> Result<()> {
    let n = correlation.rows;
    if n < 2 || correlation.columns != n {
        return Ok(());
    }
    let below_diagonal = |(cell, r): (usize, &f64)| {
        if cell % n > cell / n { format!("{r:10.7}") } else { String::new() }
    };
    let cells = correlation.elements().iter().enumerate().map(below_diagonal);
    let cells = Value::texts(cells).with_dim(&[n, n]).with_dimnames(correlation.dimnames.clone());
    let shown = subset::block(&cells, &[Positions::Run(1..n), Positions::all(n - 1)])?;
    call.write("\nCorrelation of Coefficients:\n")?;
    call.print_styled(&shown, &Style { quote: false, ..call.style() })
}

fn anova(call: &mut Call) -> Result<Value> {
    let mut fits = given_fits(call)?;
    if fits.len() == 1 {
        bail!("anova is not implemented for a single \"multinom\" object");
    }
    for value in fits.iter_mut().filter(|fit| fit.inherits("multinom")) {
        let cells = component::<Value>(value, "residuals")?.row_count()
            * (Fit::of(value.clone())?.classes.len() - 1);
        value.set_field("df.residual", cells as f64 - component::<f64>(value, "edf")?)?;
    }
    let columns = [("Resid. df", "df.residual"), ("Resid. Dev", "deviance")];
    compared(call, fits, "Multinomial Models", &columns, "   Df")
}
