//! The summary of a generalised linear model, and the printing of both.

use super::family::Family;
use super::methods::deferred_deviance_residuals;
use crate::args;
use crate::eval::{Builtin, Call, component};
use crate::library::models::components::figures;
use crate::library::models::estimates::report_digits;
use crate::library::models::heading::{heading, heading_with_gap};
use crate::library::models::lm::covariance::covariance;
use crate::library::models::lm::fit::LinearFit;
use crate::library::models::lm::summary::{Estimates, aliased, completed};
use crate::library::models::lm::summary_printing::{
    five_numbers, omissions, print_coefficients, print_correlations, print_estimates, without_noise,
};
use crate::print::format::format_reals;
use crate::value::rounding::signif;
use crate::value::{Matrix, Result, Value, number};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "summary.glm(object, dispersion = NULL, correlation = FALSE, symbolic.cor = FALSE, ...)",
        summary,
    )
    .inert(&["symbolic.cor"])
    .help("A glm's coefficients with standard errors and tests, and its deviances.")
    .example("summary(glm(am ~ wt, binomial, mtcars))"),
    Builtin::new("sigma.glm(object, ...)", |call| {
        LinearFit::single(call, "object")
            .and_then(|fit| Ok(Dispersion::of(call, &fit)?.value.sqrt().into()))
    }),
    Builtin::new("vcov.glm(object, complete = TRUE, ..., dispersion = NULL)", vcov),
    Builtin::new("vcov.summary.glm(object, complete = TRUE, ...)", vcov_of_summary),
    Builtin::new("print.glm(x, digits, ...)", print_fit).invisible(),
    Builtin::new(
        "print.summary.glm(x, digits, symbolic.cor = FALSE, signif.stars, \
         show.residuals = FALSE, ...)",
        print_summary,
    )
    .invisible()
    .inert(&["symbolic.cor", "signif.stars"]),
];

#[derive(Clone, Copy)]
pub struct Dispersion {
    pub value: f64,
    /// `None` if it is known, and not estimated.
    pub df: Option<f64>,
}

impl Dispersion {
    /// The call's `dispersion` argument, or the family's, or else Pearson's estimate.
    pub fn of(call: &mut Call, fit: &LinearFit) -> Result<Self> {
        let given = if call.has_parameter("dispersion") { call.given("dispersion")? } else { None };
        // A negative binomial fit has estimated its shape in place of a dispersion.
        let given = given.or(fit.value.inherits("negbin").then_some(1.0));
        Ok(match given.or(Family::of_fit(call, &fit.value)?.fixed_dispersion()) {
            Some(value) => Self { value, df: None },
            None if fit.residual_df > 0.0 => {
                Self { value: fit.residual_variance(), df: Some(fit.residual_df) }
            }
            None => Self { value: f64::NAN, df: Some(0.0) },
        })
    }
}

fn summary(call: &mut Call) -> Result<Value> {
    const KEPT: [&str; 11] = [
        "call",
        "terms",
        "family",
        "deviance",
        "aic",
        "contrasts",
        "df.residual",
        "null.deviance",
        "df.null",
        "iter",
        "na.action",
    ];
    let fit = LinearFit::single(call, "object")?;
    let dispersion = Dispersion::of(call, &fit)?;
    let (table, estimates) = Estimates::summarised(&fit, 0, dispersion.value, dispersion.df)?;
    if dispersion.df.is_some() && fit.rows_used().len() < fit.residuals.rows {
        call.warn("observations with zero weight not used for calculating dispersion")?;
    }
    let mut components: Vec<_> =
        KEPT.into_iter().filter_map(|name| Some((name, fit.value.field(name)?.clone()))).collect();
    components.extend([
        ("deviance.resid", deferred_deviance_residuals(call, &fit)?),
        ("coefficients", table),
        ("aliased", aliased(&fit)),
        ("dispersion", dispersion.value.into()),
        ("df", vec![fit.rank as i32, fit.residual_df as i32, fit.coefficients.rows as i32].into()),
    ]);
    let with_correlation = call.arg("correlation")? && fit.rank > 0;
    if let Some(estimates) = estimates {
        components.extend([
            ("cov.unscaled", estimates.covariance.clone().into()),
            ("cov.scaled", covariance(&fit, dispersion.value, false)?.into()),
        ]);
        if with_correlation {
            components.extend([
                ("correlation", estimates.correlation()),
                ("symbolic.cor", call.value("symbolic.cor")?),
            ]);
        }
    }
    Ok(Value::record(components).with_class(&["summary.glm"]))
}

fn vcov(call: &mut Call) -> Result<Value> {
    let fit = LinearFit::single(call, "object")?;
    let scale = Dispersion::of(call, &fit)?.value;
    covariance(&fit, scale, call.arg("complete")?).map(Value::from)
}

fn vcov_of_summary(call: &mut Call) -> Result<Value> {
    let summary = call.value("object")?;
    let covariance = Matrix::of(&summary.field("cov.scaled").into())?;
    let aliased = summary.field("aliased").into();
    Ok(if call.arg("complete")? { completed(covariance, &aliased)? } else { covariance }.into())
}

fn print_fit(call: &mut Call) -> Result<Value> {
    let (fit, digits) = (call.value("x")?, report_digits(call, 3)?);
    let coefficients = call.invoke("coef", args![&fit])?;
    call.write(&format!("\n{}\n", heading_with_gap(&fit, "  ")))?;
    if coefficients.is_empty() {
        call.write("No coefficients\n\n")?;
    } else {
        call.write("Coefficients:\n")?;
        print_coefficients(call, &coefficients, digits)?;
    }
    let shown = call.style().digits;
    let [null, deviance, aic] = figures(&fit, ["null.deviance", "deviance", "aic"])?
        .map(|x| number::spell(signif(x, digits as f64), shown));
    let [total, residual] = figures(&fit, ["df.null", "df.residual"])?;
    call.write(&format!(
        "\nDegrees of Freedom: {total} Total (i.e. Null);  {residual} Residual\n{}\
         Null Deviance:\t    {null} \nResidual Deviance: {deviance} \tAIC: {aic}\n",
        omissions(&fit),
    ))?;
    Ok(fit)
}

fn print_residuals(call: &mut Call, summary: &Value, digits: usize) -> Result<()> {
    let mut shown = Value::from(summary.field("deviance.resid"));
    if component::<f64>(summary, "df.residual")? > 5.0 {
        shown = five_numbers(shown.coerce::<f64>()?.to_vec());
    }
    call.write("\nDeviance Residuals: \n")?;
    print_coefficients(call, &without_noise(&shown, digits + 1)?, digits)
}

fn print_summary(call: &mut Call) -> Result<Value> {
    let (summary, digits) = (call.value("x")?, report_digits(call, 3)?);
    call.write(&format!("\n{}", heading(&summary)))?;
    if call.arg("show.residuals")? {
        print_residuals(call, &summary, digits)?;
    }
    print_estimates(call, &summary, digits)?;
    let family = summary.field("family").and_then(|family| family.field("family")?.as_str());
    let deviances =
        format_reals(&figures(&summary, ["null.deviance", "deviance"])?, (digits + 1).max(5), 0);
    let df = figures(&summary, ["df.null", "df.residual"])?.map(|df| df.to_string());
    let mut text = format!(
        "\n(Dispersion parameter for {} family taken to be {})\n\n",
        family.unwrap_or_default(),
        number::spell(component::<f64>(&summary, "dispersion")?, call.style().digits)
    );
    let width = df[0].len().max(df[1].len());
    for ((model, deviance), df) in ["Null", "Residual"].into_iter().zip(deviances).zip(df) {
        text += &format!("{model:>8} deviance: {deviance}  on {df:>width$}  degrees of freedom\n");
    }
    text += &format!(
        "{}AIC: {}\n\nNumber of Fisher Scoring iterations: {}\n",
        omissions(&summary),
        number::spell(component::<f64>(&summary, "aic")?, (digits + 1).max(4)),
        component::<f64>(&summary, "iter")?
    );
    call.write(&text)?;
    print_correlations(call, &summary, digits)?;
    call.write("\n").map(|()| summary)
}
