//! An ARMA process with known coefficients: draws from it, and its correlations.

use super::clock::Clock;
use crate::eval::{Builtin, Call, converted};
use crate::stats::serial::arma::{Arma, lag_polynomial, lag_roots};
use crate::stats::serial::autoregression::{from_partials, partial_autocorrelations, to_partials};
use crate::stats::serial::filter::{moving_sums, recursion, undone};
use crate::system::memory::{filled, room_for};
use crate::value::{Kind, Matrix, Result, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "arima.sim(model, n, rand.gen = rnorm, innov, n.start = NA, start.innov, ...)",
        simulate,
    )
    .lazy()
    .inert(&["rand.gen", "..."])
    .help("Draws a series from an ARIMA process.")
    .example("arima.sim(list(ar = 0.7), n = 10, sd = 2)"),
    Builtin::new("ARMAacf(ar = numeric(), ma = numeric(), lag.max, pacf = FALSE)", correlations)
        .help("The autocorrelations of an ARMA process, or its partial ones.")
        .example("ARMAacf(ar = 0.5, ma = 0.3, lag.max = 4)"),
    Builtin::new("ARMAtoMA(ar = numeric(), ma = numeric(), lag.max)", |call| {
        let (process, lags) = (process(call)?, longest_lag(call)?.unwrap_or(0));
        if lags == 0 {
            bail!("invalid value of lag.max");
        }
        Ok(process.responses(lags + 1).split_off(1).into())
    })
    .help("The effect of one error on an ARMA process, at each later time.")
    .example("ARMAtoMA(ar = 0.5, ma = 0.3, lag.max = 4)"),
    Builtin::new("acf2AR(acf)", autoregressions)
        .help("The autoregression of each order that has these autocorrelations.")
        .example("acf2AR(ARMAacf(c(0.6, 0.3)))"),
];

fn process(call: &mut Call) -> Result<Arma> {
    let mut part = |name| call.arg::<Vector<f64>>(name).map(Vector::into_vec);
    let process = Arma { ar: part("ar")?, ma: part("ma")? };
    room_for::<f64>(process.ar.len().pow(2))?;
    Ok(process)
}

fn longest_lag(call: &mut Call) -> Result<Option<usize>> {
    let lags = call.optional("lag.max")?;
    room_for::<[f64; 4]>(lags.unwrap_or(0))?;
    Ok(lags)
}

fn correlations(call: &mut Call) -> Result<Value> {
    let process = process(call)?;
    if process.ar.is_empty() && process.ma.is_empty() {
        bail!("empty model supplied");
    }
    let lags = longest_lag(call)?.unwrap_or(process.state_size());
    let Some(covariances) = process.autocovariances(lags + 1) else {
        bail!("'ar' part of model is not stationary");
    };
    let correlations: Vec<f64> = covariances.iter().map(|c| c / covariances[0]).collect();
    Ok(if call.arg("pacf")? {
        partial_autocorrelations(&correlations).into()
    } else {
        Value::named(correlations.into_iter().enumerate().map(|(lag, r)| (lag.to_string(), r)))
    })
}

fn autoregressions(call: &mut Call) -> Result<Value> {
    let given: Vector<f64> = call.arg("acf")?;
    if given.len() < 2 {
        bail!("'acf' must be of length two or more");
    }
    let partials =
        partial_autocorrelations(&given.iter().map(|r| r / given[0]).collect::<Vec<_>>());
    let most = partials.len();
    let mut table = filled(most * most, 0.0)?;
    for row in 0..most {
        for (column, weight) in from_partials(&partials[..=row]).into_iter().enumerate() {
            table[column * most + row] = weight;
        }
    }
    let rows = (1..=most).map(|order| format!("ar({order})").into()).collect();
    Ok(Matrix::new(table, most, most).labelled(Some(rows), Some(Vector::counting(most))).into())
}

/// The process of `model`, and how many times it is summed.
fn simulated_process(call: &mut Call) -> Result<(Arma, usize)> {
    let model = call.value("model")?;
    if model.kind() != Kind::List {
        return Err(error!("'model' must be list").hint("write it as in list(ar = 0.5, ma = 0.3)"));
    }
    let part =
        |name| converted::<Vector<f64>>(model.field(name).into(), name).map(Vector::into_vec);
    let process = Arma { ar: part("ar")?, ma: part("ma")? };
    if to_partials(&process.ar).is_none() {
        bail!("'ar' part of model is not stationary");
    }
    match part("order")?[..] {
        [] => Ok((process, 0)),
        [p, ..] if p != process.ar.len() as f64 => {
            bail!("inconsistent specification of 'ar' order")
        }
        [_, _, q] if q != process.ma.len() as f64 => {
            bail!("inconsistent specification of 'ma' order")
        }
        [_, d, _] if (0.0..=1e3).contains(&d) && d.fract() == 0.0 => Ok((process, d as usize)),
        _ => bail!("'model$order' must be three counts"),
    }
}

/// The first `count` of the errors that were given as `name`, or else drawn.
fn errors(call: &mut Call, name: &str, count: usize) -> Result<Vec<f64>> {
    let errors = match call.optional::<Vector<f64>>(name)? {
        Some(given) => given,
        None => {
            let (generator, arguments) =
                (call.function("rand.gen")?, [args![count as f64], call.dots()?].concat());
            converted(call.apply(&generator, arguments)?, name)?
        }
    };
    errors
        .get(..count)
        .map(<[f64]>::to_vec)
        .ok_or_else(|| error!("'{name}' is too short: need {count} points"))
}

fn simulate(call: &mut Call) -> Result<Value> {
    let ((process, sums), n) = (simulated_process(call)?, call.arg::<usize>("n")?);
    if n == 0 {
        bail!("'n' must be strictly positive");
    }
    // By default the start has faded by a factor of e^6, as in the number of draws that R makes.
    let roots = lag_roots(&process.ar, -1.0).unwrap_or_default();
    let fading = 6.0 / roots.iter().map(|root| root.norm()).fold(f64::INFINITY, f64::min).ln();
    let (least, given) = (process.ar.len() + process.ma.len(), call.arg::<f64>("n.start")?);
    let warm_up =
        if given.is_nan() { least.saturating_add(fading.ceil() as usize) } else { given as usize };
    if warm_up < least {
        bail!("burn-in 'n.start' must be as long as 'ar + ma'");
    }
    let errors = [errors(call, "start.innov", warm_up)?, errors(call, "innov", n)?].concat();
    let averaged = moving_sums(&errors, &lag_polynomial(&process.ma, 1, 1.0), 0, false, 0.0);
    let series = undone(&recursion(&averaged, &process.ar, &[])[warm_up..], 1, &vec![0.0; sums]);
    Ok(Clock::new(1.0, series.len(), 1.0).stamp(series))
}
