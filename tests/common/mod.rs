//! Running R code from a test, in a session of its own or through the binary.
#![allow(dead_code, reason = "each test file uses a part of this")]

use betahat::eval::{Console, Session};
use betahat::front::report;
use betahat::packages;
use betahat::value::Source;
use std::cell::RefCell;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::rc::Rc;

#[derive(Debug)]
pub struct Outcome {
    pub output: String,
    /// Standard error: warnings, notes, and the report of any error.
    pub errors: String,
    pub succeeded: bool,
}

#[derive(Clone, Default)]
pub struct Buffer(Rc<RefCell<Vec<u8>>>);

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Buffer {
    /// What was written since this was last asked.
    pub fn text(&self) -> String {
        String::from_utf8(self.0.take()).expect("betahat writes UTF-8")
    }
}

/// Runs `code` as a script in a fresh session.
pub fn run(code: &str) -> Outcome {
    run_after(|_| {}, code)
}

pub fn run_after(prepare: impl FnOnce(&mut Session), code: &str) -> Outcome {
    let (output, errors) = (Buffer::default(), Buffer::default());
    let mut session = packages::new_session(Console::new(output.clone(), errors.clone()));
    prepare(&mut session);
    let result = session.run_source(&Source::new("script.R", code));
    if let Err(error) = &result {
        session.console.report(&report::render(error, false));
    }
    Outcome { output: output.text(), errors: errors.text(), succeeded: result.is_ok() }
}

/// What `code` prints. It must succeed.
pub fn output_of(code: &str) -> String {
    let outcome = run(code);
    assert!(outcome.succeeded, "{code}\n{}", outcome.errors);
    outcome.output
}

/// The report of the error that `code` must stop with.
pub fn error_of(code: &str) -> String {
    let outcome = run(code);
    assert!(!outcome.succeeded, "{code}\nshould have failed, and printed\n{}", outcome.output);
    outcome.errors
}

/// Runs the binary in `folder`, with nothing on standard input.
pub fn run_binary(folder: &Path, arguments: &[&str]) -> Outcome {
    let mut command = Command::new(env!("CARGO_BIN_EXE_betahat"));
    let done = command.args(arguments).current_dir(folder).stdin(Stdio::null()).output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Outcome {
        output: text(&done.stdout),
        errors: text(&done.stderr),
        succeeded: done.status.success(),
    }
}

/// Every built-in, with the name of its package unless that is one of R's default ones.
pub fn builtins() -> Vec<(Option<&'static str>, &'static betahat::eval::Builtin)> {
    let session = packages::new_session(Console::new(std::io::sink(), std::io::sink()));
    let declared = session.declarations().into_iter();
    declared.map(|(package, builtin)| (package.map(|package| package.name), builtin)).collect()
}
