//! Kolmogorov's and Smirnov's distances between distribution functions, and their p-values.

use super::Alternative;
use crate::stats::special::ln_choose;
use crate::system::interrupt::{self, Interrupted};
use std::f64::consts::{PI, TAU};

/// How much of a gap between the first function and the second counts against the null.
fn distance(gap: f64, alternative: Alternative) -> f64 {
    match alternative {
        Alternative::TwoSided => gap.abs(),
        Alternative::Greater => gap,
        Alternative::Less => -gap,
    }
}

/// Kolmogorov's statistic, given the null distribution function at the sorted sample.
pub fn one_sample_distance(null: &[f64], alternative: Alternative) -> f64 {
    let n = null.len() as f64;
    let gaps =
        null.iter().zip(0..).flat_map(|(f, i)| [i, i + 1].map(|below| f64::from(below) / n - f));
    gaps.map(|gap| distance(gap, alternative)).fold(0.0, f64::max)
}

/// The limiting p-value of a distance `d` in a sample of effective size `n`.
pub fn asymptotic_p_value(d: f64, n: f64, alternative: Alternative) -> f64 {
    let square = n * d * d;
    let series = |term: &dyn Fn(f64) -> f64| (1..=6).map(|k| term(f64::from(k))).sum::<f64>();
    match square {
        _ if alternative != Alternative::TwoSided => (-2.0 * square).exp(),
        0.0 => 1.0,
        ..1.0 => {
            let term = |k: f64| (-((2.0 * k - 1.0) * PI).powi(2) / (8.0 * square)).exp();
            1.0 - (TAU / square).sqrt() * series(&term)
        }
        _ => -2.0 * series(&|k| (-1f64).powf(k) * (-2.0 * k * k * square).exp()),
    }
}

/// The exact p-value for one sample of `n` with no ties.
pub fn exact_p_value(d: f64, n: usize, alternative: Alternative) -> Result<f64, Interrupted> {
    let size = n as f64;
    // Birnbaum and Tingey (1951).
    let term = |j: f64| {
        let reach = (d + j / size).min(1.0);
        (ln_choose(size, j) + (size - j) * (1.0 - reach).ln() + (j - 1.0) * reach.ln()).exp()
    };
    let terms = (0..n).map(|j| j as f64).take_while(|&j| j <= size * (1.0 - d)).map(term);
    let one_sided = if d > 0.0 { (d * terms.sum::<f64>()).min(1.0) } else { 1.0 };
    Ok(match alternative {
        // So far out, the chance of straying to both sides is lost in rounding.
        Alternative::TwoSided if d >= 0.5 || one_sided < 1e-5 => (2.0 * one_sided).min(1.0),
        Alternative::TwoSided => 1.0 - stays_within(d, n)?,
        _ => one_sided,
    })
}

/// The chance that the two-sided statistic is below `d`: Durbin's matrix as Marsaglia, Tsang and
/// Wang (2003) give it, applied `n` times to a vector.
fn stays_within(d: f64, n: usize) -> Result<f64, Interrupted> {
    let k = (n as f64 * d) as usize + 1;
    let (m, h) = (2 * k - 1, k as f64 - n as f64 * d);
    let mut inverse_factorials = vec![1.0];
    (1..=m).for_each(|i| inverse_factorials.push(inverse_factorials[i - 1] / i as f64));
    let entry = |i: usize, j: usize| {
        let (steps, edges) = (i + 1 - j, u8::from(j == 0) + u8::from(i == m - 1));
        let power = |x: f64| x.powi(steps as i32);
        inverse_factorials[steps]
            * match edges {
                0 => 1.0,
                1 => 1.0 - power(h),
                _ => 1.0 - 2.0 * power(h) + power((2.0 * h - 1.0).max(0.0)),
            }
    };
    let (mut state, mut ln_scale) = (vec![0.0; m], 0.0);
    state[k - 1] = 1.0;
    for step in 1..=n {
        interrupt::poll()?;
        state = (0..m).map(|i| (0..m.min(i + 2)).map(|j| entry(i, j) * state[j]).sum()).collect();
        let largest = state.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        state.iter_mut().for_each(|x| *x /= largest);
        ln_scale += (largest * step as f64 / n as f64).ln();
    }
    Ok((state[k - 1] * ln_scale.exp()).min(1.0))
}

/// Two samples merged in order.
pub struct Smirnov {
    /// Each value, and whether it came from the first sample.
    merged: Vec<(f64, bool)>,
    sizes: (usize, usize),
    alternative: Alternative,
}

impl Smirnov {
    pub fn new(x: &[f64], y: &[f64], alternative: Alternative) -> Self {
        let mut merged: Vec<_> =
            x.iter().map(|&x| (x, true)).chain(y.iter().map(|&y| (y, false))).collect();
        merged.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        Self { merged, sizes: (x.len(), y.len()), alternative }
    }

    pub fn has_ties(&self) -> bool {
        self.merged.windows(2).any(|pair| pair[0].0 == pair[1].0)
    }

    /// The distance after `i` values of one sample and `j` of the other. Amid ties there is none.
    fn distance_at(&self, i: usize, j: usize) -> f64 {
        let (m, n) = (self.sizes.0 as f64, self.sizes.1 as f64);
        match self.merged.get((i + j).max(1) - 1..=i + j) {
            Some([last, next]) if last.0 != next.0 => {
                distance((i as f64 * n - j as f64 * m) / (m * n), self.alternative)
            }
            _ => 0.0,
        }
    }

    pub fn distance(&self) -> f64 {
        let mut i = 0;
        let after = |(seen, &(_, is_first)): (usize, &(f64, bool))| {
            i += usize::from(is_first);
            self.distance_at(i, seen + 1 - i)
        };
        self.merged.iter().enumerate().map(after).fold(0.0, f64::max)
    }

    /// The share of all orders of the two samples that get as far apart (Viehmann, 2021).
    pub fn exact_p_value(&self, d: f64) -> Result<f64, Interrupted> {
        let mut strayed = vec![0.0; self.sizes.1 + 1];
        for i in 0..=self.sizes.0 {
            interrupt::poll()?;
            for j in 0..=self.sizes.1 {
                let arriving = i as f64 * strayed[j] + j as f64 * strayed[j.max(1) - 1];
                strayed[j] = if self.distance_at(i, j) >= d {
                    1.0
                } else {
                    arriving / (i + j).max(1) as f64
                };
            }
        }
        Ok(strayed[self.sizes.1])
    }
}
