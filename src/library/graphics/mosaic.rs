//! Mosaic plots: a table as tiles whose areas are its counts.

use super::categories::{divided, middles};
use super::coordinates::numbers;
use super::frame::{Margin, Side};
use super::labels::labels_of;
use super::palettes::greys;
use super::pen::Pen;
use super::scatter::variables;
use crate::eval::{Builtin, Call, component};
use crate::plot::geometry::{Region, extent};
use crate::value::{Kind, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("mosaicplot(x, ...)")
        .help("Draws a table as tiles whose areas are its counts.")
        .example("mosaicplot(table(mtcars$cyl, mtcars$gear), color = TRUE)"),
    Builtin::new(
        "mosaicplot.default(x, main = deparse1(substitute(x)), sub = NULL, xlab = NULL, \
         ylab = NULL, sort = NULL, off = NULL, dir = NULL, color = NULL, shade = FALSE, \
         margin = NULL, cex.axis = 0.66, las = par(\"las\"), border = NULL, \
         type = c(\"pearson\", \"deviance\", \"FT\"), ...)",
        mosaic,
    )
    .invisible()
    .inert(&["margin", "type"]),
    Builtin::new(
        "mosaicplot.formula(formula, data = NULL, ..., main = deparse1(substitute(data)), \
         subset, na.action)",
        mosaic_formula,
    )
    .lazy()
    .invisible(),
];

/// A table being cut into tiles, one dimension after another.
struct Mosaic {
    extents: Vec<usize>,
    /// For each dimension: 0 to lay its levels across, and 1 to lay them down.
    directions: Vec<usize>,
    /// For each dimension, the share of a tile that its gaps take, if that was chosen.
    gaps: Option<Vector<f64>>,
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
        let (levels, direction) = (self.extents[dimension], self.directions[dimension]);
        let parts: Vec<Vec<f64>> = (0..levels)
            .map(|level| counts.iter().skip(level).step_by(levels).copied().collect())
            .collect();
        let sizes: Vec<f64> = parts.iter().map(|part| part.iter().sum()).collect();
        let width = extent(region)[direction].abs();
        let gap = match &self.gaps {
            Some(gaps) => {
                (gaps[dimension % gaps.len()] / 100.0).clamp(0.0, 0.5) * width
                    / (levels.max(2) - 1) as f64
            }
            None => (0.02 / (dimension / 2 + 1) as f64).min(0.3 * width / levels as f64),
        };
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

/// A colour for each cell by its residual in a log-linear model: blue for an excess and red for a
/// lack, and stronger past each of the `cuts`.
fn shades(call: &mut Call, table: &Value, cuts: &[f64]) -> Result<Vec<String>> {
    let independence = || Value::list((1..=table.dim().map_or(1, <[i32]>::len)).map(Value::from));
    let margins = call.optional("margin")?.unwrap_or_else(independence);
    let fit = call.invoke("loglin", args![table, margins, "fit" => true, "print" => false])?;
    let (expected, kind): (Vector<f64>, _) = (component(&fit, "fit")?, call.choice("type")?);
    let shade = |(&count, &mean): (&f64, &f64)| {
        let residual = match kind {
            "pearson" => (count - mean) / mean.sqrt(),
            "FT" => count.sqrt() + (count + 1.0).sqrt() - (4.0 * mean + 1.0).sqrt(),
            _ => {
                let gain = if count > 0.0 { count * (count / mean).ln() } else { 0.0 };
                (2.0 * (gain - count + mean)).sqrt().copysign(count - mean)
            }
        };
        let passed = cuts.iter().filter(|&&cut| residual.abs() >= cut).count();
        let pale = (255.0 * (1.0 - passed as f64 / cuts.len() as f64)).round() as u8;
        match residual > 0.0 {
            true => format!("#{pale:02X}{pale:02X}FF"),
            false => format!("#FF{pale:02X}{pale:02X}"),
        }
    };
    Ok(numbers(table)?.iter().zip(&expected).map(shade).collect())
}

fn mosaic(call: &mut Call) -> Result<Value> {
    const MOST_DIMENSIONS: usize = 16;
    let mut table = call.value("x")?;
    if table.kind() == Kind::List {
        table = call.invoke("data.matrix", args![table])?;
    }
    if let Some(order) = call.optional::<Value>("sort")? {
        table = call.invoke("aperm", args![table, order])?;
    }
    let counts = numbers(&table)?;
    let extents = table.extents().unwrap_or(vec![table.len()]);
    let names = table.dimnames();
    if counts.is_empty()
        || extents.len() > MOST_DIMENSIONS
        || !counts.iter().all(|count| count.is_finite() && *count >= 0.0)
    {
        bail!("'x' must be a table of counts");
    }
    let chosen: Vector<Text> = call.optional("dir")?.unwrap_or_default();
    let direction = |d: usize| chosen.at(d).map_or(d % 2, |way| usize::from(way == *"h"));
    let mut mosaic = Mosaic {
        labelled: vec![Vec::new(); extents.len()],
        directions: (0..extents.len()).map(direction).collect(),
        gaps: call.optional::<Vector<f64>>("off")?.filter(|gaps| !gaps.is_empty()),
        extents,
        tiles: Vec::new(),
    };
    mosaic.cut(&counts, [[0.0, 1.0], [1.0, 0.0]], 0, [true; 2], 0);

    let title = |direction: usize| {
        names.titles.as_ref()?.at(mosaic.directions.iter().position(|&own| own == direction)?)
    };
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
    let cuts = match call.value("shade")? {
        shade if shade.kind() == Kind::Logical => shade.is_true().then(|| vec![2.0, 4.0].into()),
        shade => Some(numbers(&shade)?).filter(|cuts| !cuts.is_empty()),
    };
    let cells = Value::from(counts.clone()).bare().with_dim(&mosaic.extents);
    let cells = cells.with_dimnames(names.clone());
    let shades = cuts.map(|cuts| shades(call, &cells, &cuts)).transpose()?;
    for &(region, cell) in &mosaic.tiles {
        let tile = match &shades {
            Some(shades) => pen.with("col", shades[cell].as_str()),
            None => pen.nth(cell / (counts.len() / mosaic.extents[mosaic.extents.len() - 1])),
        };
        tile.in_margins().rectangles([region])?;
    }
    for (dimension, at) in mosaic.labelled.iter().enumerate() {
        let side = [Side::Top, Side::Left][mosaic.directions[dimension]];
        let later = &mosaic.directions[dimension + 1..];
        let inner = later.iter().filter(|&&own| own == mosaic.directions[dimension]).count();
        let line = 0.2 + 0.9 * inner as f64;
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
