//! What any fit from a formula remembers of its data: its terms, its call and its model frame.

use crate::bail;
use crate::eval::Call;
use crate::formula::{FrameRequest, ModelFrame, Terms, TermsOptions};
use crate::value::{Argument, Result, Value};

pub fn terms_of(call: &Call, fit: &Value) -> Result<Terms> {
    let Some(terms) = Terms::held_by(fit) else {
        bail!(
            "invalid '{}' object:  no 'terms' component",
            fit.class().last().cloned().unwrap_or_default()
        )
    };
    Terms::of(&terms, &TermsOptions::default(), call.env)
}

/// The code that a fit's call gave for an argument.
pub fn code_for(fit: &Value, name: &str) -> Option<Value> {
    fit.field("call")?.as_language()?.argument_named(name).cloned()
}

/// What the fit's call asked of `model.frame`.
pub fn request_of(call: &mut Call, fit: &Value) -> Result<FrameRequest> {
    let env = terms_of(call, fit)?.formula.env;
    let extras = ["weights", "offset"]
        .into_iter()
        .filter_map(|name| Some(Argument::named(name, code_for(fit, name)?)))
        .collect();
    Ok(FrameRequest {
        data: call.session.eval(&code_for(fit, "data").unwrap_or_default(), &env)?,
        na_action: code_for(fit, "na.action")
            .map(|action| call.session.eval(&action, &env))
            .transpose()?,
        subset: code_for(fit, "subset"),
        extras,
        drop_unused_levels: true,
        levels: fit.field("xlevels").into(),
    })
}

/// The model frame that the fit kept, or else one that is made again from its call.
pub fn frame_of(call: &mut Call, fit: &Value) -> Result<ModelFrame> {
    match ModelFrame::view(&fit.field("model").into(), call.env) {
        Some(kept) => Ok(kept),
        None => {
            let request = request_of(call, fit)?;
            ModelFrame::new(call, terms_of(call, fit)?, &request)
        }
    }
}
