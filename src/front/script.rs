//! Running a script, up to its first error.

use crate::error;
use crate::eval::Session;
use crate::library::io::ScriptLines;
use crate::system::encoding::decode;
use crate::value::{Result, Source};
use std::io::{Read, stdin};
use std::path::PathBuf;
use std::rc::Rc;

pub enum Input {
    File(PathBuf),
    Code(String),
    Piped,
}

impl Input {
    pub fn read(&self) -> Result<Rc<Source>> {
        let (name, bytes) = match self {
            Self::Code(code) => return Ok(Source::new("-e", code)),
            Self::File(path) => (path.display().to_string(), std::fs::read(path)),
            Self::Piped => {
                let mut bytes = Vec::new();
                ("<stdin>".into(), stdin().read_to_end(&mut bytes).map(|_| bytes))
            }
        };
        let bytes = bytes.map_err(|cause| error!("cannot open file '{name}': {cause}"))?;
        Ok(Source::new(name, &decode(&bytes)))
    }
}

pub fn run(session: &mut Session, input: &Input, echo: bool) -> Result<()> {
    let source = input.read()?;
    // Code on the command line leaves standard input free for data.
    let holds_data = !matches!(input, Input::Code(_));
    let mut statements = source.statements_in(0..source.text.len());
    let mut line_end = 0;
    // Where the code goes on, after data that were read from the script itself.
    let mut after_data = None;
    loop {
        let Some(statement) = statements.next() else {
            let Some(start) = after_data.take() else { return Ok(()) };
            statements = source.statements_in(start..source.text.len());
            continue;
        };
        let (expr, span) = statement?;
        if echo {
            session.console.write(&with_prompts(span.text()))?;
        }
        let end = span.range.end;
        if holds_data && end >= line_end {
            line_end = source.next_line(end);
            ScriptLines::offer(session, &source, line_end);
        }
        session.run_statement(&expr, span)?;
        let unread = session.state::<ScriptLines>().position();
        if unread > line_end {
            // Data were read from the lines below: finish this line, then go on after them.
            statements = source.statements_in(end..line_end);
            after_data = Some(unread);
        }
    }
}

/// Code as it would look had it been typed at the prompt.
pub fn with_prompts(code: &str) -> String {
    format!("> {}\n", code.replace('\n', "\n+ "))
}
