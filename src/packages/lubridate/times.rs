//! Dates or instants, with the clock that reads them.

use crate::eval::{Call, describe};
use crate::library::dates::calendar::{DAY, Moment};
use crate::library::dates::clock::Clock;
use crate::library::dates::zones::Zone;
use crate::library::dates::{as_times, dates, instants};
use crate::value::{Element, Factor, Kind, Result, Value, Vector};
use crate::{args, error};

pub struct Times {
    pub numbers: Vector<f64>,
    pub clock: Clock,
}

impl Times {
    pub fn arg(call: &mut Call, name: &str) -> Result<Self> {
        call.value(name).and_then(|x| Self::of(call, x))
    }

    /// Text is read as in UTC. A number is refused: it is more often a year than a time.
    pub fn of(call: &mut Call, x: Value) -> Result<Self> {
        let x = match x.kind() {
            _ if x.inherits("Date") || x.inherits("POSIXt") => as_times(call, x)?,
            kind if kind == Kind::Text || kind <= Kind::Logical || Factor::is(&x) => {
                call.invoke("as.POSIXct", args![x, "UTC"])?
            }
            _ => {
                return Err(error!(
                    "{}() needs dates or date-times, not {}",
                    call.name(),
                    describe(&x)
                )
                .hint("ymd(), dmy() and mdy() read dates, and as_datetime() seconds since 1970"));
            }
        };
        Ok(Self { numbers: x.coerce::<f64>()?.bare(), clock: Clock::of(call, &x)? })
    }

    /// A date becomes its midnight in UTC.
    pub fn with_time_of_day(self) -> Self {
        if !self.clock.counts_days {
            return self;
        }
        let numbers = self.numbers.iter().map(|days| days.floor() * DAY).collect();
        Self { numbers, clock: Clock::in_zone(Zone::utc()) }
    }

    /// Other numbers as times of the same sort.
    pub fn like(&self, numbers: impl IntoIterator<Item = f64>) -> Value {
        let numbers = Value::from_iter(numbers);
        if self.clock.counts_days {
            dates(numbers)
        } else {
            instants(numbers, self.clock.zone.name.clone())
        }
    }

    pub fn parts<T: Element>(&self, part: impl Fn(Moment) -> T) -> Vec<T> {
        self.numbers.iter().map(|&time| self.clock.moment(time).map_or(T::na(), &part)).collect()
    }

    /// The first `count` times, recycled, each with its clock set by `change`, which is also given
    /// its position.
    pub fn reset(&self, count: usize, change: impl Fn(f64, usize) -> f64) -> Value {
        self.like(
            (0..count).map(|i| self.clock.reset(self.numbers.cycled(i), |wall| change(wall, i))),
        )
    }
}
