//! What betahat adds to R, for learning.

mod basis;
mod combination;
mod explain_mixed;
mod geometry;
mod inference;
mod meanings;
mod mixed;

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod check;
        mod compare;
        mod estimable;
        mod explain;
        pub mod page;
        mod projection;
        mod solutions;
        mod variables;
    }
}

use crate::eval::{Package, Unattached};

pub const PACKAGE: Package =
    Package::new("betahat", env!("CARGO_PKG_VERSION"), "Learning", BUILTINS)
        .when_unattached(Unattached::Found);
