//! The interactive prompt.

use super::report;
use crate::error;
use crate::eval::Session;
use crate::syntax::Statements;
use crate::system::interrupt;
use crate::value::{Jump, Result, Source};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

pub fn run(session: &mut Session) -> Result<()> {
    let cannot_start = |cause: &dyn std::fmt::Display| error!("cannot start the prompt: {cause}");
    let mut editor = DefaultEditor::new().map_err(|cause| cannot_start(&cause))?;
    ctrlc::set_handler(interrupt::request).map_err(|cause| cannot_start(&cause))?;
    let history = std::env::home_dir().map(|home| home.join(".betahat_history"));
    // History is a convenience: a first run has none, and a read-only home cannot keep it.
    _ = history.as_ref().map(|path| editor.load_history(path));
    session.interactive = true;
    session
        .console
        .write(&format!("betahat {}. Type q() to leave.\n", env!("CARGO_PKG_VERSION")))?;

    while let Some(code) = read_statements(&mut editor)? {
        _ = editor.add_history_entry(&code);
        _ = history.as_ref().map(|path| editor.append_history(path));
        interrupt::clear();
        let outcome = session.run_source(&Source::new("<prompt>", &code));
        match outcome.and(crate::library::graphics::show_changed(session)) {
            Err(error) if matches!(error.target(), Some(Jump::Quit(_))) => return Err(error),
            Err(error) => {
                session.console.report(&report::render(&error, report::stderr_takes_colour()))
            }
            Ok(()) => {}
        }
    }
    Ok(())
}

/// Reads lines until they make whole statements. Ctrl-C drops them, and Ctrl-D gives `None`.
fn read_statements(editor: &mut DefaultEditor) -> Result<Option<String>> {
    let mut lines = Vec::new();
    loop {
        match editor.readline(if lines.is_empty() { "> " } else { "+ " }) {
            Ok(line) => lines.push(line),
            Err(ReadlineError::Interrupted) => return Ok(Some(String::new())),
            Err(ReadlineError::Eof) => return Ok(None),
            Err(cause) => return Err(error!("cannot read from the terminal: {cause}")),
        }
        let code = lines.join("\n");
        if !Statements::new(&code).any(|statement| statement.is_err_and(|error| error.incomplete)) {
            return Ok(Some(code));
        }
    }
}
