//! The package ggplot2.
//!
//! A plot is a list that `+` adds to. Printing it runs `build` (facets, aesthetics, statistics,
//! positions and scales, which give a table of marks for each layer) and then `layout` (axes,
//! strips, legends and titles, with the `geoms` drawn in the panels).

pub mod build;
pub mod layout;
mod panel;
mod table;
pub mod text;
mod view;

crate::builtin_modules! {
    files {
        pub mod arrangement;
        mod coordinates;
        mod cuts;
        mod data_sets;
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
    Package::new("ggplot2", "4.0.3", "Plots from layers, scales and facets", BUILTINS).reexporting(
        &[
            ("scales", &["alpha"]),
            (
                "rlang",
                &[
                    "expr", "quo", "quos", "enquo", "enquos", "enexpr", "enexprs", "sym", "syms",
                    "ensym", "ensyms", "quo_name", "as_label", ".data",
                ],
            ),
        ],
    );
