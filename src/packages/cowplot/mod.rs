//! The package cowplot: labelled grids of plots, and its theme.

crate::builtin_modules! {
    files {
        mod grids;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package = Package::new("cowplot", "1.2.0", "Labelled grids of plots", BUILTINS).lacking(
    "align_plots axis_canvas background_grid draw_image draw_label draw_line draw_plot draw_plot_label draw_text get_legend \
     ggdraw ggsave2 panel_border save_plot theme_map theme_minimal_grid theme_minimal_hgrid theme_minimal_vgrid theme_nothing",
);
