//! The ways in. Each drives the same `Session`.

#[cfg(any(target_family = "wasm", clippy))]
pub mod browser;
pub mod completion;
pub mod fault;
pub mod html;
#[cfg(feature = "kernel")]
mod kernel;
mod notes;
pub mod report;
mod script;
mod tags;
pub mod terminal;
mod tokens;
pub mod transcript;
