//! Square systems, inverses and determinants, by LU with partial pivoting.

use super::bridge::{as_faer, as_faer_mut, from_faer};
use faer::linalg::solvers::{DenseSolveCore, PartialPivLu, Solve};
use nalgebra::{DMatrix, DMatrixView, Dyn};

/// From this order on, faer is the quicker.
const LARGE: usize = 24;

pub enum Lu {
    Small(nalgebra::LU<f64, Dyn, Dyn>),
    Large(PartialPivLu<f64>),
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
            Self::Small(a.clone_owned().lu())
        } else {
            Self::Large(PartialPivLu::new(as_faer(a)))
        }
    }

    fn order(&self) -> usize {
        match self {
            Self::Small(lu) => lu.lu_internal().nrows(),
            Self::Large(lu) => lu.U().nrows(),
        }
    }

    fn pivots(&self) -> impl Iterator<Item = f64> {
        (0..self.order()).map(|k| match self {
            Self::Small(lu) => lu.lu_internal()[(k, k)],
            Self::Large(lu) => lu.U()[(k, k)],
        })
    }

    /// The logarithm of the determinant's magnitude, and whether the determinant is negative.
    pub fn log_determinant(&self) -> (f64, bool) {
        if self.pivots().any(|pivot| pivot == 0.0) {
            return (f64::NEG_INFINITY, false);
        }
        let swaps_are_odd = match self {
            Self::Small(lu) => lu.p().determinant::<f64>() < 0.0,
            Self::Large(lu) => is_odd(lu.P().arrays().0.to_vec()),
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
                lu.solve_in_place(as_faer_mut(&mut b));
                (b, estimated_inverse_norm(lu))
            }
            (Self::Small(lu), Some(mut b)) => {
                lu.solve_mut(&mut b);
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
            Self::Large(lu) => from_faer(lu.inverse().as_ref()),
            Self::Small(lu) => {
                let mut inverse = DMatrix::identity(self.order(), self.order());
                lu.solve_mut(&mut inverse);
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
/// columns are brought to one size, since units of measurement should not decide that.
pub fn solve(
    a: DMatrixView<f64>,
    b: Option<DMatrixView<f64>>,
    tolerance: f64,
) -> Result<DMatrix<f64>, Singular> {
    let (solution, reciprocal) = Lu::new(a).solve(a, b.map(|b| b.clone_owned()))?;
    if reciprocal >= tolerance || reciprocal.is_nan() {
        return Ok(solution);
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
fn estimated_inverse_norm(lu: &PartialPivLu<f64>) -> f64 {
    const ROUNDS: usize = 4;
    let n = lu.U().nrows();
    let (mut probe, mut estimate) = (DMatrix::from_element(n, 1, 1.0 / n as f64), 0.0);
    for _ in 0..ROUNDS {
        lu.solve_in_place(as_faer_mut(&mut probe));
        estimate = one_norm(probe.as_view()).max(estimate);
        probe.apply(|x| *x = x.signum());
        lu.solve_transpose_in_place(as_faer_mut(&mut probe));
        let steepest = probe.column(0).iamax();
        probe = DMatrix::from_fn(n, 1, |i, _| f64::from(i == steepest));
    }
    estimate
}

fn is_odd(mut permutation: Vec<usize>) -> bool {
    let mut odd = false;
    for i in 0..permutation.len() {
        while permutation[i] != i {
            let home = permutation[i];
            permutation.swap(i, home);
            odd = !odd;
        }
    }
    odd
}
