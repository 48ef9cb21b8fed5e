//! The incomplete gamma and beta functions. cdflib gives both tails until the smaller one nears
//! underflow; from there on, continued fractions give its logarithm.

use super::Tail;
use crate::stats::special::{ln_binomial_term, ln_poisson_term};
use cdflib::special::{try_beta_inc, try_gamma_inc};

const NEAR_UNDERFLOW: f64 = 1e-200;

/// b₀ + a₁/(b₁ + a₂/(b₂ + ...)) by Lentz's method, where `term(n)` is (aₙ, bₙ).
fn continued_fraction(first: f64, term: impl Fn(f64) -> (f64, f64)) -> f64 {
    let (mut value, mut forward, mut backward) = (first, first, 0.0);
    for n in 1..10_000 {
        let (a, b) = term(f64::from(n));
        (forward, backward) = (b + a / forward, 1.0 / (b + a * backward));
        let change = forward * backward;
        if !change.is_finite() || (change - 1.0).abs() <= f64::EPSILON {
            break;
        }
        value *= change;
    }
    value
}

/// A tail at `x` of the gamma distribution with shape `a` and scale 1.
pub fn incomplete_gamma(a: f64, x: f64, tail: Tail) -> f64 {
    if x == 0.0 || x.is_infinite() {
        return tail.of_lower(x.min(1.0));
    }
    let (lower, upper) = try_gamma_inc(a, x).unwrap_or(match x.total_cmp(&a) {
        std::cmp::Ordering::Less => (0.0, 1.0),
        std::cmp::Ordering::Equal => (0.5, 0.5),
        std::cmp::Ordering::Greater => (1.0, 0.0),
    });
    let ln_ratio_to = |fraction: f64| ln_poisson_term(a, x) + a.ln() - fraction.ln();
    // For a large shape, cdflib's rounding of x / a costs digits much sooner.
    let far = if a > 1e4 { 1e-3 } else { NEAR_UNDERFLOW };
    if lower < far {
        let fraction = continued_fraction(a - x, |n| (n * x, a - x + n));
        tail.of(ln_ratio_to(fraction), Tail::LOG_LOWER)
    } else if upper < far && x > 1.0 {
        let fraction = continued_fraction(x - a + 1.0, |n| (n * (a - n), x - a + 2.0 * n + 1.0));
        tail.of(ln_ratio_to(fraction), Tail::LOG_UPPER)
    } else {
        tail.of_both(lower, upper)
    }
}

/// A tail at `x` of the beta distribution. `y` is 1 - x, which the caller may know more exactly.
pub fn incomplete_beta(a: f64, b: f64, x: f64, y: f64, tail: Tail) -> f64 {
    if x == 0.0 || y == 0.0 {
        return tail.of_both(x, y);
    }
    let Ok((lower, upper)) = try_beta_inc(a, b, x, y) else { return f64::NAN };
    if lower < NEAR_UNDERFLOW && (b + 1.0) * x < (a + 1.0) * y {
        tail.of(ln_far_beta_tail(a, b, x, y), Tail::LOG_LOWER)
    } else if upper < NEAR_UNDERFLOW && (a + 1.0) * y < (b + 1.0) * x {
        tail.of(ln_far_beta_tail(b, a, y, x), Tail::LOG_UPPER)
    } else {
        tail.of_both(lower, upper)
    }
}

/// ln(xᵃ yᵇ / B(a, b)), for y = 1 - x.
pub fn ln_beta_kernel(a: f64, b: f64, x: f64, y: f64) -> f64 {
    ln_binomial_term(a, b, x, y) + (a.min(b) * (a.max(b) / (a + b))).ln()
}

/// The lower tail by the fraction of DiDonato and Morris (1992), which has no cancellation.
fn ln_far_beta_tail(a: f64, b: f64, x: f64, y: f64) -> f64 {
    let gap = a * y - b * x + 1.0;
    let fraction = continued_fraction(gap * (a / (a + 1.0)), |n| {
        let (middle, shared) = (a + (2.0 * n - 1.0), n * (b - n) * x);
        let numerator = (a + (n - 1.0)) / middle * ((a + b + (n - 1.0)) * x / middle) * shared;
        (numerator, n + shared / middle + (a + n) / (middle + 2.0) * (gap + n * (1.0 + y)))
    });
    ln_beta_kernel(a, b, x, y) - fraction.ln()
}
