//! Repeating, reversing and splicing a vector's elements.

use super::sequences::first_number;
use crate::eval::{Builtin, Call};
use crate::system::memory::allocate;
use crate::value::subscript::{Positions, counted_from_one};
use crate::value::{Factor, Kind, Result, Value, Vector};
use crate::{args, bail, error, with_element};
use std::iter::repeat_n;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("rep(x, times = 1, length.out = NA, each = 1, ...)", rep)
        .dispatching()
        .help("Repeats a vector, or each of its elements.")
        .example("rep(c(\"a\", \"b\"), times = 2, each = 3)"),
    Builtin::new("rep.int(x, times)", |call| {
        let (x, times) = (repeatable(call)?, counts(call)?);
        if x.is_object() { call.invoke("rep", args![x, times]) } else { repeated(&x, &times) }
    })
    .dispatching()
    .help("Repeats a vector, without its names.")
    .example("rep.int(1:2, 3)"),
    Builtin::new("rep_len(x, length.out)", |call| {
        let (x, length): (_, usize) = (repeatable(call)?, call.arg("length.out")?);
        if x.is_object() {
            call.invoke("rep", args![x, "length.out" => length])
        } else {
            x.recycle(length)
        }
    })
    .dispatching()
    .help("Repeats a vector up to a length.")
    .example("rep_len(1:3, 7)"),
    Builtin::generic("rev(x)").help("The elements in reverse order.").example("rev(1:3)"),
    Builtin::new("rev.default(x)", |call| {
        let x = call.value("x")?;
        let backwards: Vec<usize> = (0..call.length_of(&x)?).rev().collect();
        pick(call, &x, &backwards.into())
    }),
    Builtin::new("append(x, values, after = length(x))", append)
        .help("Inserts values after a position, by default the last.")
        .example("append(1:3, 9, after = 1)"),
    Builtin::new("replace(x, list, values)", |call| {
        let x = call.value("x")?;
        let list = call.value("list")?;
        let values = call.value("values")?;
        call.invoke("[<-", args![x, list, "value" => values])
    })
    .help("A copy with the elements at some positions replaced.")
    .example("replace(1:3, 2, 0)"),
];

/// `x[positions]`, by the method for `x` if it has one.
pub fn pick(call: &mut Call, x: &Value, positions: &Positions) -> Result<Value> {
    if x.is_object() || x.kind() == Kind::Other || x.dim().is_some_and(|dim| dim.len() == 1) {
        return call.invoke("[", args![x, counted_from_one(positions.iter())]);
    }
    Ok(x.select(positions))
}

fn repeatable(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if x.kind() == Kind::Other {
        bail!("attempt to replicate an object of type '{}'", x.type_name());
    }
    Ok(x)
}

fn counts(call: &mut Call) -> Result<Vector<f64>> {
    let times = call.value("times")?.into_vector::<f64>().ok();
    times.filter(|times| times.iter().all(|&count| count > -1.0 && count.is_finite())).ok_or_else(
        || error!("invalid 'times' argument").hint("times must hold counts, none negative or NA"),
    )
}

/// A count for which NA stands for the default.
fn count(call: &mut Call, name: &str) -> Result<Option<usize>> {
    match first_number(call, name)?.filter(|count| count.is_finite()) {
        Some(..=-1.0) => bail!("invalid '{name}' argument"),
        count => Ok(count.map(|count| count as usize)),
    }
}

fn rep(call: &mut Call) -> Result<Value> {
    // The usual call, rep(x, n) on a bare vector, has no arguments to look up.
    if let [x, times] = call.all_args()
        && let (None, None, Value::Integer(0..) | Value::Real(0.0..=1e15)) =
            (x.name, times.name, &times.value)
        && x.value.is_atomic()
        && x.value.attributes().is_empty()
    {
        return repeated(&x.value, times.value.first().as_slice());
    }
    let x = repeatable(call)?;
    let (each, length) = (count(call, "each")?.unwrap_or(1), count(call, "length.out")?);
    let times = if length.is_none() { counts(call)? } else { Vector::default() };
    if each == 0 && !x.is_empty() && length.is_some_and(|length| length > 0) {
        bail!("invalid 'each' argument");
    }
    let repeat = |x: Value| {
        let x = if each == 1 {
            x
        } else {
            each_repeated(&x, &mut repeat_n(each, x.len()), each.saturating_mul(x.len()))?
        };
        length.map_or_else(|| repeated(&x, &times), |length| x.recycle(length))
    };
    let names = x.names().map(|names| repeat(names.into())?.into_vector()).transpose()?;
    Ok(Factor::like(repeat(x.clone())?.with_names(names), &x))
}

/// The whole of `x` so many times, or each element as many times as its own count says.
fn repeated(x: &Value, times: &[f64]) -> Result<Value> {
    match times {
        [whole] => x.recycle(x.len().saturating_mul(*whole as usize)),
        _ if times.len() == x.len() || x.is_empty() => {
            let mut counts = times.iter().take(x.len()).map(|&count| count as usize);
            let total = counts.clone().fold(0, usize::saturating_add);
            each_repeated(x, &mut counts, total)
        }
        _ => Err(error!("invalid 'times' argument").hint(format!(
            "times must have one count, or one for each of the {} elements, and has {}",
            x.len(),
            times.len()
        ))),
    }
}

fn each_repeated(
    x: &Value,
    counts: &mut dyn Iterator<Item = usize>,
    total: usize,
) -> Result<Value> {
    with_element!(x.kind(), T => {
        let mut all = allocate::<T>(total)?;
        for (element, count) in x.elements::<T>().unwrap_or_default().iter().zip(counts) {
            all.extend(repeat_n(element, count).cloned());
        }
        Ok(Value::from(all).listed_like(x))
    }, _ => Ok(Value::Null))
}

fn append(call: &mut Call) -> Result<Value> {
    let (x, values) = (call.value("x")?, call.value("values")?);
    let parts = match call.given::<usize>("after")? {
        Some(0) => args![values, x],
        Some(after) if after < x.len() => {
            let (before, rest) = (Positions::all(after), Positions::Run(after..x.len()));
            args![pick(call, &x, &before)?, values, pick(call, &x, &rest)?]
        }
        _ => args![x, values],
    };
    call.invoke("c", parts)
}
