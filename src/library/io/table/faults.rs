//! Errors that name the line where a table goes wrong.

use super::fields::{count_line_ends, line_at};
use super::layout::Layout;
use super::rows::Fault;
use crate::error;
use crate::library::io::lines::split_line;
use crate::print::text::escaped;
use crate::system::interrupt::Interrupted;
use crate::value::{Error, Kind};

/// A user's text, quoted, cut short, and safe to show in a terminal.
pub fn shown(text: &str) -> String {
    const LONGEST: usize = 60;
    let start: String = text.chars().take(LONGEST).collect();
    format!("‘{}{}’", escaped(&start, None), if start.len() < text.len() { "..." } else { "" })
}

pub fn shown_line(text: &[u8], at: usize) -> String {
    shown(&String::from_utf8_lossy(split_line(&text[at..]).0))
}

/// `lines_dropped` came before `at` in the file, and are not in `text`.
pub fn unclosed_quote(text: &[u8], at: usize, lines_dropped: usize) -> Error {
    let line = lines_dropped + line_at(text, at);
    error!("line {line} has an unclosed quote, at {}", shown_line(text, at))
        .hint("close it in the file, or give quote = \"\" if quotes there are ordinary letters")
}

pub fn not_of_kind(kind: Kind, cell: &str) -> Error {
    let expected = match kind {
        Kind::Logical => "a logical",
        Kind::Integer => "an integer",
        _ => "a real",
    };
    error!("scan() expected '{expected}', got '{}'", escaped(cell, None))
}

pub fn explained(fault: Fault, text: &[u8], layout: &Layout) -> Error {
    let columns = layout.format.declared.len();
    match fault {
        Fault::UnclosedQuote(at) => unclosed_quote(text, at, layout.lines_dropped),
        Fault::FieldCount { at, found } if found > columns => error!(
            "line {} has {found} fields, but the table has room for {columns}",
            layout.line(text, at)
        )
        .hint(format!("the line is {}", shown_line(text, at)))
        .hint("a cell that holds the separator needs quotes around it"),
        Fault::FieldCount { at, found } => {
            // R's message counts from the first row.
            let row = 1 + layout.lines_dropped + count_line_ends(&text[layout.start..at]);
            let (line, words) = (layout.line(text, at), shown_line(text, at));
            let comment = layout.format.dialect.comment;
            let is_cut = comment.is_some_and(|mark| split_line(&text[at..]).0.contains(&mark));
            error!("line {row} did not have {columns} elements")
                .hint(format!("line {line} of the file has {found}: {words}"))
                .hint(match is_cut {
                    true => "a comment cuts it short; comment.char = \"\" reads all of it",
                    false => "fill = TRUE makes up a short row with NA",
                })
        }
        Fault::NotOfKind { at, column, cell } => not_of_kind(
            layout.format.declared[column].unwrap_or(Kind::Real),
            &cell,
        )
        .hint(format!("it is in line {}, column {}", layout.line(text, at), column + 1)),
        Fault::Memory(request) => request.into(),
        Fault::Interrupted => Interrupted.into(),
    }
}
