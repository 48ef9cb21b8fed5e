//! Arithmetic, comparison and mathematics on a data frame, column by column.

use super::as_matrix::{as_matrix, flattened, shaped_like};
use crate::eval::{Builtin, Call};
use crate::value::arithmetic::Arithmetic;
use crate::value::{Arg, DataFrame, Kind, Result, Value, spread_over_columns};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("Ops.data.frame(e1, e2)", operate),
    Builtin::new("Math.data.frame(x, ...)", each_column),
    Builtin::new("Summary.data.frame(..., na.rm = FALSE)", over_all_cells),
];

/// What meets each column of `frame`. A vector is recycled over the cells, column after column.
fn per_column(operand: &Value, frame: &DataFrame, operator: &str) -> Result<Vec<Value>> {
    let (rows, width) = (frame.rows(), frame.columns().len());
    match operand.elements::<Value>() {
        Some(columns)
            if DataFrame::is(operand) && (operand.row_count(), columns.len()) != (rows, width) =>
        {
            bail!("‘{operator}’ only defined for equally-sized data frames")
        }
        Some([only]) => Ok(vec![only.clone(); width]),
        Some(columns) if columns.len() == width => Ok(columns.to_vec()),
        Some(columns) => bail!("list of length {} not meaningful", columns.len()),
        None if operand.len() <= 1 => Ok(vec![operand.clone(); width]),
        None => spread_over_columns(operand, rows, width),
    }
}

fn operate(call: &mut Call) -> Result<Value> {
    let (operands, operator) =
        (Vec::from_iter(call.all_args().iter().map(|arg| arg.value.clone())), call.generic());
    let frames: Vec<DataFrame> = operands.iter().filter_map(DataFrame::view).collect();
    let Some(first) = frames.first() else { bail!("invalid operands") };
    let sides: Vec<Vec<Value>> = operands
        .iter()
        .map(|side| per_column(side, first, operator.name()))
        .collect::<Result<_>>()?;
    let column = |j: usize| {
        call.invoke(operator.name(), sides.iter().map(|side| Arg::positional(&side[j])).collect())
    };
    let columns: Vec<Value> = (0..first.columns().len()).map(column).collect::<Result<_>>()?;
    let named = frames.iter().find(|frame| !frame.has_automatic_row_names()).unwrap_or(first);
    let result =
        DataFrame::new(first.names(), columns, first.rows()).with_row_names(named.row_names());
    if Arithmetic::named(operator).is_some() {
        return Ok(result.into());
    }
    let (names, columns) = flattened(&result);
    shaped_like(&result, names, &columns, None)
}

fn each_column(call: &mut Call) -> Result<Value> {
    let frame: DataFrame = call.arg("x")?;
    let unfit = frame
        .named_columns()
        .filter(|(_, column)| !column.is_number_like() && !DataFrame::is(column));
    let unfit: Vec<String> = unfit.map(|(name, _)| name.to_string()).collect();
    if !unfit.is_empty() {
        return Err(error!("non-numeric-alike variable(s) in data frame: {}", unfit.join(", "))
            .hint("choose the numeric columns first, as in d[sapply(d, is.numeric)]"));
    }
    let (function, extra) = (call.generic().name(), call.dots()?);
    let columns = frame
        .columns()
        .iter()
        .map(|column| call.invoke(function, [args![column], extra.clone()].concat()));
    Ok(frame.with_columns(columns.collect::<Result<_>>()?).reclassed().into())
}

fn over_all_cells(call: &mut Call) -> Result<Value> {
    let mut args = call.dots()?;
    for arg in &mut args {
        if let Some(frame) = DataFrame::view(&arg.value) {
            arg.value = as_matrix(call, &frame, Some(false))?;
        }
        if arg.value.kind() > Kind::Real {
            bail!("only defined on a data frame with all numeric-alike variables");
        }
    }
    args.push(Arg::named("na.rm", call.value("na.rm")?));
    call.invoke(call.generic().name(), args)
}
