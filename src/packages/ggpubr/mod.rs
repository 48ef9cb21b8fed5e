//! What courses take from the package ggpubr, whose own quantile plot needs `ggproto`.

crate::builtin_modules! {
    files {
        mod plots;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("ggpubr", "0.6.3", "A quantile plot with a band, and its theme", BUILTINS)
        .depending_on(&["ggplot2"])
        .lacking(
            "ggarrange ggbarplot ggboxplot ggdensity gghistogram ggline ggpaired ggscatter \
             ggviolin stat_compare_means stat_cor stat_regline_equation",
        );
