//! Choosing the penalty by cross-validation.

use super::fitting::{fit_value, opening, step_names};
use super::prediction::by_row;
use super::request::{Request, explained};
use crate::eval::{Builtin, Call, component};
use crate::library::models::arguments::refuse_strays;
use crate::library::models::components::{Components, as_list, labels};
use crate::library::models::estimates::report_digits;
use crate::stats::elastic_net::validation::{Measure, Validated, Validation};
use crate::stats::elastic_net::{Family, Penalties, Step};
use crate::value::subscript::Positions;
use crate::value::{DataFrame, Dimnames, Factor, Language, Result, Value, Vector};
use crate::{args, bail, error};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "cv.glmnet(x, y, weights = NULL, offset = NULL, lambda = NULL, \
         type.measure = c(\"default\", \"mse\", \"deviance\", \"class\", \"auc\", \"mae\", \"C\"), \
         nfolds = 10, foldid = NULL, alignment = c(\"lambda\", \"fraction\"), grouped = TRUE, \
         keep = FALSE, parallel = FALSE, gamma, relax = FALSE, trace.it = 0, control = list(), ...)",
        cross_validate,
    )
    .unsupported(&["relax"])
    .inert(&["nfolds", "parallel", "gamma"])
    .help("Cross-validates the penalties of glmnet, and gives lambda.min and lambda.1se.")
    .example("cv.glmnet(as.matrix(mtcars[-1]), mtcars$mpg, nfolds = 4)"),
    Builtin::new("print.cv.glmnet(x, digits, ...)", print)
        .invisible()
        .help("The two penalties that cross-validation chose.")
        .example("print(cv.glmnet(as.matrix(mtcars[-1]), mtcars$mpg, nfolds = 4))"),
    Builtin::new("coef.cv.glmnet(object, s = c(\"lambda.1se\", \"lambda.min\"), ...)", |call| {
        at_chosen_penalty(call, "coef")
    }),
    Builtin::new(
        "predict.cv.glmnet(object, newx, s = c(\"lambda.1se\", \"lambda.min\"), ...)",
        |call| at_chosen_penalty(call, "predict"),
    ),
];

/// The arguments that `cv.glmnet` passes on.
const FOR_PATH: &str = "family alpha nlambda lambda.min.ratio standardize intercept thresh dfmax \
    pmax exclude penalty.factor lower.limits upper.limits maxit type.gaussian type.logistic \
    type.multinomial";
/// Those that it keeps to itself.
const FOR_FOLDS: [&str; 7] =
    ["type.measure", "nfolds", "foldid", "alignment", "grouped", "keep", "parallel"];

/// The fold of each row.
fn fold_numbers(call: &mut Call, rows: usize) -> Result<Value> {
    match call.optional::<Value>("foldid")? {
        Some(given) if given.len() != rows || given.any_missing() => {
            bail!("'foldid' needs a fold for each row of x")
        }
        Some(given) => Ok(given),
        None => {
            let count = call.arg::<usize>("nfolds")?.max(1);
            let in_turn: Value = (0..rows).map(|row| (row % count) as i32 + 1).collect();
            call.invoke("sample", args![in_turn])
        }
    }
}

/// The measure, and its title under the name that asks for it.
fn measure(call: &mut Call, family: Family, rows_per_fold: usize) -> Result<(Measure, Value)> {
    let usual = if family == Family::Gaussian { "mse" } else { "deviance" };
    let mut name = call.choice("type.measure")?;
    let is_available = match name {
        "class" => matches!(family, Family::Binomial | Family::Multinomial),
        "auc" => family == Family::Binomial,
        other => other != "C",
    };
    if !is_available {
        call.warn(format!("{name} is not a type.measure for this family; {usual} used instead"))?;
        name = usual;
    } else if name == "auc" && rows_per_fold < 10 {
        call.warn(
            "Too few (< 10) observations per fold for type.measure='auc'; \
             changed to type.measure='deviance'. Alternatively, use smaller value for nfolds",
        )?;
        name = usual;
    } else if name == "default" {
        name = usual;
    }
    let (measure, title) = match (name, family) {
        ("mse", _) => (Measure::SquaredError, "Mean-Squared Error"),
        ("mae", _) => (Measure::AbsoluteError, "Mean Absolute Error"),
        ("class", _) => (Measure::Misclassification, "Misclassification Error"),
        ("auc", _) => (Measure::Area, "AUC"),
        (_, Family::Gaussian) => (Measure::Deviance, "Mean-squared Error"),
        (_, Family::Binomial) => (Measure::Deviance, "Binomial Deviance"),
        (_, Family::Poisson) => (Measure::Deviance, "Poisson Deviance"),
        (_, Family::Multinomial) => (Measure::Deviance, "Multinomial Deviance"),
    };
    Ok((measure, Value::from(title).with_names(labels(&[name]))))
}

fn cross_validate(call: &mut Call) -> Result<Value> {
    refuse_strays(call, &FOR_PATH.split_whitespace().collect::<Vec<_>>())?;
    let request = Request::read(call)?;
    let (rows, settings) = (request.x.rows, &request.settings);
    let numbers = fold_numbers(call, rows)?;
    let folds = Factor::of(&numbers)?.without_unused_levels().members();
    if folds.len() < 3 {
        bail!("nfolds must be bigger than 3; nfolds=10 recommended");
    } else if matches!(&settings.penalties, Penalties::Given(given) if given.len() < 2) {
        bail!("Need more than one value of lambda for cv.glmnet");
    }
    let (measure, title) = measure(call, settings.family, rows / folds.len())?;
    let is_grouped: bool = call.arg("grouped")?;
    let has_small_folds = rows < 3 * folds.len();
    if is_grouped && has_small_folds {
        call.warn("Option grouped=FALSE enforced in cv.glmnet, since < 3 observations per fold")?;
    }
    let validation = Validation {
        data: &request.data(),
        settings,
        folds: &folds,
        measure,
        by_fold: is_grouped && !has_small_folds,
        by_position: call.choice("alignment")? == "fraction"
            && matches!(settings.penalties, Penalties::Spaced { .. }),
    };
    let found = validation.run().map_err(explained)?;
    let made_by = call.matched()?;
    let mut for_path = made_by.arguments.clone();
    for_path.retain(|argument| argument.name.is_none_or(|name| !FOR_FOLDS.contains(&name.name())));
    let path_call = Language::new(Value::symbol("glmnet"), for_path).into();
    let fit = fit_value(call, &request, &found.path, path_call)?;

    let choices = choices(&found, measure)?;
    let mut components = curve(&found);
    components.extend([("call", made_by.into()), ("name", title), ("glmnet.fit", fit)]);
    if call.arg("keep")? {
        components.push(("fit.preval", prevalidated(&request, &folds, &found)));
        components.push(("foldid", numbers));
    }
    components.extend(choices);
    Ok(as_list(components).with_class(&["cv.glmnet"]))
}

/// How many variables are in a fit. For several classes it is the median, rounded up.
fn variables_in(step: &Step) -> i32 {
    let count = |own: &Vec<f64>| own[1..].iter().filter(|&&b| b != 0.0).count();
    let mut counts: Vec<usize> = step.coefficients.iter().map(count).collect();
    counts.sort_unstable();
    (counts[(counts.len() - 1) / 2] + counts[counts.len() / 2]).div_ceil(2) as i32
}

fn curve(found: &Validated) -> Components {
    let Validated { path, means, errors, .. } = found;
    let moved = |by: f64| means.iter().zip(errors).map(|(mean, error)| mean + by * error).collect();
    let counts: Value = path.steps.iter().map(variables_in).collect();
    vec![
        ("lambda", path.lambdas().into()),
        ("cvm", means.clone().into()),
        ("cvsd", errors.clone().into()),
        ("cvup", moved(1.0)),
        ("cvlo", moved(-1.0)),
        ("nzero", counts.with_names(Some(step_names(path.steps.len())))),
    ]
}

/// The best penalty, and the largest that is within a standard error of it.
fn choices(found: &Validated, measure: Measure) -> Result<Components> {
    let sign = if measure == Measure::Area { -1.0 } else { 1.0 };
    let losses: Vec<f64> = found.means.iter().map(|mean| sign * mean).collect();
    let least = losses.iter().copied().fold(f64::INFINITY, f64::min);
    let first_within = |bar: f64| losses.iter().position(|&loss| loss <= bar);
    let best = first_within(least).ok_or_else(|| error!("some fold could not be fitted"))?;
    let simplest = first_within(least + found.errors[best]).unwrap_or(best);
    let index = Value::from(vec![best as i32 + 1, simplest as i32 + 1])
        .with_dim(&[2, 1])
        .with_dimnames(Dimnames::of_matrix(labels(&["min", "1se"]), labels(&["Lambda"])));
    Ok(vec![
        ("lambda.min", found.path.steps[best].lambda.into()),
        ("lambda.1se", found.path.steps[simplest].lambda.into()),
        ("index", index),
    ])
}

/// Each row's linear predictors from the fit that left it out.
fn prevalidated(request: &Request, folds: &[Vec<usize>], found: &Validated) -> Value {
    let steps = found.path.steps.len();
    let mut eta = vec![DMatrix::zeros(request.x.rows, steps); found.predictions[0].len()];
    for (fold, predictions) in folds.iter().zip(&found.predictions) {
        for (all, own) in eta.iter_mut().zip(predictions) {
            fold.iter().zip(own.row_iter()).for_each(|(&row, own)| all.set_row(row, &own));
        }
    }
    by_row(eta, [request.x.row_names(), request.classes.clone(), Some(step_names(steps))])
}

fn at_chosen_penalty(call: &mut Call, generic: &str) -> Result<Value> {
    let validated = call.value("object")?;
    let s = match call.given::<Value>("s")? {
        Some(given) if given.is_numeric() => given,
        _ => {
            let name = call.choice("s")?;
            Value::named([(name, component::<f64>(&validated, name)?)])
        }
    };
    let mut arguments = args![component::<Value>(&validated, "glmnet.fit")?, "s" => s];
    if call.has_parameter("newx")
        && let Some(rows) = call.optional::<Value>("newx")?
    {
        arguments.extend(args!["newx" => rows]);
    }
    arguments.extend(call.dots()?);
    call.invoke(generic, arguments)
}

fn print(call: &mut Call) -> Result<Value> {
    let (validated, digits) = (call.value("x")?, report_digits(call, 3)?);
    let index: Vector<f64> = component(&validated, "index")?;
    let &[best, simplest] = &index[..] else { bail!("invalid 'cv.glmnet' object") };
    let chosen = Positions::from([best, simplest].map(|step| (step - 1.0) as usize).to_vec());
    let at_chosen = |name: &str| -> Result<Value> {
        Ok(chosen.gather(&component::<Vector<f64>>(&validated, name)?).bare().into())
    };
    let table = DataFrame::from_columns([
        ("Lambda", at_chosen("lambda")?),
        ("Index", vec![best, simplest].into()),
        ("Measure", at_chosen("cvm")?),
        ("SE", at_chosen("cvsd")?),
        ("Nonzero", at_chosen("nzero")?),
    ]);
    let table = Value::from(table.with_row_names(Value::texts(["min", "1se"])))
        .with_class(&["anova", "data.frame"]);
    let title: String = component(&validated, "name")?;
    call.write(&format!("{}Measure: {title} \n\n", opening(&validated)))?;
    call.invoke("print", args![&table, "digits" => digits]).map(|_| table)
}
