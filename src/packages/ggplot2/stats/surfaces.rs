//! Contours of surfaces and of densities of pairs, and ellipses.

use super::{Job, divided, normalised};
use crate::eval::component;
use crate::packages::ggplot2::table::Table;
use crate::packages::rlang::as_function;
use crate::packages::scales::breaks::multiples;
use crate::plot::contour::Surface;
use crate::plot::pretty::Taste;
use crate::print::format::format_reals;
use crate::stats::interpolation::evenly_spaced;
use crate::value::rounding::signif;
use crate::value::{Factor, Result, Vector};
use crate::{args, bail};

fn levels(job: &mut Job, range @ [low, high]: [f64; 2]) -> Result<Vec<f64>> {
    if let Some(breaks) = job.params.get("breaks") {
        let breaks = match breaks.is_atomic() {
            true => breaks.clone(),
            false => as_function(job.call, breaks)
                .and_then(|it| job.call.apply(&it, args![range.to_vec(), (high - low) / 10.0]))?,
        };
        let mut levels = breaks.into_vector::<f64>()?.into_vec();
        levels.sort_by(f64::total_cmp);
        return Ok(levels);
    }
    if job.params.get("bins").is_some() {
        let (count, accuracy) = (job.count("bins", 10)?, signif(high - low, 1.0) / 10.0);
        let [low, high] =
            [(low / accuracy).floor() * accuracy, (high / accuracy).ceil() * accuracy];
        let levels = multiples([low, high], (high - low) / (count.max(2) - 1) as f64)?;
        return if levels.len() > count {
            Ok(levels)
        } else {
            multiples([low, high], (high - low) / count as f64)
        };
    }
    match job.params.read("binwidth")? {
        Some(width) => multiples(range, width),
        None => Ok(Taste::usual(10).cover(low, high).values()),
    }
}

/// The places along x and y, and the heights on that grid with x varying fastest.
fn gridded(group: &Table) -> Result<[Vec<f64>; 3]> {
    let [across, up] = ["x", "y"].map(|name| {
        let mut places = group.numbers(name).into_vec();
        places.sort_by(f64::total_cmp);
        places.dedup();
        places
    });
    if across.len() * up.len() > 100 * group.rows() + 1_000_000 {
        bail!("Contours need x and y that lie on a grid.");
    }
    let mut heights = vec![f64::NAN; across.len() * up.len()];
    for ([x, y], &z) in group.pairs("x", "y").into_iter().zip(&group.numbers("z")) {
        heights[up.partition_point(|&it| it < y) * across.len()
            + across.partition_point(|&it| it < x)] = z;
    }
    Ok([across, up, heights])
}

/// The grid inside a rim of no breadth that lies far below it, so that every contour closes.
fn rimmed([across, up, heights]: [Vec<f64>; 3], depth: f64) -> [Vec<f64>; 3] {
    let widened = |places: &[f64]| [&places[..1], places, &places[places.len() - 1..]].concat();
    let rim = vec![depth; across.len() + 2];
    let rows = heights.chunks(across.len()).flat_map(|row| [&[depth], row, &[depth]].concat());
    let heights = rim
        .iter()
        .copied()
        .chain(rows.map(|z| if z.is_nan() { depth } else { z }))
        .chain(rim.iter().copied())
        .collect();
    [widened(&across), widened(&up), heights]
}

fn outline(line: &[[f64; 2]]) -> Table {
    Table::of([
        ("x", line.iter().map(|it| it[0]).collect()),
        ("y", line.iter().map(|it| it[1]).collect()),
    ])
}

pub fn contours(job: &mut Job, panel: &Table, is_filled: bool) -> Result<Table> {
    let Some(range @ [low, high]) = panel.range("z").filter(|[low, high]| low < high) else {
        return Ok(Table::default());
    };
    let levels = levels(job, range)?;
    let spelled = format_reals(&levels, 3, 0);
    let names = spelled
        .windows(2)
        .map(|pair| format!("({}, {}]", pair[0].trim(), pair[1].trim()).into())
        .collect::<Vector<_>>();
    let (mut pieces, mut count) = (Vec::new(), 0);
    for group in panel.split("group") {
        let grid = gridded(&group)?;
        let [x, y, z] = &if is_filled { rimmed(grid, low - 1e6 * (high - low)) } else { grid };
        let surface = Surface { x, y, z };
        let lines: Vec<_> = levels
            .iter()
            .map(|&level| {
                surface.contours(if is_filled && level <= low { low - (high - low) } else { level })
            })
            .collect();
        for (i, &level) in
            levels.iter().enumerate().take(if is_filled { names.len() } else { usize::MAX })
        {
            let mut rings = lines[i].clone();
            if is_filled {
                // Going round the other way, the next contours cut holes.
                rings.extend(lines[i + 1].iter().map(|line| line.iter().rev().copied().collect()));
                count += 1;
            }
            for (ring, line) in rings.iter().enumerate() {
                let mut piece = outline(line);
                if is_filled {
                    piece.set("level", Factor::new(vec![i as i32 + 1], names.clone(), true));
                    piece.set("level_mid", level.midpoint(levels[i + 1]));
                    piece.set("subgroup", ring);
                } else {
                    count += 1;
                    piece.set("level", level);
                    piece.set("nlevel", level / levels[levels.len() - 1]);
                }
                pieces.push(
                    piece
                        .with("piece", count)
                        .with("group", count)
                        .inheriting(&group.select(&[0]).without(&["z", "density"])),
                );
            }
        }
    }
    Table::bind(pieces)
}

fn joint_density(job: &mut Job, group: &Table) -> Result<Table> {
    let count = job.count("n", 100)?.min(2000);
    let limits = [job.extent(0)?, job.extent(1)?].concat();
    let mut widths = Vec::new();
    for (d, name) in ["x", "y"].into_iter().enumerate() {
        let setting =
            |name| job.params.numbers(name).filter(|it| !it.is_empty()).map(|it| it.cycled(d));
        let usual: f64 = job
            .call
            .invoke("MASS::bandwidth.nrd", args![group.column(name)])?
            .first()
            .unwrap_or(f64::NAN);
        widths.push(setting("h").unwrap_or(usual * setting("adjust").unwrap_or(1.0)));
    }
    let estimate = job.call.invoke(
        "MASS::kde2d",
        args![group.column("x"), group.column("y"), widths, count, limits],
    )?;
    let [x, y, z]: [Vector<f64>; 3] =
        [component(&estimate, "x")?, component(&estimate, "y")?, component(&estimate, "z")?];
    let mut grid = Table::of([
        ("density", z.clone().bare().into()),
        ("x", x.into()),
        ("ndensity", normalised(&z)),
    ]);
    grid.compute("y", &|i| y[i / count]);
    Ok(grid.with("count", divided(&z, 1.0 / group.rows() as f64)))
}

pub fn density(job: &mut Job, panel: &Table, is_filled: bool) -> Result<Table> {
    let grid = job.by_group(panel, joint_density)?;
    if job.params.flag("contour") == Some(false) {
        return Ok(grid);
    }
    let heights = grid.column(job.params.text("contour_var").unwrap_or("density"));
    contours(job, &grid.with("z", heights), is_filled)
}

/// The centre and the variances and covariance of pairs. With `is_robust` they are those of a t
/// distribution on 5 degrees of freedom, by the iteration of Kent, Tyler and Vardi (1994).
fn scatter(pairs: &[[f64; 2]], is_robust: bool) -> ([f64; 2], [f64; 3]) {
    let (mut weights, size) = (vec![1.0; pairs.len()], pairs.len() as f64);
    let (mut centre, mut spread) = ([0.0; 2], [0.0; 3]);
    for _ in 0..if is_robust { 50 } else { 1 } {
        let sum = |term: &dyn Fn([f64; 2]) -> f64| {
            pairs.iter().zip(&weights).map(|(&pair, weight)| weight * term(pair)).sum::<f64>()
        };
        centre = [0, 1].map(|d| sum(&|pair| pair[d]) / sum(&|_| 1.0));
        let divisor = if is_robust { size } else { size - 1.0 };
        spread = [[0, 0], [0, 1], [1, 1]]
            .map(|[a, b]| sum(&|pair| (pair[a] - centre[a]) * (pair[b] - centre[b])) / divisor);
        let [xx, xy, yy] = spread;
        let distance =
            |x: f64, y: f64| (yy * x * x - 2.0 * xy * x * y + xx * y * y) / (xx * yy - xy * xy);
        weights = pairs
            .iter()
            .map(|[x, y]| 7.0 / (5.0 + distance(x - centre[0], y - centre[1])))
            .collect();
    }
    (centre, spread)
}

pub fn ellipse(job: &mut Job, group: &Table) -> Result<Table> {
    if group.rows() < 4 {
        job.call.warn("Too few points to calculate an ellipse")?;
        return Ok(Table::default());
    }
    let kind = job.params.text("type").unwrap_or("t");
    let level = job.params.read("level")?.unwrap_or(0.95);
    let (centre, mut spread) = scatter(&group.pairs("x", "y"), kind == "t");
    let mut radius = (2.0
        * job.call.invoke("qf", args![level, 2.0, group.rows() - 1])?.first().unwrap_or(f64::NAN))
    .sqrt();
    if kind == "euclid" {
        (spread, radius) = ([1.0, 0.0, 1.0], level);
    }
    let (across, slant) = (spread[0].sqrt(), spread[1] / spread[0].sqrt());
    let at = |angle: f64| {
        let (sin, cos) = angle.sin_cos();
        [
            centre[0] + radius * across * cos,
            centre[1] + radius * (slant * cos + (spread[2] - slant * slant).sqrt() * sin),
        ]
    };
    Ok(outline(
        &evenly_spaced(0.0, std::f64::consts::TAU, job.count("segments", 51)? + 1)
            .into_iter()
            .map(at)
            .collect::<Vec<_>>(),
    ))
}
