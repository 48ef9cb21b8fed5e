//! The package magrittr: `%>%` and its siblings.

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod aliases;
        mod pipes;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("magrittr", "2.0.5", "Pipes", BUILTINS).lacking(include_str!("lacking.txt"));
