//! Ranks, ties and concordance. They mean nothing if an observation is NaN.

/// The ranks of a sample, with tied observations sharing the mean of theirs.
pub struct Ranks {
    pub ranks: Vec<f64>,
    /// The size of each group of two or more equal observations.
    pub ties: Vec<f64>,
}

impl Ranks {
    pub fn of(x: &[f64]) -> Self {
        let mut sorted: Vec<(f64, usize)> = x.iter().copied().zip(0..).collect();
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (mut ranks, mut ties, mut below) = (vec![0.0; x.len()], Vec::new(), 0.0);
        for equal in sorted.chunk_by(|a, b| a.0 == b.0) {
            let size = equal.len() as f64;
            equal.iter().for_each(|&(_, i)| ranks[i] = below + (size + 1.0) / 2.0);
            ties.extend((size > 1.0).then_some(size));
            below += size;
        }
        Self { ranks, ties }
    }

    /// The sum of `term(t)` over groups of `t` ties.
    pub fn over_ties(&self, term: impl Fn(f64) -> f64) -> f64 {
        self.ties.iter().map(|&t| term(t)).sum()
    }

    /// The sum of t³ - t, by which ties shrink the variance of a rank statistic.
    pub fn tie_correction(&self) -> f64 {
        self.over_ties(|t| t.powi(3) - t)
    }
}

/// Counts among all pairs of observations of two variables.
pub struct Concordance {
    /// Concordant less discordant pairs: Kendall's S.
    pub score: f64,
    /// Pairs that are not tied in the first variable, and in the second.
    pub untied: (f64, f64),
}

impl Concordance {
    /// Knight's (1966) method: the discordant pairs are the exchanges of a merge sort.
    pub fn of(x: &[f64], y: &[f64]) -> Self {
        // Adding zero turns -0 into 0, which `total_cmp` would tell apart.
        let mut points: Vec<(f64, f64)> =
            x.iter().zip(y).map(|(x, y)| (x + 0.0, y + 0.0)).collect();
        points.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let tied_in_x = tied_pairs(&points, |a, b| a.0 == b.0);
        let tied_in_both = tied_pairs(&points, |a, b| a == b);
        let mut y: Vec<f64> = points.iter().map(|point| point.1).collect();
        let discordant = exchanges(&mut y, &mut Vec::new()) as f64;
        let (all, tied_in_y) = (pairs_among(y.len()), tied_pairs(&y, |a, b| a == b));
        Self {
            score: all - tied_in_x - tied_in_y + tied_in_both - 2.0 * discordant,
            untied: (all - tied_in_x, all - tied_in_y),
        }
    }
}

fn pairs_among(n: usize) -> f64 {
    n as f64 * (n as f64 - 1.0) / 2.0
}

fn tied_pairs<T>(sorted: &[T], tied: fn(&T, &T) -> bool) -> f64 {
    sorted.chunk_by(tied).map(|group| pairs_among(group.len())).sum()
}

/// Sorts `x`, and counts the pairs that were out of order.
fn exchanges(x: &mut [f64], spare: &mut Vec<f64>) -> u64 {
    if x.len() < 2 {
        return 0;
    }
    let half = x.len() / 2;
    let mut count = exchanges(&mut x[..half], spare) + exchanges(&mut x[half..], spare);
    spare.clear();
    spare.extend(&x[..half]);
    let (mut left, mut right) = (0, half);
    while left < half {
        let place = left + right - half;
        if right < x.len() && x[right] < spare[left] {
            x[place] = x[right];
            right += 1;
            count += (half - left) as u64;
        } else {
            x[place] = spare[left];
            left += 1;
        }
    }
    count
}
