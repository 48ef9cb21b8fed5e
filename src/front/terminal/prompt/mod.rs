//! The interactive prompt.

mod colours;
mod editor;

use crate::error;
use crate::eval::Session;
use crate::front::{fault, report, transcript};
use crate::library::graphics;
use crate::system::interrupt;
use crate::value::{Jump, Result, Source};
use editor::Editor;

/// Greets the user, and runs what they type until Ctrl-D or `q()`.
pub fn run(session: &mut Session) -> Result<()> {
    let version = env!("CARGO_PKG_VERSION");
    session.console.write(&format!("betahat {version}. ?lm gives help, and q() leaves.\n"))?;
    converse(session, |_| false)
}

/// Runs what the user types until an empty line. Ctrl-D and `q()` give [`Jump::Quit`].
pub fn run_until_empty_line(session: &mut Session) -> Result<()> {
    converse(session, |entry| entry.trim().is_empty())
}

fn converse(session: &mut Session, is_last: fn(&str) -> bool) -> Result<()> {
    let listening = session.host.listen_for_interrupts();
    listening.map_err(|cause| error!("cannot listen for Ctrl-C: {cause}"))?;
    session.interactive = true;
    session.console.flush()?;
    let mut editor = Editor::new(session)?;
    loop {
        let entry = editor.read()?;
        interrupt::clear();
        if is_last(&entry) {
            return Ok(());
        }
        let commands = transcript::commands(&entry);
        editor.remember(&commands.join("\n"));
        run_commands(editor.session(), &commands)?;
        interrupt::clear();
        // The editor would write its prompt over that line.
        if editor.session().console.take_unfinished_line() {
            editor.session().console.write_undiverted("\n")?;
        }
    }
}

/// Reports each failure and goes on, since notes show errors too. Only leaving is an `Err`.
pub fn run_commands(session: &mut Session, commands: &[String]) -> Result<()> {
    for command in commands {
        let Err(error) = run_guarded(session, command) else { continue };
        if let Some(Jump::Quit(_)) = error.target() {
            return Err(error);
        }
        report::show(&mut session.console, &error);
        if let Some(Jump::Interrupt) = error.target() {
            break;
        }
    }
    Ok(())
}

fn run_guarded(session: &mut Session, code: &str) -> Result<()> {
    fault::guarded(session, |session| {
        let outcome = session.run_source(&Source::new("<prompt>", code));
        outcome.and(graphics::show_changed(session))
    })
}
