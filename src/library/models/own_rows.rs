//! A refit evaluates the fit's call again, and by then its names may mean other data.

use super::formulas::with_arguments;
use super::lm::fit::LinearFit;
use crate::args;
use crate::error;
use crate::eval::{Call, FromValue};
use crate::formula::update::names_in;
use crate::formula::{Formula, FrameRequest, ModelFrame, Terms, are_alike};
use crate::print::deparse::one_line;
use crate::value::subscript::Positions;
use crate::value::{Argument, Error, Result, Value};

/// The model frame that a fit holds.
pub fn kept_frame(call: &Call, fit: &Value) -> Option<ModelFrame> {
    ModelFrame::view(fit.field("model")?, call.env)
}

/// For each row of the data, whether the frame has it.
fn rows_kept(frame: &ModelFrame) -> Result<Vec<bool>> {
    let omitted = Value::from(frame.omitted()).into_vector::<i32>()?;
    let mut kept = vec![true; frame.rows() + omitted.len()];
    for &row in &omitted {
        if let Some(is_kept) = kept.get_mut((row as usize).wrapping_sub(1)) {
            *is_kept = false;
        }
    }
    Ok(kept)
}

/// Whether two frames agree wherever both have a variable and a row. Each may lack the rows in
/// which its own variables are missing.
pub fn are_of_same_data(old: &ModelFrame, new: &ModelFrame) -> Result<bool> {
    let (in_old, in_new) = (rows_kept(old)?, rows_kept(new)?);
    if in_old.len() != in_new.len() {
        return Ok(false);
    }
    let shared = |column: &Value, own: &[bool], other: &[bool]| {
        if own == other {
            return Ok(column.clone());
        }
        let is_shared = own.iter().zip(other).filter(|(own, _)| **own).map(|(_, other)| *other);
        column.select_rows(&Positions::of_true(is_shared))
    };
    for (name, before) in old.frame.named_columns() {
        if let Some(now) = new.frame.column(name.as_str())
            && !are_alike(&shared(before, &in_old, &in_new)?, &shared(now, &in_new, &in_old)?)
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether `refit` is known to come from other data than `fit`.
pub fn has_other_data(call: &mut Call, fit: &Value, refit: &Value) -> Result<bool> {
    match kept_frame(call, fit).zip(kept_frame(call, refit)) {
        Some((old, new)) => Ok(!are_of_same_data(&old, &new)?),
        None => Ok(match response_of(call, fit)?.zip(response_of(call, refit)?) {
            Some(((about, old), (same, new))) => about.identical(&same) && !are_alike(&old, &new),
            None => false,
        }),
    }
}

/// For a regression that may have no frame: which response and rows it took, and their values.
fn response_of(call: &mut Call, fit: &Value) -> Result<Option<(Value, Value)>> {
    if !(fit.inherits("nls") || fit.inherits("loess") || LinearFit::from_value(fit).is_some()) {
        return Ok(None);
    }
    let formula = Formula::of(&call.invoke("formula", args![fit])?, call.env)?;
    let about = Value::list([formula.response.into(), fit.field("na.action").into()]);
    let kind = if fit.inherits("glm") { args!["type" => "response"] } else { Vec::new() };
    let residuals = call.invoke("residuals", [args![fit], kind].concat())?;
    let fitted = call.invoke("fitted", args![fit])?;
    Ok(Some((about, call.invoke("+", args![fitted, residuals])?)))
}

pub fn data_changed() -> Error {
    error!("the data that this fit's call names are no longer those that it was fitted to")
        .hint("a variable in the call has changed since, as a loop's does: fit the model again")
}

/// A request for `terms` that reads nothing but the fit's own frame.
pub fn request_within(own: &ModelFrame, terms: &Terms) -> Result<FrameRequest> {
    let is_column = |name: &str| own.frame.column(name).is_some();
    for (position, variable) in terms.variables.iter().enumerate() {
        let names = names_in(variable);
        let is_made_of_columns = !names.is_empty() && names.iter().all(|it| is_column(it.name()));
        if !is_column(terms.column_name(position).as_str()) && !is_made_of_columns {
            return Err(data_changed().hint(format!("the fit did not keep {}", one_line(variable))));
        }
    }
    let extra = |name: &str| {
        let column = format!("({name})");
        is_column(&column).then(|| Argument::named(name, Value::symbol(&column)))
    };
    Ok(FrameRequest {
        data: own.as_data(),
        extras: ["weights", "etastart", "mustart", "offset"]
            .into_iter()
            .filter_map(extra)
            .collect(),
        drop_unused_levels: true,
        ..FrameRequest::default()
    })
}

/// Evaluates `made_by`, which is the call of `fit` with other `terms`, on the fit's own rows.
pub fn refit(call: &mut Call, fit: &Value, made_by: &Value, terms: &Terms) -> Result<Value> {
    let as_named = call.eval(made_by)?;
    if !has_other_data(call, fit, &as_named)? {
        return Ok(as_named);
    }
    let Some((own, code)) = kept_frame(call, fit).zip(made_by.as_language()) else {
        return Err(data_changed());
    };
    let FrameRequest { data, extras: mut changes, .. } = request_within(&own, terms)?;
    changes.extend([Argument::named("data", data), Argument::named("subset", Value::Null)]);
    let mut refit = call.eval(&with_arguments(code, changes))?;
    refit.set_field("call", as_named.field("call"))?;
    refit.set_field("na.action", fit.field("na.action"))?;
    Ok(refit)
}
