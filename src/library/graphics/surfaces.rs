//! A matrix as a surface seen from above: `image`, `contour` and `filled.contour`.

use super::coordinates::numbers;
use super::frame::Side;
use super::labels::labels_of;
use super::pen::Pen;
use super::ranges::checked_intervals;
use crate::eval::{Builtin, Call};
use crate::plot::canvas::{Lettering, Place};
use crate::plot::contour::Surface;
use crate::plot::geometry::{Margins, extent};
use crate::plot::label::Label;
use crate::plot::pretty::{Taste, evenly, finite_range};
use crate::stats::interpolation::evenly_spaced;
use crate::system::interrupt;
use crate::value::{Kind, Matrix, Result, Value, Vector, number};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("image(x, ...)")
        .help("Draws a matrix as a grid of colours.")
        .example("image(volcano)"),
    Builtin::new(
        "image.default(x = seq(0, 1, length.out = nrow(z)), y = seq(0, 1, \
         length.out = ncol(z)), z, zlim = range(z[is.finite(z)]), xlim = range(x), \
         ylim = range(y), col = hcl.colors(12, \"YlOrRd\", rev = TRUE), add = FALSE, \
         xaxs = \"i\", yaxs = \"i\", xlab, ylab, breaks, oldstyle = FALSE, useRaster, ...)",
        image,
    )
    .invisible()
    .unsupported(&["oldstyle"])
    .inert(&["useRaster"]),
    Builtin::generic("contour(x, ...)")
        .help("Draws the lines along which a surface is level.")
        .example("contour(volcano)"),
    Builtin::new(
        "contour.default(x = seq(0, 1, length.out = nrow(z)), y = seq(0, 1, \
         length.out = ncol(z)), z, nlevels = 10, levels = pretty(zlim, nlevels), labels = NULL, \
         xlim = range(x, finite = TRUE), ylim = range(y, finite = TRUE), zlim = range(z, \
         finite = TRUE), labcex = 0.6, drawlabels = TRUE, method = \"flattest\", vfont, \
         axes = TRUE, frame.plot = axes, col = par(\"fg\"), lty = par(\"lty\"), \
         lwd = par(\"lwd\"), add = FALSE, ...)",
        contour,
    )
    .invisible()
    .inert(&["nlevels", "zlim", "method"]),
    Builtin::new(
        "filled.contour(x = seq(0, 1, length.out = nrow(z)), y = seq(0, 1, \
         length.out = ncol(z)), z, xlim = range(x, finite = TRUE), ylim = range(y, \
         finite = TRUE), zlim = range(z, finite = TRUE), levels = pretty(zlim, nlevels), \
         nlevels = 20, color.palette, col = color.palette(length(levels) - 1), plot.title, \
         plot.axes, key.title, key.axes, asp = NA, xaxs = \"i\", yaxs = \"i\", las = 1, \
         axes = TRUE, frame.plot = axes, ...)",
        filled_contour,
    )
    .lazy()
    .invisible()
    .inert(&["nlevels"])
    .help("Colours the bands between contour lines, with a key.")
    .example("filled.contour(volcano)"),
    Builtin::new(
        "contourLines(x = seq(0, 1, length.out = nrow(z)), y = seq(0, 1, length.out = ncol(z)), \
         z, nlevels = 10, levels = pretty(range(z, na.rm = TRUE), nlevels))",
        contour_lines,
    )
    .inert(&["nlevels"])
    .help("The coordinates of the lines along which a surface is level.")
    .example("length(contourLines(volcano))"),
];

/// The parameters `x`, `y` and `z`. The first may hold the matrix, or a list of all three.
pub struct Grid {
    pub axes: [Vec<f64>; 2],
    pub z: Vector<f64>,
    shape: [usize; 2],
}

impl Grid {
    pub fn of(call: &mut Call) -> Result<Self> {
        let [x, y, z] = ["x", "y", "z"].map(|name| call.given::<Value>(name));
        let (x, y, z) = match (x?, y?, z?) {
            (Some(all), _, z) if all.kind() == Kind::List => {
                (all.field("x").cloned(), all.field("y").cloned(), z.or(all.field("z").cloned()))
            }
            (z, y, None) => (None, y, z),
            given => given,
        };
        let Some((z, (rows, columns))) =
            z.and_then(|z| z.matrix_shape().filter(|_| z.is_number_like()).map(|shape| (z, shape)))
        else {
            return Err(error!("'z' must be a matrix").hint(
                "outer(x, y, f) makes one from a function, and as.matrix() from a data frame",
            ));
        };
        let axis = |given: Option<Value>, count: usize| {
            let values = given.map_or(Ok(evenly_spaced(0.0, 1.0, count)), |given| {
                numbers(&given).map(Vector::into_vec)
            })?;
            if !values.iter().all(|value| value.is_finite()) || !values.is_sorted_by(|a, b| a < b) {
                bail!("increasing 'x' and 'y' values expected");
            }
            Ok(values)
        };
        Ok(Self {
            axes: [axis(x, rows)?, axis(y, columns)?],
            z: Matrix::of(&z)?.elements().clone(),
            shape: [rows, columns],
        })
    }

    pub fn surface(&self) -> Result<Surface<'_>> {
        let [x, y] = &self.axes;
        if [x.len(), y.len()] != self.shape {
            bail!("dimensions of 'x', 'y' and 'z' do not match");
        } else if x.len() < 2 || y.len() < 2 {
            bail!("no proper 'z' matrix specified");
        }
        Ok(Surface { x, y, z: &self.z })
    }

    /// `zlim`, or the range of the heights.
    pub fn heights(&self, call: &mut Call) -> Result<[f64; 2]> {
        let given =
            if call.has_parameter("zlim") { call.given::<Vector<f64>>("zlim")? } else { None };
        finite_range(given.as_ref().unwrap_or(&self.z).iter().copied())
            .ok_or_else(|| error!("invalid z limits").hint("z has no finite values"))
    }
}

/// The edges of cells that are given by their middles, or by their edges already.
fn cell_edges(given: &[f64], cells: usize) -> Result<Vec<f64>> {
    Ok(match *given {
        _ if given.len() == cells + 1 => given.to_vec(),
        _ if given.len() != cells => {
            bail!("dimensions of z are not length(x)(-1) times length(y)(-1)")
        }
        [only] => vec![only - 1.0, only + 1.0],
        _ => {
            let inner: Vec<f64> = given.windows(2).map(|pair| pair[0].midpoint(pair[1])).collect();
            [&[2.0 * given[0] - inner[0]], &inner[..], &[2.0 * given[cells - 1] - inner[cells - 2]]]
                .concat()
        }
    })
}

fn usual_colours(call: &mut Call, count: usize) -> Result<Value> {
    call.invoke("hcl.colors", args![count, "YlOrRd", "rev" => true])
}

fn image(call: &mut Call) -> Result<Value> {
    let grid = Grid::of(call)?;
    let [low, high] = grid.heights(call)?;
    if grid.z.is_empty() {
        bail!("no proper 'z' matrix specified");
    }
    let [x, y] =
        [cell_edges(&grid.axes[0], grid.shape[0])?, cell_edges(&grid.axes[1], grid.shape[1])?];
    let colours = call.given("col")?.map_or_else(|| usual_colours(call, 12), Ok)?;
    let breaks = match call.optional::<Vector<f64>>("breaks")? {
        Some(breaks) if breaks.len() != colours.len() + 1 => {
            bail!("must have one more break than colour")
        }
        Some(breaks) => breaks.to_vec(),
        None if low == high => evenly(low - 1.0, high + 1.0, colours.len()),
        None => evenly(low, high, colours.len()),
    };
    let title = |name| (call.supplied("z") && call.supplied(name)).then(|| call.title(name));
    let (x_title, y_title) = (title("x"), title("y"));
    let pen =
        Pen::new(call)?.or("xaxs", "i").or("yaxs", "i").or("xlab", x_title).or("ylab", y_title);
    let is_added: bool = call.arg("add")?;
    if !is_added {
        pen.start([pen.range(0, &x)?, pen.range(1, &y)?])?;
    }
    let band = |&z: &f64| {
        let band = breaks
            .partition_point(|&edge| edge < z)
            .checked_sub(1)
            .or((z == breaks[0]).then_some(0));
        band.filter(|&band| band < colours.len())
    };
    // Neighbours of one colour make one rectangle.
    let (mut regions, mut bands) = (Vec::new(), Vec::new());
    for (row, sides) in grid.z.chunks(grid.shape[0]).zip(y.windows(2)) {
        let mut start = 0;
        for alike in row.iter().map(band).collect::<Vec<_>>().chunk_by(|a, b| a == b) {
            if let Some(band) = alike[0] {
                regions.push([[x[start], x[start + alike.len()]], [sides[0], sides[1]]]);
                bands.push(band);
            }
            start += alike.len();
        }
    }
    pen.with("col", colours.gather(&bands.into())).with("border", Value::NA).rectangles(regions)?;
    if is_added { Ok(()) } else { pen.decorate() }.map(|()| Value::Null)
}

fn levels(call: &mut Call, grid: &Grid) -> Result<Vec<f64>> {
    if let Some(levels) = call.given::<Vector<f64>>("levels")? {
        return Ok(levels.to_vec());
    }
    let [low, high] = grid.heights(call)?;
    Ok(Taste::usual(checked_intervals(call.arg("nlevels")?, "nlevels")?).cover(low, high).values())
}

fn contour_lines(call: &mut Call) -> Result<Value> {
    let grid = Grid::of(call)?;
    let mut lines = Vec::new();
    for level in levels(call, &grid)? {
        interrupt::poll()?;
        let described = |line: Vec<[f64; 2]>| {
            let [x, y] = [0, 1].map(|d| line.iter().map(|point| point[d]).collect());
            Value::record([("level", level.into()), ("x", x), ("y", y)])
        };
        lines.extend(grid.surface()?.contours(level).into_iter().map(described));
    }
    Ok(Value::list(lines))
}

fn filled_contour(call: &mut Call) -> Result<Value> {
    const KEY_LINES: f64 = 5.0;
    let grid = Grid::of(call)?;
    let (surface, levels) = (grid.surface()?, levels(call, &grid)?);
    let count = levels.len().max(1) - 1;
    let colours = match (call.given::<Value>("col")?, call.given::<Value>("color.palette")?) {
        (Some(colours), _) => colours,
        (None, Some(palette)) => call.apply(&palette, args![count])?,
        (None, None) => usual_colours(call, count)?,
    };
    let pen = Pen::new(call)?.or("xaxs", "i").or("yaxs", "i").or("las", 1).with("col", colours);
    let line = pen.view().geometry.frame().line;
    let [bottom, left, top, right] = pen.view().geometry.margins.in_lines(line);
    let width = extent(pen.view().geometry.frame().figure)[0] / line;
    // The code that the user gave for a part draws it in place of the usual one.
    let part = |call: &mut Call, name, usual: &dyn Fn() -> Result<()>| {
        if call.supplied(name) { call.value(name).map(drop) } else { usual() }
    };

    let key = pen.without(&["xlim", "ylim", "asp"]);
    let beside = Margins::Lines([bottom, width - right - KEY_LINES + 2.0, top, right + 1.5]);
    key.start_with([Some([0.0, 1.0]), key.range(1, &levels)?], |geometry| {
        geometry.margins = beside
    })?;
    key.in_margins().rectangles(levels.windows(2).map(|ends| [[0.0, 1.0], [ends[0], ends[1]]]))?;
    part(call, "key.axes", &|| key.usual_axis(Side::Right))?;
    part(call, "key.title", &|| Ok(()))?;

    pen.device.overlays.set(true);
    let narrowed = Margins::Lines([bottom, left, top, right + KEY_LINES - 1.0]);
    pen.start_with([pen.range(0, surface.x)?, pen.range(1, surface.y)?], |geometry| {
        geometry.margins = narrowed
    })?;
    for (i, ends) in levels.windows(2).enumerate() {
        // A border in the same colour closes the seams between cells.
        let band = pen.nth(i);
        band.with("border", band.setting("col")).polygons(surface.band(ends[0], ends[1]))?;
    }
    part(call, "plot.axes", &|| pen.usual_axis(Side::Bottom).and(pen.usual_axis(Side::Left)))?;
    pen.with("ann", !call.supplied("plot.title")).enclose()?;
    part(call, "plot.title", &|| Ok(())).map(|()| Value::Null)
}

fn distance(a: Place, b: Place) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// The first and last point of the straightest stretch of a line that can hold a label.
fn room_for_label(
    line: &[Place],
    width: f64,
    is_free: impl Fn(Place) -> bool,
) -> Option<(usize, usize)> {
    let stretch = |first: usize| {
        let last = (first + 1..line.len()).find(|&i| distance(line[first], line[i]) >= width)?;
        let length: f64 =
            line[first..=last].windows(2).map(|ends| distance(ends[0], ends[1])).sum();
        let middle = [0, 1].map(|d| line[first][d].midpoint(line[last][d]));
        is_free(middle).then(|| (length / distance(line[first], line[last]), first, last))
    };
    let candidates = (0..line.len()).step_by(line.len() / 100 + 1).filter_map(stretch);
    candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, first, last)| (first, last))
}

fn contour(call: &mut Call) -> Result<Value> {
    let grid = Grid::of(call)?;
    let surface = grid.surface()?;
    let levels = levels(call, &grid)?;
    let pen = Pen::new(call)?;
    if !call.arg::<bool>("add")? {
        pen.start([pen.range(0, surface.x)?, pen.range(1, surface.y)?])?;
        pen.decorate()?;
    }
    let labels = labels_of(&call.value("labels")?)?;
    let is_labelled = call.arg::<bool>("drawlabels")?;
    let size = call.arg("labcex")?;
    let strokes = pen.strokes("col")?;
    let colours = pen.colours("col")?;
    let plot = pen.view().frame.plot;
    let mut taken: Vec<Place> = Vec::new();
    for (i, &level) in levels.iter().enumerate() {
        interrupt::poll()?;
        let label = labels
            .get(i % labels.len().max(1))
            .cloned()
            .flatten()
            .unwrap_or(Label::Text(number::spell(level, 7)));
        let lettering = pen.lettering(size, 1.0, colours[i]);
        let width = f64::from(label.size(lettering.font, 0.0).0 + lettering.font.size / 2.0);
        let mut canvas = pen.canvas()?;
        for line in surface.contours(level) {
            let line: Vec<Place> = line.into_iter().map(|[x, y]| canvas.place(x, y)).collect();
            let is_inside = |place: Place| {
                (0..2).all(|d| {
                    plot[d][0] + width / 2.0 < place[d] && place[d] < plot[d][1] - width / 2.0
                })
            };
            let is_free = |place: Place| {
                is_inside(place) && taken.iter().all(|&other| distance(place, other) > width)
            };
            let Some((first, last)) =
                is_labelled.then(|| room_for_label(&line, width, is_free)).flatten()
            else {
                canvas.line(&line, strokes.at(i));
                continue;
            };
            let (from, to) = (line[first], line[last]);
            let along = |offset: f64| {
                [0, 1].map(|d| from[d] + (to[d] - from[d]) * (0.5 + offset / distance(from, to)))
            };
            canvas.line(&[&line[..=first], &[along(-width / 2.0)]].concat(), strokes.at(i));
            canvas.line(&[&[along(width / 2.0)], &line[last..]].concat(), strokes.at(i));
            let degrees = ((to[1] - from[1]) / (to[0] - from[0])).atan().to_degrees();
            canvas.label(along(0.0), &label, Lettering { degrees, ..lettering });
            taken.push(along(0.0));
        }
    }
    Ok(Value::Null)
}
