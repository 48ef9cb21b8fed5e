//! What is worked out from a fit on request: its fixed effects and its likelihood.

use super::effects::{are_identified, separated};
use super::fitting::factors_in;
use super::reports::Report;
use crate::eval::{Builtin, Call, component};
use crate::library::models::likelihood::log_likelihood;
use crate::value::{Factor, NA_REAL, Result, Value, Vector};
use crate::{args, bail};
use std::f64::consts::TAU;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("fixef.fixest(object, ...)", fixed_effects).unsupported(&["..."]),
    Builtin::new("logLik.fixest(object, ...)", |call| likelihood(&call.value("object")?)),
    Builtin::new("AIC.fixest(object, ..., k = 2)", |call| {
        let penalty: f64 = call.arg("k")?;
        criteria(call, &|_| penalty)
    }),
    Builtin::new("BIC.fixest(object, ...)", |call| criteria(call, &f64::ln)),
    Builtin::new("glance.fixest(x, ...)", glance),
];

fn fixed_effects(call: &mut Call) -> Result<Value> {
    let fit = call.value("object")?;
    let variables: Value = component(&fit, "fixef_id")?;
    let factors = factors_in(&variables)?;
    if factors.is_empty() {
        bail!("The estimation was done without fixed-effects (FE).");
    }
    let sums: Vector<f64> = component(&fit, "sumFE")?;
    if factors.iter().any(|factor| factor.ids.len() != sums.len()) {
        bail!("the components 'fixef_id' and 'sumFE' differ in length");
    } else if !are_identified(&factors, sums.len())? {
        bail!("betahat cannot separate fixed effects whose groups are nested or not connected");
    }
    let (effects, columns) = (separated(sums.to_vec(), &factors)?, variables.coerce::<Value>()?);
    let names = variables.names().unwrap_or_default();
    let mut list = Vec::new();
    for (k, effects) in effects.into_iter().enumerate() {
        let groups =
            Factor::spelled_out(columns[k].clone()).gather(&factors[k].firsts.clone().into());
        let order = call.invoke("order", args![&groups])?;
        let effects = Value::from(effects).with_names(Some(call.as_texts(&groups)?));
        list.push(call.invoke("[", args![effects, order])?);
    }
    let references = Value::from_iter((0..list.len()).map(|k| i32::from(k > 0)));
    let references = (list.len() > 1).then(|| references.with_names(Some(names.clone())));
    Ok(Value::list(list)
        .with_names(Some(names))
        .with_class(&["fixest.fixef", "list"])
        .with_attribute("references", references)
        .with_attribute("exponential", false))
}

/// As in the package, weights do not enter it.
fn log_density(fit: &Value) -> Result<f64> {
    let residuals: Vector<f64> = component(fit, "residuals")?;
    let rows = residuals.len() as f64;
    let variance = residuals.iter().map(|it| it * it).sum::<f64>() / rows;
    Ok(-0.5 * rows * ((TAU * variance).ln() + 1.0))
}

fn likelihood(fit: &Value) -> Result<Value> {
    let rows: Value = component(fit, "nobs")?;
    let value = Value::from(log_density(fit)?).with_attribute("nall", rows.clone());
    Ok(log_likelihood(value, rows, component::<f64>(fit, "nparams")? + 1.0))
}

/// The variance is not counted among the parameters. `penalty` is given the number of rows.
fn criterion(fit: &Value, penalty: &dyn Fn(f64) -> f64) -> Result<f64> {
    let (rows, parameters): (f64, f64) = (component(fit, "nobs")?, component(fit, "nparams")?);
    Ok(penalty(rows) * parameters - 2.0 * log_density(fit)?)
}

fn criteria(call: &mut Call, penalty: &dyn Fn(f64) -> f64) -> Result<Value> {
    let mut all = vec![criterion(&call.value("object")?, penalty)?];
    for other in call.dots()? {
        if !other.value.inherits("fixest") {
            bail!("a fit by feols() can be compared only with others of its kind");
        }
        all.push(criterion(&other.value, penalty)?);
    }
    Ok(all.into())
}

fn glance(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    let report = Report::of(&fit)?;
    let columns = args![
        "r.squared" => report.r_squared,
        "adj.r.squared" => report.adjusted,
        "within.r.squared" => if report.effects.is_empty() { NA_REAL } else { report.within },
        "pseudo.r.squared" => NA_REAL,
        "sigma" => call.invoke("sigma", args![&fit])?,
        "nobs" => component::<Value>(&fit, "nobs")?,
        "AIC" => criterion(&fit, &|_| 2.0)?,
        "BIC" => criterion(&fit, &f64::ln)?,
        "logLik" => likelihood(&fit)?
    ];
    call.invoke("tibble::tibble", columns)
}
