//! The package ggplot2.
//!
//! A plot is a list that `+` adds to. Printing it runs `build` (facets, aesthetics, statistics,
//! positions and scales, which give a table of marks for each layer) and then `layout` (axes,
//! strips, legends and titles, with the `geoms` drawn in the panels).

pub mod build;
pub mod built_layer;
pub mod grobs;
pub mod layout;
mod panel;
mod table;
pub mod text;
mod view;
pub mod viewports;

crate::builtin_modules! {
    help { "help.md" "data_sets.md" }
    files {
        mod annotations;
        pub mod arrangement;
        mod coordinates;
        mod cuts;
        mod data_sets;
        mod general_layer;
        mod inspection;
        mod layers;
        pub mod mapping;
        pub mod output;
        pub mod plot;
        mod positions;
        mod quick;
        pub mod units;
    }
    folders {
        pub mod facets;
        pub mod guides;
        mod scales;
        mod stats;
        pub mod theme;
    }
}
mod geoms;

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("ggplot2", "4.0.3", "Plots from layers, scales and facets", BUILTINS)
        .reexporting(&[
            // Its data sets are tibbles, and print as such.
            ("tibble", &[]),
            ("scales", &["alpha"]),
            (
                "rlang",
                &[
                    "expr", "quo", "quos", "enquo", "enquos", "enexpr", "enexprs", "sym", "syms",
                    "ensym", "ensyms", "quo_name", "as_label", ".data",
                ],
            ),
        ])
        .lacking(LACKING);

const LACKING: &str = "annotation_borders annotation_map annotation_raster borders calc_element \
    coord_map coord_munch coord_quickmap coord_radial coord_sf element_grob element_point \
    element_polygon element_render geom_map geom_sf \
    geom_sf_label geom_sf_text geom_spoke get_guide_data guide_axis_logticks guide_axis_stack \
    guide_axis_theta guide_custom guide_gengrob guide_geom guide_merge guide_train \
    guide_transform label_context map_data margin_part scale_alpha_binned scale_alpha_date \
    scale_alpha_datetime scale_color_date scale_color_datetime scale_colour_date \
    scale_colour_datetime scale_continuous_identity scale_discrete_identity scale_fill_date \
    scale_fill_datetime scale_linetype_binned scale_linetype_continuous scale_linewidth_binned \
    scale_linewidth_date scale_linewidth_datetime scale_shape_binned scale_shape_continuous \
    scale_shape_ordinal scale_size_binned_area scale_size_date scale_size_datetime scale_type \
    scale_x_binned scale_x_time scale_y_binned scale_y_time stat_align stat_connect \
    stat_density2d_filled stat_manual stat_sf \
    stat_sf_coordinates stat_spoke stat_summary_2d stat_summary_hex stat_summary2d";
