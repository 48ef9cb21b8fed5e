//! Smooth densities, as curves and as violins.

use super::{Job, divided, normalised, weights};
use crate::args;
use crate::eval::component;
use crate::packages::ggplot2::table::{Table, resolution};
use crate::stats::interpolation::linear;
use crate::value::{NA_REAL, Result, Value, Vector};

fn bandwidth(job: &mut Job, sample: &Vector<f64>) -> Result<f64> {
    if let Some(width) = job.params.get("bw").filter(|it| it.is_numeric()) {
        return Ok(width.first().unwrap_or(NA_REAL));
    }
    let estimate = job.call.invoke(
        "density",
        args![sample.clone(), "bw" => job.params.text("bw").unwrap_or("nrd0"), "n" => 2.0],
    )?;
    component(&estimate, "bw")
}

/// The density of a column over a range. Mass beyond the `bounds` is folded back inside.
fn estimate(
    job: &mut Job,
    group: &Table,
    name: &'static str,
    [from, to]: [f64; 2],
) -> Result<Table> {
    if group.rows() < 2 {
        job.call.warn("Groups with fewer than two data points have been dropped.")?;
        return Ok(Table::default());
    }
    let (sample, weights) = (group.numbers(name), weights(group));
    let (total, width) = (weights.iter().sum::<f64>(), bandwidth(job, &sample)?);
    let bounds = job.params.pair("bounds").unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
    let from = from.max(bounds[0]);
    let to = to.min(bounds[1]);
    let count = job.count("n", 512)?;
    let mut over = |from: f64, to: f64| -> Result<[Vector<f64>; 2]> {
        let mut arguments =
            args![sample.clone(), "bw" => width, "n" => count, "from" => from, "to" => to];
        arguments.extend(
            ["adjust", "kernel"]
                .into_iter()
                .filter_map(|name| Some(crate::value::Arg::named(name, job.params.get(name)?))),
        );
        if group.has("weight") {
            arguments.extend(args!["weights" => divided(&weights, total)]);
        }
        let fit = job.call.invoke("density", arguments)?;
        Ok([component(&fit, "x")?, component(&fit, "y")?])
    };
    let [places, heights] = over(from, to)?;
    let mut heights = heights.into_vec();
    for bound in bounds.into_iter().filter(|bound| bound.is_finite()) {
        let [_, mirrored] = over(2.0 * bound - to, 2.0 * bound - from)?;
        heights.iter_mut().zip(mirrored.iter().rev()).for_each(|(height, more)| *height += more);
    }
    Ok(Table::of([
        (name, places.into()),
        ("density", heights.clone().into()),
        ("scaled", normalised(&heights)),
        ("ndensity", normalised(&heights)),
        ("count", divided(&heights, 1.0 / group.rows() as f64)),
        ("wdensity", divided(&heights, 1.0 / total)),
        ("n", group.rows().into()),
    ]))
}

pub fn curve(job: &mut Job, group: &Table) -> Result<Table> {
    let own = group.range("x").filter(|_| job.params.is_true("trim"));
    let range = own.map_or_else(|| job.extent(0), Ok)?;
    estimate(job, group, "x", range)
}

fn violin(job: &mut Job, group: &Table) -> Result<Table> {
    let (sample, [low, high]) = (group.numbers("y"), group.range("y").unwrap_or_default());
    let is_trimmed = job.params.flag("trim") != Some(false) || group.rows() < 2;
    let tail = if is_trimmed { 0.0 } else { 3.0 * bandwidth(job, &sample)? };
    let outline = estimate(job, group, "y", [low - tail, high + tail])?.with("quantile", NA_REAL);
    if outline.is_empty() {
        return Ok(outline);
    }
    let chosen = job.params.numbers("draw_quantiles").or(job.params.numbers("quantiles"));
    let shares = chosen.map_or(vec![0.25, 0.5, 0.75], Vector::into_vec);
    let (places, levels) = (outline.numbers("y"), job.quantiles(&sample, &shares)?);
    let mut marks = Table::of([
        ("y", levels.clone().into()),
        ("quantile", shares.into()),
        ("n", group.rows().into()),
    ]);
    for name in ["density", "scaled", "ndensity", "count", "wdensity"] {
        let heights = outline.numbers(name);
        marks.compute(name, &|i| linear(&places, &heights, levels[i]));
    }
    let [left, right] = group.range("x").unwrap_or_default();
    let width = if right > left { 0.9 * (right - left) } else { NA_REAL };
    Ok(Table::bind(vec![outline, marks])?.with("x", left.midpoint(right)).with("width", width))
}

pub fn violins(job: &mut Job, panel: &Table) -> Result<Table> {
    let mut violins = job.by_group(panel, violin)?;
    let (densities, sizes) = (violins.numbers("density"), violins.numbers("n"));
    let [tallest, largest] =
        ["density", "n"].map(|name| violins.range(name).unwrap_or_default()[1]);
    let breadths: Value = match job.params.text("scale") {
        Some("width") => violins.column("scaled"),
        Some("count") => densities
            .iter()
            .zip(&sizes)
            .map(|(density, size)| density / tallest * size / largest)
            .collect(),
        _ => divided(&densities, tallest),
    };
    let usual = 0.9 * if job.is_discrete(0) { 1.0 } else { resolution(&violins.numbers("x")) };
    let widths = violins.numbers("width");
    violins.compute("width", &|i| if widths[i].is_nan() { usual } else { widths[i] });
    Ok(violins.with("violinwidth", breadths))
}
