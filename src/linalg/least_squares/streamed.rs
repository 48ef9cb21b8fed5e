//! The three stages for rows that arrive a batch at a time, and are not kept.
//!
//! The first batch gives a guess at the solution. So the pass that reduces the rows can measure
//! their residuals too, and a step of refinement needs no pass of its own. Only a poor guess or
//! poor conditioning calls for another.

use super::refine::{MOST_STEPS, correction, gradient};
use super::{FitError, Problem, Triangle, blocks, rank, reduce};
use crate::linalg::sum::{Sum, sum_by, sum_pairs};
use nalgebra::DMatrix;

/// The error that a last step may leave, in standard errors.
const ACCURACY: f64 = 1e-11;

/// The triangle of the batches so far.
#[derive(Clone)]
pub struct Reduction {
    shifts: Vec<f64>,
    reduced: DMatrix<f64>,
    rule: rank::Rule,
}

impl Reduction {
    /// For batches like `first`, which is not yet added.
    pub fn new(first: &Problem) -> Self {
        let reduced = DMatrix::zeros(0, first.width());
        Self { shifts: blocks::shifts(first), reduced, rule: first.rule() }
    }

    pub fn add(&mut self, batch: &Problem) -> Result<(), FitError> {
        let below = reduce::to_triangle(batch, blocks::Centres::Shifts(&self.shifts))?;
        self.reduced = reduce::merged(&self.reduced, &below, batch.design.width());
        Ok(())
    }

    pub fn triangle(&self) -> Triangle {
        rank::find(self.reduced.clone(), self.shifts.clone(), self.rule)
    }
}

/// A fit to one response, part of the way through a pass.
#[derive(Clone)]
pub struct StreamedFit {
    reduction: Reduction,
    guess: Vec<Sum>,
    passes_done: usize,
    /// X'Wr and r'Wr at the guess, and the rows with a weight, in this pass so far.
    gradient: Vec<Sum>,
    squares: Sum,
    rows: usize,
}

pub struct StreamedSolution {
    pub triangle: Triangle,
    /// In the design's order, with 0 for a dependent column.
    pub coefficients: Vec<f64>,
    pub residual_sum_of_squares: f64,
    /// The rows whose weight is not zero.
    pub rows: usize,
}

impl StreamedFit {
    /// For batches like `first`, which is not yet added.
    pub fn new(first: &Problem) -> Result<Self, FitError> {
        let guess: Vec<Sum> = first.factorise()?.coefficients(0).into_iter().map(Sum::of).collect();
        Ok(Self {
            reduction: Reduction::new(first),
            gradient: vec![Sum::default(); guess.len()],
            guess,
            passes_done: 0,
            squares: Sum::default(),
            rows: 0,
        })
    }

    pub fn add(&mut self, batch: &Problem) -> Result<(), FitError> {
        if self.passes_done == 0 {
            self.reduction.add(batch)?;
        }
        let mut residuals = vec![0.0; batch.design.rows];
        let parts =
            gradient(batch.design, batch.responses[0], batch.weights, &self.guess, &mut residuals);
        self.gradient.iter_mut().zip(parts).for_each(|(total, part)| total.merge(part));
        let weighted_square =
            |r: f64, weight: f64| if weight == 0.0 { 0.0 } else { weight * r * r };
        self.squares.merge(match batch.weights {
            Some(weights) => sum_pairs(&residuals, weights, weighted_square),
            None => sum_by(&residuals, |r| r * r),
        });
        let weightless = batch.weights.unwrap_or_default().iter().filter(|&&weight| weight == 0.0);
        self.rows += residuals.len() - weightless.count();
        Ok(())
    }

    /// The solution, or `None` if all the batches must be added once more.
    pub fn end_pass(&mut self) -> Option<StreamedSolution> {
        let triangle = self.reduction.triangle();
        let independent = triangle.independent().iter();
        let gradient: Vec<Sum> = independent.clone().map(|&j| self.gradient[j]).collect();
        let (squares, rows) = (self.squares.value(), self.rows);
        self.gradient.fill(Sum::default());
        (self.squares, self.rows, self.passes_done) = (Sum::default(), 0, self.passes_done + 1);

        if triangle.dependent().iter().any(|&j| self.guess[j].high != 0.0) {
            self.guess = triangle.coefficients(0).into_iter().map(Sum::of).collect();
            return None;
        }
        let (step, size) = correction(&triangle, &gradient);
        independent.zip(&step).for_each(|(&j, &step)| self.guess[j].add(step));
        let residual_sum_of_squares = (squares - size * size).max(0.0);
        let sigma = (residual_sum_of_squares / rows as f64).sqrt();
        let is_accurate = size * size <= residual_sum_of_squares
            && f64::EPSILON * triangle.factor().inflation() * size <= ACCURACY * sigma;
        (is_accurate || self.passes_done >= MOST_STEPS).then(|| StreamedSolution {
            coefficients: self.guess.iter().map(|b| b.value()).collect(),
            triangle,
            residual_sum_of_squares,
            rows,
        })
    }
}
