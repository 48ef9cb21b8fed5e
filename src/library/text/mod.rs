//! Strings: formatting, searching and writing them.

pub const TABLES: super::Tables = &[];
