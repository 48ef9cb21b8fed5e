//! The plots of the package MASS, each a variation on one of R's own.

use crate::eval::{Builtin, Call};
use crate::library::graphics::coordinates::{Coordinates, counting};
use crate::library::graphics::frame::Side;
use crate::library::graphics::labels::plain_labels;
use crate::library::graphics::pen::Pen;
use crate::library::graphics::ranges::extended;
use crate::stats::missing::present;
use crate::stats::quantile::extremes;
use crate::value::{Matrix, Result, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "truehist(data, nbins = \"Scott\", h, x0 = -h/1000, breaks, prob = TRUE, xlim, ymax, \
         col = \"cyan\", xlab = deparse(substitute(data)), bty = \"n\", ...)",
        true_histogram,
    )
    .invisible()
    .inert(&["nbins", "x0"])
    .help("A histogram whose area is 1 (from MASS).")
    .example("truehist(precip)"),
    Builtin::new("eqscplot(x, y = NULL, ratio = 1, tol = 0.04, uin, ...)", equal_scales)
        .invisible()
        .unsupported(&["uin"])
        .help("A plot with the same scale on both axes (from MASS).")
        .example("eqscplot(cars$speed, cars$dist)"),
    Builtin::new("parcoord(x, col = 1, lty = 1, var.label = FALSE, ...)", parallel_coordinates)
        .invisible()
        .unsupported(&["var.label"])
        .help("Draws each row as a line across the variables (from MASS).")
        .example("parcoord(iris[1:4])"),
];

fn true_histogram(call: &mut Call) -> Result<Value> {
    let x = present(&call.arg::<Vector<f64>>("data")?);
    let breaks = match (call.optional("breaks")?, call.optional::<f64>("h")?) {
        (Some(breaks), _) => breaks,
        (None, Some(width)) => {
            let ((low, high), origin) = (extremes(&x), call.arg::<f64>("x0")?);
            let first = origin + width * ((low - origin) / width).floor();
            call.invoke("seq", args![first, high + width, "by" => width])?
        }
        (None, None) => call.value("nbins")?,
    };
    let title = call.given("xlab")?.unwrap_or(Value::from(call.title("data")));
    let mut arguments = args![
        x, "breaks" => breaks, "right" => false, "freq" => !call.arg::<bool>("prob")?,
        "col" => call.value("col")?, "xlab" => title
    ];
    for name in ["main", "ylab"] {
        if call.dot::<Value>(name)?.is_none() {
            arguments.extend(args![name => ""]);
        }
    }
    if let Some(limits) = call.optional::<Value>("xlim")? {
        arguments.extend(args!["xlim" => limits]);
    }
    if let Some(top) = call.optional::<f64>("ymax")? {
        arguments.extend(args!["ylim" => vec![0.0, top]]);
    }
    if let Some(outline) = call.given::<Value>("bty")? {
        arguments.extend(args!["frame.plot" => true, "bty" => outline]);
    }
    arguments.extend(call.dots()?);
    call.invoke("hist", arguments).map(|_| Value::Null)
}

fn equal_scales(call: &mut Call) -> Result<Value> {
    let points = Coordinates::of(call)?;
    let pen = Pen::new(call)?.with("asp", call.value("ratio")?).or("xaxs", "i").or("yaxs", "i");
    let spare = call.arg::<f64>("tol")? / 2.0;
    let [x_limits, y_limits] = pen
        .limits([pen.range(0, &points.x)?, pen.range(1, &points.y)?])?
        .map(|span| extended(span, [spare; 2]).to_vec());
    let pen = pen.with("xlim", x_limits).with("ylim", y_limits);
    let pen = points.start(call, &pen)?;
    pen.data(&points.x, &points.y)?;
    pen.decorate().map(|()| Value::Null)
}

fn parallel_coordinates(call: &mut Call) -> Result<Value> {
    let (x, pen): (Matrix, _) = (call.arg("x")?, Pen::new(call)?);
    if x.elements().is_empty() {
        bail!("need finite 'xlim' values");
    }
    let ranges: Vec<_> = x.each_column().map(|column| extremes(&present(column))).collect();
    let places = counting(x.columns);
    pen.start([pen.range(0, &places)?, Some([0.0, 1.0])])?;
    pen.plain().with("col", "grey70").rules(0, &places)?;
    for i in 0..x.rows {
        let share = |(j, (low, high)): (usize, &(f64, f64))| (x.at(i, j) - low) / (high - low);
        pen.nth(i).lines(&places, &ranges.iter().enumerate().map(share).collect::<Vec<_>>())?;
    }
    let names = x.column_names().map(|names| plain_labels(&names));
    pen.labelled_axis(Side::Bottom, &places, names.as_deref())?;
    pen.annotate().map(|()| Value::Null)
}
