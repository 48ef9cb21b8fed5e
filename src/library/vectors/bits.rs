//! Integers as 32 bits.

use crate::eval::{Builtin, Call};
use crate::value::elementwise::{map, zip};
use crate::value::{Element, NA_INTEGER, Result, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("bitwAnd(a, b)", |call| pairwise(call, "b", |a, b| Some(a & b)))
        .help("The bits that are set in both.")
        .example("bitwAnd(12L, 10L)"),
    Builtin::new("bitwOr(a, b)", |call| pairwise(call, "b", |a, b| Some(a | b)))
        .help("The bits that are set in either.")
        .example("bitwOr(12L, 10L)"),
    Builtin::new("bitwXor(a, b)", |call| pairwise(call, "b", |a, b| Some(a ^ b)))
        .help("The bits that are set in just one.")
        .example("bitwXor(12L, 10L)"),
    Builtin::new("bitwShiftL(a, n)", |call| pairwise(call, "n", u32::checked_shl))
        .help("The bits moved n places to the left.")
        .example("bitwShiftL(1L, 4L)"),
    Builtin::new("bitwShiftR(a, n)", |call| pairwise(call, "n", u32::checked_shr))
        .help("The bits moved n places to the right.")
        .example("bitwShiftR(16L, 2L)"),
    Builtin::new("bitwNot(a)", |call| {
        Ok(map(&call.arg::<Vector<i32>>("a")?, |a| if a.is_na() { a } else { !a })?.into())
    })
    .help("Every bit flipped.")
    .example("bitwNot(0L)"),
];

fn pairwise(call: &mut Call, second: &str, f: fn(u32, u32) -> Option<u32>) -> Result<Value> {
    let (a, b): (Vector<i32>, Vector<i32>) = (call.arg("a")?, call.arg(second)?);
    let on_bits = |a: i32, b: i32| {
        f(a as u32, b as u32)
            .filter(|_| !a.is_na() && !b.is_na())
            .map_or(NA_INTEGER, |bits| bits as i32)
    };
    Ok(zip(&a, &b, on_bits)?.into())
}
