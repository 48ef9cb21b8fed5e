//! Adding lines and shapes to a plot.

use super::coordinates::{Coordinates, numbers};
use super::draw::{Heads, oriented};
use super::frame::Side;
use super::pen::Pen;
use super::ranges::extended;
use crate::eval::{Builtin, Call};
use crate::plot::geometry::{POINTS_PER_INCH, extent};
use crate::plot::pretty::finite_range;
use crate::value::{Kind, Result, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "abline(a = NULL, b = NULL, h = NULL, v = NULL, reg = NULL, coef = NULL, untf = FALSE, \
         ...)",
        abline,
    )
    .invisible()
    .inert(&["untf"])
    .help("Adds a straight line: by intercept and slope, from a fit, horizontal or vertical.")
    .example("plot(cars); abline(-17.6, 3.9); abline(h = 40, lty = 2)"),
    Builtin::new(
        "segments(x0, y0, x1 = x0, y1 = y0, col = par(\"fg\"), lty = par(\"lty\"), \
         lwd = par(\"lwd\"), ...)",
        segments,
    )
    .invisible()
    .help("Adds lines between pairs of points.")
    .example("plot(1:3); segments(1, 1, 3, 2)"),
    Builtin::new(
        "arrows(x0, y0, x1 = x0, y1 = y0, length = 0.25, angle = 30, code = 2, \
         col = par(\"fg\"), lty = par(\"lty\"), lwd = par(\"lwd\"), ...)",
        arrows,
    )
    .invisible()
    .help("Adds arrows, or error bars with angle = 90 and code = 3.")
    .example("plot(1:3); arrows(1, 1, 2, 2)"),
    Builtin::new(
        "rect(xleft, ybottom, xright, ytop, density = NULL, angle = 45, col = NA, \
         border = NULL, lty = par(\"lty\"), lwd = par(\"lwd\"), ...)",
        rect,
    )
    .invisible()
    .help("Adds rectangles.")
    .example("plot(1:3); rect(1, 1, 2, 2, col = \"wheat\")"),
    Builtin::new(
        "polygon(x, y = NULL, density = NULL, angle = 45, border = NULL, col = NA, \
         lty = par(\"lty\"), ..., fillOddEven = FALSE)",
        polygon,
    )
    .invisible()
    .unsupported(&["fillOddEven"])
    .help("Adds a polygon; NA starts another.")
    .example("plot(1:3); polygon(c(1, 2, 3), c(1, 3, 1), col = \"grey\")"),
    Builtin::new(
        "symbols(x, y = NULL, circles, squares, rectangles, stars, thermometers, boxplots, \
         inches = TRUE, add = FALSE, fg = par(\"col\"), bg = NA, xlab = NULL, ylab = NULL, \
         main = NULL, xlim = NULL, ylim = NULL, ...)",
        symbols,
    )
    .invisible()
    .unsupported(&["stars", "thermometers", "boxplots"])
    .inert(&["squares", "rectangles"])
    .help("Draws circles, squares or rectangles whose sizes are data: a bubble plot.")
    .example("symbols(trees$Height, trees$Volume, circles = trees$Girth, inches = 0.2)"),
    Builtin::new(
        "grid(nx = NULL, ny = nx, col = \"lightgray\", lty = \"dotted\", lwd = par(\"lwd\"), \
         equilogs = TRUE, nintLog = NULL)",
        grid,
    )
    .invisible()
    .inert(&["equilogs", "nintLog"])
    .help("Adds faint lines at the ticks, or at nx and ny equal steps.")
    .example("plot(cars); grid()"),
    Builtin::new(
        "rug(x, ticksize = 0.03, side = 1, lwd = 0.5, col = par(\"fg\"), quiet = FALSE, ...)",
        rug,
    )
    .invisible()
    .inert(&["quiet"])
    .help("Marks each value with a tick along one side.")
    .example("plot(cars); rug(cars$speed)"),
    Builtin::new("clip(x1, x2, y1, y2)", clip)
        .invisible()
        .help("Keeps what is added to the current plot inside a rectangle.")
        .example("plot(cars); clip(10, 20, 0, 120); abline(lm(dist ~ speed, cars))"),
];

fn abline(call: &mut Call) -> Result<Value> {
    let pen = Pen::new(call)?;
    let (a, b) = (call.optional::<Value>("a")?, call.optional::<Vector<f64>>("b")?);
    let line = match call.optional::<Value>("reg")?.or(call.optional("coef")?).or(a) {
        Some(fit) if fit.kind() == Kind::List => {
            match &numbers(&call.invoke("coef", args![fit])?)?[..] {
                &[slope] => vec![0.0, slope],
                all => all.to_vec(),
            }
        }
        Some(given) if given.len() == 1 => {
            numbers(&given)?.iter().chain(b.unwrap_or_default().first()).copied().collect()
        }
        Some(both) => {
            advise_on_order(call, &both);
            numbers(&both)?.to_vec()
        }
        None => Vec::new(),
    };
    if line.len() > 2 {
        call.warn(format!("only using the first two of {} regression coefficients", line.len()))?;
    }
    let [across, up] = pen.canvas()?.scales;
    match line[..] {
        [] => {}
        [_] => bail!("invalid a=, b= specification"),
        [intercept, slope, ..] if (across.log || up.log) && call.arg("untf")? => {
            let x: Vec<f64> = (0..=200).map(|step| across.value(f64::from(step) / 200.0)).collect();
            pen.lines(&x, &x.iter().map(|x| intercept + slope * x).collect::<Vec<_>>())?;
        }
        [intercept, slope, ..] => pen.line_of(intercept, slope)?,
    }
    for (direction, name) in [(1, "h"), (0, "v")] {
        pen.rules(direction, &numbers(&call.value(name)?)?)?;
    }
    Ok(Value::Null)
}

/// `abline` reads by position, whatever the names say.
fn advise_on_order(call: &mut Call, line: &Value) {
    const INTERCEPTS: [&str; 5] = ["intercept", "const", "constant", "one", "ones"];
    let labels = line.names().or_else(|| line.dimnames().along(0)).unwrap_or_default();
    let [first, second] = &labels[..] else { return };
    let is_intercept =
        |label: &str| INTERCEPTS.contains(&label.trim_matches(['(', ')']).to_lowercase().as_str());
    if is_intercept(second.as_str()) && !is_intercept(first.as_str()) {
        call.advise(&format!(
            "abline() reads the intercept and then the slope, whatever their names, \
             so it took '{second}' as the slope; turn them round with rev()"
        ));
    }
}

/// Four parameters, recycled, as pairs of points.
fn point_pairs(call: &mut Call, names: [&str; 4]) -> Result<Vec<[[f64; 2]; 2]>> {
    let columns =
        names.iter().map(|name| numbers(&call.value(name)?)).collect::<Result<Vec<_>>>()?;
    let count = columns.iter().map(Vector::len).max().unwrap_or(0);
    if count > 0 && columns.iter().any(Vector::is_empty) {
        bail!("cannot mix zero-length and non-zero-length coordinates");
    }
    Ok((0..count)
        .map(|i| [[0, 1], [2, 3]].map(|pair| pair.map(|j| columns[j][i % columns[j].len()])))
        .collect())
}

fn segments(call: &mut Call) -> Result<Value> {
    let ends = point_pairs(call, ["x0", "y0", "x1", "y1"])?;
    Pen::new(call)?.segments(ends).map(|()| Value::Null)
}

fn arrows(call: &mut Call) -> Result<Value> {
    let (ends, code) = (point_pairs(call, ["x0", "y0", "x1", "y1"])?, call.arg::<i32>("code")?);
    let heads = Heads {
        inches: call.arg::<Vector<f64>>("length")?.at(0).unwrap_or_default(),
        degrees: call.arg("angle")?,
        at: [code & 1 != 0, code & 2 != 0],
    };
    Pen::new(call)?.arrows(ends, heads).map(|()| Value::Null)
}

fn rect(call: &mut Call) -> Result<Value> {
    let regions = point_pairs(call, ["xleft", "xright", "ybottom", "ytop"])?;
    Pen::new(call)?.rectangles(regions).map(|()| Value::Null)
}

fn polygon(call: &mut Call) -> Result<Value> {
    let Coordinates { x, y, .. } = Coordinates::of(call)?;
    let corners: Vec<[f64; 2]> = x.iter().zip(&y).map(|(&x, &y)| [x, y]).collect();
    let outlines =
        corners.split(|[x, y]| x.is_nan() || y.is_nan()).filter(|outline| !outline.is_empty());
    Pen::new(call)?.polygons(outlines.map(<[_]>::to_vec)).map(|()| Value::Null)
}

fn symbols(call: &mut Call) -> Result<Value> {
    let (points, is_round) = (Coordinates::of(call)?, call.supplied("circles"));
    let is_oblong = call.supplied("rectangles");
    let (shape, sizes_each) = match (is_round, is_oblong) {
        (true, _) => ("circles", 1),
        (_, true) => ("rectangles", 2),
        _ => ("squares", 1),
    };
    let sizes: Vector<f64> = call.arg(shape)?;
    if sizes.len() != sizes_each * points.x.len() {
        bail!("x/y/parameter length mismatch");
    }
    let (pen, inches) = (Pen::new(call)?, call.arg::<f64>("inches")?);
    if !call.arg::<bool>("add")? {
        let roomy = |values: &[f64]| {
            finite_range(values.iter().copied()).map(|range| extended(range, [0.1; 2]))
        };
        pen.start([roomy(&points.x), roomy(&points.y)])?;
        pen.without(&["fg"])
            .or("xlab", points.titles[0].as_str())
            .or("ylab", points.titles[1].as_str())
            .decorate()?;
    }
    let largest = finite_range(sizes.iter().copied()).map_or(1.0, |[_, largest]| largest);
    if sizes_each == 2 {
        let per_point = pen.view().units_per_point();
        let units = per_point.map(|units| match inches > 0.0 {
            true => units.abs() * inches * POINTS_PER_INCH / largest,
            false => 1.0,
        });
        let (widths, heights) = sizes.split_at(points.x.len());
        let around = |centre: f64, size: f64| [centre - size / 2.0, centre + size / 2.0];
        let region = |i: usize| {
            [around(points.x[i], widths[i] * units[0]), around(points.y[i], heights[i] * units[1])]
        };
        let pen = pen.with("border", pen.setting("fg")).with("col", call.value("bg")?);
        return pen.rectangles((0..widths.len()).map(region)).map(|()| Value::Null);
    }
    let points_per_size = if inches > 0.0 {
        inches * POINTS_PER_INCH / largest
    } else {
        1.0 / pen.view().units_per_point()[0].abs()
    };
    const SQUARE_OF_EQUAL_AREA: f64 = 0.886;
    // The size of a circle is its radius, and that of a square its side.
    let per_cex = pen.symbol_radius(1.0) * if is_round { 1.0 } else { 2.0 * SQUARE_OF_EQUAL_AREA };
    let cex: Value = sizes.iter().map(|size| size * points_per_size / per_cex).collect();
    let pen = pen
        .with("pch", if is_round { 21 } else { 22 })
        .with("cex", cex)
        .with("col", pen.setting("fg"));
    pen.points(&points.x, &points.y).map(|()| Value::Null)
}

fn grid(call: &mut Call) -> Result<Value> {
    const MOST_CELLS: f64 = 1e4;
    let pen = Pen::new(call)?.or("col", "lightgray").or("lty", "dotted").with("xpd", false);
    let mut drawn = Vec::new();
    for (direction, (name, result)) in [("nx", "atx"), ("ny", "aty")].into_iter().enumerate() {
        let mut scale = pen.canvas()?.scales[direction];
        if scale.log && scale.ticks[2] > 0.0 && call.arg("equilogs")? {
            scale.ticks[2] = 1.0;
        }
        let at = match call.optional::<f64>(name)? {
            Some(cells) => (1..cells.clamp(0.0, MOST_CELLS) as usize)
                .map(|i| scale.value(i as f64 / cells))
                .collect(),
            None => {
                scale.tick_values(call.optional("nintLog")?.unwrap_or(5.0f64).min(1e3) as usize)
            }
        };
        pen.rules(direction, &at)?;
        drawn.push((result, at.into()));
    }
    Ok(Value::record(drawn))
}

fn rug(call: &mut Call) -> Result<Value> {
    let mut values = numbers(&call.value("x")?)?.into_vec();
    let side = Side::numbered(call.arg("side")?)?;
    values.retain(|value| value.is_finite());
    let pen = Pen::new(call)?.or("lwd", 0.5).in_margins();
    let share = call.arg::<f64>("ticksize")?;
    let direction = side.direction();
    if !values.iter().all(|&value| pen.view().scales[direction].shows(value))
        && !call.arg::<bool>("quiet")?
    {
        call.warn("some values will be clipped")?;
    }
    let (stroke, mut canvas) = (pen.strokes("col")?.at(0), pen.canvas()?);
    let (edge, [width, height]) = (side.edge_of(canvas.frame.plot), extent(canvas.frame.plot));
    let scale = canvas.scales[direction];
    for &value in values.iter().filter(|&&value| scale.shows(value)) {
        let at = canvas.position(direction, value);
        let tip = edge - side.outwards() * share * width.min(height);
        canvas.line(&[edge, tip].map(|across| oriented(direction, [at, across])), stroke);
    }
    values.sort_by(f64::total_cmp);
    Ok(values.into())
}

fn clip(call: &mut Call) -> Result<Value> {
    let (from, to) = ([call.arg("x1")?, call.arg("y1")?], [call.arg("x2")?, call.arg("y2")?]);
    let pen = Pen::bare(call.session)?;
    let mut canvas = pen.canvas()?;
    let [from, to] = [from, to].map(|[x, y]: [f64; 2]| canvas.place(x, y));
    if !from.iter().chain(&to).all(|edge| edge.is_finite()) {
        bail!("the edges must be finite");
    }
    canvas.chosen_clip = Some([0, 1].map(|i| [from[i].min(to[i]), from[i].max(to[i])]));
    Ok(Value::Null)
}
