//! `lm` with a stream for its data.

use super::frames::{BlockFrame, BlockFrames};
use super::learning::Learner;
use super::object::{self, Totals};
use crate::eval::Call;
use crate::formula::{FrameRequest, ModelFrame, ModelMatrix, Terms, TermsOptions};
use crate::library::io::Stream;
use crate::library::models::arguments::no_cases;
use crate::library::models::components::as_list;
use crate::library::models::lm::regression::{Regression, check_rank, explained};
use crate::linalg::design::Design;
use crate::linalg::least_squares::{Problem, StreamedFit, StreamedSolution, TOLERANCE};
use crate::linalg::sum::{Sum, sum_by};
use crate::system::memory::MAX_LENGTH;
use crate::value::subscript::Positions;
use crate::value::{NA_REAL, Result, Text, Value};
use crate::{bail, error};

/// What a pass has gathered so far.
#[derive(Clone)]
struct Pass {
    frames: BlockFrames,
    /// With the frame and matrix of the first block, for their names and levels.
    fit: Option<(StreamedFit, ModelFrame, ModelMatrix)>,
    /// An earlier pass has been through all the rows.
    knows_levels: bool,
    /// A factor gained a level, so the rest of this pass only looks for more.
    is_survey: bool,
    omitted: usize,
    log_weights: Sum,
}

pub fn fit(call: &mut Call, mut request: FrameRequest) -> Result<Value> {
    if call.arg("x")? || call.arg("y")? || call.value("method")?.as_str() != Some("qr") {
        return Err(object::needs_rows("keeping x, y or the model frame"));
    }
    let mut stream = Stream::open(call, &request.data)?;
    let names = stream.names.clone();
    let options = TermsOptions { columns: Some(names.clone()), ..TermsOptions::default() };
    let mut terms = Terms::of(&call.value("formula")?, &options, call.env)?;
    let mut learner = Learner::new(&mut stream, terms.formula.env.clone());
    if learner.columns_in(&terms.variables).is_empty() {
        let names: Vec<&str> = names.iter().take(12).map(Text::as_str).collect();
        return Err(error!("the formula names no column of the stream")
            .hint(format!("its columns begin {names:?}")));
    }
    let frozen = terms.variables.iter().map(|variable| learner.frozen(call, variable));
    terms.frozen = Some(frozen.collect::<Result<_>>()?);
    let extras = request.extras.iter_mut().map(|extra| &mut extra.value);
    for code in extras.chain(&mut request.subset) {
        *code = learner.frozen(call, code)?;
    }
    let extras = request.extras.iter().map(|extra| &extra.value);
    let wanted = learner.columns_in(terms.variables.iter().chain(extras).chain(&request.subset));

    let mut pass = Pass {
        frames: BlockFrames::new(terms, request),
        fit: None,
        knows_levels: false,
        is_survey: false,
        omitted: 0,
        log_weights: Sum::default(),
    };
    loop {
        pass = stream.fold(call, &wanted, pass, &mut |call, pass, block| {
            pass.frames.next(call, block).and_then(|block| pass.add(call, block))
        })?;
        pass.frames.refuse_spoiled_numbers()?;
        match &mut pass.fit {
            None if !pass.is_survey => return Err(no_cases()),
            None => {}
            Some((fit, frame, matrix)) => {
                if let Some(solution) = fit.end_pass() {
                    let sums = (pass.omitted, pass.log_weights.value());
                    return finished(call, solution, sums, frame, matrix);
                }
            }
        }
        pass = Pass {
            knows_levels: true,
            is_survey: false,
            omitted: 0,
            log_weights: Sum::default(),
            ..pass
        };
    }
}

impl Pass {
    fn add(&mut self, call: &mut Call, block: BlockFrame) -> Result<()> {
        let BlockFrame { frame, own_rows: rows, has_new_levels, lacks_levels } = block;
        if has_new_levels && self.fit.is_some() || lacks_levels && !self.knows_levels {
            (self.fit, self.is_survey) = (None, true);
        }
        self.omitted += frame.omitted().map_or(0, |omitted| omitted.len());
        if self.is_survey || rows == 0 {
            return Ok(());
        }
        let contrasts = call.value("contrasts")?;
        let regression = Regression::of_frame(call, &frame, &contrasts)?;
        let (adjusted, matrix) = (regression.adjusted()?, &regression.matrix);
        if adjusted.columns > 1 {
            bail!("a fit from a stream takes one response, and this has {}", adjusted.columns);
        }
        let weights = regression.weights.as_ref().map(|weights| &weights[..rows]);
        let log = |weight: f64| if weight > 0.0 { weight.ln() } else { 0.0 };
        self.log_weights.merge(sum_by(weights.unwrap_or_default(), log));
        let batch = Problem {
            design: &Design { rows, ..matrix.design() },
            intercept: matrix.intercept,
            responses: &[&adjusted.column(0)[..rows]],
            weights,
            tolerance: call.dot("tol")?.unwrap_or(TOLERANCE),
        };
        let (fit, ..) = match &mut self.fit {
            Some(begun) => begun,
            None => {
                let fit = StreamedFit::new(&batch).map_err(|cause| explained(cause, matrix))?;
                self.fit.insert((fit, frame, matrix.clone()))
            }
        };
        fit.add(&batch).map_err(|cause| explained(cause, matrix))
    }
}

/// The levels of a variable that is in no term were not gathered.
fn levels_in_use(frame: &ModelFrame, matrix: &ModelMatrix) -> Result<Value> {
    let levels = frame.levels()?;
    let names = levels.names().unwrap_or_default();
    let is_coded = names.iter().map(|name| matrix.contrasts.field(name.as_str()).is_some());
    Ok(levels.select(&Positions::of_true(is_coded)))
}

fn finished(
    call: &mut Call,
    solution: StreamedSolution,
    (omitted, log_weights): (usize, f64),
    frame: &ModelFrame,
    matrix: &ModelMatrix,
) -> Result<Value> {
    let StreamedSolution { triangle, mut coefficients, residual_sum_of_squares, rows } = solution;
    if rows > MAX_LENGTH {
        bail!("a fit can have at most {MAX_LENGTH} rows, and the stream has {rows}");
    }
    let singular_ok = call.arg("singular.ok")?;
    check_rank(call, &triangle, matrix, singular_ok)?;
    triangle.dependent().iter().for_each(|&j| coefficients[j] = NA_REAL);
    let residual_df = rows.saturating_sub(triangle.rank());
    let names = Some(matrix.names.clone()).filter(|names| !names.is_empty());
    let mut components = vec![
        ("coefficients", Value::from(coefficients).with_names(names)),
        ("rank", triangle.rank().into()),
        ("assign", matrix.assign_value()),
        ("df.residual", residual_df.into()),
        ("contrasts", matrix.contrasts.clone()),
        ("xlevels", levels_in_use(frame, matrix)?),
        ("call", call.matched()?.into()),
        ("terms", frame.terms.to_value()),
    ];
    let deviance = if residual_df == 0 { 0.0 } else { residual_sum_of_squares };
    components.extend(Totals { deviance, omitted, log_weights, triangle }.components());
    Ok(as_list(components).with_class(&[object::CLASS, "lm"]))
}
