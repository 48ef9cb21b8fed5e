//! Reading one file as a table, by readr's rules.

use super::collectors::Collector;
use super::locale::Locale;
use super::parsing::Cleaning;
use super::problems::Problem;
use super::records::{Columns, Records, most_rows, open};
use super::specs::Spec;
use crate::error;
use crate::eval::Call;
use crate::library::io::input::{Extent, Input};
use crate::library::io::lines::to_text;
use crate::library::io::table::{
    Dialect, SURVEYED_LINES, Separator, Spelling, advice_on_cells, after_lines, better_separator,
    refuse_other_formats, single_byte,
};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::repair::{repaired_as, unique};
use crate::value::{Kind, Result, Text, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Separated(u8),
    /// Semicolons and decimal commas.
    European,
    /// The separator is to be worked out.
    Unknown,
    Spaced,
}

/// What the arguments ask for.
pub struct Reader {
    style: Style,
    dialect: Dialect,
    locale: Locale,
    cleaning: Cleaning,
    spec: Spec,
    has_header: bool,
    given_names: Vec<Text>,
    skip: usize,
    most_rows: Option<usize>,
    /// Unless the user limits it, a type holds all of a column's cells.
    guessed_rows: usize,
    skips_empty_rows: bool,
}

/// One file's table, with the types that it was read as.
pub struct Reading {
    pub table: Tibble,
    pub spec: Spec,
    pub problems: Vec<Problem>,
}

impl Reader {
    pub fn of(call: &mut Call, style: Style) -> Result<Self> {
        let (cleaning, mut locale) = (Cleaning::of(call)?, Locale::of(call)?);
        let separator = match style {
            Style::Separated(separator) => Some(separator),
            Style::European => {
                locale.use_decimal_comma();
                Some(b';')
            }
            Style::Unknown | Style::Spaced => None,
        };
        let quote = if style == Style::Spaced { None } else { single_byte(call, "quote")? };
        let dialect = Dialect {
            separator,
            quotes: Vec::from_iter(quote),
            comment: single_byte(call, "comment")?,
            spares_cells: false,
            strips_blanks: cleaning.trims,
        };
        let given_names = call.value("col_names")?.elements::<Text>().map(<[Text]>::to_vec);
        Ok(Self {
            style,
            dialect,
            locale,
            cleaning,
            spec: Spec::of(&call.value("col_types")?)?,
            has_header: given_names.is_none() && call.arg("col_names")?,
            given_names: given_names.unwrap_or_default(),
            skip: call.arg("skip")?,
            most_rows: most_rows(call)?,
            guessed_rows: call.given::<f64>("guess_max")?.map_or(usize::MAX, |rows| rows as usize),
            skips_empty_rows: call.arg("skip_empty_rows")?,
        })
    }

    fn records<'a>(&'a self, text: &'a [u8]) -> Records<'a> {
        let start = after_lines(text, self.skip);
        Records { text, start, dialect: &self.dialect, skips_empty_rows: self.skips_empty_rows }
    }

    /// The source, loaded as far as the rows that are asked for.
    fn loaded(&self, call: &mut Call, source: &Value) -> Result<Input> {
        let Some(rows) = self.most_rows.map(|most| (most + usize::from(self.has_header)).max(1))
        else {
            return open(call, source, &self.locale, Extent::All);
        };
        let mut lines = rows.saturating_add(self.skip);
        let mut input = open(call, source, &self.locale, Extent::Lines(lines))?;
        while !input.is_whole()
            && !self.records(input.rest()).as_text(0, rows).is_ok_and(|it| it.rows == rows)
        {
            input = input.lengthened(call, source, lines)?;
            lines = lines.saturating_mul(2);
        }
        Ok(input)
    }

    /// Works out a separator that was not given, and points at a better one than a given one.
    fn settle_separator(&mut self, call: &mut Call, text: &[u8]) -> Result<()> {
        let start = after_lines(text, self.skip);
        let is_open = self.style == Style::Unknown && self.dialect.separator.is_none();
        let usual = Dialect {
            separator: if is_open { Some(b'\n') } else { self.dialect.separator },
            ..self.dialect.clone()
        };
        match better_separator(text, start, &usual, SURVEYED_LINES, self.has_header, None) {
            Some(Separator::Evident(better) | Separator::Possible(better)) if is_open => {
                self.dialect.separator = Some(better);
            }
            None if is_open && text.contains(&b' ') => self.dialect.separator = Some(b' '),
            None if is_open => {
                return Err(error!("Could not guess the delimiter.").hint("give it as delim ="));
            }
            Some(Separator::Evident(better)) => {
                let mark = better.escape_ascii();
                call.advise(&format!(
                    "‘{mark}’ seems to separate the columns; read_delim() takes delim = \"{mark}\""
                ));
            }
            _ => {}
        }
        Ok(())
    }

    /// The names of the columns. It moves `records` past any header.
    fn names(&self, call: &mut Call, records: &mut Records) -> Result<Vec<Text>> {
        let start = records.start;
        let first = records.next_row()?.unwrap_or_default();
        let names: Vec<Text> = if self.has_header {
            first
                .iter()
                .map(|name| self.cleaning.trimmed(to_text(&name.text).as_str()).into())
                .collect()
        } else {
            records.start = start;
            let width = if first.is_empty() { self.given_names.len() } else { first.len() };
            let name =
                |i: usize| self.given_names.get(i).cloned().unwrap_or(format!("X{}", i + 1).into());
            (0..width).map(name).collect()
        };
        if self.style != Style::Spaced {
            return repaired_as(call, "name_repair", &names);
        }
        Ok(unique(&names))
    }

    /// The rows as columns, of which those that are likely to be doubles are not made text first.
    fn columns(&self, call: &mut Call, records: &Records, types: &[Collector]) -> Result<Columns> {
        const SAMPLED_ROWS: usize = 1000;
        let mut sample = records.as_text(types.len(), self.most_rows.unwrap_or(SAMPLED_ROWS))?;
        if self.most_rows.is_some() || sample.rows < SAMPLED_ROWS {
            return Ok(sample);
        }
        let mut declared = Vec::new();
        for (collector, cells) in types.iter().zip(&mut sample.columns) {
            let mut cells = std::mem::take(cells).into_vector::<Text>()?.into_vec();
            self.cleaning.clean(&mut cells);
            let likely = match collector {
                Collector::Guess => &Collector::guessed(call, &cells, &self.locale)?,
                named => named,
            };
            declared.push(match likely {
                Collector::Double => None,
                Collector::Skip => Some(Kind::Other),
                _ => Some(Kind::Text),
            });
        }
        let missing = self.cleaning.missing.iter().map(|word| word.as_str().into()).collect();
        records.all(declared, Spelling { missing, ..self.locale.numbers.clone() })
    }

    pub fn read(&mut self, call: &mut Call, source: &Value) -> Result<Reading> {
        let input = self.loaded(call, source)?;
        refuse_other_formats(input.rest())?;
        self.settle_separator(call, input.rest())?;
        let mut records = self.records(input.rest());
        let names = self.names(call, &mut records)?;
        let types = self.spec.for_columns(call, &names)?;
        let Columns { columns, rows, mut problems } = self.columns(call, &records, &types)?;
        let (mut table, mut guessed) = (Tibble::with_rows(rows), Vec::new());
        let mut spec = Spec {
            columns: Vec::new(),
            default: self.spec.default.clone(),
            separator: self.dialect.separator,
        };
        for (i, (name, (column, collector))) in
            names.into_iter().zip(columns.into_iter().zip(types)).enumerate()
        {
            let is_guessed = matches!(collector, Collector::Guess);
            let (column, collector, failures) = self.typed(call, column, collector)?;
            problems.extend(
                failures.into_iter().map(|problem| Problem { column: Some(i + 1), ..problem }),
            );
            if !column.is_null() {
                table.push(name.clone(), column);
                guessed.push(is_guessed);
            }
            spec.columns.push((Some(name), collector));
        }
        for advice in advice_on_cells(&table.names, &table.columns, &guessed, &self.locale.numbers)
        {
            call.advise(&advice);
        }
        problems.sort_by_key(|problem| problem.row);
        // Rows count from the header, except in read_table().
        if self.has_header && self.style != Style::Spaced {
            problems.iter_mut().for_each(|problem| problem.row += 1);
        }
        Ok(Reading { table, spec, problems })
    }

    fn typed(
        &self,
        call: &mut Call,
        column: Value,
        collector: Collector,
    ) -> Result<(Value, Collector, Vec<Problem>)> {
        let mut cells = match column.kind() {
            Kind::Null => return Ok((column, collector, Vec::new())),
            Kind::Text => column.into_vector::<Text>()?.into_vec(),
            _ => return Ok((column.coerce_to(Kind::Real)?, Collector::Double, Vec::new())),
        };
        self.cleaning.clean(&mut cells);
        let collector = match collector {
            Collector::Guess if cells.is_empty() => Collector::Character,
            Collector::Guess => Collector::guessed(
                call,
                &cells[..self.guessed_rows.min(cells.len())],
                &self.locale,
            )?,
            named => named,
        };
        if let Collector::Character = collector {
            return Ok((cells.into(), collector, Vec::new()));
        }
        let (column, failures) = collector.parsed(call, &cells, &self.locale)?;
        Ok((column, collector, failures))
    }
}
