//! Pictures that are matrices of colours.

use super::pen::Pen;
use crate::eval::{Builtin, Call};
use crate::plot::colour::Colour;
use crate::plot::geometry::Region;
use crate::plot::pretty::evenly;
use crate::value::{Arg, Kind, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("as.raster(x, max = 1, ...)", |call| {
        let (x, most) = (call.value("x")?, call.arg("max")?);
        let shape = call.dots()?;
        raster(call, x, most, shape)
    })
    .dispatching()
    .help("A picture from a matrix of colours or greys, or an array of red, green and blue.")
    .example("as.raster(matrix(0:5 / 5, 2))"),
    Builtin::new("is.raster(x)", |call| Ok(call.value("x")?.inherits("raster").into()))
        .help("Whether something is a picture that as.raster made.")
        .example("is.raster(as.raster(0:1))"),
    Builtin::new("as.matrix.raster(x, ...)", as_matrix),
    Builtin::new("print.raster(x, ...)", |call| {
        let colours = as_matrix(call)?;
        call.invoke("print", args![colours])
    })
    .invisible(),
    Builtin::new(
        "plot.raster(x, y, xlim, ylim, xaxs = \"i\", yaxs = \"i\", asp = 1, ...)",
        |call| {
            let (pen, picture) = (Pen::new(call)?, call.value("x")?);
            let (rows, columns) = picture.matrix_shape().unwrap_or_default();
            let region = [columns, rows].map(|count| [0.0, count as f64]);
            pen.or("asp", 1).or("xaxs", "i").or("yaxs", "i").start(region.map(Some))?;
            draw(&pen, &picture, region)
        },
    )
    .invisible(),
    Builtin::new(
        "rasterImage(image, xleft, ybottom, xright, ytop, angle = 0, interpolate = TRUE, ...)",
        |call| {
            let given = call.value("image")?;
            let picture = raster(call, given, 1.0, Vec::new())?;
            let across = [call.arg("xleft")?, call.arg("xright")?];
            let up = [call.arg("ybottom")?, call.arg("ytop")?];
            draw(&Pen::new(call)?, &picture, [across, up])
        },
    )
    .invisible()
    .unsupported(&["angle"])
    .inert(&["interpolate"])
    .help("Adds a picture to a plot. Its cells are not blended.")
    .example("plot(1:3); rasterImage(as.raster(heat.colors(9)), 1, 1, 1.5, 3)"),
];

/// A raster keeps its colours row by row. `shape` has arguments of `matrix`, for a vector.
fn raster(call: &mut Call, x: Value, most: f64, shape: Vec<Arg>) -> Result<Value> {
    if x.inherits("raster") {
        return Ok(x);
    }
    let sizes: Vector<i32> = call.invoke("dim", args![&x])?.into_vector()?;
    let (cells, planes) = match sizes[..] {
        [] => (call.invoke("matrix", [args![x], shape].concat())?, 1),
        [_, _] => (x, 1),
        [_, _, planes @ (3 | 4)] => (x, planes as usize),
        _ => bail!("a raster array must have exactly 3 dimensions, and 3 or 4 planes"),
    };
    let rows: usize = call.invoke("nrow", args![&cells])?.first::<i32>().unwrap_or(0) as usize;
    let count = cells.len() / planes;
    let colours: Vector<Text> = if cells.kind() == Kind::Text {
        cells.into_vector()?
    } else {
        let levels: Vector<f64> = cells.into_vector()?;
        let colour = |i: usize| {
            let level = |plane: usize| levels[plane % planes * count + i] / most;
            let known = (0..planes).map(level).all(|level| !level.is_nan());
            let opacity = if planes == 4 { level(3) } else { 1.0 };
            let colour = Colour::from_rgb([0, 1, 2].map(level)).with_opacity(opacity);
            Text::from(known.then(|| colour.code(planes == 4)))
        };
        if levels.iter().any(|&level| level < 0.0 || level > most) {
            bail!("color intensity is not in [0,{most}]");
        }
        (0..count).map(colour).collect()
    };
    let by_row = (0..rows).flat_map(|i| colours[i..count].iter().step_by(rows).cloned());
    let picture = call.invoke("matrix", args![Value::texts(by_row), rows])?;
    Ok(picture.with_class(&["raster"]))
}

fn as_matrix(call: &mut Call) -> Result<Value> {
    let picture = call.value("x")?;
    let rows = picture.row_count();
    call.invoke("matrix", args![picture.bare(), rows, "byrow" => true])
}

fn draw(pen: &Pen, picture: &Value, [[left, right], [bottom, top]]: Region) -> Result<Value> {
    let Some((rows, columns)) = picture.matrix_shape().filter(|_| !picture.is_empty()) else {
        bail!("Empty raster")
    };
    let (x, y) = (evenly(left, right, columns), evenly(top, bottom, rows));
    let cells = y.windows(2).flat_map(|y| x.windows(2).map(|x| [[x[0], x[1]], [y[0], y[1]]]));
    pen.with("col", picture.clone().bare()).with("border", Value::NA).rectangles(cells)?;
    Ok(Value::Null)
}
