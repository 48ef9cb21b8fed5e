//! betahat runs the R of a linear-models course.
//!
//! Each module imports only from those listed after it; `docs/architecture.md` is the map.

pub mod front;

pub mod packages;

pub mod library;

pub mod formula;

pub mod eval;

pub mod print;

pub mod value;

pub mod syntax;

pub mod plot;

pub mod stats;

pub mod linalg;

pub mod system;
