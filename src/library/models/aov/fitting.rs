//! A linear model seen as an analysis of variance.

use super::strata;
use crate::eval::{Builtin, Call};
use crate::library::models::arguments::{frame_for_fit, model_components, refuse_strays};
use crate::library::models::components::as_list;
use crate::library::models::estimates::zapped;
use crate::library::models::heading::heading_with_gap;
use crate::library::models::lm::anova::{Source, sequential_sources};
use crate::library::models::lm::fit::{LinearFit, by_response};
use crate::library::models::lm::regression::Regression;
use crate::library::models::lm::summary_printing::omission_note;
use crate::linalg::least_squares::TOLERANCE;
use crate::print::format::format_reals;
use crate::print::table::{Column, Table};
use crate::value::{Result, Text, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "aov(formula, data = NULL, projections = FALSE, qr = TRUE, contrasts = NULL, ...)",
        aov,
    )
    .lazy()
    .inert(&["projections", "qr"])
    .help("Fits an analysis of variance. An Error() term in the formula names the strata.")
    .example("summary(aov(weight ~ group, PlantGrowth))"),
    Builtin::new(
        "manova(formula, data = NULL, projections = FALSE, qr = TRUE, contrasts = NULL, ...)",
        manova,
    )
    .lazy()
    .inert(&["projections", "qr"])
    .help("Fits an analysis of variance of several responses, which summary() tests together.")
    .example("summary(manova(cbind(Sepal.Length, Petal.Length) ~ Species, iris))"),
    Builtin::new("print.aov(x, intercept = FALSE, tol = sqrt(.Machine$double.eps), ...)", print)
        .invisible()
        .inert(&["tol"]),
    Builtin::new("coef.aov(object, complete = FALSE, ...)", |call| {
        let (object, complete) = (call.value("object")?, call.value("complete")?);
        call.invoke("coef.default", args![object, complete])
    }),
    Builtin::new("vcov.aov(object, complete = FALSE, ...)", |call| {
        let (object, complete) = (call.value("object")?, call.value("complete")?);
        call.invoke("vcov.lm", args![object, complete])
    }),
];

pub fn class_for(responses: usize) -> &'static [&'static str] {
    if responses > 1 { &["maov", "aov", "mlm", "lm"] } else { &["aov", "lm"] }
}

fn aov(call: &mut Call) -> Result<Value> {
    refuse_strays(
        call,
        &["subset", "weights", "na.action", "offset", "model", "x", "y", "singular.ok", "tol"],
    )?;
    if let Some(strata) = strata::fit(call)? {
        return Ok(strata);
    }
    let (frame, contrasts) = (frame_for_fit(call)?, call.value("contrasts")?);
    let regression = Regression {
        tolerance: call.dot("tol")?.unwrap_or(TOLERANCE),
        singular_ok: call.dot("singular.ok")?.unwrap_or(true),
        ..Regression::of_frame(call, &frame, &contrasts)?
    };
    let class = class_for(regression.responses.columns);
    let contrasts = regression.matrix.contrasts.clone();
    let x = call.dot("x")?.unwrap_or(false).then(|| regression.matrix.to_value()).transpose()?;
    let y = call.dot("y")?.unwrap_or(false).then(|| by_response(regression.responses.clone()));
    let mut components = regression.fit(call)?;
    components.extend(model_components(call, &frame, contrasts)?);
    components.extend([("x", x.into()), ("y", y.into())]);
    let (keeps_qr, keeps_model): (bool, bool) =
        (call.arg("qr")?, call.dot("model")?.unwrap_or(true));
    components.retain(|(name, _)| (keeps_qr || *name != "qr") && (keeps_model || *name != "model"));
    Ok(as_list(components).with_class(class))
}

fn manova(call: &mut Call) -> Result<Value> {
    let marked = |fit: Value| {
        if !fit.inherits("mlm") {
            bail!("need multiple responses");
        }
        Ok(fit.with_class(&[&["manova"], class_for(2)].concat()))
    };
    let mut fit = aov(call)?;
    if let Some(strata) = fit.elements::<Value>().filter(|_| fit.inherits("aovlist")) {
        let strata = strata.iter().cloned().map(marked).collect::<Result<Vec<_>>>()?;
        return Ok(Value::list(strata)
            .with_attributes(fit.attributes().clone())
            .with_attribute("call", call.written));
    }
    fit.set_field("call", call.written)?;
    marked(fit)
}

/// The label of each source of variation.
pub fn source_labels(call: &Call, fit: &LinearFit, sources: &[Source]) -> Result<Vec<Text>> {
    let labels = fit.terms(call)?.labels();
    let label = |source: &Source| match source.term {
        0 => "(Intercept)".into(),
        term => labels.at(term - 1).unwrap_or_default(),
    };
    Ok(sources.iter().map(label).collect())
}

/// Whether the columns of the design are orthogonal.
fn is_balanced(fit: &LinearFit, tolerance: f64) -> Result<bool> {
    let sizes = fit.triangle()?.unshifted().columns(0, fit.rank).abs();
    Ok(sizes.sum() - sizes.trace() <= tolerance * sizes.trace())
}

fn print(call: &mut Call) -> Result<Value> {
    let (fit, with_intercept): (LinearFit, bool) = (call.arg("x")?, call.arg("intercept")?);
    let (responses, digits, has_error) =
        (fit.residuals.columns, call.style().digits, fit.residual_df > 0.0);
    let (mut sources, mut sums) = (Vec::new(), Vec::new());
    for response in 0..responses {
        sources = sequential_sources(call, &fit, response)?;
        sources.retain(|source| with_intercept || source.term > 0);
        sums.extend(sources.iter().map(|source| source.sum_of_squares));
        sums.extend(has_error.then(|| fit.residual_sum_of_squares(response)));
    }
    let (mut headers, mut df) = (
        source_labels(call, &fit, &sources)?,
        Vec::from_iter(sources.iter().map(|source| source.df as f64)),
    );
    if has_error {
        headers.push("Residuals".into());
        df.push(fit.residual_df);
    }
    let (sums, df) =
        (format_reals(&zapped(&sums, digits), digits, 0), format_reals(&df, digits, 0));
    let column = |(j, header): (usize, &Text)| {
        Column::right(
            header.as_str(),
            sums.iter().skip(j).step_by(headers.len()).chain([&df[j]]).cloned().collect(),
        )
    };
    let mut rows: Vec<String> = match fit.coefficients.column_names() {
        _ if responses == 1 => vec!["Sum of Squares".into()],
        Some(names) => names.iter().map(Text::to_string).collect(),
        None => (1..=responses).map(|k| format!("resp {k}")).collect(),
    };
    rows.push("Deg. of Freedom".into());

    let made_by = fit.field("call").non_null();
    let mut text = made_by.map_or(String::new(), |_| heading_with_gap(&fit.value, "\n   "));
    text += "\nTerms:\n";
    text +=
        &Table::new(rows, headers.iter().enumerate().map(column).collect()).render(&call.style());
    text += "\n";
    if has_error {
        let sigma = |response: usize| {
            format_reals(
                &[(fit.residual_sum_of_squares(response) / fit.residual_df).sqrt()],
                digits,
                0,
            )
            .concat()
        };
        let sigmas: Vec<String> = (0..responses).map(sigma).collect();
        text += &format!(
            "Residual standard error{}: {}\n",
            if responses > 1 { "s" } else { "" },
            sigmas.join(" ")
        );
    }
    if !sources.is_empty() {
        if fit.rank < fit.coefficients.rows {
            text += &format!(
                "{} out of {} effects not estimable\n",
                fit.coefficients.rows - fit.rank,
                fit.coefficients.rows
            );
        }
        text += if is_balanced(&fit, call.arg("tol")?)? {
            "Estimated effects are balanced\n"
        } else {
            "Estimated effects may be unbalanced\n"
        };
    }
    text.extend(omission_note(fit.value.field("na.action")).map(|note| note + "\n"));
    call.write(&text).map(|()| fit.value)
}
