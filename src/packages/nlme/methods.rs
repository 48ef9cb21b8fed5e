//! The methods that read one thing from a fit of `gls` or `lme`.

use super::covariates::Variables;
use super::fit::{Fit, Stratum};
use super::parts::{add_effects, at_new_data, crossed, dense, own_coefficients, subframe};
use super::plots;
use crate::eval::{Builtin, Call, choose, component, converted};
use crate::formula::{Formula, Terms};
use crate::library::models::formulas::with_arguments;
use crate::library::models::lm::fit::padded;
use crate::library::models::origin::code_for;
use crate::linalg::sum::mean;
use crate::print::deparse::one_line;
use crate::value::group::locate;
use crate::value::{
    Argument, DataFrame, Factor, Language, Matrix, NA_REAL, Result, Symbol, Text, Value, Vector,
};
use crate::{args, bail};
use std::cmp::Reverse;

/// Declares a method that is the same for both classes.
macro_rules! methods {
    ($($generic:literal $parameters:literal $function:expr;)*) => {
        &[$(
            Builtin::new(concat!($generic, ".gls", $parameters), $function),
            Builtin::new(concat!($generic, ".lme", $parameters), $function),
        )*]
    };
}

pub const BUILTINS: &[Builtin] = methods! {
    "fixef" "(object, ...)" |call| Ok(Fit::of(call, "object")?.fixed());
    "ranef" "(object, augFrame = FALSE, level, standard = FALSE, ...)" ranef;
    "coef" "(object, level, ...)" coef;
    "vcov" "(object, ...)" vcov;
    "sigma" "(object, ...)" |call| Ok(Fit::of(call, "object")?.sigma.into());
    "nobs" "(object, ...)" |call| Ok(Fit::of(call, "object")?.rows.into());
    "logLik" "(object, REML, ...)" likelihood;
    "deviance" "(object, ...)" |call| Ok(unrestricted(call, "object")?.0.into());
    "extractAIC" "(fit, scale, k = 2, ...)" extract_criterion;
    "formula" "(x, ...)" |call| Ok(Formula::of(&component(&call.value("x")?, "terms")?, call.env)?.into());
    "fitted" "(object, level, ...)" fitted;
    "residuals" "(object, level, type = c(\"response\", \"pearson\", \"normalized\"), ...)" residuals;
    "predict" "(object, newdata, level, na.action = na.fail, ...)" predict;
    "getData" "(object)" data;
    "getGroups" "(object, ...)" |call| groups(&Fit::of(call, "object")?);
    "getResponse" "(object, ...)" response;
    "plot" "(x, form = resid(., type = \"pearson\") ~ fitted(.), abline, ...)" plots::of_fit;
    "qqnorm" "(y, form = ~ resid(., type = \"pearson\"), abline, ...)" plots::against_normal;
};

fn vcov(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "object")?;
    Ok(Matrix::from(fit.covariance).labelled(Some(fit.names.clone()), Some(fit.names)).into())
}

fn likelihood(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "object")?;
    if call.given("REML")?.is_some_and(|is_restricted: bool| is_restricted != fit.is_restricted) {
        bail!(
            "betahat gives only the likelihood that the fit maximised; \
             use update() with another method"
        );
    }
    fit.likelihood()
}

/// The deviance and the number of parameters of a fit by maximum likelihood.
fn unrestricted(call: &mut Call, parameter: &str) -> Result<(f64, f64)> {
    let fit = Fit::of(call, parameter)?;
    if fit.is_restricted {
        return Err(crate::error!("AIC undefined for REML fit")
            .hint("to compare fixed effects, fit with method = \"ML\""));
    }
    Ok((-2.0 * component::<f64>(&fit.value, "logLik")?, fit.parameters() as f64))
}

fn extract_criterion(call: &mut Call) -> Result<Value> {
    if call.given::<f64>("scale")?.is_some_and(|scale| scale != 0.0) {
        bail!("'scale' must be 0");
    }
    let (deviance, count) = unrestricted(call, "fit")?;
    Ok(vec![count, deviance + call.arg::<f64>("k")? * count].into())
}

/// The levels that the call asks for, or else the `usual` ones.
fn levels(call: &mut Call, fit: &Fit, usual: Vec<usize>) -> Result<Vec<usize>> {
    let Some(given) = call.given::<Vector<i32>>("level")? else { return Ok(usual) };
    if given.is_empty() || given.iter().any(|&level| level as usize > fit.strata.len()) {
        bail!("'level' must be from 0 to {}", fit.strata.len());
    }
    Ok(given.iter().map(|&level| level as usize).collect())
}

fn as_frame(matrix: &Matrix) -> DataFrame {
    let columns = matrix.each_column().map(|column| column.to_vec().into()).collect();
    let frame = DataFrame::new(
        matrix.column_names().unwrap_or_else(|| Vector::counting(matrix.columns)),
        columns,
        matrix.rows,
    );
    matrix.row_names().into_iter().fold(frame, DataFrame::with_row_names)
}

/// Each variable of the data, summed up by group: a mean, or else the commonest value.
fn group_summaries(call: &mut Call, stratum: &Stratum) -> Result<Vec<(Text, Value)>> {
    let data: DataFrame = converted(data(call)?, "data")?;
    let members = stratum.groups.members();
    let mut summaries = Vec::new();
    for (name, column) in data.named_columns().filter(|(name, _)| *name != *stratum.level.name()) {
        let summary = if column.is_numeric() {
            let numbers = column.coerce::<f64>()?;
            let of = |rows: &Vec<usize>| {
                mean(&Vec::from_iter(rows.iter().filter_map(|&i| numbers.at(i))))
            };
            members.iter().map(of).collect()
        } else {
            let values = Factor::of(column)?;
            let commonest = |rows: &Vec<usize>| {
                let code = |row: &usize| values.codes().at(*row);
                let count =
                    |row: &usize| rows.iter().filter(|other| code(other) == code(row)).count();
                rows.iter().copied().min_by_key(|row| (Reverse(count(row)), code(row)))
            };
            column.select_rows(&members.iter().filter_map(commonest).collect::<Vec<_>>().into())?
        };
        summaries.push((name, summary));
    }
    Ok(summaries)
}

fn ranef(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "object")?;
    let wanted = levels(call, &fit, (1..=fit.strata.len()).collect())?;
    let mut tables = Vec::new();
    for (_, stratum) in (1..).zip(&fit.strata).filter(|(level, _)| wanted.contains(level)) {
        let mut effects = stratum.effects.clone();
        if call.arg("standard")? {
            let scaled = |_, j, x: f64| x / stratum.variance.at(j, j).sqrt();
            let scaled = Matrix::from(effects.view().map_with_location(scaled));
            effects = scaled.with_dimnames(effects.dimnames);
        }
        let mut table = as_frame(&effects);
        if call.arg("augFrame")? {
            let own = table.named_columns().map(|(name, column)| (name, column.clone()));
            let more = group_summaries(call, stratum)?;
            let more = more.into_iter().filter(|(name, _)| table.column(name.as_str()).is_none());
            table = DataFrame::from_columns(own.chain(more)).with_row_names(table.row_names());
        }
        tables.push((stratum.level.name(), Value::from(table)));
    }
    Ok(match &tables[..] {
        [] => bail!("the model has no random effects at that level"),
        [(_, only)] => only.clone().with_class(&["ranef.lme", "data.frame"]),
        _ => Value::record(tables).with_class(&["ranef.lme", "list"]),
    })
}

fn coef(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "object")?;
    let depth = levels(call, &fit, vec![fit.strata.len()])?[0];
    if let Some(table) = fit.value.field("tTable") {
        return Ok(table.clone());
    }
    let Some(inner) = fit.strata[..depth].last() else { return Ok(fit.fixed()) };
    let examples = inner.groups.first_members();
    let mut columns = Vec::new();
    for stratum in &fit.strata[..depth] {
        let own = Factor::of(&Value::from(stratum.groups.clone()).select(&examples))?;
        let table = as_frame(&stratum.effects)
            .select_rows(&own.indices().flatten().collect::<Vec<_>>().into())?;
        columns.extend(table.named_columns().map(|(name, column)| (name, column.clone())));
    }
    let fixed: Vec<_> = fit.names.iter().cloned().zip(fit.coefficients.iter().copied()).collect();
    let random = DataFrame::from_columns(columns).with_row_names(inner.groups.levels().clone());
    Ok(Value::from(own_coefficients(&fixed, &random)?).with_class(&[
        "coef.lme",
        "ranef.lme",
        "data.frame",
    ]))
}

/// A number for each row at the levels that the call asks for: a labelled vector, or a matrix.
fn by_level(
    call: &mut Call,
    fit: &Fit,
    label: String,
    numbers: &dyn Fn(usize) -> Result<Vec<f64>>,
) -> Result<Value> {
    let (wanted, all) =
        (levels(call, fit, vec![fit.strata.len()])?, component::<Value>(&fit.value, "fitted")?);
    let rows = all.names().or(all.dimnames().along(0));
    let [level] = wanted[..] else {
        let elements =
            wanted.iter().map(|&level| numbers(level)).collect::<Result<Vec<_>>>()?.concat();
        let header = |&level: &usize| {
            Text::from(
                level.checked_sub(1).map_or("fixed".into(), |it| fit.strata[it].level.name()),
            )
        };
        return padded(
            &fit.value,
            Matrix::new(elements, fit.rows, wanted.len())
                .labelled(rows, Some(wanted.iter().map(header).collect()))
                .into(),
        );
    };
    let names =
        fit.strata.get(level.saturating_sub(1)).map(|stratum| stratum.groups.labels()).or(rows);
    Ok(padded(&fit.value, Value::from(numbers(level)?).with_names(names))?
        .with_attribute("label", label))
}

fn fitted(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "object")?;
    by_level(call, &fit, fit.label("Fitted values"), &|level| fit.at_level("fitted", level))
}

fn residuals(call: &mut Call) -> Result<Value> {
    let (fit, kind) = (Fit::of(call, "object")?, call.choice("type")?);
    let label = match kind {
        "response" => fit.label("Residuals"),
        "pearson" => "Standardized residuals".into(),
        _ => "Normalized residuals".into(),
    };
    let residuals = by_level(call, &fit, label, &|level| fit.residuals(kind, level))?;
    if fit.is_mixed() || kind == "normalized" {
        return Ok(residuals);
    }
    let label = residuals.attribute("label");
    Ok(residuals
        .with_attribute("label", Value::Null)
        .with_attribute("std", fit.deviations()?)
        .with_attribute("label", label))
}

fn predict(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "object")?;
    let (whole, terms) = (fit.whole(call)?, Terms::of(&fit.value, &Default::default(), call.env)?);
    let frame = subframe(&whole, terms.formula.response, terms.formula.predictors)?;
    let contrasts: Value = fit.value.field("contrasts").into();
    let Some(new) = at_new_data(call, &frame, &contrasts, &Value::Null)? else {
        return fitted(call);
    };
    new.check_width(fit.names.len())?;
    let wanted = levels(call, &fit, vec![fit.strata.len()])?;
    let mut sums = vec![new.linear_predictor(fit.coefficients.as_slice())];
    let variables = Variables {
        scope: call.data_env(&new.data.into(), &terms.formula.env)?,
        rows: new.matrix.rows(),
    };
    let (mut nest, mut columns) = (Vec::new(), Vec::new());
    for stratum in &fit.strata[..wanted.iter().copied().max().unwrap_or(0)] {
        let hint = "to predict for an average group, give level = 0";
        nest.extend(
            variables.groupings(call, &stratum.level.groups).map_err(|error| error.hint(hint))?,
        );
        let (groups, own) = (
            crossed(&nest, "/"),
            subframe(&whole, None, stratum.level.effects.predictors.clone())?,
        );
        let known = locate(groups.levels(), stratum.groups.levels());
        let levels: Vec<_> = groups
            .indices()
            .map(|level| Some(known[level?]).filter(|&it| it < stratum.effects.rows))
            .collect();
        let mut sum = sums[sums.len() - 1].clone();
        if let Some(own) = at_new_data(call, &own, &contrasts, &Value::Null)? {
            add_effects(
                &mut sum,
                &dense(&own.matrix)?,
                &levels,
                &stratum.effects.view().transpose(),
                NA_REAL,
            );
        }
        sums.push(sum);
        columns.push((stratum.level.name(), Value::from(groups)));
    }
    if let [level] = wanted[..] {
        let names = columns
            .last()
            .and_then(|(_, groups)| Factor::view(groups))
            .map(|groups| groups.labels());
        return Ok(Value::from(sums.swap_remove(level))
            .with_names(names)
            .with_attribute("label", fit.label("Predicted values")));
    }
    for level in wanted {
        let name = level.checked_sub(1).map_or("fixed".into(), |it| fit.strata[it].level.name());
        columns.push((format!("predict.{name}"), sums[level].clone().into()));
    }
    Ok(DataFrame::from_columns(columns).into())
}

fn data(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "object")?;
    let whole = fit.whole(call)?;
    let data = match fit.value.field("data") {
        Some(kept) => kept.clone(),
        None => {
            call.session.eval(&code_for(&fit.value, "data").into(), &whole.terms.formula.env)?
        }
    };
    if !DataFrame::is(&data) || data.row_count() == fit.rows {
        return Ok(data);
    }
    call.invoke("[", args![data, whole.frame.row_labels(), Value::Missing, "drop" => false])
}

fn groups(fit: &Fit) -> Result<Value> {
    let Some(inner) = fit.strata.last() else { return Ok(fit.value.field("groups").into()) };
    Ok(Value::from(inner.groups.clone()).with_attribute("label", inner.level.name()))
}

fn response(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "object")?;
    let whole = fit.whole(call)?;
    let label = one_line(&whole.terms.formula.response.clone().into());
    let names = fit.strata.last().map_or_else(|| whole.frame.row_labels(), |it| it.groups.labels());
    Ok(Value::from(whole.response()).with_names(Some(names)).with_attribute("label", label))
}

/// `update`, which knows the model's formula as the argument `parameter`.
pub fn update(call: &mut Call, parameter: &'static str, change: &str) -> Result<Value> {
    let object = call.value("object")?;
    let Some(made_by) = object.field("call").and_then(Value::as_language) else {
        bail!("need an object with call component")
    };
    let full_name = |name: Symbol| {
        let all = [
            "data",
            "random",
            "correlation",
            "weights",
            "subset",
            "method",
            "na.action",
            "control",
        ];
        choose(name.name(), &all).map_or(name, |position| all[position].into())
    };
    let mut changes: Vec<Argument> = call
        .raw_dots()
        .map(|arg| Argument { name: arg.name.map(full_name), value: arg.expr().clone() })
        .collect();
    if let Some(new) = call.given::<Value>(change)? {
        let old = Formula::of(&component(&object, "terms")?, call.env)?;
        changes.push(Argument::named(
            parameter,
            crate::formula::update::update(&old, &Formula::of(&new, call.env)?)?,
        ));
    }
    let function = if parameter == "fixed" {
        Language::call("::", [Value::symbol("nlme"), Value::symbol("lme")])
    } else {
        made_by.function.clone()
    };
    let updated = with_arguments(&Language::new(function, made_by.arguments.clone()), changes);
    if call.arg("evaluate")? { call.eval(&updated) } else { Ok(updated) }
}
