//! Generalised inverses, null spaces, and writing a matrix.

use crate::args;
use crate::eval::{Builtin, Call};
use crate::library::io::output::write_to;
use crate::library::matrix::qr::QrView;
use crate::library::matrix::solve::numeric_matrix;
use crate::library::matrix::spectral::finite_matrix;
use crate::linalg::least_squares::TOLERANCE;
use crate::linalg::product::{Operand, multiply};
use crate::linalg::spectral::{Svd, singular_values};
use crate::system::memory::room_for;
use crate::value::{Matrix, Result, Text, Value};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("ginv(X, tol = sqrt(.Machine$double.eps))", ginv)
        .help("The Moore-Penrose inverse of any matrix (from MASS).")
        .example("ginv(cbind(1:2, 2 * 1:2))"),
    Builtin::new("Null(M)", null)
        .help("A basis of all that is orthogonal to the columns of M (from MASS).")
        .example("Null(cbind(c(1, 1, 1)))"),
    Builtin::new("write.matrix(x, file = \"\", sep = \" \", blocksize)", write_matrix)
        .unsupported(&["blocksize"])
        .invisible()
        .help("Writes a matrix in cells of one width, without row names.")
        .example("write.matrix(diag(2))"),
];

fn ginv(call: &mut Call) -> Result<Value> {
    let x = finite_matrix(call, "X")?;
    let Svd { values, u, mut v } = singular_values(x.view(), 1, 1)?;
    let floor = call.given("tol")?.unwrap_or(f64::EPSILON.sqrt()) * values[0];
    for (mut vector, &value) in v.column_iter_mut().zip(&values) {
        vector *= if value > floor.max(0.0) { value.recip() } else { 0.0 };
    }
    Ok(Matrix::from(multiply((&v).into(), Operand::from(&u).t())?).into())
}

fn null(call: &mut Call) -> Result<Value> {
    let qr = QrView::new(&numeric_matrix(call, "M")?, TOLERANCE)?;
    let rows = qr.compact.rows;
    room_for::<f64>(rows * rows)?;
    Ok(Matrix::from(
        qr.rotate(
            DMatrix::from_fn(rows, rows - qr.rank, |i, j| f64::from(i == j + qr.rank)),
            false,
        ),
    )
    .into())
}

fn write_matrix(call: &mut Call) -> Result<Value> {
    let (x, file) = (call.value("x")?, call.value("file")?);
    let separator: String = call.arg("sep")?;
    let matrix = call.invoke("as.matrix", args![x])?;
    let header = call.invoke("colnames", args![&matrix])?;
    let header = call.as_texts(&header)?;
    let by_row = call.invoke("t", args![&matrix])?;
    let cells = call.invoke("format", args![by_row])?.into_vector::<Text>()?;
    let width = matrix.matrix_shape().map_or(1, |(_, columns)| columns.max(1));
    let line = |row: &[Text]| Vec::from_iter(row.iter().map(Text::as_str)).join(&separator) + "\n";
    let text: String = header.chunks(width).chain(cells.chunks(width)).map(line).collect();
    write_to(call, &file, &text, false).map(|()| Value::Null)
}
