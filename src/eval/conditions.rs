//! Signalling errors, warnings and messages to the handlers that are in force.

use super::{Event, Remark, Session};
use crate::print::text::printable;
use crate::value::{Env, Error, Jump, Logical, Result, Span, Symbol, Text, Value};
use crate::{args, bail};

#[derive(Clone)]
pub struct Handler {
    pub class: Text,
    /// A function to call on the spot. Without one, control jumps to the `tryCatch`.
    pub calling: Option<Value>,
}

/// A condition as `simpleError` and its relatives make it.
pub fn condition(message: &str, call: &Value, classes: &[&str]) -> Value {
    Value::record([("message", message.into()), ("call", call.clone())])
        .with_class(&[classes, &["condition"]].concat())
}

fn span_of(call: &Value) -> Option<Span> {
    call.as_language()?.span()
}

impl Session {
    /// Gives a new error its call and its place, and offers it to the handlers. They see it here,
    /// before anything unwinds. An error that has been through this only gains a place.
    #[cold]
    pub fn raise(&mut self, error: Error, call: &Value) -> Error {
        let error = error.at(span_of(call));
        let Some(failure) = error.failure().filter(|failure| !failure.signalled) else {
            return error;
        };
        if !self.handlers.is_empty() {
            let own = if failure.classes.is_empty() { &["simpleError"] } else { failure.classes };
            if let Err(jump) =
                self.signal(&condition(&failure.message, call, &[own, &["error"]].concat()))
            {
                return jump;
            }
        }
        error.edit(|failure| {
            let placed =
                |(position, note)| Some((call.as_language()?.argument_span(position)?, note));
            failure.labels.extend(failure.notes.drain(..).filter_map(placed));
            failure.signalled = true;
        })
    }

    /// Raises an error as one of the function whose variables are in `env`. The place is left for
    /// the code that met it to give.
    #[cold]
    pub fn raise_within(&mut self, error: Error, env: &Env) -> Error {
        let had_place = error.failure().is_some_and(|failure| failure.span.is_some());
        let message = error.failure().map(|failure| failure.message.clone());
        self.raise(error, &self.call_of(env)).edit(|failure| {
            if !had_place && Some(&failure.message) == message.as_ref() {
                failure.span = None;
            }
        })
    }

    /// Offers a condition to each handler for its class, innermost first.
    pub fn signal(&mut self, condition: &Value) -> Result<()> {
        for position in (0..self.handlers.len()).rev() {
            match &self.handlers[position] {
                handler if !condition.inherits(handler.class.as_str()) => {}
                Handler { calling: None, .. } => {
                    return Err(Error::jump(Jump::Handler(position), condition.clone()));
                }
                Handler { calling: Some(function), .. } => {
                    // While a handler runs, only those outside it are in force.
                    let (function, global) = (function.clone(), self.global.clone());
                    let inner = self.handlers.split_off(position);
                    let handled =
                        self.call_function(&function, args![condition], &Value::Null, &global);
                    self.handlers.extend(inner);
                    handled?;
                }
            }
        }
        Ok(())
    }

    /// Signals a condition that a handler may silence through `restart`, and says if one did.
    pub fn signal_muffleable(&mut self, condition: &Value, restart: &str) -> Result<bool> {
        let restart = Symbol::new(restart);
        self.restarts.push(restart);
        let signalled = self.signal(condition);
        self.restarts.pop();
        signalled.map(|()| false).or_else(|error| error.land(&Jump::Restart(restart)).map(|_| true))
    }

    pub fn warn(&mut self, message: String, call: &Value) -> Result<()> {
        self.warn_with(&condition(&message, call, &["simpleWarning", "warning"]), call)
    }

    /// Signals a warning that arose at `place`, and shows it unless a handler silences it.
    pub fn warn_with(&mut self, warning: &Value, place: &Value) -> Result<()> {
        if self.signal_muffleable(warning, "muffleWarning")? {
            return Ok(());
        }
        let message = warning.field("message").and_then(Value::as_str).unwrap_or_default();
        match self.option("warn").first::<i32>().unwrap_or(0) {
            ..0 => {}
            2.. => bail!("(converted from warning) {message}"),
            // A loop would otherwise repeat it without end.
            _ => {
                let warning = Event::Warning(self.remark(message, place));
                if self.warned.insert(warning.text()) {
                    self.console.show_aside(warning);
                }
            }
        }
        Ok(())
    }

    /// Gives advice on standard error, once for each place in the source, unless
    /// `options(betahat.hints = FALSE)` has turned it off.
    pub fn advise(&mut self, advice: &str, place: &Value) {
        if self.option("betahat.hints").first() == Some(Logical::False) {
            return;
        }
        let advice = Event::Advice(self.remark(&printable(advice), place));
        if self.advised.insert(advice.text()) {
            self.console.show_aside(advice);
        }
    }

    fn remark(&self, text: &str, call: &Value) -> Remark {
        let place = span_of(call)
            .or_else(|| self.frames.iter().rev().find_map(|frame| span_of(&frame.call)))
            .or(self.statement.clone());
        Remark { text: text.into(), place }
    }
}
