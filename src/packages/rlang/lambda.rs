//! Formulas as functions: `~ .x + 1`.

use super::mask::Mask;
use super::quosure::Quosure;
use crate::error;
use crate::eval::{Builtin, Call, describe};
use crate::value::{Definition, Formals, Result, Value, sym};

pub const BUILTINS: &[Builtin] =
    &[Builtin::new("as_function(x, env = global_env(), ..., arg = NULL, call = NULL)", |call| {
        call.value("x").and_then(|x| as_function(call, &x))
    })
    .inert(&["env", "arg", "call"])
    .help("The function that a formula such as ~ .x + 1, or a name, stands for.")
    .example("as_function(~ .x + .y)(1, 2)")];

/// A function as it is, the one that a string names, or a formula as a function of `.x` and `.y`.
pub fn as_function(call: &mut Call, x: &Value) -> Result<Value> {
    if x.is_function() {
        return Ok(x.clone());
    } else if let Some(name) = x.as_str() {
        return call.session.function(name.into(), call.env);
    }
    let is_one_sided = x.as_language().is_some_and(|formula| formula.arguments.len() == 1);
    let Some(body) = Quosure::of_formula(x).filter(|_| is_one_sided) else {
        return Err(error!("Can't convert this to a function: it is {}.", describe(x))
            .hint("give a function, or a formula such as ~ .x + 1"));
    };
    let (first, second) = (Value::symbol("..1"), Value::symbol("..2"));
    let formals = Formals::new([
        (sym::DOTS, Value::Missing),
        (".x".into(), first.clone()),
        (".y".into(), second),
        (".".into(), first),
    ]);
    let env = Mask::understanding_quosures(call, &body)?;
    let function = Definition::new(formals, body.expr).close_over(&env);
    Ok(function.with_class(&["rlang_lambda_function", "function"]))
}
