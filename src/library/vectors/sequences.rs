//! Regular sequences of numbers.

use crate::eval::{Builtin, Call};
use crate::system::memory::{MAX_LENGTH, allocate, room_for};
use crate::value::arithmetic::{RANGE_FUZZ, stepping_by_one};
use crate::value::elementwise::common_length;
use crate::value::{Element, Kind, Result, Value, Vector};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("seq(...)")
        .help("Evenly spaced numbers, given some of from, to, by and length.out.")
        .example("seq(0, 1, by = 0.25)"),
    Builtin::new(
        "seq.default(from = 1, to = 1, by = ((to - from)/(length.out - 1)), length.out = NULL, \
         along.with = NULL, ...)",
        seq,
    )
    .watching_dots(),
    Builtin::new("seq.int(from, to, by, length.out, along.with, ...)", seq_int)
        .help("Like seq, without looking for a method.")
        .example("seq.int(1, 10, length.out = 4)"),
    Builtin::new("seq_len(length.out)", seq_len)
        .help("1, 2, ..., n, which is empty when n is 0.")
        .example("seq_len(3)"),
    Builtin::new("seq_along(along.with)", |call| {
        let along = call.value("along.with")?;
        counting(call.length_of(&along)?)
    })
    .help("The positions of a vector's elements.")
    .example("seq_along(c(\"a\", \"b\"))"),
    Builtin::generic("sequence(nvec, ...)")
        .help("Sequences of the given lengths, end to end.")
        .example("sequence(c(2, 3))"),
    Builtin::new("sequence.default(nvec, from = 1L, by = 1L, ...)", sequence),
];

fn counting(length: usize) -> Result<Value> {
    room_for::<i32>(length)?;
    Ok(Value::Integers(Vector::counting(length)))
}

/// The first element of an argument that should have just one.
pub fn first_number(call: &mut Call, name: &str) -> Result<Option<f64>> {
    let Some(value) = call.given::<Value>(name)? else { return Ok(None) };
    if value.len() != 1 {
        call.warn(format!("first element used of '{name}' argument"))?;
    }
    Ok(Some(value.first().unwrap_or(f64::NAN)))
}

fn seq_len(call: &mut Call) -> Result<Value> {
    match first_number(call, "length.out")? {
        Some(length) if length >= 0.0 => counting(length as usize),
        _ => bail!("argument must be coercible to non-negative integer"),
    }
}

/// An end or a step, and whether it was given as an integer.
#[derive(Clone, Copy)]
struct Term {
    at: f64,
    is_integer: bool,
}

const ONE: Term = Term { at: 1.0, is_integer: true };

fn term(call: &mut Call, name: &str) -> Result<Option<Term>> {
    if !call.supplied(name) {
        return Ok(None);
    }
    let value = call.value(name)?;
    if value.len() != 1 {
        bail!("'{name}' must be of length 1");
    } else if value.inherits("factor") {
        bail!("'{name}' must be a number, and is a factor");
    }
    let at = value.first().unwrap_or(f64::NAN);
    if !at.is_finite() && name != "by" {
        bail!("'{name}' must be a finite number");
    }
    Ok(Some(Term { at, is_integer: value.kind() <= Kind::Integer }))
}

fn seq(call: &mut Call) -> Result<Value> {
    let is_alone = call.all_args().len() == 1;
    if is_alone && call.supplied("from") {
        let from = call.value("from")?;
        if from.len() != 1 || !from.is_numeric() {
            return counting(call.length_of(&from)?);
        }
        return stepping_by_one(1.0, term(call, "from")?.unwrap_or(ONE).at);
    }
    let length = if call.supplied("along.with") {
        let along = call.value("along.with")?;
        Some(call.length_of(&along)?)
    } else {
        match first_number(call, "length.out")? {
            Some(length) if length >= 0.0 && length.is_finite() => Some(length.ceil() as usize),
            Some(_) => bail!("'length.out' must be a non-negative number"),
            None => None,
        }
    };
    match (term(call, "from")?, term(call, "to")?, term(call, "by")?, length) {
        (from, to, None, None) => stepping_by_one(from.unwrap_or(ONE).at, to.unwrap_or(ONE).at),
        (from, to, Some(by), None) => stepping(from.unwrap_or(ONE), to.unwrap_or(ONE), by),
        (.., Some(0)) => counting(0),
        (None, None, None, Some(length)) => counting(length),
        (Some(_), Some(_), Some(_), Some(_)) => {
            Err(error!("too many arguments").hint("give three of from, to, by and length.out"))
        }
        (Some(from), Some(to), None, Some(length)) => dividing(from.at, to.at, length),
        (None, Some(to), by, Some(length)) => {
            let by = by.unwrap_or(ONE);
            let before_end = |i: f64| to.at - ((length - 1) as f64 - i) * by.at;
            tabulated(length, to.is_integer && by.is_integer, before_end)
        }
        (from, None, by, Some(length)) => {
            let (from, by) = (from.unwrap_or(ONE), by.unwrap_or(ONE));
            tabulated(length, from.is_integer && by.is_integer, |i| from.at + i * by.at)
        }
    }
}

/// Given a length, `seq.int` gives integers wherever it can.
fn seq_int(call: &mut Call) -> Result<Value> {
    let numbers = seq(call)?;
    let has_length = call.supplied("length.out") || call.supplied("along.with");
    if has_length && numbers.elements().is_some_and(are_integers) {
        return numbers.coerce_to(Kind::Integer);
    }
    Ok(numbers)
}

fn are_integers(numbers: &[f64]) -> bool {
    numbers.iter().all(|&x| f64::from_integer(i32::from_real(x)) == x)
}

fn tabulated(length: usize, as_integers: bool, number: impl Fn(f64) -> f64) -> Result<Value> {
    let mut numbers = allocate(length)?;
    numbers.extend((0..length as i32).map(|i| number(i.into())));
    let kind = if as_integers && are_integers(&numbers) { Kind::Integer } else { Kind::Real };
    Value::from(numbers).coerce_to(kind)
}

fn stepping(from: Term, to: Term, by: Term) -> Result<Value> {
    let distance = to.at - from.at;
    let steps =
        if distance.is_finite() { distance / by.at } else { to.at / by.at - from.at / by.at };
    if distance == 0.0 {
        return tabulated(1, from.is_integer, |_| from.at);
    } else if !steps.is_finite() {
        bail!("invalid '(to - from)/by'");
    } else if steps < 0.0 {
        return Err(error!("wrong sign in 'by' argument")
            .hint("by must be positive to count up, and negative to count down"));
    } else if steps > MAX_LENGTH as f64 {
        bail!("'by' argument is much too small");
    }
    let are_alike = distance.abs() < 100.0 * f64::EPSILON * from.at.abs().max(to.at.abs());
    let length =
        if are_alike || by.at.is_infinite() { 1 } else { (steps + RANGE_FUZZ) as usize + 1 };
    tabulated(length, from.is_integer && to.is_integer && by.is_integer, |i| {
        match from.at + i * by.at {
            _ if i == 0.0 => from.at,
            x if by.at > 0.0 => x.min(to.at),
            x => x.max(to.at),
        }
    })
}

/// `length` points from one end to the other.
fn dividing(from: f64, to: f64, length: usize) -> Result<Value> {
    let last = (length - 1) as f64;
    let by = (to - from) / last;
    tabulated(length, false, |i| match i {
        0.0 => from,
        _ if i == last => to,
        _ if by.is_finite() => from + i * by,
        _ => from * (1.0 - i / last) + to * (i / last),
    })
}

fn sequence(call: &mut Call) -> Result<Value> {
    let lengths: Vector<i32> = call.arg("nvec")?;
    let from: Vector<i32> = call.arg("from")?;
    let by: Vector<i32> = call.arg("by")?;
    if lengths.iter().any(|&length| length < 0) {
        bail!("'nvec' must be a vector of non-negative integers");
    }
    let runs = 0..common_length([lengths.len(), from.len(), by.len()]);
    let mut numbers = allocate(runs.clone().map(|run| lengths.cycled(run) as usize).sum())?;
    for run in runs {
        let (from, by) = (f64::from_integer(from.cycled(run)), f64::from_integer(by.cycled(run)));
        numbers.extend((0..lengths.cycled(run)).map(|i| i32::from_real(from + f64::from(i) * by)));
    }
    Ok(numbers.into())
}
