//! Wilcoxon's signed rank and rank sum statistics, and the intervals that invert them.

use super::{Alternative, REAL_LINE, direction, root};
use crate::stats::distributions::{Distribution, Normal, RankSum, SignedRank, Tail};
use crate::stats::quantile::{extremes, median, select};
use crate::stats::ranks::Ranks;

/// One sample for the signed rank test, or two for the rank sum test.
pub struct Wilcoxon<'a> {
    pub x: &'a [f64],
    pub y: Option<&'a [f64]>,
    /// Applied to values before they are ranked, so that near ties can count as ties.
    pub rounding: &'a dyn Fn(f64) -> f64,
}

/// A rank statistic with its mean and variance under the null hypothesis.
pub struct RankStatistic {
    pub value: f64,
    mean: f64,
    variance: f64,
    pub has_ties: bool,
}

impl RankStatistic {
    /// The standard score, with a continuity correction for the given alternative.
    pub fn z(&self, correction: Option<Alternative>) -> f64 {
        let excess = self.value - self.mean;
        let correction = match correction {
            Some(Alternative::TwoSided) if excess != 0.0 => 0.5f64.copysign(excess),
            Some(Alternative::Greater) => 0.5,
            Some(Alternative::Less) => -0.5,
            _ => 0.0,
        };
        (excess - correction) / self.variance.sqrt()
    }
}

/// An estimate of the shift, with an interval.
pub struct Shift {
    pub estimate: f64,
    pub interval: [f64; 2],
    /// The coverage, if the sample is too small for nearly what was asked.
    pub lower_level: Option<f64>,
}

impl Wilcoxon<'_> {
    /// The statistic once `shift` is taken from `x`.
    pub fn statistic(&self, shift: f64) -> RankStatistic {
        let shifted = self.x.iter().map(|x| x - shift);
        let Some(y) = self.y else {
            let signed: Vec<f64> = shifted.filter(|&x| x != 0.0).collect();
            let sizes: Vec<f64> = signed.iter().map(|x| (self.rounding)(x.abs())).collect();
            let (ranks, n) = (Ranks::of(&sizes), signed.len() as f64);
            let positive = ranks.ranks.iter().zip(&signed).filter(|(_, x)| **x > 0.0);
            return RankStatistic {
                value: positive.fold(0.0, |sum, (rank, _)| sum + rank),
                mean: n * (n + 1.0) / 4.0,
                variance: n * (n + 1.0) * (2.0 * n + 1.0) / 24.0 - ranks.tie_correction() / 48.0,
                has_ties: !ranks.ties.is_empty(),
            };
        };
        let pooled: Vec<f64> = shifted.chain(y.iter().copied()).map(self.rounding).collect();
        let (ranks, m, n) = (Ranks::of(&pooled), self.x.len() as f64, y.len() as f64);
        RankStatistic {
            value: ranks.ranks[..self.x.len()].iter().sum::<f64>() - m * (m + 1.0) / 2.0,
            mean: m * n / 2.0,
            variance: m * n / 12.0
                * (m + n + 1.0 - ranks.tie_correction() / ((m + n) * (m + n - 1.0))),
            has_ties: !ranks.ties.is_empty(),
        }
    }

    /// The statistic's distribution without ties.
    pub fn null_distribution(&self) -> Box<dyn Distribution> {
        match self.y {
            None => Box::new(SignedRank::new(self.x.len() as f64)),
            Some(y) => Box::new(RankSum::new(self.x.len() as f64, y.len() as f64)),
        }
    }

    /// Hodges and Lehmann's estimate, and Bauer's (1972) interval.
    pub fn exact_shift(
        &self,
        null: &dyn Distribution,
        level: f64,
        alternative: Alternative,
    ) -> Shift {
        let x = self.x;
        let mut shifts: Vec<f64> = match self.y {
            Some(y) => x.iter().flat_map(|x| y.iter().map(move |y| x - y)).collect(),
            None => {
                (0..x.len()).flat_map(|i| x[i..].iter().map(move |b| (x[i] + b) / 2.0)).collect()
            }
        };
        let (estimate, area) = (median(&mut shifts), alternative.tail_area(level));
        let first = (null.quantile(area, Tail::LOWER) as usize).clamp(1, shifts.len()) - 1;
        let last = shifts.len() - 1 - first;
        select(&mut shifts, [first, last]);
        let excess = null.probability(first as f64, Tail::LOWER) / area;
        Shift {
            estimate,
            interval: alternative
                .interval(REAL_LINE, |side| shifts[if side.lower { first } else { last }]),
            lower_level: (excess > 1.5).then_some(1.0 - excess * (1.0 - level)),
        }
    }

    /// The shifts at which the standard score is zero and at its critical values.
    pub fn approximate_shift(
        &self,
        level: f64,
        alternative: Alternative,
        correct: bool,
        tolerance: f64,
    ) -> Shift {
        let ((x_low, x_high), (y_low, y_high)) =
            (extremes(self.x), self.y.map_or((0.0, 0.0), extremes));
        let (low, high) = (x_low - y_high, x_high - y_low);
        let z = |shift: f64, correct: bool| self.statistic(shift).z(correct.then_some(alternative));
        let solve = |target: f64, correct: bool| match (z(low, correct), z(high, correct)) {
            (at_low, at_high) if at_low.is_nan() || at_high.is_nan() => f64::NAN,
            (at_low, _) if at_low <= target => low,
            (_, at_high) if at_high >= target => high,
            _ => root(&|shift| z(shift, correct) - target, low, high, tolerance),
        };
        let critical =
            |alpha: f64| Normal::STANDARD.quantile(alternative.tail_area(1.0 - alpha), Tail::UPPER);
        // A small single sample cannot reach a large score, so the level is lowered until it can.
        let reach = alternative.interval([f64::INFINITY; 2], |side| {
            -direction(side) * z(if side.lower { low } else { high }, correct)
        });
        let mut alpha = 1.0 - level;
        while self.y.is_none() && alpha < 1.0 && critical(alpha) > reach[0].min(reach[1]) {
            alpha *= 2.0;
        }
        let limit = |side: Tail| match alpha {
            1.0.. => median(&mut self.x.to_vec()),
            _ => solve(-direction(side) * critical(alpha), correct),
        };
        Shift {
            estimate: if low == high { low } else { solve(0.0, false) },
            interval: alternative.interval(REAL_LINE, limit),
            lower_level: (alpha > 1.0 - level).then_some(1.0 - alpha.min(1.0)),
        }
    }
}
