//! `write_csv` and its relatives. Numbers get the fewest digits that read back as the same.

use crate::eval::{Builtin, Call};
use crate::library::io::cannot_write;
use crate::library::io::compression::Compression;
use crate::library::io::output::write_with;
use crate::system::interrupt;
use crate::value::number::non_finite;
use crate::value::{DataFrame, Kind, Result, Text, Value, Vector};
use crate::{args, bail, error};
use std::fmt::Write;

macro_rules! formatter {
    ($start:literal, $more:literal, $function:expr) => {
        Builtin::new(
            concat!(
                $start,
                ", na = \"NA\", append = FALSE, col_names = !append, \
                 quote = c(\"needed\", \"all\", \"none\"), \
                 escape = c(\"double\", \"backslash\", \"none\"), eol = \"\\n\"",
                $more
            ),
            $function,
        )
    };
    ($start:literal, $function:expr) => {
        formatter!($start, ")", $function).inert(&["append"])
    };
}

macro_rules! writer {
    ($start:literal, $function:expr) => {
        formatter!($start, ", num_threads, progress)", $function)
            .inert(&["num_threads", "progress"])
            .invisible()
    };
}

pub const BUILTINS: &[Builtin] = &[
    writer!("write_csv(x, file", |call| write(call, COMMAS))
        .help("Writes a data frame with commas between its columns, and no row names.")
        .example("write_csv(BOD, \"a.csv\")"),
    writer!("write_csv2(x, file", |call| write(call, SEMICOLONS))
        .help("Writes a data frame with semicolons and decimal commas.")
        .example("write_csv2(BOD, \"a.csv\")"),
    writer!("write_tsv(x, file", |call| write(call, TABS))
        .help("Writes a data frame with tabs between its columns.")
        .example("write_tsv(BOD, \"a.tsv\")"),
    writer!("write_delim(x, file, delim = \" \"", |call| given(call)
        .and_then(|it| write(call, it)))
    .help("Writes a data frame with any separator.")
    .example("write_delim(BOD, \"a.txt\", \"|\")"),
    writer!("write_excel_csv(x, file", |call| write(call, Style { is_for_excel: true, ..COMMAS }))
        .help("Like write_csv(), with the mark by which Excel knows UTF-8.")
        .example("write_excel_csv(BOD, \"a.csv\")"),
    writer!("write_excel_csv2(x, file", |call| {
        write(call, Style { is_for_excel: true, ..SEMICOLONS })
    })
    .help("Like write_csv2(), with the mark by which Excel knows UTF-8.")
    .example("write_excel_csv2(BOD, \"a.csv\")"),
    formatter!("format_csv(x", |call| formatted(call, COMMAS).map(Value::from))
        .help("What write_csv() would write, as a string.")
        .example("format_csv(BOD)"),
    formatter!("format_csv2(x", |call| formatted(call, SEMICOLONS).map(Value::from))
        .help("What write_csv2() would write, as a string.")
        .example("format_csv2(BOD)"),
    formatter!("format_tsv(x", |call| formatted(call, TABS).map(Value::from))
        .help("What write_tsv() would write, as a string.")
        .example("format_tsv(BOD)"),
    formatter!("format_delim(x, delim", |call| {
        given(call).and_then(|style| formatted(call, style)).map(Value::from)
    })
    .help("What write_delim() would write, as a string.")
    .example("format_delim(BOD, \"|\")"),
];

#[derive(Clone, Copy)]
struct Style {
    separator: char,
    has_decimal_comma: bool,
    is_for_excel: bool,
}

const COMMAS: Style = Style { separator: ',', has_decimal_comma: false, is_for_excel: false };
const SEMICOLONS: Style = Style { separator: ';', has_decimal_comma: true, ..COMMAS };
const TABS: Style = Style { separator: '\t', ..COMMAS };

fn given(call: &mut Call) -> Result<Style> {
    let separator = call.arg::<String>("delim")?.parse();
    Ok(Style {
        separator: separator.map_err(|_| error!("`delim` must be one character"))?,
        ..COMMAS
    })
}

enum Column {
    Numbers(Vector<f64>),
    /// Already spelled, and never in quotes.
    Bare(Vector<Text>),
    Words(Vector<Text>),
}

impl Column {
    fn of(call: &mut Call, column: &Value, style: Style) -> Result<Self> {
        if column.kind() >= Kind::List || column.column_count() > 1 && column.dim().is_some() {
            bail!("`x` must not contain list or matrix columns");
        }
        Ok(match column.kind() {
            Kind::Text => Self::Words(column.coerce()?),
            _ if column.inherits("POSIXct") => {
                let settings = args![column, "%Y-%m-%dT%H:%M:%SZ", "tz" => "UTC"];
                Self::Bare(call.invoke("format", settings)?.into_vector()?)
            }
            _ if column.is_object() => Self::Words(call.as_texts(column)?),
            Kind::Real if style.has_decimal_comma => {
                let spelled =
                    call.invoke("format", args![column, "trim" => true, "digits" => 15])?;
                let (spelled, numbers) = (spelled.into_vector::<Text>()?, column.coerce::<f64>()?);
                let with_comma = |(text, x): (&Text, &f64)| {
                    Text::from((!x.is_nan()).then(|| text.as_str().replace('.', ",")))
                };
                Self::Bare(spelled.iter().zip(&numbers).map(with_comma).collect())
            }
            Kind::Real | Kind::Integer => Self::Numbers(column.coerce()?),
            _ => Self::Bare(column.coerce()?),
        })
    }
}

/// Writes out zeros unless they are many, and else a power of ten.
fn push_number(out: &mut String, x: f64) {
    let start = out.len();
    if let Some(word) = non_finite(x) {
        out.push_str(word);
    } else if x == 0.0 || (1e-3..1e15).contains(&x.abs()) {
        _ = write!(out, "{x}");
    } else if x.abs() < 1.0 {
        _ = write!(out, "{x:e}");
    } else {
        _ = write!(out, "{x}");
        let digits = start + out[start..].trim_end_matches('0').len();
        if let zeros @ 3.. = out.len() - digits {
            out.truncate(digits);
            _ = write!(out, "e{zeros}");
        }
    }
}

fn formatted(call: &mut Call, style: Style) -> Result<String> {
    let frame: DataFrame = call.arg("x")?;
    let (na, line_end): (String, String) = (call.arg("na")?, call.arg("eol")?);
    let quoting =
        if style.is_for_excel && !call.supplied("quote") { "all" } else { call.choice("quote")? };
    let inner_quote = match call.choice("escape")? {
        "double" => "\"\"",
        "backslash" => "\\\"",
        _ => "\"",
    };
    let push_word = |out: &mut String, word: &str| {
        let is_needed = word.contains([style.separator, '"', '\n', '\r']);
        let quote = if quoting == "all" || quoting == "needed" && is_needed { "\"" } else { "" };
        match is_needed {
            true => out.extend([quote, &word.replace('"', inner_quote), quote]),
            false => out.extend([quote, word, quote]),
        }
    };
    let columns = frame.columns().iter().map(|column| Column::of(call, column, style));
    let columns = columns.collect::<Result<Vec<_>>>()?;
    let mut out = String::new();
    let mut push_rows = |columns: &[Column], rows: usize| -> Result<()> {
        for row in (0..rows).filter(|_| !columns.is_empty()) {
            interrupt::poll()?;
            for column in columns {
                match column {
                    Column::Numbers(x) if let Some(x) = x.at(row).filter(|x| !x.is_nan()) => {
                        push_number(&mut out, x)
                    }
                    Column::Bare(x) if let Some(word) = x.get(row).and_then(Text::get) => {
                        out.push_str(word)
                    }
                    Column::Words(x) if let Some(word) = x.get(row).and_then(Text::get) => {
                        push_word(&mut out, word)
                    }
                    _ => out.push_str(&na),
                }
                out.push(style.separator);
            }
            out.pop();
            out.push_str(&line_end);
        }
        Ok(())
    };
    let header =
        Vec::from_iter(frame.names().iter().map(|name| Column::Words(vec![name.clone()].into())));
    push_rows(&header, call.arg::<bool>("col_names")?.into())?;
    push_rows(&columns, frame.rows())?;
    Ok(out)
}

fn write(call: &mut Call, style: Style) -> Result<Value> {
    let mut text = formatted(call, style)?;
    if style.is_for_excel && !call.arg::<bool>("append")? {
        text.insert(0, '\u{feff}');
    }
    write_text(call, &text).and(call.value("x"))
}

/// Writes to the argument `file`, compressed if its name says so.
pub fn write_text(call: &mut Call, text: &str) -> Result<()> {
    let (file, append) = (call.value("file")?, call.arg("append")?);
    let compression = match file.as_str().and_then(|path| path.rsplit_once('.')) {
        Some((_, "gz")) => Compression::Gzip,
        Some((_, "bz2")) => Compression::Bzip2,
        Some((_, "xz")) => Compression::Xz,
        _ => Compression::None,
    };
    write_with(call, &file, append, &mut |out| {
        compression.write(text.as_bytes(), out).map_err(cannot_write)
    })
}
