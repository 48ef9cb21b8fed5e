//! nalgebra's matrices as faer sees them.

use crate::system::memory::{OutOfMemory, filled};
use faer::{MatMut, Par};
use nalgebra::DMatrix;

pub fn as_faer_mut(matrix: &mut DMatrix<f64>) -> MatMut<'_, f64> {
    let (rows, columns) = matrix.shape();
    MatMut::from_column_major_slice_mut(matrix.as_mut_slice(), rows, columns)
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
    if worth_sharing(multiplications) { Par::rayon(0) } else { Par::Seq }
}
