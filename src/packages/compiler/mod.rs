//! R's package compiler. betahat compiles all code when it first runs, so this has little to do.

crate::builtin_modules! {
    files {
        mod compiling;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("compiler", "4.5.3", "Requests to compile, which betahat does anyway", BUILTINS)
        .lacking("cmpfile disassemble loadcmp");
