//! A data frame as a matrix, and the functions that treat it as one.

use super::printing::Formatter;
use crate::args;
use crate::eval::{Builtin, Call};
use crate::system::with_stack;
use crate::value::combine::concatenate;
use crate::value::sym::DIM;
use crate::value::{
    DataFrame, Dimnames, Factor, Kind, Logical, Result, Text, Value, Vector, is_time,
};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("as.matrix.data.frame(x, rownames.force = NA, ...)", |call| {
        let (frame, named_rows) = (call.arg("x")?, call.arg::<Logical>("rownames.force")?.get());
        as_matrix(call, &frame, named_rows)
    }),
    Builtin::new("data.matrix(frame, rownames.force = NA)", data_matrix)
        .inert(&["rownames.force"])
        .help("A data frame as a numeric matrix, with factors and text as their codes.")
        .example("data.matrix(data.frame(x = 1:2, group = c(\"b\", \"a\")))"),
    Builtin::new("t.data.frame(x)", |call| {
        let frame = call.arg("x")?;
        let matrix = as_matrix(call, &frame, None)?;
        call.invoke("t", args![matrix])
    }),
];

/// The columns, with those of inner frames in their place, and a name for each column of cells.
pub fn flattened(frame: &DataFrame) -> (Vec<Text>, Vec<Value>) {
    let (mut names, mut columns) = (Vec::new(), Vec::new());
    for (name, column) in frame.named_columns() {
        let (own, inner) = match DataFrame::view(column) {
            Some(inner) => with_stack(|| flattened(&inner)),
            None => {
                let numbers = || Vector::counting(column.column_count());
                (column.dimnames().along(1).unwrap_or_else(numbers).to_vec(), vec![column.clone()])
            }
        };
        let is_lone = own.len() == 1;
        names.extend(
            own.iter()
                .map(|own| if is_lone { name.clone() } else { format!("{name}.{own}").into() }),
        );
        columns.extend(inner);
    }
    (names, columns)
}

/// Columns side by side, in the shape of `frame`. By default only rows that were named are.
pub fn shaped_like(
    frame: &DataFrame,
    names: Vec<Text>,
    columns: &[Value],
    named_rows: Option<bool>,
) -> Result<Value> {
    let labels = named_rows.unwrap_or(!frame.has_automatic_row_names()).then(|| frame.row_labels());
    let mut matrix =
        concatenate(columns)?.non_null().unwrap_or_else(|| Vector::<Logical>::default().into());
    let dim = vec![frame.rows() as i32, names.len() as i32];
    matrix.set_attribute(DIM, dim.into())?;
    Ok(matrix.with_dimnames(Dimnames::of_matrix(labels, Some(names.into()))))
}

/// R's `as.matrix`. If any column is not numeric, all become text.
pub fn as_matrix(call: &mut Call, frame: &DataFrame, named_rows: Option<bool>) -> Result<Value> {
    let (names, mut columns) = flattened(frame);
    let is_number = |column: &Value| column.is_number_like() && !is_time(column);
    if columns.iter().any(|column| column.kind() == Kind::List) {
        columns = columns.into_iter().map(Factor::spelled_out).collect();
    } else if !columns.iter().all(is_number) {
        let formatter = Formatter { style: call.style(), settings: Vec::new() };
        for column in columns.iter_mut().filter(|column| column.kind() != Kind::Logical) {
            let cells = formatter.cells(call, column)?;
            let each = cells.iter().zip(column.missing_mask());
            *column =
                each.map(|(cell, missing)| if missing { Text::NA } else { cell.clone() }).collect();
        }
    }
    shaped_like(frame, names, &columns, named_rows)
}

fn data_matrix(call: &mut Call) -> Result<Value> {
    let x = call.value("frame")?;
    let Some(frame) = DataFrame::view(&x) else { return call.invoke("as.matrix", args![x]) };
    let (names, columns) = flattened(&frame);
    let coded = |column: Value| match column.kind() {
        Kind::Text => Ok(Factor::of(&column)?.into()),
        Kind::Logical => column.coerce_to(Kind::Integer),
        Kind::List => column.coerce_to(Kind::Real),
        _ => Ok(column),
    };
    let columns: Vec<Value> = columns.into_iter().map(coded).collect::<Result<_>>()?;
    shaped_like(&frame, names, &columns, call.arg::<Logical>("rownames.force")?.get())
}
