//! Making and showing times of day.

use crate::eval::{Builtin, Call};
use crate::library::dates::as_times;
use crate::library::dates::calendar::DAY;
use crate::library::dates::spans::{SECONDS, mapped};
use crate::library::dates::zones::Zone;
use crate::print::text::{Align, justified};
use crate::value::{Kind, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("hms(seconds = NULL, minutes = NULL, hours = NULL, days = NULL)", from_parts)
        .help("Times of day from their parts.")
        .example("hms(30, 15, 9)"),
    Builtin::new("as_hms(x, ...)", convert)
        .help("Times of day from seconds, from text such as \"09:15:30\", or from date-times.")
        .example("as_hms(\"09:15:30\")"),
    Builtin::new("is_hms(x)", |call| Ok(call.value("x")?.inherits("hms").into()))
        .help("Whether a value holds times of day.")
        .example("is_hms(hms(30))"),
    Builtin::new("format.hms(x, ...)", |call| {
        Ok(Value::texts(aligned(&call.arg::<Vector<f64>>("x")?)))
    }),
    Builtin::new("as.character.hms(x, ...)", |call| {
        Ok(spelled(&call.arg::<Vector<f64>>("x")?).into())
    }),
    Builtin::new("print.hms(x, ...)", |call| {
        let x = call.value("x")?;
        let lines = aligned(&x.coerce::<f64>()?);
        call.write(&(if lines.is_empty() { "hms()".into() } else { lines.join("\n") } + "\n"))?;
        Ok(x)
    })
    .invisible(),
];

pub fn times_of_day(seconds: Value) -> Value {
    seconds.with_class(&["hms", "difftime"]).with_attribute("units", "secs")
}

/// The seconds in `9:15`, `09:15:30.5` or `9:15 pm`. Hours may go past 24.
pub fn read_time(text: &str) -> Option<f64> {
    let lower = text.to_ascii_lowercase();
    let (clock, half) = match (lower.strip_suffix("am"), lower.strip_suffix("pm")) {
        (Some(clock), _) => (clock.trim_end(), Some(0)),
        (_, Some(clock)) => (clock.trim_end(), Some(12)),
        _ => (lower.as_str(), None),
    };
    let (hours, rest) = clock.split_once(':')?;
    let (minutes, seconds) = rest.split_once(':').unwrap_or((rest, "00"));
    let sixtieths = |part: &str| {
        let is_padded =
            matches!(part.as_bytes(), [b'0'..=b'5', b'0'..=b'9'] | [b'0'..=b'5', _, b'.', ..]);
        part.parse::<f64>().ok().filter(|_| is_padded)
    };
    let hours = match (hours.parse::<u32>().ok()?, half) {
        (hours, None) => hours,
        (hours @ 1..=12, Some(half)) => hours % 12 + half,
        _ => return None,
    };
    Some(3600.0 * f64::from(hours) + 60.0 * sixtieths(minutes)? + sixtieths(seconds)?)
}

/// All have the decimals that any needs, up to microseconds.
fn spelled(times: &[f64]) -> Vec<Text> {
    let microseconds = |time: f64| (time.abs() * 1e6).round() as u64;
    let suffice = |&decimals: &u32| {
        let mut finite = times.iter().filter(|time| time.is_finite());
        finite.all(|&time| microseconds(time).is_multiple_of(10_u64.pow(6 - decimals)))
    };
    let decimals = (0..6).find(suffice).unwrap_or(6) as usize;
    let spell = |time: f64| {
        let (whole, sign) = (microseconds(time) / 1_000_000, if time < 0.0 { "-" } else { "" });
        let fraction = format!(".{:06}", microseconds(time) % 1_000_000);
        let fraction = if decimals > 0 { &fraction[..=decimals] } else { "" };
        format!("{sign}{:02}:{:02}:{:02}{fraction}", whole / 3600, whole / 60 % 60, whole % 60)
    };
    times.iter().map(|&time| time.is_finite().then(|| spell(time)).into()).collect()
}

fn aligned(times: &[f64]) -> Vec<String> {
    justified(&Vec::from_iter(spelled(times).iter().map(Text::as_str)), Align::Right)
}

fn from_parts(call: &mut Call) -> Result<Value> {
    let mut total = None;
    for (name, length) in [("seconds", 1.0), ("minutes", 60.0), ("hours", 3600.0), ("days", DAY)] {
        if let Some(counts) = call.optional::<Vector<f64>>(name)? {
            let seconds = Value::from_iter(counts.iter().map(|count| count * length));
            total = Some(call.invoke("+", args![total.unwrap_or(Value::from(0.0)), seconds])?);
        }
    }
    Ok(times_of_day(total.unwrap_or(Vec::<f64>::new().into())))
}

fn convert(call: &mut Call) -> Result<Value> {
    let x = call.value("x").and_then(|x| as_times(call, x))?;
    let seconds = if x.inherits("POSIXct") {
        let zone = Zone::of(call, &x)?;
        mapped(&x, |instant| zone.wall(instant).rem_euclid(DAY))?
    } else if x.kind() == Kind::Text {
        let read = |text: &Text| match text.get().map(read_time) {
            Some(None) => bail!("{:?} is not a time such as \"09:15:30\"", text.as_str()),
            seconds => Ok(seconds.flatten().unwrap_or(NA_REAL)),
        };
        x.coerce::<Text>()?.iter().map(read).collect::<Result<Value>>()?
    } else {
        SECONDS.measure(&x)?
    };
    Ok(times_of_day(seconds.coerce::<f64>()?.bare().into()))
}
