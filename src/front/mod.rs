//! The ways in. Each drives the same `Session`.

pub mod completion;
pub mod fault;
pub mod html;
mod notes;
pub mod report;
mod script;
pub mod terminal;
mod tokens;
