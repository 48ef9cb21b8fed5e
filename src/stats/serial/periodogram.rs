//! The periodogram, and its smoothing (Bloomfield, 1976).

use crate::linalg::fourier::transform;
use nalgebra::Complex;
use std::f64::consts::PI;

/// Symmetric weights, from one end to the other, whose sum is 1.
pub struct Kernel(pub Vec<f64>);

impl Kernel {
    pub fn none() -> Self {
        Self(vec![1.0])
    }

    pub fn reach(&self) -> usize {
        self.0.len() / 2
    }

    /// This one and then Daniell's moving mean, whose modified form halves the end weights.
    pub fn then_daniell(&self, reach: usize, is_modified: bool) -> Self {
        let mut mean = vec![1.0; 2 * reach + 1];
        if is_modified {
            (mean[0], mean[2 * reach]) = (0.5, 0.5);
        }
        let total: f64 = mean.iter().sum();
        let mut both = vec![0.0; self.0.len() + 2 * reach];
        for (i, own) in self.0.iter().enumerate() {
            for (sum, weight) in both[i..].iter_mut().zip(&mean) {
                *sum += own * weight / total;
            }
        }
        Self(both)
    }

    pub fn degrees_of_freedom(&self) -> f64 {
        2.0 / self.0.iter().map(|weight| weight * weight).sum::<f64>()
    }

    /// The standard deviation of the weights, each spread over a unit interval.
    pub fn bandwidth(&self) -> f64 {
        let moment = |(i, weight): (usize, &f64)| {
            weight * ((i as f64 - self.reach() as f64).powi(2) + 1.0 / 12.0)
        };
        self.0.iter().enumerate().map(moment).sum::<f64>().sqrt()
    }
}

/// Brings a share of each end down to zero along a cosine. Gives the means of the squares and of the
/// fourth powers of such weights.
pub fn taper(x: &mut [f64], share: f64) -> (f64, f64) {
    let (n, count) = (x.len(), (x.len() as f64 * share) as usize);
    for i in 0..count {
        let weight = 0.5 * (1.0 - (PI * (i as f64 + 0.5) / count as f64).cos());
        x[i] *= weight;
        x[n - 1 - i] *= weight;
    }
    (1.0 - 2.0 * share * 5.0 / 8.0, 1.0 - 2.0 * share * 93.0 / 128.0)
}

/// The smoothed squares of the transform of `x`, padded to `length`, at the frequencies above zero.
/// The kernel is no longer than that.
pub fn smoothed_squares(x: &[f64], length: usize, kernel: &Kernel) -> Vec<f64> {
    let mut z: Vec<Complex<f64>> = x.iter().map(|&x| x.into()).collect();
    z.resize(length, 0.0.into());
    transform(&mut z, &[length], false);
    let mut squares: Vec<f64> = z.iter().map(|z| z.norm_sqr()).collect();
    // The mean has been taken out, so its neighbour stands in for frequency zero.
    squares[0] = squares[1];
    let smoothed = |at: usize| {
        let near = (at + length - kernel.reach()..).map(|k| squares[k % length]);
        kernel.0.iter().zip(near).map(|(weight, square)| weight * square).sum()
    };
    (1..=length / 2).map(smoothed).collect()
}
