//! Pie charts and dot charts.

use super::coordinates::{counting, numbers};
use super::frame::{Margin, Side};
use super::labels::{labels_of, plain_labels};
use super::pen::Pen;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::plot::canvas::Lettering;
use crate::plot::geometry::Margins;
use crate::plot::label::Label;
use crate::value::{Factor, Result, Value, Vector};
use std::f64::consts::TAU;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "pie(x, labels = names(x), edges = 200, radius = 0.8, clockwise = FALSE, \
         init.angle = if (clockwise) 90 else 0, density = NULL, angle = 45, col = NULL, \
         border = NULL, lty = NULL, main = NULL, ...)",
        pie,
    )
    .invisible()
    .inert(&["labels"])
    .help("Draws a pie chart.")
    .example("pie(table(mtcars$cyl))"),
    Builtin::new(
        "dotchart(x, labels = NULL, groups = NULL, gdata = NULL, offset = 1/8, \
         ann = par(\"ann\"), xaxt = par(\"xaxt\"), frame.plot = TRUE, log = \"\", \
         cex = par(\"cex\"), pt.cex = cex, pch = 21, gpch = 21, bg = par(\"bg\"), \
         color = par(\"fg\"), gcolor = par(\"fg\"), lcolor = \"gray\", \
         xlim = range(x[is.finite(x)]), main = NULL, xlab = NULL, ylab = NULL, ...)",
        dotchart,
    )
    .invisible()
    .help("Draws Cleveland's dot chart: a labelled line for each value.")
    .example("dotchart(VADeaths)"),
];

fn pie(call: &mut Call) -> Result<Value> {
    let given = call.value("x")?;
    let sizes = numbers(&given)?;
    if !given.is_numeric() || !sizes.iter().all(|size| size.is_finite() && *size >= 0.0) {
        bail!("'x' values must be positive.");
    }
    let labels =
        labels_of(&call.optional("labels")?.unwrap_or_else(|| counting(sizes.len()).into()))?;
    let (radius, edges): (f64, f64) = (call.arg("radius")?, call.arg("edges")?);
    let turn = if call.arg("clockwise")? { -TAU } else { TAU };
    let total = sizes.iter().sum::<f64>();
    let pen = Pen::new(call)?.with("asp", 1).or(
        "col",
        Value::texts(["white", "lightblue", "mistyrose", "lightcyan", "lavender", "cornsilk"]),
    );
    pen.start([Some([-1.0, 1.0]); 2])?;
    let mut angle = call.arg::<f64>("init.angle")?.to_radians();
    for (i, size) in sizes.iter().enumerate() {
        let sweep = size / total * turn;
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
            let [x, y] = rim(0.5, 1.1);
            let plain = pen.plain().in_margins().with("cex", pen.given("cex").cloned());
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
    let mut rows = counting(values.len());
    let mut headings = Vec::new();
    let mut top = values.len() as f64 + 1.0;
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
    let lettering = pen.lettering(cex, 1.0, pen.colours("fg")?[0]);
    let line = pen.view().geometry.frame().line;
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
    let dots = pen.with("col", call.given::<Value>("color")?);
    let group_dots = pen.with("col", call.given::<Value>("gcolor")?);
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
