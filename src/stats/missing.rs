//! Leaving out the observations that are missing.

/// The values of `x` that are not NA.
pub fn present(x: &[f64]) -> Vec<f64> {
    let mut kept = x.to_vec();
    kept.retain(|x| !x.is_nan());
    kept
}

/// With no early exit, so that it runs on vector units.
pub fn has_nan(x: &[f64]) -> bool {
    x.iter().fold(false, |found, x| found | x.is_nan())
}

/// The pairs in which neither value is NA.
pub fn complete_pairs(x: &[f64], y: &[f64]) -> (Vec<f64>, Vec<f64>) {
    x.iter().zip(y).filter(|(x, y)| !x.is_nan() && !y.is_nan()).unzip()
}
