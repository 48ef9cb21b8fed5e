//! Functions of several numeric vectors, as R's distributions and special functions treat them:
//! silent recycling, NA in and NA out, and one warning for any new NaN.

use crate::error;
use crate::eval::{Call, describe};
use crate::stats::missing::has_nan;
use crate::system::threads::for_each_piece;
use crate::system::{interrupt, memory};
use crate::value::elementwise::common_length;
use crate::value::{Element, NA_REAL, Result, Value, Vector, is_na_real};
use smallvec::SmallVec;
use std::ops::{Deref, Range};

/// A numeric argument. A lone number, as a sampler's loop gives, needs no vector to be made.
pub enum Numbers {
    One(f64),
    Many(Vector<f64>),
}

impl Deref for Numbers {
    type Target = [f64];

    #[inline]
    fn deref(&self) -> &[f64] {
        match self {
            Self::One(only) => std::slice::from_ref(only),
            Self::Many(all) => all,
        }
    }
}

pub type Vectors = SmallVec<[Numbers; 4]>;
pub type Columns<'a> = SmallVec<[&'a [f64]; 4]>;

/// Turns a stretch of the first argument into results, in place, given the other arguments.
pub type Kernel<'a> = &'a (dyn Fn(&[f64], &mut [f64]) + Sync);

#[inline]
pub fn numbers(call: &mut Call, name: &str) -> Result<Numbers> {
    numbers_or(call, name, "Non-numeric argument to mathematical function")
}

#[inline]
pub fn numbers_or(call: &mut Call, name: &str, complaint: &str) -> Result<Numbers> {
    match call.value(name)? {
        Value::Real(only) => Ok(Numbers::One(only)),
        Value::Integer(only) => Ok(Numbers::One(f64::from_integer(only))),
        value if value.is_number_like() => value.into_vector().map(Numbers::Many),
        value => {
            let hint = format!("{name} must be numeric, and is {}", describe(&value));
            Err(error!("{complaint}").hint(hint))
        }
    }
}

/// The arguments as one row, if each is a lone number.
#[inline]
pub fn single_row(arguments: &[Numbers]) -> Option<SmallVec<[f64; 5]>> {
    let mut row = SmallVec::new();
    for argument in arguments {
        let Numbers::One(only) = argument else { return None };
        row.push(*only);
    }
    Some(row)
}

pub fn columns(vectors: &[Numbers]) -> Columns<'_> {
    vectors.iter().map(|vector| &vector[..]).collect()
}

#[inline]
fn recycled(column: &[f64], position: usize) -> f64 {
    match column {
        &[only] => only,
        _ => column.get(position).copied().unwrap_or_else(|| column[position % column.len()]),
    }
}

/// Cuts `positions` into stretches over which no column changes, and visits each with its row.
/// No column is empty.
pub fn for_each_stretch(
    columns: &[&[f64]],
    positions: Range<usize>,
    visit: &mut dyn FnMut(&[f64], Range<usize>),
) {
    let mut row: SmallVec<[f64; 4]> = columns.iter().map(|column| column[0]).collect();
    if columns.iter().all(|column| column.len() == 1) {
        return visit(&row, positions);
    }
    let mut start = positions.start;
    while start < positions.end {
        row.iter_mut().zip(columns).for_each(|(x, column)| *x = recycled(column, start));
        let differs = |&i: &usize| row.iter().zip(columns).any(|(&x, all)| x != recycled(all, i));
        let end = (start + 1..positions.end).find(differs).unwrap_or(positions.end);
        visit(&row, start..end);
        start = end;
    }
}

/// Applies `kernel` to at least one argument. The result has the attributes of the first longest.
pub fn apply(call: &mut Call, arguments: &[Numbers], kernel: Kernel) -> Result<Value> {
    if let Some(mut row) = single_row(arguments).filter(|row| !row.iter().any(|x| x.is_nan())) {
        let (result, others) = row.split_at_mut(1);
        kernel(others, result);
        interrupt::poll()?;
        if !result[0].is_nan() {
            return Ok(Value::Real(result[0]));
        }
    }
    let columns = columns(arguments);
    let length = common_length(columns.iter().map(|column| column.len()));
    let mut results = memory::filled(length, 0.0)?;
    if length > 0 {
        for_each_piece(&mut results, &|offset, piece| {
            piece.iter_mut().zip(offset..).for_each(|(x, i)| *x = recycled(columns[0], i));
            for_each_stretch(&columns[1..], offset..offset + piece.len(), &mut |row, stretch| {
                if interrupt::poll().is_ok() && !row.iter().any(|x| x.is_nan()) {
                    kernel(row, &mut piece[stretch.start - offset..stretch.end - offset]);
                }
            });
        });
        interrupt::poll()?;
    }

    if (has_nan(&results) || columns.iter().any(|column| has_nan(column)))
        && restore_missing(&columns, &mut results)
    {
        call.warn("NaNs produced")?;
    }
    let model = arguments.iter().find(|argument| argument.len() == length);
    Ok(match model {
        Some(Numbers::Many(model)) => {
            Value::from(results).with_attributes(model.attributes().clone())
        }
        _ => results.into(),
    })
}

/// Makes each result as missing as its arguments, and tells whether any other is NaN.
fn restore_missing(columns: &[&[f64]], results: &mut [f64]) -> bool {
    let mut any_new = false;
    for (i, result) in results.iter_mut().enumerate() {
        let row = || columns.iter().map(|column| recycled(column, i));
        if row().any(f64::is_nan) {
            *result = if row().any(is_na_real) { NA_REAL } else { f64::NAN };
        } else {
            any_new |= result.is_nan();
        }
    }
    any_new
}
