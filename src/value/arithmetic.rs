//! `+ - * / ^ %% %/%` and `:`, without dispatch.

use super::elementwise::{Operand, map_reusing, result_attributes, zip, zip_reusing};
use super::{
    Complex, Element, Error, Kind, NA_INTEGER, Result, Run, Symbol, Value, Vector, Warnings, sym,
};
use crate::linalg::sum::Sum;
use crate::linalg::vectorised;
use crate::system::memory::room_for;
use crate::system::threads::for_each_piece;
use crate::{bail, error};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Modulo,
    Quotient,
}

impl Arithmetic {
    pub fn named(name: Symbol) -> Option<Self> {
        Some(match name {
            sym::PLUS => Self::Add,
            sym::MINUS => Self::Subtract,
            sym::TIMES => Self::Multiply,
            sym::DIVIDE => Self::Divide,
            sym::POWER => Self::Power,
            sym::MODULO => Self::Modulo,
            sym::QUOTIENT => Self::Quotient,
            _ => return None,
        })
    }

    #[inline(always)]
    pub fn keeps_integers(self) -> bool {
        !matches!(self, Self::Divide | Self::Power)
    }

    #[inline(always)]
    pub fn on_reals(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Power => power(a, b),
            Self::Modulo => modulo(a, b),
            Self::Quotient => quotient(a, b),
        }
    }

    /// NA for an NA operand, for overflow and for division by zero.
    #[inline(always)]
    pub fn on_integers(self, a: i32, b: i32) -> i32 {
        let toward_minus_infinity = |remainder: i32| remainder != 0 && (remainder < 0) != (b < 0);
        let result = match self {
            _ if a.is_na() || b.is_na() => None,
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Modulo => {
                a.checked_rem(b).map(|r| if toward_minus_infinity(r) { r + b } else { r })
            }
            Self::Quotient => a.checked_div(b).map(|q| q - i32::from(toward_minus_infinity(a % b))),
            Self::Divide | Self::Power => None,
        };
        result.unwrap_or(NA_INTEGER)
    }

    #[cold]
    fn refusal(self, operand: &Value) -> Error {
        let error = error!("non-numeric argument to binary operator");
        error.hint(match (self, operand.kind()) {
            (Self::Add, Kind::Text) => {
                "join text with paste(), or read numbers from it with as.numeric()"
            }
            (_, Kind::Text) => "this is text; as.numeric() reads numbers from it",
            (_, Kind::List) => "this is a list; take one element with [[ ]], or all with unlist()",
            (Self::Power, _) if operand.is_function() => {
                "this is a function; a transpose is written t(X)"
            }
            _ if operand.is_function() => {
                "this is a function; a variable of that name may not have been made yet"
            }
            _ => "arithmetic needs numbers",
        })
    }

    /// Takes its operands by value, so that a temporary's buffer can hold the result.
    pub fn apply(self, x: Value, y: Value, warnings: &mut Warnings) -> Result<Value> {
        let is_odd =
            |operand: &Value| operand.kind() > Kind::Complex || operand.kind() == Kind::Raw;
        if let Some((position, odd)) = [&x, &y].into_iter().enumerate().find(|it| is_odd(it.1)) {
            return Err(self.refusal(odd).note(position, odd.mode()));
        }
        let attributes = result_attributes(&x, &y, warnings)?;
        let kind = x.kind().max(y.kind());
        let result = if kind == Kind::Complex {
            zip::<Complex, _, _>(&x.coerce()?, &y.coerce()?, self.for_complex()?)?.into()
        } else if self.keeps_integers() && kind <= Kind::Integer {
            Value::from(self.on_integer_vectors(&Operand::of(x)?, &Operand::of(y)?, warnings)?)
        } else {
            self.on_real_vectors(Operand::of(x)?, Operand::of(y)?)?.bare().into()
        };
        Ok(result.with_attributes(attributes))
    }

    fn on_real_vectors(self, x: Operand<f64>, y: Operand<f64>) -> Result<Vector<f64>> {
        // One closure for each cheap operator, so that each loop is compiled to vector code.
        match self {
            Self::Add => zip_reusing(x, y, |a, b| a + b),
            Self::Subtract => zip_reusing(x, y, |a, b| a - b),
            Self::Multiply => zip_reusing(x, y, |a, b| a * b),
            Self::Divide => zip_reusing(x, y, |a, b| a / b),
            Self::Power if y[..] == [2.0] => zip_reusing(x, y, |a, _| a * a),
            Self::Power if y.len() == 1 => {
                let mut powers = x.into_vector();
                raise(powers.make_mut(), y[0]);
                Ok(powers)
            }
            _ => zip_reusing(x, y, move |a, b| self.on_reals(a, b)),
        }
    }

    fn on_integer_vectors(self, x: &[i32], y: &[i32], warnings: &mut Warnings) -> Result<Vec<i32>> {
        let result = match self {
            Self::Add => zip(x, y, |a, b| Self::Add.on_integers(a, b)),
            Self::Subtract => zip(x, y, |a, b| Self::Subtract.on_integers(a, b)),
            _ => zip(x, y, move |a, b| self.on_integers(a, b)),
        }?;
        let overflowed =
            |(i, z): (usize, &i32)| z.is_na() && !x[i % x.len()].is_na() && !y[i % y.len()].is_na();
        if !matches!(self, Self::Modulo | Self::Quotient)
            && result.iter().enumerate().any(overflowed)
        {
            warnings.push("NAs produced by integer overflow".into());
        }
        Ok(result)
    }
}

fn is_small_whole(exponent: f64) -> bool {
    (3.0..=10.0).contains(&exponent) && exponent == f64::from(exponent as u8)
}

/// Whether a small power can neither overflow nor lose digits to underflow.
#[inline(always)]
fn is_moderate(base: f64) -> bool {
    (1e-28..1e28).contains(&base.abs())
}

/// Carried in two doubles, this is as exact as `pow`, and several times quicker.
#[inline(always)]
fn whole_power(base: f64, exponent: u8) -> f64 {
    let mut product = Sum::of(base);
    for _ in 1..exponent {
        product = product.times(base);
    }
    product.high + product.low
}

/// [`power`] of each, in place.
pub fn raise(bases: &mut [f64], exponent: f64) {
    for_each_piece(bases, &|_, piece| {
        vectorised(
            #[inline(always)]
            || {
                for base in piece {
                    *base = power(*base, exponent);
                }
            },
        )
    });
}

#[inline(always)]
pub fn power(base: f64, exponent: f64) -> f64 {
    match (base, exponent) {
        (_, 1.0) => base,
        (_, 2.0) => base * base,
        _ if is_small_whole(exponent) && is_moderate(base) => whole_power(base, exponent as u8),
        (1.0, _) | (_, 0.0) => 1.0,
        _ if base.is_nan() || exponent.is_nan() => base + exponent,
        _ if base < 0.0 && (exponent.is_infinite() || exponent.fract() != 0.0) => f64::NAN,
        _ => base.powf(exponent),
    }
}

/// The remainder, which has the sign of the divisor.
#[inline]
fn modulo(a: f64, b: f64) -> f64 {
    // Integer division is several times quicker than `fmod`, and is the usual case.
    let (whole_a, whole_b) = (a as i64, b as i64);
    let exact = whole_b > 0 && whole_a as f64 == a && whole_b as f64 == b && a.abs().max(b) < 9e15;
    let remainder = if exact { (whole_a % whole_b) as f64 } else { a % b };
    if remainder != 0.0 && (remainder < 0.0) != (b < 0.0) { remainder + b } else { remainder + 0.0 }
}

/// The quotient that goes with [`modulo`].
#[inline]
fn quotient(a: f64, b: f64) -> f64 {
    match a / b {
        ratio if !ratio.is_finite() || ratio.abs() > 4e15 => ratio,
        _ if b.is_infinite() && a != 0.0 && (a < 0.0) != (b < 0.0) => -1.0,
        _ if b.is_infinite() => 0.0,
        _ => ((a - modulo(a, b)) / b).round(),
    }
}

/// Unary `-` or `+`.
pub fn signed(x: Value, negate: bool) -> Result<Value> {
    Ok(match x.kind() {
        Kind::Real if negate => map_reusing(x.into_vector::<f64>()?, |a| -a)?.into(),
        Kind::Logical | Kind::Integer if negate => {
            map_reusing(x.into_vector::<i32>()?, i32::wrapping_neg)?.into()
        }
        Kind::Complex if negate => map_reusing(x.into_vector::<Complex>()?, |z| -z)?.into(),
        Kind::Logical | Kind::Integer | Kind::Real | Kind::Complex => {
            x.clone().coerce_to(x.kind().max(Kind::Integer))?
        }
        _ => bail!("invalid argument to unary operator"),
    })
}

/// `from:to`.
pub fn range(from: &Value, to: &Value, warnings: &mut Warnings) -> Result<Value> {
    let mut end = |value: &Value| match value.first::<f64>() {
        _ if value.is_empty() => bail!("argument of length 0"),
        Some(x) if !x.is_nan() => {
            warnings.extend((value.len() > 1).then(|| {
                format!("numerical expression has {} elements: only the first used", value.len())
            }));
            Ok(x)
        }
        _ if value.kind() == Kind::Text => Err(error!("NA/NaN argument")
            .hint("a:b counts from one number to another; to name values, write list(a = 1)")),
        _ => bail!("NA/NaN argument"),
    };
    stepping_by_one(end(from)?, end(to)?)
}

/// R's allowance, in steps, for the end of a sequence that rounding left just short.
pub const RANGE_FUZZ: f64 = 1e-10;

/// From `from` towards `to` in steps of one: integers if they can be, and then deferred.
pub fn stepping_by_one(from: f64, to: f64) -> Result<Value> {
    // Fitted to R's output: `:` allows more than `seq` with a step does.
    let steps = ((to - from).abs() + f64::from(f32::EPSILON)).floor();
    if !steps.is_finite() {
        bail!("result would be too long a vector");
    }
    let (length, step) = ((steps as usize).saturating_add(1), if to < from { -1.0 } else { 1.0 });
    let is_integer = |x: f64| f64::from_integer(i32::from_real(x)) == x;
    if is_integer(from) && is_integer(from + step * steps) {
        room_for::<i32>(length)?;
        let run = Run { first: from as i32, descending: to < from, ..Run::up_to(length) };
        return Ok(if length == 1 {
            run.first.into()
        } else {
            Value::Integers(Vector::from_run(run))
        });
    }
    room_for::<f64>(length)?;
    Ok((0..length).map(|i| from + step * i as f64).collect())
}
