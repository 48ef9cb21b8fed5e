//! Gauss-Legendre rules.

/// The nodes on [-1, 1], each with its weight.
pub struct Legendre<const N: usize>([(f64, f64); N]);

impl<const N: usize> Default for Legendre<N> {
    /// Finds the roots of the Legendre polynomial by Newton's method.
    fn default() -> Self {
        let n = N as f64;
        Self(std::array::from_fn(|i| {
            let mut x = (std::f64::consts::PI * (i as f64 + 0.75) / (n + 0.5)).cos();
            let mut slope = 0.0;
            for _ in 0..6 {
                let (lower, value) =
                    (1..N).map(|k| k as f64).fold((1.0, x), |(lower, value), k| {
                        (value, ((2.0 * k + 1.0) * x * value - k * lower) / (k + 1.0))
                    });
                slope = n * (x * value - lower) / (x * x - 1.0);
                x -= value / slope;
            }
            (x, 2.0 / ((1.0 - x * x) * slope * slope))
        }))
    }
}

impl<const N: usize> Legendre<N> {
    pub fn integral(&self, from: f64, length: f64, f: impl Fn(f64) -> f64) -> f64 {
        let half = length / 2.0;
        half * self
            .0
            .iter()
            .map(|(node, weight)| weight * f(from + half * (1.0 + node)))
            .sum::<f64>()
    }
}
