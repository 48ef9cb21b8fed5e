//! The distributions whose tails and quantiles are elementary functions.

use super::{Formulas, POSITIVE, Tail, ln_density_at_zero, location_scale_support, point};
use crate::stats::special::ln_sum;
use std::f64::consts::PI;

#[derive(Clone, Copy)]
pub struct Uniform {
    pub min: f64,
    pub max: f64,
}

impl Formulas for Uniform {
    fn support(&self) -> Option<(f64, f64)> {
        (self.min <= self.max).then_some((self.min, self.max))
    }

    fn ln_density_at(&self, _: f64) -> f64 {
        -(self.max - self.min).ln()
    }

    fn density_at(&self, _: f64) -> f64 {
        1.0 / (self.max - self.min)
    }

    fn tail_at(&self, x: f64, tail: Tail) -> f64 {
        let width = self.max - self.min;
        tail.of_both((x - self.min) / width, (self.max - x) / width)
    }

    fn quantile_at(&self, p: f64, tail: Tail) -> f64 {
        self.min + Tail::LOWER.of(p, tail) * (self.max - self.min)
    }
}

#[derive(Clone, Copy)]
pub struct Exponential {
    pub mean: f64,
}

impl Formulas for Exponential {
    fn support(&self) -> Option<(f64, f64)> {
        if self.mean == 0.0 { point(0.0) } else { (self.mean > 0.0).then_some(POSITIVE) }
    }

    fn ln_density_at(&self, x: f64) -> f64 {
        -x / self.mean - self.mean.ln()
    }

    fn density_at(&self, x: f64) -> f64 {
        (-x / self.mean).exp() / self.mean
    }

    fn tail_at(&self, x: f64, tail: Tail) -> f64 {
        tail.of(-x / self.mean, Tail::LOG_UPPER)
    }

    fn quantile_at(&self, p: f64, tail: Tail) -> f64 {
        -self.mean * Tail::LOG_UPPER.of(p, tail)
    }
}

#[derive(Clone, Copy)]
pub struct Weibull {
    pub shape: f64,
    pub scale: f64,
}

impl Formulas for Weibull {
    fn support(&self) -> Option<(f64, f64)> {
        (self.shape > 0.0 && self.scale > 0.0).then_some(POSITIVE)
    }

    fn ln_density_at(&self, x: f64) -> f64 {
        let (shape, z) = (self.shape, x / self.scale);
        if z == 0.0 {
            return ln_density_at_zero(shape, 1.0 / self.scale);
        }
        (shape / self.scale).ln() + (shape - 1.0) * z.ln() - z.powf(shape)
    }

    fn tail_at(&self, x: f64, tail: Tail) -> f64 {
        match (x / self.scale).powf(self.shape) {
            ..1e-300 => tail.of(self.shape * (x / self.scale).ln(), Tail::LOG_LOWER),
            hazard => tail.of(-hazard, Tail::LOG_UPPER),
        }
    }

    fn quantile_at(&self, p: f64, tail: Tail) -> f64 {
        match -Tail::LOG_UPPER.of(p, tail) {
            ..1e-300 => self.scale * (Tail::LOG_LOWER.of(p, tail) / self.shape).exp(),
            hazard => self.scale * hazard.powf(1.0 / self.shape),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Logistic {
    pub location: f64,
    pub scale: f64,
}

impl Formulas for Logistic {
    fn support(&self) -> Option<(f64, f64)> {
        location_scale_support(self.location, self.scale)
    }

    fn ln_density_at(&self, x: f64) -> f64 {
        let distance = ((x - self.location) / self.scale).abs();
        -distance - 2.0 * (-distance).exp().ln_1p() - self.scale.ln()
    }

    fn tail_at(&self, x: f64, tail: Tail) -> f64 {
        let against = if tail.lower { self.location - x } else { x - self.location } / self.scale;
        if tail.log { -ln_sum(0.0, against) } else { 1.0 / (1.0 + against.exp()) }
    }

    fn quantile_at(&self, p: f64, tail: Tail) -> f64 {
        let log_odds =
            if tail.log { p - tail.opposite().of(p, tail) } else { (p / (1.0 - p)).ln() };
        self.location + self.scale * if tail.lower { log_odds } else { -log_odds }
    }
}

#[derive(Clone, Copy)]
pub struct Cauchy {
    pub location: f64,
    pub scale: f64,
}

impl Formulas for Cauchy {
    fn support(&self) -> Option<(f64, f64)> {
        location_scale_support(self.location, self.scale)
    }

    fn ln_density_at(&self, x: f64) -> f64 {
        -(PI * self.scale).ln() - 2.0 * ((x - self.location) / self.scale).hypot(1.0).ln()
    }

    fn tail_at(&self, x: f64, tail: Tail) -> f64 {
        let angle = self.scale.atan2((x - self.location).abs());
        tail.of(angle / PI, Tail { lower: x < self.location, log: false })
    }

    fn quantile_at(&self, p: f64, tail: Tail) -> f64 {
        let smaller = Tail { log: false, ..tail.smaller(p).0 };
        let distance = match smaller.of(p, tail) {
            0.25 => 1.0,
            p @ ..0.25 => 1.0 / (PI * p).tan(),
            p => (PI * (0.5 - p)).tan(),
        };
        self.location + self.scale * if smaller.lower { -distance } else { distance }
    }
}
