//! Fitting a linear model.

use super::decomposition::Decomposition;
use super::fit::{LinearFit, by_response};
use crate::eval::{Builtin, Call, FromValue};
use crate::formula::{FrameRequest, ModelFrame, ModelMatrix};
use crate::library::io::Stream;
use crate::library::matrix::solve::numeric_matrix;
use crate::linalg::least_squares::{FitError, Problem, Solution, TOLERANCE, Triangle};
use crate::value::elementwise::zip;
use crate::value::{Dimnames, Error, Factor, Kind, Matrix, NA_REAL, Result, Value, Vector};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("lm(formula, data, subset, weights, na.action, method = \"qr\", model = TRUE, x = FALSE, y = FALSE, qr = TRUE, singular.ok = TRUE, contrasts = NULL, offset, ...)", lm)
        .lazy().help("Fits a linear model by least squares. In the formula, - 1 leaves out the intercept.").example("lm(dist ~ speed, data = cars)"),
    Builtin::new("lm.fit(x, y, offset = NULL, method = \"qr\", tol = 1e-07, singular.ok = TRUE, ...)", fit_matrix).help("Least squares of y on the columns of a design matrix.").example("lm.fit(cbind(1, 1:4), c(2, 3, 5, 8))$coefficients"),
    Builtin::new("lm.wfit(x, y, w, offset = NULL, method = \"qr\", tol = 1e-07, singular.ok = TRUE, ...)", fit_matrix).help("Weighted least squares on a design matrix.").example("lm.wfit(cbind(1, 1:4), c(2, 3, 5, 8), 4:1)$coefficients"),
    Builtin::new(".lm.fit(x, y, tol = 1e-07)", fit_bare).help("Least squares on a design matrix, with no names and pivoted coefficients.").example(".lm.fit(cbind(1, 1:4), c(2, 3, 5, 8))$coefficients"),
];

/// The components of a fit, in order. Those that are NULL are left out.
pub type Components = Vec<(&'static str, Value)>;

pub fn as_list(components: Components) -> Value {
    Value::record(components.into_iter().filter(|(_, value)| !value.is_null()))
}

/// A least-squares problem with the names that its results take.
pub struct Regression {
    pub matrix: ModelMatrix,
    pub responses: Matrix,
    pub weights: Option<Vector<f64>>,
    pub offset: Option<Vector<f64>>,
    pub tolerance: f64,
    pub singular_ok: bool,
}

impl Regression {
    /// The problem in a model frame, whose response must be numeric.
    pub fn of_frame(call: &mut Call, frame: &ModelFrame, contrasts: &Value) -> Result<Self> {
        let Some(response) = frame.response() else {
            return Err(error!("this formula has no response")
                .hint("put the response on the left of the ~, as in y ~ x"));
        };
        if Factor::is(response) || response.kind() == Kind::Text {
            let (name, kind) = (
                frame.terms.column_name(0),
                if Factor::is(response) { "a factor" } else { "text" },
            );
            return Err(error!("the response '{name}' is {kind}, and least squares needs numbers").hint("for two categories, use glm(..., family = binomial); for numbers that were read as text, look for a stray word among them"));
        } else if frame.rows() == 0 {
            return Err(no_cases());
        }
        let matrix = ModelMatrix::new(call, frame, contrasts)?;
        let responses = Matrix::of(response)?;
        let responses =
            responses.clone().labelled(Some(matrix.row_names.clone()), responses.column_names());
        Ok(Self {
            matrix,
            responses,
            weights: frame.weights().map(checked_weights).transpose()?,
            offset: frame.offset()?,
            tolerance: TOLERANCE,
            singular_ok: true,
        })
    }

    /// The responses with the offset taken off.
    pub fn adjusted(&self) -> Result<Matrix> {
        let Matrix { rows, columns, .. } = self.responses;
        if rows != self.matrix.rows()
            || self.weights.as_ref().is_some_and(|weights| weights.len() != rows)
            || columns == 0
        {
            bail!("incompatible dimensions");
        }
        match &self.offset {
            None => Ok(self.responses.clone()),
            Some(offset) if offset.len() == rows || offset.len() == rows * columns => {
                Ok(Matrix::new(
                    zip(self.responses.elements(), offset, |y, offset| y - offset)?,
                    rows,
                    columns,
                )
                .with_dimnames(self.responses.dimnames.clone()))
            }
            Some(offset) => bail!(
                "number of offsets is {}, should equal {rows} (number of observations)",
                offset.len()
            ),
        }
    }

    /// What `lm.fit` gives.
    pub fn fit(self, call: &mut Call) -> Result<Components> {
        let (adjusted, design) = (self.adjusted()?, self.matrix.design());
        let Matrix { rows, columns, .. } = adjusted;
        crate::system::memory::room_for::<()>(rows.saturating_mul(design.width()))?;
        let problem = Problem {
            design: &design,
            intercept: self.matrix.intercept,
            responses: &adjusted.each_column().collect::<Vec<_>>(),
            weights: self.weights.as_deref(),
            tolerance: self.tolerance,
        };
        let Solution { triangle, mut coefficients, mut residuals } =
            problem.solve().map_err(|cause| explained(cause, &self.matrix))?;
        check_rank(call, &triangle, &self.matrix, self.singular_ok)?;
        triangle.dependent().iter().for_each(|&j| coefficients.row_mut(j).fill(NA_REAL));

        let (rank, assign) = (triangle.rank(), self.matrix.assign_value());
        let coefficients = Matrix::from(coefficients).labelled(
            Some(self.matrix.names.clone()).filter(|names| !names.is_empty()),
            adjusted.column_names(),
        );
        let decomposition =
            Decomposition::new(self.matrix, triangle, adjusted, self.weights.clone());
        if rank == decomposition.rows_used() {
            // The fit is exact, and what rounding leaves would make σ infinite in place of NaN.
            let has_weight =
                |i: usize| self.weights.as_ref().is_none_or(|weights| weights[i % rows] != 0.0);
            residuals
                .iter_mut()
                .enumerate()
                .filter(|(i, _)| has_weight(*i))
                .for_each(|(_, residual)| *residual = 0.0);
        }
        let by_row = |numbers: Vec<f64>| {
            by_response(
                Matrix::new(numbers, rows, columns).with_dimnames(self.responses.dimnames.clone()),
            )
        };
        let fitted =
            by_row(zip(self.responses.elements(), &residuals, |y, residual| y - residual)?);
        let decomposed = coefficients.rows > 0;
        let mut components =
            vec![("coefficients", by_response(coefficients)), ("residuals", by_row(residuals))];
        let (effects, fitted) = (
            ("effects", decomposed.then(|| decomposition.effects()).into()),
            ("fitted.values", fitted),
        );
        match self.weights {
            None => components.extend([effects, ("rank", rank.into()), fitted]),
            Some(weights) => components.extend([
                fitted,
                effects,
                ("weights", weights.into()),
                ("rank", rank.into()),
            ]),
        }
        components.extend([
            ("assign", decomposed.then_some(assign).into()),
            ("qr", decomposed.then(|| decomposition.qr(self.tolerance)).into()),
            ("df.residual", (decomposition.rows_used() - rank).into()),
        ]);
        Ok(components)
    }
}

pub fn no_cases() -> Error {
    error!("0 (non-NA) cases")
        .hint("no row is left once the subset is taken and those with missing values are dropped")
}

pub fn checked_weights(weights: &Value) -> Result<Vector<f64>> {
    if !weights.is_numeric() {
        bail!("'weights' must be a numeric vector");
    }
    let weights = weights.coerce::<f64>()?.bare();
    if weights.iter().any(|weight| !(0.0..f64::INFINITY).contains(weight)) {
        bail!("missing or negative weights not allowed");
    }
    Ok(weights)
}

/// The engine's complaint, with the column named.
pub fn explained(cause: FitError, matrix: &ModelMatrix) -> Error {
    not_finite(cause, &matrix.names)
}

pub fn not_finite(cause: FitError, column_names: &[crate::value::Text]) -> Error {
    const CAUSES: &str = "is not finite in some row; log(0) and division by 0 are the usual causes";
    match cause {
        FitError::Interrupted => crate::system::interrupt::Interrupted.into(),
        FitError::OutOfMemory(request) => request.into(),
        FitError::NotFinite(j) => match column_names.get(j) {
            Some(name) => error!("NA/NaN/Inf in 'x'").hint(format!("{name} {CAUSES}")),
            None => error!("NA/NaN/Inf in 'y'").hint(format!("the response {CAUSES}")),
        },
    }
}

pub fn check_rank(
    call: &mut Call,
    triangle: &Triangle,
    matrix: &ModelMatrix,
    singular_ok: bool,
) -> Result<()> {
    if let Some(&j) = triangle.dependent().first().filter(|_| !singular_ok) {
        return Err(error!("singular fit encountered")
            .hint(format!("{} is a combination of the columns before it", matrix.names[j])));
    }
    if let Some(&j) = triangle.nearly_dependent.first() {
        call.advise(&format!(
            "{} is nearly, but not exactly, a combination of the columns before it, so its coefficient is NA.\n      To keep it, give a smaller tol, such as tol = 1e-12; for powers of one variable, use poly().",
            matrix.names[j]
        ));
    }
    Ok(())
}

/// Refuses what `...` took, apart from the `known` names. R only warns, and fits another model
/// than the one that was meant.
pub fn refuse_strays(call: &Call, known: &[&str]) -> Result<()> {
    let Some(stray) =
        call.raw_dots().find(|arg| arg.name.is_none_or(|name| !known.contains(&name.name())))
    else {
        return Ok(());
    };
    let Some(name) = stray.name else {
        bail!("{}() was given too many arguments without names", call.name())
    };
    let error = error!("{}() has no argument '{name}'", call.name());
    Err(match (name.name(), call.parameter_like(name)) {
        ("family", _) => error.hint("for a generalised linear model, use glm()"),
        (_, Some(meant)) => error.hint(format!("did you mean {meant}?")),
        _ => error,
    })
}

/// What a fit from a formula has beyond its numbers, from `na.action` to `model`.
pub fn model_components(
    call: &mut Call,
    frame: &ModelFrame,
    contrasts: Value,
) -> Result<Components> {
    let terms = frame.terms.to_value();
    let model =
        (!call.has_parameter("model") || call.arg("model")?).then(|| frame.to_value(&terms));
    Ok(vec![
        ("na.action", frame.omitted().into()),
        ("offset", frame.offset()?.into()),
        ("contrasts", contrasts),
        ("xlevels", frame.levels()?),
        ("call", call.matched()?.into()),
        ("terms", terms),
        ("model", model.into()),
    ])
}

/// The model frame that the arguments of a fitting function describe.
pub fn frame_for_fit(call: &mut Call) -> Result<ModelFrame> {
    let (formula, mut request) = (
        call.value("formula")?,
        FrameRequest { drop_unused_levels: true, ..FrameRequest::from_call(call)? },
    );
    super::advice::on_powers(call, &formula);
    if let Some(fit) = LinearFit::from_value(&formula)
        .filter(|_| request.data.is_null() && request.subset.is_none() && request.extras.is_empty())
    {
        return fit.frame(call);
    } else if formula.inherits("data.frame") && request.data.is_null() {
        request.data = formula.clone();
    }
    ModelFrame::new(call, request.terms(&formula, call.env)?, &request)
}

fn lm(call: &mut Call) -> Result<Value> {
    // R's lm passes over a Gaussian family, which changes nothing.
    let is_gaussian = call.raw_dots().any(|arg| {
        arg.name == Some("family".into())
            && crate::print::deparse::one_line(arg.expr()).contains("gaussian")
    });
    refuse_strays(call, if is_gaussian { &["tol", "family"] } else { &["tol"] })?;
    if call.given("data")?.is_some_and(|data| Stream::is(&data)) {
        let request = FrameRequest { drop_unused_levels: true, ..FrameRequest::from_call(call)? };
        return super::streamed::fitting::fit(call, request);
    }
    let (frame, contrasts) = (frame_for_fit(call)?, call.value("contrasts")?);
    if call.choice_among("method", &["qr", "model.frame"])? == "model.frame" {
        return Ok(frame.to_value(&frame.terms.to_value()));
    }
    let regression = Regression {
        tolerance: call.dot("tol")?.unwrap_or(TOLERANCE),
        singular_ok: call.arg("singular.ok")?,
        ..Regression::of_frame(call, &frame, &contrasts)?
    };
    let class: &[&str] = if regression.responses.columns > 1 { &["mlm", "lm"] } else { &["lm"] };
    let x = call.arg::<bool>("x")?.then(|| regression.matrix.to_value()).transpose()?;
    let y = call.arg::<bool>("y")?.then(|| by_response(regression.responses.clone()));
    let (contrasts, keep_qr): (_, bool) = (regression.matrix.contrasts.clone(), call.arg("qr")?);
    let mut components = regression.fit(call)?;
    if components.iter().any(|(name, df)| *name == "df.residual" && df.first() == Some(0)) {
        super::advice::on_intercept(call, &frame);
    }
    components.retain(|(name, _)| keep_qr || *name != "qr");
    components.extend(model_components(call, &frame, contrasts)?);
    components.extend([("x", x.into()), ("y", y.into())]);
    Ok(as_list(components).with_class(class))
}

fn matrix_regression(call: &mut Call) -> Result<Regression> {
    if call.value("x")?.matrix_shape().is_none() {
        bail!("'x' must be a matrix");
    }
    let matrix = ModelMatrix::plain(numeric_matrix(call, "x")?);
    if matrix.rows() == 0 {
        bail!("0 (non-NA) cases");
    }
    Ok(Regression {
        matrix,
        responses: numeric_matrix(call, "y")?,
        weights: None,
        offset: None,
        tolerance: call.arg("tol")?,
        singular_ok: true,
    })
}

fn fit_matrix(call: &mut Call) -> Result<Value> {
    let weights =
        call.has_parameter("w").then(|| checked_weights(&call.value("w")?)).transpose()?;
    let regression = Regression {
        weights,
        offset: call.optional("offset")?,
        singular_ok: call.arg("singular.ok")?,
        ..matrix_regression(call)?
    };
    let assign: Value = call.value("x")?.attribute("assign").into();
    let labels = call.value("x")?.dimnames();
    let as_given = |(name, mut value): (&'static str, Value)| {
        if let Some(compact) = value.field("qr").filter(|_| name == "qr") {
            let own = compact.dimnames();
            let [rows, columns] = [0, 1].map(|d| labels.along(d).and(own.along(d)));
            let compact = compact.clone().with_dimnames(Dimnames::of_matrix(rows, columns));
            value.set_field("qr", compact.with_attribute("assign", &assign))?;
        }
        Ok((name, if name == "assign" { assign.clone() } else { value }))
    };
    Ok(Value::record(regression.fit(call)?.into_iter().map(as_given).collect::<Result<Vec<_>>>()?))
}

fn fit_bare(call: &mut Call) -> Result<Value> {
    let fit = as_list(matrix_regression(call)?.fit(call)?);
    let part = |from: &Value, name: &str| Value::from(from.field(name));
    let (qr, x) = (part(&fit, "qr"), call.value("x")?);
    let pivot = crate::value::subscript::resolve(&part(&qr, "pivot"), x.column_count(), None)?;
    let pivoted = crate::value::subset::rows_of(&part(&fit, "coefficients"), &pivot)?;
    let unnamed = |value: Value| {
        value.clone().with_attributes(value.attributes().only(&[crate::value::sym::DIM]))
    };
    let coefficients =
        crate::value::elementwise::map_reusing(unnamed(pivoted).into_vector::<f64>()?, |b| {
            if b.is_nan() { 0.0 } else { b }
        })?;
    Ok(Value::record([
        ("qr", part(&qr, "qr").with_attributes(x.attributes().clone())),
        ("coefficients", coefficients.into()),
        ("residuals", part(&fit, "residuals")),
        ("effects", unnamed(part(&fit, "effects"))),
        ("rank", part(&fit, "rank")),
        ("pivot", part(&qr, "pivot")),
        ("qraux", part(&qr, "qraux")),
        ("tol", part(&qr, "tol")),
        ("pivoted", (!pivot.iter().is_sorted()).into()),
    ]))
}
