//! What ggplots take from R's package grid: units, arrows and titles.

crate::builtin_modules! {
    files {
        mod titles;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package = Package::new(
    "grid",
    "4.5.3",
    "Units and titles for ggplots",
    BUILTINS,
)
.reexporting(&[("ggplot2", &["unit", "arrow"])])
.lacking(
    "gList gTree grid.layout grid.lines grid.rect grid.text grobTree popViewport pushViewport \
         rasterGrob rectGrob upViewport viewport",
);
