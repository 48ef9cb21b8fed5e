//! Maps that change some elements only, or at some depth, or that keep the type of their input.

use super::mapper::{Elements, Mapper, at_index, picked, satisfying};
use super::mapping::{in_pairs, singly, with_index};
use super::results::simplified;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::vectors::recycled;
use crate::system::with_stack;
use crate::value::{DataFrame, Kind, Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("map_if(.x, .p, .f, ..., .else = NULL)", where_true)
        .lazy()
        .help("Calls a function on the elements that pass a test, and keeps the others.")
        .example("map_if(list(1, \"a\"), is.numeric, sqrt)"),
    Builtin::new("map_at(.x, .at, .f, ...)", where_picked)
        .lazy()
        .help("Calls a function on the elements with some names or positions.")
        .example("map_at(list(a = 4, b = 9), \"b\", sqrt)"),
    Builtin::new("map_depth(.x, .depth, .f, ..., .ragged = .depth < 0)", |call| deep(call, false))
        .lazy()
        .help("Calls a function on the elements at some depth of nested lists.")
        .example("map_depth(list(list(1, 4)), 2, sqrt)"),
    Builtin::new("modify(.x, .f, ...)", |call| in_place(call, singly))
        .lazy()
        .help("Like map, but gives a value of the same type as its input.")
        .example("modify(head(cars, 2), sqrt)"),
    Builtin::new("modify2(.x, .y, .f, ...)", |call| in_place(call, in_pairs))
        .lazy()
        .help("Like map2, but gives a value of the same type as its first input.")
        .example("modify2(c(1, 2), 3:4, `+`)"),
    Builtin::new("imodify(.x, .f, ...)", |call| in_place(call, with_index))
        .lazy()
        .help("Like imap, but gives a value of the same type as its input.")
        .example("imodify(c(a = \"x\"), paste)"),
    Builtin::new("modify_if(.x, .p, .f, ..., .else = NULL)", |call| in_place(call, where_true))
        .lazy()
        .help("Like map_if, but gives a value of the same type as its input.")
        .example("modify_if(head(iris, 2), is.factor, as.character)"),
    Builtin::new("modify_at(.x, .at, .f, ...)", |call| in_place(call, where_picked))
        .lazy()
        .help("Like map_at, but gives a value of the same type as its input.")
        .example("modify_at(head(cars, 2), \"dist\", sqrt)"),
    Builtin::new("modify_depth(.x, .depth, .f, ..., .ragged = .depth < 0)", |call| {
        deep(call, true)
    })
    .lazy()
    .help("Like map_depth, but keeps the type of each level.")
    .example("modify_depth(list(c(1, 4)), 2, sqrt)"),
];

fn changed(
    call: &mut Call,
    elements: &Elements,
    are_chosen: &[bool],
    otherwise: Option<Mapper>,
) -> Result<Value> {
    let mapper = Mapper::argument(call, ".f")?;
    let mut values = elements.values.to_vec();
    for (i, value) in values.iter_mut().enumerate() {
        if let Some(mapper) = if are_chosen[i] { Some(&mapper) } else { otherwise.as_ref() } {
            *value = at_index(mapper.call(call, [value.clone()]), i, &elements.names)?;
        }
    }
    Ok(elements.with(values))
}

fn where_true(call: &mut Call) -> Result<Value> {
    let elements = Elements::argument(call, ".x")?;
    let are_chosen = satisfying(call, &elements, Vec::new())?;
    let otherwise = call.optional::<Value>(".else")?.map(|_| Mapper::argument(call, ".else"));
    changed(call, &elements, &are_chosen, otherwise.transpose()?)
}

fn where_picked(call: &mut Call) -> Result<Value> {
    let elements = Elements::argument(call, ".x")?;
    let are_chosen = picked(call, &elements, ".at")?;
    changed(call, &elements, &are_chosen, None)
}

fn in_place(call: &mut Call, map: fn(&mut Call) -> Result<Value>) -> Result<Value> {
    like(map(call)?, &call.value(".x")?)
}

/// A list of results in the type of the value that they came from.
fn like(results: Value, model: &Value) -> Result<Value> {
    if let Some(frame) = DataFrame::view(model).filter(|it| it.columns().len() == results.len()) {
        let table = Tibble { columns: results.into_vector()?.into_vec(), ..Tibble::of(&frame) };
        let columns =
            table.entries().map(|(name, it)| recycled(it.clone(), table.rows, name.as_str()));
        return Ok(frame.with_columns(columns.collect::<Result<_>>()?).into());
    }
    match model.kind() {
        _ if results.is_empty() => Ok(model.clone()),
        Kind::List if model.len() == results.len() => {
            Ok(results.with_attributes(model.attributes().clone()))
        }
        Kind::List => Ok(results),
        _ => simplified(&results, Some(model.clone())),
    }
}

/// How many lists deep a value goes, counting a vector as one.
pub fn depth_of(x: &Value) -> usize {
    match x.elements::<Value>() {
        Some(list) => 1 + with_stack(|| list.iter().map(depth_of).max()).unwrap_or(0),
        None => usize::from(x.is_atomic()),
    }
}

struct Descent {
    mapper: Mapper,
    allows_shallow: bool,
    keeps_types: bool,
}

impl Descent {
    fn through(&self, call: &mut Call, x: &Value, depth: usize) -> Result<Value> {
        if depth == 0 {
            return self.mapper.call(call, [x.clone()]);
        } else if depth > 1 && x.kind() != Kind::List {
            if !self.allows_shallow {
                bail!("List not deep enough");
            }
            return self.through(call, x, 1);
        }
        let elements = Elements::of(call, x, ".x")?;
        let inner =
            elements.values.iter().map(|it| with_stack(|| self.through(call, it, depth - 1)));
        let results = elements.with(inner.collect::<Result<_>>()?);
        if self.keeps_types { like(results, x) } else { Ok(results) }
    }
}

fn deep(call: &mut Call, keeps_types: bool) -> Result<Value> {
    let (x, depth) = (call.value(".x")?, call.arg::<i32>(".depth")?);
    let from_top = if depth < 0 { depth_of(&x) } else { 0 }.checked_add_signed(depth as isize);
    let Some(from_top) = from_top else { bail!("Negative `.depth` ({depth}) is too deep.") };
    let (mapper, allows_shallow) = (Mapper::argument(call, ".f")?, call.arg(".ragged")?);
    Descent { mapper, allows_shallow, keeps_types }.through(call, &x, from_top)
}
