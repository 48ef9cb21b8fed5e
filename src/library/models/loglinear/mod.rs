//! Hierarchical log-linear models for a table of counts.

pub mod formula;
pub mod scaling;
