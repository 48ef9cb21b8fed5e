//! The command line: its arguments, and the prompt.

mod arguments;
#[cfg(feature = "terminal")]
pub mod prompt;

use super::notes::{self, render, replay};
use super::{fault, report, script};
use crate::args;
use crate::eval::{Console, Session};
use crate::library;
use crate::packages;
use crate::system::interrupt;
use crate::value::{Jump, Result, Value};
use arguments::{Arguments, Command, Task};
use std::io::{IsTerminal, stderr, stdout};
use std::process::ExitCode;

/// Room for deep recursion and for parsing deeply nested code. Only what is used is ever touched.
const STACK: usize = 32 << 20;

pub fn main() -> ExitCode {
    let arguments = Arguments::from_command_line();
    let mut console = Console::new(stdout(), stderr());
    console.is_live = stdout().is_terminal();
    let allows_colour = std::env::var_os("NO_COLOR").is_none_or(|setting| setting.is_empty());
    console.is_coloured = allows_colour && stderr().is_terminal();
    #[cfg(feature = "terminal")]
    if console.is_live || console.is_coloured {
        console.is_coloured &= crate::system::terminal::takes_codes();
    }
    let mut session = packages::new_session(console);
    notes::lend_engine(&mut session);
    session.command_line = arguments.as_r_would_have_them();
    // Not sooner: nothing would report a panic in making the session.
    fault::quieten_panics();
    let status = stacker::grow(STACK, || {
        let outcome = fault::guarded(&mut session, |session| run(session, &arguments));
        let status = exit_status(&mut session, outcome);
        // A Ctrl-C that nothing has answered must not cut short the files still to be written.
        interrupt::clear();
        let closed = fault::guarded(&mut session, library::finish);
        status.max(exit_status(&mut session, closed))
    });
    // The system takes memory back sooner than freeing each value would.
    std::mem::forget(session);
    status.into()
}

fn run(session: &mut Session, arguments: &Arguments) -> Result<()> {
    if let Some(command) = &arguments.command {
        return match command {
            Command::Replay { file, setup, step } => {
                let pause =
                    if *step { prompt::run_until_empty_line } else { |_: &mut Session| Ok(()) };
                replay::run(session, file, setup.as_deref(), pause)
            }
            Command::Render { file, output, live } => {
                render::command(session, file, output.clone(), live.clone())
            }
            Command::Install { packages, repos, lib } => {
                let mut arguments = args![Value::texts(packages.clone()), lib.clone()];
                if !repos.is_empty() {
                    arguments.extend(args![Value::texts(repos.clone())]);
                }
                session.invoke(".installOrFail", arguments, &session.global.clone()).map(drop)
            }
            #[cfg(feature = "kernel")]
            Command::Kernel { connection, prefix, .. } => match connection {
                Some(file) => super::kernel::run(session, file),
                None => super::kernel::install(session, prefix.as_deref()),
            },
        };
    }
    match arguments.task() {
        Task::Prompt => prompt::run(session),
        Task::Script(input) => script::run(session, &input, arguments.echo),
    }
}

fn exit_status(session: &mut Session, outcome: Result<()>) -> u8 {
    match outcome {
        Ok(()) => 0,
        Err(error) => match error.target() {
            Some(&Jump::Quit(status)) => status,
            _ => {
                report::show(&mut session.console, &error);
                1
            }
        },
    }
}

/// Without a line editor, only scripts and notes can be run.
#[cfg(not(feature = "terminal"))]
mod prompt {
    use super::{Result, Session};

    pub use run as run_until_empty_line;

    pub fn run(_: &mut Session) -> Result<()> {
        crate::bail!("this build of betahat has no prompt; give it a script")
    }
}
