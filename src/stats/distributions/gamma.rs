//! The gamma distribution, and so the chi-squared.

use super::incomplete::incomplete_gamma;
use super::inversion::continuous_quantile;
use super::{Formulas, Normal, POSITIVE, Tail, ln_density_at_zero, point};
use crate::stats::special::{ln_gamma, ln_poisson_term};

#[derive(Clone, Copy)]
pub struct Gamma {
    pub shape: f64,
    pub scale: f64,
}

impl Gamma {
    pub fn chi_squared(df: f64) -> Self {
        Self { shape: 0.5 * df, scale: 2.0 }
    }

    /// Wilson and Hilferty's cube of a normal, but no less than the first term of the series gives.
    pub(super) fn rough_quantile(&self, p: f64, tail: Tail) -> f64 {
        let variance = 1.0 / (9.0 * self.shape);
        let root = Normal { mean: 1.0 - variance, sd: variance.sqrt() }.quantile_at(p, tail);
        let ln_power = Tail::LOG_LOWER.of(p, tail) + ln_gamma(self.shape + 1.0);
        self.scale * (self.shape * root.powi(3)).max((ln_power / self.shape).exp())
    }
}

impl Formulas for Gamma {
    fn support(&self) -> Option<(f64, f64)> {
        match (self.shape, self.scale) {
            (0.0.., 0.0) => point(0.0),
            (f64::INFINITY, 0.0..) | (0.0.., f64::INFINITY) => point(f64::INFINITY),
            // With shape 0 all is just above 0, so that a perfect fit has a p-value of 1.
            (0.0.., 0.0..) => Some(POSITIVE),
            _ => None,
        }
    }

    fn ln_density_at(&self, x: f64) -> f64 {
        let Self { shape, scale } = *self;
        if x == 0.0 {
            ln_density_at_zero(shape, 1.0 / scale)
        } else if shape < 1.0 {
            ln_poisson_term(shape, x / scale) + shape.ln() - x.ln()
        } else {
            ln_poisson_term(shape - 1.0, x / scale) - scale.ln()
        }
    }

    fn tail_at(&self, x: f64, tail: Tail) -> f64 {
        incomplete_gamma(self.shape, x / self.scale, tail)
    }

    fn quantile_at(&self, p: f64, tail: Tail) -> f64 {
        if self.shape == 0.0 {
            return 0.0;
        }
        let standard = Self { scale: 1.0, ..*self };
        self.scale * continuous_quantile(&standard, p, tail, standard.rough_quantile(p, tail))
    }
}
