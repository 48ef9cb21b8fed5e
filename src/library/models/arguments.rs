//! The front end of every fitting function: the arguments that they share, the model frame that
//! those describe, and what a fit keeps of them.

use super::advice;
use super::components::Components;
use super::lm::fit::LinearFit;
use crate::eval::{Call, FromValue};
use crate::formula::code::substituted;
use crate::formula::update::names_in;
use crate::formula::{FrameRequest, ModelFrame, Terms};
use crate::print::deparse::one_line;
use crate::value::{Env, Error, Result, Symbol, Value, Vector, sym};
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
        if request.subset.is_some() || !request.extras.is_empty() {
            use_callers_variables(call, &formula, &mut request)?;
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
        refuse_random_effects(call, &terms, &self.request.data)?;
        ModelFrame::new(call, terms, &self.request)
    }
}

/// R takes `(1 | g)` for a logical "or". That is never meant if a number stands before the bar,
/// when it is always true, or a factor after it, when it is always missing.
fn refuse_random_effects(call: &mut Call, terms: &Terms, data: &Value) -> Result<()> {
    for variable in &terms.variables {
        let Some(bar) = variable.as_call_to("|").or(variable.as_call_to("||")) else { continue };
        let (Some(mut first), Some(groups)) = (bar.operand(0), bar.operand(1)) else { continue };
        while let Some(earlier) = first.as_call_to("+").and_then(|sum| sum.operand(0)) {
            first = earlier;
        }
        let column = groups.as_symbol().and_then(|name| {
            data.field(name.name())
                .cloned()
                .or_else(|| call.session.eval(groups, &terms.formula.env).ok())
        });
        if first.is_numeric() || column.is_some_and(|it| it.is_atomic() && !it.is_number_like()) {
            let term = one_line(variable);
            return Err(error!("({term}) is a random effect, which {}() cannot fit", call.name())
                .hint("use lmer() or glmer(), after library(lme4)"));
        }
    }
    Ok(())
}

/// R looks for the names in `weights`, `offset` and `subset` where the formula was made. If a
/// function wrote them and has variables of those names, it would then find global ones, or none.
fn use_callers_variables(
    call: &mut Call,
    formula: &Value,
    request: &mut FrameRequest,
) -> Result<()> {
    let Some(Value::Environment(home)) = formula.attribute(sym::ENVIRONMENT) else { return Ok(()) };
    // A call that update() put together was written elsewhere.
    let is_typed_here = call.written.as_language().is_some_and(|it| it.span().is_some());
    if home == *call.env || !is_typed_here || !matches!(request.data, Value::Null | Value::List(_))
    {
        return Ok(());
    }
    let global = call.session.global.clone();
    let is_local = |name: Symbol, env: &Env| {
        env.ancestry()
            .take_while(|env| *env != global)
            .any(|env| env.get(name).is_some_and(|it| !it.is_function()))
    };
    for code in request.extras.iter_mut().map(|extra| &mut extra.value).chain(&mut request.subset) {
        let mut own = Vec::new();
        for name in names_in(code) {
            let is_column = request.data.position_of(name.name()).is_some();
            if !is_column && is_local(name, call.env) && !is_local(name, &home) {
                own.push((name, call.session.variable(name, call.env)?));
            }
        }
        *code =
            substituted(code, &|name| Some(own.iter().find(|(own, _)| *own == name)?.1.clone()))?;
    }
    Ok(())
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
        _ if stray.expr().is_atomic() => error,
        _ => error
            .hint(format!("a model has ~ and not =, as in {name} ~ {}", one_line(stray.expr()))),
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
