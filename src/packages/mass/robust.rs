//! M-estimates of a regression, by reweighted least squares (Huber, 1981).

use super::matrix_form::Given;
use super::resistant::{CUTOFF, search, trimmed};
use crate::eval::{Builtin, Call, FromValue, component};
use crate::library::models::components::{as_list, labels};
use crate::library::models::estimates::report_digits;
use crate::library::models::heading::{heading, heading_with_gap};
use crate::library::models::lm::fit::LinearFit;
use crate::library::models::lm::regression::Regression;
use crate::library::models::lm::summary::Estimates;
use crate::library::models::lm::summary_printing::{five_numbers, omissions};
use crate::linalg::least_squares::TOLERANCE;
use crate::linalg::sum::{dot, mean, sum_by, sum_pairs};
use crate::print::Style;
use crate::stats::distributions::{Distribution, Normal, Tail};
use crate::stats::quantile::median;
use crate::stats::resistant::{Criterion, Resistant};
use crate::value::rounding::signif;
use crate::value::{
    Arg, Argument, Definition, Formals, Language, Matrix, Result, Value, Vector, number, subset,
};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "rlm(formula, data, weights, ..., subset, na.action, method = c(\"M\", \"MM\"), \
         wt.method = c(\"inv.var\", \"case\"), model = TRUE, contrasts = NULL, init = \"ls\", \
         psi = psi.huber, scale.est = c(\"MAD\", \"Huber\", \"proposal 2\"), k2 = 1.345, \
         maxit = 20, acc = 1e-04, x, y)",
        rlm,
    )
    .lazy()
    .unsupported(&["wt.method"])
    .dispatching()
    .inert(&["na.action", "model", "contrasts", "psi"])
    .help("A regression that gives less weight to large residuals (from MASS).")
    .example("rlm(stack.loss ~ ., stackloss)"),
    Builtin::new(
        "summary.rlm(object, method = c(\"XtX\", \"XtWX\"), correlation = FALSE, ...)",
        summary,
    )
    .unsupported(&["method", "correlation"]),
    Builtin::new("vcov.rlm(object, ...)", vcov),
    Builtin::new("predict.rlm(object, ...)", predict),
    Builtin::new("print.rlm(x, ...)", print_fit).invisible(),
    Builtin::new("print.summary.rlm(x, digits, ...)", print_summary)
        .invisible()
        .unsupported(&["..."]),
];

/// The median size of a standard normal, to the digits of the scale that R's `rlm` reports.
const MEDIAN_SIZE: f64 = 0.6745;
/// Its reciprocal, to the digits on the help page of `mad`.
const MAD_FACTOR: f64 = 1.4826;

/// The `psi` argument, with the tuning constants that `...` took.
fn tuned_psi(call: &mut Call) -> Result<Value> {
    let psi = match call.choice("method")? {
        "MM" => call.builtin_named("psi.bisquare")?,
        _ => call.function("psi")?,
    };
    let tuning: Vec<Argument> =
        call.dots()?.into_iter().map(|arg| Argument { name: arg.name, value: arg.value }).collect();
    if tuning.is_empty() {
        return Ok(psi);
    }
    let passed = vec![
        Argument::positional(Value::symbol("u")),
        Argument::named("deriv", Value::symbol("deriv")),
    ];
    let formals = Formals::new([("u".into(), Value::Missing), ("deriv".into(), 0.0.into())]);
    Ok(Definition::new(formals, Language::new(psi, [passed, tuning].concat()).into())
        .close_over(&call.namespace()))
}

fn psi_at(
    call: &mut Call,
    psi: &Value,
    residuals: &[f64],
    scale: f64,
    settings: Vec<Arg>,
) -> Result<Vector<f64>> {
    let u: Value = residuals.iter().map(|residual| residual / scale).collect();
    match call.apply(psi, [args![u], settings].concat())?.into_vector::<f64>()? {
        values if values.len() == residuals.len() && values.iter().all(|x| x.is_finite()) => {
            Ok(values)
        }
        _ => bail!("'psi' must give a number for each residual"),
    }
}

fn reweighted(call: &mut Call, problem: &Regression, weights: Vector<f64>) -> Result<LinearFit> {
    let Regression { matrix, responses, offset, .. } = problem;
    let problem = Regression {
        matrix: matrix.clone(),
        responses: responses.clone(),
        offset: offset.clone(),
        weights: Some(weights),
        tolerance: TOLERANCE,
        singular_ok: false,
    };
    LinearFit::from_value(&as_list(problem.fit(call)?))
        .filter(|fit| fit.residuals.columns == 1)
        .ok_or_else(|| error!("rlm needs one response"))
}

/// The weighted residuals of a first fit other than least squares, and for an MM-estimate the
/// scale, which then stays fixed.
fn first_fit(
    call: &mut Call,
    problem: &Regression,
    prior: &[f64],
) -> Result<Option<(Vec<f64>, Option<f64>)>> {
    let (init, is_mm) = (call.value("init")?, call.choice("method")? == "MM");
    if !is_mm && init.as_str() == Some("ls") {
        return Ok(None);
    }
    let x = problem.matrix.design().to_matrix()?.map_with_location(|i, _, x| x * prior[i].sqrt());
    let y: Vec<f64> =
        problem.adjusted()?.column(0).iter().zip(prior).map(|(y, w)| y * w.sqrt()).collect();
    let criterion = if is_mm { Criterion::Scale(CUTOFF) } else { trimmed(x.nrows(), x.ncols()) };
    let resistant = Resistant { x: x.as_view(), y: &y, criterion, adjust: false };
    let (coefficients, scale) = if is_mm || init.as_str() == Some("lts") {
        let samples = if is_mm { "best".into() } else { 200.0.into() };
        let (coefficients, scales) =
            resistant.finish(&search(call, &resistant, x.ncols(), &samples)?.0);
        (coefficients, is_mm.then(|| scales[0]))
    } else {
        let given = if init.is_atomic() { init } else { subset::member(&init, "coef".into())? };
        if !given.is_numeric() || given.len() != x.ncols() {
            bail!("'init' must be \"ls\", \"lts\", a fit, or a number for each coefficient");
        }
        (given.into_vector::<f64>()?.to_vec().into(), None)
    };
    Ok(Some((resistant.residuals(&coefficients), scale)))
}

/// The variance of a standard normal that is clipped at ±k.
fn clipped_variance(k: f64) -> f64 {
    let normal = Normal { mean: 0.0, sd: 1.0 };
    let outside = 2.0 * normal.probability(k, Tail::UPPER);
    1.0 - outside + k * k * outside - 2.0 * k * normal.density(k)
}

fn median_size(residuals: &[f64]) -> f64 {
    median(&mut Vec::from_iter(residuals.iter().map(|r| r.abs())))
}

fn relative_change(old: &[f64], new: &[f64]) -> f64 {
    (sum_pairs(old, new, |a, b| (a - b).powi(2)).value() / dot(old, old).max(f64::MIN_POSITIVE))
        .sqrt()
}

fn rlm(call: &mut Call) -> Result<Value> {
    let (given, psi) = (Given::of(call, false)?, tuned_psi(call)?);
    let problem = &given.regression;
    let prior = problem.weights.clone().unwrap_or_else(|| vec![1.0; problem.matrix.rows()].into());
    let (k, most, accuracy): (f64, usize, f64) =
        (call.arg("k2")?, call.arg("maxit")?, call.arg("acc")?);
    let by_median = call.choice("scale.est")? == "MAD";
    let weighted = |fit: &LinearFit| -> Vec<f64> {
        fit.residuals.column(0).iter().zip(&prior).map(|(r, w)| r * w.sqrt()).collect()
    };

    let mut fit = reweighted(call, problem, prior.clone())?;
    let (df, first) = (fit.residual_df, first_fit(call, problem, &prior)?);
    let (mut residuals, fixed_scale) = first.unwrap_or_else(|| (weighted(&fit), None));
    let (mut scale, mut weights, mut changes) =
        (MAD_FACTOR * median_size(&residuals), Vector::from(vec![1.0; prior.len()]), Vec::new());
    let mut converged = false;
    while !converged && changes.len() < most {
        scale = match fixed_scale {
            Some(fixed) => fixed,
            None if by_median => median_size(&residuals) / MEDIAN_SIZE,
            None => (sum_by(&residuals, |r| (r * r).min((k * scale).powi(2))).value()
                / (df * clipped_variance(k)))
            .sqrt(),
        };
        converged = scale == 0.0;
        if !converged {
            weights = psi_at(call, &psi, &residuals, scale, Vec::new())?;
            fit = reweighted(
                call,
                problem,
                weights.iter().zip(&prior).map(|(w, prior)| w * prior).collect(),
            )?;
            let old = std::mem::replace(&mut residuals, weighted(&fit));
            let change = relative_change(&old, &residuals);
            changes.push(change);
            converged = change <= accuracy;
        }
    }
    if !converged {
        call.warn(format!("'rlm' failed to converge in {most} steps"))?;
    }
    let mut components =
        ["coefficients", "residuals", "effects", "rank", "fitted.values", "assign", "qr"]
            .map(|name| (name, fit.field(name)))
            .to_vec();
    components.insert(2, ("wresid", Value::from(residuals).with_names(fit.residuals.row_names())));
    components.extend([
        ("df.residual", Value::NA),
        ("w", weights.into()),
        ("s", scale.into()),
        ("psi", psi),
        ("k2", k.into()),
        ("weights", prior.into()),
        ("conv", changes.into()),
        ("converged", converged.into()),
        ("x", problem.matrix.to_value()?),
    ]);
    components.extend(given.origin(call)?);
    let mut fit = as_list(components);
    if let Some(made_by) = fit.field("call").and_then(Value::as_language) {
        fit.set_field("call", with_settings_as_written(call, made_by))?;
    }
    Ok(fit.with_class(&["rlm", "lm"]))
}

/// In MASS the settings of the iteration pass through `...`, so a call keeps their order.
fn with_settings_as_written(call: &Call, made_by: &Language) -> Language {
    let place = |argument: &Argument| match argument.name.map_or("", |name| name.name()) {
        "formula" | "data" | "x" | "y" | "weights" => (0, None),
        "subset" | "na.action" | "method" | "model" | "contrasts" => (2, None),
        _ => (1, call.all_args().iter().position(|arg| arg.name == argument.name)),
    };
    let mut arguments = made_by.arguments.clone();
    arguments.sort_by_key(place);
    Language::new(made_by.function.clone(), arguments)
}

/// The fit with the decomposition of its design before reweighting, which gives its variances.
fn unweighted(call: &mut Call) -> Result<LinearFit> {
    let mut fit = LinearFit::single(call, "object")?;
    let given = args![fit.field("x"), fit.field("residuals"), fit.field("weights")];
    let plain = call.invoke("lm.wfit", given)?;
    fit.value.set_field("qr", plain.field("qr"))?;
    Ok(fit)
}

fn predict(call: &mut Call) -> Result<Value> {
    let fit = unweighted(call)?;
    let given = call.raw_dots().cloned().collect();
    call.invoke("predict.lm", [args![&fit.value, "scale" => fit.field("s")], given].concat())
}

/// Huber's estimate of the factor that scales (X'X)⁻¹.
fn variance(call: &mut Call, fit: &LinearFit) -> Result<f64> {
    let (residuals, scale, psi) = (
        fit.field("wresid").into_vector::<f64>()?,
        component::<f64>(&fit.value, "s")?,
        fit.field("psi"),
    );
    let weights = psi_at(call, &psi, &residuals, scale, Vec::new())?;
    let slopes = psi_at(call, &psi, &residuals, scale, args!["deriv" => 1.0])?;
    let (n, p, slope) = (residuals.len() as f64, fit.rank as f64, mean(&slopes));
    let correction =
        1.0 + p / n * sum_by(&slopes, |x| (x / slope - 1.0).powi(2)).value() / (n - 1.0);
    Ok(sum_pairs(&residuals, &weights, |r, w| (r * w).powi(2)).value() / (n - p)
        * (correction / slope).powi(2))
}

fn vcov(call: &mut Call) -> Result<Value> {
    let fit = unweighted(call)?;
    let unscaled = Estimates::of(&fit, 0)?.covariance;
    Ok(Matrix::from(unscaled.view() * variance(call, &fit)?)
        .with_dimnames(unscaled.dimnames)
        .into())
}

fn summary(call: &mut Call) -> Result<Value> {
    let fit = unweighted(call)?;
    let (estimates, variance, p) = (Estimates::of(&fit, 0)?, variance(call, &fit)?, fit.rank);
    let headers = labels(&["Value", "Std. Error", "t value"]);
    let table = Matrix::of(&estimates.table(variance, None))?;
    let table =
        Matrix::new(table.elements()[..3 * p].to_vec(), p, 3).labelled(table.row_names(), headers);
    let components = vec![
        ("call", fit.field("call")),
        ("na.action", fit.field("na.action")),
        ("residuals", fit.field("wresid")),
        ("coefficients", table.into()),
        ("sigma", fit.field("s")),
        ("stddev", variance.sqrt().into()),
        ("df", vec![p as i32, fit.residuals.rows as i32 - p as i32, p as i32].into()),
        ("r.squared", Value::NA),
        ("cov.unscaled", estimates.covariance.into()),
        ("terms", fit.field("terms")),
    ];
    Ok(as_list(components).with_class(&["summary.rlm"]))
}

fn print_fit(call: &mut Call) -> Result<Value> {
    let fit = LinearFit::single(call, "x")?;
    let progress = match (fit.field("converged").is_true(), fit.field("conv").len()) {
        (true, steps) => format!("Converged in {steps} iterations"),
        (false, steps) => format!("Ran {steps} iterations without convergence"),
    };
    call.write(&format!("{}{progress}\n\nCoefficients:\n", heading(&fit.value)))?;
    let args = [args![fit.field("coefficients")], call.dots()?].concat();
    call.invoke("print", args)?;
    let (n, scale) =
        (fit.residuals.rows, number::spell(signif(component::<f64>(&fit.value, "s")?, 3.0), 7));
    let df = n.saturating_sub(fit.rank);
    call.write(&format!(
        "\nDegrees of freedom: {n} total; {df} residual\n{}Scale estimate: {scale} \n",
        omissions(&fit.value)
    ))?;
    Ok(fit.value)
}

fn print_summary(call: &mut Call) -> Result<Value> {
    let (summary, digits) = (call.value("x")?, report_digits(call, 3)?);
    let df = Value::from(summary.field("df")).into_vector::<f64>()?.at(1).unwrap_or(0.0);
    let mut residuals = Value::from(summary.field("residuals"));
    if df > 5.0 {
        residuals = five_numbers(residuals.coerce::<f64>()?.to_vec());
    }
    call.write(&format!("\n{}Residuals:\n", heading_with_gap(&summary, " ")))?;
    call.print_styled(&residuals, &call.style().with_digits(digits))?;
    call.write("\nCoefficients:\n")?;
    let rounded = call.invoke("round", args![summary.field("coefficients"), digits])?;
    let cells = call.invoke("format", args![rounded])?;
    call.print_styled(&cells, &Style { quote: false, ..call.style() })?;
    let sigma = number::spell(signif(component::<f64>(&summary, "sigma")?, digits as f64), 7);
    call.write(&format!(
        "\nResidual standard error: {sigma} on {df} degrees of freedom\n{}",
        omissions(&summary)
    ))?;
    Ok(summary)
}
