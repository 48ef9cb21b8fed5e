//! Telling the user that data were not read as they stand.

use crate::args;
use crate::eval::Call;
use crate::eval::conditions::condition;
use crate::value::{Result, Value};
use encoding_rs::{Encoding, UTF_8};

/// Unlike advice, this comes every time, as a message that a script can catch.
pub fn note(call: &mut Call, text: &str) -> Result<()> {
    let classes = ["betahat_note", "simpleMessage", "message"];
    let message = condition(&format!("Note: {text}\n"), &Value::Null, &classes);
    call.invoke("message", args![message]).map(drop)
}

/// Names an encoding that was guessed, unless it is the usual one.
pub fn note_guess(call: &mut Call, file: &str, encoding: &'static Encoding) -> Result<()> {
    if encoding == UTF_8 {
        return Ok(());
    }
    let name = encoding.name();
    note(
        call,
        &format!(
            "{file:?} is not UTF-8, and was read as {name}. Name its encoding if that is wrong"
        ),
    )
}

pub fn warn_of_bad_bytes(call: &mut Call, file: &str, encoding: &'static Encoding) -> Result<()> {
    let name = encoding.name();
    call.warn(format!("{file:?} holds bytes that are not {name}, which were read as ‘\u{fffd}’"))
}
