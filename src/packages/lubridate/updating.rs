//! Setting the parts of a date or a time.

use super::parts::first_weekday;
use super::periods::{Part, Period, ShortMonth};
use super::times::Times;
use crate::bail;
use crate::eval::{Builtin, Call, converted};
use crate::library::dates::calendar::{DAY, Moment};
use crate::library::dates::steps::MONTH;
use crate::value::elementwise::common_length;
use crate::value::{NA_REAL, Result, Value, Vector};

macro_rules! setter {
    ($name:literal) => {
        Builtin::new(concat!($name, "<-(x, value)"), |call| set_one(call, $name))
            .help(concat!("Sets what ", $name, "() gives."))
            .example(concat!("x <- ymd(\"2024-03-09\"); ", $name, "(x) <- 2; x"))
    };
}

pub const BUILTINS: &[Builtin] = &[
    setter!("year"),
    setter!("month"),
    setter!("week"),
    setter!("day"),
    setter!("mday"),
    setter!("yday"),
    setter!("hour"),
    setter!("minute"),
    setter!("second"),
    Builtin::new("wday<-(x, week_start = getOption(\"lubridate.week.start\", 7), value)", |call| {
        set_one(call, "wday")
    })
    .help("Moves to another day of the same week.")
    .example("x <- ymd(\"2024-03-09\"); wday(x) <- 2; x"),
    Builtin::new(
        "update.Date(object, ..., week_start = getOption(\"lubridate.week.start\", 7))",
        update,
    ),
    Builtin::new(
        "update.POSIXt(object, ..., week_start = getOption(\"lubridate.week.start\", 7))",
        update,
    ),
    Builtin::new("rollback(dates, roll_to_first = FALSE, preserve_hms = TRUE)", |call| {
        roll(call, 0)
    })
    .help("The last day of the month before.")
    .example("rollback(ymd(\"2024-03-09\"))"),
    Builtin::new("rollbackward(dates, roll_to_first = FALSE, preserve_hms = TRUE)", |call| {
        roll(call, 0)
    })
    .help("The same as rollback.")
    .example("rollbackward(ymd(\"2024-03-09\"))"),
    Builtin::new("rollforward(dates, roll_to_first = FALSE, preserve_hms = TRUE)", |call| {
        roll(call, 1)
    })
    .help("The last day of the month.")
    .example("rollforward(ymd(\"2024-03-09\"))"),
];

/// The parts that can be set, in the order in which `update` sets them.
const SETTABLE: [&str; 10] =
    ["year", "month", "week", "yday", "day", "mday", "wday", "hour", "minute", "second"];

/// The period that takes a part of `moment` to `value`.
fn gap(moment: Moment, name: &str, value: f64, first_weekday: i64) -> Period {
    let day = moment.day;
    match name {
        "year" => Period::of(Part::Year, value - day.year() as f64),
        "month" => Period::of(Part::Month, value - day.month() as f64),
        "week" => Period::of(Part::Day, 7.0 * (value - ((day.ordinal() + 6) / 7) as f64)),
        "yday" => Period::of(Part::Day, value - day.ordinal() as f64),
        "wday" => Period::of(
            Part::Day,
            value - 1.0 - (day.weekday() - first_weekday).rem_euclid(7) as f64,
        ),
        "hour" => Period::of(Part::Hour, value - moment.hour() as f64),
        "minute" => Period::of(Part::Minute, value - moment.minute() as f64),
        "second" => Period::of(Part::Second, value - moment.second()),
        _ => Period::of(Part::Day, value - day.day() as f64),
    }
}

fn set(
    call: &mut Call,
    mut times: Times,
    settings: &[(&str, Vector<f64>)],
    short: ShortMonth,
) -> Result<Value> {
    let first = if call.has_parameter("week_start") { first_weekday(call)? } else { 0 };
    if settings.iter().any(|(name, _)| ["hour", "minute", "second"].contains(name)) {
        times = times.with_time_of_day();
    }
    let count = common_length(settings.iter().map(|it| it.1.len()).chain([times.numbers.len()]));
    Ok(times.reset(count, |wall, i| {
        let Some(moment) = Moment::at(wall) else { return NA_REAL };
        let of_months = settings.iter().filter(|(name, _)| ["year", "month"].contains(name));
        let months = of_months.fold(Period::ZERO, |sum, (name, values)| {
            sum + gap(moment, name, values.cycled(i), first)
        });
        // A day that is about to be set need not exist in the new month.
        let sets_day = settings.iter().any(|(name, _)| ["day", "mday", "yday"].contains(name));
        let mut wall = months.after(wall, if sets_day { ShortMonth::LastDay } else { short });
        for (name, values) in settings.iter().filter(|(name, _)| !["year", "month"].contains(name))
        {
            wall = Moment::at(wall)
                .map_or(NA_REAL, |it| gap(it, name, values.cycled(i), first).after(wall, short));
        }
        wall
    }))
}

fn set_one(call: &mut Call, name: &str) -> Result<Value> {
    let (times, values) = (Times::arg(call, "x")?, call.arg("value")?);
    set(call, times, &[(name, values)], ShortMonth::Missing)
}

fn update(call: &mut Call) -> Result<Value> {
    let mut settings = Vec::new();
    for dot in call.dots()? {
        let given = dot.name.map_or("", |name| name.name());
        let is_meant = |name: &&&str| {
            !given.is_empty()
                && (name.starts_with(given) || given.strip_suffix('s') == Some(**name))
        };
        let Some(name) = SETTABLE.iter().find(is_meant) else {
            bail!("update() of a time takes {}, and not '{given}'", SETTABLE.join(", "))
        };
        settings.push((*name, converted(dot.value, name)?));
    }
    settings.sort_by_key(|(name, _)| SETTABLE.iter().position(|other| other == name));
    let times = Times::arg(call, "object")?;
    set(call, times, &settings, ShortMonth::Spill)
}

/// To the day before the start of this month, or of one some months `later`.
fn roll(call: &mut Call, later: i64) -> Result<Value> {
    let back = if call.arg("roll_to_first")? { 0.0 } else { DAY };
    let (times, keeps_time): (_, bool) = (Times::arg(call, "dates")?, call.arg("preserve_hms")?);
    Ok(times.reset(times.numbers.len(), |wall, _| {
        let time_of_day = if keeps_time { wall.rem_euclid(DAY) } else { 0.0 };
        MONTH.once().after(MONTH.start(wall, 0), later) - back + time_of_day
    }))
}
