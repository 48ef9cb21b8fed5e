//! Dates from text and numbers, and back.

use super::calendar::Day;
use super::layout::{read, write};
use super::{DATE, as_dates, dates, numbers};
use crate::eval::{Builtin, Call};
use crate::print::omitted;
use crate::value::elementwise::common_length;
use crate::value::number::non_finite;
use crate::value::subscript::Positions;
use crate::value::{Element, Error, Kind, NA_REAL, Result, Text, Value, Vector, is_na_real};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("as.Date(x, ...)")
        .help("Dates from text such as \"2024-01-31\". For other layouts give a format: %d day, %m month, %b its name, %Y year.")
        .example("as.Date(\"31/01/2024\", format = \"%d/%m/%Y\")"),
    Builtin::new("as.Date.character(x, format, tryFormats = c(\"%Y-%m-%d\", \"%Y/%m/%d\"), optional = FALSE, ...)", from_text).inert(&["tryFormats", "optional"]),
    Builtin::new("as.Date.factor(x, format, tryFormats = c(\"%Y-%m-%d\", \"%Y/%m/%d\"), optional = FALSE, ...)", from_text).inert(&["tryFormats", "optional"]),
    Builtin::new("as.Date.numeric(x, origin, ...)", from_numbers).inert(&["origin", "tz"]),
    Builtin::new("as.Date.POSIXct(x, tz = \"UTC\", ...)", from_instants),
    Builtin::new("as.Date.default(x, ...)", from_other).inert(&["tz"]),
    Builtin::new("Sys.Date()", |_| Ok(dates(Day::today().number())))
        .help("Today's date.")
        .example("Sys.Date()"),
    Builtin::new("format.Date(x, format = \"%Y-%m-%d\", ...)", format),
    Builtin::new("as.character.Date(x, format = \"%Y-%m-%d\", ...)", |call| Ok(format(call)?.bare())),
    Builtin::new("strftime(x, format = \"\", tz = \"\", usetz = FALSE)", strftime)
        .unsupported(&["tz", "usetz"])
        .help("Dates as text, in the given format.")
        .example("strftime(as.Date(\"2024-01-31\"), \"%j\")"),
    Builtin::new("print.Date(x, max = NULL, ...)", print).invisible().inert(&["max"]),
    Builtin::generic("weekdays(x, abbreviate)")
        .help("The name of each date's day of the week.")
        .example("weekdays(as.Date(\"2024-01-31\"))"),
    Builtin::new("weekdays.Date(x, abbreviate = FALSE)", |call| named_part(call, "%A", "%a")),
    Builtin::generic("months(x, abbreviate)")
        .help("The name of each date's month.")
        .example("months(as.Date(\"2024-01-31\"))"),
    Builtin::new("months.Date(x, abbreviate = FALSE)", |call| named_part(call, "%B", "%b")),
    Builtin::generic("quarters(x, abbreviate)")
        .help("Each date's quarter of the year, from \"Q1\" to \"Q4\".")
        .example("quarters(as.Date(\"2024-01-31\"))"),
    Builtin::new("quarters.Date(x, ...)", quarters),
    Builtin::generic("julian(x, ...)")
        .help("The number of days from an origin to each date.")
        .example("julian(as.Date(\"2024-01-31\"), origin = as.Date(\"2024-01-01\"))"),
    Builtin::new("julian.Date(x, origin = as.Date(\"1970-01-01\"), ...)", julian),
];

pub const ISO: &str = "%Y-%m-%d";

fn from_text(call: &mut Call) -> Result<Value> {
    let (x, texts): (Value, Vector<Text>) = (call.value("x")?, call.arg("x")?);
    let layouts = match call.given::<Vector<Text>>("format")? {
        Some(layouts) if layouts.is_empty() => bail!("invalid 'format' argument"),
        Some(layouts) => layouts,
        None => vec![fitting_layout(call, &texts)?].into(),
    };
    let is_guess = !call.supplied("format") && !call.supplied("tryFormats");
    let mut days = Vec::with_capacity(texts.len());
    let mut advice = None;
    for (text, layout) in texts
        .iter()
        .cycle()
        .zip(layouts.iter().cycle())
        .take(common_length([texts.len(), layouts.len()]))
    {
        let reading = text.get().zip(layout.get()).and_then(|(text, layout)| read(text, layout));
        match &reading {
            Some(reading) if reading.has_short_year && is_guess => {
                return Err(ambiguous(text, &texts));
            }
            Some(reading)
                if reading.has_short_year
                    || reading.has_digits_left && layout.as_str().ends_with("%y") =>
            {
                advice.get_or_insert_with(|| {
                    format!("\"{text}\" was read as the year {}: %Y is a year of four digits, and %y one of two", reading.day.year())
                });
            }
            _ => {}
        }
        days.push(reading.map_or(NA_REAL, |reading| reading.day.number()));
    }
    advice.inspect(|advice| call.advise(advice));
    let names = x.names().filter(|names| names.len() == days.len());
    Ok(dates(Value::from(days).with_names(names)))
}

/// The first of `tryFormats` that reads the first string, or NA if there is none to read.
fn fitting_layout(call: &mut Call, texts: &[Text]) -> Result<Text> {
    let Some(first) = texts.iter().find(|text| !text.is_na() && !text.is_empty()) else {
        return Ok(Text::NA);
    };
    let layouts: Vector<Text> =
        call.given("tryFormats")?.unwrap_or_else(|| vec![ISO.into(), "%Y/%m/%d".into()].into());
    match layouts.iter().find(|layout| read(first.as_str(), layout.as_str()).is_some()) {
        Some(layout) => Ok(layout.clone()),
        None if call.arg("optional")? => Ok(Text::NA),
        None => Err(ambiguous(first, texts)),
    }
}

/// R's error, with the formats that would read `text`, and if possible all of `texts`.
fn ambiguous(text: &Text, texts: &[Text]) -> Error {
    const ORDERS: [&str; 6] =
        ["%d-%m-%Y", "%m-%d-%Y", "%d-%b-%Y", "%b-%d-%Y", "%b %d, %Y", "%Y-%m-%d"];
    let reads = |text: &Text, layout: &str| {
        read(text.as_str(), layout)
            .is_some_and(|reading| !reading.has_short_year && !reading.has_digits_left)
    };
    let layouts =
        ORDERS.iter().flat_map(|order| ["-", "/", ".", " ", ""].map(|gap| order.replace('-', gap)));
    let mut fitting: Vec<String> = layouts
        .flat_map(|layout| [layout.replace("%Y", "%y"), layout])
        .filter(|layout| reads(text, layout))
        .collect();
    let coverage =
        |layout: &String| texts.iter().take(1000).filter(|text| reads(text, layout)).count();
    let best = fitting.iter().map(coverage).max();
    fitting.retain(|layout| Some(coverage(layout)) == best);
    // Blanks match anything or nothing, so several layouts may be one reading.
    fitting.dedup_by_key(|layout| layout.replace(' ', ""));
    let advice = match fitting.is_empty() {
        true => "give a format, in which %d is the day, %m the month, %b its name and %Y the year"
            .into(),
        false => format!("use format = \"{}\"", fitting.join("\" or \"")),
    };
    error!("character string is not in a standard unambiguous format")
        .hint(format!("to read {:?}, {advice}", text.as_str()))
}

fn from_numbers(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let Some(origin) = call.optional::<Value>("origin")? else { return Ok(dates(x)) };
    let args = [args![origin], call.dots()?].concat();
    let origin = call.invoke("as.Date", args)?;
    call.invoke("+", args![origin, x])
}

fn from_instants(call: &mut Call) -> Result<Value> {
    let args = args![call.value("x")?, ISO, "tz" => call.value("tz")?];
    let texts = call.invoke("format", args)?;
    as_dates(call, texts)
}

fn from_other(call: &mut Call) -> Result<Value> {
    match call.value("x")? {
        x if x.inherits(DATE) => Ok(x),
        x if x.kind() <= Kind::Logical && x.missing_mask().iter().all(|&is_na| is_na) => {
            Ok(dates(x.coerce::<f64>()?))
        }
        x if x.kind() == Kind::Text => {
            let args = [args![x], call.dots()?].concat();
            call.invoke("as.Date.character", args)
        }
        _ => bail!("do not know how to convert '{}' to class “Date”", call.deparsed("x")),
    }
}

/// Each date in its layout, with the names.
pub fn spelled(x: &Value, layouts: &[Text]) -> Result<Value> {
    let days = x.coerce::<f64>()?;
    let length = common_length([days.len(), layouts.len()]);
    let mut out = String::new();
    let spell = |(&days, layout): (&f64, &Text)| match Day::from_number(days) {
        Some(day) => {
            out.clear();
            write(&mut out, day, if layout.is_empty() { ISO } else { layout.as_str() });
            Text::from(out.as_str())
        }
        None => non_finite(days).filter(|_| !is_na_real(days)).into(),
    };
    let texts: Value =
        days.iter().cycle().zip(layouts.iter().cycle()).take(length).map(spell).collect();
    Ok(texts.with_names(x.names().map(|names| (0..length).map(|i| names.cycled(i)).collect())))
}

fn format(call: &mut Call) -> Result<Value> {
    spelled(&call.value("x")?, &call.arg::<Vector<Text>>("format")?)
}

fn strftime(call: &mut Call) -> Result<Value> {
    let (x, layout) = (call.value("x")?, call.value("format")?);
    if !x.inherits(DATE) && !x.inherits("POSIXct") {
        return Err(error!("betahat's strftime() takes only dates").hint("convert with as.Date()"));
    }
    call.invoke("format", if layout.as_str() == Some("") { args![x] } else { args![x, layout] })
}

fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if x.is_empty() {
        return call.write("Date of length 0\n").map(|()| x);
    }
    let shown = x.len().min(call.optional("max")?.unwrap_or(call.style().max));
    let texts = spelled(&x.select(&Positions::all(shown)), &[ISO.into()])?;
    let args = [args![texts, "max" => shown + 1], call.dots()?].concat();
    call.invoke("print", args)?;
    if shown < x.len() {
        call.write(&omitted(x.len() - shown, "entry", "entries"))?;
    }
    Ok(x)
}

fn named_part(call: &mut Call, whole: &str, short: &str) -> Result<Value> {
    spelled(&call.value("x")?, &[if call.arg("abbreviate")? { short } else { whole }.into()])
}

fn quarters(call: &mut Call) -> Result<Value> {
    let quarter = |&days: &f64| {
        Day::from_number(days).map_or("QNA".into(), |day| format!("Q{}", (day.month() + 2) / 3))
    };
    Ok(Value::texts(call.arg::<Vector<f64>>("x")?.iter().map(quarter)))
}

fn julian(call: &mut Call) -> Result<Value> {
    let (x, origin) = (call.value("x")?, call.value("origin")?);
    if origin.len() != 1 {
        bail!("'origin' must be of length one");
    }
    let start = as_dates(call, origin.clone())?;
    Ok(call.invoke("-", args![numbers(&x), numbers(&start)])?.with_attribute("origin", origin))
}
