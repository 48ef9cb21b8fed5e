//! Rounding to whole numbers, to decimal places and to significant digits.

use super::complex::part_by_part;
use super::math::{each, each_pair, math};
use crate::eval::{Builtin, Call};
use crate::value::elementwise::map_reusing;
use crate::value::rounding::{round, signif, zapping_decimals};
use crate::value::{Result, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    math("floor(x)", |call| each(call, f64::floor), "Rounds down.", "floor(-1.5)"),
    math("ceiling(x)", |call| each(call, f64::ceil), "Rounds up.", "ceiling(1.2)"),
    math("trunc(x, ...)", |call| each(call, f64::trunc), "Rounds towards zero.", "trunc(-1.5)"),
    math(
        "round(x, digits = 0, ...)",
        |call| to_digits(call, round),
        "Rounds to a number of decimal places. A tie goes to the even digit.",
        "round(3.14159, 2)",
    )
    .watching_dots(),
    math(
        "signif(x, digits = 6)",
        |call| to_digits(call, signif),
        "Rounds to a number of significant digits.",
        "signif(123456, 2)",
    ),
    Builtin::new(
        "zapsmall(x, digits = getOption(\"digits\"), mFUN = function(x, ina) max(abs(x[!ina])), \
         min.d = 0L)",
        zapsmall,
    )
    .help("Rounds so that numbers tiny beside the largest become zero.")
    .example("zapsmall(c(1, 1e-20))"),
];

fn to_digits(call: &mut Call, rule: fn(f64, f64) -> f64) -> Result<Value> {
    if let Some(result) = part_by_part(call)? {
        return Ok(result);
    }
    each_pair(call, ["x", "digits"], rule)
}

fn zapsmall(call: &mut Call) -> Result<Value> {
    let Ok(digits) = call.arg::<f64>("digits") else { bail!("invalid 'digits'") };
    let x: Vector<f64> = call.arg("x")?;
    let largest = match call.given::<Value>("mFUN")? {
        Some(measure) => {
            let missing = call.invoke("is.na", args![x.clone()])?;
            call.apply(&measure, args![x.clone(), missing])?.first().unwrap_or(f64::NAN)
        }
        None => x.iter().fold(0.0, |largest, x| x.abs().max(largest)),
    };
    let decimals = zapping_decimals(largest, digits).max(call.arg("min.d")?);
    Ok(map_reusing(x, |x| round(x, decimals))?.into())
}
