//! Predicting from an ordinal regression, summarising it and printing it.

use super::fitting::{Parameters, columns_for, covariance};
use crate::eval::{Builtin, Call, component};
use crate::library::models::comparison::given_fits;
use crate::library::models::components::labels;
use crate::library::models::estimates::report_digits;
use crate::library::models::heading::heading;
use crate::library::models::likelihood::log_likelihood;
use crate::library::models::lm::fit::padded;
use crate::library::models::lm::summary_printing::omission_note;
use crate::library::models::new_data::NewData;
use crate::packages::mass::discriminant::prediction::likeliest;
use crate::packages::mass::nested::compared;
use crate::print::Style;
use crate::print::format::format_reals;
use crate::value::subscript::Positions;
use crate::value::{Matrix, NA_REAL, Result, Text, Value, Vector, subset};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("predict.polr(object, newdata, type = c(\"class\", \"probs\"), ...)", predict),
    Builtin::new("summary.polr(object, digits, correlation = FALSE, ...)", summary)
        .unsupported(&["correlation"]),
    Builtin::new("print.polr(x, digits = NULL, ...)", print_fit).invisible().unsupported(&["..."]),
    Builtin::new("print.summary.polr(x, digits, ...)", print_summary).invisible(),
    Builtin::new("anova.polr(object, ..., test = c(\"Chisq\", \"none\"))", anova)
        .unsupported(&["test"]),
    Builtin::new("logLik.polr(object, ...)", |call| {
        let fit = call.value("object")?;
        let likelihood = -component::<f64>(&fit, "deviance")? / 2.0;
        Ok(log_likelihood(
            likelihood.into(),
            component::<f64>(&fit, "nobs")?,
            component::<f64>(&fit, "edf")?,
        ))
    }),
    Builtin::new("extractAIC.polr(fit, scale = 0, k = 2, ...)", |call| {
        let (fit, penalty) = (call.value("fit")?, call.arg("k")?);
        Ok(vec![component::<f64>(&fit, "edf")?, criterion(&fit, penalty)?].into())
    })
    .inert(&["scale"]),
];

fn criterion(fit: &Value, penalty: f64) -> Result<f64> {
    Ok(component::<f64>(fit, "deviance")? + penalty * component::<f64>(fit, "edf")?)
}

fn predict(call: &mut Call) -> Result<Value> {
    let fit = call.value("object")?;
    let levels: Vector<Text> = Value::from(fit.field("lev")).into_vector()?;
    let probabilities = match NewData::given(call, &fit)? {
        None => Matrix::of(&padded(&fit, fit.field("fitted.values").into())?)?,
        Some(new) => {
            let at = Parameters::of_fit(&fit)?;
            let mut b = vec![NA_REAL; new.matrix.names.len()];
            columns_for(&new.matrix, &at.slopes)?
                .iter()
                .zip(&at.slopes)
                .for_each(|(&j, &x)| b[j] = x);
            let labels = Some(levels.clone()).filter(|levels| levels.len() == at.cuts.len() + 1);
            at.probabilities(&new.linear_predictor(&b)).labelled(Some(new.matrix.row_names), labels)
        }
    };
    Ok(match call.choice("type")? {
        "class" => likeliest(&probabilities, levels)?,
        _ => Value::from(probabilities).dropped(),
    })
}

fn summary(call: &mut Call) -> Result<Value> {
    let mut fit = call.value("object")?;
    let (at, covariance) = (Parameters::of_fit(&fit)?, covariance(call, &fit)?);
    let values = [&at.slopes[..], &at.cuts].concat();
    let errors: Vec<f64> = covariance.view().diagonal().iter().map(|v| v.sqrt()).collect();
    let ratios = values.iter().zip(&errors).map(|(value, error)| value / error).collect();
    let headers = labels(&["Value", "Std. Error", "t value"]);
    let table = Matrix::new([values, errors, ratios].concat(), covariance.rows, 3);
    fit.set_field("coefficients", table.labelled(covariance.row_names(), headers))?;
    fit.set_field("pc", at.slopes.len())?;
    fit.set_field("digits", report_digits(call, 3)?)?;
    Ok(fit.with_class(&["summary.polr"]))
}

/// What a fit and its summary both print, around their own slopes and cuts.
fn report(call: &mut Call, x: Value, slopes: (Value, Style), cuts: Value) -> Result<Value> {
    call.write(&heading(&x))?;
    if slopes.0.is_empty() {
        call.write("\nNo coefficients\n")?;
    } else {
        call.write("\nCoefficients:\n")?;
        call.print_styled(&slopes.0, &slopes.1)?;
    }
    call.write("\nIntercepts:\n")?;
    call.print_styled(&cuts, &Style { quote: false, ..call.style() })?;
    let [deviance, aic] = [criterion(&x, 0.0)?, criterion(&x, 2.0)?]
        .map(|x| format_reals(&[x], call.style().digits, 2).concat());
    let omitted = omission_note(x.field("na.action")).map(|note| format!("({note})\n"));
    call.write(&format!(
        "\nResidual Deviance: {deviance} \nAIC: {aic} \n{}",
        omitted.unwrap_or_default()
    ))?;
    Ok(x)
}

fn print_fit(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    let (slopes, cuts) = (fit.field("coefficients").into(), fit.field("zeta").into());
    let style = call.style_with_digits()?;
    report(call, fit, (slopes, style), cuts)
}

fn print_summary(call: &mut Call) -> Result<Value> {
    let summary = call.value("x")?;
    let digits =
        call.given("digits")?.unwrap_or(component::<usize>(&summary, "digits")?).clamp(1, 22);
    let table = Value::from(summary.field("coefficients"));
    let (slopes, all) =
        (component::<usize>(&summary, "pc")?.min(table.row_count()), table.row_count());
    let rounded = call.invoke("round", args![&table, digits])?;
    let cuts =
        subset::rows_of(&call.invoke("format", args![rounded])?, &Positions::Run(slopes..all))?;
    let slopes = subset::rows_of(&table, &Positions::all(slopes))?;
    let style = call.style().with_digits(digits);
    report(call, summary, (slopes, style), cuts)
}

fn anova(call: &mut Call) -> Result<Value> {
    if call.raw_dots().next().is_none() {
        bail!("anova is not implemented for a single \"polr\" object");
    }
    let columns = [("Resid. df", "df.residual"), ("Resid. Dev", "deviance")];
    let fits = given_fits(call)?;
    compared(call, fits, "ordinal regression models", &columns, "   Df")
}
