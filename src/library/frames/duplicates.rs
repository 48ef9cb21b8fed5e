//! Rows of a data frame that repeat others.

use super::as_matrix::flattened;
use crate::eval::{Builtin, Call};
use crate::library::vectors::duplicates::{first_repeat, kept, repeats};
use crate::value::group::Groups;
use crate::value::subscript::Positions;
use crate::value::{DataFrame, Logical, Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("unique.data.frame(x, incomparables = FALSE, fromLast = FALSE, ...)", |call| {
        call.value("x")?.select_rows(&kept(repeated_rows(call)?))
    })
    .unsupported(&["incomparables"]),
    Builtin::new(
        "duplicated.data.frame(x, incomparables = FALSE, fromLast = FALSE, ...)",
        |call| Ok(repeated_rows(call)?.into_iter().map(Logical::from).collect()),
    )
    .unsupported(&["incomparables"]),
    Builtin::new(
        "anyDuplicated.data.frame(x, incomparables = FALSE, fromLast = FALSE, ...)",
        |call| repeated_rows(call).and_then(|repeated| first_repeat(call, &repeated)),
    )
    .unsupported(&["incomparables"]),
];

fn repeated_rows(call: &mut Call) -> Result<Vec<bool>> {
    let frame: DataFrame = call.arg("x")?;
    let (rows, mut vectors) = (frame.rows(), Vec::<Value>::new());
    for column in flattened(&frame).1 {
        let stripe = |j: usize| column.gather(&Positions::column(j, rows));
        vectors.extend((0..column.column_count()).map(stripe));
    }
    repeats(call, &Groups::of_rows(&vectors, rows)?)
}
