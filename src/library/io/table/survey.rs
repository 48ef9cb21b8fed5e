//! What the first lines of a file say about how it was saved: its separator, its decimal mark,
//! and where its header is.

use super::cells::{Spelling, could_be_grouped, integer, means_missing, other_mark};
use super::fields::{Dialect, Field, Scanner, is_empty_row};
use crate::library::io::lines::split_line;
use std::ops::Range;

pub const SURVEYED_LINES: usize = 50;
/// Of very long lines, only a few are surveyed.
const MOST_BYTES: usize = 1 << 18;
const LEAST_LINES: usize = 8;

/// The first lines that hold something, as one dialect reads them.
pub struct Survey<'a> {
    pub lines: Vec<Line<'a>>,
}

pub struct Line<'a> {
    pub place: Range<usize>,
    pub fields: Vec<Field<'a>>,
    follows_gap: bool,
}

/// Whether a cell is a number, with either decimal mark, or stands for one.
fn is_number(field: &Field) -> bool {
    let plain = |decimal| Spelling { decimal, missing: Vec::new(), tries_logical: false };
    b".,".iter().any(|&mark| plain(mark).real(&field.text).is_some()) || means_missing(&field.text)
}

impl Line<'_> {
    fn filled(&self) -> usize {
        self.fields.iter().filter(|field| !field.is_blank()).count()
    }

    fn numbers(&self) -> impl Iterator<Item = &Field<'_>> {
        self.fields.iter().filter(|field| is_number(field))
    }

    /// Whether this could be a title or a remark above a table of `columns` columns.
    fn is_remark(&self, columns: usize) -> bool {
        let (filled, first) = (self.filled(), self.fields[0].text.trim_ascii());
        let is_header_with_corner = first.is_empty() && filled + 1 == columns;
        let is_sparse = filled <= 2 || 2 * filled <= columns || self.fields.len() + 1 < columns;
        first.starts_with(b"# ")
            || first.ends_with(b":") && filled <= 2
            || filled < columns && is_sparse && !is_header_with_corner
    }
}

impl<'a> Survey<'a> {
    pub fn new(text: &'a [u8], start: usize, dialect: &'a Dialect, most: usize) -> Self {
        let mut scanner = Scanner::new(text, dialect);
        scanner.position = start;
        let mut follows_gap = false;
        let lines = scanner.records().filter_map(|(place, fields)| {
            let follows_gap = std::mem::replace(&mut follows_gap, is_empty_row(&fields));
            (!is_empty_row(&fields)).then_some(Line { place, fields, follows_gap })
        });
        let is_early =
            |(i, line): &(usize, Line)| *i < LEAST_LINES || line.place.end - start < MOST_BYTES;
        Self {
            lines: lines
                .take(most)
                .enumerate()
                .take_while(is_early)
                .map(|(_, line)| line)
                .collect(),
        }
    }

    /// The commonest number of fields, and how many lines have it.
    fn usual_width(&self) -> (usize, usize) {
        let mut widths: Vec<usize> = self.lines.iter().map(|line| line.fields.len()).collect();
        widths.sort_unstable();
        let longest_run = widths.chunk_by(PartialEq::eq).max_by_key(|run| run.len());
        longest_run.map_or((0, 0), |run| (run[0], run.len()))
    }

    fn cells(&self) -> impl Iterator<Item = &Field<'a>> {
        self.lines.iter().flat_map(|line| &line.fields).filter(|field| !field.is_blank())
    }

    fn share_of_numbers(&self) -> f64 {
        self.cells().filter(|field| is_number(field)).count() as f64
            / self.cells().count().max(1) as f64
    }

    /// Whether this reading of the lines makes a better table than `usual`, the default one.
    fn improves_on(&self, usual: &Self, has_header: bool) -> bool {
        let ((width, regular), (usual_width, usual_regular)) =
            (self.usual_width(), usual.usual_width());
        let header = &self.lines[if has_header { self.remarks() } else { 0 }..];
        if width < 2 || has_header && header[0].fields.len() < (width - 1).max(2) {
            return false;
        }
        if usual_width < 2 {
            return regular == self.lines.len() || has_header && 2 * regular > header.len();
        }
        // A header that leaves row names unnamed is as regular as any.
        let is_one_short = usual.lines[0].fields.len() + 1 == usual_width;
        let usual_regular = usual_regular + usize::from(is_one_short);
        let (numbers, usual_numbers) = (self.share_of_numbers(), usual.share_of_numbers());
        regular > usual_regular && numbers >= usual_numbers
            || regular >= usual_regular && numbers > usual_numbers
    }

    /// How many lines stand above the header.
    pub fn remarks(&self) -> usize {
        let (width, _) = self.usual_width();
        let of_table = self.lines.iter().filter(|line| line.fields.len() == width);
        let columns = of_table.map(Line::filled).max().unwrap_or(0);
        let Some(count @ 1..) = self.lines.iter().position(|line| !line.is_remark(columns)) else {
            return 0;
        };
        let (header, body) = (&self.lines[count], &self.lines[count + 1..]);
        let is_year =
            |field: &Field| integer(&field.text).is_some_and(|year| (1800..2200).contains(&year));
        let has_words_over_numbers = header.numbers().next().is_none()
            && body.iter().flat_map(Line::numbers).any(|number| !means_missing(&number.text));
        let is_set_apart = header.follows_gap || columns > 2 && self.lines[count - 1].filled() == 1;
        let could_be_names = !is_number(&header.fields[0]) && header.numbers().all(is_year);
        if has_words_over_numbers || is_set_apart && could_be_names { count } else { 0 }
    }

    /// Whether the numbers use the other decimal mark than `spelling` does.
    pub fn has_other_decimal(&self, spelling: &Spelling, separator: Option<u8>) -> bool {
        let other = Spelling { decimal: other_mark(spelling.decimal), ..spelling.clone() };
        // For each number with the mark, whether that could not be setting off thousands.
        let marked = |spelling: &Spelling| -> Vec<bool> {
            let cells = self.cells().map(|field| &field.text);
            let numbers = cells
                .filter(|cell| cell.contains(&spelling.decimal) && spelling.real(cell).is_some());
            numbers.map(|cell| !could_be_grouped(cell, spelling.decimal)).collect()
        };
        let with_other = marked(&other);
        if with_other.is_empty() {
            return false;
        }
        let with_own = marked(spelling);
        let is_customary =
            matches!((separator, other.decimal), (Some(b';'), b',') | (Some(b','), b'.'));
        !with_own.contains(&true)
            && (with_other.contains(&true) || is_customary && with_own.is_empty())
    }
}

/// The separator that a first line such as `sep=;` names, and where the next line starts.
pub fn announced_separator(text: &[u8]) -> Option<(u8, usize)> {
    let (line, rest) = split_line(text);
    match line.strip_prefix(b"\"").unwrap_or(line) {
        [b's', b'e', b'p', b'=', separator] | [b's', b'e', b'p', b'=', separator, b'"'] => {
            Some((*separator, text.len() - rest.len()))
        }
        _ => None,
    }
}

/// The separator that suits the text better than that of `usual`, if any does. It is not
/// `decimal`.
pub fn better_separator(
    text: &[u8],
    start: usize,
    usual: &Dialect,
    most: usize,
    has_header: bool,
    decimal: Option<u8>,
) -> Option<u8> {
    let as_usual = Survey::new(text, start, usual, most);
    let end = as_usual.lines.last().map_or(text.len(), |line| line.place.end);
    let is_candidate = |&separator: &u8| {
        ![usual.separator, decimal].contains(&Some(separator))
            && text[start..end].contains(&separator)
    };
    b"\t;,|".iter().copied().filter(is_candidate).find(|&separator| {
        let dialect = Dialect { separator: Some(separator), ..usual.clone() };
        Survey::new(text, start, &dialect, most).improves_on(&as_usual, has_header)
    })
}
