//! Files, connections and the built-in data sets.

mod compression;
mod connections;
mod datasets;
mod disk;
mod fixed_width;
mod housekeeping;
mod input;
mod lines;
mod matrices;
mod output;
mod paths;
mod progress;
mod rds;
mod saving;
mod table;
mod typed;
mod web;
mod workbooks;

pub use disk::{check_writable, expanded, write_file};

pub use output::write_to;
pub use table::stream::Stream;
pub use typed::ScriptLines;

pub const TABLES: super::Tables = &[
    table::read::BUILTINS,
    table::scan::BUILTINS,
    table::stream::BUILTINS,
    table::write::BUILTINS,
    fixed_width::BUILTINS,
    matrices::BUILTINS,
    progress::BUILTINS,
    workbooks::BUILTINS,
    saving::BUILTINS,
    lines::BUILTINS,
    connections::BUILTINS,
    web::BUILTINS,
    paths::BUILTINS,
    housekeeping::BUILTINS,
    datasets::BUILTINS,
    datasets::base::BUILTINS,
    datasets::mass::BUILTINS,
];

/// Closes what a session left open, and removes its temporary files.
pub fn finish(session: &mut crate::eval::Session) -> crate::value::Result<()> {
    let closed = connections::close_all(session);
    paths::remove_scratch_folder(session);
    closed
}
