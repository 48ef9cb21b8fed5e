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

fn shown_line(text: &[u8], at: usize) -> String {
    shown(&String::from_utf8_lossy(split_line(&text[at..]).0))
}

pub fn unclosed_quote(text: &[u8], at: usize) -> Error {
    error!("line {} has an unclosed quote, at {}", line_at(text, at), shown_line(text, at))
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
        Fault::UnclosedQuote(at) => unclosed_quote(text, at),
        Fault::FieldCount { at, found } if found > columns => error!(
            "line {} has {found} fields, but the table has room for {columns}",
            line_at(text, at)
        )
        .hint(format!("the line is {}", shown_line(text, at)))
        .hint("a cell that holds the separator needs quotes around it"),
        Fault::FieldCount { at, found } => {
            // R's message counts from the first row.
            let row = 1 + count_line_ends(&text[layout.start..at]);
            let (line, words) = (line_at(text, at), shown_line(text, at));
            error!("line {row} did not have {columns} elements")
                .hint(format!("line {line} of the file has {found}: {words}"))
                .hint("fill = TRUE makes up a short row with NA")
        }
        Fault::NotOfKind { at, column, cell } => not_of_kind(
            layout.format.declared[column].unwrap_or(Kind::Real),
            &cell,
        )
        .hint(format!("it is in line {}, column {}", line_at(text, at), column + 1)),
        Fault::Memory(request) => request.into(),
        Fault::Interrupted => Interrupted.into(),
    }
}
