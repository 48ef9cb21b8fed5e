//! Plane rotations.

use nalgebra::DMatrix;

#[derive(Clone, Copy)]
pub struct Rotation {
    pub cos: f64,
    pub sin: f64,
}

impl Rotation {
    pub const NONE: Self = Self { cos: 1.0, sin: 0.0 };

    /// The rotation by at most a right angle that takes (x, y) to (r, 0), and r.
    pub fn clearing(x: f64, y: f64) -> (Self, f64) {
        if y == 0.0 {
            return (Self::NONE, x);
        }
        let r = if x < 0.0 { -x.hypot(y) } else { x.hypot(y) };
        (Self { cos: x / r, sin: y / r }, r)
    }

    pub fn of(self, x: f64, y: f64) -> (f64, f64) {
        (self.cos * x + self.sin * y, self.cos * y - self.sin * x)
    }

    pub fn turn(self, x: &mut f64, y: &mut f64) {
        (*x, *y) = self.of(*x, *y);
    }

    pub fn turn_slices(self, upper: &mut [f64], lower: &mut [f64]) {
        for (x, y) in upper.iter_mut().zip(lower) {
            self.turn(x, y);
        }
    }

    pub fn turn_columns(self, a: &mut DMatrix<f64>, first: usize, second: usize) {
        for i in 0..a.nrows() {
            (a[(i, first)], a[(i, second)]) = self.of(a[(i, first)], a[(i, second)]);
        }
    }
}
