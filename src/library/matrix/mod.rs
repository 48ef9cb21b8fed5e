//! Matrices, arrays and linear algebra.

pub const TABLES: super::Tables = &[];
