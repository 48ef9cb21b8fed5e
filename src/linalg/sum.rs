//! The one compensated sum. R adds in 80 bits; this nearly always rounds to the same double.

use super::kernels::{product_error, vectorised};
use crate::system::threads::{PIECE, map_pieces};

/// A running sum that keeps what rounding took from it: about 32 digits in all.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sum {
    pub high: f64,
    pub low: f64,
}

impl Sum {
    pub fn of(x: f64) -> Self {
        Self { high: x, low: 0.0 }
    }

    /// Knuth's two-sum.
    #[inline(always)]
    pub fn add(&mut self, x: f64) {
        let sum = self.high + x;
        let taken = sum - self.high;
        self.low += (self.high - (sum - taken)) + (x - taken);
        self.high = sum;
    }

    #[inline(always)]
    pub fn merge(&mut self, other: Self) {
        self.add(other.high);
        self.low += other.low;
    }

    /// Adds `a * b` with no rounding of the product.
    #[inline(always)]
    pub fn add_product(&mut self, a: f64, b: f64) {
        self.merge(Self { high: a * b, low: product_error(a, b) });
    }

    /// This number times `factor`, to the same precision.
    #[inline]
    pub fn times(self, factor: f64) -> Self {
        Self { high: self.high * factor, low: product_error(self.high, factor) + self.low * factor }
    }

    #[inline]
    pub fn value(self) -> f64 {
        // Beside an infinity, the compensation is NaN.
        if self.high.is_finite() { self.high + self.low } else { self.high }
    }

    /// The sum over `divisor`, rounded once.
    pub fn divided_by(self, divisor: f64) -> f64 {
        let quotient = self.value() / divisor;
        if quotient.is_finite() {
            quotient + ((-quotient).mul_add(divisor, self.high) + self.low) / divisor
        } else {
            quotient
        }
    }
}

impl FromIterator<f64> for Sum {
    #[inline]
    fn from_iter<I: IntoIterator<Item = f64>>(terms: I) -> Self {
        let mut sum = Self::default();
        terms.into_iter().for_each(|term| sum.add(term));
        sum
    }
}

impl FromIterator<Sum> for Sum {
    fn from_iter<I: IntoIterator<Item = Sum>>(parts: I) -> Self {
        let mut sum = Self::default();
        parts.into_iter().for_each(|part| sum.merge(part));
        sum
    }
}

/// The sum of `term(x[i], y[i])`, on vector units and, if it is long, on threads.
pub fn sum_pairs(x: &[f64], y: &[f64], term: impl Fn(f64, f64) -> f64 + Sync) -> Sum {
    if x.len() <= PIECE {
        return in_lanes(x, y, &term);
    }
    map_pieces(x.len(), &|piece| in_lanes(&x[piece.clone()], &y[piece], &term))
        .into_iter()
        .collect()
}

#[inline]
fn in_lanes(x: &[f64], y: &[f64], term: &impl Fn(f64, f64) -> f64) -> Sum {
    const LANES: usize = 8;
    let whole = if x.len() < 4 * LANES { 0 } else { x.len() - x.len() % LANES };
    let mut total: Sum = x[whole..].iter().zip(&y[whole..]).map(|(&a, &b)| term(a, b)).collect();
    if whole > 0 {
        let (high, low) = vectorised(
            #[inline(always)]
            || {
                let (mut high, mut low) = ([0.0; LANES], [0.0; LANES]);
                for (x, y) in x.as_chunks::<LANES>().0.iter().zip(y.as_chunks::<LANES>().0) {
                    for lane in 0..LANES {
                        let mut sum = Sum { high: high[lane], low: low[lane] };
                        sum.add(term(x[lane], y[lane]));
                        (high[lane], low[lane]) = (sum.high, sum.low);
                    }
                }
                (high, low)
            },
        );
        high.into_iter().zip(low).for_each(|(high, low)| total.merge(Sum { high, low }));
    }
    total
}

/// The sum of `term(x[i])`.
pub fn sum_by(x: &[f64], term: impl Fn(f64) -> f64 + Sync) -> Sum {
    sum_pairs(x, x, |a, _| term(a))
}

pub fn sum(x: &[f64]) -> f64 {
    sum_by(x, |a| a).value()
}

pub fn mean(x: &[f64]) -> f64 {
    sum_by(x, |a| a).divided_by(x.len() as f64)
}

pub fn dot(x: &[f64], y: &[f64]) -> f64 {
    sum_pairs(x, y, |a, b| a * b).value()
}
