//! Adjusting p-values for the number of tests.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Adjustment {
    Holm,
    Hochberg,
    Hommel,
    Bonferroni,
    BenjaminiHochberg,
    BenjaminiYekutieli,
    None,
}

impl Adjustment {
    /// Adjusts in place those of `p` that are not NaN, as part of a family of `tests`, which must
    /// be at least as many. The tests not given are taken to have larger p-values.
    pub fn apply(self, p: &mut [f64], tests: usize) {
        let mut known: Vec<&mut f64> = p.iter_mut().filter(|p| !p.is_nan()).collect();
        known.sort_unstable_by(|a, b| a.total_cmp(b));
        let (sorted, n): (Vec<f64>, _) = (known.iter().map(|p| **p).collect(), tests as f64);
        let scaled = |factor: &dyn Fn(f64) -> f64| -> Vec<f64> {
            sorted.iter().zip(1..).map(|(p, rank)| p * factor(f64::from(rank))).collect()
        };
        let mut adjusted = match self {
            Self::None => return,
            Self::Bonferroni => scaled(&|_| n),
            Self::Holm | Self::Hochberg => scaled(&|rank| n + 1.0 - rank),
            Self::BenjaminiHochberg => scaled(&|rank| n / rank),
            Self::BenjaminiYekutieli => {
                let harmonic: f64 = (1..=tests).map(|i| 1.0 / i as f64).sum();
                scaled(&|rank| harmonic * n / rank)
            }
            Self::Hommel => hommel(&sorted, tests),
        };
        let count = adjusted.len();
        for i in 1..count {
            if self == Self::Holm {
                adjusted[i] = adjusted[i].max(adjusted[i - 1]);
            } else {
                adjusted[count - 1 - i] = adjusted[count - 1 - i].min(adjusted[count - i]);
            }
        }
        known.into_iter().zip(adjusted).for_each(|(p, adjusted)| *p = adjusted.min(1.0));
    }
}

/// Closed testing with Simes's test: of the families of each size that hold a hypothesis, the
/// hardest to reject is the one with the largest other p-values.
fn hommel(sorted: &[f64], tests: usize) -> Vec<f64> {
    let mut adjusted = sorted.to_vec();
    for size in 2..=tests {
        let largest = sorted.iter().skip(tests - size).zip(1..);
        let simes = largest.map(|(p, rank)| size as f64 * p / f64::from(rank)).fold(1.0, f64::min);
        for (adjusted, p) in adjusted.iter_mut().zip(sorted) {
            *adjusted = adjusted.max(simes.min(size as f64 * p));
        }
    }
    adjusted
}
