//! `solve` and `eigen` for complex matrices.

use super::spectral::eigen_object;
use crate::bail;
use crate::eval::Call;
use crate::linalg::complex::{general_eigen, hermitian_eigen};
use crate::value::{Complex, Dimnames, Result, Value};
use nalgebra::DMatrix;

/// A vector is one column.
fn complex_matrix(x: &Value) -> Result<DMatrix<Complex>> {
    let (rows, columns) = x.matrix_shape().unwrap_or((x.len(), 1));
    Ok(DMatrix::from_column_slice(rows, columns, &x.coerce::<Complex>()?))
}

fn square_matrix(call: &mut Call, name: &str) -> Result<DMatrix<Complex>> {
    let x = complex_matrix(&call.value(name)?)?;
    if !x.is_square() || x.is_empty() {
        bail!("'{name}' ({} x {}) must be square", x.nrows(), x.ncols());
    } else if x.iter().any(|z| !z.is_finite()) {
        bail!("infinite or missing values in '{name}'");
    }
    Ok(x)
}

fn as_value(x: &DMatrix<Complex>) -> Value {
    Value::from(x.as_slice().to_vec()).with_dim(&[x.nrows(), x.ncols()])
}

pub fn solve(call: &mut Call) -> Result<Value> {
    let (a, labels) = (square_matrix(call, "a")?, call.value("a")?.dimnames());
    let (order, given) = (a.nrows(), call.optional::<Value>("b")?);
    let b = given.as_ref().map_or_else(|| Ok(DMatrix::identity(order, order)), complex_matrix)?;
    if b.nrows() != order {
        bail!(
            "'b' ({} x {}) must be compatible with 'a' ({order} x {order})",
            b.nrows(),
            b.ncols()
        );
    }
    let (factors, tolerance) = (a.lu(), call.arg::<f64>("tol")?);
    let pivots = factors.u().diagonal().map(Complex::norm);
    let Some(x) = factors.solve(&b).filter(|_| pivots.min() > tolerance * pivots.max()) else {
        bail!("'a' is computationally singular");
    };
    Ok(match given {
        Some(b) if b.matrix_shape().is_none() => as_value(&x).bare().with_names(labels.along(1)),
        Some(b) => {
            as_value(&x).with_dimnames(Dimnames::of_matrix(labels.along(1), b.dimnames().along(1)))
        }
        None => as_value(&x).with_dimnames(Dimnames::of_matrix(labels.along(1), labels.along(0))),
    })
}

pub fn eigen(call: &mut Call) -> Result<Value> {
    let x = square_matrix(call, "x")?;
    let is_hermitian = (&x - x.adjoint()).norm() <= 100.0 * f64::EPSILON * x.norm();
    let (values, vectors) = if call.optional("symmetric")?.unwrap_or(is_hermitian) {
        hermitian_eigen(x).map(|(values, vectors)| (Value::from(values), vectors))?
    } else {
        general_eigen(x).map(|(values, vectors)| (Value::from(values), vectors))?
    };
    let only_values: bool = call.arg("only.values")?;
    Ok(eigen_object(values, (!only_values).then(|| as_value(&vectors))))
}
