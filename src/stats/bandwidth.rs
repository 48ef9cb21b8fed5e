//! Bandwidths for a Gaussian kernel that are chosen from the distances between observations:
//! cross-validation (Scott and Terrell, 1987) and the plug-in rules of Sheather and Jones (1991).

use super::density::robust_spread;
use super::quantile::extremes;
use super::special::polynomial;
use std::f64::consts::{PI, TAU};

/// How many pairs of observations are 0, 1, 2, ... bins apart.
pub struct Distances {
    pairs: Vec<f64>,
    bin_width: f64,
    n: f64,
}

impl Distances {
    /// For finite `x` that are not all equal.
    pub fn of(x: &[f64], bins: usize) -> Self {
        let (least, greatest) = extremes(x);
        let bin_width = (greatest - least) * 1.01 / bins as f64;
        let mut counts = vec![0.0; bins + 2];
        for x in x {
            let bin = (x / bin_width).trunc() - (least / bin_width).trunc();
            counts[(bin as usize).min(bins + 1)] += 1.0;
        }
        let mut pairs = vec![0.0; counts.len()];
        for (bin, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0.0) {
            pairs.iter_mut().zip(&counts[bin..]).for_each(|(pairs, other)| *pairs += count * other);
        }
        let n = x.len() as f64;
        pairs[0] = (pairs[0] - n) / 2.0;
        Self { pairs, bin_width, n }
    }

    /// The sum over pairs of `term` of their squared distance in bandwidths.
    fn sum(&self, bandwidth: f64, term: impl Fn(f64) -> f64) -> f64 {
        let squares = (0..).map(|lag| (f64::from(lag) * self.bin_width / bandwidth).powi(2));
        let near = squares.take_while(|&square| square < 1000.0).zip(&self.pairs);
        near.map(|(square, pairs)| pairs * term(square)).sum()
    }

    pub fn unbiased_cross_validation(&self, h: f64) -> f64 {
        let sum = self.sum(h, |d| (-d / 4.0).exp() - 8f64.sqrt() * (-d / 2.0).exp());
        (0.5 + sum / self.n) / (self.n * h * PI.sqrt())
    }

    pub fn biased_cross_validation(&self, h: f64) -> f64 {
        let sum = self.sum(h, |d| (-d / 4.0).exp() * (d * d - 12.0 * d + 12.0));
        (1.0 + sum / (32.0 * self.n)) / (2.0 * self.n * h * PI.sqrt())
    }

    /// The integral of the square of a derivative of the density, given the Hermite polynomial of
    /// twice that order as one in x².
    fn roughness(&self, h: f64, hermite: &[f64]) -> f64 {
        let sum =
            2.0 * self.sum(h, |d| (-d / 2.0).exp() * polynomial(d, hermite)) + self.n * hermite[0];
        sum / (self.n * (self.n - 1.0) * h.powi(2 * hermite.len() as i32 - 1) * TAU.sqrt())
    }
}

/// The bandwidth beyond which any estimate of data with this spread is too smooth.
pub fn oversmoothed(spread: f64, n: usize) -> f64 {
    1.144 * spread * (n as f64).powf(-0.2)
}

pub struct SheatherJones {
    distances: Distances,
    pub spread: f64,
    /// Pilot estimates of the roughness of the second and third derivatives.
    pilots: (f64, f64),
}

impl SheatherJones {
    const SECOND: [f64; 3] = [3.0, -6.0, 1.0];
    const THIRD: [f64; 4] = [15.0, -45.0, 15.0, -1.0];

    /// `None` if the sample is too sparse for the pilot estimates.
    pub fn new(x: &[f64], distances: Distances) -> Option<Self> {
        let (spread, n) = (robust_spread(x, 1.349), distances.n);
        let pilots = (
            distances.roughness(1.24 * spread * n.powf(-1.0 / 7.0), &Self::SECOND),
            distances.roughness(1.23 * spread * n.powf(-1.0 / 9.0), &Self::THIRD),
        );
        (pilots.1.is_finite() && pilots.1 > 0.0).then_some(Self { distances, spread, pilots })
    }

    /// The best bandwidth if the curvature is as one of `pilot` shows it.
    fn best_given(&self, pilot: f64) -> f64 {
        let curvature = self.distances.roughness(pilot, &Self::SECOND);
        (2.0 * PI.sqrt() * self.distances.n * curvature).powf(-0.2)
    }

    pub fn direct(&self) -> f64 {
        self.best_given((2.394 / (self.distances.n * self.pilots.1)).powf(1.0 / 7.0))
    }

    /// Zero at the bandwidth which is best by the pilot that goes with it.
    pub fn equation(&self, h: f64) -> f64 {
        self.best_given(1.357 * (self.pilots.0 / self.pilots.1).powf(1.0 / 7.0) * h.powf(5.0 / 7.0))
            - h
    }
}
