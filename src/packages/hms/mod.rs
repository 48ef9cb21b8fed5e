//! The package hms: times of day, which are spans in seconds that print as a clock shows them.

crate::builtin_modules! {
    files {
        pub mod times;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package = Package::new("hms", "1.1.4", "Times of day", BUILTINS)
    .lacking("ceiling_hms floor_hms new_hms parse_hm parse_hms round_hms trunc_hms");
