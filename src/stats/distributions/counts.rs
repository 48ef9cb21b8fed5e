//! The distributions of counts.

use super::incomplete::{incomplete_beta, incomplete_gamma};
use super::inversion::discrete_quantile;
use super::{Formulas, POSITIVE, Tail, point};
use crate::stats::special::{as_whole, choose, ln_binomial_term, ln_poisson_term};

/// Up to this many trials every binomial coefficient is exact, so textbook fractions can be too.
const FEW_TRIALS: f64 = 56.0;

#[derive(Clone, Copy)]
pub struct Binomial {
    pub size: f64,
    pub p: f64,
}

impl Binomial {
    pub fn new(size: f64, p: f64) -> Self {
        Self { size: as_whole(size).unwrap_or(f64::NAN), p }
    }
}

impl Formulas for Binomial {
    fn support(&self) -> Option<(f64, f64)> {
        match (self.size, self.p) {
            (0.0..=f64::MAX, p @ (0.0 | 1.0)) => point(p * self.size),
            (0.0..=f64::MAX, 0.0..1.0) => Some((0.0, self.size)),
            _ => None,
        }
    }

    fn is_discrete(&self) -> bool {
        true
    }

    fn ln_density_at(&self, x: f64) -> f64 {
        ln_binomial_term(x, self.size - x, self.p, 1.0 - self.p)
    }

    fn density_at(&self, x: f64) -> f64 {
        let Self { size, p } = *self;
        if size <= FEW_TRIALS && p > 1e-5 {
            choose(size, x) * p.powf(x) * (1.0 - p).powf(size - x)
        } else {
            self.ln_density_at(x).exp()
        }
    }

    fn tail_at(&self, x: f64, tail: Tail) -> f64 {
        incomplete_beta(x + 1.0, self.size - x, self.p, 1.0 - self.p, tail.opposite())
    }

    fn quantile_at(&self, p: f64, tail: Tail) -> f64 {
        let mean = self.size * self.p;
        discrete_quantile(self, p, tail, (mean, mean * (1.0 - self.p)))
    }
}

#[derive(Clone, Copy)]
pub struct Poisson {
    pub mean: f64,
}

impl Formulas for Poisson {
    fn support(&self) -> Option<(f64, f64)> {
        match self.mean {
            0.0 | f64::INFINITY => point(self.mean),
            mean => (mean > 0.0).then_some(POSITIVE),
        }
    }

    fn is_discrete(&self) -> bool {
        true
    }

    fn ln_density_at(&self, x: f64) -> f64 {
        ln_poisson_term(x, self.mean)
    }

    fn tail_at(&self, x: f64, tail: Tail) -> f64 {
        incomplete_gamma(x + 1.0, self.mean, tail.opposite())
    }

    fn quantile_at(&self, p: f64, tail: Tail) -> f64 {
        discrete_quantile(self, p, tail, (self.mean, self.mean))
    }
}

/// The failures before the first success.
#[derive(Clone, Copy)]
pub struct Geometric {
    pub p: f64,
}

impl Formulas for Geometric {
    fn support(&self) -> Option<(f64, f64)> {
        NegativeBinomial::new(1.0, self.p).support()
    }

    fn is_discrete(&self) -> bool {
        true
    }

    fn ln_density_at(&self, x: f64) -> f64 {
        self.p.ln() + x * (-self.p).ln_1p()
    }

    fn density_at(&self, x: f64) -> f64 {
        let Self { p } = *self;
        p * if x <= FEW_TRIALS { (1.0 - p).powf(x) } else { (x * (-p).ln_1p()).exp() }
    }

    fn tail_at(&self, x: f64, tail: Tail) -> f64 {
        tail.of((x + 1.0) * (-self.p).ln_1p(), Tail::LOG_UPPER)
    }

    fn quantile_at(&self, p: f64, tail: Tail) -> f64 {
        let trials = Tail::LOG_UPPER.of(p, tail) / (-self.p).ln_1p();
        discrete_quantile(self, p, tail, (trials - 0.5, 0.0))
    }
}

/// The failures before success number `size`.
#[derive(Clone, Copy)]
pub struct NegativeBinomial {
    pub size: f64,
    /// The odds against a success.
    pub odds: f64,
    p: f64,
    q: f64,
}

impl NegativeBinomial {
    pub fn new(size: f64, p: f64) -> Self {
        Self { size, odds: (1.0 - p) / p, p, q: 1.0 - p }
    }

    pub fn with_mean(size: f64, mean: f64) -> Self {
        // No double tells a greater size from this one: both give the Poisson distribution.
        let size = if size > 1e100 { 1e100 } else { size };
        let odds = if size == 0.0 && mean >= 0.0 { 0.0 } else { mean / size };
        Self { size, odds, p: size / (size + mean), q: mean / (size + mean) }
    }
}

impl Formulas for NegativeBinomial {
    fn support(&self) -> Option<(f64, f64)> {
        match (self.size, self.odds) {
            (0.0, 0.0..=f64::MAX) | (0.0.., 0.0) => point(0.0),
            (0.0..=f64::MAX, 0.0..=f64::MAX) => Some(POSITIVE),
            _ => None,
        }
    }

    fn is_discrete(&self) -> bool {
        true
    }

    fn ln_density_at(&self, x: f64) -> f64 {
        ln_binomial_term(self.size, x, self.p, self.q) - (x / self.size).ln_1p()
    }

    fn tail_at(&self, x: f64, tail: Tail) -> f64 {
        incomplete_beta(self.size, x + 1.0, self.p, self.q, tail)
    }

    fn quantile_at(&self, p: f64, tail: Tail) -> f64 {
        let mean = self.size * self.odds;
        discrete_quantile(self, p, tail, (mean, mean / self.p))
    }
}

/// The white balls among those drawn from an urn without replacement.
#[derive(Clone, Copy)]
pub struct Hypergeometric {
    pub white: f64,
    pub black: f64,
    pub drawn: f64,
}

impl Hypergeometric {
    pub fn new(white: f64, black: f64, drawn: f64) -> Self {
        let [white, black, drawn] = [white, black, drawn].map(f64::round_ties_even);
        Self { white, black, drawn }
    }

    /// P(x + 1) / P(x).
    pub fn step_up(&self, x: f64) -> f64 {
        let Self { white, black, drawn } = *self;
        (white - x) * (drawn - x) / ((x + 1.0) * (black - drawn + x + 1.0))
    }

    /// ln P(X ≥ x), for an `x` above the mean, where the terms only fall.
    fn ln_from(&self, x: f64) -> f64 {
        let (mut sum, mut term, mut count) = (1.0, 1.0, x);
        while term > sum * 1e-18 {
            term *= self.step_up(count);
            sum += term;
            count += 1.0;
        }
        self.ln_density_at(x) + f64::ln(sum)
    }

    fn mean(&self) -> f64 {
        self.drawn * self.white / (self.white + self.black)
    }

    pub fn variance(&self) -> f64 {
        let total = self.white + self.black;
        self.mean() * self.black / total * (total - self.drawn) / (total - 1.0)
    }
}

impl Formulas for Hypergeometric {
    fn support(&self) -> Option<(f64, f64)> {
        let Self { white, black, drawn } = *self;
        let is_countable = white >= 0.0 && black >= 0.0 && white + black <= 2f64.powi(53);
        (is_countable && (0.0..=white + black).contains(&drawn))
            .then_some(((drawn - black).max(0.0), drawn.min(white)))
    }

    fn is_discrete(&self) -> bool {
        true
    }

    fn ln_density_at(&self, x: f64) -> f64 {
        let Self { white, black, drawn } = *self;
        let total = white + black;
        // The powers of any p cancel; this one keeps each term near its peak.
        let term = |taken: f64, of: f64| {
            ln_binomial_term(taken, of - taken, drawn / total, (total - drawn) / total)
        };
        term(x, white) + term(drawn - x, black) - term(drawn, total)
    }

    fn density_at(&self, x: f64) -> f64 {
        let Self { white, black, drawn } = *self;
        if white + black <= FEW_TRIALS {
            choose(white, x) * choose(black, drawn - x) / choose(white + black, drawn)
        } else {
            self.ln_density_at(x).exp()
        }
    }

    fn tail_at(&self, x: f64, tail: Tail) -> f64 {
        if x + 0.5 > self.mean() {
            tail.of(self.ln_from(x + 1.0), Tail::LOG_UPPER)
        } else {
            let of_black = Self { white: self.black, black: self.white, ..*self };
            tail.of(of_black.ln_from(self.drawn - x), Tail::LOG_LOWER)
        }
    }

    fn quantile_at(&self, p: f64, tail: Tail) -> f64 {
        discrete_quantile(self, p, tail, (self.mean(), self.variance()))
    }
}
