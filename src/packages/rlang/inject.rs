//! Putting values into captured code: `!!x`, `!!!xs`, `{{ x }}` and `name := value`.

use super::quosure::Quosure;
use super::template::filled_in;
use crate::eval::Call;
use crate::syntax::operators::Precedence;
use crate::system::with_stack;
use crate::value::{Argument, Env, Language, Result, Symbol, Value, sym};
use crate::{bail, error};

fn only_operand(code: &Value, function: Symbol) -> Option<&Value> {
    code.as_call_to(function).filter(|call| call.arguments.len() == 1)?.operand(0)
}

fn unquoted(code: &Value) -> Option<&Value> {
    only_operand(only_operand(code, sym::NOT)?, sym::NOT)
}

/// The `xs` of `!!!xs`.
pub(super) fn spliced(code: &Value) -> Option<&Value> {
    only_operand(unquoted(code)?, sym::NOT)
}

fn embraced(code: &Value) -> Option<Symbol> {
    match only_operand(only_operand(code, sym::BRACE)?, sym::BRACE)? {
        Value::Symbol(name) => Some(*name),
        _ => None,
    }
}

/// The `i` of `.data[[i]]`, which never means a column.
fn pronoun_subscript(code: &Value) -> Option<&Value> {
    let call = code.as_call_to(sym::INDEX_ONE)?;
    let is_pronoun = matches!(call.operand(0)?, Value::Symbol(name) if name.name() == ".data");
    call.operand(1).filter(|i| is_pronoun && matches!(i, Value::Symbol(_) | Value::Language(_)))
}

fn has_injection(code: &Value) -> bool {
    let Value::Language(call) = code else { return false };
    unquoted(code).is_some()
        || embraced(code).is_some()
        || pronoun_subscript(code).is_some()
        || with_stack(|| has_injection(&call.function) || call.operands().any(has_injection))
}

/// `code` with each injection replaced by what it gives in `env`.
pub fn injected(call: &mut Call, code: &Value, env: &Env) -> Result<Value> {
    if !has_injection(code) || code.inherits("quosure") {
        return Ok(code.clone());
    } else if spliced(code).is_some() {
        bail!("Can't use `!!!` at top level.");
    }
    let code = &regrouped(code).unwrap_or(code.clone());
    let in_parentheses = only_operand(code, sym::PAREN).and_then(unquoted);
    if let Some(operand) = unquoted(code).or(in_parentheses.filter(|it| binary(it).is_none())) {
        return call.session.eval(operand, env);
    } else if let Some(parameter) = embraced(code) {
        return with_stack(|| Quosure::of_parameter(call, parameter, env)).map(Value::from);
    }
    let Value::Language(original) = code else { return Ok(code.clone()) };
    let mut changed = Language::clone(original);
    changed.function = with_stack(|| injected(call, &original.function, env))?;
    changed.arguments.clear();
    for Argument { name, value } in &original.arguments {
        match spliced(value) {
            Some(list) => changed.arguments.extend(splice(call, list, env)?),
            None => {
                let value = with_stack(|| injected(call, value, env))?;
                changed.arguments.push(Argument { name: *name, value });
            }
        }
    }
    // Within a function, the subscript may be one of that function's own variables.
    let is_known = |i: &Value| i.as_symbol().is_some_and(|name| env.find(name).is_some());
    if let Some(subscript) = pronoun_subscript(code).filter(|i| is_known(i)) {
        let name = call.session.eval(subscript, env)?;
        if name.as_str().is_some() {
            changed.arguments[1].value = name;
        }
    }
    Ok(changed.into())
}

/// The arguments that `!!!list` stands for.
pub(super) fn splice(call: &mut Call, list: &Value, env: &Env) -> Result<Vec<Argument>> {
    let list = call.session.eval(list, env)?;
    match list {
        Value::Language(_) | Value::Symbol(_) => Ok(vec![Argument::positional(list)]),
        _ => Argument::from_list(&call.as_list(&list)?),
    }
}

/// The name and the value of `name := value`.
pub(super) fn definition(
    call: &mut Call,
    code: &Value,
    env: &Env,
) -> Result<Option<(Symbol, Value)>> {
    let parts = code.as_call_to(":=").map(|call| &call.arguments[..]);
    let Some([name, value]) = parts else { return Ok(None) };
    let name = match name.value.as_str() {
        Some(template) => filled_in(call, template, env)?.into(),
        None => Quosure::new(injected(call, &name.value, env)?, env).squashed(),
    };
    let name =
        name.as_symbol().ok_or_else(|| error!("The LHS of `:=` must be a string or a symbol."))?;
    Ok(Some((name, value.value.clone())))
}

/// A call of an operator that binds more tightly than `!` and less tightly than a sign.
fn binary(code: &Value) -> Option<(&Language, Precedence)> {
    let call = code.as_language().filter(|call| call.arguments.len() == 2)?;
    let precedence = Precedence::of_binary(call.name()?.name())?;
    (Precedence::Not < precedence && precedence < Precedence::Sign).then_some((call, precedence))
}

/// The parser reads `a * !!b + c` as `a * !!(b + c)`, and `!!` is meant to take only `b`.
fn regrouped(code: &Value) -> Option<Value> {
    if let Some(operand) = unquoted(code) {
        binary(operand)?;
        let unquote = |leaf| Language::call(sym::NOT, [Language::call(sym::NOT, [leaf])]);
        return Some(with_leftmost(operand, Precedence::Sign, &unquote));
    }
    let (call, precedence) = binary(code)?;
    let right = with_stack(|| regrouped(&call.arguments[1].value))?;
    let join = |leaf| with_operand(call, 1, leaf);
    Some(with_leftmost(&right, precedence, &join))
}

/// Changes the left operand of the operators that bind no more tightly than `limit`.
fn with_leftmost(code: &Value, limit: Precedence, change: &dyn Fn(Value) -> Value) -> Value {
    match binary(code).filter(|(_, precedence)| *precedence <= limit) {
        Some((call, _)) => {
            let left = with_stack(|| with_leftmost(&call.arguments[0].value, limit, change));
            with_operand(call, 0, left)
        }
        None => change(code.clone()),
    }
}

fn with_operand(call: &Language, position: usize, operand: Value) -> Value {
    let mut changed = call.clone();
    changed.arguments[position].value = operand;
    changed.into()
}
