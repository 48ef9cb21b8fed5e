//! Every built-in is declared once and in full, and its example runs.

mod common;

use betahat::eval::Builtin;
use betahat::value::Value;
use common::builtins;
use rayon::prelude::*;
use std::collections::HashSet;

#[test]
fn no_package_declares_a_name_twice() {
    let mut seen = HashSet::new();
    let names = builtins().into_iter().map(|(package, builtin)| (package, builtin.name()));
    let repeated: Vec<_> = names.filter(|name| !seen.insert(*name)).collect();
    assert_eq!(repeated, []);
}

#[test]
fn signatures_parse() {
    for (_, builtin) in builtins() {
        let code = format!("function({}) NULL", builtin.parameters().unwrap_or_default());
        assert!(Value::parse(&code).is_ok(), "{}", builtin.signature);
    }
}

#[test]
fn all_but_methods_and_internals_have_help() {
    let undocumented = builtins().into_iter().filter(|(_, builtin)| !builtin.is_documented());
    let names = undocumented.map(|(_, builtin)| builtin.name());
    assert_eq!(names.filter(|name| !name.contains('.')).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn examples_run() {
    let mut examples = builtins();
    examples.retain(|(_, builtin)| !builtin.example.is_empty());
    let complaint = |(package, builtin): &(Option<&str>, &Builtin)| {
        let scratch = tempfile::tempdir().unwrap();
        let code = format!("library({}); {}", package.unwrap_or("base"), builtin.example);
        let outcome = common::run_binary(scratch.path(), &["-e", &code]);
        (!outcome.succeeded).then(|| format!("{}: {}", builtin.name(), outcome.errors))
    };
    let complaints: Vec<String> = examples.par_iter().filter_map(complaint).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}
