//! The parts of the package ggpubr that need `ggproto` or grid. An installed copy supplies the
//! rest.

crate::builtin_modules! {
    files {
        mod arranging;
        mod plots;
        mod tables;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("ggpubr", "0.6.3", "Grids of plots, and a quantile plot with a band", BUILTINS)
        .depending_on(&["ggplot2"])
        .lacking(
            "ggbarplot ggboxplot ggdensity gghistogram ggline ggpaired ggscatter ggviolin \
         stat_compare_means stat_cor stat_regline_equation",
        );
