//! What is asked of a fit with `Error()` strata after it is made.

use super::strata::{GRAND_MEAN, Strata};
use crate::args;
use crate::eval::{Builtin, Call};
use crate::formula::Formula;
use crate::library::models::components::entries;
use crate::library::models::heading::heading;
use crate::print::format::format_reals;
use crate::value::{Arg, Matrix, Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("print.aovlist(x, ...)", print).invisible(),
    Builtin::new("summary.aovlist(object, ...)", summary),
    Builtin::new("print.summary.aovlist(x, ...)", print_summary).invisible(),
    Builtin::new("coef.listof(object, ...)", coefficients),
    Builtin::new("terms.aovlist(x, ...)", |call| Ok(call.value("x")?.attribute("terms").into())),
    Builtin::new("formula.aovlist(x, ...)", |call| {
        let terms = call.value("x")?.attribute("terms").into();
        Ok(Formula::of(&terms, call.env)?.into())
    }),
    Builtin::new("model.frame.aovlist(formula, data = NULL, ...)", model_frame).lazy(),
    Builtin::new("model.matrix.aovlist(object, ...)", |call| {
        let fit = call.value("object")?;
        let pooled = Strata::of(call, &fit)?.pooled(call)?;
        let args = [args![pooled.value], call.dots()?].concat();
        call.invoke("model.matrix", args)
    }),
    Builtin::new("update.aovlist(object, ...)", update).lazy(),
    Builtin::new("dummy.coef.aovlist(object, use.na = FALSE, ...)", dummy_coefficients),
    Builtin::new("print.dummy_coef_list(x, ...)", print_dummies).invisible(),
];

fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let origin = Value::record([("call", x.attribute("call").into())]);
    call.write(&format!("\n{}", heading(&origin)))?;
    let (mut number, settings) = (0, call.dots()?);
    for (name, stratum) in entries(&x) {
        if name == *GRAND_MEAN {
            let means = Matrix::of(&stratum.field("coefficients").into())?;
            let (names, count) = (means.column_names(), means.columns);
            let means: Vec<f64> =
                means.each_column().filter_map(|column| column.first().copied()).collect();
            if count > 1 {
                call.write("\nGrand Means:\n")?;
                call.print(&Value::from(means).with_names(names))?;
            } else {
                let spelled = format_reals(&means, call.style().digits, 0).concat();
                call.write(&format!("\nGrand Mean: {spelled}\n"))?;
            }
        } else {
            number += 1;
            call.write(&format!("\nStratum {number}: {name}\n"))?;
            call.invoke("print", [args![stratum], settings.clone()].concat())?;
        }
    }
    Ok(x)
}

fn summary(call: &mut Call) -> Result<Value> {
    let (strata, settings) = (entries(&call.value("object")?), call.dots()?);
    let mut summaries = Vec::new();
    for (name, stratum) in strata.into_iter().filter(|(name, _)| *name != *GRAND_MEAN) {
        summaries.push((
            format!("Error: {name}"),
            call.invoke("summary", [args![stratum], settings.clone()].concat())?,
        ));
    }
    Ok(Value::record(summaries).with_class(&["summary.aovlist"]))
}

fn print_summary(call: &mut Call) -> Result<Value> {
    let (x, settings): (_, Vec<Arg>) = (call.value("x")?, call.dots()?);
    for (name, table) in entries(&x) {
        call.write(&format!("\n{name}\n"))?;
        call.invoke("print", [args![table], settings.clone()].concat())?;
    }
    Ok(x)
}

fn coefficients(call: &mut Call) -> Result<Value> {
    let mut found = Vec::new();
    for (name, fit) in entries(&call.value("object")?) {
        found.push((name, call.invoke("coef", args![fit])?));
    }
    Ok(Value::record(found).with_class(&["listof"]))
}

fn model_frame(call: &mut Call) -> Result<Value> {
    let fit = call.value("formula")?;
    let kept = Strata::frame_of(call, &fit)?;
    let terms = kept.terms.to_value();
    let others: Vec<Arg> = call.raw("data").into_iter().chain(call.raw_dots()).cloned().collect();
    if others.is_empty() {
        return Ok(kept.to_value(&terms));
    }
    call.invoke("model.frame", [args![terms], others].concat())
}

/// The call and terms are attributes here, and components everywhere else.
fn update(call: &mut Call) -> Result<Value> {
    let fit = call.value("object")?;
    let origin = Value::record(["call", "terms"].map(|name| (name, fit.attribute(name).into())));
    let args = [args![origin], call.raw_dots().cloned().collect()].concat();
    call.invoke("update", args)
}

/// Each stratum's coefficients are put in the places that they have in the whole design.
fn dummy_coefficients(call: &mut Call) -> Result<Value> {
    let (fit, use_na) = (call.value("object")?, call.value("use.na")?);
    let strata = Strata::of(call, &fit)?;
    let pooled = strata.pooled(call)?;
    let (names, assign) = (pooled.names(), pooled.assign(call)?);
    let labels = [&[Text::from(GRAND_MEAN)], &strata.frame.terms.labels()[..]].concat();
    let mut all = Vec::new();
    for stratum in &strata.fits {
        let own = stratum.fit.names();
        let places: Vec<Option<usize>> = names.iter().map(|name| own.position(name)).collect();
        let estimate =
            |place: &Option<usize>| place.map_or(0.0, |j| stratum.fit.coefficients.at(j, 0));
        let mut whole = pooled.value.clone();
        whole.set_field("coefficients", places.iter().map(estimate).collect::<Value>())?;
        let mut terms = entries(&call.invoke("dummy.coef", args![whole, &use_na])?);
        terms.retain(|(label, _)| {
            places
                .iter()
                .zip(&assign)
                .any(|(place, &term)| place.is_some() && labels[term] == *label)
        });
        all.push((stratum.name.clone(), Value::record(terms).with_attribute("matrix", false)));
    }
    Ok(Value::record(all).with_class(&["dummy_coef_list"]))
}

fn print_dummies(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    for (name, terms) in entries(&x) {
        let title = format!("\n     Error: {name}");
        if terms.is_empty() {
            call.write(&format!("{title} \n"))?;
        } else {
            call.invoke("print.dummy_coef", args![terms, "title" => title])?;
        }
    }
    Ok(x)
}
