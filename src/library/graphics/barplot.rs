//! Bar charts.

use super::coordinates::{numbers, recycled};
use super::draw::oriented;
use super::frame::Side;
use super::labels::labels_of;
use super::palettes::greys;
use super::pen::Pen;
use super::scatter::variables;
use crate::eval::{Builtin, Call};
use crate::plot::pretty::finite_range;
use crate::value::group::Groups;
use crate::value::{Arg, Kind, Matrix, Result, Value, Vector, as_args};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("barplot(height, ...)")
        .help("Draws bars, stacked or side by side, and gives their midpoints.")
        .example("barplot(VADeaths, beside = TRUE, legend.text = TRUE)"),
    Builtin::new(
        "barplot.default(height, width = 1, space = NULL, names.arg = NULL, legend.text = NULL, \
         beside = FALSE, horiz = FALSE, density = NULL, angle = 45, col = NULL, \
         border = par(\"fg\"), main = NULL, sub = NULL, xlab = NULL, ylab = NULL, xlim = NULL, \
         ylim = NULL, xpd = TRUE, log = \"\", axes = TRUE, axisnames = TRUE, \
         cex.axis = par(\"cex.axis\"), cex.names = par(\"cex.axis\"), inside = TRUE, \
         plot = TRUE, axis.lty = 0, offset = 0, add = FALSE, ann = !add && par(\"ann\"), \
         args.legend = NULL, ...)",
        barplot,
    )
    .inert(&[
        "...",
        "inside",
        "names.arg",
        "legend.text",
        "beside",
        "horiz",
        "density",
        "angle",
        "col",
        "border",
        "main",
        "sub",
        "xlab",
        "ylab",
        "xlim",
        "ylim",
        "xpd",
        "log",
        "axes",
        "axisnames",
        "cex.axis",
        "cex.names",
        "axis.lty",
        "add",
        "ann",
        "args.legend",
    ]),
    Builtin::new(
        "barplot.formula(formula, data, subset, na.action, horiz = FALSE, xlab = NULL, \
         ylab = NULL, ...)",
        barplot_formula,
    )
    .lazy()
    .transparent(),
];

/// The middle of each bar, given the space before each as a share of the mean width.
fn midpoints(widths: &[f64], spaces: &[f64]) -> Vec<f64> {
    let mean = widths.iter().sum::<f64>() / widths.len() as f64;
    let place = |end: &mut f64, (width, space): (&f64, &f64)| {
        *end += space * mean + width;
        Some(*end - width / 2.0)
    };
    widths.iter().zip(spaces.iter().cycle()).scan(0.0, place).collect()
}

fn barplot(call: &mut Call) -> Result<Value> {
    let given = call.value("height")?;
    if !given.is_number_like() || given.is_empty() || given.dim().is_some_and(|dim| dim.len() > 2) {
        let advice = if given.kind() == Kind::List {
            "as.matrix() makes one of a data frame"
        } else {
            "to count categories, use barplot(table(x))"
        };
        return Err(error!("'height' must be a vector or a matrix")
            .hint(format!("it holds the numbers to draw; {advice}")));
    }
    let (heights, is_vector) = (numbers(&given)?, given.matrix_shape().is_none());
    let (rows, columns) = given.matrix_shape().unwrap_or((heights.len(), 1));
    let is_beside = is_vector || call.arg("beside")?;
    let (count, stacked) = if is_beside { (heights.len(), 1) } else { (columns, rows) };
    let grouped = |within: f64, between: f64| {
        (0..rows).map(|row| if row == 0 { between } else { within }).collect()
    };
    let spaces: Vec<f64> = match call.optional::<Vector<f64>>("space")?.as_deref() {
        Some(&[within, between]) if is_beside && !is_vector => grouped(within, between),
        None if is_beside && !is_vector => grouped(0.0, 1.0),
        None | Some([]) => vec![0.2],
        Some(spaces) => spaces.to_vec(),
    };
    let widths = recycled(&call.arg::<Vector<f64>>("width")?, count);
    let feet = recycled(&call.arg::<Vector<f64>>("offset")?, count);
    if widths.is_empty() || feet.is_empty() {
        bail!("'width' and 'offset' must not be empty");
    }
    let middles = midpoints(&widths, &spaces);
    let result = if is_beside {
        Value::from(middles.clone()).with_dim(&[rows, columns])
    } else {
        middles.clone().into()
    };
    if !call.arg::<bool>("plot")? {
        return Ok(result);
    }

    let along = usize::from(call.arg::<bool>("horiz")?);
    let pen = Pen::new(call)?.or("xpd", true).or(["yaxs", "xaxs"][along], "i");
    let pen = pen
        .or("border", pen.setting("fg"))
        .or("col", if is_vector { "grey".into() } else { greys(rows) });
    let is_log = pen.logs()?[1 - along];
    if is_log && heights.iter().any(|&height| height <= 0.0) {
        bail!("log scale error: at least one 'height + offset' value <= 0");
    }
    let floor =
        match pen.get::<Vector<f64>>(["ylim", "xlim"][along])?.and_then(|limits| limits.at(0)) {
            _ if !is_log => 0.0,
            limit => limit.unwrap_or(0.9 * heights.iter().copied().fold(f64::INFINITY, f64::min)),
        };
    let mut bars = Vec::new();
    for (i, stack) in heights.chunks(stacked).enumerate() {
        let (sides, mut top) = ([-0.5, 0.5].map(|half| middles[i] + half * widths[i]), feet[i]);
        for (layer, height) in stack.iter().enumerate() {
            bars.push([sides, [if layer == 0 { top + floor } else { top }, top + height]]);
            top += height;
        }
    }
    let is_added: bool = call.arg("add")?;
    if !is_added {
        // A sliver below the feet keeps the bars off the plot's edge.
        let sliver = |(i, bar): (usize, &[[f64; 2]; 2])| {
            feet[i / stacked] - 0.01 * (bar[1][1] - feet[i / stacked])
        };
        let slivers = bars.iter().enumerate().filter(|_| !is_log).map(sliver);
        let reach = finite_range(bars.iter().flat_map(|bar| bar[1]).chain(slivers));
        pen.start(oriented(along, [finite_range(bars.iter().flat_map(|bar| bar[0])), reach]))?;
    }
    let bars: Vec<_> = bars.into_iter().map(|bar| oriented(along, bar)).collect();
    bars.chunks(if is_beside { count } else { stacked })
        .try_for_each(|bars| pen.rectangles(bars.iter().copied()))?;

    let own_names = if is_vector { given.names() } else { given.dimnames().along(1) };
    let names =
        if call.supplied("names.arg") { call.value("names.arg")? } else { own_names.into() };
    if !names.is_null() && call.arg("axisnames")? {
        let labels = labels_of(&names)?;
        let at = match labels.len() {
            length if length == count => middles,
            length if length == columns => {
                middles.chunks(rows).map(|group| group.iter().sum::<f64>() / rows as f64).collect()
            }
            _ => bail!("incorrect number of names"),
        };
        let names_pen = pen
            .plain()
            .with("lty", call.value("axis.lty")?)
            .with("cex.axis", call.given::<Value>("cex.names")?);
        names_pen.axis(Side::of(along), &at, Some(&labels))?;
    }
    key(call, &pen, &given, is_beside == (along == 1))?;
    pen.usual_axis(Side::of(1 - along))?;
    pen.or("ann", !is_added && pen.is_on("ann")).annotate()?;
    call.invisibly(result)
}

/// The legend of a bar chart. It lists the bars as they lie, so it is reversed if they go upwards.
fn key(call: &mut Call, pen: &Pen, heights: &Value, is_reversed: bool) -> Result<()> {
    let labels = match call.value("legend.text")? {
        wanted if wanted.kind() == Kind::Logical => {
            heights.dimnames().along(0).filter(|_| wanted.is_true()).into()
        }
        labels => labels,
    };
    if labels.is_empty() {
        return Ok(());
    }
    let count = labels.len();
    let in_order = |value: &Value| {
        value.gather(
            &(0..count)
                .map(|i| (if is_reversed { count - 1 - i } else { i }) % value.len())
                .collect::<Vec<_>>()
                .into(),
        )
    };
    let own = as_args(&call.value("args.legend")?)?;
    let is_placed = own.iter().any(|argument| argument.name.is_some_and(|name| name.name() == "x"));
    let mut arguments = args!["legend" => in_order(&labels)];
    if !is_placed {
        arguments.extend(args!["x" => "topright", "inset" => 0.02]);
    }
    for (name, style) in [("fill", "col"), ("density", "density"), ("angle", "angle")] {
        arguments.extend(
            pen.given(style)
                .filter(|value| !value.is_empty())
                .map(|value| Arg::named(name, in_order(value))),
        );
    }
    arguments.retain(|arg| own.iter().all(|argument| argument.name != arg.name));
    arguments.extend(own);
    call.invoke("legend", arguments).map(drop)
}

fn barplot_formula(call: &mut Call) -> Result<Value> {
    let (model, further) = variables(call, "formula")?;
    let (Some(response), groups @ ([_] | [_, _])) = (model.response().cloned(), model.predictors())
    else {
        bail!("formula must specify one or two categorical variables");
    };
    if Groups::of_rows(groups, model.rows())?.duplicated().any(|repeated| repeated) {
        bail!("duplicated categorical values - try using another formula or subset");
    }
    let (names, is_matrix) = (model.frame.names(), response.matrix_shape().is_some());
    let heights = if is_matrix {
        let labelled = Matrix::of(&response)?
            .labelled(Some(call.as_texts(&groups[0])?), response.dimnames().along(1));
        call.invoke("t", args![labelled])?
    } else {
        call.invoke("tapply", args![response, Value::list(groups.to_vec()), "sum"])?
    };
    let is_horizontal: bool = call.arg("horiz")?;
    let [x_title, y_title] =
        oriented(is_horizontal.into(), [names[groups.len()].clone(), names[0].clone()])
            .map(Value::from);
    let x_title = call.optional("xlab")?.unwrap_or(x_title);
    let y_title = call.optional("ylab")?.unwrap_or(y_title);
    call.invoke(
        "barplot.default",
        [args![heights, "horiz" => is_horizontal, "xlab" => x_title, "ylab" => y_title], further]
            .concat(),
    )
}
