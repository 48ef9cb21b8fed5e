//! Time series: correlation between the terms of a sequence, and models of it.

pub mod arima;
pub mod arma;
pub mod autoregression;
pub mod filter;
pub mod holt_winters;
pub mod kalman;
pub mod periodogram;
pub mod stl;

use crate::linalg::sum::{dot, mean};

/// The mean of x[t + lag] y[t]. A missing term drops its pair from the divisor too, and if no pair
/// is left there is no mean.
pub fn lagged_product(x: &[f64], y: &[f64], lag: usize) -> Option<f64> {
    let (later, earlier) = (&x[lag..], &y[..y.len() - lag]);
    let total = dot(later, earlier);
    if !total.is_nan() {
        return Some(total / x.len() as f64);
    }
    let products = later.iter().zip(earlier).map(|(x, y)| x * y).filter(|xy| !xy.is_nan());
    let (total, count) = products.fold((0.0, lag), |(total, count), xy| (total + xy, count + 1));
    (count > lag).then(|| total / count as f64)
}

/// The intercept and slope of the least-squares line through values at times 1, 2, 3 and so on.
pub fn straight_line(y: &[f64]) -> (f64, f64) {
    let middle = (y.len() + 1) as f64 / 2.0;
    let times: Vec<f64> = (1..=y.len()).map(|t| t as f64 - middle).collect();
    let slope = dot(&times, y) / dot(&times, &times);
    (mean(y) - slope * middle, slope)
}
