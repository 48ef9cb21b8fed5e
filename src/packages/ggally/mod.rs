//! The package GGally: a plot for every pair of variables, and a picture of correlations.

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod cells;
        mod coefficients;
        mod correlations;
        mod pairs;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("GGally", "2.4.0", "Plots of all pairs of variables", BUILTINS)
        .depending_on(&["ggplot2"])
        .lacking(
            "ggbivariate ggcoef_compare ggcoef_model ggduo ggmatrix ggnet ggnet2 \
             ggnostic ggparcoord ggscatmat ggsurv ggtable ggts",
        );
