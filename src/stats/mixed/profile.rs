//! Confidence limits from the profile of the likelihood. Each limit is a root, found to about eight
//! digits, and not read from a spline through a few points.

use super::Stopped;
use super::search::minimise;
use super::{
    Design, Generalised, Linear, Method, lower_positions, lower_triangle, triangular_root,
};
use crate::linalg::penalised::ByTerm;
use crate::stats::optimise::{Point, find_root};
use nalgebra::{DMatrix, DVector};

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Parameter {
    Deviation { term: usize, effect: usize },
    Correlation { term: usize, effects: (usize, usize) },
    Sigma,
    Coefficient(usize),
}

pub enum Model<'a, 'b> {
    Linear(&'b Linear<'a>),
    Generalised { model: &'b mut Generalised<'a>, has_dispersion: bool },
}

/// The maximum-likelihood estimates.
pub struct Optimum {
    pub factors: ByTerm,
    pub sigma: f64,
    pub coefficients: DVector<f64>,
    pub covariance: DMatrix<f64>,
    pub deviance: f64,
}

impl Parameter {
    pub fn value(self, factors: &[DMatrix<f64>], sigma: f64, coefficients: &DVector<f64>) -> f64 {
        match self {
            Self::Deviation { term, effect } => sigma * factors[term].row(effect).norm(),
            Self::Correlation { term, effects: (i, j) } => {
                let (a, b) = (factors[term].row(i), factors[term].row(j));
                a.dot(&b) / (a.norm() * b.norm())
            }
            Self::Sigma => sigma,
            Self::Coefficient(j) => coefficients[j],
        }
    }

    /// The effects of a term, with those that this parameter is about put first.
    fn order(self, own: usize, width: usize) -> Vec<usize> {
        let mut order = match self {
            Self::Deviation { term, effect } if term == own => vec![effect],
            Self::Correlation { term, effects: (i, j) } if term == own => vec![i, j],
            _ => Vec::new(),
        };
        order.extend((0..width).filter(|effect| !order.contains(effect)).collect::<Vec<_>>());
        order
    }
}

/// The likelihood with one parameter held.
///
/// Its coordinates are the triangular roots of the terms' variances, then ln σ, and then, for a
/// generalised model, the coefficients. In a root, the held effects come first, so that the held
/// parameter takes the place of one coordinate.
struct Profile<'a, 'b, 'c> {
    model: &'c mut Model<'a, 'b>,
    optimum: &'c Optimum,
    parameter: Parameter,
    /// By term: the order of its effects, and a natural size for each.
    terms: Vec<(Vec<usize>, DVector<f64>)>,
    /// A root of the coefficients' variance, in which only the first column moves the held one.
    directions: DMatrix<f64>,
    /// The coordinates that do not move.
    held: Vec<usize>,
    /// The best coordinates for the last value that was tried.
    last: Point,
}

impl<'a> Model<'a, '_> {
    fn design(&self) -> (&'a Design, f64) {
        match self {
            Self::Linear(model) => (model.design, model.unit),
            Self::Generalised { model, .. } => (model.design, model.unit),
        }
    }
}

impl<'a, 'b, 'c> Profile<'a, 'b, 'c> {
    fn new(model: &'c mut Model<'a, 'b>, optimum: &'c Optimum, parameter: Parameter) -> Self {
        let (design, unit) = model.design();
        let (mut terms, mut start, mut held) = (Vec::new(), Vec::new(), Vec::new());
        for (own, (factor, basis)) in optimum.factors.iter().zip(&design.bases).enumerate() {
            let width = factor.nrows();
            let order = parameter.order(own, width);
            let sizes = DVector::from_fn(width, |i, _| unit * basis.inverse.row(order[i]).norm());
            let mut root = triangular_root(&factor.select_rows(&order));
            match parameter {
                Parameter::Deviation { term, .. } if term == own => held.push(start.len()),
                Parameter::Correlation { term, .. } if term == own => {
                    held.push(start.len() + 1);
                    root[(1, 1)] = root.row(1).norm();
                }
                _ => {}
            }
            start.extend(lower_positions(width).map(|(i, j)| root[(i, j)] / sizes[i]));
            terms.push((order, sizes));
        }
        if parameter == Parameter::Sigma
            || matches!(model, Model::Generalised { has_dispersion: false, .. })
        {
            held.push(start.len());
        }
        start.push(0.0);
        let mut directions = DMatrix::zeros(0, 0);
        if let Model::Generalised { .. } = model {
            let p = optimum.coefficients.len();
            let mut order: Vec<usize> = (0..p).collect();
            if let Parameter::Coefficient(j) = parameter {
                held.push(start.len());
                order.swap(0, j);
            }
            let root = optimum
                .covariance
                .clone()
                .cholesky()
                .map_or_else(|| DMatrix::identity(p, p), |it| it.unpack());
            directions = triangular_root(&root.select_rows(&order)).select_rows(&order) * 10.0;
            start.extend(vec![0.0; p]);
        }
        Self { model, optimum, parameter, terms, directions, held, last: start.into() }
    }

    fn deviance(&mut self, x: &Point, value: f64) -> Result<f64, Stopped> {
        let (optimum, parameter) = (self.optimum, self.parameter);
        let count = x.len() - 1 - self.directions.ncols();
        let sigma =
            if parameter == Parameter::Sigma { value } else { optimum.sigma * x[count].exp() };
        let mut rest = x.as_slice();
        let mut factors = Vec::new();
        for (own, (order, sizes)) in self.terms.iter().enumerate() {
            let mut root = DMatrix::from_diagonal(sizes) * lower_triangle(order.len(), rest);
            rest = &rest[lower_positions(order.len()).count()..];
            match parameter {
                Parameter::Deviation { term, .. } if term == own => root[(0, 0)] = value / sigma,
                Parameter::Correlation { term, .. } if term == own => {
                    let length = root[(1, 1)].abs();
                    root[(0, 0)] = root[(0, 0)].abs();
                    root[(1, 0)] = value * length;
                    root[(1, 1)] = (1.0 - value * value).sqrt() * length;
                }
                _ => {}
            }
            let mut factor = root.clone();
            order.iter().enumerate().for_each(|(i, &effect)| factor.set_row(effect, &root.row(i)));
            factors.push(factor);
        }
        match self.model {
            Model::Linear(model) => {
                Ok(model.solve(&factors).map_or(f64::INFINITY, |mut solution| {
                    if let Parameter::Coefficient(j) = parameter {
                        solution.squares += (value - solution.coefficients()[j]).powi(2)
                            / solution.covariance()[(j, j)];
                    }
                    solution.deviance_at(sigma * sigma, Method::MaximumLikelihood)
                }))
            }
            Model::Generalised { model, .. } => {
                let mut moves = DVector::from_column_slice(&rest[1..]);
                if let Parameter::Coefficient(j) = parameter {
                    moves[0] = (value - optimum.coefficients[j]) / self.directions[(j, 0)];
                }
                let standard = &model.design.fixed_basis.triangle
                    * (&optimum.coefficients + &self.directions * moves);
                model.deviance_at(&factors, Some(&standard), Some(sigma * sigma))
            }
        }
    }

    /// The square root of the rise in the least deviance, with the parameter held at `value`.
    fn height(&mut self, value: f64) -> Result<f64, Stopped> {
        let free: Vec<usize> = (0..self.last.len()).filter(|i| !self.held.contains(i)).collect();
        let last = self.last.clone();
        let whole = |part: &Point| {
            let mut x = last.clone();
            free.iter().zip(part).for_each(|(&i, &coordinate)| x[i] = coordinate);
            x
        };
        let minimum = minimise(
            &mut |part| self.deviance(&whole(part), value),
            last.select_rows(&free),
            1e-12,
        )?;
        if minimum.value.is_finite() {
            self.last = whole(&minimum.x);
        }
        Ok((minimum.value - self.optimum.deviance).clamp(0.0, 1e6).sqrt())
    }

    /// Where the height first reaches `target` on one `side`, 1 or -1, or else the end of the range.
    fn limit(&mut self, side: f64, target: f64) -> Result<f64, Stopped> {
        let Optimum { factors, sigma, coefficients, covariance, .. } = self.optimum;
        let estimate = self.parameter.value(factors, *sigma, coefficients);
        let estimate = if estimate.is_nan() { 0.0 } else { estimate };
        let (mut reach, low, high) = match self.parameter {
            Parameter::Deviation { term, .. } => {
                (0.2 * estimate.max(0.1 * sigma * self.terms[term].1[0]), 0.0, f64::INFINITY)
            }
            Parameter::Correlation { .. } => (0.1, -1.0, 1.0),
            Parameter::Sigma => (0.05 * sigma, 1e-6 * sigma, f64::INFINITY),
            Parameter::Coefficient(j) => {
                (covariance[(j, j)].sqrt(), f64::NEG_INFINITY, f64::INFINITY)
            }
        };
        let (end, tolerance) = (if side < 0.0 { low } else { high }, 1e-8 * reach);
        let mut inside = (estimate, -target);
        for _ in 0..30 {
            let value = (estimate + side * reach).clamp(low, high);
            let height = self.height(value)?;
            if height >= target {
                let gap = &mut |value| Ok::<_, Stopped>(self.height(value)? - target);
                return Ok(find_root(gap, [inside, (value, height - target)], tolerance, 100)?.x);
            }
            if value == end {
                break;
            }
            inside = (value, height - target);
            reach *= (1.05 * target / height).min(3.0);
        }
        Ok(end)
    }
}

/// The values of a parameter at which the deviance has risen by the square of `quantile`.
pub fn limits(
    model: &mut Model,
    optimum: &Optimum,
    parameter: Parameter,
    quantile: f64,
) -> Result<[f64; 2], Stopped> {
    let mut limit = |side| Profile::new(model, optimum, parameter).limit(side, quantile);
    Ok([limit(-1.0)?, limit(1.0)?])
}
