//! Choosing and finding elements by a test.

use super::mapper::{Elements, Mapper, picked, satisfying};
use crate::args;
use crate::eval::{Builtin, Call};
use crate::value::{Logical, Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("keep(.x, .p, ...)", |call| by_test(call, true))
        .lazy()
        .help("The elements that pass a test.")
        .example("keep(1:6, ~ .x > 3)"),
    Builtin::new("discard(.x, .p, ...)", |call| by_test(call, false))
        .lazy()
        .help("The elements that fail a test.")
        .example("discard(1:6, ~ .x > 3)"),
    Builtin::new("compact(.x, .p = identity)", |call| {
        let (elements, part) = (Elements::argument(call, ".x")?, call.value(".p")?);
        let parts = Mapper::new(call, &part, Vec::new())?.each(call, &elements)?;
        kept(call, ".x", parts.iter().map(|part| !part.is_empty()))
    })
    .help("The elements that are not empty.")
    .example("compact(list(1, NULL))"),
    Builtin::new("keep_at(x, at)", |call| by_place(call, true))
        .help("The elements with some names or positions.")
        .example("keep_at(c(a = 1, b = 2), \"a\")"),
    Builtin::new("discard_at(x, at)", |call| by_place(call, false))
        .help("All elements but those with some names or positions.")
        .example("discard_at(c(a = 1, b = 2), \"a\")"),
    Builtin::new("every(.x, .p, ...)", |call| Ok((!any_answer(call, false)?).into()))
        .lazy()
        .help("Whether all elements pass a test.")
        .example("every(cars, is.numeric)"),
    Builtin::new("some(.x, .p, ...)", |call| Ok(any_answer(call, true)?.into()))
        .lazy()
        .help("Whether any element passes a test.")
        .example("some(iris, is.factor)"),
    Builtin::new("none(.x, .p, ...)", |call| Ok((!any_answer(call, true)?).into()))
        .lazy()
        .help("Whether no element passes a test.")
        .example("none(cars, is.factor)"),
    Builtin::new("has_element(.x, .y)", |call| {
        let (elements, wanted) = (Elements::argument(call, ".x")?, call.value(".y")?);
        Ok(elements.values.iter().any(|it| it.identical(&wanted)).into())
    })
    .help("Whether a list has an element that is identical to a value.")
    .example("has_element(list(1:2, 3), 3)"),
    Builtin::new(
        "detect(.x, .f, ..., .dir = c(\"forward\", \"backward\"), .default = NULL)",
        |call| {
            let default = call.value(".default")?;
            Ok(detected(call)?.map_or(default, |(_, value)| value))
        },
    )
    .lazy()
    .help("The first element that passes a test.")
    .example("detect(3:9, ~ .x %% 2 == 0)"),
    Builtin::new("detect_index(.x, .f, ..., .dir = c(\"forward\", \"backward\"))", |call| {
        Ok(detected(call)?.map_or(0, |(i, _)| i + 1).into())
    })
    .lazy()
    .help("The position of the first element that passes a test, or 0.")
    .example("detect_index(3:9, ~ .x %% 2 == 0)"),
    Builtin::new("head_while(.x, .p, ...)", |call| run_of_passes(call, false))
        .help("The elements before the first that fails a test.")
        .example("head_while(c(1, 2, 9, 1), ~ .x < 5)"),
    Builtin::new("tail_while(.x, .p, ...)", |call| run_of_passes(call, true))
        .help("The elements after the last that fails a test.")
        .example("tail_while(c(1, 2, 9, 1), ~ .x < 5)"),
];

fn kept(call: &mut Call, parameter: &str, are_kept: impl Iterator<Item = bool>) -> Result<Value> {
    let (x, are_kept) = (call.value(parameter)?, are_kept.map(Logical::from).collect::<Value>());
    call.invoke("[", args![x, are_kept])
}

fn by_test(call: &mut Call, wanted: bool) -> Result<Value> {
    let (elements, extra) = (Elements::argument(call, ".x")?, call.raw_dots().cloned().collect());
    let answers = satisfying(call, &elements, extra)?;
    kept(call, ".x", answers.into_iter().map(|answer| answer == wanted))
}

fn by_place(call: &mut Call, wanted: bool) -> Result<Value> {
    let elements = Elements::argument(call, "x")?;
    let answers = picked(call, &elements, "at")?;
    kept(call, "x", answers.into_iter().map(|answer| answer == wanted))
}

/// Whether the test gives `wanted` for any element. It stops at the first.
fn any_answer(call: &mut Call, wanted: bool) -> Result<Logical> {
    let (elements, test) = (Elements::argument(call, ".x")?, Mapper::argument(call, ".p")?);
    let mut found = Logical::False;
    for x in &elements.values {
        found = found.or(test.answer(call, x)?.map(|answer| answer == wanted).into());
        if found.is_true() {
            break;
        }
    }
    Ok(found)
}

/// The position of the first element, from either end, for which the test gives `wanted`.
fn first_with(
    call: &mut Call,
    elements: &Elements,
    test: &Mapper,
    wanted: bool,
    from_end: bool,
) -> Result<Option<usize>> {
    let count = elements.values.len();
    for i in (0..count).map(|i| if from_end { count - 1 - i } else { i }) {
        if test.holds(call, &elements.values[i])? == wanted {
            return Ok(Some(i));
        }
    }
    Ok(None)
}

fn detected(call: &mut Call) -> Result<Option<(usize, Value)>> {
    let (elements, test) = (Elements::argument(call, ".x")?, Mapper::argument(call, ".f")?);
    let from_end = call.choice(".dir")? == "backward";
    Ok(first_with(call, &elements, &test, true, from_end)?.map(|i| (i, elements.values[i].clone())))
}

fn run_of_passes(call: &mut Call, from_end: bool) -> Result<Value> {
    let (elements, test) = (Elements::argument(call, ".x")?, Mapper::argument(call, ".p")?);
    let failure = first_with(call, &elements, &test, false, from_end)?;
    let is_in_run = |i: usize| failure.is_none_or(|end| if from_end { i > end } else { i < end });
    kept(call, ".x", (0..elements.values.len()).map(is_in_run))
}
