//! The text of a template: its indentation, and where its code stands.

use crate::bail;
use crate::value::Result;

pub enum Part<'a> {
    Text(&'a str),
    Code(&'a str),
}

pub struct Syntax {
    pub open: String,
    pub close: String,
    pub comment: Option<char>,
    /// Quotes and comments in code hide no delimiter.
    pub is_literal: bool,
}

impl Syntax {
    /// A doubled delimiter stands for itself.
    pub fn parts<'a>(&self, template: &'a str) -> Result<Vec<Part<'a>>> {
        if self.open.is_empty() || self.close.is_empty() {
            bail!("`.open` and `.close` can't be empty.");
        }
        let doubled = [self.open.repeat(2), self.close.repeat(2)];
        let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
        while at < template.len() {
            let rest = &template[at..];
            if let Some(pair) = doubled.iter().find(|pair| rest.starts_with(*pair)) {
                parts.push(Part::Text(&template[start..at + pair.len() / 2]));
                at += pair.len();
                start = at;
            } else if let Some(inside) = rest.strip_prefix(&self.open) {
                let code = self.code_in(inside)?;
                parts.extend([Part::Text(&template[start..at]), Part::Code(code)]);
                at += self.open.len() + code.len() + self.close.len();
                start = at;
            } else {
                at = template.ceil_char_boundary(at + 1);
            }
        }
        parts.push(Part::Text(&template[start..]));
        Ok(parts)
    }

    /// What comes before the delimiter that closes the one just opened.
    fn code_in<'a>(&self, text: &'a str) -> Result<&'a str> {
        let (mut depth, mut awaited) = (0, None);
        let mut characters = text.char_indices();
        while let Some((at, character)) = characters.next() {
            match awaited {
                Some(end) if character == end => awaited = None,
                Some(end) if character == '\\' && end != '\n' => _ = characters.next(),
                Some(_) => {}
                None if text[at..].starts_with(&self.close) => {
                    if depth == 0 {
                        return Ok(&text[..at]);
                    }
                    depth -= 1;
                }
                None if text[at..].starts_with(&self.open) => depth += 1,
                None if self.is_literal => {}
                None if "\"'`".contains(character) => awaited = Some(character),
                None if self.comment == Some(character) => awaited = Some('\n'),
                None => {}
            }
        }
        bail!("Expecting '{}'", self.close)
    }
}

/// Without a blank first or last line, the indentation that the later lines share, or the line
/// breaks that follow a backslash.
pub fn trimmed(text: &str) -> String {
    const BLANKS: [char; 2] = [' ', '\t'];
    let Some((first, rest)) = text.split_once('\n') else { return text.into() };
    let is_blank = |line: &str| line.trim_start_matches(BLANKS).is_empty();
    let indent = |line: &str| line.len() - line.trim_start_matches(BLANKS).len();
    let mut later = Vec::from_iter(rest.split('\n'));
    let closing = later.pop_if(|last| is_blank(last)).filter(|last| !last.is_empty());
    let filled = later.iter().copied().filter(|line| !is_blank(line));
    let shared = filled.chain(closing).map(indent).min().unwrap_or(0);
    let first = Some(first.trim_start_matches(BLANKS)).filter(|first| !first.is_empty());
    let later = later.into_iter().map(|line| line.get(shared..).unwrap_or(line));
    Vec::from_iter(first.into_iter().chain(later)).join("\n").replace("\\\n", "")
}
