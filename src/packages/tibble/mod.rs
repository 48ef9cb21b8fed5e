//! The package tibble, with what it takes from vctrs and pillar: common types, and printing.
//!
//! A package whose results are tibbles lists `("tibble", &[])` among its re-exports, which loads
//! the methods that print them.

pub mod combining;
pub mod gathering;
pub mod repair;
mod table;
pub mod vectors;

crate::builtin_modules! {
    help { "help.md" }
    files {
        pub mod building;
        pub mod converting;
        mod extending;
        mod subscripts;
    }
    folders {
        pub mod printing;
    }
}

use crate::eval::Package;

pub use table::{CLASSES, Tibble, no_such_column};

pub const PACKAGE: Package = Package::new("tibble", "3.3.1", "Simple data frames", BUILTINS)
    .reexporting(&[("magrittr", &["%>%"]), ("rlang", &["has_name"])])
    .lacking(include_str!("lacking.txt"));
