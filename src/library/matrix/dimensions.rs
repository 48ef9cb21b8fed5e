//! Counting and naming rows and columns. Data frames answer through their methods.

use crate::eval::{Builtin, Call};
use crate::value::{DataFrame, NA_INTEGER, Result, Text, Value, Vector, sym};
use crate::{args, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("nrow(x)", |call| Ok(extent(call, 0)?.into()))
        .help("The number of rows; NULL for a vector.")
        .example("nrow(matrix(1:6, 2))"),
    Builtin::new("ncol(x)", |call| Ok(extent(call, 1)?.into()))
        .help("The number of columns; NULL for a vector.")
        .example("ncol(matrix(1:6, 2))"),
    Builtin::new("NROW(x)", |call| Ok(call.value("x")?.row_count().into()))
        .help("The number of rows, taking a vector as one column.")
        .example("NROW(1:3)"),
    Builtin::new("NCOL(x)", |call| Ok(call.value("x")?.column_count().into()))
        .help("The number of columns, taking a vector as one column.")
        .example("NCOL(1:3)"),
    Builtin::new("rownames(x, do.NULL = TRUE, prefix = \"row\")", |call| labels(call, 0))
        .inert(&["do.NULL", "prefix"])
        .help("The names of the rows.")
        .example("rownames(rbind(a = 1, b = 2))"),
    Builtin::new("colnames(x, do.NULL = TRUE, prefix = \"col\")", |call| labels(call, 1))
        .inert(&["do.NULL", "prefix"])
        .help("The names of the columns.")
        .example("colnames(cbind(a = 1, b = 2))"),
    Builtin::new("rownames<-(x, value)", |call| set_labels(call, 0))
        .help("Names the rows.")
        .example("m <- diag(2); rownames(m) <- c(\"a\", \"b\")"),
    Builtin::new("colnames<-(x, value)", |call| set_labels(call, 1))
        .help("Names the columns.")
        .example("m <- diag(2); colnames(m) <- c(\"a\", \"b\")"),
    Builtin::new("is.matrix(x)", |call| Ok(call.value("x")?.matrix_shape().is_some().into()))
        .dispatching()
        .help("Whether a value has exactly two dimensions. A data frame is not a matrix.")
        .example("is.matrix(diag(2))"),
    Builtin::new("is.array(x)", |call| Ok(call.value("x")?.dim().is_some().into()))
        .dispatching()
        .help("Whether a value has dimensions, as a matrix does.")
        .example("is.array(1:3)"),
    Builtin::new("drop(x)", |call| Ok(call.take("x")?.dropped()))
        .help("Removes the dimensions that have only one level.")
        .example("drop(matrix(1:3, 1))"),
];

/// R's `dim`, with dispatch.
pub fn dim_of(call: &mut Call, x: &Value) -> Result<Option<Vector<i32>>> {
    let dim = if x.is_object() {
        call.invoke("dim", args![x])?.non_null()
    } else {
        x.attribute(sym::DIM)
    };
    dim.map(Value::into_vector).transpose()
}

fn dimnames_of(call: &mut Call, x: &Value) -> Result<Value> {
    if x.is_object() {
        call.invoke("dimnames", args![x])
    } else {
        Ok(x.attribute(sym::DIMNAMES).into())
    }
}

/// A data frame as a matrix, and anything else as it is.
pub fn array_argument(call: &mut Call, name: &str) -> Result<Value> {
    let x = call.value(name)?;
    if DataFrame::is(&x) { call.invoke("as.matrix", args![x]) } else { Ok(x) }
}

fn extent(call: &mut Call, dimension: usize) -> Result<Option<i32>> {
    let x = call.value("x")?;
    Ok(dim_of(call, &x)?.map(|dim| dim.at(dimension).unwrap_or(NA_INTEGER)))
}

fn labels(call: &mut Call, dimension: usize) -> Result<Value> {
    let x = call.value("x")?;
    match dimnames_of(call, &x)?.element(dimension).and_then(Value::non_null) {
        Some(labels) => Ok(labels),
        None if call.arg("do.NULL")? => Ok(Value::Null),
        None => {
            let (prefix, count): (Text, _) =
                (call.arg("prefix")?, [x.row_count(), x.column_count()][dimension]);
            Ok(Value::texts((1..=count).map(|i| format!("{prefix}{i}"))))
        }
    }
}

fn set_labels(call: &mut Call, dimension: usize) -> Result<Value> {
    let (mut x, labels) = (call.take("x")?, call.value("value")?);
    if DataFrame::is(&x) {
        return call.invoke(["row.names<-", "names<-"][dimension], args![x, "value" => labels]);
    }
    let dim = dim_of(call, &x)?.unwrap_or_default();
    if dimension >= dim.len() {
        let message = match dimension {
            _ if labels.is_null() => return Ok(x),
            0 => "attempt to set 'rownames' on an object with no dimensions",
            _ => "attempt to set 'colnames' on an object with less than two dimensions",
        };
        return Err(error!("{message}").hint("the elements of a vector are named with names()"));
    }
    let mut dimnames = dimnames_of(call, &x)?.into_vector::<Value>()?;
    dimnames.make_mut().resize(dim.len(), Value::Null);
    let (given, noun) = (labels.len(), ["rows", "columns"][dimension]);
    dimnames.make_mut()[dimension] = labels;
    if x.is_object() {
        return call.invoke("dimnames<-", args![x, "value" => dimnames]);
    }
    x.set_attribute(sym::DIMNAMES, dimnames.into()).map_err(|error| {
        error.hint(format!("there are {} {noun}, and {given} names", dim[dimension]))
    })?;
    Ok(x)
}
