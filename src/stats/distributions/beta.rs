//! The beta distribution, and the F distribution, which is its odds rescaled.

use super::incomplete::{incomplete_beta, ln_beta_kernel};
use super::inversion::continuous_quantile;
use super::{Distribution, Formulas, Gamma, Normal, POSITIVE, Tail, ln_density_at_zero, point};
use crate::stats::special::ln_beta;

#[derive(Clone, Copy)]
pub struct Beta {
    pub a: f64,
    pub b: f64,
}

impl Beta {
    /// With both shapes zero, half of the mass lies at each end.
    pub fn is_coin_toss(&self) -> bool {
        self.a == 0.0 && self.b == 0.0
    }

    /// Near the quantile of the odds X / (1 - X), whose logarithm is roughly normal.
    fn rough_odds(&self, p: f64, tail: Tail) -> f64 {
        let Self { a, b } = *self;
        let log_odds = Normal { mean: (a / b).ln(), sd: (1.0 / a + 1.0 / b).sqrt() };
        log_odds.quantile_at(p, tail).clamp(-700.0, 700.0).exp()
    }
}

impl Formulas for Beta {
    fn support(&self) -> Option<(f64, f64)> {
        match (self.a, self.b) {
            (0.0, 0.0) => Some((0.0, 1.0)),
            (f64::INFINITY, f64::INFINITY) => point(0.5),
            (0.0, 0.0..) | (0.0.., f64::INFINITY) => point(0.0),
            (0.0.., 0.0) | (f64::INFINITY, 0.0..) => point(1.0),
            (0.0.., 0.0..) => Some((0.0, 1.0)),
            _ => None,
        }
    }

    fn ln_density_at(&self, x: f64) -> f64 {
        let Self { a, b } = *self;
        match x {
            0.0 => ln_density_at_zero(a, b),
            1.0 => ln_density_at_zero(b, a),
            _ if a == 1.0 && b == 1.0 => 0.0,
            _ if a.min(b) <= 2.0 => (a - 1.0) * x.ln() + (b - 1.0) * (-x).ln_1p() - ln_beta(a, b),
            _ => ln_beta_kernel(a, b, x, 1.0 - x) - (x * (1.0 - x)).ln(),
        }
    }

    fn tail_at(&self, x: f64, tail: Tail) -> f64 {
        if self.is_coin_toss() {
            return tail.of_lower(0.5);
        }
        incomplete_beta(self.a, self.b, x, 1.0 - x, tail)
    }

    fn quantile_at(&self, p: f64, tail: Tail) -> f64 {
        // The odds resolve both ends of the interval equally well.
        let odds = BetaOdds(*self).quantile_at(p, tail);
        if odds.is_infinite() { 1.0 } else { odds / (1.0 + odds) }
    }
}

/// The distribution of X / (1 - X), for a beta X.
struct BetaOdds(Beta);

impl Formulas for BetaOdds {
    fn support(&self) -> Option<(f64, f64)> {
        Some(POSITIVE)
    }

    fn ln_density_at(&self, odds: f64) -> f64 {
        let Beta { a, b } = self.0;
        // The plain formula is quicker, and loses digits only to large shapes.
        if a + b < 40.0 && odds > 0.0 {
            return (a - 1.0) * odds.ln() - (a + b) * odds.ln_1p() - ln_beta(a, b);
        }
        ln_beta_kernel(a, b, odds / (1.0 + odds), 1.0 / (1.0 + odds)) - odds.ln()
    }

    fn tail_at(&self, odds: f64, tail: Tail) -> f64 {
        incomplete_beta(self.0.a, self.0.b, odds / (1.0 + odds), 1.0 / (1.0 + odds), tail)
    }

    fn quantile_at(&self, p: f64, tail: Tail) -> f64 {
        if self.0.is_coin_toss() {
            let lower = Tail::LOWER.of(p, tail);
            return if lower == 0.5 { 1.0 } else { (f64::INFINITY.copysign(lower - 0.5)).exp() };
        }
        continuous_quantile(self, p, tail, self.0.rough_odds(p, tail))
    }
}

#[derive(Clone, Copy)]
pub struct FisherF {
    pub df1: f64,
    pub df2: f64,
}

/// An F variable in simpler terms.
enum Form {
    /// df2 / df1 times the odds of a beta variable.
    Odds(BetaOdds),
    /// With infinite df2, the numerator alone.
    Numerator(Gamma),
    /// With infinite df1, one over the denominator.
    Denominator(Gamma),
}

impl FisherF {
    fn form(&self) -> Form {
        let mean_square = |df: f64| Gamma { shape: 0.5 * df, scale: 2.0 / df };
        match (self.df1, self.df2) {
            (df1, f64::INFINITY) => Form::Numerator(mean_square(df1)),
            (f64::INFINITY, df2) => Form::Denominator(mean_square(df2)),
            (df1, df2) => Form::Odds(BetaOdds(Beta { a: 0.5 * df1, b: 0.5 * df2 })),
        }
    }
}

impl Formulas for FisherF {
    fn support(&self) -> Option<(f64, f64)> {
        let is_constant = self.df1.min(self.df2).is_infinite();
        (self.df1 > 0.0 && self.df2 > 0.0).then_some(if is_constant {
            (1.0, 1.0)
        } else {
            POSITIVE
        })
    }

    fn ln_density_at(&self, x: f64) -> f64 {
        let ratio = self.df1 / self.df2;
        match self.form() {
            _ if x == 0.0 => ln_density_at_zero(0.5 * self.df1, 1.0),
            Form::Odds(odds) => odds.ln_density(x * ratio) + ratio.ln(),
            Form::Numerator(gamma) => gamma.ln_density(x),
            Form::Denominator(gamma) => gamma.ln_density(1.0 / x) - 2.0 * x.ln(),
        }
    }

    fn tail_at(&self, x: f64, tail: Tail) -> f64 {
        match self.form() {
            Form::Odds(odds) => odds.probability(x * (self.df1 / self.df2), tail),
            Form::Numerator(gamma) => gamma.probability(x, tail),
            Form::Denominator(gamma) => gamma.probability(1.0 / x, tail.opposite()),
        }
    }

    fn quantile_at(&self, p: f64, tail: Tail) -> f64 {
        match self.form() {
            Form::Odds(odds) => odds.quantile_at(p, tail) * (self.df2 / self.df1),
            Form::Numerator(gamma) => gamma.quantile_at(p, tail),
            Form::Denominator(gamma) => 1.0 / gamma.quantile_at(p, tail.opposite()),
        }
    }
}
