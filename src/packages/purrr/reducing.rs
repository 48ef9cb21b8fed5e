//! Combining elements two at a time.

use super::mapper::{Elements, Mapper};
use super::results::simplified_as;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::value::{Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("reduce(.x, .f, ..., .init, .dir = c(\"forward\", \"backward\"))", reduce)
        .lazy()
        .help("Combines the elements into one value, by a function of two.")
        .example("reduce(1:4, `*`)"),
    Builtin::new("reduce2(.x, .y, .f, ..., .init)", reduce)
        .lazy()
        .help("Like reduce, with a third argument for each step from a second vector.")
        .example("reduce2(letters[1:3], c(\"-\", \"+\"), ~ paste(..1, ..2, sep = ..3))"),
    Builtin::new(
        "accumulate(.x, .f, ..., .init, .dir = c(\"forward\", \"backward\"), .simplify = NA, \
         .ptype = NULL)",
        accumulate,
    )
    .lazy()
    .help("Like reduce, but gives the value after each step.")
    .example("accumulate(1:4, `*`)"),
    Builtin::new("accumulate2(.x, .y, .f, ..., .init, .simplify = NA, .ptype = NULL)", accumulate)
        .lazy()
        .help("Like reduce2, but gives the value after each step.")
        .example("accumulate2(letters[1:3], c(\"-\", \"+\"), ~ paste(..1, ..2, sep = ..3))"),
    Builtin::new("done(x)", |call| {
        Ok(Value::list(call.optional::<Value>("x")?).with_class(&[DONE, "rlang_box"]))
    })
    .help("Marks a value as the last of a reduction.")
    .example("reduce(1:9, ~ if (.x > 5) done(.x) else .x + .y)"),
];

const DONE: &str = "rlang_box_done";

fn goes_backward(call: &mut Call) -> Result<bool> {
    Ok(call.has_parameter(".dir") && call.choice(".dir")? == "backward")
}

/// Shows `visit` the first value and that after each step.
fn fold(call: &mut Call, visit: &mut dyn FnMut(&Value)) -> Result<()> {
    let (mut values, is_backward) =
        (Elements::argument(call, ".x")?.values.to_vec(), goes_backward(call)?);
    if is_backward {
        values.reverse();
    }
    let mapper = Mapper::argument(call, ".f")?;
    let mut values = values.into_iter();
    let first = if call.supplied(".init") { Some(call.value(".init")?) } else { values.next() };
    let Some(mut so_far) = first else { return Ok(()) };
    let thirds = call.has_parameter(".y").then(|| Elements::argument(call, ".y")).transpose()?;
    if thirds.as_ref().is_some_and(|thirds| thirds.values.len() != values.len()) {
        bail!("`.y` must have length {}.", values.len());
    }
    visit(&so_far);
    for (i, value) in values.enumerate() {
        let pair = if is_backward { [value, so_far] } else { [so_far, value] };
        let third = thirds.as_ref().map(|thirds| thirds.values[i].clone());
        so_far = mapper.call(call, pair.into_iter().chain(third))?;
        if so_far.inherits(DONE) {
            so_far.element(0).iter().for_each(visit);
            break;
        }
        visit(&so_far);
    }
    Ok(())
}

fn reduce(call: &mut Call) -> Result<Value> {
    let mut last = None;
    fold(call, &mut |value| last = Some(value.clone()))?;
    let Some(last) = last else { bail!("Must supply `.init` when `.x` is empty.") };
    Ok(last)
}

fn accumulate(call: &mut Call) -> Result<Value> {
    let mut steps = Vec::new();
    fold(call, &mut |value| steps.push(value.clone()))?;
    let mut names = call.value(".x")?.names().map(|names| names.to_vec());
    let is_backward = goes_backward(call)?;
    if let Some(names) = &mut names {
        if is_backward {
            names.reverse();
        }
        if call.supplied(".init") {
            names.insert(0, Text::from(".init"));
        }
        names.truncate(steps.len());
    }
    if is_backward {
        steps.reverse();
        names.iter_mut().for_each(|names| names.reverse());
    }
    let model = call.optional(".ptype")?;
    simplified_as(call, ".simplify", Value::from(steps).with_names(names.map(Into::into)), model)
}
