//! Cutting strings where a pattern matches.

use super::{Dialect, Pattern};
use crate::error;
use crate::eval::{Builtin, Call, describe};
use crate::library::text::texts;
use crate::system::interrupt;
use crate::value::{Result, Text, Value};
use rustc_hash::FxHashMap;

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "strsplit(x, split, fixed = FALSE, perl = FALSE, useBytes = FALSE)",
    strsplit,
)
.inert(&["useBytes"])
.help(
    "A list with the pieces of each string, cut where split matches. \"\" gives single characters.",
)
.example("strsplit(\"a, b, c\", \", \")")];

fn strsplit(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let Some(strings) = x.elements::<Text>() else {
        return Err(error!("non-character argument")
            .hint(format!("x is {}; as.character(x) makes it text", describe(&x))));
    };
    let (mut separators, dialect) = (texts(call, "split")?, Dialect::of(call)?);
    if separators.is_empty() {
        separators = vec![Text::default()].into();
    }
    let compile = |separator: &Text| {
        separator.get().map(|source| Pattern::cached(call, source, dialect, false)).transpose()
    };
    let patterns = separators.iter().map(compile).collect::<Result<Vec<_>>>()?;
    let mut results = Vec::with_capacity(strings.len());
    let (mut pieces, mut letters) = (Vec::new(), Letters::default());
    for (string, pattern) in strings.iter().zip(patterns.iter().cycle()) {
        interrupt::poll()?;
        match (string.get(), pattern) {
            (Some(text), Some(pattern)) => {
                split(text, pattern, |piece| pieces.push(letters.shared(piece)))?
            }
            _ => pieces.push(string.clone()),
        }
        // Draining gives each result a buffer of just its size.
        results.push(pieces.drain(..).collect::<Value>());
    }
    Ok(Value::from(results).with_names(x.names()))
}

/// Pieces of one byte, made once each, since splitting into characters repeats them so often.
#[derive(Default)]
struct Letters(FxHashMap<u8, Text>);

impl Letters {
    fn shared(&mut self, piece: &str) -> Text {
        match piece.as_bytes() {
            &[byte] => self.0.entry(byte).or_insert_with(|| piece.into()).clone(),
            _ => piece.into(),
        }
    }
}

/// As in R, each search sees only what is left, and an empty match at its start cuts off one
/// character.
fn split(mut rest: &str, pattern: &Pattern, mut keep: impl FnMut(&str)) -> Result<()> {
    while !rest.is_empty() {
        let cut = match pattern.find(rest, 0)? {
            Some(found) if found.end > 0 => found,
            Some(_) => rest.ceil_char_boundary(1)..rest.ceil_char_boundary(1),
            None => rest.len()..rest.len(),
        };
        keep(&rest[..cut.start]);
        rest = &rest[cut.end..];
    }
    Ok(())
}
