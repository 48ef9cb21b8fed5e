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
use crate::system::memory::room_for;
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
        const HINT: &str = "this link can give means that the family does not allow; \
                            give start = a value for each coefficient, \
                            or use the family's usual link";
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
        // Scoring and the fit that comes of it hold about ten numbers for each row.
        room_for::<[f64; 10]>(rows)?;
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
            return Err(error!("cannot find valid starting values: please specify some").hint(
                "the link is not defined at some values of the response; \
                 give start = a value for each coefficient",
            ));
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

        if !scored.converged {
            call.warn("glm.fit: algorithm did not converge")?;
        }
        if scored.boundary {
            call.warn("glm.fit: algorithm stopped at boundary value")?;
        }
        match self.family.name("family") {
            "binomial" if reaches_edge(&scored.point, 1.0) => {
                call.warn("glm.fit: fitted probabilities numerically 0 or 1 occurred")?
            }
            "poisson" if reaches_edge(&scored.point, f64::INFINITY) => {
                call.warn("glm.fit: fitted rates numerically 0 occurred")?
            }
            _ => {}
        }
        Ok(scored)
    }

    /// Warns if the likelihood has no maximum, where R's own test for that misses it. Then the last
    /// step has taken a row whose response is extreme as far as it asked to go, and it asks again.
    pub fn warn_of_separation(&self, call: &mut Call, scored: &Scored) -> Result<()> {
        let (top, outcome) = match self.family.name("family").trim_start_matches("quasi") {
            "binomial" => (1.0, "all successes or all failures"),
            "poisson" => (f64::INFINITY, "all zeros"),
            _ => return Ok(()),
        };
        let (data, point) = (self.observations(), &scored.point);
        let is_running_off = |i: usize| {
            let shortfall = scored.working_response[i] + data.offset_at(i) - point.eta[i];
            (data.y[i] - point.mu[i]).abs() < 0.01
                && (data.y[i] == 0.0 || data.y[i] == top)
                && data.weights[i] > 0.0
                && shortfall.abs() < 0.5 * point.residuals[i].abs()
        };
        if scored.converged && (0..data.y.len()).any(is_running_off) && !reaches_edge(point, top) {
            call.warn(format!(
                "glm.fit: the predictors separate rows that are {outcome}, \
                 so some estimates are really infinite; their z tests mean nothing, \
                 but those of drop1(fit, test = \"LRT\") hold"
            ))?;
        }
        Ok(())
    }

    pub fn refit(&self, call: &mut Call, design: &Design, intercept: bool) -> Result<Refit> {
        let start = self.usual_start(call)?;
        let Scored { point, triangle, .. } = self.score(call, (design, intercept), &[], start)?;
        let (deviance, rank) = (point.deviance, triangle.rank());
        let aic = self.family.aic(call, &self.response, &point, rank)?;
        Ok(Refit { deviance, rank, aic, residuals: point.residuals, weights: point.weights })
    }
}

/// Whether some mean is 0 or `top`, to within rounding.
fn reaches_edge(point: &Point, top: f64) -> bool {
    const EDGE: f64 = 10.0 * f64::EPSILON;
    point.mu.iter().any(|mu| !(EDGE..=top - EDGE).contains(mu))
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
