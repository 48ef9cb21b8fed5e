//! Keeping the rows that meet conditions, and those that are distinct.

use super::context::Context;
use super::data::{Data, FRAMES, subscripted};
use super::mutate::Mutated;
use crate::error;
use crate::eval::{Builtin, Call, describe};
use crate::packages::rlang::{Dot, quosures};
use crate::packages::tibble::vectors::equal_rows;
use crate::value::subscript::Positions;
use crate::value::{Kind, Logical, Result, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("filter(.data, ..., .by = NULL, .preserve = FALSE)", |call| filter(call, true))
        .lazy()
        .serving(FRAMES)
        .help("Keeps the rows in which all conditions are TRUE.")
        .example("filter(cars, speed > 20, dist < 70)"),
    Builtin::new("filter_out(.data, ..., .by = NULL, .preserve = FALSE)", |call| {
        filter(call, false)
    })
    .lazy()
    .serving(FRAMES)
    .help("Drops the rows in which all conditions are TRUE.")
    .example("filter_out(cars, speed > 8)"),
    Builtin::new("distinct(.data, ..., .keep_all = FALSE)", distinct)
        .lazy()
        .serving(FRAMES)
        .help("Keeps the first of the rows that are alike, in some columns or in all.")
        .example("distinct(mtcars, cyl, am)"),
];

fn condition(call: &mut Call, context: &Context, dot: &Dot) -> Result<Vector<Logical>> {
    if let Some(name) = dot.name {
        return Err(error!("We detected a named input.").hint(format!(
            "a test for equality takes ==: did you mean {name} == {}?",
            dot.quosure.label()
        )));
    }
    let values = context.for_rows(call, &dot.quosure, "the condition")?;
    if values.kind() != Kind::Logical || values.len() != context.data.table.rows {
        let error =
            error!("`{}` must be a logical vector, and is {}.", dot.title(), describe(&values));
        return Err(match values.inherits("data.frame") {
            true => error.hint("to test several columns, use if_any() or if_all()"),
            false => error,
        });
    }
    values.into_vector()
}

fn filter(call: &mut Call, keeps_true: bool) -> Result<Value> {
    let (data, dots) = (Data::by(call, ".data", ".by")?, quosures(call)?);
    let conditions = Context::within(call, &data, &mut |call, context| {
        dots.iter().map(|dot| condition(call, context, dot)).collect::<Result<Vec<_>>>()
    })?;
    let both =
        |a: Vector<Logical>, b: Vector<Logical>| a.iter().zip(&b).map(|(a, &b)| a.and(b)).collect();
    let rows = match conditions.into_iter().reduce(both) {
        Some(all) => Positions::of_those(&all, |it| it.is_true() == keeps_true),
        None => Positions::all(if keeps_true { data.table.rows } else { 0 }),
    };
    data.with_rows_preserving(&rows, call.arg(".preserve")?)
}

fn distinct(call: &mut Call) -> Result<Value> {
    let (data, dots) = (Data::of(call, ".data")?, quosures(call)?);
    let keeps_all: bool = call.arg(".keep_all")?;
    let Mutated { mut table, made, .. } = Mutated::of(call, &data.without_groups(), &dots)?;
    let keys = data.keys.names.iter().filter(|key| !made.contains(key)).chain(&made);
    let keys = match dots.is_empty() {
        true => table.clone(),
        false => table.pick(&Vec::from_iter(keys.filter_map(|name| table.position(name.as_str())))),
    };
    let firsts = equal_rows(&keys.columns, keys.rows)?.firsts;
    if !keeps_all {
        table = keys;
    }
    let all_rows = subscripted(call, data.with_columns(table)?)?;
    Data::view(&all_rows)?.with_rows(&firsts.into())
}
