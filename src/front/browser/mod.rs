//! The web page's way in. Its worker opens a session, and has it serve one request at a time.

mod output;
mod running;
mod statements;
mod variables;

use super::{completion, fault, notes, report, terminal};
use crate::eval::{Console, Session, too_deep};
use crate::library::{self, graphics};
use crate::system::host::{Host, Process};
use crate::system::{allocator, interrupt, page};
use crate::value::{Error, Jump, Result};
use crate::{error, packages};
use output::{Output, Relay};
use serde::Deserialize;
use std::io::{self, BufRead, BufReader, Read};
use std::process::ExitCode;
use std::time::Duration;

/// In points.
const PLOT_SIZE: [f64; 2] = [468.0, 396.0];
const STACK: usize = 8 << 20;

/// `web/src/engine/protocol.ts` says what each is for.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Request {
    Run { name: String, before: String, code: String, echoes: bool },
    Enter { entry: String },
    NewFigure { size: [f64; 2] },
    Locate { text: String, line: usize },
    Complete { before: String, after: String },
    Variables,
    View { name: String },
}

/// With arguments, this is the command line, as for `render`. With none it only makes ready.
pub fn main() -> ExitCode {
    _ = tempfile::env::override_temp_dir("/tmp".as_ref());
    _ = std::env::set_current_dir(crate::system::home().unwrap_or_default());
    if std::env::args_os().len() > 1 {
        return terminal::main();
    }
    fault::quieten_panics();
    ExitCode::SUCCESS
}

/// The worker holds the session, so that a trap leaves no borrow of it behind.
#[expect(unsafe_code, reason = "the worker calls it by name")]
#[unsafe(no_mangle)]
extern "C" fn open_session() -> Box<Session> {
    let mut console = Console::before(Relay::default());
    console.is_live = true;
    let mut session = packages::new_session(console);
    notes::lend_engine(&mut session);
    session.host = Box::new(Browser);
    session.interactive = true;
    graphics::draw_on_screen(&mut session, PLOT_SIZE);
    Box::new(session)
}

#[expect(unsafe_code, reason = "the worker calls it by name")]
#[unsafe(no_mangle)]
extern "C" fn serve(session: &mut Session) {
    // Giving the stack a known size spares each recursion from asking for one of its own.
    stacker::grow(STACK, || {
        let outcome = match serde_json::from_slice(&page::receive()) {
            Ok(request) => fault::guarded(session, |session| answer(session, request)),
            Err(cause) => Err(error!("the page made a request that is not understood: {cause}")),
        };
        match outcome {
            Ok(()) => {}
            Err(error) if matches!(error.target(), Some(Jump::Quit(_))) => {
                _ = library::finish(session);
                Output::Quit.send();
            }
            Err(error) => report::show(&mut session.console, &error),
        }
        interrupt::clear();
    });
}

fn answer(session: &mut Session, request: Request) -> Result<()> {
    match request {
        Request::Run { name, before, code, echoes } => {
            running::run(session, &name, &before, &code, echoes)?;
        }
        Request::Enter { entry } => running::enter(session, &entry)?,
        Request::NewFigure { size } => {
            graphics::close_all(session)?;
            graphics::draw_on_screen(session, size);
        }
        Request::Locate { text, line } => {
            if let Some([first, last]) = statements::lines_from(&text, line) {
                Output::Located { first, last }.send();
            }
        }
        Request::Complete { before, after } => {
            let found = completion::complete(session, &format!("{before}{after}"), before.len());
            Output::Completions { replaced: &before[found.start..], offers: found.offers }.send();
        }
        Request::Variables => Output::Variables { variables: variables::list(session) }.send(),
        Request::View { name } => Output::View { html: variables::view(session, &name)? }.send(),
    }
    Ok(())
}

/// Nothing unwinds in WebAssembly: a panic, a refusal of memory and the end of the stack all trap.
/// The worker then calls this.
#[expect(unsafe_code, reason = "the worker calls it by name")]
#[unsafe(no_mangle)]
extern "C" fn recover(session: &mut Session, overflowed: bool) {
    let refusal = allocator::last_refusal();
    page::forget_steps();
    interrupt::clear();
    stacker::grow(STACK, || {
        let fault = fault::recover(session);
        let error = if overflowed { too_deep() } else { refusal.map_or(fault, Error::from) };
        report::show(&mut session.console, &error);
    });
}

struct Browser;

impl Host for Browser {
    fn input(&mut self) -> Box<dyn BufRead> {
        Box::new(BufReader::new(Keyboard(io::Cursor::default())))
    }

    fn is_input_typed(&self) -> bool {
        true
    }

    fn download(
        &mut self,
        address: &str,
        limit: Duration,
    ) -> std::result::Result<Box<dyn Read>, String> {
        Process.download(address, limit)
    }
}

/// What is left of the line that was typed last.
struct Keyboard(io::Cursor<Vec<u8>>);

impl Read for Keyboard {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.0.fill_buf()?.is_empty() {
            self.0 = io::Cursor::new(page::typed_line());
        }
        self.0.read(into)
    }
}
