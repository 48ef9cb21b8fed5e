//! Local regression on up to four predictors: Cleveland, Devlin and Grosse (1988), computed as in
//! Cleveland and Grosse (1991).
//!
//! Polynomials are fitted at the vertices of a k-d tree, and their heights and slopes blended in
//! between. The surface is thus linear in the responses, which gives its standard errors.

mod freedom;
mod local;
mod tree;

pub use freedom::Freedom;
pub use tree::Tree;

use super::covariance::standard_deviation;
use super::lowess::taper;
use super::quantile::{median, select};
use crate::linalg::sum::{sum, sum_pairs};
use crate::system::interrupt::{self, Interrupted};
use crate::system::threads::{WORTH_SHARING, map_pieces, map_tasks};
use local::LocalFit;
use nalgebra::{DMatrix, SMatrix, SVector};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

pub const MOST_PREDICTORS: usize = 4;

/// Values of the predictors, with zeros for those that a model does not have.
pub type Point = [f64; MOST_PREDICTORS];

/// A height and then the slope along each predictor, or a weight for each of those.
type Tangent = SVector<f64, { MOST_PREDICTORS + 1 }>;
type TangentCovariance = SMatrix<f64, { MOST_PREDICTORS + 1 }, { MOST_PREDICTORS + 1 }>;

/// How each local fit is made.
#[derive(Debug, Clone)]
pub struct Settings {
    pub predictors: usize,
    /// The share of the observations in each neighbourhood.
    pub span: f64,
    pub degree: usize,
    /// Predictors that play no part in distances.
    pub parametric: [bool; MOST_PREDICTORS],
    pub drop_square: [bool; MOST_PREDICTORS],
    /// The most that a cell of the tree holds, as a share of a neighbourhood. Without a tree, a
    /// polynomial is fitted at every point.
    pub cell: Option<f64>,
}

impl Settings {
    /// The allowance for rounding was fitted to the spans at which R's fits change.
    pub fn neighbours(&self, n: usize) -> usize {
        n.min((n as f64 * self.span + 1e-5) as usize)
    }

    /// The number of coefficients in a local polynomial.
    pub fn coefficients(&self) -> usize {
        local::monomials(self).len()
    }

    /// The predictors, with the parametric ones last.
    pub fn axes(&self) -> Vec<usize> {
        let parametric = (0..self.predictors).filter(|&k| self.parametric[k]);
        self.smooth_predictors().chain(parametric).collect()
    }

    fn smooth_predictors(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.predictors).filter(|&k| !self.parametric[k])
    }
}

/// The standard deviation of the middle 80% of `x`, by which predictors are made comparable.
pub fn trimmed_spread(x: &[f64]) -> f64 {
    let (mut x, n) = (x.to_vec(), x.len());
    let trim = if n < 4 { 0 } else { n.div_ceil(10) };
    select(&mut x, [trim, n - 1 - trim]);
    standard_deviation(&x[trim..n - trim])
}

/// All that is settled by the predictors.
pub struct Loess {
    pub settings: Settings,
    pub points: Vec<Point>,
    pub tree: Option<Tree>,
}

/// A surface fitted to responses with given weights.
pub struct Surface<'a> {
    loess: &'a Loess,
    y: &'a [f64],
    weights: Cow<'a, [f64]>,
    at_vertices: Vec<LocalFit>,
}

/// What `loess` reports.
pub struct Fit {
    pub fitted: Vec<f64>,
    /// The factors by which outliers were weighted down.
    pub robustness: Vec<f64>,
    /// The height and the slopes along [`Settings::axes`] at each vertex of the tree.
    pub vertex_tangents: Vec<f64>,
    pub freedom: Freedom,
    pub residual_scale: f64,
    /// Where a neighbourhood had too few distinct points for its polynomial.
    pub singular_at: Option<Point>,
}

impl Loess {
    pub fn new(settings: Settings, points: Vec<Point>) -> Self {
        let capacity = |cell: f64| (points.len() as f64 * (settings.span * cell)) as usize;
        let tree = settings.cell.map(|cell| Tree::new(&points, &settings, capacity(cell)));
        Self { settings, points, tree }
    }

    pub fn surface<'a>(&'a self, y: &'a [f64], weights: impl Into<Cow<'a, [f64]>>) -> Surface<'a> {
        let mut surface =
            Surface { loess: self, y, weights: weights.into(), at_vertices: Vec::new() };
        let vertices = self.tree.as_ref().map_or(&[][..], |tree| &tree.vertices);
        surface.at_vertices =
            map_tasks(vertices.len(), vertices.len() * y.len() > WORTH_SHARING, &|v| {
                LocalFit::new(&surface, vertices[v])
            });
        surface
    }

    /// Least squares for one iteration; for more, outliers are weighted down by the biweight.
    pub fn fit(
        &self,
        y: &[f64],
        weights: &[f64],
        iterations: usize,
        exact: bool,
    ) -> Result<Fit, Interrupted> {
        let n = y.len();
        let plain = self.surface(y, weights);
        let (mut fitted, mut robustness) = (plain.heights(&self.points)?, vec![1.0; n]);
        let freedom = if exact {
            Freedom::exact(plain.smoother_matrix()?)
        } else {
            Freedom::approximate(plain.trace()?, n, &self.settings)
        };
        let residuals = |y: &[f64], fitted: &[f64]| -> Vec<f64> {
            y.iter().zip(fitted).map(|(y, fit)| y - fit).collect()
        };
        let axes = self.settings.axes();
        let mut vertex_tangents = plain.vertex_tangents(&axes);
        for _ in 1..iterations {
            let mut sizes: Vec<f64> = residuals(y, &fitted).into_iter().map(f64::abs).collect();
            // Six median residuals is the width that gives R's robust fits.
            let cutoff = 6.0 * median(&mut sizes.clone());
            sizes
                .iter_mut()
                .for_each(|size| *size = if cutoff > 0.0 { taper(*size / cutoff, 2) } else { 1.0 });
            robustness = sizes;
            let combined: Vec<f64> = weights.iter().zip(&robustness).map(|(a, b)| a * b).collect();
            let robust = self.surface(y, combined);
            fitted = robust.heights(&self.points)?;
            vertex_tangents = robust.vertex_tangents(&axes);
        }
        let mut errors = residuals(y, &fitted);
        if iterations > 1 {
            let pseudo = pseudo_values(&fitted, &errors, weights, &robustness);
            errors = residuals(&pseudo, &self.surface(&pseudo, weights).heights(&self.points)?);
        }
        let squares = sum_pairs(&errors, weights, |error, weight| weight * error * error);
        let singular_at =
            plain.at_vertices.iter().find(|fit| fit.is_singular).map(|fit| fit.centre);
        Ok(Fit {
            fitted,
            robustness,
            vertex_tangents,
            residual_scale: squares.divided_by(freedom.one_delta).sqrt(),
            freedom,
            singular_at,
        })
    }
}

/// Responses whose least-squares fit has the sampling behaviour of the robust one.
fn pseudo_values(
    fitted: &[f64],
    residuals: &[f64],
    weights: &[f64],
    robustness: &[f64],
) -> Vec<f64> {
    let sizes: Vec<f64> = residuals.iter().zip(weights).map(|(r, w)| r.abs() * w.sqrt()).collect();
    let cutoff = (6.0 * median(&mut sizes.clone())).max(f64::MIN_POSITIVE.sqrt());
    // The derivative of u (1 - u²)² is (1 - u²)(1 - 5u²).
    let slopes = sizes
        .iter()
        .zip(robustness)
        .map(|(size, weight)| weight.sqrt() * (1.0 - 5.0 * (size / cutoff).powi(2)));
    let inflation = sizes.len() as f64 / slopes.sum::<f64>();
    (0..sizes.len()).map(|i| fitted[i] + inflation * robustness[i] * residuals[i]).collect()
}

impl Surface<'_> {
    /// Blends `part` of each local fit that the surface at `point` rests on.
    /// NaN outside the tree.
    fn blend(&self, point: &Point, part: &dyn Fn(&LocalFit) -> Tangent) -> f64 {
        let Some(tree) = &self.loess.tree else {
            return if point.iter().all(|x| x.is_finite()) {
                part(&LocalFit::new(self, *point))[0]
            } else {
                f64::NAN
            };
        };
        let mut sum = 0.0;
        let is_inside = tree.blend(point, &mut |vertex, weights| {
            sum += weights.dot(&part(&self.at_vertices[vertex]))
        });
        if is_inside { sum } else { f64::NAN }
    }

    /// `work(i)` for each `i` below `count`, on threads if each takes a local fit or they are many.
    fn each(
        &self,
        count: usize,
        work: &(dyn Fn(usize) -> f64 + Sync),
    ) -> Result<Vec<f64>, Interrupted> {
        let polled = |i| interrupt::poll().map(|()| work(i));
        if self.loess.tree.is_none() {
            return map_tasks(count, count * self.y.len() > WORTH_SHARING, &polled)
                .into_iter()
                .collect();
        }
        let pieces = map_pieces(count, &|piece| piece.map(work).collect::<Vec<_>>());
        interrupt::poll().map(|()| pieces.concat())
    }

    pub fn heights(&self, points: &[Point]) -> Result<Vec<f64>, Interrupted> {
        self.each(points.len(), &|i| self.blend(&points[i], &|fit| fit.tangent))
    }

    /// The height and the slopes along `axes` at each vertex, in the order in which they were made.
    fn vertex_tangents(&self, axes: &[usize]) -> Vec<f64> {
        let vertices = self.loess.tree.iter().flat_map(|tree| tree.vertices_as_made(axes));
        let parts = |vertex: usize| {
            let tangent = self.at_vertices[vertex].tangent;
            std::iter::once(tangent[0]).chain(axes.iter().map(move |k| tangent[k + 1]))
        };
        vertices.flat_map(parts).collect()
    }

    /// The sum of the leverages.
    fn trace(&self) -> Result<f64, Interrupted> {
        let leverage = |i: usize| self.blend(&self.loess.points[i], &|fit| fit.influence(self, i));
        Ok(sum(&self.each(self.y.len(), &leverage)?))
    }

    /// The matrix that takes responses to fitted values, transposed.
    fn smoother_matrix(&self) -> Result<DMatrix<f64>, Interrupted> {
        let (n, mut entries) = (self.y.len(), Vec::new());
        for point in &self.loess.points {
            interrupt::poll()?;
            let direct = self.loess.tree.is_none().then(|| LocalFit::new(self, *point));
            entries.extend((0..n).map(|j| match &direct {
                Some(fit) => fit.influence(self, j)[0],
                None => self.blend(point, &|fit| fit.influence(self, j)),
            }));
        }
        Ok(DMatrix::from_vec(n, n, entries))
    }

    /// The covariances of two local fits' heights and slopes.
    fn covariance(&self, a: &LocalFit, b: &LocalFit, precisions: &[f64]) -> TangentCovariance {
        let weighted = precisions.iter().enumerate().filter(|(_, weight)| **weight > 0.0);
        weighted
            .map(|(j, weight)| a.influence(self, j) / *weight * b.influence(self, j).transpose())
            .sum()
    }

    /// The variance of the surface at each point, if the responses have these precisions.
    pub fn variances(&self, points: &[Point], precisions: &[f64]) -> Result<Vec<f64>, Interrupted> {
        let Some(tree) = &self.loess.tree else {
            let variance = |fit: &LocalFit| self.covariance(fit, fit, precisions).column(0).into();
            return self.each(points.len(), &|i| self.blend(&points[i], &variance));
        };
        let mut known = FxHashMap::default();
        let variance = |point: &Point| {
            interrupt::poll()?;
            let mut parts = Vec::new();
            let is_inside = tree.blend(point, &mut |vertex, weights| parts.push((vertex, weights)));
            let pairs = parts.iter().flat_map(|a| parts.iter().map(move |b| (a, b)));
            let terms = pairs.map(|(&(a, left), &(b, right))| {
                let between =
                    || self.covariance(&self.at_vertices[a], &self.at_vertices[b], precisions);
                left.dot(&(*known.entry((a, b)).or_insert_with(between) * right))
            });
            Ok(if is_inside { terms.sum() } else { f64::NAN })
        };
        points.iter().map(variance).collect()
    }
}
