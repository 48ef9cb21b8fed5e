//! What betahat adds to R, for learning.

pub mod help;

pub const TABLES: super::Tables = &[help::BUILTINS, help::variables::BUILTINS];
