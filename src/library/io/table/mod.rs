//! Tables as text.
//!
//! `layout` settles a table's format from its first lines, `rows` reads rows in that format, and
//! `read` makes the columns a data frame.

mod cells;
mod columns;
mod faults;
mod fields;
mod layout;
mod mess;
mod numbers;
mod options;
pub mod read;
mod rows;
pub mod scan;
mod survey;
pub mod write;
