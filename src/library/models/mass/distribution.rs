//! Fitting a named distribution to a sample by maximum likelihood.

use crate::eval::{Builtin, Call};
use crate::library::models::estimates::report_digits;
use crate::library::models::glm::summary::figure;
use crate::library::models::likelihood::log_likelihood;
use crate::library::text::format_reals;
use crate::linalg::sum::{mean, sum_by};
use crate::print::table::{Column, Table};
use crate::stats::quantile::quantiles;
use crate::value::{Arg, Matrix, NA_REAL, Result, Value, Vector};
use crate::{args, bail, error};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("fitdistr(x, densfun, start, ...)", fit)
        .help("Fits a distribution, such as \"gamma\", by maximum likelihood (from MASS).")
        .example("fitdistr(cats$Hwt, \"gamma\")"),
    Builtin::new("print.fitdistr(x, digits, ...)", print).invisible(),
    Builtin::new("coef.fitdistr(object, ...)", |call| {
        Ok(call.value("object")?.field("estimate").into())
    }),
    Builtin::new("vcov.fitdistr(object, ...)", |call| {
        Ok(call.value("object")?.field("vcov").into())
    }),
    Builtin::new("logLik.fitdistr(object, ...)", |call| {
        let fit = call.value("object")?;
        let count = fit.field("estimate").map_or(0, Value::len);
        Ok(log_likelihood(figure(&fit, "loglik").into(), fit.field("n"), count))
    }),
];

/// Each distribution with the function that gives its density.
const DENSITIES: [(&str, &str); 15] = [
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
    ("t", "function(x, m, s, df, log) dt((x - m) / s, df, log = TRUE) - log(s)"),
    ("weibull", "dweibull"),
];

type Named = Vec<(&'static str, f64)>;

/// The mean, and the variance with this divisor.
fn moments(x: &[f64], divisor: usize) -> (f64, f64) {
    let centre = mean(x);
    (centre, sum_by(x, |x| (x - centre).powi(2)).value() / divisor as f64)
}

/// The estimates and their standard errors, where those have a formula.
fn solved(name: &str, x: &[f64]) -> Option<(Named, Vec<f64>)> {
    let (n, centre) = (x.len() as f64, mean(x));
    let normal = |x: &[f64], [location, scale]: [&'static str; 2]| {
        let (centre, variance) = moments(x, x.len());
        let errors = vec![(variance / n).sqrt(), (variance / (2.0 * n)).sqrt()];
        (vec![(location, centre), (scale, variance.sqrt())], errors)
    };
    let p = 1.0 / (1.0 + centre);
    Some(match name {
        "normal" => normal(x, ["mean", "sd"]),
        "lognormal" | "log-normal" => {
            normal(&Vec::from_iter(x.iter().map(|x| x.ln())), ["meanlog", "sdlog"])
        }
        "poisson" => (vec![("lambda", centre)], vec![(centre / n).sqrt()]),
        "exponential" => (vec![("rate", centre.recip())], vec![centre.recip() / n.sqrt()]),
        "geometric" => (vec![("prob", p)], vec![p * ((1.0 - p) / n).sqrt()]),
        _ => return None,
    })
}

/// Starting values from moments or quartiles.
fn guessed(name: &str, x: &[f64]) -> Option<Named> {
    let (centre, variance) = moments(x, x.len() - 1);
    let quartiles = quantiles(&mut x.to_vec(), &[0.25, 0.5, 0.75]);
    let (middle, spread) = (quartiles[1], (quartiles[2] - quartiles[0]) / 2.0);
    Some(match name {
        "gamma" => vec![("shape", centre * centre / variance), ("rate", centre / variance)],
        "cauchy" | "logistic" => vec![("location", middle), ("scale", spread)],
        "t" => vec![("m", middle), ("s", spread), ("df", 10.0)],
        "negative binomial" => {
            let size =
                if variance > centre { centre * centre / (variance - centre) } else { 100.0 };
            vec![("size", size), ("mu", centre)]
        }
        "weibull" => {
            let (centre, variance) =
                moments(&Vec::from_iter(x.iter().map(|x| x.ln())), x.len() - 1);
            let shape = 1.2 / variance.sqrt();
            vec![("shape", shape), ("scale", (centre + 0.572 / shape).exp())]
        }
        _ => return None,
    })
}

fn fit(call: &mut Call) -> Result<Value> {
    const SETTINGS: [&str; 4] = ["lower", "upper", "method", "control"];
    let (x, mut density): (Vector<f64>, _) = (call.arg("x")?, call.value("densfun")?);
    if x.is_empty() || x.iter().any(|x| !x.is_finite()) {
        bail!("'x' contains missing or infinite values");
    }
    let name = density.as_str().unwrap_or_default().to_lowercase();
    if !density.is_function() {
        let Some((_, code)) = DENSITIES.iter().find(|(own, _)| *own == name) else {
            bail!("unsupported distribution")
        };
        density = call.session.closure(code, [])?;
    }
    let is_setting = |arg: &Arg| arg.name.is_some_and(|name| SETTINGS.contains(&name.name()));
    let (mut settings, fixed): (Vec<Arg>, Vec<Arg>) =
        call.dots()?.into_iter().partition(is_setting);
    let is_fixed = |name: &str| fixed.iter().any(|arg| arg.name == Some(name.into()));
    let known = Value::record(
        fixed.iter().map(|arg| (arg.name.map_or("", |name| name.name()), arg.value.clone())),
    );
    let code = match name.is_empty() {
        true => "function(at) -sum(log(do.call(density, c(list(x), at, known))))",
        false => "function(at) -sum(do.call(density, c(list(x), at, known, log = TRUE)))",
    };
    let misfit = call
        .session
        .closure(code, [("density", density), ("x", x.clone().into()), ("known", known)])?;
    let (estimate, covariance) = match solved(&name, &x) {
        Some(_) if call.supplied("start") || !fixed.is_empty() => {
            bail!("supplying pars for the {name} distribution is not supported")
        }
        Some((estimates, errors)) => {
            let variances = Vec::from_iter(errors.iter().map(|error| error * error));
            (Value::named(estimates), Matrix::from(DMatrix::from_diagonal(&variances.into())))
        }
        None => {
            let guess = guessed(&name, &x)
                .map(|all| Value::named(all.into_iter().filter(|(name, _)| !is_fixed(name))));
            let given = call
                .optional::<Value>("start")?
                .map(|start| call.invoke("unlist", args![start]))
                .transpose()?;
            let Some(start) = given.or(guess).filter(|start| start.names().is_some()) else {
                bail!("'start' must be a named list")
            };
            let has = |name: &str| settings.iter().any(|arg| arg.name == Some(name.into()));
            let method = match start.len() {
                _ if has("lower") || has("upper") => "L-BFGS-B",
                1 => "Nelder-Mead",
                _ => "BFGS",
            };
            let rate = start.position_of("rate").filter(|_| name == "gamma" && !has("control"));
            let scales = rate.map(|k| {
                let scale = |j| {
                    start.element(j).filter(|_| j == k).and_then(|rate| rate.first()).unwrap_or(1.0)
                };
                Value::record([("parscale", (0..start.len()).map(scale).collect())])
            });
            if !has("method") {
                settings.push(Arg::named("method", method));
            }
            settings.extend(scales.map(|scales| Arg::named("control", scales)));
            let found = call
                .invoke("optim", [args![start, &misfit, "hessian" => true], settings].concat())?;
            if figure(&found, "convergence") != 0.0 {
                return Err(error!("optimization failed")
                    .hint("give start = list(...), or bounds in lower and upper"));
            }
            (
                found.field("par").into(),
                Matrix::of(&call.invoke("solve", args![found.field("hessian")])?)?,
            )
        }
    };
    let errors: Value =
        covariance.view().diagonal().iter().map(|variance| variance.sqrt()).collect();
    let least: f64 = call.apply(&misfit, args![&estimate])?.first().unwrap_or(NA_REAL);
    Ok(Value::record([
        ("estimate", estimate.clone()),
        ("sd", errors.with_names(estimate.names())),
        ("vcov", covariance.labelled(estimate.names(), estimate.names()).into()),
        ("loglik", (-least).into()),
        ("n", x.len().into()),
    ])
    .with_class(&["fitdistr"]))
}

fn print(call: &mut Call) -> Result<Value> {
    let (fit, digits) = (call.value("x")?, report_digits(call, 0)?);
    let [estimates, errors] = ["estimate", "sd"].map(|name| Value::from(fit.field(name)));
    let cells = format_reals(
        &[&estimates.coerce::<f64>()?[..], &errors.coerce::<f64>()?].concat(),
        digits,
        0,
    );
    let (above, below) = cells.split_at(estimates.len());
    let column = |((name, estimate), error): ((&crate::value::Text, &String), &String)| {
        let blanks = (estimate.len() + 1).saturating_sub(name.as_str().len()) / 2;
        Column::right(
            format!("{name}{}", " ".repeat(blanks)),
            vec![format!(" {estimate} "), format!("({error})")],
        )
    };
    let columns =
        estimates.names().unwrap_or_default().iter().zip(above).zip(below).map(column).collect();
    call.write(&Table::new(vec![String::new(); 2], columns).render(&call.style())).map(|()| fit)
}
