//! Breaking paragraphs into lines.

use super::text::{push_blanks, width};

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
    pub fn lines_after(self, text: &str, first: usize, others: usize) -> Vec<String> {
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
