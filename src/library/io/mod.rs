//! Files, connections and the built-in data sets.

pub const TABLES: super::Tables = &[];
