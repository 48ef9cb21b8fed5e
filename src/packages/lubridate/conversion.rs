//! Between dates, instants, time zones and decimal years.

use super::parsing::in_orders;
use super::times::Times;
use crate::eval::{Builtin, Call};
use crate::library::dates::calendar::DAY;
use crate::library::dates::clock::Clock;
use crate::library::dates::instants::{assembled, now, wall_time};
use crate::library::dates::spans::from_seconds;
use crate::library::dates::steps::YEAR;
use crate::library::dates::zones::{Zone, zone_name};
use crate::library::dates::{dates, instants};
use crate::value::elementwise::common_length;
use crate::value::{Factor, Kind, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("now(tzone = \"\")", |call| Ok(instants(now(), call.value("tzone")?)))
        .help("The time now.")
        .example("now(\"UTC\")"),
    Builtin::new("today(tzone = \"\")", |call| {
        Ok(dates((Zone::given(call, "tzone")?.wall(now()) / DAY).floor()))
    })
    .help("Today's date.")
    .example("today()"),
    Builtin::constant("origin", |_| Ok(instants(0.0, "UTC")))
        .help("The start of 1970 in UTC.")
        .example("origin"),
    Builtin::constant("NA_Date_", |_| Ok(dates(NA_REAL)))
        .help("A missing date.")
        .example("NA_Date_"),
    Builtin::constant("NA_POSIXct_", |_| Ok(instants(NA_REAL, "UTC")))
        .help("A missing date-time.")
        .example("NA_POSIXct_"),
    Builtin::new("as_date(x, tz = NULL, format = NULL, origin = \"1970-01-01\")", as_date)
        .inert(&["tz", "format", "origin"])
        .help("Dates from text or numbers, or from date-times in their own time zone.")
        .example("as_date(ymd_hms(\"2024-03-09 23:30:00\", tz = \"America/New_York\"))"),
    Builtin::new("date(x)", |call| match call.supplied("x") {
        true => Ok(days_of(&Times::arg(call, "x")?)),
        false => call.session.invoke("date", args![], call.env),
    })
    .help("The date of a date-time.")
    .example("date(now())"),
    Builtin::new("as_datetime(x, tz = NULL, format = NULL, origin = \"1970-01-01\")", as_instants)
        .inert(&["format", "origin"])
        .help("Date-times from text, dates or seconds since 1970, by default in UTC.")
        .example("as_datetime(\"2024-03-09 14:20\")"),
    Builtin::new("make_date(year = 1970L, month = 1L, day = 1L)", |call| {
        let parts = args![call.value("year")?, call.value("month")?, call.value("day")?];
        let midnights = call.invoke("lubridate::make_datetime", parts)?;
        Ok(days_of(&Times::of(call, midnights)?))
    })
    .help("Dates from their parts.")
    .example("make_date(2024, 1:3, 15)"),
    Builtin::new(
        "make_datetime(year = 1970L, month = 1L, day = 1L, hour = 0L, min = 0L, sec = 0, \
         tz = \"UTC\")",
        |call| assembled(call, carried_over),
    )
    .help("Date-times from their parts.")
    .example("make_datetime(2024, 3, 9, 14, 20)"),
    Builtin::new("tz(x)", |call| {
        let x = call.value("x")?;
        Ok(if x.inherits("POSIXt") { zone_name(&x).into() } else { "UTC".into() })
    })
    .help("The name of a time's zone.")
    .example("tz(now(\"Asia/Tokyo\"))"),
    Builtin::new("tz<-(x, value)", |call| same_clock_in(call, "x", "value"))
        .help("Changes the zone as force_tz does.")
        .example("x <- now(); tz(x) <- \"Asia/Tokyo\"; x"),
    Builtin::new("force_tz(time, tzone = \"\")", |call| same_clock_in(call, "time", "tzone"))
        .help("The instants at which the clocks of another zone show the same.")
        .example("force_tz(ymd_hms(\"2024-03-09 14:20:30\"), \"Asia/Tokyo\")"),
    Builtin::new("with_tz(time, tzone = \"\")", |call| {
        let times = Times::arg(call, "time")?.with_time_of_day();
        Ok(instants(times.numbers, Zone::given(call, "tzone")?.name))
    })
    .help("The same instants, as the clocks of another zone show them.")
    .example("with_tz(ymd_hms(\"2024-03-09 14:20:30\"), \"Asia/Tokyo\")"),
    Builtin::new("force_tzs(time, tzones, tzone_out = \"UTC\")", |call| {
        let times = Times::arg(call, "time")?;
        let seconds = in_each_zone(call, &times, "tzones", |time, zone| {
            zone.instant(times.clock.wall(time))
        })?;
        Ok(instants(seconds, Zone::given(call, "tzone_out")?.name))
    })
    .help("Like force_tz, with a zone for each time.")
    .example("force_tzs(now(), c(\"Asia/Tokyo\", \"Europe/Paris\"))"),
    Builtin::new("local_time(dt, tz = NULL, units = \"secs\")", |call| {
        let times = Times::arg(call, "dt")?.with_time_of_day();
        let seconds =
            in_each_zone(call, &times, "tz", |time, zone| zone.wall(time).rem_euclid(DAY))?;
        from_seconds(&seconds, &call.arg::<String>("units")?)
    })
    .help("The time since midnight, in a zone for each time.")
    .example("local_time(now(), \"Asia/Tokyo\", units = \"hours\")"),
    Builtin::new("format_ISO8601(x, usetz = FALSE, precision = NULL)", iso_8601)
        .help("Dates and times as ISO 8601 writes them, to a precision such as \"ym\".")
        .example("format_ISO8601(now(), precision = \"ymdhm\")"),
    Builtin::new("decimal_date(date)", decimal_years)
        .help("Times as years with a fraction.")
        .example("decimal_date(ymd(\"2024-07-02\"))"),
    Builtin::new("date_decimal(decimal, tz = \"UTC\")", from_decimal_years)
        .help("Times from years with a fraction.")
        .example("date_decimal(2024.5)"),
    Builtin::new("is.Date(x)", |call| is_any(call, &["Date"]))
        .help("Whether a value holds dates.")
        .example("is.Date(today())"),
    Builtin::new("is.POSIXt(x)", |call| is_any(call, &["POSIXt"]))
        .help("Whether a value holds date-times.")
        .example("is.POSIXt(now())"),
    Builtin::new("is.POSIXct(x)", |call| is_any(call, &["POSIXct"]))
        .help("Whether a value is of the class POSIXct.")
        .example("is.POSIXct(now())"),
    Builtin::new("is.POSIXlt(x)", |call| is_any(call, &["POSIXlt"]))
        .help("Whether a value is of the class POSIXlt.")
        .example("is.POSIXlt(now())"),
    Builtin::new("is.instant(x)", |call| is_any(call, &["Date", "POSIXt"]))
        .help("Whether a value holds dates or date-times.")
        .example("is.instant(now())"),
    Builtin::new("is.timepoint(x)", |call| is_any(call, &["Date", "POSIXt"]))
        .help("The same as is.instant.")
        .example("is.timepoint(now())"),
];

pub fn is_any(call: &mut Call, classes: &[&str]) -> Result<Value> {
    let x = call.value("x")?;
    Ok(classes.iter().any(|class| x.inherits(class)).into())
}

fn days_of(times: &Times) -> Value {
    dates(times.parts(|moment| moment.day.number()))
}

fn as_date(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if x.is_number_like() && !x.is_object() {
        let arguments = args![x.coerce::<f64>()?, call.value("origin")?];
        return call.invoke("as.Date", arguments);
    }
    let times = if x.inherits("Date") { x } else { as_instants(call)? };
    Ok(days_of(&Times::of(call, times)?))
}

fn as_instants(call: &mut Call) -> Result<Value> {
    let (x, given) = (call.value("x")?, call.optional::<String>("tz")?);
    let usual = if x.inherits("POSIXt") { zone_name(&x) } else { "UTC".into() };
    let zone = Zone::in_session(call, given.as_deref().unwrap_or(usual.as_str()))?;
    if x.kind() == Kind::Text || Factor::is(&x) {
        let Some(layout) = call.optional::<Value>("format")? else {
            let texts = call.as_texts(&x)?;
            return Ok(instants(in_orders(call, &texts, &["ymdHMS"], 3, &zone)?, zone.name));
        };
        call.invoke("as.POSIXct", args![x, zone.name, "format" => layout])
    } else if x.inherits("Date") {
        Ok(with_same_clock(&Times::of(call, x)?, zone))
    } else if x.inherits("POSIXt") {
        Ok(instants(Times::of(call, x)?.numbers, zone.name))
    } else {
        let arguments = args![x.coerce::<f64>()?, zone.name, "origin" => call.value("origin")?];
        call.invoke("as.POSIXct", arguments)
    }
}

fn with_same_clock(times: &Times, zone: Zone) -> Value {
    let seconds = times.numbers.iter().map(|&time| zone.instant(times.clock.wall(time)));
    instants(Value::from_iter(seconds), zone.name)
}

fn same_clock_in(call: &mut Call, times: &str, zone: &str) -> Result<Value> {
    Ok(with_same_clock(&Times::arg(call, times)?, Zone::given(call, zone)?))
}

/// `work` on each time and the zone beside it in `parameter`, or else its own.
fn in_each_zone(
    call: &mut Call,
    times: &Times,
    parameter: &str,
    work: impl Fn(f64, &Zone) -> f64,
) -> Result<Value> {
    let names = call.optional::<Vector<Text>>(parameter)?;
    let names = names.unwrap_or_else(|| vec![times.clock.zone.name.clone()].into());
    let zones = names
        .iter()
        .map(|name| Zone::in_session(call, name.as_str()))
        .collect::<Result<Vec<_>>>()?;
    let count = common_length([times.numbers.len(), zones.len()]);
    Ok((0..count).map(|i| work(times.numbers.cycled(i), &zones[i % zones.len()])).collect())
}

fn iso_8601(call: &mut Call) -> Result<Value> {
    const FIELDS: [&str; 6] = ["%Y", "-%m", "-%d", "T%H", ":%M", ":%S"];
    let (times, has_zone): (_, bool) = (Times::arg(call, "x")?, call.arg("usetz")?);
    let usual = if times.clock.counts_days { "ymd" } else { "ymdhms" };
    let precision = call.optional::<String>("precision")?.unwrap_or(usual.into());
    if precision.is_empty() || !usual.starts_with(&precision) {
        bail!("`precision` must be the start of \"{usual}\"");
    }
    let ending = if has_zone && !times.clock.counts_days { "%z" } else { "" };
    let layout = FIELDS[..precision.len()].concat() + ending;
    times.clock.spelled(&times.numbers.clone().into(), &[layout.into()])
}

/// The instant at which a year starts, and its length.
fn year_span(clock: &Clock, year: f64) -> (f64, f64) {
    let start = |year: f64| clock.number(YEAR.once().after(0.0, (year - 1970.0) as i64));
    (start(year), start(year + 1.0) - start(year))
}

fn decimal_years(call: &mut Call) -> Result<Value> {
    let times = Times::arg(call, "date")?.with_time_of_day();
    let decimal = |(&time, year): (&f64, f64)| {
        let (start, length) = year_span(&times.clock, year);
        year + (time - start) / length
    };
    Ok(times.numbers.iter().zip(times.parts(|it| it.day.year() as f64)).map(decimal).collect())
}

fn from_decimal_years(call: &mut Call) -> Result<Value> {
    let (years, clock): (Vector<f64>, _) =
        (call.arg("decimal")?, Clock::in_zone(Zone::given(call, "tz")?));
    let instant = |year: &f64| {
        let (start, length) = year_span(&clock, year.floor());
        start + (year - year.floor()) * length
    };
    Ok(instants(Value::from_iter(years.iter().map(instant)), clock.zone.name.clone()))
}

/// Hours past the end of a day lie in the next, and so do minutes and seconds.
fn carried_over([year, month, day, hour, minute, second]: [f64; 6]) -> Option<f64> {
    Some(wall_time([year, month, day, 0.0, 0.0, 0.0])? + 3600.0 * hour + 60.0 * minute + second)
}
