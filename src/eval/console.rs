//! The way from a session to its audience, and the diversions that `sink` sets up on it.

use super::events::{Audience, Event, Streams};
use crate::error;
use crate::value::{Error, Jump, Result, Value};
use std::io::{self, ErrorKind, Write};

/// Printed text is gathered up to this many bytes, unless someone is watching.
const WORTH_SENDING: usize = 8 << 10;

/// Somewhere that `sink` or `capture.output` sends standard output for a while.
pub enum Diversion {
    Captured(String),
    Sink(Box<dyn Write>),
    /// A sink that lets the output through as well.
    Split(Box<dyn Write>),
}

pub struct Console {
    audience: Box<dyn Audience>,
    unsent: String,
    is_mid_line: bool,
    /// Someone is watching, so output is not held back.
    pub is_live: bool,
    /// Reports of errors may have a terminal's codes for colour.
    pub is_coloured: bool,
    pub diversions: Vec<Diversion>,
    /// Where `sink` sends messages and warnings for a while.
    pub message_sink: Option<Box<dyn Write>>,
}

impl Console {
    /// A console that writes text to two streams.
    pub fn new(output: impl Write + 'static, errors: impl Write + 'static) -> Self {
        Self::before(Streams { output, errors })
    }

    pub fn before(audience: impl Audience + 'static) -> Self {
        Self {
            audience: Box::new(audience),
            unsent: String::new(),
            is_mid_line: false,
            is_live: false,
            is_coloured: false,
            diversions: Vec::new(),
            message_sink: None,
        }
    }

    pub fn takes_more_than_text(&self) -> bool {
        self.audience.takes_more_than_text()
    }

    /// Whether the last text that was shown left its line unfinished. Asking forgets it.
    pub fn take_unfinished_line(&mut self) -> bool {
        std::mem::take(&mut self.is_mid_line)
    }

    /// Writes to standard output, or to where that is diverted.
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
        self.write_undiverted(text)
    }

    pub fn write_undiverted(&mut self, text: &str) -> Result<()> {
        self.unsent.push_str(text);
        if self.is_live || self.unsent.len() >= WORTH_SENDING { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> Result<()> {
        if self.unsent.is_empty() {
            return Ok(());
        }
        self.is_mid_line = !self.unsent.ends_with('\n');
        self.audience.show(Event::Printed(std::mem::take(&mut self.unsent))).map_err(cannot_write)
    }

    /// Shows any event, after the output that came before it.
    pub fn show(&mut self, event: Event) -> Result<()> {
        let is_diverted = !self.diversions.is_empty() && !matches!(event, Event::Plot(_));
        if event.is_aside() {
            self.show_aside(event);
            Ok(())
        } else if matches!(event, Event::Printed(_)) || is_diverted || !self.takes_more_than_text()
        {
            self.write(&event.text())
        } else {
            self.flush()?;
            self.audience.show(event).map_err(cannot_write)
        }
    }

    /// Shows a message, a warning, advice or an error. There is nowhere to report a failure to.
    pub fn show_aside(&mut self, event: Event) {
        _ = self.flush();
        let text = event.text();
        if let Some(sink) = &mut self.message_sink {
            _ = sink.write_all(text.as_bytes());
        } else if !text.is_empty() {
            self.is_mid_line = !text.ends_with('\n');
            _ = self.audience.show(event);
        }
    }

    /// Writes to standard error.
    pub fn report(&mut self, text: &str) {
        self.show_aside(Event::Message(text.into()));
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        _ = self.flush();
    }
}

fn cannot_write(cause: io::Error) -> Error {
    match cause.kind() {
        // The reader has seen all that it wanted, as `head` does.
        ErrorKind::BrokenPipe => Error::jump(Jump::Quit(0), Value::Null),
        _ => error!("cannot write the output: {cause}"),
    }
}
