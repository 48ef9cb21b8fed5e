//! Eigenvalues, largest first, and unit eigenvectors of complex matrices.

use super::spectral::SpectralError;
use nalgebra::{Complex, DMatrix};

type Square = DMatrix<Complex<f64>>;

fn most_sweeps(x: &Square) -> usize {
    100 * x.nrows()
}

/// Reads the lower triangle. As in R, each vector's first element is real.
pub fn hermitian_eigen(x: Square) -> Result<(Vec<f64>, Square), SpectralError> {
    let sweeps = most_sweeps(&x);
    let mut found =
        x.try_symmetric_eigen(f64::EPSILON, sweeps).ok_or(SpectralError::NoConvergence)?;
    turn_real(&mut found.eigenvectors, |_| 0);
    Ok(sorted(found.eigenvalues.as_slice(), &found.eigenvectors, |value| value))
}

/// As in R, each vector's largest element is real.
pub fn general_eigen(x: Square) -> Result<(Vec<Complex<f64>>, Square), SpectralError> {
    let (order, sweeps, rounding) =
        (x.nrows(), most_sweeps(&x), (f64::EPSILON * x.norm()).max(1e-150));
    let (basis, triangle) =
        x.try_schur(f64::EPSILON, sweeps).ok_or(SpectralError::NoConvergence)?.unpack();
    let values = triangle.diagonal();
    let mut vectors = Square::identity(order, order);
    for j in 0..order {
        for i in (0..j).rev() {
            let known: Complex<f64> = (i + 1..=j).map(|k| triangle[(i, k)] * vectors[(k, j)]).sum();
            // A repeated value is moved by its rounding error, so that there is still a vector.
            let gap = Some(values[j] - values[i]).filter(|gap| gap.norm() > rounding);
            vectors[(i, j)] = known / gap.unwrap_or(rounding.into());
        }
    }
    let mut vectors = basis * vectors;
    turn_real(&mut vectors, |sizes| {
        sizes.iter().position(|size| sizes.iter().all(|other| other <= size)).unwrap_or(0)
    });
    Ok(sorted(values.as_slice(), &vectors, Complex::norm))
}

/// Scales each vector to length 1, with one element positive. `choose` picks it from their sizes.
fn turn_real(vectors: &mut Square, choose: impl Fn(&[f64]) -> usize) {
    for mut vector in vectors.column_iter_mut() {
        let chosen = choose(vector.map(Complex::norm).as_slice());
        let factor = Complex::from_polar(1.0 / vector.norm(), -vector[chosen].arg());
        vector *= factor;
        vector[chosen].im = 0.0;
    }
}

fn sorted<T: Copy>(values: &[T], vectors: &Square, size: impl Fn(T) -> f64) -> (Vec<T>, Square) {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&i, &j| size(values[j]).total_cmp(&size(values[i])));
    (order.iter().map(|&i| values[i]).collect(), vectors.select_columns(&order))
}
