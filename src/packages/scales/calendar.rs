//! Round dates and times, for the breaks of an axis.

use crate::error;
use crate::value::{Result, Value};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ToSpan};

const DAY: f64 = 86400.0;

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Second,
    Minute,
    Hour,
    Day,
    Week,
    HalfMonth,
    Month,
    Year,
}

#[derive(Clone, Copy)]
pub struct Step(i32, Unit);

/// The steps that an axis chooses among, each with the format of its labels.
const ROUND_STEPS: &[(Unit, &[i32], &str)] = &[
    (Unit::Second, &[1, 2, 5, 10, 15], "%S"),
    (Unit::Second, &[30], "%H:%M:%S"),
    (Unit::Minute, &[1, 2, 5, 10, 15, 30], "%H:%M"),
    (Unit::Hour, &[1, 3], "%H:%M"),
    (Unit::Hour, &[6, 12], "%b %d %H:%M"),
    (Unit::Day, &[1, 2], "%b %d"),
    (Unit::Week, &[1], "%b %d"),
    (Unit::HalfMonth, &[1], "%b %d"),
    (Unit::Month, &[1, 3], "%b"),
    (Unit::Month, &[6], "%Y-%m"),
    (Unit::Year, &[1, 2, 5, 10, 20, 50, 100, 200, 500, 1000], "%Y"),
];

impl Step {
    /// From words such as "2 months".
    pub fn parse(text: &str) -> Result<Self> {
        use Unit::{Day, Hour, Minute, Month, Second, Week, Year};
        let (count, word) = text.trim().split_once(' ').unwrap_or(("1", text));
        let units = [
            ("sec", Second),
            ("min", Minute),
            ("hour", Hour),
            ("day", Day),
            ("week", Week),
            ("month", Month),
            ("year", Year),
        ];
        let unit = units.iter().find(|(name, _)| word.starts_with(name));
        let count = count.parse().ok().filter(|count| (1..10_000).contains(count));
        count.zip(unit).map(|(count, unit)| Self(count, unit.1)).ok_or_else(|| {
            error!("invalid specification of 'breaks'")
                .hint("write a step such as \"2 weeks\" or \"1 year\"")
        })
    }

    fn seconds(self) -> f64 {
        f64::from(self.0)
            * match self.1 {
                Unit::Second => 1.0,
                Unit::Minute => 60.0,
                Unit::Hour => 3600.0,
                Unit::Day => DAY,
                Unit::Week => 7.0 * DAY,
                Unit::HalfMonth => 365.25 / 24.0 * DAY,
                Unit::Month => 365.25 / 12.0 * DAY,
                Unit::Year => 365.25 * DAY,
            }
    }

    /// The last round time that is not after `time`.
    fn floor(self, time: DateTime) -> Option<DateTime> {
        let (Self(count, unit), date) = (self, time.date());
        let round = |part: i8| (i32::from(part) / count * count) as i8;
        let day = match unit {
            Unit::Second => {
                return Some(date.at(time.hour(), time.minute(), round(time.second()), 0));
            }
            Unit::Minute => return Some(date.at(time.hour(), round(time.minute()), 0, 0)),
            Unit::Hour => return Some(date.at(round(time.hour()), 0, 0, 0)),
            Unit::Day => Ok(date),
            Unit::Week => date.checked_sub(date.weekday().to_monday_zero_offset().days()),
            Unit::HalfMonth => date.with().day(if date.day() < 15 { 1 } else { 15 }).build(),
            Unit::Month => date.with().day(1).month(round(date.month() - 1) + 1).build(),
            Unit::Year => date
                .first_of_year()
                .with()
                .year((i32::from(date.year()) / count * count) as i16)
                .build(),
        };
        day.ok().map(DateTime::from)
    }

    fn after(self, time: DateTime) -> Option<DateTime> {
        let span = match self.1 {
            Unit::HalfMonth if time.day() == 1 => Ok(14.days()),
            Unit::HalfMonth => Ok((time.days_in_month() - 14).days()),
            Unit::Month => Span::new().try_months(self.0),
            Unit::Year => Span::new().try_years(self.0),
            _ => Span::new().try_seconds(self.seconds() as i64),
        };
        time.checked_add(span.ok()?).ok()
    }
}

/// How numbers stand for times: as days or as seconds, and in which zone.
pub struct Clock {
    seconds_per_unit: f64,
    zone: TimeZone,
}

impl Clock {
    pub fn of(times: &Value) -> Self {
        if times.inherits("Date") {
            return Self { seconds_per_unit: DAY, zone: TimeZone::UTC };
        }
        let named = times.attribute("tzone").and_then(|zone| TimeZone::get(zone.as_str()?).ok());
        Self { seconds_per_unit: 1.0, zone: named.unwrap_or_else(TimeZone::system) }
    }

    fn civil(&self, number: f64) -> Option<DateTime> {
        let instant = Timestamp::from_second((number * self.seconds_per_unit).floor() as i64);
        Some(self.zone.to_datetime(instant.ok()?))
    }

    /// The step that divides a range into about `wanted` parts, and a format for its labels.
    pub fn fitting_step(&self, range @ [low, high]: [f64; 2], wanted: f64) -> (Step, &'static str) {
        let steps = ROUND_STEPS.iter().flat_map(|&(unit, counts, format)| {
            counts.iter().map(move |&count| (Step(count, unit), format))
        });
        let steps: Vec<_> =
            steps.filter(|(step, _)| step.seconds() >= self.seconds_per_unit).collect();
        let span = (high - low) * self.seconds_per_unit;
        let distance = |i: &usize| (steps[*i].0.seconds() - span / wanted).abs();
        let nearest =
            (0..steps.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        let surplus = |i: usize| self.breaks(range, steps[i].0).len() as f64 - 1.0 - wanted;
        let neighbour = if surplus(nearest) > 0.0 { nearest + 1 } else { nearest.wrapping_sub(1) };
        let is_better =
            neighbour < steps.len() && surplus(neighbour).abs() < surplus(nearest).abs();
        match steps[if is_better { neighbour } else { nearest }] {
            (step, "%b") if span > 365.25 * DAY => (step, "%b %Y"),
            chosen => chosen,
        }
    }

    /// Round times that cover a range.
    pub fn breaks(&self, [low, high]: [f64; 2], step: Step) -> Vec<f64> {
        const MOST: usize = 10_000;
        let first = self.civil(low).and_then(|time| step.floor(time));
        let mut breaks = Vec::new();
        for time in std::iter::successors(first, |&time| step.after(time)).take(MOST) {
            let Ok(instant) = self.zone.to_timestamp(time) else { break };
            let at = instant.as_second() as f64 / self.seconds_per_unit;
            breaks.push(at);
            if at >= high {
                break;
            }
        }
        breaks
    }
}
