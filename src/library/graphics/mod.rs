//! Plots.
//!
//! A built-in here makes a [`pen::Pen`] from its call and draws with it. The pen's methods are in
//! `window` (beginning a plot), `draw` (the data) and `frame` (what surrounds them).

pub mod coordinates;
pub mod device;
mod draw;
pub mod frame;
pub mod labels;
pub mod pen;
pub mod projection;
pub mod styles;
mod tab;
mod terminal;
mod window;

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod association;
        mod barplot;
        mod boxplot;
        mod categories;
        mod charts;
        mod clouds;
        mod colorspace;
        mod colours;
        mod components;
        mod conditioning;
        mod curves;
        mod dendrograms;
        mod devices;
        mod diagnostics;
        mod effects;
        mod file_devices;
        mod geometry;
        mod heatmap;
        mod histogram;
        mod layout;
        mod legend;
        mod margins;
        mod mosaic;
        mod pairs;
        mod palettes;
        mod parameters;
        mod perspective;
        mod quantiles;
        pub mod ranges;
        mod ramps;
        mod rasters;
        mod recording;
        mod scatter;
        mod screens;
        mod series;
        mod shapes;
        mod shares;
        mod spatial;
        mod stars;
        mod stem;
        mod stripchart;
        mod summaries;
        mod surfaces;
        mod time_axes;
        mod trees;
        mod trends;
    }
}

pub use device::{changed_pages, close_all, close_screens, draw_on_screen, on_other_devices};
pub use terminal::show_changed;
