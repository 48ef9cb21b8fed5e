//! Trying something whose failure the caller deals with, so that no handler of the user's sees it.

use super::compiled::is_beyond_betahat;
use crate::eval::conditions::Handler;
use crate::eval::{Call, Session};
use crate::value::{Jump, Result, Value};

pub struct Setback {
    pub message: String,
    /// It comes of what betahat lacks, and not of a fault in the code that met it.
    pub is_our_lack: bool,
}

/// The outer result holds an interrupt, or another jump that must go on its way.
pub type Attempt<T> = Result<std::result::Result<T, Setback>>;

pub fn attempt<T>(
    session: &mut Session,
    work: impl FnOnce(&mut Session) -> Result<T>,
) -> Attempt<T> {
    let position = catch("error", session);
    let result = work(session);
    caught(session, position, result)
}

pub fn attempt_in<T>(call: &mut Call, work: impl FnOnce(&mut Call) -> Result<T>) -> Attempt<T> {
    attempt_until("error", call, work)
}

/// Like [`attempt_in`], but a condition of `class` is what counts as a setback.
pub fn attempt_until<T>(
    class: &str,
    call: &mut Call,
    work: impl FnOnce(&mut Call) -> Result<T>,
) -> Attempt<T> {
    let position = catch(class, call.session);
    let result = work(call);
    caught(call.session, position, result)
}

fn catch(class: &str, session: &mut Session) -> usize {
    session.handlers.push(Handler { class: class.into(), calling: None });
    session.handlers.len() - 1
}

fn caught<T>(session: &mut Session, position: usize, result: Result<T>) -> Attempt<T> {
    let result = result.map_err(|error| session.raise(error, &Value::Null));
    session.handlers.truncate(position);
    let condition = match result {
        Ok(value) => return Ok(Ok(value)),
        Err(error) => error.land(&Jump::Handler(position))?,
    };
    let message = condition.field("message").and_then(Value::as_str).unwrap_or_default();
    let is_our_lack = is_beyond_betahat(&condition, message);
    Ok(Err(Setback { message: message.into(), is_our_lack }))
}
