//! `read_csv` and its relatives.

use super::problems::{self, PROBLEMS};
use super::reader::{Reader, Style};
use super::records::{is_literal, sources};
use super::specs::{CLASS, SPEC, Spec};
use crate::eval::{Builtin, Call};
use crate::library::io::table::single_byte;
use crate::packages::tibble::combining::stacked;
use crate::packages::tibble::{CLASSES, Tibble};
use crate::print::text::{escaped, trimmed_to};
use crate::value::{Logical, Result, Text, Value};
use crate::{args, bail};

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
pub fn selected(call: &mut Call, table: &Tibble) -> Result<Option<Tibble>> {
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
    for kind in [
        "character",
        "double",
        "number",
        "integer",
        "logical",
        "factor",
        "datetime",
        "date",
        "time",
    ] {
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
