//! Densities of the multivariate normal and t distributions.

use super::{covariance, degrees_of_freedom};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::linalg::triangular::{Triangular, cholesky};
use crate::stats::special::ln_gamma;
use crate::value::{DataFrame, Matrix, Result, Value, Vector};
use nalgebra::DMatrix;
use std::f64::consts::{PI, TAU};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "dmvnorm(x, mean = rep(0, p), sigma = diag(p), log = FALSE, checkSymmetry = TRUE)",
        |call| density(call, "mean"),
    )
    .help("The multivariate normal density at each row of x.")
    .example("dmvnorm(c(0, 1), sigma = matrix(c(1, 0.5, 0.5, 1), 2))"),
    Builtin::new(
        "dmvt(x, delta = rep(0, p), sigma = diag(p), df = 1, log = TRUE, type = \"shifted\", \
         checkSymmetry = TRUE)",
        |call| density(call, "delta"),
    )
    .unsupported(&["type"])
    .help("The multivariate t density at each row of x: by default, its logarithm.")
    .example("dmvt(c(0, 1), df = 5, log = FALSE)"),
];

fn density(call: &mut Call, centre: &str) -> Result<Value> {
    let (given, x) = (call.value("x")?, call.arg::<Matrix>("x")?);
    let is_table = given.matrix_shape().is_some() || DataFrame::is(&given);
    // One point in each column.
    let mut points = if is_table { x.view().transpose() } else { x.view().into_owned() };
    let size = points.nrows();
    let centre = call.given::<Vector<f64>>(centre)?.unwrap_or_else(|| vec![0.0; size].into());
    if centre.len() != size {
        bail!("x and mean have non-conforming size");
    }
    for (mut coordinate, centre) in points.row_iter_mut().zip(&centre) {
        coordinate.add_scalar_mut(-centre);
    }
    let (sigma, df) = (covariance(call, size)?, degrees_of_freedom(call)?);
    let mut densities = ln_densities(points, &sigma, df);
    if !call.arg::<bool>("log")? {
        densities.iter_mut().for_each(|density| *density = density.exp());
    }
    Ok(Value::from(densities).with_names(x.row_names().filter(|_| is_table)))
}

fn ln_densities(mut points: DMatrix<f64>, sigma: &Matrix, df: f64) -> Vec<f64> {
    let Ok(root) = cholesky(sigma.view()) else {
        // A singular distribution has no density, except for an infinite one at its centre.
        let sign = |is_centre| if is_centre { f64::INFINITY } else { f64::NEG_INFINITY };
        return points.column_iter().map(|point| sign(point.iter().all(|&x| x == 0.0))).collect();
    };
    Triangular::upper(root.as_view(), sigma.rows).solve(&mut points, true);
    let (size, ln_volume) = (sigma.rows as f64, root.diagonal().map(f64::ln).sum());
    let squares = points.column_iter().map(|point| point.norm_squared());
    if df.is_infinite() {
        return squares.map(|square| -ln_volume - 0.5 * size * TAU.ln() - 0.5 * square).collect();
    }
    let power = (df + size) / 2.0;
    let peak = ln_gamma(power) - ln_gamma(df / 2.0) - ln_volume - 0.5 * size * (PI * df).ln();
    squares.map(|square| peak - power * (square / df).ln_1p()).collect()
}
