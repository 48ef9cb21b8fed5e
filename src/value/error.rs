//! Why an evaluation stopped short: an error, or a jump such as `return`.

use super::{Env, Span, Symbol, Value};
use crate::system::interrupt::Interrupted;
use crate::system::memory::{self, OutOfMemory};
use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

/// Warnings that an operation leaves for its caller to signal.
pub type Warnings = Vec<String>;

/// Boxed, so that a `Result<Value>` is no larger than a `Value`.
pub struct Error(pub Box<Unwind>);

pub enum Unwind {
    Failure(Failure),
    Jump(Jump, Value),
}

/// Where control is going, with a value.
#[derive(Clone, PartialEq)]
pub enum Jump {
    Return(Env),
    Break(Env),
    Next(Env),
    /// To the `tryCatch` that set up this entry of the handler stack.
    Handler(usize),
    Restart(Symbol),
    Interrupt,
    Quit(u8),
}

/// An R error. Inner code gives the message and hints; the evaluator adds the call and the place.
#[derive(Default)]
pub struct Failure {
    /// In R's words, because scripts read it with `conditionMessage`.
    pub message: String,
    pub hints: Vec<String>,
    /// Notes on arguments of the failing call, by position, until `labels` places them.
    pub notes: Vec<(usize, String)>,
    pub labels: Vec<(Span, String)>,
    pub span: Option<Span>,
    /// The condition's classes before "error", where that is not just "simpleError".
    pub classes: &'static [&'static str],
    /// Whether handlers have seen it.
    pub signalled: bool,
}

/// Builds an [`Error`] as `format!` builds a string.
#[macro_export]
macro_rules! error {
    ($($message:tt)*) => { $crate::value::Error::new(format!($($message)*)) };
}

/// Returns an [`Error`] from the enclosing function.
#[macro_export]
macro_rules! bail {
    ($($message:tt)*) => { return Err($crate::error!($($message)*)) };
}

impl Error {
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Unwind::Failure(Failure { message: message.into(), ..Failure::default() })))
    }

    pub fn jump(target: Jump, value: Value) -> Self {
        Self(Box::new(Unwind::Jump(target, value)))
    }

    pub fn failure(&self) -> Option<&Failure> {
        match &*self.0 {
            Unwind::Failure(failure) => Some(failure),
            Unwind::Jump(..) => None,
        }
    }

    pub fn target(&self) -> Option<&Jump> {
        match &*self.0 {
            Unwind::Jump(target, _) => Some(target),
            Unwind::Failure(_) => None,
        }
    }

    /// Ends a jump to `target` with its value, and passes anything else on.
    pub fn land(self, target: &Jump) -> Result<Value> {
        match *self.0 {
            Unwind::Jump(ref to, ref value) if to == target => Ok(value.clone()),
            _ => Err(self),
        }
    }

    /// Changes a failure, and leaves a jump as it is.
    pub fn edit(mut self, change: impl FnOnce(&mut Failure)) -> Self {
        if let Unwind::Failure(failure) = &mut *self.0 {
            change(failure);
        }
        self
    }

    /// Adds advice, which is shown under the message and is no part of it.
    pub fn hint(self, hint: impl Into<String>) -> Self {
        self.edit(|failure| failure.hints.push(hint.into()))
    }

    /// Adds a note that is shown under the failing call's argument at `position`.
    pub fn note(self, position: usize, note: impl Into<String>) -> Self {
        self.edit(|failure| failure.notes.push((position, note.into())))
    }

    pub fn with_classes(self, classes: &'static [&'static str]) -> Self {
        self.edit(|failure| failure.classes = classes)
    }

    /// Places a failure that has no place yet.
    pub fn at(self, span: Option<Span>) -> Self {
        self.edit(|failure| failure.span = failure.span.take().or(span))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.failure().map_or("a jump", |failure| &failure.message))
    }
}

impl From<OutOfMemory> for Error {
    fn from(request: OutOfMemory) -> Self {
        error!("{request}")
    }
}

impl From<Interrupted> for Error {
    fn from(_: Interrupted) -> Self {
        if memory::take_shortage() {
            return error!("cannot allocate memory: all of it is in use")
                .hint("vars() lists your variables, and rm() frees them");
        }
        Self::jump(Jump::Interrupt, Value::Null)
    }
}
