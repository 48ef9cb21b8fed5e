//! Data frames, factors, tables and dates.

pub const TABLES: super::Tables = &[];
