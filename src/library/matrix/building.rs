//! Making matrices and arrays.

use super::dimensions::dim_of;
use super::transposing::transposed;
use crate::eval::{Builtin, Call};
use crate::system::memory::{MAX_LENGTH, filled, room_for};
use crate::value::combine::recycled;
use crate::value::subscript::Positions;
use crate::value::{Diagonal, Dimnames, Element, Factor, Kind, Matrix, Result, Value, Vector, sym};
use crate::{args, bail, error, with_element};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("matrix(data = NA, nrow = 1, ncol = 1, byrow = FALSE, dimnames = NULL)", matrix)
        .help("Makes a matrix, filled column by column unless byrow is TRUE.")
        .example("matrix(1:6, nrow = 2)"),
    Builtin::new("array(data = NA, dim = length(data), dimnames = NULL)", array)
        .help("Makes an array with any number of dimensions.")
        .example("array(1:8, c(2, 2, 2))"),
    Builtin::generic("as.matrix(x, ...)")
        .help("A data frame as a matrix, or a vector as one column.")
        .example("as.matrix(c(a = 1, b = 2))"),
    Builtin::new("as.matrix.default(x, ...)", as_matrix),
    Builtin::generic("as.array(x, ...)")
        .help("A vector as an array of one dimension.")
        .example("as.array(1:3)"),
    Builtin::new("as.array.default(x, ...)", |call| as_array(call.value("x")?)),
    Builtin::new("diag(x = 1, nrow, ncol, names = TRUE)", diag)
        .help(
            "A matrix's diagonal; a diagonal matrix from a vector; or, from a count, the identity.",
        )
        .example("diag(3)"),
    Builtin::new("diag<-(x, value)", set_diagonal)
        .help("Replaces the diagonal of a matrix.")
        .example("m <- diag(2); diag(m) <- c(5, 7)"),
];

/// The argument `data` with no attributes, moved so that a temporary is not copied.
fn contents(call: &mut Call) -> Result<Value> {
    let data = call.take("data")?;
    if let Kind::Null | Kind::Other = data.kind() {
        bail!("'data' must be of a vector type, was '{}'", data.type_name());
    }
    Ok(Factor::spelled_out(data).bare())
}

fn filling(data: Value, length: usize) -> Result<Value> {
    if data.len() == length { Ok(data) } else { data.recycle(length) }
}

fn extent(value: &Value, name: &str) -> Result<usize> {
    match value.first::<i32>().filter(|_| value.is_number_like()) {
        None => bail!("non-numeric matrix extent"),
        Some(extent) if extent.is_na() => bail!("invalid '{name}' value (too large or NA)"),
        Some(..0) => bail!("invalid '{name}' value (< 0)"),
        Some(extent) => Ok(extent as usize),
    }
}

fn given_extent(call: &mut Call, name: &str) -> Result<Option<usize>> {
    call.supplied(name).then(|| extent(&call.value(name)?, name)).transpose()
}

fn with_given_dimnames(call: &mut Call, mut array: Value) -> Result<Value> {
    if let Some(dimnames) = call.given("dimnames")? {
        array.set_attribute(sym::DIMNAMES, dimnames)?;
    }
    Ok(array)
}

fn matrix(call: &mut Call) -> Result<Value> {
    let data = contents(call)?;
    let length = data.len();
    let other = |extent: usize| match extent {
        0 if length > 0 => bail!("data is too long"),
        _ => Ok(length.div_ceil(extent.max(1))),
    };
    let (rows, columns) = match (given_extent(call, "nrow")?, given_extent(call, "ncol")?) {
        (Some(rows), Some(columns)) => (rows, columns),
        (Some(rows), None) => (rows, other(rows)?),
        (None, Some(columns)) => (other(columns)?, columns),
        (None, None) => (length, 1),
    };
    if let Some(complaint) = misfit(length, rows, columns) {
        call.warn(complaint)?;
    }
    let mut elements = filling(data, rows * columns)?;
    if call.arg("byrow")? {
        elements = transposed(&elements, columns, rows)?;
    }
    with_given_dimnames(call, elements.with_dim(&[rows, columns]))
}

/// Why `length` values do not fill a matrix evenly.
fn misfit(length: usize, rows: usize, columns: usize) -> Option<String> {
    let size = rows * columns;
    if length <= 1 || size > 0 && size.is_multiple_of(length) {
        return None;
    } else if size == 0 {
        return Some("non-empty data for zero-extent matrix".into());
    }
    let is_uneven = |&(extent, _): &(usize, &str)| {
        !length.is_multiple_of(extent) && !extent.is_multiple_of(length)
    };
    Some(match [(rows, "rows"), (columns, "columns")].into_iter().find(is_uneven) {
        Some((extent, noun)) => format!(
            "data length [{length}] is not a sub-multiple or multiple of the number of {noun} \
             [{extent}]"
        ),
        None => {
            format!("data length differs from size of matrix: [{length} != {rows} x {columns}]")
        }
    })
}

fn array(call: &mut Call) -> Result<Value> {
    let data = contents(call)?;
    let dim = if call.supplied("dim") {
        call.arg::<Vector<i32>>("dim")?
    } else {
        vec![data.len() as i32].into()
    };
    let length: f64 = dim.iter().map(|&extent| f64::from(extent)).product();
    match dim.iter().min() {
        None => bail!("'dim' cannot be of length 0"),
        Some(least) if least.is_na() => bail!("'dim' specifies too large an array"),
        Some(..0) => bail!("negative length vectors are not allowed"),
        _ if length > MAX_LENGTH as f64 => bail!("'dim' specifies too large an array"),
        _ => {
            with_given_dimnames(call, filling(data, length as usize)?.with_attribute(sym::DIM, dim))
        }
    }
}

fn as_matrix(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    match x.kind() {
        _ if x.matrix_shape().is_some() => Ok(x),
        Kind::Null | Kind::Other => {
            bail!("'data' must be of a vector type, was '{}'", x.type_name())
        }
        _ => {
            let (rows, dimnames) = (x.len(), Dimnames::of_matrix(x.names(), None));
            Ok(Factor::spelled_out(x).bare().with_dim(&[rows, 1]).with_dimnames(dimnames))
        }
    }
}

/// `x` as it is if it has dimensions, and otherwise with one.
pub fn as_array(x: Value) -> Result<Value> {
    match x.kind() {
        _ if x.dim().is_some() => Ok(x),
        Kind::Null | Kind::Other => bail!("attempt to set an attribute on {}", x.type_name()),
        _ => {
            let (length, labels) = (x.len(), vec![x.names()]);
            Ok(x.with_names(None)
                .with_dim(&[length])
                .with_dimnames(Dimnames { labels, titles: None }))
        }
    }
}

fn diagonal_positions(rows: usize, columns: usize) -> impl Iterator<Item = usize> {
    (0..rows.min(columns)).map(move |i| i * (rows + 1))
}

fn diag(call: &mut Call) -> Result<Value> {
    let (x, keep_names): (_, bool) = (call.value("x")?, call.arg("names")?);
    let (rows, columns) = (given_extent(call, "nrow")?, given_extent(call, "ncol")?);
    match x.dim().map(<[i32]>::len) {
        Some(2) if rows.or(columns).is_some() => {
            bail!("'nrow' or 'ncol' cannot be specified when 'x' is a matrix")
        }
        Some(2) => return Ok(diagonal_of(&x, keep_names)),
        Some(3..) => bail!("'x' is an array, but not one-dimensional."),
        _ => {}
    }
    if call.supplied("x") && x.len() == 1 && rows.or(columns).is_none() {
        let size = extent(&x, "nrow")?;
        return diagonal_matrix(&1.0.into(), size, size);
    }
    let rows = rows.unwrap_or(x.len());
    let keeps_type = x.is_number_like() || matches!(x.kind(), Kind::Complex | Kind::Raw);
    let x = if keeps_type { x } else { call.invoke("as.double", args![x])? };
    diagonal_matrix(&x, rows, columns.unwrap_or(rows))
}

/// The diagonal has names where rows and columns agree on them.
fn diagonal_of(x: &Value, keep_names: bool) -> Value {
    let (rows, columns) = (x.row_count(), x.column_count());
    let labels = |d| Some(Positions::all(rows.min(columns)).gather(&x.dimnames().along(d)?));
    let names = labels(0)
        .filter(|names| keep_names && labels(1).is_some_and(|other| other[..] == names[..]));
    x.gather(&diagonal_positions(rows, columns).collect::<Vec<_>>().into()).with_names(names)
}

fn diagonal_matrix(x: &Value, rows: usize, columns: usize) -> Result<Value> {
    const WORTH_DEFERRING: usize = 64;
    if x.is_empty() && rows.min(columns) > 0 {
        bail!("'x' must have positive length");
    }
    if x.kind() == Kind::Real && rows == columns && rows >= WORTH_DEFERRING {
        room_for::<f64>(rows * columns)?;
        let diagonal = Diagonal(recycled(&x.coerce::<f64>()?, rows)?);
        return Ok(Matrix::new(Vector::from_recipe(rows * columns, diagonal), rows, columns).into());
    }
    let elements = with_element!(x.kind(), T => {
        let (mut elements, x) = (filled(rows * columns, T::default())?, x.coerce::<T>()?);
        diagonal_positions(rows, columns).enumerate().for_each(|(i, at)| elements[at] = x.cycled(i));
        Value::from(elements)
    }, _ => Value::Null);
    Ok(elements.with_dim(&[rows, columns]))
}

fn set_diagonal(call: &mut Call) -> Result<Value> {
    let (x, value) = (call.take("x")?, call.value("value")?);
    let Some(&[rows, columns]) = dim_of(call, &x)?.as_deref() else {
        bail!("only matrix diagonals can be replaced")
    };
    let length = rows.min(columns).max(0);
    if value.len() != 1 && value.len() != length as usize {
        return Err(error!("replacement diagonal has wrong length")
            .hint(format!("the diagonal has {length} elements, and {} were given", value.len())));
    }
    let cells = (1..=length).chain(1..=length).collect::<Value>().with_dim(&[length as usize, 2]);
    call.invoke("[<-", args![x, cells, "value" => value])
}
