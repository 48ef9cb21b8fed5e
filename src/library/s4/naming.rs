//! How calls name classes, generics and the place where a definition goes.

use crate::eval::Call;
use crate::value::{Env, Result, Symbol, Value};

/// The class attribute of an S4 object.
pub fn class_name(name: &str, package: &str) -> Value {
    Value::from(name).with_attribute("package", package)
}

/// An object of one of the classes of `methods` itself.
pub fn object<const N: usize>(class: &str, data: Value, slots: [(&str, Value); N]) -> Value {
    let filled = slots
        .into_iter()
        .fold(data, |it, (name, slot)| it.with_attribute(name, super::slots::stored(slot)));
    filled.with_attribute("class", class_name(class, "methods"))
}

/// The environment that takes a definition: the argument `where`, or the caller's top level.
pub fn home(call: &mut Call) -> Result<Env> {
    let given = call.given::<Value>("where")?.unwrap_or_default();
    let start = if let Value::Environment(env) = given { env } else { call.env.clone() };
    let top = start.ancestry().find(|env| env.label().is_some());
    Ok(top.unwrap_or(call.session.global.clone()))
}

pub fn package_of(home: &Env) -> &'static str {
    home.namespace_name().unwrap_or(".GlobalEnv")
}

/// An argument that is a class's name, its definition or its generator.
pub fn class_argument(call: &mut Call, parameter: &str) -> Result<Symbol> {
    match call.value(parameter)?.attribute("className").and_then(|name| name.as_symbol()) {
        Some(name) => Ok(name),
        None => Ok(call.arg::<String>(parameter)?.as_str().into()),
    }
}

/// An argument that is a generic or its name.
pub fn generic_argument(call: &mut Call, parameter: &str) -> Result<Symbol> {
    match call.value(parameter)? {
        Value::Builtin(id) => Ok(id.name),
        given => match given.attribute("generic").and_then(|name| name.as_symbol()) {
            Some(name) => Ok(name),
            None => call.arg(parameter),
        },
    }
}
