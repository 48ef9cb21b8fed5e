//! Fitting a distribution to a sample by maximum likelihood: MASS's `fitdistr`.

use crate::eval::{Builtin, Call, component};
use crate::linalg::sum::{mean, sum};
use crate::print::text::{Align, justified};
use crate::stats::covariance::variance;
use crate::stats::quantile::{QuantileType, interquartile_range, median};
use crate::value::{Arg, Argument, Matrix, Result, Text, Value, Vector, as_args};
use crate::{args, bail, error};
use nalgebra::{DMatrix, DVector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("fitdistr(x, densfun, start, ...)", fit)
        .inert(&["start"])
        .help("Fits a distribution by maximum likelihood (from MASS).")
        .example("fitdistr(precip, \"gamma\")"),
    Builtin::new(".minus_log_likelihood(par, x, density, fixed)", minus_log_likelihood),
    Builtin::new(".scaled_t(x, m, s, df, log = FALSE)", scaled_t).inert(&["log"]),
    Builtin::new("print.fitdistr(x, digits = getOption(\"digits\"), ...)", print).invisible(),
    Builtin::new("coef.fitdistr(object, ...)", |call| {
        component(&call.value("object")?, "estimate")
    }),
    Builtin::new("vcov.fitdistr(object, ...)", |call| component(&call.value("object")?, "vcov")),
    Builtin::new("logLik.fitdistr(object, REML = FALSE, ...)", log_likelihood)
        .unsupported(&["REML"]),
];

const DENSITIES: [(&str, &str); 14] = [
    ("beta", "dbeta"),
    ("cauchy", "dcauchy"),
    ("chi-squared", "dchisq"),
    ("exponential", "dexp"),
    ("f", "df"),
    ("gamma", "dgamma"),
    ("geometric", "dgeom"),
    ("log-normal", "dlnorm"),
    ("lognormal", "dlnorm"),
    ("logistic", "dlogis"),
    ("negative binomial", "dnbinom"),
    ("normal", "dnorm"),
    ("poisson", "dpois"),
    ("weibull", "dweibull"),
];

fn logarithms(x: &[f64]) -> Vec<f64> {
    x.iter().map(|x| x.ln()).collect()
}

/// Each parameter's name, estimate and variance, where there are formulas for them.
fn closed_form(density: &str, x: &[f64]) -> Option<Vec<(&'static str, f64, f64)>> {
    let (n, m) = (x.len() as f64, mean(x));
    let normal = |x: &[f64], [centre, spread]: [&'static str; 2]| {
        let v = variance(x) * (n - 1.0) / n;
        vec![(centre, mean(x), v / n), (spread, v.sqrt(), v / (2.0 * n))]
    };
    Some(match density {
        "dnorm" => normal(x, ["mean", "sd"]),
        "dlnorm" => normal(&logarithms(x), ["meanlog", "sdlog"]),
        "dpois" => vec![("lambda", m, m / n)],
        "dexp" => vec![("rate", 1.0 / m, 1.0 / (m * m * n))],
        "dgeom" => vec![("prob", 1.0 / (1.0 + m), m / ((1.0 + m).powi(3) * n))],
        _ => return None,
    })
}

/// Rough estimates, from moments or from quartiles. The round numbers are fitted to R's output.
fn starting_values(density: &str, x: &[f64]) -> Option<Vec<(&'static str, f64)>> {
    let (m, v) = (mean(x), variance(x));
    let centre = median(&mut x.to_vec());
    let spread = interquartile_range(&mut x.to_vec(), QuantileType::USUAL) / 2.0;
    Some(match density {
        "dgamma" => vec![("shape", m * m / v), ("rate", m / v)],
        "dweibull" => {
            // The logarithm has the standard deviation π / (√6 shape), and its mean lies Euler's
            // constant over the shape below ln(scale). These rough values of the two were fitted to
            // the start that R reports with `maxit = 0`, since the last digits depend on it.
            let shape = 1.2 / variance(&logarithms(x)).sqrt();
            vec![("shape", shape), ("scale", (mean(&logarithms(x)) + 0.572 / shape).exp())]
        }
        "dnbinom" => vec![("size", if v > m { m * m / (v - m) } else { 100.0 }), ("mu", m)],
        "dcauchy" | "dlogis" => vec![("location", centre), ("scale", spread)],
        ".scaled_t" => vec![("m", centre), ("s", spread), ("df", 10.0)],
        _ => return None,
    })
}

fn scaled_t(call: &mut Call) -> Result<Value> {
    let (x, m, s): (Vector<f64>, f64, f64) = (call.arg("x")?, call.arg("m")?, call.arg("s")?);
    let standard: Value = x.iter().map(|x| (x - m) / s).collect();
    let arguments = args![standard, call.value("df")?, "log" => true];
    Ok(call.invoke("dt", arguments)?.coerce::<f64>()?.iter().map(|ln| ln - s.ln()).collect())
}

fn ln_likelihood(call: &mut Call, density: &Value, x: Value, parts: [Value; 2]) -> Result<f64> {
    let mut arguments = args![x];
    for part in parts {
        arguments.extend(as_args(&call.as_list(&part)?)?);
    }
    let takes_log = matches!(density, Value::Builtin(_))
        || call.invoke("formals", args![density])?.field("log").is_some();
    arguments.extend(takes_log.then(|| Arg::named("log", true)));
    let terms = call.apply(density, arguments)?.coerce::<f64>()?;
    Ok(sum(&if takes_log { terms.into_vec() } else { logarithms(&terms) }))
}

fn minus_log_likelihood(call: &mut Call) -> Result<Value> {
    let (density, x) = (call.function("density")?, call.value("x")?);
    let parts = [call.value("par")?, call.value("fixed")?];
    Ok((-ln_likelihood(call, &density, x, parts)?).into())
}

fn result(estimate: Value, covariance: DMatrix<f64>, rest: [(&str, Value); 2]) -> Value {
    let names = estimate.names();
    let errors: Value = covariance.diagonal().iter().map(|variance| variance.sqrt()).collect();
    let first = [
        ("estimate", estimate),
        ("sd", errors.with_names(names.clone())),
        ("vcov", Matrix::from(covariance).labelled(names.clone(), names).into()),
    ];
    Value::record(first.into_iter().chain(rest)).with_class(&["fitdistr"])
}

fn is_named(arg: &Arg, names: &[&str]) -> bool {
    arg.name.is_some_and(|name| names.contains(&name.name()))
}

fn fit(call: &mut Call) -> Result<Value> {
    let (x, given): (Vector<f64>, _) = (call.arg("x")?, call.value("densfun")?);
    if x.is_empty() || x.iter().any(|x| !x.is_finite()) {
        bail!("'x' must be a non-empty numeric vector, with no missing or infinite values");
    }
    let name = match given.as_str().map(str::to_lowercase) {
        None => "",
        Some(name) if name == "t" => ".scaled_t",
        Some(name) => {
            DENSITIES.iter().find(|known| known.0 == name).map(|known| known.1).ok_or_else(
                || error!("unsupported distribution").hint("give its density function, and start"),
            )?
        }
    };
    let density =
        if name.is_empty() { call.function("densfun")? } else { call.builtin_named(name)? };
    let is_positive = ["dlnorm", "dweibull"].contains(&name);
    if x.iter().any(|&x| is_positive && x <= 0.0 || ["dexp", "dgamma"].contains(&name) && x < 0.0) {
        bail!("need positive values to fit this distribution");
    }
    let (settings, fixed): (Vec<Arg>, Vec<Arg>) = call
        .dots()?
        .into_iter()
        .partition(|arg| is_named(arg, &["lower", "upper", "method", "control"]));
    if let Some(parts) = closed_form(name, &x) {
        if !fixed.is_empty() {
            return Err(error!("a parameter of this distribution cannot be held fixed by name")
                .hint(format!("give its density function, {name}, and start")));
        }
        let estimate = Value::named(parts.iter().map(|&(name, value, _)| (name, value)));
        let variances = DVector::from_iterator(parts.len(), parts.iter().map(|part| part.2));
        let ln =
            ln_likelihood(call, &density, x.clone().into(), [estimate.clone(), Value::list([])])?;
        let rest = [("n", x.len().into()), ("loglik", ln.into())];
        return Ok(result(estimate, DMatrix::from_diagonal(&variances), rest));
    }
    by_search(call, x, name, density, settings, fixed)
}

/// `name` is that of `density` if it is one of ours. `settings` are for `optim`.
fn by_search(
    call: &mut Call,
    x: Vector<f64>,
    name: &str,
    density: Value,
    mut settings: Vec<Arg>,
    fixed: Vec<Arg>,
) -> Result<Value> {
    let start = match (call.optional::<Value>("start")?, starting_values(name, &x)) {
        (Some(start), _) => call.invoke("unlist", args![start])?,
        (None, Some(mut usual)) => {
            usual.retain(|(name, _)| !fixed.iter().any(|arg| is_named(arg, &[name])));
            if name == "dgamma" && settings.is_empty() && fixed.is_empty() {
                let scales = Value::from(vec![1.0, usual[1].1]);
                settings.push(Arg::named("control", Value::record([("parscale", scales)])));
            }
            Value::named(usual)
        }
        (None, None) => bail!("'start' must be a named list"),
    };
    if !settings.iter().any(|arg| is_named(arg, &["method"])) {
        let is_bounded = settings.iter().any(|arg| is_named(arg, &["lower", "upper"]));
        let unbounded = if start.len() > 1 { "BFGS" } else { "Nelder-Mead" };
        settings.push(Arg::named("method", if is_bounded { "L-BFGS-B" } else { unbounded }));
    }
    let fixed: Vec<_> =
        fixed.into_iter().map(|arg| Argument { name: arg.name, value: arg.value }).collect();
    let problem = args![
        start, call.builtin_named(".minus_log_likelihood")?, "hessian" => true,
        "x" => x.clone(), "density" => density, "fixed" => Argument::to_list(&fixed)
    ];
    let best = call.invoke("optim", [problem, settings].concat())?;
    if component::<i32>(&best, "convergence")? > 0 {
        bail!("optimization failed");
    }
    let covariance = call.invoke("solve", args![component::<Value>(&best, "hessian")?])?;
    let rest = [("loglik", (-component::<f64>(&best, "value")?).into()), ("n", x.len().into())];
    Ok(result(component(&best, "par")?, Matrix::of(&covariance)?.view().into_owned(), rest))
}

fn print(call: &mut Call) -> Result<Value> {
    let (x, digits) = (call.value("x")?, call.value("digits")?);
    let estimate: Value = component(&x, "estimate")?;
    let both = call.invoke("c", args![&estimate, component::<Value>(&x, "sd")?])?;
    let cells = call.invoke("format", args![both, "digits" => digits])?.coerce::<Text>()?;
    let (values, errors) = cells.split_at(estimate.len());
    let mut lines = [String::new(), String::new(), String::new()];
    for ((name, value), error) in
        estimate.names().unwrap_or_default().iter().zip(values).zip(errors)
    {
        let padding =
            " ".repeat((value.as_str().len() + 1).saturating_sub(name.as_str().len()) / 2);
        let column = [format!("{name}{padding}"), format!(" {value} "), format!("({error})")];
        let column = justified(&column, Align::Right);
        lines.iter_mut().zip(column).for_each(|(line, cell)| *line += &format!(" {cell}"));
    }
    call.write(&(lines.join("\n") + "\n")).map(|()| x)
}

fn log_likelihood(call: &mut Call) -> Result<Value> {
    let fit = call.value("object")?;
    let part = |name| component::<Value>(&fit, name);
    Ok(part("loglik")?
        .with_attribute("df", part("estimate")?.len())
        .with_attribute("nobs", part("n")?)
        .with_class(&["logLik"]))
}
