//! The line editor: whole blocks, their history, and the terminal's width.

use super::colours;
use crate::error;
use crate::eval::Session;
use crate::front::completion::{Completions, complete};
use crate::front::transcript;
use crate::system::terminal;
use crate::value::{Error, Jump, Result, Value, sym};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Cmd, CompletionType, Config, Context, Helper, KeyCode, KeyEvent, Modifiers};
use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};

const ENTRIES_KEPT: usize = 5000;
/// The least that `options(width)` allows.
const NARROWEST: u16 = 10;

pub struct Editor<'a> {
    lines: rustyline::Editor<Assistant<'a>, FileHistory>,
    history: Option<PathBuf>,
}

/// The terminal's width when it was last looked at.
#[derive(Default)]
struct Columns(u16);

impl<'a> Editor<'a> {
    pub fn new(session: &'a mut Session) -> Result<Self> {
        let config = Config::builder()
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            .max_history_size(ENTRIES_KEPT)
            .map_err(cannot_read)?;
        let mut lines = rustyline::Editor::with_config(config.build()).map_err(cannot_read)?;
        lines.set_helper(Some(Assistant { session: session.into(), is_editing: true.into() }));
        lines.bind_sequence(KeyEvent(KeyCode::Enter, Modifiers::ALT), Cmd::Newline);
        let history = std::env::home_dir().map(|home| home.join(".betahat_history"));
        // History is a convenience: a first run has none, and a read-only home cannot keep it.
        if let Some(path) = &history {
            _ = mend_history(path);
            _ = lines.load_history(path);
        }
        Ok(Self { lines, history })
    }

    pub fn session(&mut self) -> &mut Session {
        self.lines.helper_mut().expect("`new` sets the helper").session.get_mut()
    }

    /// The next whole entry. Ctrl-C starts it afresh, and Ctrl-D gives [`Jump::Quit`].
    pub fn read(&mut self) -> Result<String> {
        loop {
            match self.lines.readline("> ") {
                Ok(entry) => {
                    self.follow_width();
                    return Ok(entry);
                }
                Err(ReadlineError::Interrupted) => {}
                Err(ReadlineError::Eof) => return Err(Error::jump(Jump::Quit(0), Value::Null)),
                // A key that is not UTF-8 costs the line, and must not cost the session.
                Err(ReadlineError::Io(cause))
                    if cause.kind() == std::io::ErrorKind::InvalidData =>
                {
                    self.session().console.report("The line was dropped: it was not UTF-8.\n");
                }
                Err(cause) => return Err(cannot_read(cause)),
            }
        }
    }

    pub fn remember(&mut self, entry: &str) {
        _ = self.lines.add_history_entry(entry.trim_end());
        if let Some(path) = &self.history
            && self.lines.append_history(path).is_err()
            && mend_history(path).is_ok()
        {
            _ = self.lines.append_history(path);
        }
    }

    /// Only a change counts, so that the user's own `options(width)` lasts until the next one.
    fn follow_width(&mut self) {
        let Some((columns, _)) = self.lines.dimensions() else { return };
        let session = self.session();
        if session.state::<Columns>().0 != columns {
            session.state::<Columns>().0 = columns;
            session.options.insert(sym::WIDTH, i32::from(columns.max(NARROWEST)).into());
        }
    }
}

/// Replaces any bytes that are not UTF-8, for which rustyline would neither read nor save history.
fn mend_history(path: &Path) -> std::io::Result<()> {
    match String::from_utf8_lossy(&std::fs::read(path)?) {
        Cow::Owned(mended) => std::fs::write(path, mended),
        Cow::Borrowed(_) => Ok(()),
    }
}

fn cannot_read(cause: ReadlineError) -> Error {
    error!("cannot read from the terminal: {cause}")
}

/// What rustyline asks about the entry as it is typed.
struct Assistant<'a> {
    session: RefCell<&'a mut Session>,
    /// A finished entry stays on the screen without the mark on its brackets.
    is_editing: Cell<bool>,
}

impl Helper for Assistant<'_> {}

impl Hinter for Assistant<'_> {
    type Hint = String;
}

impl Completer for Assistant<'_> {
    type Candidate = String;

    fn complete(
        &self,
        entry: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        // Indentation, typed or pasted, stays what it is.
        if entry[..cursor].rsplit('\n').next().is_some_and(|line| line.trim().is_empty()) {
            return Ok((cursor, vec!["  ".into()]));
        }
        let Completions { start, offers } = complete(&mut self.session.borrow_mut(), entry, cursor);
        Ok((start, offers))
    }
}

impl Highlighter for Assistant<'_> {
    fn highlight<'l>(&self, entry: &'l str, cursor: usize) -> Cow<'l, str> {
        colours::paint(entry, self.is_editing.get().then_some(cursor)).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        self.is_editing.set(kind != CmdKind::ForcedRefresh);
        true
    }
}

impl Validator for Assistant<'_> {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        if transcript::has_prompts(context.input()) && terminal::is_pasting() {
            return Ok(ValidationResult::Incomplete);
        }
        let commands = transcript::commands(context.input());
        Ok(match commands.last() {
            Some(last) if transcript::is_unfinished(last) => ValidationResult::Incomplete,
            _ => ValidationResult::Valid(None),
        })
    }
}
