//! Making a time series, and asking about its times.

use super::clock::{
    Clock, TOLERANCE, frequency_argument, is_whole, rows_at, series_names, time_argument, untimed,
};
use crate::eval::{Builtin, Call};
use crate::system::memory::room_for;
use crate::value::{Arg, DataFrame, Dimnames, Kind, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "ts(data = NA, start = 1, end = numeric(), frequency = 1, deltat = 1, ts.eps = 1e-05, \
         class, names)",
        series,
    )
    .unsupported(&["ts.eps"])
    .inert(&["names"])
    .help("A time series: values at equal steps, with frequency of them in each unit of time.")
    .example("ts(c(5, 7, 6, 9, 8), start = c(2024, 2), frequency = 4)"),
    Builtin::generic("as.ts(x, ...)")
        .help("Converts to a time series.")
        .example("as.ts(c(3, 1, 4))"),
    Builtin::new("as.ts.default(x, ...)", as_series),
    Builtin::new("is.ts(x)", |call| {
        let x = call.value("x")?;
        Ok((x.inherits("ts") && !x.is_empty()).into())
    })
    .help("Whether x is a time series.")
    .example("is.ts(Nile)"),
    Builtin::new("is.mts(x)", |call| Ok(call.value("x")?.inherits("mts").into()))
        .help("Whether x is a time series with several columns.")
        .example("is.mts(EuStockMarkets)"),
    Builtin::new("tsp(x)", |call| Ok(call.value("x")?.attribute("tsp").into()))
        .help("The start, end and frequency of a series.")
        .example("tsp(AirPassengers)"),
    Builtin::new("tsp<-(x, value)", set_times)
        .help("Sets the start, end and frequency of a series, or removes them.")
        .example("x <- ts(1:4); tsp(x) <- c(2020, 2020.75, 4); x"),
    Builtin::new("hasTsp(x)", |call| {
        let x = call.value("x")?;
        Ok(Clock::of(&x)?.mark(x))
    })
    .help("x with a start, end and frequency, if it had none.")
    .example("hasTsp(1:3)"),
    Builtin::generic("start(x, ...)")
        .help("The time of the first observation.")
        .example("start(co2)"),
    Builtin::new("start.default(x, ...)", |call| clock(call).map(|it| as_date(it, it.start))),
    Builtin::generic("end(x, ...)").help("The time of the last observation.").example("end(co2)"),
    Builtin::new("end.default(x, ...)", |call| clock(call).map(|it| as_date(it, it.end))),
    Builtin::generic("frequency(x, ...)")
        .help("How many observations there are in a unit of time.")
        .example("frequency(co2)"),
    Builtin::new("frequency.default(x, ...)", |call| Ok(clock(call)?.frequency.into())),
    Builtin::generic("deltat(x, ...)")
        .help("The time between observations.")
        .example("deltat(UKgas)"),
    Builtin::new("deltat.default(x, ...)", |call| Ok(clock(call)?.frequency.recip().into())),
    Builtin::generic("time(x, ...)").help("The time of each observation.").example("time(uspop)"),
    Builtin::new("time.default(x, offset = 0, ...)", |call| {
        let clock = clock(call)?;
        let offset = call.arg::<f64>("offset")? / clock.frequency;
        timed_like(call, clock, clock.times().iter().map(|time| time + offset).collect())
    }),
    Builtin::generic("cycle(x, ...)")
        .help("The position of each observation in its unit of time, such as its month.")
        .example("tapply(nottem, cycle(nottem), mean)"),
    Builtin::new("cycle.default(x, ...)", |call| {
        let clock = clock(call)?;
        timed_like(call, clock, (0..clock.length()).map(|row| clock.period(row) + 1.0).collect())
    }),
    Builtin::generic("lag(x, ...)")
        .help("The same values, k steps earlier in time. It does not move them within the vector.")
        .example("cbind(x = ts(1:3), before = lag(ts(1:3), -1))"),
    Builtin::new("lag.default(x, k = 1, ...)", lag),
    Builtin::new("as.data.frame.ts(x, ...)", |call| {
        let (x, others) = (call.value("x")?, call.dots()?);
        let named = Arg::positional(x).written_as(Value::symbol("x"));
        call.invoke("as.data.frame.default", [vec![named], others].concat())
    }),
];

fn clock(call: &mut Call) -> Result<Clock> {
    Clock::of(&call.value("x")?)
}

fn as_date(clock: Clock, time: f64) -> Value {
    clock.date(time).map_or(time.into(), |(year, period)| vec![year, period as f64 + 1.0].into())
}

/// A series if `x` is one.
fn timed_like(call: &mut Call, clock: Clock, values: Value) -> Result<Value> {
    Ok(if call.value("x")?.inherits("ts") { clock.stamp(values) } else { clock.mark(values) })
}

/// The vector or matrix that a series is made of.
fn observations(call: &mut Call, mut data: Value) -> Result<Value> {
    if DataFrame::is(&data) {
        data = call.invoke("data.matrix", args![data])?;
    }
    if data.is_empty() || data.kind() == Kind::Other {
        bail!("'ts' object must have one or more observations");
    }
    let data = untimed(&data);
    Ok(match data.matrix_shape() {
        Some((_, columns)) => {
            let names = data.dimnames().along(1).unwrap_or_else(|| series_names(columns));
            data.with_dimnames(Dimnames::of_matrix(None, Some(names)))
        }
        None => data,
    })
}

fn series(call: &mut Call) -> Result<Value> {
    let given = call.value("data")?;
    let mut data = observations(call, given)?;
    if data.matrix_shape().is_some() && call.supplied("names") {
        let names: Option<Vector<Text>> = call.optional("names")?;
        data = call.invoke("colnames<-", args![data, "value" => names])?;
    }
    let (rows, frequency) =
        (data.row_count(), frequency_argument(call, "frequency", "deltat")?.unwrap_or(1.0));
    let span = (rows - 1) as f64 / frequency;
    let clock =
        match (time_argument(call, "start", frequency)?, time_argument(call, "end", frequency)?) {
            (start, None) => Clock::new(start.unwrap_or(1.0), rows, frequency),
            (None, Some(end)) => Clock { start: end - span, end, frequency },
            (Some(start), Some(end)) if start > end => bail!("'start' cannot be after 'end'"),
            (Some(start), Some(end)) => Clock { start, end, frequency },
        };
    let steps = clock.steps_to(clock.end);
    if (steps - steps.round()).abs() > TOLERANCE * steps.clamp(1.0, 1e3) {
        bail!("'end' must be a whole number of cycles after 'start'");
    } else if clock.length() != rows {
        room_for::<f64>(clock.length().saturating_mul(data.column_count() + 1))?;
        data = rows_at(&data, (0..clock.length()).map(|row| row % rows).collect())?;
    }
    match call.given::<Value>("class")? {
        Some(class) if class.as_str() == Some("none") => Ok(clock.mark(data)),
        Some(class) => call.invoke("class<-", args![clock.mark(data), "value" => class]),
        None => Ok(clock.stamp(data)),
    }
}

fn as_series(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if x.inherits("ts") {
        return Ok(x);
    }
    Ok(Clock::of(&x)?.stamp(observations(call, x)?))
}

fn set_times(call: &mut Call) -> Result<Value> {
    let (x, tsp) = (call.value("x")?, call.value("value")?);
    if tsp.is_null() {
        return Ok(if x.inherits("ts") { untimed(&x) } else { x.with_attribute("tsp", tsp) });
    } else if !tsp.is_number_like() || x.is_null() {
        bail!("'tsp' attribute must be numeric of length three");
    }
    let x = x.with_attribute("tsp", tsp.coerce::<f64>()?.bare());
    Clock::of(&x).map(|_| x).map_err(|error| {
        error.hint("they are a start, an end and a frequency, which must fit the number of rows")
    })
}

fn lag(call: &mut Call) -> Result<Value> {
    let (x, steps) = (call.value("x")?, call.arg::<f64>("k")?);
    if !steps.is_finite() || x.is_empty() {
        bail!("a lag needs some observations, and a finite 'k'");
    } else if !is_whole(steps) {
        call.warn("'k' is not an integer")?;
    }
    if x.attribute("tsp").is_none() {
        call.advise(
            "this lag() changes only the times of a series, so a vector's values stay where they \
             are; to move them, use dplyr::lag(x) or c(NA, head(x, -1))",
        );
    }
    Ok(Clock::of(&x)?.shifted(-steps.round()).mark(x))
}
