//! Quantile plots, and the empirical distribution function.

use super::{Job, weights};
use crate::args;
use crate::packages::ggplot2::table::Table;
use crate::packages::rlang::as_function;
use crate::stats::distributions::standard_normal_quantile;
use crate::stats::interpolation::evenly_spaced;
use crate::value::{Result, Value, Vector, as_args};

fn theoretical(job: &mut Job, shares: Value) -> Result<Value> {
    let function = match job.params.get("distribution") {
        Some(given) => as_function(job.call, given)?,
        None => job.call.builtin_named("qnorm")?,
    };
    let arguments = [args![shares], as_args(&job.params.value("dparams"))?].concat();
    job.call.apply(&function, arguments)
}

pub fn points(job: &mut Job, group: &Table) -> Result<Table> {
    let shares = match job.params.get("quantiles") {
        Some(given) => given.clone(),
        None => job.call.invoke("ppoints", args![group.rows()])?,
    };
    let sorted = group.select(&group.order(&["sample"]));
    Ok(Table::of([("sample", sorted.column("sample")), ("theoretical", theoretical(job, shares)?)]))
}

pub fn line(job: &mut Job, group: &Table) -> Result<Table> {
    let shares = job.params.pair("line.p").unwrap_or([0.25, 0.75]);
    let through = Table::of([
        ("y", job.quantiles(&group.numbers("sample"), &shares)?.into()),
        ("x", theoretical(job, shares.to_vec().into())?),
    ]);
    let [[x0, y0], [x1, y1]] = through.pairs("x", "y")[..] else { return Ok(Table::default()) };
    let slope = (y1 - y0) / (x1 - x0);
    let intercept = y0 - slope * x0;
    let ends = points(job, group)?.range("theoretical").unwrap_or_default();
    let heights = ends.map(|x| intercept + slope * x);
    Ok(Table::of([
        ("x", ends.to_vec().into()),
        ("y", heights.to_vec().into()),
        ("slope", slope.into()),
        ("intercept", intercept.into()),
    ]))
}

/// The line through the quartiles, give or take the standard error of each normal order statistic
/// (Fox, 2016, "Applied Regression Analysis", section 3.1.3).
pub fn band(job: &mut Job, group: &Table) -> Result<Table> {
    let level = job.params.number("level").unwrap_or(0.95).clamp(0.0, 1.0);
    let (through, size) = (line(job, group)?, group.rows() as f64);
    let shares: Vector<f64> = job.call.invoke("ppoints", args![size])?.into_vector()?;
    let heights = |multiple: f64| {
        let at = |&share: &f64| {
            let z = standard_normal_quantile(share);
            let density = (-z * z / 2.0).exp() / std::f64::consts::TAU.sqrt();
            let error = (share * (1.0 - share) / size).sqrt() / density;
            through.first("intercept") + through.first("slope") * (z + multiple * error)
        };
        shares.iter().map(at).collect::<Value>()
    };
    let multiple = standard_normal_quantile(0.5 + level / 2.0);
    Ok(Table::of([
        ("x", shares.iter().map(|&share| standard_normal_quantile(share)).collect()),
        ("y", heights(0.0)),
        ("ymin", heights(-multiple)),
        ("ymax", heights(multiple)),
    ]))
}

pub fn cumulative(job: &mut Job, group: &Table) -> Result<Table> {
    let sorted = group.select(&group.order(&["x"]));
    let values: Vector<f64> = sorted.numbers("x");
    let mut sums = vec![0.0];
    weights(&sorted).iter().for_each(|weight| sums.push(sums[sums.len() - 1] + weight));
    let mut places = values.to_vec();
    places.dedup();
    if let Some([low, high]) = group.range("x").filter(|_| job.params.get("n").is_some()) {
        places = evenly_spaced(low, high, job.count("n", 2)?);
    }
    if job.params.flag("pad") != Some(false) {
        places = [&[f64::NEG_INFINITY], &places[..], &[f64::INFINITY]].concat();
    }
    let shares: Value = places
        .iter()
        .map(|&at| sums[values.partition_point(|&x| x <= at)] / sums[values.len()])
        .collect();
    Ok(Table::of([("x", places.into()), ("y", shares.clone()), ("ecdf", shares)]))
}
