//! The one printer for tibbles. Each column becomes a [`pillar::Pillar`], the layout shares the
//! width among those, and a footer says what was left out.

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

/// `text` cut to `columns`, with an ellipsis if anything is lost.
fn shortened(text: &str, columns: usize) -> String {
    match width(text) <= columns {
        true => text.into(),
        false => format!("{}…", trimmed_to(text, columns.saturating_sub(1))),
    }
}

/// A count with commas between its thousands.
pub fn with_commas(count: usize) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", with_commas(count / 1000), count % 1000),
    }
}
