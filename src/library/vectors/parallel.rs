//! `pmin` and `pmax`: the extreme at each position of several vectors.

use super::extremes::{Extreme, values};
use crate::eval::{Builtin, Call};
use crate::value::elementwise::{Plain, common_length, zip};
use crate::value::{
    Arg, DataFrame, Element, Factor, Kind, Result, Text, Value, Vector, spread_over_columns,
};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("pmax(..., na.rm = FALSE)", |call| parallel(call, Extreme::Max))
        .watching_dots()
        .help("The largest at each position of several vectors.")
        .example("pmax(c(-1, 2), 0)"),
    Builtin::new("pmin(..., na.rm = FALSE)", |call| parallel(call, Extreme::Min))
        .watching_dots()
        .help("The smallest at each position of several vectors.")
        .example("pmin(c(1, 9), 5)"),
    Builtin::new("pmax.int(..., na.rm = FALSE)", |call| Ok(parallel(call, Extreme::Max)?.bare())),
    Builtin::new("pmin.int(..., na.rm = FALSE)", |call| Ok(parallel(call, Extreme::Min)?.bare())),
];

/// The better of two, where a missing one wins unless it is to be skipped.
#[inline(always)]
fn better<T: Element>(
    holder: T,
    challenger: T,
    skip_missing: bool,
    prefers: impl Fn(&T, &T) -> bool,
) -> T {
    let wins = match (holder.is_na(), challenger.is_na()) {
        (false, false) => prefers(&challenger, &holder),
        (holder_is_missing, _) if skip_missing => holder_is_missing,
        (_, challenger_is_missing) => challenger_is_missing,
    };
    if wins { challenger } else { holder }
}

fn of_pairs<T: Plain + PartialOrd>(
    extreme: Extreme,
    x: Value,
    y: &Value,
    skip_missing: bool,
) -> Result<Value> {
    let choose = move |a: T, b: T| better(a, b, skip_missing, |a, b| extreme.prefers(*a, *b));
    Ok(zip(&x.into_vector::<T>()?, &y.coerce::<T>()?, choose)?.into())
}

fn parallel(call: &mut Call, extreme: Extreme) -> Result<Value> {
    let (parts, skip_missing) = (values(call)?, call.arg("na.rm")?);
    let Some((first, others)) = parts.split_first() else { bail!("no arguments") };
    if let Some(frame) = parts.iter().find_map(DataFrame::view) {
        return by_column(call, &frame, &parts, skip_missing);
    } else if let Some(factor) = parts.iter().find_map(Factor::view) {
        return by_level(call, &factor, &parts, skip_missing);
    }
    let length = common_length(parts.iter().map(Value::len));
    if length > 0 && parts.iter().any(|part| !length.is_multiple_of(part.len())) {
        call.warn("an argument will be fractionally recycled")?;
    }
    let kind = parts.iter().map(Value::kind).fold(Kind::Integer, Kind::max);
    let start = if others.len() == 1 { first.clone() } else { first.recycle(length)? };
    let best = others.iter().try_fold(start, |best, next| match kind {
        Kind::Integer => of_pairs::<i32>(extreme, best, next, skip_missing),
        Kind::Real => of_pairs::<f64>(extreme, best, next, skip_missing),
        Kind::Text => {
            let (best, next): (Vector<Text>, Vector<Text>) = (best.coerce()?, next.coerce()?);
            let choose = |i| {
                better(best.cycled(i), next.cycled(i), skip_missing, |a, b| {
                    extreme.prefers_text(a, b)
                })
            };
            Ok((0..length).map(choose).collect())
        }
        _ => bail!("invalid input type"),
    })?;
    Ok(if first.len() == length { best.with_attributes(first.attributes().clone()) } else { best })
}

/// The same built-in again, on simpler parts.
fn again(call: &mut Call, parts: impl Iterator<Item = Value>, skip_missing: bool) -> Result<Value> {
    call.invoke(
        call.name(),
        parts.map(Arg::positional).chain(args!["na.rm" => skip_missing]).collect(),
    )
}

/// Beside a data frame, a vector is recycled down the columns.
fn by_column(
    call: &mut Call,
    frame: &DataFrame,
    parts: &[Value],
    skip_missing: bool,
) -> Result<Value> {
    let (rows, count) = (frame.rows(), frame.columns().len());
    let columns_of = |part: &Value| match DataFrame::view(part) {
        Some(other) if (other.rows(), other.columns().len()) == (rows, count) => {
            Ok(other.columns().to_vec())
        }
        Some(_) => bail!("the data frames must have the same shape"),
        None => spread_over_columns(part, rows, count),
    };
    let parts: Vec<Vec<Value>> = parts.iter().map(columns_of).collect::<Result<_>>()?;
    let column = |j: usize| again(call, parts.iter().map(|part| part[j].clone()), skip_missing);
    Ok(frame.with_columns((0..count).map(column).collect::<Result<_>>()?).into())
}

/// Beside an ordered factor, values are compared by their place among its levels.
fn by_level(
    call: &mut Call,
    factor: &Factor,
    parts: &[Value],
    skip_missing: bool,
) -> Result<Value> {
    if !factor.is_ordered() {
        bail!("‘{}’ not meaningful for factors", call.name());
    }
    let codes =
        |part| Ok(Value::from(Factor::of(part)?.with_levels(factor.levels().clone())).bare());
    let parts: Vec<Value> = parts.iter().map(codes).collect::<Result<_>>()?;
    Ok(Factor::like(again(call, parts.into_iter(), skip_missing)?, &factor.clone().into()))
}
