//! Probability distributions: densities, tail probabilities and quantiles.
//!
//! ```
//! use betahat::stats::distributions::{Distribution, StudentT, Tail};
//!
//! let t = StudentT { df: 12.0 };
//! let critical = t.quantile(0.025, Tail::UPPER);
//! assert!((2.0 * t.probability(critical, Tail::UPPER) - 0.05).abs() < 1e-15);
//! ```

mod beta;
mod counts;
mod elementary;
mod gamma;
mod incomplete;
mod inversion;
mod mixture;
mod noncentral;
mod normal;
mod ranks;
mod student;
mod tail;
mod tukey;

pub use beta::{Beta, FisherF};
pub use counts::{Binomial, Geometric, Hypergeometric, NegativeBinomial, Poisson};
pub use elementary::{Cauchy, Exponential, Logistic, Uniform, Weibull};
pub use gamma::Gamma;
pub use noncentral::Noncentral;
pub use normal::{LogNormal, Normal, standard_normal_quantile, standard_normal_quantiles};
pub use ranks::{RankSum, SignedRank};
pub use student::StudentT;
pub use tail::Tail;
pub use tukey::StudentizedRange;

use super::special::as_whole;

/// The mathematics of one family. [`Distribution`] deals with everything at or past the edges, so
/// these methods see only valid parameters, and a support of more than one point.
pub trait Formulas {
    /// The least and the greatest value, or `None` if the parameters are not valid.
    fn support(&self) -> Option<(f64, f64)>;

    /// Whether all values are whole numbers.
    fn is_discrete(&self) -> bool {
        false
    }

    /// For a finite `x` in the support, ends included.
    fn ln_density_at(&self, x: f64) -> f64;

    fn density_at(&self, x: f64) -> f64 {
        self.ln_density_at(x).exp()
    }

    /// The probability of the very least value, for a distribution that is otherwise continuous.
    fn mass_at_least(&self) -> f64 {
        0.0
    }

    /// For an `x` at which neither tail is empty.
    fn tail_at(&self, x: f64, tail: Tail) -> f64;

    /// For a probability strictly between 0 and 1.
    fn quantile_at(&self, p: f64, tail: Tail) -> f64;
}

/// What can be asked of any distribution. Parameters that are not valid give NaN.
pub trait Distribution: Formulas {
    fn density(&self, x: f64) -> f64 {
        match place(self, x) {
            Place::Inside(x) => self.density_at(x),
            Place::Edge(density) => density,
        }
    }

    fn ln_density(&self, x: f64) -> f64 {
        match place(self, x) {
            Place::Inside(x) => self.ln_density_at(x),
            Place::Edge(density) => density.ln(),
        }
    }

    /// P(X ≤ x) or P(X > x), or its logarithm.
    fn probability(&self, x: f64, tail: Tail) -> f64 {
        let Some((least, greatest)) = self.support().filter(|_| !x.is_nan()) else {
            return f64::NAN;
        };
        // A count that rounding left just short of a whole number is that number.
        let x = if self.is_discrete() && x >= 0.0 { (x + 1e-7).floor() } else { x };
        if x >= greatest {
            tail.of_lower(1.0)
        } else if x < least {
            tail.of_lower(0.0)
        } else if x == least && !self.is_discrete() {
            tail.of_lower(self.mass_at_least())
        } else {
            self.tail_at(x, tail)
        }
    }

    /// The inverse of [`Self::probability`]; for counts, the least that reaches `p`.
    fn quantile(&self, p: f64, tail: Tail) -> f64 {
        let is_probability = if tail.log { p <= 0.0 } else { (0.0..=1.0).contains(&p) };
        match self.support().filter(|_| is_probability) {
            None => f64::NAN,
            Some((least, greatest)) if least == greatest || p == tail.of_lower(0.0) => least,
            Some((_, greatest)) if p == tail.of_lower(1.0) => greatest,
            Some(_) => self.quantile_at(p, tail),
        }
    }
}

impl<F: Formulas + ?Sized> Distribution for F {}

enum Place {
    Inside(f64),
    /// The density is known without a formula.
    Edge(f64),
}

fn place<F: Formulas + ?Sized>(family: &F, x: f64) -> Place {
    let Some((least, greatest)) = family.support().filter(|_| !x.is_nan()) else {
        return Place::Edge(f64::NAN);
    };
    let value = if family.is_discrete() { as_whole(x) } else { Some(x) };
    match value.filter(|x| x.is_finite() && (least..=greatest).contains(x)) {
        None => Place::Edge(0.0),
        Some(x) if least < greatest => Place::Inside(x),
        Some(_) => Place::Edge(if family.is_discrete() { 1.0 } else { f64::INFINITY }),
    }
}

const POSITIVE: (f64, f64) = (0.0, f64::INFINITY);
const REAL_LINE: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);

/// The support of a distribution with all its mass at `x`.
fn point(x: f64) -> Option<(f64, f64)> {
    Some((x, x))
}

/// The support of a family that is shifted and stretched over the whole line.
fn location_scale_support(location: f64, scale: f64) -> Option<(f64, f64)> {
    if location.is_nan() || scale.is_nan() || scale < 0.0 {
        None
    } else if scale == 0.0 || location.is_infinite() {
        point(location)
    } else {
        Some(REAL_LINE)
    }
}

/// The logarithm at 0 of a density that starts as `factor` x^(shape - 1).
fn ln_density_at_zero(shape: f64, factor: f64) -> f64 {
    if shape == 1.0 { factor.ln() } else { f64::INFINITY.copysign(1.0 - shape) }
}
