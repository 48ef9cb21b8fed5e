//! Linear filters.

use std::iter::repeat_n;

/// The sum of `weights[j] * x[t + ahead - j]` at each time. Past the ends of `x` it is `missing`,
/// unless `x` wraps around. There must be no more weights than values.
pub fn moving_sums(
    x: &[f64],
    weights: &[f64],
    ahead: usize,
    wraps: bool,
    missing: f64,
) -> Vec<f64> {
    let behind = weights.len() - 1 - ahead;
    let sum =
        |window: &[f64]| weights.iter().zip(window.iter().rev()).map(|(w, x)| w * x).sum::<f64>();
    if wraps {
        let wrapped = [&x[x.len() - behind..], x, &x[..ahead]].concat();
        return wrapped.windows(weights.len()).map(sum).collect();
    }
    let inner = x.windows(weights.len()).map(sum);
    repeat_n(missing, behind).chain(inner).chain(repeat_n(missing, ahead)).collect()
}

/// y[t] = x[t] + the sum of `weights[j] * y[t - 1 - j]`. `before` is y before the start, latest first.
pub fn recursion(x: &[f64], weights: &[f64], before: &[f64]) -> Vec<f64> {
    let mut y: Vec<f64> = before.iter().rev().copied().collect();
    for &x in x {
        y.push(weights.iter().zip(y.iter().rev()).fold(x, |sum, (weight, y)| sum + weight * y));
    }
    y.split_off(before.len())
}

/// The weights of a mean over one season, centred on an observation.
pub fn centred_mean(periods: usize) -> Vec<f64> {
    let mut weights = vec![1.0 / periods as f64; periods | 1];
    if periods.is_multiple_of(2) {
        weights[0] /= 2.0;
        weights[periods] /= 2.0;
    }
    weights
}

pub fn differenced(x: &[f64], lag: usize) -> Vec<f64> {
    x.iter().skip(lag).zip(x).map(|(later, earlier)| later - earlier).collect()
}

/// The series that starts with `first`, and has `steps` for its differences of order
/// `first.len() / lag`.
pub fn undone(steps: &[f64], lag: usize, first: &[f64]) -> Vec<f64> {
    let (mut starts, mut rest) = (Vec::new(), first.to_vec());
    while !rest.is_empty() {
        starts.push(rest[..lag].to_vec());
        rest = differenced(&rest, lag);
    }
    starts.into_iter().rev().fold(steps.to_vec(), |steps, mut sums| {
        for (i, step) in steps.iter().enumerate() {
            sums.push(sums[i] + step);
        }
        sums
    })
}
