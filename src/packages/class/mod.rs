//! Nearest neighbours, as the package class has them (Venables and Ripley, 2002).

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod neighbours;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("class", "7.3-24", "Classification by nearest neighbours", BUILTINS)
        .lacking("batchSOM lvq1 lvq2 lvq3 lvqinit lvqtest multiedit olvq1 SOM");
