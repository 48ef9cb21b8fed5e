//! R's `identical`.

use super::group::Keyed;
use super::{Attributes, Kind, Value};
use crate::system::with_stack;
use crate::with_element;
use std::rc::Rc;

impl Value {
    pub fn identical(&self, other: &Value) -> bool {
        with_stack(|| {
            self.same_contents(other) && same_attributes(self.attributes(), other.attributes())
        })
    }

    fn same_contents(&self, other: &Value) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) | (Self::Missing, Self::Missing) => true,
            (Self::Symbol(a), Self::Symbol(b)) => a == b,
            (Self::Builtin(a), Self::Builtin(b)) => a == b,
            (Self::Environment(a), Self::Environment(b)) => a == b,
            (Self::Language(a), Self::Language(b)) => {
                Rc::ptr_eq(a, b)
                    || a.function.identical(&b.function)
                        && a.arguments.len() == b.arguments.len()
                        && a.arguments
                            .iter()
                            .zip(&b.arguments)
                            .all(|(a, b)| a.name == b.name && a.value.identical(&b.value))
            }
            (Self::Closure(a), Self::Closure(b)) => {
                let (first, second) = (&a.definition, &b.definition);
                a.env == b.env
                    && first.body.identical(&second.body)
                    && first.formals.to_list().identical(&second.formals.to_list())
            }
            _ if self.kind() == Kind::Other
                || self.type_name() != other.type_name()
                || self.len() != other.len() =>
            {
                false
            }
            _ => with_element!(self.kind(), T => same_elements::<T>(self, other), _ => false),
        }
    }
}

fn same_elements<T: Keyed>(a: &Value, b: &Value) -> bool {
    let (a, b) = (a.elements::<T>().unwrap_or_default(), b.elements::<T>().unwrap_or_default());
    std::ptr::eq(a, b) || a.iter().zip(b).all(|(a, b)| a.key() == b.key())
}

fn same_attributes(a: &Attributes, b: &Attributes) -> bool {
    a.iter().count() == b.iter().count()
        && a.iter().all(|(name, value)| b.get(name).is_some_and(|other| value.identical(other)))
}
