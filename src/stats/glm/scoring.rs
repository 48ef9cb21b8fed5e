//! Fisher scoring: weighted least squares on a working response, again and again.

use super::{Link, Variance};
use crate::linalg::design::Design;
use crate::linalg::least_squares::{FitError, Problem, TOLERANCE, Triangle, linear_combination};
use crate::linalg::sum::Sum;
use crate::system::threads::map_tasks;
use std::sync::Mutex;

/// Rows whose numbers fit the cache together.
const BLOCK: usize = 2048;

#[derive(Clone, Copy)]
pub struct Observations<'a> {
    pub y: &'a [f64],
    pub weights: &'a [f64],
    pub offset: Option<&'a [f64]>,
}

impl Observations<'_> {
    pub fn offset_at(&self, row: usize) -> f64 {
        self.offset.map_or(0.0, |offset| offset[row])
    }

    /// A row's working residual and working weight.
    #[inline(always)]
    pub fn working(&self, row: usize, mu: f64, slope: f64, variance: f64) -> (f64, f64) {
        ((self.y[row] - mu) / slope, self.weights[row] * slope * slope / variance)
    }
}

#[derive(Clone, Copy)]
pub struct Control {
    pub epsilon: f64,
    pub most_iterations: usize,
}

impl Control {
    pub fn rank_tolerance(self) -> f64 {
        TOLERANCE.min(self.epsilon / 1000.0)
    }
}

/// The model at one value of the linear predictor.
pub struct Point {
    pub eta: Vec<f64>,
    pub mu: Vec<f64>,
    /// (y - μ) dη/dμ.
    pub residuals: Vec<f64>,
    pub weights: Vec<f64>,
    pub deviance: f64,
    /// Every η and μ is in its range.
    pub valid: bool,
}

impl Point {
    /// One whose other parts are yet to be worked out.
    pub fn at(eta: Vec<f64>) -> Self {
        let blank = || vec![0.0; eta.len()];
        Self { mu: blank(), residuals: blank(), weights: blank(), deviance: 0.0, valid: true, eta }
    }

    /// Works out all the rest from η, in one pass.
    pub fn complete(&mut self, link: Link, variance: Variance, data: Observations) {
        let blocks: Vec<_> = (self.mu.chunks_mut(BLOCK))
            .zip(self.residuals.chunks_mut(BLOCK).zip(self.weights.chunks_mut(BLOCK)))
            .map(Mutex::new)
            .collect();
        let results = map_tasks(blocks.len(), blocks.len() > 4, &|k| {
            let mut block = blocks[k].lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            let (mu, (residuals, weights)) = &mut *block;
            let rows = k * BLOCK..k * BLOCK + mu.len();
            let outputs = mu.iter_mut().zip(residuals.iter_mut().zip(weights.iter_mut()));
            for (i, (mu, (residual, weight))) in rows.clone().zip(outputs) {
                let (mean, slope) = link.mean_and_slope(self.eta[i]);
                (*residual, *weight) = data.working(i, mean, slope, variance.at(mean));
                *mu = mean;
            }
            let valid = link.admits(&self.eta[rows.clone()]) && variance.admits(mu);
            (variance.deviance(&data.y[rows.clone()], mu, &data.weights[rows]), valid)
        });
        self.deviance = results.iter().map(|&(part, _)| part).collect::<Sum>().value();
        self.valid = results.iter().all(|&(_, valid)| valid);
    }

    fn move_to(&mut self, design: &Design, coefficients: &[f64], offset: Option<&[f64]>) {
        match offset {
            Some(offset) => self.eta.copy_from_slice(offset),
            None => self.eta.fill(0.0),
        }
        linear_combination(design, coefficients, &mut self.eta);
    }
}

pub enum Start {
    Coefficients(Vec<f64>),
    Predictor(Vec<f64>),
}

pub enum Event {
    Stepped { iteration: usize, deviance: f64 },
    Diverged,
    OutOfBounds,
    Halved { deviance: f64 },
}

pub enum Failure {
    BadStart,
    /// The first step left the valid region, and there is nothing to go back to.
    NoValidCoefficients,
    CannotCorrectStep,
    LeastSquares(FitError),
}

/// What scoring needs from its caller, whose family may be the user's own code.
pub trait Host {
    type Error;

    fn complete(&mut self, point: &mut Point, data: Observations) -> Result<(), Self::Error>;
    fn notice(&mut self, event: Event) -> Result<(), Self::Error>;
    fn explain(&self, failure: Failure) -> Self::Error;
}

pub struct Scoring<'a> {
    pub design: &'a Design<'a>,
    /// The design's first column is all ones.
    pub intercept: bool,
    pub data: Observations<'a>,
    pub control: Control,
}

pub struct Scored {
    /// With 0 for a dependent column.
    pub coefficients: Vec<f64>,
    /// Its weights are those of the last step, from which standard errors come.
    pub point: Point,
    pub triangle: Triangle,
    /// That of the last step.
    pub working_response: Vec<f64>,
    pub iterations: usize,
    pub converged: bool,
    /// Some step had to be shortened.
    pub boundary: bool,
}

impl Scoring<'_> {
    pub fn run<H: Host>(&self, start: Start, host: &mut H) -> Result<Scored, H::Error> {
        let (rows, empty) = (self.design.rows, self.design.width() == 0);
        let (mut point, mut coefficients) = match start {
            Start::Predictor(eta) if !empty => (Point::at(eta), None),
            Start::Predictor(eta) => (Point::at(eta), Some(Vec::new())),
            Start::Coefficients(given) => (Point::at(vec![0.0; rows]), Some(given)),
        };
        if let Some(coefficients) = &coefficients {
            point.move_to(self.design, coefficients, self.data.offset);
        }
        host.complete(&mut point, self.data)?;
        if !point.valid {
            return Err(host.explain(Failure::BadStart));
        }
        let (mut response, mut weights) = (vec![0.0; rows], vec![0.0; rows]);
        let (mut iterations, mut boundary) = (0, false);
        loop {
            // The next point is written over the buffers of the step before.
            std::mem::swap(&mut response, &mut point.residuals);
            std::mem::swap(&mut weights, &mut point.weights);
            let triangle = (self.regress(&mut response, &weights, &point.eta))
                .map_err(|cause| host.explain(Failure::LeastSquares(cause)))?;
            let (before, mut next) = (point.deviance, triangle.coefficients(0));
            point.move_to(self.design, &next, self.data.offset);
            host.complete(&mut point, self.data)?;
            if !empty {
                iterations += 1;
                host.notice(Event::Stepped { iteration: iterations, deviance: point.deviance })?;
                boundary |= self.retreat(&mut point, &mut next, coefficients.as_deref(), host)?;
            }
            let change = (point.deviance - before).abs() / (point.deviance.abs() + 0.1);
            let converged = empty || change < self.control.epsilon;
            if converged || iterations >= self.control.most_iterations {
                return Ok(Scored {
                    coefficients: next,
                    point: Point { weights, ..point },
                    triangle,
                    working_response: response,
                    iterations,
                    converged,
                    boundary,
                });
            }
            coefficients = Some(next);
        }
    }

    /// Turns working residuals into the working response, and fits that.
    fn regress(
        &self,
        response: &mut [f64],
        weights: &[f64],
        eta: &[f64],
    ) -> Result<Triangle, FitError> {
        response.iter_mut().zip(eta).for_each(|(z, eta)| *z += eta);
        response.iter_mut().zip(self.data.offset.unwrap_or_default()).for_each(|(z, o)| *z -= o);
        Problem {
            design: self.design,
            intercept: self.intercept,
            responses: &[response],
            weights: Some(weights),
            tolerance: self.control.rank_tolerance(),
        }
        .factorise()
    }

    /// Halves a step until the deviance is finite and the means are valid. Says if it had to.
    fn retreat<H: Host>(
        &self,
        point: &mut Point,
        next: &mut [f64],
        previous: Option<&[f64]>,
        host: &mut H,
    ) -> Result<bool, H::Error> {
        let mut shortened = false;
        for event in [Event::Diverged, Event::OutOfBounds] {
            let about_deviance = matches!(event, Event::Diverged);
            let is_bad = |point: &Point| {
                if about_deviance { !point.deviance.is_finite() } else { !point.valid }
            };
            if !is_bad(point) {
                continue;
            }
            let previous = previous.ok_or_else(|| host.explain(Failure::NoValidCoefficients))?;
            host.notice(event)?;
            for _ in 0..self.control.most_iterations {
                next.iter_mut().zip(previous).for_each(|(b, old)| *b = (*b + old) / 2.0);
                point.move_to(self.design, next, self.data.offset);
                host.complete(point, self.data)?;
                if !is_bad(point) {
                    break;
                }
            }
            if is_bad(point) {
                return Err(host.explain(Failure::CannotCorrectStep));
            }
            host.notice(Event::Halved { deviance: point.deviance })?;
            shortened = true;
        }
        Ok(shortened)
    }
}
