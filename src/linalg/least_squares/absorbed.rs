//! Stage 2 for a design with a factor of many levels: a factorisation that is never written out.
//!
//! With the factor's columns first, X'X = S'S for S = [D, DM; 0, T], where D has the root of each
//! level's weight on its diagonal, M has the means of the other columns, and T is their triangle
//! about those means. That solves equations. The R for the columns in their own order, whose
//! effects give sequential sums of squares, is a few plane rotations away for each level.

use super::by_level::ByLevel;
use super::rank::{self, Rule, Sizes};
use super::{Triangle, reduce};
use crate::linalg::rotation::Rotation;
use crate::linalg::triangular::Triangular;
use nalgebra::{DMatrix, DVector};
use std::ops::Range;
use std::sync::OnceLock;

/// A direction that only rounding keeps from being dependent is given this share of its length, so
/// that more rounding cannot pass for a step along it.
const NOISE: f64 = 8.0 * f64::EPSILON;
/// With that, a level's column that should leave no remainder may leave this share of itself.
const LEAST_REMAINDER: f64 = 1e-9;

/// Vectors have an element for each independent column, in the design's order.
pub struct Absorbed {
    pub summary: ByLevel,
    /// Where the factor's independent columns are among those.
    pub levels: Range<usize>,
    /// The level that each of them marks.
    kept: Vec<usize>,
    /// M, for the independent others.
    means: DMatrix<f64>,
    /// T, and the effects of the dependent others and the responses.
    rest: Triangle,
    /// For each kept level from the last, one for each column before the factor.
    rotations: Vec<Rotation>,
    /// Of each column of the design.
    pub lengths: Vec<f64>,
    /// R and the effects, for the few uses that need them whole.
    pub written_out: OnceLock<DMatrix<f64>>,
}

impl ByLevel {
    /// Takes the row of means of each level, from the last, into the triangle of some `columns`.
    /// Gives the rotations that do it, level by level.
    fn take_in(
        &self,
        triangle: DMatrix<f64>,
        columns: &[usize],
        levels: &[usize],
    ) -> Vec<Rotation> {
        let (mut rows, mut rotations) = (triangle.transpose(), Vec::new());
        for &level in levels.iter().rev() {
            let root = self.weights[level].sqrt();
            let mut row: Vec<f64> =
                columns.iter().map(|&k| root * self.means[(level, k)]).collect();
            for (k, upper) in rows.as_mut_slice().chunks_mut(columns.len().max(1)).enumerate() {
                let length = upper[k].hypot(row[k]);
                let rotation = Rotation { cos: upper[k] / length, sin: row[k] / length };
                rotation.turn_slices(&mut upper[k..], &mut row[k..]);
                rotations.push(rotation);
            }
        }
        rotations
    }

    fn all_but(&self, levels: &[usize]) -> Vec<usize> {
        (0..self.weights.len()).filter(|level| levels.binary_search(level).is_err()).collect()
    }

    /// The levels whose columns R's rule keeps, given the independent columns `before` the factor.
    /// The share of a column that is outside the span of those before it is the product of the
    /// cosines that take in its level.
    fn kept_levels(&self, before: &[usize], lengths: &[f64]) -> Vec<usize> {
        let count = before.len();
        let triangle = self.with_loose(&self.all_but(&self.marked)).select_columns(before);
        let noise = DVector::from_iterator(count, before.iter().map(|&k| NOISE * lengths[k]));
        let triangle = reduce::merged(&triangle, &DMatrix::from_diagonal(&noise), count);
        let rotations = self.take_in(triangle, before, &self.marked);
        let stands_out = |&(i, level): &(usize, &usize)| {
            let own = &rotations[(self.marked.len() - 1 - i) * count..][..count];
            let remainder: f64 = own.iter().map(|rotation| rotation.cos.abs()).product();
            self.weights[*level] > 0.0 && remainder >= self.tolerance.max(LEAST_REMAINDER)
        };
        self.marked.iter().enumerate().filter(stands_out).map(|(_, &level)| level).collect()
    }

    /// The design's column for one of the others.
    fn column_of(&self, other: usize) -> usize {
        if other < self.first { other } else { other + self.marked.len() }
    }

    pub fn factorise(self) -> Triangle {
        let (first, others, count) = (self.first, self.within.nrows(), self.marked.len());
        let rule = Rule { columns: others, intercept: self.intercept, tolerance: self.tolerance };
        let whole = self.with_loose(&self.all_but(&[]));
        let sizes = Sizes::of(&whole, &self.shifts, rule);
        let leading = rank::find(
            whole.view((0, 0), (first, first)).into_owned(),
            self.shifts[..first].to_vec(),
            Rule { columns: first, ..rule },
        );
        let before = leading.independent();
        let kept = self.kept_levels(before, &sizes.lengths);
        let verdicts: Vec<bool> = (0..first).map(|k| before.binary_search(&k).is_ok()).collect();
        let reduced = self.with_loose(&self.all_but(&kept));
        let rest = rank::find_after(&verdicts, reduced, self.shifts.clone(), rule, &sizes);

        let is_kept = |i: &usize| kept.binary_search(&self.marked[*i]).is_ok();
        let mut pivot: Vec<usize> = rest.independent().iter().map(|&k| self.column_of(k)).collect();
        pivot.extend((0..count).filter(is_kept).map(|i| first + i));
        pivot.sort_unstable();
        let dependent = (0..others + count).filter(|j| pivot.binary_search(j).is_err());
        let pivot = [pivot.clone(), dependent.collect()].concat();
        let shifts = [&self.shifts[..first], &vec![0.0; count], &self.shifts[first..]].concat();
        let nearly_dependent = leading.nearly_dependent.iter().chain(&rest.nearly_dependent);
        let nearly_dependent = nearly_dependent.map(|&k| self.column_of(k)).collect();

        let own_lengths: Vec<f64> = self.marked.iter().map(|&it| self.weights[it].sqrt()).collect();
        let top = rest.shifted().view((0, 0), (before.len(), before.len())).into_owned();
        let absorbed = Absorbed {
            levels: before.len()..before.len() + kept.len(),
            means: self.means.select_columns(rest.independent()).select_rows(&kept),
            rotations: self.take_in(top, before, &kept),
            lengths: [&sizes.lengths[..first], &own_lengths, &sizes.lengths[first..]].concat(),
            kept,
            rest,
            summary: self,
            written_out: OnceLock::new(),
        };
        Triangle::of_absorbed(absorbed, pivot, shifts, nearly_dependent)
    }
}

impl Absorbed {
    pub fn rank(&self) -> usize {
        self.rest.rank() + self.kept.len()
    }

    /// The total of each kept level.
    pub fn weights(&self) -> impl Iterator<Item = f64> {
        self.kept.iter().map(|&level| self.summary.weights[level])
    }

    /// The rows for the others and those for the levels, as one matrix.
    fn joined(&self, others: DMatrix<f64>, levels: &DMatrix<f64>) -> DMatrix<f64> {
        let mut all = others.insert_rows(self.levels.start, self.levels.len(), 0.0);
        all.rows_range_mut(self.levels.clone()).copy_from(levels);
        all
    }

    /// Replaces `b` by S⁻¹b, or by S⁻ᵀb if `transposed`.
    pub fn solve(&self, b: &mut DMatrix<f64>, transposed: bool) {
        let mut levels = b.rows_range(self.levels.clone()).into_owned();
        let mut others = b.clone().remove_rows(self.levels.start, self.levels.len());
        if transposed {
            others -= self.means.tr_mul(&levels);
        }
        Triangular::upper(self.rest.shifted(), self.rest.rank()).solve(&mut others, transposed);
        for mut column in levels.column_iter_mut() {
            column.iter_mut().zip(self.weights()).for_each(|(x, weight)| *x /= weight.sqrt());
        }
        if !transposed {
            levels -= &self.means * &others;
        }
        *b = self.joined(others, &levels);
    }

    /// The columns of S⁻¹ for the others. Those for the levels are D⁻¹.
    pub fn inverse_for_others(&self) -> DMatrix<f64> {
        let inverse = Triangular::upper(self.rest.shifted(), self.rest.rank()).inverse();
        let levels = -(&self.means * &inverse);
        self.joined(inverse, &levels)
    }

    /// S⁻ᵀX' times a column of the design, or past those a response.
    pub fn rotated(&self, j: usize) -> DMatrix<f64> {
        let ByLevel { first, marked, weights, means, .. } = &self.summary;
        if let Some(&level) = j.checked_sub(*first).and_then(|i| marked.get(i)) {
            let (weight, others) = (weights[level], self.rest.independent());
            let with_others =
                DMatrix::from_fn(others.len(), 1, |k, _| weight * means[(level, others[k])]);
            let with_levels = self.kept.iter().map(|&own| if own == level { weight } else { 0.0 });
            let with_levels = DMatrix::from_iterator(self.kept.len(), 1, with_levels);
            let mut products = self.joined(with_others, &with_levels);
            self.solve(&mut products, true);
            return products;
        }
        let k = if j < *first { j } else { j - marked.len() };
        let position = self.rest.pivot().iter().position(|&own| own == k).unwrap_or(k);
        let levels = self.kept.iter().map(|&level| weights[level].sqrt() * means[(level, k)]);
        let levels = DMatrix::from_iterator(self.kept.len(), 1, levels);
        self.joined(self.rest.shifted().columns(position, 1).into_owned(), &levels)
    }

    /// The column of [R | Q'y] for a column of the design, or past those a response.
    pub fn in_order(&self, j: usize) -> Vec<f64> {
        let mut column = Vec::from(self.rotated(j).data);
        let (before, levels) = column[..self.levels.end].split_at_mut(self.levels.start);
        for (own, rotations) in
            levels.iter_mut().rev().zip(self.rotations.chunks(before.len().max(1)))
        {
            before
                .iter_mut()
                .zip(rotations)
                .for_each(|(upper, rotation)| rotation.turn(upper, own));
        }
        column
    }
}
