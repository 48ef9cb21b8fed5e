//! The modes of the effects in a generalised model, by penalised iteratively reweighted least squares.

use super::linear::{regress, residual_of};
use super::{Design, Observations, Stopped};
use crate::linalg::penalised::{ByTerm, Factor, Products};
use nalgebra::{DMatrix, DVector};

/// The coefficients of the standard X, and the spherical effects.
#[derive(Clone)]
pub struct Modes {
    pub coefficients: DVector<f64>,
    pub spherical: ByTerm,
}

/// What the search for the modes ends with.
pub struct Peak {
    pub modes: Modes,
    pub eta: Vec<f64>,
    pub penalised_deviance: f64,
    pub log_determinant: f64,
    /// The Cholesky factor of X'V⁻¹X, if the coefficients were free.
    pub triangle: DMatrix<f64>,
    /// For quadrature: the square root of the curvature at each level.
    pub pivots: Vec<f64>,
}

/// The weighted linear model that the generalised one is like, near a linear predictor.
pub struct Working {
    eta: Vec<f64>,
    pub weights: Vec<f64>,
    residuals: Vec<f64>,
    /// NaN if the means are impossible.
    penalised_deviance: f64,
}

/// The solution of a working model.
struct Step {
    modes: Modes,
    log_determinant: f64,
    triangle: DMatrix<f64>,
    pivots: Vec<f64>,
}

/// The search for given variances. With `held` coefficients, only the effects move.
pub struct Climber<'a> {
    design: &'a Design,
    data: &'a Observations<'a>,
    factors: &'a [DMatrix<f64>],
    held: Option<&'a DVector<f64>>,
    /// The part of the linear predictor that does not move.
    known: DVector<f64>,
}

impl Modes {
    fn halfway_to(&mut self, other: &Self) {
        self.coefficients = (&self.coefficients + &other.coefficients) / 2.0;
        for (u, v) in self.spherical.iter_mut().zip(&other.spherical) {
            *u = (&*u + v) / 2.0;
        }
    }
}

impl Working {
    pub fn at(data: &Observations, eta: Vec<f64>, penalty: f64) -> Self {
        let (n, variance) = (eta.len(), data.errors.variance());
        let (mut mu, mut weights, mut residuals) = (vec![0.0; n], vec![0.0; n], vec![0.0; n]);
        for i in 0..n {
            let (mean, slope) = data.link.mean_and_slope(eta[i]);
            mu[i] = mean;
            weights[i] = data.weights[i] * slope * slope / variance.at(mean);
            residuals[i] = (data.y[i] - mean) / slope;
        }
        let penalised_deviance = if data.link.admits(&eta) && variance.admits(&mu) {
            variance.deviance(data.y, &mu, data.weights).value() + penalty
        } else {
            f64::NAN
        };
        Self { eta, weights, residuals, penalised_deviance }
    }
}

impl Step {
    /// How far it goes from `modes`, squared.
    fn length_from(&self, modes: &Modes) -> f64 {
        let pairs = self.modes.spherical.iter().zip(&modes.spherical);
        let moved: f64 = pairs.map(|(u, v)| (u - v).norm_squared()).sum();
        if self.triangle.is_empty() {
            return moved;
        }
        moved + (&self.triangle * (&self.modes.coefficients - &modes.coefficients)).norm_squared()
    }

    fn ending_at(self, working: Working) -> Peak {
        Peak {
            modes: self.modes,
            eta: working.eta,
            penalised_deviance: working.penalised_deviance,
            log_determinant: self.log_determinant,
            triangle: self.triangle,
            pivots: self.pivots,
        }
    }
}

impl<'a> Climber<'a> {
    pub fn new(
        design: &'a Design,
        data: &'a Observations<'a>,
        factors: &'a [DMatrix<f64>],
        held: Option<&'a DVector<f64>>,
    ) -> Self {
        let mut known = DVector::from_column_slice(data.offset);
        if let Some(held) = held {
            known.gemv(1.0, &design.fixed, held, 1.0);
        }
        Self { design, data, factors, held, known }
    }

    fn working(&self, modes: &Modes) -> Working {
        let mut eta = self.design.predictor(&modes.coefficients, self.factors, &modes.spherical);
        eta.iter_mut().zip(self.data.offset).for_each(|(eta, offset)| *eta += offset);
        Working::at(self.data, eta, modes.spherical.iter().map(|u| u.norm_squared()).sum())
    }

    fn step(&self, from: &Working) -> Result<Option<Step>, Stopped> {
        let design = self.design;
        let p = if self.held.is_some() { 0 } else { design.fixed.ncols() };
        let mut border = design.fixed.columns(0, p).insert_column(p, 0.0);
        for (i, response) in border.column_mut(p).iter_mut().enumerate() {
            *response = from.residuals[i] + (from.eta[i] - self.known[i]);
        }
        let products = Products::new(&design.layout, &design.random, &border, Some(&from.weights))?;
        let factor = Factor::new(&design.layout, &products, design.standard(self.factors));
        Ok(factor.and_then(|factor| {
            let (triangle, free, _) = regress(&factor.corner)?;
            let spherical = factor.solve(&residual_of(&free));
            Some(Step {
                modes: Modes { coefficients: self.held.cloned().unwrap_or(free), spherical },
                log_determinant: factor.log_determinant,
                triangle,
                pivots: factor.pivots().to_vec(),
            })
        }))
    }

    /// The modes to full precision. `None` if the search does not converge.
    pub fn converged(&self, mut modes: Modes) -> Result<Option<Peak>, Stopped> {
        if let Some(held) = self.held {
            modes.coefficients = held.clone();
        }
        let mut before: Option<(Modes, f64)> = None;
        for _ in 0..200 {
            let working = self.working(&modes);
            let deviance = working.penalised_deviance;
            let limit = before.as_ref().map_or(f64::MAX, |(_, value)| value * (1.0 + 1e-10));
            if deviance.is_nan() || deviance > limit {
                let Some((before, _)) = &before else { break };
                modes.halfway_to(before);
                continue;
            }
            let Some(step) = self.step(&working)? else { break };
            if step.length_from(&modes) <= 1e-23 * deviance {
                return Ok(Some(Step { modes, ..step }.ending_at(working)));
            }
            before = Some((modes, deviance));
            modes = step.modes;
        }
        Ok(None)
    }

    /// The number of whole steps after which the penalised deviance has changed by less than a
    /// share of itself. `None` if one of them goes wrong, or that is too close for them.
    pub fn steps_needed(&self, start: &Working, share: f64) -> Result<Option<usize>, Stopped> {
        let mut last: Option<Working> = None;
        for steps in 1..=30 {
            let Some(step) = self.step(last.as_ref().unwrap_or(start))? else { break };
            let next = self.working(&step.modes);
            let before = last.map_or(f64::MAX, |it| it.penalised_deviance);
            let gain = before - next.penalised_deviance;
            if gain.abs() < share * next.penalised_deviance {
                return Ok(Some(steps));
            } else if gain.is_nan() || gain < 0.0 {
                break;
            }
            last = Some(next);
        }
        Ok(None)
    }

    /// Where that many whole steps end.
    pub fn after_steps(&self, start: &Working, steps: usize) -> Result<Option<Peak>, Stopped> {
        let mut last: Option<(Step, Working)> = None;
        for _ in 0..steps {
            let from = last.as_ref().map_or(start, |(_, working)| working);
            let Some(step) = self.step(from)? else { return Ok(None) };
            let working = self.working(&step.modes);
            if working.penalised_deviance.is_nan() {
                return Ok(None);
            }
            last = Some((step, working));
        }
        Ok(last.map(|(step, working)| step.ending_at(working)))
    }
}
