//! The few functions of the package vctrs that plain-R packages call, on tibble's common types.

crate::builtin_modules! {
    files {
        mod vectors;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("vctrs", "0.7.3", "Sizes and common types of vectors", BUILTINS);
