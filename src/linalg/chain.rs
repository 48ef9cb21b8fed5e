//! The product of several matrices, in the cheapest order.

pub use super::product::Operand;

use super::product;
use crate::system::memory::OutOfMemory;
use nalgebra::DMatrix;

/// Up to this many multiplications, products go from left to right and round as R's do.
const TOO_SMALL_TO_REORDER: f64 = 1e5;
/// Finding the best order takes cubic time in the length of the chain.
const LONGEST_REORDERED: usize = 64;

/// The product of two or more conformable operands.
pub fn multiply(operands: &[Operand]) -> Result<DMatrix<f64>, OutOfMemory> {
    let rows = operands[0].shape().0 as f64;
    let from_the_left: f64 = operands[1..]
        .iter()
        .map(|operand| rows * operand.shape().0 as f64 * operand.shape().1 as f64)
        .sum();
    if operands.len() > 2
        && operands.len() <= LONGEST_REORDERED
        && from_the_left > TOO_SMALL_TO_REORDER
    {
        return Order::cheapest(operands).multiply(0, operands.len() - 1);
    }
    let first = product::multiply(operands[0], operands[1])?;
    operands[2..].iter().try_fold(first, |so_far, &next| product::multiply((&so_far).into(), next))
}

struct Order<'a> {
    operands: &'a [Operand<'a>],
    /// The product of operands `i..=j` is best split after `splits[(i, j)]`.
    splits: DMatrix<usize>,
}

impl<'a> Order<'a> {
    /// The textbook dynamic programme. Ties go to the order in which the chain was written.
    fn cheapest(operands: &'a [Operand<'a>]) -> Self {
        let n = operands.len();
        let (mut costs, mut splits) = (DMatrix::<f64>::zeros(n, n), DMatrix::zeros(n, n));
        for (i, j) in (1..n).flat_map(|span| (0..n - span).map(move |i| (i, i + span))) {
            let outer = operands[i].shape().0 as f64 * operands[j].shape().1 as f64;
            let cost = |k: usize| {
                (costs[(i, k)] + costs[(k + 1, j)] + outer * operands[k].shape().1 as f64, k)
            };
            (costs[(i, j)], splits[(i, j)]) =
                (i..j).rev().map(cost).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        }
        Self { operands, splits }
    }

    fn multiply(&self, i: usize, j: usize) -> Result<DMatrix<f64>, OutOfMemory> {
        let k = self.splits[(i, j)];
        let left = (i < k).then(|| self.multiply(i, k)).transpose()?;
        let right = (k + 1 < j).then(|| self.multiply(k + 1, j)).transpose()?;
        product::multiply(
            left.as_ref().map_or(self.operands[i], Into::into),
            right.as_ref().map_or(self.operands[j], Into::into),
        )
    }
}
