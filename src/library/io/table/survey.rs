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
    /// Whether a line of only spaces stands among them, which no program writes for a row.
    pub has_spacer: bool,
}

pub struct Line<'a> {
    pub place: Range<usize>,
    pub fields: Vec<Field<'a>>,
    follows_gap: bool,
}

/// Whether a cell is a number, with either decimal mark, or stands for one.
fn is_number(field: &Field) -> bool {
    let is_with = |&mark: &u8| Spelling::of_numbers(mark).real(&field.text).is_some();
    b".,".iter().any(is_with) || means_missing(&field.text)
}

impl Line<'_> {
    fn filled(&self) -> usize {
        self.fields.iter().filter(|field| field.is_quoted || !field.is_blank()).count()
    }

    pub fn is_all_quoted(&self) -> bool {
        self.fields.iter().all(|field| field.is_quoted)
    }

    /// Whether it starts as a comment does, or has a label such as `Course:` for its first cell.
    fn is_marked(&self) -> bool {
        let first = self.fields[0].text.trim_ascii();
        first.starts_with(b"# ") || first.ends_with(b":") && self.filled() <= 2
    }

    /// Whether no name is blank between the first column and the last that has one.
    fn has_every_name(&self) -> bool {
        !self.fields.iter().skip(1).rev().skip_while(|field| field.is_blank()).any(Field::is_blank)
    }

    fn numbers(&self) -> impl Iterator<Item = &Field<'_>> {
        self.fields.iter().filter(|field| is_number(field))
    }

    /// Whether this could be a title or a remark above a table of `columns` columns.
    fn is_remark(&self, columns: usize) -> bool {
        let (filled, first) = (self.filled(), self.fields[0].text.trim_ascii());
        let is_header_with_corner = first.is_empty() && filled + 1 == columns;
        let is_sparse = filled <= 2 || 2 * filled <= columns || self.fields.len() + 1 < columns;
        self.is_marked() || filled < columns && is_sparse && !is_header_with_corner
    }
}

impl<'a> Survey<'a> {
    pub fn new(text: &'a [u8], start: usize, dialect: &'a Dialect, most: usize) -> Self {
        let mut scanner = Scanner::new(text, dialect);
        scanner.position = start;
        let (mut follows_gap, mut has_spacer) = (false, false);
        let lines = scanner.records().filter_map(|(place, fields)| {
            let line = Line { place, fields, follows_gap };
            follows_gap = is_empty_row(&line.fields);
            has_spacer |= follows_gap && line.fields.len() == 1;
            (!follows_gap).then_some(line)
        });
        let is_early =
            |(i, line): &(usize, Line)| *i < LEAST_LINES || line.place.end - start < MOST_BYTES;
        let early = lines.take(most).enumerate().take_while(is_early);
        let lines = early.map(|(_, line)| line).collect();
        Self { lines, has_spacer }
    }

    /// Whether the lines make a table of several columns, with or without a name for the first.
    fn is_regular(&self) -> bool {
        let [first, rows @ ..] = &self.lines[..] else { return false };
        let all_have = |width| rows.iter().all(|row| row.fields.len() == width);
        first.fields.len() > 1 && (all_have(first.fields.len()) || all_have(first.fields.len() + 1))
    }

    /// The commonest number of fields, and how many lines have it.
    fn usual_width(&self) -> (usize, usize) {
        let mut widths: Vec<usize> = self.lines.iter().map(|line| line.fields.len()).collect();
        widths.sort_unstable();
        let longest_run = widths.chunk_by(PartialEq::eq).max_by_key(|run| run.len());
        longest_run.map_or((0, 0), |run| (run[0], run.len()))
    }

    /// The cells that may be numbers: those that are neither blank nor in quotes.
    fn cells(&self) -> impl Iterator<Item = &Field<'a>> {
        let fields = self.lines.iter().flat_map(|line| &line.fields);
        fields.filter(|field| !field.is_blank() && !field.is_quoted)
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

    /// How many lines stand above the header. The first line is the header if it can be one, so
    /// these are set apart by an empty row, or are too narrow to name the columns.
    pub fn remarks(&self) -> usize {
        let Some(count) = self.likely_header() else { return 0 };
        let first = &self.lines[0];
        let last = &self.lines[count - 1];
        let header = &self.lines[count];
        let is_double_spaced = self.lines[count + 1..].iter().all(|line| line.follows_gap);
        let has_gap = header.follows_gap && (!is_double_spaced || self.lines.len() == count + 1);
        let fits_rows = (0..=1).any(|unnamed| first.fields.len() + unnamed == header.fields.len());
        let has_digit = |field: &Field| field.text.iter().any(u8::is_ascii_digit);
        let is_names = first.filled() > 1 && !first.fields.iter().any(has_digit);
        let is_comment = first.fields[0].text.starts_with(b"# ") && !first.fields[0].is_quoted;
        let is_apart = match fits_rows {
            true => has_gap && (count > 1 || !is_names) || is_comment && first.filled() == 1,
            false => has_gap || last.filled() == 1 || last.is_marked(),
        };
        if is_apart { count } else { 0 }
    }

    /// A line that looks more like the header than the sparse ones before it.
    pub fn likely_header(&self) -> Option<usize> {
        let (width, _) = self.usual_width();
        let of_table = self.lines.iter().filter(|line| line.fields.len() == width);
        let columns = of_table.map(Line::filled).max()?;
        let count = self.lines.iter().position(|line| !line.is_remark(columns));
        let count = count.filter(|&count| count > 0)?;
        let (header, body) = (&self.lines[count], &self.lines[count + 1..]);
        let is_year =
            |field: &Field| integer(&field.text).is_some_and(|year| (1800..2200).contains(&year));
        let has_words_over_numbers = header.numbers().next().is_none()
            && body.iter().flat_map(Line::numbers).any(|number| !means_missing(&number.text));
        let is_set_apart = header.follows_gap || columns > 2 && self.lines[count - 1].filled() == 1;
        let could_be_names = !is_number(&header.fields[0]) && header.numbers().all(is_year);
        (header.has_every_name() && (has_words_over_numbers || is_set_apart && could_be_names))
            .then_some(count)
    }

    /// Whether this is one named column of numbers, which commas would cut in two.
    pub fn is_lone_column_with_commas(&self, text: &[u8]) -> bool {
        let [header, rows @ ..] = &self.lines[..] else { return false };
        let is_number = |row: &Line| {
            let whole = &text[row.place.clone()];
            means_missing(whole) || Spelling::of_numbers(b',').real(whole).is_some()
        };
        header.fields.len() == 1
            && rows.iter().all(is_number)
            && rows.iter().any(|row| row.fields.len() > 1)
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
        let is_customary =
            matches!((separator, other.decimal), (Some(b';'), b',') | (Some(b','), b'.'));
        !with_other.is_empty()
            && marked(spelling).is_empty()
            && (with_other.contains(&true) || is_customary)
    }
}

/// The separator that a first line such as `sep=;` names, and where the next line starts.
pub fn announced_separator(text: &[u8]) -> Option<(u8, usize)> {
    let (line, rest) = split_line(text);
    let separator = match *line {
        [b's', b'e', b'p', b'=', separator] => separator,
        // In quotes it could be the name of a lone column.
        [b'"', b's', b'e', b'p', b'=', separator, b'"']
            if split_line(rest).0.contains(&separator) =>
        {
            separator
        }
        _ => return None,
    };
    Some((separator, text.len() - rest.len()))
}

/// A separator that suits a text better than the usual one.
pub enum Separator {
    Evident(u8),
    /// The usual one makes a sound table too.
    Possible(u8),
}

/// The separator is never `decimal`.
pub fn better_separator(
    text: &[u8],
    start: usize,
    usual: &Dialect,
    most: usize,
    has_header: bool,
    decimal: Option<u8>,
) -> Option<Separator> {
    let as_usual = Survey::new(text, start, usual, most);
    let end = as_usual.lines.last().map_or(text.len(), |line| line.place.end);
    let is_candidate = |&separator: &u8| {
        ![usual.separator, decimal].contains(&Some(separator))
            && text[start..end].contains(&separator)
    };
    b"\t;,|".iter().copied().filter(is_candidate).find_map(|separator| {
        let dialect = Dialect { separator: Some(separator), ..usual.clone() };
        let other = Survey::new(text, start, &dialect, most);
        if !other.improves_on(&as_usual, has_header) {
            return None;
        }
        // A comma in a name and commas in numbers can make a table by chance.
        let is_by_chance = has_header
            && usual.separator == Some(b',')
            && other.is_regular()
            && other.usual_width().0 > as_usual.lines.first()?.fields.len();
        // With no names to go by, bars are as likely to be part of a cell.
        let is_open = as_usual.is_regular() && !is_by_chance || separator == b'|' && !has_header;
        Some(if is_open { Separator::Possible(separator) } else { Separator::Evident(separator) })
    })
}
