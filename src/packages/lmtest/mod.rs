//! What regression courses take from the package lmtest.

crate::builtin_modules! {
    files {
        mod coefficients;
        mod errors;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("lmtest", "0.9-40", "Tests of a linear model's assumptions", BUILTINS)
        .giving_way(&["dwtest"]);
