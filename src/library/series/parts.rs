//! Parts of a time series: subscripts, windows, ends, and stretches with nothing missing.

use super::clock::{
    Clock, TOLERANCE, frequency_argument, is_whole, rows_at, time_argument, untimed,
};
use crate::eval::{Builtin, Call};
use crate::value::{Arg, Logical, Result, Value, sym};
use crate::{args, bail, error};
use std::ops::Range;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("[.ts(x, i, j, ..., drop = TRUE)", select),
    Builtin::new("[<-.ts(x, ..., value)", replace),
    Builtin::new("t.ts(x)", |call| {
        let values = untimed(&call.value("x")?);
        call.invoke("t", args![values])
    }),
    Builtin::generic("window(x, ...)")
        .help("The part of a series between two times.")
        .example("window(AirPassengers, start = c(1959, 7))"),
    Builtin::new(
        "window.default(x, start = NULL, end = NULL, frequency = NULL, deltat = NULL, \
         extend = FALSE, ...)",
        window,
    ),
    Builtin::generic("window<-(x, ..., value)")
        .help("Replaces the part of a series between two times.")
        .example("x <- Nile; window(x, 1871, 1875) <- NA"),
    Builtin::new("window<-.ts(x, start, end, frequency, deltat, ..., value)", replace_window),
    Builtin::new("head.ts(x, n = 6L, ...)", one_end),
    Builtin::new("tail.ts(x, n = 6L, ...)", one_end),
    Builtin::new("na.omit.ts(object, ...)", without_missing_ends),
    Builtin::generic("na.contiguous(object, ...)")
        .help("The longest stretch of a series with nothing missing.")
        .example("na.contiguous(presidents)"),
    Builtin::new("na.contiguous.default(object, ...)", longest_stretch),
];

/// Only all the rows, in order, are still a series.
fn select(call: &mut Call) -> Result<Value> {
    let (x, keeps_rows) = (call.value("x")?, !call.supplied("i"));
    let part = call.next_method()?;
    Ok(if keeps_rows && !part.is_empty() && part.row_count() == x.row_count() {
        Clock::of(&x)?.stamp(part)
    } else {
        untimed(&part)
    })
}

fn replace(call: &mut Call) -> Result<Value> {
    let (rows, changed) = (call.value("x")?.row_count(), call.next_method()?);
    if changed.row_count() != rows {
        return Err(error!("only replacement of elements is allowed")
            .hint("to lengthen a series, use window(x, end = , extend = TRUE)"));
    }
    Ok(changed)
}

/// The times that `start`, `end` and `frequency` pick from a clock's.
fn wanted_times(call: &mut Call, own: Clock, extends: bool) -> Result<Clock> {
    let step_to = |time: Option<f64>| time.map(|time| own.steps_to(time));
    let (last_own, slack) = ((own.length() - 1) as f64, TOLERANCE * own.frequency.clamp(1.0, 1e3));
    let mut first = step_to(time_argument(call, "start", own.frequency)?).unwrap_or(0.0);
    let mut last = step_to(time_argument(call, "end", own.frequency)?).unwrap_or(last_own);
    if !extends && first < -slack {
        call.warn("'start' value not changed")?;
        first = 0.0;
    }
    if !extends && last > last_own + slack {
        call.warn("'end' value not changed")?;
        last = last_own;
    }
    let (first, last) = ((first - slack).ceil(), (last + slack).floor());
    if first > last {
        bail!("'start' cannot be after 'end'");
    }
    let mut stride =
        frequency_argument(call, "frequency", "deltat")?.map_or(1.0, |new| own.frequency / new);
    if !is_whole(stride) || stride < 0.5 {
        call.warn("'frequency' not changed")?;
        stride = 1.0;
    }
    let length = ((last - first) / stride.round() + 1.0) as usize;
    Ok(Clock::new(own.shifted(first).start, length, own.frequency / stride.round()))
}

fn timed_series(call: &mut Call, name: &str) -> Result<(Value, Clock)> {
    let x = call.value(name)?;
    if x.is_empty() || x.row_count() == 0 {
        bail!("'ts' object must have one or more observations");
    }
    Clock::of(&x).map(|clock| (x, clock))
}

fn window(call: &mut Call) -> Result<Value> {
    let ((x, own), extends) = (timed_series(call, "x")?, call.arg("extend")?);
    let wanted = wanted_times(call, own, extends)?;
    let part = own.read_at(&x, wanted)?;
    Ok(if x.inherits("ts") { wanted.stamp(part) } else { wanted.mark(part.with_marks_of(&x)) })
}

fn replace_window(call: &mut Call) -> Result<Value> {
    let ((x, own), value) = (timed_series(call, "x")?, call.value("value")?);
    let wanted = wanted_times(call, own, true)?;
    let whole = Clock { start: own.start.min(wanted.start), end: own.end.max(wanted.end), ..own };
    if whole.length() > own.length() {
        call.warn("extending time series when replacing values")?;
    }
    let values = own.read_at(&x, whole)?;
    if value.is_empty() || !(wanted.length() * x.column_count()).is_multiple_of(value.len()) {
        bail!(
            "number of values supplied is not a sub-multiple of the number of values to be replaced"
        );
    }
    let rows: Value =
        wanted.times().iter().map(|&time| whole.steps_to(time).round() + 1.0).collect();
    let mut arguments = args![values, rows];
    arguments.extend(x.matrix_shape().map(|_| Arg::positional(true)));
    arguments.extend(args!["value" => value]);
    Ok(whole.stamp(call.invoke("[<-", arguments)?))
}

fn one_end(call: &mut Call) -> Result<Value> {
    let ((x, clock), end) = (timed_series(call, "x")?, call.generic_name());
    let arguments = args![untimed(&x), call.value("n")?];
    let part = call.invoke(end, arguments)?;
    let rows = part.row_count();
    let part = match part.matrix_shape() {
        Some(_) => call.invoke("rownames<-", args![part, "value" => Value::Null])?,
        None => part,
    };
    let first = if end == "head" { 0 } else { x.row_count() - rows };
    Ok(if part.is_empty() { part } else { clock.part(first, rows).stamp(part) })
}

/// The runs of complete rows.
fn stretches(call: &mut Call, x: &Value) -> Result<Vec<Range<usize>>> {
    let is_complete = match x.dim() {
        Some(_) => call.invoke("complete.cases", args![untimed(x)])?.into_vector::<Logical>()?,
        None => x.missing_mask().into_iter().map(|is_missing| (!is_missing).into()).collect(),
    };
    let (mut stretches, mut start) = (Vec::new(), 0);
    for run in is_complete.chunk_by(|a, b| a.get() == b.get()) {
        if run[0].get() == Some(true) {
            stretches.push(start..start + run.len());
        }
        start += run.len();
    }
    Ok(stretches)
}

fn keeping(x: Value, clock: Clock, stretch: Option<Range<usize>>) -> Result<Value> {
    let Some(stretch) = stretch else { bail!("all times contain an NA") };
    if stretch.len() == x.row_count() {
        return Ok(x);
    }
    let omitted: Value =
        (0..x.row_count()).filter(|row| !stretch.contains(row)).map(|row| row as i32 + 1).collect();
    let part = rows_at(&x, stretch.clone().collect())?
        .with_attribute("na.action", omitted.with_class(&["omit"]));
    let clock = clock.part(stretch.start, stretch.len());
    Ok(match x.attribute(sym::TSP) {
        Some(_) if x.inherits("ts") => clock.stamp(part),
        Some(_) => clock.mark(part),
        None => part,
    })
}

fn without_missing_ends(call: &mut Call) -> Result<Value> {
    let (x, clock) = timed_series(call, "object")?;
    let mut stretches = stretches(call, &x)?;
    if stretches.len() > 1 {
        return Err(error!("time series contains internal NAs")
            .hint("na.contiguous(x) keeps the longest stretch without any"));
    }
    keeping(x, clock, stretches.pop())
}

fn longest_stretch(call: &mut Call) -> Result<Value> {
    let (x, clock) = timed_series(call, "object")?;
    let longest = stretches(call, &x)?.into_iter().rev().max_by_key(|stretch| stretch.len());
    keeping(x, clock, longest)
}
