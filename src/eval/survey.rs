//! What the compiler can tell about code by looking at it.

use super::code::Unary;
use crate::system::with_stack;
use crate::value::arithmetic::Arithmetic;
use crate::value::compare::Comparison;
use crate::value::{Language, Symbol, Value, sym};

/// What a look through some code finds, leaving out the functions that it defines.
#[derive(Default)]
pub struct Survey {
    /// The names that need slots.
    pub assigned: Vec<Symbol>,
    pub has_loop: bool,
}

impl Survey {
    pub fn of<'v>(exprs: impl IntoIterator<Item = &'v Value>) -> Self {
        let mut survey = Self::default();
        let mut pending: Vec<&Value> = exprs.into_iter().collect();
        while let Some(expr) = pending.pop() {
            match expr {
                // Dispatch sets these only for a method that mentions them.
                Value::Symbol(name @ (sym::GENERIC | sym::METHOD)) => survey.assigned.push(*name),
                Value::Language(call)
                    if !matches!(call.name(), Some(sym::FUNCTION | sym::QUOTE | sym::TILDE)) =>
                {
                    survey.has_loop |=
                        matches!(call.name(), Some(sym::FOR | sym::WHILE | sym::REPEAT));
                    if matches!(call.name(), Some(sym::ASSIGN | sym::ASSIGN_EQUALS | sym::FOR)) {
                        survey.assigned.extend(call.operand(0).and_then(assigned_variable));
                    }
                    pending.extend(call.operands().rev().chain([&call.function]));
                }
                _ => {}
            }
        }
        survey
    }
}

/// The `x` of a target such as `names(x$a)[2]`.
pub fn assigned_variable(mut target: &Value) -> Option<Symbol> {
    while let Value::Language(call) = target {
        target = call.operand(0)?;
    }
    target.as_symbol()
}

pub fn is_inline_constant(expr: &Value) -> bool {
    matches!(
        expr,
        Value::Null | Value::Missing | Value::Logical(_) | Value::Integer(_) | Value::Real(_)
    )
}

pub fn has_plain_arguments(call: &Language) -> bool {
    call.arguments.iter().all(|argument| {
        argument.name.is_none() && !matches!(argument.value, Value::Symbol(sym::DOTS))
    })
}

/// Whether evaluating `expr` assigns to no variable.
pub fn is_pure(expr: &Value) -> bool {
    let Value::Language(call) = expr else { return true };
    let harmless = |name: Symbol| {
        is_binary(name)
            || unary(name).is_some()
            || matches!(name, sym::PAREN | sym::INDEX | sym::INDEX_ONE | sym::DOLLAR)
    };
    call.name().is_some_and(harmless) && with_stack(|| call.operands().all(is_pure))
}

pub fn unary(name: Symbol) -> Option<Unary> {
    Some(match name {
        sym::MINUS => Unary::Negate,
        sym::NOT => Unary::Not,
        sym::LENGTH => Unary::Length,
        sym::SQRT => Unary::Sqrt,
        sym::ABS => Unary::Abs,
        sym::EXP => Unary::Exp,
        sym::LOG => Unary::Log,
        sym::FLOOR => Unary::Floor,
        _ => return None,
    })
}

pub fn is_binary(name: Symbol) -> bool {
    name == sym::COLON || Arithmetic::named(name).is_some() || Comparison::named(name).is_some()
}
