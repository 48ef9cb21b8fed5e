//! The package gridExtra: plots in rows and columns.

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod arranging;
        mod tables;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package = Package::new("gridExtra", "2.3.1", "Plots side by side", BUILTINS)
    .lacking("marrangeGrob gtable_cbind gtable_rbind gtable_combine");
