//! Plots of factors and tables: spikes and spine plots.

use super::coordinates::{counting, numbers};
use super::curves::forward;
use super::frame::Side;
use super::labels::{plain_labels, tick_labels};
use super::palettes::greys;
use super::pen::Pen;
use crate::eval::{Builtin, Call, component};
use crate::value::{Arg, Factor, Result, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("plot.factor(x, y, legend.text = NULL, ...)", plot_factor)
        .invisible()
        .inert(&["legend.text"]),
    Builtin::new(
        "plot.table(x, type = \"h\", ylim = c(0, max(x)), lwd = 2, xlab = NULL, ylab = NULL, \
         frame.plot = is.num, ...)",
        plot_table,
    )
    .invisible()
    .inert(&["type", "ylim", "lwd", "frame.plot"]),
    Builtin::new("lines.table(x, y = NULL, type = \"h\", lwd = 2, ...)", add_table)
        .invisible()
        .unsupported(&["y"]),
    Builtin::new("points.table(x, y = NULL, type = \"h\", lwd = 2, ...)", add_table)
        .invisible()
        .unsupported(&["y"]),
    Builtin::new(
        "spineplot(x, y, breaks = NULL, off = NULL, col = NULL, main = \"\", xlab = NULL, \
         ylab = NULL, ...)",
        spineplot,
    )
    .dispatching()
    .invisible()
    .inert(&["breaks", "off"])
    .help("Draws the shares of a factor y within the levels or bins of x.")
    .example("spineplot(iris$Sepal.Length, iris$Species)"),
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
pub fn divided([from, to]: [f64; 2], sizes: &[f64], gap: f64) -> Vec<[f64; 2]> {
    let (total, gap) = (sizes.iter().sum::<f64>(), gap.copysign(to - from));
    let room = to - from - gap * (sizes.len().max(1) - 1) as f64;
    let cut = |start: &mut f64, size: &f64| {
        let length = if total > 0.0 { room * size / total } else { 0.0 };
        *start += length + gap;
        Some([*start - gap - length, *start - gap])
    };
    sizes.iter().scan(from, cut).collect()
}

pub fn middles(spans: &[[f64; 2]]) -> Vec<f64> {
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
