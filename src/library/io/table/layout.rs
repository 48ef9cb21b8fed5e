//! Settling a table's format and its column names, from the arguments and the first lines.
//!
//! Only what the user left to its default is ever changed, and nothing in a table that R's own
//! writers could have written.

use super::cells::other_mark;
use super::faults::unclosed_quote;
use super::fields::{Field, Scanner, line_at};
use super::rows::{EmptyRows, Format};
use super::survey::{
    Line, SURVEYED_LINES, Separator, Survey, announced_separator, better_separator,
};
use crate::library::io::lines::{split_line, to_text};
use crate::value::{Result, Text, Vector};
use crate::{bail, error};

/// R counts a table's columns on this many lines.
const COUNTED_LINES: usize = 5;
/// So many bytes tell text from other formats.
const INSPECTED: usize = 4096;
/// It makes each line one field.
const NO_SEPARATOR: u8 = b'\n';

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
    /// How many separators end the header.
    pub unnamed_at_end: usize,
    /// Whether the first column holds row names, and has no name itself.
    pub has_row_names: bool,
    /// Whether the cells are taken as they stand. So they are if the arguments fit the file and
    /// it has names in quotes, or none: that is how R writes, with any word for a missing value.
    pub is_verbatim: bool,
    /// Where the first row starts.
    pub start: usize,
    /// The lines of the file that came after `start` and are no longer in the text.
    pub lines_dropped: usize,
    /// What was done that the arguments did not ask for.
    pub repairs: Vec<String>,
    /// Other ways in which the first lines could be meant.
    pub doubts: Vec<String>,
}

impl Layout {
    pub fn settle(text: &[u8], request: &Request) -> Result<Self> {
        refuse_other_formats(text)?;
        let mut layout = Self {
            format: request.format.clone(),
            names: None,
            header_width: None,
            unnamed_at_end: 0,
            has_row_names: false,
            is_verbatim: false,
            start: after_lines(text, request.skip.unwrap_or(0)),
            lines_dropped: 0,
            repairs: Vec::new(),
            doubts: Vec::new(),
        };
        let most = request
            .most_rows
            .map_or(SURVEYED_LINES, |rows| rows.clamp(COUNTED_LINES, SURVEYED_LINES));
        layout.settle_separator(text, request, most);
        let dialect = layout.format.dialect.clone();
        let mut survey = Survey::new(text, layout.start, &dialect, most);
        let has_title =
            request.has_header && request.skip.is_none() && layout.skip_title(text, &mut survey);
        let has_bare_names =
            survey.lines.first().is_some_and(|first| !first.is_all_quoted()) && request.has_header;
        layout.is_verbatim = layout.repairs.is_empty() && !has_bare_names;
        // Elsewhere 1,2 may be a list.
        let may_have_other_mark = match dialect.separator {
            Some(b';') => true,
            Some(NO_SEPARATOR) => false,
            separator => separator != request.format.dialect.separator,
        };
        let spelling = &mut layout.format.spelling;
        if !request.gave_decimal
            && !layout.is_verbatim
            && may_have_other_mark
            && survey.has_other_decimal(spelling, dialect.separator)
        {
            spelling.decimal = other_mark(spelling.decimal);
            layout.repairs.push(format!("used dec = \"{}\"", char::from(spelling.decimal)));
        }
        layout.settle_columns(text, request, &survey)?;
        let format = &mut layout.format;
        let is_laid_out = has_title || survey.has_spacer && format.declared.len() > 1;
        if is_laid_out && format.empty_rows == EmptyRows::Separated {
            format.empty_rows = EmptyRows::None;
        }
        Ok(layout)
    }

    /// Takes any lines above the header out of the survey, and says whether there were some.
    fn skip_title(&mut self, text: &[u8], survey: &mut Survey) -> bool {
        let Some(header) = survey.likely_header() else { return false };
        let line = line_at(text, survey.lines[header].place.start);
        if survey.remarks() == 0 {
            if !survey.lines[0].is_all_quoted() {
                let skip = line - 1;
                self.doubts.push(format!("if the names are in line {line}, give skip = {skip}"));
            }
            return false;
        }
        survey.lines.drain(..header);
        self.repairs.push(format!("skipped what stands above the header in line {line}"));
        true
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
        if request.gave_separator {
            return;
        }
        let (start, has_header) = (self.start, request.has_header);
        let better = announced
            .map(|(separator, _)| Separator::Evident(separator))
            .or_else(|| better_separator(text, start, dialect, most, has_header, decimal));
        match better {
            Some(Separator::Evident(separator)) => {
                dialect.separator = Some(separator);
                self.repairs.push(format!("used sep = \"{}\"", separator.escape_ascii()));
            }
            Some(Separator::Possible(separator)) => {
                let mark = separator.escape_ascii();
                self.doubts
                    .push(format!("if ‘{mark}’ separates the columns, give sep = \"{mark}\""));
            }
            None if has_header
                && dialect.separator == Some(b',')
                && Survey::new(text, start, dialect, most).is_lone_column_with_commas(text) =>
            {
                dialect.separator = Some(NO_SEPARATOR);
                self.repairs.push("kept the commas in the one column, which is text".into());
            }
            None => {}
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
            let is_unnamed = |field: &&Field| field.is_blank() && !field.is_quoted;
            self.unnamed_at_end = first.fields.iter().rev().take_while(is_unnamed).count();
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
        self.format.declared = vec![None; columns];
        Ok(())
    }
}

/// Whether the first `counted` rows have one field more than there are names. A lone long row is
/// a mistake instead, and an empty last field is a separator too many unless the first is in quotes.
fn has_unnamed_column(rows: &[Line], names: usize, counted: usize) -> bool {
    let longer = rows.iter().take(counted).filter(|line| line.fields.len() == names + 1).count();
    let uses_last = |line: &Line| line.fields.get(names).is_some_and(|last| !last.is_blank());
    let is_named = |line: &Line| line.fields[0].is_quoted;
    2 * longer > rows.len().min(counted)
        && (rows.iter().any(uses_last) || rows.iter().all(is_named))
}

/// Where the text goes on after `count` lines.
pub fn after_lines(text: &[u8], count: usize) -> usize {
    let rests =
        std::iter::successors(Some(text), |rest| (!rest.is_empty()).then(|| split_line(rest).1));
    text.len() - rests.take(count.saturating_add(1)).last().map_or(0, <[u8]>::len)
}

/// Whether `text` is text with stray nul bytes, and not UTF-16 or some other format.
pub fn has_stray_nuls(text: &[u8]) -> bool {
    let head = &text[..text.len().min(INSPECTED)];
    let nuls = memchr::memchr_iter(0, head).count();
    (1..head.len().div_ceil(4)).contains(&nuls) && !head.iter().any(|byte| (1..8).contains(byte))
}

pub fn refuse_other_formats(text: &[u8]) -> Result<()> {
    let head = text[..text.len().min(INSPECTED)].trim_ascii_start();
    let hint = match head {
        _ if head.get(..14).is_some_and(|tag| tag.eq_ignore_ascii_case(b"<!doctype html")) => {
            "it is a web page; look there for the address of the raw file"
        }
        _ if !head.contains(&0) => return Ok(()),
        [b'P', b'K', ..] => "it is a zip archive or a workbook; read_excel() reads a workbook",
        [b'R', b'D', ..] => "load() reads it",
        [b'X', b'\n', ..] => "readRDS() reads it",
        _ if has_stray_nuls(text) => "it holds stray nul bytes, which read.csv() passes over",
        _ => "it holds nul bytes; if it is UTF-16 with no mark, give fileEncoding = \"UTF-16LE\"",
    };
    Err(error!("the file is not a table of text").hint(hint))
}
