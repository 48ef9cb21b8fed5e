//! Breaking paragraphs into lines.

use super::{checked_width, texts};
use crate::eval::{Builtin, Call};
use crate::print::text::{push_blanks, width};
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("strwrap(x, width = 0.9 * getOption(\"width\"), indent = 0, exdent = 0, prefix = \"\", simplify = TRUE, initial = prefix)", strwrap)
        .help("Breaks text between words, into lines shorter than width.")
        .example("strwrap(\"Least squares makes the squared residuals small.\", 20)"),
];

#[derive(Clone, Copy, Default)]
pub struct Paragraph {
    /// Lines are shorter than this.
    pub width: usize,
    /// Blanks before the first line, and before the others.
    pub indent: usize,
    pub exdent: usize,
}

/// R's `strwrap(text, width)`.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    Paragraph { width, ..Paragraph::default() }.lines(text)
}

impl Paragraph {
    /// An empty line in `text` starts a new paragraph, and is kept.
    pub fn lines(self, text: &str) -> Vec<String> {
        self.lines_after(text, 0, 0)
    }

    /// The lines, where a prefix takes `first` columns of the first and `others` of the rest.
    fn lines_after(self, text: &str, first: usize, others: usize) -> Vec<String> {
        let mut lines = Vec::new();
        let (mut line, mut used) = (String::new(), 0);
        let (mut previous, mut rest) = ("", text);
        loop {
            let (gap, from_word) = rest.split_at(rest.find(|c| !is_blank(c)).unwrap_or(rest.len()));
            let word;
            (word, rest) = from_word.split_at(from_word.find(is_blank).unwrap_or(from_word.len()));
            if word.is_empty() {
                lines.push(line);
                return lines;
            }
            let starts_paragraph = gap.matches('\n').count() > 1;
            let mut blanks = if gap.len() > 1 && ends_sentence(previous) { 2 } else { 1 };
            if previous.is_empty() || starts_paragraph || used + blanks + width(word) >= self.width
            {
                if !previous.is_empty() || starts_paragraph {
                    lines.push(std::mem::take(&mut line));
                }
                lines.extend(starts_paragraph.then(String::new));
                blanks =
                    if previous.is_empty() || starts_paragraph { self.indent } else { self.exdent };
                used = if lines.is_empty() { first } else { others };
            }
            push_blanks(&mut line, blanks);
            line.push_str(word);
            used += blanks + width(word);
            previous = word;
        }
    }
}

fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\n')
}

/// Two blanks after a sentence are kept.
fn ends_sentence(word: &str) -> bool {
    word.strip_suffix([')', '"', '\'']).unwrap_or(word).ends_with(['.', '?', '!'])
}

fn strwrap(call: &mut Call) -> Result<Value> {
    let x = texts(call, "x")?;
    let paragraph = Paragraph {
        width: call.given("width")?.unwrap_or(0.9 * call.style().width as f64) as usize,
        indent: checked_width(call.arg("indent")?)?,
        exdent: checked_width(call.arg("exdent")?)?,
    };
    let prefix: String = call.arg("prefix")?;
    let mut initial: Option<String> = call.given("initial")?;
    let wrapped = x.iter().map(|text| {
        let first = width(initial.as_ref().unwrap_or(&prefix));
        let lines = paragraph.lines_after(text.as_str(), first, width(&prefix));
        let prefixed = |line: String| initial.take().unwrap_or_else(|| prefix.clone()) + &line;
        lines.into_iter().map(prefixed).collect::<Vec<_>>()
    });
    Ok(if call.arg("simplify")? {
        Value::texts(wrapped.flatten())
    } else {
        Value::list(wrapped.map(Value::texts))
    })
}
