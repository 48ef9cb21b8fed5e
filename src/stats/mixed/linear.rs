//! The linear mixed model, with β and σ profiled out of its deviance.

use super::Stopped;
use super::design::Basis;
use super::search::{FULL_PRECISION, minimise_in_batches};
use super::structured::Whitening;
use super::{Design, Estimates, triangular_root};
use crate::linalg::penalised::{ByTerm, Factor, Products, Variances};
use crate::linalg::triangular::Triangular;
use crate::stats::optimise::Point;
use crate::system::interrupt;
use crate::system::memory::OutOfMemory;
use crate::system::threads::map_each;
use nalgebra::{DMatrix, DVector};
use std::f64::consts::TAU;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Method {
    MaximumLikelihood,
    Restricted,
}

pub struct Linear<'a> {
    pub(super) design: &'a Design,
    pub(super) weights: Option<&'a [f64]>,
    /// The standard X, and what ordinary least squares leaves of y.
    border: DMatrix<f64>,
    /// The coefficients that were taken out of y.
    taken: DVector<f64>,
    products: Products,
    /// The logarithm of the determinant of the errors' variance, over σ².
    log_error_variance: f64,
    /// The size of an error, over σ.
    pub(super) unit: f64,
    /// The number of rows that have any weight.
    pub(super) count: f64,
}

/// One term at some rows: the level of each, if it has one, and the term's columns.
pub type TermRows = (Vec<Option<usize>>, DMatrix<f64>);

/// The penalised least-squares solution for one Λ.
pub struct Solution<'a> {
    model: &'a Linear<'a>,
    factor: Factor<'a>,
    /// The Cholesky factor of X'V⁻¹X, for the standard X.
    triangle: DMatrix<f64>,
    /// What is to be added to the coefficients that were taken out of y.
    change: DVector<f64>,
    /// The penalised sum of squares.
    pub squares: f64,
}

/// From [X y]'V⁻¹[X y]: the upper Cholesky factor of X'V⁻¹X, β, and the sum of squares left.
pub(super) fn regress(corner: &DMatrix<f64>) -> Option<(DMatrix<f64>, DVector<f64>, f64)> {
    let p = corner.nrows() - 1;
    let lower = corner.view((0, 0), (p, p)).into_owned().cholesky()?.unpack();
    let effects = lower.solve_lower_triangular(&corner.column(p).rows(0, p))?;
    let coefficients = lower.tr_solve_lower_triangular(&effects)?;
    Some((lower.transpose(), coefficients, corner[(p, p)] - effects.norm_squared()))
}

/// The multiples of the columns of [X y] that make y - Xβ.
pub(super) fn residual_of(coefficients: &DVector<f64>) -> DVector<f64> {
    (-coefficients).push(1.0)
}

impl<'a> Linear<'a> {
    pub fn new(
        design: &'a Design,
        y: &[f64],
        weights: Option<&'a [f64]>,
    ) -> Result<Self, OutOfMemory> {
        let (n, p) = design.fixed.shape();
        let mut residuals = DVector::from_column_slice(y);
        let taken = design.fixed.tr_mul(&residuals) / n as f64;
        residuals -= &design.fixed * &taken;
        let mut border = design.fixed.clone().insert_column(p, 0.0);
        border.set_column(p, &residuals);
        let products = Products::new(&design.layout, &design.random, &border, weights)?;
        let positive = || weights.into_iter().flatten().filter(|&&weight| weight > 0.0);
        let count = if weights.is_some() { positive().count() } else { n } as f64;
        let log_error_variance = -positive().map(|weight| weight.ln()).sum::<f64>();
        let unit = (log_error_variance / count / 2.0).exp();
        Ok(Self { design, weights, border, taken, products, log_error_variance, unit, count })
    }

    /// Gives the errors a structure, which may correlate only rows that have the same level of
    /// every term.
    pub fn whiten(&mut self, whitening: &Whitening) -> Result<(), OutOfMemory> {
        let log_determinant = whitening.log_determinant();
        let (mut random, mut border) = (self.design.random.clone(), self.border.clone());
        random.iter_mut().chain([&mut border]).for_each(|matrix| whitening.apply(matrix));
        self.products = Products::new(&self.design.layout, &random, &border, None)?;
        self.log_error_variance = log_determinant;
        self.unit = (log_determinant / self.count / 2.0).exp();
        Ok(())
    }

    /// `None` if rounding has left no solution.
    pub fn solve(&self, factors: &[DMatrix<f64>]) -> Option<Solution<'_>> {
        let factor =
            Factor::new(&self.design.layout, &self.products, self.design.standard(factors))?;
        let (triangle, change, squares) = regress(&factor.corner)?;
        (squares > 0.0).then_some(Solution { model: self, factor, triangle, change, squares })
    }

    /// Where a search for the parameters of the effects' variances starts.
    pub fn start(&self) -> Point {
        self.design.start()
    }

    pub fn factors(&self, parameters: &[f64]) -> ByTerm {
        self.design.factors(parameters, self.unit)
    }

    pub fn deviance(&self, factors: &[DMatrix<f64>], method: Method) -> f64 {
        self.solve(factors).map_or(f64::INFINITY, |solution| solution.deviance(method))
    }

    /// `None` if the model leaves nothing to chance.
    pub fn fit(
        &self,
        method: Method,
        start: Option<&[DMatrix<f64>]>,
    ) -> Result<Option<Estimates>, Stopped> {
        let deviance = |x: &Point| self.deviance(&self.factors(x.as_slice()), method);
        let is_shared = self.design.layout.suits_one_thread_each();
        let deviances = &mut |points: &[Point]| {
            interrupt::poll()?;
            Ok(map_each(points.iter(), is_shared, &|_, x| deviance(x)))
        };
        let start = start.map_or_else(|| self.start(), |it| self.design.parameters(it, self.unit));
        let count = start.len();
        let minimum = minimise_in_batches(deviances, start, FULL_PRECISION)?;
        let x = Design::settle(&mut |x| Ok(deviance(x)), minimum.x, minimum.value, count)?;
        Ok(self.estimates(&self.factors(x.as_slice()), method, minimum.converged))
    }

    pub fn estimates(
        &self,
        factors: &[DMatrix<f64>],
        method: Method,
        converged: bool,
    ) -> Option<Estimates> {
        let factors: ByTerm = factors.iter().map(triangular_root).collect();
        let solution = self.solve(&factors)?;
        let spherical = solution.factor.solve(&residual_of(&solution.change));
        let predictor =
            self.design.predictor(&(&self.taken + &solution.change), &factors, &spherical);
        let variance = solution.squares / solution.degrees_of_freedom(method);
        Some(Estimates {
            coefficients: solution.coefficients(),
            covariance: solution.covariance() * variance,
            triangle: &solution.triangle * &self.design.fixed_basis.triangle,
            sigma: variance.sqrt(),
            criterion: solution.deviance(method),
            log_determinant: solution.factor.log_determinant,
            factors,
            spherical,
            predictor,
            converged,
        })
    }
}

impl Design {
    /// Xβ + ZΛu, for coefficients of the standard X.
    pub(super) fn predictor(
        &self,
        coefficients: &DVector<f64>,
        factors: &[DMatrix<f64>],
        spherical: &[DMatrix<f64>],
    ) -> Vec<f64> {
        let mut sum: Vec<f64> = (&self.fixed * coefficients).data.into();
        let effects: ByTerm =
            self.standard(factors).iter().zip(spherical).map(|(f, u)| f * u).collect();
        self.layout.add_effects(&self.random, &effects, &mut sum);
        sum
    }

    /// (X'V⁻¹X)⁻¹, from the Cholesky factor for the standard X.
    pub(super) fn covariance(&self, triangle: &DMatrix<f64>) -> DMatrix<f64> {
        let half =
            &self.fixed_basis.inverse * Triangular::upper(triangle, triangle.nrows()).inverse();
        &half * half.transpose()
    }
}

impl Solution<'_> {
    pub fn degrees_of_freedom(&self, method: Method) -> f64 {
        match method {
            Method::MaximumLikelihood => self.model.count,
            Method::Restricted => self.model.count - self.change.len() as f64,
        }
    }

    /// The deviance at a given σ².
    pub fn deviance_at(&self, variance: f64, method: Method) -> f64 {
        let mut determinants = self.factor.log_determinant + self.model.log_error_variance;
        if method == Method::Restricted {
            let basis = &self.model.design.fixed_basis.triangle;
            let pivot = |j: usize| self.triangle[(j, j)] * basis[(j, j)];
            determinants += (0..self.change.len()).map(|j| 2.0 * pivot(j).ln()).sum::<f64>();
        }
        determinants
            + self.squares / variance
            + self.degrees_of_freedom(method) * (TAU * variance).ln()
    }

    /// The deviance at the best σ².
    pub fn deviance(&self, method: Method) -> f64 {
        self.deviance_at(self.squares / self.degrees_of_freedom(method), method)
    }

    pub fn coefficients(&self) -> DVector<f64> {
        &self.model.design.fixed_basis.inverse * (&self.model.taken + &self.change)
    }

    /// The variance of the coefficients, over σ².
    pub fn covariance(&self) -> DMatrix<f64> {
        self.model.design.covariance(&self.triangle)
    }

    /// By term and level, the variance of the effects given the data and β, over σ².
    pub fn conditional_variances(&self) -> Result<Vec<ByTerm>, OutOfMemory> {
        let (design, variances) = (self.model.design, Variances::new(&self.factor)?);
        let of_term = |term: usize| {
            let (back, levels) =
                (&design.bases[term].inverse, design.layout.groupings[term].levels);
            (0..levels)
                .map(|level| back * variances.of_level(term, level) * back.transpose())
                .collect()
        };
        Ok((0..design.bases.len()).map(of_term).collect())
    }

    /// The variance of the error in x'β + z'b, over σ², for each row of `fixed`. A term may be left
    /// out, and so may a row's level.
    pub fn prediction_variances(
        &self,
        fixed: &DMatrix<f64>,
        random: &[Option<TermRows>],
    ) -> Result<Vec<f64>, OutOfMemory> {
        let (design, variances) = (self.model.design, Variances::new(&self.factor)?);
        let fixed = fixed * &design.fixed_basis.inverse;
        let of_row = |i: usize| {
            let part = |(term, basis): (&Option<TermRows>, &Basis)| {
                let (levels, columns) = term.as_ref()?;
                Some((levels[i]?, (columns.row(i) * &basis.inverse).transpose()))
            };
            let row: Vec<_> = random.iter().zip(&design.bases).map(part).collect();
            let (variance, predicted) = variances.of_row(&row);
            let rest = fixed.row(i).transpose() - predicted.rows(0, fixed.ncols());
            variance + self.triangle.tr_solve_upper_triangular_unchecked(&rest).norm_squared()
        };
        Ok((0..fixed.nrows()).map(of_row).collect())
    }
}
