//! Nonlinear fits and smoothers.

use super::columns::{ESTIMATES, figures, part, parts, summarised, table, with_confint};
use super::linear::LIKELIHOOD;
use super::observations::Observations;
use crate::args;
use crate::eval::{Builtin, Call, converted};
use crate::packages::tibble::Tibble;
use crate::value::{Arg, Env, Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("tidy.nls(x, conf.int = FALSE, conf.level = 0.95, ...)", |call| {
        let fit = call.value("x")?;
        let terms = summarised(call, &fit, "coefficients", &ESTIMATES)?;
        Ok(with_confint(call, &fit, terms)?.into())
    }),
    Builtin::new("glance.nls(x, ...)", |call| {
        let fit = call.value("x")?;
        let search = parts(&part(&fit, "convInfo"), &["isConv", "finTol"])?;
        let row = figures(call, &fit, &["sigma"])?.beside(search);
        Ok(row.beside(figures(call, &fit, LIKELIHOOD)?).into())
    }),
    Builtin::new("augment.nls(x, data = .variables(x), newdata = NULL, ...)", |call| {
        augment_curve(call, Vec::new())
    }),
    Builtin::new(".variables(x)", nonlinear_variables),
    Builtin::new(
        "augment.loess(x, data = model.frame(x), newdata = NULL, se_fit = FALSE, ...)",
        |call| call.value("se_fit").and_then(|wanted| augment_curve(call, args!["se" => wanted])),
    ),
    Builtin::new("glance.smooth.spline(x, ...)", |call| {
        let fit = call.value("x")?;
        let row = parts(&fit, &["df", "lambda", "cv.crit", "pen.crit", "crit", "spar"])?;
        Ok(row.beside(table([("nobs", part(&fit, "x").len().into())])?).into())
    }),
    Builtin::new(
        "augment.smooth.spline(x, data = as.data.frame(x$data), newdata = NULL, ...)",
        |call| {
            let mut rows = Observations::of(call)?;
            rows.add_from(call, ".fitted", "fitted")?;
            rows.add_from(call, ".resid", "residuals")?;
            Ok(rows.table.into())
        },
    )
    .unsupported(&["newdata"]),
    Builtin::new("tidy.density(x, ...)", |call| Ok(parts(&call.value("x")?, &["x", "y"])?.into())),
];

fn augment_curve(call: &mut Call, settings: Vec<Arg>) -> Result<Value> {
    let mut rows = Observations::of(call)?;
    rows.add_predictions(call, settings)?;
    rows.add_residuals(call)?;
    Ok(rows.table.into())
}

/// The variables of a nonlinear fit that have a value for each observation. It keeps no frame.
fn nonlinear_variables(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    let home: Env = converted(call.apply(&part(&part(&fit, "m"), "getEnv"), Vec::new())?, "x")?;
    let formula = call.invoke("formula", args![&fit])?;
    let parameters = call.invoke("coef", args![&fit])?.names().unwrap_or_default();
    let mut variables = Tibble::with_rows(call.invoke("fitted", args![&fit])?.len());
    for name in &call.invoke("all.vars", args![formula])?.into_vector::<Text>()? {
        let value = name.as_name().and_then(|name| home.get(name)).unwrap_or_default();
        if value.row_count() == variables.rows && !parameters.contains(name) {
            variables.push(name.clone(), value);
        }
    }
    Ok(variables.into())
}
