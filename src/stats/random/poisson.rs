//! Poisson draws, by algorithm PD of Ahrens and Dieter (1982).

use super::{Draw, Generator};
use crate::stats::distributions::{Distribution, Normal, Poisson};
use crate::stats::special::polynomial;

impl Draw for Poisson {
    fn sample(&self, generator: &mut Generator, draws: &mut [f64]) {
        if self.mean < 10.0 {
            let mut table = Cumulative::new(self.mean);
            draws.fill_with(|| table.invert(generator));
        } else {
            draws.fill_with(|| from_normal(self, generator));
        }
    }
}

/// The distribution function of a small mean, worked out only as far as the draws have reached.
struct Cumulative {
    mean: f64,
    values: [f64; 36],
    known: usize,
    last_mass: f64,
}

impl Cumulative {
    fn new(mean: f64) -> Self {
        let at_zero = (-mean).exp();
        Self { mean, values: [at_zero; 36], known: 1, last_mass: at_zero }
    }

    fn invert(&mut self, generator: &mut Generator) -> f64 {
        loop {
            let u = generator.uniform();
            while u > self.values[self.known - 1] && self.known < self.values.len() {
                self.last_mass *= self.mean / self.known as f64;
                self.values[self.known] = self.values[self.known - 1] + self.last_mass;
                self.known += 1;
            }
            // Counting has no branch to mispredict, as a search would.
            let count = self.values[..self.known].iter().filter(|&&value| value < u).count();
            if count < self.known {
                return count as f64;
            }
        }
    }
}

/// The floor of a normal draw, thinned where that is too likely. What is thinned is drawn again,
/// under a Laplace hat, from where it is not likely enough.
fn from_normal(poisson: &Poisson, generator: &mut Generator) -> f64 {
    let (mean, sd) = (poisson.mean, poisson.mean.sqrt());
    let count = (mean + sd * generator.normal()).floor();
    if count >= (mean - 1.1484).floor() {
        return count;
    }
    if count >= 0.0 {
        let u = generator.uniform();
        if 6.0 * mean * mean * u >= (mean - count).powi(3)
            || floored_normal_mass(mean, count) * (1.0 - u) <= poisson.density(count)
        {
            return count;
        }
    }
    loop {
        let (e, u) = (generator.exponential(), 2.0 * generator.uniform() - 1.0);
        let t = 1.8 + e.copysign(u);
        let count = (mean + sd * t).floor();
        let shortfall = || poisson.density(count) - floored_normal_mass(mean, count);
        // With so great a mean the shortfall is lost in rounding, and any count will do.
        if t > -0.6744 && (mean > 1e24 || 0.1069 / mean * u.abs() <= shortfall() * e.exp()) {
            return count;
        }
    }
}

/// The normal probability between `count` and the next, by a series about their midpoint.
fn floored_normal_mass(mean: f64, count: f64) -> f64 {
    let b1 = 1.0 / (24.0 * mean);
    let (b2, b3) = (0.3 * b1 * b1, 0.3 * b1.powi(3) / 7.0);
    let series = [1.0 - b1 + 3.0 * b2 - 15.0 * b3, b1 - 6.0 * b2 + 45.0 * b3, b2 - 15.0 * b3, b3];
    let z = (count - mean + 0.5) / mean.sqrt();
    Normal::STANDARD.density(z) / mean.sqrt() * polynomial(z * z, &series)
}
