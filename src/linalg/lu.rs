//! Square systems, inverses and determinants, by LU with partial pivoting.

use super::bridge::{as_faer, as_faer_mut, copy_of, parallelism};
use super::small::SmallLu;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::lu::partial_pivoting::{factor, inverse, solve as solving};
use faer::perm::PermRef;
use nalgebra::{DMatrix, DMatrixView};

/// From this order on, faer is the quicker.
const LARGE: usize = 24;

pub enum Lu {
    Small(SmallLu),
    Large(LargeLu),
}

/// faer's own type for this would copy each triangle, and use all threads at any size.
pub struct LargeLu {
    /// U, and L below the diagonal.
    factors: DMatrix<f64>,
    permutation: Vec<usize>,
    inverse_permutation: Vec<usize>,
    swaps: usize,
}

impl LargeLu {
    fn new(mut factors: DMatrix<f64>) -> Self {
        let n = factors.nrows();
        let (mut permutation, mut inverse_permutation) = (vec![0; n], vec![0; n]);
        let (threads, settings) = (parallelism(n * n * n / 8), Default::default());
        let mut scratch =
            MemBuffer::new(factor::lu_in_place_scratch::<usize, f64>(n, n, threads, settings));
        let (done, _) = factor::lu_in_place(
            as_faer_mut(&mut factors),
            &mut permutation,
            &mut inverse_permutation,
            threads,
            MemStack::new(&mut scratch),
            settings,
        );
        Self { factors, permutation, inverse_permutation, swaps: done.transposition_count }
    }

    fn rows(&self) -> PermRef<'_, usize> {
        PermRef::new_checked(&self.permutation, &self.inverse_permutation, self.factors.nrows())
    }

    /// Replaces `b` by A⁻¹b, or by A⁻ᵀb if `transposed`.
    fn solve(&self, b: &mut DMatrix<f64>, transposed: bool) {
        let (factors, threads) =
            (as_faer(self.factors.as_view()), parallelism(b.len() * b.nrows()));
        let mut scratch = MemBuffer::new(solving::solve_in_place_scratch::<usize, f64>(
            b.nrows(),
            b.ncols(),
            threads,
        ));
        let solve =
            if transposed { solving::solve_transpose_in_place } else { solving::solve_in_place };
        solve(factors, factors, self.rows(), as_faer_mut(b), threads, MemStack::new(&mut scratch));
    }

    fn inverse(&self) -> DMatrix<f64> {
        let (n, factors) = (self.factors.nrows(), as_faer(self.factors.as_view()));
        let (mut inverse, threads) =
            (DMatrix::from_vec(n, n, vec![0.0; n * n]), parallelism(n * n * n / 4));
        let mut scratch = MemBuffer::new(inverse::inverse_scratch::<usize, f64>(n, threads));
        inverse::inverse(
            as_faer_mut(&mut inverse),
            factors,
            factors,
            self.rows(),
            threads,
            MemStack::new(&mut scratch),
        );
        inverse
    }
}

#[derive(Debug)]
pub enum Singular {
    /// This pivot, counted from 1, is zero.
    Exactly(usize),
    /// The reciprocal of the condition number is this small.
    Nearly(f64),
}

/// The largest sum of magnitudes in a column.
pub fn one_norm(matrix: DMatrixView<f64>) -> f64 {
    matrix
        .column_iter()
        .map(|column| column.iter().map(|x| x.abs()).sum())
        .fold(0.0, |largest, sum: f64| if sum > largest || sum.is_nan() { sum } else { largest })
}

impl Lu {
    pub fn new(a: DMatrixView<f64>) -> Self {
        if a.nrows() < LARGE {
            Self::Small(SmallLu::new(a.clone_owned()))
        } else {
            Self::Large(LargeLu::new(copy_of(a)))
        }
    }

    fn pivots(&self) -> impl Iterator<Item = f64> {
        let (Self::Small(SmallLu { factors, .. }) | Self::Large(LargeLu { factors, .. })) = self;
        (0..factors.nrows()).map(|k| factors[(k, k)])
    }

    /// The logarithm of the determinant's magnitude, and whether the determinant is negative.
    pub fn log_determinant(&self) -> (f64, bool) {
        if self.pivots().any(|pivot| pivot == 0.0) {
            return (f64::NEG_INFINITY, false);
        }
        let swaps_are_odd = match self {
            Self::Small(lu) => lu.swaps() % 2 == 1,
            Self::Large(lu) => lu.swaps % 2 == 1,
        };
        (
            self.pivots().map(|pivot| pivot.abs().ln()).sum(),
            self.pivots().fold(swaps_are_odd, |negative, pivot| negative != (pivot < 0.0)),
        )
    }

    /// A⁻¹b, or A⁻¹ if there is no `b`, with the reciprocal of A's condition number.
    fn solve(
        &self,
        a: DMatrixView<f64>,
        b: Option<DMatrix<f64>>,
    ) -> Result<(DMatrix<f64>, f64), Singular> {
        if let Some(k) = self.pivots().position(|pivot| pivot == 0.0) {
            return Err(Singular::Exactly(k + 1));
        }
        let (solution, inverse_norm) = match (self, b) {
            (Self::Large(lu), Some(mut b)) => {
                lu.solve(&mut b, false);
                (b, estimated_inverse_norm(lu))
            }
            (Self::Small(lu), Some(mut b)) => {
                lu.solve(&mut b);
                (b, one_norm(self.inverse().as_view()))
            }
            (_, None) => {
                let inverse = self.inverse();
                let norm = one_norm(inverse.as_view());
                (inverse, norm)
            }
        };
        Ok((solution, 1.0 / (one_norm(a) * inverse_norm)))
    }

    fn inverse(&self) -> DMatrix<f64> {
        match self {
            Self::Large(lu) => lu.inverse(),
            Self::Small(lu) => {
                let mut inverse = DMatrix::identity(lu.factors.nrows(), lu.factors.ncols());
                lu.solve(&mut inverse);
                inverse
            }
        }
    }
}

/// The reciprocal of the condition number in the one-norm.
pub fn reciprocal_condition(a: DMatrixView<f64>) -> f64 {
    Lu::new(a)
        .solve(a, Some(DMatrix::zeros(a.nrows(), 1)))
        .map_or(0.0, |(_, reciprocal)| reciprocal)
}

/// Solves Ax = b, or inverts A. A matrix is called singular only if it is so after its rows and
/// columns are brought to one size, since units of measurement should not decide that, or if doing
/// so would magnify what may be rounding noise.
pub fn solve(
    a: DMatrixView<f64>,
    b: Option<DMatrixView<f64>>,
    tolerance: f64,
) -> Result<DMatrix<f64>, Singular> {
    let (solution, reciprocal) = Lu::new(a).solve(a, b.map(|b| b.clone_owned()))?;
    if reciprocal >= tolerance || reciprocal.is_nan() {
        return Ok(solution);
    }
    if has_line_of_noise(a) {
        return Err(Singular::Nearly(reciprocal));
    }
    let (scaled, rows, columns) = equilibrated(a);
    let scaled_b = b.map(|b| b.map_with_location(|i, _, x| x * rows[i]));
    match Lu::new(scaled.as_view()).solve(scaled.as_view(), scaled_b) {
        // Scaling can lift a singular matrix's rounding noise just over the line, hence the margin.
        Ok((x, reciprocal)) if reciprocal >= 8.0 * tolerance => {
            Ok(x.map_with_location(|i, j, x| {
                x * columns[i] * if b.is_some() { 1.0 } else { rows[j] }
            }))
        }
        _ => Err(Singular::Nearly(reciprocal)),
    }
}

/// Whether some row or column is small enough to be what cancellation left of the other elements,
/// or of larger numbers that the matrix does not show, as in `(x + 1e6) - x - 1e6`. The first row
/// of X'X for a cubic in the year is 1e-10 of the last, but is not small itself.
fn has_line_of_noise(a: DMatrixView<f64>) -> bool {
    let largest = a.amax();
    let noise = f64::max(1e-13 * largest, 1e-8 * largest.min(1.0));
    a.row_iter().any(|row| row.amax() <= noise) || a.column_iter().any(|it| it.amax() <= noise)
}

/// Ruiz's scaling, by powers of two so that it rounds nothing: the matrix, and the factors of its
/// rows and of its columns.
fn equilibrated(a: DMatrixView<f64>) -> (DMatrix<f64>, Vec<f64>, Vec<f64>) {
    const SWEEPS: usize = 12;
    let (mut scaled, mut rows, mut columns) =
        (a.clone_owned(), vec![1.0; a.nrows()], vec![1.0; a.ncols()]);
    let factor = |largest: f64| (-0.5 * largest.log2()).round().exp2();
    for _ in 0..SWEEPS {
        let by_row: Vec<f64> = scaled.row_iter().map(|row| factor(row.amax())).collect();
        let by_column: Vec<f64> =
            scaled.column_iter().map(|column| factor(column.amax())).collect();
        scaled = scaled.map_with_location(|i, j, x| x * by_row[i] * by_column[j]);
        rows.iter_mut()
            .zip(&by_row)
            .chain(columns.iter_mut().zip(&by_column))
            .for_each(|(total, step)| *total *= step);
    }
    (scaled, rows, columns)
}

/// Hager's estimate of the one-norm of A⁻¹, from a few solves.
fn estimated_inverse_norm(lu: &LargeLu) -> f64 {
    const ROUNDS: usize = 4;
    let n = lu.factors.nrows();
    let (mut probe, mut estimate) = (DMatrix::from_element(n, 1, 1.0 / n as f64), 0.0);
    for _ in 0..ROUNDS {
        lu.solve(&mut probe, false);
        estimate = one_norm(probe.as_view()).max(estimate);
        probe.apply(|x| *x = x.signum());
        lu.solve(&mut probe, true);
        let steepest = probe.column(0).iamax();
        probe = DMatrix::from_fn(n, 1, |i, _| f64::from(i == steepest));
    }
    estimate
}
