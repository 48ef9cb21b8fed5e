//! Nonlinear least squares.

pub mod fitting;
pub mod methods;
mod model;
pub mod self_start;
pub mod summary;
