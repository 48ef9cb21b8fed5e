//! Products, decompositions and least squares, on plain numbers.
//!
//! nalgebra's matrices are the types at the doors, and faer does large problems on the same memory.
//! What is here serves results that users see whole, in which R's last bits and signs show. Small
//! algebra inside a statistic calls nalgebra's own decompositions instead.

mod bridge;
pub mod chain;
pub mod complex;
pub mod design;
pub mod fourier;
pub mod householder;
mod kernels;
pub mod least_squares;
pub mod lu;
mod narrow;
pub mod penalised;
pub mod pivoted;
pub mod polynomial;
pub mod product;
mod rotation;
mod small;
pub mod spectral;
pub mod sum;
pub mod triangular;

pub use kernels::{add_multiple, dot, norm, vectorised};
