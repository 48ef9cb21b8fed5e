//! QR by Householder reflections, with R's rule for rank and in R's compact form.
//!
//! Columns keep their order. One that adds too little to those before it is moved to the end, so
//! it is the later of two dependent columns that gets no coefficient.

use super::bridge::{as_faer_mut, parallelism};
use super::kernels::{add_multiple, dot, norm, vectorised};
use faer::linalg::matmul::matmul;
use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::reborrow::Reborrow;
use faer::{Accum, Mat};
use nalgebra::{DMatrix, DMatrixView};
use std::cmp::Ordering;
use std::ops::Range;

/// Wide matrices are reduced this many columns at a time, and the rest updated by products.
const PANEL: usize = 48;

pub struct Qr {
    /// R on and above the diagonal, and below it the reflections without their first elements.
    pub compact: DMatrix<f64>,
    /// The first element of each reflection, or 0 where there is none: R's `qraux`.
    pub heads: Vec<f64>,
    /// The original position of each column.
    pub pivot: Vec<usize>,
    pub rank: usize,
}

/// A column whose turn has come.
pub struct Candidate<'a> {
    pub original: usize,
    /// The length of its part outside the span of the columns that were kept.
    pub remainder: f64,
    /// How many were kept. They are the first columns of `reduced`, and this one is the next.
    pub kept: usize,
    pub reduced: &'a DMatrix<f64>,
    pub pivot: &'a [usize],
}

impl Qr {
    /// R's `qr`: a column is set aside if its remainder is under `tolerance` times its length.
    pub fn new(matrix: DMatrix<f64>, tolerance: f64) -> Self {
        let lengths: Vec<f64> = matrix.as_slice().chunks(matrix.nrows().max(1)).map(norm).collect();
        let columns = matrix.ncols();
        Self::keeping(matrix, columns, &mut |column| {
            let length = lengths[column.original];
            column.remainder >= tolerance * if length == 0.0 { 1.0 } else { length }
        })
    }

    /// The decomposition with no column moved.
    pub fn in_order(matrix: DMatrix<f64>) -> Self {
        Self::keeping(matrix, 0, &mut |_| true)
    }

    /// Asks `keep` about each of the first `candidates` columns. One that it refuses goes to the
    /// end of those, before any others. It may be asked twice about one that it keeps.
    pub fn keeping(
        matrix: DMatrix<f64>,
        candidates: usize,
        keep: &mut dyn FnMut(&Candidate) -> bool,
    ) -> Self {
        Self::in_steps(matrix, usize::MAX, candidates, keep)
    }

    /// The first `rows` rows of R, which need no more reflections than that.
    pub fn top_of_triangle(matrix: DMatrix<f64>, rows: usize) -> DMatrix<f64> {
        let rows = rows.min(matrix.nrows());
        Self::in_steps(matrix, rows, 0, &mut |_| true).triangle(rows)
    }

    fn in_steps(
        matrix: DMatrix<f64>,
        most_steps: usize,
        candidates: usize,
        keep: &mut dyn FnMut(&Candidate) -> bool,
    ) -> Self {
        let (rows, columns) = matrix.shape();
        let mut qr = Self {
            compact: matrix,
            heads: vec![0.0; columns],
            pivot: (0..columns).collect(),
            rank: candidates,
        };
        let (mut next, steps) = (0, rows.min(columns).min(most_steps));
        while next < steps {
            let (start, panel_end) =
                (next, if columns - next <= 2 * PANEL { columns } else { steps.min(next + PANEL) });
            let mut refused = false;
            while next < panel_end.min(steps) && !refused {
                let candidate = qr.candidate(next);
                refused = next < qr.rank && !keep(&candidate);
                if !refused {
                    qr.reflect(next, candidate.remainder, panel_end);
                    next += 1;
                }
            }
            qr.update_beyond(start..next, panel_end);
            if refused {
                // A wide matrix has long runs of refused columns, and each run moves at once.
                let count =
                    (next + 1..qr.rank).take_while(|&j| !qr.would_keep(j, next, keep)).count() + 1;
                qr.compact.as_mut_slice()[next * rows..candidates * rows].rotate_left(count * rows);
                qr.pivot[next..candidates].rotate_left(count);
                qr.rank -= count;
            }
        }
        // The last row needs no reflection. R leaves each column's remainder in its place.
        for j in rows.saturating_sub(1)..if rows > 0 { columns } else { 0 } {
            qr.heads[j] = qr.compact[(rows - 1, j)].abs();
        }
        qr.rank = qr.rank.min(rows);
        qr
    }

    fn candidate(&self, next: usize) -> Candidate<'_> {
        let rows = self.compact.nrows();
        Candidate {
            original: self.pivot[next],
            remainder: norm(&self.compact.as_slice()[next * rows..][next..rows]),
            kept: next,
            reduced: &self.compact,
            pivot: &self.pivot,
        }
    }

    /// What `keep` would say if column `j` were the `next`.
    fn would_keep(
        &mut self,
        j: usize,
        next: usize,
        keep: &mut dyn FnMut(&Candidate) -> bool,
    ) -> bool {
        let swap = |qr: &mut Self| {
            qr.compact.swap_columns(j, next);
            qr.pivot.swap(j, next);
        };
        swap(self);
        let answer = keep(&self.candidate(next));
        swap(self);
        answer
    }

    /// Clears column `k` below the diagonal, and reflects the columns up to `end` with it.
    fn reflect(&mut self, k: usize, length: f64, end: usize) {
        let rows = self.compact.nrows();
        if length == 0.0 || k + 1 == rows {
            return;
        }
        let (column, later) = self.compact.as_mut_slice()[k * rows..end * rows].split_at_mut(rows);
        let reflection = &mut column[k..];
        let signed_length = if reflection[0] < 0.0 { -length } else { length };
        vectorised(
            #[inline(always)]
            || {
                reflection.iter_mut().for_each(|x| *x /= signed_length);
                reflection[0] += 1.0;
                for other in later.chunks_exact_mut(rows) {
                    let along = dot(reflection, &other[k..]) / reflection[0];
                    add_multiple(&mut other[k..], -along, reflection);
                }
            },
        );
        self.heads[k] = std::mem::replace(&mut reflection[0], -signed_length);
    }

    /// Applies a panel's reflections to the columns from `first` on, all at once.
    fn update_beyond(&mut self, panel: Range<usize>, first: usize) {
        let (rows, columns) = self.compact.shape();
        if panel.is_empty() || first == columns {
            return;
        }
        let reflections = Mat::from_fn(rows - panel.start, panel.len(), |i, j| {
            let (i, j) = (panel.start + i, panel.start + j);
            match i.cmp(&j) {
                Ordering::Greater if self.heads[j] != 0.0 => self.compact[(i, j)],
                Ordering::Equal => self.heads[j],
                _ => 0.0,
            }
        });
        let threads = parallelism(reflections.nrows() * panel.len() * (columns - first));
        let mut overlaps = Mat::zeros(panel.len(), panel.len());
        matmul(&mut overlaps, Accum::Replace, reflections.transpose(), &reflections, 1.0, threads);
        for (j, &head) in self.heads[panel.clone()].iter().enumerate() {
            overlaps[(j, j)] = if head == 0.0 { 1.0 } else { head };
        }
        let rest = as_faer_mut(&mut self.compact).submatrix_mut(
            panel.start,
            first,
            rows - panel.start,
            columns - first,
        );
        let mut along = Mat::zeros(panel.len(), rest.ncols());
        matmul(&mut along, Accum::Replace, reflections.transpose(), rest.rb(), 1.0, threads);
        solve_lower_triangular_in_place(overlaps.as_ref(), along.as_mut(), threads);
        matmul(rest, Accum::Add, &reflections, &along, -1.0, threads);
    }

    /// The first `rows` rows of R.
    pub fn triangle(&self, rows: usize) -> DMatrix<f64> {
        upper_triangle(self.compact.as_view(), rows)
    }

    pub fn reflections(&self) -> Reflections<'_> {
        Reflections {
            compact: self.compact.as_slice(),
            rows: self.compact.nrows(),
            heads: &self.heads[..self.rank],
        }
    }
}

/// The first `rows` rows of `compact`, with zeros below the diagonal.
pub fn upper_triangle(compact: DMatrixView<f64>, rows: usize) -> DMatrix<f64> {
    DMatrix::from_fn(rows, compact.ncols(), |i, j| if i <= j { compact[(i, j)] } else { 0.0 })
}

/// The orthogonal factor Q, as the reflections of a compact form.
#[derive(Clone, Copy)]
pub struct Reflections<'a> {
    pub compact: &'a [f64],
    pub rows: usize,
    pub heads: &'a [f64],
}

impl Reflections<'_> {
    /// Replaces `y` by Q'y, or by Qy if not `transposed`.
    pub fn apply(&self, y: &mut [f64], transposed: bool) {
        let count = self.heads.len().min(self.rows.saturating_sub(1));
        vectorised(
            #[inline(always)]
            || {
                for k in (0..count)
                    .map(|k| if transposed { k } else { count - 1 - k })
                    .filter(|&k| self.heads[k] != 0.0)
                {
                    let (head, tail) =
                        (self.heads[k], &self.compact[k * self.rows..][k + 1..self.rows]);
                    let along = y[k] + dot(tail, &y[k + 1..]) / head;
                    y[k] -= along * head;
                    add_multiple(&mut y[k + 1..], -along, tail);
                }
            },
        );
    }
}
