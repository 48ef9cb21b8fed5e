//! What regression courses take from the package car.

pub mod anova;
pub mod hypothesis;
pub mod inflation;
