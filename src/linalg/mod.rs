//! Products, decompositions and least squares, on plain numbers.
//!
//! nalgebra's matrices are the types at the doors, and it does the small problems. faer does the
//! large ones, on the same memory.

mod bridge;
pub mod chain;
pub mod design;
pub mod householder;
mod kernels;
pub mod least_squares;
pub mod lu;
pub mod pivoted;
pub mod product;
mod small;
pub mod spectral;
pub mod sum;
pub mod triangular;

pub use kernels::{norm, vectorised};
