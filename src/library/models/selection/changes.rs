//! How well a model fits with each of some terms dropped or added.

use super::generalised::Refitter;
use super::scope::{self, Effect};
use crate::eval::{Call, FromValue};
use crate::formula::{FrameRequest, ModelFrame, Terms};
use crate::library::models::components::as_list;
use crate::library::models::lm::fit::LinearFit;
use crate::library::models::lm::regression::{Regression, explained};
use crate::library::models::origin::request_of;
use crate::library::models::own_rows::{are_of_same_data, request_within};
use crate::linalg::least_squares::{Gain, Problem, Submodels, TOLERANCE, linear_combination};
use crate::value::{Result, Value};
use crate::{bail, error};

/// A model's residual sum of squares or deviance, and what changing each term does to it.
pub struct Changes {
    pub dropping: bool,
    pub rows: usize,
    pub rank: usize,
    pub deviance: f64,
    /// What each term is worth to the model that has it.
    pub gains: Vec<Gain>,
    /// Rao's statistic for each term, unscaled, if it was asked for.
    pub scores: Vec<f64>,
}

impl Changes {
    /// The rank and deviance of the model as it is, and then of each changed one.
    pub fn models(&self) -> impl Iterator<Item = (f64, f64)> {
        let (rank, sign) = (self.rank as f64, if self.dropping { -1.0 } else { 1.0 });
        let changed = move |gain: &Gain| {
            (rank + sign * gain.df as f64, (self.deviance - sign * gain.sum_of_squares).max(0.0))
        };
        [(rank, self.deviance)].into_iter().chain(self.gains.iter().map(changed))
    }
}

/// The columns of the term numbered `term`, counting from 1.
pub fn columns_of(assign: &[usize], term: usize) -> Vec<usize> {
    (0..assign.len()).filter(|&j| assign[j] == term).collect()
}

/// The columns of each of `effects`.
fn groups(terms: &Terms, assign: &[usize], effects: &[Effect]) -> Result<Vec<Vec<usize>>> {
    let known = scope::listed(terms);
    let group = |effect: &Effect| match known.iter().position(|term| term == effect) {
        Some(term) => Ok(columns_of(assign, term + 1)),
        None => Err(error!("scope is not a subset of term labels")
            .hint(format!("the model has no term {}", effect.label))),
    };
    effects.iter().map(group).collect()
}

/// The columns of a wider design that belong to the terms of `model`.
fn columns_within(model: &Terms, wider: &Terms, assign: &[usize]) -> Result<Vec<usize>> {
    let own = groups(wider, assign, &scope::listed(model))?;
    Ok([columns_of(assign, 0), own.concat()].concat())
}

pub fn deletions(
    call: &mut Call,
    fit: &LinearFit,
    effects: &[Effect],
    with_scores: bool,
) -> Result<Changes> {
    let groups = groups(&fit.terms(call)?, &fit.assign(call)?, effects)?;
    if fit.is_generalised() {
        return Refitter::of_fit(call, fit)?.deletions(call, fit, &groups, with_scores);
    }
    let triangle = fit.triangle()?;
    Ok(Changes {
        dropping: true,
        rows: fit.residuals.rows,
        rank: fit.rank,
        deviance: fit.residual_sum_of_squares(0),
        gains: match triangle.by_level() {
            Some(_) => removals_by_refitting(call, fit, &groups)?,
            None => Submodels::new(&triangle, fit.has_intercept()).removals(&groups),
        },
        scores: Vec::new(),
    })
}

/// With a factor of many levels, a pass over the rows costs less than the whole triangle would.
fn removals_by_refitting(
    call: &mut Call,
    fit: &LinearFit,
    groups: &[Vec<usize>],
) -> Result<Vec<Gain>> {
    let matrix = fit.model_matrix(call)?;
    let (design, mut means) = (matrix.design(), vec![0.0; matrix.rows()]);
    let b = fit.coefficients.column(0).iter().map(|&b| if b.is_nan() { 0.0 } else { b });
    linear_combination(&design, &b.collect::<Vec<_>>(), &mut means);
    let gain = |group: &Vec<usize>| {
        let others: Vec<usize> =
            (0..design.width()).filter(|j| group.binary_search(j).is_err()).collect();
        let problem = Problem {
            design: &design.select(&others),
            intercept: matrix.intercept,
            responses: &[&means],
            weights: fit.weights.as_deref(),
            tolerance: TOLERANCE,
        };
        let smaller = problem.solve().map_err(|cause| explained(cause, &matrix))?;
        let df = fit.rank.saturating_sub(smaller.triangle.rank());
        let lost = if df == 0 { 0.0 } else { fit.weighted_sum(&smaller.residuals, |r| r * r) };
        Ok(Gain { df, sum_of_squares: lost })
    };
    groups.iter().map(gain).collect()
}

/// The fit to a model and all its candidates, from which each addition is read. A search keeps it
/// for as long as those terms are the same.
pub struct Widest {
    terms: Terms,
    assign: Vec<usize>,
    models: Submodels,
    rows: usize,
    unexplained: f64,
}

impl Widest {
    fn new(call: &mut Call, fit: &LinearFit, frame: ModelFrame) -> Result<Self> {
        let regression = Regression::of_frame(call, &frame, &fit.field("contrasts"))?;
        let assign = regression.matrix.assign.clone();
        let Some(wide) = LinearFit::from_value(&as_list(regression.fit(call)?)) else {
            bail!("this fit no longer matches its data")
        };
        Ok(Self {
            models: Submodels::new(&wide.triangle()?, frame.terms.intercept),
            rows: frame.rows(),
            unexplained: wide.residual_sum_of_squares(0),
            terms: frame.terms,
            assign,
        })
    }

    /// Main effects beside an intercept are coded alike in any order.
    fn serves(&self, terms: &Terms) -> bool {
        let (own, wanted) = (scope::listed(&self.terms), scope::listed(terms));
        terms.intercept
            && terms.terms.iter().all(|term| term.parts.len() == 1)
            && own.len() == wanted.len()
            && wanted.iter().all(|effect| own.contains(effect))
    }
}

fn wider_frame(call: &mut Call, fit: &LinearFit, terms: Terms) -> Result<ModelFrame> {
    let request = FrameRequest { levels: Value::Null, ..request_of(call, &fit.value)? };
    let mut frame = ModelFrame::new(call, terms.clone(), &request)?;
    let own = fit.frame(call)?;
    if !are_of_same_data(&own, &frame)? {
        let request = request_within(&own, &terms)?;
        frame = ModelFrame::new(call, terms, &request)?;
    }
    if frame.rows() < fit.residuals.rows {
        call.warn(format!(
            "using the {}/{} rows from a combined fit",
            frame.rows(),
            fit.residuals.rows
        ))?;
    }
    Ok(frame)
}

pub fn additions(
    call: &mut Call,
    fit: &LinearFit,
    effects: &[Effect],
    with_scores: bool,
    kept: &mut Option<Widest>,
) -> Result<Changes> {
    let model = fit.terms(call)?;
    let wider = scope::changed(&model, effects, false)?;
    if fit.is_generalised() {
        let refitter = wider_frame(call, fit, wider.clone())
            .and_then(|frame| Refitter::of_frame(call, fit, &frame))?;
        let assign = &refitter.matrix.assign;
        let (base, groups) =
            (columns_within(&model, &wider, assign)?, groups(&wider, assign, effects)?);
        return refitter.additions(call, &base, &groups, with_scores);
    }
    let widest = match kept.take().filter(|widest| widest.serves(&wider)) {
        Some(widest) => widest,
        None => wider_frame(call, fit, wider).and_then(|frame| Widest::new(call, fit, frame))?,
    };
    let Widest { terms, assign, models, rows, unexplained } = &*kept.insert(widest);
    let base = columns_within(&model, terms, assign)?;
    let rest = models.gain(&base, &models.all_but(&base));
    let own = |group: Vec<usize>| group.into_iter().filter(|j| !base.contains(j)).collect();
    let groups: Vec<Vec<usize>> = groups(terms, assign, effects)?.into_iter().map(own).collect();
    Ok(Changes {
        dropping: false,
        rows: *rows,
        rank: models.rows.nrows().saturating_sub(rest.df),
        deviance: unexplained + rest.sum_of_squares,
        gains: models.additions(&base, &groups),
        scores: Vec::new(),
    })
}
