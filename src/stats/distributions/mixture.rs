//! Averages over a Poisson count or over an estimated standard deviation.
//!
//! All terms are positive and held as logarithms, so a far tail keeps its digits. They form one
//! smooth hump, over which the trapezoidal rule converges geometrically.

use super::Tail;
use crate::stats::special::ln_poisson_term;

type LnTerm<'a> = &'a dyn Fn(f64) -> f64;

/// The top of the hump, to within `resolution(x)`. Steps are that times a power of two.
fn summit(f: LnTerm, start: f64, resolution: &dyn Fn(f64) -> f64) -> (f64, f64) {
    let (mut top, mut reach) = ((start, f(start)), 1.0);
    while reach >= 1.0 {
        let step = reach * resolution(top.0);
        let neighbours = [top.0 + step, top.0 - step].into_iter().map(|x| (x, f(x)));
        match { neighbours }.find(|neighbour| neighbour.1 > top.1) {
            Some(higher) => (top, reach) = (higher, 2.0 * reach),
            None => reach /= 2.0,
        }
    }
    top
}

/// ln ∫ exp f, for a hump with its top near `start` and no detail finer than `resolution`.
pub fn ln_area(f: LnTerm, start: f64, resolution: &dyn Fn(f64) -> f64) -> f64 {
    const NEGLIGIBLE: f64 = 1e-18;
    const MOST_TERMS: i32 = 10_000_000;
    let (centre, height) = summit(f, start, resolution);
    // So far down, rounding hides the shape of the hump, and its width no longer counts.
    if !(-1e15..).contains(&height) {
        return height;
    }
    let step = resolution(centre);
    let side = |step: f64| {
        let mut sum = 0.0;
        for i in 1..MOST_TERMS {
            match (f(centre + f64::from(i) * step) - height).exp() {
                term @ NEGLIGIBLE.. => sum += term,
                last => return sum + last,
            }
        }
        f64::NAN
    };
    height + (step * (1.0 + side(step) + side(-step))).ln()
}

/// ln E exp f(J), for a Poisson J.
pub fn over_poisson(mean: f64, f: LnTerm) -> f64 {
    if mean == 0.0 {
        return f(0.0);
    }
    let term = |j: f64| if j < 0.0 { f64::NEG_INFINITY } else { ln_poisson_term(j, mean) + f(j) };
    // Around j the hump is about √j wide, so most terms of a long sum can be skipped.
    ln_area(&term, mean.ceil(), &|j| (j.sqrt() / 4.0).floor().max(1.0))
}

/// With more degrees of freedom than this, an estimated standard deviation is as good as known.
pub const EXACT_SCALE: f64 = 1e15;

/// The spacing in ln S of the points at which [`over_scale`] looks, one of which is its `start`.
pub fn scale_step(df: f64, sharpness: f64) -> f64 {
    0.35 / (df + 8.0).sqrt().hypot(sharpness)
}

/// ln E exp f(S), where S² is a chi-squared variable over its `df`. `f` changes little when S
/// changes by the fraction 1 / `sharpness`, and is not negligible at `start`.
pub fn over_scale(df: f64, sharpness: f64, start: f64, f: LnTerm) -> f64 {
    if df > EXACT_SCALE {
        return f(1.0);
    }
    let half = 0.5 * df;
    let term = |ln_s: f64| f(ln_s.exp()) - half * ((2.0 * ln_s).exp_m1() - 2.0 * ln_s);
    let step = scale_step(df, sharpness);
    df.ln() + ln_poisson_term(half, half) + ln_area(&term, start.ln(), &|_| step)
}

/// A tail, given a way to find the logarithm of either. One near 1 comes from the other.
pub fn tail_from_logs(tail: Tail, ln_tail: &dyn Fn(Tail) -> f64) -> f64 {
    let own = Tail { log: true, ..tail };
    match ln_tail(own) {
        -0.01.. => tail.of(ln_tail(own.opposite()), own.opposite()),
        ln_p => tail.of(ln_p, own),
    }
}
