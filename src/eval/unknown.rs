//! Errors for names that are not found, with what the user may have meant.

use super::{Session, default_packages};
use crate::error;
use crate::value::{Env, Error, Symbol, Value};

impl Session {
    pub(super) fn unknown_variable(&self, name: Symbol, env: &Env) -> Error {
        let error = error!("object '{name}' not found");
        let has_column = |holder: &Symbol| {
            let value = env.find(*holder).unwrap_or_default();
            value.inherits("data.frame") && value.field(name.name()).is_some()
        };
        let visible = || env.ancestry().flat_map(|env| env.names());
        match visible().find(has_column) {
            Some(frame) => error.hint(format!(
                "{frame} has a column of that name: write {frame}${name}, or give data = {frame}"
            )),
            None => self.with_suggestions(error, name, visible()),
        }
    }

    pub(super) fn unknown_function(&self, name: Symbol, env: &Env) -> Error {
        let error = error!("could not find function \"{name}\"");
        if env.find(name).is_some() {
            return error
                .hint(format!("{name} is a variable: index it with [ ], or multiply it with *"));
        }
        let functions = env.ancestry().flat_map(|env| {
            let is_function = |name| env.get(name).as_ref().is_some_and(Value::is_function);
            env.names().into_iter().filter(|&name| is_function(name)).collect::<Vec<_>>()
        });
        self.with_suggestions(error, name, functions)
    }

    /// A hint that names the package that has `name`, if that is known.
    pub fn whereabouts(&self, name: Symbol) -> Option<String> {
        let exporter = self.packages.built_in.iter().find(|package| package.exports(name.name()));
        if let Some(package) = exporter.map(|package| package.name) {
            return Some(format!(
                "{name} is in the package {package}: library({package}) attaches it"
            ));
        }
        if let Some(owner) = self.packages.built_in.iter().find(|it| it.lacks(name.name())) {
            return Some(format!("{name} is {}'s, and is not in betahat", owner.name));
        }
        let (package, _) =
            default_packages().find(|(_, names)| names.clone().any(|it| it == name.name()))?;
        Some(match self.packages.defaults.get(name) {
            Some(_) => format!("{name} is in the package {package}"),
            None => format!("R has a function {name}, but betahat does not"),
        })
    }

    fn with_suggestions(
        &self,
        error: Error,
        name: Symbol,
        known: impl Iterator<Item = Symbol>,
    ) -> Error {
        if let Some(hint) = self.whereabouts(name) {
            return error.hint(hint);
        }
        let near: Vec<&str> = nearest(name, known).into_iter().map(Symbol::name).collect();
        if near.is_empty() {
            error
        } else {
            error.hint(format!("did you mean {}?", near.join(" or ")))
        }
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
