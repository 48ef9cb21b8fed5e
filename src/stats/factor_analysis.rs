//! Factor analysis by maximum likelihood (Lawley and Maxwell, 1971), and the rotation of loadings.

use super::optimise::{LimitedMemory, Objective, Point, Search, Stop};
use crate::system::interrupt::{self, Interrupted};
use nalgebra::DMatrix;

pub struct FactorModel {
    pub correlations: DMatrix<f64>,
    pub factors: usize,
}

impl FactorModel {
    /// Jöreskog's starting uniquenesses. `None` if the correlations are singular.
    pub fn start(&self) -> Option<Point> {
        let share = 1.0 - 0.5 * self.factors as f64 / self.correlations.nrows() as f64;
        let precisions = self.correlations.clone().cholesky()?.inverse().diagonal();
        (precisions.max() < 1e14).then(|| precisions.map(|precision| share / precision))
    }

    /// The best loadings for these uniquenesses, and their discrepancy from the correlations.
    pub fn loadings(&self, uniquenesses: &Point) -> (DMatrix<f64>, f64) {
        let roots = uniquenesses.map(f64::sqrt);
        let scaled = self.correlations.component_div(&(&roots * roots.transpose()));
        let spectrum = scaled.symmetric_eigen();
        let values = &spectrum.eigenvalues;
        let mut order: Vec<usize> = (0..values.len()).collect();
        order.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
        let loadings = DMatrix::from_fn(values.len(), self.factors, |i, j| {
            let size = (values[order[j]] - 1.0).max(0.0).sqrt();
            roots[i] * spectrum.eigenvectors[(i, order[j])] * size
        });
        let unexplained = order[self.factors..].iter().map(|&k| values[k] - values[k].ln() - 1.0);
        (loadings, unexplained.sum())
    }

    /// The search for uniquenesses from `lower` to 1, and whether it converged.
    pub fn fit(&mut self, start: &Point, lower: f64) -> Result<(Search, bool), Interrupted> {
        let method = LimitedMemory {
            lower: Point::repeat(start.len(), lower),
            upper: Point::repeat(start.len(), 1.0),
            memory: 10,
            iterations: 1000,
            least_gain: 1e-13,
            least_gradient: 1e-8,
        };
        let mut search = Search::start(self, method.clamped(start))?;
        let stop = method.minimise(self, &mut search)?;
        Ok((search, stop != Stop::IterationLimit))
    }
}

impl Objective for FactorModel {
    type Error = Interrupted;

    fn value(&mut self, uniquenesses: &Point) -> Result<f64, Interrupted> {
        Ok(self.loadings(uniquenesses).1)
    }

    fn gradient(&mut self, uniquenesses: &Point) -> Result<Point, Interrupted> {
        let (loadings, _) = self.loadings(uniquenesses);
        let slope =
            |i: usize, _, own: f64| (loadings.row(i).norm_squared() + own - 1.0) / own.powi(2);
        Ok(uniquenesses.map_with_location(slope))
    }

    fn progress(&mut self, _: usize, _: f64) -> Result<(), Interrupted> {
        interrupt::poll()
    }
}

/// The rotation that maximises the variance of the squared loadings (Kaiser, 1958). Each step takes
/// the orthogonal matrix that is nearest to the criterion's gradient.
pub fn varimax(loadings: &DMatrix<f64>, normalises: bool, tolerance: f64) -> Option<DMatrix<f64>> {
    let mut x = loadings.clone();
    if normalises {
        for mut row in x.row_iter_mut() {
            row.try_normalize_mut(0.0);
        }
    }
    let mut rotation = DMatrix::identity(x.ncols(), x.ncols());
    let mut criterion = 0.0;
    for _ in 0..1000 {
        let rotated = &x * &rotation;
        let means = rotated.map(|z| z * z).row_mean();
        let gradient = x.tr_mul(&rotated.map_with_location(|_, j, z| z * (z * z - means[j])));
        let parts = gradient.try_svd(true, true, f64::EPSILON, 10_000)?;
        let before = std::mem::replace(&mut criterion, parts.singular_values.sum());
        rotation = parts.u? * parts.v_t?;
        if criterion <= before * (1.0 + tolerance) {
            break;
        }
    }
    Some(rotation)
}

/// The least-squares T for which `from` T is `to`.
pub fn transformation(from: &DMatrix<f64>, to: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    Some(from.tr_mul(from).cholesky()?.solve(&from.tr_mul(to)))
}

/// The oblique transformation towards a power of the varimax loadings, which keeps each factor's
/// variance at 1 (Hendrickson and White, 1964).
pub fn promax(loadings: &DMatrix<f64>, power: f64) -> Option<DMatrix<f64>> {
    let rotation = varimax(loadings, true, 1e-5)?;
    let rotated = loadings * &rotation;
    let oblique = transformation(&rotated, &rotated.map(|x| x.abs().powf(power).copysign(x)))?;
    let deviations = oblique.tr_mul(&oblique).try_inverse()?.diagonal().map(f64::sqrt);
    Some(rotation * oblique * DMatrix::from_diagonal(&deviations))
}
