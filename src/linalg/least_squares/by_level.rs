//! Stage 1 for a design with a factor of many levels. The other columns are reduced to their mean
//! at each level and a triangle for what is left within levels, which costs nothing in the levels.

use super::blocks::{BLOCK, Centres, blocks, shifts};
use super::{FitError, Problem, reduce};
use crate::linalg::bridge::{worth_sharing, zeros};
use crate::linalg::design::{Design, Indicators, Piece};
use crate::system::threads::map_each;
use nalgebra::DMatrix;

/// From this many columns on, a factor is worth taking out.
const MANY: usize = 64;

/// All that least squares needs of the rows. "The others" are the columns of the design that are
/// not the factor's, and then the responses.
#[derive(Clone)]
pub struct ByLevel {
    /// The factor's first column.
    pub first: usize,
    /// The level that each of its columns marks.
    pub marked: Vec<usize>,
    /// The total of each level.
    pub weights: Vec<f64>,
    /// Of the shifted others, with a row for each level.
    pub means: DMatrix<f64>,
    /// The square triangle of the design's others about those means, beside the responses' effects.
    pub within: DMatrix<f64>,
    pub shifts: Vec<f64>,
    pub intercept: bool,
    pub tolerance: f64,
}

/// The design's widest factor, if it has many levels.
pub fn factor_to_absorb<'a>(design: &Design<'a>) -> Option<Indicators<'a>> {
    if design.width() < MANY {
        return None;
    }
    let factors = design.pieces().into_iter().filter_map(|piece| match piece {
        Piece::Indicators(factor) => Some(factor),
        Piece::Column(_) => None,
    });
    factors.filter(|factor| factor.marked.len() >= MANY).max_by_key(|factor| factor.marked.len())
}

impl ByLevel {
    pub(super) fn of(problem: &Problem, factor: Indicators) -> Result<Self, FitError> {
        let (own, width) = (factor.columns(), problem.design.width());
        let others: Vec<usize> = (0..width).filter(|j| !own.contains(j)).collect();
        let rest = Problem { design: &problem.design.select(&others), ..*problem };
        let shifts = shifts(&rest);
        let (weights, means) = level_means(&rest, &factor, &shifts)?;

        // Nothing is left of an intercept within levels.
        let skipped = usize::from(problem.intercept);
        let varying = Problem { design: &problem.design.select(&others[skipped..]), ..*problem };
        let centres = Centres::ByLevel {
            shifts: &shifts[skipped..],
            factor: &factor,
            means: &means.as_slice()[skipped * weights.len()..],
        };
        let reduced = reduce::to_triangle(&varying, centres).map_err(|cause| match cause {
            FitError::NotFinite(k) => {
                FitError::NotFinite(others.get(skipped + k).map_or(skipped + k + own.len(), |&j| j))
            }
            other => other,
        })?;
        let mut within = zeros(others.len(), shifts.len())?;
        within.view_mut((skipped, skipped), reduced.shape()).copy_from(&reduced);
        let (intercept, tolerance) = (problem.intercept, problem.tolerance);
        let Indicators { first, marked, .. } = factor;
        Ok(Self { first, marked, weights, means, within, shifts, intercept, tolerance })
    }

    /// Whether the parts fit together, which those that were stored may not.
    pub fn is_consistent(&self) -> bool {
        let (others, all) = self.within.shape();
        self.means.shape() == (self.weights.len(), all)
            && self.shifts.len() == all
            && (usize::from(self.intercept)..=others).contains(&self.first)
            && others <= all
            && self.marked.is_sorted_by(|a, b| a < b)
            && self.marked.last().is_some_and(|&level| level < self.weights.len())
    }

    /// The triangle of the others when these levels have no column to take up their means.
    pub(super) fn with_loose(&self, levels: &[usize]) -> DMatrix<f64> {
        let between = DMatrix::from_fn(levels.len(), self.means.ncols(), |i, k| {
            self.weights[levels[i]].sqrt() * self.means[(levels[i], k)]
        });
        reduce::merged(&self.within, &between, self.within.nrows())
    }
}

/// The weight of each level, and the mean there of each shifted column and response. One more
/// level, with no weight, stands for rows that have none.
fn level_means(
    problem: &Problem,
    factor: &Indicators,
    shifts: &[f64],
) -> Result<(Vec<f64>, DMatrix<f64>), FitError> {
    let (rows, levels) = (problem.design.rows, factor.slots());
    let weight = |row: usize| problem.weights.map_or(1.0, |weights| weights[row]);
    let mut weights = vec![0.0; levels];
    (0..rows).for_each(|row| weights[factor.slot(row)] += weight(row));
    if weights[levels - 1] != 0.0 {
        return Err(FitError::NotFinite(factor.first));
    }

    let mut means = zeros(levels, shifts.len())?;
    let responses = (problem.design.width()..shifts.len()).map(Piece::Column);
    let (mut remaining, mut tasks) = (means.as_mut_slice(), Vec::new());
    for piece in problem.design.pieces().into_iter().chain(responses) {
        let (own, later) = remaining.split_at_mut(piece.columns().len() * levels);
        tasks.push((piece, own));
        remaining = later;
    }
    map_each(tasks.into_iter(), worth_sharing(16 * rows), &|_, (piece, sums)| {
        let mut unshifted = &shifts[piece.columns()];
        match &piece {
            Piece::Column(0) if problem.intercept => sums.copy_from_slice(&weights),
            &Piece::Column(j) => {
                let mut scratch = vec![0.0; BLOCK];
                for block in blocks(0..rows, BLOCK) {
                    for (row, x) in block.clone().zip(problem.read(j, block, &mut scratch)) {
                        if weight(row) != 0.0 {
                            sums[factor.slot(row)] += weight(row) * (x - shifts[j]);
                        }
                    }
                }
                unshifted = &[0.0];
            }
            Piece::Indicators(other) => {
                let column_of = other.by_slot((0..other.marked.len()).map(Some), None, None);
                for row in 0..rows {
                    if let Some(k) = column_of[other.slot(row)] {
                        sums[k * levels + factor.slot(row)] += weight(row);
                    }
                }
            }
        }
        for (column, shift) in sums.chunks_mut(levels).zip(unshifted) {
            for (sum, &weight) in column.iter_mut().zip(&weights) {
                *sum = if weight > 0.0 { *sum / weight - shift } else { 0.0 };
            }
        }
    });
    Ok((weights, means))
}
