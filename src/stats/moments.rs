//! The count, mean, spread and extremes of numbers that arrive a batch at a time.

use crate::linalg::sum::{Sum, sum_by};

#[derive(Clone, Copy)]
pub struct Moments {
    /// Of those that are not missing.
    pub count: f64,
    pub missing: f64,
    pub sum: Sum,
    pub least: f64,
    pub greatest: f64,
    /// The sum of squares about the mean.
    squares: f64,
}

impl Default for Moments {
    fn default() -> Self {
        let (least, greatest) = (f64::INFINITY, f64::NEG_INFINITY);
        Self { count: 0.0, missing: 0.0, sum: Sum::default(), least, greatest, squares: 0.0 }
    }
}

impl Moments {
    /// Merges a batch in by the formula of Chan, Golub and LeVeque.
    pub fn add(&mut self, batch: &[f64]) {
        let known: Vec<f64> = batch.iter().copied().filter(|x| !x.is_nan()).collect();
        self.missing += (batch.len() - known.len()) as f64;
        if known.is_empty() {
            return;
        }
        let (count, sum) = (known.len() as f64, sum_by(&known, |x| x));
        let mean = sum.divided_by(count);
        let gap = if self.count > 0.0 { mean - self.mean() } else { 0.0 };
        self.squares += sum_by(&known, |x| (x - mean).powi(2)).value()
            + gap * gap * self.count * count / (self.count + count);
        self.count += count;
        self.sum.merge(sum);
        self.least = known.iter().copied().fold(self.least, f64::min);
        self.greatest = known.iter().copied().fold(self.greatest, f64::max);
    }

    pub fn mean(&self) -> f64 {
        self.sum.divided_by(self.count)
    }

    pub fn variance_about(&self, centre: f64) -> f64 {
        (self.squares + self.count * (self.mean() - centre).powi(2)) / (self.count - 1.0)
    }
}
