//! Arguments as Rust types. Each conversion, and its error, is written only here.

use crate::error;
use crate::print::deparse::one_line;
use crate::value::elementwise::describe_shape;
use crate::value::{
    DataFrame, Element, Env, Error, Factor, Kind, Logical, Matrix, Result, Symbol, Text, Value,
    Vector,
};

pub trait FromValue: Sized {
    /// What would have been accepted, to finish "x must be ...".
    const EXPECTED: &'static str;

    fn from_value(value: &Value) -> Option<Self>;

    /// Why a value that looks like what is expected will not do.
    fn objection(_: &Value) -> Option<Error> {
        None
    }
}

#[inline]
pub fn converted<T: FromValue>(value: Value, name: &str) -> Result<T> {
    T::from_value(&value)
        .ok_or_else(|| T::objection(&value).unwrap_or_else(|| invalid(&value, name, T::EXPECTED)))
}

#[cold]
fn invalid(value: &Value, name: &str, expected: &str) -> Error {
    error!("invalid '{name}' argument")
        .hint(format!("{name} must be {expected}, and is {}", describe(value)))
}

/// A few words on what a value is, for a hint.
pub fn describe(value: &Value) -> String {
    match value {
        Value::Null => "NULL".into(),
        _ if value.is_object() => format!("of class {}", value.class()[0]),
        _ if value.kind() == Kind::Other => format!("a {}", value.mode()),
        _ if value.is_atomic() && value.len() == 1 => one_line(&value.clone().bare()),
        _ if value.dim().is_some() => format!("a {} {} array", describe_shape(value), value.mode()),
        _ if value.kind() == Kind::List => format!("a list of {}", describe_shape(value)),
        _ => format!("a {} vector of {}", value.mode(), describe_shape(value)),
    }
}

macro_rules! conversions {
    ($($type:ty, $expected:literal, |$value:ident| $convert:expr;)*) => {$(
        impl FromValue for $type {
            const EXPECTED: &'static str = $expected;

            #[inline]
            fn from_value($value: &Value) -> Option<Self> {
                $convert
            }
        }
    )*};
}

conversions! {
    Value, "any value", |value| Some(value.clone());
    bool, "TRUE or FALSE", |value| value.first::<Logical>()?.get();
    Logical, "TRUE, FALSE or NA", |value| value.first();
    f64, "one number", |value| value.first().filter(|_| value.len() == 1 && value.is_number_like());
    i32, "a whole number", |value| value.first().filter(|whole: &i32| value.len() == 1 && !whole.is_na());
    usize, "a count, zero or more", |value| value.first().filter(|x: &f64| value.len() == 1 && x.is_finite() && *x >= 0.0).map(|x| x as usize);
    Text, "a string", |value| Factor::spelled_out(value.clone()).first();
    String, "a string", |value| value.elements::<Text>()?.first()?.get().map(Into::into);
    Symbol, "a name", |value| value.as_symbol().filter(|name| !name.name().is_empty());
    Env, "an environment", |value| if let Value::Environment(env) = value { Some(env.clone()) } else { None };
    Vector<Logical>, "logical", |value| value.coerce().ok().filter(|_| value.kind() <= Kind::Real);
    Vector<i32>, "whole numbers", |value| numbers(value);
    Vector<f64>, "numeric", |value| numbers(value);
    Vector<Text>, "text", |value| Factor::spelled_out(value.clone()).into_vector().ok();
    Vector<Value>, "a list or a vector", |value| value.coerce().ok().filter(|_| value.kind() != Kind::Other);
    Factor, "a factor or a vector", |value| Factor::of(value).ok();
    DataFrame, "a data frame", |value| DataFrame::view(value);
    Matrix, "a numeric matrix", |value| {
        let is_numeric = DataFrame::view(value).map_or(value.is_number_like(), |frame| frame.columns().iter().all(Value::is_number_like));
        is_numeric.then(|| Matrix::of(value).ok())?
    };
}

/// Text and factors are refused: taking them as numbers is nearly always a mistake.
fn numbers<T: Element>(value: &Value) -> Option<Vector<T>> {
    (value.is_null() || value.is_number_like()).then(|| value.coerce().ok())?
}

/// A component of a result, which a user may have edited.
pub fn component<T: FromValue>(object: &Value, name: &str) -> Result<T> {
    let found = object.field(name).and_then(T::from_value);
    found.ok_or_else(|| error!("the component '{name}' is missing, or is not {}", T::EXPECTED))
}
