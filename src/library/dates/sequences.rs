//! Dates and times at regular steps: making them, and cutting or rounding to them.

use super::broken_down::as_broken_down;
use super::calendar::DAY;
use super::clock::Clock;
use super::spans::{DAYS, SECONDS, mapped};
use super::steps::{Period, Step, WHOLE_DAY};
use super::{DATE, as_dates, as_instants, as_times, like, numbers};
use crate::eval::{Builtin, Call};
use crate::plot::pretty::finite_range;
use crate::system::memory::room_for;
use crate::value::{Arg, Factor, NA_REAL, Result, Value, is_time};
use crate::{args, bail, error};

macro_rules! to_units {
    ($name:literal, $function:expr) => {
        Builtin::new(
            concat!(
                $name,
                "(x, units = c(\"secs\", \"mins\", \"hours\", \"days\", \"months\", \"years\"), \
                 ...)"
            ),
            $function,
        )
    };
}

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("seq.Date(from, to, by, length.out = NULL, along.with = NULL, ...)", |call| {
        sequence(call, as_dates)
    }),
    Builtin::new("seq.POSIXt(from, to, by, length.out = NULL, along.with = NULL, ...)", |call| {
        sequence(call, as_instants)
    }),
    Builtin::new(
        "cut.Date(x, breaks, labels = NULL, start.on.monday = TRUE, right = FALSE, ...)",
        cut,
    )
    .inert(&["start.on.monday"]),
    Builtin::new(
        "cut.POSIXt(x, breaks, labels = NULL, start.on.monday = TRUE, right = FALSE, ...)",
        cut,
    )
    .inert(&["start.on.monday"]),
    to_units!("trunc.Date", |call| to_period(call, floor)),
    to_units!("trunc.POSIXt", |call| to_period(call, floor)),
    to_units!("round.POSIXt", |call| to_period(call, nearest)),
];

type Conversion = fn(&mut Call, Value) -> Result<Value>;

fn end_point(call: &mut Call, name: &str, convert: Conversion) -> Result<Option<Value>> {
    let Some(x) = call.optional::<Value>(name)? else { return Ok(None) };
    let time = convert(call, x)?;
    match time.coerce::<f64>()?[..] {
        [number] if number.is_finite() => Ok(Some(time)),
        [_] => bail!("'{name}' must be a finite number"),
        _ => bail!("'{name}' must be of length 1"),
    }
}

fn step_named(words: &str, clock: &Clock) -> Result<Step> {
    let is_usable = |step: &Step| !clock.counts_days || !matches!(step.period, Period::Seconds(_));
    let step = Step::parse(words).filter(is_usable).ok_or_else(|| {
        error!("invalid string for 'by'").hint("by is like \"day\", \"2 weeks\" or \"-1 year\"")
    })?;
    // A day is 24 hours, unless it is asked to follow daylight saving time.
    Ok(match step.period {
        Period::Days(days) if !words.contains("DST") => {
            Step { period: Period::Seconds(days * DAY as i64), ..step }
        }
        _ => step,
    })
}

fn sequence(call: &mut Call, convert: Conversion) -> Result<Value> {
    let ends = [end_point(call, "from", convert)?, end_point(call, "to", convert)?];
    let Some(model) = ends.iter().flatten().next().cloned() else {
        bail!("one of 'from' and 'to' must be specified")
    };
    let [from, to] = ends.map(|end| end?.first::<f64>());
    let along = call.optional::<Value>("along.with")?.map(|along| along.len());
    let length = along.or(call.optional::<f64>("length.out")?.map(|length| length.ceil() as usize));
    let (by, clock) = (call.optional::<Value>("by")?, Clock::of(call, &model)?);
    match (from.zip(to), &by, length) {
        (None, None, None) => bail!(
            "without 'by', when one of 'to', 'from' is missing, \
             'length.out' / 'along.with' must be specified"
        ),
        (None, Some(_), None) | (Some(_), Some(_), Some(_)) => {
            bail!(
                "given 'by', exactly two of 'to', 'from' and 'length.out' / 'along.with' must \
                 be specified"
            )
        }
        _ => room_for::<f64>(length.unwrap_or(0))?,
    }
    let Some(words) = by.as_ref().and_then(Value::as_str) else {
        let unit = if clock.counts_days { DAYS } else { SECONDS };
        let given = [
            ("from", from.into()),
            ("to", to.into()),
            ("by", by.map(|by| unit.measure(&by)).transpose()?.into()),
            ("length.out", length.into()),
        ];
        let args = given
            .into_iter()
            .filter(|(_, value): &(_, Value)| !value.is_null())
            .map(|(name, value)| Arg::named(name, value));
        return Ok(like(call.invoke("seq", args.collect())?, &model));
    };
    let (step, length) = (step_named(words, &clock)?, length.unwrap_or(0) as i64);
    let times = match (from, to) {
        (Some(from), Some(to)) => clock.between(from, to, step)?,
        (Some(from), None) => (0..length).map(|i| clock.after(from, step, i)).collect(),
        (None, to) => {
            (1 - length..=0).map(|i| clock.after(to.unwrap_or(NA_REAL), step, i)).collect()
        }
    };
    Ok(like(times.into(), &model))
}

/// The starts of the periods that cover `x`, and the end of the last.
fn covering(call: &mut Call, x: &Value, words: &str) -> Result<Vec<f64>> {
    let (clock, step) = (Clock::of(call, x)?, Step::of_breaks(words)?);
    let Some([first, last]) = finite_range(x.coerce::<f64>()?.iter().copied()) else {
        bail!("there are no dates to cut")
    };
    let first_weekday = call.arg::<bool>("start.on.monday")?.into();
    let start = clock.reset(first, |wall| step.period.start(wall, first_weekday));
    let mut breaks = clock.between(start, last, step)?;
    breaks.push(clock.after(start, step, breaks.len() as i64));
    Ok(breaks)
}

fn cut(call: &mut Call) -> Result<Value> {
    let (x, labels) = (call.value("x").and_then(|x| as_times(call, x))?, call.value("labels")?);
    let times = x.coerce::<f64>()?.bare();
    let breaks = match call.value("breaks")? {
        breaks if is_time(&breaks) => {
            let convert: Conversion = if x.inherits(DATE) { as_dates } else { as_instants };
            let breaks = numbers(&convert(call, breaks)?);
            call.invoke("sort", args![breaks])?
        }
        breaks if breaks.is_numeric() && breaks.len() == 1 => breaks,
        breaks => covering(call, &x, breaks.as_str().unwrap_or_default())?.into(),
    };
    let settings =
        args![times.clone(), &breaks, "labels" => &labels, "right" => call.value("right")?];
    let args = [settings, call.dots()?].concat();
    let intervals = call.invoke("cut", args)?;
    let Some(factor) = Factor::view(&intervals).filter(|_| labels.is_null()) else {
        return Ok(intervals);
    };
    // Each interval is named by its start; without breaks, by the earliest time in it.
    let starts: Vec<f64> = match breaks.coerce::<f64>()?.split_last() {
        Some((_, starts @ [_, ..])) => starts.to_vec(),
        _ => factor
            .members()
            .iter()
            .map(|members| members.iter().map(|&i| times[i]).reduce(f64::min).unwrap_or(NA_REAL))
            .collect(),
    };
    let levels = call.as_texts(&like(starts.into(), &x))?;
    Ok(Factor::new(factor.codes().to_vec(), levels, factor.is_ordered()).into())
}

fn floor(period: Period, wall: f64) -> f64 {
    period.start(wall, 0)
}

fn nearest(period: Period, wall: f64) -> f64 {
    let below = floor(period, wall);
    let above = period.once().after(below, 1);
    if wall - below < above - wall { below } else { above }
}

fn to_period(call: &mut Call, round: fn(Period, f64) -> f64) -> Result<Value> {
    let x = call.value("x").and_then(|x| as_times(call, x))?;
    let clock = Clock::of(call, &x)?;
    let period = Period::named(call.choice("units")?).unwrap_or(WHOLE_DAY);
    let rounded = mapped(&x, |time| clock.reset(time, |wall| round(period, wall)))?;
    if clock.counts_days { Ok(rounded) } else { as_broken_down(&rounded, &clock.zone) }
}
