//! Plots of summaries: autocorrelations, the means of a design, and counts of tied points.

use super::coordinates::{Coordinates, counting, numbers};
use super::frame::Side;
use super::labels::plain_labels;
use super::pen::Pen;
use crate::eval::{Builtin, Call, component};
use crate::formula::{FrameRequest, ModelFrame};
use crate::plot::geometry::{POINTS_PER_INCH, Panels};
use crate::stats::distributions::standard_normal_quantile;
use crate::value::{DataFrame, Factor, Result, Text, Value, Vector};
use crate::{args, bail};
use std::ops::Range;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "plot.acf(x, ci = 0.95, type = \"h\", xlab = \"Lag\", ylab = NULL, ylim = NULL, \
         main = NULL, ci.col = \"blue\", ci.type = c(\"white\", \"ma\"), ...)",
        autocorrelations,
    )
    .invisible(),
    Builtin::new(
        "plot.design(x, y = NULL, fun = mean, data = NULL, ..., ylim = NULL, \
         xlab = \"Factors\", ylab = NULL, main = NULL, ask = NULL, xaxt = par(\"xaxt\"), \
         axes = TRUE, xtick = FALSE)",
        design,
    )
    .invisible()
    .inert(&["data", "xtick"])
    .help("Plots the mean response at each level of each factor.")
    .example("plot.design(yield ~ ., data = npk)"),
    Builtin::new(
        "sunflowerplot(x, y = NULL, number, size = 1/8, seg.col = 2, seg.lwd = 1.5, \
         add = FALSE, ...)",
        sunflowers,
    )
    .invisible()
    .dispatching()
    .help("Plots points, with a petal for each of several at one place.")
    .example("sunflowerplot(iris[3:4])"),
];

fn autocorrelations(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let (lags, values): (Vector<f64>, Vector<f64>) = (component(&x, "lag")?, component(&x, "acf")?);
    let (kind, level): (String, f64) = (component(&x, "type")?, call.arg("ci")?);
    if lags.len() != values.len() {
        bail!("'x' and 'y' lengths differ");
    }
    let reach =
        standard_normal_quantile((1.0 + level) / 2.0) / component::<f64>(&x, "n.used")?.sqrt();
    let bounds = if level > 0.0 && kind != "covariance" { vec![-reach, reach] } else { Vec::new() };
    let title = match kind.as_str() {
        "partial" => "Partial ACF",
        "covariance" => "ACF (cov)",
        _ => "ACF",
    };
    let (pen, colour) = (Pen::new(call)?.or("type", "h").or("xlab", "Lag"), call.value("ci.col")?);
    // Bartlett's bounds at each lag, for a moving average whose order is one less.
    let mut widening = Vec::new();
    if call.choice("ci.type")? == "ma" && kind == "correlation" && !bounds.is_empty() {
        let mut sum = -1.0;
        for value in &values {
            sum += 2.0 * value * value;
            widening.push(reach * sum.sqrt());
        }
    }
    let mirrored: Vec<f64> = widening.iter().map(|bound| -bound).collect();
    let limits = pen.range(1, &[&values[..], &bounds, &mirrored].concat())?.map(Vec::from);
    let pen = pen.or("ylab", title).or("ylim", limits);
    let draw = |pen: Pen, part: Range<usize>| {
        pen.plot(&lags[part.clone()], &values[part.clone()])?;
        pen.guide(pen.setting("fg"), 1, &[0.0])?;
        if widening.is_empty() || part.len() < lags.len() {
            return pen.guide(colour.clone(), 2, &bounds);
        }
        let dashed = pen.plain().with("col", &colour).with("lty", 2);
        [&widening, &mirrored]
            .into_iter()
            .try_for_each(|bounds| dashed.lines(&lags[1..], &bounds[..lags.len() - 1]))
    };
    let names = component::<Vector<Text>>(&x, "snames").unwrap_or_default();
    let count = names.len();
    if count < 2 {
        let series = format!("Series  {}", component::<Text>(&x, "series")?);
        draw(pen.or("main", x.field("snames").cloned()).or("main", series), 0..lags.len())?;
        return Ok(Value::Null);
    }
    // A panel for each ordered pair of series.
    let length = lags.len() / count.pow(2);
    pen.in_panels(Panels::grid(count, count, false), [4.1, 4.1, 3.1, 1.1], [0.0; 4], || {
        (0..count.pow(2)).try_for_each(|pair| {
            let (later, earlier) = (&names[pair % count], &names[pair / count]);
            let main =
                if later == earlier { later.to_string() } else { format!("{later} & {earlier}") };
            draw(pen.or("main", main), pair * length..(pair + 1) * length)
        })
    })?;
    Ok(Value::Null)
}

/// The data of a design, and its responses if they are not simply its numeric columns.
fn design_data(call: &mut Call) -> Result<(DataFrame, Option<(Text, Value)>)> {
    let (x, y) = (call.value("x")?, call.value("y")?);
    let (formula, data) = if x.inherits("formula") {
        (x, if y.is_null() { call.value("data")? } else { y })
    } else if y.inherits("formula") {
        (y, x)
    } else {
        let frame: DataFrame = call.arg("x")?;
        let named = y.as_str().and_then(|name| Some((name.into(), frame.column(name)?.clone())));
        return Ok((frame, named.or(y.non_null().map(|y| (call.title("y").into(), y)))));
    };
    let request = FrameRequest { data, ..FrameRequest::default() };
    Ok((ModelFrame::new(call, request.terms(&formula, call.env)?, &request)?.frame, None))
}

fn design(call: &mut Call) -> Result<Value> {
    let ((frame, response), summary) = (design_data(call)?, call.function("fun")?);
    let (names, factors): (Vec<Text>, Vec<Factor>) = (frame.named_columns())
        .filter(|(_, column)| !column.is_numeric())
        .map(|(name, column)| Ok((name, Factor::of(column)?)))
        .collect::<Result<_>>()?;
    let numeric = frame.named_columns().filter(|(_, column)| column.is_numeric());
    let responses =
        response.map_or_else(|| numeric.map(|(name, y)| (name, y.clone())).collect(), |y| vec![y]);
    if factors.is_empty() || responses.is_empty() {
        bail!("a design needs a numeric response and at least one factor");
    }
    let (pen, places) = (Pen::new(call)?.or("xlab", "Factors"), counting(factors.len()));
    for (name, y) in responses {
        let by_level =
            |factor: &Factor| numbers(&call.invoke("tapply", args![&y, factor.clone(), &summary])?);
        let levels = factors.iter().map(by_level).collect::<Result<Vec<_>>>()?;
        let all: Vec<f64> = levels.iter().flat_map(|means| means.iter().copied()).collect();
        pen.start([Some([0.0, factors.len() as f64 + 1.0]), pen.range(1, &all)?])?;
        pen.rules(1, &numbers(&call.apply(&summary, args![y])?)?)?;
        for ((factor, means), &x) in factors.iter().zip(&levels).zip(&places) {
            let at = vec![x; means.len()];
            pen.lines(&at, means)?;
            pen.segments(means.iter().map(|&mean| [[x - 0.05, mean], [x + 0.05, mean]]))?;
            pen.with("pos", 2).text(&at, means, &plain_labels(factor.levels()))?;
        }
        let bottom = pen.with("tick", call.value("xtick")?);
        bottom.labelled_axis(Side::Bottom, &places, Some(&plain_labels(&names)))?;
        pen.usual_axis(Side::Left)?;
        pen.or("ylab", format!("{} of {name}", call.title("fun"))).enclose()?;
    }
    Ok(Value::Null)
}

fn sunflowers(call: &mut Call) -> Result<Value> {
    let (points, pen) = (Coordinates::of(call)?, Pen::new(call)?.or("pch", 16).or("cex", 0.8));
    let counts =
        call.optional::<Vector<f64>>("number")?.unwrap_or(vec![1.0; points.x.len()].into());
    if counts.len() != points.x.len() {
        bail!("'number' must have same length as 'x' and 'y'");
    } else if !call.arg::<bool>("add")? {
        points.start(call, &pen)?.decorate()?;
    }
    pen.points(&points.x, &points.y)?;
    let mut rows: Vec<[f64; 3]> =
        (0..counts.len()).map(|i| [points.x[i], points.y[i], counts[i]]).collect();
    rows.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    let length = call.arg::<f64>("size")? * POINTS_PER_INCH;
    let petals =
        pen.plain().with("col", call.value("seg.col")?).with("lwd", call.value("seg.lwd")?);
    let (stroke, mut canvas) = (petals.strokes("col")?.at(0), petals.canvas()?);
    for tied in rows.chunk_by(|a, b| a[..2] == b[..2]) {
        // Past this many, the petals make a disc.
        let count = tied.iter().map(|row| row[2]).sum::<f64>().min(360.0) as usize;
        let [x, y] = canvas.place(tied[0][0], tied[0][1]);
        for petal in (0..count).filter(|_| count > 1) {
            let (sin, cos) = (std::f64::consts::TAU * petal as f64 / count as f64).sin_cos();
            canvas.line(&[[x, y], [x + length * sin, y + length * cos]], stroke);
        }
    }
    Ok(Value::Null)
}
