//! The analysis of designed experiments.

pub mod aov;
pub mod contrast_errors;
pub mod manova;
pub mod projections;
pub mod strata;
pub mod summary;
pub mod tables;
pub mod tukey;
