//! `read_csv` and its relatives.

use super::collectors::Collector;
use super::locale::Locale;
use super::parsing::Cleaning;
use super::problems::{self, PROBLEMS, Problem};
use super::records::{Columns, Records, is_literal, most_rows, open, sources};
use super::specs::{CLASS, SPEC, Spec};
use crate::eval::{Builtin, Call};
use crate::library::io::input::{Extent, Input};
use crate::library::io::lines::to_text;
use crate::library::io::table::{
    Dialect, SURVEYED_LINES, Separator, Spelling, after_lines, better_separator,
    refuse_other_formats, single_byte,
};
use crate::packages::tibble::combining::stacked;
use crate::packages::tibble::repair::{repaired_as, unique};
use crate::packages::tibble::{CLASSES, Tibble};
use crate::print::text::{escaped, trimmed_to};
use crate::value::{Kind, Logical, Result, Text, Value};
use crate::{args, bail, error};

macro_rules! reader {
    ($start:literal, $function:expr) => {
        Builtin::new(
            concat!(
                $start,
                ", col_names = TRUE, col_types = NULL, col_select = NULL, id = NULL, \
                 locale = default_locale(), na = c(\"\", \"NA\"), quoted_na = TRUE, \
                 quote = \"\\\"\", comment = \"\", trim_ws = TRUE, \
                 skip = 0, n_max = Inf, guess_max = min(1000, n_max), name_repair = \"unique\", \
                 num_threads, progress, show_col_types = TRUE, skip_empty_rows = TRUE, lazy)"
            ),
            $function,
        )
        .lazy()
        .unsupported(&["quoted_na"])
        .inert(&["num_threads", "progress", "lazy"])
    };
}

pub const BUILTINS: &[Builtin] = &[
    reader!("read_csv(file", |call| read(call, Style::Separated(b',')))
        .help("Reads a tibble from a file whose columns are set off by commas.")
        .example("read_csv(I(\"x,y\\n1,a\"), show_col_types = FALSE)"),
    reader!("read_csv2(file", |call| read(call, Style::European))
        .help("Reads a tibble from a file with semicolons and decimal commas.")
        .example("read_csv2(I(\"x;y\\n1,5;a\"), show_col_types = FALSE)"),
    reader!("read_tsv(file", |call| read(call, Style::Separated(b'\t')))
        .help("Reads a tibble from a file whose columns are set off by tabs.")
        .example("read_tsv(I(\"x\\ty\\n1\\ta\"), show_col_types = FALSE)"),
    Builtin::new(
        "read_delim(file, delim = NULL, quote = \"\\\"\", escape_backslash = FALSE, \
         escape_double = TRUE, col_names = TRUE, col_types = NULL, col_select = NULL, id = NULL, \
         locale = default_locale(), na = c(\"\", \"NA\"), quoted_na = TRUE, comment = \"\", \
         trim_ws = FALSE, skip = 0, n_max = Inf, guess_max = min(1000, n_max), \
         name_repair = \"unique\", num_threads, progress, show_col_types = TRUE, \
         skip_empty_rows = TRUE, lazy)",
        |call| {
            let separator = single_byte(call, "delim")?;
            read(call, separator.map_or(Style::Unknown, Style::Separated))
        },
    )
    .lazy()
    .unsupported(&["escape_backslash", "quoted_na"])
    // RStudio's importer gives escape_double = FALSE whatever the file holds.
    .inert(&["escape_double", "num_threads", "progress", "lazy"])
    .help("Reads a tibble from a file with any separator, which is worked out if not given.")
    .example("read_delim(I(\"x|y\\n1|a\"), \"|\", show_col_types = FALSE)"),
    Builtin::new(
        "read_table(file, col_names = TRUE, col_types = NULL, locale = default_locale(), \
         na = \"NA\", skip = 0, n_max = Inf, guess_max = min(n_max, 1000), progress, \
         comment = \"\", show_col_types = TRUE, skip_empty_rows = TRUE)",
        |call| read(call, Style::Spaced),
    )
    .inert(&["progress"])
    .help("Reads a tibble from a file whose columns are set off by spaces.")
    .example("read_table(I(\"x  y\\n1  a\"), show_col_types = FALSE)"),
];

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Separated(u8),
    /// Semicolons and decimal commas.
    European,
    /// The separator is to be worked out.
    Unknown,
    Spaced,
}

/// What the arguments ask for.
struct Reader {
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
struct Reading {
    table: Tibble,
    spec: Spec,
    problems: Vec<Problem>,
}

impl Reader {
    fn of(call: &mut Call, style: Style) -> Result<Self> {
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

    fn read(&mut self, call: &mut Call, source: &Value) -> Result<Reading> {
        let input = self.loaded(call, source)?;
        refuse_other_formats(input.rest())?;
        self.settle_separator(call, input.rest())?;
        let mut records = self.records(input.rest());
        let names = self.names(call, &mut records)?;
        let types = self.spec.for_columns(call, &names)?;
        let Columns { columns, rows, mut problems } = self.columns(call, &records, &types)?;
        let mut table = Tibble::with_rows(rows);
        let mut spec = Spec {
            columns: Vec::new(),
            default: self.spec.default.clone(),
            separator: self.dialect.separator,
        };
        for (i, (name, (column, collector))) in
            names.into_iter().zip(columns.into_iter().zip(types)).enumerate()
        {
            let (column, collector, failures) = self.typed(call, column, collector)?;
            problems.extend(
                failures.into_iter().map(|problem| Problem { column: Some(i + 1), ..problem }),
            );
            if !column.is_null() {
                table.push(name.clone(), column);
            }
            spec.columns.push((Some(name), collector));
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

fn read(call: &mut Call, style: Style) -> Result<Value> {
    let mut reader = Reader::of(call, style)?;
    let id = if style == Style::Spaced { None } else { call.optional::<Text>("id")? };
    let (mut tables, mut problems, mut spec) = (Vec::<Tibble>::new(), Vec::new(), None);
    let mut troubled_file = Text::default();
    for source in sources(call)? {
        let reading = reader.read(call, &source)?;
        let file = source.as_str().filter(|_| !is_literal(&source)).unwrap_or("literal data");
        let mut table = reading.table;
        if let Some(id) = &id {
            table.insert(0, Tibble::new([(id.clone(), vec![Text::from(file); table.rows].into())]));
        }
        if tables.first().is_some_and(|first| first.names != table.names) {
            bail!("Files must all have the same column names, and '{file}' does not");
        }
        if problems.is_empty() {
            troubled_file = file.into();
        }
        tables.push(table);
        problems.extend(reading.problems);
        spec.get_or_insert(reading.spec);
    }
    let Some(spec) = spec else { bail!("`file` names no file") };
    let table = if tables.len() == 1 { tables.remove(0) } else { stacked(&tables)? };
    let selected = if style == Style::Spaced { None } else { selected(call, &table)? };
    problems::warn_of(call, &problems)?;
    let usually_shows = !call.supplied("col_types")
        && call.session.option("readr.show_col_types").first() != Some(Logical::False);
    if call.given("show_col_types")?.unwrap_or(usually_shows) {
        describe(call, &table, &spec)?;
    }
    let classes = if selected.is_some() { CLASSES.to_vec() } else { [&[CLASS], CLASSES].concat() };
    let problems = (!problems.is_empty()).then(|| problems::table(&problems, troubled_file.get()));
    Ok(Value::from(selected.unwrap_or(table))
        .with_attribute(SPEC, spec.to_value())
        .with_attribute(PROBLEMS, Value::from(problems))
        .with_class(&classes))
}

/// The columns that `col_select` picks, if it is given.
fn selected(call: &mut Call, table: &Tibble) -> Result<Option<Tibble>> {
    if call.expr("col_select").is_null() {
        return Ok(None);
    }
    let mut arguments = args![table.clone()];
    arguments.extend(call.raw("col_select").cloned());
    arguments[1].name = None;
    let selected = call.invoke("dplyr::select", arguments)?;
    Ok(Tibble::view(&selected))
}

/// A message with the size of the table, and its columns by type.
fn describe(call: &mut Call, table: &Tibble, spec: &Spec) -> Result<()> {
    const WIDTH: usize = 70;
    let mut text = format!("Rows: {} Columns: {}", table.rows, table.width());
    for kind in ["character", "double", "number", "integer", "logical", "factor", "date"] {
        let of_kind = spec.columns.iter().filter(|(_, collector)| collector.name() == kind);
        let names = Vec::from_iter(of_kind.filter_map(|(name, _)| name.as_ref().map(Text::as_str)));
        let listed = escaped(&names.join(", "), None);
        let shown = trimmed_to(&listed, WIDTH);
        if !names.is_empty() {
            let more = if shown.len() < listed.len() { "..." } else { "" };
            text += &format!("\n{kind} ({}): {shown}{more}", names.len());
        }
    }
    call.invoke("message", args![text]).map(drop)
}
