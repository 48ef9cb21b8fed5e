//! Building a plot by hand: its window, axes, titles and box, and measuring what goes in it.

use super::coordinates::numbers;
use super::frame::{Margin, Side};
use super::labels::labels_of;
use super::pen::{Pen, nth};
use crate::eval::{Builtin, Call};
use crate::plot::canvas::{Canvas, Lettering};
use crate::plot::display::Paint;
use crate::plot::geometry::{POINTS_PER_INCH, extent};
use crate::value::{Kind, Result, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("plot.new()", new_plot)
        .invisible()
        .help("Begins an empty plot.")
        .example("plot.new()"),
    Builtin::new("frame()", new_plot).invisible().help("The same as plot.new.").example("frame()"),
    Builtin::new("plot.window(xlim, ylim, log = \"\", asp = NA, ...)", window)
        .invisible()
        .help("Sets the ranges that the plot shows.")
        .example("plot.new(); plot.window(c(0, 10), c(0, 1))"),
    Builtin::new(
        "axis(side, at = NULL, labels = TRUE, tick = TRUE, line = NA, pos = NA, outer = FALSE, \
         font = NA, lty = \"solid\", lwd = 1, lwd.ticks = lwd, col = NULL, col.ticks = NULL, \
         hadj = NA, padj = NA, gap.axis = NA, ...)",
        axis,
    )
    .invisible()
    .help("Adds an axis below (side 1), left (2), above (3) or right (4).")
    .example("plot(1:3, xaxt = \"n\"); axis(1, 1:3, c(\"a\", \"b\", \"c\"))"),
    Builtin::new("axTicks(side, axp = NULL, usr = NULL, log = NULL, nintLog = NULL)", ticks)
        .help("Where an axis has its ticks.")
        .example("plot(cars); axTicks(1)"),
    Builtin::new(
        "title(main = NULL, sub = NULL, xlab = NULL, ylab = NULL, line = NA, outer = FALSE, \
         ...)",
        |call| Pen::new(call)?.titles().map(|()| Value::Null),
    )
    .invisible()
    .help("Adds titles to the plot and its axes.")
    .example("plot(1:3); title(expression(hat(beta)[1]))"),
    Builtin::new(
        "mtext(text, side = 3, line = 0, outer = FALSE, at = NA, adj = NA, padj = NA, cex = NA, \
         col = NA, font = NA, ...)",
        mtext,
    )
    .invisible()
    .help("Writes in a margin.")
    .example("plot(1:3); mtext(\"a note\", side = 4)"),
    Builtin::new("box(which = \"plot\", lty = \"solid\", ...)", outline)
        .invisible()
        .help("Draws the border of the plot.")
        .example("plot(1:3, axes = FALSE); box()"),
    Builtin::new(
        "strwidth(s, units = \"user\", cex = NULL, font = NULL, vfont = NULL, ...)",
        |call| measure(call, 0),
    )
    .help("The width of labels in a plot.")
    .example("strwidth(\"label\", \"inches\")"),
    Builtin::new(
        "strheight(s, units = \"user\", cex = NULL, font = NULL, vfont = NULL, ...)",
        |call| measure(call, 1),
    )
    .help("The height of labels in a plot.")
    .example("strheight(\"label\", \"inches\")"),
    Builtin::new("grconvertX(x, from = \"user\", to = \"user\")", |call| convert(call, 0))
        .help(
            "Converts x between the user's units, inches, and fractions of the plot, \
             figure or page.",
        )
        .example("plot(1:3); grconvertX(0.5, \"npc\")"),
    Builtin::new("grconvertY(y, from = \"user\", to = \"user\")", |call| convert(call, 1))
        .help("Like grconvertX, for y.")
        .example("plot(1:3); grconvertY(0.5, \"npc\")"),
    Builtin::new("as.graphicsAnnot(x)", |call| match call.value("x")? {
        object if object.is_object() && object.as_language().is_none() => {
            call.invoke("as.character", args![object])
        }
        plain => Ok(plain),
    })
    .help("A label as the plotting functions take it: text, a number or an expression.")
    .example("as.graphicsAnnot(factor(\"a\"))"),
];

fn new_plot(call: &mut Call) -> Result<Value> {
    Pen::new(call)?.next_panel().map(|()| Value::Null)
}

fn window(call: &mut Call) -> Result<Value> {
    let pen = Pen::new(call)?;
    pen.window(pen.limits([None, None])?).map(|()| Value::Null)
}

fn axis(call: &mut Call) -> Result<Value> {
    let (pen, side) = (Pen::new(call)?, Side::numbered(call.arg("side")?)?);
    let (given, labels) = (call.optional::<Value>("at")?, call.value("labels")?);
    let mut at = match &given {
        Some(at) => numbers(at)?.into_vec(),
        None => pen.ticks(side.direction())?,
    };
    let labels = match labels.kind() {
        Kind::Null => None,
        Kind::Logical => (!labels.is_true()).then(Vec::new),
        _ if given.is_none() => bail!("'labels' is supplied and not 'at'"),
        _ => match labels_of(&labels)? {
            labels if labels.len() == at.len() => Some(labels),
            labels => bail!("'at' and 'labels' lengths differ, {} != {}", at.len(), labels.len()),
        },
    };
    pen.axis(side, &at, labels.as_deref())?;
    at.sort_by(f64::total_cmp);
    Ok(at.into())
}

fn ticks(call: &mut Call) -> Result<Value> {
    let direction = Side::numbered(call.arg("side")?)?.direction();
    let mut scale = Pen::new(call)?.view().scales[direction];
    scale.log = call.optional("log")?.unwrap_or(scale.log);
    if let Some(&[first, last, intervals]) = call.optional::<Vector<f64>>("axp")?.as_deref() {
        scale.ticks = [first, last, intervals];
    }
    if let Some(&[from, to]) = call.optional::<Vector<f64>>("usr")?.as_deref() {
        scale.edges = [from, to];
    }
    Ok(scale
        .tick_values(call.optional::<f64>("nintLog")?.map_or(5, |count| count.min(1e3) as usize))
        .into())
}

fn mtext(call: &mut Call) -> Result<Value> {
    let labels = labels_of(&call.value("text")?)?;
    if labels.is_empty() {
        bail!("zero-length 'text' specified");
    }
    let pen = Pen::new(call)?
        .or("adj", Value::NA)
        .with("side", call.value("side")?)
        .with("at", call.value("at")?);
    let varying = ["side", "line", "at", "adj", "padj", "cex", "col", "font"];
    for i in 0..varying.iter().map(|name| pen.setting(name).len()).fold(labels.len(), usize::max) {
        let Some(label) = &labels[i % labels.len()] else { continue };
        let number =
            |name| nth(&pen.setting(name), i).first::<f64>().filter(|number| number.is_finite());
        let (side, region) = (Side::numbered(number("side").unwrap_or(0.0))?, pen.inside_margins());
        let margin = Margin {
            side,
            edge: side.edge_of(region),
            line: number("line").unwrap_or(0.0),
            is_parallel: pen.is_parallel(side),
        };
        let colour = if pen.setting("col").any_missing() { pen.plain() } else { pen.nth(i) }
            .colours("col")?[0];
        // Unlike other text, this is not scaled with the panels.
        let cex = number("cex").unwrap_or(1.0) / pen.view().geometry.cex;
        let usual = margin.align(pen.lettering(cex, number("font").unwrap_or(1.0), colour));
        let lettering = Lettering {
            along: number("adj").unwrap_or(usual.along),
            up: number("padj").or(usual.up),
            ..usual
        };
        let [from, to] = region[side.direction()];
        let position = match number("at") {
            Some(at) if pen.setting("outer").is_true() => from + at * (to - from),
            Some(at) => pen.view().position(side.direction(), at),
            None => from + (to - from) * if margin.is_parallel { lettering.along } else { 0.5 },
        };
        pen.margin_text(margin, position, label, lettering)?;
    }
    Ok(Value::Null)
}

fn outline(call: &mut Call) -> Result<Value> {
    let pen = Pen::new(call)?.or("lty", "solid").with("xpd", Value::NA);
    let frame = pen.view().frame;
    let region = match call.choice_among("which", &["plot", "figure", "inner", "outer"])? {
        "plot" => return pen.outline().map(|()| Value::Null),
        "figure" => frame.figure,
        "inner" => frame.inner,
        _ => frame.page,
    };
    let stroke = pen.strokes("col")?.at(0);
    pen.canvas()?.rectangle(region, Paint { stroke, fill: None });
    Ok(Value::Null)
}

fn measure(call: &mut Call, direction: usize) -> Result<Value> {
    let pen = Pen::new(call)?;
    let per_point = match call.choice_among("units", &["user", "figure", "inches"])? {
        "user" => pen.canvas()?.units_per_point()[direction],
        "figure" => 1.0 / extent(pen.view().frame.figure)[direction],
        _ => 1.0 / POINTS_PER_INCH,
    };
    let Lettering { font, spacing, .. } = pen.lettering(
        pen.number("cex").unwrap_or(1.0),
        pen.number("font").unwrap_or(1.0),
        pen.colours("fg")?[0],
    );
    let sizes = labels_of(&call.value("s")?)?
        .into_iter()
        .map(|label| label.map_or((0.0, 0.0), |label| label.size(font, spacing)));
    Ok(sizes.map(|(width, height)| f64::from([width, height][direction]) * per_point).collect())
}

fn convert(call: &mut Call, direction: usize) -> Result<Value> {
    const UNITS: &[&str] = &["user", "inches", "device", "ndc", "nic", "nfc", "npc", "lines"];
    let (from, to) = (call.choice_among("from", UNITS)?, call.choice_among("to", UNITS)?);
    let (values, pen) = (numbers(&call.value(["x", "y"][direction])?)?, Pen::new(call)?);
    let canvas = pen.view();
    // Where 0 and 1 lie on the page. The user's units may be logarithmic, so they have no such
    // span.
    let span = |Canvas { frame, .. }: &Canvas, unit| match unit {
        "user" => None,
        "inches" => Some([0.0, POINTS_PER_INCH]),
        "device" => Some(pen.device.output.borrow().unit_span(direction, frame.page[1][1])),
        "lines" => Some([0.0, frame.line]),
        "ndc" => Some(frame.page[direction]),
        "nic" => Some(frame.inner[direction]),
        "nfc" => Some(frame.figure[direction]),
        _ => Some(frame.plot[direction]),
    };
    let position = |value: f64| {
        span(&canvas, from).map_or_else(
            || canvas.position(direction, value),
            |[zero, one]| zero + value * (one - zero),
        )
    };
    let value = |position: f64| {
        span(&canvas, to).map_or_else(
            || canvas.value_at(direction, position),
            |[zero, one]| (position - zero) / (one - zero),
        )
    };
    Ok(values.iter().map(|&given| value(position(given))).collect())
}
