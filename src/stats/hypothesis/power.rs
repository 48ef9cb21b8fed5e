//! The chance that a test rejects a false null hypothesis, and designs that reach a given chance.

use super::root;
use crate::stats::distributions::{Distribution, FisherF, Noncentral, Normal, StudentT, Tail};

/// Where a test rejects.
#[derive(Debug, Clone, Copy)]
pub struct Rejection {
    pub level: f64,
    pub two_sided: bool,
    /// Whether rejections on the wrong side count towards the power.
    pub strict: bool,
}

impl Rejection {
    /// The power, given the statistic's distribution under the null and under the alternative.
    fn power(self, null: &dyn Distribution, actual: &dyn Distribution) -> f64 {
        let critical =
            null.quantile(if self.two_sided { self.level / 2.0 } else { self.level }, Tail::UPPER);
        let wrong_side = if self.two_sided && self.strict {
            actual.probability(-critical, Tail::LOWER)
        } else {
            0.0
        };
        actual.probability(critical, Tail::UPPER) + wrong_side
    }
}

/// For one or two `samples` of `n`, and a difference of `effect` standard deviations.
pub fn t_test(n: f64, samples: f64, effect: f64, rejection: Rejection) -> f64 {
    let central = StudentT { df: (n - 1.0).max(1e-7) * samples };
    // Past this the power rounds to one, and integrating for it would only be slow.
    let critical = central.quantile(rejection.level / 2.0, Tail::UPPER);
    let certain = 10.0 + critical * (1.0 + 10.0 / central.df.sqrt());
    let ncp = (n / samples).sqrt() * effect;
    rejection
        .power(&central, &Noncentral { central, ncp: if ncp > certain { certain } else { ncp } })
}

/// For two samples of `n`, by the normal approximation.
pub fn proportions(n: f64, p1: f64, p2: f64, rejection: Rejection) -> f64 {
    let null = Normal { mean: 0.0, sd: ((p1 + p2) * (1.0 - (p1 + p2) / 2.0)).sqrt() };
    let actual =
        Normal { mean: n.sqrt() * (p1 - p2).abs(), sd: (p1 * (1.0 - p1) + p2 * (1.0 - p2)).sqrt() };
    rejection.power(&null, &actual)
}

/// For `groups` of `n`, given the variance of their means over that within them.
pub fn one_way(groups: f64, n: f64, variance_ratio: f64, level: f64) -> f64 {
    let central = FisherF { df1: groups - 1.0, df2: (n - 1.0) * groups };
    let actual = Noncentral { central, ncp: (groups - 1.0) * n * variance_ratio };
    Rejection { level, two_sided: false, strict: false }.power(&central, &actual)
}

/// Where a monotone `shortfall` is zero: in the `usual` range, or else beyond an end of it.
pub fn solve(shortfall: &dyn Fn(f64) -> f64, usual: [f64; 2], tolerance: f64) -> Option<f64> {
    let changes_sign = |[low, high]: &[f64; 2]| shortfall(*low) * shortfall(*high) <= 0.0;
    let mut widened = (0..20).flat_map(|step| {
        let factor = 2f64.powi(step);
        [[usual[0] / factor, usual[1]], [usual[0], usual[1] * factor]]
    });
    widened.find(changes_sign).map(|[low, high]| root(shortfall, low, high, tolerance))
}
