//! Random rows from the multivariate normal and t distributions.

use super::{covariance, degrees_of_freedom};
use crate::eval::{Builtin, Call, component, converted};
use crate::library::distributions::random::with_generator;
use crate::library::matrix::solve::operand;
use crate::linalg::product::{Operand, multiply};
use crate::stats::distributions::{Gamma, Normal};
use crate::stats::random::Draw;
use crate::system::memory::filled;
use crate::value::{Matrix, Result, Value, Vector};
use crate::{args, bail};
use nalgebra::{DMatrix, DVector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "rmvnorm(n, mean = rep(0, nrow(sigma)), sigma = diag(length(mean)), \
         method = c(\"eigen\", \"svd\", \"chol\"), pre0.9_9994 = FALSE, checkSymmetry = TRUE, rnorm)",
        normal_rows,
    )
    .unsupported(&["rnorm"])
    .help("Random rows from the multivariate normal distribution.")
    .example("rmvnorm(3, mean = c(0, 10), sigma = matrix(c(1, 0.5, 0.5, 1), 2))"),
    Builtin::new(
        "rmvt(n, sigma = diag(2), df = 1, delta = rep(0, nrow(sigma)), \
         type = c(\"shifted\", \"Kshirsagar\"), ...)",
        t_rows,
    )
    .help("Random rows from the multivariate t distribution.")
    .example("rmvt(3, sigma = diag(2), df = 5)"),
];

fn normal_rows(call: &mut Call) -> Result<Value> {
    let (n, mean): (usize, Vector<f64>) = (call.arg("n")?, call.arg("mean")?);
    let size = mean.len();
    let sigma = covariance(call, size)?;
    let root = Matrix::from(square_root(call, sigma)?);
    let mut noise = filled(n.saturating_mul(size), 0.0)?;
    with_generator(call.session, |generator| Normal::STANDARD.draw(generator, &mut noise))?;
    let fills_columns = call.arg("pre0.9_9994")?;
    let stored = if fills_columns { (n, size) } else { (size, n) };
    let mut draws = multiply(Operand::new(&noise, stored, !fills_columns), operand(&root))?;
    shift(&mut draws, &mean);
    Ok(Matrix::from(draws).labelled(None, Value::from(mean).names()).into())
}

fn shift(rows: &mut DMatrix<f64>, by: &[f64]) {
    for (mut column, &amount) in rows.column_iter_mut().zip(by) {
        column.add_scalar_mut(amount);
    }
}

/// A matrix whose cross-product is `sigma`: the symmetric one, or Cholesky's with pivoting.
fn square_root(call: &mut Call, sigma: Matrix) -> Result<DMatrix<f64>> {
    if call.choice("method")? == "chol" {
        let factor = call.invoke("chol", args![sigma, "pivot" => true])?;
        let places = call.invoke("order", args![factor.attribute("pivot")])?;
        let rank: usize = converted(factor.attribute("rank").into(), "rank")?;
        let root = call.invoke("[", args![factor, true, places, "drop" => false])?;
        return Ok(Matrix::of(&root)?
            .view()
            .map_with_location(|i, _, x| if i < rank { x } else { 0.0 }));
    }
    let spectrum = call.invoke("eigen", args![sigma, "symmetric" => true])?;
    let values: Vector<f64> = component(&spectrum, "values")?;
    let vectors: Matrix = component(&spectrum, "vectors")?;
    if values.iter().any(|&value| value < -f64::EPSILON.sqrt() * values[0].abs()) {
        call.warn("sigma is numerically not positive semidefinite")?;
    }
    let roots = DVector::from_column_slice(&values).map(|value| value.max(0.0).sqrt());
    Ok(vectors.view() * DMatrix::from_diagonal(&roots) * vectors.view().transpose())
}

fn t_rows(call: &mut Call) -> Result<Value> {
    let (sigma, df) = (call.arg::<Matrix>("sigma")?, degrees_of_freedom(call)?);
    let delta: Vector<f64> = call.arg("delta")?;
    if delta.len() != sigma.rows {
        bail!("delta and sigma have non-conforming size");
    }
    let arguments = [args![call.value("n")?, "sigma" => sigma], call.dots()?].concat();
    let mut draws = Matrix::of(&call.invoke("mvtnorm::rmvnorm", arguments)?)?.view().into_owned();
    let shifts_last = call.choice("type")? == "shifted";
    if !shifts_last {
        shift(&mut draws, &delta);
    }
    if df.is_finite() {
        let mut squares = vec![0.0; draws.nrows()];
        with_generator(call.session, |generator| {
            Gamma::chi_squared(df).draw(generator, &mut squares)
        })?;
        for (mut row, square) in draws.row_iter_mut().zip(squares) {
            row /= (square / df).sqrt();
        }
    }
    if shifts_last {
        shift(&mut draws, &delta);
    }
    Ok(Matrix::from(draws).into())
}
