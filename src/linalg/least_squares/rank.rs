//! Stage 2: which columns get a coefficient.
//!
//! The rule is R's: in order, a column is set aside if the part of it outside the span of those
//! before is under `tol` of its unshifted length. One kind of column is rescued from that: a
//! variable with a large mean and a real spread, such as timestamps over a few minutes.

use super::Triangle;
use crate::linalg::householder::{Candidate, Qr};
use crate::linalg::norm;
use crate::linalg::triangular::Triangular;
use nalgebra::DMatrix;

/// To be rescued, a column's remainder must be this share of its centred length...
const LEAST_SHARE: f64 = 0.01;
/// ...and it must have this standard deviation, which row sums of rounded proportions do not.
const LEAST_SPREAD: f64 = 1e-3;
/// A remainder within this many roundings of its ingredients is noise.
const ROUNDINGS: f64 = 16.0;

/// All that this stage needs to know of the problem.
#[derive(Clone, Copy)]
pub struct Rule {
    pub columns: usize,
    pub intercept: bool,
    pub tolerance: f64,
}

/// What the remainder of each column is measured against.
pub struct Sizes {
    pub lengths: Vec<f64>,
    /// The lengths about the means.
    spreads: Vec<f64>,
    root_of_weight: f64,
}

impl Sizes {
    pub fn of(reduced: &DMatrix<f64>, shifts: &[f64], rule: Rule) -> Self {
        // With an intercept, the first row holds the means and the others the spread about them.
        let top = |j: usize| reduced.get((0, j)).copied().unwrap_or(0.0);
        let root_of_weight = if rule.intercept { top(0) } else { 0.0 };
        let centred = |j: usize| norm(reduced.column(j).as_slice().get(1..).unwrap_or_default());
        let spreads: Vec<f64> = (0..rule.columns).map(centred).collect();
        let length = |j: usize| spreads[j].hypot(top(j) + shifts[j] * root_of_weight);
        Self { lengths: (0..rule.columns).map(length).collect(), spreads, root_of_weight }
    }
}

pub fn find(reduced: DMatrix<f64>, shifts: Vec<f64>, rule: Rule) -> Triangle {
    let sizes = Sizes::of(&reduced, &shifts, rule);
    find_after(&[], reduced, shifts, rule, &sizes)
}

/// The same, when `verdicts` already say which of the first columns are kept.
pub fn find_after(
    verdicts: &[bool],
    reduced: DMatrix<f64>,
    shifts: Vec<f64>,
    rule: Rule,
    Sizes { lengths, spreads, root_of_weight }: &Sizes,
) -> Triangle {
    let (rows, columns) = (reduced.nrows(), rule.columns);
    let stands_out =
        |j: usize, remainder: f64| remainder > 0.0 && remainder >= rule.tolerance * lengths[j];
    let is_plainly_kept =
        |j: usize| verdicts.get(j).copied().unwrap_or_else(|| stands_out(j, reduced[(j, j)].abs()));
    if rows >= columns && (0..columns).all(is_plainly_kept) {
        return Triangle::new(reduced, (0..columns).collect(), shifts, Vec::new());
    }
    let (mut any_rescued, mut nearly_dependent) = (false, Vec::new());
    let qr = Qr::keeping(reduced, columns, &mut |column| {
        let (j, remainder) = (column.original, column.remainder);
        let above_noise = || remainder > ROUNDINGS * f64::EPSILON * ingredients(column, lengths);
        if let Some(&verdict) = verdicts.get(j) {
            return verdict;
        } else if stands_out(j, remainder) {
            return !any_rescued || above_noise();
        }
        let has_spread = rule.intercept
            && remainder > LEAST_SHARE * spreads[j]
            && spreads[j] > LEAST_SPREAD * root_of_weight.abs();
        let rescued = has_spread && above_noise();
        any_rescued |= rescued;
        if !rescued && remainder > 1e3 * f64::EPSILON * lengths[j] && above_noise() {
            nearly_dependent.push(j);
        }
        rescued
    });
    Triangle::new(qr.triangle(qr.rank), qr.pivot[..columns].to_vec(), shifts, nearly_dependent)
}

/// The total size of the column and of the multiples of earlier ones that come nearest to it.
fn ingredients(column: &Candidate, lengths: &[f64]) -> f64 {
    let mut multiples = column.reduced.view((0, column.kept), (column.kept, 1)).into_owned();
    Triangular::upper(column.reduced, column.kept).solve(&mut multiples, false);
    lengths[column.original]
        + multiples
            .iter()
            .zip(column.pivot)
            .map(|(multiple, &k)| multiple.abs() * lengths[k])
            .sum::<f64>()
}
