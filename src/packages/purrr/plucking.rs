//! Reaching into nested lists by a path of names, positions and functions.

use super::mapper::Mapper;
use super::modifying::depth_of;
use crate::eval::{Builtin, Call, describe};
use crate::packages::rlang::{as_function, dynamic_dots};
use crate::print::deparse::one_line;
use crate::system::with_stack;
use crate::value::{Kind, Result, Value};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("pluck(.x, ..., .default = NULL)", |call| {
        let default = call.value(".default")?;
        Ok(sought(call)?.unwrap_or(default))
    })
    .lazy()
    .help("A part of nested lists, or a default if there is no such part.")
    .example("pluck(list(a = list(b = 1:3)), \"a\", \"b\", 2)"),
    Builtin::new("pluck_exists(.x, ...)", |call| Ok(sought(call)?.is_some().into()))
        .lazy()
        .help("Whether nested lists have a part.")
        .example("pluck_exists(list(a = 1), \"b\")"),
    Builtin::new("chuck(.x, ...)", |call| {
        let path = Vec::from_iter(path(call)?.iter().map(one_line)).join(", ");
        sought(call)?.ok_or_else(|| error!("Can't find the element at {path}."))
    })
    .lazy()
    .help("Like pluck, but a part that is not there is an error.")
    .example("chuck(list(a = 1), \"a\")"),
    Builtin::new("pluck<-(.x, ..., value)", |call| {
        let (x, steps, value) = (call.value(".x")?, path(call)?, call.value("value")?);
        assigned(call, x, &steps, value)
    })
    .lazy()
    .help("Replaces a part of nested lists.")
    .example("x <- list(); pluck(x, \"a\", \"b\") <- 1"),
    Builtin::new("assign_in(x, where, value)", |call| {
        let (x, steps, value) =
            (call.value("x")?, steps_of(&call.value("where")?)?, call.value("value")?);
        assigned(call, x, &steps, value)
    })
    .help("Nested lists with one part replaced.")
    .example("assign_in(list(a = list(b = 1)), c(\"a\", \"b\"), 2)"),
    Builtin::new("modify_in(.x, .where, .f, ...)", |call| {
        let (x, steps) = (call.value(".x")?, steps_of(&call.value(".where")?)?);
        let old = plucked(call, x.clone(), &steps)?.unwrap_or_default();
        let new = Mapper::argument(call, ".f")?.call(call, [old])?;
        assigned(call, x, &steps, new)
    })
    .help("Nested lists with a function applied to one part.")
    .example("modify_in(list(a = 4), \"a\", sqrt)"),
    Builtin::new("pluck_depth(x)", |call| Ok(depth_of(&call.value("x")?).into()))
        .help("How deeply lists are nested.")
        .example("pluck_depth(list(list(1)))"),
    Builtin::new("attr_getter(attr)", |call| {
        let name = call.value("attr")?;
        call.session.closure("function(x) attr(x, name, exact = TRUE)", [("name", name)])
    })
    .help("A function that gives one attribute, as a step for pluck.")
    .example("pluck(iris, \"Species\", attr_getter(\"levels\"))"),
    Builtin::new("as_mapper(.f, ...)", |call| call.value(".f").and_then(|f| as_mapper(call, &f)))
        .help("The function that a formula, a name or a position stands for in a map.")
        .example("as_mapper(\"a\")(list(a = 1))"),
];

pub fn as_mapper(call: &mut Call, f: &Value) -> Result<Value> {
    if f.kind() == Kind::Other {
        return as_function(call, f);
    }
    let captured = [
        ("pluck", call.builtin_named("pluck")?),
        ("steps", steps_of(f)?.into()),
        ("default", call.dot::<Value>(".default")?.into()),
    ];
    call.session.closure("function(x, ...) pluck(x, !!!steps, .default = default)", captured)
}

pub fn steps_of(path: &Value) -> Result<Vec<Value>> {
    Ok(path.coerce::<Value>()?.to_vec())
}

fn path(call: &mut Call) -> Result<Vec<Value>> {
    Ok(dynamic_dots(call)?.into_iter().map(|step| step.value).collect())
}

fn sought(call: &mut Call) -> Result<Option<Value>> {
    let (x, steps) = (call.value(".x")?, path(call)?);
    plucked(call, x, &steps)
}

/// A negative position counts from the end.
fn position_in(x: &Value, step: &Value) -> Result<Option<usize>> {
    match step.first::<f64>() {
        _ if step.len() == 1 && step.kind() == Kind::Text => {
            Ok(step.as_str().and_then(|name| x.position_of(name)))
        }
        Some(number) if step.len() == 1 && step.is_numeric() => {
            let number = if number < 0.0 { number + 1.0 + x.len() as f64 } else { number };
            Ok((number >= 1.0 && number as usize <= x.len()).then(|| number as usize - 1))
        }
        _ => bail!("An index must be one name or one position, and is {}.", describe(step)),
    }
}

/// NULL counts as not being there.
pub fn plucked(call: &mut Call, mut x: Value, steps: &[Value]) -> Result<Option<Value>> {
    for step in steps {
        x = match &x {
            _ if step.is_function() => call.apply(step, args![x])?,
            Value::Environment(_) => call.invoke("[[", args![x, step])?,
            _ if x.is_s4() => step.as_symbol().and_then(|slot| x.attribute(slot)).into(),
            _ => match position_in(&x, step)? {
                Some(i) if x.is_object() => call.invoke("[[", args![x, i + 1])?,
                position => position.and_then(|i| x.element(i)).into(),
            },
        };
    }
    Ok(x.non_null())
}

fn assigned(call: &mut Call, x: Value, steps: &[Value], value: Value) -> Result<Value> {
    let Some((step, rest)) = steps.split_first() else { return Ok(value) };
    let old = plucked(call, x.clone(), std::slice::from_ref(step))?.unwrap_or_default();
    let new = with_stack(|| assigned(call, old, rest, value))?;
    let x = x.non_null().unwrap_or(Value::list([]));
    let step = position_in(&x, step)?.map_or(step.clone(), |i| (i + 1).into());
    match new {
        Value::Null => call.invoke("[<-", args![x, step, Value::list([new])]),
        _ if new.inherits("rlang_zap") => call.invoke("[[<-", args![x, step, Value::Null]),
        _ => call.invoke("[[<-", args![x, step, new]),
    }
}
