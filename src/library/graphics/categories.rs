//! Plots of factors and tables: spikes, spine plots and mosaics.

use super::coordinates::{counting, numbers};
use super::curves::forward;
use super::frame::{Margin, Side};
use super::labels::{labels_of, plain_labels, tick_labels};
use super::palettes::greys;
use super::pen::Pen;
use crate::eval::{Builtin, Call};
use crate::library::stats::sample::component;
use crate::plot::geometry::{Region, extent};
use crate::value::{Arg, Factor, Kind, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("plot.factor(x, y, legend.text = NULL, ...)", plot_factor).invisible(),
    Builtin::new("plot.table(x, type = \"h\", ylim = c(0, max(x)), lwd = 2, xlab = NULL, ylab = NULL, frame.plot = is.num, ...)", plot_table).invisible(),
    Builtin::new("lines.table(x, y = NULL, type = \"h\", lwd = 2, ...)", add_table).invisible().unsupported(&["y"]),
    Builtin::new("points.table(x, y = NULL, type = \"h\", lwd = 2, ...)", add_table).invisible().unsupported(&["y"]),
    Builtin::new("spineplot(x, y, breaks = NULL, off = NULL, col = NULL, main = \"\", xlab = NULL, ylab = NULL, ...)", spineplot)
        .dispatching().invisible().help("Draws the shares of a factor y within the levels or bins of x.").example("spineplot(iris$Sepal.Length, iris$Species)"),
    Builtin::generic("mosaicplot(x, ...)").help("Draws a table as tiles whose areas are its counts.").example("mosaicplot(table(mtcars$cyl, mtcars$gear), color = TRUE)"),
    Builtin::new("mosaicplot.default(x, main = deparse1(substitute(x)), sub = NULL, xlab = NULL, ylab = NULL, sort = NULL, off = NULL, dir = NULL, color = NULL, shade = FALSE, margin = NULL, cex.axis = 0.66, las = par(\"las\"), border = NULL, type, ...)", mosaic)
        .invisible().unsupported(&["sort", "off", "dir", "margin", "type"]),
    Builtin::new("mosaicplot.formula(formula, data = NULL, ..., main = deparse1(substitute(data)), subset, na.action)", mosaic_formula).lazy().invisible(),
];

fn plot_factor(call: &mut Call) -> Result<Value> {
    let (x, mut further) = (call.value("x")?, call.dots()?);
    let Some(y) = call.optional::<Value>("y")? else {
        let counts = call.invoke("table", args![x])?;
        let key = call.value("legend.text")?;
        return call.invoke("barplot", [args![counts, "legend.text" => key], further].concat());
    };
    if x.len() != y.len() {
        bail!("'x' and 'y' lengths differ");
    }
    for (title, name) in [("xlab", "x"), ("ylab", "y")] {
        if call.dot::<Value>(title)?.is_none() {
            further.push(Arg::named(title, call.title(name)));
        }
    }
    if Factor::is(&y) {
        return call.invoke("spineplot", [args![x, y], further].concat());
    }
    let groups = call.invoke("split", args![y, x])?;
    call.invoke("boxplot", [args![groups], further].concat())
}

/// Where the counts of a table go: at their names if those are numbers, as the second part says.
fn positions(table: &Value) -> Result<(Vec<f64>, bool)> {
    let values = numbers(&table.names().into())?;
    let is_numeric = values.len() == table.len() && values.iter().all(|value| value.is_finite());
    Ok((if is_numeric { values.into_vec() } else { counting(table.len()) }, is_numeric))
}

fn add_table(call: &mut Call) -> Result<Value> {
    let table = call.value("x")?;
    let pen = Pen::new(call)?.or("type", "h").or("lwd", 2);
    pen.data(&positions(&table)?.0, &numbers(&table)?).map(|()| Value::Null)
}

fn plot_table(call: &mut Call) -> Result<Value> {
    let table = call.value("x")?;
    if table.dim().is_some_and(|dim| dim.len() > 1) {
        let titles = args!["xlab" => call.value("xlab")?, "ylab" => call.value("ylab")?];
        return forward(call, "mosaicplot", titles).map(|_| Value::Null);
    }
    let (counts, names) = (numbers(&table)?, table.names().unwrap_or_default());
    let (x, is_numeric) = positions(&table)?;
    let pen = Pen::new(call)?
        .or("type", "h")
        .or("lwd", 2)
        .or("frame.plot", is_numeric)
        .or("ylab", call.title("x"));
    let pen = pen.or("xlab", table.dimnames().titles);
    pen.or("ylim", pen.range(1, &[&counts[..], &[0.0]].concat())?.map(Vec::from))
        .with("xaxt", "n")
        .plot(&x, &counts)?;
    pen.labelled_axis(Side::Bottom, &x, Some(&plain_labels(&names)))?;
    Ok(x.into())
}

/// A span cut in proportion to `sizes`, with a `gap` between the pieces.
fn divided([from, to]: [f64; 2], sizes: &[f64], gap: f64) -> Vec<[f64; 2]> {
    let (total, gap) = (sizes.iter().sum::<f64>(), gap.copysign(to - from));
    let room = to - from - gap * (sizes.len().max(1) - 1) as f64;
    let cut = |start: &mut f64, size: &f64| {
        let length = if total > 0.0 { room * size / total } else { 0.0 };
        *start += length + gap;
        Some([*start - gap - length, *start - gap])
    };
    sizes.iter().scan(from, cut).collect()
}

fn middles(spans: &[[f64; 2]]) -> Vec<f64> {
    spans.iter().map(|span| span[0].midpoint(span[1])).collect()
}

fn spineplot(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if !call.supplied("y") && x.matrix_shape().is_some() {
        let counts = call.invoke("as.table", args![&x])?;
        let titles = x.dimnames().titles.unwrap_or_default();
        let pen = Pen::new(call)?.or("xlab", titles.at(0)).or("ylab", titles.at(1));
        let table = call.invoke("t", args![counts])?;
        return spines(call, &pen, table, None);
    }
    let y = call.arg::<Factor>("y")?;
    let mut breaks = None;
    let groups = if x.is_numeric() {
        let rule = call.optional("breaks")?.unwrap_or(Value::from("Sturges"));
        let edges: Vector<f64> = component(
            &call.invoke("hist", args![&x, "breaks" => rule, "plot" => false])?,
            "breaks",
        )?;
        call.invoke("cut", args![x, breaks.insert(edges).clone(), "include.lowest" => true])?
    } else {
        Factor::of(&x)?.into()
    };
    let table = call.invoke("table", args![y, groups])?;
    let pen = Pen::new(call)?.or("xlab", call.title("x")).or("ylab", call.title("y"));
    spines(call, &pen, table, breaks)
}

/// A spine for each column of `table`. `breaks` are the edges of the bins that those stand for.
fn spines(call: &mut Call, pen: &Pen, table: Value, breaks: Option<Vector<f64>>) -> Result<Value> {
    let (counts, levels) = (numbers(&table)?, table.row_count());
    let labels = |dimension| plain_labels(&table.dimnames().along(dimension).unwrap_or_default());
    if counts.is_empty() {
        bail!("need finite 'xlim' values");
    }
    let totals: Vec<f64> = counts.chunks(levels).map(|column| column.iter().sum()).collect();
    let gap = call
        .optional::<f64>("off")?
        .map_or(if breaks.is_some() { 0.0 } else { 0.02 }, |percent| percent / 100.0);
    let spans = divided([0.0, 1.0], &totals, gap.min(0.5 / totals.len() as f64));
    let fills = call.optional("col")?.unwrap_or_else(|| greys(levels));
    let pen = pen.or("xaxs", "i").or("yaxs", "i").with("col", fills);
    pen.start([Some([0.0, 1.0]); 2])?;
    // The first level is at the top, and takes the last colour.
    let layers = |column: &[f64]| divided([1.0, 0.0], column, 0.0);
    for (column, &span) in counts.chunks(levels).zip(&spans) {
        pen.rectangles(layers(column).into_iter().rev().map(|layer| [span, layer]))?;
    }
    match breaks {
        Some(edges) => {
            let at: Vec<f64> = spans.iter().map(|span| span[0]).chain([1.0]).collect();
            pen.labelled_axis(Side::Bottom, &at, Some(&tick_labels(&edges)))?;
        }
        None => pen.with("tick", false).labelled_axis(
            Side::Bottom,
            &middles(&spans),
            Some(&labels(1)),
        )?,
    }
    let evenly = divided([1.0, 0.0], &vec![1.0; levels], 0.0);
    let beside = if counts[..levels].iter().all(|count| *count > 0.05 * totals[0]) {
        layers(&counts[..levels])
    } else {
        evenly
    };
    pen.with("tick", false).labelled_axis(Side::Left, &middles(&beside), Some(&labels(0)))?;
    pen.usual_axis(Side::Right)?;
    pen.annotate()?;
    call.invoke("t", args![table])
}

/// A table being cut into tiles, one dimension after another, across and down in turn.
struct Mosaic {
    extents: Vec<usize>,
    /// The tiles, with the positions of their cells.
    tiles: Vec<(Region, usize)>,
    /// For each dimension, the middles of those of its levels that lie along the top or the left.
    labelled: Vec<Vec<f64>>,
}

impl Mosaic {
    fn cut(
        &mut self,
        counts: &[f64],
        region: Region,
        dimension: usize,
        is_first: [bool; 2],
        cell: usize,
    ) {
        let (levels, direction) = (self.extents[dimension], dimension % 2);
        let parts: Vec<Vec<f64>> = (0..levels)
            .map(|level| counts.iter().skip(level).step_by(levels).copied().collect())
            .collect();
        let sizes: Vec<f64> = parts.iter().map(|part| part.iter().sum()).collect();
        let gap = (0.02 / (dimension / 2 + 1) as f64)
            .min(0.3 * extent(region)[direction].abs() / levels as f64);
        let spans = divided(region[direction], &sizes, gap);
        if is_first[1 - direction] {
            self.labelled[dimension].extend(middles(&spans));
        }
        for (level, (part, span)) in parts.iter().zip(spans).enumerate() {
            let (mut region, mut is_first) = (region, is_first);
            (region[direction], is_first[direction]) = (span, is_first[direction] && level == 0);
            let cell = cell + level * self.extents[..dimension].iter().product::<usize>();
            if dimension + 1 == self.extents.len() {
                self.tiles.push((region, cell));
            } else {
                self.cut(part, region, dimension + 1, is_first, cell);
            }
        }
    }
}

/// A colour for each cell by its Pearson residual under independence: blue for an excess and red
/// for a lack, pale past 2 and strong past 4.
fn shades(counts: &[f64], extents: &[usize]) -> Vec<&'static str> {
    let total: f64 = counts.iter().sum();
    let (mut expected, mut stride) = (vec![total; counts.len()], 1);
    for &levels in extents {
        let mut margin = vec![0.0; levels];
        counts.iter().enumerate().for_each(|(i, count)| margin[i / stride % levels] += count);
        expected
            .iter_mut()
            .enumerate()
            .for_each(|(i, x)| *x *= margin[i / stride % levels] / total);
        stride *= levels;
    }
    let shade = |(count, expected): (&f64, f64)| match (count - expected) / expected.sqrt() {
        4.0.. => "#0000FF",
        2.0.. => "#8080FF",
        ..-4.0 => "#FF0000",
        ..-2.0 => "#FF8080",
        _ => "white",
    };
    counts.iter().zip(expected).map(shade).collect()
}

fn mosaic(call: &mut Call) -> Result<Value> {
    const MOST_DIMENSIONS: usize = 16;
    let mut table = call.value("x")?;
    if table.kind() == Kind::List {
        table = call.invoke("data.matrix", args![table])?;
    }
    let (counts, extents, names) =
        (numbers(&table)?, table.extents().unwrap_or(vec![table.len()]), table.dimnames());
    if counts.is_empty()
        || extents.len() > MOST_DIMENSIONS
        || !counts.iter().all(|count| count.is_finite() && *count >= 0.0)
    {
        bail!("'x' must be a table of counts");
    }
    let mut mosaic =
        Mosaic { labelled: vec![Vec::new(); extents.len()], extents, tiles: Vec::new() };
    mosaic.cut(&counts, [[0.0, 1.0], [1.0, 0.0]], 0, [true; 2], 0);

    let title = |dimension| names.titles.as_ref().and_then(|titles| titles.at(dimension));
    let pen = Pen::new(call)?
        .or("cex.axis", 0.8)
        .titled(call, "main", call.title("x"))
        .or("xlab", title(0))
        .or("ylab", title(1));
    let fills = match call.optional::<Value>("color")?.or(pen.given("col").cloned()) {
        Some(wanted) if wanted.kind() == Kind::Logical => {
            wanted.is_true().then(|| greys(mosaic.extents[mosaic.extents.len() - 1]))
        }
        colours => colours,
    };
    let pen = pen.with("col", fills).or("col", "grey").with("xaxs", "i").with("yaxs", "i");
    pen.start([Some([0.0, 1.0]); 2])?;
    let is_shaded = call.value("shade")?.first::<f64>() != Some(0.0);
    let shades = is_shaded.then(|| shades(&counts, &mosaic.extents));
    for &(region, cell) in &mosaic.tiles {
        let tile = match &shades {
            Some(shades) => pen.with("col", shades[cell]),
            None => pen.nth(cell / (counts.len() / mosaic.extents[mosaic.extents.len() - 1])),
        };
        tile.in_margins().rectangles([region])?;
    }
    for (dimension, at) in mosaic.labelled.iter().enumerate() {
        let side = [Side::Top, Side::Left][dimension % 2];
        let line = 0.2 + 0.9 * ((mosaic.extents.len() - 1 - dimension) / 2) as f64;
        let margin = Margin {
            side,
            edge: side.edge_of(pen.view().frame.plot),
            line,
            is_parallel: pen.is_parallel(side),
        };
        let levels = names
            .along(dimension)
            .unwrap_or_else(|| Vector::<Text>::counting(mosaic.extents[dimension]));
        for (&at, label) in at.iter().zip(labels_of(&levels.into())?.iter().flatten().cycle()) {
            let position = pen.view().position(side.direction(), at);
            pen.margin_text(margin, position, label, margin.align(pen.lettering_of("axis")?))?;
        }
    }
    pen.with("mgp", vec![if pen.is_parallel(Side::Left) { 2.2 } else { 3.0 }, 1.0, 0.0])
        .annotate()
        .map(|()| Value::Null)
}

fn mosaic_formula(call: &mut Call) -> Result<Value> {
    let (model, further) = super::scatter::variables(call, "formula")?;
    // The data may be a table, whose counts come with its cells.
    let table = match call.value("data")? {
        data if data.dim().is_some() => {
            call.invoke("margin.table", args![data, model.frame.names()])?
        }
        _ => call.invoke("table", args![model.frame])?,
    };
    let title = call
        .given("main")?
        .unwrap_or(Value::from(call.supplied("data").then(|| call.title("data"))));
    call.invoke("mosaicplot.default", [args![table, "main" => title], further].concat())
}
