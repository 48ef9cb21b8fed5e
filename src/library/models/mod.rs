//! Linear models and their relatives.

mod formulas;
mod frames;

pub const TABLES: super::Tables = &[formulas::BUILTINS, frames::BUILTINS];
