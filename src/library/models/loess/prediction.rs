//! The height of a loess surface at new points, and its standard error.

use super::fitting::{points, predictor_matrix, prepared, settings};
use crate::eval::{Builtin, Call, component};
use crate::formula::{FrameRequest, ModelFrame, Terms, TermsOptions};
use crate::library::descriptive::sample::or_na;
use crate::value::{DataFrame, Matrix, Result, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "predict.loess(object, newdata = NULL, se = FALSE, na.action = na.pass, ...)",
    predict,
)
.inert(&["na.action"])];

/// The predictors at which a fit is wanted.
fn new_predictors(call: &mut Call, fit: &Value, data: &Value) -> Result<Matrix> {
    if !DataFrame::is(data) {
        return call.arg("newdata");
    }
    let terms = Terms::of(&component(fit, "terms")?, &TermsOptions::default(), call.env)?;
    let na_action = Some(call.given("na.action")?.unwrap_or_default());
    let request = FrameRequest { data: data.clone(), na_action, ..FrameRequest::default() };
    predictor_matrix(&ModelFrame::new(call, terms.without_response(), &request)?)
}

fn predict(call: &mut Call) -> Result<Value> {
    let (fit, data, wants_errors) =
        (call.value("object")?, call.value("newdata")?, call.arg::<bool>("se")?);
    if data.is_null() && !wants_errors {
        return call.invoke("fitted", args![fit]);
    }
    let x: Matrix = component(&fit, "x")?;
    let at = if data.is_null() { x.clone() } else { new_predictors(call, &fit, &data)? };
    if at.columns != x.columns {
        bail!("'newdata' must have a column for each of the {} predictors", x.columns);
    }
    let numbers = |name: &str| component::<Vector<f64>>(&fit, name);
    let (y, weights, robustness, divisors) =
        (numbers("y")?, numbers("weights")?, numbers("robust")?, numbers("divisor")?);
    if weights.len() != robustness.len() {
        bail!("this fit's weights do not match its data");
    }
    let combined: Vec<f64> = weights.iter().zip(&robustness).map(|(a, b)| a * b).collect();
    let loess =
        prepared(settings(&component(&fit, "pars")?, x.columns)?, &x, &divisors, &y, &combined)?;

    // On a grid from `expand.grid`, results take its shape.
    let grid = data.attribute("out.attrs").unwrap_or_default();
    let shaped = |values: Vec<f64>| -> Result<Value> {
        let mut values: Value = values.into_iter().map(or_na).collect();
        if grid.is_null() {
            return Ok(values.with_names(at.row_names()));
        }
        for name in ["dim", "dimnames"] {
            values.set_attribute(name.into(), grid.field(name).into())?;
        }
        Ok(values)
    };
    let points = points(&at, &divisors);
    let mut surface = loess.surface(&y, combined);
    let heights = shaped(surface.heights(&points)?)?;
    if !wants_errors {
        return Ok(heights);
    }
    let scale: f64 = component(&fit, "s")?;
    // As in R, an interpolated robust fit has the standard errors of the least-squares smoother.
    if loess.tree.is_some() && robustness.iter().any(|&factor| factor != 1.0) {
        surface = loess.surface(&y, &weights[..]);
    }
    let variances = surface.variances(&points, &weights)?;
    let df = component::<f64>(&fit, "one.delta")?.powi(2) / component::<f64>(&fit, "two.delta")?;
    Ok(Value::record([
        ("fit", heights),
        ("se.fit", shaped(variances.iter().map(|variance| scale * variance.sqrt()).collect())?),
        ("residual.scale", scale.into()),
        ("df", df.into()),
    ]))
}
