//! Data frames, factors and tables.

mod aggregate;
mod as_matrix;
mod attach;
mod bind;
pub mod build;
pub mod crossing;
mod cut;
mod dates;
mod duplicates;
mod factor_methods;
pub mod factors;
mod flat_tables;
mod grouped;
mod head_tail;
mod layouts;
mod margins;
mod merge;
mod missing;
mod operators;
mod printing;
mod replace;
mod reshape;
mod row_names;
mod select;
mod split;
mod structure;
mod summary;
mod tables;
mod transform;

pub const TABLES: super::Tables = &[
    aggregate::BUILTINS,
    as_matrix::BUILTINS,
    attach::BUILTINS,
    bind::BUILTINS,
    build::BUILTINS,
    crossing::BUILTINS,
    cut::BUILTINS,
    duplicates::BUILTINS,
    dates::ARITHMETIC,
    dates::CONVERSIONS,
    dates::METHODS,
    dates::SPANS,
    dates::STEPS,
    factor_methods::BUILTINS,
    factors::BUILTINS,
    flat_tables::BUILTINS,
    grouped::BUILTINS,
    head_tail::BUILTINS,
    layouts::BUILTINS,
    margins::BUILTINS,
    merge::BUILTINS,
    missing::BUILTINS,
    operators::BUILTINS,
    printing::BUILTINS,
    replace::BUILTINS,
    reshape::BUILTINS,
    row_names::BUILTINS,
    select::BUILTINS,
    split::BUILTINS,
    structure::BUILTINS,
    summary::BUILTINS,
    tables::BUILTINS,
    transform::BUILTINS,
];

/// "1 row", "2 rows".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
