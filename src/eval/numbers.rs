//! The machine's innermost loop: arithmetic, tests and elements of doubles.
//!
//! It calls nothing, so all that it needs stays in the processor's registers. What it cannot do
//! it leaves to `scalars.rs`, with nothing changed.

use super::banks::Banks;
use super::code::{Bank, Binary, Instruction, Place, Subscripts, Unary};
use crate::system::interrupt;
use crate::value::arithmetic::Arithmetic;
use crate::value::{Element, Value, Vector, sym};

/// Runs from `at`, and gives the position of the first instruction that it cannot do.
#[inline(never)]
pub fn run(instructions: &[Instruction], mut at: usize, banks: &mut Banks) -> usize {
    loop {
        // Runs of arithmetic go by plain branches, which cost less than the jump table of `step`.
        let mut last = (Place { bank: Bank::Register, index: u32::MAX }, 0.0);
        while let Some(Instruction::Arithmetic(operator, places)) = instructions.get(at) {
            let Some(result) = arithmetic(*operator, places, last, banks) else { return at };
            (last, at) = ((places.to, result), at + 1);
        }
        let following = match instructions.get(at) {
            Some(&Instruction::ForNext { variable, sequence, position, body }) => {
                count_on(variable, sequence, position, banks).map(|()| body)
            }
            other => other.and_then(|instruction| step(instruction, at + 1, banks)),
        };
        match following {
            Some(following) => at = following,
            None => return at,
        }
    }
}

#[inline(always)]
fn step(instruction: &Instruction, following: usize, banks: &mut Banks) -> Option<usize> {
    match *instruction {
        Instruction::TryBranch { operator, left, right, target } => {
            return Some(
                if operator.on_reals(real(banks.held(left)?)?, real(banks.held(right)?)?)? {
                    following + 2
                } else {
                    target
                },
            );
        }
        Instruction::Jump(target) => return interrupt::poll().ok().map(|()| target),
        Instruction::Unary { operation: Unary::Sqrt, to, from } => {
            let x = real(banks.held(from)?).filter(|&x| x >= 0.0)?;
            banks.try_set_real(to, x.sqrt())?;
        }
        Instruction::Index { to, from: from @ Place { bank: Bank::Slot, .. }, ref subscripts } => {
            let Value::Reals(vector) = banks.held(from)? else { return None };
            let x = *vector.held().get(offset(vector, subscripts, banks)?)?;
            banks.try_set_real(to, x)?;
        }
        Instruction::TrySetElement { target, ref subscripts, value, skip } => {
            let (Value::Reals(vector), &Value::Real(x)) = (banks.held(target)?, banks.held(value)?)
            else {
                return None;
            };
            let offset = offset(vector, subscripts, banks)?;
            let Some(Value::Reals(vector)) = banks.place(target) else { return None };
            *vector.unshared()?.get_mut(offset)? = x;
            return Some(following + usize::from(skip));
        }
        _ => return None,
    }
    Some(following)
}

#[inline(always)]
fn real(value: &Value) -> Option<f64> {
    match *value {
        Value::Real(x) => Some(x),
        Value::Integer(x) if !x.is_na() => Some(x.into()),
        _ => None,
    }
}

/// The last result is handed on, because reading it back from memory would keep this one waiting.
#[inline(always)]
fn arithmetic(
    operator: Arithmetic,
    places: &Binary,
    (place, last): (Place, f64),
    banks: &mut Banks,
) -> Option<f64> {
    let (a, b) = if places.left == place {
        (last, real(banks.held(places.right)?)?)
    } else if places.right == place {
        (real(banks.held(places.left)?)?, last)
    } else {
        match (banks.held(places.left)?, banks.held(places.right)?) {
            (&Value::Real(a), right) => (a, real(right)?),
            (left, &Value::Real(b)) => (real(left)?, b),
            _ => return None,
        }
    };
    let result = operator.in_one_step(a, b)?;
    banks.try_set_real(places.to, result).map(|()| result)
}

/// On to the next of `a:b`.
#[inline(always)]
fn count_on(variable: Place, sequence: Place, position: Place, banks: &mut Banks) -> Option<()> {
    let (Value::Integers(integers), &Value::Integer(done)) =
        (banks.held(sequence)?, banks.held(position)?)
    else {
        return None;
    };
    let run = integers
        .run()
        .filter(|run| (done as u32) < run.length && !run.descending && interrupt::poll().is_ok())?;
    let Some(Value::Integer(current)) = banks.place(variable) else { return None };
    *current = run.first + done;
    if let Some(Value::Integer(done)) = banks.place(position) {
        *done += 1;
    }
    Some(())
}

/// A positive subscript, counted from 0.
#[inline(always)]
pub fn position(subscript: &Value) -> Option<usize> {
    match *subscript {
        Value::Integer(i @ 1..) => Some(i as usize - 1),
        Value::Real(x @ 1.0..2e9) => Some(x as i32 as usize - 1),
        _ => None,
    }
}

/// Where the subscripts point in a vector with no attributes, or a matrix with only its `dim`.
#[inline(always)]
fn offset(vector: &Vector<f64>, subscripts: &Subscripts, banks: &Banks) -> Option<usize> {
    let first = position(banks.held(subscripts.first)?)?;
    match (vector.attributes().as_slice(), subscripts.second) {
        ([], None) => Some(first),
        ([(sym::DIM, Value::Integers(dim))], Some(second)) => {
            let &[rows, _] = dim.held() else { return None };
            (first < rows as usize)
                .then_some(position(banks.held(second)?)? * rows as usize + first)
        }
        _ => None,
    }
}
