//! The built-ins, by topic. Each file has a table, `BUILTINS`, and each folder lists its files'.

pub mod base;
pub mod frame;
pub mod graphics;
pub mod io;
pub mod matrix;
pub mod models;
pub mod stats;
pub mod teach;
pub mod text;
pub mod vectors;

use crate::eval::{Builtin, Console, Session};

/// The tables of one topic.
type Tables = &'static [&'static [Builtin]];

pub const TOPICS: &[(&str, Tables)] = &[
    ("The language", base::TABLES),
    ("Vectors and mathematics", vectors::TABLES),
    ("Text", text::TABLES),
    ("Data frames, factors and tables", frame::TABLES),
    ("Files and data sets", io::TABLES),
    ("Matrices", matrix::TABLES),
    ("Models", models::TABLES),
    ("Statistics", stats::TABLES),
    ("Graphics", graphics::TABLES),
    ("Learning", teach::TABLES),
];

pub fn builtins() -> impl Iterator<Item = &'static Builtin> {
    TOPICS.iter().flat_map(|(_, tables)| tables.iter().copied().flatten())
}

/// A session with every built-in and R's default options.
pub fn new_session(console: Console) -> Session {
    let mut session = Session::new(builtins(), console);
    base::options::set_defaults(&mut session);
    session
}

/// Writes out whatever a session still holds.
pub fn finish(session: &mut Session) -> crate::value::Result<()> {
    graphics::close_all(session).and(io::finish(session)).and(session.console.flush())
}
