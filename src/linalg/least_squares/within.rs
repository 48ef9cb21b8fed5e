//! The means of some columns at each level of a factor, and the triangle of what those leave.

use super::blocks::{BLOCK, Centres, blocks};
use super::reduce::{self, MOST_INFLATION};
use super::{FitError, Problem};
use crate::linalg::bridge::{worth_sharing, zeros};
use crate::linalg::design::{Indicators, Piece};
use crate::linalg::product::{Operand, multiply};
use crate::linalg::triangular::Triangular;
use crate::system::threads::map_each;
use nalgebra::DMatrix;

/// The inflation that each of many columns may have. An indicator's is about 2 at best.
const INFLATION_OF_EACH: f64 = 10.0;

/// The weight of each level, and the mean there of each shifted column and response. One more
/// level, with no weight, stands for rows that have none. Indicators are not shifted.
pub fn level_means(
    problem: &Problem,
    factor: &Indicators,
    shifts: &[f64],
) -> Result<(Vec<f64>, DMatrix<f64>), FitError> {
    let (rows, levels) = (problem.design.rows, factor.slots());
    let weight = |row: usize| problem.weights.map_or(1.0, |weights| weights[row]);
    let mut weights = vec![0.0; levels];
    (0..rows).for_each(|row| weights[factor.slot(row)] += weight(row));
    if weights[levels - 1] != 0.0 {
        return Err(FitError::NotFinite(factor.first));
    }

    let mut means = zeros(levels, shifts.len())?;
    let responses = (problem.design.width()..shifts.len()).map(Piece::Column);
    let (mut remaining, mut tasks) = (means.as_mut_slice(), Vec::new());
    for piece in problem.design.pieces().into_iter().chain(responses) {
        let (own, later) = remaining.split_at_mut(piece.columns().len() * levels);
        tasks.push((piece, own));
        remaining = later;
    }
    map_each(tasks.into_iter(), worth_sharing(16 * rows), &|_, (piece, sums)| {
        match &piece {
            Piece::Column(0) if problem.intercept => sums.copy_from_slice(&weights),
            &Piece::Column(j) => {
                let mut scratch = vec![0.0; BLOCK];
                for block in blocks(0..rows, BLOCK) {
                    for (row, x) in block.clone().zip(problem.read(j, block, &mut scratch)) {
                        if weight(row) != 0.0 {
                            sums[factor.slot(row)] += weight(row) * (x - shifts[j]);
                        }
                    }
                }
            }
            Piece::Indicators(other) => {
                let column_of = other.by_slot((0..other.marked.len()).map(Some), None, None);
                for row in 0..rows {
                    if let Some(k) = column_of[other.slot(row)] {
                        sums[k * levels + factor.slot(row)] += weight(row);
                    }
                }
            }
        }
        for column in sums.chunks_mut(levels) {
            for (sum, &weight) in column.iter_mut().zip(&weights) {
                *sum = if weight > 0.0 { *sum / weight } else { 0.0 };
            }
        }
    });
    Ok((weights, means))
}

/// A problem, and what [`level_means`] gives for it.
pub struct Within<'a> {
    pub problem: Problem<'a>,
    pub shifts: &'a [f64],
    pub factor: &'a Indicators<'a>,
    pub weights: &'a [f64],
    pub means: &'a [f64],
}

impl Within<'_> {
    pub fn to_triangle(&self) -> Result<DMatrix<f64>, FitError> {
        let Self { shifts, factor, means, .. } = *self;
        match self.by_counting()? {
            Some(triangle) => Ok(triangle),
            None => reduce::to_triangle(&self.problem, Centres::ByLevel { shifts, factor, means }),
        }
    }

    /// Taking means from other factors' indicators would make them dense. So their products are
    /// counted, and those of the means taken off afterwards, if that cancels few enough digits.
    fn by_counting(&self) -> Result<Option<DMatrix<f64>>, FitError> {
        let (columns, width) = (self.problem.design.width(), self.shifts.len());
        let (mut numeric, mut factors) = (Vec::new(), Vec::new());
        for piece in self.problem.design.pieces() {
            match piece {
                Piece::Column(j) => numeric.push(j),
                Piece::Indicators(other) => factors.push(other),
            }
        }
        if factors.is_empty() {
            return Ok(None);
        }
        let mut products = zeros(columns, width)?;
        let of_numbers = Problem { design: &self.problem.design.select(&numeric), ..self.problem };
        let with_responses: Vec<usize> = numeric.iter().copied().chain(columns..width).collect();
        let shifts: Vec<f64> = with_responses.iter().map(|&j| self.shifts[j]).collect();
        let own = reduce::cross_products(&of_numbers, Centres::Shifts(&shifts))?;
        for (k, &i) in numeric.iter().enumerate() {
            for (l, &j) in with_responses.iter().enumerate().skip(k) {
                products[(i, j)] = own[(k, l)];
            }
        }
        for other in &factors {
            let (weights, means) = level_means(&self.problem, other, self.shifts)?;
            for (i, &level) in other.columns().zip(&other.marked) {
                products.set_row(i, &(means.row(level) * weights[level]));
                for &j in &numeric {
                    products[(j, i)] = products[(i, j)];
                }
            }
        }

        let squares: Vec<f64> = (0..columns).map(|j| products[(j, j)]).collect();
        let (levels, roots) = (self.weights.len(), self.weights.iter().map(|weight| weight.sqrt()));
        let between: Vec<f64> =
            self.means.iter().zip(roots.cycle()).map(|(m, root)| m * root).collect();
        let of_design = Operand::new(&between[..levels * columns], (levels, columns), false);
        products -= multiply(of_design.t(), Operand::new(&between, (levels, width), false))?;
        let is_safe = |triangle: Triangular| {
            let inverse = triangle.inverse();
            let of_each =
                inverse.row_iter().zip(&squares).map(|(row, own)| own * row.norm_squared());
            of_each.sum::<f64>() <= MOST_INFLATION.max(INFLATION_OF_EACH * columns as f64)
        };
        Ok(reduce::from_products(&products, columns, is_safe))
    }
}
