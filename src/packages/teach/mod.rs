//! What betahat adds to R, for learning.

mod combination;
mod geometry;
mod meanings;
mod mixed;
mod trends;

crate::builtin_modules! {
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
