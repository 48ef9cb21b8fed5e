//! Autoregressions and their partial autocorrelations, each of which determines the other.

use crate::linalg::sum::dot;

/// The coefficients of the next order: the step of Durbin and Levinson's recursion.
fn extended(weights: &[f64], partial: f64) -> Vec<f64> {
    let mirrored = weights.iter().zip(weights.iter().rev());
    mirrored.map(|(w, mirror)| w - partial * mirror).chain([partial]).collect()
}

pub fn from_partials(partials: &[f64]) -> Vec<f64> {
    partials.iter().fold(Vec::new(), |weights, &partial| extended(&weights, partial))
}

/// `None` unless the autoregression is stationary.
pub fn to_partials(weights: &[f64]) -> Option<Vec<f64>> {
    let mut partials = weights.to_vec();
    for order in (0..weights.len()).rev() {
        let partial = Some(partials[order]).filter(|partial| partial.abs() < 1.0)?;
        let shorter = extended(&partials[..order], -partial);
        for (weight, scaled) in partials[..order].iter_mut().zip(shorter) {
            *weight = scaled / (1.0 - partial * partial);
        }
    }
    Some(partials)
}

/// Partial autocorrelations from the autocorrelations at lags 0, 1, 2...
pub fn partial_autocorrelations(correlations: &[f64]) -> Vec<f64> {
    let (mut weights, mut unexplained) = (Vec::<f64>::new(), 1.0);
    let next = |lag: usize| {
        let earlier = correlations[1..lag].iter().rev();
        let expected: f64 = weights.iter().zip(earlier).map(|(w, r)| w * r).sum();
        let partial = (correlations[lag] - expected) / unexplained;
        weights = extended(&weights, partial);
        unexplained *= 1.0 - partial * partial;
        partial
    };
    (1..correlations.len()).map(next).collect()
}

/// Burg's partial autocorrelations, which minimise the errors of predicting both forwards and
/// backwards. `most` must be less than the length.
pub fn burg(x: &[f64], most: usize) -> Vec<f64> {
    let (mut forward, mut backward) = (x.to_vec(), x.to_vec());
    let next = |lag: usize| {
        let (forward, backward) = (&mut forward[lag..], &mut backward[..x.len() - lag]);
        let partial =
            2.0 * dot(forward, backward) / (dot(forward, forward) + dot(backward, backward));
        for (f, b) in forward.iter_mut().zip(backward) {
            (*f, *b) = (*f - partial * *b, *b - partial * *f);
        }
        partial
    };
    (1..=most).map(next).collect()
}
