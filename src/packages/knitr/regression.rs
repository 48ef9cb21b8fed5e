//! The regression table that `kable` makes of the result of `compare`.

use crate::bail;
use crate::eval::component;
use crate::value::{Dimnames, Matrix, Result, Text, Value, Vector, number};

const DIGITS: usize = 4;

pub fn is_comparison(x: &Value) -> bool {
    x.inherits("lesson") && x.field("std.errors").is_some()
}

/// A matrix of text with a column for each fit: each estimate over its error, then the measures.
pub fn table(comparison: &Value) -> Result<Value> {
    let estimates: Matrix = component(comparison, "coefficients")?;
    let errors: Matrix = component(comparison, "std.errors")?;
    let measures: Matrix = component(comparison, "measures")?;
    let spelled = |x: &f64| if x.is_nan() { String::new() } else { number::spell(*x, DIGITS) };
    let mut cells: Vec<String> = Vec::new();
    let fits = estimates.each_column().zip(errors.each_column()).zip(measures.each_column());
    for ((own_estimates, own_errors), own_measures) in fits {
        for (estimate, error) in own_estimates.iter().zip(own_errors) {
            cells.push(spelled(estimate));
            cells.push(if error.is_nan() {
                String::new()
            } else {
                format!("({})", spelled(error))
            });
        }
        cells.extend(own_measures.iter().map(spelled));
    }
    let terms = estimates.row_names().unwrap_or_default();
    let rows = terms.iter().flat_map(|term| [term.clone(), Text::from("")]);
    let rows: Vector<Text> =
        rows.chain(measures.row_names().unwrap_or_default().to_vec()).collect();
    let extents = [rows.len(), estimates.each_column().len()];
    if cells.len() != extents[0] * extents[1] {
        bail!("the parts of the comparison no longer fit together");
    }
    let names = Dimnames::of_matrix(Some(rows), estimates.column_names());
    Ok(Value::texts(cells).with_dim(&extents).with_dimnames(names))
}
