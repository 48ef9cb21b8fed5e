//! The code of notes as a script.

use super::{Chunk, Notes, Piece, joined};
use crate::eval::Session;
use crate::print::deparse::one_line;
use crate::value::{Result, Value};
use std::path::Path;

/// With `documentation` of 1 each chunk has its header as a comment, and with 2 the prose is kept.
pub fn script(session: &mut Session, file: &Path, documentation: usize) -> Result<String> {
    let notes = Notes::read(file)?;
    let mut script = String::new();
    if let Some(params) = notes.header.params(session, &Value::Null)? {
        script += &format!("params <-\n{}\n\n", one_line(&params));
    }
    Ok(script + &pieces(session, &notes, documentation)?)
}

fn pieces(session: &mut Session, notes: &Notes, documentation: usize) -> Result<String> {
    let mut script = String::new();
    for piece in &notes.pieces {
        match piece {
            Piece::Prose(lines) if documentation > 1 => script += &prefixed("#' ", &joined(lines)),
            Piece::Chunk(chunk) if chunk.engine.is_none() => {
                script += &code(session, notes, chunk, documentation)
                    .map_err(|error| notes.blame(error, chunk.line))?;
            }
            _ => {}
        }
    }
    Ok(script)
}

fn code(
    session: &mut Session,
    notes: &Notes,
    chunk: &Chunk,
    documentation: usize,
) -> Result<String> {
    let (written, global) = (chunk.written_options()?, session.global.clone());
    // No chunk has run, so an option that needs one's variables has no value.
    let mut option = |name| session.eval(&written.get(name), &global).unwrap_or(false.into());
    let is_off = |value: Value| value.identical(&false.into());
    if is_off(option("purl")) {
        return Ok(String::new());
    }
    let (is_run, child) = (!is_off(option("eval")), option("child"));
    if let Some(child) = child.as_str().filter(|_| is_run) {
        return pieces(session, &notes.child(child)?, documentation);
    }
    let mut lines = Vec::new();
    notes.expand(&chunk.lines, &mut Vec::new(), &mut lines)?;
    let named: Vec<&str> = [&chunk.label, &chunk.header]
        .map(|part| part.trim())
        .into_iter()
        .filter(|it| !it.is_empty())
        .collect();
    let heading = format!("## ----{:-<73}\n", named.join(", ").replace('\n', "") + "----");
    let heading = if documentation > 0 { &heading } else { "" };
    Ok(format!("{heading}{}\n", prefixed(if is_run { "" } else { "# " }, &joined(&lines))))
}

fn prefixed(prefix: &str, text: &str) -> String {
    text.lines().map(|line| format!("{prefix}{line}\n")).collect()
}
