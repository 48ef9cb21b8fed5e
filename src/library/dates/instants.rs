//! Instants, of the class `POSIXct`, from text and from numbers.

use super::broken_down::{self, as_broken_down};
use super::calendar::{DAY, Day};
use super::convert::ambiguous;
use super::layout::{Reading, read, read_standard};
use super::spans::mapped;
use super::zones::{TZONE, Zone, zone_name};
use super::{BROKEN_DOWN, DATE, INSTANT, instants, numbers};
use crate::eval::{Builtin, Call};
use crate::value::elementwise::common_length;
use crate::value::{Factor, Kind, NA_INTEGER, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail};
use jiff::Timestamp;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("Sys.time()", |_| Ok(instants(now(), Value::Null)))
        .help("The time now. Subtract two to time some code.")
        .example("start <- Sys.time(); Sys.time() - start"),
    Builtin::new("date()", |call| {
        call.invoke("format", args![instants(now(), Value::Null), "%a %b %e %T %Y"])
    })
    .help("The date and time now, as a string.")
    .example("date()"),
    Builtin::generic("as.POSIXct(x, tz = \"\", ...)")
        .help(
            "Date-times, as seconds since 1970, from text such as \"2024-01-31 14:30\" or from \
             dates.",
        )
        .example("as.POSIXct(\"2024-01-31 14:30\", tz = \"UTC\")"),
    Builtin::new(
        "as.POSIXct.default(x, tz = \"\", format, tryFormats, optional = FALSE, origin, ...)",
        converted,
    )
    .inert(&["format", "tryFormats", "optional", "origin"]),
    Builtin::generic("as.POSIXlt(x, tz = \"\", ...)")
        .help(
            "Date-times as a list of their parts: sec, min, hour, mday, mon, year, \
             wday and yday.",
        )
        .example("as.POSIXlt(\"2024-01-31 14:30\")$hour"),
    Builtin::new(
        "as.POSIXlt.default(x, tz = \"\", format, tryFormats, optional = FALSE, origin, ...)",
        |call| {
            let x = call.value("x")?;
            if x.inherits(BROKEN_DOWN) {
                return Ok(x);
            }
            let times = converted(call)?;
            as_broken_down(&times, &Zone::of(call, &times)?)
        },
    )
    .inert(&["tz", "format", "tryFormats", "optional", "origin"]),
    Builtin::new(".POSIXct(xx, tz = NULL, cl = c(\"POSIXct\", \"POSIXt\"))", |call| {
        let classed = call.value("xx")?.with_attribute("class", call.value("cl")?);
        Ok(classed.with_attribute(TZONE, call.value("tz")?))
    })
    .help("Seconds since 1970 as date-times, with no checks.")
    .example(".POSIXct(0, \"UTC\")"),
    Builtin::constant(".leap.seconds", leap_seconds)
        .help("The midnights before which a leap second was added.")
        .example(".leap.seconds"),
    Builtin::new("strptime(x, format, tz = \"\")", strptime)
        .help(
            "Date-times from text in a format: %Y year, %m month, %d day, %H hour, %M minute, \
             %S second.",
        )
        .example("strptime(\"31/01/2024 14:30\", \"%d/%m/%Y %H:%M\", tz = \"UTC\")"),
    Builtin::new("ISOdatetime(year, month, day, hour, min, sec, tz = \"\")", from_parts)
        .help("Date-times from their parts.")
        .example("ISOdatetime(2024, 1, 31, 14, 30, 0, tz = \"UTC\")"),
    Builtin::new(
        "ISOdate(year, month, day, hour = 12, min = 0, sec = 0, tz = \"GMT\")",
        from_parts,
    )
    .help("Date-times from their parts, by default at noon in Greenwich.")
    .example("ISOdate(2024, 1:3, 1)"),
];

pub fn now() -> f64 {
    Timestamp::now().as_duration().as_secs_f64()
}

/// As the International Earth Rotation Service announced them.
fn leap_seconds(_: &mut Call) -> Result<Value> {
    const IN_JANUARY: [i64; 16] = [
        1973, 1974, 1975, 1976, 1977, 1978, 1979, 1980, 1988, 1990, 1991, 1996, 1999, 2006, 2009,
        2017,
    ];
    const IN_JULY: [i64; 11] = [1972, 1981, 1982, 1983, 1985, 1992, 1993, 1994, 1997, 2012, 2015];
    let mut months =
        [&IN_JANUARY.map(|year| 12 * year)[..], &IN_JULY.map(|year| 12 * year + 6)].concat();
    months.sort_unstable();
    let days = months.into_iter().filter_map(Day::starting_month);
    Ok(instants(Value::from_iter(days.map(|day| day.number() * DAY)), "GMT"))
}

impl Reading {
    /// `zone` is that of a text that gives no offset.
    pub fn instant(&self, zone: &Zone) -> f64 {
        let wall = self.day.number() * DAY + self.seconds;
        self.offset.map_or_else(|| zone.instant(wall), |offset| wall - offset)
    }
}

fn converted(call: &mut Call) -> Result<Value> {
    let (x, given) = (call.value("x")?, call.given::<String>("tz")?);
    let usual = if x.inherits(DATE) { "UTC".into() } else { zone_name(&x) };
    let zone = Zone::in_session(call, given.as_deref().unwrap_or(usual.as_str()))?;
    let seconds = match x.kind() {
        _ if x.inherits(INSTANT) && given.is_none() => return Ok(x),
        _ if x.inherits(BROKEN_DOWN) => broken_down::assembled(&x, &zone)?,
        _ if x.inherits(INSTANT) => numbers(&x),
        _ if x.inherits(DATE) => mapped(&numbers(&x), |days| days * DAY)?,
        kind if kind == Kind::Text || Factor::is(&x) => {
            from_text(call, &zone)?.with_names(x.names())
        }
        Kind::Integer | Kind::Real => {
            let origin = call.optional::<Value>("origin")?.unwrap_or(0.0.into());
            let origin = match origin.is_object() || origin.kind() == Kind::Text {
                true => call.invoke("as.POSIXct", args![origin, "UTC"])?,
                false => origin,
            };
            call.invoke("+", args![numbers(&x), numbers(&origin)])?
        }
        Kind::Null | Kind::Logical if !x.missing_mask().contains(&false) => {
            x.coerce::<f64>()?.into()
        }
        _ => bail!("do not know how to convert '{}' to class “POSIXct”", call.deparsed("x")),
    };
    Ok(instants(seconds, zone.name))
}

fn in_layouts(texts: &[Text], layouts: &[Text], zone: &Zone) -> Result<Value> {
    if layouts.is_empty() {
        bail!("invalid 'format' argument");
    }
    let pairs = texts.iter().cycle().zip(layouts.iter().cycle());
    let instant =
        |(text, layout): (&Text, &Text)| Some(read(text.get()?, layout.get()?)?.instant(zone));
    let length = common_length([texts.len(), layouts.len()]);
    Ok(pairs.take(length).map(|pair| instant(pair).unwrap_or(NA_REAL)).collect())
}

/// With no format, each string is read as far as it goes. R would drop the times of all if one
/// had none.
fn from_text(call: &mut Call, zone: &Zone) -> Result<Value> {
    let texts: Vector<Text> = call.arg("x")?;
    if let Some(layouts) = call.optional::<Vector<Text>>("format")? {
        return in_layouts(&texts, &layouts, zone);
    }
    let layout = call.optional::<Vector<Text>>("tryFormats")?.map(|layouts| {
        let reads_all = |layout: &&Text| {
            texts.iter().filter_map(Text::get).all(|text| read(text, layout.as_str()).is_some())
        };
        layouts.iter().find(reads_all).cloned().unwrap_or(Text::NA)
    });
    let mut seconds = Vec::with_capacity(texts.len());
    for text in &texts {
        let reading = match &layout {
            Some(layout) => layout.get().and_then(|layout| read(text.as_str(), layout)),
            None => read_standard(text.as_str()).filter(|reading| !reading.has_short_year),
        };
        match reading {
            Some(reading) => seconds.push(reading.instant(zone)),
            None if text.get().is_none_or(str::is_empty) => seconds.push(NA_REAL),
            None if call.arg("optional")? => return Ok(vec![NA_REAL; texts.len()].into()),
            None => return Err(ambiguous(text, &texts)),
        }
    }
    Ok(seconds.into())
}

fn strptime(call: &mut Call) -> Result<Value> {
    let (x, layouts): (_, Vector<Text>) = (call.value("x")?, call.arg("format")?);
    let zone = Zone::given(call, "tz")?;
    let seconds = in_layouts(&call.as_texts(&x)?, &layouts, &zone)?;
    let count = seconds.len();
    let names = x.names().filter(|names| names.len() == count && x.is_atomic());
    let mut parts = as_broken_down(&seconds.with_names(names), &zone)?;
    if !zone.is_universal() && !layouts.iter().any(|layout| layout.as_str().contains("%z")) {
        parts.set_field("gmtoff", vec![NA_INTEGER; count])?;
    }
    Ok(parts)
}

/// The wall time of a year, month, day, hour, minute and second, if the calendar has it.
pub fn wall_time([year, month, day, hour, minute, second]: [f64; 6]) -> Option<f64> {
    let is_whole = [year, month, day, hour, minute].iter().all(|part| part.fract() == 0.0);
    let is_time = [(hour, 25.0), (minute, 60.0), (second, 62.0)]
        .iter()
        .all(|(part, end)| (0.0..*end).contains(part));
    let day = Day::new(year as i64, month as i64, day as i64).filter(|_| is_whole && is_time)?;
    Some(day.number() * DAY + 3600.0 * hour + 60.0 * minute + second)
}

fn from_parts(call: &mut Call) -> Result<Value> {
    assembled(call, wall_time)
}

/// Serves each function with the parameters of `ISOdatetime`.
pub fn assembled(call: &mut Call, wall_time: fn([f64; 6]) -> Option<f64>) -> Result<Value> {
    let mut parts = Vec::new();
    for name in ["year", "month", "day", "hour", "min", "sec"] {
        parts.push(Factor::spelled_out(call.value(name)?).coerce::<f64>()?);
    }
    let zone = Zone::given(call, "tz")?;
    let instant = |i| {
        wall_time(std::array::from_fn(|j| parts[j].cycled(i)))
            .map_or(NA_REAL, |wall| zone.instant(wall))
    };
    let seconds = Value::from_iter((0..common_length(parts.iter().map(Vector::len))).map(instant));
    Ok(instants(seconds, zone.name))
}
