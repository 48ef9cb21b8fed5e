//! `ar`: an autoregression whose order is chosen by AIC.

use super::autocorrelation::{by_lag, centred};
use super::clock::{Clock, complete, single_series};
use super::forecasts::{forecasts, steps_ahead};
use super::vector_autoregression;
use crate::eval::{Builtin, Call, component};
use crate::library::models::heading::call_text;
use crate::stats::missing::present;
use crate::stats::serial::arma::Arma;
use crate::stats::serial::autoregression::{burg, from_partials, partial_autocorrelations};
use crate::stats::serial::filter::recursion;
use crate::system::memory::room_for;
use crate::value::number::spell;
use crate::value::{Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "ar(x, aic = TRUE, order.max = NULL, method = c(\"yule-walker\", \"burg\", \"ols\", \
         \"mle\", \"yw\"), na.action = na.fail, series, demean = TRUE, intercept = demean)",
        |call| {
            let method = match call.choice("method")? {
                "burg" => Method::Burg,
                "ols" => Method::LeastSquares,
                "mle" => Method::Likelihood,
                _ => Method::YuleWalker,
            };
            fit(call, method)
        },
    )
    .inert(&["na.action"])
    .help("Fits an autoregression, of the order that AIC prefers.")
    .example("ar(lh)"),
    Builtin::new(
        "ar.yw(x, aic = TRUE, order.max = NULL, na.action = na.fail, demean = TRUE, series = NULL)",
        |call| fit(call, Method::YuleWalker),
    )
    .inert(&["na.action"])
    .help("Fits an autoregression by matching the autocorrelations.")
    .example("ar.yw(lh, aic = FALSE, order.max = 1)"),
    Builtin::new(
        "ar.burg(x, aic = TRUE, order.max = NULL, na.action = na.fail, demean = TRUE, \
         series = NULL, var.method = 1L)",
        |call| fit(call, Method::Burg),
    )
    .inert(&["na.action"])
    .unsupported(&["var.method"])
    .help("Fits an autoregression by Burg's method.")
    .example("ar.burg(lh)"),
    Builtin::new(
        "ar.ols(x, aic = TRUE, order.max = NULL, na.action = na.fail, demean = TRUE, \
         intercept = demean, series = NULL)",
        |call| fit(call, Method::LeastSquares),
    )
    .inert(&["na.action"])
    .help("Fits an autoregression by least squares.")
    .example("ar.ols(lh)"),
    Builtin::new(
        "ar.mle(x, aic = TRUE, order.max = NULL, na.action = na.fail, demean = TRUE, \
         series = NULL)",
        |call| fit(call, Method::Likelihood),
    )
    .inert(&["na.action"])
    .help("Fits an autoregression by maximum likelihood.")
    .example("ar.mle(lh, order.max = 3)"),
    Builtin::new("print.ar(x, digits = max(3L, getOption(\"digits\") - 3L), ...)", print)
        .invisible(),
    Builtin::new("predict.ar(object, newdata, n.ahead = 1L, se.fit = TRUE, ...)", predict),
];

#[derive(Clone, Copy, PartialEq)]
enum Method {
    YuleWalker,
    Burg,
    LeastSquares,
    Likelihood,
}

/// The fit of one order, to a series that has been centred.
#[derive(Default)]
struct Candidate {
    weights: Vec<f64>,
    variance: f64,
    /// Minus twice the log likelihood, less a constant.
    deviance: f64,
    /// How far the process's mean is from the centre.
    shift: f64,
    intercept: Option<f64>,
    /// Least squares gives these: of the intercept if there is one, and of the weights.
    standard_errors: Vec<f64>,
}

impl Candidate {
    fn new(weights: Vec<f64>, variance: f64, length: usize) -> Self {
        Self { weights, variance, deviance: length as f64 * variance.ln(), ..Self::default() }
    }

    fn by_partials(partials: &[f64], total: f64, length: usize) -> Self {
        let variance =
            partials.iter().fold(total, |left, partial| left * (1.0 - partial * partial));
        Self::new(from_partials(partials), variance, length)
    }

    /// `None` if the lags are collinear.
    fn by_least_squares(call: &mut Call, x: &[f64], order: usize) -> Result<Option<Self>> {
        let (rows, ones) = (x.len() - order, usize::from(call.arg::<bool>("intercept")?));
        room_for::<f64>(rows * (ones + order))?;
        let lagged = |i, j| if j < ones { 1.0 } else { x[i + order + ones - j - 1] };
        let design = Matrix::from(DMatrix::from_fn(rows, ones + order, lagged));
        let fit = call.invoke("lm.fit", args![design, x[order..].to_vec()])?;
        if component::<usize>(&fit, "rank")? < ones + order {
            return Ok(None);
        }
        let estimates: Vector<f64> = component(&fit, "coefficients")?;
        let squares: f64 = component::<Vector<f64>>(&fit, "residuals")?.iter().map(|e| e * e).sum();
        let mut candidate = Self::new(estimates[ones..].to_vec(), squares / rows as f64, x.len());
        candidate.intercept = estimates[..ones].first().copied();
        if let Some(triangle) = fit.field("qr").and_then(|qr| qr.field("qr")) {
            let unscaled = Matrix::of(&call.invoke("chol2inv", args![triangle])?)?;
            let error = |j| (candidate.variance * unscaled.at(j, j)).sqrt();
            candidate.standard_errors = (0..unscaled.rows).map(error).collect();
        }
        Ok(Some(candidate))
    }

    fn by_likelihood(call: &mut Call, x: &[f64], order: usize) -> Result<Self> {
        let orders = vec![order as f64, 0.0, 0.0];
        let arguments = args![x.to_vec(), orders, "include.mean" => call.value("demean")?];
        let fit = call.invoke("arima", arguments)?;
        let estimates: Vector<f64> = component(&fit, "coef")?;
        Ok(Self {
            weights: estimates[..order].to_vec(),
            variance: component(&fit, "sigma2")?,
            deviance: -2.0 * component::<f64>(&fit, "loglik")?,
            shift: estimates.get(order).copied().unwrap_or(0.0),
            ..Self::default()
        })
    }

    fn residuals(&self, x: &[f64]) -> Vec<f64> {
        let x: Vec<f64> = x.iter().map(|x| x - self.shift).collect();
        let (process, order) =
            (Arma { ar: self.weights.clone(), ma: Vec::new() }, self.weights.len());
        let errors = process.conditional_errors(&x, order).into_iter().enumerate();
        errors
            .map(
                |(t, error)| {
                    if t < order { NA_REAL } else { error - self.intercept.unwrap_or(0.0) }
                },
            )
            .collect()
    }
}

fn fit(call: &mut Call, method: Method) -> Result<Value> {
    if method == Method::LeastSquares && call.value("x")?.column_count() > 1 {
        return vector_autoregression::fit(call);
    }
    let (x, clock) = single_series(call, "x")?;
    let ((x, centre), known) = (centred(call, &x)?, present(&x).len());
    let usual = if method == Method::Likelihood { 12.0 } else { 10.0 * (known as f64).log10() };
    let most = call.optional("order.max")?.unwrap_or((usual as usize).min(known.saturating_sub(1)));
    if most >= known {
        bail!("'order.max' must be < 'n.obs'");
    } else if known < x.len() && method != Method::YuleWalker {
        bail!("NAs in 'x'");
    }
    let covariances = by_lag(&x, &x, most, false)?;
    if !covariances[0].is_finite() || covariances[0] == 0.0 {
        bail!("zero-variance series");
    }
    let partials = match method {
        Method::YuleWalker => Some(partial_autocorrelations(
            &covariances.iter().map(|c| c / covariances[0]).collect::<Vec<_>>(),
        )),
        Method::Burg => Some(burg(&x, most)),
        _ => None,
    };
    let chooses: bool = call.arg("aic")?;
    let mut candidates = Vec::new();
    for order in if chooses || partials.is_some() { 0 } else { most }..=most {
        candidates.extend(match &partials {
            Some(partials) => {
                Some(Candidate::by_partials(&partials[..order], covariances[0], known))
            }
            None if method == Method::Likelihood => {
                Some(Candidate::by_likelihood(call, &x, order)?)
            }
            None => Candidate::by_least_squares(call, &x, order)?,
        });
    }
    let aic = |candidate: &Candidate| candidate.deviance + 2.0 * candidate.weights.len() as f64;
    let Some(best) = candidates.iter().min_by(|a, b| aic(a).total_cmp(&aic(b))) else {
        bail!("the lags of 'x' are collinear, so 'order.max' must be lower");
    };
    let excess = Value::named(
        candidates.iter().map(|it| (it.weights.len().to_string(), aic(it) - aic(best))),
    );
    let chosen = candidates.last().filter(|_| !chooses).unwrap_or(best);
    let order = chosen.weights.len();
    let unbiasing =
        if method == Method::YuleWalker { known as f64 / (known - order - 1) as f64 } else { 1.0 };
    let variance = chosen.variance * unbiasing;

    let weights = Value::from(chosen.weights.clone());
    let mut fields = vec![
        ("order", order.into()),
        (
            "ar",
            if method == Method::LeastSquares { weights.with_dim(&[order, 1, 1]) } else { weights },
        ),
        ("var.pred", variance.into()),
        ("x.mean", (centre + chosen.shift).into()),
    ];
    if method == Method::LeastSquares {
        fields.push(("x.intercept", chosen.intercept.into()));
    }
    let residuals = chosen.residuals(&x);
    let name = match method {
        Method::YuleWalker => "Yule-Walker",
        Method::Burg => "Burg",
        Method::LeastSquares => "Unconstrained LS",
        Method::Likelihood => "MLE",
    };
    fields.extend([
        ("aic", excess),
        ("n.used", x.len().into()),
        ("n.obs", known.into()),
        ("order.max", (most as f64).into()),
        (
            "partialacf",
            partials.map(|partials| Value::from(partials).with_dim(&[most, 1, 1])).into(),
        ),
        (
            "resid",
            if call.value("x")?.inherits("ts") { clock.stamp(residuals) } else { residuals.into() },
        ),
        ("method", name.into()),
        ("series", call.optional::<String>("series")?.unwrap_or_else(|| call.deparsed("x")).into()),
        ("frequency", clock.frequency.into()),
        ("call", call.matched()?.into()),
    ]);
    if method == Method::LeastSquares {
        let (of_intercept, of_weights) =
            chosen.standard_errors.split_at(chosen.standard_errors.len() - order);
        let of_intercept = of_intercept.first().copied().unwrap_or(0.0);
        fields.push((
            "asy.se.coef",
            Value::record([("x.mean", of_intercept.into()), ("ar", of_weights.to_vec().into())]),
        ));
    } else if order > 0 {
        let inverse =
            DMatrix::from_fn(order, order, |i, j| covariances[i.abs_diff(j)]).try_inverse();
        fields.push((
            "asy.var.coef",
            inverse.map(|it| Matrix::from(it * (variance / known as f64))).into(),
        ));
    }
    Ok(Value::record(fields).with_class(&["ar"]))
}

fn print(call: &mut Call) -> Result<Value> {
    let (x, digits) = (call.value("x")?, call.digits()?.unwrap_or(4));
    let weights: Vector<f64> = component(&x, "ar")?;
    call.write(&format!("\nCall:\n{}\n\n", call_text(&x).replace('\n', "")))?;
    if x.field("var.pred").is_some_and(|variance| variance.len() > 1) {
        return vector_autoregression::print_coefficients(call, &x, digits).map(|()| x);
    }
    if !weights.is_empty() {
        call.write("Coefficients:\n")?;
        let rounded = call.invoke("round", args![weights.to_vec(), digits])?;
        let named = rounded.with_names(Some(Vector::<Text>::counting(weights.len())));
        call.invoke("print", args![named, "print.gap" => 2])?;
    }
    if let Ok(intercept) = component::<f64>(&x, "x.intercept") {
        let error: f64 = component(&component(&x, "asy.se.coef")?, "x.mean")?;
        call.write(&format!(
            "\nIntercept: {} ({}) \n",
            spell(intercept, digits),
            spell(error, digits)
        ))?;
    }
    let variance = spell(component(&x, "var.pred")?, digits);
    call.write(&format!("\nOrder selected {}  sigma^2 estimated as  {variance}\n", weights.len()))?;
    Ok(x)
}

fn predict(call: &mut Call) -> Result<Value> {
    let (fit, steps) = (call.value("object")?, steps_ahead(call)?);
    let past = match call.optional::<Value>("newdata")? {
        Some(given) => given,
        None => call.eval(&Value::parse(&component::<String>(&fit, "series")?)?)?,
    };
    let past = complete(call, past, "newdata")?;
    let (weights, centre): (Vector<f64>, f64) =
        (component(&fit, "ar")?, component(&fit, "x.mean")?);
    if past.column_count() > 1 || past.len() < weights.len() {
        bail!("'newdata' must be one series, with at least {} values", weights.len());
    }
    let latest: Vec<f64> =
        past.coerce::<f64>()?.iter().rev().take(weights.len()).map(|x| x - centre).collect();
    let drive = vec![component(&fit, "x.intercept").unwrap_or(0.0); steps];
    let means = recursion(&drive, &weights, &latest).iter().map(|x| x + centre).collect();
    let (unit, mut total) = (component::<f64>(&fit, "var.pred")?, 0.0);
    let mut variances = Arma { ar: weights.to_vec(), ma: Vec::new() }.responses(steps);
    for response in &mut variances {
        total += unit * response.powi(2);
        *response = total;
    }
    forecasts(call, Clock::of(&past)?, means, &variances)
}
