//! Making lists of lists: turning them inside out, crossing them and merging them.

use super::mapper::{Elements, Mapper};
use super::results::simplified_as;
use crate::args;
use crate::eval::{Builtin, Call};
use crate::packages::rlang::dynamic_dots;
use crate::packages::tibble::vectors::is_list;
use crate::system::memory::{filled, room_for};
use crate::system::with_stack;
use crate::value::group::distinct;
use crate::value::{Argument, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("transpose(.l, .names = NULL)", |call| {
        let (rows, names) = (Elements::argument(call, ".l")?, call.optional(".names")?);
        transposed(call, &rows, names, &Value::Null)
    })
    .help("Turns a list of pairs into a pair of lists. Superseded by list_transpose.")
    .example("transpose(list(list(a = 1, b = 2), list(a = 3, b = 4)))"),
    Builtin::new(
        "list_transpose(x, ..., template = NULL, simplify = NA, ptype = NULL, default = NULL)",
        list_transpose,
    )
    .inert(&["simplify"])
    .help("Turns a list of pairs into a pair of vectors.")
    .example("list_transpose(list(list(a = 1, b = 2), list(a = 3, b = 4)))"),
    Builtin::new("list_assign(.x, ...)", |call| updated(call, Merging::Replace))
        .lazy()
        .help("A list with some elements replaced or added. zap() removes one.")
        .example("list_assign(list(a = 1), b = 2)"),
    Builtin::new("list_modify(.x, ...)", |call| updated(call, Merging::ReplaceWithin))
        .lazy()
        .help("Like list_assign, but goes into the lists that both sides have.")
        .example("list_modify(list(a = list(b = 1)), a = list(c = 2))"),
    Builtin::new("list_merge(.x, ...)", |call| updated(call, Merging::Append))
        .lazy()
        .help("Like list_modify, but appends to the elements that are there.")
        .example("list_merge(list(a = 1), a = 2)"),
    Builtin::new("list_along(x)", |call| Ok(filled(call.value("x")?.len(), Value::Null)?.into()))
        .help("A list of NULLs as long as a vector.")
        .example("list_along(1:2)"),
    Builtin::new("cross(.l, .filter = NULL)", crossed)
        .help("All combinations of the elements of several vectors, as lists.")
        .example("cross(list(a = 1:2, b = 3:4))"),
    Builtin::new("cross2(.x, .y, .filter = NULL)", |call| {
        let args =
            args![Value::list([call.value(".x")?, call.value(".y")?]), call.value(".filter")?];
        call.invoke("cross", args)
    })
    .help("All pairs of the elements of two vectors.")
    .example("cross2(1:2, 3:4)"),
    Builtin::new("cross_df(.l, .filter = NULL)", |call| {
        crossed(call).and_then(|rows| call.invoke("dplyr::bind_rows", args![rows]))
    })
    .help("All combinations of the elements of several vectors, as a tibble.")
    .example("cross_df(list(a = 1:2, b = 3:4))"),
    Builtin::new("array_branch(array, margin = NULL)", |call| {
        let array = call.value("array")?;
        match call.optional::<Value>("margin")? {
            None => call.invoke("as.list", args![array]),
            Some(margin) => {
                let args =
                    args![array, margin, call.builtin_named("identity")?, "simplify" => false];
                call.invoke("apply", args)
                    .map(|slices| slices.clone().bare().with_names(slices.names()))
            }
        }
    })
    .help("The rows, columns or other slices of an array, as a list.")
    .example("array_branch(diag(2), 1)"),
];

/// By `names`, or else by those of the first row, or else by position.
fn transposed(
    call: &mut Call,
    rows: &Elements,
    names: Option<Vector<Text>>,
    default: &Value,
) -> Result<Value> {
    let cells =
        rows.values.iter().map(|row| Elements::of(call, row, ".l")).collect::<Result<Vec<_>>>()?;
    let Some(first) = cells.first() else { return Ok(Value::list([])) };
    let names = names.or(first.names.clone());
    let cell = |row: &Elements, j: usize| {
        let position = match (&names, &row.names) {
            (Some(wanted), Some(own)) => own.iter().position(|name| *name == wanted[j]),
            _ => Some(j),
        };
        position.and_then(|j| row.values.at(j)).unwrap_or(default.clone())
    };
    let column = |j: usize| rows.with(cells.iter().map(|row| cell(row, j)).collect());
    let count = names.as_ref().map_or(first.values.len(), Vector::len);
    Ok(Value::list((0..count).map(column)).with_names(names))
}

fn list_transpose(call: &mut Call) -> Result<Value> {
    let (rows, default) = (Elements::argument(call, "x")?, call.value("default")?);
    let all_names =
        Vec::from_iter(rows.values.iter().filter_map(Value::names).flat_map(Vector::into_vec));
    let names =
        call.optional("template")?.or((!all_names.is_empty()).then(|| distinct(&all_names)));
    let (columns, model) =
        (transposed(call, &rows, names, &default)?, call.optional::<Value>("ptype")?);
    let each = columns.coerce::<Value>()?;
    let each =
        each.iter().map(|column| simplified_as(call, "simplify", column.clone(), model.clone()));
    Ok(each.collect::<Result<Value>>()?.with_names(columns.names()))
}

#[derive(Clone, Copy, PartialEq)]
enum Merging {
    Replace,
    ReplaceWithin,
    Append,
}

fn updated(call: &mut Call, merging: Merging) -> Result<Value> {
    let (list, changes) = (call.value(".x")?, dynamic_dots(call)?);
    merged(call, list, changes, merging)
}

fn merged(call: &mut Call, list: Value, changes: Vec<Argument>, merging: Merging) -> Result<Value> {
    let (mut entries, mut removed) = (Argument::from_list(&list)?, Vec::new());
    for (position, Argument { name, value: new }) in changes.into_iter().enumerate() {
        let place = match name {
            Some(_) => entries.iter().position(|entry| entry.name == name),
            None => (position < entries.len()).then_some(position),
        };
        match place {
            _ if new.inherits("rlang_zap") => removed.extend(place),
            None => entries.push(Argument { name, value: new }),
            Some(i) => {
                let old = entries[i].value.clone();
                entries[i].value = if merging != Merging::Replace && is_list(&old) && is_list(&new)
                {
                    with_stack(|| merged(call, old, Argument::from_list(&new)?, merging))?
                } else if merging == Merging::Append {
                    call.invoke("c", args![old, new])?
                } else {
                    new
                };
            }
        }
    }
    let kept = entries.into_iter().enumerate().filter(|(i, _)| !removed.contains(i));
    Ok(Argument::to_list(&Vec::from_iter(kept.map(|(_, entry)| entry))))
}

/// The first vector varies fastest.
fn crossed(call: &mut Call) -> Result<Value> {
    let all = Elements::argument(call, ".l")?;
    let mut combinations = vec![Vec::new()];
    for vector in &all.values {
        let choices = Elements::of(call, vector, ".l")?.values;
        room_for::<[Value; 8]>(combinations.len().saturating_mul(choices.len()))?;
        let longer = |choice: &Value| {
            Vec::from_iter(
                combinations
                    .iter()
                    .map(|start| [&start[..], std::slice::from_ref(choice)].concat()),
            )
        };
        combinations = choices.iter().flat_map(longer).collect();
    }
    let filter = call.optional::<Value>(".filter")?;
    let filter = filter.map(|filter| Mapper::new(call, &filter, Vec::new())).transpose()?;
    let mut kept = Vec::new();
    for combination in combinations {
        let is_dropped = match &filter {
            Some(filter) => filter.call(call, combination.clone())?.is_true(),
            None => false,
        };
        if !is_dropped {
            kept.push(all.with(combination));
        }
    }
    Ok(kept.into())
}
