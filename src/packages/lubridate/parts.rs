//! The parts of a date or a time.

use super::periods::{self, Part};
use super::times::Times;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::library::dates::calendar::{Day, Moment, WEEKDAYS};
use crate::library::dates::dates;
use crate::library::language::constants::MONTHS;
use crate::value::{Element, Factor, Logical, NA_INTEGER, NA_REAL, Result, Text, Value, Vector};

/// Declares a function that gives one part of each time.
macro_rules! getter {
    ($name:literal, $help:literal, $function:expr) => {
        Builtin::new(concat!($name, "(x)"), $function)
            .help($help)
            .example(concat!($name, "(ymd_hms(\"2024-03-09 14:20:30\"))"))
    };
}

/// The same, from a function of one `Moment`.
macro_rules! part {
    ($name:literal, $help:literal, $of_time:expr) => {
        getter!($name, $help, |call| part(call, $of_time))
    };
}

pub const BUILTINS: &[Builtin] = &[
    getter!("year", "The year.", |call| field(call, Part::Year, |it| it.day.year() as f64)),
    getter!("day", "The day of the month.", day_of_month),
    getter!("mday", "The day of the month.", day_of_month),
    getter!("hour", "The hour.", |call| field(call, Part::Hour, |it| it.hour() as i32)),
    getter!("minute", "The minute.", |call| field(call, Part::Minute, |it| it.minute() as i32)),
    getter!("second", "The second.", |call| field(call, Part::Second, Moment::second)),
    part!("yday", "The day of the year.", |it| it.day.ordinal() as f64),
    part!("qday", "The day of the quarter.", |it| {
        it.day.number() - quarter_start(it.day, 1, 0) + 1.0
    }),
    part!("week", "The week of the year, counted in sevens from the first of January.", |it| {
        ((it.day.ordinal() + 6) / 7) as f64
    }),
    part!("isoweek", "The week by ISO 8601, which starts on Monday.", |it| {
        it.day.iso_week().1 as f64
    }),
    part!("isoyear", "The year that the ISO week belongs to.", |it| it.day.iso_week().0 as f64),
    part!("epiweek", "The epidemiological week, which starts on Sunday.", |it| {
        epidemiological(it.day).1 as f64
    }),
    part!("epiyear", "The year that the epidemiological week belongs to.", |it| {
        epidemiological(it.day).0 as f64
    }),
    part!("am", "Whether a time is before noon.", |it| Logical::from(it.hour() < 12)),
    part!("pm", "Whether a time is noon or later.", |it| Logical::from(it.hour() >= 12)),
    getter!("dst", "Whether daylight saving time is in force.", summer),
    getter!("days_in_month", "The number of days in the month.", month_lengths),
    Builtin::new("month(x, label = FALSE, abbr = TRUE, locale)", month)
        .inert(&["label", "abbr", "locale"])
        .help("The month, as a number or as an ordered factor of names.")
        .example("month(ymd(\"2024-03-09\"), label = TRUE)"),
    Builtin::new(
        "wday(x, label = FALSE, abbr = TRUE, \
         week_start = getOption(\"lubridate.week.start\", 7), locale)",
        weekday,
    )
    .inert(&["abbr", "locale"])
    .help("The day of the week, from 1 for Sunday, or as an ordered factor of names.")
    .example("wday(ymd(\"2024-03-09\"), label = TRUE)"),
    Builtin::new("quarter(x, type = \"quarter\", fiscal_start = 1, with_year = FALSE)", quarter)
        .help("The quarter of the year.")
        .example("quarter(ymd(\"2024-03-09\"), with_year = TRUE)"),
    Builtin::new("semester(x, with_year = FALSE)", |call| match call.arg("with_year")? {
        true => part(call, |it| it.day.year() as f64 + ((it.day.month() + 5) / 6) as f64 / 10.0),
        false => part(call, |it| (it.day.month() as i32 + 5) / 6),
    })
    .help("The half of the year.")
    .example("semester(ymd(\"2024-03-09\"))"),
    Builtin::new("leap_year(date)", |call| {
        let years = numbers_or(call, "date", |it| it.day.year() as f64)?;
        let is_leap =
            |&year: &f64| year.is_finite().then(|| Day::new(year as i64, 2, 29).is_some());
        Ok(years.iter().map(|year| Logical::from(is_leap(year))).collect())
    })
    .help("Whether a year, or that of a date, has 366 days.")
    .example("leap_year(c(2023, 2024))"),
];

fn part<T: Element>(call: &mut Call, part: impl Fn(Moment) -> T) -> Result<Value> {
    Ok(Times::arg(call, "x")?.parts(part).into())
}

fn day_of_month(call: &mut Call) -> Result<Value> {
    field(call, Part::Day, |it| it.day.day() as i32)
}

/// A part that periods have too.
fn field<T: Element>(call: &mut Call, of_period: Part, of_time: fn(Moment) -> T) -> Result<Value> {
    match periods::view(&call.value("x")?) {
        Some(periods) => Ok(periods.iter().map(|period| period.get(of_period)).collect()),
        None => part(call, of_time),
    }
}

/// Plain numbers stand for the part itself.
fn numbers_or(call: &mut Call, name: &str, part: fn(Moment) -> f64) -> Result<Vector<f64>> {
    match call.value(name)? {
        x if x.is_numeric() && !x.is_object() => x.coerce(),
        x => Ok(Times::of(call, x)?.parts(part).into()),
    }
}

fn epidemiological(day: Day) -> (i64, i64) {
    let wednesday = Day::from_number(day.number() + (3 - day.weekday()) as f64).unwrap_or(day);
    (wednesday.year(), (wednesday.ordinal() + 6) / 7)
}

fn summer(call: &mut Call) -> Result<Value> {
    let Times { numbers, clock } = Times::arg(call, "x")?;
    let is_summer =
        |&time: &f64| Logical::from(time.is_finite().then(|| clock.zone.is_summer(time)));
    Ok(numbers.iter().map(is_summer).collect())
}

fn month_lengths(call: &mut Call) -> Result<Value> {
    let times = Times::arg(call, "x")?;
    let names = times.parts(|it| Text::from(&MONTHS[it.day.month() as usize - 1][..3]));
    let lengths = times.parts(|it| i32::from(it.day.in_cycle.days_in_month()));
    Ok(Value::from(lengths).with_names(Some(names.into())))
}

/// Numbers from 1 as they are, or as an ordered factor of `names`.
fn labelled(call: &mut Call, numbers: Vector<f64>, names: &[&str]) -> Result<Value> {
    if numbers.iter().any(|number| *number < 1.0 || *number > names.len() as f64) {
        bail!("Values are not in 1:{}", names.len());
    } else if !call.arg::<bool>("label")? {
        return Ok(numbers.into());
    }
    let is_short: bool = call.arg("abbr")?;
    let levels =
        names.iter().map(|&name| if is_short { &name[..3] } else { name }.into()).collect();
    let codes =
        numbers.iter().map(|&number| if number.is_nan() { NA_INTEGER } else { number as i32 });
    Ok(Factor::new(codes.collect(), levels, true).into())
}

fn month(call: &mut Call) -> Result<Value> {
    if call.value("x")?.inherits(periods::CLASS) {
        return field(call, Part::Month, |it| it.day.month() as f64);
    }
    let numbers = numbers_or(call, "x", |it| it.day.month() as f64)?;
    labelled(call, numbers, &MONTHS)
}

/// The argument `week_start`, from 0 for Sunday.
pub fn first_weekday(call: &mut Call) -> Result<i64> {
    let start = call.value("week_start")?;
    let named = |name: &str| {
        WEEKDAYS.iter().position(|day| day.to_lowercase().starts_with(&name.to_lowercase()))
    };
    match (start.as_str().and_then(named), start.first::<i32>()) {
        (Some(position), _) => Ok(position as i64),
        (None, Some(number @ 1..=7)) => Ok(i64::from(number) % 7),
        _ => bail!(
            "`week_start` must be a day's name, or a number from 1 for Monday to 7 for Sunday"
        ),
    }
}

fn weekday(call: &mut Call) -> Result<Value> {
    let (from_sunday, first) =
        (numbers_or(call, "x", |it| it.day.weekday() as f64 + 1.0)?, first_weekday(call)?);
    let mut names = WEEKDAYS;
    names.rotate_left(first as usize);
    let numbers = from_sunday.iter().map(|day| (day - 1.0 - first as f64).rem_euclid(7.0) + 1.0);
    labelled(call, numbers.collect(), &names)
}

/// The first day of the quarter that is some quarters `later` than that of `day`.
fn quarter_start(day: Day, first_month: i64, later: i64) -> f64 {
    let months = day.months() - (day.month() - first_month).rem_euclid(3) + 3 * later;
    Day::starting_month(months).map_or(NA_REAL, Day::number)
}

fn quarter(call: &mut Call) -> Result<Value> {
    let first = i64::from(call.arg::<i32>("fiscal_start")? - 1).rem_euclid(12) + 1;
    let number = |it: Moment| (it.day.month() - first).rem_euclid(12) / 3 + 1;
    // A fiscal year is named after the year in which it ends.
    let year = |it: Moment| it.day.year() + i64::from(first > 1 && it.day.month() >= first);
    let kind = call.value("type")?;
    let has_year = call.arg::<bool>("with_year")? || kind.is_true();
    match if has_year { "year.quarter" } else { kind.as_str().unwrap_or("quarter") } {
        "quarter" => part(call, |it| number(it) as i32),
        "year.quarter" => part(call, |it| year(it) as f64 + number(it) as f64 / 10.0),
        "date_first" => part(call, |it| quarter_start(it.day, first, 0)).map(dates),
        "date_last" => part(call, |it| quarter_start(it.day, first, 1) - 1.0).map(dates),
        "year_start/end" => part(call, |it| {
            Text::from(format!("{}/{:02} Q{}", year(it) - 1, year(it) % 100, number(it)))
        }),
        other => bail!("Unsupported type {other}"),
    }
}
