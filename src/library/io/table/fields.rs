//! Cutting text into lines and fields.

use super::cells::SPREADSHEET_ERRORS;
use crate::library::io::lines::split_line;
use std::borrow::Cow;

/// How a file marks off its fields.
#[derive(Clone)]
pub struct Dialect {
    /// `None` for any run of spaces and tabs.
    pub separator: Option<u8>,
    pub quotes: Vec<u8>,
    pub comment: Option<u8>,
    /// Whether `#DIV/0!`, `run#1` and their kin are cells, though they hold the mark of a comment.
    pub spares_cells: bool,
    pub strips_blanks: bool,
}

#[derive(Default)]
pub struct Field<'a> {
    pub text: Cow<'a, [u8]>,
    pub is_quoted: bool,
}

impl Field<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.trim_ascii().is_empty()
    }
}

/// Whether a row holds nothing but separators and spaces.
pub fn is_empty_row(fields: &[Field]) -> bool {
    fields.iter().all(|field| field.is_blank() && !field.is_quoted)
}

/// Where a quote that never closes was opened.
pub struct UnclosedQuote(pub usize);

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Plain,
    Quote,
    Comment,
    Separator,
    LineEnd,
}

pub struct Scanner<'a> {
    text: &'a [u8],
    pub position: usize,
    dialect: &'a Dialect,
    roles: [Role; 256],
    /// Where a comment first began that may have been part of a cell.
    pub doubtful_comment: Option<usize>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8], dialect: &'a Dialect) -> Self {
        let mut roles = [Role::Plain; 256];
        let mut assign = |bytes: &[u8], role| {
            bytes.iter().for_each(|&byte| roles[usize::from(byte)] = role);
        };
        assign(&dialect.quotes, Role::Quote);
        assign(dialect.comment.as_slice(), Role::Comment);
        assign(dialect.separator.as_ref().map_or(b" \t", std::slice::from_ref), Role::Separator);
        assign(b"\r\n", Role::LineEnd);
        Self { text, position: 0, dialect, roles, doubtful_comment: None }
    }

    pub fn is_done(&self) -> bool {
        self.position >= self.text.len()
    }

    #[inline]
    fn role_at(&self, position: usize) -> Role {
        self.text.get(position).map_or(Role::LineEnd, |&byte| self.roles[usize::from(byte)])
    }

    fn is_comment_at(&self, position: usize) -> bool {
        self.role_at(position) == Role::Comment
            && !(self.dialect.spares_cells && self.is_in_cell(position))
    }

    fn is_blank(&self, byte: u8) -> bool {
        b" \t".contains(&byte) && self.dialect.separator != Some(byte)
    }

    /// Whether the mark of a comment at `position` is plainly part of a cell.
    fn is_in_cell(&self, position: usize) -> bool {
        let (before, from_mark) = self.text.split_at(position);
        let is_separator = |byte| self.dialect.separator == Some(byte);
        let is_in_word = match (before, from_mark) {
            (&[.., last], &[_, next, ..]) => {
                (last.is_ascii_alphabetic() || !last.is_ascii() || is_separator(last))
                    && (next.is_ascii_digit() || is_separator(next))
            }
            _ => false,
        };
        is_in_word || SPREADSHEET_ERRORS.iter().any(|cell| from_mark.starts_with(cell.as_bytes()))
    }

    /// Whether the comment here follows a cell and is not set off from it.
    fn is_doubtful_comment(&self) -> bool {
        let (before, from_mark) = self.text.split_at(self.position);
        let last_filled = before.iter().rfind(|&&byte| !self.is_blank(byte));
        let follows_cell = last_filled.is_some_and(|byte| !b"\r\n".contains(byte));
        let touches_cell = before.last().is_some_and(|&byte| !self.is_blank(byte));
        let touches_text = from_mark.get(1).is_some_and(|&byte| !self.is_blank(byte));
        follows_cell && (touches_cell || touches_text && self.dialect.separator.is_some())
    }

    #[inline]
    fn ends_field(&self, position: usize) -> bool {
        match self.role_at(position) {
            Role::Separator | Role::LineEnd => true,
            Role::Comment => self.is_comment_at(position),
            _ => false,
        }
    }

    /// The first position from here that does not hold a blank, other than a separating one.
    fn past_blanks(&self) -> usize {
        let is_blank = |byte: &&u8| self.is_blank(**byte);
        self.position + self.text[self.position..].iter().take_while(is_blank).count()
    }

    fn skip_line(&mut self) {
        self.position = self.text.len() - split_line(&self.text[self.position..]).1.len();
    }

    /// Moves past the line if only a comment, or nothing, is left of it.
    #[inline]
    pub fn finish_line(&mut self) -> bool {
        if self.text.get(self.position) == Some(&b'\n') {
            self.position += 1;
            return true;
        }
        if self.dialect.separator.is_none() {
            self.position = self.past_blanks();
        }
        let is_comment = self.is_comment_at(self.position);
        if is_comment && self.dialect.spares_cells && self.is_doubtful_comment() {
            self.doubtful_comment.get_or_insert(self.position);
        }
        let is_over = is_comment || self.role_at(self.position) == Role::LineEnd;
        if is_over {
            self.skip_line();
        }
        is_over
    }

    /// After a field: moves to the line's next one or, if there is none, to the next line.
    #[inline]
    pub fn advance(&mut self) -> bool {
        if self.dialect.separator.is_some() && self.role_at(self.position) == Role::Separator {
            self.position += 1;
            return true;
        }
        !self.finish_line()
    }

    /// The next field, if `prefix` reads the whole of it. This spares numbers a second look.
    #[inline(always)]
    pub fn whole<T>(&mut self, prefix: impl Fn(&[u8]) -> Option<(T, usize)>) -> Option<T> {
        let (value, length) = prefix(&self.text[self.position..])?;
        let end = self.position + length;
        matches!(self.role_at(end), Role::Separator | Role::LineEnd).then(|| {
            self.position = end;
            value
        })
    }

    #[inline]
    pub fn field(&mut self) -> Result<Field<'a>, UnclosedQuote> {
        let (start, is_quoted) = (self.position, self.role_at(self.position) == Role::Quote);
        let from = start + usize::from(is_quoted);
        let rest = &self.text[from..];
        let length = match is_quoted {
            true => memchr::memchr3(self.text[start], b'\\', b'\r', rest),
            false => rest.iter().position(|&byte| self.roles[usize::from(byte)] != Role::Plain),
        };
        let to = from + length.unwrap_or(rest.len());
        let end = to + usize::from(is_quoted);
        if is_quoted && self.text.get(to) != self.text.get(start) || !self.ends_field(end) {
            return self.intricate_field();
        }
        self.position = end;
        let text = &self.text[from..to];
        let strips = self.dialect.strips_blanks && !is_quoted;
        Ok(Field { text: if strips { text.trim_ascii() } else { text }.into(), is_quoted })
    }

    /// A field with escapes, or with quotes that do not just surround it.
    fn intricate_field(&mut self) -> Result<Field<'a>, UnclosedQuote> {
        let (opening, mut text) = (self.past_blanks(), Vec::new());
        let (is_quoted, is_spaced) =
            (self.role_at(opening) == Role::Quote, self.dialect.separator.is_none());
        if self.dialect.strips_blanks {
            self.position = opening;
        }
        let mut quoted_length = 0;
        while !self.ends_field(self.position) {
            if self.position == opening && is_quoted || !is_spaced && self.opens_inner_quote() {
                self.quoted(&mut text)?;
                quoted_length = text.len();
                if is_spaced {
                    break;
                }
            } else {
                text.push(self.text[self.position]);
                self.position += 1;
            }
        }
        if self.dialect.strips_blanks {
            text.truncate(text.trim_ascii_end().len().max(quoted_length));
        }
        Ok(Field { text: text.into(), is_quoted })
    }

    /// Inside a field, a quote with no partner in that field is an inch mark or an apostrophe.
    fn opens_inner_quote(&self) -> bool {
        self.role_at(self.position) == Role::Quote
            && (self.position + 1..)
                .take_while(|&later| !self.ends_field(later))
                .any(|later| self.text[later] == self.text[self.position])
    }

    /// Adds what stands between the quote here and its partner.
    fn quoted(&mut self, text: &mut Vec<u8>) -> Result<(), UnclosedQuote> {
        let (opening, quote) = (self.position, self.text[self.position]);
        let is_spaced = self.dialect.separator.is_none();
        let (mut uses_backslashes, mut spans_lines) = (is_spaced, false);
        self.position += 1;
        loop {
            let (kept, length): (&[u8], _) = match self.text[self.position..] {
                [] => return Err(UnclosedQuote(opening)),
                [b'\\', b'\\', ..] if is_spaced => (b"\\\\", 2),
                // `write.table` escapes a quote so. Before a separator it is a path's last letter.
                [b'\\', next, ..] if next == quote && (uses_backslashes || self.goes_on(quote)) => {
                    uses_backslashes = true;
                    (&[quote], 2)
                }
                [first, next, ..] if first == quote && next == quote && !is_spaced => (&[quote], 2),
                [first, ..] if first == quote => break,
                [b'\r', b'\n', ..] => (b"\n", 2),
                [b'\r', ..] => (b"\n", 1),
                _ => (&self.text[self.position..=self.position], 1),
            };
            spans_lines |= kept == b"\n";
            text.extend(kept);
            self.position += length;
        }
        self.position += 1;
        // A quote lines later that ends no field opens another one, and is no partner to this.
        if spans_lines && !self.ends_field(self.position) && !self.ends_field(self.past_blanks()) {
            return Err(UnclosedQuote(opening));
        }
        Ok(())
    }

    /// Whether plain text follows the backslash and quote here.
    fn goes_on(&self, quote: u8) -> bool {
        !self.ends_field(self.position + 2) && self.text[self.position + 2] != quote
    }

    /// The fields of the line that starts here. An empty line has none.
    pub fn record(&mut self) -> Result<Vec<Field<'a>>, UnclosedQuote> {
        self.fields(usize::MAX)
    }

    /// Like [`Self::record`], but it stops within the line after `most` fields.
    pub fn fields(&mut self, most: usize) -> Result<Vec<Field<'a>>, UnclosedQuote> {
        let mut fields = Vec::new();
        let mut has_more = !self.finish_line();
        while has_more && fields.len() < most {
            fields.push(self.field()?);
            has_more = self.advance();
        }
        Ok(fields)
    }

    /// Each record with where it starts and ends, up to any unclosed quote.
    pub fn records(mut self) -> impl Iterator<Item = (std::ops::Range<usize>, Vec<Field<'a>>)> {
        std::iter::from_fn(move || {
            let start = (!self.is_done()).then_some(self.position)?;
            self.record().ok().map(|fields| (start..self.position, fields))
        })
    }
}

/// How many line ends `text` holds.
pub fn count_line_ends(text: &[u8]) -> usize {
    let returns = memchr::memchr_iter(b'\r', text).filter(|&at| text.get(at + 1) != Some(&b'\n'));
    memchr::memchr_iter(b'\n', text).count() + returns.count()
}

/// The number of the line that holds `position`, counted from 1.
pub fn line_at(text: &[u8], position: usize) -> usize {
    1 + count_line_ends(&text[..position])
}
