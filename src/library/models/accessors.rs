//! Reading the parts of a fit.

use super::formulas::with_arguments;
use super::lm::anova::sequential_sources;
use super::lm::fit::{LinearFit, by_response, padded};
use super::origin::request_of;
use crate::eval::{Builtin, Call, converted};
use crate::formula::{FrameRequest, ModelFrame, ModelMatrix};
use crate::value::elementwise::zip;
use crate::value::subscript::Positions;
use crate::value::{Arg, Argument, Matrix, Result, Symbol, Value, subset};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("coef(object, ...)")
        .help("The estimated coefficients of a fit.")
        .example("coef(lm(dist ~ speed, cars))"),
    Builtin::new("coefficients(object, ...)", |call| synonym(call, "coef"))
        .help("The same as coef.")
        .example("coefficients(lm(dist ~ speed, cars))"),
    Builtin::new("coef.default(object, complete = TRUE, ...)", coef),
    Builtin::generic("fitted(object, ...)")
        .help("The fitted values of a fit.")
        .example("head(fitted(lm(dist ~ speed, cars)))"),
    Builtin::new("fitted.values(object, ...)", |call| synonym(call, "fitted"))
        .help("The same as fitted.")
        .example("head(fitted.values(lm(dist ~ speed, cars)))"),
    Builtin::new("fitted.default(object, ...)", |call| by_row(call, "fitted")),
    Builtin::generic("residuals(object, ...)")
        .help("The residuals of a fit: the response less the fitted values.")
        .example("head(residuals(lm(dist ~ speed, cars)))"),
    Builtin::new("resid(object, ...)", |call| synonym(call, "residuals"))
        .help("The same as residuals.")
        .example("head(resid(lm(dist ~ speed, cars)))"),
    Builtin::new("residuals.default(object, ...)", |call| by_row(call, "residuals")),
    Builtin::new(
        "residuals.lm(object, type = c(\"working\", \"response\", \"deviance\", \"pearson\", \
         \"partial\"), ...)",
        residuals,
    ),
    Builtin::new("weighted.residuals(obj, drop0 = TRUE)", weighted_residuals)
        .inert(&["drop0"])
        .help("Residuals times the square roots of their weights.")
        .example("head(weighted.residuals(lm(dist ~ speed, cars, weights = speed)))"),
    Builtin::generic("weights(object, ...)")
        .help("The weights of a fit, or NULL.")
        .example("head(weights(lm(dist ~ speed, cars, weights = speed)))"),
    Builtin::new("weights.default(object, ...)", |call| by_row(call, "weights")),
    Builtin::generic("deviance(object, ...)")
        .help("The residual sum of squares of a linear model, or the deviance of another.")
        .example("deviance(lm(dist ~ speed, cars))"),
    Builtin::new("deviance.default(object, ...)", |call| member(call, "deviance")),
    Builtin::new("deviance.lm(object, ...)", deviance),
    Builtin::generic("df.residual(object, ...)")
        .help("The residual degrees of freedom.")
        .example("df.residual(lm(dist ~ speed, cars))"),
    Builtin::new("df.residual.default(object, ...)", |call| member(call, "df.residual")),
    Builtin::generic("sigma(object, ...)")
        .help("The residual standard deviation.")
        .example("sigma(lm(dist ~ speed, cars))"),
    Builtin::new("sigma.default(object, use.fallback = TRUE, ...)", sigma).inert(&["use.fallback"]),
    Builtin::generic("nobs(object, ...)")
        .help("The number of observations that a fit used.")
        .example("nobs(lm(dist ~ speed, cars))"),
    Builtin::new("nobs.lm(object, ...)", |call| {
        Ok(LinearFit::of_object(call)?.observations().into())
    })
    .inert(&["..."]),
    Builtin::new("nobs.default(object, use.fallback = FALSE, ...)", nobs),
    Builtin::new("na.action(object, ...)", |call| {
        let object = call.value("object")?;
        Ok(object.field("na.action").cloned().or(object.attribute("na.action")).into())
    })
    .dispatching()
    .help("The rows that were left out for missing values.")
    .example("na.action(lm(Solar.R ~ Wind, airquality))"),
    Builtin::generic("effects(object, ...)")
        .help("The response rotated by the Q of the fit's QR decomposition.")
        .example("head(effects(lm(dist ~ speed, cars)))"),
    Builtin::new("effects.lm(object, set.sign = FALSE, ...)", effects).unsupported(&["set.sign"]),
    Builtin::generic("variable.names(object, ...)")
        .help("The names of a fit's estimated coefficients, or of a table's columns.")
        .example("variable.names(lm(dist ~ speed, cars))"),
    Builtin::new("variable.names.lm(object, full = FALSE, ...)", variable_names),
    Builtin::new("variable.names.default(object, ...)", |call| {
        let table = call.value("object")?;
        call.invoke("colnames", args![table])
    }),
    Builtin::generic("case.names(object, ...)")
        .help("The names of the rows that a fit used, or of a table's rows.")
        .example("head(case.names(lm(dist ~ speed, cars)))"),
    Builtin::new("case.names.lm(object, full = FALSE, ...)", case_names),
    Builtin::new("case.names.default(object, ...)", |call| {
        let table = call.value("object")?;
        call.invoke("rownames", args![table])
    }),
    Builtin::new("qr.lm(x, ...)", |call| {
        super::lm::streamed::object::component(&call.value("x")?, "qr".into())
    }),
    Builtin::new("labels.lm(object, ...)", estimated_terms),
    Builtin::new("model.frame.lm(formula, ...)", model_frame),
    Builtin::new("model.matrix.lm(object, ...)", model_matrix),
    Builtin::new("naresid(omit, x, ...)", restore_omitted)
        .dispatching()
        .help("Puts NA back in the rows that na.exclude left out.")
        .example("naresid(NULL, 1:3)"),
    Builtin::new("napredict(omit, x, ...)", restore_omitted)
        .dispatching()
        .help("The same as naresid, for predictions.")
        .example("napredict(NULL, 1:3)"),
];

fn synonym(call: &mut Call, generic: &str) -> Result<Value> {
    call.invoke(generic, call.all_args().to_vec())
}

/// `object$name`, with R's partial matching.
fn member(call: &mut Call, name: &str) -> Result<Value> {
    super::lm::streamed::object::component(&call.value("object")?, Symbol::new(name))
}

fn by_row(call: &mut Call, name: &str) -> Result<Value> {
    let (object, part) = (call.value("object")?, member(call, name)?);
    if part.is_null() { Ok(part) } else { padded(&object, part) }
}

fn restore_omitted(call: &mut Call) -> Result<Value> {
    padded(&Value::record([("na.action", call.value("omit")?)]), call.value("x")?)
}

fn coef(call: &mut Call) -> Result<Value> {
    let coefficients = member(call, "coefficients")?;
    if call.arg("complete")? {
        return Ok(coefficients);
    }
    subset::rows_of(
        &coefficients,
        &Positions::of_true(
            coefficients
                .missing_mask()
                .into_iter()
                .take(coefficients.row_count())
                .map(|missing| !missing),
        ),
    )
}

impl LinearFit {
    /// The residuals times the square roots of their weights.
    pub fn weighted_residuals(&self) -> Result<Matrix> {
        let (residuals, Some(weights)) = (&self.residuals, &self.weights) else {
            return Ok(self.residuals.clone());
        };
        let weighted =
            zip(residuals.elements(), weights, |residual, weight| residual * weight.sqrt())?;
        Ok(Matrix::new(weighted, residuals.rows, residuals.columns)
            .with_dimnames(residuals.dimnames.clone()))
    }
}

fn residuals(call: &mut Call) -> Result<Value> {
    let object = call.value("object")?;
    match call.choice("type")? {
        "deviance" | "pearson" => {
            padded(&object, by_response(call.arg::<LinearFit>("object")?.weighted_residuals()?))
        }
        "partial" => {
            let (terms, plain) = (
                call.invoke("predict", args![&object, "type" => "terms"])?,
                by_row(call, "residuals")?,
            );
            call.invoke("+", args![plain, terms])
        }
        _ => by_row(call, "residuals"),
    }
}

fn weighted_residuals(call: &mut Call) -> Result<Value> {
    let object = call.value("obj")?;
    let (residuals, weights) = (
        call.invoke("residuals", args![&object, "type" => "deviance"])?,
        call.invoke("weights", args![object])?,
    );
    match weights.non_null().filter(|_| call.arg("drop0").unwrap_or(true)) {
        Some(weights) => subset::rows_of(
            &residuals,
            &Positions::of_true(weights.coerce::<f64>()?.iter().map(|&weight| weight != 0.0)),
        ),
        None => Ok(residuals),
    }
}

fn deviance(call: &mut Call) -> Result<Value> {
    let fit = LinearFit::of_object(call)?;
    let sums: Value =
        (0..fit.residuals.columns).map(|response| fit.residual_sum_of_squares(response)).collect();
    Ok(sums.with_names(fit.residuals.column_names()))
}

fn nobs(call: &mut Call) -> Result<Value> {
    let (object, may_guess) = (call.value("object")?, call.arg("use.fallback")?);
    match (
        object.field("nobs").or(object.field("n.obs")),
        object.field("weights"),
        object.field("residuals"),
    ) {
        (Some(count), ..) => Ok(count.clone()),
        (_, Some(weights), _) if may_guess => {
            Ok(weights.coerce::<f64>()?.iter().filter(|&&weight| weight != 0.0).count().into())
        }
        (.., Some(residuals)) if may_guess => Ok(residuals.row_count().into()),
        _ if may_guess => call.warn("no 'nobs' method is available").map(|()| 0.into()),
        _ => bail!("no 'nobs' method is available"),
    }
}

fn sigma(call: &mut Call) -> Result<Value> {
    let object = call.value("object")?;
    let deviance = call.invoke("deviance", args![&object])?;
    let mut df = call.invoke("df.residual", args![&object])?;
    if df.is_null() || df.any_missing() {
        let rows: f64 = converted(call.invoke("nobs", args![&object])?, "nobs")?;
        let aliased = call.invoke("coef", args![object])?.missing_mask();
        df = (rows - aliased.iter().filter(|is_aliased| !**is_aliased).count() as f64).into();
    }
    let variance = call.invoke("/", args![deviance, df])?;
    call.invoke("sqrt", args![variance])
}

fn effects(call: &mut Call) -> Result<Value> {
    let fit: LinearFit = call.arg("object")?;
    let Some(effects) = fit.field("effects").non_null() else {
        bail!("'object' has no 'effects' component")
    };
    Ok(effects.with_attribute("assign", fit.field("assign")).with_class(&["coef"]))
}

fn variable_names(call: &mut Call) -> Result<Value> {
    let fit: LinearFit = call.arg("object")?;
    let count = if call.arg("full")? { fit.coefficients.rows } else { fit.rank };
    Ok(fit.names_at(&fit.triangle()?.pivot()[..count]).into())
}

fn estimated_terms(call: &mut Call) -> Result<Value> {
    let fit = LinearFit::of_object(call)?;
    let (labels, sources) = (fit.terms(call)?.labels(), sequential_sources(call, &fit, 0)?);
    Ok(sources.iter().filter_map(|source| labels.at(source.term.checked_sub(1)?)).collect())
}

fn case_names(call: &mut Call) -> Result<Value> {
    let fit: LinearFit = call.arg("object")?;
    let rows = if call.arg("full")? { Positions::all(fit.residuals.rows) } else { fit.rows_used() };
    Ok(fit.residuals.row_names().map(|names| rows.gather(&names)).into())
}

/// The fit's model frame, with any `data`, `subset` or `na.action` in `...` in place of its own.
fn frame_of(call: &mut Call, fit: &LinearFit) -> Result<ModelFrame> {
    let is_setting = |arg: &Arg| {
        arg.name.is_some_and(|name| ["data", "subset", "na.action"].contains(&name.name()))
    };
    let changes: Vec<Argument> = call
        .dots()?
        .into_iter()
        .filter(is_setting)
        .map(|arg| Argument { name: arg.name, value: arg.value })
        .collect();
    if changes.is_empty() {
        return fit.frame(call);
    }
    let mut changed = fit.value.clone();
    let Value::Language(made_by) = fit.field("call") else {
        bail!("need an object with call component")
    };
    changed.set_field("call", with_arguments(&made_by, changes))?;
    let request = FrameRequest { drop_unused_levels: false, ..request_of(call, &changed)? };
    ModelFrame::new(call, fit.terms(call)?, &request)
}

fn model_frame(call: &mut Call) -> Result<Value> {
    let fit: LinearFit = call.arg("formula")?;
    frame_of(call, &fit).map(|frame| frame.to_value(&fit.field("terms")))
}

fn model_matrix(call: &mut Call) -> Result<Value> {
    let fit: LinearFit = call.arg("object")?;
    let frame = frame_of(call, &fit)?;
    ModelMatrix::new(call, &frame, &fit.field("contrasts"))?.to_value()
}
