//! Errors for names that are not found, with what the user may have meant.

use crate::error;
use crate::value::{Env, Error, Symbol, Value};

/// The functions that R's default packages, MASS and splines export.
const R_NAMES: &str = include_str!("r_names.txt");

pub fn variable(name: Symbol, env: &Env) -> Error {
    let error = error!("object '{name}' not found");
    let has_column = |holder: &Symbol| {
        env.find(*holder)
            .is_some_and(|value| value.inherits("data.frame") && value.field(name.name()).is_some())
    };
    let visible = || env.ancestry().flat_map(|env| env.names());
    match visible().find(has_column) {
        Some(frame) => error.hint(format!(
            "{frame} has a column of that name: write {frame}${name}, or give data = {frame}"
        )),
        None => with_suggestions(error, name, visible()),
    }
}

pub fn function(name: Symbol, env: &Env) -> Error {
    let error = error!("could not find function \"{name}\"");
    if env.find(name).is_some() {
        return error
            .hint(format!("{name} is a variable: index it with [ ], or multiply it with *"));
    }
    let functions = env.ancestry().flat_map(|env| {
        env.names()
            .into_iter()
            .filter(move |&name| env.get(name).as_ref().is_some_and(Value::is_function))
    });
    with_suggestions(error, name, functions)
}

fn with_suggestions(error: Error, name: Symbol, known: impl Iterator<Item = Symbol>) -> Error {
    if R_NAMES.split_ascii_whitespace().any(|in_r| in_r == name.name()) {
        return error.hint(format!("R has a function {name}, but betahat does not"));
    }
    match nearest(name, known).iter().map(|name| name.name()).collect::<Vec<_>>().join(" or ") {
        none if none.is_empty() => error,
        names => error.hint(format!("did you mean {names}?")),
    }
}

/// Up to three of `known` that a slip of the fingers would turn into `name`.
pub fn nearest(name: Symbol, known: impl Iterator<Item = Symbol>) -> Vec<Symbol> {
    let wanted = name.name().to_lowercase();
    let allowed = (wanted.len() / 3).min(2);
    let distance = |known: Symbol| strsim::osa_distance(&wanted, &known.name().to_lowercase());
    let mut near: Vec<(usize, Symbol)> = known
        .filter(|known| known.name().len().abs_diff(wanted.len()) <= allowed)
        .map(|known| (distance(known), known))
        .collect();
    let least = near.iter().map(|(distance, _)| *distance).min().unwrap_or(0).min(allowed);
    near.retain(|(distance, _)| *distance == least);
    near.dedup();
    near.into_iter().take(3).map(|(_, name)| name).collect()
}
