//! The package forcats: the order and the names of a factor's levels.

mod arguments;

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod lumping;
        mod making;
        mod ordering;
        mod renaming;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package = Package::new("forcats", "1.0.1", "Tools for factors", BUILTINS)
    .reexporting(&[("magrittr", &["%>%"]), ("tibble", &[])]);
