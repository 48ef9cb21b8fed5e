//! The measures in caret's confusion matrices.

use super::columns::{each_repeated, part, table};
use crate::eval::{Builtin, Call, component};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::combining::stacked;
use crate::value::{Matrix, NA_REAL, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] =
    &[Builtin::new("tidy.confusionMatrix(x, by_class = TRUE, ...)", tidy)];

fn tidy(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let overall: Vector<f64> = component(&x, "overall")?;
    let names = part(&x, "overall").names().unwrap_or_default();
    let figure =
        |name: &str| names.iter().position(|it| it == name).map_or(NA_REAL, |i| overall[i]);
    let column = |names: [&str; 3]| names.into_iter().map(figure).collect::<Value>();
    let is_by_class: bool = call.arg("by_class")?;
    let mut parts = vec![table([
        ("term", Value::texts(["accuracy", "kappa", "mcnemar"])),
        ("class", is_by_class.then_some(Text::NA).into()),
        ("estimate", column(["Accuracy", "Kappa", ""])),
        ("conf.low", column(["AccuracyLower", "", ""])),
        ("conf.high", column(["AccuracyUpper", "", ""])),
        ("p.value", column(["AccuracyPValue", "", "McnemarPValue"])),
    ])?];
    if is_by_class {
        parts.push(by_class(&x)?);
    }
    Ok(stacked(&parts)?.into())
}

/// With two classes, there are measures only for the positive one.
fn by_class(x: &Value) -> Result<Tibble> {
    let measures: Value = component(x, "byClass")?;
    let (terms, classes, estimates) = if measures.dim().is_some() {
        let matrix = Matrix::of(&measures)?;
        let labels = matrix.row_names().unwrap_or_default();
        let classes = labels.iter().map(|label| label.as_str().trim_start_matches("Class: "));
        let cells = (0..matrix.rows).flat_map(|i| (0..matrix.columns).map(move |j| (i, j)));
        let estimates = cells.map(|(i, j)| matrix.at(i, j)).collect();
        (matrix.column_names(), each_repeated(&Value::texts(classes), matrix.columns), estimates)
    } else {
        (measures.names(), part(x, "positive"), measures.bare())
    };
    let terms = terms.unwrap_or_default();
    let terms = Value::texts(terms.iter().map(|it| it.as_str().to_lowercase().replace(' ', "_")));
    table([("term", terms.recycle(estimates.len())?), ("class", classes), ("estimate", estimates)])
}
