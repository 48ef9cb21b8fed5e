//! The singular values of a bidiagonal matrix, by the QR sweeps of Demmel and Kahan (1990).

use super::{SpectralError, Svd};
use crate::linalg::rotation::Rotation;
use nalgebra::DMatrix;

const ROUNDING: f64 = f64::EPSILON / 2.0;
/// Off the diagonal, an element this small beside its neighbours is zero. The factor is
/// LAPACK's, in `dbdsqr`: ROUNDING to the power -1/8.
const TOLERANCE: f64 = 98.7 * ROUNDING;

/// An upper bidiagonal matrix, with the rotations so far: the original is u B v'.
pub struct Bidiagonal {
    diagonal: Vec<f64>,
    above: Vec<f64>,
    u: DMatrix<f64>,
    v: DMatrix<f64>,
}

impl Bidiagonal {
    pub fn upper(diagonal: Vec<f64>, above: Vec<f64>) -> Self {
        let identity = DMatrix::identity(diagonal.len(), diagonal.len());
        Self { diagonal, above, u: identity.clone(), v: identity }
    }

    pub fn lower(diagonal: Vec<f64>, below: Vec<f64>) -> Self {
        let mut b = Self::upper(diagonal, below);
        for i in 0..b.above.len() {
            let (rotation, length) = Rotation::clearing(b.diagonal[i], b.above[i]);
            b.diagonal[i] = length;
            (b.above[i], b.diagonal[i + 1]) = rotation.of(0.0, b.diagonal[i + 1]);
            rotation.turn_columns(&mut b.u, i, i + 1);
        }
        b
    }

    pub fn decompose(mut self) -> Result<Svd, SpectralError> {
        let n = self.diagonal.len();
        let least = self.lower_bounds(0, n - 1).fold(f64::INFINITY, f64::min) / (n as f64).sqrt();
        let negligible = (TOLERANCE * least).max(f64::MIN_POSITIVE);
        let (mut last, mut swept, mut upwards) = (n - 1, None, false);
        for _ in 0..100 * n {
            if last == 0 {
                return Ok(self.sorted());
            }
            let gap = (0..last).rfind(|&i| self.above[i].abs() <= negligible);
            if let Some(i) = gap {
                self.above[i] = 0.0;
            }
            let first = gap.map_or(0, |i| i + 1);
            if last - first < 2 {
                if first < last {
                    self.finish_pair(first);
                }
                last = first.saturating_sub(1);
                continue;
            }
            // A new block is chased from its larger end to its smaller one.
            if swept.is_none_or(|(top, bottom)| first > bottom || last < top) {
                upwards = self.diagonal[first].abs() < self.diagonal[last].abs();
            }
            if upwards {
                self.mirror(first, last);
            }
            if self.step(first, last) {
                swept = Some((first, last));
            }
            if upwards {
                self.mirror(first, last);
            }
        }
        Err(SpectralError::NoConvergence)
    }

    /// Transposes a block and reverses its order, so that a sweep down it is one up the original.
    fn mirror(&mut self, first: usize, last: usize) {
        self.diagonal[first..=last].reverse();
        self.above[first..last].reverse();
        std::mem::swap(&mut self.u, &mut self.v);
        for (i, j) in (first..).zip((first..=last).rev()).take_while(|(i, j)| i < j) {
            self.u.swap_columns(i, j);
            self.v.swap_columns(i, j);
        }
    }

    /// Estimates of the least singular value of each leading part of a block.
    fn lower_bounds(&self, first: usize, last: usize) -> impl Iterator<Item = f64> {
        (first..=last).scan(0.0, move |bound: &mut f64, i| {
            let share = if i == first { 1.0 } else { *bound / (*bound + self.above[i - 1].abs()) };
            *bound = self.diagonal[i].abs() * share.max(0.0);
            Some(*bound)
        })
    }

    /// Splits the block if it can. If not, sweeps down it and returns true.
    fn step(&mut self, first: usize, last: usize) -> bool {
        let (d, e) = (&self.diagonal, &self.above);
        let bounds: Vec<f64> = self.lower_bounds(first, last).collect();
        let split = [(last - 1, d[last].abs())]
            .into_iter()
            .chain((first..last).zip(bounds.iter().copied()))
            .find(|&(i, beside)| e[i].abs() <= TOLERANCE * beside);
        if let Some((i, _)) = split {
            self.above[i] = 0.0;
            return false;
        }
        let least = bounds.into_iter().fold(f64::INFINITY, f64::min);
        let largest =
            d[first..=last].iter().chain(&e[first..last]).fold(0.0, |m, x| x.abs().max(m));
        let shift = Pair::new(d[last - 1], e[last - 1], d[last]).values.1.abs();
        // A shift would spoil the relative accuracy of a tiny singular value.
        if d.len() as f64 * TOLERANCE * (least / largest) <= ROUNDING
            || (shift / d[first]).powi(2) < ROUNDING
        {
            self.sweep_unshifted(first, last);
        } else {
            self.sweep(first, last, shift);
        }
        true
    }

    fn sweep_unshifted(&mut self, first: usize, last: usize) {
        let (d, e) = (&mut self.diagonal, &mut self.above);
        let (mut right, mut left) = (Rotation::NONE, Rotation::NONE);
        for i in first..last {
            let length;
            (right, length) = Rotation::clearing(d[i] * right.cos, e[i]);
            if i > first {
                e[i - 1] = left.sin * length;
            }
            (left, d[i]) = Rotation::clearing(left.cos * length, d[i + 1] * right.sin);
            right.turn_columns(&mut self.v, i, i + 1);
            left.turn_columns(&mut self.u, i, i + 1);
        }
        (e[last - 1], d[last]) = left.of(0.0, d[last] * right.cos);
    }

    fn sweep(&mut self, first: usize, last: usize, shift: f64) {
        let (d, e) = (&mut self.diagonal, &mut self.above);
        let mut lead = (d[first].abs() - shift) * (d[first].signum() + shift / d[first]);
        let mut bulge = e[first];
        for i in first..last {
            let (right, length) = Rotation::clearing(lead, bulge);
            if i > first {
                e[i - 1] = length;
            }
            (lead, e[i]) = right.of(d[i], e[i]);
            (bulge, d[i + 1]) = right.of(0.0, d[i + 1]);
            let left;
            (left, d[i]) = Rotation::clearing(lead, bulge);
            (lead, d[i + 1]) = left.of(e[i], d[i + 1]);
            if i + 1 < last {
                (bulge, e[i + 1]) = left.of(0.0, e[i + 1]);
            }
            right.turn_columns(&mut self.v, i, i + 1);
            left.turn_columns(&mut self.u, i, i + 1);
        }
        e[last - 1] = lead;
    }

    fn finish_pair(&mut self, i: usize) {
        let pair = Pair::new(self.diagonal[i], self.above[i], self.diagonal[i + 1]);
        (self.diagonal[i], self.diagonal[i + 1]) = pair.values;
        pair.left.turn_columns(&mut self.u, i, i + 1);
        pair.right.turn_columns(&mut self.v, i, i + 1);
    }

    fn sorted(self) -> Svd {
        let Self { diagonal: mut values, mut u, mut v, .. } = self;
        for (value, mut vector) in values.iter_mut().zip(v.column_iter_mut()) {
            if *value < 0.0 {
                vector.neg_mut();
            }
            *value = value.abs();
        }
        for end in (1..values.len()).rev() {
            let least = (0..=end).rev().min_by(|&i, &j| values[i].total_cmp(&values[j]));
            let least = least.unwrap_or(end);
            values.swap(least, end);
            u.swap_columns(least, end);
            v.swap_columns(least, end);
        }
        Svd { values, u, v }
    }
}

/// The decomposition of a 2 x 2 upper triangle. Its values have signs, and the larger is first.
struct Pair {
    values: (f64, f64),
    left: Rotation,
    right: Rotation,
}

impl Pair {
    fn new(top: f64, corner: f64, bottom: f64) -> Self {
        if bottom.abs() > top.abs() {
            let Self { values, left, right } = Self::new(bottom, corner, top);
            let mirrored = |Rotation { cos, sin }| Rotation { cos: sin, sin: cos };
            return Self { values, left: mirrored(right), right: mirrored(left) };
        } else if top.abs() < ROUNDING * corner.abs() {
            return Self {
                values: (corner, top / corner * bottom),
                left: Rotation { cos: 1.0, sin: bottom / corner },
                right: Rotation { cos: top / corner, sin: 1.0 },
            };
        }
        // In units of `top`, the values' sum and difference are two hypotenuses.
        let (slope, fall) = (corner / top, (top.abs() - bottom.abs()) / top.abs());
        let (sum, difference) = (slope.hypot(2.0 - fall), slope.hypot(fall));
        let growth = (sum + difference) / 2.0;
        let tangent =
            (slope / (sum + 2.0 - fall) + slope / (difference + fall)) * (1.0 + growth) / 2.0;
        let right = Rotation::clearing(1.0, tangent).0;
        let left = Rotation {
            cos: (right.cos + right.sin * slope) / growth,
            sin: bottom / top * right.sin / growth,
        };
        Self { values: (top * growth, bottom / growth), left, right }
    }
}
