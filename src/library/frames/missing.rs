//! Rows with missing values: finding them, and leaving them out.

use super::as_matrix::{flattened, shaped_like};
use crate::eval::{Builtin, Call};
use crate::value::combine::leaves;
use crate::value::subscript::{Positions, counted_from_one};
use crate::value::{DataFrame, Kind, Logical, Result, Value};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("is.na.data.frame(x)", |call| {
        let frame = call.arg("x")?;
        let (names, columns) = flattened(&frame);
        let test = |column: &Value| column.missing_mask().into_iter().map(Logical::from).collect();
        shaped_like(&frame, names, &Vec::from_iter(columns.iter().map(test)), None)
    }),
    Builtin::new("complete.cases(...)", complete_cases)
        .help("Which rows have no missing value.")
        .example("complete.cases(data.frame(x = c(1, NA), y = 1:2))"),
    Builtin::generic("na.omit(object, ...)")
        .help("Leaves out the rows that have a missing value.")
        .example("na.omit(data.frame(x = c(1, NA), y = 1:2))"),
    Builtin::new("na.omit.default(object, ...)", |call| without_incomplete(call, "omit")),
    Builtin::generic("na.exclude(object, ...)")
        .help("Like na.omit, but a model's residuals and fitted values keep a place for each row.")
        .example("na.exclude(c(1, NA))"),
    Builtin::new("na.exclude.default(object, ...)", |call| without_incomplete(call, "exclude")),
    Builtin::new("na.fail(object, ...)", |call| match call.value("object")? {
        object if incomplete_rows(&object).contains(&true) => bail!("missing values in object"),
        object => Ok(object),
    })
    .dispatching()
    .help("Stops if there is a missing value.")
    .example("na.fail(1:2)"),
    Builtin::new("na.pass(object, ...)", |call| call.value("object"))
        .help("Keeps the rows that have missing values.")
        .example("na.pass(c(1, NA))"),
];

/// Which rows of a vector, a matrix, or a list of them have a missing value.
fn incomplete_rows(x: &Value) -> Vec<bool> {
    let mut columns = Vec::new();
    leaves(x, &mut |leaf| columns.push(leaf));
    let rows = match columns.first() {
        Some(first) if x.kind() == Kind::List && !DataFrame::is(x) => first.row_count(),
        _ => x.row_count(),
    };
    let mut incomplete = vec![false; rows];
    for column in
        columns.into_iter().filter(|column| column.row_count() == rows && column.any_missing())
    {
        for stripe in column.missing_mask().chunks(rows) {
            incomplete.iter_mut().zip(stripe).for_each(|(row, missing)| *row |= missing);
        }
    }
    incomplete
}

fn complete_cases(call: &mut Call) -> Result<Value> {
    let parts = call.dots()?.into_iter().filter(|part| !part.value.is_null());
    let masks: Vec<Vec<bool>> = parts.map(|part| incomplete_rows(&part.value)).collect();
    let rows =
        masks.first().ok_or_else(|| error!("no input has determined the number of cases"))?.len();
    if masks.iter().any(|mask| mask.len() != rows) {
        bail!("not all arguments have the same length");
    }
    Ok((0..rows).map(|i| Logical::from(!masks.iter().any(|mask| mask[i]))).collect())
}

fn without_incomplete(call: &mut Call, class: &str) -> Result<Value> {
    let x = call.value("object")?;
    let frame = DataFrame::view(&x);
    if frame.is_none() && (!x.is_atomic() || x.dim().is_some_and(|dim| dim.len() > 2)) {
        return Ok(x);
    }
    let incomplete = incomplete_rows(&x);
    let omitted = Positions::of_true(incomplete.iter().copied());
    if omitted.is_empty() {
        // As in R, the rows of a frame count as chosen even if all of them were.
        return if frame.is_some() {
            x.select_rows(&Positions::all(incomplete.len()))
        } else {
            Ok(x)
        };
    }
    let labels = frame
        .map(|frame| frame.row_labels())
        .or_else(|| x.names())
        .or_else(|| x.dimnames().along(0));
    let record = counted_from_one(omitted.iter())
        .with_names(labels.map(|labels| omitted.gather(&labels)))
        .with_class(&[class]);
    let kept =
        x.select_rows(&Positions::of_true(incomplete.into_iter().map(|missing| !missing)))?;
    Ok(kept.with_attribute("na.action", record))
}
