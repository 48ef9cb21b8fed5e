//! Arguments such as `n - 1`, which cost less to work out than to promise.

use super::compile::Scope;
use super::scalars::Number;
use crate::value::Value;
use crate::value::arithmetic::Arithmetic;

/// An argument that can be worked out at once if its variables hold plain numbers.
pub enum Quick {
    Just(Atom),
    Arithmetic(Arithmetic, Atom, Atom),
}

pub enum Atom {
    Number(Value),
    Slot(usize),
}

impl Quick {
    pub fn of(expr: &Value, scope: Scope) -> Option<Self> {
        let atom = |expr: &Value| match expr {
            Value::Real(_) | Value::Integer(_) => Some(Atom::Number(expr.clone())),
            Value::Symbol(name) => scope.layout.slot(*name).map(Atom::Slot),
            _ => None,
        };
        let Value::Language(call) = expr else { return atom(expr).map(Self::Just) };
        let operator = Arithmetic::named(call.name()?).filter(|_| call.arguments.len() == 2)?;
        Some(Self::Arithmetic(operator, atom(call.operand(0)?)?, atom(call.operand(1)?)?))
    }

    #[inline(always)]
    pub fn number(&self, slots: &[Option<Value>]) -> Option<Number> {
        match self {
            Self::Arithmetic(operator, left, right) => {
                Number::of(*operator, left.value(slots)?, right.value(slots)?)
            }
            Self::Just(atom) => match *atom.value(slots)? {
                Value::Real(x) => Some(Number::Real(x)),
                Value::Integer(x) => Some(Number::Integer(x)),
                _ => None,
            },
        }
    }

    /// Like [`Self::number`], but a variable may hold anything that is at hand.
    #[inline(always)]
    pub fn value(&self, slots: &[Option<Value>]) -> Option<Value> {
        match self {
            Self::Just(atom) => atom.value(slots).cloned(),
            Self::Arithmetic(..) => Some(match self.number(slots)? {
                Number::Real(x) => Value::Real(x),
                Number::Integer(x) => Value::Integer(x),
                Number::Logical(x) => Value::Logical(x),
            }),
        }
    }
}

impl Atom {
    #[inline(always)]
    fn value<'a>(&'a self, slots: &'a [Option<Value>]) -> Option<&'a Value> {
        match self {
            Self::Number(number) => Some(number),
            Self::Slot(slot) => slots.get(*slot)?.as_ref()?.at_hand(),
        }
    }
}
