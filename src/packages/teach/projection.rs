//! The matrix that projects on a column space.

use super::geometry::least_squares;
use crate::eval::{Builtin, Call};
use crate::formula::ModelMatrix;
use crate::library::matrix::solve::numeric_matrix;
use crate::library::models::lm::regression::explained;
use crate::linalg::householder::Qr;
use crate::linalg::least_squares::{Problem, TOLERANCE};
use crate::linalg::product::{Operand, multiply};
use crate::linalg::sum::mean;
use crate::linalg::triangular::Triangular;
use crate::system::memory::room_for;
use crate::value::{Error, Matrix, Result, Value};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[Builtin::new("projection(X)", projection)
    .help("The matrix that projects on the columns of X, of any rank. For a fit, its hat matrix.")
    .example("projection(cbind(1, c(1, 1, 0, 0), c(0, 0, 1, 1)))")];

fn projection(call: &mut Call) -> Result<Value> {
    let (matrix, weights, names, known) = if call.value("X")?.inherits("lm") {
        let fit = call.arg("X").and_then(|fit| least_squares(call, fit))?;
        (
            fit.model_matrix(call)?,
            fit.weights.clone(),
            fit.residuals.row_names(),
            Some(fit.triangle()?),
        )
    } else {
        let x = numeric_matrix(call, "X")?;
        (ModelMatrix::plain(x.clone()), None, x.row_names(), None)
    };
    let (design, rows) = (matrix.design(), matrix.rows());
    room_for::<f64>(rows.saturating_mul(rows)).map_err(|request| {
        Error::from(request).hint(format!("the projection is {rows} x {rows}; fitted() applies it to y and hatvalues() gives its diagonal, without making it"))
    })?;
    let problem = Problem {
        design: &design,
        intercept: matrix.intercept,
        responses: &[],
        weights: None,
        tolerance: TOLERANCE,
    };
    let triangle =
        known.map_or_else(|| problem.factorise(), Ok).map_err(|cause| explained(cause, &matrix))?;

    let roots: Vec<f64> =
        (0..rows).map(|i| weights.as_ref().map_or(1.0, |w| w[i].sqrt())).collect();
    let mut basis = design.select(triangle.independent()).to_matrix()?;
    // Beside an intercept, taking a constant from a column keeps the span and saves digits.
    for mut column in basis.column_iter_mut().skip(1).filter(|_| matrix.intercept) {
        column.add_scalar_mut(-mean(column.as_slice()));
    }
    let weighted = |x: &DMatrix<f64>| x.map_with_location(|i, _, x| x * roots[i]);
    let rank = triangle.rank();
    let qr = Qr { rank, ..Qr::in_order(weighted(&basis)) };
    let mut q = DMatrix::identity(rows, rank);
    q.as_mut_slice().chunks_mut(rows.max(1)).for_each(|unit| qr.reflections().apply(unit, false));
    let mut projection = match weights {
        None => multiply((&q).into(), Operand::from(&q).t())?,
        // X R⁻¹ Q'√W, which also gives the fitted values of rows that have no weight.
        Some(_) => {
            let inverse = Triangular::upper(&qr.compact, rank).inverse();
            multiply(
                (&multiply((&basis).into(), (&inverse).into())?).into(),
                Operand::from(&weighted(&q)).t(),
            )?
        }
    };
    // Rounding in place of a zero would make the whole matrix print in scientific notation.
    projection.iter_mut().filter(|x| x.abs() < 4.0 * f64::EPSILON).for_each(|x| *x = 0.0);
    Ok(Matrix::from(projection).labelled(names.clone(), names).into())
}
