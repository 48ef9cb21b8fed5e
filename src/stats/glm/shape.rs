//! Maximum likelihood for the shape of an error distribution, given the fitted means.

use crate::stats::special::{digamma, trigamma};

pub struct Shape {
    pub estimate: f64,
    pub standard_error: f64,
    pub converged: bool,
}

/// Newton's method that has not settled by now never will.
const MOST_STEPS: usize = 1000;

/// Newton's method, with a function that gives the score and the information.
fn newton(start: f64, steps: usize, tolerance: f64, at: impl Fn(f64) -> (f64, f64)) -> Shape {
    let mut shape = Shape { estimate: start, standard_error: f64::NAN, converged: false };
    for _ in 0..steps.min(MOST_STEPS) {
        let (score, information) = at(shape.estimate.abs());
        shape = Shape {
            estimate: shape.estimate.abs() + score / information,
            standard_error: information.recip().sqrt(),
            converged: (score / information).abs() <= tolerance,
        };
        if shape.converged || shape.estimate.is_nan() {
            break;
        }
    }
    shape
}

/// Responses with their means and weights.
#[derive(Clone, Copy)]
pub struct Fitted<'a> {
    pub y: &'a [f64],
    pub mu: &'a [f64],
    pub weights: &'a [f64],
}

impl Fitted<'_> {
    fn sum(self, term: impl Fn(f64, f64, f64) -> f64) -> f64 {
        self.y.iter().zip(self.mu).zip(self.weights).map(|((&y, &mu), &w)| term(y, mu, w)).sum()
    }

    /// The θ of a negative binomial whose variance is μ + μ²/θ (Lawless, 1987). The
    /// search starts from a moment estimate, in which the sample has this `size`.
    pub fn negative_binomial(self, size: f64, steps: usize, tolerance: f64) -> Shape {
        let start = size / self.sum(|y, mu, w| w * (y / mu - 1.0).powi(2));
        newton(start, steps, tolerance, |theta| {
            let (first, second) = (digamma(theta), trigamma(theta));
            let score = self.sum(|y, mu, w| {
                w * (digamma(theta + y) - first - (mu / theta).ln_1p() + (mu - y) / (mu + theta))
            });
            let information = self.sum(|y, mu, w| {
                let curvature = mu / (theta * (mu + theta)) + (y - mu) / (mu + theta).powi(2);
                w * (second - trigamma(theta + y) - curvature)
            });
            (score, information)
        })
    }

    /// The shape of a gamma, starting from the mean deviance (McCullagh and Nelder, 8.3.6).
    pub fn gamma(self, mean_deviance: f64, steps: usize, tolerance: f64) -> Shape {
        let start = (6.0 + 2.0 * mean_deviance) / (mean_deviance * (6.0 + mean_deviance));
        newton(start, steps, tolerance, |shape| {
            let score = self.sum(|y, mu, w| {
                w * ((w * shape * y / mu).ln() - digamma(w * shape) + 1.0 - y / mu)
            });
            (score, self.sum(|_, _, w| w * (w * trigamma(w * shape) - shape.recip())))
        })
    }
}
