//! `read_dta` and `read_sav`.

use super::labelled::with_labels;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::library::dates::calendar::DAY;
use crate::library::dates::spans::mapped;
use crate::library::dates::{dates, instants};
use crate::library::io::input::read_bytes;
use crate::packages::foreign::spss_file::{Format, SpssFile, Variable};
use crate::packages::foreign::stata_file::{DAYS_BEFORE_1970, StataFile, Unit};
use crate::packages::hms::times::times_of_day;
use crate::packages::readr::delimited::selected;
use crate::packages::tibble::Tibble;
use crate::packages::tibble::repair::repaired_as;
use crate::system::encoding;
use crate::value::combine::concatenate;
use crate::value::subscript::Positions;
use crate::value::{Kind, Result, Text, Value};

macro_rules! reader {
    ($start:literal, $function:expr) => {
        Builtin::new(
            concat!(
                $start,
                ", col_select = NULL, skip = 0, n_max = Inf, .name_repair = \"unique\")"
            ),
            $function,
        )
        .lazy()
    };
}

pub const BUILTINS: &[Builtin] = &[
    reader!("read_dta(file, encoding = NULL", read_stata)
        .help("Reads a Stata file as a tibble. as_factor makes factors of its labelled columns.")
        .example("try(read_dta(\"survey.dta\"))"),
    reader!("read_stata(file, encoding = NULL", read_stata)
        .help("Another name for read_dta.")
        .example("try(read_stata(\"survey.dta\"))"),
    reader!("read_sav(file, encoding = NULL, user_na = FALSE", read_spss)
        .unsupported(&["user_na"])
        .help("Reads an SPSS file as a tibble. as_factor makes factors of its labelled columns.")
        .example("try(read_sav(\"survey.sav\"))"),
    reader!("read_spss(file, user_na = FALSE", read_spss)
        .unsupported(&["user_na"])
        .help("Another name for read_sav.")
        .example("try(read_spss(\"survey.sav\"))"),
];

fn contents(call: &mut Call) -> Result<Vec<u8>> {
    // The parsers tell these two encodings apart by themselves, and can be given no other.
    if call.has_parameter("encoding")
        && let Some(name) = call.optional::<String>("encoding")?
        && !encoding::named(&name).is_some_and(|it| ["UTF-8", "windows-1252"].contains(&it.name()))
    {
        bail!("betahat cannot read such a file in the encoding '{name}', only in UTF-8 or latin1");
    }
    let source = call.value("file")?;
    read_bytes(call, &source)
}

/// The rows and columns that the arguments ask for.
fn wanted_part(call: &mut Call, mut table: Tibble) -> Result<Value> {
    table.names = repaired_as(call, ".name_repair", &table.names)?;
    let start = table.rows.min(call.arg("skip")?);
    let most: f64 = call.arg("n_max")?;
    let end = if most >= 0.0 { start.saturating_add(most as usize) } else { usize::MAX };
    let table = table.rows_at(&Positions::Run(start..end.min(table.rows)))?;
    Ok(selected(call, &table)?.unwrap_or(table).into())
}

fn described(x: Value, description: &Text) -> Value {
    x.with_attribute("label", (!description.is_empty()).then(|| description.clone()))
}

fn read_stata(call: &mut Call) -> Result<Value> {
    let file = StataFile::read(&contents(call)?)?;
    let columns = (0..file.names.len()).map(|j| stata_column(&file, j));
    let columns = columns.collect::<Result<Vec<_>>>()?;
    let table = wanted_part(call, Tibble::new(file.names.iter().cloned().zip(columns)))?;
    Ok(described(table, &file.title))
}

fn stata_column(file: &StataFile, j: usize) -> Result<Value> {
    let stored = &file.columns[j];
    let values = match file.unit_of(j) {
        _ if stored.kind() == Kind::Text => stored.clone(),
        Some(Unit::Days) => dates(mapped(stored, |days| days - DAYS_BEFORE_1970)?),
        Some(Unit::Milliseconds) => {
            instants(mapped(stored, |count| count / 1000.0 - DAYS_BEFORE_1970 * DAY)?, "UTC")
        }
        None => stored.clone().coerce_to(Kind::Real)?,
    };
    let column = described(values, &file.descriptions[j])
        .with_attribute("format.stata", file.formats[j].clone());
    match file.table_of(j) {
        Some(labels) if !column.is_object() => with_labels(column, labels),
        _ => Ok(column),
    }
}

fn read_spss(call: &mut Call) -> Result<Value> {
    let file = SpssFile::read(&contents(call)?)?;
    let mut columns = Vec::new();
    for mut variable in file.variables {
        variable.blank_missing();
        columns.push((variable.name.clone(), spss_column(&variable)?));
    }
    wanted_part(call, Tibble::new(columns))
}

/// SPSS fills strings out with blanks.
fn unpadded(x: &Value) -> Value {
    match x.elements::<Text>() {
        Some(texts) => Value::texts(texts.iter().map(|text| text.as_str().trim_end())),
        None => x.clone(),
    }
}

fn spss_column(variable: &Variable) -> Result<Value> {
    const USUAL_DISPLAY_WIDTH: i32 = 8;
    // SPSS counts seconds from 14 October 1582.
    const SECONDS_BEFORE_1970: f64 = 141_428.0 * DAY;
    let (stored, Format { name, width, decimals }) = (&variable.values, &variable.format);
    let values = match *name {
        _ if stored.kind() == Kind::Text => unpadded(stored),
        "DATE" | "ADATE" | "EDATE" | "JDATE" | "SDATE" => {
            dates(mapped(stored, |seconds| (seconds - SECONDS_BEFORE_1970) / DAY)?)
        }
        "DATETIME" => instants(mapped(stored, |seconds| seconds - SECONDS_BEFORE_1970)?, "UTC"),
        "TIME" | "DTIME" => times_of_day(stored.clone()),
        _ => stored.clone(),
    };
    let format = match (*name, decimals) {
        ("F", _) | (_, 1..) => format!("{name}{width}.{decimals}"),
        _ => format!("{name}{width}"),
    };
    let display_width = variable.display_width.filter(|&it| it != USUAL_DISPLAY_WIDTH);
    let column = described(values, &variable.description)
        .with_attribute("format.spss", format)
        .with_attribute("display_width", display_width);
    if variable.labels.is_empty() || column.is_object() {
        return Ok(column);
    }
    let codes = unpadded(&concatenate(variable.labels.iter().map(|(code, _)| code))?);
    let names = variable.labels.iter().map(|(_, label)| label.clone()).collect();
    with_labels(column, &codes.with_names(Some(names)))
}
