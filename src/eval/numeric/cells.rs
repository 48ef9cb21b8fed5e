//! The variables of a numeric loop while it runs.

use super::ops::{Element, Id, Source, Translation};
use crate::eval::banks::Banks;
use crate::eval::code::Place;
use crate::eval::scalars::put;
use crate::value::{Element as _, Env, Layout, Logical, Value, sym};

/// What a cell holds. Joining the bits of two numbers gives the wider of their kinds.
pub type Kind = u8;
pub const LOGICAL: Kind = 0;
pub const INTEGER: Kind = 1;
pub const REAL: Kind = 3;
pub const ARRAY: Kind = 4;
pub const NULL: Kind = 8;
/// Anything else, an integer or logical NA included. It stays in its place.
pub const OTHER: Kind = 16;

pub struct Cells {
    pub numbers: [f64; 256],
    pub kinds: [Kind; 256],
    /// For an array, its position in `arrays`, which is the cell that it first came to.
    pub homes: [Id; 256],
    pub arrays: Vec<Array>,
}

/// A vector of numbers with no class.
#[derive(Default)]
pub struct Array {
    pub value: Value,
    /// 0 unless it is a matrix.
    rows: usize,
    /// It has no attribute that `[` would keep.
    pub is_bare: bool,
    /// Its first element and its length, if it counts up by ones. Otherwise zeros.
    pub counting: (f64, f64),
}

impl Array {
    pub fn new(value: Value) -> Self {
        let is_bare = value.attributes().iter().all(|(name, _)| name == sym::DIM);
        let run = if let Value::Integers(integers) = &value { integers.run() } else { None };
        let counting =
            run.filter(|run| !run.descending).map(|run| (run.first.into(), run.length.into()));
        let rows = value.matrix_shape().map_or(0, |(rows, _)| rows);
        Self { rows, is_bare, counting: counting.unwrap_or_default(), value }
    }

    #[inline(always)]
    pub fn get(&self, offset: usize) -> Option<(f64, Kind)> {
        match &self.value {
            Value::Reals(reals) => Some((reals.at(offset)?, REAL)),
            Value::Integers(integers) => of_integer(integers.at(offset)?),
            Value::Logicals(logicals) => of_logical(logicals.at(offset)?),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn set(&mut self, offset: usize, number: f64, kind: Kind) -> Option<()> {
        match (&mut self.value, kind) {
            (Value::Reals(reals), ..=REAL) => put(reals, offset, number),
            (Value::Integers(integers), ..=INTEGER) => put(integers, offset, number as i32),
            (Value::Logicals(logicals), LOGICAL) => put(logicals, offset, (number != 0.0).into()),
            _ => None,
        }
    }
}

#[inline(always)]
fn of_integer(x: i32) -> Option<(f64, Kind)> {
    (!x.is_na()).then(|| (x.into(), INTEGER))
}

#[inline(always)]
fn of_logical(truth: Logical) -> Option<(f64, Kind)> {
    truth.get().map(|truth| (truth.into(), LOGICAL))
}

/// `number` as a count, if it is exactly one. Adding 2⁵² leaves it in the low bits, which is several
/// times quicker than a cast that has to saturate.
#[inline(always)]
pub fn whole(number: f64) -> Option<usize> {
    const SHIFT: f64 = (1u64 << 52) as f64;
    let count = u32::try_from((number + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits())).ok()?;
    (number + SHIFT - SHIFT == number).then_some(count as usize)
}

fn as_cell(value: &Value) -> Option<(f64, Kind)> {
    match *value {
        Value::Real(x) => Some((x, REAL)),
        Value::Integer(x) => of_integer(x),
        Value::Logical(truth) => of_logical(truth),
        _ => None,
    }
}

fn is_array(value: &Value) -> bool {
    matches!(value, Value::Reals(_) | Value::Integers(_) | Value::Logicals(_)) && !value.is_object()
}

impl Cells {
    pub fn filled(
        Translation { sources, is_assigned, .. }: &Translation,
        banks: &mut Banks,
        (layout, env): (&Layout, &Env),
    ) -> Self {
        let arrays = Vec::with_capacity(sources.len());
        let mut cells = Self { numbers: [0.0; 256], kinds: [OTHER; 256], homes: [0; 256], arrays };
        for (i, &source) in sources.iter().enumerate() {
            let value = match source {
                Source::Place(place) => match banks.held(place) {
                    // Out of its place it still has one owner, and can be written to.
                    Some(held) if is_array(held) => banks.place(place).take(),
                    // `missing` and `substitute` can tell whether an argument has been assigned to.
                    Some(Value::Promise(_)) if is_assigned[i] => None,
                    held => held.and_then(Value::at_hand).cloned(),
                },
                Source::Variable(name) => match layout.slot(name) {
                    // A second cell for one variable would miss what is assigned to the first.
                    Some(slot) if sources.contains(&Source::Place(Place::slot(slot))) => None,
                    slot => slot
                        .and_then(|slot| banks.slot(slot).cloned())
                        .or_else(|| env.parent()?.find(name))
                        .and_then(|found| found.at_hand().cloned()),
                },
                Source::Range(_) => None,
            };
            if let Some((number, kind)) = value.as_ref().and_then(as_cell) {
                (cells.numbers[i], cells.kinds[i]) = (number, kind);
            }
            let array = value.filter(is_array);
            if array.is_some() {
                cells.kinds[i] = ARRAY;
                cells.homes[i] = i as Id;
            }
            cells.arrays.push(array.map(Array::new).unwrap_or_default());
        }
        cells
    }

    pub fn write_back(&mut self, translation: &Translation, banks: &mut Banks) {
        for (i, &source) in translation.sources.iter().enumerate() {
            let Source::Place(place) = source else { continue };
            let (number, home) = (self.numbers[i], usize::from(self.homes[i]));
            let value = match self.kinds[i] {
                // An argument that was only read stays a promise.
                ..=REAL if !translation.is_assigned[i] => continue,
                LOGICAL => Value::Logical(Logical::from(number != 0.0)),
                INTEGER => Value::Integer(number as i32),
                REAL => Value::Real(number),
                NULL => Value::Null,
                ARRAY if home != i || banks.held(place).is_none() => {
                    self.arrays[home].value.clone()
                }
                _ => continue,
            };
            banks.put(place, value);
        }
    }

    #[inline(always)]
    pub fn get(&self, cell: Id) -> (f64, Kind) {
        (self.numbers[usize::from(cell)], self.kinds[usize::from(cell)])
    }

    #[inline(always)]
    pub fn set(&mut self, cell: Id, (number, kind): (f64, Kind)) {
        (self.numbers[usize::from(cell)], self.kinds[usize::from(cell)]) = (number, kind);
    }

    #[inline(always)]
    pub fn number(&self, cell: Id) -> Option<(f64, Kind)> {
        Some(self.get(cell)).filter(|&(_, kind)| kind <= REAL)
    }

    #[inline(always)]
    pub fn truth(&self, cell: Id) -> Option<bool> {
        self.number(cell).filter(|(number, _)| !number.is_nan()).map(|(number, _)| number != 0.0)
    }

    #[inline(always)]
    pub fn array(&mut self, cell: Id) -> Option<&mut Array> {
        let (kind, home) = (self.kinds[usize::from(cell)], self.homes[usize::from(cell)]);
        self.arrays.get_mut(usize::from(home)).filter(|_| kind == ARRAY)
    }

    /// A positive subscript, counted from 0.
    #[inline(always)]
    fn position(&self, cell: Id) -> Option<usize> {
        let (number, kind) = self.get(cell);
        whole(number).filter(|_| kind & INTEGER != 0)?.checked_sub(1)
    }

    /// The array, and where in it the subscripts point.
    #[inline(always)]
    pub fn element(
        &mut self,
        &Element { array, row, column }: &Element,
    ) -> Option<(&mut Array, usize)> {
        let row = self.position(row)?;
        let Some(column) = column else { return Some((self.array(array)?, row)) };
        let (column, array) = (self.position(column)?, self.array(array)?);
        let offset = column * array.rows + row;
        (row < array.rows).then_some((array, offset))
    }
}
