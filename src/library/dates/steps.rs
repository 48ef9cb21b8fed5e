//! Stepping through the calendar by days, weeks, months, quarters or years.

use super::calendar::Day;
use super::convert::{ISO, spelled};
use super::spans::{DAYS, mapped};
use super::{DATE, as_dates, dates, numbers};
use crate::eval::{Builtin, Call, choose};
use crate::system::memory::{allocate, room_for};
use crate::value::{Arg, Factor, Kind, NA_REAL, Result, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("seq.Date(from, to, by, length.out = NULL, along.with = NULL, ...)", sequence),
    Builtin::new(
        "cut.Date(x, breaks, labels = NULL, start.on.monday = TRUE, right = FALSE, ...)",
        cut,
    )
    .inert(&["start.on.monday"]),
    Builtin::new(
        "trunc.Date(x, units = c(\"secs\", \"mins\", \"hours\", \"days\", \"months\", \"years\"), ...)",
        truncate,
    ),
];

#[derive(Clone, Copy, PartialEq)]
enum Period {
    Days(i64),
    Months(i64),
}

const WEEK: Period = Period::Days(7);

/// Some whole periods, such as "-2 weeks".
#[derive(Clone, Copy)]
struct Step {
    count: i64,
    period: Period,
}

impl Period {
    /// The first day of the period that `days` falls in. Weeks start on `first_weekday`.
    fn start(self, days: f64, first_weekday: i64) -> f64 {
        let start = |day: Day| match self {
            Self::Days(length) => {
                Some(day.number() - (day.weekday() - first_weekday).rem_euclid(length) as f64)
            }
            Self::Months(length) => {
                Day::starting_month(day.months() - day.months().rem_euclid(length)).map(Day::number)
            }
        };
        Day::from_number(days).and_then(start).unwrap_or(days)
    }
}

impl Step {
    fn parse(text: &str) -> Option<Self> {
        let (count, name) = text.split_once(' ').unwrap_or(("1", text));
        let periods =
            [Period::Days(1), WEEK, Period::Months(1), Period::Months(3), Period::Months(12)];
        let period =
            periods[choose(name, &["days", "weeks", "months", "quarters", "years"]).ok()?];
        Some(Self { count: count.parse::<i32>().ok()?.into(), period })
    }

    /// `from` after some steps. A day that a month lacks spills into the next, as in R.
    fn after(self, from: f64, steps: i64) -> f64 {
        let periods = self.count.saturating_mul(steps);
        match self.period {
            Period::Days(length) => from + periods as f64 * length as f64,
            Period::Months(length) => Day::from_number(from)
                .and_then(|day| {
                    let first = Day::starting_month(
                        day.months().checked_add(periods.checked_mul(length)?)?,
                    )?;
                    Some(first.number() + (day.day() - 1) as f64)
                })
                .unwrap_or(NA_REAL),
        }
    }

    /// The days from `from` on that are not past `to`.
    fn between(self, from: f64, to: f64) -> Result<Vec<f64>> {
        if self.count == 0 {
            bail!("invalid '(to - from)/by' in seq(.)");
        } else if (to - from) * (self.count as f64) < 0.0 {
            bail!("wrong sign in 'by' argument");
        }
        let shortest = match self.period {
            Period::Days(days) => days,
            Period::Months(months) => 28 * months,
        };
        let most = ((to - from) / (self.count * shortest) as f64) as usize;
        let mut days = allocate(most.saturating_add(2))?;
        let all = (0..).map(|i| self.after(from, i));
        days.extend(all.take_while(|day| (to - day) * self.count as f64 >= 0.0));
        Ok(days)
    }
}

fn end_point(call: &mut Call, name: &str) -> Result<Option<f64>> {
    let Some(x) = call.optional::<Value>(name)? else { return Ok(None) };
    match as_dates(call, x)?.coerce::<f64>()?[..] {
        [day] if day.is_finite() => Ok(Some(day)),
        [_] => bail!("'{name}' must be a finite number"),
        _ => bail!("'{name}' must be of length 1"),
    }
}

fn sequence(call: &mut Call) -> Result<Value> {
    let (from, to) = (end_point(call, "from")?, end_point(call, "to")?);
    let along = call.optional::<Value>("along.with")?.map(|along| along.len());
    let length = along.or(call.optional::<f64>("length.out")?.map(|length| length.ceil() as usize));
    let by = call.optional::<Value>("by")?;
    match (from.zip(to), &by, length) {
        (None, None, None) => bail!(
            "without 'by', when one of 'to', 'from' is missing, 'length.out' / 'along.with' must be specified"
        ),
        (None, Some(_), None) | (Some(_), Some(_), Some(_)) => {
            bail!(
                "given 'by', exactly two of 'to', 'from' and 'length.out' / 'along.with' must be specified"
            )
        }
        _ => room_for::<f64>(length.unwrap_or(0))?,
    }
    let Some(words) = by.as_ref().and_then(Value::as_str) else {
        let by = by.map(|by| DAYS.measure(&by)).transpose()?;
        let given = [
            ("from", from.into()),
            ("to", to.into()),
            ("by", by.into()),
            ("length.out", length.into()),
        ];
        let args = given
            .into_iter()
            .filter(|(_, value): &(_, Value)| !value.is_null())
            .map(|(name, value)| Arg::named(name, value));
        return call.invoke("seq", args.collect()).map(dates);
    };
    let step = Step::parse(words).ok_or_else(|| {
        error!("invalid string for 'by'").hint("by is like \"day\", \"2 weeks\" or \"-1 year\"")
    })?;
    let length = length.unwrap_or(0) as i64;
    let days = Value::from(match (from, to) {
        (Some(from), Some(to)) => step.between(from, to)?,
        (Some(from), None) => (0..length).map(|i| step.after(from, i)).collect(),
        (None, to) => (1 - length..=0).map(|i| step.after(to.unwrap_or(NA_REAL), i)).collect(),
    });
    Ok(dates(days))
}

/// The starts of the periods that cover `days`, and the end of the last.
fn covering(call: &mut Call, days: &[f64], words: &str) -> Result<Vec<f64>> {
    let step = Step::parse(words)
        .filter(|step| step.count > 0)
        .ok_or_else(|| error!("invalid specification of 'breaks'"))?;
    let finite = || days.iter().copied().filter(|day| day.is_finite());
    let Some((first, last)) = finite().reduce(f64::min).zip(finite().reduce(f64::max)) else {
        bail!("there are no dates to cut")
    };
    let start = step.period.start(first, call.arg::<bool>("start.on.monday")?.into());
    let mut breaks = step.between(start, last)?;
    breaks.push(step.after(start, breaks.len() as i64));
    Ok(breaks)
}

fn cut(call: &mut Call) -> Result<Value> {
    let (days, labels) = (call.arg::<Vector<f64>>("x")?.bare(), call.value("labels")?);
    let breaks = match call.value("breaks")? {
        breaks if breaks.inherits(DATE) => call.invoke("sort", args![numbers(&breaks)])?,
        breaks if breaks.is_numeric() && breaks.len() == 1 => breaks,
        breaks => covering(call, &days, breaks.as_str().unwrap_or_default())?.into(),
    };
    let settings =
        args![days.clone(), &breaks, "labels" => &labels, "right" => call.value("right")?];
    let args = [settings, call.dots()?].concat();
    let intervals = call.invoke("cut", args)?;
    let Some(factor) = Factor::view(&intervals).filter(|_| labels.kind() == Kind::Null) else {
        return Ok(intervals);
    };
    // Each interval is named by its first day; without breaks, by the earliest date in it.
    let starts: Vec<f64> = match breaks.coerce::<f64>()?.split_last() {
        Some((_, starts @ [_, ..])) => starts.to_vec(),
        _ => factor
            .members()
            .iter()
            .map(|members| members.iter().map(|&i| days[i]).reduce(f64::min).unwrap_or(NA_REAL))
            .collect(),
    };
    let levels = spelled(&starts.into(), &[ISO.into()])?.into_vector()?;
    Ok(Factor::new(factor.codes().to_vec(), levels, factor.is_ordered()).into())
}

fn truncate(call: &mut Call) -> Result<Value> {
    let period = match call.choice("units")? {
        "months" => Period::Months(1),
        "years" => Period::Months(12),
        _ => Period::Days(1),
    };
    mapped(&call.value("x")?, |days| period.start(days, 0))
}
