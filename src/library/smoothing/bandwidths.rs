//! The rules that choose the bandwidth of a density estimate.

use crate::eval::{Builtin, Call};
use crate::stats::bandwidth::{Distances, SheatherJones, oversmoothed};
use crate::stats::covariance::standard_deviation;
use crate::stats::density::{scott_bandwidth, silverman_bandwidth};
use crate::stats::optimise::{find_root, minimise};
use crate::system::memory::room_for;
use crate::value::{Error, Result, Value, Vector};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("bw.nrd0(x)", |call| Ok(silverman_bandwidth(&sample(call)?).into()))
        .help("Silverman's rule of thumb for the bandwidth of a density estimate.")
        .example("bw.nrd0(c(1, 2, 2.5, 4))"),
    Builtin::new("bw.nrd(x)", |call| Ok(scott_bandwidth(&sample(call)?).into()))
        .help("Scott's rule of thumb for the bandwidth of a density estimate.")
        .example("bw.nrd(c(1, 2, 2.5, 4))"),
    Builtin::new("bw.ucv(x, nb = 1000, lower, upper, tol)", |call| {
        cross_validated(call, Distances::unbiased_cross_validation)
    })
    .help("The bandwidth of a density estimate, by unbiased cross-validation.")
    .example("bw.ucv(faithful$waiting)"),
    Builtin::new("bw.bcv(x, nb = 1000, lower, upper, tol)", |call| {
        cross_validated(call, Distances::biased_cross_validation)
    })
    .help("The bandwidth of a density estimate, by biased cross-validation.")
    .example("bw.bcv(faithful$waiting)"),
    Builtin::new(
        "bw.SJ(x, nb = 1000, lower, upper, method = c(\"ste\", \"dpi\"), tol)",
        sheather_jones,
    )
    .inert(&["lower", "upper", "tol"])
    .help("The bandwidth of a density estimate, by the rule of Sheather and Jones.")
    .example("bw.SJ(faithful$waiting)"),
];

fn sample(call: &mut Call) -> Result<Vector<f64>> {
    let x: Vector<f64> = call.arg("x")?;
    if x.len() < 2 {
        bail!("need at least 2 data points");
    } else if x.iter().any(|x| x.is_nan()) {
        bail!("missing values and NaN's not allowed if 'na.rm' is FALSE");
    }
    Ok(x)
}

fn distances(call: &mut Call, x: &[f64]) -> Result<Distances> {
    let Ok(bins @ 1..) = call.arg("nb") else { bail!("invalid 'nb'") };
    room_for::<[f64; 2]>(bins)?;
    let spread = standard_deviation(x);
    if !spread.is_finite() || spread == 0.0 {
        bail!("data are constant or not finite in bandwidth calculation");
    }
    Ok(Distances::of(x, bins))
}

/// The arguments `lower` and `upper`.
fn search_range(call: &mut Call, largest: f64) -> Result<(f64, f64)> {
    match (
        call.optional("lower")?.unwrap_or(0.1 * largest),
        call.optional("upper")?.unwrap_or(largest),
    ) {
        (lower, upper) if 0.0 < lower && lower < upper && upper.is_finite() => Ok((lower, upper)),
        _ => bail!("'lower' must be positive and less than 'upper'"),
    }
}

fn tolerance(call: &mut Call, lower: f64) -> Result<f64> {
    Ok(call.optional("tol")?.unwrap_or(0.1 * lower).max(f64::MIN_POSITIVE))
}

fn cross_validated(call: &mut Call, criterion: fn(&Distances, f64) -> f64) -> Result<Value> {
    let x = sample(call)?;
    let distances = distances(call, &x)?;
    let (lower, upper) = search_range(call, oversmoothed(standard_deviation(&x), x.len()))?;
    let tolerance = tolerance(call, lower)?;
    let best = minimise::<Error>(&mut |h| Ok(criterion(&distances, h)), (lower, upper), tolerance)?;
    if best < lower + tolerance || best > upper - tolerance {
        call.warn("minimum occurred at one end of the range")?;
    }
    Ok(best.into())
}

fn sheather_jones(call: &mut Call) -> Result<Value> {
    let x = sample(call)?;
    let rule = SheatherJones::new(&x, distances(call, &x)?)
        .ok_or_else(|| error!("sample is too sparse to find TD"))?;
    if call.choice("method")? == "dpi" {
        return Ok(rule.direct().into());
    }
    let (mut lower, mut upper) = search_range(call, oversmoothed(rule.spread, x.len()))?;
    let widenings = if call.supplied("lower") && call.supplied("upper") { 1 } else { 100 };
    for attempt in 0..widenings {
        let ends = [lower, upper].map(|h| (h, rule.equation(h)));
        if ends[0].1 * ends[1].1 <= 0.0 {
            let root = find_root::<Error>(
                &mut |h| Ok(rule.equation(h)),
                ends,
                tolerance(call, lower)?,
                1000,
            )?;
            return Ok(root.x.into());
        }
        (lower, upper) = if attempt % 2 == 0 { (lower, upper * 1.2) } else { (lower / 1.2, upper) };
    }
    bail!("no solution in the specified range of bandwidths")
}
