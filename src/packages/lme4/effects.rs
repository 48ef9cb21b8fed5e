//! The predicted random effects, and each level's own coefficients.

use super::fit::Fit;
use crate::eval::{Builtin, Call};
use crate::library::models::components::entries;
use crate::linalg::penalised::ByTerm;
use crate::packages::nlme::parts::own_coefficients;
use crate::packages::nlme::tables::strings;
use crate::stats::mixed::{Linear, Solution};
use crate::value::group::distinct;
use crate::value::{DataFrame, Factor, NA_REAL, Result, Text, Value, Vector};
use crate::{args, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "ranef.merMod(object, condVar = TRUE, drop = FALSE, whichel, postVar = FALSE, ...)",
        ranef,
    ),
    Builtin::new("print.ranef.mer(x, ...)", print),
    Builtin::new("as.data.frame.ranef.mer(x, ...)", as_data_frame),
    Builtin::new("coef.merMod(object, ...)", coef),
];

/// Gives `work` the penalised least-squares problem at the estimates, with the working weights.
pub fn with_solution<T>(fit: &Fit, work: impl FnOnce(&Solution) -> Result<T>) -> Result<T> {
    let (design, weights) = (fit.model.design()?, fit.working_weights()?);
    let linear = Linear::new(&design, &fit.residuals("working")?, Some(&weights))?;
    work(
        &linear
            .solve(&fit.estimates.factors)
            .ok_or_else(|| error!("the variances of this fit cannot be found"))?,
    )
}

/// For each grouping, a data frame of the effects of all its terms.
fn by_grouping(fit: &Fit) -> Vec<(Text, DataFrame)> {
    let all: Vec<_> =
        fit.model.effects().zip(fit.effects()).map(|(it, b)| (&it.name, it.by_level(&b))).collect();
    let of_grouping = |name: &Text, levels: &Vector<Text>| {
        let own = all.iter().filter(|(own, _)| *own == name);
        let columns = own.flat_map(|(_, frame)| {
            frame.named_columns().map(|(name, column)| (name, column.clone()))
        });
        DataFrame::from_columns(columns).with_row_names(levels.clone())
    };
    fit.model
        .groupings()
        .iter()
        .map(|it| (it.name.clone(), of_grouping(&it.name, it.groups.levels())))
        .collect()
}

/// An array of each level's variance, or a list of those if the grouping has several terms.
fn variances_of(fit: &Fit, name: &Text, variances: &[ByTerm]) -> Value {
    let mut arrays = Vec::new();
    for (effects, by_level) in fit.model.effects().zip(variances).filter(|(it, _)| it.name == *name)
    {
        let elements: Value =
            by_level.iter().flatten().map(|x| x * fit.estimates.sigma.powi(2)).collect();
        let label = strings(&effects.names()).join(",");
        arrays
            .push((label, elements.with_dim(&[effects.width(), effects.width(), by_level.len()])));
    }
    if let [(_, only)] = &arrays[..] { only.clone() } else { Value::record(arrays) }
}

fn ranef(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "object")?;
    let wants_variances: bool = call.given("postVar")?.unwrap_or(call.arg("condVar")?);
    let variances = wants_variances
        .then(|| with_solution(&fit, |it| Ok(it.conditional_variances()?)))
        .transpose()?;
    let (drops, wanted) = (call.arg("drop")?, call.given::<Vector<Text>>("whichel")?);
    let mut groupings = Vec::new();
    for (name, frame) in by_grouping(&fit) {
        if wanted.as_ref().is_some_and(|wanted| !wanted.contains(&name)) {
            continue;
        }
        let spread = variances.as_ref().map(|variances| variances_of(&fit, &name, variances));
        let effects = match frame.columns() {
            [only] if drops => only
                .clone()
                .with_names(Some(frame.row_labels()))
                .with_attribute("postVar", spread.map(Value::bare)),
            _ => Value::from(frame).with_attribute("postVar", spread),
        };
        groupings.push((name, effects));
    }
    Ok(Value::record(groupings).with_class(&["ranef.mer"]))
}

fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let mut arguments = args![x.clone().unclassed()];
    arguments.extend(call.dots()?);
    call.invoke("print", arguments)?;
    let with_variances =
        entries(&x).into_iter().filter(|(_, effects)| effects.attribute("postVar").is_some());
    let names: Vec<String> = with_variances.map(|(name, _)| format!("“{name}”")).collect();
    if !names.is_empty() {
        call.write(&format!("with conditional variances for {} \n", names.join(" ")))?;
    }
    call.invisibly(x)
}

/// The standard deviations in a "postVar" attribute, effect by effect.
fn deviations(variances: &Value) -> Result<Vec<f64>> {
    let arrays = variances.elements::<Value>().unwrap_or(std::slice::from_ref(variances));
    let mut deviations = Vec::new();
    for array in arrays {
        let (width, elements) = (array.row_count().max(1), array.coerce::<f64>()?);
        for j in 0..width {
            deviations.extend(
                elements.chunks_exact(width * width).map(|square| square[j * width + j].sqrt()),
            );
        }
    }
    Ok(deviations)
}

fn as_data_frame(call: &mut Call) -> Result<Value> {
    let (mut groupings, mut terms, mut levels) = (Vec::new(), Vec::new(), Vec::new());
    let (mut values, mut spreads, mut in_order) = (Vec::<f64>::new(), Vec::new(), Vec::new());
    for (name, effects) in entries(&call.value("x")?) {
        let frame = DataFrame::view(&effects)
            .ok_or_else(|| error!("the effects of {name} are not a data frame"))?;
        let (labels, start) = (frame.row_labels(), values.len());
        for (term, column) in frame.named_columns() {
            values.extend(&column.coerce::<f64>()?);
            terms.resize(values.len(), term);
            levels.extend(labels.iter().cloned());
        }
        groupings.resize(values.len(), name);
        if let Some(variances) = effects.attribute("postVar") {
            spreads.extend(deviations(&variances)?);
            spreads.resize(values.len(), NA_REAL);
        }
        // The levels go in the order of their first effect, which suits a plot.
        let mut ranked: Vec<_> = values[start..].iter().zip(&labels).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(b.0));
        in_order.extend(ranked.into_iter().map(|(_, label)| label.clone()));
    }
    let factor = |labels: Vec<Text>, order: &[Text]| {
        Factor::of(&labels.into()).map(|it| Value::from(it.with_levels(distinct(order))))
    };
    let mut columns = vec![
        ("grpvar", groupings.into()),
        ("term", factor(terms.clone(), &terms)?),
        ("grp", factor(levels, &in_order)?),
        ("condval", values.into()),
    ];
    columns.extend((!spreads.is_empty()).then(|| ("condsd", spreads.into())));
    Ok(DataFrame::from_columns(columns).into())
}

fn coef(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "object")?;
    let fixed: Vec<_> = fit
        .model
        .fixed
        .names()
        .iter()
        .cloned()
        .zip(fit.estimates.coefficients.iter().copied())
        .collect();
    let own = by_grouping(&fit)
        .into_iter()
        .map(|(name, frame)| Ok((name, own_coefficients(&fixed, &frame)?.into())));
    Ok(Value::record(own.collect::<Result<Vec<_>>>()?).with_class(&["coef.mer"]))
}
