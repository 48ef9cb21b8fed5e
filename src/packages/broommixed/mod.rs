//! `library(broom.mixed)`. Its methods are in the built-in broom, so either package will do.

crate::builtin_modules! {}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("broom.mixed", "0.2.9.7", "Mixed models as tables", BUILTINS)
        .reexporting(&[("broom", &["tidy", "glance", "augment"])]);
