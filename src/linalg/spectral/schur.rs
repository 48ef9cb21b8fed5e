//! The eigenvectors of a small square matrix with real eigenvalues, by Francis's QR iteration.
//!
//! The gain of 5% that balancing asks for, and the tests of what is negligible, are LAPACK's, in
//! `dgebal` and `dlahqr`.

use super::reflection::Reflection;
use crate::linalg::rotation::Rotation;
use nalgebra::DMatrix;
use std::ops::Range;

/// The original matrix is `basis` `h` `basis`⁻¹.
struct Similar {
    h: DMatrix<f64>,
    basis: DMatrix<f64>,
}

/// Values and vectors in no order, or nothing if two values are complex or nearly so.
pub fn decompose(a: DMatrix<f64>) -> Option<(Vec<f64>, DMatrix<f64>)> {
    let n = a.nrows();
    let mut form = Similar { h: a, basis: DMatrix::identity(n, n) };
    let core = form.isolate();
    form.balance(core.clone());
    for j in core.start + 1..core.end {
        let reflection = Reflection::clear_column(&mut form.h, j - 1, j);
        reflection.apply_right(&mut form.h);
        reflection.apply_right(&mut form.basis);
    }
    form.triangulate()?;
    let Similar { h, basis } = form;
    let mut vectors = DMatrix::identity(n, n);
    for k in 0..n {
        let floor = (f64::EPSILON * h[(k, k)].abs()).max(f64::MIN_POSITIVE / f64::EPSILON);
        for i in (0..k).rev() {
            let known: f64 = (i + 1..=k).map(|j| h[(i, j)] * vectors[(j, k)]).sum();
            let gap = h[(i, i)] - h[(k, k)];
            vectors[(i, k)] = -known / if gap.abs() < floor { floor } else { gap };
            let largest = vectors.column(k).amax();
            vectors.column_mut(k).unscale_mut(largest);
        }
    }
    let vectors = basis * vectors;
    vectors.iter().all(|x| x.is_finite()).then(|| (h.diagonal().as_slice().to_vec(), vectors))
}

impl Similar {
    fn exchange(&mut self, i: usize, j: usize) {
        self.h.swap_rows(i, j);
        self.h.swap_columns(i, j);
        self.basis.swap_columns(i, j);
    }

    /// Moves aside the rows, then the columns, that show an eigenvalue. Returns what is left.
    fn isolate(&mut self) -> Range<usize> {
        let (mut core, mut before) = (0..self.h.nrows(), 0);
        while std::mem::replace(&mut before, core.len()) != core.len() {
            for i in core.clone().rev() {
                if core.clone().all(|j| j == i || self.h[(i, j)] == 0.0) {
                    core.end -= 1;
                    self.exchange(i, core.end);
                }
            }
        }
        before = 0;
        while std::mem::replace(&mut before, core.len()) != core.len() {
            for j in core.clone() {
                if core.clone().all(|i| i == j || self.h[(i, j)] == 0.0) {
                    self.exchange(j, core.start);
                    core.start += 1;
                }
            }
        }
        core
    }

    /// Parlett and Reinsch's scaling by powers of 2, until each row is about as long as its column.
    fn balance(&mut self, core: Range<usize>) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for i in core.clone() {
                let column = self.h.view_range(core.clone(), i).norm();
                let row = self.h.view_range(i, core.clone()).norm();
                if !(column / row).is_normal() {
                    continue;
                }
                let factor = (((row / column).log2() - 1.0) / 2.0).ceil().exp2();
                if column * factor + row / factor < 0.95 * (column + row) {
                    self.h.row_mut(i).unscale_mut(factor);
                    self.h.column_mut(i).scale_mut(factor);
                    self.basis.column_mut(i).scale_mut(factor);
                    changed = true;
                }
            }
        }
    }

    fn triangulate(&mut self) -> Option<()> {
        let (mut last, mut sweeps) = (self.h.nrows() - 1, 0);
        while last > 0 {
            let first = (1..=last).rfind(|&k| self.splits_at(k)).unwrap_or(0);
            if first > 0 {
                self.h[(first, first - 1)] = 0.0;
            }
            if last - first >= 2 {
                sweeps += 1;
                if sweeps >= 30 {
                    return None;
                }
                self.sweep(first, last);
                continue;
            } else if first < last {
                self.finish_pair(first)?;
            }
            (last, sweeps) = (first.saturating_sub(1), 0);
        }
        Some(())
    }

    /// Ahues and Tisseur's test that the element left of the diagonal in row `k` is negligible.
    fn splits_at(&self, k: usize) -> bool {
        let h = &self.h;
        let (below, top, bottom) = (h[(k, k - 1)].abs(), h[(k - 1, k - 1)], h[(k, k)]);
        below <= f64::EPSILON * (top.abs() + bottom.abs())
            && below * h[(k - 1, k)].abs()
                <= (f64::EPSILON * (bottom * (top - bottom)).abs()).max(f64::MIN_POSITIVE)
    }

    /// Half the gap on the diagonal of the 2 x 2 block at `i`, and the square of half the gap
    /// between its eigenvalues.
    fn discriminant(&self, i: usize) -> (f64, f64) {
        let half_gap = (self.h[(i, i)] - self.h[(i + 1, i + 1)]) / 2.0;
        (half_gap, half_gap * half_gap + self.h[(i, i + 1)] * self.h[(i + 1, i)])
    }

    /// A double step. Of two real shifts, the one nearer the last element is taken twice.
    fn sweep(&mut self, first: usize, last: usize) {
        let h = &self.h;
        let (half_gap, discriminant) = self.discriminant(last - 1);
        let towards = if half_gap < 0.0 { 1.0 } else { -1.0 };
        let shift = h[(last, last)] + half_gap + towards * discriminant.max(0.0).sqrt();
        let leading_column = |m: usize| {
            let (offset, below) = (h[(m, m)] - shift, h[(m + 1, m)]);
            [
                below * h[(m, m + 1)] + offset * offset - discriminant.min(0.0),
                below * (offset + h[(m + 1, m + 1)] - shift),
                below * h[(m + 2, m + 1)],
            ]
        };
        // Two small elements in a row let the sweep start lower.
        let start = (first + 1..last - 1).rfind(|&m| {
            let [x, y, z] = leading_column(m).map(f64::abs);
            let nearby: f64 = (m - 1..=m + 1).map(|i| h[(i, i)].abs()).sum();
            h[(m, m - 1)].abs() * (y + z) <= f64::EPSILON * x * nearby
        });
        let start = start.unwrap_or(first);
        let mut bulge = leading_column(start).to_vec();
        for k in start..last {
            let reflection = Reflection::clearing(&bulge, k);
            reflection.apply_left(&mut self.h, k.saturating_sub(1));
            if k > 0 {
                self.h.view_range_mut(k + 1.., k - 1).fill(0.0);
            }
            reflection.apply_right(&mut self.h);
            reflection.apply_right(&mut self.basis);
            bulge = (k + 1..=last.min(k + 3)).map(|i| self.h[(i, k)]).collect();
        }
    }

    fn finish_pair(&mut self, i: usize) -> Option<()> {
        let (half_gap, discriminant) = self.discriminant(i);
        let (above, below) = (self.h[(i, i + 1)], self.h[(i + 1, i)]);
        let rotation = if above == 0.0 {
            Rotation { cos: 0.0, sin: 1.0 }
        } else if discriminant > 0.0 {
            let lead = half_gap + discriminant.sqrt().copysign(half_gap);
            Rotation { cos: lead / lead.hypot(below), sin: below / lead.hypot(below) }
        } else {
            return None;
        };
        self.h.transpose_mut();
        rotation.turn_columns(&mut self.h, i, i + 1);
        self.h.transpose_mut();
        rotation.turn_columns(&mut self.h, i, i + 1);
        rotation.turn_columns(&mut self.basis, i, i + 1);
        self.h[(i + 1, i)] = 0.0;
        Some(())
    }
}
