//! Submodels of a generalised linear model. Its weights change with the fit, so each is fitted
//! to the rows.

use super::changes::Changes;
use crate::eval::Call;
use crate::formula::{ModelFrame, ModelMatrix};
use crate::library::models::arguments::weights_or_ones;
use crate::library::models::glm::family::Family;
use crate::library::models::glm::refit::{Model, Refit, rao_score};
use crate::library::models::glm::response::Response;
use crate::library::models::lm::fit::LinearFit;
use crate::linalg::least_squares::Gain;
use crate::value::Result;

pub struct Refitter {
    model: Model,
    pub matrix: ModelMatrix,
}

impl Refitter {
    pub fn of_fit(call: &mut Call, fit: &LinearFit) -> Result<Self> {
        Ok(Self { model: Model::of_fit(call, fit)?, matrix: fit.model_matrix(call)? })
    }

    /// For a frame with more variables than the fit has, and so perhaps with fewer rows.
    pub fn of_frame(call: &mut Call, fit: &LinearFit, frame: &ModelFrame) -> Result<Self> {
        let family = Family::of_fit(call, &fit.value)?;
        let weights = weights_or_ones(frame)?;
        let response = Response::new(call, &family, &frame.response().into(), weights)?;
        Ok(Self {
            model: Model::new(family, response, frame.offset()?, &fit.field("control"))?,
            matrix: ModelMatrix::new(call, frame, &fit.field("contrasts"))?,
        })
    }

    fn has_intercept(&self, columns: &[usize]) -> bool {
        self.matrix.intercept && columns.first() == Some(&0)
    }

    fn refit(&self, call: &mut Call, columns: &[usize]) -> Result<Refit> {
        self.model.refit(call, &self.matrix.design().select(columns), self.has_intercept(columns))
    }

    fn score(&self, smaller: &Refit, larger: &[usize]) -> Result<f64> {
        let design = self.matrix.design().select(larger);
        rao_score(&design, self.has_intercept(larger), &smaller.residuals, &smaller.weights)
    }

    /// The fall in deviance when `extra` columns join `base`.
    pub fn gain(&self, call: &mut Call, base: &[usize], extra: &[usize]) -> Result<Gain> {
        let (smaller, larger) =
            (self.refit(call, base)?, self.refit(call, &[base, extra].concat())?);
        Ok(fall((smaller.rank, smaller.deviance), (larger.rank, larger.deviance)))
    }

    pub fn deletions(
        &self,
        call: &mut Call,
        fit: &LinearFit,
        groups: &[Vec<usize>],
        with_scores: bool,
    ) -> Result<Changes> {
        let whole = (fit.rank, fit.deviance());
        let (mut changes, all) =
            (self.unchanged(true, whole), Vec::from_iter(0..self.matrix.names.len()));
        for group in groups {
            let smaller = self
                .refit(call, &Vec::from_iter(all.iter().copied().filter(|j| !group.contains(j))))?;
            changes.gains.push(fall((smaller.rank, smaller.deviance), whole));
            changes.scores.extend(with_scores.then(|| self.score(&smaller, &all)).transpose()?);
        }
        Ok(changes)
    }

    pub fn additions(
        &self,
        call: &mut Call,
        base: &[usize],
        groups: &[Vec<usize>],
        with_scores: bool,
    ) -> Result<Changes> {
        let smaller = self.refit(call, base)?;
        let mut changes = self.unchanged(false, (smaller.rank, smaller.deviance));
        for columns in groups.iter().map(|group| [base, group].concat()) {
            let larger = self.refit(call, &columns)?;
            changes
                .gains
                .push(fall((smaller.rank, smaller.deviance), (larger.rank, larger.deviance)));
            changes.scores.extend(with_scores.then(|| self.score(&smaller, &columns)).transpose()?);
        }
        Ok(changes)
    }

    fn unchanged(&self, dropping: bool, (rank, deviance): (usize, f64)) -> Changes {
        Changes {
            dropping,
            rows: self.matrix.rows(),
            rank,
            deviance,
            gains: Vec::new(),
            scores: Vec::new(),
        }
    }
}

/// Between two fits, each given by its rank and deviance.
fn fall(smaller: (usize, f64), larger: (usize, f64)) -> Gain {
    Gain { df: larger.0.saturating_sub(smaller.0), sum_of_squares: smaller.1 - larger.1 }
}
