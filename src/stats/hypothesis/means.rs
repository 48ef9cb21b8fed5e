//! Student's and Welch's t statistics, and the ratio of two variances.

use super::{Alternative, POSITIVE, REAL_LINE, direction};
use crate::linalg::sum::mean;
use crate::stats::covariance::variance_about;
use crate::stats::distributions::{Distribution, FisherF, StudentT, Tail};

/// All that normal theory needs of a sample.
#[derive(Debug, Clone, Copy)]
pub struct Sample {
    pub size: f64,
    pub mean: f64,
    pub variance: f64,
}

impl Sample {
    pub fn of(x: &[f64]) -> Self {
        let mean = mean(x);
        Self { size: x.len() as f64, mean, variance: variance_about(x, mean) }
    }

    pub fn df(&self) -> f64 {
        self.size - 1.0
    }
}

/// The variance within groups, and its degrees of freedom.
pub fn pooled_variance(samples: &[Sample]) -> (f64, f64) {
    let spread = samples.iter().filter(|sample| sample.size > 1.0);
    let df: f64 = spread.clone().map(Sample::df).sum();
    (spread.map(|sample| sample.df() * sample.variance).sum::<f64>() / df, df)
}

/// An estimate whose error over its standard error has a t distribution.
#[derive(Debug, Clone, Copy)]
pub struct Studentised {
    pub estimate: f64,
    pub standard_error: f64,
    pub df: f64,
}

impl Studentised {
    pub fn mean(x: Sample) -> Self {
        Self { estimate: x.mean, standard_error: (x.variance / x.size).sqrt(), df: x.df() }
    }

    /// The difference of two means, given a variance that they share.
    pub fn pooled(x: Sample, y: Sample, (variance, df): (f64, f64)) -> Self {
        let standard_error = (variance * (1.0 / x.size + 1.0 / y.size)).sqrt();
        Self { estimate: x.mean - y.mean, standard_error, df }
    }

    /// The difference of two means, with Satterthwaite's degrees of freedom.
    pub fn welch(x: Sample, y: Sample) -> Self {
        let (a, b) = (x.variance / x.size, y.variance / y.size);
        let df = (a + b).powi(2) / (a * a / x.df() + b * b / y.df());
        Self { estimate: x.mean - y.mean, standard_error: (a + b).sqrt(), df }
    }

    pub fn t(&self, null: f64) -> f64 {
        (self.estimate - null) / self.standard_error
    }

    pub fn p_value(&self, null: f64, alternative: Alternative) -> f64 {
        let distribution = StudentT { df: self.df };
        match alternative {
            Alternative::TwoSided => distribution.two_sided(self.t(null)),
            _ => alternative.p_value_in(&distribution, self.t(null)),
        }
    }

    pub fn interval(&self, level: f64, alternative: Alternative) -> [f64; 2] {
        let critical = StudentT { df: self.df }.quantile(alternative.tail_area(level), Tail::UPPER);
        let margin = critical * self.standard_error;
        alternative.interval(REAL_LINE, |side| self.estimate + direction(side) * margin)
    }
}

pub fn variance_ratio_interval(
    ratio: f64,
    null: FisherF,
    level: f64,
    alternative: Alternative,
) -> [f64; 2] {
    let area = alternative.tail_area(level);
    alternative.interval(POSITIVE, |side| ratio / null.quantile(area, side.opposite()))
}
