//! Every built-in is declared once and in full, and its example runs.

mod common;
#[path = "declared/sources.rs"]
mod sources;

use betahat::eval::Builtin;
use betahat::value::Value;
use common::builtins;
use rayon::prelude::*;
use sources::{Requests, Source};
use std::collections::HashSet;
use std::path::Path;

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

fn parameter_names(builtin: &Builtin) -> Vec<&'static str> {
    builtin.parse_formals().unwrap().names.iter().map(|name| name.name()).collect()
}

#[test]
fn what_is_listed_as_inert_or_unsupported_is_declared() {
    let mut strays = Vec::new();
    for (_, builtin) in builtins() {
        let declared = parameter_names(builtin);
        // An inert name may also stand for an argument in `...`.
        let inert = if declared.contains(&"...") { &[] } else { builtin.inert };
        let listed = inert.iter().chain(builtin.unsupported);
        strays.extend(listed.filter(|it| !declared.contains(it)).map(|it| (builtin.name(), it)));
    }
    assert_eq!(strays, []);
}

/// The parameters that each file declares. What a macro declares counts for each file that has one.
fn declared_in(sources: &[Source]) -> Vec<HashSet<&'static str>> {
    let mut declared = vec![HashSet::new(); sources.len()];
    let starts: Vec<HashSet<&str>> = (sources.iter())
        .map(|source| source.text.split('"').filter_map(|text| text.split_once('(')))
        .map(|strings| strings.map(|(start, _)| start).collect())
        .collect();
    for (_, builtin) in builtins() {
        let is_plain = starts.iter().any(|starts| starts.contains(builtin.name()));
        let names = parameter_names(builtin);
        for (i, source) in sources.iter().enumerate() {
            let is_written_here = starts[i].contains(builtin.name());
            if is_written_here || !is_plain && source.text.contains("macro_rules!") {
                declared[i].extend(&names);
            }
        }
    }
    declared
}

#[test]
fn each_parameter_that_is_asked_for_is_declared() {
    let sources = sources::sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let (users, declared) = (sources::users(&sources), declared_in(&sources));
    let (requests, mut misspelt) = (Requests::new(), Vec::new());
    for (i, source) in sources.iter().enumerate() {
        let reaching = sources::reaching(i, &users);
        for name in requests.in_text(&source.text) {
            if !reaching.iter().any(|&file| declared[file].contains(name)) {
                misspelt.push(format!("{}: {name}", source.path.display()));
            }
        }
    }
    assert_eq!(misspelt, [""; 0]);
}

#[test]
fn requests_are_found_in_each_form() {
    let text = r#"fn size(call: &mut Call, name: &str) { call.arg(name)
}
fn f(call: &mut Call) { call.given::<Vector<f64>>("a"); size(call, "b"); other(call, "c") }"#;
    assert_eq!(Requests::new().in_text(text), ["a", "b"]);
}

#[test]
fn an_argument_is_never_dropped_in_silence() {
    let unread = common::error_of("lm.fit(cbind(1:3), 1:3, method = 'other')");
    assert!(unread.contains("does not support the argument 'method'"), "{unread}");
    let passed_on = common::error_of("print(dist(1:3), print.gap = 4)");
    assert!(passed_on.contains("does not support the argument 'print.gap'"), "{passed_on}");
    let swallowed = common::run("summary(lm(dist ~ speed, cars), robust = TRUE)");
    assert!(swallowed.succeeded && swallowed.errors.contains("no argument 'robust'"));
}
