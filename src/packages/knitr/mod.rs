//! What course notes call of knitr.

crate::builtin_modules! {
    files {
        mod kable;
        pub mod knitting;
    }
}

use crate::eval::{Package, Unattached};

pub const PACKAGE: Package =
    Package::new("knitr", "1.52", "Tables and options for notes", BUILTINS)
        .when_unattached(Unattached::FoundWithHint);
