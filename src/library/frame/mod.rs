//! Data frames, factors and tables.

mod as_matrix;
pub mod build;
mod factor_methods;
pub mod factors;
mod head_tail;
mod printing;
mod replace;
mod row_names;
mod select;
mod summary;

pub const TABLES: super::Tables = &[
    as_matrix::BUILTINS,
    build::BUILTINS,
    factor_methods::BUILTINS,
    factors::BUILTINS,
    head_tail::BUILTINS,
    printing::BUILTINS,
    replace::BUILTINS,
    row_names::BUILTINS,
    select::BUILTINS,
    summary::BUILTINS,
];

/// "1 row", "2 rows".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
