//! The package lifecycle, with which other packages mark what they have deprecated.

crate::builtin_modules! {
    files {
        mod deprecation;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("lifecycle", "1.0.5", "Marking functions as deprecated", BUILTINS)
        .lacking("badge expect_defunct expect_deprecated last_lifecycle_warnings lint_lifecycle");
