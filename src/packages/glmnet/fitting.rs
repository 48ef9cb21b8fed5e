//! A path of penalised fits, as the list that users see, and its printing.

use super::request::{Request, explained};
use super::sparse::sparse;
use crate::eval::{Builtin, Call, component};
use crate::library::models::arguments::refuse_strays;
use crate::library::models::components::as_list;
use crate::library::models::estimates::report_digits;
use crate::library::models::heading::heading_with_gap;
use crate::stats::elastic_net::{self, Family, Path, Shortfall};
use crate::value::rounding::{round, signif};
use crate::value::{Matrix, Result, Text, Value, Vector};
use crate::{args, bail};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "glmnet(x, y, family = \"gaussian\", weights = NULL, offset = NULL, alpha = 1, \
         nlambda = 100, lambda.min.ratio, lambda = NULL, standardize = TRUE, intercept = TRUE, \
         thresh = 1e-07, dfmax = NULL, pmax = NULL, exclude = NULL, penalty.factor, \
         lower.limits = -Inf, upper.limits = Inf, maxit = 1e+05, type.gaussian, type.logistic, \
         standardize.response = FALSE, type.multinomial, relax = FALSE, trace.it = 0, \
         control = list(), ...)",
        glmnet,
    )
    .unsupported(&["relax"])
    .inert(&["standardize.response"])
    .help("Lasso (alpha = 1), ridge (alpha = 0) or elastic-net fits along a path of penalties.")
    .example("glmnet(as.matrix(mtcars[-1]), mtcars$mpg, nlambda = 10)"),
    Builtin::new("print.glmnet(x, digits, ...)", print).invisible(),
    Builtin::new("deviance.glmnet(object, ...)", |call| {
        let fit = call.value("object")?;
        let null: f64 = component(&fit, "nulldev")?;
        let explained: Vector<f64> = component(&fit, "dev.ratio")?;
        Ok(explained.iter().map(|share| (1.0 - share) * null).collect())
    }),
];

pub const CLASSES: [(Family, &str); 4] = [
    (Family::Gaussian, "elnet"),
    (Family::Binomial, "lognet"),
    (Family::Poisson, "fishnet"),
    (Family::Multinomial, "multnet"),
];

fn glmnet(call: &mut Call) -> Result<Value> {
    refuse_strays(call, &[])?;
    let request = Request::read(call)?;
    let path = elastic_net::fit(&request.data(), &request.settings).map_err(explained)?;
    let made_by = call.matched()?.into();
    fit_value(call, &request, &path, made_by)
}

/// "s0", "s1" and so on.
pub fn step_names(count: usize) -> Vector<Text> {
    (0..count).map(|step| format!("s{step}").into()).collect()
}

/// Warns if the path was cut short, and gives R's code for that.
fn shortfall_code(call: &mut Call, path: &Path) -> Result<i32> {
    let step = path.steps.len() as i32 + 1;
    let (code, cause) = match path.shortfall {
        None => return Ok(0),
        Some(Shortfall::TooManyPasses) => (-step, "Convergence was not reached in maxit passes"),
        Some(Shortfall::TooManyVariables) => {
            (-10_000 - step, "Number of nonzero coefficients along the path exceeds pmax")
        }
    };
    if path.steps.is_empty() {
        bail!("{cause} at the first lambda value");
    }
    call.warn(format!("{cause} at lambda value {step}; solutions for larger lambdas returned"))?;
    Ok(code)
}

pub fn fit_value(call: &mut Call, request: &Request, path: &Path, made_by: Value) -> Result<Value> {
    let code = shortfall_code(call, path)?;
    let (family, steps, count) = (request.settings.family, &path.steps, request.x.columns);
    let numbered = || (1..=count).map(|j| format!("V{j}").into()).collect();
    let variables = Some(request.x.column_names().unwrap_or_else(numbered));
    let names = Some(step_names(steps.len()));
    let slopes = |k: usize| {
        let slopes = Matrix::from(path.coefficients(k).remove_row(0));
        sparse(slopes.labelled(variables.clone(), names.clone()).into())
    };
    let mut components = match &request.classes {
        Some(classes) if family == Family::Multinomial => {
            let by_class = |entry: &dyn Fn(&[f64]) -> f64| {
                let entry = |k: usize, step: usize| entry(&steps[step].coefficients[k]);
                let table = Matrix::from(DMatrix::from_fn(classes.len(), steps.len(), entry));
                Value::from(table.labelled(Some(classes.clone()), names.clone()))
            };
            vec![
                ("a0", by_class(&|own| own[0])),
                ("beta", Value::record(classes.iter().cloned().zip((0..).map(slopes)))),
                ("dfmat", by_class(&|own| own[1..].iter().filter(|&&b| b != 0.0).count() as f64)),
            ]
        }
        _ => {
            let intercepts: Value = steps.iter().map(|step| step.coefficients[0][0]).collect();
            vec![("a0", intercepts.with_names(names.clone())), ("beta", slopes(0))]
        }
    };
    components.extend([
        ("df", steps.iter().map(|step| step.variables() as i32).collect()),
        ("dim", vec![count as i32, steps.len() as i32].into()),
        ("lambda", path.lambdas().into()),
        ("dev.ratio", steps.iter().map(|step| step.explained).collect()),
        ("nulldev", path.null_deviance.into()),
        ("npasses", path.passes.into()),
        ("jerr", code.into()),
        ("offset", request.offset.is_some().into()),
        ("classnames", request.classes.clone().into()),
        ("grouped", (family == Family::Multinomial).then_some(false).into()),
        ("call", made_by),
        ("nobs", request.x.rows.into()),
    ]);
    let own = CLASSES.iter().filter(|(of, _)| *of == family).map(|(_, class)| *class);
    Ok(as_list(components).with_class(&own.chain(["glmnet"]).collect::<Vec<_>>()))
}

/// The call that opens a report.
pub fn opening(fit: &Value) -> String {
    let lines: Vec<String> = heading_with_gap(fit, "  ").lines().map(String::from).collect();
    format!("\n{} \n\n", lines.join(" "))
}

fn print(call: &mut Call) -> Result<Value> {
    let (fit, digits) = (call.value("x")?, report_digits(call, 3)?);
    let column = |name: &str, shown: &dyn Fn(f64) -> f64| -> Result<Value> {
        Ok(component::<Vector<f64>>(&fit, name)?.iter().map(|&x| shown(x)).collect())
    };
    let columns = args![
        "Df" => fit.field("df"),
        "%Dev" => column("dev.ratio", &|share| round(100.0 * share, 2.0))?,
        "Lambda" => column("lambda", &|lambda| signif(lambda, digits as f64))?,
        "check.names" => false,
        "row.names" => Vector::<Text>::counting(component::<Value>(&fit, "df")?.len())
    ];
    let table = call.invoke("data.frame", columns)?.with_class(&["anova", "data.frame"]);
    call.write(&opening(&fit))?;
    call.print(&table).map(|()| table)
}
