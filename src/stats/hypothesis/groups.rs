//! Statistics that compare the locations or the spreads of several groups.

use super::means::{Sample, pooled_variance};
use crate::stats::distributions::{FisherF, standard_normal_quantile};
use crate::stats::quantile::median;
use crate::stats::ranks::Ranks;

/// The weighted sum of squares of the group means about their weighted mean.
fn between_groups(samples: &[Sample], weight: impl Fn(&Sample) -> f64) -> f64 {
    let total: f64 = samples.iter().map(&weight).sum();
    let grand = samples.iter().map(|sample| weight(sample) * sample.mean).sum::<f64>() / total;
    samples.iter().map(|sample| weight(sample) * (sample.mean - grand).powi(2)).sum()
}

/// The F statistic of a one-way analysis of variance, and its null distribution.
pub fn one_way(samples: &[Sample]) -> (f64, FisherF) {
    let ((variance, df2), df1) = (pooled_variance(samples), samples.len() as f64 - 1.0);
    (between_groups(samples, |sample| sample.size) / df1 / variance, FisherF { df1, df2 })
}

/// Welch's (1951) version, for variances that may differ.
pub fn welch_one_way(samples: &[Sample]) -> (f64, FisherF) {
    let (k, precision) = (samples.len() as f64, |sample: &Sample| sample.size / sample.variance);
    let total: f64 = samples.iter().map(precision).sum();
    let unevenness = |sample: &Sample| (1.0 - precision(sample) / total).powi(2) / sample.df();
    let lambda = samples.iter().map(unevenness).sum::<f64>() / (k * k - 1.0);
    let f = between_groups(samples, precision) / ((k - 1.0) * (1.0 + 2.0 * (k - 2.0) * lambda));
    (f, FisherF { df1: k - 1.0, df2: 1.0 / (3.0 * lambda) })
}

/// Bartlett's statistic, from each group's variance and degrees of freedom.
pub fn bartlett(variances: &[(f64, f64)]) -> f64 {
    let sum = |term: fn(f64, f64) -> f64| variances.iter().map(|&(v, df)| term(v, df)).sum::<f64>();
    let (df, k) = (sum(|_, df| df), variances.len() as f64);
    let log_ratio = df * (sum(|v, df| v * df) / df).ln() - sum(|v, df| df * v.ln());
    log_ratio / (1.0 + (sum(|_, df| 1.0 / df) - 1.0 / df) / (3.0 * (k - 1.0)))
}

/// The sum of squares between groups of a score of the ranks, over the variance of the scores.
fn linear_rank_statistic(groups: &[Vec<f64>], score: impl Fn(f64) -> f64) -> f64 {
    let scores: Vec<f64> = Ranks::of(&groups.concat()).ranks.into_iter().map(score).collect();
    let mut start = 0;
    let next = |group: &Vec<f64>| {
        start += group.len();
        Sample::of(&scores[start - group.len()..start])
    };
    let samples: Vec<Sample> = groups.iter().map(next).collect();
    between_groups(&samples, |sample| sample.size) / Sample::of(&scores).variance
}

pub fn kruskal_wallis(groups: &[Vec<f64>]) -> f64 {
    linear_rank_statistic(groups, |rank| rank)
}

/// Half-normal scores of the distances from the group medians: Conover, Johnson and Johnson (1981).
pub fn fligner_killeen(groups: &[Vec<f64>]) -> f64 {
    let distances = |group: &Vec<f64>| {
        let centre = median(&mut group.clone());
        group.iter().map(|x| (x - centre).abs()).collect()
    };
    let n = groups.iter().map(Vec::len).sum::<usize>() as f64;
    let score = |rank: f64| standard_normal_quantile((1.0 + rank / (n + 1.0)) / 2.0);
    linear_rank_statistic(&groups.iter().map(distances).collect::<Vec<_>>(), score)
}

/// Friedman's statistic, for blocks that each hold one response to every one of `k` treatments.
pub fn friedman(blocks: &[Vec<f64>], k: usize) -> f64 {
    let (mut totals, mut squares) = (vec![0.0; k], 0.0);
    for block in blocks {
        for (total, rank) in totals.iter_mut().zip(Ranks::of(block).ranks) {
            let excess = rank - (k as f64 + 1.0) / 2.0;
            *total += excess;
            squares += excess * excess;
        }
    }
    (k as f64 - 1.0) * totals.iter().map(|total| total * total).sum::<f64>() / squares
}
