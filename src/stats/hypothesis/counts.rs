//! Tests and intervals for counts: contingency tables, proportions and rates.

use super::{Alternative, POSITIVE, direction};
use crate::linalg::sum::sum_pairs;
use crate::stats::distributions::{Beta, Distribution, Gamma, Normal, Tail};

/// Probabilities within this ratio of the observed one count as no larger.
pub(super) const AS_LIKELY: f64 = 1.0 + 1e-7;

/// Pearson's X², with each discrepancy made smaller by a continuity correction.
pub fn pearson(observed: &[f64], expected: &[f64], correction: f64) -> f64 {
    sum_pairs(observed, expected, |o, e| ((o - e).abs() - correction).powi(2) / e).value()
}

/// Yates's correction, which never exceeds a discrepancy.
pub fn yates_correction(observed: &[f64], expected: &[f64]) -> f64 {
    observed.iter().zip(expected).map(|(o, e)| (o - e).abs()).fold(0.5, f64::min)
}

/// The totals of a two-way table.
pub struct Margins {
    pub rows: Vec<f64>,
    pub columns: Vec<f64>,
    pub total: f64,
}

impl Margins {
    /// For counts stored by column.
    pub fn of(counts: &[f64], rows: usize) -> Self {
        let columns: Vec<f64> = counts.chunks(rows).map(|column| column.iter().sum()).collect();
        let rows = (0..rows).map(|i| counts[i..].iter().step_by(rows).sum()).collect();
        Self { rows, total: columns.iter().sum(), columns }
    }

    /// A function of the row and column totals of each cell.
    fn each_cell(&self, f: impl Fn(f64, f64) -> f64) -> Vec<f64> {
        let cells = self.columns.iter().flat_map(|&c| self.rows.iter().map(move |&r| (r, c)));
        cells.map(|(row, column)| f(row, column)).collect()
    }

    pub fn expected(&self) -> Vec<f64> {
        self.each_cell(|row, column| row * column / self.total)
    }

    /// The variance of each count less its expectation.
    pub fn residual_variances(&self) -> Vec<f64> {
        let n = self.total;
        self.each_cell(|row, column| row * column * (n - row) * (n - column) / n.powi(3))
    }
}

/// Wilson's score interval for a proportion, with a continuity correction in counts.
pub fn score_interval(
    x: f64,
    n: f64,
    correction: f64,
    level: f64,
    alternative: Alternative,
) -> [f64; 2] {
    alternative.interval([0.0, 1.0], |side| {
        let z = Normal::STANDARD.quantile(alternative.tail_area(level), side);
        let (p, pull) = (x / n + direction(side) * correction / n, z * z / (2.0 * n));
        match p {
            ..=0.0 if side.lower => 0.0,
            1.0.. if !side.lower => 1.0,
            _ => {
                (p + pull + z * (p * (1.0 - p) / n + pull / (2.0 * n)).sqrt()) / (1.0 + 2.0 * pull)
            }
        }
    })
}

/// Wald's interval for the difference of two proportions.
pub fn difference_interval(
    x: &[f64],
    n: &[f64],
    correction: f64,
    level: f64,
    alternative: Alternative,
) -> [f64; 2] {
    let p = [x[0] / n[0], x[1] / n[1]];
    let sd = (p[0] * (1.0 - p[0]) / n[0] + p[1] * (1.0 - p[1]) / n[1]).sqrt();
    let z = Normal::STANDARD.quantile(alternative.tail_area(level), Tail::UPPER);
    let margin = z * sd + correction * (1.0 / n[0] + 1.0 / n[1]);
    alternative
        .interval([-1.0, 1.0], |side| (p[0] - p[1] + direction(side) * margin).clamp(-1.0, 1.0))
}

/// The exact interval of Clopper and Pearson (1934).
pub fn binomial_interval(x: f64, n: f64, level: f64, alternative: Alternative) -> [f64; 2] {
    alternative.interval([0.0, 1.0], |side| {
        let (a, b) = if side.lower { (x, n - x + 1.0) } else { (x + 1.0, n - x) };
        Beta { a, b }.quantile(alternative.tail_area(level), side)
    })
}

/// The exact interval for a Poisson mean.
pub fn poisson_interval(x: f64, level: f64, alternative: Alternative) -> [f64; 2] {
    alternative.interval(POSITIVE, |side| {
        let shape = if side.lower { x } else { x + 1.0 };
        Gamma { shape, scale: 1.0 }.quantile(alternative.tail_area(level), side)
    })
}

/// The p-value of a count `x`. If two-sided, it is the chance of all counts that are no likelier.
pub fn exact_p_value(null: &dyn Distribution, mean: f64, x: f64, alternative: Alternative) -> f64 {
    let at_most = |k: f64| null.probability(k, Tail::LOWER);
    let at_least = |k: f64| null.probability(k - 1.0, Tail::UPPER);
    // The first count from `start` on, going in `direction`, that is no likelier than `x`.
    let as_rare = |start: f64, direction: f64| {
        let limit = null.ln_density(x) + AS_LIKELY.ln();
        let is_likelier = |steps: f64| null.ln_density(start + direction * steps) > limit;
        let (mut likelier, mut rare) = (-1.0, 2f64.powi(52));
        while rare - likelier > 1.0 {
            let middle = f64::midpoint(likelier, rare).floor();
            *(if is_likelier(middle) { &mut likelier } else { &mut rare }) = middle;
        }
        start + direction * rare
    };
    match alternative {
        Alternative::Less | Alternative::Greater => alternative.p_value_of_count(null, x),
        _ if x == mean => 1.0,
        _ if x < mean => (at_most(x) + at_least(as_rare(mean.ceil(), 1.0))).min(1.0),
        _ => (at_least(x) + at_most(as_rare(mean.floor(), -1.0))).min(1.0),
    }
}
