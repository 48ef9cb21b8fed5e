//! Axes of dates and of times.

use super::frame::Side;
use super::pen::Pen;
use crate::args;
use crate::eval::{Builtin, Call};
use crate::library::dates::clock::Clock;
use crate::library::dates::{dates, instants, like};
use crate::plot::label::Label;
use crate::value::{Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("axis.Date(side, x, at, format, labels = TRUE, ...)", |call| {
        time_axis(call, "as.Date", dates(0.0))
    })
    .invisible()
    .help("Adds an axis of dates.")
    .example("plot(Sys.Date() + 1:9, 1:9, xaxt = \"n\"); axis.Date(1, format = \"%d/%m\")"),
    Builtin::new("axis.POSIXct(side, x, at, format, labels = TRUE, ...)", |call| {
        time_axis(call, "as.POSIXct", instants(0.0, ""))
    })
    .invisible()
    .help("Adds an axis of date-times.")
    .example("plot(Sys.time() + 1:9, 1:9, xaxt = \"n\"); axis.POSIXct(1, format = \"%T\")"),
    Builtin::new("Axis(x = NULL, at = NULL, ..., side, labels = NULL)", suited_axis)
        .invisible()
        .help("Adds an axis that suits the class of x.")
        .example("plot(Sys.Date() + 1:9, 1:9, xaxt = \"n\"); Axis(Sys.Date(), side = 1)"),
];

fn suited_axis(call: &mut Call) -> Result<Value> {
    let (x, at) = (call.value("x")?, call.value("at")?);
    let labels = call.optional("labels")?.unwrap_or(Value::from(true));
    let mut arguments = args![call.value("side")?, "at" => &at, "labels" => labels];
    arguments.extend(call.dots()?);
    let Some(times) = [x, at].into_iter().find(is_on_calendar) else {
        return call.invoke("axis", arguments);
    };
    let function = if times.inherits("Date") { "axis.Date" } else { "axis.POSIXct" };
    call.invoke(function, [arguments, args!["x" => times]].concat())
}

pub fn is_on_calendar(values: &Value) -> bool {
    values.inherits("Date") || values.inherits("POSIXt")
}

/// The round times that are in view, and a layout for their labels.
fn round_times(pen: &Pen, side: Side, clock: &Clock) -> (Vec<f64>, &'static str) {
    let [from, to] = pen.view().scales[side.direction()].edges;
    let range = [from.min(to), from.max(to)];
    let (step, layout) = clock.fitting_step(range, 5.0);
    let mut times = clock.breaks(range, step);
    times.retain(|time| (range[0]..=range[1]).contains(time));
    (times, layout)
}

pub fn usual_time_axis(call: &mut Call, pen: &Pen, side: Side, values: &Value) -> Result<()> {
    let clock = Clock::of(call, values)?;
    let (at, layout) = round_times(pen, side, &clock);
    let texts = clock.spelled(&at.clone().into(), &[layout.into()])?.coerce::<Text>()?;
    let labels = Vec::from_iter(texts.iter().map(|text| Some(Label::Text(text.to_string()))));
    pen.labelled_axis(side, &at, Some(&labels))
}

/// `usual` is of the class and zone to use if neither `at` nor `x` is given.
fn time_axis(call: &mut Call, conversion: &str, usual: Value) -> Result<Value> {
    let (pen, side) = (Pen::new(call)?, Side::numbered(call.arg("side")?)?);
    let (at, x) = (call.optional::<Value>("at")?, call.optional::<Value>("x")?);
    let given = call.invoke(conversion, args![at.clone().or(x).unwrap_or(usual)])?;
    let clock = Clock::of(call, &given)?;
    let (round, layout) = round_times(&pen, side, &clock);
    let at = if at.is_some() { given } else { like(round.into(), &given) };
    let layout = call.optional::<Text>("format")?.unwrap_or(layout.into());
    let labels = match call.value("labels")? {
        labels if labels.identical(&true.into()) => clock.spelled(&at, &[layout])?,
        labels => labels,
    };
    let args = [args![call.value("side")?, &at, labels], call.dots()?].concat();
    Ok(like(call.invoke("axis", args)?, &at))
}
