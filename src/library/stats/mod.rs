//! Distributions, random numbers, descriptive statistics and tests.

pub const TABLES: super::Tables = &[];
