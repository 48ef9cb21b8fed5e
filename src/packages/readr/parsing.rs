//! Reading the strings of a vector as a file's column would be read.

use super::collectors::Collector;
use super::locale::Locale;
use super::problems::{self, PROBLEMS, Problem};
use super::specs::Spec;
use crate::bail;
use crate::eval::{Builtin, Call, describe};
use crate::value::{DataFrame, Kind, Result, Text, Value, Vector};

/// The parameters that every parser ends with.
macro_rules! parser {
    ($start:literal) => {
        concat!($start, ", na = c(\"\", \"NA\"), locale = default_locale(), trim_ws = TRUE)")
    };
}

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(parser!("parse_logical(x"), |call| parse(call, &Collector::Logical))
        .help("Reads strings as truth values.")
        .example("parse_logical(\"T\")"),
    Builtin::new(parser!("parse_integer(x"), |call| parse(call, &Collector::Integer))
        .help("Reads strings as whole numbers.")
        .example("parse_integer(\"12\")"),
    Builtin::new(parser!("parse_double(x"), |call| parse(call, &Collector::Double))
        .help("Reads strings as numbers.")
        .example("parse_double(\"1.5\")"),
    Builtin::new(parser!("parse_number(x"), |call| parse(call, &Collector::Number))
        .help(
            "Reads strings as the first number in each string, \
             past any signs for money or thousands.",
        )
        .example("parse_number(\"$1,200\")"),
    Builtin::new(parser!("parse_character(x"), |call| parse(call, &Collector::Character))
        .help("Reads strings as trimmed text with missing values.")
        .example("parse_character(\" a \")"),
    Builtin::new(parser!("parse_date(x, format = \"\""), |call| {
        let collector = Collector::date(call)?;
        parse(call, &collector)
    })
    .help("Reads strings as dates.")
    .example("parse_date(\"31/01/2024\", \"%d/%m/%Y\")"),
    Builtin::new(parser!("parse_datetime(x, format = \"\""), |call| {
        let format = call.arg("format")?;
        parse(call, &Collector::DateTime { format })
    })
    .help("Reads strings as date-times.")
    .example("parse_datetime(\"2024-01-31T14:30:00Z\")"),
    Builtin::new(parser!("parse_time(x, format = \"\""), |call| {
        let format = call.arg("format")?;
        parse(call, &Collector::Time { format })
    })
    .help("Reads strings as times of day.")
    .example("parse_time(\"2:30 pm\")"),
    Builtin::new(
        "parse_factor(x, levels = NULL, ordered = FALSE, na = c(\"\", \"NA\"), \
         locale = default_locale(), include_na = TRUE, trim_ws = TRUE)",
        |call| {
            let collector = Collector::factor(call)?;
            parse(call, &collector)
        },
    )
    .help("Reads strings as a factor, with a warning for any that is not among the levels.")
    .example("parse_factor(c(\"b\", \"a\"), levels = c(\"a\", \"b\"))"),
    Builtin::new(parser!("parse_vector(x, collector"), |call| {
        let collector = Collector::of(&call.value("collector")?)?;
        parse(call, &collector)
    })
    .help("Reads strings as a collector says.")
    .example("parse_vector(\"1\", col_integer())"),
    Builtin::new(
        "parse_guess(x, na = c(\"\", \"NA\"), locale = default_locale(), trim_ws = TRUE, \
         guess_integer = FALSE)",
        |call| {
            let (cells, locale) = (cells(call)?, Locale::of(call)?);
            let collector = guessed(call, &cells, &locale)?;
            parse(call, &collector)
        },
    )
    .help("Reads strings as the type that they suggest.")
    .example("parse_guess(c(\"1\", \"2.5\"))"),
    Builtin::new(
        "guess_parser(x, locale = default_locale(), guess_integer = FALSE, na = c(\"\", \"NA\"))",
        |call| {
            let (cells, locale) = (cells(call)?, Locale::of(call)?);
            Ok(guessed(call, &cells, &locale)?.name().into())
        },
    )
    .help("The type that strings suggest.")
    .example("guess_parser(\"2024-01-31\")"),
    Builtin::new(
        "type_convert(df, col_types = NULL, na = c(\"\", \"NA\"), trim_ws = TRUE, \
         locale = default_locale(), guess_integer = FALSE)",
        type_convert,
    )
    .inert(&["guess_integer"])
    .help("Reads each column of text in a data frame as the type that it suggests.")
    .example("type_convert(data.frame(a = c(\"1\", \"2\")))"),
];

/// The arguments `na` and `trim_ws`.
pub struct Cleaning {
    pub missing: Vector<Text>,
    pub trims: bool,
}

impl Cleaning {
    pub fn of(call: &mut Call) -> Result<Self> {
        let trims = !call.has_parameter("trim_ws") || call.arg("trim_ws")?;
        Ok(Self { missing: call.arg("na")?, trims })
    }

    pub fn trimmed<'a>(&self, cell: &'a str) -> &'a str {
        if self.trims { cell.trim_matches([' ', '\t']) } else { cell }
    }

    pub fn clean(&self, cells: &mut [Text]) {
        for cell in cells {
            let Some(whole) = cell.get() else { continue };
            let trimmed = self.trimmed(whole);
            if self.missing.iter().any(|word| word.get() == Some(trimmed)) {
                *cell = Text::NA;
            } else if trimmed.len() < whole.len() {
                *cell = trimmed.into();
            }
        }
    }
}

fn cells(call: &mut Call) -> Result<Vec<Text>> {
    let x = call.value("x")?;
    let Some(cells) = x.elements::<Text>() else {
        bail!("`x` must be a character vector, and is {}", describe(&x));
    };
    let mut cells = cells.to_vec();
    Cleaning::of(call)?.clean(&mut cells);
    Ok(cells)
}

fn guessed(call: &mut Call, cells: &[Text], locale: &Locale) -> Result<Collector> {
    let tries_integer: bool = call.arg("guess_integer")?;
    let is_whole = |cell: &str| cell.parse::<i32>().is_ok();
    Ok(match Collector::guessed(call, cells, locale)? {
        Collector::Double if tries_integer && cells.iter().filter_map(Text::get).all(is_whole) => {
            Collector::Integer
        }
        other => other,
    })
}

fn parse(call: &mut Call, collector: &Collector) -> Result<Value> {
    let (cells, locale) = (cells(call)?, Locale::of(call)?);
    let (column, mut failures) = collector.parsed(call, &cells, &locale)?;
    if failures.is_empty() {
        return Ok(column);
    }
    let is_numeric = matches!(collector, Collector::Integer | Collector::Double);
    for Problem { expected, actual, .. } in &mut failures {
        if is_numeric && actual.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) {
            *expected = "no trailing characters".into();
        }
    }
    problems::warn_of(call, &failures)?;
    Ok(column.with_attribute(PROBLEMS, problems::table(&failures, None)))
}

fn type_convert(call: &mut Call) -> Result<Value> {
    let frame: DataFrame = call.arg("df")?;
    let (cleaning, locale) = (Cleaning::of(call)?, Locale::of(call)?);
    let collectors = Spec::of(&call.value("col_types")?)?.for_columns(call, &frame.names())?;
    let mut columns = frame.columns().to_vec();
    for (column, collector) in columns.iter_mut().zip(collectors) {
        if column.kind() != Kind::Text || matches!(collector, Collector::Skip) {
            continue;
        }
        let mut cells = column.coerce::<Text>()?.to_vec();
        cleaning.clean(&mut cells);
        let collector = match collector {
            Collector::Guess => guessed(call, &cells, &locale)?,
            named => named,
        };
        let failures;
        (*column, failures) = collector.parsed(call, &cells, &locale)?;
        problems::warn_of(call, &failures)?;
    }
    Ok(frame.with_columns(columns).into())
}
