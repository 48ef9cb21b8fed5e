//! `heatmap`: a matrix in colours, with its rows and columns in the order of their trees.

use super::coordinates::counting;
use super::pen::Pen;
use crate::eval::{Builtin, Call};
use crate::plot::geometry::Panels;
use crate::value::{Result, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "heatmap(x, Rowv = NULL, Colv = if (symm) \"Rowv\" else NULL, distfun = dist, \
     hclustfun = hclust, symm = FALSE, revC = identical(Colv, \"Rowv\"), scale = c(\"row\", \
     \"column\", \"none\"), na.rm = TRUE, margins = c(5, 5), ColSideColors, RowSideColors, \
     cexRow = 0.2 + 1/log10(nrow(x)), cexCol = 0.2 + 1/log10(ncol(x)), labRow = NULL, \
     labCol = NULL, main = NULL, xlab = NULL, ylab = NULL, keep.dendro = FALSE, ...)",
    heatmap,
)
.invisible()
.inert(&["distfun", "hclustfun", "na.rm"])
.help("Draws a matrix in colours, with similar rows and similar columns together.")
.example("heatmap(as.matrix(mtcars), scale = \"column\")")];

/// The rows or the columns, as they are shown.
#[derive(Clone)]
struct Ordering {
    tree: Option<Value>,
    order: Value,
}

impl Ordering {
    /// `choice` is NA for no tree, a dendrogram, or weights that turn the branches of a new one.
    fn of_rows(call: &mut Call, matrix: &Value, choice: Value) -> Result<Self> {
        if choice.identical(&Value::NA) {
            return Ok(Self { tree: None, order: (1..=matrix.row_count() as i32).collect() });
        }
        let tree =
            if choice.inherits("dendrogram") { choice } else { grown(call, matrix, choice)? };
        let order = call.invoke("order.dendrogram", args![&tree])?;
        if order.len() != matrix.row_count() {
            bail!("dendrogram ordering gave index of wrong length");
        }
        Ok(Self { tree: Some(tree), order })
    }

    fn reversed(&self, call: &mut Call) -> Result<Self> {
        let tree = self.tree.as_ref().map(|tree| call.invoke("rev", args![tree])).transpose()?;
        Ok(Self { tree, order: call.invoke("rev", args![&self.order])? })
    }

    /// Some values, or else the numbers of the rows, in this order.
    fn apply(&self, call: &mut Call, values: Option<Value>) -> Result<Value> {
        values.map_or(Ok(self.order.clone()), |values| call.invoke("[", args![values, &self.order]))
    }
}

fn grown(call: &mut Call, matrix: &Value, weights: Value) -> Result<Value> {
    let (distance, clustering) = (call.function("distfun")?, call.function("hclustfun")?);
    let distances = call.apply(&distance, args![matrix])?;
    let tree = call.apply(&clustering, args![distances])?;
    let tree = call.invoke("as.dendrogram", args![tree])?;
    let weights = match weights {
        unturned if unturned.identical(&false.into()) => return Ok(tree),
        given if given.len() > 1 => given,
        _ => {
            let skips_missing = call.value("na.rm")?;
            call.invoke("rowMeans", args![matrix, "na.rm" => skips_missing])?
        }
    };
    call.invoke("reorder", args![tree, weights])
}

fn heatmap(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    match x.matrix_shape().filter(|_| x.is_numeric()) {
        None => bail!("'x' must be a numeric matrix"),
        Some((..2, _) | (_, ..2)) => bail!("'x' must have at least 2 rows and 2 columns"),
        Some(_) => {}
    }
    let (of_rows, of_columns) = (call.value("Rowv")?, call.value("Colv")?);
    let rows = Ordering::of_rows(call, &x, of_rows)?;
    let columns = match of_columns.as_str() {
        Some(_) if x.row_count() == x.column_count() => rows.clone(),
        Some(_) => bail!("Colv = \"Rowv\" but nrow(x) != ncol(x)"),
        None => {
            let turned = call.invoke("t", args![&x])?;
            Ordering::of_rows(call, &turned, of_columns)?
        }
    };
    let upwards = if call.arg("revC")? { rows.reversed(call)? } else { rows.clone() };
    let pen = Pen::bare(call.session)?;
    let top = if call.value("main")?.is_null() { 0.0 } else { 2.0 };
    let panels = panels(call, &columns, &rows);
    pen.in_panels(panels, [0.0; 4], [0.0, 0.0, top, 0.0], || draw(call, &x, &columns, &upwards))?;
    let is_kept: bool = call.arg("keep.dendro")?;
    Ok(Value::record([
        ("rowInd", rows.order),
        ("colInd", columns.order),
        ("Rowv", rows.tree.filter(|_| is_kept).into()),
        ("Colv", columns.tree.filter(|_| is_kept).into()),
    ]))
}

/// Three tracks each way, for a tree, a strip of colours and the matrix. `draw` fills them in turn.
fn panels(call: &Call, columns: &Ordering, rows: &Ordering) -> Panels {
    let tracks = |side: &Ordering, strip| {
        vec![
            if side.tree.is_some() { 1.0 } else { 0.05 },
            if call.supplied(strip) { 0.2 } else { 0.01 },
            4.0,
        ]
    };
    let places = [[2, 2], [0, 2], [1, 2], [2, 0], [2, 1]];
    Panels {
        sizes: [tracks(rows, "RowSideColors"), tracks(columns, "ColSideColors")],
        cells: places.map(|place| place.map(|track| [track, track])).into(),
        respected: true,
    }
}

/// The numbers to draw, with a column for each row of `x`, as `image` takes them.
fn heights(call: &mut Call, x: &Value, columns: &Ordering, rows: &Ordering) -> Result<Value> {
    let is_symmetric: bool = call.arg("symm")?;
    let scaled =
        if is_symmetric && !call.supplied("scale") { "none" } else { call.choice("scale")? };
    let steps: &[&str] = match scaled {
        "row" => &["t", "scale"],
        "column" => &["scale", "t"],
        _ => &["t"],
    };
    let ordered = call.invoke("[", args![x, &rows.order, &columns.order])?;
    steps.iter().try_fold(ordered, |matrix, step| call.invoke(step, args![matrix]))
}

fn draw(call: &mut Call, x: &Value, columns: &Ordering, rows: &Ordering) -> Result<()> {
    let margins: Vec<f64> = call.value("margins")?.into_vector()?.into_vec();
    let [below, right] = margins[..] else {
        bail!("'margins' must be a numeric vector of length 2")
    };
    let heights = heights(call, x, columns, rows)?;
    let bare = args!["axes" => false, "xlab" => "", "ylab" => ""];
    call.invoke("par", args!["mar" => vec![below, 0.0, 0.0, right]])?;
    let places = args![counting(x.column_count()), counting(x.row_count()), heights];
    let arguments = [places, bare.clone(), call.dots()?].concat();
    call.invoke("image", arguments)?;
    let sides = [
        (
            1,
            columns,
            below,
            call.given("labCol")?.or(x.dimnames().along(1).map(Value::from)),
            call.value("cexCol")?,
            call.value("xlab")?,
        ),
        (
            4,
            rows,
            right,
            call.given("labRow")?.or(x.dimnames().along(0).map(Value::from)),
            call.value("cexRow")?,
            call.value("ylab")?,
        ),
    ];
    for (side, ordering, margin, labels, size, title) in sides {
        let ticks = args![side, counting(ordering.order.len()), ordering.apply(call, labels)?];
        let style = args!["las" => 2, "line" => -0.5, "tick" => false, "cex.axis" => size];
        call.invoke("axis", [ticks, style].concat())?;
        if !title.is_null() {
            call.invoke("mtext", args![title, "side" => side, "line" => margin - 1.25])?;
        }
    }
    let strips = [call.given::<Value>("RowSideColors")?, call.given::<Value>("ColSideColors")?];
    for ((is_sideways, ordering), colours) in
        [(true, rows), (false, columns)].into_iter().zip(strips)
    {
        let margins =
            if is_sideways { vec![below, 0.0, 0.0, 0.0] } else { vec![0.0, 0.0, 0.0, right] };
        call.invoke("par", args!["mar" => margins])?;
        let style = args![
            "horiz" => is_sideways,
            "leaflab" => "none",
            if is_sideways { "yaxs" } else { "xaxs" } => "i",
        ];
        match &ordering.tree {
            Some(tree) => call.invoke("plot", [args![tree], style, bare.clone()].concat())?,
            None => call.invoke("plot.new", Vec::new())?,
        };
        let Some(colours) = colours else {
            call.invoke("plot.new", Vec::new())?;
            continue;
        };
        let strip = call
            .invoke(if is_sideways { "rbind" } else { "cbind" }, args![counting(colours.len())])?;
        let strip = args![strip, "col" => ordering.apply(call, Some(colours))?];
        call.invoke("image", [strip, bare.clone()].concat())?;
    }
    let main = call.value("main")?;
    call.invoke("title", args![main, "outer" => true, "cex.main" => 1.8]).map(drop)
}
