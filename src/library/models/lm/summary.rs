//! Inference for a linear model's coefficients: standard errors, covariances and intervals.

use super::covariance::{covariance, variances};
use super::fit::{LinearFit, by_response};
use crate::eval::{Builtin, Call};
use crate::formula::Formula;
use crate::library::models::components::{Components, as_list};
use crate::library::models::formulas::with_arguments;
use crate::linalg::least_squares::Triangle;
use crate::linalg::sum::dot;
use crate::print::format::format_reals;
use crate::stats::distributions::{Distribution, StudentT, Tail};
use crate::system::memory::MAX_LENGTH;
use crate::value::subscript::{self, Positions};
use crate::value::{
    Argument, Dimnames, Logical, Matrix, NA_REAL, Result, Text, Value, Vector, subset,
};
use crate::{args, bail, error};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("summary.lm(object, correlation = FALSE, symbolic.cor = FALSE, ...)", summary)
        .inert(&["symbolic.cor"])
        .help("A fit's coefficients with standard errors and tests, its σ and its R².")
        .example("summary(lm(dist ~ speed, cars))"),
    Builtin::new(
        "summary.mlm(object, correlation = FALSE, symbolic.cor = FALSE, ...)",
        summary_of_each,
    )
    .inert(&["symbolic.cor"]),
    Builtin::generic("vcov(object, ...)")
        .help("The estimated covariance matrix of a fit's coefficients.")
        .example("vcov(lm(dist ~ speed, cars))"),
    Builtin::new("vcov.lm(object, complete = TRUE, ...)", vcov),
    Builtin::new("vcov.summary.lm(object, complete = TRUE, ...)", vcov_of_summary),
    Builtin::generic("confint(object, parm, level = 0.95, ...)")
        .help("Confidence intervals for a fit's coefficients.")
        .example("confint(lm(dist ~ speed, cars), level = 0.9)"),
    Builtin::new("confint.lm(object, parm, level = 0.95, ...)", |call| {
        LinearFit::of_object(call).and_then(|fit| intervals(call, fit.residual_df))
    })
    .watching_dots(),
    Builtin::new("confint.default(object, parm, level = 0.95, ...)", |call| {
        intervals(call, f64::INFINITY)
    }),
];

/// The estimated coefficients of one response, with their unscaled covariance matrix.
pub struct Estimates {
    pub values: Vec<f64>,
    pub covariance: Matrix,
}

impl Estimates {
    pub fn of(fit: &LinearFit, response: usize) -> Result<Self> {
        let triangle = fit.triangle()?;
        let covariance = if triangle.by_level().is_some() {
            covariance(fit, 1.0, false)?
        } else {
            let names = Some(fit.names_at(triangle.independent()));
            Matrix::from(triangle.unscaled_covariance()?).labelled(names.clone(), names)
        };
        Ok(Self { values: estimated(fit, &triangle, response), covariance })
    }

    /// A summary's table, and the estimates unless they are too many to have a covariance matrix.
    pub fn summarised(
        fit: &LinearFit,
        response: usize,
        variance: f64,
        df: Option<f64>,
    ) -> Result<(Value, Option<Self>)> {
        if fit.rank.saturating_mul(fit.rank) <= MAX_LENGTH {
            let estimates = Self::of(fit, response)?;
            return Ok((estimates.table(variance, df), Some(estimates)));
        }
        let triangle = fit.triangle()?;
        let (values, unscaled) =
            (estimated(fit, &triangle, response), triangle.unscaled_variances());
        let table = tests(&values, &unscaled, variance, df);
        let headers = table.column_names();
        Ok((table.labelled(Some(fit.names_at(triangle.independent())), headers).into(), None))
    }

    /// Estimates, standard errors and tests: by t on `df` degrees of freedom, or else by z.
    pub fn table(&self, variance: f64, df: Option<f64>) -> Value {
        let table = tests(&self.values, &variances(&self.covariance), variance, df);
        let headers = table.column_names();
        table.labelled(self.covariance.row_names(), headers).into()
    }

    pub fn correlation(&self) -> Value {
        let covariance = self.covariance.view();
        let correlation = covariance
            .map_with_location(|i, j, c| c / (covariance[(i, i)] * covariance[(j, j)]).sqrt());
        Matrix::from(correlation).with_dimnames(self.covariance.dimnames.clone()).into()
    }
}

fn estimated(fit: &LinearFit, triangle: &Triangle, response: usize) -> Vec<f64> {
    triangle.independent().iter().map(|&j| fit.coefficients.at(j, response)).collect()
}

fn tests(values: &[f64], unscaled: &[f64], variance: f64, df: Option<f64>) -> Matrix {
    let errors: Vec<f64> = (0..values.len()).map(|j| (unscaled[j] * variance).sqrt()).collect();
    let statistics: Vec<f64> =
        values.iter().zip(&errors).map(|(estimate, error)| estimate / error).collect();
    let null = StudentT { df: df.unwrap_or(f64::INFINITY) };
    let p_values = statistics
        .iter()
        .map(|statistic| 2.0 * null.probability(statistic.abs(), Tail::UPPER))
        .collect();
    let headers = if df.is_some() {
        ["Estimate", "Std. Error", "t value", "Pr(>|t|)"]
    } else {
        ["Estimate", "Std. Error", "z value", "Pr(>|z|)"]
    };
    Matrix::new([values.to_vec(), errors, statistics, p_values].concat(), values.len(), 4)
        .labelled(None, Some(headers.into_iter().map(Text::from).collect()))
}

/// Which coefficients are NA, by name.
pub fn aliased(fit: &LinearFit) -> Value {
    fit.coefficients
        .column(0)
        .iter()
        .map(|b| Logical::from(b.is_nan()))
        .collect::<Value>()
        .with_names(fit.coefficients.row_names())
}

fn summary(call: &mut Call) -> Result<Value> {
    let (fit, correlation) =
        (LinearFit::of_object(call)?.of_one_response(call)?, call.arg("correlation")?);
    summarise(call, &fit, 0, correlation)
}

fn summarise(
    call: &mut Call,
    fit: &LinearFit,
    response: usize,
    correlation: bool,
) -> Result<Value> {
    let unexplained = fit.residual_sum_of_squares(response);
    let variance = unexplained / fit.residual_df;
    let (table, estimates) = Estimates::summarised(fit, response, variance, Some(fit.residual_df))?;
    let residuals = if fit.residuals.columns == 1 {
        by_response(fit.weighted_residuals()?)
    } else {
        let own = fit.residuals.column(response).iter().enumerate();
        let weighted: Value =
            own.map(|(row, residual)| residual * fit.weight(row).sqrt()).collect();
        weighted.with_names(fit.residuals.row_names())
    };
    let mut components = vec![
        ("call", fit.field("call")),
        ("terms", fit.field("terms")),
        ("weights", fit.field("weights")),
        ("residuals", fit.totals.is_none().then_some(residuals).into()),
        ("coefficients", table),
        ("aliased", aliased(fit)),
        ("sigma", variance.sqrt().into()),
        ("df", vec![fit.rank as i32, fit.residual_df as i32, fit.coefficients.rows as i32].into()),
    ];
    components.extend(explained_variation(call, fit, response, unexplained)?);
    let correlation =
        estimates.as_ref().filter(|_| correlation && fit.rank > 0).map(Estimates::correlation);
    let symbolic = correlation.is_some().then(|| call.arg::<bool>("symbolic.cor")).transpose()?;
    components.extend([
        ("cov.unscaled", estimates.map(|estimates| estimates.covariance).into()),
        ("correlation", correlation.into()),
        ("symbolic.cor", symbolic.into()),
        ("na.action", fit.field("na.action")),
        ("omitted", fit.totals.as_ref().map(|totals| totals.omitted).into()),
    ]);
    Ok(as_list(components).with_class(&["summary.lm"]))
}

/// R² and F, measured from the mean if there is an intercept, and otherwise from zero.
fn explained_variation(
    call: &mut Call,
    fit: &LinearFit,
    response: usize,
    unexplained: f64,
) -> Result<Components> {
    let base = usize::from(fit.has_intercept());
    if fit.rank <= base {
        return Ok(vec![("r.squared", 0.0.into()), ("adj.r.squared", 0.0.into())]);
    }
    let effects = fit.triangle()?.effects(response);
    let explained: f64 = effects[base..].iter().map(|effect| effect * effect).sum();
    if fit.residual_df > 0.0 && unexplained <= 1e-30 * (explained + effects[0].powi(2)) {
        call.warn("essentially perfect fit: summary may be unreliable")?;
    }
    let explained =
        if fit.has_constant_response(&effects, unexplained) { f64::NAN } else { explained };
    let (model_df, r_squared) = ((fit.rank - base) as f64, explained / (explained + unexplained));
    let adjusted = 1.0 - (1.0 - r_squared) * (model_df + fit.residual_df) / fit.residual_df;
    let f = [
        ("value", explained / model_df / (unexplained / fit.residual_df)),
        ("numdf", model_df),
        ("dendf", fit.residual_df),
    ];
    Ok(vec![
        ("r.squared", r_squared.into()),
        ("adj.r.squared", adjusted.into()),
        ("fstatistic", Value::named(f)),
    ])
}

/// The name of each response: its column's, or Y1, Y2 and so on.
fn response_names(fit: &LinearFit) -> Vec<Text> {
    let given = fit.coefficients.column_names().unwrap_or_default();
    (0..fit.coefficients.columns)
        .map(|k| {
            given
                .at(k)
                .filter(|name| !name.is_empty())
                .unwrap_or_else(|| format!("Y{}", k + 1).into())
        })
        .collect()
}

fn summary_of_each(call: &mut Call) -> Result<Value> {
    let (fit, correlation): (LinearFit, _) = (call.arg("object")?, call.arg("correlation")?);
    let mut summaries = Vec::new();
    for (response, name) in response_names(&fit).into_iter().enumerate() {
        let mut summary = summarise(call, &fit, response, correlation)?;
        if let Value::Language(made_by) = fit.field("call") {
            let alone = Formula {
                response: Some(Value::symbol(name.as_str())),
                ..fit.terms(call)?.formula
            };
            summary.set_field(
                "call",
                with_arguments(&made_by, vec![Argument::named("formula", alone.call())]),
            )?;
        }
        summaries.push((format!("Response {name}"), summary));
    }
    Ok(Value::record(summaries).with_class(&["listof"]))
}

/// A covariance matrix with NA in the rows and columns of the coefficients that are `aliased`.
pub fn completed(covariance: Matrix, aliased: &Value) -> Result<Matrix> {
    let mut next = 0..;
    let position = |aliased: &Logical| {
        if aliased.is_true() {
            None
        } else {
            next.next().filter(|&k| k < covariance.rows.min(covariance.columns))
        }
    };
    let positions: Vec<Option<usize>> = aliased.coerce::<Logical>()?.iter().map(position).collect();
    let entry = |i: usize, j: usize| {
        positions[i].zip(positions[j]).map_or(NA_REAL, |(i, j)| covariance.at(i, j))
    };
    Ok(Matrix::from(DMatrix::from_fn(positions.len(), positions.len(), entry))
        .labelled(aliased.names(), aliased.names()))
}

fn vcov(call: &mut Call) -> Result<Value> {
    let fit = LinearFit::of_object(call)?;
    if fit.residuals.columns == 1 && fit.triangle()?.by_level().is_some() {
        return covariance(&fit, fit.residual_variance(), call.arg("complete")?).map(Value::from);
    }
    let unscaled = Estimates::of(&fit, 0)?.covariance;
    let unscaled =
        if call.arg("complete")? { completed(unscaled, &aliased(&fit))? } else { unscaled };
    let (residuals, count) = (fit.weighted_residuals()?, fit.residuals.columns);
    let errors = DMatrix::from_fn(count, count, |k, l| match k == l {
        true => fit.residual_sum_of_squares(k),
        false => dot(residuals.column(k), residuals.column(l)),
    }) / fit.residual_df;
    let names = match unscaled.row_names().unwrap_or_default() {
        names if count == 1 => names,
        names => (0..count)
            .flat_map(|k| names.iter().map(move |name| (k, name)))
            .map(|(k, name)| {
                format!(
                    "{}:{name}",
                    residuals
                        .column_names()
                        .map_or(Text::default(), |responses| responses[k].clone())
                )
                .into()
            })
            .collect(),
    };
    Ok(Matrix::from(errors.kronecker(&unscaled.view()))
        .labelled(Some(names.clone()), Some(names))
        .into())
}

fn vcov_of_summary(call: &mut Call) -> Result<Value> {
    let summary = call.value("object")?;
    let part = |name: &str| Value::from(summary.field(name));
    let (unscaled, sigma) =
        (Matrix::of(&part("cov.unscaled"))?, part("sigma").first().unwrap_or(NA_REAL));
    let covariance =
        Matrix::from(unscaled.view() * (sigma * sigma)).with_dimnames(unscaled.dimnames);
    Ok(if call.arg("complete")? { completed(covariance, &part("aliased"))? } else { covariance }
        .into())
}

/// The `level` argument of a function that gives intervals.
pub fn confidence_level(call: &mut Call) -> Result<f64> {
    match call.arg("level")? {
        level @ 0.0..=1.0 => Ok(level),
        level => Err(error!("'level' must be between 0 and 1")
            .hint(format!("for {level}%, write level = {}", level / 100.0))),
    }
}

/// "2.5 %" and "97.5 %".
pub fn interval_headers(level: f64) -> Vector<Text> {
    format_reals(&[50.0 * (1.0 - level), 50.0 * (1.0 + level)], 3, 0)
        .iter()
        .map(|percent| format!("{} %", percent.trim()).into())
        .collect()
}

fn intervals(call: &mut Call, df: f64) -> Result<Value> {
    let (object, level) = (call.value("object")?, confidence_level(call)?);
    let estimates = call.invoke("coef", args![&object])?.into_vector::<f64>()?;
    let covariance = Matrix::of(&call.invoke("vcov", args![object])?)?;
    // An ordinal fit's covariances go on to its cuts.
    let variances = variances(&covariance);
    if variances.len() < estimates.len() {
        bail!("the coefficients and their covariance matrix do not match");
    }
    let names = covariance.row_names().map(|all| Positions::all(estimates.len()).gather(&all));
    let critical = StudentT { df }.quantile((1.0 - level) / 2.0, Tail::UPPER);
    let ends = DMatrix::from_fn(estimates.len(), 2, |j, side| {
        estimates[j] + [-critical, critical][side] * variances[j].sqrt()
    });
    let all =
        Value::from(Matrix::from(ends).labelled(names.clone(), Some(interval_headers(level))));
    let Some(wanted) = call.optional::<Value>("parm")? else { return Ok(all) };
    if let Some(&[level]) = wanted.elements::<f64>().filter(|it| it.iter().all(|x| x.fract() > 0.0))
    {
        call.advise(&format!("the second argument chooses coefficients; write level = {level}"));
    }
    let chosen =
        subset::rows_of(&all, &subscript::resolve(&wanted, estimates.len(), names.as_ref())?)?;
    let labels = chosen.dimnames();
    Ok(match wanted.elements::<Text>() {
        Some(_) => chosen
            .with_dimnames(Dimnames::of_matrix(Some(wanted.coerce()?.bare()), labels.along(1))),
        None => chosen,
    })
}
