//! Printing a time series: as a calendar, or under a heading that gives its times.

use super::clock::{Clock, untimed};
use crate::eval::{Builtin, Call};
use crate::print::format::format_reals;
use crate::system::memory::filled;
use crate::value::number::as_text;
use crate::value::{Dimnames, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("print.ts(x, calendar, digits = NULL, quote = FALSE, right = !quote, ...)", print)
        .invisible(),
    Builtin::new(".preformat.ts(x, calendar, digits = NULL, ...)", laid_out).inert(&["digits"]),
];

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

fn print(call: &mut Call) -> Result<Value> {
    let mut arguments = args![laid_out(call)?];
    for name in ["digits", "quote", "right"] {
        arguments.extend(args![name => call.value(name)?]);
    }
    arguments.extend(call.dots()?);
    call.invoke("print", arguments)?;
    call.value("x")
}

/// The vector or matrix to print. This writes the heading, if there is one.
fn laid_out(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if !x.is_atomic() {
        bail!("a time series must be a vector or a matrix");
    }
    let clock = Clock::of(&x)?;
    let values = untimed(&x).with_attribute("na.action", Value::Null);
    let first = clock.date(clock.start);
    let is_calendar = call
        .optional("calendar")?
        .unwrap_or(first.is_some() && [4.0, 12.0].contains(&clock.frequency));
    let row_labels: Vector<Text> = match first.filter(|_| is_calendar && clock.frequency > 1.0) {
        Some(first) if x.column_count() == 1 => return calendar(call, values, clock, first),
        Some(_) => (0..clock.length()).filter_map(|row| date_label(clock, row)).collect(),
        None if x.column_count() == 1 && !is_calendar => {
            return heading(call, clock).map(|()| values);
        }
        None => {
            if !is_calendar {
                heading(call, clock)?;
            }
            let times = format_reals(&clock.times(), call.style().digits, 0);
            times.into_iter().map(Text::from).collect()
        }
    };
    Ok(match values.matrix_shape() {
        Some(_) => {
            values.with_dimnames(Dimnames::of_matrix(Some(row_labels), x.dimnames().along(1)))
        }
        None => values.with_names(Some(row_labels)),
    })
}

fn heading(call: &mut Call, clock: Clock) -> Result<()> {
    let spelled = |time: f64| match clock.date(time).filter(|_| clock.frequency > 1.0) {
        Some((year, period)) => format!("c({}, {})", as_text(year), period + 1),
        None => as_text(time),
    };
    let (start, end, frequency) =
        (spelled(clock.start), spelled(clock.end), as_text(clock.frequency));
    call.write(&format!("Time Series:\nStart = {start} \nEnd = {end} \nFrequency = {frequency} \n"))
}

fn date_label(clock: Clock, row: usize) -> Option<Text> {
    let (year, period) = clock.date(clock.time(row))?;
    Some(Text::from(match clock.frequency {
        12.0 => format!("{} {year}", MONTHS[period]),
        4.0 => format!("{year} Q{}", period + 1),
        _ => format!("{year} {}", period + 1),
    }))
}

/// A row for each year, and a column for each period.
fn calendar(
    call: &mut Call,
    values: Value,
    clock: Clock,
    (year, first): (f64, usize),
) -> Result<Value> {
    let (periods, length) = (clock.frequency.round() as usize, values.len());
    let years = (first + length).div_ceil(periods);
    let shown = if years == 1 { first..first + length } else { 0..periods };
    let digits = call.value("digits")?;
    let spelled =
        call.invoke("format", args![values.bare(), "digits" => digits])?.into_vector::<Text>()?;
    let mut cells = filled(years * shown.len(), Text::default())?;
    for (place, text) in (first..).zip(&spelled) {
        cells[(place % periods - shown.start) * years + place / periods] = text.clone();
    }
    let header = |period: usize| match periods {
        12 => Text::from(MONTHS[period]),
        4 => format!("Qtr{}", period + 1).into(),
        _ => format!("p{}", period + 1).into(),
    };
    let labels = (0..years).map(|i| as_text(year + i as f64).into()).collect();
    let table = Value::from(cells).with_dim(&[years, shown.len()]);
    Ok(table.with_dimnames(Dimnames::of_matrix(Some(labels), Some(shown.map(header).collect()))))
}
