//! The binary as a user runs it: scripts, flags, errors and the examples.

mod common;

use common::{Outcome, run_binary};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

fn run_script(code: &[u8], before: &[&str], after: &[&str]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("homework.R"), code).unwrap();
    run_binary(folder.path(), &[before, &["homework.R"], after].concat())
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[test]
fn a_script_runs_up_to_a_syntax_error_and_names_its_line() {
    let outcome = run_script(b"1 + 1\nx <- 2\ny <- (x + * 3)\n4\n", &[], &[]);
    assert_eq!((outcome.output.as_str(), outcome.succeeded), ("[1] 2\n", false));
    assert!(
        outcome.errors.contains("unexpected '*'") && outcome.errors.contains("homework.R:3:11")
    );
}

#[test]
fn an_error_shows_both_shapes() {
    let outcome = run_script(b"X <- matrix(1:6, 3)\ny <- 1:3\nb <- X %*% y\n", &[], &[]);
    for part in
        ["non-conformable arguments", "homework.R:3:6", "3 x 2", "length 3", "transposing the left"]
    {
        assert!(outcome.errors.contains(part), "{}", outcome.errors);
    }
}

#[test]
fn arguments_after_the_script_are_its_own() {
    let outcome = run_script(
        b"writeLines(commandArgs(TRUE))",
        &["--vanilla", "--no-save"],
        &["a b", "--help", "-e"],
    );
    assert_eq!(outcome.output, "a b\n--help\n-e\n");
}

#[test]
fn echo_shows_each_statement() {
    assert_eq!(
        run_script(b"x <- c(1,\n  2)\nx", &["--echo"], &[]).output,
        "> x <- c(1,\n+   2)\n> x\n[1] 1 2\n"
    );
}

#[test]
fn a_script_may_be_saved_by_windows() {
    assert_eq!(
        run_script(b"\xef\xbb\xbfx <- c(1,\r\n2)\r\nsum(x)\r\n", &[], &[]).output,
        "[1] 3\n"
    );
}

#[test]
fn a_script_on_standard_input_sets_the_exit_status() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_betahat"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"cat('before'); q(status = 3); cat('after')").unwrap();
    let done = child.wait_with_output().unwrap();
    assert_eq!((&done.stdout[..], done.status.code()), (&b"before"[..], Some(3)));
}

#[test]
fn a_built_in_shows_its_signature() {
    assert!(common::output_of("crossprod").starts_with("function (x, y = NULL, ...)"));
}

#[test]
fn every_example_runs() {
    for example in
        std::fs::read_dir(in_project("examples")).unwrap().map(|entry| entry.unwrap().path())
    {
        if example.extension().is_some_and(|extension| extension == "R") {
            let outcome =
                run_binary(tempfile::tempdir().unwrap().path(), &[example.to_str().unwrap()]);
            assert!(outcome.succeeded, "{}: {}", example.display(), outcome.errors);
        }
    }
}

#[test]
fn the_life_expectancy_example_gives_the_chapters_figures() {
    let data = in_project("../shared/data/chapter");
    if !data.exists() {
        return eprintln!("skipped: the chapter's data files are not here");
    }
    let (folder, script) = (tempfile::tempdir().unwrap(), in_project("examples/life_expectancy.R"));
    let outcome = run_binary(folder.path(), &[script.to_str().unwrap(), data.to_str().unwrap()]);
    assert!(outcome.output.contains("0.2899928   0.1313673"), "{outcome:?}");
    assert!(std::fs::read(folder.path().join("Rplots.pdf")).unwrap().starts_with(b"%PDF"));
}
