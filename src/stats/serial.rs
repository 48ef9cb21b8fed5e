//! Correlation between the terms of a sequence.

use crate::linalg::sum::dot;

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

/// Partial autocorrelations from those at lags 0, 1, 2..., by Durbin and Levinson's recursion.
pub fn partial_autocorrelations(correlations: &[f64]) -> Vec<f64> {
    let (mut weights, mut unexplained) = (Vec::<f64>::new(), 1.0);
    let next = |lag: usize| {
        let earlier = correlations[1..lag].iter().rev();
        let expected: f64 = weights.iter().zip(earlier).map(|(w, r)| w * r).sum();
        let partial = (correlations[lag] - expected) / unexplained;
        let mirrored = weights.iter().zip(weights.iter().rev());
        weights = mirrored.map(|(w, mirror)| w - partial * mirror).chain([partial]).collect();
        unexplained *= 1.0 - partial * partial;
        partial
    };
    (1..correlations.len()).map(next).collect()
}
