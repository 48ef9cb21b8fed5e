//! Minimising functions and finding their roots. A function may fail, and its error is passed on.

mod brent;

pub use brent::{Root, find_root, minimise};
