//! An orthonormal basis of the column space of a design, with its rows weighted.

use crate::formula::ModelMatrix;
use crate::linalg::householder::Qr;
use crate::linalg::least_squares::Triangle;
use crate::linalg::product::multiply;
use crate::linalg::sum::mean;
use crate::linalg::triangular::Triangular;
use crate::value::Result;
use nalgebra::DMatrix;

pub struct Basis {
    /// The Q of √W X = QR.
    pub orthonormal: DMatrix<f64>,
    columns: DMatrix<f64>,
    qr: Qr,
    roots: Option<Vec<f64>>,
}

fn weighted(x: &DMatrix<f64>, roots: Option<&[f64]>) -> DMatrix<f64> {
    x.map_with_location(|i, _, x| roots.map_or(x, |roots| x * roots[i]))
}

impl Basis {
    pub fn new(matrix: &ModelMatrix, triangle: &Triangle, weights: Option<&[f64]>) -> Result<Self> {
        let (rows, rank) = (matrix.rows(), triangle.rank());
        let roots: Option<Vec<f64>> = weights.map(|all| all.iter().map(|w| w.sqrt()).collect());
        let mut columns = matrix.design().select(triangle.independent()).to_matrix()?;
        // Beside an intercept, taking a constant from a column keeps the span and saves digits.
        for mut column in columns.column_iter_mut().skip(1).filter(|_| matrix.intercept) {
            column.add_scalar_mut(-mean(column.as_slice()));
        }
        let qr = Qr { rank, ..Qr::in_order(weighted(&columns, roots.as_deref())) };
        let mut orthonormal = DMatrix::identity(rows, rank);
        for unit in orthonormal.as_mut_slice().chunks_mut(rows.max(1)) {
            qr.reflections().apply(unit, false);
        }
        Ok(Self { orthonormal, columns, qr, roots })
    }

    /// A and B such that the hat matrix is AB'. There is no B if it is A again.
    pub fn factors_of_projection(self) -> Result<(DMatrix<f64>, Option<DMatrix<f64>>)> {
        let Some(roots) = &self.roots else { return Ok((self.orthonormal, None)) };
        // X R⁻¹ Q'√W, which also gives the fitted values of rows that have no weight.
        let inverse = Triangular::upper(&self.qr.compact, self.qr.rank).inverse();
        let left = multiply((&self.columns).into(), (&inverse).into())?;
        Ok((left, Some(weighted(&self.orthonormal, Some(roots)))))
    }
}
