//! Kernel density estimates in two dimensions, from the package MASS.

use crate::bail;
use crate::eval::{Builtin, Call};
use crate::linalg::product::{Operand, multiply};
use crate::stats::density::scott_bandwidth;
use crate::stats::distributions::{Distribution, Normal};
use crate::stats::interpolation::evenly_spaced;
use crate::system::interrupt;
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

/// Observations are taken this many at a time, which bounds the memory and the wait for Ctrl-C.
const BLOCK: usize = 256;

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
    let sizes = [0, 1].map(|axis| sizes.cycled(axis) as usize);
    room_for::<[f64; 2]>(sizes[0].saturating_mul(sizes[1]))?;
    room_for::<f64>((sizes[0] + sizes[1]).saturating_mul(BLOCK))?;
    let grids =
        [0, 1].map(|axis| evenly_spaced(limits[2 * axis], limits[2 * axis + 1], sizes[axis]));
    let heights = |axis: usize, x: &[f64]| {
        let kernel = Normal { mean: 0.0, sd: widths.cycled(axis) / 4.0 };
        DMatrix::from_fn(sizes[axis], x.len(), |i, k| kernel.density(grids[axis][i] - x[k]))
    };
    let mut z = DMatrix::<f64>::zeros(sizes[0], sizes[1]);
    for (x, y) in data[0].chunks(BLOCK).zip(data[1].chunks(BLOCK)) {
        interrupt::poll()?;
        z += multiply((&heights(0, x)).into(), Operand::from(&heights(1, y)).t())?;
    }
    z /= data[0].len() as f64;
    let [x, y] = grids;
    Ok(Value::record([("x", x.into()), ("y", y.into()), ("z", Matrix::from(z).into())]))
}
