//! The ways in. Each drives the same `Session`.

pub mod fault;
mod notes;
pub mod report;
mod script;
pub mod terminal;
#[cfg_attr(not(feature = "terminal"), expect(dead_code, reason = "only the prompt pairs brackets"))]
mod tokens;
