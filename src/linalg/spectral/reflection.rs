//! Reflections, with the choices of sign that LAPACK documents.

use crate::linalg::kernels::{add_multiple, dot, norm, vectorised};
use nalgebra::DMatrix;

/// I - scale v v', where v is 1 at `start` and `tail` after it.
pub struct Reflection {
    start: usize,
    pub tail: Vec<f64>,
    pub scale: f64,
    /// The one element that is left of the vector that it was made for.
    pub image: f64,
}

impl Reflection {
    /// Turns `x`, which lies from `start` on, against its first axis. If it is on that axis
    /// already, nothing is reflected.
    pub fn clearing(x: &[f64], start: usize) -> Self {
        let (first, rest) = (x[0], norm(&x[1..]));
        if rest == 0.0 {
            return Self { start, tail: Vec::new(), scale: 0.0, image: first };
        }
        let image = -first.hypot(rest).copysign(first);
        let tail = x[1..].iter().map(|x| x / (first - image)).collect();
        Self { start, tail, scale: (image - first) / image, image }
    }

    /// Clears a column of `a` below row `start`, and reflects the later columns with it.
    pub fn clear_column(a: &mut DMatrix<f64>, column: usize, start: usize) -> Self {
        let rows = a.nrows();
        let cleared = &mut a.as_mut_slice()[column * rows..][start..rows];
        let reflection = Self::clearing(cleared, start);
        cleared.fill(0.0);
        cleared[0] = reflection.image;
        reflection.apply_left(a, column + 1);
        reflection
    }

    /// Reflects the columns of `a` from `first` on.
    pub fn apply_left(&self, a: &mut DMatrix<f64>, first: usize) {
        let rows = a.nrows();
        vectorised(
            #[inline(always)]
            || {
                for column in a.as_mut_slice().chunks_exact_mut(rows).skip(first) {
                    let (head, rest) = column[self.start..][..=self.tail.len()].split_at_mut(1);
                    let along = self.scale * (head[0] + dot(&self.tail, rest));
                    head[0] -= along;
                    add_multiple(rest, -along, &self.tail);
                }
            },
        );
    }

    /// Reflects the rows of `a`.
    pub fn apply_right(&self, a: &mut DMatrix<f64>) {
        let v = || (self.start..).zip([1.0].iter().chain(&self.tail));
        for i in 0..a.nrows() {
            let along = self.scale * v().map(|(j, v)| a[(i, j)] * v).sum::<f64>();
            v().for_each(|(j, v)| a[(i, j)] -= along * v);
        }
    }
}

/// The first `columns` columns of Q diag(`inner`, I), where Q is the product of `reflections`.
pub fn carry_back(
    reflections: &[Reflection],
    inner: &DMatrix<f64>,
    rows: usize,
    columns: usize,
) -> DMatrix<f64> {
    let mut outer = DMatrix::from_fn(rows, columns, |i, j| {
        inner.get((i, j)).copied().unwrap_or(f64::from(i == j))
    });
    reflections.iter().rev().for_each(|reflection| reflection.apply_left(&mut outer, 0));
    outer
}
