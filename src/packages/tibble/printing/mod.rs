//! The one printer for tibbles. Each column becomes a [`pillar::Pillar`], the layout shares the
//! width among those, and a footer says what was left out.

mod cells;
mod footer;
mod layout;
mod numbers;
mod pillar;
mod types;

crate::builtin_modules! {
    files {
        mod glimpse;
        mod page;
        mod structure;
    }
}

pub use types::type_label;

use crate::print::text::{trimmed_to, width};

/// The start of `text` and an ellipsis, in `columns`.
fn cut(text: &str, columns: usize) -> String {
    format!("{}…", trimmed_to(text, columns.saturating_sub(1)))
}

/// `text`, cut if it is wider than `columns`.
fn shortened(text: &str, columns: usize) -> String {
    if width(text) <= columns { text.into() } else { cut(text, columns) }
}

/// A count with commas between its thousands.
pub fn with_commas(count: usize) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", with_commas(count / 1000), count % 1000),
    }
}
