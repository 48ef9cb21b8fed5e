//! Gamma draws, by the two algorithms of Ahrens and Dieter.

use super::{Draw, Generator};
use crate::stats::distributions::Gamma;
use crate::stats::special::polynomial;

impl Draw for Gamma {
    fn sample(&self, generator: &mut Generator, draws: &mut [f64]) {
        if self.shape == 0.0 {
            draws.fill(0.0);
        } else if self.shape < 1.0 {
            draws.fill_with(|| self.scale * small_shape(self.shape, generator));
        } else {
            let sampler = SquaredNormal::new(self.shape);
            draws.fill_with(|| self.scale * sampler.root(generator).powi(2));
        }
    }
}

/// Algorithm GS (1974): rejection from a power below 1 and an exponential above it.
fn small_shape(shape: f64, generator: &mut Generator) -> f64 {
    let total = 1.0 + shape * (-1f64).exp();
    loop {
        let p = total * generator.uniform();
        let x = if p < 1.0 { (p.ln() / shape).exp() } else { -((total - p) / shape).ln() };
        if generator.exponential() >= if p < 1.0 { x } else { (1.0 - shape) * x.ln() } {
            return x;
        }
    }
}

/// Algorithm GD (1982): the root of a gamma variable is s + t/2, with t nearly normal.
struct SquaredNormal {
    shape: f64,
    s_squared: f64,
    s: f64,
}

impl SquaredNormal {
    fn new(shape: f64) -> Self {
        Self { shape, s_squared: shape - 0.5, s: (shape - 0.5).sqrt() }
    }

    fn root(&self, generator: &mut Generator) -> f64 {
        let t = generator.normal();
        let root = self.s + 0.5 * t;
        if t >= 0.0 {
            return root;
        }
        let u = generator.uniform();
        let is_under_squeeze = (5.656854 - 12.0 * self.s) * u <= t * t * t;
        if is_under_squeeze || root > 0.0 && (1.0 - u).ln() <= self.ln_quotient(t) {
            return root;
        }
        self.s + 0.5 * self.excess(generator)
    }

    /// The logarithm of the density of t over the normal density.
    fn ln_quotient(&self, t: f64) -> f64 {
        const AT_ZERO: [f64; 8] =
            [0.0, 0.04166669, 0.02083148, 0.00801191, 0.00144121, -7.388e-5, 2.4511e-4, 2.424e-4];
        const NEAR_ZERO: [f64; 8] =
            [0.0, 0.3333333, -0.250003, 0.2000062, -0.1662921, 0.1423657, -0.1367177, 0.1233795];
        let v = t / (2.0 * self.s);
        let change = if v.abs() <= 0.25 {
            0.5 * t * t * polynomial(v, &NEAR_ZERO)
        } else {
            0.25 * t * t - self.s * t + 2.0 * self.s_squared * v.ln_1p()
        };
        polynomial(1.0 / self.shape, &AT_ZERO) + change
    }

    /// A t from where its density exceeds the normal's, by rejection from a Laplace hat.
    fn excess(&self, generator: &mut Generator) -> f64 {
        let Self { shape, s_squared, s } = *self;
        let (centre, spread, height) = match shape {
            ..=3.686 => (0.463 + s + 0.178 * s_squared, 1.235, 0.195 / s - 0.079 + 0.16 * s),
            ..=13.022 => (1.654 + 0.0076 * s_squared, 1.68 / s + 0.275, 0.062 / s + 0.024),
            _ => (1.77, 0.75, 0.1515 / s),
        };
        loop {
            let (e, u) = (generator.exponential(), 2.0 * generator.uniform() - 1.0);
            let t = centre + (spread * e).copysign(u);
            if t >= -0.718_744_837_717_19
                && height * u.abs() <= self.ln_quotient(t).exp_m1() * (e - 0.5 * t * t).exp()
            {
                return t;
            }
        }
    }
}
