//! The typed view of a numeric matrix.

use super::combine::concatenate;
use super::{DataFrame, Dimnames, Recipe, Result, Text, Value, Vector};
use crate::bail;
use nalgebra::{DMatrix, DMatrixView};

/// Doubles stored by column, with optional labels.
#[derive(Clone)]
pub struct Matrix {
    elements: Vector<f64>,
    pub rows: usize,
    pub columns: usize,
    pub dimnames: Dimnames,
}

/// The recipe of a square matrix that is zero off its diagonal. A product needs only this.
pub struct Diagonal(pub Vec<f64>);

impl Recipe<f64> for Diagonal {
    fn compute(&self) -> Vec<f64> {
        let mut elements = vec![0.0; self.0.len().pow(2)];
        elements.iter_mut().step_by(self.0.len() + 1).zip(&self.0).for_each(|(at, &x)| *at = x);
        elements
    }
}

impl Matrix {
    pub fn new(elements: impl Into<Vector<f64>>, rows: usize, columns: usize) -> Self {
        Self { elements: elements.into(), rows, columns, dimnames: Dimnames::default() }
    }

    /// A matrix as it is, a data frame's columns side by side, or any other vector as one column.
    pub fn of(value: &Value) -> Result<Self> {
        if let Some(frame) = DataFrame::view(value) {
            return Self::of_frame(&frame);
        }
        let elements = value.coerce::<f64>()?;
        Ok(match value.matrix_shape() {
            Some((rows, columns)) => {
                Self::new(elements, rows, columns).with_dimnames(value.dimnames())
            }
            None => Self::new(elements, value.len(), 1).labelled(value.names(), None),
        })
    }

    fn of_frame(frame: &DataFrame) -> Result<Self> {
        let elements = concatenate(frame.columns())?.into_vector()?;
        let mut names = Vec::new();
        for (name, column) in frame.names().iter().zip(frame.columns()) {
            let inner = column
                .dimnames()
                .along(1)
                .unwrap_or_else(|| Vector::counting(column.column_count()));
            match inner.len() {
                1 => names.push(name.clone()),
                _ => names.extend(inner.iter().map(|inner| format!("{name}.{inner}").into())),
            }
        }
        if elements.len() != frame.rows() * names.len() {
            bail!("the columns of this data frame differ in length");
        }
        let row_names = (!frame.has_automatic_row_names()).then(|| frame.row_labels());
        Ok(Self::new(elements, frame.rows(), names.len()).labelled(row_names, Some(names.into())))
    }

    pub fn elements(&self) -> &Vector<f64> {
        &self.elements
    }

    pub fn elements_mut(&mut self) -> &mut [f64] {
        self.elements.make_mut()
    }

    pub fn view(&self) -> DMatrixView<'_, f64> {
        DMatrixView::from_slice(&self.elements, self.rows, self.columns)
    }

    pub fn column(&self, j: usize) -> &[f64] {
        &self.elements[j * self.rows..][..self.rows]
    }

    pub fn each_column(&self) -> impl ExactSizeIterator<Item = &[f64]> + Clone {
        (0..self.columns).map(|j| self.column(j))
    }

    pub fn at(&self, row: usize, column: usize) -> f64 {
        self.elements[column * self.rows + row]
    }

    pub fn row_names(&self) -> Option<Vector<Text>> {
        self.dimnames.along(0)
    }

    pub fn column_names(&self) -> Option<Vector<Text>> {
        self.dimnames.along(1)
    }

    pub fn with_dimnames(self, dimnames: Dimnames) -> Self {
        Self { dimnames, ..self }
    }

    pub fn labelled(self, rows: Option<Vector<Text>>, columns: Option<Vector<Text>>) -> Self {
        self.with_dimnames(Dimnames::of_matrix(rows, columns))
    }
}

impl From<DMatrix<f64>> for Matrix {
    fn from(matrix: DMatrix<f64>) -> Self {
        let (rows, columns) = matrix.shape();
        Self::new(Vec::from(matrix.data), rows, columns)
    }
}

impl From<Matrix> for Value {
    fn from(matrix: Matrix) -> Self {
        Self::Reals(matrix.elements.bare())
            .with_dim(&[matrix.rows, matrix.columns])
            .with_dimnames(matrix.dimnames)
    }
}
