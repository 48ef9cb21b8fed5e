//! Strings on a screen: their width, padding and escapes.

use crate::syntax::is_syntactic_name;
use crate::system::interrupt;
use crate::system::memory::room_for;
use crate::value::Result;
use std::fmt::Write;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Centre,
    Right,
}

/// The columns that `text` takes on a terminal.
pub fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

pub fn widest<S: AsRef<str>>(texts: impl IntoIterator<Item = S>) -> usize {
    texts.into_iter().map(|text| width(text.as_ref())).max().unwrap_or(0)
}

pub fn push_blanks(out: &mut String, count: usize) {
    out.extend(std::iter::repeat_n(' ', count));
}

/// Appends `text`, padded with blanks to at least `columns`.
pub fn push_padded(out: &mut String, text: &str, columns: usize, align: Align) {
    let spare = columns.saturating_sub(width(text));
    let before = match align {
        Align::Left => 0,
        Align::Centre => spare / 2,
        Align::Right => spare,
    };
    push_blanks(out, before);
    out.push_str(text);
    push_blanks(out, spare - before);
}

pub fn padded(text: &str, columns: usize, align: Align) -> String {
    let mut out = String::new();
    push_padded(&mut out, text, columns, align);
    out
}

/// Pads each of `texts` to the width of the widest.
pub fn justified<S: AsRef<str>>(texts: &[S], align: Align) -> Vec<String> {
    let columns = widest(texts);
    texts.iter().map(|text| padded(text.as_ref(), columns, align)).collect()
}

/// R's `encodeString`: control characters become escapes, so they never reach a terminal.
pub fn escaped(text: &str, quote: Option<char>) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    out.extend(quote);
    for character in text.chars() {
        match character {
            '\\' => out.push_str("\\\\"),
            '\x07'..='\r' => out.extend(['\\', char::from(b"abtnvfr"[character as usize - 7])]),
            _ if Some(character) == quote => out.extend(['\\', character]),
            _ if character.is_ascii_control() => _ = write!(out, "\\{:03o}", u32::from(character)),
            _ if character.is_control() => _ = write!(out, "\\u{:04x}", u32::from(character)),
            _ => out.push(character),
        }
    }
    out.extend(quote);
    out
}

/// Hints quote users' names and data, which must not reach a terminal as control codes.
pub fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && character != '\n', "\u{fffd}")
}

/// A name as it is written in code.
pub fn backticked(name: &str) -> String {
    if is_syntactic_name(name) || name.is_empty() { name.into() } else { escaped(name, Some('`')) }
}

/// "1 row" or "3 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The longest start of `text` that fits in `columns`.
pub fn trimmed_to(text: &str, columns: usize) -> &str {
    let mut used = 0;
    let overflow = text.find(|character: char| {
        used += character.width().unwrap_or(0);
        used > columns
    });
    &text[..overflow.unwrap_or(text.len())]
}

/// A width that the user chose, if a string could be that wide.
pub fn checked_width(width: usize) -> Result<usize> {
    interrupt::poll()?;
    // A string is built in one place, and then copied to where it is shared.
    room_for::<[u8; 2]>(width)?;
    Ok(width)
}
