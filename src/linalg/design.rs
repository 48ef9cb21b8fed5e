//! A design matrix that is described, not stored: each column is a product of parts.

use super::bridge::zeros;
use crate::system::memory::OutOfMemory;
use crate::system::threads::{WORTH_SHARING, map_each};
use nalgebra::DMatrix;
use std::ops::Range;

#[derive(Clone, Copy)]
pub enum Part<'a> {
    Numbers(&'a [f64]),
    /// A factor's codes, counted from 1, and the number for each level. Other codes are NA.
    Coded {
        codes: &'a [i32],
        values: &'a [f64],
        /// The level, counted from 0, if its number is known to be 1 and all the others' 0.
        marks: Option<usize>,
    },
}

/// With no parts, a column of ones.
pub type Column<'a> = Vec<Part<'a>>;

#[derive(Clone)]
pub struct Design<'a> {
    pub rows: usize,
    pub columns: Vec<Column<'a>>,
}

/// Neighbouring columns that each mark one level of the same factor. A row has a 1 in at most one
/// of them, so a pass over them all need cost no more than a pass over one.
pub struct Indicators<'a> {
    codes: &'a [i32],
    levels: usize,
    /// The first of the columns.
    pub first: usize,
    /// The level of each, in rising order.
    pub marked: Vec<usize>,
}

pub enum Piece<'a> {
    Column(usize),
    Indicators(Indicators<'a>),
}

/// The NaN that stands for a missing level. Its payload makes it R's NA.
pub(super) const MISSING: f64 = f64::from_bits(0x7FF8_0000_0000_07A2);

impl Part<'_> {
    #[inline(always)]
    fn apply(self, rows: Range<usize>, out: &mut [f64], combine: impl Fn(&mut f64, f64)) {
        match self {
            Self::Numbers(numbers) => {
                out.iter_mut().zip(&numbers[rows]).for_each(|(out, &x)| combine(out, x))
            }
            Self::Coded { codes, values, .. } => {
                let value = |code: i32| {
                    values.get((code as usize).wrapping_sub(1)).copied().unwrap_or(MISSING)
                };
                out.iter_mut().zip(&codes[rows]).for_each(|(out, &code)| combine(out, value(code)));
            }
        }
    }
}

impl Indicators<'_> {
    pub fn columns(&self) -> Range<usize> {
        self.first..self.first + self.marked.len()
    }

    /// One for each level, and a last for NA.
    pub fn slots(&self) -> usize {
        self.levels + 1
    }

    #[inline(always)]
    pub fn slot(&self, row: usize) -> usize {
        (self.codes[row] as usize).wrapping_sub(1).min(self.levels)
    }

    /// Lays out a value for each column by slot.
    pub fn by_slot<T: Clone>(
        &self,
        values: impl IntoIterator<Item = T>,
        unmarked: T,
        missing: T,
    ) -> Vec<T> {
        let mut all = vec![unmarked; self.levels];
        self.marked.iter().zip(values).for_each(|(&level, value)| all[level] = value);
        all.push(missing);
        all
    }

    /// Whether each of these columns is also one of `other`'s.
    pub fn are_among(&self, other: &Self) -> bool {
        self.marked.iter().all(|level| other.marked.binary_search(level).is_ok())
            && self.codes == other.codes
    }
}

impl Piece<'_> {
    pub fn columns(&self) -> Range<usize> {
        match self {
            &Self::Column(j) => j..j + 1,
            Self::Indicators(indicators) => indicators.columns(),
        }
    }
}

impl<'a> Design<'a> {
    /// The columns of a matrix that is stored by column.
    pub fn of_columns(rows: usize, columns: impl IntoIterator<Item = &'a [f64]>) -> Self {
        Self {
            rows,
            columns: columns.into_iter().map(|column| vec![Part::Numbers(column)]).collect(),
        }
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// All the columns in order, with a factor's indicators as one piece.
    pub fn pieces(&self) -> Vec<Piece<'a>> {
        let mut pieces = Vec::new();
        for (j, column) in self.columns.iter().enumerate() {
            let [Part::Coded { codes, values, marks: Some(level) }] = column[..] else {
                pieces.push(Piece::Column(j));
                continue;
            };
            match pieces.last_mut() {
                Some(Piece::Indicators(last))
                    if std::ptr::eq(last.codes, codes) && last.marked.last() < Some(&level) =>
                {
                    last.marked.push(level)
                }
                _ => {
                    let (levels, marked) = (values.len(), vec![level]);
                    pieces.push(Piece::Indicators(Indicators { codes, levels, first: j, marked }));
                }
            }
        }
        pieces
    }

    /// The given columns, in the given order.
    pub fn select(&self, columns: &[usize]) -> Self {
        Self {
            rows: self.rows,
            columns: columns.iter().map(|&j| self.columns[j].clone()).collect(),
        }
    }

    /// Some rows of column `j`: where they lie if they are stored, and otherwise in `scratch`.
    #[inline(always)]
    pub fn read<'s>(&self, j: usize, rows: Range<usize>, scratch: &'s mut [f64]) -> &'s [f64]
    where
        'a: 's,
    {
        if let [Part::Numbers(numbers)] = self.columns[j][..] {
            return &numbers[rows];
        }
        let out = &mut scratch[..rows.len()];
        self.fill(j, rows, out);
        out
    }

    #[inline(always)]
    pub fn fill(&self, j: usize, rows: Range<usize>, out: &mut [f64]) {
        match self.columns[j].split_first() {
            None => out.fill(1.0),
            Some((first, others)) => {
                first.apply(rows.clone(), out, |out, x| *out = x);
                others.iter().for_each(|part| part.apply(rows.clone(), out, |out, x| *out *= x));
            }
        }
    }

    pub fn to_matrix(&self) -> Result<DMatrix<f64>, OutOfMemory> {
        let mut matrix = zeros(self.rows, self.width())?;
        let (shared, columns) =
            (matrix.len() >= WORTH_SHARING, matrix.as_mut_slice().chunks_mut(self.rows.max(1)));
        map_each(columns, shared, &|j, column| self.fill(j, 0..self.rows, column));
        Ok(matrix)
    }
}
