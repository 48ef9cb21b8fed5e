//! The package generics: generic functions that several packages give methods for.

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod declarations;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("generics", "0.1.4", "Generic functions that packages share", BUILTINS)
        .lacking("as.difftime as.factor as.ordered intersect is.element setdiff setequal union");
