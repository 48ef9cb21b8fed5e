//! All the ways to choose some elements of a vector.

use super::repetition::pick;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::system::interrupt;
use crate::system::memory::{allocate, room_for};
use crate::value::combine::concatenate;
use crate::value::{Factor, Result, Value, Vector};

pub const BUILTINS: &[Builtin] =
    &[Builtin::new("combn(x, m, FUN = NULL, simplify = TRUE, ...)", combn)
        .help("Every choice of m elements, one to a column; or FUN of each choice.")
        .example("combn(4, 2)")];

/// How many ways there are to choose `size` of `count`, or `usize::MAX` if it is too many.
fn ways(count: usize, size: usize) -> usize {
    let mut steps = 0..size.min(count - size);
    steps
        .try_fold(1usize, |ways, i| Some(ways.checked_mul(count - i)? / (i + 1)))
        .unwrap_or(usize::MAX)
}

/// Moves `chosen` on to the choice from `0..count` that follows it in dictionary order.
fn advance(chosen: &mut [usize], count: usize) {
    let room = count - chosen.len();
    if let Some(moved) = (0..chosen.len()).rfind(|&i| chosen[i] < room + i) {
        let first = chosen[moved] + 1;
        chosen[moved..].iter_mut().zip(first..).for_each(|(position, next)| *position = next);
    }
}

fn combn(call: &mut Call) -> Result<Value> {
    let (mut x, size): (_, i32) = (call.value("x")?, call.arg("m")?);
    if let Some(count @ 1.0..) =
        x.first::<f64>().filter(|count| x.len() == 1 && x.is_numeric() && count.fract() == 0.0)
    {
        room_for::<i32>(count as usize)?;
        x = Value::Integers(Vector::counting(count as usize));
    }
    let size = match usize::try_from(size) {
        Err(_) => bail!("m < 0"),
        Ok(size) if size > x.len() => bail!("n < m"),
        Ok(size) => size,
    };
    let function = call.given::<Value>("FUN")?.map(|_| call.callback("FUN")).transpose()?;
    let (ways, mut chosen) = (ways(x.len(), size), Vec::from_iter(0..size));
    let simplify: bool = call.arg("simplify")?;
    if simplify && function.is_none() {
        let mut all = allocate(ways.saturating_mul(size))?;
        for _ in 0..ways {
            all.extend_from_slice(&chosen);
            advance(&mut chosen, x.len());
        }
        return Ok(Factor::like(x.gather(&all.into()).with_dim(&[size, ways]), &x));
    }
    let mut results = allocate(ways)?;
    for _ in 0..ways {
        interrupt::poll()?;
        let choice = pick(call, &x, &chosen.clone().into())?;
        results.push(match &function {
            Some(function) => function.call(call.session, [choice])?,
            None => choice,
        });
        advance(&mut chosen, x.len());
    }
    if simplify { stacked(&results) } else { Ok(results.into()) }
}

/// Results of one shape, along a last dimension of their own.
fn stacked(results: &[Value]) -> Result<Value> {
    let (all, length) = (concatenate(results)?, results[0].len());
    if all.len() != length * results.len() {
        bail!("number of items to replace is not a multiple of replacement length");
    }
    let mut extents =
        results[0].extents().unwrap_or_else(|| Vec::from_iter((length != 1).then_some(length)));
    extents.push(results.len());
    Ok(all.with_dim(&extents))
}
