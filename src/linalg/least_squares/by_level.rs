//! Stage 1 for a design with a factor of many levels. The other columns are reduced to their mean
//! at each level and a triangle for what is left within levels, which costs nothing in the levels.

use super::blocks::shifts;
use super::within::{Within, level_means};
use super::{FitError, Problem, reduce};
use crate::linalg::bridge::zeros;
use crate::linalg::design::{Design, Indicators, Piece};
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
        let mut shifts = shifts(&rest);
        for other in rest.design.pieces().iter().filter(|it| matches!(it, Piece::Indicators(_))) {
            shifts[other.columns()].fill(0.0);
        }
        let (weights, means) = level_means(&rest, &factor, &shifts)?;

        // Nothing is left of an intercept within levels.
        let skipped = usize::from(problem.intercept);
        let design = &problem.design.select(&others[skipped..]);
        let varying = Within {
            problem: Problem { design, intercept: false, ..*problem },
            shifts: &shifts[skipped..],
            factor: &factor,
            weights: &weights,
            means: &means.as_slice()[skipped * weights.len()..],
        };
        let reduced = varying.to_triangle().map_err(|cause| match cause {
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
