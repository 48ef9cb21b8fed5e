//! Proportional-odds regression, and its relatives with other links.

pub mod fitting;
pub mod methods;
