//! When the rows of a series were observed: R's attribute `tsp`.

use crate::eval::Call;
use crate::system::memory::room_for;
use crate::value::subscript::{NOWHERE, Positions};
use crate::value::subset::rows_of;
use crate::value::{Result, Text, Value, Vector, sym};
use crate::{args, bail};

/// Times that differ by less than this part of a step are the same: R's `ts.eps`.
pub const TOLERANCE: f64 = 1e-5;

#[derive(Clone, Copy)]
pub struct Clock {
    pub start: f64,
    pub end: f64,
    /// Observations in a unit of time.
    pub frequency: f64,
}

pub fn is_whole(x: f64) -> bool {
    (x - x.round()).abs() < TOLERANCE
}

impl Clock {
    pub fn new(start: f64, length: usize, frequency: f64) -> Self {
        Self { start, end: start + (length as f64 - 1.0) / frequency, frequency }
    }

    /// Without the attribute, the rows are at times 1, 2, 3.
    pub fn of(x: &Value) -> Result<Self> {
        let rows = x.row_count();
        let Some(tsp) = x.attribute("tsp") else { return Ok(Self::new(1.0, rows, 1.0)) };
        match tsp.coerce::<f64>()?[..] {
            [start, end, frequency]
                if frequency > 0.0
                    && ((end - start) * frequency + 1.0 - rows as f64).abs() < 0.01 =>
            {
                Ok(Self { start, end, frequency })
            }
            _ => bail!("invalid time series parameters specified"),
        }
    }

    pub fn length(self) -> usize {
        (self.steps_to(self.end).round() + 1.0) as usize
    }

    pub fn steps_to(self, time: f64) -> f64 {
        (time - self.start) * self.frequency
    }

    pub fn time(self, row: usize) -> f64 {
        self.start + row as f64 / self.frequency
    }

    pub fn times(self) -> Vec<f64> {
        let last = self.length().saturating_sub(1);
        let step = (self.end - self.start) / last.max(1) as f64;
        let time = |row| if row == last { self.end } else { self.start + row as f64 * step };
        // Rounding must not put a January in the year before.
        let snapped = |time: f64| {
            if (time - time.round()).abs() * self.frequency < TOLERANCE {
                time.round()
            } else {
                time
            }
        };
        (0..self.length()).map(time).map(snapped).collect()
    }

    /// The year and the period in it, counted from 0, if the calendar has whole periods.
    pub fn date(self, time: f64) -> Option<(f64, usize)> {
        let periods = time * self.frequency;
        let is_regular = (periods - periods.round()).abs() < TOLERANCE * self.frequency;
        (is_regular && is_whole(self.frequency) && self.frequency >= 1.0).then(|| {
            let (periods, frequency) = (periods.round(), self.frequency.round());
            (periods.div_euclid(frequency), periods.rem_euclid(frequency) as usize)
        })
    }

    /// The position of a row in its year, counted from 0.
    pub fn period(self, row: usize) -> f64 {
        ((self.start.rem_euclid(1.0) * self.frequency).round() + row as f64) % self.frequency
    }

    pub fn shifted(self, steps: f64) -> Self {
        let by = steps / self.frequency;
        Self { start: self.start + by, end: self.end + by, ..self }
    }

    /// The clock of `length` rows, from the one at `first`.
    pub fn part(self, first: usize, length: usize) -> Self {
        Self::new(self.time(first), length, self.frequency)
    }

    /// The clock of forecasts.
    pub fn continued(self, length: usize) -> Self {
        Self::new(self.end + 1.0 / self.frequency, length, self.frequency)
    }

    /// `x` with these times, and its class as it is.
    pub fn mark(self, x: impl Into<Value>) -> Value {
        x.into().with_attribute("tsp", vec![self.start, self.end, self.frequency])
    }

    /// `x` as a time series.
    pub fn stamp(self, x: impl Into<Value>) -> Value {
        let x = self.mark(x);
        let classes: &[&str] =
            if x.column_count() > 1 { &["mts", "ts", "matrix", "array"] } else { &["ts"] };
        x.with_class(classes)
    }

    /// The rows of `x`, which has this clock, at the times of another. They are NA where it has none.
    pub fn read_at(self, x: &Value, other: Self) -> Result<Value> {
        room_for::<f64>(other.length().saturating_mul(x.column_count() + 1))?;
        let rows = x.row_count() as f64;
        let position = |row: usize| {
            let position = self.steps_to(other.time(row)).round();
            if (0.0..rows).contains(&position) { position as usize } else { NOWHERE }
        };
        rows_at(x, (0..other.length()).map(position).collect())
    }
}

/// `x` with neither times nor class.
pub fn untimed(x: &Value) -> Value {
    x.clone().with_attributes(x.attributes().without(&[sym::TSP, sym::CLASS]))
}

/// Some rows of a series, as a plain vector or matrix.
pub fn rows_at(x: &Value, rows: Vec<usize>) -> Result<Value> {
    rows_of(&untimed(x), &Positions::from(rows))
}

/// "Series 1" and so on.
pub fn series_names(count: usize) -> Vector<Text> {
    (1..=count).map(|j| format!("Series {j}").into()).collect()
}

/// An argument that is a time, or a year and a period in it.
pub fn time_argument(call: &mut Call, name: &str, frequency: f64) -> Result<Option<f64>> {
    match call.given::<Vector<f64>>(name)?.as_deref() {
        None | Some([]) => Ok(None),
        Some(&[time]) if time.is_finite() => Ok(Some(time)),
        Some(&[year, period]) if (year + period).is_finite() => {
            Ok(Some(year + (period - 1.0) / frequency))
        }
        Some(_) => bail!("bad value for '{name}'"),
    }
}

/// A frequency, given as itself or as the time between observations.
pub fn frequency_argument(call: &mut Call, name: &str, step: &str) -> Result<Option<f64>> {
    let (frequency, step) = (call.given::<f64>(name)?, call.given::<f64>(step)?);
    match frequency.or(step.map(f64::recip)) {
        Some(frequency) if !(frequency > 0.0 && frequency.is_finite()) => {
            bail!("'{name}' must be a positive number")
        }
        Some(frequency) if frequency > 1.0 && is_whole(frequency) => Ok(Some(frequency.round())),
        other => Ok(other),
    }
}

/// An argument that is one numeric series, after the call's `na.action` if it has one.
pub fn single_series(call: &mut Call, name: &str) -> Result<(Vector<f64>, Clock)> {
    let x = complete_series(call, name)?;
    if x.column_count() > 1 {
        bail!(
            "betahat's {}() takes only one series, and '{name}' has {}",
            call.name(),
            x.column_count()
        );
    }
    Ok((x.coerce()?.bare(), Clock::of(&x)?))
}

/// The same for any number of series.
pub fn complete_series(call: &mut Call, name: &str) -> Result<Value> {
    let given = call.value(name)?;
    complete(call, given, name)
}

pub fn complete(call: &mut Call, given: Value, name: &str) -> Result<Value> {
    let mut x = call.invoke("as.ts", args![given])?;
    if call.has_parameter("na.action") && x.any_missing() {
        let action = call.function("na.action")?;
        x = call.apply(&action, args![x])?;
    }
    if !x.is_number_like() || x.is_empty() {
        bail!("'{name}' must be numeric");
    }
    Ok(x)
}
