//! Mosaic plots: a table as tiles whose areas are its counts.

use super::categories::{divided, middles};
use super::coordinates::numbers;
use super::frame::{Margin, Side};
use super::labels::labels_of;
use super::palettes::greys;
use super::pen::Pen;
use super::scatter::variables;
use crate::eval::{Builtin, Call};
use crate::plot::geometry::{Region, extent};
use crate::value::{Kind, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("mosaicplot(x, ...)").help("Draws a table as tiles whose areas are its counts.").example("mosaicplot(table(mtcars$cyl, mtcars$gear), color = TRUE)"),
    Builtin::new("mosaicplot.default(x, main = deparse1(substitute(x)), sub = NULL, xlab = NULL, ylab = NULL, sort = NULL, off = NULL, dir = NULL, color = NULL, shade = FALSE, margin = NULL, cex.axis = 0.66, las = par(\"las\"), border = NULL, type, ...)", mosaic)
        .invisible().unsupported(&["sort", "off", "dir", "margin", "type"]),
    Builtin::new("mosaicplot.formula(formula, data = NULL, ..., main = deparse1(substitute(data)), subset, na.action)", mosaic_formula).lazy().invisible(),
];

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
        .or_if_absent(call, "main", call.title("x"))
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
    let (model, further) = variables(call, "formula")?;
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
