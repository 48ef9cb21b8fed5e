//! Nonlinear least squares by Gauss-Newton steps, with the relative offset criterion of
//! convergence (Bates and Watts, 1988).

use crate::linalg::design::Design;
use crate::linalg::least_squares::{Problem, TOLERANCE, Triangle};
use crate::linalg::sum::dot;

/// A model at one value of its parameters. Any weights are already in the numbers.
#[derive(Clone)]
pub struct Linearised {
    pub residuals: Vec<f64>,
    /// The fitted values' derivatives, by each free parameter in turn.
    pub gradient: Vec<Vec<f64>>,
}

impl Linearised {
    pub fn deviance(&self) -> f64 {
        dot(&self.residuals, &self.residuals)
    }

    /// The regression of the residuals on the gradient, unless that is singular.
    pub fn triangle(&self) -> Option<Triangle> {
        let design =
            &Design::of_columns(self.residuals.len(), self.gradient.iter().map(|g| &g[..]));
        let responses = &[&self.residuals[..]];
        let problem =
            Problem { design, intercept: false, responses, weights: None, tolerance: TOLERANCE };
        problem.factorise().ok().filter(|triangle| triangle.dependent().is_empty())
    }
}

#[derive(Clone, Copy)]
pub struct GaussNewton {
    pub most_iterations: usize,
    pub tolerance: f64,
    pub least_factor: f64,
    pub scale_offset: f64,
    /// A deviance this small is an exact fit, at which the relative offset is only noise.
    pub negligible: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    Converged,
    SingularGradient,
    StepTooSmall(f64),
    TooManyIterations,
}

pub struct Outcome {
    pub stop: Stop,
    pub parameters: Vec<f64>,
    pub at: Linearised,
    pub iterations: usize,
    pub relative_offset: f64,
    /// The deviance, relative offset and parameters at the start of each iteration.
    pub history: Vec<(f64, f64, Vec<f64>)>,
}

impl GaussNewton {
    pub fn minimise<E>(
        &self,
        start: Vec<f64>,
        model: &mut dyn FnMut(&[f64]) -> Result<Linearised, E>,
    ) -> Result<Outcome, E> {
        let (at, mut factor) = (model(&start)?, 1.0);
        let floor =
            at.residuals.len().saturating_sub(start.len()) as f64 * self.scale_offset.powi(2);
        let mut now = Outcome {
            stop: Stop::TooManyIterations,
            parameters: start,
            at,
            iterations: 0,
            relative_offset: f64::NAN,
            history: Vec::new(),
        };
        while now.iterations < self.most_iterations {
            let Some(triangle) = now.at.triangle() else {
                return Ok(Outcome { stop: Stop::SingularGradient, ..now });
            };
            let (deviance, effects) = (now.at.deviance(), triangle.effects(0));
            let removable = dot(&effects, &effects);
            now.relative_offset = (removable / (floor + deviance - removable)).sqrt();
            now.history.push((deviance, now.relative_offset, now.parameters.clone()));
            if now.relative_offset <= self.tolerance || deviance <= self.negligible {
                return Ok(Outcome { stop: Stop::Converged, ..now });
            }
            let step = triangle.coefficients(0);
            (now.parameters, now.at) = loop {
                if factor < self.least_factor || factor == 0.0 {
                    return Ok(Outcome { stop: Stop::StepTooSmall(factor), ..now });
                }
                let trial: Vec<f64> =
                    now.parameters.iter().zip(&step).map(|(x, dx)| x + factor * dx).collect();
                let there = model(&trial)?;
                if there.deviance() <= deviance {
                    break (trial, there);
                }
                factor /= 2.0;
            };
            factor = (2.0 * factor).min(1.0);
            now.iterations += 1;
        }
        Ok(now)
    }
}
