//! Settling a table's format and its column names, from the arguments and the first lines.
//!
//! Only what the user left to its default is ever changed.

use super::cells::other_mark;
use super::faults::unclosed_quote;
use super::fields::{Field, Scanner, line_at};
use super::rows::Format;
use super::survey::{Line, SURVEYED_LINES, Survey, announced_separator, better_separator};
use crate::library::io::lines::{split_line, to_text};
use crate::value::{Result, Text, Vector};
use crate::{bail, error};

/// R counts a table's columns on this many lines.
const COUNTED_LINES: usize = 5;

/// What the user asked for.
#[derive(Clone)]
pub struct Request {
    /// Its columns are not yet counted.
    pub format: Format,
    pub has_header: bool,
    /// Whether a first line that is one field short is a header all the same.
    pub infers_header: bool,
    pub names: Option<Vec<Text>>,
    pub skip: Option<usize>,
    pub most_rows: Option<usize>,
    pub gave_separator: bool,
    pub gave_decimal: bool,
    pub gave_fill: bool,
    pub gave_missing: bool,
    pub checks_names: bool,
    pub classes: Option<Vector<Text>>,
}

#[derive(Clone)]
pub struct Layout {
    pub format: Format,
    /// The names in the header or from the user, with none for a column of row names.
    pub names: Option<Vec<Text>>,
    pub header_width: Option<usize>,
    /// Whether the first column holds row names, and has no name itself.
    pub has_row_names: bool,
    /// The column from which the first rows hold nothing at all.
    pub blank_from: Option<usize>,
    /// Where the first row starts.
    pub start: usize,
    /// The lines of the file that came after `start` and are no longer in the text.
    pub lines_dropped: usize,
    /// What was done that the arguments did not ask for.
    pub repairs: Vec<String>,
}

impl Layout {
    pub fn settle(text: &[u8], request: &Request) -> Result<Self> {
        refuse_other_formats(text)?;
        let mut layout = Self {
            format: request.format.clone(),
            names: None,
            header_width: None,
            has_row_names: false,
            blank_from: None,
            start: after_lines(text, request.skip.unwrap_or(0)),
            lines_dropped: 0,
            repairs: Vec::new(),
        };
        let most = request
            .most_rows
            .map_or(SURVEYED_LINES, |rows| rows.clamp(COUNTED_LINES, SURVEYED_LINES));
        layout.settle_separator(text, request, most);
        let dialect = layout.format.dialect.clone();
        let mut survey = Survey::new(text, layout.start, &dialect, most);
        if request.has_header
            && request.skip.is_none()
            && let remarks @ 1.. = survey.remarks()
        {
            survey.lines.drain(..remarks);
            let line = line_at(text, survey.lines[0].place.start);
            layout.repairs.push(format!("skipped what stands above the header in line {line}"));
        }
        let spelling = &mut layout.format.spelling;
        if !request.gave_decimal && survey.has_other_decimal(spelling, dialect.separator) {
            spelling.decimal = other_mark(spelling.decimal);
            layout.repairs.push(format!("used dec = \"{}\"", char::from(spelling.decimal)));
        }
        layout.settle_columns(text, request, &survey)?;
        Ok(layout)
    }

    /// The line of the file that holds `text[at]`, which is in a row.
    pub fn line(&self, text: &[u8], at: usize) -> usize {
        self.lines_dropped + line_at(text, at)
    }

    fn settle_separator(&mut self, text: &[u8], request: &Request, most: usize) {
        let (dialect, decimal) = (&mut self.format.dialect, self.format.spelling.decimal);
        // A default of read.csv2 is no reason to keep a file's commas from separating.
        let decimal = (request.gave_decimal || !request.has_header).then_some(decimal);
        let announced = announced_separator(&text[self.start..]);
        if let Some((_, length)) = announced {
            self.start += length;
            self.repairs.push("skipped the sep= line".into());
        }
        let better =
            || better_separator(text, self.start, dialect, most, request.has_header, decimal);
        if !request.gave_separator
            && let Some(separator) = announced.map(|(it, _)| it).or_else(better)
        {
            dialect.separator = Some(separator);
            self.repairs.push(format!("used sep = \"{}\"", separator.escape_ascii()));
        }
    }

    fn settle_columns(&mut self, text: &[u8], request: &Request, survey: &Survey) -> Result<()> {
        let Some(first) = survey.lines.first() else {
            let mut scanner = Scanner::new(text, &self.format.dialect);
            scanner.position = self.start;
            while !scanner.is_done() {
                scanner.record().map_err(|quote| unclosed_quote(text, quote.0, 0))?;
            }
            let Some(names) = &request.names else { bail!("no lines available in input") };
            self.format.declared = vec![None; names.len()];
            self.names = Some(names.clone());
            return Ok(());
        };
        let counted = COUNTED_LINES.min(request.most_rows.unwrap_or(usize::MAX));
        let has_header = request.has_header
            || request.infers_header
                && has_unnamed_column(&survey.lines[1..], first.fields.len(), counted);
        if has_header {
            let name = |field: &Field| {
                to_text(if field.is_quoted { &field.text } else { field.text.trim_ascii() })
            };
            self.names = Some(first.fields.iter().map(name).collect());
            self.header_width = Some(first.fields.len());
            self.start = first.place.end;
        }
        self.names = request.names.clone().or(self.names.take());
        let rows = &survey.lines[usize::from(has_header)..];
        let columns = match &self.names {
            None => rows.iter().take(counted).map(|line| line.fields.len()).max().unwrap_or(0),
            Some(names) => {
                self.has_row_names = has_unnamed_column(rows, names.len(), counted);
                names.len() + usize::from(self.has_row_names)
            }
        };
        let last_used = |line: &Line| line.fields.iter().rposition(|field| !field.is_blank());
        self.blank_from = survey.lines.iter().filter_map(last_used).max().map(|last| last + 1);
        self.format.declared = vec![None; columns];
        Ok(())
    }
}

/// Whether the first `counted` rows have one field more than there are names. A lone long row is
/// a mistake instead, and an empty last field is a separator too many.
fn has_unnamed_column(rows: &[Line], names: usize, counted: usize) -> bool {
    let longer = rows.iter().take(counted).filter(|line| line.fields.len() == names + 1).count();
    let uses_last = |line: &Line| line.fields.get(names).is_some_and(|last| !last.is_blank());
    2 * longer > rows.len().min(counted) && rows.iter().any(uses_last)
}

/// Where the text goes on after `count` lines.
pub fn after_lines(text: &[u8], count: usize) -> usize {
    let rests =
        std::iter::successors(Some(text), |rest| (!rest.is_empty()).then(|| split_line(rest).1));
    text.len() - rests.take(count.saturating_add(1)).last().map_or(0, <[u8]>::len)
}

fn refuse_other_formats(text: &[u8]) -> Result<()> {
    const INSPECTED: usize = 4096;
    let head = text[..text.len().min(INSPECTED)].trim_ascii_start();
    let hint = match head {
        _ if head.get(..14).is_some_and(|tag| tag.eq_ignore_ascii_case(b"<!doctype html")) => {
            "it is a web page; look there for the address of the raw file"
        }
        _ if !head.contains(&0) => return Ok(()),
        [b'P', b'K', ..] => "it is a zip archive or a workbook; read_excel() reads a workbook",
        [b'R', b'D', ..] => "load() reads it",
        [b'X', b'\n', ..] => "readRDS() reads it",
        _ => "it holds nul bytes; if it is UTF-16 with no mark, give fileEncoding = \"UTF-16LE\"",
    };
    Err(error!("the file is not a table of text").hint(hint))
}
