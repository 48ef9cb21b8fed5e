//! `stl`: a series as season, trend and remainder, by loess.

use super::clock::{Clock, TOLERANCE, single_series};
use crate::eval::{Builtin, Call, choose, component};
use crate::library::models::components::labels;
use crate::linalg::sum::mean;
use crate::stats::serial::stl::{Parts, Smoother, Stl};
use crate::value::rounding::round;
use crate::value::{Dimnames, Matrix, Result, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "stl(x, s.window, s.degree = 0, t.window = NULL, t.degree = 1, l.window, \
         l.degree = t.degree, s.jump, t.jump, l.jump, robust = FALSE, \
         inner = if (robust) 1 else 2, outer = if (robust) 15 else 0, na.action = na.fail)",
        stl,
    )
    .inert(&["s.degree", "robust", "na.action"])
    .help("Splits a series into season, trend and remainder. The season may change slowly.")
    .example("head(stl(nottem, \"periodic\")$time.series)"),
    Builtin::new("print.stl(x, ...)", |call| {
        let fit = call.value("x")?;
        print_call(call, &fit)?;
        call.write("\nComponents\n")?;
        let arguments = [args![fit.field("time.series")], call.dots()?].concat();
        call.invoke("print", arguments).map(|_| fit)
    })
    .invisible(),
    Builtin::new("summary.stl(object, ...)", summary).invisible(),
    Builtin::new("plot.stl(x, main = \"\", ...)", plot).invisible(),
];

/// The smoother whose arguments start with `letter`.
fn smoother(call: &mut Call, letter: char, window: usize) -> Result<Smoother> {
    let degree: usize = call.arg(&format!("{letter}.degree"))?;
    let jump = call.given(&format!("{letter}.jump"))?.unwrap_or(window.div_ceil(10));
    if degree > 1 {
        bail!("'{letter}.degree' must be 0 or 1");
    }
    Ok(Smoother { window: window.max(3) | 1, is_linear: degree == 1, jump: jump.max(1) })
}

fn stl(call: &mut Call) -> Result<Value> {
    let (y, clock) = single_series(call, "x")?;
    let period = (clock.frequency + TOLERANCE) as usize;
    if period < 2 || y.len() <= period.saturating_mul(2) {
        return Err(error!("series is not periodic or has less than two periods")
            .hint("give ts() the number of observations in a season, as in frequency = 12"));
    } else if !y.iter().all(|y| y.is_finite()) {
        bail!("missing values in object");
    }
    let given = call.value("s.window")?;
    let is_periodic = given.as_str().map(|word| choose(word, &["periodic"])).transpose()?.is_some();
    let window = if is_periodic { 10 * y.len() + 1 } else { call.arg("s.window")? };
    let for_trend = (1.5 * period as f64 / (1.0 - 1.5 / window as f64)).ceil() as usize;
    let for_trend = call.optional("t.window")?.unwrap_or(for_trend | 1);
    let for_low_pass = call.given("l.window")?.unwrap_or(period | 1);
    let mut method = Stl {
        period,
        seasonal: smoother(call, 's', window)?,
        trend: smoother(call, 't', for_trend)?,
        low_pass: smoother(call, 'l', for_low_pass)?,
        inner: call.arg("inner")?,
        outer: call.arg("outer")?,
    };
    method.seasonal.is_linear &= !is_periodic;
    let Parts { mut seasonal, trend, weights } = method.decompose(&y)?;
    if is_periodic {
        let of = |season: usize| {
            mean(&Vec::from_iter(seasonal[season..].iter().step_by(period).copied()))
        };
        let means: Vec<f64> = (0..period).map(of).collect();
        seasonal = means.into_iter().cycle().take(y.len()).collect();
    }
    let remainder = (0..y.len()).map(|i| y[i] - seasonal[i] - trend[i]).collect();
    let parts = Matrix::new([seasonal, trend, remainder].concat(), y.len(), 3)
        .labelled(None, labels(&["seasonal", "trend", "remainder"]));
    let smoothers = [("s", method.seasonal), ("t", method.trend), ("l", method.low_pass)];
    let fields = [
        ("time.series", clock.stamp(parts)),
        ("weights", weights.into()),
        ("call", call.matched()?.into()),
        ("win", Value::named(smoothers.map(|(name, it)| (name, it.window as f64)))),
        ("deg", Value::named(smoothers.map(|(name, it)| (name, i32::from(it.is_linear))))),
        ("jump", Value::named(smoothers.map(|(name, it)| (name, it.jump as f64)))),
        ("inner", method.inner.into()),
        ("outer", method.outer.into()),
    ];
    Ok(Value::record(fields).with_class(&["stl"]))
}

fn print_call(call: &mut Call, fit: &Value) -> Result<()> {
    call.write(" Call:\n ")?;
    call.print(&component(fit, "call")?)
}

/// The columns for season, trend and remainder.
fn parts_of(series: &Value) -> Result<Matrix> {
    let parts = Matrix::of(series)?;
    if parts.columns != 3 {
        bail!("invalid 'stl' object");
    }
    Ok(parts)
}

fn print_spreads(call: &mut Call, parts: &Matrix) -> Result<()> {
    let data = parts.view().column_sum();
    let mut spreads = Vec::new();
    for column in parts.each_column().chain([data.as_slice()]) {
        spreads.push(call.invoke("IQR", args![column.to_vec()])?.first().unwrap_or(f64::NAN));
    }
    let shares = Value::from_iter(spreads.iter().map(|it| round(100.0 * it / spreads[3], 1.0)));
    let digits = call.style().digits.saturating_sub(3).max(2);
    let spreads = call.invoke("format", args![spreads, "digits" => digits])?;
    let shares = call.invoke("format", args![shares])?;
    let names = labels(&["STL.seasonal", "STL.trend", "STL.remainder", "data"]);
    let table = call.invoke("rbind", args![spreads, shares])?;
    let table = table.with_dimnames(Dimnames::of_matrix(labels(&["", "   %"]), names));
    call.write(" IQR:\n")?;
    call.invoke("print", args![table, "quote" => false]).map(drop)
}

fn summary(call: &mut Call) -> Result<Value> {
    let fit = call.value("object")?;
    let series: Value = component(&fit, "time.series")?;
    print_call(call, &fit)?;
    call.write("\n Time.series components:\n")?;
    let table = call.invoke("summary", args![&series])?;
    call.print(&table)?;
    print_spreads(call, &parts_of(&series)?)?;
    let weights: Vector<f64> = component(&fit, "weights")?;
    if weights.iter().all(|&weight| weight == 1.0) {
        call.write("\n Weights: all == 1\n")?;
    } else {
        call.write("\n Weights:\n")?;
        let table = call.invoke("summary", args![weights])?;
        call.print(&table)?;
    }
    call.write("\n Other components: ")?;
    let settings = ["win", "deg", "jump", "inner", "outer"].map(|it| (it, fit.field(it).into()));
    call.invoke("str", args![Value::record(settings), "give.attr" => false])?;
    Ok(fit)
}

fn plot(call: &mut Call) -> Result<Value> {
    let series: Value = component(&call.value("x")?, "time.series")?;
    let parts = parts_of(&series)?;
    let all = [parts.view().column_sum().as_slice(), parts.elements()].concat();
    let all = Matrix::new(all, parts.rows, 4)
        .labelled(None, labels(&["data", "seasonal", "trend", "remainder"]));
    let arguments = args![Clock::of(&series)?.stamp(all), "main" => call.value("main")?];
    let arguments = [arguments, call.dots()?].concat();
    call.invoke("plot", arguments)
}
