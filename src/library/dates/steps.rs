//! Steps through the calendar, from seconds to years, as the clock on the wall shows them.

use super::calendar::{DAY, Day, Moment};
use crate::eval::choose;
use crate::value::NA_REAL;

#[derive(Clone, Copy, PartialEq)]
pub enum Period {
    Seconds(i64),
    Days(i64),
    /// From the 1st or the 15th.
    HalfMonth,
    Months(i64),
}

pub const SECOND: Period = Period::Seconds(1);
pub const MINUTE: Period = Period::Seconds(60);
pub const HOUR: Period = Period::Seconds(3600);
pub const WHOLE_DAY: Period = Period::Days(1);
pub const WEEK: Period = Period::Days(7);
pub const MONTH: Period = Period::Months(1);
pub const YEAR: Period = Period::Months(12);

/// Some whole periods, such as "-2 weeks".
#[derive(Clone, Copy)]
pub struct Step {
    pub count: i64,
    pub period: Period,
}

impl Period {
    /// From its name, or the start of it.
    pub fn named(name: &str) -> Option<Self> {
        const NAMED: [(&str, Period); 9] = [
            ("seconds", SECOND),
            ("minutes", MINUTE),
            ("hours", HOUR),
            ("days", WHOLE_DAY),
            ("DSTdays", WHOLE_DAY),
            ("weeks", WEEK),
            ("months", MONTH),
            ("quarters", Period::Months(3)),
            ("years", YEAR),
        ];
        let name = if matches!(name, "secs" | "mins") { &name[..3] } else { name };
        Some(NAMED[choose(name, &NAMED.map(|(name, _)| name)).ok()?].1)
    }

    pub fn once(self) -> Step {
        Step { count: 1, period: self }
    }

    /// The start of the period that `wall` falls in. Weeks start on `first_weekday`.
    pub fn start(self, wall: f64, first_weekday: i64) -> f64 {
        self.once().floor(wall, first_weekday)
    }
}

impl Step {
    pub fn parse(text: &str) -> Option<Self> {
        let (count, name) = text.trim().split_once(' ').unwrap_or(("1", text.trim()));
        Some(Self { count: count.parse::<i32>().ok()?.into(), period: Period::named(name)? })
    }

    /// Its average length.
    pub fn seconds(self) -> f64 {
        const MONTH_SECONDS: f64 = 365.25 / 12.0 * DAY;
        self.count as f64
            * match self.period {
                Period::Seconds(length) => length as f64,
                Period::Days(length) => length as f64 * DAY,
                Period::HalfMonth => MONTH_SECONDS / 2.0,
                Period::Months(length) => length as f64 * MONTH_SECONDS,
            }
    }

    /// The last round time that is not after `wall`. Steps are counted from the start of the next
    /// larger unit, so 15 minutes gives a quarter hour. Days and weeks are taken singly.
    pub fn floor(self, wall: f64, first_weekday: i64) -> f64 {
        let Some(Moment { day, .. }) = Moment::at(wall) else { return wall };
        let count = self.count.max(1);
        let first_day = match self.period {
            Period::Seconds(length) => {
                let within = wall.rem_euclid((60.0 * length as f64).min(DAY));
                return (wall - within % (count * length) as f64).round();
            }
            Period::Days(length) => {
                day.number() - (day.weekday() - first_weekday).rem_euclid(length) as f64
            }
            Period::HalfMonth => {
                day.number() - (day.day() - if day.day() < 15 { 1 } else { 15 }) as f64
            }
            Period::Months(length) => {
                let within = if count * length < 12 { day.month() - 1 } else { day.months() };
                let first = Day::starting_month(day.months() - within.rem_euclid(count * length));
                first.map_or(NA_REAL, Day::number)
            }
        };
        first_day * DAY
    }

    /// `wall` after some steps. A day that a month lacks spills into the next, as in R.
    pub fn after(self, wall: f64, steps: i64) -> f64 {
        let periods = self.count.saturating_mul(steps);
        let moved = |Moment { day, seconds }: Moment| {
            let (months, date) = match self.period {
                Period::Months(length) => (periods.checked_mul(length)?, day.day()),
                _ => {
                    let halves = periods.checked_add((day.day() >= 15).into())?;
                    (halves.div_euclid(2), 1 + 14 * halves.rem_euclid(2))
                }
            };
            let first = Day::starting_month(day.months().checked_add(months)?)?;
            Some((first.number() + (date - 1) as f64) * DAY + seconds)
        };
        match self.period {
            Period::Seconds(_) | Period::Days(_) => wall + self.seconds() * steps as f64,
            _ => Moment::at(wall).and_then(moved).unwrap_or(NA_REAL),
        }
    }
}
