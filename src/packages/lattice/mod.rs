//! The package lattice, which comes with R. Notes that only attach it run, and a plot of the real
//! one, which needs the whole of grid, is an error that names another way.

crate::builtin_modules! {
    files {
        mod refusal;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("lattice", "0.23-1", "Attaches, and draws nothing", BUILTINS)
        .giving_way(&["plot.trellis", "print.trellis"])
        .lacking(
            "barchart bwplot cloud contourplot densityplot histogram levelplot splom stripplot \
             wireframe xyplot",
        );
