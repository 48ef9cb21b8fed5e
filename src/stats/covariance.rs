//! Variances, covariances and correlations of complete data.

use super::ranks::{Concordance, Ranks};
use crate::linalg::product::{Operand, multiply};
use crate::linalg::sum::{mean, sum_by, sum_pairs};
use crate::system::memory::{OutOfMemory, allocate};
use nalgebra::DMatrix;

/// The sample variance about a mean that is known already.
pub fn variance_about(x: &[f64], mean: f64) -> f64 {
    sum_by(x, |x| (x - mean) * (x - mean)).divided_by(x.len() as f64 - 1.0)
}

pub fn variance(x: &[f64]) -> f64 {
    variance_about(x, mean(x))
}

pub fn standard_deviation(x: &[f64]) -> f64 {
    variance(x).sqrt()
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Method {
    Pearson,
    Kendall,
    Spearman,
}

/// The covariance of two variables and the variance of each, on the scale of a [`Method`].
#[derive(Debug, Clone, Copy)]
pub struct Moments {
    pub covariance: f64,
    pub variances: (f64, f64),
}

impl Moments {
    pub fn of(x: &[f64], y: &[f64], method: Method) -> Self {
        match method {
            Method::Pearson => {
                let (x_mean, y_mean) = (mean(x), mean(y));
                let products = sum_pairs(x, y, |x, y| (x - x_mean) * (y - y_mean));
                Self {
                    covariance: products.divided_by(x.len() as f64 - 1.0),
                    variances: (variance_about(x, x_mean), variance_about(y, y_mean)),
                }
            }
            Method::Spearman => Self::of(&Ranks::of(x).ranks, &Ranks::of(y).ranks, Method::Pearson),
            // These are sums over ordered pairs, so each pair counts twice.
            Method::Kendall => {
                let Concordance { score, untied } = Concordance::of(x, y);
                Self { covariance: 2.0 * score, variances: (2.0 * untied.0, 2.0 * untied.1) }
            }
        }
    }

    /// `None` if either variable is constant.
    pub fn correlation(self) -> Option<f64> {
        let (x, y) = self.variances;
        (x != 0.0 && y != 0.0).then(|| (self.covariance / (x.sqrt() * y.sqrt())).clamp(-1.0, 1.0))
    }
}

/// The covariances of each of `x` with each of `y`, or without `y` with each other, as products of
/// centred blocks of rows: the data are never copied whole.
pub fn covariance_matrix(
    x: &[&[f64]],
    y: Option<&[&[f64]]>,
    rows: usize,
) -> Result<DMatrix<f64>, OutOfMemory> {
    const BLOCK: usize = 1 << 14;
    let means = |columns: &[&[f64]]| columns.iter().map(|column| mean(column)).collect::<Vec<_>>();
    let (x_means, y_means) = (means(x), y.map(means).unwrap_or_default());
    let mut total: Option<DMatrix<f64>> = None;
    for start in (0..rows.max(1)).step_by(BLOCK) {
        let height = BLOCK.min(rows - start);
        let centred = |columns: &[&[f64]], means: &[f64]| {
            let mut block = allocate(height * columns.len())?;
            for (column, mean) in columns.iter().zip(means) {
                block.extend(column[start..][..height].iter().map(|x| x - mean));
            }
            Ok::<_, OutOfMemory>(DMatrix::from_vec(height, columns.len(), block))
        };
        let (left, right) = (centred(x, &x_means)?, y.map(|y| centred(y, &y_means)).transpose()?);
        let products = multiply(Operand::from(&left).t(), right.as_ref().unwrap_or(&left).into())?;
        total = Some(match total {
            Some(total) => total + products,
            None => products,
        });
    }
    Ok(total.unwrap_or_default() / (rows as f64 - 1.0))
}
