//! The package rlang: code captured with its environment, and evaluated among columns.
//!
//! A lazy built-in takes [`Quosure::of`] an argument or the [`quosures`] in `...`, and evaluates
//! them in a [`Mask`].

mod inject;
mod quosure;
mod template;

crate::builtin_modules! {
    files {
        mod conditions;
        mod editing;
        mod environments;
        mod vectors;
mod dots;
        mod lambda;
        mod mask;
        mod objects;
mod predicates;
mod quoting;
    }
}

use crate::eval::Package;

pub use dots::{Dot, dynamic_dots, quosures};
pub use inject::injected;
pub use lambda::as_function;
pub use mask::{Mask, pronoun_column};
pub use quosure::{Quosure, label, short_type};
pub use template::filled_in;

pub const PACKAGE: Package =
    Package::new("rlang", "1.3.0", "Quoting code, and evaluating it among data", BUILTINS)
        .lacking(include_str!("lacking.txt"));
