//! `hist`, and the rules for its number of bins.

use super::coordinates::numbers;
use super::labels::labels_of;
use super::pen::Pen;
use super::ranges::{checked_intervals, round_values};
use crate::eval::{Builtin, Call, choose, component, describe};
use crate::library::dates::clock::Clock;
use crate::library::dates::steps::Step;
use crate::library::dates::{as_times, like};
use crate::plot::pretty::{Taste, finite_range};
use crate::stats::covariance::standard_deviation;
use crate::stats::quantile::{median, quantiles};
use crate::system::threads::map_pieces;
use crate::value::{Kind, Result, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("hist(x, ...)")
        .help("Draws a histogram, and gives its breaks and counts.")
        .example("hist(faithful$waiting, breaks = 20)"),
    Builtin::new(
        "hist.default(x, breaks = \"Sturges\", freq = NULL, probability = !freq, \
         include.lowest = TRUE, right = TRUE, fuzz = 1e-07, density = NULL, angle = 45, \
         col = \"lightgray\", border = NULL, main = paste(\"Histogram of\", xname), \
         xlim = range(breaks), ylim = NULL, xlab = xname, ylab, axes = TRUE, plot = TRUE, \
         labels = FALSE, nclass = NULL, warn.unused = TRUE, ...)",
        hist,
    )
    .inert(&[
        "...",
        "freq",
        "probability",
        "density",
        "angle",
        "col",
        "border",
        "main",
        "xlim",
        "ylim",
        "xlab",
        "ylab",
        "axes",
        "labels",
        "warn.unused",
    ]),
    Builtin::new(
        "plot.histogram(x, freq = equidist, density = NULL, angle = 45, col = \"lightgray\", \
         border = NULL, lty = NULL, main = paste(\"Histogram of\", x$xname), sub = NULL, \
         xlab = x$xname, ylab, xlim = range(x$breaks), ylim = NULL, log = \"\", axes = TRUE, \
         labels = FALSE, add = FALSE, ann = TRUE, ...)",
        |call| plot(call, Page::New),
    )
    .invisible(),
    Builtin::new("lines.histogram(x, freq = equidist, labels = FALSE, add = TRUE, ...)", |call| {
        plot(call, Page::Current)
    })
    .invisible(),
    Builtin::new(
        "hist.Date(x, breaks, ..., plot = TRUE, freq = FALSE, format, right = TRUE)",
        of_times,
    )
    .inert(&["...", "freq", "format"]),
    Builtin::new(
        "hist.POSIXt(x, breaks, ..., plot = TRUE, freq = FALSE, format, right = TRUE)",
        of_times,
    )
    .inert(&["...", "freq", "format"]),
    Builtin::new("nclass.Sturges(x)", |call| count_bins(call, "sturges"))
        .help("Sturges's number of bins, from the sample size.")
        .example("nclass.Sturges(precip)"),
    Builtin::new("nclass.scott(x)", |call| count_bins(call, "scott"))
        .help("Scott's number of bins, from the standard deviation.")
        .example("nclass.scott(precip)"),
    Builtin::new("nclass.FD(x, digits = 5)", |call| count_bins(call, "fd"))
        .unsupported(&["digits"])
        .help("Freedman and Diaconis's number of bins, from the quartiles.")
        .example("nclass.FD(precip)"),
];

fn bins_by_rule(x: &[f64], rule: &str) -> Result<f64> {
    let n = x.len() as f64;
    let spread = match choose(rule, &["sturges", "scott", "fd", "freedman-diaconis"])? {
        0 => return Ok((n.log2() + 1.0).ceil()),
        1 => 3.5 * standard_deviation(x),
        _ => {
            // Where the quartiles coincide, quantiles further out stand in for them.
            let mut x = x.to_vec();
            let between = |tail: f64| {
                let ends = quantiles(&mut x, &[tail, 1.0 - tail]);
                (ends[1] - ends[0]) / if tail == 0.25 { 0.5 } else { 1.0 - 2.0 * tail }
            };
            let spread = (2..=9)
                .map(|halvings| 0.5f64.powi(halvings))
                .map(between)
                .find(|&spread| spread > 0.0);
            spread.unwrap_or_else(|| 3.5 * standard_deviation(&x))
        }
    };
    let range = finite_range(x.iter().copied()).map_or(0.0, |[low, high]| high - low);
    Ok(if spread > 0.0 { (range / spread * n.cbrt()).ceil().max(1.0) } else { 1.0 })
}

fn count_bins(call: &mut Call, rule: &str) -> Result<Value> {
    let x: Vector<f64> = call.arg("x")?;
    if rule != "sturges" && x.iter().any(|x| x.is_nan()) {
        bail!("missing values and NaN's not allowed");
    }
    Ok(bins_by_rule(&x, rule)?.into())
}

fn breaks(call: &mut Call, x: &Vector<f64>) -> Result<Value> {
    let mut breaks = match call.optional::<Value>("nclass")? {
        Some(count) if !call.supplied("breaks") => count,
        _ => call.value("breaks")?,
    };
    if breaks.is_function() {
        breaks = call.apply(&breaks, args![x.clone()])?;
    }
    let count = match breaks.as_str() {
        Some(rule) => bins_by_rule(x, &rule.to_lowercase())?,
        None if !breaks.is_numeric() => bail!("invalid 'breaks' argument"),
        None if breaks.len() > 1 => return call.invoke("sort", args![breaks]),
        None => breaks.first().unwrap_or(f64::NAN),
    };
    let Some([low, high]) = finite_range(x.iter().copied()).filter(|_| count >= 1.0) else {
        let error = error!("invalid number of 'breaks'");
        return Err(if x.is_empty() { error.hint("x has no finite values") } else { error });
    };
    let taste =
        Taste { least_intervals: 1, ..Taste::usual(checked_intervals(count.min(1e6), "breaks")?) };
    Ok(round_values(taste.cover(low, high).values()))
}

/// How many of `x` lie between each pair of edges. Any that lie outside are not counted.
fn tally(x: &[f64], edges: &[f64], closed_on_right: bool) -> Vec<i32> {
    let bins = edges.len() - 1;
    let per_unit = bins as f64 / (edges[bins] - edges[0]);
    let is_past = |edge: f64, x: f64| if closed_on_right { edge < x } else { edge <= x };
    let count = |rows: std::ops::Range<usize>| {
        let mut counts = vec![0; bins];
        for &x in &x[rows] {
            // With equal widths the first guess is nearly always right.
            let guess = (((x - edges[0]) * per_unit) as usize).min(bins - 1);
            let is_right = is_past(edges[guess], x) && !is_past(edges[guess + 1], x);
            let bin = if is_right {
                guess
            } else {
                edges.partition_point(|&edge| is_past(edge, x)).wrapping_sub(1)
            };
            if let Some(count) = counts.get_mut(bin) {
                *count += 1;
            }
        }
        counts
    };
    const MOST_BINS_SHARED: usize = 4096;
    let pieces =
        if bins > MOST_BINS_SHARED { vec![count(0..x.len())] } else { map_pieces(x.len(), &count) };
    (0..bins).map(|bin| pieces.iter().map(|counts| counts[bin]).sum()).collect()
}

fn hist(call: &mut Call) -> Result<Value> {
    let given = call.value("x")?;
    if !given.is_numeric() {
        let advice = if given.kind() == Kind::List {
            "choose one column, as in d$name"
        } else {
            "for categories, use barplot(table(x))"
        };
        return Err(
            error!("'x' must be numeric").hint(format!("x is {}; {advice}", describe(&given)))
        );
    }
    let mut x = numbers(&given)?;
    if !x.iter().all(|x| x.is_finite()) {
        x.make_mut().retain(|x| x.is_finite());
    }
    let breaks = breaks(call, &x)?;
    let ends = numbers(&breaks)?;
    let widths: Vec<f64> = ends.windows(2).map(|pair| pair[1] - pair[0]).collect();
    if widths.is_empty() {
        bail!("invalid number of 'breaks'");
    }

    // Edges are nudged so that a value which rounding put just past one counts as on it.
    let (right, includes_lowest): (bool, bool) = (call.arg("right")?, call.arg("include.lowest")?);
    let nudge = call.arg::<f64>("fuzz")?
        * match ends.len() {
            6.. => median(&mut widths.clone()),
            ..=3 => finite_range(x.iter().copied()).map_or(0.0, |[low, high]| high - low),
            _ => widths.iter().copied().filter(|&width| width > 0.0).fold(f64::MAX, f64::min),
        };
    let open_end = if right { 0 } else { widths.len() };
    let nudged = |(i, end): (usize, &f64)| {
        if right == (includes_lowest && i == open_end) { end - nudge } else { end + nudge }
    };
    let counts = tally(&x, &ends.iter().enumerate().map(nudged).collect::<Vec<_>>(), right);
    if counts.iter().map(|&count| count as usize).sum::<usize>() < x.len() {
        bail!("some 'x' not counted; maybe 'breaks' do not span range of 'x'");
    }

    let span = ends[widths.len()] - ends[0];
    let is_even = finite_range(widths.iter().copied())
        .is_some_and(|[least, most]| most - least < 1e-7 * span)
        && span.is_finite();
    let density: Value = counts
        .iter()
        .zip(&widths)
        .map(|(&count, width)| f64::from(count) / (x.len() as f64 * width))
        .collect();
    let histogram = Value::record([
        ("breaks", breaks),
        ("counts", counts.into()),
        ("density", density),
        ("mids", ends.windows(2).map(|pair| 0.5 * (pair[0] + pair[1])).collect()),
        ("xname", call.title("x").into()),
        ("equidist", is_even.into()),
    ])
    .with_class(&["histogram"]);
    if !call.arg::<bool>("plot")? {
        return Ok(histogram);
    }
    let shows_counts =
        call.given("freq")?.or(call.given::<bool>("probability")?.map(|probability| !probability));
    draw(call, &histogram, shows_counts, Page::New)?;
    call.invisibly(histogram)
}

/// The edges for `breaks = "months"` and its like.
fn calendar_breaks(call: &mut Call, times: &Value, step: &str) -> Result<Value> {
    let Some([low, high]) = finite_range(numbers(times)?.iter().copied()) else {
        bail!("invalid specification of 'breaks'");
    };
    let (clock, step) = (Clock::of(call, times)?, Step::of_breaks(step)?);
    // A bin that is closed on the right ends on the last day of its month.
    let shift = f64::from(
        call.arg::<bool>("right")? && clock.counts_days && step.seconds() > 28.0 * 86400.0,
    );
    Ok(clock.breaks([low, high + shift.max(1e-3)], step).iter().map(|edge| edge - shift).collect())
}

fn of_times(call: &mut Call) -> Result<Value> {
    let times = call.value("x").and_then(|x| as_times(call, x))?;
    let mut breaks = call.value("breaks")?;
    if let Some(step) = breaks.as_str() {
        breaks = calendar_breaks(call, &times, step)?;
    }
    let arguments = args![
        times.clone().bare(),
        breaks.bare(),
        "right" => call.value("right")?,
        "plot" => false,
    ];
    let mut histogram = call.invoke("hist", arguments)?;
    histogram.set_field("xname", call.title("x"))?;
    histogram.set_field("equidist", true)?;
    if !call.arg::<bool>("plot")? {
        return Ok(histogram);
    }
    let (pen, further) = (Pen::quietly(call)?, call.dots()?);
    let mut arguments = args![&histogram, "freq" => call.value("freq")?];
    if pen.given("xaxt").is_none() {
        arguments.extend(args!["xaxt" => "n"]);
    }
    call.invoke("plot", [arguments, further].concat())?;
    if pen.is_on("axes") && pen.given("xaxt").is_none() {
        let edges = like(component::<Value>(&histogram, "breaks")?, &times);
        let usual = times.inherits("Date").then_some("%Y-%m-%d".into());
        let style = args!["format" => call.optional::<Value>("format")?.or(usual), "las" => pen.setting("las")];
        call.invoke("Axis", [args![&edges, &edges, "side" => 1], style].concat())?;
    }
    call.invisibly(histogram)
}

#[derive(PartialEq)]
enum Page {
    New,
    Current,
}

fn plot(call: &mut Call, page: Page) -> Result<Value> {
    let (histogram, shows_counts) = (call.value("x")?, call.given("freq")?);
    draw(call, &histogram, shows_counts, page).map(|()| Value::Null)
}

fn draw(call: &mut Call, histogram: &Value, shows_counts: Option<bool>, page: Page) -> Result<()> {
    let is_even = histogram.field("equidist").is_none_or(Value::is_true);
    if shows_counts == Some(true) && !is_even {
        call.warn("the AREAS in the plot are wrong -- rather use 'freq = FALSE'")?;
    }
    let (part, title) = if shows_counts.unwrap_or(is_even) {
        ("counts", "Frequency")
    } else {
        ("density", "Density")
    };
    let breaks: Vector<f64> = component(histogram, "breaks")?;
    let heights: Vector<f64> = component(histogram, part)?;
    let name = histogram.field("xname").and_then(Value::as_str).unwrap_or_default();
    let pen = Pen::taking(call, &["add"])?
        .or_if_absent(call, "main", format!("Histogram of {name}"))
        .or_if_absent(call, "xlab", name)
        .or_if_absent(call, "ylab", title);
    let is_added = pen.setting("add").is_true() || page == Page::Current;
    if !is_added {
        pen.start([pen.range(0, &breaks)?, pen.range(1, &[&heights[..], &[0.0]].concat())?])?;
        pen.or("frame.plot", false).decorate()?;
    }
    let bars =
        breaks.windows(2).zip(&heights).map(|(ends, &height)| [[ends[0], ends[1]], [0.0, height]]);
    pen.or_if_absent(call, "col", "lightgray").rectangles(bars)?;

    let labels = match call.value("labels")? {
        labels if labels.kind() != Kind::Logical => labels,
        wanted if wanted.is_true() => {
            heights.iter().map(|height| (height * 1e3).round() / 1e3).collect()
        }
        _ => Value::Null,
    };
    let middles: Vec<f64> = breaks.windows(2).map(|ends| ends[0].midpoint(ends[1])).collect();
    pen.plain().with("adj", vec![0.5, -0.5]).in_margins().text(
        &middles,
        &heights,
        &labels_of(&labels)?,
    )
}
