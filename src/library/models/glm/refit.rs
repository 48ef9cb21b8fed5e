//! Scoring as R sees it, with its warnings: for a first fit, and for other designs on its data.

use super::family::Family;
use super::methods::coded_response;
use super::response::Response;
use crate::eval::Call;
use crate::library::models::arguments::checked_weights;
use crate::library::models::lm::fit::LinearFit;
use crate::library::models::lm::regression::not_finite;
use crate::linalg::design::Design;
use crate::linalg::least_squares::{FitError, Problem};
use crate::stats::glm::scoring::{
    Control, Event, Failure, Host, Observations, Point, Scored, Scoring, Start,
};
use crate::value::{Error, Result, Text, Value, Vector, number};
use crate::{bail, error};

/// All of a model but its design.
pub struct Model {
    pub family: Family,
    pub response: Response,
    pub offset: Option<Vector<f64>>,
    pub control: Control,
    trace: bool,
}

struct Supervisor<'a, 'c> {
    call: &'a mut Call<'c>,
    model: &'a Model,
    column_names: &'a [Text],
}

impl Host for Supervisor<'_, '_> {
    type Error = Error;

    fn complete(&mut self, point: &mut Point, data: Observations) -> Result<()> {
        self.model.family.complete(self.call, point, data)
    }

    fn notice(&mut self, event: Event) -> Result<()> {
        let spelled = |deviance| number::spell(deviance, 7);
        match event {
            Event::Diverged => self.call.warn("step size truncated due to divergence"),
            Event::OutOfBounds => self.call.warn("step size truncated: out of bounds"),
            _ if !self.model.trace => Ok(()),
            Event::Stepped { iteration, deviance } => self
                .call
                .write(&format!("Deviance = {} Iterations - {iteration}\n", spelled(deviance))),
            Event::Halved { deviance } => {
                self.call.write(&format!("Step halved: new deviance = {}\n", spelled(deviance)))
            }
        }
    }

    fn explain(&self, failure: Failure) -> Error {
        const HINT: &str = "this link can give means that the family does not allow; give start = a value for each coefficient, or use the family's usual link";
        match failure {
            Failure::BadStart => {
                error!("cannot find valid starting values: please specify some").hint(HINT)
            }
            Failure::NoValidCoefficients => {
                error!("no valid set of coefficients has been found: please supply starting values")
                    .hint(HINT)
            }
            Failure::CannotCorrectStep => error!("inner loop 1; cannot correct step size"),
            Failure::LeastSquares(cause) => not_finite(cause, self.column_names),
        }
    }
}

impl Model {
    /// `control` is a list such as `glm.control` gives.
    pub fn new(
        family: Family,
        response: Response,
        offset: Option<Vector<f64>>,
        control: &Value,
    ) -> Result<Self> {
        let rows = response.y.len();
        if let Some(count) = offset.as_ref().map(Vector::len).filter(|&count| count != rows) {
            bail!("number of offsets is {count} should equal {rows} (number of observations)");
        } else if offset.iter().flatten().any(|offset| !offset.is_finite()) {
            return Err(error!("NA/NaN/Inf in 'y'")
                .hint("the offset is not finite in some row; log(0) is the usual cause"));
        }
        let setting = |name| control.field(name).and_then(Value::first::<f64>);
        let trace = setting("trace").is_some_and(|trace| trace != 0.0);
        let control = Control {
            epsilon: setting("epsilon").unwrap_or(1e-8),
            most_iterations: setting("maxit").unwrap_or(25.0) as usize,
        };
        Ok(Self { family, response, offset, control, trace })
    }

    pub fn of_fit(call: &mut Call, fit: &LinearFit) -> Result<Self> {
        let (family, y) = (Family::of_fit(call, &fit.value)?, coded_response(call, fit)?);
        let weights = checked_weights(&fit.field("prior.weights"))?;
        let response = Response::new(call, &family, &y.into(), weights)?;
        Self::new(family, response, fit.offset(), &fit.field("control"))
    }

    pub fn observations(&self) -> Observations<'_> {
        Observations {
            y: &self.response.y,
            weights: &self.response.weights,
            offset: self.offset.as_deref(),
        }
    }

    pub fn usual_start(&self, call: &mut Call) -> Result<Start> {
        let eta = self.family.predictors(call, &self.response.starting_means)?;
        if eta.iter().any(|eta| !eta.is_finite()) {
            return Err(error!("cannot find valid starting values: please specify some")
                .hint("the link is not defined at some values of the response; give start = a value for each coefficient"));
        }
        Ok(Start::Predictor(eta))
    }

    /// Fits a design, whose first column is all ones if there is an `intercept`.
    pub fn score(
        &self,
        call: &mut Call,
        (design, intercept): (&Design, bool),
        column_names: &[Text],
        start: Start,
    ) -> Result<Scored> {
        if design.rows != self.response.y.len() {
            bail!("incompatible dimensions");
        }
        let scoring =
            Scoring { design, intercept, data: self.observations(), control: self.control };
        let scored = scoring.run(start, &mut Supervisor { call, model: self, column_names })?;
        const EDGE: f64 = 10.0 * f64::EPSILON;
        let beyond = |top: f64| scored.point.mu.iter().any(|mu| !(EDGE..=top).contains(mu));
        if !scored.converged {
            call.warn("glm.fit: algorithm did not converge")?;
        }
        if scored.boundary {
            call.warn("glm.fit: algorithm stopped at boundary value")?;
        }
        match self.family.name("family") {
            "binomial" if beyond(1.0 - EDGE) => {
                call.warn("glm.fit: fitted probabilities numerically 0 or 1 occurred")?
            }
            "poisson" if beyond(f64::INFINITY) => {
                call.warn("glm.fit: fitted rates numerically 0 occurred")?
            }
            _ => {}
        }
        Ok(scored)
    }

    pub fn refit(&self, call: &mut Call, design: &Design, intercept: bool) -> Result<Refit> {
        let start = self.usual_start(call)?;
        let Scored { point, triangle, .. } = self.score(call, (design, intercept), &[], start)?;
        let (deviance, rank) = (point.deviance, triangle.rank());
        let aic = self.family.aic(call, &self.response, &point, rank)?;
        Ok(Refit { deviance, rank, aic, residuals: point.residuals, weights: point.weights })
    }
}

/// A fit's response, weights and offset, fitted to another design.
pub struct Refit {
    pub deviance: f64,
    pub rank: usize,
    pub aic: f64,
    /// The working residuals and weights, for [`rao_score`].
    pub residuals: Vec<f64>,
    pub weights: Vec<f64>,
}

/// Rao's statistic: how much of a smaller model's working residuals a larger design explains.
pub fn rao_score(
    design: &Design,
    intercept: bool,
    residuals: &[f64],
    weights: &[f64],
) -> Result<f64> {
    if (residuals.len(), weights.len()) != (design.rows, design.rows) {
        bail!("incompatible dimensions");
    }
    let problem = Problem {
        design,
        intercept,
        responses: &[residuals],
        weights: Some(weights),
        tolerance: 1e-11,
    };
    let triangle = problem.factorise().map_err(|cause: FitError| not_finite(cause, &[]))?;
    Ok(triangle.effects(0).iter().skip(usize::from(intercept)).map(|effect| effect * effect).sum())
}
