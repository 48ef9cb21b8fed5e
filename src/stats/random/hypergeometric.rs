//! Hypergeometric draws, by the algorithms of Kachitvichyanukul and Schmeiser (1985).

use super::{Draw, Generator};
use crate::stats::distributions::{Distribution, Formulas, Hypergeometric, Tail};
use crate::stats::special::ln_gamma;

impl Draw for Hypergeometric {
    fn sample(&self, generator: &mut Generator, draws: &mut [f64]) {
        let Self { white, black, drawn } = *self;
        if white.max(black).max(drawn) >= f64::from(i32::MAX) {
            return draws.fill_with(|| self.quantile_at(generator.uniform(), Tail::UPPER));
        }
        // The rarer colour is counted, in the smaller of the sample and the remainder.
        let left = white + black - drawn;
        let urn = Self { white: white.min(black), black: white.max(black), drawn: drawn.min(left) };
        let mode = ((urn.drawn + 1.0) * (urn.white + 1.0) / (white + black + 2.0)).floor();
        if mode < 10.0 {
            let at_zero = urn.density(0.0);
            draws.fill_with(|| by_inversion(&urn, at_zero, generator));
        } else {
            by_rejection(&urn, mode, generator, draws);
        }
        for count in draws {
            let in_sample = if drawn >= left { urn.white - *count } else { *count };
            *count = if white > black { drawn - in_sample } else { in_sample };
        }
    }
}

/// Algorithm HIN.
fn by_inversion(urn: &Hypergeometric, at_zero: f64, generator: &mut Generator) -> f64 {
    loop {
        let (mut u, mut mass, mut count) = (generator.uniform(), at_zero, 0.0);
        while mass > 0.0 {
            if u <= mass {
                return count;
            }
            u -= mass;
            mass *= urn.step_up(count);
            count += 1.0;
        }
    }
}

/// Algorithm H2PE: a rectangle and two exponential tails cover the masses.
fn by_rejection(urn: &Hypergeometric, mode: f64, generator: &mut Generator, draws: &mut [f64]) {
    let Hypergeometric { white, black, drawn } = *urn;
    let ln_factorials = |x: f64| -> f64 {
        [x, white - x, drawn - x, black - drawn + x].map(|cell| ln_gamma(cell + 1.0)).iter().sum()
    };
    let at_mode = ln_factorials(mode);
    let relative_mass = |count: f64| (at_mode - ln_factorials(count)).exp();
    let half_width = (1.5 * urn.variance().sqrt()).trunc() + 0.5;
    let (left, right) = (mode + 0.5 - half_width, mode + 0.5 + half_width);
    let (left_rate, right_rate) = (urn.step_up(left - 1.0).ln(), -urn.step_up(right - 1.0).ln());
    let body = 2.0 * half_width;
    let with_left = body + relative_mass(left) / left_rate;
    let area = with_left + relative_mass(right - 1.0) / right_rate;
    draws.fill_with(|| {
        loop {
            let (u, v) = (generator.uniform() * area, generator.uniform());
            let (x, height) = if u < body {
                (left + u, v)
            } else if u <= with_left {
                (left + v.ln() / left_rate, v * (u - body) * left_rate)
            } else {
                (right - v.ln() / right_rate, v * (u - with_left) * right_rate)
            };
            let count = x.trunc().abs();
            if x > -1.0 && count <= white.min(drawn) && height <= relative_mass(count) {
                return count;
            }
        }
    });
}
