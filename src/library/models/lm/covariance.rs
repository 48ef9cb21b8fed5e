//! The covariance matrix of a fit's coefficients. With a factor of thousands of levels it is too
//! large to make unasked, so it is deferred, and its diagonal can be had without it.

use super::fit::LinearFit;
use crate::linalg::least_squares::Triangle;
use crate::system::memory::room_for;
use crate::value::{Matrix, NA_REAL, Recipe, Result, Vector};

struct Deferred {
    triangle: Triangle,
    scale: f64,
    /// The position among the independent columns of each row's coefficient.
    positions: Vec<Option<usize>>,
}

impl Recipe<f64> for Deferred {
    fn compute(&self) -> Vec<f64> {
        let size = self.positions.len();
        let unscaled = self.triangle.unscaled_covariance().ok();
        let entry = |cell: usize| {
            let at = self.positions[cell % size].zip(self.positions[cell / size])?;
            Some(self.scale * unscaled.as_ref()?[at])
        };
        (0..size * size).map(|cell| entry(cell).unwrap_or(NA_REAL)).collect()
    }
}

/// (X'X)⁻¹ times `scale`. If it is to be `complete`, it has NA for coefficients that are NA.
pub fn covariance(fit: &LinearFit, scale: f64, complete: bool) -> Result<Matrix> {
    let triangle = fit.triangle()?;
    let columns: Vec<usize> = match complete {
        true => (0..triangle.pivot().len()).collect(),
        false => triangle.independent().to_vec(),
    };
    let (size, names) = (columns.len(), Some(fit.names_at(&columns)));
    room_for::<()>(size.saturating_mul(size))?;
    let mut position_of = vec![None; triangle.pivot().len()];
    triangle.independent().iter().zip(0..).for_each(|(&j, at)| position_of[j] = Some(at));
    let positions = columns.iter().map(|&j| position_of[j]).collect();
    let deferred = Deferred { triangle, scale, positions };
    Ok(Matrix::new(Vector::from_recipe(size * size, deferred), size, size)
        .labelled(names.clone(), names))
}

/// The diagonal of a covariance matrix.
pub fn variances(covariance: &Matrix) -> Vec<f64> {
    let Some(Deferred { triangle, scale, positions }) = covariance
        .elements()
        .recipe::<Deferred>()
        .filter(|it| it.positions.len() == covariance.rows)
    else {
        return covariance.view().diagonal().as_slice().to_vec();
    };
    let unscaled = triangle.unscaled_variances();
    positions.iter().map(|at| at.map_or(NA_REAL, |at| scale * unscaled[at])).collect()
}
