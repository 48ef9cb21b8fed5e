//! Comparisons and the logical operators, without dispatch.

use super::elementwise::{
    Operand, Plain, common_length, map_reusing, result_attributes, zip, zip_reusing,
};
use super::{Complex, Element, Kind, Logical, Result, Symbol, Text, Value, Warnings, order, sym};
use crate::bail;
use std::cmp::Ordering;
use std::ops::{BitAnd, BitOr};

/// Each is the set of outcomes in which it holds: 1 for less, 2 for equal and 4 for greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Less = 1,
    Equal = 2,
    AtMost = 3,
    Greater = 4,
    Unequal = 5,
    AtLeast = 6,
}

impl Comparison {
    pub fn named(name: Symbol) -> Option<Self> {
        Some(match name {
            sym::EQUAL => Self::Equal,
            sym::UNEQUAL => Self::Unequal,
            sym::LESS => Self::Less,
            sym::GREATER => Self::Greater,
            sym::AT_MOST => Self::AtMost,
            sym::AT_LEAST => Self::AtLeast,
            _ => return None,
        })
    }

    #[inline(always)]
    pub fn holds<T: PartialOrd>(self, a: T, b: T) -> bool {
        match self {
            Self::Equal => a == b,
            Self::Unequal => a != b,
            Self::Less => a < b,
            Self::Greater => a > b,
            Self::AtMost => a <= b,
            Self::AtLeast => a >= b,
        }
    }

    /// `None` for NA. Unlike [`Self::holds`], this takes no branch on the operator.
    #[inline(always)]
    pub fn on_reals(self, a: f64, b: f64) -> Option<bool> {
        let outcome = u8::from(a < b) | u8::from(a == b) << 1 | u8::from(a > b) << 2;
        (outcome != 0).then_some(outcome & self as u8 != 0)
    }

    #[inline(always)]
    fn on_numbers<T: Element + PartialOrd>(self, a: T, b: T) -> Logical {
        if a.is_na() | b.is_na() { Logical::Na } else { self.holds(a, b).into() }
    }

    pub fn apply(self, x: &Value, y: &Value, warnings: &mut Warnings) -> Result<Value> {
        let attributes = result_attributes(x, y, warnings)?.shape();
        let result =
            match comparable_kind(x)?.max(comparable_kind(y)?) {
                Kind::Text => self.on_texts(&x.coerce()?, &y.coerce()?),
                Kind::Complex => self.on_complex_vectors(&x.coerce()?, &y.coerce()?)?,
                Kind::Real => self
                    .on_number_vectors::<f64>(&Operand::of(x.clone())?, &Operand::of(y.clone())?)?,
                _ => self
                    .on_number_vectors::<i32>(&Operand::of(x.clone())?, &Operand::of(y.clone())?)?,
            };
        Ok(Value::from(result).with_attributes(attributes))
    }

    fn on_number_vectors<T: Plain + PartialOrd>(self, x: &[T], y: &[T]) -> Result<Vec<Logical>> {
        // One closure for each loop, so that it is compiled to vector code.
        match self {
            Self::Equal => zip(x, y, |a, b| Self::Equal.on_numbers(a, b)),
            Self::Unequal => zip(x, y, |a, b| Self::Unequal.on_numbers(a, b)),
            Self::Less => zip(x, y, |a, b| Self::Less.on_numbers(a, b)),
            Self::AtMost => zip(x, y, |a, b| Self::AtMost.on_numbers(a, b)),
            Self::Greater => Self::Less.on_number_vectors(y, x),
            Self::AtLeast => Self::AtMost.on_number_vectors(y, x),
        }
    }

    fn on_complex_vectors(self, x: &[Complex], y: &[Complex]) -> Result<Vec<Logical>> {
        if !matches!(self, Self::Equal | Self::Unequal) {
            bail!("invalid comparison with complex values");
        }
        zip(x, y, |a, b| (!a.is_nan() && !b.is_nan()).then_some(self.holds(a == b, true)).into())
    }

    #[inline]
    pub fn on_text(self, a: &Text, b: &Text) -> Logical {
        let compare = |(a, b)| match self {
            Self::Equal | Self::Unequal => (a == b) == (self == Self::Equal),
            _ => self.holds(order::collate(a, b), Ordering::Equal),
        };
        a.get().zip(b.get()).map(compare).into()
    }

    fn on_texts(self, x: &[Text], y: &[Text]) -> Vec<Logical> {
        x.iter()
            .cycle()
            .zip(y.iter().cycle())
            .take(common_length([x.len(), y.len()]))
            .map(|(a, b)| self.on_text(a, b))
            .collect()
    }
}

fn comparable_kind(x: &Value) -> Result<Kind> {
    match x.elements::<Value>() {
        None => Ok(x.kind()),
        Some(list)
            if list
                .iter()
                .all(|element| element.len() == 1 && element.first::<Text>().is_some()) =>
        {
            Ok(list
                .iter()
                .map(|element| element.kind().min(Kind::Text))
                .max()
                .unwrap_or(Kind::Null))
        }
        Some(_) => bail!("comparison of these types is not implemented"),
    }
}

/// `&` or `|`, as [`Logical::and`] or [`Logical::or`].
pub fn connect(
    x: Value,
    y: Value,
    connective: impl Fn(Logical, Logical) -> Logical + Sync,
    warnings: &mut Warnings,
) -> Result<Value> {
    if x.kind().max(y.kind()) > Kind::Complex || (x.kind() == Kind::Raw) != (y.kind() == Kind::Raw)
    {
        bail!("operations are possible only for numeric, logical or complex types");
    }
    let attributes = result_attributes(&x, &y, warnings)?.shape();
    if let (Value::Raws(x), Value::Raws(y)) = (&x, &y) {
        let is_or = connective(Logical::True, Logical::False).is_true();
        let bytes = zip(x, y, if is_or { u8::bitor } else { u8::bitand })?;
        return Ok(Value::from(bytes).with_attributes(attributes));
    }
    Ok(zip_reusing(Operand::of(x)?, Operand::of(y)?, connective)?
        .with_attributes(attributes)
        .into())
}

/// `!`.
pub fn negate(x: Value) -> Result<Value> {
    if x.is_null() || x.kind() > Kind::Complex && !x.is_empty() {
        bail!("invalid argument type");
    } else if let Value::Raws(bytes) = x {
        return Ok(map_reusing(bytes, |byte| !byte)?.into());
    }
    let attributes =
        if x.kind() == Kind::Logical { x.attributes().clone() } else { x.attributes().shape() };
    Ok(map_reusing(x.into_vector::<Logical>()?, |a| !a)?.with_attributes(attributes).into())
}
