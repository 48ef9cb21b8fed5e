//! Coding a factor by successive differences.

use crate::eval::{Builtin, Call};
use crate::library::models::contrasts::{by_entry, coding};
use crate::value::{Matrix, Result, Text, Vector};

pub const BUILTINS: &[Builtin] =
    &[Builtin::new("contr.sdif(n, contrasts = TRUE, sparse = FALSE)", |call| {
        coding(call, successive)
    })
    .unsupported(&["sparse"])
    .help("Codes a factor by the difference of each level from the one before (from MASS).")
    .example("contr.sdif(4)")];

fn successive(_: &mut Call, levels: &Vector<Text>) -> Result<Matrix> {
    let names = levels.windows(2).map(|pair| format!("{}-{}", pair[1], pair[0]).into()).collect();
    let count = levels.len() as f64;
    let entry = |i: usize, j: usize| (j as f64 + 1.0 - if i > j { 0.0 } else { count }) / count;
    Ok(by_entry(levels, entry).labelled(Some(levels.clone()), Some(names)))
}
