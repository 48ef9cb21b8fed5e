//! The matrix that projects on a column space.

use super::basis::Basis;
use super::geometry::linear_predictor;
use crate::eval::{Builtin, Call};
use crate::formula::ModelMatrix;
use crate::library::graphics::projection::{Hat, RightTriangle};
use crate::library::matrix::solve::numeric_matrix;
use crate::library::models::lm::fit::LinearFit;
use crate::library::models::lm::regression::factorised;
use crate::linalg::product::{Operand, multiply};
use crate::system::memory::room_for;
use crate::value::{Error, Matrix, Result, Value, Vector};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[Builtin::new("projection(X, plot = FALSE)", projection)
    .help(
        "The matrix that projects on the columns of X, of any rank. For a fit, its hat matrix, \
         which plot() draws as the picture of least squares.",
    )
    .example("projection(cbind(1, c(1, 1, 0, 0), c(0, 0, 1, 1)))")];

fn projection(call: &mut Call) -> Result<Value> {
    let plots: bool = call.arg("plot")?;
    if !call.value("X")?.inherits("lm") && !plots {
        return of_matrix(numeric_matrix(call, "X")?);
    }
    let fit = LinearFit::single(call, "X")?;
    let triangle = right_triangle(&fit)?;
    if plots {
        triangle.draw(call, None)?;
        return call.invisibly(Value::Null);
    }
    let (rows, names) = (fit.residuals.rows, fit.residuals.row_names());
    check_room(rows)?;
    let basis = Basis::new(&fit.model_matrix(call)?, &fit.triangle()?, fit.weights.as_deref())?;
    let factors = basis.factors_of_projection()?;
    let elements = Box::new(move || product(&factors.0, factors.1.as_ref()));
    let elements = match u32::try_from(rows * rows) {
        Ok(_) => Vector::from_recipe(rows * rows, Hat { elements, triangle }),
        Err(_) => elements().into(),
    };
    Ok(Matrix::new(elements, rows, rows).labelled(names.clone(), names).into())
}

fn of_matrix(x: Matrix) -> Result<Value> {
    let (rows, names, matrix) = (x.rows, x.row_names(), ModelMatrix::plain(x));
    check_room(rows)?;
    let triangle = factorised(&matrix)?;
    let elements = product(&Basis::new(&matrix, &triangle, None)?.orthonormal, None);
    Ok(Matrix::new(elements, rows, rows).labelled(names.clone(), names).into())
}

fn check_room(rows: usize) -> Result<()> {
    room_for::<f64>(rows.saturating_mul(rows)).map_err(|request| {
        Error::from(request).hint(format!(
            "the projection is {rows} x {rows}; without making it, fitted() applies it to y, \
             hatvalues() gives its diagonal, and projection(fit, plot = TRUE) draws it"
        ))
    })
}

/// The elements of `left` times the transpose of `right`, or else of itself.
fn product(left: &DMatrix<f64>, right: Option<&DMatrix<f64>>) -> Vec<f64> {
    let right = right.unwrap_or(left);
    let mut product = multiply(left.into(), Operand::from(right).t())
        .unwrap_or_else(|_| left * right.transpose());
    // Rounding in place of a zero would make the whole matrix print in scientific notation.
    product.iter_mut().filter(|x| x.abs() < 4.0 * f64::EPSILON).for_each(|x| *x = 0.0);
    product.data.into()
}

/// Lengths are weighted, and leave out any offset. Those of a generalised linear model are of the
/// least squares problem that its last iteration solved.
fn right_triangle(fit: &LinearFit) -> Result<RightTriangle> {
    let fitted = linear_predictor(fit)?;
    Ok(RightTriangle {
        fitted: fit.weighted_sum(&fitted, |x| x * x).sqrt(),
        residual: fit.residual_sum_of_squares(0).sqrt(),
        rank: fit.rank,
    })
}
