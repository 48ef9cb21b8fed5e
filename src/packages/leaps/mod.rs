//! The best subsets of a regression, as the package leaps presents them.

mod replacement;

crate::builtin_modules! {
    files {
        mod matrices;
        mod regsubsets;
        mod reports;
    }
}

use crate::eval::{Package, Unattached};

pub const PACKAGE: Package = Package::new("leaps", "3.2", "Best subsets", BUILTINS)
    .when_unattached(Unattached::FoundWithHint);
