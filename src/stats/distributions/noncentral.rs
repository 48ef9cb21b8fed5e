//! The noncentral chi-squared, beta, F and t distributions, as mixtures of central ones.

use super::incomplete::{incomplete_beta, ln_beta_kernel};
use super::inversion::continuous_quantile;
use super::mixture::{ln_area, over_poisson, over_scale, tail_from_logs};
use super::{Beta, Distribution, FisherF, Formulas, Gamma, Normal, StudentT, Tail};
use std::f64::consts::FRAC_2_PI;

#[derive(Clone, Copy)]
pub struct Noncentral<D> {
    pub central: D,
    pub ncp: f64,
}

/// A distribution built on a chi-squared variable. Noncentrality gives that variable 2J more
/// degrees of freedom, for a Poisson J.
pub trait ChiSquaredBased: Formulas + Sized {
    /// The distribution given J = `j`: that of the first, times the second.
    fn given(&self, j: f64) -> (Self, f64);
}

impl ChiSquaredBased for Gamma {
    fn given(&self, j: f64) -> (Self, f64) {
        (Self { shape: self.shape + j, ..*self }, 1.0)
    }
}

impl ChiSquaredBased for Beta {
    fn given(&self, j: f64) -> (Self, f64) {
        (Self { a: self.a + j, ..*self }, 1.0)
    }
}

impl ChiSquaredBased for FisherF {
    fn given(&self, j: f64) -> (Self, f64) {
        (Self { df1: self.df1 + 2.0 * j, ..*self }, 1.0 + 2.0 * j / self.df1)
    }
}

impl<D: ChiSquaredBased> Formulas for Noncentral<D> {
    fn support(&self) -> Option<(f64, f64)> {
        self.central.support().filter(|_| (0.0..1e25).contains(&self.ncp))
    }

    fn ln_density_at(&self, x: f64) -> f64 {
        if x == 0.0 {
            return self.central.ln_density(x) - 0.5 * self.ncp;
        }
        over_poisson(0.5 * self.ncp, &|j| {
            let (component, scale) = self.central.given(j);
            component.ln_density(x / scale) - scale.ln()
        })
    }

    fn mass_at_least(&self) -> f64 {
        // With no degrees of freedom of its own, it is 0 whenever J is.
        let has_none = self.central.probability(f64::MIN_POSITIVE, Tail::LOWER) == 1.0;
        if has_none && self.ncp > 0.0 { (-0.5 * self.ncp).exp() } else { 0.0 }
    }

    fn tail_at(&self, x: f64, tail: Tail) -> f64 {
        tail_from_logs(tail, &|tail| {
            over_poisson(0.5 * self.ncp, &|j| {
                let (component, scale) = self.central.given(j);
                component.probability(x / scale, tail)
            })
        })
    }

    fn quantile_at(&self, p: f64, tail: Tail) -> f64 {
        let (typical, scale) = self.central.given(0.5 * self.ncp);
        continuous_quantile(self, p, tail, scale * typical.quantile(p, tail))
    }
}

/// (Z + ncp) / S.
impl Noncentral<StudentT> {
    fn numerator(&self) -> Normal {
        Normal { mean: self.ncp, sd: 1.0 }
    }

    /// ln E exp f(S), where `f` depends on S through the numerator's value, `t` S.
    fn average(&self, t: f64, f: &dyn Fn(f64) -> f64) -> f64 {
        let start = ((self.ncp.abs() + 1e3) / t.abs()).min(1.0);
        over_scale(self.central.df, if t * self.ncp > 0.0 { self.ncp } else { 0.0 }, start, f)
    }

    /// P(T <= t) by Lenth's (1989) series of incomplete beta functions. It is ten times quicker
    /// than averaging, but its error is a share of 1, not of the tail.
    fn by_series(&self, t: f64) -> Option<f64> {
        let (b, mean, odds) =
            (0.5 * self.central.df, 0.5 * self.ncp.powi(2), t / self.central.df * t);
        if !(mean < 50.0 && b < 1e4 && (1e-10..1e10).contains(&odds)) {
            return None;
        }
        let (x, y, shift) = (odds / (1.0 + odds), 1.0 / (1.0 + odds), self.ncp * t.signum());
        let half = |first: f64, mut weight: f64| {
            let mut share = incomplete_beta(first, b, x, y, Tail::LOWER);
            let (mut drop, mut sum) = (ln_beta_kernel(first, b, x, y).exp() / first, 0.0);
            let mut a = first;
            while a < mean + 1.0 || weight.abs() > 1e-18 {
                sum += weight * share;
                (share, drop) = (share - drop, drop * x * (a + b) / (a + 1.0));
                (weight, a) = (weight * mean / (a + 0.5), a + 1.0);
            }
            (drop > 0.0).then_some(0.5 * sum)
        };
        let (even, odd) = ((-mean).exp(), (-mean).exp() * shift * FRAC_2_PI.sqrt());
        let within = half(0.5, even)? + half(1.0, odd)?;
        Some(Normal::STANDARD.probability(-self.ncp, Tail::LOWER) + t.signum() * within)
    }

    /// Where S varies far more than the numerator does, averaging over the numerator takes far
    /// fewer steps. `t` must have the sign of `ncp`.
    fn ln_tail_over_numerator(&self, t: f64, tail: Tail) -> f64 {
        let half = 0.5 * self.central.df;
        let (z, squared_scale) = (Normal::STANDARD, Gamma { shape: half, scale: 1.0 / half });
        let tail = if t > 0.0 { tail.opposite() } else { tail };
        let term = |at: f64| {
            // Below this the square would underflow, and the lower tail is a power of the scale.
            const TINY: f64 = 1e-100;
            let ln_tail = match (self.ncp + at) / t {
                scale @ 0.0..TINY => {
                    let at_tiny = squared_scale.probability(TINY * TINY, Tail::LOG_LOWER);
                    tail.of(at_tiny + self.central.df * (scale / TINY).ln(), Tail::LOG_LOWER)
                }
                scale => squared_scale.probability(scale * scale, tail),
            };
            z.ln_density(at) + ln_tail
        };
        ln_area(&term, 0.0, &|_| 0.35)
    }
}

impl Formulas for Noncentral<StudentT> {
    fn support(&self) -> Option<(f64, f64)> {
        self.central.support().and(self.numerator().support())
    }

    fn ln_density_at(&self, t: f64) -> f64 {
        self.average(t, &|s| s.ln() + self.numerator().ln_density(t * s))
    }

    fn tail_at(&self, t: f64, tail: Tail) -> f64 {
        if let Some(lower @ 0.003..0.997) = self.by_series(t) {
            return tail.of_lower(lower);
        }
        let is_sharp = t * self.ncp > 0.0 && self.ncp.powi(2) > 1e4 * (self.central.df + 8.0);
        tail_from_logs(tail, &|tail| {
            // The tail between zero and a small t is the one that needs the numerator far out.
            if is_sharp && (t * t > self.central.df || tail.lower == (t < 0.0)) {
                return self.ln_tail_over_numerator(t, tail);
            }
            self.average(t, &|s| self.numerator().probability(t * s, tail))
        })
    }

    fn quantile_at(&self, p: f64, tail: Tail) -> f64 {
        let central = self.central.quantile_at(p, tail);
        if self.ncp == 0.0 {
            central
        } else {
            continuous_quantile(self, p, tail, self.ncp + central)
        }
    }
}
