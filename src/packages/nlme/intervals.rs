//! Approximate confidence intervals. That of a variance parameter is symmetric on a scale where
//! the parameter is free: the logarithm of a deviation, and Fisher's transform of a correlation.

use super::correlations::Correlated;
use super::fit::Fit;
use super::model::Model;
use super::parts::correlations;
use super::tables::{figure, matrix_of, strings};
use crate::eval::{Builtin, Call, component};
use crate::library::models::components::{as_list, entries};
use crate::library::models::lm::summary::confidence_level;
use crate::stats::distributions::{Distribution, Normal, StudentT, Tail};
use crate::stats::mixed::correlation::{Correlation, below_diagonal, squeezed, stretched};
use crate::stats::mixed::structured::{Structure, Structured};
use crate::stats::mixed::{Estimates, Shape};
use crate::stats::optimise::Point;
use crate::value::{DataFrame, Matrix, Result, Text, Value};
use crate::{args, error};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "intervals(object, level = 0.95, which = c(\"all\", \"var-cov\", \"fixed\", \
         \"coef\"), ...)",
        intervals,
    )
    .dispatching()
    .help(
        "Approximate confidence intervals for the coefficients and variance parameters of a fit \
         from gls() or lme().",
    )
    .example("intervals(lme(travel ~ 1, Rail, ~ 1 | Rail))"),
    Builtin::new("print.intervals.gls(x, ...)", print),
    Builtin::new("print.intervals.lme(x, ...)", print),
    Builtin::new("confint.lme(object, ...)", |_| {
        Err(error!(
            "not (yet) implemented.  Contributions are welcome; \
             use intervals() instead (for now)"
        ))
    }),
];

/// The free parameters of one level's variance: each with its name, if given those of the effects.
fn of_level(shape: Shape, variance: &DMatrix<f64>, names: &[Text]) -> Vec<(String, f64)> {
    let (order, correlation) = (variance.nrows(), correlations(variance));
    let deviation = |j: usize| (format!("sd({})", names[j]), variance[(j, j)].ln() / 2.0);
    let mut free: Vec<_> = (0..order).map(deviation).collect();
    match shape {
        Shape::General => free.extend(below_diagonal(order).map(|(i, j)| {
            (format!("cor({},{})", names[j], names[i]), stretched(correlation[(i, j)]))
        })),
        Shape::Diagonal => {}
        Shape::CompoundSymmetric if order > 1 => {
            free = vec![
                ("std. dev".into(), free[0].1),
                ("corr.".into(), exchangeable(order).free(&[correlation[1]])[0]),
            ];
        }
        _ => free = vec![(format!("sd({})", strings(names).join(" + ")), free[0].1)],
    }
    free
}

fn exchangeable(order: usize) -> Correlation {
    Correlation::CompoundSymmetric(-1.0 / (order - 1) as f64)
}

/// A correlation's parameters, on scales where each can be turned back without the others.
fn of_correlation(correlation: Correlation, free: &[f64]) -> Vec<f64> {
    match correlation {
        Correlation::General(_) => correlation.natural(free).into_iter().map(stretched).collect(),
        Correlation::Arma(p, q) if p.max(q) > 1 => correlation.natural(free),
        _ => free.to_vec(),
    }
}

fn back_from(correlation: Correlation, scaled: &[f64]) -> Vec<f64> {
    match correlation {
        Correlation::General(_) => scaled.iter().map(|&x| squeezed(x)).collect(),
        Correlation::Arma(p, q) if p.max(q) > 1 => scaled.to_vec(),
        _ => correlation.natural(scaled),
    }
}

/// A fit's `apVar`: the variance of all those parameters and ln σ, with their estimates.
pub fn approximate_variance(
    model: &Model,
    search: &mut Structured,
    estimates: &Estimates,
) -> Result<Value> {
    let scaled = |factors: &[DMatrix<f64>], structure: &Structure, sigma: f64| {
        let mut all = Vec::new();
        for (tier, factor) in model.tiers.iter().zip(factors) {
            let variance = factor * factor.transpose() * sigma.powi(2);
            all.extend(
                of_level(tier.level.shape, &variance, &tier.effects.names())
                    .into_iter()
                    .map(|(_, x)| x),
            );
        }
        for serial in structure.serial.iter().filter(|serial| !serial.is_fixed) {
            all.extend(of_correlation(serial.correlation, &serial.free));
        }
        all.extend(
            structure.spreads.iter().flat_map(|spread| spread.estimated()).chain([sigma.ln()]),
        );
        Point::from(all)
    };
    let at = scaled(&estimates.factors, &search.structure, estimates.sigma);
    if at.len() == 1 {
        return Ok(Value::Null);
    }
    Ok(match search.variance_of(estimates.sigma, &scaled)? {
        Some(variance) => Value::from(Matrix::from(variance))
            .with_attribute("Pars", at.as_slice().to_vec())
            .with_attribute("natural", true),
        None => "Non-positive definite approximate variance-covariance".into(),
    })
}

fn table(names: Vec<String>, [lower, estimates, upper]: [Vec<f64>; 3]) -> Matrix {
    let names = names.into_iter().take(estimates.len()).map(Text::from).collect();
    matrix_of(Some(names), vec![("lower", lower), ("est.", estimates), ("upper", upper)])
}

fn of_coefficients(fit: &Fit, level: f64) -> Result<Value> {
    let df = fit.degrees_of_freedom("X", fit.names.len())?;
    let reach = |j: usize| {
        fit.covariance[(j, j)].sqrt()
            * StudentT { df: df[j] }.quantile((1.0 + level) / 2.0, Tail::LOWER)
    };
    let limits = [-1.0, 0.0, 1.0].map(|side| {
        (0..df.len())
            .map(|j| fit.coefficients[j] + if side == 0.0 { 0.0 } else { side * reach(j) })
            .collect()
    });
    let label = if fit.is_mixed() { "Fixed effects:" } else { "Coefficients:" };
    Ok(Value::from(table(strings(&fit.names), limits)).with_attribute("label", label))
}

fn of_sigma(fit: &Fit, limits: [f64; 3]) -> Value {
    let label =
        if fit.is_mixed() { "Within-group standard error:" } else { "Residual standard error:" };
    Value::named(["lower", "est.", "upper"].into_iter().zip(limits)).with_attribute("label", label)
}

fn of_variances(call: &mut Call, fit: &Fit, level: f64) -> Result<Vec<(&'static str, Value)>> {
    let stored: Value = fit.value.field("apVar").into();
    if stored.is_null() {
        let df = if fit.is_restricted { fit.residual_df() } else { fit.rows as f64 };
        let quantiles = call
            .invoke("qchisq", args![vec![(1.0 + level) / 2.0, (1.0 - level) / 2.0], df])?
            .coerce::<f64>()?;
        return Ok(vec![(
            "sigma",
            of_sigma(fit, [quantiles[0], df, quantiles[1]].map(|q| fit.sigma * (df / q).sqrt())),
        )]);
    }
    let count = fit.parameters() - fit.names.len();
    let estimates = stored
        .attribute("Pars")
        .and_then(|it| it.coerce::<f64>().ok())
        .filter(|it| it.len() == count && stored.matrix_shape() == Some((count, count)));
    let Some(estimates) = estimates else {
        return Err(error!(
            "cannot get confidence intervals on var-cov components: Non-positive definite \
             approximate variance-covariance"
        )
        .hint(
            "the fit is singular or nearly so; which = \"fixed\" gives the intervals of the \
             coefficients",
        ));
    };
    let (variance, quantile) = (
        Matrix::of(&stored)?,
        Normal { mean: 0.0, sd: 1.0 }.quantile((1.0 + level) / 2.0, Tail::LOWER),
    );
    let mut next = 0;
    let mut take = |names: Vec<String>, count: usize, back: &dyn Fn(&[f64]) -> Vec<f64>| {
        next += count;
        let limit = |side: f64| {
            (next - count..next)
                .map(|j| estimates[j] + side * quantile * variance.at(j, j).sqrt())
                .collect::<Vec<_>>()
        };
        table(names, [-1.0, 0.0, 1.0].map(|side| back(&limit(side))))
    };
    let mut levels = Vec::new();
    for stratum in &fit.strata {
        let (order, shape) = (stratum.variance.rows, stratum.level.shape);
        let names: Vec<String> = of_level(
            shape,
            &stratum.variance.view().into_owned(),
            &stratum.variance.row_names().unwrap_or_default(),
        )
        .into_iter()
        .map(|(name, _)| name)
        .collect();
        let back = |(j, &x): (usize, &f64)| match shape {
            Shape::CompoundSymmetric if j == 1 => exchangeable(order).natural(&[x])[0],
            _ if j >= order => squeezed(x),
            _ => x.exp(),
        };
        let limits = take(names, shape.parameters(order), &|scaled| {
            scaled.iter().enumerate().map(back).collect()
        });
        levels.push((stratum.level.name(), call.invoke("as.data.frame", args![limits])?));
    }
    let labelled = |part: Value, label: &str| part.with_attribute("label", label);
    let mut parts = Vec::from_iter(
        fit.is_mixed().then(|| ("reStruct", labelled(Value::record(levels), "Random Effects:"))),
    );
    if let Some(Correlated { correlation, value, .. }) =
        fit.correlation.as_ref().filter(|it| !it.is_fixed())
    {
        let names = fit.correlation.iter().flat_map(Correlated::names).collect();
        parts.push((
            "corStruct",
            labelled(
                take(names, value.len(), &|scaled| back_from(*correlation, scaled)).into(),
                "Correlation structure:",
            ),
        ));
    }
    let (mut names, mut are_logarithms) = (Vec::new(), Vec::new());
    for (part, letter) in fit.weights.iter().zip('A'..) {
        let prefix = if fit.weights.len() > 1 { format!("{letter}.") } else { String::new() };
        names.extend(
            part.coefficients(true, false).into_iter().map(|(name, _)| format!("{prefix}{name}")),
        );
        are_logarithms.extend(part.logarithms());
    }
    if !names.is_empty() {
        let back = |scaled: &[f64]| {
            scaled
                .iter()
                .zip(&are_logarithms)
                .map(|(&x, &is_logarithm)| if is_logarithm { x.exp() } else { x })
                .collect()
        };
        let count = fit.weights.iter().map(|part| part.value.len()).sum::<usize>().min(names.len());
        parts.push(("varStruct", labelled(take(names, count, &back).into(), "Variance function:")));
    }
    let sigma = take(vec![String::new()], 1, &|scaled| vec![scaled[0].exp()]);
    parts.push(("sigma", of_sigma(fit, [0, 1, 2].map(|j| sigma.at(0, j)))));
    Ok(parts)
}

fn intervals(call: &mut Call) -> Result<Value> {
    let (fit, level, which) =
        (Fit::of(call, "object")?, confidence_level(call)?, call.choice("which")?);
    let mut parts = Vec::new();
    if which != "var-cov" {
        parts.push((if fit.is_mixed() { "fixed" } else { "coef" }, of_coefficients(&fit, level)?));
    }
    if which == "all" || which == "var-cov" {
        parts.extend(of_variances(call, &fit, level)?);
    }
    Ok(as_list(parts).with_attribute("level", level).with_class(&[if fit.is_mixed() {
        "intervals.lme"
    } else {
        "intervals.gls"
    }]))
}

fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let level = x.attribute("level").and_then(|level| level.first::<f64>()).unwrap_or(f64::NAN);
    call.write(&format!("Approximate {}% confidence intervals\n", figure(call, 100.0 * level)))?;
    for (_, part) in entries(&x) {
        call.write(&format!(
            "\n {}\n",
            part.attribute("label").as_ref().and_then(Value::as_str).unwrap_or_default()
        ))?;
        if part.is_atomic() {
            call.print(&part.with_attribute("label", Value::Null))?;
            continue;
        }
        for (name, _) in entries(&part) {
            call.write(&format!("  Level: {name} \n"))?;
            call.print(&component::<DataFrame>(&part, name.as_str())?.into())?;
        }
    }
    call.invisibly(x)
}
