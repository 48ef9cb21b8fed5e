//! Bases for regression splines.

crate::builtin_modules! {
    files {
        mod bases;
    }
}

use crate::eval::{Package, Unattached};

pub const PACKAGE: Package = Package::new("splines", "4.5.3", "Regression splines", BUILTINS)
    .when_unattached(Unattached::FoundWithHint);
