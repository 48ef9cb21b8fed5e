//! Formulas written in terms of other formulas, by way of `.`.

use super::expand::is_operator;
use super::{Formula, Terms, TermsOptions};
use crate::syntax::operators::Precedence;
use crate::value::{Language, Result, Symbol, Value, sym};

/// R's `update.formula`: on each side of `new`, a dot stands for that side of `old`.
pub fn update(old: &Formula, new: &Formula) -> Result<Formula> {
    let response = match (&new.response, &old.response) {
        (Some(new), Some(old)) => Some(replace_dot(new, old, false)?),
        (new, old) => new.clone().or(old.clone()),
    };
    let predictors = replace_dot(&new.predictors, &old.predictors, false)?;
    let options = TermsOptions { dot_is_name: true, ..TermsOptions::default() };
    Ok(Terms::new(Formula { response, predictors, env: old.env.clone() }, &options)?.simplified())
}

/// `expr` with `meaning` for each `.`; if `only_as_term`, not for those inside functions.
pub(super) fn replace_dot(expr: &Value, meaning: &Value, only_as_term: bool) -> Result<Value> {
    match expr {
        Value::Symbol(name) if name.name() == "." => Ok(meaning.clone()),
        Value::Language(call) if !only_as_term || call.name().is_some_and(is_operator) => {
            let level = call.name().and_then(|name| Precedence::of_binary(name.name()));
            let mut meaning =
                level.map_or(meaning.clone(), |level| as_operand(meaning.clone(), level));
            // R brackets a sum wherever it meets a sign, except to the left of a plus.
            let leads = matches!(call.operand(0), Some(Value::Symbol(name)) if name.name() == ".");
            let is_signed =
                call.name() == Some(sym::MINUS) || call.name() == Some(sym::PLUS) && !leads;
            let bare = meaning.clone();
            if only_as_term && is_signed && meaning.as_call_to(sym::PLUS).is_some() {
                meaning = Language::call(sym::PAREN, [meaning]);
            }
            call.map_parts(|part| {
                replace_dot(
                    part,
                    if part.as_language().is_some() { &bare } else { &meaning },
                    only_as_term,
                )
            })
        }
        _ => Ok(expr.clone()),
    }
}

/// `expr`, in parentheses if it binds more loosely than an operator at `level`.
pub(super) fn as_operand(expr: Value, level: Precedence) -> Value {
    let own = expr
        .as_language()
        .filter(|call| call.arguments.len() == 2)
        .and_then(|call| Precedence::of_binary(call.name()?.name()));
    if own.is_some_and(|own| own < level) { Language::call(sym::PAREN, [expr]) } else { expr }
}

/// The variables that `expr` reads. The `b` of `a$b` is not one.
pub fn names_in(expr: &Value) -> Vec<Symbol> {
    let (mut names, mut pending) = (Vec::new(), vec![expr]);
    while let Some(expr) = pending.pop() {
        match expr {
            Value::Symbol(name) => names.push(*name),
            Value::Language(call) if call.name() == Some(sym::DOLLAR) => {
                pending.extend(call.operand(0))
            }
            Value::Language(call) => pending.extend(call.operands().rev()),
            _ => {}
        }
    }
    names
}
