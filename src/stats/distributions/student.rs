//! Student's t distribution.

use super::incomplete::incomplete_beta;
use super::inversion::continuous_quantile;
use super::{Distribution, Formulas, Normal, POSITIVE, REAL_LINE, Tail};
use crate::stats::special::ln_beta;
use std::f64::consts::LN_2;

#[derive(Clone, Copy)]
pub struct StudentT {
    pub df: f64,
}

impl StudentT {
    /// P(|T| > |t|): the p-value of a two-sided test.
    pub fn two_sided(&self, t: f64) -> f64 {
        2.0 * self.probability(t.abs(), Tail::UPPER)
    }

    /// Whether no double tells this from the normal distribution.
    fn is_normal(&self) -> bool {
        self.df > 1e25
    }

    /// ln(1 + t²/df), also where t² overflows.
    fn ln_spread(&self, t: f64) -> f64 {
        let ratio = t / self.df * t;
        if ratio.is_finite() { ratio.ln_1p() } else { 2.0 * t.abs().ln() - self.df.ln() }
    }
}

impl Formulas for StudentT {
    fn support(&self) -> Option<(f64, f64)> {
        (self.df > 0.0).then_some(REAL_LINE)
    }

    fn ln_density_at(&self, t: f64) -> f64 {
        if self.is_normal() {
            return Normal::STANDARD.ln_density_at(t);
        }
        -0.5 * ((self.df + 1.0) * self.ln_spread(t) + self.df.ln()) - ln_beta(0.5 * self.df, 0.5)
    }

    fn tail_at(&self, t: f64, tail: Tail) -> f64 {
        if self.is_normal() {
            return Normal::STANDARD.tail_at(t, tail);
        }
        let outer = Tail { lower: t < 0.0, log: tail.log && tail.lower == (t < 0.0) };
        let both = Magnitude(*self).probability(t.abs(), Tail { lower: false, ..outer });
        tail.of(if outer.log { both - LN_2 } else { 0.5 * both }, outer)
    }

    fn quantile_at(&self, p: f64, tail: Tail) -> f64 {
        if self.is_normal() {
            return Normal::STANDARD.quantile_at(p, tail);
        }
        let (smaller, ln_p) = tail.smaller(p);
        let both = if tail.log { ln_p + LN_2 } else { 2.0 * p.min(1.0 - p) };
        let distance = Magnitude(*self).quantile(both, Tail { lower: false, ..tail });
        if smaller.lower { 0.0 - distance } else { distance }
    }
}

/// The distribution of |T|, whose lower tail keeps the digits of a t near zero.
struct Magnitude(StudentT);

impl Formulas for Magnitude {
    fn support(&self) -> Option<(f64, f64)> {
        Some(POSITIVE)
    }

    fn ln_density_at(&self, t: f64) -> f64 {
        LN_2 + self.0.ln_density_at(t)
    }

    fn tail_at(&self, t: f64, tail: Tail) -> f64 {
        let (half, odds) = (0.5 * self.0.df, t / self.0.df * t);
        if odds < 1e200 {
            incomplete_beta(0.5, half, odds / (1.0 + odds), 1.0 / (1.0 + odds), tail)
        } else {
            let leading_term = -half * self.0.ln_spread(t) - half.ln() - ln_beta(half, 0.5);
            tail.of(leading_term, Tail::LOG_UPPER)
        }
    }

    fn quantile_at(&self, p: f64, tail: Tail) -> f64 {
        // Fisher's expansion about the normal quantile.
        let z = Normal::STANDARD.quantile(Tail::LOG_UPPER.of(p, tail) - LN_2, Tail::LOG_UPPER);
        let (square, df) = (z * z, self.0.df);
        let second = ((5.0 * square + 16.0) * square + 3.0) / (96.0 * df);
        continuous_quantile(self, p, tail, z * (1.0 + (0.25 * (square + 1.0) + second) / df))
    }
}
