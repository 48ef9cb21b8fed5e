//! The cross-products of [Z B]. Once they are formed, nothing costs anything in the number of rows.

use super::Layout;
use crate::linalg::product::{Operand, multiply};
use crate::system::memory::{OutOfMemory, filled};
use nalgebra::DMatrix;
use std::borrow::Cow;

pub struct Products {
    /// The diagonal block of each leading level.
    pub(super) blocks: Vec<f64>,
    /// For each of the layout's neighbours, its products with its leading level's columns.
    pub(super) links: Vec<f64>,
    /// For each leading level and each column of the border, the same.
    pub(super) leading_border: Vec<f64>,
    /// The upper triangle of each cluster's square.
    pub(super) squares: Vec<f64>,
    /// B'Z for the other effects.
    pub(super) other_border: DMatrix<f64>,
    /// B'B.
    pub(super) corner: DMatrix<f64>,
}

fn columns_of(matrix: &DMatrix<f64>) -> impl Iterator<Item = (usize, &[f64])> {
    matrix.as_slice().chunks(matrix.nrows().max(1)).enumerate()
}

/// Adds the product of each row's two numbers to the sum that `targets` names for it.
#[inline(always)]
fn gather(sums: &mut [f64], targets: impl Iterator<Item = usize>, a: &[f64], b: &[f64]) {
    for ((target, a), b) in targets.zip(a).zip(b) {
        sums[target] += a * b;
    }
}

fn weighted<'a>(matrix: &'a DMatrix<f64>, weights: Option<&[f64]>) -> Cow<'a, DMatrix<f64>> {
    let Some(weights) = weights else { return Cow::Borrowed(matrix) };
    let mut product = matrix.clone();
    for column in product.as_mut_slice().chunks_mut(weights.len().max(1)) {
        column.iter_mut().zip(weights).for_each(|(x, weight)| *x *= weight);
    }
    Cow::Owned(product)
}

impl Products {
    /// `columns` has each term's few columns, before they are spread over the levels.
    pub fn new(
        layout: &Layout,
        columns: &[DMatrix<f64>],
        border: &DMatrix<f64>,
        weights: Option<&[f64]>,
    ) -> Result<Self, OutOfMemory> {
        let (k, breadth) = (layout.width, border.ncols());
        let mut products = Self {
            blocks: filled(layout.levels() * k * k, 0.0)?,
            links: filled(layout.neighbours.len() * k, 0.0)?,
            leading_border: filled(layout.levels() * breadth * k, 0.0)?,
            squares: filled(layout.squares_length(), 0.0)?,
            other_border: DMatrix::zeros(breadth, layout.columns.len()),
            corner: multiply(Operand::from(&*weighted(border, weights)).t(), border.into())?,
        };
        for &(term, first) in &layout.leading {
            for (i, z) in columns_of(&weighted(&columns[term], weights)) {
                products.add_leading(layout, (first + i, z), columns, border);
            }
        }
        for &term in &layout.others {
            for column in columns_of(&weighted(&columns[term], weights)) {
                products.add_other(layout, term, column, columns, border);
            }
        }
        Ok(products)
    }

    /// The products of `z`, the column `i` of a diagonal block.
    fn add_leading(
        &mut self,
        layout: &Layout,
        (i, z): (usize, &[f64]),
        columns: &[DMatrix<f64>],
        border: &DMatrix<f64>,
    ) {
        let (k, breadth) = (layout.width, border.ncols());
        let levels = || layout.leading_codes().iter().map(|&level| level as usize);
        for &(term, first) in &layout.leading {
            for (j, other) in columns_of(&columns[term]) {
                let targets = levels().map(|level| (level * k + first + j) * k + i);
                gather(&mut self.blocks, targets, z, other);
            }
        }
        for &term in &layout.others {
            for (j, other) in columns_of(&columns[term]) {
                let targets = layout.slots[term].iter().map(|&slot| (slot as usize + j) * k + i);
                gather(&mut self.links, targets, z, other);
            }
        }
        for (j, other) in columns_of(border) {
            let targets = levels().map(|level| (level * breadth + j) * k + i);
            gather(&mut self.leading_border, targets, z, other);
        }
    }

    /// The products of `z`, the column `i` of a term that does not lead.
    fn add_other(
        &mut self,
        layout: &Layout,
        term: usize,
        (i, z): (usize, &[f64]),
        columns: &[DMatrix<f64>],
        border: &DMatrix<f64>,
    ) {
        let places = |term: usize, column: usize| {
            let codes = layout.groupings[term].codes.iter();
            codes.map(move |&level| layout.places[term][level as usize] + column)
        };
        // Within a cluster, an earlier term has earlier places.
        for &later in layout.others.iter().filter(|&&other| other >= term) {
            for (j, other) in columns_of(&columns[later]) {
                let pairs = places(term, i).zip(places(later, j));
                let targets = pairs.map(|(row, column)| layout.columns[column] + row);
                gather(&mut self.squares, targets, z, other);
            }
        }
        for (j, other) in columns_of(border) {
            let targets = places(term, i).map(|place| place * border.ncols() + j);
            gather(self.other_border.as_mut_slice(), targets, z, other);
        }
    }
}
