//! The exact distributions of Wilcoxon's two statistics, from tables made on first use.

use super::inversion::discrete_quantile;
use super::{Formulas, Tail};
use std::cell::OnceCell;

/// The lower half of a distribution that is symmetric on 0, 1, ..., `greatest`.
struct HalfTable {
    greatest: usize,
    masses: Vec<f64>,
    cumulative: Vec<f64>,
}

impl HalfTable {
    /// From numbers of ways, or anything in proportion to them.
    fn new(greatest: usize, ways: Vec<f64>) -> Self {
        let middle = if greatest.is_multiple_of(2) { ways[greatest / 2] } else { 0.0 };
        let total = 2.0 * ways.iter().sum::<f64>() - middle;
        let running = ways.iter().scan(0.0, |sum, ways| {
            *sum += ways;
            Some(*sum / total)
        });
        let cumulative = running.collect();
        Self { greatest, masses: ways.into_iter().map(|ways| ways / total).collect(), cumulative }
    }

    fn mass(&self, x: f64) -> f64 {
        self.masses[(x as usize).min(self.greatest - x as usize)]
    }

    fn tail(&self, x: f64, tail: Tail) -> f64 {
        match self.cumulative.get(x as usize) {
            Some(&lower) => tail.of(lower, Tail::LOWER),
            None => tail.of(self.cumulative[self.greatest - x as usize - 1], Tail::UPPER),
        }
    }
}

/// A table that would take more additions than this is refused, and its answers are NaN.
const MOST_ADDITIONS: f64 = 1e10;

/// The sum of the ranks that have a plus sign.
pub struct SignedRank {
    pub n: f64,
    table: OnceCell<HalfTable>,
}

impl SignedRank {
    pub fn new(n: f64) -> Self {
        Self { n: n.round(), table: OnceCell::new() }
    }

    fn greatest(&self) -> f64 {
        self.n * (self.n + 1.0) / 2.0
    }
}

impl RankStatistic for SignedRank {
    fn greatest_value(&self) -> Option<f64> {
        (1.0..1e8).contains(&self.n).then(|| self.greatest())
    }

    fn table(&self) -> Option<&HalfTable> {
        let make = || {
            let greatest = self.greatest() as usize;
            let mut chances = vec![0.0; greatest / 2 + 1];
            chances[0] = 1.0;
            for rank in 1..=self.n as usize {
                for sum in (0..chances.len().min(rank * (rank + 1) / 2 + 1)).rev() {
                    let with_rank = sum.checked_sub(rank).map_or(0.0, |rest| chances[rest]);
                    chances[sum] = 0.5 * (chances[sum] + with_rank);
                }
            }
            HalfTable::new(greatest, chances)
        };
        (self.n * self.greatest() / 2.0 <= MOST_ADDITIONS).then(|| self.table.get_or_init(make))
    }
}

/// Of the pairs from two samples, those in which the first sample's value is the greater.
pub struct RankSum {
    pub m: f64,
    pub n: f64,
    table: OnceCell<HalfTable>,
}

impl RankSum {
    pub fn new(m: f64, n: f64) -> Self {
        Self { m: m.round(), n: n.round(), table: OnceCell::new() }
    }
}

impl RankStatistic for RankSum {
    fn greatest_value(&self) -> Option<f64> {
        (self.m >= 1.0 && self.n >= 1.0 && self.m + self.n < 1e8).then_some(self.m * self.n)
    }

    fn table(&self) -> Option<&HalfTable> {
        let make = || {
            let (few, many) = (self.m.min(self.n) as usize, self.m.max(self.n) as usize);
            // ways[j][sum]: the partitions of `sum` into at most j parts, none above `part`.
            let mut ways = vec![vec![0.0; few * many / 2 + 1]; few + 1];
            ways.iter_mut().for_each(|row| row[0] = 1.0);
            for (part, j) in (1..=many).flat_map(|part| (1..=few).map(move |j| (part, j))) {
                let (fewer, rest) = ways.split_at_mut(j);
                let reachable = fewer[j - 1].iter().take((j - 1) * part + 1);
                rest[0].iter_mut().skip(part).zip(reachable).for_each(|(sum, add)| *sum += add);
            }
            HalfTable::new(few * many, ways.swap_remove(few))
        };
        ((self.m * self.n).powi(2) / 4.0 <= MOST_ADDITIONS).then(|| self.table.get_or_init(make))
    }
}

/// A count from 0 up, symmetric about its middle, whose chances are worked out in a table.
trait RankStatistic {
    /// `None` if the sample sizes are not valid.
    fn greatest_value(&self) -> Option<f64>;
    /// `None` if it would take too long to make.
    fn table(&self) -> Option<&HalfTable>;
}

impl<S: RankStatistic> Formulas for S {
    fn support(&self) -> Option<(f64, f64)> {
        self.greatest_value().map(|greatest| (0.0, greatest))
    }

    fn is_discrete(&self) -> bool {
        true
    }

    fn ln_density_at(&self, x: f64) -> f64 {
        self.density_at(x).ln()
    }

    fn density_at(&self, x: f64) -> f64 {
        self.table().map_or(f64::NAN, |table| table.mass(x))
    }

    fn tail_at(&self, x: f64, tail: Tail) -> f64 {
        self.table().map_or(f64::NAN, |table| table.tail(x, tail))
    }

    fn quantile_at(&self, p: f64, tail: Tail) -> f64 {
        discrete_quantile(self, p, tail, (self.greatest_value().unwrap_or(0.0) / 2.0, 0.0))
    }
}
