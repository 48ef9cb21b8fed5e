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
        self.triangle_of(&Vec::from_iter(0..self.gradient.len()))
    }

    fn triangle_of(&self, free: &[usize]) -> Option<Triangle> {
        let design =
            &Design::of_columns(self.residuals.len(), free.iter().map(|&j| &self.gradient[j][..]));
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

impl Outcome {
    /// The next step, which leaves alone the parameters that press against a bound, and the
    /// deviance that it should remove.
    fn step_within(&self, bounds: &[(f64, f64)]) -> Option<(Vec<f64>, f64)> {
        let is_free = |&j: &usize| {
            bounds.get(j).is_none_or(|&(low, high)| {
                match dot(&self.at.gradient[j], &self.at.residuals) {
                    0.0.. => self.parameters[j] < high,
                    _ => self.parameters[j] > low,
                }
            })
        };
        let free: Vec<usize> = (0..self.parameters.len()).filter(is_free).collect();
        let triangle = self.at.triangle_of(&free)?;
        let (mut step, effects) = (vec![0.0; self.parameters.len()], triangle.effects(0));
        free.iter().zip(triangle.coefficients(0)).for_each(|(&j, dx)| step[j] = dx);
        Some((step, dot(&effects, &effects)))
    }
}

impl GaussNewton {
    /// `bounds` may be empty. The model may improve on the parameters that it is given.
    pub fn minimise<E>(
        &self,
        mut start: Vec<f64>,
        bounds: &[(f64, f64)],
        model: &mut dyn FnMut(&mut [f64]) -> Result<Linearised, E>,
    ) -> Result<Outcome, E> {
        let (at, mut factor) = (model(&mut start)?, 1.0);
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
            let Some((step, removable)) = now.step_within(bounds) else {
                return Ok(Outcome { stop: Stop::SingularGradient, ..now });
            };
            let deviance = now.at.deviance();
            now.relative_offset = (removable / (floor + deviance - removable)).sqrt();
            now.history.push((deviance, now.relative_offset, now.parameters.clone()));
            if now.relative_offset <= self.tolerance || deviance <= self.negligible {
                return Ok(Outcome { stop: Stop::Converged, ..now });
            }
            (now.parameters, now.at) = loop {
                if factor < self.least_factor || factor == 0.0 {
                    return Ok(Outcome { stop: Stop::StepTooSmall(factor), ..now });
                }
                let mut trial: Vec<f64> =
                    now.parameters.iter().zip(&step).map(|(x, dx)| x + factor * dx).collect();
                trial
                    .iter_mut()
                    .zip(bounds)
                    .for_each(|(x, &(low, high))| *x = x.max(low).min(high));
                let there = model(&mut trial)?;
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
