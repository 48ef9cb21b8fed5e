//! R's package `methods`: S4 classes, objects and generics.

crate::builtin_modules! {
    files {
        mod calling;
        mod classes;
        mod coercion;
        mod generics;
        mod objects;
        mod queries;
        mod showing;
        pub mod slots;
    }
}

use crate::eval::Call;
use crate::value::{Env, Result, Symbol, Value};

/// The class attribute of an S4 object.
fn class_name(name: &str, package: &str) -> Value {
    Value::from(name).with_attribute("package", package)
}

/// An object of one of the classes of `methods` itself.
fn object<const N: usize>(class: &str, data: Value, slots: [(&str, Value); N]) -> Value {
    let filled = slots
        .into_iter()
        .fold(data, |it, (name, slot)| it.with_attribute(name, slots::stored(slot)));
    filled.with_attribute("class", class_name(class, "methods"))
}

/// The environment that takes a definition: the argument `where`, or the caller's top level.
fn home(call: &mut Call) -> Result<Env> {
    let given = call.given::<Value>("where")?.unwrap_or_default();
    let start = if let Value::Environment(env) = given { env } else { call.env.clone() };
    let top = start.ancestry().find(|env| env.label().is_some());
    Ok(top.unwrap_or(call.session.global.clone()))
}

fn package_of(home: &Env) -> &'static str {
    home.namespace_name().unwrap_or(".GlobalEnv")
}

/// An argument that is a class's name, its definition or its generator.
fn class_argument(call: &mut Call, parameter: &str) -> Result<Symbol> {
    match call.value(parameter)?.attribute("className").and_then(|name| name.as_symbol()) {
        Some(name) => Ok(name),
        None => Ok(call.arg::<String>(parameter)?.as_str().into()),
    }
}

/// An argument that is a generic or its name.
fn generic_argument(call: &mut Call, parameter: &str) -> Result<Symbol> {
    match call.value(parameter)? {
        Value::Builtin(id) => Ok(id.name),
        given => match given.attribute("generic").and_then(|name| name.as_symbol()) {
            Some(name) => Ok(name),
            None => call.arg(parameter),
        },
    }
}
