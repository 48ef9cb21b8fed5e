//! Files, connections and written output.

pub mod compression;
pub mod disk;
mod feed;
pub mod input;
pub mod notes;
pub mod output;
mod typed;
mod watch;

crate::builtin_modules! {
    help { "help.md" }
    files {
        pub mod archives;
        mod cat;
        mod connections;
        mod dumping;
        mod fixed_width;
        mod housekeeping;
        pub mod lines;
        mod path_parts;
        mod paths;
        mod progress;
        mod saving;
        pub mod web;
    }
    folders {
        pub mod rds;
        pub mod table;
    }
}

pub use disk::{cannot_write, check_writable, expanded, write_file};
pub use output::write_to;
pub use table::stream::Stream;
pub use typed::ScriptLines;
pub use watch::ReadFiles;

/// Closes what a session left open, and removes its temporary files.
pub fn finish(session: &mut crate::eval::Session) -> crate::value::Result<()> {
    let closed = connections::close_all(session);
    paths::remove_scratch_folder(session);
    closed
}
