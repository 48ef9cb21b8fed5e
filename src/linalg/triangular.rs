//! Cholesky factors, and equations whose matrix is triangular.

use super::bridge::{as_faer, as_faer_mut, copy_of, parallelism, zeros};
use super::product::{Operand, multiply};
use crate::system::memory::OutOfMemory;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{
    LltError, LltParams, cholesky_in_place, cholesky_in_place_scratch,
};
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::linalg::triangular_inverse::invert_upper_triangular;
use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_upper_triangular_in_place,
};
use faer::{Accum, Auto, Par};
use nalgebra::{DMatrix, DMatrixView};

/// From this order on, it pays to pass over the zeros of a triangle.
const LARGE: usize = 64;

/// The order of the first leading minor that is not positive.
pub struct NotPositive(pub usize);

/// Visits each (i, j) with i < j < `order`, in tiles that stay in the cache with their mirror images.
#[inline]
pub fn above_diagonal(order: usize, mut visit: impl FnMut(usize, usize)) {
    const TILE: usize = 32;
    for left in (0..order).step_by(TILE) {
        for top in (0..=left).step_by(TILE) {
            for j in left..order.min(left + TILE) {
                (top..j.min(top + TILE)).for_each(|i| visit(i, j));
            }
        }
    }
}

/// Below this order, threads that share a Cholesky factor spend their gain on waiting.
pub(super) const SHARED_ORDER: usize = 700;

/// The upper triangular R with R'R = `symmetric`, of which only the upper triangle is read.
pub fn cholesky(symmetric: DMatrixView<f64>) -> Result<DMatrix<f64>, NotPositive> {
    into_cholesky(copy_of(symmetric))
}

/// [`cholesky`], in the memory of the matrix itself.
pub fn into_cholesky(mut upper: DMatrix<f64>) -> Result<DMatrix<f64>, NotPositive> {
    let n = upper.nrows();
    let threads = if n < SHARED_ORDER { Par::Seq } else { parallelism(n * n * n / 6) };
    // The innermost blocks are read across their rows here, which is slow unless they are small.
    let mut blocks = <LltParams as Auto<f64>>::auto();
    blocks.recursion_threshold = 32;
    let mut scratch = MemBuffer::new(cholesky_in_place_scratch::<f64>(n, threads, blocks.into()));
    cholesky_in_place(
        as_faer_mut(&mut upper).transpose_mut(),
        Default::default(),
        threads,
        MemStack::new(&mut scratch),
        blocks.into(),
    )
    .map_err(|LltError::NonPositivePivot { index }| NotPositive(index + 1))?;
    for (j, column) in upper.as_mut_slice().chunks_mut(n.max(1)).enumerate() {
        column[j + 1..].fill(0.0);
    }
    Ok(upper)
}

/// A triangle in the top left corner of a matrix. The rest of the matrix is never read.
#[derive(Clone, Copy)]
pub struct Triangular<'a> {
    pub matrix: DMatrixView<'a, f64>,
    pub order: usize,
    pub upper: bool,
}

impl<'a> Triangular<'a> {
    pub fn upper(matrix: impl Into<DMatrixView<'a, f64>>, order: usize) -> Self {
        Self { matrix: matrix.into(), order, upper: true }
    }

    /// The position of the first zero on the diagonal.
    pub fn zero_pivot(&self) -> Option<usize> {
        (0..self.order).find(|&k| self.matrix[(k, k)] == 0.0)
    }

    /// Replaces the first `order` rows of `b` by T⁻¹b, or by T⁻ᵀb if `transposed`.
    pub fn solve(&self, b: &mut DMatrix<f64>, transposed: bool) {
        /// Below this many multiplications, faer's setting up costs more than it saves.
        const SMALL: usize = 2048;
        let (n, work) = (self.order, self.order * self.order * b.ncols());
        if work < SMALL {
            let (triangle, mut b) = (self.matrix.view((0, 0), (n, n)), b.rows_mut(0, n));
            return match (self.upper, transposed) {
                (true, false) => triangle.solve_upper_triangular_unchecked_mut(&mut b),
                (true, true) => triangle.tr_solve_upper_triangular_unchecked_mut(&mut b),
                (false, false) => triangle.solve_lower_triangular_unchecked_mut(&mut b),
                (false, true) => triangle.tr_solve_lower_triangular_unchecked_mut(&mut b),
            };
        }
        let stored = as_faer(self.matrix).submatrix(0, 0, n, n);
        let (triangle, b) = (
            if transposed { stored.transpose() } else { stored },
            as_faer_mut(b).subrows_mut(0, n),
        );
        if self.upper == transposed {
            solve_lower_triangular_in_place(triangle, b, parallelism(work));
        } else {
            solve_upper_triangular_in_place(triangle, b, parallelism(work));
        }
    }

    pub fn inverse(&self) -> DMatrix<f64> {
        let n = self.order;
        if n < LARGE || !self.upper {
            let mut inverse = DMatrix::identity(n, n);
            self.solve(&mut inverse, false);
            return inverse;
        }
        let (mut inverse, stored) =
            (DMatrix::zeros(n, n), as_faer(self.matrix).submatrix(0, 0, n, n));
        invert_upper_triangular(as_faer_mut(&mut inverse), stored, parallelism(n * n * n / 6));
        inverse
    }

    /// The sum of the variance inflation factors of the columns that an upper triangle comes from.
    pub fn inflation(&self) -> f64 {
        let squared_length = |j: usize| self.matrix.view((0, j), (j + 1, 1)).norm_squared();
        let inverse = self.inverse();
        inverse.row_iter().enumerate().map(|(j, row)| squared_length(j) * row.norm_squared()).sum()
    }

    /// (T'T)⁻¹: R's `chol2inv`.
    pub fn inverse_of_square(&self) -> Result<DMatrix<f64>, OutOfMemory> {
        times_own_transpose(&self.inverse())
    }
}

/// UU', for an upper triangular U.
pub fn times_own_transpose(upper: &DMatrix<f64>) -> Result<DMatrix<f64>, OutOfMemory> {
    use BlockStructure::{TriangularLower, TriangularUpper};
    let n = upper.nrows();
    if n < LARGE {
        return multiply(upper.into(), Operand::from(upper).t());
    }
    let (mut product, upper) = (zeros(n, n)?, as_faer(upper.as_view()));
    triangular::matmul(
        as_faer_mut(&mut product),
        TriangularLower,
        Accum::Replace,
        upper,
        TriangularUpper,
        upper.transpose(),
        TriangularLower,
        1.0,
        parallelism(n * n * n / 6),
    );
    product.fill_upper_triangle_with_lower_triangle();
    Ok(product)
}
