//! Solving equations: inverses, determinants, Cholesky factors and triangular systems.

use super::complex;
use super::qr::pivot_value;
use super::spectral::is_symmetric;
use crate::eval::{Builtin, Call, FromValue, describe, multiply};
use crate::linalg::householder::Qr;
use crate::linalg::least_squares::TOLERANCE;
use crate::linalg::lu::{self, Lu, Singular};
use crate::linalg::pivoted::{self, Pivoted};
use crate::linalg::product::Operand;
use crate::linalg::triangular::{NotPositive, Triangular, cholesky};
use crate::value::subscript::Positions;
use crate::value::{DataFrame, Error, Kind, Matrix, Result, Value, number};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("solve(a, b, tol = .Machine$double.eps, ...)", solve)
        .dispatching()
        .help("Solves a %*% x = b for x. Without b, inverts a.")
        .example("solve(diag(2, 2), c(4, 6))"),
    Builtin::new("solve.default(a, b, tol = .Machine$double.eps, ...)", solve),
    Builtin::new("crossprod(x, y = NULL, ...)", |call| cross(call, true))
        .help("t(x) %*% y, or t(x) %*% x.")
        .example("crossprod(cbind(1, 1:4))"),
    Builtin::new("tcrossprod(x, y = NULL, ...)", |call| cross(call, false))
        .help("x %*% t(y), or x %*% t(x).")
        .example("tcrossprod(1:3)"),
    Builtin::new("det(x, ...)", det)
        .help("The determinant of a square matrix.")
        .example("det(matrix(c(2, 1, 1, 3), 2))"),
    Builtin::new("determinant(x, logarithm = TRUE, ...)", determinant)
        .dispatching()
        .help("The determinant's sign, and the logarithm of its size.")
        .example("determinant(diag(2, 3))"),
    Builtin::new("chol(x, pivot = FALSE, LINPACK = FALSE, tol = -1, ...)", chol)
        .dispatching()
        .inert(&["LINPACK", "tol"])
        .help("The upper triangular R for which t(R) %*% R is x.")
        .example("chol(matrix(c(4, 2, 2, 5), 2))"),
    Builtin::new("chol2inv(x, size = NCOL(x), LINPACK = FALSE)", chol2inv)
        .inert(&["LINPACK"])
        .help("The inverse of a matrix, from its Cholesky factor.")
        .example("chol2inv(chol(diag(4, 2)))"),
    Builtin::new("backsolve(r, x, k = ncol(r), upper.tri = TRUE, transpose = FALSE)", |call| {
        substitute(call, "r")
    })
    .inert(&["upper.tri"])
    .help("Solves an upper triangular system.")
    .example("backsolve(rbind(c(1, 2), c(0, 4)), c(5, 8))"),
    Builtin::new("forwardsolve(l, x, k = ncol(l), upper.tri = FALSE, transpose = FALSE)", |call| {
        substitute(call, "l")
    })
    .inert(&["upper.tri"])
    .help("Solves a lower triangular system.")
    .example("forwardsolve(rbind(c(1, 0), c(2, 4)), c(1, 10))"),
];

/// An argument as a numeric matrix, with the error that R's algebra gives.
pub fn numeric_matrix(call: &mut Call, name: &str) -> Result<Matrix> {
    let value = call.value(name)?;
    FromValue::from_value(&value).ok_or_else(|| {
        error!("'{name}' must be a numeric matrix").hint(format!("it is {}", describe(&value)))
    })
}

/// A matrix as one side of a product.
pub fn operand(x: &Matrix) -> Operand<'_> {
    Operand::new(x.elements(), (x.rows, x.columns), false)
}

fn solve(call: &mut Call) -> Result<Value> {
    if call.has_argument_of_kind(Kind::Complex) {
        return complex::solve(call);
    }
    let a = numeric_matrix(call, "a")?;
    if a.rows != a.columns {
        let error = error!("'a' ({} x {}) must be square", a.rows, a.columns);
        return Err(error
            .hint("for least squares, use lm(), qr.solve(a, b) or solve(t(a) %*% a, t(a) %*% b)"));
    } else if a.rows == 0 {
        bail!("'a' is 0-diml");
    }
    let b = call.supplied("b").then(|| numeric_matrix(call, "b")).transpose()?;
    if let Some(b) = b.as_ref().filter(|b| b.rows != a.rows) {
        bail!(
            "'b' ({} x {}) must be compatible with 'a' ({} x {})",
            b.rows,
            b.columns,
            a.rows,
            a.columns
        );
    }
    let tolerance = call.given("tol")?.unwrap_or(f64::EPSILON);
    let x = Matrix::from(
        lu::solve(a.view(), b.as_ref().map(Matrix::view), tolerance)
            .map_err(|why| singular(&a, why))?,
    );
    Ok(match b {
        None => x.labelled(a.column_names(), a.row_names()).into(),
        Some(b) => shaped_like(x.labelled(a.column_names(), b.column_names()), &call.value("b")?),
    })
}

/// A result with one column is a plain vector if the right-hand side was one.
pub fn shaped_like(result: Matrix, given: &Value) -> Value {
    if given.matrix_shape().is_some() || DataFrame::is(given) {
        result.into()
    } else {
        Value::from(result.elements().clone().bare()).with_names(result.row_names())
    }
}

fn singular(a: &Matrix, why: Singular) -> Error {
    let error = match why {
        Singular::Exactly(k) => {
            error!("Lapack routine dgesv: system is exactly singular: U[{k},{k}] = 0")
        }
        Singular::Nearly(reciprocal) => error!(
            "system is computationally singular: reciprocal condition number = {}",
            number::spell(reciprocal, 6)
        ),
    };
    let qr = Qr::new(a.view().into_owned(), TOLERANCE);
    let Some(&dependent) = qr.pivot.get(qr.rank) else { return error };
    let name = a.column_names().map(|names| format!(" ({})", names[dependent])).unwrap_or_default();
    error.hint(format!(
        "column {}{name} is a combination of those before it, so there is no inverse; drop it, \
         or use MASS::ginv()",
        dependent + 1
    ))
}

fn cross(call: &mut Call, transpose_first: bool) -> Result<Value> {
    let x = call.value("x")?;
    let y = call.optional("y")?.unwrap_or_else(|| x.clone());
    // A vector beside a matrix turns whichever way fits; beside a vector it is a column.
    let turns = |own: &Value, other: &Value| {
        own.dim().is_none()
            && other.matrix_shape().is_some_and(|(rows, columns)| {
                if transpose_first { rows == 1 } else { columns != 1 }
            })
    };
    let (x_turned, y_turned) =
        (transpose_first && !turns(&x, &y), !transpose_first && !turns(&y, &x));
    let unnamed = |operand: Value| {
        if operand.dim().is_none() && operand.is_atomic() {
            operand.with_names(None)
        } else {
            operand
        }
    };
    multiply(&[(unnamed(x), x_turned), (unnamed(y), y_turned)]).map_err(|(_, error)| error)
}

fn log_determinant(call: &mut Call) -> Result<(f64, f64)> {
    let given = call.value("x")?;
    if given.matrix_shape().is_none_or(|(rows, columns)| rows != columns) {
        return Err(
            error!("'x' must be a square matrix").hint(format!("it is {}", describe(&given)))
        );
    }
    let (modulus, negative) = Lu::new(numeric_matrix(call, "x")?.view()).log_determinant();
    Ok((modulus, if negative { -1.0 } else { 1.0 }))
}

fn det(call: &mut Call) -> Result<Value> {
    log_determinant(call).map(|(modulus, sign)| (sign * modulus.exp()).into())
}

fn determinant(call: &mut Call) -> Result<Value> {
    let ((modulus, sign), logarithm): (_, bool) = (log_determinant(call)?, call.arg("logarithm")?);
    let modulus = Value::from(if logarithm { modulus } else { modulus.exp() })
        .with_attribute("logarithm", logarithm);
    Ok(Value::record([("modulus", modulus), ("sign", (sign as i32).into())]).with_class(&["det"]))
}

fn chol(call: &mut Call) -> Result<Value> {
    let x = numeric_matrix(call, "x")?;
    if x.rows != x.columns {
        bail!("'a' must be a square matrix");
    } else if x.rows == 0 {
        bail!("'a' must have dims > 0");
    } else if call.arg("pivot")? {
        return pivoted_chol(call, x);
    }
    let factor = cholesky(x.view()).map_err(|NotPositive(order)| {
        error!("the leading minor of order {order} is not positive")
            .hint("chol needs a positive definite matrix with no NA; see eigen(x)$values")
    })?;
    let has_lower_triangle =
        (0..x.rows).any(|j| x.column(j)[j + 1..].iter().any(|&below| below != 0.0));
    if has_lower_triangle && !is_symmetric(&x) {
        call.advise("this matrix is not symmetric, and chol reads only its upper triangle");
    }
    Ok(Matrix::from(factor).with_dimnames(x.dimnames).into())
}

fn pivoted_chol(call: &mut Call, x: Matrix) -> Result<Value> {
    let tolerance = Some(call.arg::<f64>("tol")?).filter(|&tolerance| tolerance >= 0.0);
    let Pivoted { factor, pivot, rank } = pivoted::cholesky(x.view().into_owned(), tolerance);
    if rank < x.rows {
        call.warn("the matrix is either rank-deficient or not positive definite")?;
    }
    let names = x.column_names().map(|names| Positions::from(pivot.clone()).gather(&names));
    Ok(Value::from(Matrix::from(factor).labelled(x.row_names(), names))
        .with_attribute("pivot", pivot_value(&pivot))
        .with_attribute("rank", rank))
}

fn chol2inv(call: &mut Call) -> Result<Value> {
    let x = numeric_matrix(call, "x")?;
    let size = call.given("size")?.unwrap_or(x.columns);
    if size == 0 || size > x.rows.min(x.columns) {
        bail!("'size' argument must be between 1 and {}", x.rows.min(x.columns));
    }
    let factor = Triangular::upper(x.view(), size);
    if let Some(k) = factor.zero_pivot() {
        bail!("element ({0}, {0}) is zero, so the inverse cannot be computed", k + 1);
    }
    Ok(Matrix::from(factor.inverse_of_square()?).into())
}

fn substitute(call: &mut Call, name: &str) -> Result<Value> {
    let (matrix, x) = (numeric_matrix(call, name)?, numeric_matrix(call, "x")?);
    let order = call.given("k")?.unwrap_or(matrix.columns);
    if order == 0 || order > matrix.rows.min(matrix.columns).min(x.rows) {
        bail!("invalid 'k' argument");
    }
    let triangle = Triangular { matrix: matrix.view(), order, upper: call.arg("upper.tri")? };
    if let Some(k) = triangle.zero_pivot() {
        bail!("singular matrix in 'backsolve'. First zero in diagonal [{}]", k + 1);
    }
    let mut solution = x.view().rows(0, order).into_owned();
    triangle.solve(&mut solution, call.arg("transpose")?);
    Ok(shaped_like(solution.into(), &call.value("x")?))
}
