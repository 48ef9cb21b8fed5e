//! Going through a problem's rows: in tasks for the threads, and within each in blocks that fit
//! the cache. Neither depends on the number of threads, so results do not.

use super::Problem;
use crate::linalg::bridge::worth_sharing;
use crate::linalg::design::{Design, Indicators, MISSING, Piece};
use crate::linalg::kernels::{add_multiple, vectorised};
use crate::system::threads::{map_each, map_tasks};
use std::ops::Range;

/// The height of a block in the passes that take one column at a time.
pub const BLOCK: usize = 2048;

/// How rows are shared out, given the multiplications that each costs.
pub struct Tasks {
    rows: usize,
    pub height: usize,
    pub shared: bool,
}

impl Tasks {
    pub fn new(rows: usize, work_per_row: usize, block: usize) -> Self {
        const MOST: usize = 16;
        let shared = worth_sharing(rows.saturating_mul(work_per_row));
        Self {
            rows,
            height: rows.div_ceil(if shared { MOST } else { 1 }).max(1).next_multiple_of(block),
            shared,
        }
    }

    pub fn map<R: Send>(&self, task: &(dyn Fn(Range<usize>) -> R + Sync)) -> Vec<R> {
        map_tasks(self.rows.div_ceil(self.height), self.shared, &|i| {
            task(i * self.height..self.rows.min((i + 1) * self.height))
        })
    }

    /// Like [`Self::map`], with each task's own part of `out`, which has one number for each row.
    pub fn map_into<R: Send>(
        &self,
        out: &mut [f64],
        task: &(dyn Fn(Range<usize>, &mut [f64]) -> R + Sync),
    ) -> Vec<R> {
        map_each(out.chunks_mut(self.height), self.shared, &|i, part| {
            task(i * self.height..i * self.height + part.len(), part)
        })
    }
}

pub fn blocks(rows: Range<usize>, height: usize) -> impl Iterator<Item = Range<usize>> {
    rows.clone().step_by(height).map(move |start| start..rows.end.min(start + height))
}

/// What is taken from each column of the design, and then from each response.
#[derive(Clone, Copy)]
pub enum Centres<'a> {
    Shifts(&'a [f64]),
    /// After the shift, the mean at the row's level. Each column has one for each slot.
    ByLevel {
        shifts: &'a [f64],
        factor: &'a Indicators<'a>,
        means: &'a [f64],
    },
}

impl Problem<'_> {
    /// The columns of the design and the responses together.
    pub(super) fn width(&self) -> usize {
        self.design.width() + self.responses.len()
    }

    #[inline(always)]
    pub(super) fn read<'s>(
        &'s self,
        j: usize,
        rows: Range<usize>,
        scratch: &'s mut [f64],
    ) -> &'s [f64] {
        match j.checked_sub(self.design.width()) {
            Some(response) => &self.responses[response][rows],
            None => self.design.read(j, rows, scratch),
        }
    }

    /// Writes some rows of [X y], centred and weighted, into columns that are `stride` apart.
    pub(super) fn fill(
        &self,
        rows: Range<usize>,
        centres: Centres,
        out: &mut [f64],
        stride: usize,
    ) {
        let mut roots = self.weights.map(|weights| weights[rows.clone()].to_vec());
        let mut scratch = vec![0.0; rows.len()];
        let (Centres::Shifts(shifts) | Centres::ByLevel { shifts, .. }) = centres;
        vectorised(
            #[inline(always)]
            || {
                for weight in roots.as_deref_mut().unwrap_or_default() {
                    *weight = weight.sqrt();
                }
                for (j, &shift) in shifts.iter().enumerate() {
                    let out = &mut out[j * stride..][..rows.len()];
                    let pairs = out.iter_mut().zip(self.read(j, rows.clone(), &mut scratch));
                    match centres {
                        Centres::Shifts(_) => pairs.for_each(|(out, x)| *out = x - shift),
                        Centres::ByLevel { factor, means, .. } => {
                            let means = &means[j * factor.slots()..][..factor.slots()];
                            for ((out, x), row) in pairs.zip(rows.clone()) {
                                *out = x - shift - means[factor.slot(row)];
                            }
                        }
                    }
                    // A row of no weight takes no part, whatever is in it.
                    for (out, &root) in out.iter_mut().zip(roots.as_deref().unwrap_or_default()) {
                        *out = if root == 0.0 { 0.0 } else { *out * root };
                    }
                }
            },
        );
    }
}

/// What to subtract from each column. With an intercept, that changes no fitted value and removes
/// the commonest cause of ill conditioning. Roughly the mean will do, so a sample gives it.
pub fn shifts(problem: &Problem) -> Vec<f64> {
    const SAMPLE: usize = 256;
    let rows = problem.design.rows;
    let sampled =
        |k: usize| if rows <= SAMPLE { k..k + 1 } else { k * rows / SAMPLE..k * rows / SAMPLE + 1 };
    let weight = |row: usize| problem.weights.map_or(1.0, |weights| weights[row]);
    let mean = |j: usize| {
        let (mut total, mut weights) = (0.0, 0.0);
        for row in (0..rows.min(SAMPLE)).map(sampled).filter(|row| weight(row.start) > 0.0) {
            weights += weight(row.start);
            total += weight(row.start) * problem.read(j, row, &mut [0.0])[0];
        }
        Some(total / weights).filter(|mean: &f64| mean.is_finite()).unwrap_or(0.0)
    };
    (0..problem.width()).map(|j| if problem.intercept && j > 0 { mean(j) } else { 0.0 }).collect()
}

/// Adds Xb to `out`.
pub fn linear_combination(design: &Design, coefficients: &[f64], out: &mut [f64]) {
    let mut pieces = design.pieces();
    pieces.retain(|piece| piece.columns().end <= coefficients.len());
    let by_slot = by_slot(&pieces, coefficients, 0.0, MISSING);
    Tasks::new(design.rows, 4 * design.width(), BLOCK).map_into(out, &|rows, out| {
        let mut scratch = vec![0.0; BLOCK.min(rows.len())];
        vectorised(
            #[inline(always)]
            || {
                for (block, out) in blocks(rows, BLOCK).zip(out.chunks_mut(BLOCK)) {
                    for (piece, b) in pieces.iter().zip(&by_slot) {
                        match piece {
                            &Piece::Column(j) => {
                                let x = design.read(j, block.clone(), &mut scratch);
                                add_multiple(out, coefficients[j], x);
                            }
                            Piece::Indicators(factor) => {
                                for (out, row) in out.iter_mut().zip(block.clone()) {
                                    *out += b[factor.slot(row)];
                                }
                            }
                        }
                    }
                }
            },
        );
    });
}

/// For each piece that is a factor's, the coefficient of each slot.
pub fn by_slot<T: Copy>(pieces: &[Piece], coefficients: &[T], zero: T, missing: T) -> Vec<Vec<T>> {
    let of_piece = |piece: &Piece| match piece {
        Piece::Column(_) => Vec::new(),
        Piece::Indicators(factor) => {
            factor.by_slot(coefficients[factor.columns()].iter().copied(), zero, missing)
        }
    };
    pieces.iter().map(of_piece).collect()
}
