//! The statistic of Durbin and Watson (1950), and its distribution for a given design.

use crate::stats::distributions::{Normal, Tail};
use crate::stats::optimise::minimise;
use crate::stats::quadrature::Quadrature;
use nalgebra::{Complex, DMatrix, DMatrixView};
use std::convert::Infallible;
use std::f64::consts::PI;

pub fn statistic(residuals: &[f64]) -> f64 {
    let steps: f64 = residuals.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum();
    steps / residuals.iter().map(|e| e * e).sum::<f64>()
}

fn differenced(x: DMatrixView<f64>) -> DMatrix<f64> {
    let rows = x.nrows() - 1;
    x.rows(1, rows) - x.rows(0, rows)
}

/// The normal distribution with the statistic's mean and variance. `basis` has orthonormal columns
/// that span the design.
pub fn approximation(basis: DMatrixView<f64>) -> Normal {
    let (n, df) = (basis.nrows() as f64, (basis.nrows() - basis.ncols()) as f64);
    let steps = differenced(basis);
    let padded = steps.clone().insert_row(steps.nrows(), 0.0).insert_row(0, 0.0);
    let bends = differenced(padded.as_view());
    let trace = 2.0 * (n - 1.0) - steps.norm_squared();
    let trace_of_square =
        6.0 * n - 8.0 - 2.0 * bends.norm_squared() + steps.tr_mul(&steps).norm_squared();
    let mean = trace / df;
    Normal { mean, sd: (2.0 * (trace_of_square - trace * mean) / (df * (df + 2.0))).sqrt() }
}

/// The statistic is a ratio of quadratic forms. These are the eigenvalues of its numerator, in the
/// space of the residuals.
pub fn eigenvalues(basis: DMatrixView<f64>) -> Vec<f64> {
    let n = basis.nrows();
    let steps = differenced((DMatrix::identity(n, n) - basis * basis.transpose()).as_view());
    let mut values = steps.tr_mul(&steps).symmetric_eigenvalues().as_slice().to_vec();
    values.sort_by(f64::total_cmp);
    values.split_off(basis.ncols())
}

pub fn exact_tail(eigenvalues: &[f64], statistic: f64, tail: Tail) -> f64 {
    let sign = if tail.lower { -1.0 } else { 1.0 };
    let weights: Vec<f64> = eigenvalues.iter().map(|value| sign * (value - statistic)).collect();
    chance_of_positive_sum(&weights)
}

/// The chance that a weighted sum of squared normals is positive. Its generating function is
/// inverted along a line through the saddle point, so that a tiny chance keeps its digits.
fn chance_of_positive_sum(weights: &[f64]) -> f64 {
    let greatest = weights.iter().copied().fold(0.0, f64::max);
    if greatest == 0.0 {
        return 0.0;
    } else if weights.iter().all(|&weight| weight >= 0.0) {
        return 1.0;
    }
    // The scale puts the first pole at 1.
    let ln_integrand = |s: Complex<f64>| {
        let terms = weights.iter().map(|weight| (1.0 - s * (weight / greatest)).ln());
        -0.5 * terms.sum::<Complex<f64>>() - s.ln()
    };
    let mut on_axis = |s: f64| Ok::<_, Infallible>(ln_integrand(s.into()).re);
    let Ok(saddle) = minimise(&mut on_axis, (0.0, 1.0), 1e-4);
    let peak = ln_integrand(saddle.into()).re;
    let height = |t: &f64| (ln_integrand(Complex::new(saddle, *t)) - peak).exp().re;
    let rule = Quadrature { absolute_tolerance: 0.0, relative_tolerance: 1e-11, most_pieces: 200 };
    let mut heights = |ts: &[f64]| Ok::<_, Infallible>(ts.iter().map(height).collect());
    let Ok(area) = rule.integrate(&mut heights, 0.0, f64::INFINITY);
    (area.estimate.value * peak.exp() / PI).clamp(0.0, 1.0)
}
