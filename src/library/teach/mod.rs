//! What betahat adds to R, for learning.

pub const TABLES: super::Tables = &[];
