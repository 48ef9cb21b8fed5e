//! Plots.

pub const TABLES: super::Tables = &[];
