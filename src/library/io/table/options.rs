//! The arguments that the readers share, and the classes that a user gives to columns.

use super::cells::{Numerals, Spelling};
use super::fields::Dialect;
use super::layout::Request;
use super::rows::{EmptyRows, Format};
use crate::eval::Call;
use crate::value::{Kind, Result, Text, Value, Vector};
use crate::{bail, error};

impl Request {
    /// What the arguments of `read.table` or of a relative ask for.
    pub fn of(call: &mut Call) -> Result<Self> {
        let keeps_empty_rows = !call.arg::<bool>("blank.lines.skip")?;
        let names = call.given::<Vector<Text>>("col.names")?.filter(|names| !names.is_empty());
        Ok(Self {
            format: Format {
                dialect: dialect(call)?,
                spelling: spelling(call, Numerals::KeepWhole)?,
                declared: Vec::new(),
                fills_short_rows: call.arg("fill")?,
                ignores_surplus: call.arg("flush")?,
                empty_rows: if keeps_empty_rows { EmptyRows::All } else { EmptyRows::Separated },
            },
            has_header: call.arg("header")?,
            infers_header: !call.supplied("header"),
            names: names.map(Vector::into_vec),
            skip: call.given::<f64>("skip")?.map(|lines| lines as usize),
            most_rows: if call.has_parameter("nrows") { limit(call, "nrows")? } else { None },
            gave_separator: call.supplied("sep"),
            gave_decimal: call.supplied("dec"),
            gave_fill: call.supplied("fill"),
            gave_missing: call.supplied("na.strings"),
            checks_names: call.arg("check.names")?,
            classes: call
                .given::<Vector<Text>>("colClasses")?
                .filter(|classes| !classes.is_empty()),
        })
    }
}

/// An argument that is one byte, or empty.
pub fn single_byte(call: &mut Call, name: &str) -> Result<Option<u8>> {
    match call.optional::<String>(name)?.unwrap_or_default().as_bytes() {
        [] => Ok(None),
        &[byte] => Ok(Some(byte)),
        _ => bail!("invalid '{name}' value: must be one byte"),
    }
}

pub fn dialect(call: &mut Call) -> Result<Dialect> {
    let quotes = call.optional::<String>("quote")?.unwrap_or_default();
    if !quotes.is_ascii() {
        bail!("invalid quote symbol set");
    }
    let strips = if call.has_parameter("strip.white") {
        call.given::<Vector<i32>>("strip.white")?
    } else {
        None
    };
    if strips.iter().any(|each| each.iter().any(|&strips| strips != each[0])) {
        bail!("betahat does not support a different 'strip.white' for each column");
    }
    Ok(Dialect {
        separator: single_byte(call, "sep")?,
        quotes: quotes.into_bytes(),
        comment: single_byte(call, "comment.char")?,
        spares_cells: !call.supplied("comment.char"),
        strips_blanks: strips.is_some_and(|each| each.first() == Some(&1)),
    })
}

/// `usual` stands where the argument `numerals` is not given.
pub fn spelling(call: &mut Call, usual: Numerals) -> Result<Spelling> {
    let numerals = match numerals(call)? {
        None => usual,
        Some("allow.loss") => Numerals::RoundAll,
        Some(_) => Numerals::KeepLong,
    };
    let missing: Vector<Text> = call.arg("na.strings")?;
    Ok(Spelling {
        decimal: single_byte(call, "dec")?.ok_or_else(|| error!("invalid decimal separator"))?,
        missing: missing.iter().map(|word| word.as_str().into()).collect(),
        tries_logical: !call.has_parameter("tryLogical") || call.arg("tryLogical")?,
        numerals,
    })
}

fn numerals(call: &mut Call) -> Result<Option<&'static str>> {
    let is_given = call.has_parameter("numerals") && call.supplied("numerals");
    is_given.then(|| call.choice("numerals")).transpose()
}

/// For `numerals = "warn.loss"`: the numbers in `cells`, which were kept as text until now.
pub fn rounded(call: &mut Call, cells: &[Text], spelling: &Spelling) -> Result<Option<Value>> {
    if numerals(call)? != Some("warn.loss") {
        return Ok(None);
    }
    let rounding = Spelling { numerals: Numerals::RoundAll, ..spelling.clone() };
    let Some(numbers) = rounding.convert(cells) else { return Ok(None) };
    for cell in cells.iter().filter_map(Text::get) {
        if spelling.kind_of(cell.as_bytes()) == Kind::Text {
            call.warn(format!("accuracy loss in conversion from \"{cell}\" to numeric"))?;
        }
    }
    Ok(Some(numbers))
}

/// A count where zero or less means no limit.
pub fn limit(call: &mut Call, name: &str) -> Result<Option<usize>> {
    Ok(call.given::<f64>(name)?.filter(|&count| count >= 1.0).map(|count| count as usize))
}

/// Each column's entry in `colClasses`, which is NA where the reader is to decide.
pub fn classes(call: &mut Call, request: &Request, names: &[Text]) -> Result<Vec<Text>> {
    let Some(given) = &request.classes else {
        return Ok(vec![Text::NA; names.len()]);
    };
    let Some(named) = Value::from(given.clone()).names() else {
        return Ok(given.iter().cycle().take(names.len()).cloned().collect());
    };
    if !named.iter().all(|name| names.contains(name)) {
        call.warn("not all columns named in 'colClasses' exist")?;
    }
    let class =
        |name: &Text| named.iter().position(|known| known == name).and_then(|i| given.at(i));
    Ok(names.iter().map(|name| class(name).unwrap_or(Text::NA)).collect())
}

/// The kind of vector in which a column of a class is first read.
pub fn kind_for_class(class: &Text) -> Result<Option<Kind>> {
    Ok(Some(match class.get() {
        None => return Ok(None),
        Some("NULL") => Kind::Other,
        Some("logical") => Kind::Logical,
        Some("integer") => Kind::Integer,
        Some("numeric" | "double" | "real") => Kind::Real,
        Some("character" | "factor" | "Date" | "POSIXct") => Kind::Text,
        Some(other) => bail!("no method or default for coercing “character” to “{other}”"),
    }))
}
