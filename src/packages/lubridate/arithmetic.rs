//! Operators on spans, and between spans and times.

use super::durations::durations;
use super::intervals;
use super::periods::{self, Part, Period, ShortMonth, checked, periods};
use super::spans::seconds_of;
use super::times::Times;
use crate::eval::{Builtin, Call};
use crate::library::dates::calendar::DAY;
use crate::value::compare::Comparison;
use crate::value::elementwise::common_length;
use crate::value::{Result, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("Ops.Timespan(e1, e2)", operate),
    // A date on the left looks for the operator's own method.
    Builtin::new("+.Timespan(e1, e2)", operate),
    Builtin::new("-.Timespan(e1, e2)", operate),
    Builtin::new("/.Timespan(e1, e2)", operate),
    Builtin::new("%m+%(e1, e2)", |call| rolling_back(call, 1.0, ShortMonth::LastDay))
        .help("Adds a period. A day that the new month lacks becomes its last.")
        .example("ymd(\"2024-01-31\") %m+% months(1)"),
    Builtin::new("%m-%(e1, e2)", |call| rolling_back(call, -1.0, ShortMonth::LastDay))
        .help("Subtracts a period. A day that the new month lacks becomes its last.")
        .example("ymd(\"2024-03-31\") %m-% months(1)"),
    Builtin::new("add_with_rollback(e1, e2, roll_to_first = FALSE, preserve_hms = TRUE)", |call| {
        let short =
            if call.arg("roll_to_first")? { ShortMonth::FirstOfNext } else { ShortMonth::LastDay };
        rolling_back(call, 1.0, short)
    })
    .unsupported(&["preserve_hms"])
    .help("Like %m+%, but it can give the first of the next month.")
    .example("add_with_rollback(ymd(\"2024-01-31\"), months(1), roll_to_first = TRUE)"),
];

fn is_point(x: &Value) -> bool {
    x.inherits("Date") || x.inherits("POSIXt")
}

fn rolling_back(call: &mut Call, sign: f64, short: ShortMonth) -> Result<Value> {
    let (left, right) = (call.value("e1")?, call.value("e2")?);
    if is_point(&right) {
        shifted(call, right, &left, sign, short)
    } else {
        shifted(call, left, &right, sign, short)
    }
}

/// Times moved by spans. Dates stay dates if the spans are whole days.
pub fn shifted(
    call: &mut Call,
    times: Value,
    spans: &Value,
    sign: f64,
    short: ShortMonth,
) -> Result<Value> {
    let times = Times::of(call, times)?;
    let count = common_length([times.numbers.len(), spans.len()]);
    if let Some(periods) = periods::view(spans) {
        let times = if periods.iter().any(|it| it.has_time_of_day()) {
            times.with_time_of_day()
        } else {
            times
        };
        return Ok(
            times.reset(count, |wall, i| (periods[i % periods.len()] * sign).after(wall, short))
        );
    }
    let seconds = seconds_of(spans)?;
    let times = if seconds.iter().any(|it| (it % DAY).abs() > 0.0) {
        times.with_time_of_day()
    } else {
        times
    };
    let unit = times.clock.seconds_per_unit();
    Ok(times.like(
        (0..count).map(|i| times.numbers.cycled(i) + sign * seconds[i % seconds.len()] / unit),
    ))
}

fn operate(call: &mut Call) -> Result<Value> {
    let (operator, left) = (call.generic().name(), call.value("e1")?);
    let sign = if operator == "-" { -1.0 } else { 1.0 };
    if !call.supplied("e2") {
        return call.invoke("*", args![left, sign]);
    }
    let right = call.value("e2")?;
    let is_span = |x: &Value| x.inherits("Timespan") || x.inherits("difftime");
    match operator {
        "+" | "-" if is_point(&left) => {
            return shifted(call, left, &right, sign, ShortMonth::Missing);
        }
        "+" if is_point(&right) => return shifted(call, right, &left, sign, ShortMonth::Missing),
        "/" | "%/%"
            if let Some((intervals, periods)) =
                intervals::view(call, &left)?.zip(periods::view(&right)) =>
        {
            let counts = intervals.divided_by(&periods).into_iter();
            return Ok(counts
                .map(|count| if operator == "/" { count } else { count.trunc() })
                .collect());
        }
        _ => {}
    }
    let gives_span = match (is_span(&left), operator, is_span(&right)) {
        _ if Comparison::named(call.generic()).is_some() => false,
        (true, "/" | "%/%", true) => false,
        (_, "+" | "-" | "%%", _) | (true, "*" | "/" | "%/%", false) | (false, "*", true) => true,
        _ => bail!("'{operator}' is not defined for these spans of time"),
    };
    if gives_span && (left.inherits(periods::CLASS) || right.inherits(periods::CLASS)) {
        return on_periods(operator, &left, &right);
    }
    let result = call.invoke(operator, args![seconds_of(&left)?, seconds_of(&right)?])?;
    Ok(if gives_span { durations(result.coerce::<f64>()?.iter().copied()) } else { result })
}

fn on_periods(operator: &str, left: &Value, right: &Value) -> Result<Value> {
    let as_periods = |x: &Value| match periods::view(x) {
        Some(periods) => Ok(periods),
        None => seconds_of(x)
            .map(|all| all.into_iter().map(|it| Period::of(Part::Second, it)).collect()),
    };
    let is_left_number = !left.inherits(periods::CLASS);
    let combine: &dyn Fn(Period, Period) -> Period = match operator {
        "+" => &|a, b| a + b,
        "-" => &|a, b| a + b * -1.0,
        "*" if is_left_number => &|a, b| b * a.seconds(),
        "*" => &|a, b| a * b.seconds(),
        "/" => &|a, b| a * b.seconds().recip(),
        _ => bail!("'{operator}' is not defined for periods; as.duration() gives their lengths"),
    };
    let (left, right) = (as_periods(left)?, as_periods(right)?);
    let count = common_length([left.len(), right.len()]);
    checked(
        left.into_iter()
            .cycle()
            .zip(right.into_iter().cycle())
            .take(count)
            .map(|(a, b)| combine(a, b))
            .collect(),
    )
    .map(periods)
}
