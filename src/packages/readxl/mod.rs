//! Reading workbooks.

mod columns;
mod workbooks;

crate::builtin_modules! {
    files {
        mod areas;
        mod sheets;
    }
}

use crate::eval::{Package, Unattached};

pub const PACKAGE: Package = Package::new("readxl", "1.5.0.1", "Workbooks", BUILTINS)
    .reexporting(&[("tibble", &[])])
    .when_unattached(Unattached::FoundWithHint);
