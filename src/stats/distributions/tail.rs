//! The four ways to state a probability, and moving among them without losing digits.

use crate::stats::special::{ln_one_minus_exp, ln_share};
use std::f64::consts::LN_2;

/// R's `lower.tail` and `log.p`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tail {
    pub lower: bool,
    pub log: bool,
}

impl Tail {
    pub const LOWER: Self = Self { lower: true, log: false };
    pub const UPPER: Self = Self { lower: false, log: false };
    pub const LOG_LOWER: Self = Self { lower: true, log: true };
    pub const LOG_UPPER: Self = Self { lower: false, log: true };

    pub fn opposite(self) -> Self {
        Self { lower: !self.lower, ..self }
    }

    /// This tail, given both.
    pub(super) fn of_both(self, lower: f64, upper: f64) -> f64 {
        let (own, other) = if self.lower { (lower, upper) } else { (upper, lower) };
        if self.log { ln_share(own, other) + 0.0 } else { own }
    }

    /// This tail, given the lower one.
    pub(super) fn of_lower(self, lower: f64) -> f64 {
        self.of_both(lower, 1.0 - lower)
    }

    /// This tail, given a probability stated as `given`.
    pub(super) fn of(self, p: f64, given: Self) -> f64 {
        match (self.lower == given.lower, given.log, self.log) {
            (true, false, false) | (true, true, true) => p,
            (true, false, true) => p.ln(),
            (true, true, false) => p.exp(),
            (false, false, false) => 1.0 - p,
            (false, false, true) => (-p).ln_1p(),
            (false, true, false) => -p.exp_m1(),
            (false, true, true) => ln_one_minus_exp(p),
        }
    }

    /// The smaller of the two tails, on a logarithmic scale, and its value.
    pub(super) fn smaller(self, p: f64) -> (Self, f64) {
        let is_smaller = p <= if self.log { -LN_2 } else { 0.5 };
        let smaller = Self { lower: self.lower == is_smaller, log: true };
        (smaller, smaller.of(p, self))
    }
}
