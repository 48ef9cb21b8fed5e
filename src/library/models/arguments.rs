//! The front end of every fitting function: the arguments that they share, the model frame that
//! those describe, and what a fit keeps of them.

use super::advice;
use super::components::Components;
use super::lm::fit::LinearFit;
use crate::eval::{Call, FromValue};
use crate::formula::Terms;
use crate::formula::{FrameRequest, ModelFrame};
use crate::value::{Error, Result, Value, Vector};
use crate::{bail, error};

/// What the arguments of a fitting function ask for. A function that reads its formula in its own
/// way changes a field, or the terms, before it asks for the frame.
pub struct Specification {
    pub formula: Value,
    pub request: FrameRequest,
}

impl Specification {
    /// From a lazy built-in whose formula is the argument `parameter`. See
    /// [`FrameRequest::from_call`] for the others that it reads.
    pub fn read(call: &mut Call, parameter: &str) -> Result<Self> {
        let formula = call.value(parameter)?;
        let mut request = FrameRequest::from_call(call)?;
        request.drop_unused_levels = true;

        if formula.inherits("data.frame") && request.data.is_null() {
            request.data = formula.clone();
        }
        Ok(Self { formula, request })
    }

    pub fn keeping_unused_levels(mut self) -> Self {
        self.request.drop_unused_levels = false;
        self
    }

    pub fn terms(&self, call: &mut Call) -> Result<Terms> {
        advice::on_powers(call, &self.formula);
        self.request.terms(&self.formula, call.env)
    }

    pub fn frame(&self, call: &mut Call) -> Result<ModelFrame> {
        let FrameRequest { data, subset, extras, .. } = &self.request;
        if data.is_null()
            && subset.is_none()
            && extras.is_empty()
            && let Some(fit) = LinearFit::from_value(&self.formula)
        {
            return fit.frame(call);
        }
        let terms = self.terms(call)?;
        self.frame_for(call, terms)
    }

    /// The frame for other terms than the formula's own.
    pub fn frame_for(&self, call: &mut Call, terms: Terms) -> Result<ModelFrame> {
        ModelFrame::new(call, terms, &self.request)
    }
}

/// The model frame of a function that reads its `formula` in the usual way.
pub fn frame_for_fit(call: &mut Call) -> Result<ModelFrame> {
    Specification::read(call, "formula")?.frame(call)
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
