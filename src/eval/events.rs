//! What a session shows. A front end gets these as they happen, and never has to parse text to
//! learn what it was.

use crate::plot::display::Page;
use crate::value::Span;
use std::fmt;
use std::io::{self, Write};

pub enum Event {
    /// What R writes to standard output.
    Printed(String),
    /// What `message` writes, and other text for standard error.
    Message(String),
    Warning(Remark),
    /// A hint about code that ran.
    Advice(Remark),
    /// The report of an error, whether or not the code goes on.
    Error(String),
    Plot(Page),
    /// A table in HTML.
    Table(String),
    /// The path of a picture.
    Picture(String),
    Help(String),
}

/// Some words on a place in the source.
#[derive(Clone)]
pub struct Remark {
    pub text: String,
    pub place: Option<Span>,
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.text)?;
        match &self.place {
            Some(span) => writeln!(f, " --> {}:{}", span.source.name, span.line()),
            None => Ok(()),
        }
    }
}

impl Event {
    /// The event for those who have only text. A plot has none: `graphics` draws it in characters.
    pub fn text(&self) -> String {
        match self {
            Self::Printed(text) | Self::Message(text) | Self::Error(text) | Self::Help(text) => {
                text.clone()
            }
            Self::Warning(remark) => format!("Warning: {remark}"),
            Self::Advice(remark) => format!("Note: {remark}"),
            Self::Table(html) => format!("{html}\n"),
            Self::Picture(path) => format!("![]({path})\n"),
            Self::Plot(_) => String::new(),
        }
    }

    /// Whether it belongs on standard error.
    pub fn is_aside(&self) -> bool {
        matches!(self, Self::Message(_) | Self::Warning(_) | Self::Advice(_) | Self::Error(_))
    }
}

/// Where a session's events go.
pub trait Audience {
    fn show(&mut self, event: Event) -> io::Result<()>;

    /// Whether it wants plots, tables, pictures and help as they are. If not, they come as text.
    fn takes_more_than_text(&self) -> bool {
        false
    }
}

/// Standard output and standard error, or what stands for them.
pub struct Streams<O, E> {
    pub output: O,
    pub errors: E,
}

impl<O: Write, E: Write> Audience for Streams<O, E> {
    fn show(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Printed(text) => {
                self.output.write_all(text.as_bytes()).and_then(|()| self.output.flush())
            }
            aside => self.errors.write_all(aside.text().as_bytes()),
        }
    }
}
