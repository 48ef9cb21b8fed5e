//! Distances between observations.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Metric {
    Euclidean,
    Maximum,
    Manhattan,
    Canberra,
    Binary,
    Minkowski(f64),
}

impl Metric {
    /// Coordinates that are NaN are left out, and sums scaled up to make up for them. `None` if
    /// no coordinate is left.
    pub fn between(self, a: &[f64], b: &[f64]) -> Option<f64> {
        let gaps = a.iter().zip(b).map(|(a, b)| (a - b).abs());
        match self {
            Self::Euclidean => scaled_sum(gaps.map(|gap| gap * gap)).map(f64::sqrt),
            Self::Manhattan => scaled_sum(gaps),
            Self::Minkowski(p) => {
                scaled_sum(gaps.map(|gap| gap.powf(p))).map(|sum| sum.powf(1.0 / p))
            }
            Self::Maximum => gaps.filter(|gap| !gap.is_nan()).reduce(f64::max),
            Self::Canberra => {
                let share = |gap: f64, sum: f64| if gap.is_infinite() { 1.0 } else { gap / sum };
                scaled_sum(a.iter().zip(b).map(|(a, b)| share((a - b).abs(), a.abs() + b.abs())))
            }
            Self::Binary => {
                let known = a.iter().zip(b).filter(|(a, b)| a.is_finite() && b.is_finite());
                let bits = known.map(|(&a, &b)| (a != 0.0, b != 0.0));
                let either = bits.clone().filter(|(a, b)| a | b).count().max(1);
                let only_one = bits.clone().filter(|(a, b)| a ^ b).count();
                (bits.count() > 0).then(|| only_one as f64 / either as f64)
            }
        }
    }
}

#[inline]
fn scaled_sum(terms: impl ExactSizeIterator<Item = f64> + Clone) -> Option<f64> {
    let (all, sum) = (terms.len(), terms.clone().sum::<f64>());
    if !sum.is_nan() {
        return (all > 0).then_some(sum);
    }
    let known = terms.filter(|term| !term.is_nan());
    let used = known.clone().count();
    (used > 0).then(|| known.sum::<f64>() / (used as f64 / all as f64))
}
