//! Log-linear models for a response with several classes, of which the first is the baseline.

use super::optimise::Point;
use nalgebra::DMatrix;

/// Turns log-odds against any one baseline into probabilities.
#[inline]
pub fn to_probabilities(row: &mut [f64]) {
    let largest = row.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    row.iter_mut().for_each(|eta| *eta = (*eta - largest).exp());
    let total: f64 = row.iter().sum();
    row.iter_mut().for_each(|odds| *odds /= total);
}

/// The first position of the largest.
pub fn likeliest(row: &[f64]) -> usize {
    (1..row.len()).fold(0, |best, k| if row[k] > row[best] { k } else { best })
}

/// The predictors of some cases. Each matrix has a column for each case.
pub struct Cases {
    pub x: DMatrix<f64>,
    /// A row for each class.
    pub offset: DMatrix<f64>,
}

impl Cases {
    /// A column for each case. `coefficients` are those of each class but the first, in turn.
    pub fn probabilities(&self, coefficients: &[f64]) -> DMatrix<f64> {
        let (mut all, width) = (self.offset.clone(), self.x.nrows().max(1));
        let cases = all.as_mut_slice().chunks_mut(self.offset.nrows());
        for (case, x) in cases.zip(self.x.column_iter()) {
            for (eta, own) in case[1..].iter_mut().zip(coefficients.chunks(width)) {
                *eta += own.iter().zip(x.as_slice()).map(|(b, x)| b * x).sum::<f64>();
            }
            to_probabilities(case);
        }
        all
    }

    /// Minus the second derivatives of the log-likelihood.
    pub fn information(&self, probabilities: &DMatrix<f64>, weights: &[f64]) -> DMatrix<f64> {
        let (width, classes) = (self.x.nrows(), self.offset.nrows() - 1);
        let mut information = DMatrix::zeros(width * classes, width * classes);
        let rows = self.x.transpose();
        for k in 0..classes {
            for l in 0..=k {
                let weighted = self.x.map_with_location(|_, i, x| {
                    let (own, other) = (probabilities[(k + 1, i)], probabilities[(l + 1, i)]);
                    x * weights[i] * own * (f64::from(k == l) - other)
                });
                let mut block = information.view_mut((k * width, l * width), (width, width));
                block.copy_from(&(weighted * &rows));
            }
        }
        information.fill_upper_triangle_with_lower_triangle();
        information
    }
}

pub struct Multinomial {
    pub cases: Cases,
    /// Each case's shares of its weight, by class.
    pub shares: DMatrix<f64>,
    pub weights: Vec<f64>,
    /// The penalty on the sum of squared coefficients.
    pub decay: f64,
}

impl Multinomial {
    /// Minus the log-likelihood, plus the penalty.
    pub fn misfit(&self, coefficients: &Point, probabilities: &DMatrix<f64>) -> f64 {
        let mut total = 0.0;
        for (i, weight) in self.weights.iter().enumerate() {
            let (shares, chances) = (self.shares.column(i), probabilities.column(i));
            let seen = shares.iter().zip(chances.iter()).filter(|(share, _)| **share > 0.0);
            let surprise =
                |(share, chance): (&f64, &f64)| -share * chance.max(f64::MIN_POSITIVE).ln();
            total += weight * seen.map(surprise).sum::<f64>();
        }
        total + self.decay * coefficients.norm_squared()
    }

    pub fn gradient(&self, coefficients: &Point, probabilities: &DMatrix<f64>) -> Point {
        let (mut gradient, width) = (coefficients * (2.0 * self.decay), self.cases.x.nrows());
        for (i, x) in self.cases.x.column_iter().enumerate() {
            for (k, own) in gradient.as_mut_slice().chunks_mut(width.max(1)).enumerate() {
                let error = probabilities[(k + 1, i)] - self.shares[(k + 1, i)];
                let pull = self.weights[i] * error;
                own.iter_mut().zip(x.as_slice()).for_each(|(slope, x)| *slope += pull * x);
            }
        }
        gradient
    }
}
