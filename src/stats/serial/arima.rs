//! Fitting a regression with seasonal ARIMA errors, by exact or conditional likelihood.
//!
//! Where the search stops shows in the fourth decimal, so its start, scales and step are those
//! with which it follows the trace of R's.

use super::arma::{Arma, invertible, lag_polynomial};
use super::autoregression::{from_partials, to_partials};
use super::filter::differenced;
use super::kalman::Filter;
use crate::linalg::polynomial::product;
use crate::stats::optimise::{Limits, Objective, Point, Search, Stop, variable_metric};
use crate::system::interrupt::{self, Interrupted};
use nalgebra::{DMatrix, DVector};
use std::f64::consts::TAU;
use std::iter::repeat_n;
use std::ops::Range;

/// Of a central difference, in a parameter's own scale.
const STEP: f64 = 1e-3;
/// An observation whose prediction has this variance still rests on the diffuse start.
const UNPREDICTABLE: f64 = 1e4;

#[derive(Clone, Copy)]
pub struct Order {
    pub ar: usize,
    pub differences: usize,
    pub ma: usize,
}

/// The coefficients are in the order ar, ma, seasonal ar, seasonal ma, regression.
#[derive(Clone, Copy)]
pub struct Orders {
    pub ordinary: Order,
    pub seasonal: Order,
    pub period: usize,
}

impl Orders {
    pub fn blocks(&self) -> [Range<usize>; 4] {
        let mut end = 0;
        [self.ordinary.ar, self.ordinary.ma, self.seasonal.ar, self.seasonal.ma].map(|size| {
            end += size;
            end - size..end
        })
    }

    pub fn count(&self) -> usize {
        self.blocks()[3].end
    }

    /// The lag of each differencing in turn.
    fn lags(&self) -> impl Iterator<Item = usize> {
        repeat_n(1, self.ordinary.differences)
            .chain(repeat_n(self.period, self.seasonal.differences))
    }

    /// How many observations differencing uses up.
    pub fn lost(&self) -> usize {
        self.lags().sum()
    }

    /// How far back the autoregression looks.
    pub fn reach(&self) -> usize {
        self.ordinary.ar + self.seasonal.ar * self.period
    }

    fn differenced(&self, x: &[f64]) -> Vec<f64> {
        self.lags().fold(x.to_vec(), |x, lag| differenced(&x, lag))
    }

    fn process(&self, coefficients: &[f64]) -> Arma {
        let [ar, ma, seasonal_ar, seasonal_ma] = self.blocks().map(|block| &coefficients[block]);
        let joined = |ordinary, seasonal, sign: f64| {
            let whole = product(
                &lag_polynomial(ordinary, 1, sign),
                &lag_polynomial(seasonal, self.period, sign),
            );
            whole[1..].iter().map(|x| sign * x).collect()
        };
        Arma { ar: joined(ar, seasonal_ar, -1.0), ma: joined(ma, seasonal_ma, 1.0) }
    }

    fn sums(&self) -> Vec<f64> {
        let whole = self
            .lags()
            .fold(vec![1.0], |whole, lag| product(&whole, &lag_polynomial(&[1.0], lag, -1.0)));
        whole[1..].iter().map(|x| 0.0 - x).collect()
    }

    pub fn autoregressive_blocks(&self) -> [Range<usize>; 2] {
        let [ordinary, _, seasonal, _] = self.blocks();
        [ordinary, seasonal]
    }

    /// Jones's (1980) parameters, every value of which is stationary. `None` if these are not.
    fn unconstrained(&self, coefficients: &[f64]) -> Option<Vec<f64>> {
        let mut parameters = coefficients.to_vec();
        for block in self.autoregressive_blocks() {
            let partials = to_partials(&coefficients[block.clone()])?;
            parameters.splice(block, partials.into_iter().map(f64::atanh));
        }
        Some(parameters)
    }

    fn constrained(&self, mut parameters: Vec<f64>) -> Vec<f64> {
        for block in self.autoregressive_blocks() {
            let partials: Vec<f64> = parameters[block.clone()].iter().map(|x| x.tanh()).collect();
            parameters.splice(block, from_partials(&partials));
        }
        parameters
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Conditional,
    Exact,
    /// The conditional estimates start the search for the exact ones.
    Both,
}

pub struct Problem {
    pub series: Vec<f64>,
    pub regressors: DMatrix<f64>,
    pub orders: Orders,
    /// For each coefficient its value, or NaN if it is to be estimated.
    pub fixed: Vec<f64>,
    /// For each coefficient its first guess, or NaN.
    pub start: Vec<f64>,
    pub method: Method,
    pub keeps_stationary: bool,
    /// How many first observations the conditional likelihood takes as given.
    pub given: usize,
    pub diffuse: f64,
    pub limits: Limits,
}

pub struct Fit {
    pub coefficients: Vec<f64>,
    /// Of those that were estimated.
    pub covariance: DMatrix<f64>,
    pub variance: f64,
    pub log_likelihood: f64,
    pub residuals: Vec<f64>,
    pub observations: usize,
    /// After the last observation.
    pub filter: Filter,
    pub converged: bool,
}

pub enum Failure {
    Interrupted,
    TooShort,
    Collinear,
    NotStationary,
    NotFinite,
    NoCurvature,
}

impl From<Interrupted> for Failure {
    fn from(_: Interrupted) -> Self {
        Self::Interrupted
    }
}

struct Errors {
    /// Scaled to one variance.
    residuals: Vec<f64>,
    variance: f64,
    /// Minus the log likelihood for each observation, less a constant.
    loss: f64,
}

/// The loss as a function of the free parameters, each divided by its scale.
struct Surface<'a> {
    problem: &'a Problem,
    parameters: Vec<f64>,
    free: Vec<usize>,
    scales: Vec<f64>,
    is_exact: bool,
    is_transformed: bool,
}

fn nudged(x: &Point, i: usize, by: f64) -> Point {
    let mut nudged = x.clone();
    nudged[i] += by;
    nudged
}

impl Surface<'_> {
    fn point(&self) -> Point {
        Point::from_iterator(
            self.free.len(),
            self.free.iter().map(|&i| self.parameters[i] / self.scales[i]),
        )
    }

    fn coefficients(&self, x: &Point) -> Vec<f64> {
        let mut parameters = self.parameters.clone();
        for (&i, x) in self.free.iter().zip(x) {
            parameters[i] = x * self.scales[i];
        }
        if self.is_transformed { self.problem.orders.constrained(parameters) } else { parameters }
    }

    fn move_to(&mut self, coefficients: Vec<f64>) -> Result<(), Failure> {
        self.parameters = if self.is_transformed {
            self.problem.orders.unconstrained(&coefficients).ok_or(Failure::NotStationary)?
        } else {
            coefficients
        };
        Ok(())
    }

    /// The best coefficients, and whether the search converged.
    fn descend(&mut self) -> Result<(Vec<f64>, bool), Failure> {
        let (start, limits) = (self.point(), self.problem.limits);
        if !self.value(&start)?.is_finite() {
            return Err(Failure::NotFinite);
        }
        let mut search = Search::start(self, start)?;
        let is_cut_short = !self.free.is_empty()
            && limits.iterations > 0
            && variable_metric(self, &mut search, limits)? == Stop::IterationLimit;
        Ok((self.coefficients(&search.x), !is_cut_short))
    }

    /// A column of central differences for each free parameter.
    fn slopes(
        &mut self,
        x: &Point,
        rows: usize,
        f: impl Fn(&mut Self, &Point) -> Result<Point, Failure>,
    ) -> Result<DMatrix<f64>, Failure> {
        let mut slopes = DMatrix::zeros(rows, x.len());
        for i in 0..x.len() {
            let rise = f(self, &nudged(x, i, STEP))? - f(self, &nudged(x, i, -STEP))?;
            slopes.set_column(i, &(rise / (2.0 * STEP)));
        }
        Ok(slopes)
    }

    /// Of the free coefficients, for one observation, from the curvature here.
    fn covariance(&mut self) -> Result<DMatrix<f64>, Failure> {
        let x = self.point();
        let curvature = self.slopes(&x, x.len(), Self::gradient)?;
        let inverse = ((&curvature + curvature.transpose()) / 2.0)
            .try_inverse()
            .ok_or(Failure::NoCurvature)?;
        // A forward difference, since that gives the last digit of R's standard errors.
        let free = |x: &Point| Point::from_vec(self.coefficients(x)).select_rows(&self.free);
        let mut change = DMatrix::zeros(x.len(), x.len());
        for i in 0..x.len() {
            change.set_column(i, &((free(&nudged(&x, i, STEP)) - free(&x)) / STEP));
        }
        Ok(&change * inverse * change.transpose())
    }
}

impl Objective for Surface<'_> {
    type Error = Failure;

    fn value(&mut self, x: &Point) -> Result<f64, Failure> {
        interrupt::poll()?;
        let coefficients = self.coefficients(x);
        Ok(if self.is_exact {
            self.problem.exact(&coefficients).map_or(f64::NAN, |(errors, _)| errors.loss)
        } else {
            self.problem.conditional(&coefficients).loss
        })
    }

    fn gradient(&mut self, x: &Point) -> Result<Point, Failure> {
        let slopes =
            self.slopes(x, 1, |surface, x| Ok(Point::from_element(1, surface.value(x)?)))?;
        let gradient = Point::from_column_slice(slopes.as_slice());
        if gradient.iter().all(|slope| slope.is_finite()) {
            Ok(gradient)
        } else {
            Err(Failure::NotFinite)
        }
    }

    fn progress(&mut self, _iteration: usize, _value: f64) -> Result<(), Failure> {
        Ok(())
    }
}

impl Problem {
    fn without_regression(&self, coefficients: &[f64]) -> Vec<f64> {
        let fitted =
            &self.regressors * DVector::from_column_slice(&coefficients[self.orders.count()..]);
        self.series.iter().zip(&fitted).map(|(x, fitted)| x - fitted).collect()
    }

    fn conditional(&self, coefficients: &[f64]) -> Errors {
        let mut x = vec![0.0; self.orders.lost()];
        x.extend(self.orders.differenced(&self.without_regression(coefficients)));
        let residuals = self.orders.process(coefficients).conditional_errors(&x, self.given);
        let known = residuals.iter().skip(self.given).filter(|error| !error.is_nan());
        let variance = known.clone().map(|error| error * error).sum::<f64>() / known.count() as f64;
        Errors { residuals, variance, loss: 0.5 * variance.ln() }
    }

    fn exact(&self, coefficients: &[f64]) -> Option<(Errors, Filter)> {
        let mut filter =
            Filter::new(self.orders.process(coefficients), self.orders.sums(), self.diffuse)?;
        let innovations = filter.run(&self.without_regression(coefficients));
        let (mut squares, mut logs, mut count) = (0.0, 0.0, 0.0);
        // The variance soon settles, and then its logarithm is not taken again.
        let (mut last_variance, mut last_log) = (1.0, 0.0);
        for used in
            innovations.iter().filter(|it| !it.error.is_nan() && it.variance < UNPREDICTABLE)
        {
            squares += used.error * used.error / used.variance;
            if used.variance != last_variance {
                (last_variance, last_log) = (used.variance, used.variance.ln());
            }
            logs += last_log;
            count += 1.0;
        }
        let residuals = innovations.iter().map(|it| it.error / it.variance.sqrt()).collect();
        let variance = squares / count;
        Some((Errors { residuals, variance, loss: 0.5 * (variance.ln() + logs / count) }, filter))
    }

    /// Least squares on the differences: each coefficient, with its standard error.
    fn rough_regression(&self) -> Result<Vec<(f64, f64)>, Failure> {
        if self.regressors.ncols() == 0 {
            return Ok(Vec::new());
        }
        let columns =
            self.regressors.as_slice().chunks(self.series.len()).chain([&self.series[..]]);
        let columns: Vec<_> =
            columns.map(|x| DVector::from_vec(self.orders.differenced(x))).collect();
        let (table, count) = (DMatrix::from_columns(&columns), self.regressors.ncols());
        let complete: Vec<usize> =
            (0..table.nrows()).filter(|&i| !table.row(i).sum().is_nan()).collect();
        if complete.len() <= count {
            return Err(Failure::TooShort);
        }
        let triangle = table.select_rows(&complete).qr().r();
        let is_dependent = |j: usize| triangle[(j, j)].abs() <= 1e-10 * triangle.column(j).norm();
        let inverse = triangle
            .view((0, 0), (count, count))
            .solve_upper_triangular(&DMatrix::identity(count, count))
            .filter(|_| !(0..count).any(is_dependent))
            .ok_or(Failure::Collinear)?;
        let estimates = &inverse * triangle.view((0, count), (count, 1));
        let spread = triangle[(count, count)].abs() / ((complete.len() - count) as f64).sqrt();
        Ok((0..count).map(|j| (estimates[j], spread * inverse.row(j).norm())).collect())
    }

    /// Turns free regressors to their principal axes, along which the search is easier. The result
    /// takes the turned problem's coefficients to the original's.
    fn turn_regressors(&mut self) -> DMatrix<f64> {
        let (first, count) = (self.orders.count(), self.regressors.ncols());
        let mut turn = DMatrix::identity(first + count, first + count);
        let is_open = self.fixed[first..].iter().chain(&self.start[first..]).all(|x| x.is_nan());
        let complete: Vec<usize> =
            (0..self.series.len()).filter(|&i| self.regressors.row(i).sum().is_finite()).collect();
        if count > 1
            && is_open
            && complete.len() >= count
            && let Some(axes) = self.regressors.select_rows(&complete).svd(false, true).v_t
        {
            self.regressors *= axes.transpose();
            turn.view_mut((first, first), (count, count)).tr_copy_from(&axes);
        }
        turn
    }

    pub fn fit(mut self) -> Result<Fit, Failure> {
        let known = self
            .without_regression(&vec![0.0; self.fixed.len()])
            .iter()
            .filter(|x| !x.is_nan())
            .count();
        let observations = known.saturating_sub(self.orders.lost());
        if observations == 0 {
            return Err(Failure::TooShort);
        }
        let turn = self.turn_regressors();
        let regression = self.rough_regression()?.into_iter().map(|(b, error)| (b, 10.0 * error));
        let (usual, scales): (Vec<f64>, Vec<f64>) =
            repeat_n((0.0, 1.0), self.orders.count()).chain(regression).unzip();
        let guess = |i: usize| {
            [self.fixed[i], self.start[i]].into_iter().find(|x| !x.is_nan()).unwrap_or(usual[i])
        };
        let mut surface = Surface {
            problem: &self,
            parameters: (0..usual.len()).map(guess).collect(),
            free: (0..usual.len()).filter(|&i| self.fixed[i].is_nan()).collect(),
            scales,
            is_exact: false,
            is_transformed: false,
        };
        let mut coefficients = surface.parameters.clone();
        let converged;
        if self.method == Method::Conditional {
            (coefficients, converged) = surface.descend()?;
        } else {
            // Conditional estimates are only a start, so those that will not do are passed over.
            if self.method == Method::Both
                && let Ok((rough, true)) = surface.descend()
                && self.orders.unconstrained(&rough).is_some()
            {
                coefficients = rough;
            }
            (surface.is_exact, surface.is_transformed) = (true, self.keeps_stationary);
            surface.move_to(self.made_invertible(coefficients))?;
            (coefficients, converged) = surface.descend()?;
            coefficients = self.made_invertible(coefficients);
        }
        surface.move_to(coefficients.clone())?;
        let turn_of_free = turn.select_rows(&surface.free).select_columns(&surface.free);
        let covariance = &turn_of_free * surface.covariance()? * turn_of_free.transpose();

        let (exact, filter) = self.exact(&coefficients).ok_or(Failure::NotStationary)?;
        let errors = if surface.is_exact { exact } else { self.conditional(&coefficients) };
        Ok(Fit {
            coefficients: (turn * DVector::from_vec(coefficients)).as_slice().to_vec(),
            covariance: covariance / observations as f64,
            variance: errors.variance,
            log_likelihood: -(observations as f64) * (errors.loss + 0.5 * (1.0 + TAU.ln())),
            residuals: errors.residuals,
            observations,
            filter,
            converged,
        })
    }

    fn made_invertible(&self, mut coefficients: Vec<f64>) -> Vec<f64> {
        let [_, ordinary, _, seasonal] = self.orders.blocks();
        for block in [ordinary, seasonal] {
            if self.keeps_stationary && self.fixed[block.clone()].iter().all(|x| x.is_nan()) {
                let mended = invertible(&coefficients[block.clone()]);
                coefficients.splice(block, mended);
            }
        }
        coefficients
    }
}
