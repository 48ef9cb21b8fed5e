//! The random part of a model: how the variance depends on the mean, and the likelihood.

use crate::linalg::sum::{Sum, sum};
use crate::stats::distributions::{Binomial, Distribution, Gamma, Poisson};
use crate::stats::special::{as_whole, ln_gamma};
use crate::system::threads::map_pieces;
use std::f64::consts::TAU;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Variance {
    Constant,
    /// μ(1 - μ).
    Bernoulli,
    Mean,
    MeanSquared,
    MeanCubed,
    /// μ + μ²/θ.
    NegativeBinomial(f64),
}

impl Variance {
    #[inline(always)]
    pub fn at(self, mu: f64) -> f64 {
        match self {
            Self::Constant => 1.0,
            Self::Bernoulli => mu * (1.0 - mu),
            Self::Mean => mu,
            Self::MeanSquared => mu * mu,
            Self::MeanCubed => mu * mu * mu,
            Self::NegativeBinomial(theta) => mu + mu * mu / theta,
        }
    }

    /// Whether each of these is a possible mean.
    pub fn admits(self, mu: &[f64]) -> bool {
        let limit = if self == Self::Bernoulli { 1.0 } else { f64::INFINITY };
        self == Self::Constant || mu.iter().fold(true, |all, &mu| all & (mu > 0.0) & (mu < limit))
    }

    /// What one observation of weight 1 adds to the deviance.
    #[inline(always)]
    pub fn unit_deviance(self, y: f64, mu: f64) -> f64 {
        let entropy = |y: f64, mu: f64| if y == 0.0 { 0.0 } else { y * (y / mu).ln() };
        match self {
            Self::Constant => (y - mu) * (y - mu),
            Self::Bernoulli => 2.0 * (entropy(y, mu) + entropy(1.0 - y, 1.0 - mu)),
            Self::Mean => 2.0 * (entropy(y, mu) - (y - mu)),
            Self::MeanSquared if y == 0.0 => (2.0 * (mu.ln() - 1.0)).clamp(0.0, f64::INFINITY),
            Self::MeanSquared => 2.0 * ((y - mu) / mu - (y / mu).ln()),
            Self::MeanCubed => (y - mu) * (y - mu) / (y * mu * mu),
            Self::NegativeBinomial(theta) => {
                2.0 * (entropy(y, mu) - (y + theta) * ((y - mu) / (mu + theta)).ln_1p())
            }
        }
    }

    pub fn deviance(self, y: &[f64], mu: &[f64], weights: &[f64]) -> Sum {
        /// So many probabilities can be multiplied without underflow, to share one logarithm.
        const FACTORS: usize = 16;
        if self == Self::Bernoulli && y.len() >= 32 * FACTORS && are_single_trials(y, weights) {
            let likelihood = |(y, mu): (&[f64], &[f64])| -> f64 {
                y.iter().zip(mu).map(|(y, mu)| (1.0 - y - mu).abs()).product()
            };
            let groups = y.chunks(FACTORS).zip(mu.chunks(FACTORS));
            return groups.map(|group| -2.0 * likelihood(group).ln()).collect();
        }
        y.iter().zip(mu).zip(weights).map(|((&y, &mu), w)| w * self.unit_deviance(y, mu)).collect()
    }
}

fn are_single_trials(y: &[f64], weights: &[f64]) -> bool {
    y.iter().zip(weights).fold(true, |all, (&y, &w)| all & (w == 1.0) & ((y == 0.0) | (y == 1.0)))
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Errors {
    Gaussian,
    Binomial,
    Poisson,
    Gamma,
    InverseGaussian,
    /// With its shape θ.
    NegativeBinomial(f64),
    QuasiBinomial,
    QuasiPoisson,
    Quasi(Variance),
}

impl Errors {
    /// Each family under its name, and then each quasi-likelihood under its variance.
    pub const NAMED: [(&str, Self); 12] = [
        ("gaussian", Self::Gaussian),
        ("binomial", Self::Binomial),
        ("poisson", Self::Poisson),
        ("Gamma", Self::Gamma),
        ("inverse.gaussian", Self::InverseGaussian),
        ("quasibinomial", Self::QuasiBinomial),
        ("quasipoisson", Self::QuasiPoisson),
        ("constant", Self::Quasi(Variance::Constant)),
        ("mu(1-mu)", Self::Quasi(Variance::Bernoulli)),
        ("mu", Self::Quasi(Variance::Mean)),
        ("mu^2", Self::Quasi(Variance::MeanSquared)),
        ("mu^3", Self::Quasi(Variance::MeanCubed)),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMED.into_iter().find(|(own, _)| *own == name).map(|(_, errors)| errors)
    }

    pub fn variance(self) -> Variance {
        match self {
            Self::Gaussian => Variance::Constant,
            Self::Binomial | Self::QuasiBinomial => Variance::Bernoulli,
            Self::Poisson | Self::QuasiPoisson => Variance::Mean,
            Self::Gamma => Variance::MeanSquared,
            Self::InverseGaussian => Variance::MeanCubed,
            Self::NegativeBinomial(theta) => Variance::NegativeBinomial(theta),
            Self::Quasi(variance) => variance,
        }
    }

    /// A first mean: the observation, moved off the edge of its range.
    pub fn starting_mean(self, y: f64, trials: f64) -> f64 {
        match self {
            Self::Binomial | Self::QuasiBinomial => (trials * y + 0.5) / (trials + 1.0),
            Self::Poisson | Self::QuasiPoisson => y + 0.1,
            Self::NegativeBinomial(_) if y == 0.0 => 1.0 / 6.0,
            Self::Quasi(Variance::Bernoulli) => y.clamp(0.001, 0.999),
            Self::Quasi(variance) if y == 0.0 && variance != Variance::Constant => 0.1,
            _ => y,
        }
    }

    /// Akaike's criterion before the coefficients are charged for. A quasi-likelihood has none.
    pub fn aic(
        self,
        y: &[f64],
        trials: Option<&[f64]>,
        mu: &[f64],
        weights: &[f64],
        deviance: f64,
    ) -> Option<f64> {
        let weighted = |term: &(dyn Fn(usize) -> f64 + Sync)| {
            let pieces = map_pieces(y.len(), &|rows| {
                rows.filter(|&i| weights[i] > 0.0).map(|i| weights[i] * term(i)).collect::<Sum>()
            });
            pieces.into_iter().collect::<Sum>().value()
        };
        let normal = |n: f64| n * ((TAU * deviance / n).ln() + 1.0) + 2.0;
        Some(match self {
            Self::Gaussian => {
                let used = weights.iter().filter(|&&weight| weight > 0.0);
                normal(used.clone().count() as f64) - used.map(|weight| weight.ln()).sum::<f64>()
            }
            Self::Binomial if trials.is_none() && are_single_trials(y, weights) => deviance,
            Self::Binomial => {
                let sizes =
                    trials.filter(|sizes| sizes.iter().any(|&n| n > 1.0)).unwrap_or(weights);
                -2.0 * weighted(&|i| {
                    if as_whole(sizes[i]).is_none() {
                        // A weight, and no count of trials: rounding it would drop the row or inflate it.
                        return weighted_binomial(y[i], mu[i], sizes[i]) / sizes[i];
                    }
                    let law = Binomial { size: sizes[i].round_ties_even(), p: mu[i] };
                    law.ln_density((sizes[i] * y[i]).round_ties_even()) / sizes[i]
                })
            }
            Self::Poisson => -2.0 * weighted(&|i| Poisson { mean: mu[i] }.ln_density(y[i])),
            Self::NegativeBinomial(theta) => {
                let choices = |y: f64| ln_gamma(theta + y) - ln_gamma(theta) - ln_gamma(y + 1.0);
                let odds =
                    |i: usize| if y[i] == 0.0 { 0.0 } else { y[i] * (theta / mu[i]).ln_1p() };
                -2.0 * weighted(&|i| choices(y[i]) - theta * (mu[i] / theta).ln_1p() - odds(i))
            }
            Self::Gamma => {
                let shape = sum(weights) / deviance;
                2.0 - 2.0 * weighted(&|i| Gamma { shape, scale: mu[i] / shape }.ln_density(y[i]))
            }
            Self::InverseGaussian => normal(sum(weights)) + 3.0 * weighted(&|i| y[i].ln()),
            _ => return None,
        })
    }
}

/// The binomial log-density of the proportion `y`, carried over to a size that is not whole.
fn weighted_binomial(y: f64, p: f64, size: f64) -> f64 {
    let part = |count: f64, chance: f64| {
        if count == 0.0 { 0.0 } else { count * chance.ln() - ln_gamma(count + 1.0) }
    };
    ln_gamma(size + 1.0) + part(size * y, p) + part(size * (1.0 - y), 1.0 - p)
}
