//! Products and LU of small matrices, rounded in the order that R's OpenBLAS uses on AVX2.
//!
//! Courses print `solve(A) %*% A`, hat matrices and the inverses of designs. Whether a zero there
//! is exact or 1e-17 decides the format of its whole column, so the last bit shows.

use super::kernels::vectorised;
use nalgebra::{DMatrix, DMatrixView};
use std::ops::Range;

/// Adds `left` times `right` to `product`, each element by one chain of fused steps.
pub fn add_product(product: &mut DMatrix<f64>, left: &[f64], right: DMatrixView<f64>) {
    let (rows, product) = (product.nrows(), product.as_mut_slice());
    vectorised(
        #[inline(always)]
        // With the height a constant, a short column's sums stay in registers.
        || match rows {
            2 => add_by_columns(2, product, left, right),
            3 => add_by_columns(3, product, left, right),
            4 => add_by_columns(4, product, left, right),
            _ => add_by_columns(rows, product, left, right),
        },
    );
}

#[inline(always)]
fn add_by_columns(rows: usize, product: &mut [f64], left: &[f64], right: DMatrixView<f64>) {
    for (j, sums) in product.chunks_exact_mut(rows).enumerate() {
        for (k, column) in left.chunks_exact(rows).enumerate() {
            let factor = right[(k, j)];
            for i in 0..rows {
                sums[i] = column[i].mul_add(factor, sums[i]);
            }
        }
    }
}

/// `0..length` in runs of 4, then perhaps one of 2 and one of 1.
fn runs(length: usize) -> impl DoubleEndedIterator<Item = Range<usize>> {
    let (fours, twos) = (length & !3, length & !1);
    let whole = (0..fours / 4).map(|run| 4 * run..4 * run + 4);
    whole.chain([fours..twos, twos..length]).filter(|run| !run.is_empty())
}

/// A run's share of the product of a row and `x`.
#[inline(always)]
fn run_total(row: impl Fn(usize) -> f64, x: &[f64], run: Range<usize>) -> f64 {
    let (k, term) = (run.start, |k: usize| row(k) * x[k]);
    match run.len() {
        4 => row(k + 2).mul_add(x[k + 2], term(k)) + row(k + 3).mul_add(x[k + 3], term(k + 1)),
        2 => term(k) + term(k + 1),
        _ => term(k),
    }
}

/// Sets `product` to `left` times the vector `x`.
pub fn times_vector(product: &mut [f64], left: &[f64], x: &[f64]) {
    let (rows, length) = (product.len(), x.len());
    // Rows that are left over from the fours add this many terms at a time.
    let group = [1, 4, 2, 2].get(rows).copied().unwrap_or(1);
    vectorised(
        #[inline(always)]
        || {
            for (i, sum) in product.iter_mut().enumerate() {
                let row = |k: usize| left[k * rows + i];
                let add = |sum: f64, k: usize| sum + row(k) * x[k];
                *sum = 0.0;
                if i < rows & !3 {
                    for run in runs(length) {
                        *sum += run_total(row, x, run);
                    }
                } else {
                    (0..length & !3)
                        .step_by(group)
                        .for_each(|k| *sum += (k..k + group).fold(0.0, add));
                    *sum = (length & !3..length).fold(*sum, add);
                }
            }
        },
    );
}

pub struct SmallLu {
    /// U, and L below the diagonal.
    pub factors: DMatrix<f64>,
    /// The row that each row was exchanged with, in turn.
    exchanges: Vec<usize>,
}

impl SmallLu {
    /// Works on one column at a time, from those to its left.
    pub fn new(mut factors: DMatrix<f64>) -> Self {
        let n = factors.nrows();
        let mut exchanges = Vec::with_capacity(n);
        for j in 0..n {
            let (done, later) = factors.as_mut_slice().split_at_mut(j * n);
            let column = &mut later[..n];
            vectorised(
                #[inline(always)]
                || eliminate(done, column, j),
            );
            let larger =
                |best: usize, i: usize| if column[i].abs() > column[best].abs() { i } else { best };
            let row = (j..n).fold(j, larger);
            factors.swap_rows(j, row);
            exchanges.push(row);
            let pivot = factors[(j, j)];
            for x in &mut factors.as_mut_slice()[j * n..][j + 1..n] {
                if pivot.is_normal() {
                    *x *= pivot.recip();
                } else if pivot != 0.0 {
                    *x /= pivot;
                }
            }
        }
        Self { factors, exchanges }
    }

    pub fn swaps(&self) -> usize {
        self.exchanges.iter().enumerate().filter(|(j, row)| j != *row).count()
    }

    /// Replaces `b` by A⁻¹b.
    pub fn solve(&self, b: &mut DMatrix<f64>) {
        let (n, is_alone) = (self.exchanges.len(), b.ncols() == 1);
        let column = |k: usize| &self.factors.as_slice()[k * n..][..n];
        for x in b.as_mut_slice().chunks_mut(n.max(1)) {
            self.exchanges.iter().enumerate().for_each(|(j, &row)| x.swap(j, row));
            if is_alone {
                (0..n).for_each(|k| (k + 1..n).for_each(|i| x[i] -= x[k] * column(k)[i]));
                for k in (0..n).rev() {
                    x[k] /= column(k)[k];
                    (0..k).for_each(|i| x[i] -= x[k] * column(k)[i]);
                }
                continue;
            }
            vectorised(
                #[inline(always)]
                || {
                    for run in runs(n) {
                        subtract_known(self.factors.as_slice(), x, run.clone(), 0..run.start);
                        for k in run.clone() {
                            (k + 1..run.end).for_each(|i| x[i] -= x[k] * column(k)[i]);
                        }
                    }
                    for run in runs(n).rev() {
                        subtract_known(self.factors.as_slice(), x, run.clone(), run.end..n);
                        for k in run.clone().rev() {
                            x[k] *= column(k)[k].recip();
                            (run.start..k).for_each(|i| x[i] -= x[k] * column(k)[i]);
                        }
                    }
                },
            );
        }
    }
}

/// Takes from the `rows` of `x` what its `known` elements contribute.
#[inline(always)]
fn subtract_known(factors: &[f64], x: &mut [f64], rows: Range<usize>, known: Range<usize>) {
    for i in rows {
        let mut sum = 0.0;
        for k in known.clone() {
            sum = factors[k * x.len() + i].mul_add(x[k], sum);
        }
        x[i] -= sum;
    }
}

/// Applies to column `j` the eliminations that are stored in the columns that are `done`.
#[inline(always)]
fn eliminate(done: &[f64], x: &mut [f64], j: usize) {
    let n = x.len();
    let in_fours = j..j + ((n - j) & !3);
    for i in 1..n {
        let at = |k: usize| done[k * n + i];
        let term = |k: usize| at(k) * x[k];
        let mut rest = x[i];
        if i < j {
            let (mut even, mut odd) = (0.0, 0.0);
            for k in (0..i & !3).step_by(4) {
                (even, odd) = (even + (term(k) + term(k + 2)), odd + (term(k + 1) + term(k + 3)));
            }
            rest -= (i & !3..i).fold(even, |sum, k| sum + term(k)) + odd;
        } else if in_fours.contains(&i) {
            for run in runs(j) {
                rest -= run_total(at, x, run);
            }
        } else {
            rest -= (0..j).fold(0.0, |sum, k| sum + term(k));
        }
        x[i] = rest;
    }
}
