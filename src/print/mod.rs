//! Values and code laid out as R lays them out.

mod array;
pub mod conversion;
pub mod deparse;
mod deparse_call;
pub mod elements;
pub mod format;
pub mod grid;
pub mod marks;
pub mod p_values;
pub mod table;
pub mod text;
mod values;
pub mod wrap;

pub use values::{Destination, environment_label, print};

/// The settings of `print.default`.
#[derive(Debug, Clone)]
pub struct Style {
    pub digits: usize,
    pub width: usize,
    pub scipen: i32,
    /// The most entries to show.
    pub max: usize,
    /// Blanks between columns.
    pub gap: usize,
    pub quote: bool,
    /// Whether strings are aligned on the right.
    pub right: bool,
    /// What to show for NA, in place of R's own spellings.
    pub na: Option<String>,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            digits: 7,
            width: 80,
            scipen: 0,
            max: 99_999,
            gap: 1,
            quote: true,
            right: false,
            na: None,
        }
    }
}

impl Style {
    /// For cells that are formatted already: no quotes, aligned on the right.
    pub fn for_cells(self) -> Self {
        Self { quote: false, right: true, ..self }
    }

    pub fn with_digits(self, digits: usize) -> Self {
        Self { digits, ..self }
    }
}

/// The line that ends output which `max` cut short.
fn cut_short(left_out: &str) -> String {
    format!(" [ reached 'max' / getOption(\"max.print\") -- omitted {left_out} ]\n")
}

/// That line for `count` things, which are called `one` or `many`.
pub fn omitted(count: usize, one: &str, many: &str) -> String {
    cut_short(&format!("{count} {}", if count == 1 { one } else { many }))
}
