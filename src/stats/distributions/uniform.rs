//! The uniform distribution.

use super::{Formulas, Tail};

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
