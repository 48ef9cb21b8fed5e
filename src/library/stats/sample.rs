//! Reading observations out of arguments.

use crate::eval::Call;
use crate::value::{Kind, NA_REAL, Result, Value, Vector};

/// The values of `x` that are not NA.
pub fn present(x: &[f64]) -> Vec<f64> {
    let mut kept = x.to_vec();
    kept.retain(|x| !x.is_nan());
    kept
}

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
