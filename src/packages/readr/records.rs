//! A file's text, and its rows as columns that are numbers or still text.

use super::locale::Locale;
use super::problems::Problem;
use crate::eval::{Call, component};
use crate::library::io::expanded;
use crate::library::io::input::{Extent, Input};
use crate::library::io::lines::to_text;
use crate::library::io::notes::note;
use crate::library::io::table::{
    Dialect, EmptyRows, Fault, Field, Format, Scanner, Spelling, UnclosedQuote, unclosed_quote,
};
use crate::system::interrupt::{self, Interrupted};
use crate::value::{Kind, Result, Text, Value, Vector};
use crate::{args, bail};

/// The sources that the argument `file` names: paths, a connection, or the text itself.
pub fn sources(call: &mut Call) -> Result<Vec<Value>> {
    let file = call.value("file")?;
    Ok(match file.elements::<Text>() {
        Some(paths) if !is_literal(&file) => paths.iter().cloned().map(Value::from).collect(),
        _ => vec![file],
    })
}

pub fn is_literal(source: &Value) -> bool {
    let texts = source.elements::<Text>().unwrap_or_default();
    !texts.is_empty() && source.inherits("AsIs")
        || texts.iter().any(|it| it.as_str().contains('\n'))
}

pub fn open(call: &mut Call, source: &Value, locale: &Locale, extent: Extent) -> Result<Input> {
    if is_literal(source) {
        let lines =
            Vec::from_iter(source.elements::<Text>().into_iter().flatten().map(Text::as_str));
        return Ok(Input::new(lines.join("\n").into_bytes()));
    }
    if source.as_str().is_some_and(|path| path.to_lowercase().ends_with(".zip")) {
        let unpacked = first_in_archive(call, source)?;
        return Input::open_part(call, &unpacked, locale.encoding.as_deref(), extent);
    }
    let opened = Input::open_part(call, source, locale.encoding.as_deref(), extent);
    match source.as_str() {
        Some(path) if !path.contains("://") && !expanded(path).exists() => {
            opened.map_err(|error| {
                error.edit(|failure| failure.message = format!("'{path}' does not exist."))
            })
        }
        _ => opened,
    }
}

/// The path of a zip archive's first file, unpacked among the temporary ones.
fn first_in_archive(call: &mut Call, archive: &Value) -> Result<Value> {
    let listing = call.invoke("unzip", args![archive, "list" => true])?;
    let names: Vector<Text> = component(&listing, "Name")?;
    // A Mac adds a file of its own for each of the user's.
    let is_data = |name: &&str| !name.ends_with('/') && !name.starts_with("__MACOSX/");
    let files = Vec::from_iter(names.iter().map(Text::as_str).filter(is_data));
    let Some(&first) = files.first() else { bail!("the zip archive holds no file") };
    if files.len() > 1 {
        note(call, &format!("Multiple files in zip: reading {first:?}"))?;
    }
    let folder = call.invoke("tempfile", args![])?;
    call.invoke("unzip", args![archive, first, "exdir" => folder])
}

/// The argument `n_max`, unless it sets no limit.
pub fn most_rows(call: &mut Call) -> Result<Option<usize>> {
    Ok(Some(call.arg::<f64>("n_max")?)
        .filter(|most| (0.0..1e15).contains(most))
        .map(|most| most as usize))
}

/// The rows of a file, from `start` on.
pub struct Records<'a> {
    pub text: &'a [u8],
    pub start: usize,
    pub dialect: &'a Dialect,
    pub skips_empty_rows: bool,
}

pub struct Columns {
    pub columns: Vec<Value>,
    pub rows: usize,
    pub problems: Vec<Problem>,
}

impl<'a> Records<'a> {
    /// The next row, past any comments.
    pub fn next_row(&mut self) -> Result<Option<Vec<Field<'a>>>> {
        let mut scanner = Scanner::new(self.text, self.dialect);
        scanner.position = self.start;
        let row = self.row_from(&mut scanner)?;
        self.start = scanner.position;
        Ok(row)
    }

    /// A line of only such separators is an empty line.
    fn has_blank_separator(&self) -> bool {
        matches!(self.dialect.separator, Some(b' ' | b'\t'))
    }

    fn row_from(&self, scanner: &mut Scanner<'a>) -> Result<Option<Vec<Field<'a>>>> {
        while !scanner.is_done() {
            let is_comment = self.dialect.comment == Some(self.text[scanner.position]);
            let row =
                scanner.record().map_err(|UnclosedQuote(at)| unclosed_quote(self.text, at, 0))?;
            let is_empty = (row.len() <= 1 || self.has_blank_separator())
                && row.iter().all(|it| it.is_blank() && !it.is_quoted);
            let is_skipped = is_comment || is_empty && self.skips_empty_rows;
            if !is_skipped {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    /// The first `most` rows as text. Fields that a row has too many are a problem. They go into
    /// its last cell, unless they are empty or runs of blanks separate them.
    pub fn as_text(&self, width: usize, most: usize) -> Result<Columns> {
        let mut scanner = Scanner::new(self.text, self.dialect);
        scanner.position = self.start;
        let (mut columns, mut rows, mut problems) = (vec![Vec::new(); width], 0, Vec::new());
        while rows < most
            && let Some(mut row) = self.row_from(&mut scanner)?
        {
            interrupt::poll()?;
            rows += 1;
            if row.len() != width {
                let (expected, found) = (format!("{width} columns"), row.len().max(1));
                let actual = format!("{found} columns");
                problems.push(Problem { row: rows, column: Some(found), expected, actual });
            }
            if let Some(separator) = self.dialect.separator
                && width > 0
                && row.iter().skip(width).any(|field| !field.is_blank())
            {
                let rest = Vec::from_iter(row.drain(width - 1..).map(|field| field.text));
                let text = rest.join(&separator).into();
                row.push(Field { text, is_quoted: false });
            }
            for (i, column) in columns.iter_mut().enumerate() {
                column.push(row.get(i).map_or(Text::NA, |field| to_text(&field.text)));
            }
        }
        Ok(Columns { columns: columns.into_iter().map(Value::from).collect(), rows, problems })
    }

    /// All the rows, on several threads if they are regular. A column whose kind is not
    /// `declared` is numbers if it can be.
    pub fn all(&self, declared: Vec<Option<Kind>>, spelling: Spelling) -> Result<Columns> {
        let width = declared.len();
        if width < 2 || !self.skips_empty_rows {
            return self.as_text(width, usize::MAX);
        }
        let format = Format {
            dialect: self.dialect.clone(),
            spelling,
            declared,
            fills_short_rows: false,
            ignores_surplus: false,
            empty_rows: match self.has_blank_separator() {
                true => EmptyRows::None,
                false => EmptyRows::Separated,
            },
        };
        match format.read(self.text, self.start) {
            Ok(rows) => {
                Ok(Columns { columns: rows.columns, rows: rows.count, problems: Vec::new() })
            }
            Err(Fault::Memory(request)) => Err(request.into()),
            Err(Fault::Interrupted) => Err(Interrupted.into()),
            Err(_) => self.as_text(width, usize::MAX),
        }
    }
}
