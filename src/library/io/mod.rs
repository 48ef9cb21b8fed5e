//! Files, connections and the built-in data sets.

mod compression;
mod connections;
mod datasets;
mod disk;
mod input;
mod lines;
mod output;
mod rds;
mod table;
mod web;

pub use connections::close_all;
pub use disk::{expanded, write_file};
pub use input::read_text;
pub use output::write_to;

pub const TABLES: super::Tables = &[
    table::read::BUILTINS,
    table::scan::BUILTINS,
    lines::BUILTINS,
    connections::BUILTINS,
    web::BUILTINS,
    datasets::BUILTINS,
    datasets::base::BUILTINS,
    datasets::mass::BUILTINS,
];
