//! Fitting a nonlinear model.

use super::model::{LINEAR, Model};
use super::self_start::initial_values;
use crate::eval::{Builtin, Call, component};
use crate::formula::update::names_in;
use crate::formula::{Formula, FrameRequest, ModelFrame, sum_of};
use crate::library::models::arguments::{Specification, checked_weights, refuse_strays};
use crate::library::models::components::as_list;
use crate::library::models::formulas::with_arguments;
use crate::library::models::glm::fitting::completed_control;
use crate::print::conversion::general;
use crate::stats::gauss_newton::{Outcome, Stop};
use crate::value::{Argument, Env, Matrix, Result, Symbol, Text, Value, Vector, number};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "nls(formula, data = parent.frame(), start, control = nls.control(), \
         algorithm = c(\"default\", \"plinear\", \"port\"), trace = FALSE, subset, weights, \
         na.action, model = FALSE, lower = -Inf, upper = Inf, ...)",
        nls,
    )
    .lazy()
    .help("Fits a curve by least squares, from starting values for its parameters.")
    .example("nls(dist ~ a * speed^b, cars, start = list(a = 1, b = 1))"),
    Builtin::new(
        "nls.control(maxiter = 50, tol = 1e-05, minFactor = 1/1024, printEval = FALSE, \
         warnOnly = FALSE, scaleOffset = 0, nDcentral = FALSE)",
        control,
    )
    .unsupported(&["printEval"])
    .help("When nls stops iterating, and how it takes derivatives.")
    .example("nls.control(maxiter = 200)"),
];

fn control(call: &mut Call) -> Result<Value> {
    let names =
        ["maxiter", "tol", "minFactor", "printEval", "warnOnly", "scaleOffset", "nDcentral"];
    let setting = |name| call.arg::<f64>(name).and_then(|_| Ok((name, call.value(name)?)));
    Ok(Value::record(names.into_iter().map(setting).collect::<Result<Vec<_>>>()?))
}

/// The formula's names that are not parameters: those with numbers, and those without.
fn variables(
    call: &mut Call,
    formula: &Formula,
    start: &Value,
    scope: &Env,
) -> (Vec<(Symbol, usize)>, Vec<Symbol>) {
    let (mut known, mut unknown, mut seen) =
        (Vec::new(), Vec::new(), std::collections::HashSet::new());
    for name in names_in(&formula.call()) {
        if start.position_of(name.name()).is_none() && seen.insert(name.name()) {
            match call.session.eval(&name.into(), scope) {
                Ok(value) if value.is_atomic() => known.push((name, value.row_count())),
                Ok(value) if !value.is_function() || !start.is_null() => {}
                _ => unknown.push(name),
            }
        }
    }
    (known, unknown)
}

/// The variables with a value for each row. Those of another length are constants of the model.
fn frame_of_columns(
    call: &mut Call,
    formula: &Formula,
    known: &[(Symbol, usize)],
    request: &FrameRequest,
) -> Result<ModelFrame> {
    let in_response = formula.response.as_ref().map(names_in).unwrap_or_default();
    let longest = |is_counted: &dyn Fn(&Symbol) -> bool| {
        known.iter().filter(|(name, _)| is_counted(name)).map(|&(_, rows)| rows).max()
    };
    let rows = longest(&|name| in_response.contains(name))
        .filter(|&rows| rows > 1)
        .or(longest(&|_| true))
        .unwrap_or(0);
    let columns = known.iter().filter(|(_, own)| *own == rows).map(|&(name, _)| name.into());
    let listing = Formula {
        response: None,
        predictors: sum_of(columns).unwrap_or(1.0.into()),
        env: formula.env.clone(),
    };
    ModelFrame::new(call, request.terms(&listing.into(), call.env)?, request)
}

fn default_start(
    call: &mut Call,
    formula: &Formula,
    env: &Env,
    unknown: &[Symbol],
) -> Result<Value> {
    if let Some(found) = initial_values(call, formula, env)? {
        return Ok(found);
    }
    let listed: Vec<String> = unknown.iter().map(|name| format!("‘{name}’")).collect();
    call.warn(format!(
        "No starting values specified for some parameters.\nInitializing {} to '1.'.\n\
         Consider specifying 'start' or using a selfStart model",
        listed.join(", ")
    ))?;
    Ok(Value::named(unknown.iter().map(|name| (name.name(), 1.0))))
}

fn bounds(call: &mut Call, start: &[f64], algorithm: &str) -> Result<Vec<(f64, f64)>> {
    let mut limits = |name| -> Result<Vec<f64>> {
        let given = call.value(name).and_then(|given| call.invoke("unlist", args![given]))?;
        Ok(given.into_vector::<f64>()?.iter().copied().cycle().take(start.len()).collect())
    };
    let bounds: Vec<_> = limits("lower")?.into_iter().zip(limits("upper")?).collect();
    if algorithm != "port" && bounds.iter().any(|(low, high)| low.is_finite() || high.is_finite()) {
        return Err(error!("upper and lower bounds need algorithm = \"port\""));
    } else if start.iter().zip(&bounds).any(|(x, (low, high))| !(low..=high).contains(&x)) {
        bail!("Convergence failure: initial par violates constraints");
    }
    Ok(bounds)
}

fn nls(call: &mut Call) -> Result<Value> {
    refuse_strays(call, &[])?;
    let Specification { formula, request } =
        Specification::read(call, "formula")?.keeping_unused_levels();
    let mut formula = Formula::of(&formula, call.env)?;
    let response = formula.response.get_or_insert(0.0.into()).clone();
    let start = call.given::<Value>("start")?.unwrap_or_default();
    let scope = call.data_env(&request.data, &formula.env)?;
    let (known, unknown) = variables(call, &formula, &start, &scope);
    if !start.is_null() && !unknown.is_empty() {
        let names: Vec<&str> = unknown.iter().map(|name| name.name()).collect();
        bail!("parameters without starting value in 'data': {}", names.join(", "));
    }
    let frame = frame_of_columns(call, &formula, &known, &request)?;
    let env = call.data_env(&frame.frame.clone().into(), &scope)?;
    let start =
        if start.is_null() { default_start(call, &formula, &env, &unknown)? } else { start };
    if start.is_empty() || start.names().is_none() {
        return Err(error!("no parameters to fit")
            .hint("name each one, as in start = list(a = 1, b = 0.5)"));
    }
    let y = match call.session.eval(&response, &env)?.into_vector::<f64>()?.bare() {
        y if y.len() == 1 => vec![y[0]; frame.rows()].into(),
        y => y,
    };
    let settings = call.given("control")?.unwrap_or_default();
    let (algorithm, mut shapes) =
        (call.choice("algorithm")?, call.invoke("as.list", args![&start])?);
    if algorithm == "plinear" {
        let at_start = call.data_env(&shapes, &env)?;
        let columns = Matrix::of(&call.session.eval(&formula.predictors, &at_start)?)?;
        shapes.set_field(
            LINEAR,
            Value::from(vec![1.0; columns.columns]).with_names(columns.column_names()),
        )?;
    }
    let start = call.invoke("unlist", args![&shapes])?;
    let mut parameters = start.coerce::<f64>()?.to_vec();
    let mut model = Model {
        shapes,
        bounds: bounds(call, &parameters, algorithm)?,
        weights: frame.weights().map(checked_weights).transpose()?,
        control: completed_control(call, "nls.control", &settings)?,
        formula,
        env,
        y,
    };
    if model.weights.as_ref().is_some_and(|weights| weights.len() != model.y.len()) {
        bail!("variable lengths differ (found for '(weights)')");
    }
    let mut outcome = model.minimise(call, &mut parameters, None)?;
    let mut convergence = convergence(call, &outcome, &model.control)?;
    if algorithm == "port" {
        // R's bounded algorithm goes on for some digits more than its usual one.
        let usual = model.control.clone();
        let is_free =
            parameters.iter().zip(&model.bounds).all(|(x, (low, high))| low < x && x < high);
        let is_linear = outcome.iterations == 1 && is_free;
        model.control.set_field("tol", 1e-7)?;
        outcome = model.minimise(call, &mut parameters, None)?;
        model.control = usual;
        if component(&convergence, "isConv")? {
            let (code, message) = port_reason(&outcome, is_linear);
            convergence.set_field("stopCode", code)?;
            convergence.set_field("stopMessage", format!("{message} ({code})"))?;
        }
    }
    let accessors = accessors(call, &model, &outcome, parameters, start.names())?;
    let defaults = vec![
        Argument::named("algorithm", algorithm),
        Argument::named("control", &model.control),
        Argument::named("trace", call.value("trace")?),
    ];
    let components = vec![
        ("m", accessors),
        ("convInfo", convergence),
        ("data", call.expr("data")),
        ("call", with_arguments(&call.matched()?, defaults)),
        ("na.action", frame.omitted().into()),
        ("dataClasses", frame.terms.classes.clone().into()),
        ("model", call.arg::<bool>("model")?.then(|| frame.frame.clone()).into()),
        ("weights", model.weights.map(Vector::bare).into()),
        ("control", model.control),
    ];
    Ok(as_list(components).with_class(&["nls"]))
}

/// Which test of convergence the answer passes, under the number that `nlminb` gives it.
fn port_reason(outcome: &Outcome, is_linear: bool) -> (i32, &'static str) {
    // The values that nlminb's help page gives for abs.tol and rel.tol.
    const ABSOLUTE: f64 = 1e-20;
    const RELATIVE: f64 = 1e-10;
    if outcome.at.deviance() / 2.0 < ABSOLUTE {
        (6, "absolute function convergence")
    } else if is_linear {
        // One step reaches the answer, and the next moves nothing.
        (5, "both X-convergence and relative convergence")
    } else if outcome.relative_offset.powi(2) <= RELATIVE {
        // The square of the offset is the share of the sum of squares that a step could remove.
        (4, "relative convergence")
    } else {
        (3, "X-convergence")
    }
}

/// The fit's `m`.
fn accessors(
    call: &mut Call,
    model: &Model,
    outcome: &Outcome,
    parameters: Vec<f64>,
    names: Option<Vector<Text>>,
) -> Result<Value> {
    let fitted = model.evaluate(call, &parameters)?.bare();
    let count = parameters.len();
    let estimates = Value::from(parameters).with_names(names);
    let factor = outcome
        .at
        .triangle()
        .map(|triangle| Matrix::from(triangle.unshifted().columns(0, count).into_owned()));
    let parts = vec![
        ("resid", outcome.at.residuals.clone().into()),
        ("fitted", fitted.into()),
        ("deviance", outcome.at.deviance().into()),
        ("conv", outcome.relative_offset.into()),
        ("gradient", Matrix::new(outcome.at.gradient.concat(), model.y.len(), count).into()),
        ("getPars", estimates.clone()),
        ("getAllPars", estimates),
        ("Rmat", factor.into()),
    ];
    model.to_value(call, parts)
}

/// Reports how the iterations went, and gives the fit's `convInfo`.
fn convergence(call: &mut Call, outcome: &Outcome, control: &Value) -> Result<Value> {
    let (trace, digits) = (call.arg("trace")?, call.style().digits.max(1));
    let width = digits + 4;
    for (deviance, offset, parameters) in outcome.history.iter().filter(|_| trace) {
        let decimals = (digits as f64 - 1.0 - deviance.log10().floor()).clamp(0.0, 20.0) as usize;
        let deviance = if *deviance < 1e-4 {
            number::scientific(*deviance, digits - 1)
        } else {
            format!("{deviance:.decimals$}")
        };
        let parameters: Vec<String> = parameters.iter().map(|&x| general(x, digits)).collect();
        call.write(&format!(
            "{deviance:<width$} ({}): par = ({})\n",
            number::scientific(*offset, 2),
            parameters.join(" ")
        ))?;
    }
    let least = general(control.field("minFactor").and_then(Value::first).unwrap_or(0.0), 6);
    let (code, message): (i32, String) = match outcome.stop {
        Stop::Converged => (0, "converged".into()),
        Stop::SingularGradient if outcome.iterations == 0 => {
            return Err(error!("singular gradient matrix at initial parameter estimates").hint(
                "at these starting values some parameter has no effect, \
                 or the same effect as another",
            ));
        }
        Stop::SingularGradient => (1, "singular gradient".into()),
        Stop::StepTooSmall(factor) => {
            (2, format!("step factor {} reduced below 'minFactor' of {least}", general(factor, 6)))
        }
        Stop::TooManyIterations => {
            (3, format!("number of iterations exceeded maximum of {}", outcome.iterations))
        }
    };
    if code > 0 && !control.field("warnOnly").is_some_and(Value::is_true) {
        return Err(error!("{message}").hint("try starting values nearer the answer"));
    } else if code > 0 {
        call.warn(message.clone())?;
    }
    Ok(Value::record([
        ("isConv", (code == 0).into()),
        ("finIter", outcome.iterations.into()),
        ("finTol", outcome.relative_offset.into()),
        ("stopCode", code.into()),
        ("stopMessage", message.into()),
    ]))
}
