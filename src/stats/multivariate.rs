//! Tests of a linear hypothesis about several responses, with their approximations by F.

use nalgebra::DMatrix;

#[derive(Clone, Copy)]
pub enum Statistic {
    Pillai,
    Wilks,
    HotellingLawley,
    Roy,
}

pub struct Approximation {
    pub statistic: f64,
    pub f: f64,
    pub df: (f64, f64),
}

/// The eigenvalues of E⁻¹H, largest first. There are none if some response has less than the
/// share `tolerance` of its residual variation to itself.
pub fn roots(hypothesis: &DMatrix<f64>, error: &DMatrix<f64>, tolerance: f64) -> Option<Vec<f64>> {
    let factor = error.clone().cholesky()?.unpack();
    let stands_out = |j: usize| factor[(j, j)].powi(2) >= tolerance * error[(j, j)];
    let half_whitened = factor.solve_lower_triangular(hypothesis)?;
    let whitened = factor.solve_lower_triangular(&half_whitened.transpose())?;
    if !(0..error.nrows()).all(stands_out) || whitened.iter().any(|x| !x.is_finite()) {
        return None;
    }
    let mut roots = Vec::from(whitened.symmetric_eigenvalues().data);
    roots.sort_by(|a, b| b.total_cmp(a));
    Some(roots)
}

impl Statistic {
    /// For a hypothesis on `q` degrees of freedom, against an error on `df`.
    pub fn test(self, roots: &[f64], q: f64, df: f64) -> Approximation {
        let p = roots.len() as f64;
        let (s, r) = (p.min(q), p.max(q));
        let (statistic, odds, df) = match self {
            Self::Pillai => {
                let trace: f64 = roots.iter().map(|root| root / (1.0 + root)).sum();
                (trace, trace / (s - trace), (s * r, s * (df - p + s)))
            }
            Self::Wilks => {
                let lambda: f64 = roots.iter().map(|root| 1.0 / (1.0 + root)).product();
                let spread = p * p + q * q - 5.0;
                let t = if spread > 0.0 { (((p * q).powi(2) - 4.0) / spread).sqrt() } else { 1.0 };
                let denominator_df = (df - (p - q + 1.0) / 2.0) * t - (p * q - 2.0) / 2.0;
                (lambda, lambda.powf(-1.0 / t) - 1.0, (p * q, denominator_df))
            }
            Self::HotellingLawley => {
                let trace: f64 = roots.iter().sum();
                (trace, trace / s, (s * r, s * (df - p - 1.0) + 2.0))
            }
            Self::Roy => (roots[0], roots[0], (r, df - r + q)),
        };
        Approximation { statistic, f: odds * df.1 / df.0, df }
    }
}
