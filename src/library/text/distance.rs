//! `adist`: how many edits lie between strings.

use super::texts;
use crate::eval::{Builtin, Call};
use crate::system::interrupt;
use crate::system::memory::allocate;
use crate::value::{Dimnames, NA_REAL, Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "adist(x, y = NULL, costs = NULL, counts = FALSE, fixed = TRUE, partial = FALSE, \
     ignore.case = FALSE, useBytes = FALSE)",
    edit_distances,
)
.unsupported(&["costs", "counts", "fixed", "partial", "useBytes"])
.help("The fewest insertions, deletions and changes that turn each x into each y.")
.example("adist(\"kitten\", \"sitting\")")];

fn edit_distances(call: &mut Call) -> Result<Value> {
    let x = texts(call, "x")?;
    let y = if call.value("y")?.is_null() { x.clone() } else { texts(call, "y")? };
    let ignores_case: bool = call.arg("ignore.case")?;
    let compared = |text: &Text| {
        text.get().map(|text| if ignores_case { text.to_lowercase() } else { text.into() })
    };
    let sources: Vec<_> = x.iter().map(compared).collect();
    let mut distances = allocate(x.len().saturating_mul(y.len()))?;
    for target in y.iter().map(compared) {
        interrupt::poll()?;
        distances.extend(sources.iter().map(|source| match (source, &target) {
            (Some(source), Some(target)) => strsim::levenshtein(source, target) as f64,
            _ => NA_REAL,
        }));
    }
    let extents = [x.len(), y.len()];
    let labels = Dimnames::of_matrix(Value::from(x).names(), Value::from(y).names());
    Ok(Value::from(distances).with_dim(&extents).with_dimnames(labels))
}
