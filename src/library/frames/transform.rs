//! A data frame changed by code that uses its columns as variables.

use super::build::Assembly;
use crate::eval::{Builtin, Call};
use crate::library::factors::crossing::grouping_variables;
use crate::value::{Arg, DataFrame, Kind, Result, Symbol, Text, Value};
use crate::{args, bail};
use rustc_hash::FxHashMap;

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("transform(`_data`, ...)")
        .help("A data frame with columns added or replaced, each worked out from the old ones.")
        .example("transform(data.frame(x = 1:3), square = x^2)"),
    Builtin::new("transform.default(`_data`, ...)", transform).lazy(),
    Builtin::new("transform.data.frame(`_data`, ...)", transform).lazy(),
    Builtin::generic("within(data, expr, ...)")
        .help("A data frame changed by assignments, in which its columns are variables.")
        .example("within(data.frame(x = 1:3), { y <- x^2; z <- y + 1 })"),
    Builtin::new("within.default(data, expr, ...)", within).lazy(),
    Builtin::new("within.data.frame(data, expr, ...)", within).lazy(),
    Builtin::new("within.list(data, expr, ...)", within).lazy().unsupported(&["..."]),
    Builtin::generic("sort_by(x, y, ...)")
        .help("The rows of a data frame, or a vector, in the order of other variables.")
        .example("sort_by(data.frame(x = c(2, 1), y = 1:2), ~x)"),
    Builtin::new("sort_by.default(x, y, ...)", sort_by),
];

fn transform(call: &mut Call) -> Result<Value> {
    let mut data = call.value("_data")?;
    if !DataFrame::is(&data) {
        data = Assembly::VERBATIM
            .assemble(call, &[Arg::positional(data).written_as(Value::symbol("_data"))])?
            .into();
    }
    let scope = call.data_env(&data, call.env)?;
    let mut added = Vec::new();
    for change in Vec::from_iter(call.raw_dots().cloned()) {
        let value = call.session.eval(change.expr(), &scope)?;
        match change.name {
            Some(name) if data.field(name.name()).is_some() => {
                data = call.invoke("[[<-", args![data, name.name(), "value" => value])?;
            }
            Some(name) if !value.is_null() => added.push(Arg::named(name, value)),
            Some(_) => {}
            None => {
                call.advise("transform() leaves out an argument with no name; write name = value")
            }
        }
    }
    if added.is_empty() {
        return Ok(data);
    }
    Ok(Assembly::VERBATIM.assemble(call, &[args![data], added].concat())?.into())
}

fn within(call: &mut Call) -> Result<Value> {
    let mut data = call.value("data")?;
    if data.kind() != Kind::List {
        bail!("within() needs a data frame or a list, not a {}", data.mode());
    }
    let scope = call.data_env(&data, &call.env_of("expr"))?;
    call.session.eval(&call.expr("expr"), &scope)?;
    let (names, parts) = (data.names().unwrap_or_default(), data.coerce::<Value>()?);
    let old: FxHashMap<Symbol, &Value> = names
        .iter()
        .zip(&parts)
        .rev()
        .filter_map(|(name, part)| Some((name.as_name()?, part)))
        .collect();
    // R adds the new columns with the last one first.
    let new = scope.names().into_iter().rev().filter(|name| !old.contains_key(name));
    for name in names.iter().filter_map(Text::as_name).chain(new) {
        let value = call.session.force(scope.get(name).unwrap_or_default())?;
        if !old.get(&name).is_some_and(|part| part.is_same_vector(&value)) {
            data = call.invoke("[[<-", args![data, name.name(), "value" => value])?;
        }
    }
    Ok(data)
}

fn sort_by(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let keys = call.value("y").and_then(|keys| grouping_variables(call, keys, &x))?;
    let keys =
        keys.elements::<Value>().unwrap_or(std::slice::from_ref(&keys)).iter().map(Arg::positional);
    let args = [keys.collect(), call.dots()?].concat();
    let order = call.invoke("order", args)?;
    call.invoke(
        "[",
        if DataFrame::is(&x) {
            args![x, order, Value::Missing, "drop" => false]
        } else {
            args![x, order]
        },
    )
}
