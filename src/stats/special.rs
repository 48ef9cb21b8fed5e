//! The gamma function and its relatives.

use super::recent::{Recent, remembered};
use std::f64::consts::{PI, TAU};

/// ln √(2π).
pub const LN_SQRT_TAU: f64 = 0.918_938_533_204_672_8;

/// The Bernoulli numbers B₂, B₄, ..., B₁₆.
const BERNOULLI: [f64; 8] =
    [1. / 6., -1. / 30., 1. / 42., -1. / 30., 5. / 66., -691. / 2730., 7. / 6., -3617. / 510.];

/// From here on, the asymptotic series in those numbers are exact to rounding.
const ASYMPTOTIC: f64 = 11.0;

/// The polynomial with these coefficients, constant first.
#[inline]
pub fn polynomial(x: f64, coefficients: &[f64]) -> f64 {
    coefficients.iter().rev().copied().reduce(|sum, c| sum * x + c).unwrap_or(0.0)
}

/// Σ B₂ₖ weight(2k) / x^(2k - 2).
fn bernoulli_series(x: f64, weight: impl Fn(f64) -> f64) -> f64 {
    let terms: [f64; 8] = std::array::from_fn(|k| BERNOULLI[k] * weight(2.0 * (k + 1) as f64));
    polynomial(1.0 / (x * x), &terms)
}

/// The whole number that `x` is, allowing for the rounding of the arithmetic that gave it.
pub fn as_whole(x: f64) -> Option<f64> {
    let whole = x.round_ties_even();
    (x == whole || (x - whole).abs() <= 1e-9 * x.abs().max(1.0)).then_some(whole)
}

fn is_pole(x: f64) -> bool {
    x <= 0.0 && x == x.floor()
}

pub fn gamma(x: f64) -> f64 {
    if is_pole(x) { f64::NAN } else { libm::tgamma(x) }
}

pub fn factorial(x: f64) -> f64 {
    gamma(x + 1.0)
}

/// ln |Γ(x)|.
pub fn ln_gamma(x: f64) -> f64 {
    libm::lgamma(x)
}

pub fn digamma(x: f64) -> f64 {
    if is_pole(x) {
        f64::NAN
    } else if x < 0.0 {
        digamma(1.0 - x) - PI / (PI * (x - x.round())).tan()
    } else if x < ASYMPTOTIC {
        cdflib::special::try_psi(x).unwrap_or(f64::NAN)
    } else {
        x.ln() - 0.5 / x - bernoulli_series(x, f64::recip) / (x * x)
    }
}

pub fn trigamma(x: f64) -> f64 {
    if is_pole(x) {
        f64::INFINITY
    } else if x < 0.0 {
        (PI / (PI * (x - x.round())).sin()).powi(2) - trigamma(1.0 - x)
    } else if x < ASYMPTOTIC {
        trigamma(x + 1.0) + 1.0 / (x * x)
    } else {
        (1.0 + (0.5 + bernoulli_series(x, |_| 1.0) / x) / x) / x
    }
}

/// The derivative of digamma of the given order (Abramowitz and Stegun, 6.4.6, 6.4.10 and 6.4.11).
pub fn polygamma(x: f64, order: f64) -> f64 {
    const MOST_STEPS: f64 = 1e6;
    let n = order.round();
    if n == 0.0 {
        return digamma(x);
    } else if n == 1.0 {
        return trigamma(x);
    } else if !(0.0..=100.0).contains(&n) || x < -MOST_STEPS {
        return f64::NAN;
    } else if is_pole(x) {
        return if n % 2.0 == 1.0 { f64::INFINITY } else { f64::NAN };
    }
    let steps = (ASYMPTOTIC + 2.0 * n - x).ceil().max(0.0);
    let near: f64 = (0..steps as u32).rev().map(|k| (x + f64::from(k)).powf(-n - 1.0)).sum();
    let far = x + steps;
    let series = bernoulli_series(far, |k| choose(k + n - 1.0, k) / n);
    let rest = (1.0 / n + (0.5 + series / far) / far) * far.powf(-n);
    let sign = if n % 2.0 == 1.0 { 1.0 } else { -1.0 };
    sign * factorial(n) * (near + rest)
}

pub fn ln_beta(a: f64, b: f64) -> f64 {
    thread_local!(static RECENT: Recent = const { Recent::new() });
    match a.min(b) {
        _ if a.is_nan() || b.is_nan() => a + b,
        ..0.0 => f64::NAN,
        0.0 => f64::INFINITY,
        _ if (a + b).is_infinite() => f64::NEG_INFINITY,
        _ => remembered(&RECENT, (a, b), || cdflib::special::beta_log(a, b)),
    }
}

pub fn beta(a: f64, b: f64) -> f64 {
    if a > 0.0 && b > 0.0 && a + b < 171.0 {
        gamma(a) / gamma(a + b) * gamma(b)
    } else {
        ln_beta(a, b).exp()
    }
}

/// The binomial coefficient, for any real `n` and a whole `k`.
pub fn choose(n: f64, k: f64) -> f64 {
    let whole = as_whole(n);
    let (n, k) = match whole {
        Some(n) if n >= 0.0 && n.is_finite() => (n, k.min(n - k)),
        _ => (n, k),
    };
    let value = if k < 0.0 {
        0.0
    } else if k <= 1000.0 {
        // The quotient is carried in two parts, so that every result below 2⁵³ is exact.
        let (high, low) = (1..=k as u32).map(f64::from).fold((1.0, 0.0), |(high, low), j| {
            let factor = n - (j - 1.0);
            let quotient: f64 = high / j;
            let remainder = (quotient.mul_add(-j, high) + low) / j;
            let product = quotient * factor;
            (product, quotient.mul_add(factor, -product) + remainder * factor)
        });
        if high.is_finite() { high + low } else { high }
    } else {
        // Each factor n - j with j above n is negative.
        let negative_factors = (k - 1.0 - n.floor()).clamp(0.0, k);
        ln_choose(n, k).exp() * if negative_factors % 2.0 == 0.0 { 1.0 } else { -1.0 }
    };
    if whole.is_some() { value.round() } else { value }
}

/// ln |choose(n, k)|.
pub fn ln_choose(n: f64, k: f64) -> f64 {
    let whole = as_whole(n);
    let n = whole.unwrap_or(n);
    if k == 0.0 || k == n && k > 0.0 {
        0.0
    } else if k < 0.0 || whole.is_some() && (0.0..k).contains(&n) {
        f64::NEG_INFINITY
    } else if k == 1.0 || n.is_infinite() {
        n.abs().ln()
    } else if n < 0.0 {
        ln_choose(k - n - 1.0, k)
    } else if n < k - 1.0 {
        ln_gamma(n + 1.0) - ln_gamma(k + 1.0) - ln_gamma(n - k + 1.0)
    } else {
        -n.ln_1p() - ln_beta(n - k + 1.0, k + 1.0)
    }
}

/// ln(1 - eˣ), for x ≤ 0 (Mächler, 2012).
pub fn ln_one_minus_exp(x: f64) -> f64 {
    if x > -std::f64::consts::LN_2 { (-x.exp_m1()).ln() } else { (-x.exp()).ln_1p() }
}

/// ln(eᵃ + eᵇ).
pub fn ln_sum(a: f64, b: f64) -> f64 {
    let larger = if a < b { b } else { a };
    if larger.is_infinite() { larger } else { larger + (-(a - b).abs()).exp().ln_1p() }
}

/// ln n! less Stirling's approximation to it.
pub fn stirling_error(n: f64) -> f64 {
    thread_local!(static RECENT: Recent = const { Recent::new() });
    if n < ASYMPTOTIC {
        let ratio = || gamma(n + 1.0) * n.exp() / (n.powf(n) * (TAU * n).sqrt());
        remembered(&RECENT, (n, 0.0), || ratio().ln())
    } else {
        bernoulli_series(n, |k| 1.0 / (k * (k - 1.0))) / n
    }
}

/// x ln(x / mean) + mean - x, without the cancellation near x = mean (Loader, 2000).
/// `excess` is x - mean, which the caller may know better than a subtraction would.
fn half_deviance(x: f64, mean: f64, excess: f64) -> f64 {
    let v = excess / (x + mean);
    if v.abs() < 0.3 {
        let odd_reciprocals: [f64; 15] = std::array::from_fn(|j| 1.0 / (2 * j + 3) as f64);
        v * (excess + 2.0 * x * v * v * polynomial(v * v, &odd_reciprocals))
    } else {
        let ratio = x / mean;
        x * if ratio.is_normal() { ratio.ln() } else { x.ln() - mean.ln() } - excess
    }
}

/// ln(meanˣ e^-mean / x!), for any real x ≥ 0.
pub fn ln_poisson_term(x: f64, mean: f64) -> f64 {
    if x == 0.0 || mean.is_infinite() {
        -mean
    } else if x < 1.0 {
        x * mean.ln() - mean - ln_gamma(x + 1.0)
    } else {
        -stirling_error(x) - half_deviance(x, mean, x - mean) - 0.5 * x.ln() - LN_SQRT_TAU
    }
}

/// ln p, given q = 1 - p as well.
pub fn ln_share(p: f64, q: f64) -> f64 {
    if q < p { (-q).ln_1p() } else { p.ln() }
}

/// ln(choose(x + y, x) pˣ qʸ), for any real x, y ≥ 0 and q = 1 - p.
pub fn ln_binomial_term(x: f64, y: f64, p: f64, q: f64) -> f64 {
    let n = x + y;
    if n == 0.0 {
        0.0
    } else if x == 0.0 {
        y * ln_share(q, p)
    } else if y == 0.0 {
        x * ln_share(p, q)
    } else {
        let excess = if p < q { n.mul_add(-p, x) } else { n.mul_add(q, -y) };
        let deviance = half_deviance(x, n * p, excess) + half_deviance(y, n * q, -excess);
        let stirling = stirling_error(n) - stirling_error(x) - stirling_error(y);
        stirling - deviance - 0.5 * (x.min(y) * (x.max(y) / n)).ln() - LN_SQRT_TAU
    }
}
