//! Syntax errors, in R's words, with a hint for the usual slips.

use super::habits::Stop;
use super::{MAX_DEPTH, Rule, is_reserved};
use pest::error::{Error, ErrorVariant, InputLocation};
use std::ops::Range;

#[derive(Debug, Clone, PartialEq)]
pub struct SyntaxError {
    pub message: String,
    pub span: Range<usize>,
    pub hint: Option<String>,
    /// More text could mend it, so the prompt should ask for another line.
    pub incomplete: bool,
}

impl SyntaxError {
    pub(super) fn new(message: impl Into<String>, span: Range<usize>) -> Self {
        Self { message: message.into(), span, hint: None, incomplete: false }
    }

    pub(super) fn too_deep(at: usize) -> Self {
        Self::new("expression nested too deeply", at..at).hint(format!(
            "the limit is {MAX_DEPTH} levels of operators and calls, and fewer of brackets"
        ))
    }

    pub(super) fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub(super) fn shifted(self, offset: usize) -> Self {
        Self { span: self.span.start + offset..self.span.end + offset, ..self }
    }

    pub(super) fn from_parser(failure: &Error<Rule>, text: &str) -> Self {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = failure.location;
        if matches!(failure.variant, ErrorVariant::CustomError { .. }) {
            return Self::too_deep(0);
        }
        let open = unclosed(&text[..at]);
        if at == text.len() {
            return Self { incomplete: true, ..Self::ended_early(text, open) };
        }
        let (kind, length) = token(&text[at..]);
        let error = Self::new(format!("unexpected {kind}"), at..at + length);
        let token = &text[at..at + length];
        let before = text[..at].rsplit('\n').next().unwrap_or_default();
        let stop = Stop { before, token, rest: &text[at..], open: open.map(|(_, it)| it) };
        match left_open(&text[..at], token, open)
            .or_else(|| stop.hint())
            .or_else(|| advice(token, stop.open))
        {
            Some(hint) => error.hint(hint),
            None => error,
        }
    }

    fn ended_early(text: &str, open: Option<(usize, char)>) -> Self {
        let message = "unexpected end of input";
        match open {
            Some((at, '"' | '\'' | '`')) => {
                Self::new(message, at..at + 1).hint("this quote is never closed")
            }
            Some((at, bracket)) => {
                Self::new(message, at..at + 1).hint(format!("this {bracket} is never closed"))
            }
            None => {
                let written = text.trim_end();
                let hint = match written.ends_with("++") {
                    true => "R has no ++: write i <- i + 1",
                    false => "the code stops where something more must follow",
                };
                Self::new(message, written.len()..written.len()).hint(hint)
            }
        }
    }
}

/// R's name for the token that `text` starts with, and its length in bytes.
fn token(text: &str) -> (String, usize) {
    let word = text.find(|c: char| !super::is_name_character(c)).unwrap_or(text.len());
    let first = text.chars().next().unwrap_or_default();
    let pair = ["==", "!=", "<=", ">=", "&&", "||", "[[", "::", "|>", "->"]
        .into_iter()
        .find(|p| text.starts_with(p));
    match first {
        '0'..='9' => ("numeric constant".into(), word),
        '"' | '\'' => ("string constant".into(), 1),
        '\n' | '\r' => ("end of line".into(), 0),
        '%' => ("SPECIAL".into(), 1),
        _ if is_reserved(&text[..word]) => (format!("'{}'", &text[..word]), word),
        _ if word > 0 || first == '`' => ("symbol".into(), word.max(1)),
        _ if text.starts_with("<-") => ("assignment".into(), 2),
        _ if first.is_ascii_punctuation() => {
            let operator = pair.unwrap_or(&text[..1]);
            (format!("'{operator}'"), operator.len())
        }
        _ => ("input".into(), first.len_utf8()),
    }
}

/// A name at the start of a line, inside brackets, is most likely the next statement.
fn left_open(before: &str, token: &str, open: Option<(usize, char)>) -> Option<String> {
    let (at, bracket) = open.filter(|(_, bracket)| matches!(bracket, '(' | '['))?;
    let place = match before[at..].matches('\n').count() {
        1 => "on the line above".into(),
        lines => format!("{lines} lines above"),
    };
    (before.ends_with('\n') && token.starts_with(char::is_alphabetic)).then(|| {
        format!("the {bracket} {place} is still open; close it, or put a comma before this")
    })
}

fn advice(token: &str, open: Option<char>) -> Option<String> {
    Some(match (token, open) {
        ("“" | "”" | "‘" | "’", _) => {
            "this is a curly quote, as slides and word processors write them; \
             type a straight \" instead"
                .into()
        }
        ("−" | "–" | "—", _) => "this is a typographic dash; type a plain - instead".into(),
        ("∼" | "˜", _) => "this only looks like a tilde; type a plain ~ instead".into(),
        ("else", None) => {
            "at top level, else must be on the same line as the end of its if: write } else {"
                .into()
        }
        (")" | "]" | "}", None) => format!("no bracket is open for this {token} to close"),
        (")", Some(open @ ('[' | '{')))
        | ("]", Some(open @ ('(' | '{')))
        | ("}", Some(open @ ('(' | '['))) => {
            format!("a {open} before it is still open")
        }
        (_, Some(open @ ('(' | '[')))
            if token.starts_with(|c: char| c.is_alphanumeric() || c == '"') =>
        {
            format!(
                "a comma or an operator may be missing before it, \
                 or an earlier {open} is not closed"
            )
        }
        _ => return None,
    })
}

/// The innermost quote or bracket that `text` leaves open.
fn unclosed(text: &str) -> Option<(usize, char)> {
    let mut open: Vec<(usize, char)> = Vec::new();
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match (open.last(), character) {
            (Some((_, '"' | '\'' | '`')), '\\') => _ = characters.next(),
            (Some(&(_, quote @ ('"' | '\'' | '`'))), _) => _ = open.pop_if(|_| character == quote),
            (_, '#') => _ = characters.find(|&(_, c)| c == '\n'),
            (_, '(' | '[' | '{' | '"' | '\'' | '`') => open.push((at, character)),
            (_, ')' | ']' | '}') => _ = open.pop(),
            _ => {}
        }
    }
    open.pop()
}
