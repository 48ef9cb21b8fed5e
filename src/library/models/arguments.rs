//! The arguments that fitting functions share, and what a fit keeps of them.

use super::advice;
use super::components::Components;
use super::lm::fit::LinearFit;
use crate::eval::{Call, FromValue};
use crate::formula::{FrameRequest, ModelFrame};
use crate::value::{Error, Result, Value, Vector};
use crate::{bail, error};

/// The model frame that the arguments of a fitting function describe.
pub fn frame_for_fit(call: &mut Call) -> Result<ModelFrame> {
    let (formula, mut request) = (
        call.value("formula")?,
        FrameRequest { drop_unused_levels: true, ..FrameRequest::from_call(call)? },
    );
    advice::on_powers(call, &formula);
    if let Some(fit) = LinearFit::from_value(&formula)
        .filter(|_| request.data.is_null() && request.subset.is_none() && request.extras.is_empty())
    {
        return fit.frame(call);
    } else if formula.inherits("data.frame") && request.data.is_null() {
        request.data = formula.clone();
    }
    ModelFrame::new(call, request.terms(&formula, call.env)?, &request)
}

pub fn checked_weights(weights: &Value) -> Result<Vector<f64>> {
    if !weights.is_numeric() {
        bail!("'weights' must be a numeric vector");
    }
    let weights = weights.coerce::<f64>()?.bare();
    if weights.iter().any(|weight| !(0.0..f64::INFINITY).contains(weight)) {
        bail!("missing or negative weights not allowed");
    }
    Ok(weights)
}

/// The frame's weights, or else a 1 for each row.
pub fn weights_or_ones(frame: &ModelFrame) -> Result<Vector<f64>> {
    frame.weights().map_or_else(|| Ok(vec![1.0; frame.rows()].into()), checked_weights)
}

pub fn required_response(frame: &ModelFrame) -> Result<&Value> {
    frame.response().ok_or_else(|| {
        error!("this formula has no response")
            .hint("put the response on the left of the ~, as in y ~ x")
    })
}

pub fn no_cases() -> Error {
    error!("0 (non-NA) cases")
        .hint("no row is left once the subset is taken and those with missing values are dropped")
}

/// Refuses what `...` took, apart from the `known` names. R only warns, and fits another model
/// than the one that was meant.
pub fn refuse_strays(call: &Call, known: &[&str]) -> Result<()> {
    let Some(stray) =
        call.raw_dots().find(|arg| arg.name.is_none_or(|name| !known.contains(&name.name())))
    else {
        return Ok(());
    };
    let Some(name) = stray.name else {
        bail!("{}() was given too many arguments without names", call.name())
    };
    let error = error!("{}() has no argument '{name}'", call.name());
    Err(match (name.name(), call.parameter_like(name)) {
        ("family", _) => error.hint("for a generalised linear model, use glm()"),
        (_, Some(meant)) => error.hint(format!("did you mean {meant}?")),
        _ => error,
    })
}

/// What a fit from a formula has beyond its numbers, from `na.action` to `model`.
pub fn model_components(
    call: &mut Call,
    frame: &ModelFrame,
    contrasts: Value,
) -> Result<Components> {
    let terms = frame.terms.to_value();
    let model =
        (!call.has_parameter("model") || call.arg("model")?).then(|| frame.to_value(&terms));
    Ok(vec![
        ("na.action", frame.omitted().into()),
        ("offset", frame.offset()?.into()),
        ("contrasts", contrasts),
        ("xlevels", frame.levels()?),
        ("call", call.matched()?.into()),
        ("terms", terms),
        ("model", model.into()),
    ])
}
