//! Beta draws, by Cheng's (1978) rejection from a log-logistic distribution.

use super::{Draw, Generator};
use crate::stats::distributions::Beta;

const LN_4: f64 = 2.0 * std::f64::consts::LN_2;

impl Draw for Beta {
    fn sample(&self, generator: &mut Generator, draws: &mut [f64]) {
        if self.is_coin_toss() {
            return draws.fill_with(|| generator.uniform().round());
        }
        let (small, large) = (self.a.min(self.b), self.a.max(self.b));
        draws.fill_with(|| {
            // The draw divides the interval in the ratio of these two parts.
            let (of_small, of_large) = if small > 1.0 {
                (both_above_one(small, large, generator), large)
            } else {
                (small, one_at_most_one(large, small, generator))
            };
            (if self.a == small { of_small } else { of_large }) / (of_small + of_large)
        });
    }
}

/// A logistic variable v with this spread, and `shape` eᵛ.
fn proposal(u: f64, spread: f64, shape: f64) -> (f64, f64) {
    let v = spread * (u / (1.0 - u)).ln();
    (v, (shape * v.exp()).min(f64::MAX))
}

/// Algorithm BB, for 1 < a ≤ b.
fn both_above_one(a: f64, b: f64, generator: &mut Generator) -> f64 {
    let sum = a + b;
    let spread = ((sum - 2.0) / (2.0 * a * b - sum)).sqrt();
    if !spread.is_normal() {
        return a;
    }
    loop {
        let (u1, u2) = (generator.uniform(), generator.uniform());
        let (v, w) = proposal(u1, spread, a);
        let (z, r) = (u1 * u1 * u2, (a + 1.0 / spread) * v - LN_4);
        let s = a + r - w;
        if s + 2.609438 >= 5.0 * z || s > z.ln() || r + sum * (sum / (b + w)).ln() >= z.ln() {
            return w;
        }
    }
}

/// Algorithm BC, for b ≤ 1 and b ≤ a.
fn one_at_most_one(a: f64, b: f64, generator: &mut Generator) -> f64 {
    let (sum, spread, gap) = (a + b, 1.0 / b, 1.0 + a - b);
    let left_bound = gap * (0.0138889 + 0.0416667 * b) / (a * spread - 0.777778);
    let right_bound = 0.25 + (0.5 + 0.25 / gap) * b;
    loop {
        let (u1, u2) = (generator.uniform(), generator.uniform());
        let z = u1 * u1 * u2;
        let is_out =
            if u1 < 0.5 { 0.25 * u2 + z - u1 * u2 >= left_bound } else { z >= right_bound };
        if !is_out {
            let (v, w) = proposal(u1, spread, a);
            if u1 >= 0.5 && z <= 0.25 || sum * ((sum / (b + w)).ln() + v) - LN_4 >= z.ln() {
                return w;
            }
        }
    }
}
