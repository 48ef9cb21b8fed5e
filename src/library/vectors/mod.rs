//! Sequences, mathematics, summaries, sorting and sets.

pub const TABLES: super::Tables = &[];
