//! Plots.
//!
//! A built-in here makes a [`pen::Pen`] from its call and draws with it. The pen's methods are in
//! `window` (beginning a plot), `draw` (the data) and `frame` (what surrounds them).

mod barplot;
mod boxplot;
mod categories;
mod charts;
mod colours;
mod components;
mod conditioning;
mod coordinates;
mod curves;
mod device;
mod devices;
mod diagnostics;
mod draw;
mod effects;
mod frame;
mod geometry;
mod histogram;
mod labels;
mod layout;
mod legend;
mod margins;
mod mass;
mod mosaic;
mod pairs;
mod palettes;
mod parameters;
mod pen;
mod perspective;
mod quantiles;
mod ranges;
mod scatter;
mod shapes;
mod stem;
mod stripchart;
mod styles;
mod summaries;
mod surfaces;
mod terminal;
mod trends;
mod window;

pub use device::{changed_pages, close_all, draw_on_screen};
pub use terminal::show_changed;

pub const TABLES: super::Tables = &[
    scatter::BUILTINS,
    curves::BUILTINS,
    quantiles::BUILTINS,
    histogram::BUILTINS,
    boxplot::BUILTINS,
    stripchart::BUILTINS,
    barplot::BUILTINS,
    charts::BUILTINS,
    categories::BUILTINS,
    mosaic::BUILTINS,
    stem::BUILTINS,
    trends::BUILTINS,
    pairs::BUILTINS,
    conditioning::BUILTINS,
    mass::BUILTINS,
    summaries::BUILTINS,
    components::BUILTINS,
    diagnostics::BUILTINS,
    effects::BUILTINS,
    surfaces::BUILTINS,
    perspective::BUILTINS,
    shapes::BUILTINS,
    geometry::BUILTINS,
    legend::BUILTINS,
    colours::BUILTINS,
    palettes::BUILTINS,
    margins::BUILTINS,
    ranges::BUILTINS,
    parameters::BUILTINS,
    layout::BUILTINS,
    devices::BUILTINS,
];
