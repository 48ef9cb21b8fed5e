//! Mixed models and correlated errors, after Bates, Mächler, Bolker and Walker (2015) and
//! Pinheiro and Bates (2000). Nothing here knows of formulas.

pub mod correlation;
mod design;
mod generalised;
mod kenward_roger;
mod linear;
mod modes;
pub mod profile;
mod satterthwaite;
mod search;
pub mod structured;

pub use design::{Design, RandomTerm, Shape, lower_positions, lower_triangle, triangular_root};
pub use generalised::{Effort, Generalised, Observations};
pub use kenward_roger::KenwardRoger;
pub use linear::{Linear, Method, Solution};
pub use satterthwaite::Satterthwaite;

use crate::linalg::penalised::ByTerm;
use crate::system::interrupt::Interrupted;
use crate::system::memory::OutOfMemory;
use nalgebra::{DMatrix, DVector};

/// Why work ended early, through no fault of the model.
#[derive(Debug)]
pub enum Stopped {
    Interrupted,
    OutOfMemory(OutOfMemory),
}

impl From<Interrupted> for Stopped {
    fn from(_: Interrupted) -> Self {
        Self::Interrupted
    }
}

impl From<OutOfMemory> for Stopped {
    fn from(request: OutOfMemory) -> Self {
        Self::OutOfMemory(request)
    }
}

/// Below this, a diagonal element of a term's factor counts as zero.
pub const SINGULAR: f64 = 1e-4;

/// Whether a variance is 0, or a correlation is 1 or -1.
pub fn is_singular(factors: &[DMatrix<f64>], tolerance: f64) -> bool {
    factors.iter().any(|factor| factor.diagonal().min() < tolerance)
}

#[derive(Clone)]
pub struct Estimates {
    /// For each term, the lower triangular F such that σ²FF' is the variance of a level's effects.
    pub factors: ByTerm,
    pub coefficients: DVector<f64>,
    /// The variance of the coefficients.
    pub covariance: DMatrix<f64>,
    /// The upper triangular R for which R'R is X'V⁻¹X.
    pub triangle: DMatrix<f64>,
    /// For each term, a column u for each level. The level's effects are Fu.
    pub spherical: ByTerm,
    /// Xβ + Zb.
    pub predictor: Vec<f64>,
    pub sigma: f64,
    /// Minus twice the log-likelihood, restricted or not.
    pub criterion: f64,
    /// Of Λ'Z'ZΛ + I.
    pub log_determinant: f64,
    pub converged: bool,
}

/// An approximate F test of a hypothesis Lβ = r.
pub struct FTest {
    pub statistic: f64,
    pub numerator_df: f64,
    pub denominator_df: f64,
    /// The statistic before any factor that brings its distribution nearer to F.
    pub unscaled: f64,
}
