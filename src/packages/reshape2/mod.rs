//! The package reshape2: melting tables and arrays into long form, and casting them back.

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod casting;
        mod melting;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("reshape2", "1.4.5", "Melting and casting data", BUILTINS).lacking("add_margins");
