//! Binomial draws, by the algorithms of Kachitvichyanukul and Schmeiser (1988).

use super::{Draw, Generator};
use crate::stats::distributions::{Binomial, Formulas, Tail};
use crate::stats::special::stirling_error;

impl Draw for Binomial {
    fn sample(&self, generator: &mut Generator, draws: &mut [f64]) {
        let (n, p) = (self.size, self.p.min(1.0 - self.p));
        if n >= f64::from(i32::MAX) {
            return draws.fill_with(|| self.quantile_at(generator.uniform(), Tail::UPPER));
        }
        if n * p < 30.0 {
            let (at_zero, odds) = ((1.0 - p).powi(n as i32), p / (1.0 - p));
            draws.fill_with(|| by_inversion(n, odds, at_zero, generator));
        } else {
            let hat = Hat::new(n, p);
            draws.fill_with(|| hat.draw(generator));
        }
        if self.p > 0.5 {
            draws.iter_mut().for_each(|failures| *failures = n - *failures);
        }
    }
}

/// P(count) / P(count - 1).
fn step_to(count: f64, n: f64, odds: f64) -> f64 {
    odds * (n + 1.0) / count - odds
}

fn by_inversion(n: f64, odds: f64, at_zero: f64, generator: &mut Generator) -> f64 {
    loop {
        let (mut u, mut mass) = (generator.uniform(), at_zero);
        for count in (0..=111).map(f64::from) {
            if u < mass {
                return count;
            }
            u -= mass;
            mass *= step_to(count + 1.0, n, odds);
        }
    }
}

/// Algorithm BTPE: a triangle, two parallelograms and two exponential tails cover the masses.
struct Hat {
    n: f64,
    p: f64,
    mode: f64,
    half_width: f64,
    /// The height of the parallelograms, and of the tails where they start.
    rise: f64,
    /// How fast the left and the right tail fall.
    rates: [f64; 2],
}

impl Hat {
    fn new(n: f64, p: f64) -> Self {
        let (q, peak) = (1.0 - p, n * p + p);
        let mode = peak.floor();
        let half_width = (2.195 * (n * p * q).sqrt() - 4.6 * q).trunc() + 0.5;
        let (left, right) = (mode + 0.5 - half_width, mode + 0.5 + half_width);
        let slopes = [(peak - left) / (peak - left * p), (right - peak) / (right * q)];
        let rates = slopes.map(|slope| slope * (1.0 + 0.5 * slope));
        Self { n, p, mode, half_width, rise: 0.134 + 20.5 / (15.3 + mode), rates }
    }

    fn draw(&self, generator: &mut Generator) -> f64 {
        let Self { half_width, rise, rates: [left_rate, right_rate], .. } = *self;
        let centre = self.mode + 0.5;
        let body = half_width * (1.0 + 2.0 * rise);
        let with_left = body + rise / left_rate;
        let area = with_left + rise / right_rate;
        loop {
            let (u, v) = (generator.uniform() * area, generator.uniform());
            let (x, height) = if u <= half_width {
                return (centre - half_width * v + u).trunc();
            } else if u <= body {
                let x = centre - half_width + (u - half_width) / rise;
                (x, v * rise + 1.0 - (centre - x).abs() / half_width)
            } else if u <= with_left {
                (centre - half_width + v.ln() / left_rate, v * (u - body) * left_rate)
            } else {
                (centre + half_width - v.ln() / right_rate, v * (u - with_left) * right_rate)
            };
            let count = x.trunc().abs();
            if x > -1.0 && count <= self.n && height <= 1.0 && self.is_under_mass(count, height) {
                return count;
            }
        }
    }

    /// Whether `height` is at most P(count) / P(mode).
    fn is_under_mass(&self, count: f64, height: f64) -> bool {
        let Self { n, p, mode, .. } = *self;
        let (odds, variance, gap) = (p / (1.0 - p), n * p * (1.0 - p), (count - mode).abs());
        if gap <= 20.0 || gap >= variance / 2.0 - 1.0 {
            let steps = (1..=gap as u32).map(|i| step_to(count.min(mode) + f64::from(i), n, odds));
            let ratio: f64 = steps.product();
            return height <= if count < mode { 1.0 / ratio } else { ratio };
        }
        let margin = gap / variance * ((gap * (gap / 3.0 + 0.625) + 1.0 / 6.0) / variance + 0.5);
        let above_normal = height.ln() + gap * gap / (2.0 * variance);
        if above_normal.abs() > margin {
            return above_normal < 0.0;
        }
        let shifted = [mode + 1.0, n - mode + 1.0, count + 1.0, n - count + 1.0];
        let [at_mode, after_mode, at_count, after_count] = shifted;
        let stirling = (mode + 0.5) * (at_mode / at_count).ln()
            + (n - mode + 0.5) * (after_mode / after_count).ln()
            + (count - mode) * (after_count * odds / at_count).ln();
        // The paper adds all four corrections, and the stream follows the paper.
        height.ln() <= stirling + shifted.map(stirling_error).iter().sum::<f64>()
    }
}
