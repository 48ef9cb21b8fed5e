//! `smoothScatter`: many points as a cloud that is darker where they are dense.

use super::coordinates::Coordinates;
use super::pen::Pen;
use crate::eval::{Builtin, Call, component};
use crate::value::{Result, Value, Vector};
use crate::{args, bail};

const BLUES: &str = "#F7FBFF #DEEBF7 #C6DBEF #9ECAE1 #6BAED6 #4292C6 #2171B5 #08519C #08306B";

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "smoothScatter(x, y = NULL, nbin = 128, bandwidth, \
         colramp = colorRampPalette(c(\"white\", blues9)), nrpoints = 100, \
         ret.selection = FALSE, pch = \".\", cex = 1, col = \"black\", \
         transformation = function(x) x^0.25, postPlotHook = box, xlab = NULL, ylab = NULL, \
         xlim, ylim, xaxs = par(\"xaxs\"), yaxs = par(\"yaxs\"), add = FALSE, ...)",
        cloud,
    )
    .invisible()
    .unsupported(&["ret.selection"])
    .help("Draws the density of many points as shades, and the most isolated as points.")
    .example("smoothScatter(faithful, nbin = 32)"),
    Builtin::constant("blues9", |_| Ok(Value::texts(BLUES.split(' '))))
        .help("Nine shades of blue, from ColorBrewer.")
        .example("blues9"),
];

/// A kernel estimate on a grid that reaches a little past the points.
fn density(call: &mut Call, data: [&[f64]; 2]) -> Result<Value> {
    let given = call.optional::<Vector<f64>>("bandwidth")?.filter(|given| !given.is_empty());
    let (mut widths, mut limits) = (Vec::new(), Vec::new());
    for (direction, values) in data.into_iter().enumerate() {
        let shares = vec![0.0, 0.05, 0.95, 1.0];
        let quantiles: Vector<f64> =
            call.invoke("quantile", args![values.to_vec(), shares])?.into_vector()?;
        let [least, low, high, most] = quantiles[..] else { bail!("'x' must be numeric") };
        let usual = if high > low { (high - low) / 25.0 } else { 1.0 };
        let deviation = given.as_ref().map_or(usual, |given| given.cycled(direction));
        widths.push(4.0 * deviation);
        limits.extend([least - 1.5 * deviation, most + 1.5 * deviation]);
    }
    let arguments = args![data[0].to_vec(), data[1].to_vec(), widths, call.value("nbin")?, limits];
    call.invoke("MASS::kde2d", arguments)
}

fn cloud(call: &mut Call) -> Result<Value> {
    let points = Coordinates::of(call)?;
    let pairs = points.x.iter().copied().zip(points.y.iter().copied());
    let (x, y): (Vec<f64>, Vec<f64>) =
        pairs.filter(|(x, y)| x.is_finite() && y.is_finite()).unzip();
    if x.is_empty() {
        bail!("there are no finite points");
    }
    let surface = density(call, [&x, &y])?;
    let across: Vector<f64> = component(&surface, "x")?;
    let up: Vector<f64> = component(&surface, "y")?;
    let heights: Value = component(&surface, "z")?;
    let (transformation, ramp) = (call.function("transformation")?, call.function("colramp")?);
    let shades = call.apply(&transformation, args![&heights])?;
    let colours = call.apply(&ramp, args![256])?;

    let pen = Pen::new(call)?.or("pch", ".");
    let is_added: bool = call.arg("add")?;
    let pen = if is_added { pen } else { points.start(call, &pen)? };
    call.invoke(
        "image",
        args![across.clone(), up.clone(), shades, "col" => colours, "add" => true],
    )?;
    if !is_added {
        pen.decorate()?;
    }
    if let Some(hook) = call.given::<Value>("postPlotHook")? {
        call.apply(&hook, Vec::new())?;
    }

    let heights: Vector<f64> = heights.into_vector()?;
    let cell = |grid: &[f64], at: f64| grid.partition_point(|&line| line < at).min(grid.len() - 1);
    let height = |i: usize| heights[cell(&up, y[i]) * across.len() + cell(&across, x[i])];
    let mut loneliest: Vec<usize> = (0..x.len()).collect();
    loneliest.sort_by(|&i, &j| height(i).total_cmp(&height(j)));
    loneliest.truncate(call.arg::<f64>("nrpoints")? as usize);
    let (x, y): (Vec<f64>, Vec<f64>) = loneliest.into_iter().map(|i| (x[i], y[i])).unzip();
    pen.points(&x, &y).map(|()| Value::Null)
}
