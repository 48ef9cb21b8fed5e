//! Help pages, `vars()`, and the reference in `docs`.

mod common;

use betahat::eval::{Builtin, Console, Folder};
use betahat::library::help::index::{Entry, Index};
use betahat::library::help::manual::Manual;
use betahat::library::help::text::{HelpText, Label};
use betahat::library::{BUILTINS, TOPICS};
use betahat::packages::{self, PACKAGES};
use common::output_of;
use rayon::prelude::*;
use std::collections::HashSet;
use std::fs;

#[test]
fn every_way_of_asking_gives_the_same_page() {
    let page = output_of("?abline");
    for part in ["abline(a = NULL", "a, b: the intercept and the slope", "Example\n  plot("] {
        assert!(page.contains(part), "{page}");
    }
    for code in
        ["help(abline)", "?'abline'", "?graphics::abline", "?abline()", "f <- 'abline'; help(f)"]
    {
        assert_eq!(output_of(code), page, "{code}");
    }
    assert!(output_of("?ablien").contains("Did you mean ?abline"));
}

#[test]
fn pages_fit_a_narrow_terminal() {
    let page = output_of("options(width = 50); ?lm");
    let (text, _example) = page.split_once("\nExample").unwrap();
    assert!(text.lines().all(|line| line.chars().count() <= 50), "{text}");
}

fn manual() -> Manual {
    Manual::of(&packages::new_session(Console::new(std::io::sink(), std::io::sink())))
}

/// Every long text, with the name of its package unless that is one of R's default ones.
fn texts() -> Vec<(Option<&'static str>, HelpText)> {
    let packages = PACKAGES.iter().map(|package| (Some(package.name), &package.builtins));
    let folders = [(None, &BUILTINS)].into_iter().chain(packages);
    let placed = |(home, folder)| HelpText::all_in(folder).into_iter().map(move |it| (home, it));
    folders.flat_map(placed).collect()
}

#[test]
fn texts_describe_real_functions_and_arguments() {
    let (manual, mut faults, mut seen) = (manual(), Vec::new(), HashSet::new());
    for (home, text) in texts().into_iter().filter(|(_, text)| !text.is_guide()) {
        let (mut parameters, mut is_data_set) = (Vec::new(), false);
        for name in text.names() {
            let is_named = |(package, builtin): &Entry| {
                package.map(|it| it.name) == home && builtin.name() == name
            };
            match manual.index.entries().find(is_named) {
                Some((_, builtin)) if seen.insert((home, name)) => {
                    parameters.extend(manual.parameters(builtin));
                    is_data_set |= builtin.is_data_set;
                }
                _ => faults.push(format!("{name} is not in {home:?}, or has two texts")),
            }
        }
        let described = text.items().flat_map(|(names, _)| names);
        let strays = described.filter(|name| !is_data_set && !parameters.contains(name));
        faults.extend(strays.map(|name| format!("{} has no argument {name}", text.name())));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// The list has the 200 functions of R that courses use most, and those of built-in packages that
/// three or more courses call.
#[test]
fn common_functions_have_full_pages() {
    let manual = manual();
    let is_full = |written: &&str| {
        let (package, name) = written.split_once("::").unwrap_or(("base", written));
        let Some(entry) = manual.index.find(name, Some(package)) else { return false };
        let (text, parameters) =
            (manual.text(entry).unwrap_or_default(), manual.parameters(entry.1));
        let mut described = text.items().flat_map(|(names, _)| names);
        text.paragraphs().next().is_some()
            && (parameters.is_empty() || described.any(|name| parameters.contains(&name)))
            && text.labelled(Label::Returns).and(text.labelled(Label::Trap)).is_some()
            && !manual.example(entry).trim().is_empty()
    };
    let common = include_str!("help/common_functions.txt").split_whitespace();
    assert_eq!(common.filter(|name| !is_full(name)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn data_sets_describe_every_column() {
    let (manual, mut faults) = (manual(), Vec::new());
    for entry @ (package, set) in manual.index.entries().filter(|(_, it)| it.is_data_set) {
        let name = format!("{}::{}", package.map_or("datasets", |it| it.name), set.name());
        let Some(text) = manual.text(entry) else {
            faults.push(format!("{name} has no text"));
            continue;
        };
        let columns =
            output_of(&format!("if (is.list(x <- {name})) writeLines(as.character(names(x)))"));
        let described: Vec<&str> = text.items().flat_map(|(names, _)| names).collect();
        let left_out = columns.lines().filter(|column| !described.contains(column));
        faults.extend(left_out.map(|column| format!("{name} leaves out {column}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_student_s_words_find_the_guides() {
    for (words, guide) in [
        ("heteroscedasticity", "diagnostics"),
        ("multicollinearity", "diagnostics"),
        ("dummy variables", "contrasts"),
        ("R squared", "reading_a_summary"),
        ("confidence interval", "prediction_intervals"),
        ("type III", "sums_of_squares"),
        ("singularities", "estimability"),
        ("repeated measures", "random_effects"),
        ("interaction", "formulas"),
    ] {
        let found = output_of(&format!("??'{words}'"));
        let mut first_pages = found.lines().filter(|line| !line.starts_with(' ')).take(2);
        assert!(first_pages.any(|line| line.starts_with(guide)), "{words}\n{found}");
    }
    assert!(output_of("?formula").contains("x + z + x:z"));
    assert!(output_of("?heteroscedasticity").contains("diagnostics: "));
}

#[test]
fn generics_lead_to_their_methods_for_fits() {
    assert!(output_of("?predict").contains("?predict.lm: "));
    assert!(output_of("?summary").contains("?summary.glm: "));
    assert!(output_of("?predict.lm").contains("se.fit: "));
}

#[test]
fn references_lead_to_pages() {
    let manual = manual();
    let references = texts().into_iter().filter_map(|(_, text)| text.labelled(Label::See));
    let names = references.flat_map(|names| names.split(", ")).flat_map(|it| it.split("::").last());
    let is_dead =
        |name: &&str| manual.guide(name).is_none() && manual.index.find(name, None).is_none();
    assert_eq!(names.filter(is_dead).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_examples_of_texts_run_and_earn_no_hint() {
    let complaint = |(home, text): &(Option<&str>, HelpText)| {
        let scratch = tempfile::tempdir().unwrap();
        let code = format!("library({}); example('{}')", home.unwrap_or("base"), text.name());
        let outcome = common::run_binary(scratch.path(), &["-e", &code]);
        let is_wrong = !outcome.succeeded || outcome.errors.contains("Note: ");
        is_wrong.then(|| format!("{}: {}", text.name(), outcome.errors))
    };
    let mut texts = texts();
    texts.retain(|(_, text)| !text.code().is_empty());
    let complaints: Vec<String> = texts.par_iter().filter_map(complaint).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

#[test]
fn searches_look_at_names_and_text() {
    assert!(output_of("??'normal equations'").contains("solve: "));
    assert_eq!(output_of("??zzzz"), "No help page has those words.\n");
    assert_eq!(output_of("my.Cbind <- 1; apropos('cbind$')"), "[1] \"cbind\"    \"my.Cbind\"\n");
}

#[test]
fn examples_leave_the_variables_the_files_and_the_session_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mine.tmp"), "").unwrap();
    let code = "x <- 'mine'; example(vars); example(unlink); example(q); cat(x, list.files())";
    let output = common::run_binary(folder.path(), &["-e", code]).output;
    assert!(output.starts_with("vars> x <- 1:10\n"), "{output}");
    assert!(output.ends_with("q> q()\nmine mine.tmp"), "{output}");
}

#[test]
fn a_script_keeps_the_plots_that_follow_an_example() {
    let folder = tempfile::tempdir().unwrap();
    common::run_binary(folder.path(), &["-e", "example(abline); plot(1:3)"]);
    assert!(folder.path().join("Rplots1.pdf").exists());
}

#[test]
fn vars_shows_type_shape_and_first_values() {
    let code =
        "d <- cars; fit <- lm(dist ~ speed, d); g <- factor(c('a', 'b')); X <- diag(20); vars()";
    let table = output_of(code);
    let rows = table.lines().map(|row| row.replace(['│', '┆'], " "));
    let rows: Vec<_> =
        rows.map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let expected = [
        "d data.frame 50 x 2 speed dist",
        "fit lm 12 dist ~ speed",
        "g factor 2 a b",
        "X matrix 20 x 20 1 0 0 0 0 0 0 0 …",
    ];
    assert_eq!(rows[3..7], expected);
}

const INTRODUCTION: &str = "# Reference

Every function and data set, by topic. At the prompt, `?name` adds an example, and `??word` searches.
An argument marked as not supported is an error unless it has its default value.

This page is generated from the declarations in `src/library` and `src/packages`. To bring it up to date, run
`BETAHAT_UPDATE=1 cargo test --test help`.
";

fn code(text: &str) -> String {
    if text.contains('`') { format!("`` {text} ``") } else { format!("`{text}`") }
}

fn entry(index: &Index, builtin: &Builtin) -> String {
    let form = |builtin: &Builtin| match builtin.unsupported {
        [] => code(builtin.signature),
        refused => {
            format!("{} (not supported: {})", code(builtin.signature), code(&refused.join(", ")))
        }
    };
    let mut methods: Vec<_> = index
        .methods(builtin)
        .into_iter()
        .map(|method| format!("  - {}\n", form(method)))
        .collect();
    methods.sort();
    let help = builtin
        .help
        .replace('\\', r"\\")
        .replace('*', r"\*")
        .replace('<', r"\<")
        .replace('$', r"\$");
    format!("- {}: {help}\n{}", form(builtin), methods.concat())
}

fn reference() -> String {
    let index = manual().index;
    let section = |heading: &str, folder: &Folder| {
        let mut documented = folder.builtins();
        documented.retain(|builtin| builtin.is_documented());
        documented.sort_by_key(|builtin| (builtin.name().to_lowercase(), builtin.name()));
        let entries: String = documented.into_iter().map(|it| entry(&index, it)).collect();
        format!("\n## {heading}\n\n{entries}")
    };
    let topics = TOPICS.iter().map(|(heading, folder)| section(heading, folder));
    let packages = PACKAGES.iter().map(|package| {
        section(&format!("Package {}: {}", package.name, package.title), &package.builtins)
    });
    [INTRODUCTION.to_string()].into_iter().chain(topics).chain(packages).collect()
}

#[test]
fn the_reference_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference.md");
    let current = reference();
    if std::env::var_os("BETAHAT_UPDATE").is_some_and(|setting| setting == "1") {
        fs::write(path, &current).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap().lines().eq(current.lines());
    assert!(is_current, "docs/reference.md is stale: BETAHAT_UPDATE=1 cargo test --test help");
}
