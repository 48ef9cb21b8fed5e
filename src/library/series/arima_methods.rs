//! What can be asked of a fit by `arima`.

use super::clock::Clock;
use super::forecasts::{forecasts, steps_ahead};
use crate::eval::{Builtin, Call, component};
use crate::print::deparse::Deparser;
use crate::stats::serial::arma::Arma;
use crate::stats::serial::kalman::Filter;
use crate::system::interrupt;
use crate::value::number::spell;
use crate::value::rounding::round;
use crate::value::{Logical, Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail, error};
use nalgebra::DVector;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "print.Arima(x, digits = max(3L, getOption(\"digits\") - 3L), se = TRUE, ...)",
        print,
    )
    .invisible(),
    Builtin::new(
        "predict.Arima(object, n.ahead = 1L, newxreg = NULL, se.fit = TRUE, ...)",
        predict,
    ),
    Builtin::new("coef.Arima(object, ...)", |call| component(&call.value("object")?, "coef")),
    Builtin::new("vcov.Arima(object, ...)", |call| component(&call.value("object")?, "var.coef")),
    Builtin::new("nobs.Arima(object, ...)", |call| component(&call.value("object")?, "nobs")),
    Builtin::new("logLik.Arima(object, ...)", log_likelihood),
];

/// The positions of the coefficients that were estimated.
fn estimated(fit: &Value) -> Result<Vec<usize>> {
    let mask: Vector<Logical> = component(fit, "mask")?;
    Ok((0..mask.len()).filter(|&i| mask[i].get() == Some(true)).collect())
}

/// A conditional fit has no likelihood to compare with others.
fn is_conditional(fit: &Value) -> Result<bool> {
    Ok(component::<f64>(fit, "aic")?.is_nan())
}

fn log_likelihood(call: &mut Call) -> Result<Value> {
    let fit = call.value("object")?;
    let value = if is_conditional(&fit)? {
        Value::from(NA_REAL)
    } else {
        component::<Value>(&fit, "loglik")?
            .with_attribute("df", estimated(&fit)?.len() as f64 + 1.0)
            .with_attribute("nobs", component::<Value>(&fit, "nobs")?)
    };
    Ok(value.with_class(&["logLik"]))
}

fn print(call: &mut Call) -> Result<Value> {
    let (fit, digits) = (call.value("x")?, call.digits()?.unwrap_or(4));
    let (mut table, free) = (component::<Value>(&fit, "coef")?, estimated(&fit)?);
    let lines = Deparser::with_cutoff(75).lines(fit.field("call").unwrap_or(&Value::Null));
    call.write(&format!("\nCall:\n{}\n\n", lines.join("\n")))?;
    if call.arg::<bool>("se")? && !free.is_empty() {
        let (estimates, covariance) =
            (table.coerce::<f64>()?, component::<Matrix>(&fit, "var.coef")?);
        let error = |i: usize| {
            let place =
                free.iter().take(covariance.rows.min(covariance.columns)).position(|&j| j == i);
            place.map_or(0.0, |j| covariance.at(j, j).sqrt())
        };
        let cells: Vec<f64> =
            estimates.iter().enumerate().flat_map(|(i, &b)| [b, error(i)]).collect();
        let rows: Vector<Text> = vec!["".into(), "s.e.".into()].into();
        table = Matrix::new(cells, 2, estimates.len()).labelled(Some(rows), table.names()).into();
    }
    if !table.is_empty() {
        call.write("Coefficients:\n")?;
        let rounded = call.invoke("round", args![table, digits])?;
        call.invoke("print", args![rounded, "print.gap" => 2])?;
    }
    let usual = call.style().digits;
    let figure = |name| component(&fit, name).map(|x| spell(round(x, 2.0), usual));
    let likelihood = if is_conditional(&fit)? {
        format!("part log likelihood = {}", figure("loglik")?)
    } else {
        format!("log likelihood = {},  aic = {}", figure("loglik")?, figure("aic")?)
    };
    let variance = spell(component(&fit, "sigma2")?, digits);
    call.write(&format!("\nsigma^2 estimated as {variance}:  {likelihood}\n")).map(|()| fit)
}

fn stored_filter(fit: &Value) -> Result<Filter> {
    let model: Value = component(fit, "model")?;
    let numbers = |name| component::<Vector<f64>>(&model, name).map(Vector::into_vec);
    let filter = Filter {
        process: Arma { ar: numbers("phi")?, ma: numbers("theta")? },
        sums: numbers("Delta")?,
        state: DVector::from_vec(numbers("a")?),
        covariance: component::<Matrix>(&model, "P")?.view().into_owned(),
    };
    let size = filter.process.state_size() + filter.sums.len();
    if filter.state.len() != size || filter.covariance.shape() != (size, size) {
        bail!("the component 'model' is not that of an ARIMA fit");
    }
    Ok(filter)
}

/// The regression's part of each forecast.
fn regression_part(call: &mut Call, fit: &Value, steps: usize) -> Result<Vec<f64>> {
    let coefficients: Vector<f64> = component(fit, "coef")?;
    let first = component::<Vector<f64>>(fit, "arma")?.iter().take(4).sum::<f64>() as usize;
    let names = Value::from(coefficients.clone()).names().unwrap_or_default();
    let has_intercept = names.get(first).is_some_and(|name| name.as_str() == "intercept");
    let intercept = if has_intercept { coefficients[first] } else { 0.0 };
    let slopes =
        coefficients.get(first.saturating_add(usize::from(has_intercept))..).unwrap_or_default();
    let given =
        call.optional::<Matrix>("newxreg")?.unwrap_or_else(|| Matrix::new(Vec::new(), steps, 0));
    if given.columns != slopes.len() {
        return Err(error!("'xreg' and 'newxreg' have different numbers of columns")
            .hint("newxreg must hold the future values of each regressor"));
    }
    // Either serves as the number of forecasts, and a single row serves for them all.
    let count = if steps == 1 { given.rows } else { steps };
    if given.rows == 0 || given.rows != 1 && given.rows != count {
        bail!("'newxreg' has {} rows, and 'n.ahead' is {steps}", given.rows);
    }
    let parts = given.view() * DVector::from_column_slice(slopes);
    Ok(parts.iter().cycle().take(count).map(|part| intercept + part).collect())
}

fn predict(call: &mut Call) -> Result<Value> {
    let (fit, steps) = (call.value("object")?, steps_ahead(call)?);
    let (mut filter, unit) = (stored_filter(&fit)?, component::<f64>(&fit, "sigma2")?);
    let (mut means, mut variances) = (regression_part(call, &fit, steps)?, Vec::new());
    for mean in &mut means {
        interrupt::poll()?;
        let (own, variance) = filter.forecast();
        *mean += own;
        variances.push(unit * variance);
    }
    forecasts(call, Clock::of(&component(&fit, "residuals")?)?, means, &variances)
}
