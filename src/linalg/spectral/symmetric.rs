//! The eigenvectors of a small symmetric matrix.

use super::reflection::{Reflection, carry_back};
use super::{Eigen, SpectralError, large_symmetric_eigen};
use crate::linalg::rotation::Rotation;
use nalgebra::DMatrix;

/// Reads the lower triangle of `a`.
pub fn decompose(mut a: DMatrix<f64>) -> Result<Eigen, SpectralError> {
    let n = a.nrows();
    a.fill_upper_triangle_with_lower_triangle();
    let mut q = Vec::new();
    for j in 1..n {
        let reflection = Reflection::clear_column(&mut a, j - 1, j);
        reflection.apply_right(&mut a);
        q.push(reflection);
    }
    let (mut values, mut vectors) =
        if n == 2 { pair(a[(0, 0)], a[(1, 0)], a[(1, 1)]) } else { by_blocks(&a)? };
    // The order of these exchanges decides the order of vectors with equal values.
    for start in 0..n {
        let least = (start..n).min_by(|&i, &j| values[i].total_cmp(&values[j])).unwrap_or(start);
        values.swap(start, least);
        vectors.swap_columns(start, least);
    }
    values.reverse();
    (0..n / 2).for_each(|j| vectors.swap_columns(j, n - 1 - j));
    Ok(Eigen { values, vectors: Some(carry_back(&q, &vectors, n, n)) })
}

/// Solves each unreduced block of a tridiagonal matrix by itself, least value first.
fn by_blocks(t: &DMatrix<f64>) -> Result<(Vec<f64>, DMatrix<f64>), SpectralError> {
    let (n, negligible) = (t.nrows(), f64::EPSILON * t.amax());
    let (mut values, mut vectors) = (Vec::new(), DMatrix::identity(n, n));
    for end in (1..=n).filter(|&i| i == n || t[(i, i - 1)].abs() <= negligible) {
        let (start, size) = (values.len(), end - values.len());
        if size == 1 {
            values.push(t[(start, start)]);
            continue;
        }
        let block = large_symmetric_eigen(t.view((start, start), (size, size)), true)?;
        values.extend(block.values.iter().rev());
        for (j, vector) in block.vectors.iter().flat_map(DMatrix::column_iter).enumerate() {
            vectors.view_mut((start, end - 1 - j), (size, 1)).copy_from(&vector);
        }
    }
    Ok((values, vectors))
}

/// The closed form for order 2. The value of larger magnitude is second.
fn pair(top: f64, corner: f64, bottom: f64) -> (Vec<f64>, DMatrix<f64>) {
    let (mean, half_gap) = (top / 2.0 + bottom / 2.0, top / 2.0 - bottom / 2.0);
    let radius = half_gap.hypot(corner);
    let outwards = |x: f64| if x < 0.0 { x - radius } else { x + radius };
    let (major, lead) = (outwards(mean), outwards(half_gap));
    let (large, small) = if top.abs() > bottom.abs() { (top, bottom) } else { (bottom, top) };
    let minor = if major == 0.0 { 0.0 } else { large / major * small - corner / major * corner };
    // (corner, -lead) is an eigenvector. Its larger element is made positive.
    let Rotation { cos, sin } = if lead.abs() > corner.abs() {
        let Rotation { cos, sin } = Rotation::clearing(lead, -corner).0;
        Rotation { cos: sin, sin: cos }
    } else {
        Rotation::clearing(corner, -lead).0
    };
    let (x, y) = if (mean < 0.0) == (half_gap < 0.0) { (-sin, cos) } else { (cos, sin) };
    (vec![minor, major], DMatrix::from_column_slice(2, 2, &[-y, x, x, y]))
}
