//! The one least-squares engine. It reads the design in blocks of rows, in three stages:
//! reduce it to a triangle, find the rank, and refine the solution against the data.

mod absorbed;
mod blocks;
mod by_level;
mod rank;
mod reduce;
mod refine;
mod responses;
mod streamed;
mod submodels;
pub mod subsets;
mod triangle;
mod within;

pub use blocks::linear_combination;
pub use by_level::ByLevel;
pub use streamed::{Reduction, StreamedFit, StreamedSolution};
pub use submodels::{Gain, Submodels};
pub use triangle::Triangle;

use super::design::Design;
use crate::system::interrupt::Interrupted;
use crate::system::memory::OutOfMemory;
use nalgebra::DMatrix;

/// R's default for `tol`.
pub const TOLERANCE: f64 = 1e-7;

pub struct Problem<'a> {
    pub design: &'a Design<'a>,
    /// The design's first column is all ones.
    pub intercept: bool,
    pub responses: &'a [&'a [f64]],
    pub weights: Option<&'a [f64]>,
    /// A column is dependent if less than this share of it is outside the span of earlier ones.
    pub tolerance: f64,
}

#[derive(Debug)]
pub enum FitError {
    /// This column of the design, or past those this response, is not all finite.
    NotFinite(usize),
    Interrupted,
    OutOfMemory(OutOfMemory),
}

impl From<Interrupted> for FitError {
    fn from(_: Interrupted) -> Self {
        Self::Interrupted
    }
}

impl From<OutOfMemory> for FitError {
    fn from(request: OutOfMemory) -> Self {
        Self::OutOfMemory(request)
    }
}

pub struct Solution {
    pub triangle: Triangle,
    /// A column for each response, in the design's order, with 0 for a dependent column.
    pub coefficients: DMatrix<f64>,
    /// y - Xb for each response in turn, unweighted.
    pub residuals: Vec<f64>,
}

impl Problem<'_> {
    /// The first two stages, which give coefficients good to about 12 digits or to what the
    /// conditioning allows. That is enough for one step of an iteration.
    pub fn factorise(&self) -> Result<Triangle, FitError> {
        if let Some(factor) = by_level::factor_to_absorb(self.design) {
            return Ok(ByLevel::of(self, factor)?.factorise());
        }
        let shifts = blocks::shifts(self);
        let reduced = reduce::to_triangle(self, blocks::Centres::Shifts(&shifts))?;
        Ok(rank::find(reduced, shifts, self.rule()))
    }

    fn rule(&self) -> rank::Rule {
        let (columns, intercept, tolerance) = (self.design.width(), self.intercept, self.tolerance);
        rank::Rule { columns, intercept, tolerance }
    }

    /// All three stages, which give every digit that the data determine.
    pub fn solve(&self) -> Result<Solution, FitError> {
        match responses::projected(self)? {
            Some(solution) => Ok(solution),
            None => refine::refined(self, self.factorise()?),
        }
    }
}
