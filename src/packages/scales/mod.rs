//! The package scales: breaks, labels, transformations and palettes. ggplot2 is built on these.

pub mod calendar;
pub mod settings;

crate::builtin_modules! {
    files {
        pub mod breaks;
        pub mod colours;
        mod numbers;
        pub mod palettes;
        pub mod ranges;
        pub mod transforms;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("scales", "1.4.0", "Breaks, labels and palettes for axes and legends", BUILTINS);
