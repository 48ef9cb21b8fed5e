//! The package stringr: strings and patterns, with NA in giving NA out, and names kept.

mod icu;
mod recycling;
mod sharing;

crate::builtin_modules! {
    files {
        mod case;
        mod joining;
        mod layout;
        mod matching;
        mod patterns;
        mod replacing;
        mod sorting;
        mod splitting;
        mod substrings;
        mod viewing;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package = Package::new("stringr", "1.6.0", "Common string operations", BUILTINS)
    .reexporting(&[("magrittr", &["%>%"]), ("glue", &[])])
    .lacking("str_interp");
