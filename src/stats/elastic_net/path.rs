//! The walk from a penalty that keeps every variable out to one that lets most in.

use super::scaling::Scaling;
use super::{Data, Failure, Family, Penalties, Settings};
use crate::linalg::product::{Operand, multiply};
use crate::system::interrupt;
use crate::system::memory::{OutOfMemory, room_for};
use nalgebra::DMatrix;

/// Stands for an infinite λ: `big` on the help page of `glmnet.control`.
const INFINITE: f64 = 9.9e35;
/// No λ keeps a ridge's variables out, so its path starts where that of this α would.
const LEAST_ALPHA: f64 = 0.001;
/// `eps` on the same page.
const LEAST_SHARE: f64 = 1e-6;

/// Why a path lacks its smaller penalties.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Shortfall {
    TooManyPasses,
    TooManyVariables,
}

pub struct Step {
    pub lambda: f64,
    /// For each linear predictor, the intercept and then the slopes.
    pub coefficients: Vec<Vec<f64>>,
    /// The share of the null deviance.
    pub explained: f64,
}

#[derive(Default)]
pub struct Path {
    pub steps: Vec<Step>,
    pub null_deviance: f64,
    pub passes: usize,
    pub shortfall: Option<Shortfall>,
}

/// A model that is being fitted, on the standard scale.
pub(super) trait Model {
    /// Goes from the solution for the penalty `before` to that for `lambda`.
    fn solve(&mut self, lambda: f64, before: f64) -> Result<(), Shortfall>;

    /// How fast the fit would gain by a change in slope `j`.
    fn pull(&self, j: usize) -> f64;

    /// The solution, for the data as they were given.
    fn coefficients(&self) -> Vec<Vec<f64>>;

    fn explained(&self) -> f64;
}

impl Step {
    /// How many variables have a slope in some linear predictor.
    pub fn variables(&self) -> usize {
        let is_in = |&j: &usize| self.coefficients.iter().any(|own| own[j] != 0.0);
        (1..self.coefficients[0].len()).filter(is_in).count()
    }
}

/// The least λ that keeps every penalised variable out.
fn entry_point(model: &impl Model, scaling: &Scaling, alpha: f64) -> f64 {
    let variables = scaling.variables.iter().enumerate();
    let penalised = variables.filter(|(_, it)| !it.is_excluded && it.factor > 0.0);
    penalised.map(|(j, it)| model.pull(j).abs() / it.factor).fold(0.0, f64::max)
        / alpha.max(LEAST_ALPHA)
}

impl Path {
    pub(super) fn walk(
        model: &mut impl Model,
        scaling: &Scaling,
        settings: &Settings,
        rows: usize,
    ) -> Result<Self, Failure> {
        let (mut path, unit, mut before) = (Self::default(), scaling.response_unit, 0.0);
        let count = match &settings.penalties {
            Penalties::Given(given) => given.len(),
            Penalties::Spaced { count, .. } => *count,
        };
        room_for::<f64>(count.saturating_mul(scaling.variables.len()))?;
        for k in 0..count {
            interrupt::poll()?;
            let mut lambda = match &settings.penalties {
                Penalties::Given(given) => given[k] / unit,
                Penalties::Spaced { .. } if k == 0 => INFINITE,
                Penalties::Spaced { least_share, .. } => {
                    let usual = if rows < scaling.variables.len() { 0.01 } else { 1e-4 };
                    let share = least_share.unwrap_or(usual).max(LEAST_SHARE);
                    before * share.powf(1.0 / (count - 1) as f64)
                }
            };
            if let Err(shortfall) = model.solve(lambda, before) {
                path.shortfall = Some(shortfall);
                break;
            }
            if lambda == INFINITE {
                lambda = entry_point(model, scaling, settings.alpha);
            }
            before = lambda;
            path.steps.push(Step {
                lambda: match &settings.penalties {
                    Penalties::Given(given) => given[k],
                    Penalties::Spaced { .. } => lambda * unit,
                },
                coefficients: model.coefficients(),
                explained: model.explained(),
            });
            if matches!(settings.penalties, Penalties::Spaced { .. }) && path.is_done(settings) {
                break;
            }
        }
        Ok(path)
    }

    fn is_done(&self, settings: &Settings) -> bool {
        let count = self.steps.len();
        if count < settings.least_steps.max(2) {
            return false;
        }
        let last = &self.steps[count - 1];
        let gain_over = |steps: usize| last.explained - self.steps[count - 1 - steps].explained;
        let gain = match settings.family {
            Family::Gaussian => gain_over(1) / last.explained,
            Family::Poisson => gain_over(settings.least_steps.max(2) - 1) / last.explained / 10.0,
            Family::Binomial | Family::Multinomial => gain_over(1),
        };
        gain < settings.least_gain
            || last.explained > settings.most_explained
            || last.variables() > settings.most_variables
    }

    pub fn lambdas(&self) -> Vec<f64> {
        self.steps.iter().map(|step| step.lambda).collect()
    }

    /// The intercept and slopes of one linear predictor, with a column for each step.
    pub fn coefficients(&self, predictor: usize) -> DMatrix<f64> {
        let size = self.steps.first().map_or(0, |step| step.coefficients[predictor].len());
        DMatrix::from_fn(size, self.steps.len(), |j, k| self.steps[k].coefficients[predictor][j])
    }

    /// Coefficients at the `wanted` penalties, on straight lines between the columns of `known`,
    /// which are at the falling `lambdas`. Beyond the ends they do not change.
    pub fn interpolated(known: &DMatrix<f64>, lambdas: &[f64], wanted: &[f64]) -> DMatrix<f64> {
        let mut columns = DMatrix::zeros(known.nrows(), wanted.len());
        for (mut column, &s) in columns.column_iter_mut().zip(wanted) {
            let below = lambdas.partition_point(|&lambda| lambda >= s);
            let (left, right) = (below.saturating_sub(1), below.min(lambdas.len() - 1));
            let gap = lambdas[left] - lambdas[right];
            let share = if gap > 0.0 { (s - lambdas[right]) / gap } else { 1.0 };
            column.copy_from(&(known.column(left) * share + known.column(right) * (1.0 - share)));
        }
        columns
    }
}

impl Data<'_> {
    /// One linear predictor of each row, for each column of intercept and slopes.
    pub fn predictors(
        &self,
        coefficients: &DMatrix<f64>,
        predictor: usize,
    ) -> Result<DMatrix<f64>, OutOfMemory> {
        // A missing value does no harm in a variable that is never used.
        let is_used = |&j: &usize| coefficients.row(j).iter().any(|&b| b != 0.0);
        let used: Vec<usize> = (1..coefficients.nrows()).filter(is_used).collect();
        let x = used.iter().map(|&j| self.x[j - 1]).collect::<Vec<_>>().concat();
        let x = Operand::new(&x, (self.weights.len(), used.len()), false);
        let mut eta = multiply(x, (&coefficients.select_rows(&used)).into())?;
        let offset = self.offset.get(predictor).copied().unwrap_or_default();
        let columns = eta.as_mut_slice().chunks_mut(self.weights.len().max(1));
        for (column, intercept) in columns.zip(coefficients.row(0).iter()) {
            column.iter_mut().for_each(|eta| *eta += intercept);
            column.iter_mut().zip(offset).for_each(|(eta, offset)| *eta += offset);
        }
        Ok(eta)
    }
}
