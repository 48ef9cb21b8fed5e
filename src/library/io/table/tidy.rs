//! A table's columns between reading and use: their names, and the mending of plain flaws.

use super::cells::Numerals;
use super::faults::{shown, shown_line};
use super::layout::{Layout, Request};
use super::mess::{Doubt, Remedy, footer, long_number, mended, stray_cell};
use super::options;
use super::rows::{Oddities, Rows};
use crate::eval::Call;
use crate::value::names::make_names;
use crate::value::{Kind, Result, Text, Value};

/// How many columns or cells one note names.
pub const MOST_SHOWN: usize = 5;

/// All that is known of a table before its rows are read.
#[derive(Clone)]
pub struct Heading {
    pub layout: Layout,
    pub names: Vec<Text>,
    /// NA where the reader is to decide.
    pub classes: Vec<Text>,
}

impl Heading {
    pub fn settle(call: &mut Call, text: &[u8], request: &Request) -> Result<Self> {
        let mut layout = Layout::settle(text, request)?;
        let names = column_names(call, &layout, request)?;
        let classes = options::classes(call, request, &names)?;
        layout.format.declared =
            classes.iter().map(options::kind_for_class).collect::<Result<_>>()?;
        Ok(Self { layout, names, classes })
    }
}

fn column_names(call: &mut Call, layout: &Layout, request: &Request) -> Result<Vec<Text>> {
    let Some(mut names) = layout.names.clone() else {
        return Ok((1..=layout.format.declared.len()).map(|i| format!("V{i}").into()).collect());
    };
    if layout.header_width.is_some_and(|width| width != names.len()) {
        call.warn("header and 'col.names' are of different lengths")?;
    }
    if request.checks_names {
        names = make_names(&names, true);
    }
    if layout.has_row_names {
        names.insert(0, "row.names".into());
    }
    Ok(names)
}

pub struct Table<'a> {
    text: &'a [u8],
    pub heading: Heading,
    /// NULL for one that is left out.
    pub columns: Vec<Value>,
    pub rows: usize,
    has_quoted: Vec<bool>,
    oddities: Oddities,
}

impl<'a> Table<'a> {
    pub fn new(text: &'a [u8], heading: Heading, rows: Rows) -> Self {
        let Rows { columns, has_quoted, count, oddities } = rows;
        Self { text, heading, columns, rows: count, has_quoted, oddities }
    }

    /// The columns that were read, without any of row names.
    pub fn named_columns(&self) -> impl Iterator<Item = (&Text, &Value)> {
        let all = self.heading.names.iter().zip(&self.columns);
        all.skip(self.heading.layout.has_row_names.into()).filter(|(_, column)| !column.is_null())
    }

    pub fn column(&self, name: &Text) -> Option<&Value> {
        self.named_columns().find(|(own, _)| *own == name).map(|(_, column)| column)
    }

    pub fn has_class(&self, name: &Text, class: &str) -> bool {
        let mut classes = self.heading.names.iter().zip(&self.heading.classes);
        classes.any(|(own, given)| own == name && given.get() == Some(class))
    }

    /// The columns of text whose kind was left open.
    pub fn open_texts(&self) -> impl Iterator<Item = (usize, &[Text])> {
        let layout = &self.heading.layout;
        let open = self.columns.iter().enumerate().skip(layout.has_row_names.into());
        open.filter(|(i, _)| layout.format.declared[*i].is_none())
            .filter_map(|(i, column)| Some((i, column.elements()?)))
    }

    /// Whether the last column is only the emptiness after a separator that ends each line.
    fn ends_with_phantom(&self, request: &Request) -> bool {
        let (layout, last) = (&self.heading.layout, self.columns.len().saturating_sub(1));
        last > 0
            && last + layout.unnamed_at_end >= layout.format.declared.len()
            && request.names.is_none()
            && self.heading.classes[last].get().is_none()
            && self.columns[last].kind() == Kind::Logical
            && !self.columns[last].missing_mask().contains(&false)
    }

    /// Mends what has only one meaning, and says in one line all that was done.
    pub fn tidy(&mut self, request: &Request) -> Option<String> {
        let mut repairs = std::mem::take(&mut self.heading.layout.repairs);
        let (width, oddities) = (self.columns.len(), self.oddities);
        while self.ends_with_phantom(request) {
            self.columns.pop();
            self.heading.names.pop();
        }
        if self.columns.len() < width {
            repairs.push("made no column of the separators at the ends of lines".into());
        } else if oddities.trailing_separator.is_some() {
            repairs.push("ignored separators at the ends of lines".into());
        }
        let line = |at| self.heading.layout.line(self.text, at);
        repairs.extend(
            oddities.empty_row.map(|at| format!("left out empty rows, first line {}", line(at))),
        );
        if let Some(at) =
            oddities.short_row.filter(|_| self.columns.len() == width && !request.gave_fill)
        {
            repairs.push(format!("filled up short rows, first line {}", line(at)));
        }
        if !self.heading.layout.is_verbatim {
            repairs.extend(self.mend_columns(request));
        }
        repairs.extend(self.kept_identifiers());
        (!repairs.is_empty()).then(|| format!("the reader {}", repairs.join("; ")))
    }

    fn kept_identifiers(&self) -> impl Iterator<Item = String> {
        let spelling = &self.heading.layout.format.spelling;
        let texts = self.open_texts().filter(|_| spelling.numerals == Numerals::KeepWhole);
        let told = texts.filter_map(|(i, cells)| {
            let (name, cell) = (self.heading.names[i].as_str(), long_number(cells, spelling)?);
            Some(format!("kept {} as text, since {} would lose digits", shown(name), shown(cell)))
        });
        told.take(MOST_SHOWN)
    }

    /// A warning that a line may have lost its end to a comment.
    pub fn cut_line(&self) -> Option<String> {
        let at = self.oddities.doubtful_comment?;
        let (line, rest) = (self.heading.layout.line(self.text, at), shown_line(self.text, at));
        Some(format!("{rest} in line {line} was taken for a comment; comment.char = \"\" reads it"))
    }

    fn mend_columns(&mut self, request: &Request) -> Vec<String> {
        let (spelling, asked) = (&self.heading.layout.format.spelling, &request.format.spelling);
        let mend = |(i, cells): (usize, &[Text])| {
            // The decimal mark was judged on the first lines, and must not cost a column its numbers.
            if spelling.decimal != asked.decimal
                && let Some(numbers) = asked.convert(cells)
            {
                return Some((
                    i,
                    (numbers, format!("‘{}’ as the decimal mark", char::from(asked.decimal))),
                ));
            }
            let takes_words = !request.gave_missing;
            Some((i, (!self.has_quoted[i]).then(|| mended(cells, spelling, takes_words))??))
        };
        let mut changes = Vec::new();
        for (i, (column, done)) in self.open_texts().filter_map(mend).collect::<Vec<_>>() {
            self.columns[i] = column;
            changes.push((done, i));
        }
        changes.sort();
        let told = |alike: &[(String, usize)]| {
            let name = |(_, i): &(String, usize)| shown(self.heading.names[*i].as_str());
            let names: Vec<String> = alike.iter().take(MOST_SHOWN).map(name).collect();
            let more = if alike.len() > MOST_SHOWN { " and others" } else { "" };
            format!("read {} in {}{more}", alike[0].0, names.join(", "))
        };
        changes.chunk_by(|a, b| a.0 == b.0).take(MOST_SHOWN).map(told).collect()
    }

    /// Notes on the cells whose meaning is open. With a `remedy`, the last row ends the file.
    pub fn doubts(&self, remedy: Option<Remedy>) -> Vec<String> {
        let Heading { layout, names, .. } = &self.heading;
        let Layout { format, start, header_width, is_verbatim, .. } = layout;
        let strays = self.open_texts().filter_map(|(column, cells)| {
            let (row, message) = stray_cell(cells, &format.spelling, header_width.is_some())?;
            Some(Doubt { row, column, message })
        });
        let last = remedy.and_then(|remedy| footer(&self.columns, self.rows, remedy));
        let mut doubts: Vec<Doubt> = last.into_iter().chain(strays).collect();
        doubts.sort_by_key(|doubt| doubt.row);
        doubts.dedup_by_key(|doubt| doubt.row);
        let note = |Doubt { row, column, message }| {
            let place = format.places(&self.text[*start..]).nth(row).unwrap_or_default();
            let line = layout.line(self.text, start + place.start);
            format!("line {line}, column {}: {message}", shown(Text::as_str(&names[column])))
        };
        let missing_row = self.oddities.missing_row.filter(|_| !is_verbatim).map(|at| {
            let line = layout.line(self.text, at);
            format!("line {line} has only empty cells, and was read as a row of missing values")
        });
        let of_cells = doubts.into_iter().take(MOST_SHOWN).map(note);
        layout.doubts.iter().cloned().chain(of_cells).chain(missing_row).collect()
    }
}
