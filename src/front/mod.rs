//! The ways in. Each drives the same `Session`.

pub mod fault;
mod notes;
pub mod report;
mod script;
pub mod terminal;
mod tokens;
