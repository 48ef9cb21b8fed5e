//! Decompositions that take the largest column first, and LINPACK's estimate of conditioning.

use super::kernels::{dot, norm};
use super::lu::one_norm;
use super::spectral::Reflection;
use super::triangular::Triangular;
use nalgebra::DMatrix;

pub struct Pivoted {
    pub factor: DMatrix<f64>,
    /// The original position of each column.
    pub pivot: Vec<usize>,
    pub rank: usize,
}

/// The first of `candidates` with the largest size.
fn largest(candidates: std::ops::Range<usize>, size: impl Fn(usize) -> f64) -> Option<usize> {
    candidates.map(|j| (j, size(j))).rev().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(j, _)| j)
}

/// The Cholesky factor of the matrix whose upper triangle `a` has. It stops at the first pivot
/// that is not above `tolerance`.
pub fn cholesky(mut a: DMatrix<f64>, tolerance: Option<f64>) -> Pivoted {
    let n = a.nrows();
    a.fill_lower_triangle_with_upper_triangle();
    let tolerance = tolerance.unwrap_or(n as f64 * f64::EPSILON / 2.0 * a.diagonal().max());
    let (mut pivot, mut rank): (Vec<usize>, _) = ((0..n).collect(), 0);
    let overlap = |a: &DMatrix<f64>, k: usize, i: usize, j: usize| {
        a[(i, j)] - dot(&a.as_slice()[i * n..][..k], &a.as_slice()[j * n..][..k])
    };
    while let Some(next) = largest(rank..n, |j| overlap(&a, rank, j, j)) {
        let (k, square) = (rank, overlap(&a, rank, next, next));
        if square <= tolerance || square.is_nan() {
            a[(k, k)] = square;
            break;
        }
        a.swap_columns(k, next);
        a.swap_rows(k, next);
        pivot.swap(k, next);
        a[(k, k)] = square.sqrt();
        (k + 1..n).for_each(|j| a[(k, j)] = overlap(&a, k, k, j) / a[(k, k)]);
        rank += 1;
    }
    a.fill_lower_triangle(0.0, 1);
    Pivoted { factor: a, pivot, rank }
}

/// Businger and Golub's QR. Below the diagonal are the reflections I - scale v v' without the
/// leading 1 of v. Their scales come second.
pub fn qr(mut a: DMatrix<f64>) -> (Pivoted, Vec<f64>) {
    let (rows, columns) = a.shape();
    let (mut pivot, mut scales): (Vec<usize>, _) = ((0..columns).collect(), Vec::new());
    for k in 0..rows.min(columns) {
        let next = largest(k..columns, |j| norm(&a.as_slice()[j * rows..][k..rows])).unwrap_or(k);
        a.swap_columns(k, next);
        pivot.swap(k, next);
        let Reflection { tail, scale, .. } = Reflection::clear_column(&mut a, k, k);
        a.as_mut_slice()[k * rows + k + 1..][..tail.len()].copy_from_slice(&tail);
        scales.push(scale);
    }
    (Pivoted { factor: a, pivot, rank: scales.len() }, scales)
}

/// The condition number of an upper triangle in the one-norm, as Cline, Moler, Stewart and
/// Wilkinson (1979) estimate it: solve T'y = ±1 with the signs that make y grow, then Tz = y.
pub fn estimated_condition(t: &DMatrix<f64>) -> f64 {
    let (n, triangle) = (t.ncols(), Triangular::upper(t, t.ncols()));
    if triangle.zero_pivot().is_some() {
        return f64::INFINITY;
    }
    let (mut y, mut sign) = (DMatrix::<f64>::zeros(n, 1), 1.0);
    for k in 0..n {
        sign = if y[k] == 0.0 { sign } else { -y[k].signum() };
        let growth = |step: f64| {
            let later = (k + 1..n).map(|j| (y[j] + step / t[(k, k)] * t[(k, j)]).abs());
            step.abs() + later.sum::<f64>()
        };
        let (usual, other) = (sign - y[k], -sign - y[k]);
        y[k] = if growth(usual) < growth(other) { other } else { usual } / t[(k, k)];
        (k + 1..n).for_each(|j| y[j] += y[k] * t[(k, j)]);
    }
    y /= one_norm(y.as_view());
    triangle.solve(&mut y, false);
    one_norm(t.as_view()) * one_norm(y.as_view())
}
