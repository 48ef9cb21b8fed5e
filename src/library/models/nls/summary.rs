//! The summary of a nonlinear fit, and the printing of both.

use super::methods::{deviance, observations};
use super::model::{fit_argument, part};
use crate::bail;
use crate::eval::{Builtin, Call, FromValue, component};
use crate::library::models::components::figures;
use crate::library::models::estimates::{print_coefficient_table, report_digits};
use crate::library::models::lm::summary::Estimates;
use crate::library::models::lm::summary_printing::{omissions, print_correlations_under};
use crate::library::models::origin::code_for;
use crate::linalg::least_squares::Triangle;
use crate::print::deparse::{Deparser, one_line};
use crate::value::rounding::signif;
use crate::value::{Matrix, Result, Value, number};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("summary.nls(object, correlation = FALSE, symbolic.cor = FALSE, ...)", summary)
        .inert(&["symbolic.cor"]),
    Builtin::new("vcov.nls(object, ...)", vcov),
    Builtin::new("print.nls(x, digits, ...)", print_fit).invisible(),
    Builtin::new("print.summary.nls(x, digits, signif.stars, ...)", print_summary).invisible(),
];

pub fn residual_df(fit: &Value) -> Result<f64> {
    Ok(observations(fit)? as f64 - part(fit, "getPars")?.len() as f64)
}

pub fn residual_variance(fit: &Value) -> Result<f64> {
    Ok(deviance(fit)? / residual_df(fit)?)
}

pub fn estimates(fit: &Value) -> Result<Estimates> {
    let (values, factor) = (part(fit, "getPars")?, Matrix::from_value(&part(fit, "Rmat")?));
    let Some(factor) = factor.filter(|r| (r.rows, r.columns) == (values.len(), values.len()))
    else {
        bail!("singular gradient")
    };
    let triangle = Triangle::from_parts(factor.view().into_owned(), (0..values.len()).collect());
    let covariance =
        Matrix::from(triangle.unscaled_covariance()?).labelled(values.names(), values.names());
    Ok(Estimates { values: values.coerce()?.to_vec(), covariance })
}

fn vcov(call: &mut Call) -> Result<Value> {
    let fit = fit_argument(call, "object")?;
    let unscaled = estimates(&fit)?.covariance;
    Ok(Matrix::from(unscaled.view() * residual_variance(&fit)?)
        .with_dimnames(unscaled.dimnames)
        .into())
}

fn summary(call: &mut Call) -> Result<Value> {
    let fit = fit_argument(call, "object")?;
    let (estimates, variance, df) =
        (estimates(&fit)?, residual_variance(&fit)?, residual_df(&fit)?);
    let table = estimates.table(variance, Some(df));
    let mut components = vec![
        ("formula", part(&fit, "formula")?),
        ("residuals", part(&fit, "resid")?),
        ("sigma", variance.sqrt().into()),
        ("df", vec![estimates.values.len() as i32, df as i32].into()),
        ("cov.unscaled", estimates.covariance.clone().into()),
    ];
    components.extend(
        ["call", "convInfo", "control", "na.action"].map(|name| (name, fit.field(name).into())),
    );
    components.extend([("coefficients", table.clone()), ("parameters", table)]);
    if call.arg("correlation")? {
        components.extend([
            ("correlation", estimates.correlation()),
            ("symbolic.cor", call.value("symbolic.cor")?),
        ]);
    }
    Ok(Value::record(components).with_class(&["summary.nls"]))
}

fn convergence_text(call: &Call, of: &Value, digits: usize) -> Result<String> {
    let info: Value = component(of, "convInfo")?;
    let converged: bool = component(&info, "isConv")?;
    let message: String = component(&info, "stopMessage")?;
    if code_for(of, "algorithm").is_some_and(|name| name.as_str() == Some("port")) {
        return Ok(format!("\nAlgorithm \"port\", convergence message: {message}\n"));
    } else if converged && call.session.option("show.nls.convergence").first() == Some(0) {
        return Ok(String::new());
    }
    let (until, reason) = match converged {
        true => ("to convergence", String::new()),
        false => ("till stop", format!("Reason stopped: {message}\n")),
    };
    let [iterations, tolerance] = figures(&info, ["finIter", "finTol"])?;
    let tolerance = number::spell(tolerance, digits);
    Ok(format!(
        "\nNumber of iterations {until}: {iterations} \n\
         Achieved convergence tolerance: {tolerance}\n{reason}"
    ))
}

fn print_fit(call: &mut Call) -> Result<Value> {
    let (fit, digits) = (fit_argument(call, "x")?, report_digits(call, 3)?);
    let (model, data) = (one_line(&part(&fit, "formula")?), one_line(&fit.field("data").into()));
    call.write(&format!("Nonlinear regression model\n  model: {model}\n   data: {data}\n"))?;
    call.print_styled(&part(&fit, "getPars")?, &call.style().with_digits(digits))?;
    let weights = Value::from(fit.field("weights")).into_vector::<f64>()?;
    let kind = if weights.iter().any(|&weight| weight != weights[0]) { "weighted " } else { "" };
    let sum = number::spell(deviance(&fit)?, digits);
    call.write(&format!(
        " {kind}residual sum-of-squares: {sum}\n{}",
        convergence_text(call, &fit, digits)?
    ))?;
    Ok(fit)
}

fn print_summary(call: &mut Call) -> Result<Value> {
    let (summary, digits) = (call.value("x")?, report_digits(call, 3)?);
    let formula = Deparser::default().lines(&summary.field("formula").into()).join("\n");
    call.write(&format!("\nFormula: {formula}\n\nParameters:\n"))?;
    print_coefficient_table(call, component(&summary, "coefficients")?, digits)?;
    let sigma = number::spell(
        signif(component::<f64>(&summary, "sigma")?, digits as f64),
        call.style().digits,
    );
    let df = Value::from(summary.field("df")).into_vector::<f64>()?.at(1).unwrap_or(0.0);
    call.write(&format!("\nResidual standard error: {sigma} on {df} degrees of freedom\n"))?;
    print_correlations_under(call, &summary, digits, "Parameter Estimates")?;
    call.write(&format!("{}{}\n", convergence_text(call, &summary, digits)?, omissions(&summary)))?;
    Ok(summary)
}
