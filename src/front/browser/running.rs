//! Running code from the page's editor and from its console.

use super::output::{Output, Role};
use crate::eval::Session;
use crate::front::{report, script, transcript};
use crate::library::graphics;
use crate::system::interrupt;
use crate::value::{Result, Source};

/// Runs `code` up to its first error. With the text `before` it, errors give the file's own lines.
pub fn run(
    session: &mut Session,
    name: &str,
    before: &str,
    code: &str,
    echoes: bool,
) -> Result<()> {
    let source = Source::new(name, &format!("{before}{code}"));
    let start = source.text.floor_char_boundary(before.len());
    let outcome = source.statements_in(start..source.text.len()).try_for_each(|statement| {
        let (expr, span) = statement?;
        if echoes {
            echo(span.text());
        }
        session.run_statement(&expr, span)
    });
    outcome.and(show_plots(session))
}

/// Runs an entry at the console, which may be a transcript pasted from notes, as the prompt does.
pub fn enter(session: &mut Session, entry: &str) -> Result<()> {
    let commands = transcript::commands(entry);
    if commands.last().is_some_and(|command| transcript::is_unfinished(command)) {
        Output::Unfinished.send();
        return Ok(());
    }
    for command in &commands {
        echo(command);
        match run(session, "<prompt>", "", command, false) {
            Err(error) if error.failure().is_some() => report::show(&mut session.console, &error),
            outcome => outcome?,
        }
    }
    Ok(())
}

fn echo(code: &str) {
    Output::Text { role: Role::Code, text: &script::with_prompts(code) }.send();
}

/// A picture that is interrupted is left half drawn, so a stop that has been answered is cleared.
fn show_plots(session: &mut Session) -> Result<()> {
    interrupt::clear();
    graphics::show_changed(session)
}
