//! The package cowplot: labelled grids of plots, and themes.

crate::builtin_modules! {
    files {
        mod drawing;
        mod grids;
        mod themes;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package = Package::new("cowplot", "1.2.0", "Labelled grids of plots", BUILTINS)
    .lacking("align_plots axis_canvas draw_image draw_line draw_text ggsave2");
