//! Every built-in is declared once and in full, and its example runs.

mod common;

use betahat::library::builtins;
use betahat::value::Value;
use rayon::prelude::*;
use std::collections::HashSet;

#[test]
fn no_name_is_declared_twice() {
    let mut seen = HashSet::new();
    let repeated: Vec<&str> =
        builtins().map(|builtin| builtin.name()).filter(|name| !seen.insert(*name)).collect();
    assert_eq!(repeated, [""; 0]);
}

#[test]
fn signatures_parse() {
    for builtin in builtins() {
        let code = format!("function({}) NULL", builtin.parameters().unwrap_or_default());
        assert!(Value::parse(&code).is_ok(), "{}", builtin.signature);
    }
}

#[test]
fn all_but_methods_and_internals_have_help() {
    let lacks_help = |builtin: &&betahat::eval::Builtin| {
        builtin.help.is_empty() && !builtin.name().contains('.')
    };
    let lacking: Vec<&str> = builtins().filter(lacks_help).map(|builtin| builtin.name()).collect();
    assert_eq!(lacking, [""; 0]);
}

#[test]
fn examples_run() {
    let examples: Vec<_> = builtins().filter(|builtin| !builtin.example.is_empty()).collect();
    let complaint = |builtin: &&betahat::eval::Builtin| {
        let scratch = tempfile::tempdir().unwrap();
        let outcome = common::run_binary(scratch.path(), &["-e", builtin.example]);
        (!outcome.succeeded).then(|| format!("{}: {}", builtin.name(), outcome.errors))
    };
    let complaints: Vec<String> = examples.par_iter().filter_map(complaint).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}
