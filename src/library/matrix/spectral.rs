//! Eigenvalues, singular values, and norms.

use super::complex;
use super::solve::numeric_matrix;
use crate::eval::{Builtin, Call};
use crate::linalg::lu::one_norm;
use crate::linalg::spectral::{
    SpectralError, Spectrum, Svd, general_eigen, singular_values, symmetric_eigen,
};
use crate::linalg::triangular::above_diagonal;
use crate::system::memory::room_for;
use crate::value::{Error, Kind, Matrix, Result, Text, Value};
use crate::{args, bail, error, linalg};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("eigen(x, symmetric, only.values = FALSE, EISPACK = FALSE)", eigen)
        .inert(&["EISPACK"])
        .help("Eigenvalues, largest first, and eigenvectors.")
        .example("eigen(matrix(c(2, 1, 1, 2), 2))"),
    Builtin::new("print.eigen(x, ...)", print_eigen).invisible(),
    Builtin::new("svd(x, nu = min(n, p), nv = min(n, p), LINPACK = FALSE)", |call| {
        svd(call, Right::Columns)
    })
    .inert(&["LINPACK"])
    .help("The singular value decomposition: x is u %*% diag(d) %*% t(v).")
    .example("svd(cbind(1, 1:3))$d"),
    Builtin::new("norm(x, type = c(\"O\", \"I\", \"F\", \"M\", \"2\"))", norm)
        .help("The size of a matrix, by one of five measures.")
        .example("norm(diag(2), \"F\")"),
    Builtin::new("La.svd(x, nu = min(n, p), nv = min(n, p))", |call| svd(call, Right::Rows))
        .help("The same as svd, but with v transposed.")
        .example("La.svd(cbind(1, 1:3))$vt"),
];

impl From<SpectralError> for Error {
    fn from(_: SpectralError) -> Self {
        error!("the decomposition did not converge")
    }
}

pub fn finite_matrix(call: &mut Call, name: &str) -> Result<Matrix> {
    let x = numeric_matrix(call, name)?;
    if x.elements().iter().any(|x| !x.is_finite()) {
        bail!("infinite or missing values in '{name}'");
    } else if x.elements().is_empty() {
        bail!("a dimension is zero");
    }
    Ok(x)
}

/// Whether a square matrix equals its transpose, apart from rounding.
pub fn is_symmetric(x: &Matrix) -> bool {
    let (n, elements) = (x.rows, &x.elements()[..]);
    let (mut difference, mut size) = (0.0, 0.0);
    above_diagonal(n, |i, j| {
        let (above, below) = (elements[j * n + i], elements[i * n + j]);
        if above != below {
            difference += (above - below).abs();
            size += above.abs();
        }
    });
    let largest = || x.view().amax() * x.rows as f64;
    difference <= 100.0 * f64::EPSILON * size || difference <= 100.0 * f64::EPSILON * largest()
}

fn eigen(call: &mut Call) -> Result<Value> {
    if call.has_argument_of_kind(Kind::Complex) {
        return complex::eigen(call);
    }
    let (x, only_values): (_, bool) = (finite_matrix(call, "x")?, call.arg("only.values")?);
    if x.rows != x.columns {
        bail!("non-square matrix in 'eigen'");
    }
    let found = if call.optional("symmetric")?.unwrap_or_else(|| is_symmetric(&x)) {
        symmetric_eigen(x.view(), !only_values)?
    } else {
        match general_eigen(x.view())? {
            Spectrum::Real(found) => found,
            Spectrum::Complex { values, vectors } => {
                let vectors = Value::from(Vec::from(vectors.data)).with_dim(&[x.rows; 2]);
                return Ok(eigen_object(values.into(), (!only_values).then_some(vectors)));
            }
        }
    };
    let vectors = found.vectors.filter(|_| !only_values).map(Matrix::from);
    Ok(eigen_object(found.values.into(), vectors.map(Value::from)))
}

pub(super) fn eigen_object(values: Value, vectors: Option<Value>) -> Value {
    let has_vectors = vectors.is_some();
    let result = Value::record([("values", values), ("vectors", vectors.into())]);
    if has_vectors { result.with_class(&["eigen"]) } else { result }
}

fn print_eigen(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    call.write("eigen() decomposition\n")?;
    let args = [args![x.clone().unclassed()], call.dots()?].concat();
    call.invoke("print", args).map(|_| x)
}

#[derive(Clone, Copy, PartialEq)]
enum Right {
    Columns,
    Rows,
}

fn svd(call: &mut Call, vectors: Right) -> Result<Value> {
    let x = finite_matrix(call, "x")?;
    // A working copy, its reflections, and the vectors.
    room_for::<[f64; 3]>(x.elements().len())?;
    let least = x.rows.min(x.columns);
    let (left, right) = (
        call.given("nu")?.unwrap_or(least).min(x.rows),
        call.given("nv")?.unwrap_or(least).min(x.columns),
    );
    room_for::<f64>(
        (x.rows * if left > least { x.rows } else { 0 })
            .max(x.columns * if right > least { x.columns } else { 0 }),
    )?;
    let Svd { values, u, v } = singular_values(x.view(), left, right)?;
    let leading = |vectors: DMatrix<f64>, count: usize| {
        (count > 0).then(|| Value::from(Matrix::from(vectors.resize_horizontally(count, 0.0))))
    };
    let last = match leading(v, right) {
        Some(v) if vectors == Right::Rows => ("vt", Some(call.invoke("t", args![v])?)),
        v => ("v", v),
    };
    let parts = [("d", Some(values.into())), ("u", leading(u, left)), last];
    Ok(Value::record(parts.into_iter().filter_map(|(name, part)| Some((name, part?)))))
}

fn norm(call: &mut Call) -> Result<Value> {
    let kind = call.arg::<Text>("type")?.as_str().to_uppercase();
    if kind != "2" && call.value("x")?.matrix_shape().is_none() {
        return Err(error!("'A' must be a numeric matrix")
            .hint("for the length of a vector, write norm(x, \"2\") or sqrt(sum(x^2))"));
    }
    let x = numeric_matrix(call, "x")?;
    if let Some(&missing) = x.elements().iter().find(|x| x.is_nan()) {
        return Ok(missing.into());
    }
    Ok(Value::from(match kind.chars().next() {
        _ if x.elements().is_empty() => 0.0,
        Some('O' | '1') => one_norm(x.view()),
        Some('I') => one_norm(x.view().transpose().as_view()),
        Some('F' | 'E') => linalg::norm(x.elements()),
        Some('M') => x.view().amax(),
        Some('2') => singular_values(finite_matrix(call, "x")?.view(), 0, 0)?.values[0],
        _ => bail!("argument type[1]='{kind}' must be one of 'M','1','O','I', 'F', 'E' or '2'"),
    }))
}
