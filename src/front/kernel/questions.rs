//! What a front end asks about code that is being typed. It counts places in characters.

use super::message::Message;
use crate::args;
use crate::eval::Session;
use crate::front::completion::{Completions, complete};
use crate::front::fault::guarded;
use crate::front::tokens::{Kind, Token, innermost_open, tokens};
use crate::syntax::Statements;
use crate::value::{Result, Symbol, Value};
use serde_json::{Value as Json, json};

/// The code, and the byte at which the cursor stands.
fn code_and_cursor(request: &Message) -> (&str, usize) {
    let code = request.text("code");
    let characters = request.content["cursor_pos"].as_u64().map_or(usize::MAX, |at| at as usize);
    (code, code.char_indices().nth(characters).map_or(code.len(), |(byte, _)| byte))
}

pub fn completions(session: &mut Session, request: &Message) -> Json {
    let (code, cursor) = code_and_cursor(request);
    let Completions { start, offers } = complete(session, code, cursor);
    let [start, end] = [start, cursor].map(|byte| code[..byte].chars().count());
    json!({"status": "ok", "matches": offers, "cursor_start": start, "cursor_end": end, "metadata": {}})
}

pub fn completeness(request: &Message) -> Json {
    match Statements::new(request.text("code")).find_map(|parsed| parsed.err()) {
        None => json!({"status": "complete"}),
        Some(error) if error.incomplete => json!({"status": "incomplete", "indent": "  "}),
        Some(_) => json!({"status": "invalid"}),
    }
}

/// The help on the name at the cursor, or else on the function whose call the cursor is in.
pub fn inspection(session: &mut Session, request: &Message) -> Json {
    let (code, cursor) = code_and_cursor(request);
    let mut data = json!({});
    let mut found = false;
    // Where there is nothing to say, or it cannot be said, the front end shows nothing.
    _ = guarded(session, |session| {
        for name in names_near(&tokens(code), cursor) {
            if let Some(text) = described(session, name)? {
                data["text/plain"] = text.into();
                found = true;
                break;
            }
        }
        Ok(())
    });
    json!({"status": "ok", "found": found, "data": data, "metadata": {}})
}

fn names_near(tokens: &[Token], cursor: usize) -> Vec<Symbol> {
    let touched = tokens.iter().find(|token| {
        token.kind == Kind::Name && (token.start..=token.start + token.text.len()).contains(&cursor)
    });
    let before = &tokens[..tokens.partition_point(|token| token.start < cursor)];
    let called = innermost_open(before).and_then(|open| before[..open].last());
    touched.into_iter().chain(called).filter_map(|token| Symbol::existing(token.text)).collect()
}

fn described(session: &mut Session, name: Symbol) -> Result<Option<String>> {
    let global = session.global.clone();
    let is_known = global.find(name).is_some() || session.packages.last_resort(name).is_some();
    let (function, argument) = match global.get(name) {
        Some(own @ Value::Closure(_)) => ("print", own),
        Some(own) => ("str", session.force(own)?),
        None if is_known => ("help", Value::from(name.name())),
        None => return Ok(None),
    };
    let (text, _) =
        session.capture(|session| session.invoke(function, args![argument], &global))?;
    Ok(Some(text))
}
