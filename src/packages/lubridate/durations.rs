//! Durations: exact numbers of seconds.

use super::periods::{Period, amounts, from_texts};
use super::spans::seconds_of;
use crate::eval::{Builtin, Call};
use crate::library::dates::calendar::DAY;
use crate::value::number::as_text;
use crate::value::rounding::round;
use crate::value::{Result, Text, Value, Vector};

macro_rules! in_unit {
    ($name:literal) => {
        Builtin::new(concat!("d", $name, "(x = 1)"), |call| counted(call, $name))
            .help(concat!("A duration of ", $name, "."))
            .example(concat!("d", $name, "(1.5)"))
    };
}

pub const BUILTINS: &[Builtin] = &[
    in_unit!("years"),
    in_unit!("months"),
    in_unit!("weeks"),
    in_unit!("days"),
    in_unit!("hours"),
    in_unit!("minutes"),
    in_unit!("seconds"),
    in_unit!("milliseconds"),
    in_unit!("microseconds"),
    Builtin::new("duration(num = NULL, units = \"seconds\", ...)", |call| {
        Ok(durations(amounts(call)?.into_iter().map(Period::seconds)))
    })
    .inert(&["units"])
    .help("A duration, from text such as \"2 days 3 hours\" or from amounts of units.")
    .example("duration(90, \"minutes\")"),
    Builtin::new("as.duration(x, ...)", |call| {
        let x = call.value("x")?;
        Ok(match x.elements::<Text>() {
            Some(texts) => durations(from_texts(texts).into_iter().map(Period::seconds)),
            None => durations(seconds_of(&x)?),
        })
    })
    .help("A span as a duration.")
    .example("as.duration(ymd(\"2024-03-09\") - ymd(\"2024-01-01\"))"),
];

pub const CLASS: &str = "Duration";

pub fn durations(seconds: impl IntoIterator<Item = f64>) -> Value {
    Value::from_iter(seconds).with_class(&[CLASS, "Timespan"])
}

fn counted(call: &mut Call, unit: &str) -> Result<Value> {
    let length = Period::unit(unit)?.0.seconds();
    Ok(durations(call.arg::<Vector<f64>>("x")?.iter().map(|amount| amount * length)))
}

/// Such as "90s (~1.5 minutes)".
pub fn spelled(seconds: f64) -> Text {
    const UNITS: [(&str, f64); 5] = [
        ("years", 365.25 * DAY),
        ("weeks", 7.0 * DAY),
        ("days", DAY),
        ("hours", 3600.0),
        ("minutes", 60.0),
    ];
    let unit = UNITS.iter().find(|(_, length)| seconds.abs() >= *length);
    let about =
        unit.map(|(name, length)| format!(" (~{} {name})", as_text(round(seconds / length, 2.0))));
    (!seconds.is_nan())
        .then(|| format!("{}s{}", as_text(seconds), about.unwrap_or_default()))
        .into()
}
