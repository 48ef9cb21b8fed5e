//! What ggplots take from R's package grid: units, arrows, text and viewports.

crate::builtin_modules! {
    files {
        mod grobs;
        mod viewports;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("grid", "4.5.3", "Units and titles for ggplots", BUILTINS)
        .reexporting(&[("ggplot2", &["unit", "arrow"])])
        .lacking("gList gTree grid.lines grid.rect grid.text rasterGrob rectGrob");
