//! Estimates of the spectral density of one series.

use super::clock::single_series;
use crate::eval::{Builtin, Call, choose, component};
use crate::linalg::sum::mean;
use crate::print::format::format_reals;
use crate::stats::interpolation::evenly_spaced;
use crate::stats::serial::periodogram::{Kernel, smoothed_squares, taper};
use crate::stats::serial::straight_line;
use crate::system::memory::room_for;
use crate::value::number::spell;
use crate::value::{Arg, Complex, Matrix, Result, Value, Vector};
use crate::{args, bail};
use std::f64::consts::TAU;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("spectrum(x, ..., method = c(\"pgram\", \"ar\"))", |call| {
        let function = format!("spec.{}", call.choice("method")?);
        let x = Arg::positional(call.value("x")?).written_as(Value::symbol("x"));
        let is_shown = call.dot("plot")? == Some(false);
        let arguments = [vec![x], call.dots()?].concat();
        let estimate = call.invoke(&function, arguments)?;
        if is_shown { Ok(estimate) } else { call.invisibly(estimate) }
    })
    .help("Estimates and plots how a series' variance is spread over frequencies.")
    .example("spectrum(lh, spans = 5)"),
    Builtin::new(
        "spec.pgram(x, spans = NULL, kernel = NULL, taper = 0.1, pad = 0, fast = TRUE, \
         demean = FALSE, detrend = TRUE, plot = TRUE, na.action = na.fail, ...)",
        periodogram,
    )
    .inert(&["na.action"])
    .help("The periodogram of a series, smoothed by moving means as wide as `spans`.")
    .example("spec.pgram(ldeaths, spans = c(3, 3))"),
    Builtin::new(
        "spec.ar(x, n.freq = 500, order = NULL, plot = TRUE, na.action = na.fail, \
         method = \"yule-walker\", ...)",
        of_autoregression,
    )
    .inert(&["na.action", "order", "method"])
    .help("The spectral density of an autoregression that is fitted to a series.")
    .example("spec.ar(lh)"),
    Builtin::new("plot.spec(x, ...)", |call| {
        let estimate = call.value("x")?;
        draw(call, &estimate).map(|()| estimate)
    })
    .invisible(),
    Builtin::new("kernel(coef, m = 2)", |call| {
        let names = ["daniell", "modified.daniell"];
        let is_modified = names[choose(&call.arg::<String>("coef")?, &names)?] != "daniell";
        daniell(&call.arg::<Vector<i32>>("m")?, is_modified)
    })
    .help("The weights of Daniell's moving mean, or of the modified one, for spec.pgram.")
    .example("kernel(\"daniell\", c(1, 1))"),
    Builtin::new(
        "print.tskernel(x, digits = max(3L, getOption(\"digits\") - 3L), ...)",
        print_kernel,
    )
    .invisible(),
];

fn daniell(reaches: &[i32], is_modified: bool) -> Result<Value> {
    let mut kernel = Kernel::none();
    for &reach in reaches {
        if !(0..=10_000).contains(&reach) || kernel.reach() > 10_000 {
            bail!("a kernel's widths must be from 0 to 10000");
        }
        kernel = kernel.then_daniell(reach as usize, is_modified);
    }
    let widths = reaches.iter().map(i32::to_string).collect::<Vec<_>>().join(",");
    let name = format!("{}Daniell({widths})", if is_modified { "m" } else { "" });
    let fields =
        [("coef", kernel.0[kernel.reach()..].to_vec().into()), ("m", kernel.reach().into())];
    Ok(Value::record(fields).with_attribute("name", name).with_class(&["tskernel"]))
}

fn weights_of(kernel: &Value) -> Result<Kernel> {
    let half: Vector<f64> = component(kernel, "coef")?;
    Ok(Kernel(half.iter().skip(1).rev().chain(half.iter()).copied().collect()))
}

fn print_kernel(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let kernel = weights_of(&x)?;
    let first = -(kernel.reach() as i64);
    let width = first.to_string().len();
    call.write(&format!(
        "{} \n",
        x.attribute("name").unwrap_or_default().as_str().unwrap_or_default()
    ))?;
    for (lag, weight) in (first..).zip(format_reals(&kernel.0, call.digits()?.unwrap_or(4), 0)) {
        call.write(&format!("coef[{lag:width$}] = {weight}\n"))?;
    }
    Ok(x)
}

/// The argument `kernel`, or the one that `spans` gives or describes.
fn chosen_kernel(call: &mut Call) -> Result<Value> {
    let (spans, kernel) = (call.value("spans")?, call.value("kernel")?);
    if spans.is_null() || spans.inherits("tskernel") {
        return Ok(spans.non_null().unwrap_or(kernel));
    }
    let reaches: Vec<i32> = call.arg::<Vector<i32>>("spans")?.iter().map(|span| span / 2).collect();
    daniell(&reaches, true)
}

fn periodogram(call: &mut Call) -> Result<Value> {
    let (x, clock) = single_series(call, "x")?;
    let (share, pad): (f64, f64) = (call.arg("taper")?, call.arg("pad")?);
    let (detrends, demeans): (bool, bool) = (call.arg("detrend")?, call.arg("demean")?);
    if !(0.0..=0.5).contains(&share) || !(0.0..1e6).contains(&pad) {
        bail!("'taper' must be between 0 and 0.5, and 'pad' not negative");
    }
    let (intercept, slope) = match (detrends, demeans) {
        (true, _) => straight_line(&x),
        (_, true) => (mean(&x), 0.0),
        _ => (0.0, 0.0),
    };
    let mut x: Vec<f64> =
        x.iter().zip(1..).map(|(x, t)| x - intercept - slope * f64::from(t)).collect();
    let (power, fourth_power) = taper(&mut x, share);
    let n = x.len() as f64;
    let mut length = (n + n * pad) as usize;
    room_for::<[Complex; 8]>(length)?;
    if call.arg("fast")? {
        length = call.invoke("nextn", args![length])?.first().map_or(length, |n: f64| n as usize);
    }
    let given = chosen_kernel(call)?;
    let kernel = if given.is_null() { Kernel::none() } else { weights_of(&given)? };
    if length < kernel.0.len().max(2) {
        bail!("'x' is shorter than kernel 'k'");
    }
    let step = clock.frequency / length as f64;
    let squares = smoothed_squares(&x, length, &kernel);
    let df = kernel.degrees_of_freedom() * power * power / fourth_power * n / length as f64;
    let method = if given.is_null() { "Raw Periodogram" } else { "Smoothed Periodogram" };
    let fields = vec![
        ("freq", (1..=squares.len()).map(|k| k as f64 * step).collect()),
        ("spec", squares.iter().map(|square| square / (n * clock.frequency * power)).collect()),
        ("coh", Value::Null),
        ("phase", Value::Null),
        ("kernel", given),
        ("df", df.into()),
        ("bandwidth", (kernel.bandwidth() * step).into()),
        ("n.used", length.into()),
        ("orig.n", x.len().into()),
        ("series", call.deparsed("x").into()),
        ("snames", Value::Null),
        ("method", method.into()),
        ("taper", share.into()),
        ("pad", pad.into()),
        ("detrend", detrends.into()),
        ("demean", demeans.into()),
    ];
    finished(call, fields)
}

fn of_autoregression(call: &mut Call) -> Result<Value> {
    let mut fit = call.value("x")?;
    let mut name = Value::from(call.deparsed("x"));
    if fit.inherits("ar") {
        name = component(&fit, "series")?;
    } else {
        let (x, clock) = single_series(call, "x")?;
        let order = call.value("order")?;
        let arguments =
            args![clock.stamp(x), order.is_null(), order, "method" => call.value("method")?];
        fit = call.invoke("ar", arguments)?;
    }
    let weights: Vector<f64> = component(&fit, "ar")?;
    let (variance, frequency): (f64, f64) =
        (component(&fit, "var.pred")?, component(&fit, "frequency")?);
    let count = call.arg("n.freq")?;
    room_for::<[f64; 3]>(count)?;
    let cycles = evenly_spaced(0.0, 0.5, count);
    let density = |cycle: &f64| {
        let turned =
            |(weight, lag): (&f64, i32)| Complex::from_polar(*weight, TAU * cycle * f64::from(lag));
        variance
            / frequency
            / (1.0 - weights.iter().zip(1..).map(turned).sum::<Complex>()).norm_sqr()
    };
    let fields = vec![
        ("freq", cycles.iter().map(|cycle| cycle * frequency).collect()),
        (
            "spec",
            Matrix::new(cycles.iter().map(density).collect::<Vec<_>>(), cycles.len(), 1).into(),
        ),
        ("coh", Value::Null),
        ("phase", Value::Null),
        ("n.used", Value::Null),
        ("series", name),
        ("method", format!("AR ({}) spectrum ", weights.len()).into()),
    ];
    finished(call, fields)
}

fn finished(call: &mut Call, fields: Vec<(&str, Value)>) -> Result<Value> {
    let estimate = Value::record(fields).with_class(&["spec"]);
    if !call.arg("plot")? {
        // The settings of a plot have nothing to act on.
        call.dots()?;
        return Ok(estimate);
    }
    draw(call, &estimate)?;
    call.invisibly(estimate)
}

fn draw(call: &mut Call, estimate: &Value) -> Result<()> {
    let scale = call.dot::<String>("log")?.unwrap_or_else(|| "yes".into());
    let scale = ["yes", "dB", "no"][choose(&scale, &["yes", "dB", "no"])?];
    let density: Vector<f64> = component(estimate, "spec")?;
    let height = |&x: &f64| if scale == "dB" { 10.0 * x.log10() } else { x };
    let (series, method): (String, String) =
        (component(estimate, "series")?, component(estimate, "method")?);
    let bandwidth = component::<f64>(estimate, "bandwidth").ok();
    let mut settings = args![
        "type" => "l",
        "xlab" => "frequency",
        "ylab" => if scale == "dB" { "spectrum (dB)" } else { "spectrum" },
        "main" => format!("Series: {series}\n{method}"),
        "sub" => bandwidth.map(|width| format!("bandwidth = {}", spell(width, 3)))
    ];
    for given in call.dots()?.into_iter().filter(|arg| arg.name != Some("log".into())) {
        settings.retain(|usual| usual.name != given.name);
        settings.push(given);
    }
    let heights: Value = density.iter().map(height).collect();
    let data =
        args![estimate.field("freq"), heights, "log" => if scale == "yes" { "y" } else { "" }];
    call.invoke("plot", [data, settings].concat()).map(drop)
}
