//! Satterthwaite's degrees of freedom for contrasts of the fixed effects, as Kuznetsova, Brockhoff
//! and Christensen (2017) give them, with Fai and Cornelius's (1996) for several at once.

use super::Stopped;
use super::search::precise_hessian;
use super::{FTest, Linear, Method};
use crate::stats::optimise::{Point, moved};
use nalgebra::{DMatrix, DVector, RowDVector};

pub struct Satterthwaite {
    /// The variance of the coefficients.
    pub covariance: DMatrix<f64>,
    /// Its derivative in each variance parameter.
    slopes: Vec<DMatrix<f64>>,
    /// The variance of those parameters.
    spread: DMatrix<f64>,
}

/// The eigenvalues of a variance matrix that are not zero but for rounding, with their vectors.
pub(super) fn principal_axes(variance: DMatrix<f64>) -> Vec<(f64, DVector<f64>)> {
    if variance.is_empty() || !variance.iter().all(|x| x.is_finite()) {
        return Vec::new();
    }
    let spectrum = variance.symmetric_eigen();
    let least = (1e-8 * spectrum.eigenvalues.max()).max(0.0);
    let axes = spectrum.eigenvalues.iter().zip(spectrum.eigenvectors.column_iter());
    axes.filter(|(value, _)| **value > least)
        .map(|(&value, axis)| (value, axis.into_owned()))
        .collect()
}

/// The inverse of a symmetric matrix on the space where it is positive.
pub(super) fn positive_inverse(matrix: DMatrix<f64>) -> DMatrix<f64> {
    // At unit diagonal, what counts as zero does not depend on the parameters' units.
    let scales = matrix.diagonal().map(|x| if x > 0.0 { 1.0 / x.sqrt() } else { 0.0 });
    let scales = &scales * scales.transpose();
    let mut inverse = DMatrix::zeros(matrix.nrows(), matrix.ncols());
    for (value, axis) in principal_axes(matrix.component_mul(&scales)) {
        inverse += &axis * axis.transpose() / value;
    }
    inverse.component_mul(&scales)
}

impl Satterthwaite {
    pub fn new(
        model: &Linear,
        factors: &[DMatrix<f64>],
        sigma: f64,
        method: Method,
    ) -> Result<Self, Stopped> {
        let at = model.design.parameters(factors, model.unit).push(0.0);
        let last = at.len() - 1;
        let variance = |x: &Point| (sigma * x[last].exp()).powi(2);
        let solve = |x: &Point| model.solve(&model.factors(x.as_slice()));
        let deviance = &mut |x: &Point| {
            Ok(solve(x).map_or(f64::NAN, |solution| solution.deviance_at(variance(x), method)))
        };
        let spread = positive_inverse(precise_hessian(deviance, &at)?) * 2.0;
        let p = model.design.fixed.ncols();
        let covariance = |x: &Point| match solve(x) {
            Some(solution) => solution.covariance() * variance(x),
            None => DMatrix::from_element(p, p, f64::NAN),
        };
        let slope = |i: usize| {
            let step = 2e-5 * at[i].abs().max(1.0);
            (covariance(&moved(&at, i, at[i] + step)) - covariance(&moved(&at, i, at[i] - step)))
                / (2.0 * step)
        };
        Ok(Self { covariance: covariance(&at), slopes: (0..=last).map(slope).collect(), spread })
    }

    pub fn degrees_of_freedom(&self, contrast: &RowDVector<f64>) -> f64 {
        let form = |matrix: &DMatrix<f64>| (contrast * matrix).dot(contrast);
        let gradient = DVector::from_iterator(self.slopes.len(), self.slopes.iter().map(form));
        2.0 * form(&self.covariance).powi(2) / gradient.dot(&(&self.spread * &gradient))
    }

    /// `departures` are Lβ - r.
    pub fn test(&self, contrasts: &DMatrix<f64>, departures: &DVector<f64>) -> FTest {
        let axes = principal_axes(contrasts * &self.covariance * contrasts.transpose());
        let rank = axes.len() as f64;
        let squares: f64 =
            axes.iter().map(|(value, axis)| axis.dot(departures).powi(2) / value).sum();
        let each: Vec<f64> =
            axes.iter().map(|(_, axis)| self.degrees_of_freedom(&axis.tr_mul(contrasts))).collect();
        let denominator_df = if each.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 1e-6) {
            each.iter().sum::<f64>() / rank
        } else if each.iter().any(|&df| df <= 2.0) {
            2.0
        } else {
            let expected: f64 = each.iter().map(|df| df / (df - 2.0)).sum();
            2.0 * expected / (expected - rank)
        };
        FTest {
            statistic: squares / rank,
            numerator_df: rank,
            denominator_df,
            unscaled: squares / rank,
        }
    }
}
