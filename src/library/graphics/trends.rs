//! Plots of a trend: smooth curves through points, and mean responses by two factors.

use super::coordinates::{Coordinates, counting, numbers};
use super::frame::Side;
use super::labels::plain_labels;
use super::pen::{Pen, nth};
use super::ranges::extended;
use crate::args;
use crate::eval::{Builtin, Call, component};
use crate::plot::pretty::finite_range;
use crate::print::text::widest;
use crate::stats::lowess::Lowess;
use crate::value::order::{Direction, order};
use crate::value::{Arg, Factor, Matrix, Result, Text, Value, Vector, as_args};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "panel.smooth(x, y, col = par(\"col\"), bg = NA, pch = par(\"pch\"), cex = 1, \
         col.smooth = 2, span = 2/3, iter = 3, ...)",
        panel_smooth,
    )
    .invisible()
    .help("Adds points and a lowess curve through them.")
    .example("pairs(trees, panel = panel.smooth)"),
    Builtin::new(
        "scatter.smooth(x, y = NULL, span = 2/3, degree = 1, family = c(\"symmetric\", \
         \"gaussian\"), xlab = NULL, ylab = NULL, ylim = range(y, pred$y, na.rm = TRUE), \
         evaluation = 50, ..., lpars = list())",
        scatter_smooth,
    )
    .invisible()
    .help("Plots points with a loess curve through them.")
    .example("scatter.smooth(cars$speed, cars$dist)"),
    Builtin::new(
        "interaction.plot(x.factor, trace.factor, response, fun = mean, type = c(\"l\", \"p\", \
         \"b\", \"o\", \"c\"), legend = TRUE, trace.label = deparse1(substitute(trace.factor)), \
         fixed = FALSE, xlab = deparse1(substitute(x.factor)), ylab = ylabel, \
         ylim = range(cells, na.rm = TRUE), lty = nc:1, col = 1, pch = c(1L:9, 0, letters), \
         xpd = NULL, leg.bg = par(\"bg\"), leg.bty = \"n\", xtick = FALSE, \
         xaxt = par(\"xaxt\"), axes = TRUE, ...)",
        interaction,
    )
    .invisible()
    .inert(&["trace.label", "fixed", "leg.bg", "leg.bty"])
    .help("Plots mean responses over one factor, with a line for each level of another.")
    .example("with(ToothGrowth, interaction.plot(dose, supp, len))"),
];

impl Pen {
    /// The lowess curve of some points.
    pub fn smooth(&self, x: &[f64], y: &[f64], lowess: Lowess) -> Result<()> {
        let (x, y) = lowess.smooth(x, y)?;
        self.lines(&x, &y)
    }
}

fn panel_smooth(call: &mut Call) -> Result<Value> {
    let (Coordinates { x, y, .. }, pen) = (Coordinates::of(call)?, Pen::new(call)?);
    let lowess = Lowess { span: call.arg("span")?, iterations: call.arg("iter")?, delta: None };
    pen.points(&x, &y)?;
    pen.with("col", call.value("col.smooth")?).smooth(&x, &y, lowess).map(|()| Value::Null)
}

fn scatter_smooth(call: &mut Call) -> Result<Value> {
    let points = Coordinates::of(call)?;
    let mut arguments = args![points.x.clone(), points.y.clone()];
    for name in ["span", "degree", "family", "evaluation"] {
        arguments.extend(call.given::<Value>(name)?.map(|value| Arg::named(name, value)));
    }
    let curve = call.invoke("loess.smooth", arguments)?;
    let reach =
        finite_range(points.y.iter().chain(&component::<Vector<f64>>(&curve, "y")?).copied());
    let pen = Pen::new(call)?
        .or("ylim", reach.map(Vec::from))
        .or("xlab", points.titles[0].as_str())
        .or("ylab", points.titles[1].as_str());
    pen.plot(&points.x, &points.y)?;
    let styles = as_args(&call.value("lpars")?)?;
    call.invoke("lines", [args![curve], styles].concat())
}

fn interaction(call: &mut Call) -> Result<Value> {
    let (steps, traces): (Factor, Factor) = (call.arg("x.factor")?, call.arg("trace.factor")?);
    let arguments = args![
        call.value("response")?,
        Value::list([steps.clone().into(), traces.clone().into()]),
        call.function("fun")?
    ];
    let cells = Matrix::of(&call.invoke("tapply", arguments)?)?;
    let (rows, count) = cells.view().shape();
    // Ordered levels that are numbers keep their spacing.
    let spaced = numbers(&steps.levels().clone().into())?;
    let x = if steps.is_ordered() && spaced.iter().all(|x| x.is_finite()) {
        spaced.to_vec()
    } else {
        counting(rows)
    };
    let has_legend: bool = call.arg("legend")?;
    let letters = widest(traces.levels().iter().map(Text::as_str)) as f64;
    let spare =
        [0.2 / rows as f64, if has_legend { 0.2 + 0.02 * letters } else { 0.2 / rows as f64 }];

    let pen = Pen::new(call)?
        .with("type", call.choice("type")?)
        .or("col", 1)
        .or("lty", (1..=count as i32).rev().collect::<Value>())
        .for_series("l");
    let pen = pen
        .or("xlab", call.title("x.factor"))
        .or("ylab", format!("{} of  {}", call.title("fun"), call.title("response")));
    pen.start([
        finite_range(x.iter().copied()).map(|range| extended(range, spare)),
        pen.range(1, cells.elements())?,
    ])?;
    cells.each_column().enumerate().try_for_each(|(i, means)| pen.nth(i).data(&x, means))?;
    pen.with("tick", call.value("xtick")?).labelled_axis(
        Side::Bottom,
        &x,
        Some(&plain_labels(steps.levels())),
    )?;
    pen.usual_axis(Side::Left)?;
    pen.enclose()?;
    if !has_legend {
        return Ok(Value::Null);
    }
    // The key lists the traces in the order in which they end.
    let ends: Value = cells.each_column().map(|means| means[rows - 1]).collect();
    let listed = if call.arg("fixed")? {
        (0..count).collect()
    } else {
        order(&ends, Direction { decreasing: true, ..Direction::default() })?
    };
    let mut key = args![
        "topright",
        "inset" => vec![0.0, 0.04],
        "bty" => call.value("leg.bty")?,
        "bg" => call.value("leg.bg")?,
        "legend" => Value::from(traces.levels().clone()).gather(&listed.clone().into()),
        "title" => call.given("trace.label")?.unwrap_or(Value::from(call.title("trace.factor"))),
    ];
    let kind = pen.letter("type");
    for (style, is_shown) in [
        ("col", true),
        ("lty", kind != Some('p')),
        ("lwd", kind != Some('p')),
        ("pch", !matches!(kind, Some('l' | 'c'))),
    ] {
        let values = listed.iter().map(|&i| Arg::positional(nth(&pen.setting(style), i))).collect();
        key.extend(
            is_shown
                .then(|| call.invoke("c", values))
                .transpose()?
                .map(|values| Arg::named(style, values)),
        );
    }
    call.invoke("legend", key).map(|_| Value::Null)
}
