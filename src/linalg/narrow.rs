//! X'Y for tall matrices of few columns, in WebAssembly, where faer has no kernel of its own.
//!
//! Each entry is a dot product of two columns where they lie, a tile at a time.

use faer::MatRef;
use nalgebra::DMatrix;
use pulp::{Arch, Simd, WithSimd};

/// Past this many columns, a block of rows no longer stays in the cache.
const MOST_COLUMNS: usize = 64;
const LEAST_ROWS: usize = 128;

/// A tile's sums and operands fill 16 vector registers, which is all that some processors have.
const TILE_HEIGHT: usize = 4;
const TILE_WIDTH: usize = 3;

/// The columns of a matrix, if there are a few, each long and contiguous.
pub fn columns_of(matrix: MatRef<'_, f64>) -> Option<Vec<&[f64]>> {
    if !(2..=MOST_COLUMNS).contains(&matrix.ncols()) || matrix.nrows() < LEAST_ROWS {
        return None;
    }
    matrix.col_iter().map(|column| Some(column.try_as_col_major()?.as_slice())).collect()
}

/// Adds X'Y to `sum`; if it is `symmetric`, only to the lower triangle.
pub fn add_cross_product(sum: &mut DMatrix<f64>, x: &[&[f64]], y: &[&[f64]], symmetric: bool) {
    for left in (0..y.len()).step_by(TILE_WIDTH) {
        let first_row = if symmetric { left } else { 0 };
        for top in (first_row..x.len()).step_by(TILE_HEIGHT) {
            let tile = Tile { x: padded(&x[top..]), y: padded(&y[left..]) };
            for (j, dots) in (left..y.len()).zip(Arch::new().dispatch(tile)) {
                for (i, dot) in (top..x.len()).zip(dots) {
                    if i >= j || !symmetric {
                        sum[(i, j)] += dot;
                    }
                }
            }
        }
    }
}

/// The first `N` columns. At the edge of the matrix, the last one fills the tile.
fn padded<'a, const N: usize>(columns: &[&'a [f64]]) -> [&'a [f64]; N] {
    std::array::from_fn(|k| columns[k.min(columns.len() - 1)])
}

/// The dot products of each of `y` with each of `x`.
struct Tile<'a> {
    x: [&'a [f64]; TILE_HEIGHT],
    y: [&'a [f64]; TILE_WIDTH],
}

impl WithSimd for Tile<'_> {
    type Output = [[f64; TILE_HEIGHT]; TILE_WIDTH];

    /// The tile is written out, since a build for size would not unroll loops over it.
    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let Self { x, y } = self;
        let steps = x[0].len() / S::F64_LANES;
        let in_lanes = |column| &S::as_simd_f64s(column).0[..steps];
        let [x0, x1, x2, x3] = [in_lanes(x[0]), in_lanes(x[1]), in_lanes(x[2]), in_lanes(x[3])];
        let [y0, y1, y2] = [in_lanes(y[0]), in_lanes(y[1]), in_lanes(y[2])];
        let [mut first, mut second, mut third] = [[simd.splat_f64s(0.0); TILE_HEIGHT]; TILE_WIDTH];
        for step in 0..steps {
            let x = [x0[step], x1[step], x2[step], x3[step]];
            first = with_products(simd, first, x, y0[step]);
            second = with_products(simd, second, x, y1[step]);
            third = with_products(simd, third, x, y2[step]);
        }
        let mut dots = [[0.0; TILE_HEIGHT]; TILE_WIDTH];
        for (j, sums) in [first, second, third].into_iter().enumerate() {
            for (i, sum) in sums.into_iter().enumerate() {
                dots[j][i] = simd.reduce_sum_f64s(sum);
                for row in steps * S::F64_LANES..x[i].len() {
                    dots[j][i] += x[i][row] * y[j][row];
                }
            }
        }
        dots
    }
}

/// `sums + x * y`.
#[inline(always)]
fn with_products<S: Simd>(
    simd: S,
    sums: [S::f64s; TILE_HEIGHT],
    x: [S::f64s; TILE_HEIGHT],
    y: S::f64s,
) -> [S::f64s; TILE_HEIGHT] {
    [
        simd.add_f64s(sums[0], simd.mul_f64s(x[0], y)),
        simd.add_f64s(sums[1], simd.mul_f64s(x[1], y)),
        simd.add_f64s(sums[2], simd.mul_f64s(x[2], y)),
        simd.add_f64s(sums[3], simd.mul_f64s(x[3], y)),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_of_edge_agrees_with_the_plain_product() {
        for (rows, height, width) in [(128, 4, 3), (131, 7, 5), (133, 2, 2), (257, 9, 9)] {
            let whole =
                |columns| DMatrix::from_fn(rows, columns, |i, j| ((i * 7 + j * j) % 11) as f64);
            let (x, y) = (whole(height), whole(width));
            let [x_columns, y_columns] =
                [&x, &y].map(|it| Vec::from_iter(it.as_slice().chunks(rows)));
            let mut sum = DMatrix::zeros(height, width);
            add_cross_product(&mut sum, &x_columns, &y_columns, false);
            assert_eq!(sum, x.tr_mul(&y));

            let mut sum = DMatrix::zeros(height, height);
            add_cross_product(&mut sum, &x_columns, &x_columns, true);
            assert_eq!(sum, x.tr_mul(&x).lower_triangle());
        }
    }
}
