//! The log-likelihood of a fit, and the information criteria that come from it.

use super::estimates::report_digits;
use super::lm::fit::LinearFit;
use crate::args;
use crate::eval::{Builtin, Call};
use crate::print::deparse::one_line;
use crate::print::format::format_reals;
use crate::value::{Arg, DataFrame, NA_REAL, Result, Value, number};
use std::f64::consts::TAU;

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("logLik(object, ...)")
        .help("The maximised log-likelihood of a fit.")
        .example("logLik(lm(dist ~ speed, cars))"),
    Builtin::new("logLik.lm(object, REML = FALSE, ...)", of_linear_model),
    Builtin::new("logLik.logLik(object, ...)", |call| call.value("object")),
    Builtin::new("print.logLik(x, digits, ...)", print).invisible(),
    Builtin::new("str.logLik(object, digits, ...)", |call| {
        let (x, digits) = (call.value("object")?, report_digits(call, 3)?);
        call.write(&format!("Class 'logLik' : {}\n", spelled(&x, digits)?)).map(|()| Value::Null)
    })
    .invisible(),
    Builtin::new("AIC(object, ..., k = 2)", |call| {
        let penalty = call.arg("k")?;
        criterion(call, "AIC", &|_| penalty)
    })
    .dispatching()
    .help("Akaike's criterion of one fit or of several; smaller is better.")
    .example("AIC(lm(dist ~ speed, cars))"),
    Builtin::new("BIC(object, ...)", |call| criterion(call, "BIC", &f64::ln))
        .dispatching()
        .help("Schwarz's criterion, which charges log(n) for each parameter.")
        .example("BIC(lm(dist ~ speed, cars))"),
];

/// A "logLik" object.
pub fn log_likelihood(
    value: Value,
    observations: impl Into<Value>,
    parameters: impl Into<Value>,
) -> Value {
    value
        .with_attribute("nobs", observations)
        .with_attribute("df", parameters)
        .with_class(&["logLik"])
}

fn of_linear_model(call: &mut Call) -> Result<Value> {
    let (fit, restricted): (_, bool) =
        (LinearFit::of_object(call)?.of_one_response(call)?, call.arg("REML")?);
    let count = fit.observations().saturating_sub(if restricted { fit.rank } else { 0 });
    let log_weights = match (&fit.weights, &fit.totals) {
        (Some(weights), _) => fit.rows_used().iter().map(|i| weights[i].ln()).sum(),
        (None, totals) => totals.as_ref().map_or(0.0, |totals| totals.log_weights),
    };
    let n = count as f64;
    let mut value =
        0.5 * (log_weights - n * (TAU.ln() + 1.0 + (fit.residual_sum_of_squares(0) / n).ln()));
    if restricted {
        value -= fit
            .triangle()?
            .unshifted()
            .view((0, 0), (fit.rank, fit.rank))
            .diagonal()
            .iter()
            .map(|r| r.abs().ln())
            .sum::<f64>();
    }
    Ok(log_likelihood(
        Value::from(value).with_attribute("nall", fit.observations()),
        count,
        fit.rank as f64 + 1.0,
    ))
}

fn attribute(likelihood: &Value, name: &str) -> f64 {
    likelihood.attribute(name).and_then(|number| number.first()).unwrap_or(NA_REAL)
}

fn spelled(likelihood: &Value, digits: usize) -> Result<String> {
    let values = format_reals(&likelihood.coerce::<f64>()?, digits, 0).join(", ");
    Ok(format!("{values} (df={})", number::spell(attribute(likelihood, "df"), 7)))
}

fn print(call: &mut Call) -> Result<Value> {
    let (x, digits) = (call.value("x")?, report_digits(call, 0)?);
    call.write(&format!("'log Lik.' {}\n", spelled(&x, digits)?)).map(|()| x)
}

/// By an S4 method too, such as that of stats4's `mle`.
fn likelihood_of(call: &mut Call, fit: &Value) -> Result<Value> {
    let (generic, args) = ("logLik".into(), args![fit]);
    match call.session.applicable_methods(generic, &args)?.first() {
        Some(method) => call.session.call_s4_method(generic, method, args, call.written, call.env),
        None => call.invoke("logLik", args),
    }
}

/// `penalty` gives the charge for each parameter, from the number of observations.
fn criterion(call: &mut Call, header: &str, penalty: &dyn Fn(f64) -> f64) -> Result<Value> {
    let fits = [
        vec![Arg::positional(call.value("object")?).written_as(call.expr("object"))],
        call.dots()?,
    ]
    .concat();
    let (mut parameters, mut sizes, mut criteria) = (Vec::new(), Vec::new(), Vec::new());
    for fit in &fits {
        let likelihood = likelihood_of(call, &fit.value)?;
        let (df, mut n) = (attribute(&likelihood, "df"), attribute(&likelihood, "nobs"));
        if penalty(n).is_nan() && call.session.has_method("nobs".into(), &fit.value, call.env)? {
            n = call.invoke("nobs", args![&fit.value])?.first().unwrap_or(NA_REAL);
        }
        criteria.push(-2.0 * likelihood.first().unwrap_or(NA_REAL) + penalty(n) * df);
        parameters.push(df);
        sizes.push(n);
    }
    if fits.len() == 1 {
        return Ok(criteria.into());
    } else if sizes.iter().any(|&n| n != sizes[0] && !n.is_nan()) {
        call.warn("models are not all fitted to the same number of observations")?;
    }
    let table = DataFrame::from_columns([("df", parameters.into()), (header, criteria.into())]);
    Ok(table.with_row_names(Value::texts(fits.iter().map(|fit| one_line(fit.expr())))).into())
}
