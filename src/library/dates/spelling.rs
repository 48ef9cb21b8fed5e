//! Dates and times as text.

use super::calendar::{DAY, Moment};
use super::clock::Clock;
use super::zones::Zone;
use super::{BROKEN_DOWN, DATE, INSTANT, as_times, like, numbers};
use crate::eval::{Builtin, Call};
use crate::print::omitted;
use crate::value::subscript::Positions;
use crate::value::{Arg, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("format.Date(x, format = \"%Y-%m-%d\", ...)", format_dates),
    Builtin::new("as.character.Date(x, format = \"%Y-%m-%d\", ...)", |call| {
        Ok(format_dates(call)?.bare())
    }),
    Builtin::new(
        "format.POSIXct(x, format = \"\", tz, usetz = FALSE, digits = \
         getOption(\"digits.secs\"), ...)",
        format,
    ),
    Builtin::new(
        "format.POSIXlt(x, format = \"\", usetz = FALSE, digits = getOption(\"digits.secs\"), ...)",
        format,
    ),
    Builtin::new("as.character.POSIXt(x, format, digits = 6L, ...)", as_character),
    Builtin::new("strftime(x, format = \"\", tz = \"\", usetz = FALSE, ...)", |call| {
        let mut args = args![call.value("x")?];
        if !args[0].value.inherits(DATE) {
            args.push(Arg::named("tz", call.value("tz")?));
        }
        let parts = call.invoke("as.POSIXlt", args)?;
        let args =
            [args![parts, call.value("format")?, call.value("usetz")?], call.dots()?].concat();
        call.invoke("format", args)
    })
    .inert(&["tz"])
    .help("Dates and times as text, in the given format.")
    .example("strftime(as.Date(\"2024-01-31\"), \"%j\")"),
    Builtin::new("print.Date(x, max = NULL, ...)", |call| print(call, DATE))
        .invisible()
        .inert(&["max"]),
    Builtin::new(
        "print.POSIXct(x, tz = \"\", usetz = TRUE, max = NULL, digits = NULL, ...)",
        |call| print(call, INSTANT),
    )
    .invisible()
    .inert(&["max"]),
    Builtin::new(
        "print.POSIXlt(x, tz = \"\", usetz = TRUE, max = NULL, digits = NULL, ...)",
        |call| print(call, BROKEN_DOWN),
    )
    .invisible()
    .inert(&["max"]),
    Builtin::generic("weekdays(x, abbreviate)")
        .help("The name of each date's day of the week.")
        .example("weekdays(as.Date(\"2024-01-31\"))"),
    Builtin::new("weekdays.Date(x, abbreviate = FALSE)", |call| named_part(call, "%A", "%a")),
    Builtin::new("weekdays.POSIXt(x, abbreviate = FALSE)", |call| named_part(call, "%A", "%a")),
    Builtin::generic("months(x, abbreviate)")
        .help("The name of each date's month.")
        .example("months(as.Date(\"2024-01-31\"))"),
    Builtin::new("months.Date(x, abbreviate = FALSE)", |call| named_part(call, "%B", "%b")),
    Builtin::new("months.POSIXt(x, abbreviate = FALSE)", |call| named_part(call, "%B", "%b")),
    Builtin::generic("quarters(x, abbreviate)")
        .help("Each date's quarter of the year, from \"Q1\" to \"Q4\".")
        .example("quarters(as.Date(\"2024-01-31\"))"),
    Builtin::new("quarters.Date(x, ...)", quarters),
    Builtin::new("quarters.POSIXt(x, ...)", quarters),
];

pub const ISO: &str = "%Y-%m-%d";

fn times_and_clock(call: &mut Call) -> Result<(Value, Clock)> {
    let x = call.value("x").and_then(|x| as_times(call, x))?;
    let clock = Clock::of(call, &x)?;
    Ok((x, clock))
}

fn format_dates(call: &mut Call) -> Result<Value> {
    let layouts: Vector<Text> = call.arg("format")?;
    let filled =
        layouts.iter().map(|layout| if layout.is_empty() { ISO.into() } else { layout.clone() });
    Clock::of_days().spelled(&call.value("x")?, &Vec::from_iter(filled))
}

/// The fewest decimals, up to `most`, that show the seconds of all the times.
fn decimals(times: &[f64], most: usize) -> usize {
    let suffice = |&decimals: &usize| {
        let scale = 10_f64.powi(decimals as i32);
        let error = |time: &f64| time.fract() - (time.fract() * scale).round() / scale;
        times.iter().map(error).all(|error| error.is_nan() || error.abs() < 1e-6)
    };
    (0..most.min(6)).find(suffice).unwrap_or(most.min(6))
}

/// The date, with the time of day if any of the times has one.
fn usual_layout(times: &[f64], clock: &Clock, digits: usize) -> String {
    if times.iter().all(|&time| !time.is_finite() || clock.wall(time) % DAY == 0.0) {
        return ISO.into();
    }
    format!("{ISO} %H:%M:%OS{}", decimals(times, digits))
}

fn format(call: &mut Call) -> Result<Value> {
    let (x, mut clock) = times_and_clock(call)?;
    if call.has_parameter("tz") && call.supplied("tz") {
        clock.zone = Zone::given(call, "tz")?;
    }
    let (given, times): (Vector<Text>, _) = (call.arg("format")?, x.coerce::<f64>()?);
    if given.is_empty() {
        bail!("invalid 'format' argument");
    }
    let digits = call.optional::<usize>("digits")?.unwrap_or(0).min(6);
    let ending = if call.arg("usetz")? { " %Z" } else { "" };
    let completed = |layout: &str| match layout {
        "" => usual_layout(&times, &clock, digits) + ending,
        _ if layout.ends_with("%OS") => format!("{layout}{digits}{ending}"),
        _ => layout.replace("%OS ", &format!("%OS{digits} ")) + ending,
    };
    let layouts =
        Vec::from_iter(given.iter().map(|layout| Text::from(layout.get().map(completed))));
    clock.spelled(&x, &layouts)
}

/// Unlike `format`, it gives each time only what that one needs.
fn as_character(call: &mut Call) -> Result<Value> {
    let ((x, clock), digits) = (times_and_clock(call)?, call.arg::<usize>("digits")?.min(6));
    if let Some(layouts) = call.optional::<Value>("format")? {
        return Ok(call.invoke("format", args![x, layouts])?.bare());
    }
    let times = x.coerce::<f64>()?;
    let layouts =
        Vec::from_iter(times.iter().map(|&time| Text::from(usual_layout(&[time], &clock, digits))));
    // Decimals are cut off, so half of the last one is added first.
    let rounded = |&time: &f64| match decimals(&[time], digits) {
        0 => time,
        shown => time + 0.5 / 10_f64.powi(shown as i32),
    };
    clock.spelled(&times.iter().map(rounded).collect(), &layouts)
}

fn print(call: &mut Call, class: &str) -> Result<Value> {
    let x = call.value("x")?;
    let times = as_times(call, x.clone())?;
    if times.is_empty() {
        return call.write(&format!("{class} of length 0\n")).map(|()| x);
    }
    let shown = times.len().min(call.optional("max")?.unwrap_or(call.style().max));
    let mut settings = args![like(numbers(&times).select(&Positions::all(shown)), &times)];
    if class != DATE {
        settings.extend(args!["usetz" => call.value("usetz")?]);
        for name in ["tz", "digits"] {
            settings.extend(call.given::<Value>(name)?.map(|given| Arg::named(name, given)));
        }
    }
    let texts =
        call.invoke(if class == DATE { "format.Date" } else { "format.POSIXct" }, settings)?;
    let args = [args![texts, "max" => shown + 1], call.dots()?].concat();
    call.invoke("print", args)?;
    if shown < times.len() {
        call.write(&omitted(times.len() - shown, "entry", "entries"))?;
    }
    Ok(x)
}

fn named_part(call: &mut Call, whole: &str, short: &str) -> Result<Value> {
    let (x, clock) = times_and_clock(call)?;
    clock.spelled(&x, &[if call.arg("abbreviate")? { short } else { whole }.into()])
}

fn quarters(call: &mut Call) -> Result<Value> {
    let (x, clock) = times_and_clock(call)?;
    let quarter = |moment: Moment| format!("Q{}", (moment.day.month() + 2) / 3);
    let spell = |&time: &f64| clock.moment(time).map_or("QNA".into(), quarter);
    Ok(Value::texts(x.coerce::<f64>()?.iter().map(spell)))
}
