//! Rounding times to a unit of the calendar.

use super::parts::first_weekday;
use super::periods;
use super::times::Times;
use crate::error;
use crate::eval::{Builtin, Call, converted};
use crate::library::dates::calendar::DAY;
use crate::library::dates::steps::{MONTH, Period, Step, WHOLE_DAY};
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "floor_date(x, unit = \"seconds\", week_start = getOption(\"lubridate.week.start\", 7))",
        |call| rounded(call, &Grid::below),
    )
    .help("Rounds times down to a unit such as \"week\", \"month\" or \"15 mins\".")
    .example("floor_date(ymd(\"2024-03-09\"), \"month\")"),
    Builtin::new(
        "round_date(x, unit = \"second\", week_start = getOption(\"lubridate.week.start\", 7))",
        |call| rounded(call, &Grid::nearest),
    )
    .help("Rounds times to the nearest unit.")
    .example("round_date(ymd(\"2024-03-19\"), \"month\")"),
    Builtin::new(
        "ceiling_date(x, unit = \"seconds\", change_on_boundary = NULL, \
         week_start = getOption(\"lubridate.week.start\", 7))",
        rounded_up,
    )
    .help("Rounds times up to a unit.")
    .example("ceiling_date(ymd(\"2024-03-09\"), \"month\")"),
];

struct Grid {
    step: Step,
    /// Seasons are quarters that start a month early.
    is_seasonal: bool,
    first_weekday: i64,
}

impl Grid {
    fn of(call: &mut Call) -> Result<Self> {
        let unit = call.value("unit")?;
        let unit: String = match periods::view(&unit).as_deref() {
            Some([period]) => period.as_step(),
            _ => converted(unit, "unit")?,
        };
        let name = unit.trim_start_matches(|c: char| c.is_ascii_digit());
        let count = Some(&unit[..unit.len() - name.len()]).filter(|it| !it.is_empty());
        let count = count.map_or(Some(1), |count| count.parse::<i32>().ok()).filter(|&it| it > 0);
        let period = match name.trim().trim_end_matches('s') {
            "bimonth" => Some(Period::Months(2)),
            "season" => Some(Period::Months(3)),
            "halfyear" => Some(Period::Months(6)),
            _ => Period::named(name.trim()),
        };
        let step = count.zip(period).map(|(count, period)| Step { count: count.into(), period });
        Ok(Self {
            step: step.ok_or_else(|| {
                error!("Invalid unit specification '{unit}'")
                    .hint("write a unit such as \"month\" or \"15 mins\"")
            })?,
            is_seasonal: name.contains("season"),
            first_weekday: first_weekday(call)?,
        })
    }

    /// The last boundary that is not after `wall`.
    fn below(&self, wall: f64) -> f64 {
        match self.step.period {
            WHOLE_DAY => {
                let month = MONTH.start(wall, 0);
                month + ((wall - month) / self.step.seconds()).floor() * self.step.seconds()
            }
            _ if self.is_seasonal => MONTH.once().after(self.step.floor(next_month(wall), 0), -1),
            _ => self.step.floor(wall, self.first_weekday),
        }
    }

    /// That boundary, and the next.
    fn around(&self, wall: f64) -> [f64; 2] {
        let below = self.below(wall);
        // A count that does not divide the next larger unit starts again with it.
        let restart = match self.step.period {
            WHOLE_DAY => next_month(wall),
            Period::Seconds(_) => WHOLE_DAY.start(wall, 0) + DAY,
            _ => f64::INFINITY,
        };
        [below, self.step.after(below, 1).min(restart)]
    }

    fn nearest(&self, wall: f64) -> f64 {
        let [below, above] = self.around(wall);
        if wall - below < above - wall { below } else { above }
    }
}

fn next_month(wall: f64) -> f64 {
    MONTH.once().after(MONTH.start(wall, 0), 1)
}

fn rounded_up(call: &mut Call) -> Result<Value> {
    // A date stands for its whole day, which is past the boundary.
    let moves = call.optional("change_on_boundary")?.unwrap_or(call.value("x")?.inherits("Date"));
    rounded(call, &|grid, wall| {
        let [below, above] = grid.around(wall);
        if wall == below && !moves { below } else { above }
    })
}

fn rounded(call: &mut Call, boundary: &dyn Fn(&Grid, f64) -> f64) -> Result<Value> {
    let (mut times, grid) = (Times::arg(call, "x")?, Grid::of(call)?);
    if let Period::Seconds(_) = grid.step.period {
        times = times.with_time_of_day();
    }
    Ok(times.reset(times.numbers.len(), |wall, _| boundary(&grid, wall)))
}
