//! What regression courses take from the package car.

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod anova;
        mod hypothesis;
        mod inflation;
    }
}

use crate::eval::{Package, Unattached};

pub const PACKAGE: Package =
    Package::new("car", "3.1-5", "Tests and diagnostics for regression", BUILTINS)
        .when_unattached(Unattached::FoundWithHint)
        .giving_way(&[]);
