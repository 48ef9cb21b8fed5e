//! Data frames, factors and tables.

mod aggregate;
mod as_matrix;
mod attach;
mod bind;
pub mod build;
pub mod crossing;
mod cut;
pub mod dates;
mod duplicates;
mod factor_methods;
pub mod factors;
mod flat_tables;
mod grouped;
mod head_tail;
mod independence;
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

use crate::value::subscript::Positions;
use crate::value::{Factor, Result, Value};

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
    independence::BUILTINS,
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

/// A vector recycled over the cells of `count` columns, column after column.
pub fn spread_over_columns(x: &Value, rows: usize, count: usize) -> Result<Vec<Value>> {
    let cells = Factor::spelled_out(x.clone()).recycle(rows * count)?;
    Ok((0..count).map(|j| cells.gather(&Positions::column(j, rows))).collect())
}
