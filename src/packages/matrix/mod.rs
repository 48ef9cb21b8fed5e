//! What linear-model courses take from the package Matrix. Its matrices here are ordinary ones.

crate::builtin_modules! {
    files {
        mod building;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package = Package::new("Matrix", "1.7-5", "Ranks and block matrices", BUILTINS)
    .giving_way(&["bdiag", "Diagonal", "Matrix"]);
