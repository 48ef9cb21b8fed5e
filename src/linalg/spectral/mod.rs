//! Eigenvalues and singular values, with their vectors.
//!
//! A vector's sign is arbitrary, and R's follows from the steps that LAPACK takes. So small
//! matrices go through the same algorithms, with the thresholds and conventions of LAPACK (by the
//! Universities of Tennessee, California at Berkeley and Colorado at Denver). faer does the large
//! ones.

mod bidiagonal;
mod reflection;
mod schur;
mod singular;
mod symmetric;

pub(super) use reflection::Reflection;

use super::bridge::{as_faer, as_faer_mut, parallelism};
use faer::diag::{DiagMut, DiagRef};
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::{self, ComputeEigenvectors, tridiag};
use faer::linalg::svd::{self, ComputeSvdVectors};
use faer::linalg::{householder, qr};
use faer::{Conj, Mat};
use nalgebra::{Complex, DMatrix, DMatrixView};

/// Elements closer than this, relatively, differ only by rounding.
const TIE: f64 = 1e-9;
/// Past this order, LAPACK finds singular vectors by divide and conquer.
const SMALL: usize = 25;

#[derive(Debug)]
pub enum SpectralError {
    NoConvergence,
}

pub struct Eigen {
    pub values: Vec<f64>,
    pub vectors: Option<DMatrix<f64>>,
}

/// The power of two that brings `largest` to between 1 and 2. Each matrix is divided by it first:
/// the iterations judge what is negligible against 1, and squares must neither overflow nor vanish.
/// A power of two rounds nothing.
fn unit_of(largest: f64) -> f64 {
    if largest.is_finite() {
        largest.max(f64::MIN_POSITIVE).log2().floor().min(1023.0).exp2()
    } else {
        1.0
    }
}

fn unit_of_lower_triangle(a: DMatrixView<f64>) -> f64 {
    unit_of((0..a.ncols()).map(|j| a.view_range(j.., j).amax()).fold(0.0, f64::max))
}

fn rescale(values: &mut [f64], factor: f64) {
    values.iter_mut().for_each(|value| *value *= factor);
}

/// The eigenvalues, largest first, of the symmetric matrix whose lower triangle `a` has.
pub fn symmetric_eigen(a: DMatrixView<f64>, with_vectors: bool) -> Result<Eigen, SpectralError> {
    if !with_vectors || a.nrows() > SMALL {
        return large_symmetric_eigen(a, with_vectors);
    }
    let unit = unit_of_lower_triangle(a);
    let mut found = symmetric::decompose(a / unit)?;
    rescale(&mut found.values, unit);
    Ok(found)
}

/// The matrix is first reflected into tridiagonal form. There, each eigenvector's largest
/// element is positive, as a twisted factorisation leaves it.
fn large_symmetric_eigen(a: DMatrixView<f64>, with_vectors: bool) -> Result<Eigen, SpectralError> {
    let n = a.nrows();
    let threads = parallelism(n * n * n / 8);
    let wanted = if with_vectors { ComputeEigenvectors::Yes } else { ComputeEigenvectors::No };
    let mut scratch = MemBuffer::new(evd::self_adjoint_evd_scratch::<f64>(
        n,
        wanted,
        threads,
        Default::default(),
    ));
    let stack = MemStack::new(&mut scratch);

    let unit = unit_of_lower_triangle(a);
    let mut reduced = Mat::zeros(n, n);
    reduced.copy_from_triangular_lower(as_faer(a));
    (0..n).for_each(|j| rescale(&mut reduced.col_as_slice_mut(j)[j..], unit.recip()));
    let mut factors =
        Mat::zeros(qr::no_pivoting::factor::recommended_block_size::<f64>(n, n), n - 1);
    tridiag::tridiag_in_place(
        reduced.as_mut(),
        factors.as_mut(),
        threads,
        stack,
        Default::default(),
    );
    let diagonal: Vec<f64> = (0..n).map(|i| reduced[(i, i)]).collect();
    let below: Vec<f64> = (1..n).map(|i| reduced[(i, i - 1)]).chain([0.0]).collect();

    let (mut values, mut vectors) = (vec![0.0; n], with_vectors.then(|| DMatrix::zeros(n, n)));
    let (diagonal, below, found) = (
        DiagRef::from_slice(&diagonal),
        DiagRef::from_slice(&below),
        DiagMut::from_slice_mut(&mut values),
    );
    evd::tridiagonal_self_adjoint_evd(
        diagonal,
        below,
        found,
        vectors.as_mut().map(as_faer_mut),
        threads,
        stack,
        Default::default(),
    )
    .map_err(|_| SpectralError::NoConvergence)?;
    values.reverse();
    rescale(&mut values, unit);
    if let Some(vectors) = &mut vectors {
        (0..n / 2).for_each(|j| vectors.swap_columns(j, n - 1 - j));
        for mut vector in vectors.column_iter_mut() {
            let largest = vector.amax();
            if vector.iter().rfind(|x| x.abs() >= (1.0 - TIE) * largest).is_some_and(|&x| x < 0.0) {
                vector.neg_mut();
            }
        }
        let (reflections, below_first) =
            (reduced.submatrix(1, 0, n - 1, n - 1), as_faer_mut(vectors).subrows_mut(1, n - 1));
        householder::apply_block_householder_sequence_on_the_left_in_place_with_conj(
            reflections,
            factors.as_ref(),
            Conj::No,
            below_first,
            threads,
            stack,
        );
    }
    Ok(Eigen { values, vectors })
}

pub enum Spectrum {
    Real(Eigen),
    Complex { values: Vec<Complex<f64>>, vectors: DMatrix<Complex<f64>> },
}

/// The eigenvalues of any square matrix, largest in magnitude first.
pub fn general_eigen(a: DMatrixView<f64>) -> Result<Spectrum, SpectralError> {
    let (n, unit) = (a.nrows(), unit_of(a.amax()));
    let a = a / unit;
    if let Some((values, vectors)) = (n <= SMALL).then(|| schur::decompose(a.clone())).flatten() {
        return Ok(real_spectrum(&values, &vectors, unit));
    }
    // Its many small products repay threads only from an order of about 600.
    faer::set_global_parallelism(parallelism(n.pow(3) / 200));
    let found = faer::linalg::solvers::Eigen::new_from_real(as_faer(a.as_view()))
        .map_err(|_| SpectralError::NoConvergence)?;
    let values: Vec<_> =
        found.S().column_vector().iter().map(|z| Complex::new(z.re, z.im)).collect();
    let element = |i: usize, j: usize| Complex::new(found.U()[(i, j)].re, found.U()[(i, j)].im);
    if values.iter().any(|value| value.im.abs() > 10.0 * f64::EPSILON * value.re.abs()) {
        return Ok(complex_spectrum(&values, &DMatrix::from_fn(n, n, element), unit));
    }
    // Each eigenvector's last element that is not zero is made positive.
    let mut vectors = DMatrix::from_fn(n, n, |i, j| element(i, j).re);
    for mut vector in vectors.column_iter_mut() {
        let length = vector.norm();
        if vector.iter().rfind(|x| x.abs() > TIE * length).is_some_and(|&x| x < 0.0) {
            vector.neg_mut();
        }
    }
    Ok(real_spectrum(&Vec::from_iter(values.iter().map(|value| value.re)), &vectors, unit))
}

fn real_spectrum(values: &[f64], vectors: &DMatrix<f64>, unit: f64) -> Spectrum {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&i, &j| values[j].abs().total_cmp(&values[i].abs()));
    let mut vectors = vectors.select_columns(&order);
    for mut vector in vectors.column_iter_mut() {
        vector.normalize_mut();
    }
    let values = order.iter().map(|&i| values[i] * unit).collect();
    Spectrum::Real(Eigen { values, vectors: Some(vectors) })
}

/// Of a conjugate pair, the value above the real axis is first. Each vector has length 1, and its
/// largest element is real and positive.
fn complex_spectrum(
    values: &[Complex<f64>],
    vectors: &DMatrix<Complex<f64>>,
    unit: f64,
) -> Spectrum {
    let size = |z: &Complex<f64>| z.re.hypot(z.im);
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&i, &j| {
        let (a, b) = (&values[i], &values[j]);
        size(b).total_cmp(&size(a)).then(a.re.total_cmp(&b.re)).then(b.im.total_cmp(&a.im))
    });
    let mut vectors = vectors.select_columns(&order);
    for mut vector in vectors.column_iter_mut() {
        let largest = vector.iter().map(size).fold(0.0, f64::max);
        let lead = vector.iter().position(|z| size(z) >= (1.0 - TIE) * largest).unwrap_or(0);
        let turn = vector[lead].conj() / (size(&vector[lead]) * vector.norm());
        vector *= turn;
        vector[lead].im = 0.0;
    }
    Spectrum::Complex { values: order.iter().map(|&i| values[i] * unit).collect(), vectors }
}

pub struct Svd {
    pub values: Vec<f64>,
    pub u: DMatrix<f64>,
    pub v: DMatrix<f64>,
}

/// The singular values, largest first, and at least `left` and `right` of their vectors.
pub fn singular_values(
    a: DMatrixView<f64>,
    left: usize,
    right: usize,
) -> Result<Svd, SpectralError> {
    let (least, unit) = (a.nrows().min(a.ncols()), unit_of(as_faer(a).norm_max()));
    let mut found = if (1..=SMALL).contains(&least) && left + right > 0 {
        let count = |wanted: usize| if wanted == 0 { 0 } else { wanted.max(least) };
        singular::decompose(a / unit, count(left), count(right))?
    } else if (1e-30..1e30).contains(&unit) {
        // faer scales the bidiagonal form itself, and nothing overflows before it: spare the copy.
        return large_singular_values(a, left, right);
    } else {
        large_singular_values((a / unit).as_view(), left, right)?
    };
    rescale(&mut found.values, unit);
    Ok(found)
}

/// Each right vector's first element that is not zero is negative.
fn large_singular_values(
    a: DMatrixView<f64>,
    left: usize,
    right: usize,
) -> Result<Svd, SpectralError> {
    let ((rows, columns), least) = (a.shape(), a.nrows().min(a.ncols()));
    let plan = |wanted: usize, side: usize| match wanted {
        0 => (ComputeSvdVectors::No, DMatrix::zeros(side, 0)),
        _ if wanted <= least => (ComputeSvdVectors::Thin, DMatrix::zeros(side, least)),
        _ => (ComputeSvdVectors::Full, DMatrix::zeros(side, side)),
    };
    // The right vectors decide the signs of the left ones.
    let ((find_u, mut u), (find_v, mut v)) =
        (plan(left, rows), plan(right.max(left.min(1)), columns));
    let (mut values, threads) = (vec![0.0; least], parallelism(rows * columns * least / 4));
    let mut scratch = MemBuffer::new(svd::svd_scratch::<f64>(
        rows,
        columns,
        find_u,
        find_v,
        threads,
        Default::default(),
    ));
    let (u_place, v_place) = (
        (!u.is_empty()).then(|| as_faer_mut(&mut u)),
        (!v.is_empty()).then(|| as_faer_mut(&mut v)),
    );
    svd::svd(
        as_faer(a),
        DiagMut::from_slice_mut(&mut values),
        u_place,
        v_place,
        threads,
        MemStack::new(&mut scratch),
        Default::default(),
    )
    .map_err(|_| SpectralError::NoConvergence)?;
    for (j, mut vector) in v.column_iter_mut().enumerate() {
        if vector.iter().find(|x| x.abs() > TIE).is_some_and(|&x| x > 0.0) {
            vector.neg_mut();
            if j < least.min(u.ncols()) {
                u.column_mut(j).neg_mut();
            }
        }
    }
    Ok(Svd { values, u, v })
}
