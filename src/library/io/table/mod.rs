//! Tables as text.
//!
//! `layout` settles a table's format from its first lines, `rows` reads rows in that format,
//! `tidy` mends the columns, and `read` makes them a data frame. `stream` does the same for each of
//! the `pieces` of a file.

mod cells;
mod columns;
mod faults;
mod fields;
mod layout;
mod mess;
mod numbers;
mod options;
mod pieces;
mod rows;
mod survey;
mod tidy;

crate::builtin_modules! {
    files {
        mod read;
        mod scan;
        pub mod stream;
        mod write;
    }
}

pub use cells::{Numerals, SPREADSHEET_ERRORS, Spelling};
pub use faults::unclosed_quote;
pub use fields::{Dialect, Field, Scanner, UnclosedQuote};
pub use layout::{after_lines, refuse_other_formats};
pub use mess::advice_on_cells;
pub use options::single_byte;
pub use rows::{EmptyRows, Fault, Format};
pub use survey::{SURVEYED_LINES, Separator, better_separator};
