//! Generalised linear models (McCullagh and Nelder, 1989): a link, an error distribution, and
//! Fisher scoring on the least-squares engine.

mod errors;
mod link;
pub mod ordinal;
pub mod scoring;
pub mod shape;

pub use errors::{Errors, Variance};
pub use link::Link;
