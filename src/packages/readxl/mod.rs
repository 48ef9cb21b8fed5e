//! Reading workbooks.

crate::builtin_modules! {
    files {
        mod workbooks;
    }
}

use crate::eval::{Package, Unattached};

pub const PACKAGE: Package = Package::new("readxl", "1.5.0.1", "Workbooks", BUILTINS)
    .when_unattached(Unattached::FoundWithHint);
