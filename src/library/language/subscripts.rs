//! `[`, `[[` and `$`, and their replacement forms, as functions.

use super::variables::bind;
use crate::eval::{Builtin, Call};
use crate::value::{Result, Symbol, Value, assign, subset};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("[(x, ..., drop = TRUE)", select)
        .dispatching()
        .help("Selects elements by position, exclusion, condition or name.")
        .example("c(a = 1, b = 2, c = 3)[-1]"),
    Builtin::new("[[(x, ..., exact = TRUE, drop = TRUE)", extract)
        .dispatching()
        .inert(&["drop"])
        .help("Takes out one element.")
        .example("list(a = 1, b = \"z\")[[\"b\"]]"),
    Builtin::new("$(x, name)", member)
        .dispatching()
        .lazy()
        .help("Takes out the element whose name is, or starts with, the given one.")
        .example("list(coefficients = 1)$coef"),
    Builtin::new(".subset(x, ..., drop = TRUE)", select)
        .help("Like [, without looking for a method.")
        .example(".subset(c(4, 5), 2)"),
    Builtin::new(".subset2(x, ..., exact = TRUE)", extract)
        .help("Like [[, without looking for a method.")
        .example(".subset2(list(a = 1), \"a\")"),
    Builtin::new("getElement(object, name)", |call| {
        let args = args![call.value("object")?, call.value("name")?];
        call.invoke("[[", args)
    })
    .help("The element with exactly this name.")
    .example("getElement(list(a = 1), \"a\")"),
    Builtin::new("[<-(x, ..., value)", replace_subset)
        .dispatching()
        .help("Replaces selected elements.")
        .example("x <- 1:3; x[x > 1] <- 0"),
    Builtin::new("[[<-(x, ..., value)", replace_element)
        .dispatching()
        .help("Replaces one element; in a list, NULL removes it.")
        .example("x <- list(); x[[1]] <- 1:2"),
    Builtin::new("$<-(x, name, value)", replace_member)
        .dispatching()
        .lazy()
        .help("Replaces or adds a named element; NULL removes it.")
        .example("x <- list(); x$a <- 1"),
    Builtin::new("el(object, where = 1L)", |call| {
        let args = args![call.value("object")?, call.value("where")?];
        call.invoke("[[", args)
    })
    .help("The element at a position, as [[ gives it.")
    .example("el(list(\"a\", \"b\"), 2)"),
];

/// The subscripts in `...`. An empty one is [`Value::Missing`].
pub fn subscripts(call: &Call) -> Vec<Value> {
    call.raw_dots().map(|arg| arg.value.clone()).collect()
}

fn select(call: &mut Call) -> Result<Value> {
    subset::subset(&call.value("x")?, &subscripts(call), call.arg("drop")?)
}

fn extract(call: &mut Call) -> Result<Value> {
    let element =
        subset::extract(&call.value("x")?, &subscripts(call), call.value("exact")?.is_true())?;
    call.session.force(element)
}

/// The name after `$`: written there, or handed on by `sapply(x, "$", "a")` or by a method.
pub fn member_name(call: &mut Call) -> Result<Symbol> {
    match call.expr("name").as_symbol() {
        Some(name) => Ok(name),
        None => call.arg("name"),
    }
}

fn member(call: &mut Call) -> Result<Value> {
    let element = subset::member(&call.value("x")?, member_name(call)?)?;
    call.session.force(element)
}

/// The subscripts and the new value of a replacement function. Unnamed, the value comes last.
pub fn subscripts_and_value(call: &mut Call) -> Result<(Vec<Value>, Value)> {
    let mut subscripts = subscripts(call);
    let value = if call.supplied("value") { Some(call.value("value")?) } else { subscripts.pop() };
    let Some(value) = value.filter(|value| !value.is_missing()) else {
        bail!("argument \"value\" is missing, with no default")
    };
    Ok((subscripts, value))
}

fn replace_subset(call: &mut Call) -> Result<Value> {
    let (mut x, (subscripts, value)) = (call.take("x")?, subscripts_and_value(call)?);
    call.with_warnings(|warnings| assign::assign_subset(&mut x, &subscripts, &value, warnings))?;
    Ok(x)
}

fn replace_element(call: &mut Call) -> Result<Value> {
    let (mut x, (subscripts, value)) = (call.take("x")?, subscripts_and_value(call)?);
    if let (Value::Environment(env), [name]) = (&x, &subscripts[..])
        && let Some(name) = name.as_str().map(Symbol::new)
        && env.active_function(name).is_some()
    {
        return bind(call, env, name, value).map(|()| x.clone());
    }
    assign::assign_element(&mut x, &subscripts, &value)?;
    Ok(x)
}

fn replace_member(call: &mut Call) -> Result<Value> {
    let mut x = call.take("x")?;
    let name = member_name(call)?;
    let value = call.value("value")?;
    if let Value::Environment(env) = &x {
        return bind(call, env, name, value).map(|()| x.clone());
    }
    call.with_warnings(|warnings| assign::assign_member(&mut x, name, &value, warnings))?;
    Ok(x)
}
