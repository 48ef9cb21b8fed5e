//! Small pieces of geometry for those who build their own plots.

use super::coordinates::Coordinates;
use super::pen::Pen;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::plot::geometry::POINTS_PER_INCH;
use crate::value::{Result, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("chull(x, y = NULL)", convex_hull)
        .help("Which points are on the convex hull, clockwise.")
        .example("plot(cars); polygon(cars[chull(cars), ])"),
    Builtin::new("n2mfrow(nr.plots, asp = 1)", rows_and_columns)
        .unsupported(&["asp"])
        .help("Rows and columns of panels for this many plots.")
        .example("n2mfrow(5)"),
    Builtin::new("xinch(x = 1, warn.log = TRUE)", |call| inches(call, "x", [0]))
        .inert(&["warn.log"])
        .help("Inches across, in the plot's units.")
        .example("plot(cars); xinch(0.5)"),
    Builtin::new("yinch(y = 1, warn.log = TRUE)", |call| inches(call, "y", [1]))
        .inert(&["warn.log"])
        .help("Inches up, in the plot's units.")
        .example("plot(cars); yinch(0.5)"),
    Builtin::new("xyinch(xy = 1, warn.log = TRUE)", |call| inches(call, "xy", [0, 1]))
        .inert(&["warn.log"])
        .help("Inches across and up, in the plot's units.")
        .example("plot(cars); xyinch()"),
];

/// Andrew's monotone chain.
fn convex_hull(call: &mut Call) -> Result<Value> {
    let Coordinates { x, y, .. } = Coordinates::of(call)?;
    if x.iter().chain(&y).any(|value| !value.is_finite()) {
        bail!("finite coordinates are needed");
    }
    let mut order: Vec<usize> = (0..x.len()).collect();
    order.sort_by(|&i, &j| x[i].total_cmp(&x[j]).then(y[i].total_cmp(&y[j])));
    order.dedup_by(|i, j| (x[*i], y[*i]) == (x[*j], y[*j]));
    let half = |points: &mut dyn Iterator<Item = &usize>| {
        let mut chain: Vec<usize> = Vec::new();
        for &k in points {
            while let [.., i, j] = chain[..]
                && (x[j] - x[i]) * (y[k] - y[i]) >= (y[j] - y[i]) * (x[k] - x[i])
            {
                chain.pop();
            }
            chain.push(k);
        }
        chain.pop();
        chain
    };
    let mut hull = match order.len() {
        ..2 => order.clone(),
        _ => [half(&mut order.iter().rev()), half(&mut order.iter())].concat(),
    };
    // The tour starts just below due east of the corners' centre.
    let centre = |of: &[f64]| hull.iter().map(|&i| of[i]).sum::<f64>() / hull.len() as f64;
    let (across, up) = (centre(&x), centre(&y));
    let angle = |i: usize| (y[i] - up).atan2(across - x[i]);
    hull.sort_by(|&i, &j| angle(i).total_cmp(&angle(j)));
    Ok(hull.into_iter().map(|i| i as i32 + 1).collect())
}

fn rows_and_columns(call: &mut Call) -> Result<Value> {
    let count = call.arg::<i32>("nr.plots")?.max(0) as u32;
    let (rows, columns) = match count {
        ..=3 => (count, 1),
        4..=6 => (count.div_ceil(2), 2),
        7..=12 => (count.div_ceil(3), 3),
        _ => {
            let rows = f64::from(count).sqrt().ceil() as u32;
            (rows, count.div_ceil(rows))
        }
    };
    Ok(vec![rows as i32, columns as i32].into())
}

fn inches<const N: usize>(call: &mut Call, name: &str, directions: [usize; N]) -> Result<Value> {
    let lengths: Vector<f64> = call.arg(name)?;
    let pen = Pen::bare(call.session)?;
    let (units, scales) = (pen.view().units_per_point(), pen.view().scales);
    if directions.iter().any(|&d| scales[d].log) && call.arg("warn.log")? {
        call.warn("on a logarithmic axis, an inch is no fixed number of units")?;
    }
    let count = if lengths.is_empty() { 0 } else { lengths.len().max(N) };
    Ok((0..count).map(|i| lengths.cycled(i) * POINTS_PER_INCH * units[directions[i % N]]).collect())
}
