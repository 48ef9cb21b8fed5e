//! How numbers stand for times: as days or as seconds, and in which zone.

use super::DATE;
use super::calendar::{DAY, Moment};
use super::layout::{Stamp, write};
use super::steps::{Period, Step};
use super::zones::{Zone, zone_name};
use crate::bail;
use crate::eval::Call;
use crate::system::memory::allocate;
use crate::value::elementwise::common_length;
use crate::value::number::non_finite;
use crate::value::{Result, Text, Value, is_na_real};

#[derive(Clone)]
pub struct Clock {
    pub counts_days: bool,
    pub zone: Zone,
}

impl Clock {
    pub fn of_days() -> Self {
        Self { counts_days: true, zone: Zone::utc() }
    }

    pub fn in_zone(zone: Zone) -> Self {
        Self { counts_days: false, zone }
    }

    pub fn of(call: &mut Call, times: &Value) -> Result<Self> {
        if times.inherits(DATE) {
            Ok(Self::of_days())
        } else {
            Zone::of(call, times).map(Self::in_zone)
        }
    }

    /// For where no session is at hand: the local zone is then the machine's.
    pub fn of_marks(times: &Value) -> Self {
        if times.inherits(DATE) {
            return Self::of_days();
        }
        Self::in_zone(Zone::named(zone_name(times).as_str()).unwrap_or_else(Zone::utc))
    }

    pub fn seconds_per_unit(&self) -> f64 {
        if self.counts_days { DAY } else { 1.0 }
    }

    /// Seconds from the start of 1970 to what the clock on the wall shows.
    pub fn wall(&self, number: f64) -> f64 {
        if self.counts_days { number.floor() * DAY } else { self.zone.wall(number) }
    }

    pub fn number(&self, wall: f64) -> f64 {
        if self.counts_days { (wall / DAY).floor() } else { self.zone.instant(wall) }
    }

    pub fn moment(&self, number: f64) -> Option<Moment> {
        Moment::at(self.wall(number))
    }

    /// The time to which `change` sets the clock. In a repeated hour, the nearer of the two.
    pub fn reset(&self, number: f64, change: impl FnOnce(f64) -> f64) -> f64 {
        if !number.is_finite() {
            return number;
        }
        let wall = change(self.wall(number));
        match self.zone.instants(wall) {
            _ if self.counts_days => self.number(wall),
            [first, last] if (first - number).abs() <= (last - number).abs() => first,
            [_, last] => last,
        }
    }

    /// Seconds, minutes and hours pass whatever the clock shows. Longer steps follow the clock.
    pub fn after(&self, from: f64, step: Step, steps: i64) -> f64 {
        match step.period {
            Period::Seconds(_) => from + step.seconds() * steps as f64 / self.seconds_per_unit(),
            _ => self.reset(from, |wall| step.after(wall, steps)),
        }
    }

    /// The steps from `from` on that are not past `to`.
    pub fn between(&self, from: f64, to: f64, step: Step) -> Result<Vec<f64>> {
        if step.count == 0 {
            bail!("invalid '(to - from)/by' in seq(.)");
        }
        let about = (to - from) * self.seconds_per_unit() / step.seconds();
        if about < 0.0 {
            bail!("wrong sign in 'by' argument");
        }
        let mut times = allocate((about as usize).saturating_add(3))?;
        let all = (0..times.capacity() as i64).map(|i| self.after(from, step, i));
        times.extend(all.take_while(|time| (to - time) * step.count as f64 >= 0.0));
        Ok(times)
    }

    /// Writes a time, or gives false for one that is in no calendar.
    pub fn write(&self, out: &mut String, number: f64, layout: &str) -> bool {
        let Some(moment) = self.moment(number) else { return false };
        let instant = if self.counts_days { moment.wall() } else { number };
        write(out, &Stamp { moment, instant, zone: &self.zone }, layout);
        true
    }

    /// Each time in its layout, with the names.
    pub fn spelled(&self, x: &Value, layouts: &[Text]) -> Result<Value> {
        let numbers = x.coerce::<f64>()?;
        let length = common_length([numbers.len(), layouts.len()]);
        let mut out = String::new();
        let spell = |(&number, layout): (&f64, &Text)| {
            out.clear();
            match layout.get().is_some_and(|layout| self.write(&mut out, number, layout)) {
                true => Text::from(out.as_str()),
                false => non_finite(number).filter(|_| !is_na_real(number)).into(),
            }
        };
        let texts: Value =
            numbers.iter().cycle().zip(layouts.iter().cycle()).take(length).map(spell).collect();
        Ok(texts.with_names(x.names().map(|names| (0..length).map(|i| names.cycled(i)).collect())))
    }
}
