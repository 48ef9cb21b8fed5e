//! The null distributions of Pearson's, Kendall's and Spearman's correlations.

use super::Alternative;
use crate::stats::distributions::{Distribution, Normal, Tail};
use crate::stats::ranks::Ranks;

pub fn t_statistic(r: f64, n: usize) -> f64 {
    (n as f64 - 2.0).sqrt() * r / (1.0 - r * r).sqrt()
}

/// The confidence interval from Fisher's z.
pub fn interval(r: f64, n: usize, level: f64, alternative: Alternative) -> [f64; 2] {
    let (area, sd) = (alternative.tail_area(level), (n as f64 - 3.0).sqrt().recip());
    let limit = |side| (r.atanh() + sd * Normal::STANDARD.quantile(area, side)).tanh();
    alternative.interval([-1.0, 1.0], limit)
}

/// The null distribution of a statistic with values 0, 1, ..., symmetric about its middle.
pub struct SymmetricCounts {
    pub chances: Vec<f64>,
}

impl SymmetricCounts {
    /// The chance of `value` or anything further into `tail`.
    pub fn tail(&self, value: f64, tail: Tail) -> f64 {
        let greatest = (self.chances.len() - 1) as f64;
        let distance = if tail.lower { value } else { greatest - value };
        self.chances.iter().take((distance + 1.5) as usize).sum::<f64>().min(1.0)
    }
}

/// The number of concordant pairs among `n` observations with no ties. The one that is added to
/// `k - 1` others makes from 0 to `k - 1` more, each equally likely.
pub fn concordant_pairs(n: usize) -> SymmetricCounts {
    let mut chances = vec![1.0];
    for k in 2..=n {
        let mut next = vec![0.0; chances.len() + k - 1];
        let (last, mut window) = (next.len() - 1, 0.0);
        for count in 0..=last / 2 {
            window += chances.get(count).unwrap_or(&0.0);
            window -= count.checked_sub(k).map_or(0.0, |leaving| chances[leaving]);
            (next[count], next[last - count]) = (window / k as f64, window / k as f64);
        }
        chances = next;
    }
    SymmetricCounts { chances }
}

/// The null variance of Kendall's S, allowing for ties.
pub fn kendall_variance(x: &Ranks, y: &Ranks) -> f64 {
    let n = x.ranks.len() as f64;
    let pairs = |t: f64| t * (t - 1.0);
    let triples = |t: f64| pairs(t) * (t - 2.0);
    let spread = |t: f64| pairs(t) * (2.0 * t + 5.0);
    (spread(n) - x.over_ties(spread) - y.over_ties(spread)) / 18.0
        + x.over_ties(pairs) * y.over_ties(pairs) / (2.0 * pairs(n))
        + x.over_ties(triples) * y.over_ties(triples) / (9.0 * triples(n)).max(1.0)
}

/// The chance that the sum of squared differences of untied ranks is `s` or more: by counting for
/// small samples, and otherwise by the Edgeworth series of Best and Roberts (1975).
pub fn spearman_upper_tail(s: f64, n: usize) -> f64 {
    let size = n as f64;
    let greatest = (size.powi(3) - size) / 3.0;
    if s <= 0.0 {
        return 1.0;
    } else if n < 10 {
        return squared_differences(n).tail(s / 2.0, Tail::UPPER);
    }
    let (b, x) = (1.0 / size, (2.0 * (s - 1.0) / greatest - 1.0) * (size - 1.0).sqrt());
    let y = x * x;
    let highest = 0.0072 - 0.0831 * b + y * b * (0.0131 - 0.00046 * y);
    let higher = -0.0758 + b * (0.1033 + 0.3932 * b) - y * b * (0.0879 + 0.0151 * b - y * highest);
    let series = x * b * (0.2274 + b * (0.2531 + 0.1745 * b) + y * higher);
    (series * (-y / 2.0).exp() + Normal::STANDARD.probability(x, Tail::UPPER)).clamp(0.0, 1.0)
}

/// Half the sum of squared differences, which is always even, counted for each set of ranks that
/// the first observations may have taken.
fn squared_differences(n: usize) -> SymmetricCounts {
    let values = (n.pow(3) - n) / 3 + 1;
    let mut ways = vec![0u32; values << n];
    ways[0] = 1;
    for taken in 0..1usize << n {
        for rank in (0..n).filter(|rank| taken >> rank & 1 == 0) {
            let square = rank.abs_diff(taken.count_ones() as usize).pow(2);
            let (before, after) = ways.split_at_mut((taken | 1 << rank) * values);
            let known = &before[taken * values..][..values];
            after[square..values].iter_mut().zip(known).for_each(|(sum, ways)| *sum += ways);
        }
    }
    let orders = (1..=n).product::<usize>() as f64;
    let complete = ways[ways.len() - values..].iter().step_by(2);
    SymmetricCounts { chances: complete.map(|&ways| f64::from(ways) / orders).collect() }
}
