//! Where a session's text goes. The sinks are given to it, so tests and replay can read them.

use crate::error;
use crate::value::{Error, Jump, Result, Value};
use std::io::{self, BufWriter, ErrorKind, Write};

/// Somewhere that `sink` or `capture.output` sends standard output for a while.
pub enum Diversion {
    Captured(String),
    Sink(Box<dyn Write>),
    /// A sink that lets the output through as well.
    Split(Box<dyn Write>),
}

pub struct Console {
    output: BufWriter<Box<dyn Write>>,
    errors: Box<dyn Write>,
    /// Someone is watching, so output is not held back.
    pub is_live: bool,
    pub diversions: Vec<Diversion>,
    /// Where `sink` sends messages and warnings for a while.
    pub message_sink: Option<Box<dyn Write>>,
}

impl Console {
    pub fn new(output: impl Write + 'static, errors: impl Write + 'static) -> Self {
        Self {
            output: BufWriter::new(Box::new(output)),
            errors: Box::new(errors),
            is_live: false,
            diversions: Vec::new(),
            message_sink: None,
        }
    }

    pub fn write(&mut self, text: &str) -> Result<()> {
        for diversion in self.diversions.iter_mut().rev() {
            match diversion {
                Diversion::Captured(captured) => captured.push_str(text),
                Diversion::Sink(sink) | Diversion::Split(sink) => {
                    sink.write_all(text.as_bytes()).map_err(cannot_write)?;
                }
            }
            if !matches!(diversion, Diversion::Split(_)) {
                return Ok(());
            }
        }
        self.output.write_all(text.as_bytes()).map_err(cannot_write)?;
        if self.is_live { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> Result<()> {
        self.output.flush().map_err(cannot_write)
    }

    /// Writes to standard error, after any output that came before it.
    pub fn report(&mut self, text: &str) {
        // There is nowhere left to report a failure to report.
        _ = self.output.flush();
        _ = self.message_sink.as_mut().unwrap_or(&mut self.errors).write_all(text.as_bytes());
    }
}

fn cannot_write(cause: io::Error) -> Error {
    match cause.kind() {
        // The reader has seen all that it wanted, as `head` does.
        ErrorKind::BrokenPipe => Error::jump(Jump::Quit(0), Value::Null),
        _ => error!("cannot write the output: {cause}"),
    }
}
