//! Round dates and times, for `pretty` and the ticks of an axis.

use super::clock::Clock;
use super::steps::{HOUR, MINUTE, MONTH, Period, SECOND, Step, WEEK, WHOLE_DAY, YEAR};
use super::{as_times, like};
use crate::error;
use crate::eval::{Builtin, Call};
use crate::plot::pretty::finite_range;
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("pretty.Date(x, n = 5, min.n = n %/% 2, sep = \" \", ...)", pretty).inert(&["n"]),
    Builtin::new("pretty.POSIXt(x, n = 5, min.n = n %/% 2, sep = \" \", ...)", pretty)
        .inert(&["n"]),
];

/// The steps that an axis chooses among, each with the layout of its labels.
const ROUND_STEPS: &[(Period, &[i64], &str)] = &[
    (SECOND, &[1, 2, 5, 10, 15], "%S"),
    (SECOND, &[30], "%H:%M:%S"),
    (MINUTE, &[1, 2, 5, 10, 15, 30], "%H:%M"),
    (HOUR, &[1, 3], "%H:%M"),
    (HOUR, &[6, 12], "%b %d %H:%M"),
    (WHOLE_DAY, &[1, 2], "%b %d"),
    (WEEK, &[1], "%b %d"),
    (Period::HalfMonth, &[1], "%b %d"),
    (MONTH, &[1, 3], "%b"),
    (MONTH, &[6], "%Y-%m"),
    (YEAR, &[1, 2, 5, 10, 20, 50, 100, 200, 500, 1000], "%Y"),
];

const MOST_BREAKS: i64 = 10_000;

impl Step {
    /// The step between breaks, from words such as "2 months".
    pub fn of_breaks(words: &str) -> Result<Self> {
        Self::parse(words).filter(|step| step.count > 0).ok_or_else(|| {
            error!("invalid specification of 'breaks'")
                .hint("write a step such as \"2 weeks\" or \"1 year\"")
        })
    }
}

impl Clock {
    /// The step that divides a range into about `wanted` parts, and a layout for its labels.
    pub fn fitting_step(&self, range @ [low, high]: [f64; 2], wanted: f64) -> (Step, &'static str) {
        let steps = ROUND_STEPS.iter().flat_map(|&(period, counts, layout)| {
            counts.iter().map(move |&count| (Step { count, period }, layout))
        });
        let steps: Vec<_> =
            steps.filter(|(step, _)| step.seconds() >= self.seconds_per_unit()).collect();
        let span = (high - low) * self.seconds_per_unit();
        let distance = |i: &usize| (steps[*i].0.seconds() - span / wanted).abs();
        let nearest =
            (0..steps.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        let surplus = |i: usize| self.breaks(range, steps[i].0).len() as f64 - 1.0 - wanted;
        let neighbour = if surplus(nearest) > 0.0 { nearest + 1 } else { nearest.wrapping_sub(1) };
        let is_better =
            neighbour < steps.len() && surplus(neighbour).abs() < surplus(nearest).abs();
        match steps[if is_better { neighbour } else { nearest }] {
            (step, "%b") if span > YEAR.once().seconds() => (step, "%b %Y"),
            chosen => chosen,
        }
    }

    /// Round times that cover a range.
    pub fn breaks(&self, [low, high]: [f64; 2], step: Step) -> Vec<f64> {
        let first = step.floor(self.wall(low), 1);
        let mut breaks = Vec::new();
        for at in (0..MOST_BREAKS).map(|i| self.number(step.after(first, i))) {
            if at.is_finite() && breaks.last() != Some(&at) {
                breaks.push(at);
            }
            if at.is_nan() || at >= high {
                break;
            }
        }
        breaks
    }
}

fn pretty(call: &mut Call) -> Result<Value> {
    let x = call.value("x").and_then(|x| as_times(call, x))?;
    let Some([mut low, mut high]) = finite_range(x.coerce::<f64>()?.iter().copied()) else {
        return Ok(like(Vec::<f64>::new().into(), &x));
    };
    let (clock, wanted) = (Clock::of(call, &x)?, call.arg::<f64>("n")?);
    // Too short a range is widened at both ends.
    if high - low < if clock.counts_days { wanted } else { 1.0 } {
        let lacking = wanted - (high - low);
        low -= (lacking / 2.0).floor();
        high += (lacking / 2.0).ceil();
    }
    let (step, layout) = clock.fitting_step([low, high], wanted);
    let breaks = Value::from(clock.breaks([low, high], step));
    let layout = layout.replace("%b ", &format!("%b{}", call.arg::<String>("sep")?));
    let labels = clock.spelled(&breaks, &[layout.as_str().into()])?;
    Ok(like(breaks, &x).with_attribute("labels", labels).with_attribute("format", layout))
}
