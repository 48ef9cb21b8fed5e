//! Where the ticks of an axis go.

use super::settings::deferred;
use crate::eval::{Builtin, Call};
use crate::library::dates::clock::Clock;
use crate::library::dates::steps::Step;
use crate::plot::pretty::finite_range;
use crate::value::{Result, Value, Vector, is_time};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("breaks_extended(n = 5)", |call| deferred(call, ".extended_breaks"))
        .help("A function that finds about n round numbers in a range, as ggplot2's axes do.")
        .example("breaks_extended(4)(c(0, 17))"),
    Builtin::new("extended_breaks(n = 5)", |call| deferred(call, ".extended_breaks"))
        .help("The same as breaks_extended.")
        .example("extended_breaks()(c(0, 17))"),
    Builtin::new("breaks_pretty(n = 5, ...)", |call| deferred(call, ".pretty_breaks"))
        .help("A function that finds breaks as pretty() does.")
        .example("breaks_pretty(10)(c(0, 17))"),
    Builtin::new("pretty_breaks(n = 5, ...)", |call| deferred(call, ".pretty_breaks"))
        .help("The same as breaks_pretty.")
        .example("pretty_breaks()(c(0, 17))"),
    Builtin::new("breaks_log(n = 5, base = 10)", |call| deferred(call, ".log_breaks"))
        .help("A function that finds breaks for a logarithmic axis.")
        .example("breaks_log()(c(1, 500))"),
    Builtin::new("log_breaks(n = 5, base = 10)", |call| deferred(call, ".log_breaks"))
        .help("The same as breaks_log.")
        .example("log_breaks()(c(1, 500))"),
    Builtin::new("breaks_width(width, offset = 0)", |call| deferred(call, ".width_breaks"))
        .help("A function that finds breaks a given width apart, such as 10 or \"2 months\".")
        .example("breaks_width(5)(c(0, 17))"),
    Builtin::new("date_breaks(width = \"1 month\")", |call| deferred(call, ".width_breaks"))
        .help("The same as breaks_width, for dates.")
        .example("date_breaks()(as.Date(c(\"2020-01-10\", \"2020-03-10\")))"),
    Builtin::new("trans_breaks(trans, inv, n = 5)", |call| {
        let captured = [
            ("trans", call.function("trans")?),
            ("inv", call.function("inv")?),
            ("n", call.value("n")?),
        ];
        call.session.closure("function(x) inv(pretty(trans(x), n))", captured)
    })
    .help("A function that finds breaks that are round once they are transformed.")
    .example("trans_breaks(\"log10\", function(x) 10^x)(c(1, 1e4))"),
    Builtin::new(".extended_breaks(x, n)", |call| {
        let (range, count) = (range_of(call)?, call.arg("n")?);
        Ok(range.map(|range| extended(range, count)).unwrap_or_default().into())
    }),
    Builtin::new(".log_breaks(x, n, base)", |call| {
        let range = range_of(call)?;
        let count = call.arg("n")?;
        let base = call.arg("base")?;
        Ok(range.map(|range| logarithmic(range, count, base)).unwrap_or_default().into())
    }),
    Builtin::new(".pretty_breaks(x, n, ...)", pretty_breaks),
    Builtin::new(".width_breaks(x, width, offset = 0)", width_breaks),
];

fn range_of(call: &mut Call) -> Result<Option<[f64; 2]>> {
    Ok(finite_range(call.arg::<Vector<f64>>("x")?.iter().copied()))
}

fn pretty_breaks(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if let Some(range) = range_of(call)?.filter(|_| is_time(&x)) {
        let clock = Clock::of(call, &x)?;
        let (step, _) = clock.fitting_step(range, call.arg("n")?);
        return Ok(Value::from(clock.breaks(range, step)).with_marks_of(&x));
    }
    let mut arguments = args![x, "n" => call.value("n")?];
    arguments.extend(call.dots()?);
    call.invoke("pretty", arguments)
}

fn width_breaks(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let width = call.value("width")?;
    let offset = call.arg::<f64>("offset")?;
    let Some(range) = range_of(call)? else { return Ok(x) };
    let breaks = match width.as_str() {
        Some(step) => Clock::of(call, &x)?.breaks(range, Step::of_breaks(step)?),
        None => multiples(range, call.arg("width")?)?,
    };
    Ok(breaks.iter().map(|at| at + offset).collect::<Value>().with_marks_of(&x))
}

/// The multiples of `width` that cover a range.
pub fn multiples([low, high]: [f64; 2], width: f64) -> Result<Vec<f64>> {
    let (first, last) = ((low / width).floor(), (high / width).ceil());
    if !(width > 0.0 && last - first < 1e6) {
        bail!("The width must be positive, and give fewer than 1,000,000 intervals.");
    }
    Ok((0..=(last - first) as usize).map(|i| (first + i as f64) * width).collect())
}

/// Talbot, Lin and Hanrahan (2010), "An extension of Wilkinson's algorithm for positioning tick
/// labels on axes", with the paper's steps and weights.
pub fn extended([low, high]: [f64; 2], wanted: f64) -> Vec<f64> {
    const STEPS: [f64; 6] = [1.0, 5.0, 2.0, 2.5, 4.0, 3.0];
    let score = |simplicity: f64, coverage: f64, density: f64| {
        0.25 * simplicity + 0.2 * coverage + 0.5 * density + 0.05
    };
    let (span, wanted) = (high - low, wanted.clamp(2.0, 200.0));
    if !(span > 1e-12 * low.abs().max(high.abs()) && (1e-150..1e150).contains(&span)) {
        return vec![low];
    }
    let coverage =
        |below: f64, above: f64| 1.0 - 0.5 * (below * below + above * above) / (0.1 * span).powi(2);
    let (mut best_score, mut best) = (-2.0, (low, span, 2));
    'search: for skip in (1..).map(f64::from) {
        for (rank, nice) in STEPS.into_iter().enumerate() {
            let plainness = 1.0 - rank as f64 / 5.0 - skip;
            if score(plainness + 1.0, 1.0, 1.0) < best_score {
                break 'search;
            }
            for count in 2..1000 {
                let gaps = f64::from(count - 1);
                let densest = (2.0 - gaps / (wanted - 1.0)).min(1.0);
                if score(plainness + 1.0, 1.0, densest) < best_score {
                    break;
                }
                for power in (span / (gaps + 2.0) / skip / nice).log10().ceil() as i32..300 {
                    let step = skip * nice * 10f64.powf(power.into());
                    let excess = (step * gaps - span).max(0.0) / 2.0;
                    if score(plainness + 1.0, coverage(excess, excess), densest) < best_score {
                        break;
                    }
                    let earliest = (high / step).floor() * skip - gaps * skip;
                    for start in earliest as i64..=((low / step).ceil() * skip) as i64 {
                        let first = start as f64 * (step / skip);
                        let last = first + step * gaps;
                        let offset = first.rem_euclid(step) / step;
                        let has_zero =
                            offset.min(1.0 - offset) < 1e-12 && first <= 0.0 && last >= 0.0;
                        let ratio = gaps
                            / (last - first)
                            / ((wanted - 1.0) / (last.max(high) - first.min(low)));
                        let found = score(
                            plainness + f64::from(has_zero),
                            coverage(low - first, high - last),
                            2.0 - ratio.max(1.0 / ratio),
                        );
                        if found > best_score {
                            (best_score, best) = (found, (first, step, count));
                        }
                    }
                }
            }
        }
    }
    let (first, step, count) = best;
    let without_noise = |at: f64| if at.abs() < 1e-10 * step { 0.0 } else { at };
    (0..count).map(|i| without_noise(first + f64::from(i) * step)).collect()
}

/// Whole powers of the base if enough of those fall in the range, or else their small multiples.
pub fn logarithmic(range @ [low, high]: [f64; 2], wanted: f64, base: f64) -> Vec<f64> {
    let exponent = |x: f64| if base == 10.0 { x.log10() } else { x.log2() / base.log2() };
    let (least, most) = (exponent(low).floor(), exponent(high).ceil());
    if !(0.0..3000.0).contains(&(most - least)) {
        return Vec::new();
    }
    let powers =
        |by: usize| (least as i32..=most as i32).step_by(by).map(|power| base.powf(power.into()));
    let is_enough = |breaks: &[f64]| {
        breaks.iter().filter(|at| (low..=high).contains(at)).count() as f64 >= wanted - 2.0
    };
    let widest = ((most - least) / wanted.max(1.0)) as usize + 1;
    let mut whole = (1..=widest).rev().map(|by| powers(by).collect::<Vec<_>>());
    if let Some(breaks) = whole.find(|breaks| least == most || is_enough(breaks)) {
        return breaks;
    }
    let mut chosen = vec![1.0, base];
    let mut candidates: Vec<f64> = (2..base.min(100.0) as i32).map(f64::from).collect();
    while !candidates.is_empty() {
        // Next comes the multiple that lies furthest from those so far.
        let clearance =
            |x: f64| chosen.iter().map(|at| (x / at).ln().abs()).fold(f64::MAX, f64::min);
        let by_clearance =
            |a: &usize, b: &usize| clearance(candidates[*a]).total_cmp(&clearance(candidates[*b]));
        let next = (0..candidates.len()).rev().max_by(by_clearance).unwrap_or(0);
        chosen.push(candidates.remove(next));
        let factors = chosen.iter().filter(|&&factor| factor < base);
        let mut breaks: Vec<f64> =
            factors.flat_map(|factor| powers(1).map(move |power| factor * power)).collect();
        breaks.sort_by(f64::total_cmp);
        if is_enough(&breaks) {
            let from = breaks.partition_point(|&at| at < low).saturating_sub(1);
            let to = (breaks.partition_point(|&at| at <= high) + 1).min(breaks.len());
            return breaks[from..to].to_vec();
        }
    }
    extended(range, wanted)
}
