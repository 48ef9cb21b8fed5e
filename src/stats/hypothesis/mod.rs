//! The statistics and null distributions of the classical tests.

pub mod correlation;
pub mod counts;
pub mod durbin_watson;
pub mod fisher;
pub mod groups;
pub mod kolmogorov;
pub mod means;
pub mod multiplicity;
pub mod normality;
pub mod power;
pub mod random_tables;
pub mod wilcoxon;

use super::distributions::{Distribution, Gamma, Tail};
use super::optimise::find_root;
use std::convert::Infallible;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Alternative {
    TwoSided,
    Less,
    Greater,
}

impl Alternative {
    /// The p-value, given the chance of a statistic at least as far into either tail.
    pub fn p_value(self, tail: impl Fn(Tail) -> f64) -> f64 {
        match self {
            Self::Less => tail(Tail::LOWER),
            Self::Greater => tail(Tail::UPPER),
            Self::TwoSided => match tail(Tail::UPPER) {
                upper if upper > 0.5 => (2.0 * tail(Tail::LOWER)).min(1.0),
                upper => 2.0 * upper,
            },
        }
    }

    /// The p-value of a continuous statistic.
    pub fn p_value_in(self, null: &dyn Distribution, statistic: f64) -> f64 {
        self.p_value(|tail| null.probability(statistic, tail))
    }

    /// The p-value of a count, whose observed value belongs to both tails.
    pub fn p_value_of_count(self, null: &dyn Distribution, count: f64) -> f64 {
        self.p_value(|tail| null.probability(count - f64::from(!tail.lower), tail))
    }

    /// The chance that a confidence interval leaves beyond each limit that it has.
    pub fn tail_area(self, level: f64) -> f64 {
        if self == Self::TwoSided { (1.0 - level) / 2.0 } else { 1.0 - level }
    }

    /// A confidence interval. One that is one-sided runs to an end of the parameter's `range`.
    pub fn interval(self, range: [f64; 2], mut limit: impl FnMut(Tail) -> f64) -> [f64; 2] {
        [
            if self == Self::Less { range[0] } else { limit(Tail::LOWER) },
            if self == Self::Greater { range[1] } else { limit(Tail::UPPER) },
        ]
    }
}

const REAL_LINE: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];
const POSITIVE: [f64; 2] = [0.0, f64::INFINITY];

/// -1 towards the lower tail and 1 towards the upper.
fn direction(tail: Tail) -> f64 {
    if tail.lower { -1.0 } else { 1.0 }
}

pub fn chi_squared_p_value(statistic: f64, df: f64) -> f64 {
    Gamma::chi_squared(df).probability(statistic, Tail::UPPER)
}

/// Where a function that changes sign between `low` and `high` is zero.
fn root(f: &dyn Fn(f64) -> f64, low: f64, high: f64, tolerance: f64) -> f64 {
    let ends = [(low, f(low)), (high, f(high))];
    let Ok(root) = find_root::<Infallible>(&mut |x| Ok(f(x)), ends, tolerance, 1000);
    root.x
}
