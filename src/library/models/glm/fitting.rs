//! Fitting a generalised linear model.

use super::family::Family;
use super::refit::Model;
use super::response::Response;
use crate::eval::{Builtin, Call};
use crate::formula::{ModelFrame, ModelMatrix};
use crate::library::matrix::solve::numeric_matrix;
use crate::library::models::advice;
use crate::library::models::arguments::{
    checked_weights, frame_for_fit, refuse_strays, required_response,
};
use crate::library::models::components::Components;
use crate::library::models::lm::decomposition::Decomposition;
use crate::library::models::lm::regression::check_rank;
use crate::linalg::design::Design;
use crate::linalg::sum::{dot, sum};
use crate::print::deparse::one_line;
use crate::stats::glm::scoring::{Point, Scored, Start};
use crate::value::subscript::Positions;
use crate::value::{Arg, Argument, Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "glm(formula, family = gaussian, data, weights, subset, na.action, start = NULL, \
         etastart, mustart, offset, control = list(...), model = TRUE, method = \"glm.fit\", \
         x = FALSE, y = TRUE, singular.ok = TRUE, contrasts = NULL, ...)",
        glm,
    )
    .lazy()
    .help("Fits a generalised linear model, such as a logistic or a Poisson regression.")
    .example("glm(am ~ wt, family = binomial, data = mtcars)"),
    Builtin::new(
        "glm.fit(x, y, weights = rep.int(1, nobs), start = NULL, etastart = NULL, \
         mustart = NULL, offset = rep.int(0, nobs), family = gaussian(), control = list(), \
         intercept = TRUE, singular.ok = TRUE)",
        fit_matrix,
    )
    .help("Fits a generalised linear model to a design matrix.")
    .example("glm.fit(cbind(1, mtcars$wt), mtcars$am, family = binomial())$coefficients"),
    Builtin::new("glm.control(epsilon = 1e-08, maxit = 25, trace = FALSE)", control)
        .help("When glm stops iterating, and whether it reports each step.")
        .example("glm.control(maxit = 50)"),
];

const SETTINGS: [&str; 3] = ["epsilon", "maxit", "trace"];

fn control(call: &mut Call) -> Result<Value> {
    if !call.arg::<f64>("epsilon").is_ok_and(|epsilon| epsilon > 0.0) {
        bail!("value of 'epsilon' must be > 0");
    } else if !call.arg::<f64>("maxit").is_ok_and(|most| most > 0.0) {
        bail!("maximum number of iterations must be > 0");
    }
    let settings: Result<Vec<_>> =
        SETTINGS.iter().map(|&name| Ok((name, call.value(name)?))).collect();
    Ok(Value::record(settings?))
}

/// A list of settings, checked and completed by the built-in `checker`.
pub fn completed_control(call: &mut Call, checker: &str, settings: &Value) -> Result<Value> {
    let given = Argument::from_list(settings)?.into_iter();
    call.invoke(checker, given.map(|Argument { name, value }| Arg::new(name, value)).collect())
}

/// What `glm` and `glm.fit` each gather in their own way.
pub struct Request {
    pub matrix: ModelMatrix,
    pub family: Value,
    y: Value,
    weights: Option<Value>,
    offset: Option<Vector<f64>>,
    pub etastart: Option<Vector<f64>>,
    mustart: Option<Vector<f64>>,
    /// The null model has an intercept.
    intercept: bool,
    /// That model is fitted with the offset, which `glm.fit` disregards there.
    offset_in_null: bool,
    row_names: Option<Vector<Text>>,
    column_names: Option<Vector<Text>>,
}

impl Request {
    pub fn of_frame(call: &mut Call, frame: &ModelFrame, family: Value) -> Result<Self> {
        let y = required_response(frame)?.clone();
        let contrasts = call.value("contrasts")?;
        let matrix = ModelMatrix::new(call, frame, &contrasts)?;
        let extra = |name: &str| frame.frame.column(name).map(Value::coerce).transpose();
        Ok(Self {
            y,
            family,
            weights: frame.weights().cloned(),
            offset: frame.offset()?,
            etastart: extra("(etastart)")?,
            mustart: extra("(mustart)")?,
            intercept: matrix.intercept,
            offset_in_null: true,
            row_names: Some(matrix.row_names.clone()),
            column_names: Some(matrix.names.clone()),
            matrix,
        })
    }

    pub fn model(&self, call: &mut Call, control: &Value) -> Result<Model> {
        let rows = self.matrix.rows();
        let weights =
            self.weights.as_ref().map_or_else(|| Ok(vec![1.0; rows].into()), checked_weights)?;
        let lengths = [&self.etastart, &self.mustart].into_iter().flatten().map(Vector::len);
        if lengths.chain([weights.len(), self.y.row_count()]).any(|length| length != rows) {
            bail!("incompatible dimensions");
        } else if rows == 0 {
            return Err(error!("0 (non-NA) cases").hint("no row is left to fit"));
        }
        let family = Family::of(call, self.family.clone())?;
        let mut response = Response::new(call, &family, &self.y, weights)?;
        if response.weights.iter().all(|&weight| weight == 0.0) {
            bail!("no observations informative at iteration 1");
        } else if let Some(given) = &self.mustart {
            response.starting_means = given.clone();
        }
        Model::new(family, response, self.offset.clone(), control)
    }

    pub fn start(&self, call: &mut Call, model: &Model) -> Result<Start> {
        let names = &self.matrix.names;
        match (&self.etastart, call.optional::<Vector<f64>>("start")?) {
            (Some(eta), _) => Ok(Start::Predictor(eta.to_vec())),
            (_, Some(start)) if start.len() == names.len() => {
                Ok(Start::Coefficients(start.to_vec()))
            }
            (_, Some(_)) => bail!(
                "length of 'start' should equal {} and correspond to initial coefs for {}",
                names.len(),
                one_line(&names.clone().into())
            ),
            _ => model.usual_start(call),
        }
    }

    fn null_deviance(&self, call: &mut Call, model: &Model, fitted: &Point) -> Result<f64> {
        let (data, rows) = (model.observations(), self.matrix.rows());
        // The mean is the null fit unless there is an offset.
        if self.intercept && (data.offset.is_none() || !self.offset_in_null) {
            let mean = dot(data.y, data.weights) / sum(data.weights);
            return model.family.deviance(call, data, &vec![mean; rows]);
        } else if self.intercept {
            let (ones, start) =
                (Design { rows, columns: vec![Vec::new()] }, Start::Predictor(fitted.eta.clone()));
            return Ok(model.score(call, (&ones, true), &[], start)?.point.deviance);
        }
        let mut point = Point::at((0..rows).map(|row| data.offset_at(row)).collect());
        model.family.complete(call, &mut point, data).map(|()| point.deviance)
    }

    pub fn fit(self, call: &mut Call, control: &Value) -> Result<Components> {
        let model = self.model(call, control)?;
        let (start, matrix) = (self.start(call, &model)?, &self.matrix);
        let scored =
            model.score(call, (&matrix.design(), matrix.intercept), &matrix.names, start)?;
        model.warn_of_separation(call, &scored)?;
        let Scored {
            mut coefficients,
            point,
            triangle,
            working_response,
            iterations,
            converged,
            boundary,
        } = scored;
        let singular_ok = !call.has_parameter("singular.ok") || call.arg("singular.ok")?;
        check_rank(call, &triangle, matrix, singular_ok)?;
        triangle.dependent().iter().for_each(|&j| coefficients[j] = NA_REAL);
        let (rank, rows, decomposed) = (triangle.rank(), matrix.rows(), !coefficients.is_empty());
        let aic = model.family.aic(call, &model.response, &point, rank)?;
        let null_deviance = self.null_deviance(call, &model, &point)?;

        let pivoted_names = (self.column_names.as_ref())
            .map(|names| Positions::from(triangle.pivot().to_vec()).gather(names));
        let weights = Vector::from(point.weights);
        let decomposition = Decomposition::new(
            self.matrix,
            triangle,
            Matrix::new(working_response, rows, 1),
            Some(weights.clone()),
        );
        let qr = decomposition.qr(model.control.rank_tolerance());
        let used = model.response.weights.iter().filter(|&&weight| weight != 0.0).count();
        let by_row = |numbers: Vector<f64>| Value::from(numbers).with_names(self.row_names.clone());
        Ok(vec![
            (
                "coefficients",
                Value::from(coefficients).with_names(self.column_names.filter(|_| decomposed)),
            ),
            ("residuals", by_row(point.residuals.into())),
            ("fitted.values", by_row(point.mu.into())),
            ("effects", decomposed.then(|| decomposition.effects()).into()),
            ("R", decomposed.then(|| decomposition.square_factor(pivoted_names)).into()),
            ("rank", rank.into()),
            ("qr", decomposed.then_some(qr).into()),
            ("family", model.family.value),
            ("linear.predictors", by_row(point.eta.into())),
            ("deviance", point.deviance.into()),
            ("aic", aic.into()),
            ("null.deviance", null_deviance.into()),
            ("iter", iterations.into()),
            ("weights", by_row(weights)),
            ("prior.weights", by_row(model.response.weights)),
            ("df.residual", used.saturating_sub(rank).into()),
            ("df.null", (used - usize::from(self.intercept)).into()),
            ("y", by_row(model.response.y)),
            ("converged", converged.into()),
            ("boundary", boundary.into()),
        ])
    }
}

/// The model frame that a call describes, and its completed `control`.
pub fn frame_and_control(call: &mut Call) -> Result<(ModelFrame, Value)> {
    refuse_strays(call, &SETTINGS)?;
    let frame = frame_for_fit(call)?;
    let settings =
        if call.supplied("control") { call.value("control")? } else { call.dots_list()? };
    Ok((frame, completed_control(call, "glm.control", &settings)?))
}

fn glm(call: &mut Call) -> Result<Value> {
    // A data frame in the family's place would otherwise show as variables that are not found.
    let family = call.value("family").and_then(|given| Family::of(call, given))?.value;
    let (frame, control) = frame_and_control(call)?;
    if call.value("method")?.as_str() == Some("model.frame") {
        // The arguments about the fit have no bearing on its frame.
        call.all_args();
        return Ok(frame.to_value(&frame.terms.to_value()));
    }
    call.refuse("method")?;
    advice::on_default_family(call, &frame);
    let request = Request::of_frame(call, &frame, family)?;
    let (contrasts, terms) = (request.matrix.contrasts.clone(), frame.terms.to_value());
    let x = call.arg::<bool>("x")?.then(|| request.matrix.to_value()).transpose()?;
    let (mut components, keep_y) = (request.fit(call, &control)?, call.arg("y")?);
    components.retain(|(name, _)| keep_y || *name != "y");
    components.extend(call.arg::<bool>("model")?.then(|| ("model", frame.to_value(&terms))));
    components.extend(frame.omitted().map(|omitted| ("na.action", omitted)));
    components.extend(x.map(|x| ("x", x)));
    components.extend([
        ("call", call.matched()?.into()),
        ("formula", call.value("formula")?),
        ("terms", terms),
        ("data", call.given("data")?.unwrap_or_else(|| frame.terms.formula.env.clone().into())),
        ("offset", frame.offset()?.into()),
        ("control", control),
        ("method", "glm.fit".into()),
        ("contrasts", contrasts),
        ("xlevels", frame.levels()?),
    ]);
    Ok(Value::record(components).with_class(&["glm", "lm"]))
}

fn fit_matrix(call: &mut Call) -> Result<Value> {
    let (x, y, settings) = (numeric_matrix(call, "x")?, call.value("y")?, call.value("control")?);
    let control = completed_control(call, "glm.control", &settings)?;
    let request = Request {
        row_names: y.names().or_else(|| y.dimnames().along(0)),
        column_names: x.column_names(),
        matrix: ModelMatrix::plain(x),
        family: call.value("family")?,
        y,
        weights: call.given("weights")?,
        offset: call.given("offset")?,
        etastart: call.optional("etastart")?,
        mustart: call.optional("mustart")?,
        intercept: call.arg("intercept")?,
        offset_in_null: false,
    };
    request.fit(call, &control).map(Value::record)
}
