//! Mathematical functions of each element.

use super::complex::each_complex;
use crate::eval::{Builtin, Call, describe};
use crate::value::elementwise::{common_length, map_reusing, zip_reusing};
use crate::value::{Complex, Element, Kind, Result, Value, Vector};
use crate::{args, error};
use std::f64::consts::PI;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// A member of the group "Math".
pub const fn math(
    signature: &'static str,
    function: fn(&mut Call) -> Result<Value>,
    help: &'static str,
    example: &'static str,
) -> Builtin {
    Builtin::new(signature, function).in_group("Math").help(help).example(example)
}

pub const BUILTINS: &[Builtin] = &[
    math("abs(x)", abs, "The absolute value.", "abs(-2)"),
    math("sign(x)", |call| each(call, sign), "-1, 0 or 1, by the sign.", "sign(c(-2, 0, 3))"),
    math(
        "sqrt(x)",
        |call| each_or_complex(call, f64::sqrt, Complex::sqrt),
        "The square root.",
        "sqrt(2)",
    ),
    math("exp(x)", |call| each_or_complex(call, f64::exp, Complex::exp), "e to a power.", "exp(1)"),
    math(
        "expm1(x)",
        |call| each(call, f64::exp_m1),
        "exp(x) - 1, accurate near 0.",
        "expm1(1e-20)",
    ),
    math("log(x, base = exp(1))", log, "The logarithm, natural by default.", "log(8, base = 2)"),
    math("logb(x, base = exp(1))", log, "Another name for log.", "logb(8, 2)"),
    math(
        "log2(x)",
        |call| each_or_complex(call, f64::log2, Complex::log2),
        "The logarithm to base 2.",
        "log2(8)",
    ),
    math(
        "log10(x)",
        |call| each_or_complex(call, f64::log10, Complex::log10),
        "The logarithm to base 10.",
        "log10(1000)",
    ),
    math("log1p(x)", |call| each(call, f64::ln_1p), "log(1 + x), accurate near 0.", "log1p(1e-20)"),
    math(
        "sin(x)",
        |call| each_or_complex(call, f64::sin, Complex::sin),
        "The sine of radians.",
        "sin(1)",
    ),
    math(
        "cos(x)",
        |call| each_or_complex(call, f64::cos, Complex::cos),
        "The cosine of radians.",
        "cos(1)",
    ),
    math(
        "tan(x)",
        |call| each_or_complex(call, f64::tan, Complex::tan),
        "The tangent of radians.",
        "tan(1)",
    ),
    math("sinpi(x)", |call| each(call, sin_pi), "sin(pi * x), exact at halves.", "sinpi(1)"),
    math("cospi(x)", |call| each(call, cos_pi), "cos(pi * x), exact at halves.", "cospi(0.5)"),
    math("tanpi(x)", |call| each(call, tan_pi), "tan(pi * x), exact at quarters.", "tanpi(0.25)"),
    math(
        "asin(x)",
        |call| each_or_complex(call, f64::asin, Complex::asin),
        "The inverse of sin.",
        "asin(1)",
    ),
    math(
        "acos(x)",
        |call| each_or_complex(call, f64::acos, Complex::acos),
        "The inverse of cos.",
        "acos(0)",
    ),
    math(
        "atan(x)",
        |call| each_or_complex(call, f64::atan, Complex::atan),
        "The inverse of tan.",
        "atan(1)",
    ),
    math(
        "sinh(x)",
        |call| each_or_complex(call, f64::sinh, Complex::sinh),
        "The hyperbolic sine.",
        "sinh(1)",
    ),
    math(
        "cosh(x)",
        |call| each_or_complex(call, f64::cosh, Complex::cosh),
        "The hyperbolic cosine.",
        "cosh(1)",
    ),
    math(
        "tanh(x)",
        |call| each_or_complex(call, f64::tanh, Complex::tanh),
        "The hyperbolic tangent.",
        "tanh(1)",
    ),
    math(
        "asinh(x)",
        |call| each_or_complex(call, libm::asinh, Complex::asinh),
        "The inverse of sinh.",
        "asinh(1)",
    ),
    math(
        "acosh(x)",
        |call| each_or_complex(call, libm::acosh, Complex::acosh),
        "The inverse of cosh.",
        "acosh(2)",
    ),
    math(
        "atanh(x)",
        |call| each_or_complex(call, libm::atanh, Complex::atanh),
        "The inverse of tanh: Fisher's z.",
        "atanh(0.5)",
    ),
    Builtin::new("atan2(y, x)", |call| each_pair(call, ["y", "x"], f64::atan2))
        .help("The angle from the x axis to the point (x, y).")
        .example("atan2(1, -1)"),
];

/// An argument as doubles, moved out of the call so that its buffer can hold the result.
pub fn operand(call: &mut Call, name: &str) -> Result<Vector<f64>> {
    let x = call.take(name)?;
    if !x.is_number_like() {
        return Err(error!("non-numeric argument to mathematical function")
            .hint(format!("{name} is {}", describe(&x))));
    }
    x.into_vector()
}

/// Notes, from any thread, that numbers gave NaN.
#[derive(Default)]
struct NanWatch(AtomicBool);

impl NanWatch {
    /// `result`, unless it is NaN because one of the `operands` was missing: then that operand.
    #[inline]
    fn see(&self, result: f64, operands: [f64; 2]) -> f64 {
        if !result.is_nan() {
            return result;
        }
        operands.into_iter().find(|x| x.is_nan()).unwrap_or_else(|| {
            self.0.store(true, Relaxed);
            result
        })
    }

    fn report(self, call: &mut Call) -> Result<()> {
        if self.0.into_inner() { call.warn("NaNs produced") } else { Ok(()) }
    }
}

/// An argument that is one bare number, which needs no vector.
#[inline]
fn scalar(call: &mut Call, name: &str) -> Result<Option<f64>> {
    Ok(match call.value(name)? {
        Value::Real(x) => Some(x),
        Value::Integer(x) => Some(f64::from_integer(x)),
        _ => None,
    })
}

/// `f` of each element of `x`. NA stays NA, and a new NaN is warned of.
pub fn each(call: &mut Call, f: impl Fn(f64) -> f64 + Sync) -> Result<Value> {
    let watch = NanWatch::default();
    let watched = |x: f64| watch.see(f(x), [x, x]);
    let result = match scalar(call, "x")? {
        Some(x) => watched(x).into(),
        None => map_reusing(operand(call, "x")?, watched)?.into(),
    };
    watch.report(call).map(|()| result)
}

/// Like [`each`], for a function that complex numbers have too.
fn each_or_complex(
    call: &mut Call,
    f: impl Fn(f64) -> f64 + Sync,
    on_complex: fn(Complex) -> Complex,
) -> Result<Value> {
    if call.has_argument_of_kind(Kind::Complex) {
        return each_complex(&call.value("x")?.into_vector()?, on_complex);
    }
    each(call, f)
}

/// Like [`each`], for two arguments that are recycled together.
pub fn each_pair(call: &mut Call, names: [&str; 2], f: fn(f64, f64) -> f64) -> Result<Value> {
    let watch = NanWatch::default();
    let watched = |x: f64, y: f64| {
        watch.see(if x.is_nan() || y.is_nan() { f64::NAN } else { f(x, y) }, [x, y])
    };
    let result = if let (Some(x), Some(y)) = (scalar(call, names[0])?, scalar(call, names[1])?) {
        watched(x, y).into()
    } else {
        let (x, y) = (operand(call, names[0])?, operand(call, names[1])?);
        let is_whole = common_length([x.len(), y.len()]) == x.len();
        let attributes = if is_whole { &x } else { &y }.attributes().clone();
        zip_reusing(x, y, watched)?.with_attributes(attributes).into()
    };
    watch.report(call).map(|()| result)
}

fn abs(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if x.is_number_like() && x.kind() < Kind::Real {
        return Ok(map_reusing(x.into_vector()?, i32::wrapping_abs)?.into());
    } else if let Value::Complexes(z) = &x {
        return each_complex(z, Complex::norm);
    }
    drop(x);
    Ok(map_reusing(operand(call, "x")?, f64::abs)?.into())
}

fn sign(x: f64) -> f64 {
    if x == 0.0 { 0.0 } else { x.signum() }
}

fn log(call: &mut Call) -> Result<Value> {
    if !call.supplied("base") {
        return each_or_complex(call, f64::ln, Complex::ln);
    } else if call.has_argument_of_kind(Kind::Complex) {
        let logarithm = |x: Value| each_complex(&x.into_vector()?, Complex::ln);
        let ratio = args![logarithm(call.value("x")?)?, logarithm(call.value("base")?)?];
        return call.invoke("/", ratio);
    }
    each_pair(call, ["x", "base"], |x, base| match base {
        10.0 => x.log10(),
        2.0 => x.log2(),
        _ => x.ln() / base.ln(),
    })
}

fn sin_pi(x: f64) -> f64 {
    match x % 2.0 {
        x if x.fract() == 0.0 => 0.0,
        x if x.abs() > 1.0 => (PI * (x - 2.0f64.copysign(x))).sin(),
        x => (PI * x).sin(),
    }
}

fn cos_pi(x: f64) -> f64 {
    if x.abs().fract() == 0.5 { 0.0 } else { (PI * (x.abs() % 2.0)).cos() }
}

fn tan_pi(x: f64) -> f64 {
    match x - x.round() {
        0.5 | -0.5 => f64::NAN,
        x @ (0.25 | -0.25) => x.signum(),
        x => (PI * x).tan(),
    }
}
