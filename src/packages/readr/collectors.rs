//! The types that a column can be read as.

use super::locale::Locale;
use super::problems::Problem;
use crate::eval::{Builtin, Call, component};
use crate::library::dates::instants;
use crate::library::dates::layout::{Reading, read, read_standard};
use crate::packages::hms::times::{read_time, times_of_day};
use crate::value::group::Groups;
use crate::value::{
    Element, Factor, Logical, NA_INTEGER, Result, Text, Value, Vector, parse_logical,
};
use crate::{args, bail};
use rustc_hash::FxHashMap;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("col_logical()", |_| Ok(Collector::Logical.to_value()))
        .help("A column of truth values: T, F, TRUE, FALSE, 1 or 0.")
        .example("col_logical()"),
    Builtin::new("col_integer()", |_| Ok(Collector::Integer.to_value()))
        .help("A column of whole numbers.")
        .example("col_integer()"),
    Builtin::new("col_double()", |_| Ok(Collector::Double.to_value()))
        .help("A column of numbers.")
        .example("col_double()"),
    Builtin::new("col_number()", |_| Ok(Collector::Number.to_value()))
        .help("A column of numbers among other signs, as in $1,200.")
        .example("col_number()"),
    Builtin::new("col_character()", |_| Ok(Collector::Character.to_value()))
        .help("A column of text.")
        .example("col_character()"),
    Builtin::new("col_guess()", |_| Ok(Collector::Guess.to_value()))
        .help("A column of whatever type its cells suggest.")
        .example("col_guess()"),
    Builtin::new("col_skip()", |_| Ok(Collector::Skip.to_value()))
        .help("A column that is left out.")
        .example("col_skip()"),
    Builtin::new("col_date(format = \"\")", |call| Ok(Collector::date(call)?.to_value()))
        .help("A column of dates, such as 2024-01-31 unless a format is given.")
        .example("col_date(\"%d/%m/%Y\")"),
    Builtin::new("col_datetime(format = \"\")", |call| {
        Ok(Collector::DateTime { format: call.arg("format")? }.to_value())
    })
    .help("A column of date-times, such as 2024-01-31 14:30 unless a format is given.")
    .example("col_datetime(\"%d/%m/%Y %H:%M\")"),
    Builtin::new("col_time(format = \"\")", |call| {
        Ok(Collector::Time { format: call.arg("format")? }.to_value())
    })
    .help("A column of times of day, such as 14:30 unless a format is given.")
    .example("col_time(\"%H.%M\")"),
    Builtin::new("col_factor(levels = NULL, ordered = FALSE, include_na = FALSE)", |call| {
        Ok(Collector::factor(call)?.to_value())
    })
    .help("A column that is a factor. Without levels, they come in the order of the file.")
    .example("col_factor(c(\"low\", \"high\"))"),
    Builtin::new("print.collector(x, ...)", |call| {
        let x = call.value("x")?;
        call.write(&format!("<{}>\n", x.class()[0])).map(|()| x)
    })
    .invisible(),
];

#[derive(Clone)]
pub enum Collector {
    Guess,
    Skip,
    Logical,
    Integer,
    Double,
    Number,
    Character,
    Date { format: String },
    DateTime { format: String },
    Time { format: String },
    Factor { levels: Option<Vector<Text>>, ordered: bool, include_na: bool },
}

impl Collector {
    pub fn date(call: &mut Call) -> Result<Self> {
        Ok(Self::Date { format: call.arg("format")? })
    }

    pub fn factor(call: &mut Call) -> Result<Self> {
        let (ordered, include_na) = (call.arg("ordered")?, call.arg("include_na")?);
        Ok(Self::Factor { levels: call.optional("levels")?, ordered, include_na })
    }

    /// The one that a letter or a word stands for.
    pub fn named(name: &str) -> Result<Self> {
        Ok(match name {
            "?" | "guess" => Self::Guess,
            "_" | "-" | "skip" | "NULL" => Self::Skip,
            "l" | "logical" => Self::Logical,
            "i" | "integer" => Self::Integer,
            "d" | "double" | "numeric" => Self::Double,
            "n" | "number" => Self::Number,
            "c" | "character" => Self::Character,
            "D" | "date" | "Date" => Self::Date { format: String::new() },
            "f" | "factor" => Self::Factor { levels: None, ordered: false, include_na: false },
            "T" | "datetime" | "POSIXct" => Self::DateTime { format: String::new() },
            "t" | "time" => Self::Time { format: String::new() },
            _ => bail!("Unknown shortcut: {name}"),
        })
    }

    pub fn of(value: &Value) -> Result<Self> {
        if let Some(name) = value.as_str() {
            return Self::named(name);
        }
        let class = value.class();
        Ok(match class[0].as_str().strip_prefix("collector_") {
            Some("date") => Self::Date { format: component(value, "format")? },
            Some("datetime") => Self::DateTime { format: component(value, "format")? },
            Some("time") => Self::Time { format: component(value, "format")? },
            Some("factor") => Self::Factor {
                levels: component(value, "levels").ok().filter(|it: &Vector<Text>| !it.is_empty()),
                ordered: component(value, "ordered")?,
                include_na: component(value, "include_na")?,
            },
            Some(name) => Self::named(name)?,
            None => bail!("a column's type must be a letter, or a collector such as col_double()"),
        })
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Guess => "guess",
            Self::Skip => "skip",
            Self::Logical => "logical",
            Self::Integer => "integer",
            Self::Double => "double",
            Self::Number => "number",
            Self::Character => "character",
            Self::Date { .. } => "date",
            Self::DateTime { .. } => "datetime",
            Self::Time { .. } => "time",
            Self::Factor { .. } => "factor",
        }
    }

    pub fn to_value(&self) -> Value {
        let settings = match self {
            Self::Date { format } | Self::DateTime { format } | Self::Time { format } => {
                Value::record([("format", format.as_str().into())])
            }
            Self::Factor { levels, ordered, include_na } => Value::record([
                ("levels", levels.clone().map(Value::from).into()),
                ("ordered", (*ordered).into()),
                ("include_na", (*include_na).into()),
            ]),
            _ => Value::list([]),
        };
        settings.with_class(&[&format!("collector_{}", self.name()), "collector"])
    }

    /// The narrowest type that holds all of `cells`, in which missing values are already NA.
    pub fn guessed(call: &mut Call, cells: &[Text], locale: &Locale) -> Result<Self> {
        let all = |holds: &dyn Fn(&str) -> bool| cells.iter().filter_map(Text::get).all(holds);
        // A leading zero makes a code, such as 007 or 0x1A.
        let is_code = |cell: &str| matches!(cell.as_bytes(), [b'0', b'0'..=b'9' | b'x' | b'X', ..]);
        let is_double =
            |cell: &str| !is_code(cell) && locale.numbers.lossless_real(cell.as_bytes()).is_some();
        // Only thousands are set off, so 2,5 is not 25.
        let is_number = |cell: &str| {
            let last_group = cell.rsplit_once(locale.grouping).map(|(_, rest)| rest.bytes());
            last_group.is_none_or(|rest| rest.take_while(u8::is_ascii_digit).count() == 3)
                && !cell.starts_with([locale.grouping, '0'])
                && is_double(&cell.replace(locale.grouping, ""))
                || is_double(cell)
        };
        let date = Self::Date { format: String::new() };
        Ok(if all(&|cell| truth(cell).is_some() && !cell.starts_with(['0', '1'])) {
            Self::Logical
        } else if all(&is_double) {
            Self::Double
        } else if all(&is_number) {
            Self::Number
        } else if all(&|cell| cell.contains(|c: char| c.is_ascii_digit()))
            && (locale.date_format != ISO_DATE || all(&|cell| iso_date(cell).is_some()))
            && date.parsed(call, cells, locale)?.1.is_empty()
        {
            date
        } else if all(&|cell| time_of_day(cell, &locale.time_format).is_some()) {
            Self::Time { format: String::new() }
        } else if all(&|cell| iso_date_time(cell).is_some()) {
            Self::DateTime { format: String::new() }
        } else {
            Self::Character
        })
    }

    /// `cells` as a column of this type, and the problems of those that became NA.
    pub fn parsed(
        &self,
        call: &mut Call,
        cells: &[Text],
        locale: &Locale,
    ) -> Result<(Value, Vec<Problem>)> {
        let (column, expected): (Value, String) = match self {
            Self::Guess => return Self::guessed(call, cells, locale)?.parsed(call, cells, locale),
            Self::Skip => return Ok((Value::Null, Vec::new())),
            Self::Character => return Ok((cells.to_vec().into(), Vec::new())),
            Self::Logical => (each(cells, &truth), "1/0/T/F/TRUE/FALSE".into()),
            Self::Integer => (each(cells, &|cell| cell.parse::<i32>().ok()), "an integer".into()),
            Self::Double => {
                (each(cells, &|cell| locale.numbers.real(cell.as_bytes())), "a double".into())
            }
            Self::Number => (each(cells, &|cell| first_number(cell, locale)), "a number".into()),
            Self::Date { format } => {
                match if format.is_empty() { &locale.date_format } else { format }.as_str() {
                    ISO_DATE => {
                        let texts = each(cells, &iso_date);
                        let dates = call.invoke("as.Date", args![texts, "%Y-%m-%d"])?;
                        (dates, "date in ISO8601".into())
                    }
                    format => {
                        let dates = call.invoke("as.Date", args![cells.to_vec(), format])?;
                        (dates, format!("date like {format}"))
                    }
                }
            }
            Self::DateTime { format } => {
                let reading = |cell: &str| match format.as_str() {
                    "" => iso_date_time(cell).or_else(|| whole(cell, "%Y%m%d")),
                    format => whole(cell, format),
                };
                let seconds = each(cells, &|cell| Some(reading(cell)?.instant(&locale.zone)));
                (instants(seconds, locale.zone.name.clone()), format!("date like {format}"))
            }
            Self::Time { format } => {
                let layout = if format.is_empty() { &locale.time_format } else { format };
                let seconds = each(cells, &|cell| time_of_day(cell, layout));
                (times_of_day(seconds), format!("time like {format}"))
            }
            Self::Factor { levels, ordered, include_na } => {
                let factor = factor(cells, levels.as_deref(), *ordered, *include_na);
                (factor.into(), "value in level set".into())
            }
        };
        let is_nan = |cell: &str| locale.numbers.real(cell.as_bytes()).is_some_and(f64::is_nan);
        let failed = column.missing_mask().into_iter().zip(cells).enumerate();
        let problems = failed.filter_map(|(row, (is_missing, cell))| {
            let actual = cell.get().filter(|cell| is_missing && !is_nan(cell))?;
            Some(Problem {
                row: row + 1,
                column: None,
                expected: expected.clone(),
                actual: actual.into(),
            })
        });
        let problems = problems.collect();
        Ok((column, problems))
    }
}

const ISO_DATE: &str = "%AD";

fn each<T: Element>(cells: &[Text], parse: &dyn Fn(&str) -> Option<T>) -> Value {
    cells.iter().map(|cell| cell.get().and_then(parse).unwrap_or_else(T::na)).collect()
}

fn truth(cell: &str) -> Option<Logical> {
    match cell {
        "1" | "t" => Some(Logical::True),
        "0" | "f" => Some(Logical::False),
        _ => parse_logical(cell).map(Logical::from),
    }
}

/// 2024-01-31 or 2024/01/31, with hyphens.
fn iso_date(cell: &str) -> Option<Text> {
    let is_date = matches!(cell.as_bytes(), [_, _, _, _, b'-' | b'/', _, _, b'-' | b'/', _, _]);
    let digits = cell.bytes().filter(u8::is_ascii_digit).count();
    (is_date && digits == 8).then(|| cell.replace('/', "-").into())
}

fn whole(cell: &str, layout: &str) -> Option<Reading> {
    read(cell, layout).filter(|reading| reading.is_all_read)
}

fn iso_date_time(cell: &str) -> Option<Reading> {
    let is_dated = cell.get(..10).and_then(iso_date).is_some();
    let compact = || {
        let date = if is_dated { "%F" } else { "%Y%m%d" };
        let times = ["%H%M%OS%z", "%H%M%OS", "%H%M%z", "%H%M", "%H"];
        times.iter().find_map(|time| whole(cell, &format!("{date}T{time}")))
    };
    read_standard(cell).filter(|reading| is_dated && reading.is_all_read).or_else(compact)
}

fn time_of_day(cell: &str, layout: &str) -> Option<f64> {
    if layout == "%AT" { read_time(cell) } else { Some(whole(cell, layout)?.seconds) }
}

/// The first number in `cell`, whatever stands before and after it.
fn first_number(cell: &str, locale: &Locale) -> Option<f64> {
    let plain = cell
        .replace(locale.grouping, "")
        .replace('.', if locale.numbers.decimal == b'.' { "." } else { " " });
    let plain = plain.replace(char::from(locale.numbers.decimal), ".");
    let before = &plain[..plain.find(|c: char| c.is_ascii_digit())?];
    let before = before.strip_suffix('.').unwrap_or(before);
    let start = before.strip_suffix('-').unwrap_or(before).len();
    fast_float2::parse_partial(&plain[start..]).ok().map(|(number, _)| number)
}

fn factor(cells: &[Text], levels: Option<&[Text]>, ordered: bool, include_na: bool) -> Factor {
    let in_order = || {
        let firsts = Groups::of_elements(cells).duplicated().zip(cells).collect::<Vec<_>>();
        let firsts =
            firsts.into_iter().filter(|(repeats, cell)| !repeats && (include_na || !cell.is_na()));
        firsts.map(|(_, cell)| cell.clone()).collect()
    };
    let mut levels: Vec<Text> = levels.map_or_else(in_order, <[Text]>::to_vec);
    if include_na && cells.iter().any(Text::is_na) && !levels.iter().any(Text::is_na) {
        levels.push(Text::NA);
    }
    let numbers: FxHashMap<Option<&str>, i32> = levels.iter().map(Text::get).zip(1..).collect();
    let codes = cells.iter().map(|cell| numbers.get(&cell.get()).copied().unwrap_or(NA_INTEGER));
    let codes = codes.collect();
    Factor::new(codes, levels.into(), ordered)
}
