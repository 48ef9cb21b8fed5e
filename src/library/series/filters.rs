//! New series from old: differences, sums over periods, linear filters and the seasonal split.

use super::clock::{
    Clock, complete_series, frequency_argument, is_whole, rows_at, single_series, untimed,
};
use crate::eval::{Builtin, Call};
use crate::linalg::sum::mean;
use crate::stats::missing::present;
use crate::stats::serial::filter::{centred_mean, moving_sums, recursion, undone};
use crate::system::memory::filled;
use crate::value::combine::concatenate;
use crate::value::{DataFrame, Dimnames, Matrix, NA_REAL, Result, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("diff.ts(x, lag = 1, differences = 1, ...)", differences),
    Builtin::new("diffinv(x, lag = 1L, differences = 1L, xi, ...)", sums)
        .dispatching()
        .help("Undoes diff, from the first values xi or from zeros.")
        .example("diffinv(c(3, 5, 7), xi = 1)"),
    Builtin::new("aggregate.ts(x, nfrequency = 1, FUN = sum, ndeltat = 1, ...)", aggregate),
    Builtin::new(
        "filter(x, filter, method = c(\"convolution\", \"recursive\"), sides = 2L, \
         circular = FALSE, init = NULL)",
        filter,
    )
    .lazy()
    .inert(&["sides", "circular", "init"])
    .help("A moving weighted sum of a series, or a recursion that it drives.")
    .example("filter(airmiles, rep(1/3, 3))"),
    Builtin::new(
        "decompose(x, type = c(\"additive\", \"multiplicative\"), filter = NULL)",
        decompose,
    )
    .help("Splits a series into a trend, a seasonal pattern and what is left.")
    .example("decompose(UKgas)$figure"),
];

fn differences(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let arguments = args![untimed(&x), call.value("lag")?, call.value("differences")?];
    let steps = call.invoke("diff.default", arguments)?;
    let (clock, lost) = (Clock::of(&x)?, x.row_count() - steps.row_count());
    Ok(if steps.is_empty() {
        steps
    } else {
        Clock { start: clock.time(lost), ..clock }.stamp(steps)
    })
}

/// Columns of one length, as a matrix if `model` is one.
fn shaped_like(model: &Value, columns: Vec<Vec<f64>>) -> Value {
    let (rows, count) = (columns.first().map_or(0, Vec::len), columns.len());
    let values = Value::from(columns.concat());
    if model.matrix_shape().is_some() { values.with_dim(&[rows, count]) } else { values }
}

fn sums(call: &mut Call) -> Result<Value> {
    let (x, steps) = (call.value("x")?, call.arg::<Matrix>("x")?);
    let (lag, times): (usize, usize) = (call.arg("lag")?, call.arg("differences")?);
    if lag == 0 || times == 0 {
        bail!("bad value for 'lag' or 'differences'");
    }
    let known = lag.saturating_mul(times);
    let first = match call.optional::<Vector<f64>>("xi")? {
        Some(given) => given.to_vec(),
        None => filled(known.saturating_mul(steps.columns), 0.0)?,
    };
    if first.len() != known.saturating_mul(steps.columns) {
        bail!("'xi' does not have the right length");
    }
    let undo = |(steps, first): (&[f64], &[f64])| undone(steps, lag, first);
    let sums = shaped_like(&x, steps.each_column().zip(first.chunks(known)).map(undo).collect());
    let clock = Clock::of(&x)?;
    Ok(if x.inherits("ts") {
        Clock { start: clock.shifted(-(known as f64)).start, ..clock }.stamp(sums)
    } else {
        sums
    })
}

fn aggregate(call: &mut Call) -> Result<Value> {
    let (x, summary) = (call.value("x")?, call.callback("FUN")?);
    let (clock, frequency) =
        (Clock::of(&x)?, frequency_argument(call, "nfrequency", "ndeltat")?.unwrap_or(1.0));
    let ratio = clock.frequency / frequency;
    let size = ratio.round() as usize;
    if !is_whole(ratio) || size == 0 {
        bail!("cannot change frequency from {} to {frequency}", clock.frequency);
    } else if size == 1 {
        return Ok(clock.stamp(x));
    }
    let (rows, periods) = (x.row_count(), x.row_count() / size);
    if periods == 0 {
        bail!("the series is shorter than one new period");
    }
    let (values, mut summaries) = (x.clone().bare(), Vec::new());
    for column in 0..x.column_count() {
        for first in (0..periods).map(|period| column * rows + period * size) {
            summaries.push(
                summary.call(call.session, [rows_at(&values, (first..first + size).collect())?])?,
            );
        }
    }
    let mut summaries = concatenate(&summaries)?.bare();
    if summaries.len() != periods * x.column_count() {
        bail!("'FUN' must give one value for each period");
    } else if x.matrix_shape().is_some() {
        let names = Dimnames::of_matrix(None, x.dimnames().along(1));
        summaries = summaries.with_dim(&[periods, x.column_count()]).with_dimnames(names);
    }
    Ok(Clock::new(clock.start, periods, frequency).stamp(summaries))
}

fn filter(call: &mut Call) -> Result<Value> {
    if DataFrame::is(&call.value("x")?) {
        const HINT: &str = "to pick rows, run library(dplyr) first, or use subset()";
        if !call.value("filter").map_err(|error| error.hint(HINT))?.is_numeric() {
            return Err(error!("this filter() is for time series").hint(HINT));
        }
    }
    let x = complete_series(call, "x")?;
    let (series, weights) = (Matrix::of(&x)?, call.arg::<Vector<f64>>("filter")?);
    if weights.is_empty() || weights.iter().any(|weight| weight.is_nan()) {
        bail!("missing values in 'filter'");
    }
    let columns = if call.choice("method")? == "convolution" {
        let ahead = match call.arg("sides")? {
            1 => 0,
            2 => weights.len() / 2,
            _ => bail!("argument 'sides' must be 1 or 2"),
        };
        if weights.len() > series.rows {
            bail!("'filter' is longer than time series");
        }
        let wraps = call.arg("circular")?;
        series.each_column().map(|x| moving_sums(x, &weights, ahead, wraps, NA_REAL)).collect()
    } else {
        let zeros = || Matrix::new(vec![0.0; weights.len()], weights.len(), 1);
        let before = call.optional::<Matrix>("init")?.unwrap_or_else(zeros);
        if before.rows != weights.len() || ![1, series.columns].contains(&before.columns) {
            bail!("length of 'init' must equal length of 'filter'");
        }
        let pairs = series.each_column().zip(before.each_column().cycle());
        pairs.map(|(x, before)| recursion(x, &weights, before)).collect()
    };
    let filtered = shaped_like(&x, columns);
    let clock = Clock::of(&x)?;
    Ok(if series.columns > 1 {
        clock.mark(filtered).with_class(&["mts", "ts"])
    } else {
        clock.stamp(filtered)
    })
}

fn decompose(call: &mut Call) -> Result<Value> {
    let ((x, clock), kind) = (single_series(call, "x")?, call.choice("type")?);
    let periods = clock.frequency.round() as usize;
    if periods <= 1 || present(&x).len() / 2 < periods {
        return Err(error!("time series has no or less than 2 periods")
            .hint("give ts() the number of observations in a season, as in frequency = 12"));
    }
    let weights = call
        .optional::<Vector<f64>>("filter")?
        .map_or_else(|| centred_mean(periods), Vector::into_vec);
    if !(1..=x.len()).contains(&weights.len()) {
        bail!("'filter' is longer than time series");
    }
    let trend = moving_sums(&x, &weights, weights.len() / 2, false, NA_REAL);
    let without = |x: f64, part: f64| if kind == "additive" { x - part } else { x / part };
    let rest = |x: &[f64], part: &[f64]| -> Vec<f64> {
        x.iter()
            .zip(part)
            .map(|(&x, &part)| if part.is_nan() { NA_REAL } else { without(x, part) })
            .collect()
    };
    let detrended = rest(&x, &trend);
    let period_mean = |period: usize| {
        mean(&present(&detrended[period..].iter().step_by(periods).copied().collect::<Vec<_>>()))
    };
    let means: Vec<f64> = (0..periods).map(period_mean).collect();
    let figure = rest(&means, &vec![mean(&means); periods]);
    let seasonal: Vec<f64> = figure.iter().copied().cycle().take(x.len()).collect();
    let random = rest(&rest(&x, &seasonal), &trend);
    let fields = [
        ("x", call.value("x")?),
        ("seasonal", clock.stamp(seasonal)),
        ("trend", clock.stamp(trend)),
        ("random", clock.stamp(random)),
        ("figure", figure.into()),
        ("type", kind.into()),
    ];
    Ok(Value::record(fields).with_class(&["decomposed.ts"]))
}
