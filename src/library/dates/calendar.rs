//! The Gregorian calendar, for any year.

use jiff::SignedDuration;
use jiff::civil::{Date, date};

/// The calendar repeats, weekdays included, after this many years and days.
const CYCLE_YEARS: i64 = 400;
const CYCLE_DAYS: i64 = 146_097;
const EPOCH: Date = date(1970, 1, 1);

/// In seconds.
pub const DAY: f64 = 86_400.0;

pub const WEEKDAYS: [&str; 7] =
    ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/// A day as its place in one cycle, so that jiff's limit on years does not apply.
#[derive(Clone, Copy)]
pub struct Day {
    pub in_cycle: Date,
    cycles: i64,
}

impl Day {
    pub fn today() -> Self {
        Self { in_cycle: jiff::ZonedDateTime::now().date(), cycles: 0 }
    }

    /// The day that a count from 1970-01-01 falls in.
    pub fn from_number(days: f64) -> Option<Self> {
        const FARTHEST: f64 = 7e11;
        let days = (days.abs() < FARTHEST).then_some(days.floor() as i64)?;
        let into_cycle = SignedDuration::from_hours(24 * days.rem_euclid(CYCLE_DAYS));
        Some(Self {
            in_cycle: EPOCH.checked_add(into_cycle).ok()?,
            cycles: days.div_euclid(CYCLE_DAYS),
        })
    }

    pub fn new(year: i64, month: i64, day: i64) -> Option<Self> {
        let in_cycle = Date::new(
            year.rem_euclid(CYCLE_YEARS) as i16,
            month.try_into().ok()?,
            day.try_into().ok()?,
        );
        Some(Self { in_cycle: in_cycle.ok()?, cycles: year.div_euclid(CYCLE_YEARS) })
    }

    /// The first day of a month, counted as [`Self::months`] counts.
    pub fn starting_month(months: i64) -> Option<Self> {
        Self::new(months.div_euclid(12), months.rem_euclid(12) + 1, 1)
    }

    pub fn number(self) -> f64 {
        (self.in_cycle.duration_since(EPOCH).as_hours() / 24) as f64
            + self.cycles as f64 * CYCLE_DAYS as f64
    }

    pub fn year(self) -> i64 {
        i64::from(self.in_cycle.year()) + self.cycles * CYCLE_YEARS
    }

    pub fn month(self) -> i64 {
        self.in_cycle.month().into()
    }

    pub fn day(self) -> i64 {
        self.in_cycle.day().into()
    }

    /// From 1 for the first of January.
    pub fn ordinal(self) -> i64 {
        self.in_cycle.day_of_year().into()
    }

    /// The year and the number of its week, by ISO 8601.
    pub fn iso_week(self) -> (i64, i64) {
        let week = self.in_cycle.iso_week_date();
        (self.year() + i64::from(week.year() - self.in_cycle.year()), week.week().into())
    }

    /// Whole months since the start of the year 0.
    pub fn months(self) -> i64 {
        12 * self.year() + self.month() - 1
    }

    /// From 0 for Sunday.
    pub fn weekday(self) -> i64 {
        self.in_cycle.weekday().to_sunday_zero_offset().into()
    }
}

/// A day and a time of day, as the clock on the wall shows them.
#[derive(Clone, Copy)]
pub struct Moment {
    pub day: Day,
    /// Since midnight.
    pub seconds: f64,
}

impl Moment {
    /// From the seconds since that clock showed the start of 1970.
    pub fn at(wall: f64) -> Option<Self> {
        // `div_euclid` is far slower. The quotient may round up to the next day.
        let mut days = (wall / DAY).floor();
        if days * DAY > wall {
            days -= 1.0;
        }
        Some(Self { day: Day::from_number(days)?, seconds: wall - days * DAY })
    }

    pub fn wall(self) -> f64 {
        self.day.number() * DAY + self.seconds
    }

    pub fn hour(self) -> i64 {
        self.seconds as i64 / 3600
    }

    pub fn minute(self) -> i64 {
        self.seconds as i64 / 60 % 60
    }

    pub fn second(self) -> f64 {
        // `%` on doubles is far slower.
        self.seconds - (self.seconds as i64 / 60 * 60) as f64
    }
}
