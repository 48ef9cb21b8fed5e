//! Linear models and their relatives.

pub const TABLES: super::Tables = &[];
