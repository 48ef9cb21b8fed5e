//! Dates from text and numbers.

use super::calendar::DAY;
use super::instants::now;
use super::layout::read;
use super::spans::mapped;
use super::spelling::ISO;
use super::zones::Zone;
use super::{DATE, as_dates, as_instants, dates, instants, numbers};
use crate::eval::{Builtin, Call};
use crate::value::elementwise::common_length;
use crate::value::{Element, Error, Kind, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("as.Date(x, ...)")
        .help(
            "Dates from text such as \"2024-01-31\". For other layouts give a format: %d day, \
             %m month, %b its name, %Y year.",
        )
        .example("as.Date(\"31/01/2024\", format = \"%d/%m/%Y\")"),
    Builtin::new(
        "as.Date.character(x, format, tryFormats = c(\"%Y-%m-%d\", \"%Y/%m/%d\"), \
         optional = FALSE, ...)",
        from_text,
    )
    .inert(&["tryFormats", "optional"]),
    Builtin::new(
        "as.Date.factor(x, format, tryFormats = c(\"%Y-%m-%d\", \"%Y/%m/%d\"), \
         optional = FALSE, ...)",
        from_text,
    )
    .inert(&["tryFormats", "optional"]),
    Builtin::new("as.Date.numeric(x, origin, ...)", from_numbers).inert(&["origin", "tz"]),
    Builtin::new("as.Date.POSIXct(x, tz = \"UTC\", ...)", |call| {
        let zone = Zone::given(call, "tz")?;
        days_in(&call.value("x")?, &zone)
    })
    .inert(&["format", "origin"]),
    Builtin::new("as.Date.POSIXlt(x, ...)", |call| {
        let x = call.value("x").and_then(|x| as_instants(call, x))?;
        days_in(&x, &Zone::of(call, &x)?)
    }),
    Builtin::new("as.Date.default(x, ...)", from_other).inert(&["tz"]),
    Builtin::new("Sys.Date()", |call| days_in(&now().into(), &Zone::in_session(call, "")?))
        .help("Today's date.")
        .example("Sys.Date()"),
    Builtin::generic("julian(x, ...)")
        .help("The number of days from an origin to each date.")
        .example("julian(as.Date(\"2024-01-31\"), origin = as.Date(\"2024-01-01\"))"),
    Builtin::new("julian.Date(x, origin = as.Date(\"1970-01-01\"), ...)", julian),
    Builtin::new("julian.POSIXt(x, origin, ...)", |call| {
        let origin = call.optional("origin")?.unwrap_or(instants(0.0, "GMT"));
        let args = args![call.value("x")?, &origin, "units" => "days"];
        Ok(call.invoke("difftime", args)?.with_attribute("origin", origin))
    }),
];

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
pub fn ambiguous(text: &Text, texts: &[Text]) -> Error {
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
    if text.as_str().contains(':') {
        let time = if text.as_str().matches(':').count() > 1 { " %H:%M:%S" } else { " %H:%M" };
        fitting.iter_mut().for_each(|layout| layout.push_str(time));
    }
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

/// The day that each instant falls on in a zone.
fn days_in(times: &Value, zone: &Zone) -> Result<Value> {
    mapped(&numbers(times), |instant| (zone.wall(instant) / DAY).floor()).map(dates)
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

fn julian(call: &mut Call) -> Result<Value> {
    let (x, origin) = (call.value("x")?, call.value("origin")?);
    if origin.len() != 1 {
        bail!("'origin' must be of length one");
    }
    let start = as_dates(call, origin.clone())?;
    Ok(call.invoke("-", args![numbers(&x), numbers(&start)])?.with_attribute("origin", origin))
}
