//! The package patchwork: plots put together with operators, their panels lined up.

crate::builtin_modules! {
    files {
        mod composing;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("patchwork", "1.3.2", "Plots put together with +, | and /", BUILTINS)
        .lacking("align_patches get_dim patchworkGrob set_dim wrap_table");
