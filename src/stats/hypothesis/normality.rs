//! The Shapiro-Wilk test, by the approximations of Royston (1992, 1995).

use crate::linalg::sum::{dot, mean, sum_by, sum_pairs};
use crate::stats::distributions::{Distribution, Normal, Tail, standard_normal_quantile};
use crate::stats::quantile::plotting_positions;
use crate::stats::special::polynomial;
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_3, PI};

/// The weights of the order statistics, whose squares sum to one.
fn coefficients(n: usize) -> Vec<f64> {
    const CORRECTIONS: [[f64; 6]; 2] = [
        [0.0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056],
        [0.0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633],
    ];
    if n == 3 {
        return vec![-FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2];
    }
    let mut weights: Vec<f64> =
        plotting_positions(n, 0.375).map(standard_normal_quantile).collect();
    let (length, corrected) = (dot(&weights, &weights).sqrt(), if n > 5 { 2 } else { 1 });
    for (i, correction) in CORRECTIONS.iter().enumerate().take(corrected) {
        weights[i] = weights[i] / length - polynomial((n as f64).sqrt().recip(), correction);
        weights[n - 1 - i] = -weights[i];
    }
    let left_over = 1.0 - 2.0 * dot(&weights[..corrected], &weights[..corrected]);
    let inner = &mut weights[corrected..n - corrected];
    let scale = (left_over / dot(inner, inner)).sqrt();
    inner.iter_mut().for_each(|weight| *weight *= scale);
    weights
}

/// W and its p-value, for 3 to 5000 sorted values that are not all equal.
pub fn shapiro_wilk(sorted: &[f64]) -> (f64, f64) {
    let (n, centre) = (sorted.len() as f64, mean(sorted));
    let slope = sum_pairs(&coefficients(sorted.len()), sorted, |a, x| a * (x - centre)).value();
    let w = (slope * slope / sum_by(sorted, |x| (x - centre).powi(2)).value()).min(1.0);
    let (transformed, mean, log_sd) = match sorted.len() {
        3 => return (w, (6.0 / PI * (w.sqrt().asin() - FRAC_PI_3)).max(0.0)),
        ..=11 => (
            -(0.459 * n - 2.273 - (1.0 - w).ln()).max(0.0).ln(),
            polynomial(n, &[0.5440, -0.39978, 0.025054, -0.0006714]),
            polynomial(n, &[1.3822, -0.77857, 0.062767, -0.0020322]),
        ),
        _ => (
            (1.0 - w).ln(),
            polynomial(n.ln(), &[-1.5861, -0.31082, -0.083751, 0.0038915]),
            polynomial(n.ln(), &[-0.4803, -0.082676, 0.0030302]),
        ),
    };
    (w, Normal { mean, sd: log_sd.exp() }.probability(transformed, Tail::UPPER))
}
