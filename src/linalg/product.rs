//! The product of two matrices, either of which may be transposed where it lies.

use super::bridge::{as_faer_mut, parallelism, worth_sharing, zeros};
use super::{narrow, small};
use crate::system::memory::OutOfMemory;
use crate::system::threads::map_tasks;
use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, MatRef, Par};
use nalgebra::{DMatrix, DMatrixView};

#[derive(Clone, Copy)]
pub struct Operand<'a> {
    elements: &'a [f64],
    /// The shape of the elements as they are stored, by column.
    stored: (usize, usize),
    transposed: bool,
    /// `elements` are the diagonal of a square matrix that is otherwise zero.
    is_diagonal: bool,
}

impl<'a> Operand<'a> {
    pub fn new(elements: &'a [f64], stored: (usize, usize), transposed: bool) -> Self {
        Self { elements, stored, transposed, is_diagonal: false }
    }

    pub fn diagonal(elements: &'a [f64]) -> Self {
        Self {
            elements,
            stored: (elements.len(), elements.len()),
            transposed: false,
            is_diagonal: true,
        }
    }

    fn at(&self, row: usize, column: usize) -> f64 {
        match *self {
            Self { is_diagonal: true, .. } if row == column => self.elements[row],
            Self { is_diagonal: true, .. } => 0.0,
            Self { transposed: true, .. } => self.elements[row * self.stored.0 + column],
            _ => self.elements[column * self.stored.0 + row],
        }
    }

    pub fn t(self) -> Self {
        Self { transposed: !self.transposed, ..self }
    }

    pub fn shape(&self) -> (usize, usize) {
        if self.transposed { (self.stored.1, self.stored.0) } else { self.stored }
    }

    fn is_transpose_of(&self, other: &Self) -> bool {
        std::ptr::eq(self.elements, other.elements)
            && self.stored == other.stored
            && self.transposed != other.transposed
    }

    fn as_faer(&self) -> MatRef<'a, f64> {
        let stored = MatRef::from_column_major_slice(self.elements, self.stored.0, self.stored.1);
        if self.transposed { stored.transpose() } else { stored }
    }

    fn as_stored(&self) -> DMatrixView<'a, f64> {
        DMatrixView::from_slice(self.elements, self.stored.0, self.stored.1)
    }
}

impl<'a> From<&'a DMatrix<f64>> for Operand<'a> {
    fn from(matrix: &'a DMatrix<f64>) -> Self {
        Self::new(matrix.as_slice(), matrix.shape(), false)
    }
}

pub fn multiply(left: Operand, right: Operand) -> Result<DMatrix<f64>, OutOfMemory> {
    /// Below this many multiplications faer saves little, and on first use it spends a millisecond
    /// asking the system about its caches.
    const SMALL: usize = 20_000;
    let ((rows, inner), (_, columns)) = (left.shape(), right.shape());
    let work = rows.saturating_mul(inner).saturating_mul(columns);
    let mut product = zeros(rows, columns)?;
    if work == 0 {
        return Ok(product);
    }
    if left.is_diagonal || right.is_diagonal {
        // Only one term of each sum is not zero.
        for (j, column) in product.as_mut_slice().chunks_mut(rows).enumerate() {
            for (i, x) in column.iter_mut().enumerate() {
                let k = if left.is_diagonal { i } else { j };
                *x += left.at(i, k) * right.at(k, j);
            }
        }
        return Ok(product);
    }
    let symmetric = left.is_transpose_of(&right);
    if work < SMALL {
        let turned = right.transposed.then(|| right.as_stored().transpose());
        multiply_small(
            &mut product,
            left,
            turned.as_ref().map_or(right.as_stored(), DMatrix::as_view),
        );
    } else if inner >= 16 * rows.max(columns) && worth_sharing(work) {
        product = by_row_blocks(left.as_faer(), right.as_faer(), symmetric);
    } else {
        accumulate(&mut product, left.as_faer(), right.as_faer(), symmetric, parallelism(work));
    }
    if symmetric {
        product.fill_upper_triangle_with_lower_triangle();
    }
    Ok(product)
}

fn multiply_small(product: &mut DMatrix<f64>, left: Operand, right: DMatrixView<f64>) {
    /// Sums of up to this many terms are rounded as in R.
    const SHORT: usize = 64;
    let is_vector = product.ncols() == 1;
    if right.nrows() <= SHORT
        && if is_vector { product.nrows() <= SHORT } else { product.nrows() > 1 }
    {
        let turned = left.transposed.then(|| left.as_stored().transpose());
        let left = turned.as_ref().map_or(left.elements, DMatrix::as_slice);
        if is_vector {
            small::times_vector(product.as_mut_slice(), left, right.column(0).as_slice());
        } else {
            small::add_product(product, left, right);
        }
    } else if left.transposed {
        product.gemm_tr(1.0, &left.as_stored(), &right, 0.0);
    } else {
        product.gemm(1.0, &left.as_stored(), &right, 0.0);
    }
}

/// Adds a product to `sum`; if it is `symmetric`, only to the lower triangle.
pub(super) fn accumulate(
    sum: &mut DMatrix<f64>,
    left: MatRef<f64>,
    right: MatRef<f64>,
    symmetric: bool,
    threads: Par,
) {
    use BlockStructure::{Rectangular, TriangularLower};
    if cfg!(target_family = "wasm")
        && let Some(x) = narrow::columns_of(left.transpose())
        && let Some(y) = narrow::columns_of(right)
    {
        narrow::add_cross_product(sum, &x, &y, symmetric);
    } else if symmetric {
        triangular::matmul(
            as_faer_mut(sum),
            TriangularLower,
            Accum::Add,
            left,
            Rectangular,
            right,
            Rectangular,
            1.0,
            threads,
        );
    } else {
        matmul(as_faer_mut(sum), Accum::Add, left, right, 1.0, threads);
    }
}

/// X'Y for tall X and Y, summed over blocks of rows. Long blocks are read from memory soonest.
fn by_row_blocks(left: MatRef<f64>, right: MatRef<f64>, symmetric: bool) -> DMatrix<f64> {
    const LEAST_HEIGHT: usize = 2048;
    const TASKS: usize = 16;
    let (inner, zero) = (left.ncols(), DMatrix::zeros(left.nrows(), right.ncols()));
    let height = inner.div_ceil(TASKS).next_multiple_of(LEAST_HEIGHT);
    let partial_sums = map_tasks(inner.div_ceil(height), true, &|task| {
        let start = task * height;
        let height = height.min(inner - start);
        let (left, right) = (left.subcols(start, height), right.subrows(start, height));
        let mut sum = zero.clone();
        accumulate(&mut sum, left, right, symmetric, Par::Seq);
        sum
    });
    partial_sums.into_iter().fold(zero.clone(), |total, part| total + part)
}
