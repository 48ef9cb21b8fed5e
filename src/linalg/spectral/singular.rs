//! The singular value decomposition of a matrix with few rows or few columns.

use super::bidiagonal::Bidiagonal;
use super::reflection::{Reflection, carry_back};
use super::{SpectralError, Svd};
use nalgebra::DMatrix;

/// `left` and `right` are how many vectors are wanted on each side.
pub fn decompose(a: DMatrix<f64>, left: usize, right: usize) -> Result<Svd, SpectralError> {
    let wide = a.nrows() < a.ncols();
    let (mut tall, long, short) =
        if wide { (a.transpose(), right, left) } else { (a, left, right) };
    let (rows, n) = tall.shape();
    // LAPACK's `dgesdd` starts with a QR decomposition from this shape on, and that changes signs.
    let (values, along, across) = if rows > n && rows >= n * 11 / 6 {
        let q: Vec<_> = (0..n).map(|j| Reflection::clear_column(&mut tall, j, j)).collect();
        let triangle = tall.rows(0, n).into_owned();
        drop(tall);
        let Svd { values, u, v } =
            decompose(if wide { triangle.transpose() } else { triangle }, n, n)?;
        let (along, across) = if wide { (v, u) } else { (u, v) };
        (values, carry_back(&q, &along, rows, long), across)
    } else {
        let (mut q, mut p) = (Vec::new(), Vec::new());
        for j in 0..n {
            q.push(Reflection::clear_column(&mut tall, j, j));
            if j + 1 < n {
                let row: Vec<f64> = (j + 1..n).map(|k| tall[(j, k)]).collect();
                let reflection = Reflection::clearing(&row, j + 1);
                reflection.apply_right(&mut tall);
                p.push(reflection);
            }
        }
        let images = |side: &[Reflection]| side.iter().map(|h| h.image).collect();
        let shape = if wide { Bidiagonal::lower } else { Bidiagonal::upper };
        let Svd { values, mut u, mut v } = shape(images(&q), images(&p)).decompose()?;
        if n == 1 {
            // A lone value leaves its sign in the left vector.
            std::mem::swap(&mut u, &mut v);
        }
        let (along, across) = if wide { (v, u) } else { (u, v) };
        (values, carry_back(&q, &along, rows, long), carry_back(&p, &across, n, short))
    };
    let (u, v) = if wide { (across, along) } else { (along, across) };
    Ok(Svd { values, u, v })
}
