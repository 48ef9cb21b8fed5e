//! `recode`, which replaces values by name or by position.

use crate::eval::{Builtin, Call};
use crate::packages::rlang::dynamic_dots;
use crate::packages::tibble::combining::{chosen, combined};
use crate::value::group::{distinct, locate};
use crate::value::subscript::NOWHERE;
use crate::value::{Argument, Factor, Kind, Result, Text, Value};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("recode(.x, ..., .default = NULL, .missing = NULL)", |call| {
        let cases = dynamic_dots(call)?;
        recode(call, &cases)
    })
    .lazy()
    .help("Replaces values, with old = new. Superseded by recode_values.")
    .example("recode(c(\"a\", \"b\"), a = \"apple\")"),
    Builtin::new(
        "recode_factor(.x, ..., .default = NULL, .missing = NULL, .ordered = FALSE)",
        recode_factor,
    )
    .lazy()
    .help("Like recode, and gives a factor with its levels in the order of the new values.")
    .example("recode_factor(1:3, `3` = \"high\", `1` = \"low\", .default = \"middle\")"),
];

/// Which case each element of `x` has. Numbers with no names stand for positions.
fn cases_of(x: &Value, cases: &[Argument]) -> Result<Vec<usize>> {
    let names: Option<Vec<Text>> = cases.iter().map(|case| case.name.map(Text::from)).collect();
    match names {
        Some(names) if x.is_numeric() => {
            Ok(locate::<f64>(&x.coerce()?, &Value::from(names).coerce()?))
        }
        Some(names) => Ok(locate(&x.coerce()?, &names)),
        None if x.is_numeric() && cases.iter().all(|case| case.name.is_none()) => {
            Ok(locate(&x.coerce::<f64>()?, &Vec::from_iter((1..=cases.len()).map(|it| it as f64))))
        }
        None => Err(error!("Each replacement must be named.")
            .hint("write old = \"new\"; for car's form of recode, write car::recode")),
    }
}

fn recode(call: &mut Call, cases: &[Argument]) -> Result<Value> {
    let given = call.value(".x")?;
    let factor = Factor::view(&given);
    let x = factor.as_ref().map_or(given.clone(), |factor| factor.levels().clone().into());
    if !x.is_numeric() && x.kind() != Kind::Text {
        bail!(
            "no applicable method for 'recode' applied to an object of class \"{}\"",
            x.class()[0]
        );
    }
    let mut values = Vec::from_iter(cases.iter().map(|case| case.value.clone()));
    let (default, missing) =
        (call.optional::<Value>(".default")?, call.optional::<Value>(".missing")?);
    let Some(model) = values.iter().chain(&default).chain(&missing).next().cloned() else {
        bail!("No replacements provided.")
    };
    let (found, is_missing) = (cases_of(&x, cases)?, x.missing_mask());
    let default = default.or((model.kind() == x.kind()).then(|| x.clone().bare()));
    if default.is_none() && found.iter().zip(&is_missing).any(|(&case, &it)| case == NOWHERE && !it)
    {
        call.warn("Unreplaced values treated as NA as `.x` is not compatible.")?;
    }
    values.extend([default, missing].map(|it| it.unwrap_or(Value::NA)));
    let choice = |(case, is_missing): (usize, bool)| {
        Some(if is_missing { cases.len() + 1 } else { case.min(cases.len()) })
    };
    let recoded = chosen(&values, found.into_iter().zip(is_missing).map(choice))?.with_names(None);
    let Some(factor) = factor else { return Ok(recoded) };
    match recoded.kind() {
        Kind::Text => {
            let relabelled = factor.relabelled(&recoded.coerce()?);
            let levels = relabelled.levels().iter().filter(|level| level.get().is_some()).cloned();
            Ok(relabelled.with_levels(levels.collect()).into())
        }
        _ => Ok(recoded
            .select(&Vec::from_iter(factor.indices().map(|it| it.unwrap_or(NOWHERE))).into())),
    }
}

fn recode_factor(call: &mut Call) -> Result<Value> {
    let cases = dynamic_dots(call)?;
    let recoded = Factor::of(&recode(call, &cases)?)?;
    let mut order = Vec::from_iter(cases.into_iter().map(|case| case.value));
    order.extend([call.value(".default")?, call.value(".missing")?]);
    let mut levels = Factor::spelled_out(combined(&order)?).coerce::<Text>()?.to_vec();
    let given = call.value(".x")?;
    let others = Factor::view(&given).map_or(given, |factor| factor.levels().clone().into());
    levels.extend(others.coerce::<Text>()?.iter().cloned());
    levels.retain(|level| recoded.levels().contains(level));
    Ok(recoded.with_levels(distinct(&levels)).with_order(call.arg(".ordered")?).into())
}
