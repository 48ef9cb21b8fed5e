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
                // Dispatch sets this only for a method that mentions it.
                Value::Symbol(sym::GENERIC) => survey.assigned.push(sym::GENERIC),
                Value::Language(call)
                    if !matches!(call.name(), Some(sym::FUNCTION | sym::QUOTE | sym::TILDE)) =>
                {
                    survey.has_loop |=
                        matches!(call.name(), Some(sym::FOR | sym::WHILE | sym::REPEAT));
                    survey.note_binding(call);
                    pending.extend(call.operands().rev().chain([&call.function]));
                }
                _ => {}
            }
        }
        survey
    }

    /// Marks a name that `call` binds, so that the code around it does not inline a built-in of
    /// that name.
    fn note_binding(&mut self, call: &Language) {
        let (name, is_local) = match (call.name(), call.operand(0)) {
            (Some(sym::ASSIGN | sym::ASSIGN_EQUALS | sym::FOR), Some(target)) => {
                (assigned_variable(target), true)
            }
            (Some(sym::ASSIGN_OUTER), Some(target)) => (assigned_variable(target), false),
            (Some(sym::ASSIGN_BY_NAME), Some(name @ Value::Texts(_))) => (name.as_symbol(), false),
            _ => return,
        };
        name.into_iter().for_each(Symbol::mark_shadowed);
        self.assigned.extend(name.filter(|_| is_local));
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
        !name.is_shadowed()
            && (is_binary(name)
                || unary(name).is_some()
                || matches!(name, sym::PAREN | sym::INDEX | sym::INDEX_ONE | sym::DOLLAR))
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
