//! Choosing among models: a term at a time, step by step, or among all subsets.

pub mod changes;
pub mod generalised;
mod refitted;
pub mod regsubsets;
pub mod scope;
pub mod single_terms;
pub mod stepwise;
pub mod subset_reports;
