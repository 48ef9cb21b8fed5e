//! Reading observations out of arguments, and the parts that results have in common.

use crate::eval::{Call, component};
use crate::stats::missing::present;
use crate::value::{Kind, Language, NA_REAL, Result, Value, Vector};
use crate::{args, bail};

/// R's `as.double`, with its warning about text that is no number.
pub fn as_numbers(call: &mut Call, x: &Value) -> Result<Vector<f64>> {
    let numbers = x.coerce::<f64>()?;
    if x.kind() >= Kind::Text
        && numbers.iter().zip(x.missing_mask()).any(|(x, was_missing)| x.is_nan() && !was_missing)
    {
        call.warn("NAs introduced by coercion")?;
    }
    Ok(numbers)
}

/// A copy of `x` to reorder, without NA if `na.rm` says so. `None` if an NA remains.
pub fn complete(call: &mut Call, x: &Value) -> Result<Option<Vec<f64>>> {
    let x = as_numbers(call, x)?;
    let kept = present(&x);
    Ok((kept.len() == x.len() || call.arg("na.rm")?).then_some(kept))
}

/// NA in place of NaN, for a statistic that too few observations leave undefined.
pub fn or_na(x: f64) -> f64 {
    if x.is_nan() { NA_REAL } else { x }
}

/// The coordinates in the arguments `x` and `y`, in any form that `plot` takes.
pub fn coordinates(call: &mut Call) -> Result<(Vector<f64>, Vector<f64>)> {
    let (mut x, mut y) = (call.value("x")?, call.optional::<Value>("y")?.unwrap_or_default());
    if y.is_null() && x.is_atomic() && x.column_count() == 1 && !x.inherits("ts") {
        (x, y) = (Vector::<f64>::counting(x.len()).into(), x);
    } else if y.is_null() {
        let both = call.invoke("xy.coords", args![x])?;
        (x, y) = (component(&both, "x")?, component(&both, "y")?);
    }
    if x.len() != y.len() {
        bail!("'x' and 'y' lengths differ");
    }
    Ok((as_numbers(call, &x)?.bare(), as_numbers(call, &y)?.bare()))
}

/// The list of `x` and `y` that `lines` draws.
pub fn curve(x: impl Into<Value>, y: impl Into<Value>) -> Value {
    Value::record([("x", x.into()), ("y", y.into())])
}

/// The matched call under the method's own name, as R records it: `density.default(x = x)`.
pub fn method_call(call: &Call) -> Result<Value> {
    Ok(Language::new(Value::symbol(call.name()), call.matched()?.arguments.clone()).into())
}

/// Prints the call that made a result, under its heading.
pub fn show_call(call: &mut Call, result: &Value) -> Result<()> {
    call.write("Call:\n")?;
    call.print(&component(result, "call")?)
}
