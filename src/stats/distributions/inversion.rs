//! Quantiles that have no formula.

use super::{Distribution, Normal, Tail};

/// Halfway between two doubles, counting doubles, so that any interval closes in 64 halvings.
fn midway(a: f64, b: f64) -> f64 {
    let rank = |x: f64| x.abs().to_bits() as i64 * x.signum() as i64;
    let middle = rank(a).midpoint(rank(b));
    f64::from_bits(middle.unsigned_abs()).copysign(middle as f64)
}

/// Newton's method on the logarithm of the smaller tail, kept inside a bracket by bisection.
pub fn continuous_quantile(family: &dyn Distribution, p: f64, tail: Tail, guess: f64) -> f64 {
    const CLOSE: f64 = 1e-8;
    // Past this, the logarithms of density and tail have no digits left for their difference.
    const SLOPE_IS_NOISE: f64 = -1e13;
    let (tail, target) = tail.smaller(p);
    let Some((least, greatest)) = family.support() else { return f64::NAN };
    let (mut low, mut high, mut x) = (least, greatest, guess);
    let mut recent_misses = [f64::INFINITY; 2];
    loop {
        if !(low < x && x < high) {
            x = midway(low, high);
            if x == low || x == high {
                return if low == least { low } else { high };
            }
        }
        let reached = family.probability(x, tail);
        let excess = if tail.lower { reached - target } else { target - reached };
        match excess {
            0.0 => return x,
            ..0.0 => low = x,
            0.0.. => high = x,
            _ => return f64::NAN,
        }
        let ln_run = reached - family.ln_density(x);
        // On the half line, tails are nearer to powers of x than to exponentials.
        let next = if least == 0.0 {
            x + x * (-excess * (ln_run - x.ln()).exp()).exp_m1()
        } else {
            x - excess * ln_run.exp()
        };
        let trusted = reached > SLOPE_IS_NOISE && ln_run.is_finite();
        let step = ((next - x) / x).abs();
        if trusted && (step <= f64::EPSILON || step < CLOSE && excess.abs() < CLOSE) {
            return next;
        }
        x = if trusted && excess.abs() < 0.5 * recent_misses[0] { next } else { f64::NAN };
        recent_misses = [recent_misses[1], excess.abs()];
    }
}

/// The least count whose tail reaches `p`, found by doubling steps away from where a normal
/// variable of this mean and variance would have it, and then by halving.
pub fn discrete_quantile(
    family: &dyn Distribution,
    p: f64,
    tail: Tail,
    (mean, variance): (f64, f64),
) -> f64 {
    // A `p` that was computed as the tail at some count must give that count back.
    let slack = 8.0 * f64::EPSILON * p.abs();
    let reaches = |count: f64| {
        let reached = family.probability(count, tail);
        if tail.lower { reached >= p - slack } else { reached <= p + slack }
    };
    let Some((least, greatest)) = family.support() else { return f64::NAN };
    let guess = Normal { mean, sd: variance.sqrt() }.quantile(p, tail).round().max(least);
    let mut count = guess.min(greatest).min(f64::MAX);
    if family.probability(count, tail).is_nan() {
        return f64::NAN;
    }
    let (mut short, mut enough, mut step) =
        (least - 1.0, greatest, (count * f64::EPSILON).ceil().max(1.0));
    loop {
        let further = if reaches(count) {
            enough = count;
            count - step
        } else {
            short = count;
            count + step
        };
        step *= 2.0;
        count = if short < further && further < enough {
            further
        } else {
            short.midpoint(enough).floor()
        };
        if count <= short || count >= enough {
            return enough;
        }
    }
}
