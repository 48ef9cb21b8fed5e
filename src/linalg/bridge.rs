//! nalgebra's matrices as faer sees them.

use crate::system::memory::{OutOfMemory, filled};
use crate::system::threads;
use faer::{MatMut, MatRef, Par};
use nalgebra::{DMatrix, DMatrixView};

/// The same memory. nalgebra gives no slice of a view, and a copy would double what a large
/// decomposition needs.
#[allow(unsafe_code)]
pub fn as_faer(matrix: DMatrixView<'_, f64>) -> MatRef<'_, f64> {
    let ((rows, columns), (_, stride)) = (matrix.shape(), matrix.strides());
    // SAFETY: the pointer, shape and stride are those of a view that is borrowed for as long.
    unsafe { MatRef::from_raw_parts(matrix.as_ptr(), rows, columns, 1, stride as isize) }
}

pub fn as_faer_mut(matrix: &mut DMatrix<f64>) -> MatMut<'_, f64> {
    let (rows, columns) = matrix.shape();
    MatMut::from_column_major_slice_mut(matrix.as_mut_slice(), rows, columns)
}

/// A copy made a column at a time. nalgebra's goes element by element.
pub fn copy_of(matrix: DMatrixView<f64>) -> DMatrix<f64> {
    let mut elements = Vec::with_capacity(matrix.len());
    matrix.column_iter().for_each(|column| elements.extend_from_slice(column.as_slice()));
    DMatrix::from_vec(matrix.nrows(), matrix.ncols(), elements)
}

/// A matrix of zeros whose size a user chose.
pub fn zeros(rows: usize, columns: usize) -> Result<DMatrix<f64>, OutOfMemory> {
    Ok(DMatrix::from_vec(rows, columns, filled(rows.saturating_mul(columns), 0.0)?))
}

/// Whether this many multiplications repay waking the threads.
pub fn worth_sharing(multiplications: usize) -> bool {
    multiplications >= 1 << 20
}

pub fn parallelism(multiplications: usize) -> Par {
    match worth_sharing(multiplications).then(threads::count) {
        #[cfg(feature = "threads")]
        Some(count @ 2..) => Par::rayon(count),
        _ => Par::Seq,
    }
}
