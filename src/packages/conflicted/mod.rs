//! Saying which package's function a name means, whatever the order of attaching.

crate::builtin_modules! {
    files {
        mod preferences;
    }
}

use crate::eval::{Borrowing, Package};

pub const PACKAGE: Package =
    Package::new("conflicted", "1.2.0", "Choosing among functions with one name", BUILTINS)
        .borrowing(Borrowing::Nothing)
        .lacking("conflict_prefer_matching conflict_scout");
