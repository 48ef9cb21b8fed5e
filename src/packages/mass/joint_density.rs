//! Kernel density estimates in two dimensions, from the package MASS.

use crate::bail;
use crate::eval::{Builtin, Call};
use crate::linalg::product::{Operand, multiply};
use crate::stats::density::scott_bandwidth;
use crate::stats::distributions::{Distribution, Normal};
use crate::stats::interpolation::evenly_spaced;
use crate::system::memory::room_for;
use crate::value::{Matrix, Result, Value, Vector};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("kde2d(x, y, h, n = 25, lims = c(range(x), range(y)))", estimate)
        .help("A smooth density of pairs, on a grid that contour and persp take (from MASS).")
        .example("contour(kde2d(faithful$eruptions, faithful$waiting))"),
    Builtin::new("bandwidth.nrd(x)", |call| Ok(reference_width(&sample(call, "x")?).into()))
        .help("The usual width for kde2d: four standard deviations of its kernel (from MASS).")
        .example("bandwidth.nrd(precip)"),
];

fn sample(call: &mut Call, name: &str) -> Result<Vector<f64>> {
    let x: Vector<f64> = call.arg(name)?;
    if x.is_empty() || x.iter().any(|x| !x.is_finite()) {
        bail!("missing or infinite values in the data are not allowed");
    }
    Ok(x)
}

fn reference_width(x: &[f64]) -> f64 {
    4.0 * scott_bandwidth(x)
}

fn estimate(call: &mut Call) -> Result<Value> {
    let data = [sample(call, "x")?, sample(call, "y")?];
    let (limits, sizes): (Vector<f64>, Vector<i32>) = (call.arg("lims")?, call.arg("n")?);
    let widths = call
        .optional("h")?
        .unwrap_or_else(|| data.iter().map(|x| reference_width(x)).collect::<Vector<f64>>());
    if data[0].len() != data[1].len() {
        bail!("data vectors must be the same length");
    } else if limits.len() != 4 || limits.iter().any(|x| !x.is_finite()) {
        bail!("only finite values are allowed in 'lims'");
    } else if widths.is_empty() || !widths.iter().all(|&width| width > 0.0) {
        bail!("bandwidths must be strictly positive");
    } else if sizes.is_empty() || sizes.iter().any(|&size| size < 1) {
        bail!("'n' must be positive");
    }
    let along = |axis: usize| {
        let (size, x) = (sizes.cycled(axis) as usize, &data[axis]);
        room_for::<f64>(size.saturating_mul(x.len()))?;
        let grid = evenly_spaced(limits[2 * axis], limits[2 * axis + 1], size);
        let kernel = Normal { mean: 0.0, sd: widths.cycled(axis) / 4.0 };
        let heights = DMatrix::from_fn(size, x.len(), |i, k| kernel.density(grid[i] - x[k]));
        Result::Ok((grid, heights))
    };
    let ((x, across), (y, up)) = (along(0)?, along(1)?);
    let z = multiply((&across).into(), Operand::from(&up).t())? / data[0].len() as f64;
    Ok(Value::record([("x", x.into()), ("y", y.into()), ("z", Matrix::from(z).into())]))
}
