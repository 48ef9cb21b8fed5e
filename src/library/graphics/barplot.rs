//! Bar charts, and the pie and dot charts that show the same data.

use super::coordinates::{counting, numbers, recycled};
use super::draw::oriented;
use super::frame::{Margin, Side};
use super::labels::{labels_of, plain_labels};
use super::palettes::greys;
use super::pen::Pen;
use super::scatter::variables;
use crate::eval::{Builtin, Call};
use crate::plot::canvas::Lettering;
use crate::plot::geometry::Margins;
use crate::plot::label::Label;
use crate::plot::pretty::finite_range;
use crate::value::{Arg, Argument, Factor, Kind, Matrix, Result, Value, Vector};
use crate::{args, bail, error};
use std::f64::consts::TAU;

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("barplot(height, ...)").help("Draws bars, stacked or side by side, and gives their midpoints.").example("barplot(VADeaths, beside = TRUE, legend.text = TRUE)"),
    Builtin::new("barplot.default(height, width = 1, space = NULL, names.arg = NULL, legend.text = NULL, beside = FALSE, horiz = FALSE, density = NULL, angle = 45, col = NULL, border = par(\"fg\"), main = NULL, sub = NULL, xlab = NULL, ylab = NULL, xlim = NULL, ylim = NULL, xpd = TRUE, log = \"\", axes = TRUE, axisnames = TRUE, cex.axis = par(\"cex.axis\"), cex.names = par(\"cex.axis\"), inside = TRUE, plot = TRUE, axis.lty = 0, offset = 0, add = FALSE, ann = !add && par(\"ann\"), args.legend = NULL, ...)", barplot).unsupported(&["inside"]),
    Builtin::new("barplot.formula(formula, data, subset, na.action, horiz = FALSE, xlab = NULL, ylab = NULL, ...)", barplot_formula).lazy().transparent(),
    Builtin::new("pie(x, labels = names(x), edges = 200, radius = 0.8, clockwise = FALSE, init.angle = if (clockwise) 90 else 0, density = NULL, angle = 45, col = NULL, border = NULL, lty = NULL, main = NULL, ...)", pie)
        .invisible().help("Draws a pie chart.").example("pie(table(mtcars$cyl))"),
    Builtin::new("dotchart(x, labels = NULL, groups = NULL, gdata = NULL, offset = 1/8, ann = par(\"ann\"), xaxt = par(\"xaxt\"), frame.plot = TRUE, log = \"\", cex = par(\"cex\"), pt.cex = cex, pch = 21, gpch = 21, bg = par(\"bg\"), color = par(\"fg\"), gcolor = par(\"fg\"), lcolor = \"gray\", xlim = range(x[is.finite(x)]), main = NULL, xlab = NULL, ylab = NULL, ...)", dotchart)
        .invisible().help("Draws Cleveland's dot chart: a labelled line for each value.").example("dotchart(VADeaths)"),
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
    let own = Argument::from_list(&call.value("args.legend")?)?;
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
    arguments.extend(own.into_iter().map(|argument| Arg::new(argument.name, argument.value)));
    call.invoke("legend", arguments).map(drop)
}

fn barplot_formula(call: &mut Call) -> Result<Value> {
    let (model, further) = variables(call, "formula")?;
    let (Some(response), groups @ ([_] | [_, _])) = (model.response().cloned(), model.predictors())
    else {
        bail!("formula must specify one or two categorical variables");
    };
    if crate::value::group::Groups::of_rows(groups, model.rows())?
        .duplicated()
        .any(|repeated| repeated)
    {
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
    let (x_title, y_title) =
        (call.optional("xlab")?.unwrap_or(x_title), call.optional("ylab")?.unwrap_or(y_title));
    call.invoke(
        "barplot.default",
        [args![heights, "horiz" => is_horizontal, "xlab" => x_title, "ylab" => y_title], further]
            .concat(),
    )
}

fn pie(call: &mut Call) -> Result<Value> {
    let given = call.value("x")?;
    let sizes = numbers(&given)?;
    if !given.is_numeric() || !sizes.iter().all(|size| size.is_finite() && *size >= 0.0) {
        bail!("'x' values must be positive.");
    }
    let labels =
        labels_of(&call.optional("labels")?.unwrap_or_else(|| counting(sizes.len()).into()))?;
    let (radius, edges): (f64, f64) = (call.arg("radius")?, call.arg("edges")?);
    let turn = if call.arg("clockwise")? { -TAU } else { TAU } / sizes.iter().sum::<f64>();
    let pen = Pen::new(call)?.with("asp", 1).or(
        "col",
        Value::texts(["white", "lightblue", "mistyrose", "lightcyan", "lavender", "cornsilk"]),
    );
    pen.start([Some([-1.0, 1.0]); 2])?;
    let mut angle = call.arg::<f64>("init.angle")?.to_radians();
    for (i, size) in sizes.iter().enumerate() {
        let sweep = size * turn;
        let rim = |share: f64, scale: f64| {
            [(angle + share * sweep).cos(), (angle + share * sweep).sin()]
                .map(|unit| unit * radius * scale)
        };
        let steps = (edges.min(1e4) * sweep.abs() / TAU).max(1.0) as usize;
        pen.nth(i).polygons([(0..=steps)
            .map(|step| rim(step as f64 / steps as f64, 1.0))
            .chain([[0.0; 2]])
            .collect()])?;
        if let Some(label) =
            labels.get(i).filter(|label| label.as_ref().is_some_and(|label| *label != "".into()))
        {
            let ([x, y], plain) =
                (rim(0.5, 1.1), pen.plain().in_margins().with("cex", pen.given("cex").cloned()));
            plain.segments([[rim(0.5, 1.0), rim(0.5, 1.05)]])?;
            plain.with("adj", x < 0.0).text(&[x], &[y], std::slice::from_ref(label))?;
        }
        angle += sweep;
    }
    pen.annotate().map(|()| Value::Null)
}

fn dotchart(call: &mut Call) -> Result<Value> {
    let given = call.value("x")?;
    if !given.is_numeric() {
        bail!("'x' must be a numeric vector or matrix");
    }
    let values = numbers(&given)?;
    let own_labels =
        if given.matrix_shape().is_some() { given.dimnames().along(0) } else { given.names() };
    let labels = labels_of(&call.optional("labels")?.unwrap_or(own_labels.into()))?;
    let groups = match (call.optional::<Factor>("groups")?, given.matrix_shape()) {
        (None, Some((rows, columns))) => {
            let names = given.dimnames().along(1).unwrap_or_else(|| Vector::counting(columns));
            Some(Factor::new(
                (0..values.len()).map(|i| (i / rows) as i32 + 1).collect(),
                names,
                false,
            ))
        }
        (Some(groups), _) if groups.len() != values.len() => {
            bail!("'groups' must be as long as 'x'")
        }
        (groups, _) => groups,
    };
    // Groups go from the top, each under its heading, and within one the values go from the bottom.
    let (mut rows, mut headings, mut top) =
        (counting(values.len()), Vec::new(), values.len() as f64 + 1.0);
    if let Some(groups) = &groups {
        (rows, top) = (vec![f64::NAN; values.len()], 0.0);
        for members in groups.members().iter().rev() {
            members.iter().zip(1..).for_each(|(&i, row)| rows[i] = top + f64::from(row));
            top += members.len() as f64 + 2.0;
            headings.insert(0, top - 1.0);
        }
    }
    let group_labels = groups.map_or(Vec::new(), |groups| plain_labels(groups.levels()));

    let cex = call.given::<f64>("cex")?.unwrap_or(1.0);
    let pen = Pen::new(call)?
        .with("yaxs", "i")
        .or("pch", 21)
        .or("cex.axis", cex)
        .or("cex.lab", cex)
        .with("cex", call.given::<Value>("pt.cex")?.unwrap_or(cex.into()));
    let (lettering, line) =
        (pen.lettering(cex, 1.0, pen.colours("fg")?[0]), pen.view().geometry.frame().line);
    let widest = |labels: &[Option<Label>]| {
        labels
            .iter()
            .flatten()
            .map(|label| f64::from(label.size(lettering.font, 0.0).0))
            .fold(0.0, f64::max)
    };
    let indent = if headings.is_empty() { 0.0 } else { 72.0 * call.arg::<f64>("offset")? };
    let room = (widest(&labels) + indent).max(widest(&group_labels)) + 0.5 * line;
    let mut margins = pen.view().geometry.margins.in_points(line);
    margins[1] = margins[1].max(room + line * if pen.given("ylab").is_some() { 2.5 } else { 0.5 });
    let limits = [pen.range(0, &values)?, Some([0.0, top])];
    pen.start_with(limits, |geometry| geometry.margins = Margins::Points(margins))?;

    let edge = Side::Left.edge_of(pen.view().frame.plot);
    let write = |pen: &Pen, label: &Option<Label>, row: f64, indent: f64| {
        let margin =
            Margin { side: Side::Left, edge, line: (room - indent) / line, is_parallel: false };
        let (position, colour) = (pen.view().position(1, row), pen.colours("col")?[0]);
        label.iter().try_for_each(|label| {
            pen.margin_text(margin, position, label, Lettering { along: 0.0, colour, ..lettering })
        })
    };
    let (dots, group_dots) = (
        pen.with("col", call.given::<Value>("color")?),
        pen.with("col", call.given::<Value>("gcolor")?),
    );
    pen.plain().with("lty", "dotted").with("col", call.value("lcolor")?).rules(1, &rows)?;
    labels
        .iter()
        .cycle()
        .zip(&rows)
        .enumerate()
        .try_for_each(|(i, (label, &row))| write(&dots.nth(i), label, row, indent))?;
    group_labels
        .iter()
        .zip(&headings)
        .enumerate()
        .try_for_each(|(i, (label, &row))| write(&group_dots.nth(i), label, row, 0.0))?;
    dots.points(&values, &rows)?;
    group_dots
        .with("pch", call.value("gpch")?)
        .points(&numbers(&call.value("gdata")?)?, &headings)?;
    pen.usual_axis(Side::Bottom)?;
    pen.without(&["ylab"]).enclose()?;
    pen.without(&["main", "sub", "xlab"])
        .with("line", (room / line + 0.5).max(3.0))
        .annotate()
        .map(|()| Value::Null)
}
