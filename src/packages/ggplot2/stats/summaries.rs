//! Summaries of y: boxes, means with intervals, and functions of the user's.

use super::bins::Bins;
use super::{Job, message};
use crate::args;
use crate::eval::{Builtin, Call};
use crate::library::distributions::random::with_generator;
use crate::packages::ggplot2::table::{Table, resolution};
use crate::packages::rlang::as_function;
use crate::packages::scales::settings::Settings;
use crate::stats::interpolation::linear;
use crate::value::{DataFrame, NA_REAL, Result, Value, Vector, as_args};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("mean_se(x, mult = 1)", |call| {
        let (sample, multiple) = (sample(call)?, call.arg::<f64>("mult")?);
        about_mean(call, &sample, multiple / (sample.len() as f64).sqrt())
    })
    .help("The mean, give or take its standard error, for stat_summary.")
    .example("mean_se(cars$dist)"),
    Builtin::new("mean_sdl(x, mult = 2)", |call| {
        let (sample, multiple) = (sample(call)?, call.arg("mult")?);
        about_mean(call, &sample, multiple)
    })
    .help("The mean, give or take some standard deviations, for stat_summary.")
    .example("mean_sdl(cars$dist, mult = 1)"),
    Builtin::new("mean_cl_normal(x, conf.int = 0.95)", |call| {
        let (sample, [_, upper]) = (sample(call)?, tails(call)?);
        let size = sample.len() as f64;
        let multiple =
            if size > 1.0 { call.invoke("qt", args![upper, size - 1.0])?.first() } else { None };
        about_mean(call, &sample, multiple.unwrap_or(NA_REAL) / size.sqrt())
    })
    .help("The mean with its t interval, for stat_summary.")
    .example("mean_cl_normal(cars$dist)"),
    Builtin::new("mean_cl_boot(x, conf.int = 0.95, B = 1000)", bootstrapped)
        .help("The mean with a bootstrap interval, for stat_summary.")
        .example("set.seed(1); mean_cl_boot(cars$dist)"),
    Builtin::new("median_hilow(x, conf.int = 0.95)", |call| {
        let sample = sample(call)?;
        let median = call.invoke("median", args![sample.clone()])?;
        with_quantiles(call, median, sample)
    })
    .help("The median with outer quantiles, for stat_summary.")
    .example("median_hilow(cars$dist, 0.5)"),
];

fn sample(call: &mut Call) -> Result<Vector<f64>> {
    Ok(call.arg::<Vector<f64>>("x")?.iter().copied().filter(|x| !x.is_nan()).collect())
}

fn tails(call: &mut Call) -> Result<[f64; 2]> {
    let level: f64 = call.arg("conf.int")?;
    Ok([(1.0 - level) / 2.0, (1.0 + level) / 2.0])
}

fn interval(centre: Value, [low, high]: [f64; 2]) -> Value {
    DataFrame::from_columns([("y", centre), ("ymin", low.into()), ("ymax", high.into())]).into()
}

fn about_mean(call: &mut Call, sample: &Vector<f64>, deviations: f64) -> Result<Value> {
    let mut summary =
        |name| call.invoke(name, args![sample.clone()]).map(|it| it.first().unwrap_or(NA_REAL));
    let (mean, spread): (f64, f64) = (summary("mean")?, summary("sd")?);
    Ok(interval(mean.into(), [mean - deviations * spread, mean + deviations * spread]))
}

fn with_quantiles(call: &mut Call, centre: Value, sample: Vector<f64>) -> Result<Value> {
    let shares = tails(call)?.to_vec();
    let ends: Vector<f64> = call.invoke("quantile", args![sample, shares])?.into_vector()?;
    Ok(interval(centre, [ends[0], ends[1]]))
}

fn bootstrapped(call: &mut Call) -> Result<Value> {
    let (sample, repeats) = (sample(call)?, call.arg::<usize>("B")?.min(1_000_000));
    let size = sample.len();
    let means = with_generator(call.session, |generator| {
        let mut mean = || {
            (0..size).map(|_| sample[generator.index(size as u64) as usize]).sum::<f64>()
                / size as f64
        };
        (0..if size > 1 { repeats } else { 0 }).map(|_| mean()).collect()
    })?;
    let mean = call.invoke("mean", args![sample])?;
    with_quantiles(call, mean, means)
}

pub fn prepare(call: &mut Call, params: &mut Settings, _: &Table, _: bool) -> Result<()> {
    for (old, new) in [("fun.y", "fun"), ("fun.ymin", "fun.min"), ("fun.ymax", "fun.max")] {
        params.rename(old, new);
    }
    let names = ["fun.data", "fun", "fun.min", "fun.max"];
    if names.iter().all(|name| params.get(name).is_none()) {
        message(call, "No summary function supplied, defaulting to `mean_se()`")?;
        params.set("fun.data", "mean_se");
    }
    for name in names {
        if let Some(given) = params.get(name) {
            let own =
                given.as_str().filter(|it| BUILTINS.iter().any(|builtin| builtin.name() == *it));
            let function = own
                .map(|name| call.builtin_named(&format!("ggplot2::{name}")))
                .unwrap_or_else(|| as_function(call, given))?;
            params.set(name, function);
        }
    }
    Ok(())
}

fn summary(job: &mut Job, rows: &Table) -> Result<Table> {
    let arguments = [args![rows.column("y")], as_args(&job.params.value("fun.args"))?].concat();
    if let Some(function) = job.params.get("fun.data") {
        return Ok(Table::of_settings(&Settings::of(&job.call.apply(function, arguments)?))
            .inheriting(rows));
    }
    let mut columns = Settings::default();
    for (name, setting) in [("y", "fun"), ("ymin", "fun.min"), ("ymax", "fun.max")] {
        let result = job
            .params
            .get(setting)
            .map(|function| job.call.apply(function, arguments.clone()))
            .transpose()?;
        columns.set(name, result.map_or(NA_REAL.into(), Value::bare));
    }
    Ok(Table::of_settings(&columns).inheriting(rows))
}

pub fn at_each_x(job: &mut Job, group: &Table) -> Result<Table> {
    Table::bind(group.split("x").iter().map(|rows| summary(job, rows)).collect::<Result<_>>()?)
}

pub fn in_bins(job: &mut Job, group: &Table) -> Result<Table> {
    let (bins, places) = (Bins::new(job, group, 0, Some(0.0))?, group.numbers("x"));
    let mut binned = group.clone();
    binned.compute("x", &|i| bins.of(places[i]).map_or(NA_REAL, |bin| bins.middle(bin)));
    binned.compute("width", &|i| bins.of(places[i]).map_or(NA_REAL, |bin| bins.width(bin)));
    at_each_x(job, &binned)
}

pub fn prepare_boxes(
    _: &mut Call,
    params: &mut Settings,
    table: &Table,
    is_discrete: bool,
) -> Result<()> {
    params.fill("width", 0.75 * if is_discrete { 1.0 } else { resolution(&table.numbers("x")) });
    Ok(())
}

pub fn boxplot(job: &mut Job, group: &Table) -> Result<Table> {
    let sample = group.numbers("y");
    let [lower, middle, upper] = job.quantiles(&sample, &[0.25, 0.5, 0.75])?[..] else {
        return Ok(Table::default());
    };
    let reach = job.params.read("coef")?.unwrap_or(1.5) * (upper - lower);
    let (outliers, others): (Vec<f64>, Vec<f64>) =
        sample.iter().partition(|&&y| y < lower - reach || y > upper + reach);
    let root = (sample.len() as f64).sqrt();
    let [left, right] = group.range("x").unwrap_or_default();
    Ok(Table::of([
        ("ymin", others.iter().copied().fold(lower, f64::min).into()),
        ("lower", lower.into()),
        ("middle", middle.into()),
        ("upper", upper.into()),
        ("ymax", others.iter().copied().fold(upper, f64::max).into()),
        ("outliers", Value::list([outliers.into()])),
        ("notchupper", (middle + 1.58 * (upper - lower) / root).into()),
        ("notchlower", (middle - 1.58 * (upper - lower) / root).into()),
        ("x", left.midpoint(right).into()),
        (
            "width",
            if right > left { (0.9 * (right - left)).into() } else { job.params.value("width") },
        ),
        ("relvarwidth", root.into()),
    ]))
}

/// Gives all groups heights at the same places, so that their areas can be stacked. Each falls to
/// 0 just outside its own range.
pub fn align(_: &mut Job, panel: &Table) -> Result<Table> {
    let groups = panel.split("group");
    let Some([low, high]) = panel.range("x").filter(|_| groups.len() > 1) else {
        return Ok(panel.clone());
    };
    let step = (0.001 * (high - low)).min(resolution(&panel.numbers("x")) / 3.0);
    let mut places: Vec<f64> =
        panel.numbers("x").iter().flat_map(|x| [x - step, *x, x + step]).collect();
    places.sort_by(f64::total_cmp);
    places.dedup();
    let aligned = |group: &Table| {
        let sorted = group.select(&group.order(&["x"]));
        let (x, y) = (sorted.numbers("x"), sorted.numbers("y"));
        let own = x[0]..=x[x.len() - 1];
        let kept: Vec<f64> = places
            .iter()
            .copied()
            .filter(|at| (own.start() - step..=own.end() + step).contains(at))
            .collect();
        let heights = kept
            .iter()
            .map(|&at| if own.contains(&at) { linear(&x, &y, at) } else { 0.0 })
            .collect();
        Table::of([("x", kept.into()), ("y", heights)]).inheriting(group)
    };
    Table::bind(groups.iter().filter(|group| group.rows() > 1).map(aligned).collect())
}
