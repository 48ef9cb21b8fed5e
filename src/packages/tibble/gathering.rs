//! Taking many rows of a plain vector.
//!
//! Numbers are fetched on all threads. Strings cannot be, since each copy counts a reference, so a
//! long column of them stays as positions in its source until someone reads it. Taking rows of
//! such a column, or grouping by it, works on the positions.

use crate::system::threads::{WORTH_SHARING, for_each_piece};
use crate::value::group::Groups;
use crate::value::{Element, Recipe, Text, Value, Vector};

/// A row's number, counted from 0.
pub trait Row: Copy + Sync {
    fn position(self) -> usize;
}

impl Row for usize {
    fn position(self) -> usize {
        self
    }
}

impl Row for u32 {
    fn position(self) -> usize {
        self as usize
    }
}

/// What `value` gives for each of `0..count`, worked out on all threads.
pub fn tabulated<T: Copy + Default + Send>(
    count: usize,
    value: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    let mut all = vec![T::default(); count];
    for_each_piece(&mut all, &|offset, piece| {
        for (place, i) in piece.iter_mut().zip(offset..) {
            *place = value(i);
        }
    });
    all
}

/// The elements at `rows`, with `missing` for those past the end.
pub fn fetched<T: Copy + Default + Send + Sync>(
    elements: &[T],
    rows: &[impl Row],
    missing: T,
) -> Vec<T> {
    let mut all = vec![T::default(); rows.len()];
    // The shorter this loop, the more reads from far away in memory are under way at once.
    for_each_piece(&mut all, &move |offset, piece| {
        for (place, row) in piece.iter_mut().zip(&rows[offset..]) {
            *place = elements.get(row.position()).copied().unwrap_or(missing);
        }
    });
    all
}

/// Strings that are still in their source. A position past its end stands for NA.
struct Picked {
    source: Vector<Text>,
    positions: Vec<u32>,
}

impl Picked {
    const NOWHERE: u32 = u32::MAX;

    /// The source is kept alive, so one that is much longer than the result is copied from at once.
    fn of(texts: &Vector<Text>, rows: &[impl Row]) -> Value {
        let picked = match texts.recipe::<Self>() {
            Some(earlier) => Self {
                source: earlier.source.clone(),
                positions: fetched(&earlier.positions, rows, Self::NOWHERE),
            },
            None => Self {
                source: texts.clone(),
                positions: tabulated(rows.len(), |i| {
                    rows[i].position().try_into().unwrap_or(Self::NOWHERE)
                }),
            },
        };
        if picked.source.len() > 2 * rows.len() {
            return picked.compute().into();
        }
        Vector::from_recipe(rows.len(), picked).into()
    }
}

impl Recipe<Text> for Picked {
    fn compute(&self) -> Vec<Text> {
        let source = &self.source[..];
        let at = |&position: &u32| source.get(position as usize).cloned().unwrap_or(Text::NA);
        self.positions.iter().map(at).collect()
    }
}

/// Some rows of a vector with no attributes, if there is a quicker way than one by one.
pub fn gathered(x: &Value, rows: &[impl Row]) -> Option<Value> {
    match x {
        // A few rows of a long column must not bring about all its strings.
        Value::Texts(texts) if texts.recipe::<Picked>().is_some() => Some(Picked::of(texts, rows)),
        _ if rows.len() < WORTH_SHARING => None,
        Value::Reals(reals) => Some(fetched(reals, rows, f64::na()).into()),
        Value::Integers(integers) => Some(fetched(integers, rows, i32::na()).into()),
        Value::Texts(texts) => Some(Picked::of(texts, rows)),
        _ => None,
    }
}

/// A column whose elements are equal just where those of `x` are, and may be quicker to compare.
pub fn comparable(x: Value) -> Value {
    let Value::Texts(texts) = &x else { return x };
    let Some(Picked { source, positions }) = texts.recipe() else { return x };
    let Groups { ids, firsts } = Groups::of_elements(source);
    let missing = firsts.iter().position(|&first| source[first].is_na()).unwrap_or(firsts.len());
    let id = |i: usize| ids.get(positions[i] as usize).map_or(missing as i32, |&id| id as i32);
    tabulated(positions.len(), id).into()
}
