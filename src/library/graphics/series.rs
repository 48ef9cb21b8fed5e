//! Plots of time series.

use super::coordinates::{Coordinates, counting};
use super::frame::Side;
use super::labels::labels_of;
use super::pen::Pen;
use crate::eval::{Builtin, Call, component};
use crate::library::series::clock::{Clock, complete, series_names, single_series};
use crate::plot::geometry::Panels;
use crate::print::deparse::one_line;
use crate::value::{Arg, Kind, Logical, Matrix, Result, Text, Value, Vector, as_args};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "plot.ts(x, y = NULL, plot.type = c(\"multiple\", \"single\"), xy.labels, xy.lines, \
         panel = lines, nc, yax.flip = FALSE, mar.multi, oma.multi = c(6, 0, 5, 0), axes = TRUE, \
         ...)",
        plot,
    )
    .invisible()
    .inert(&[
        "plot.type",
        "xy.labels",
        "xy.lines",
        "panel",
        "nc",
        "yax.flip",
        "mar.multi",
        "oma.multi",
    ])
    .help("Plots a series against time, or one series against another.")
    .example("plot.ts(cumsum(rnorm(100)))"),
    Builtin::new("ts.plot(..., gpars = list())", together)
        .invisible()
        .help("Plots several series on one pair of axes.")
        .example("ts.plot(mdeaths, fdeaths, lty = 1:2)"),
    Builtin::new(
        "lag.plot(x, lags = 1, layout = NULL, set.lags = 1L:lags, main = NULL, asp = 1, \
         diag = TRUE, diag.col = \"gray\", type = \"p\", oma = NULL, ask = NULL, do.lines, \
         labels, ...)",
        against_lags,
    )
    .invisible()
    .inert(&["lags", "ask", "diag.col"])
    .help("Plots a series against itself at each lag.")
    .example("lag.plot(lh, 4, do.lines = FALSE)"),
    Builtin::new(
        "monthplot(x, labels = NULL, ylab = deparse1(substitute(x)), base = mean, ...)",
        by_season,
    )
    .dispatching()
    .invisible()
    .help("Plots the values of each month or quarter together, about their mean.")
    .example("monthplot(AirPassengers)"),
    Builtin::new("plot.decomposed.ts(x, ...)", parts).invisible(),
    Builtin::generic("tsdiag(object, gof.lag, ...)")
        .help("Plots a model's residuals, their autocorrelations, and tests of those.")
        .example("tsdiag(arima(lh, order = c(1, 0, 0)))"),
    Builtin::new("tsdiag.Arima(object, gof.lag = 10, ...)", diagnostics).invisible(),
];

/// Up to this many points are joined and numbered, when one series is plotted against another.
const FEW: usize = 150;

fn by_season(call: &mut Call) -> Result<Value> {
    let (values, clock) = single_series(call, "x")?;
    let count = clock.frequency.clamp(1.0, 1000.0) as usize;
    let labels = match (call.optional::<Value>("labels")?, count) {
        (Some(labels), _) => labels,
        (None, 12) => Value::texts("JFMAMJJASOND".chars().map(String::from)),
        (None, 4) => Value::texts(["Q1", "Q2", "Q3", "Q4"]),
        (None, _) => counting(count).into(),
    };
    let (pen, summary) = (Pen::new(call)?.or("ylab", call.title("x")), call.function("base")?);
    pen.start([Some([0.55, count as f64 + 0.45]), pen.range(1, &values)?])?;
    for season in counting(count) {
        let rows = (0..values.len()).filter(|&row| clock.period(row) + 1.0 == season);
        let place = |row: usize| season - 0.45 + 0.9 * row as f64 / values.len() as f64;
        let (x, y): (Vec<f64>, Vec<f64>) = rows.map(|row| (place(row), values[row])).unzip();
        let level = call.apply(&summary, args![y.clone()])?.first().unwrap_or(f64::NAN);
        pen.lines(&x, &y)?;
        pen.segments([[[season - 0.45, level], [season + 0.45, level]]])?;
    }
    pen.labelled_axis(Side::Bottom, &counting(count), Some(&labels_of(&labels)?))?;
    pen.usual_axis(Side::Left)?;
    pen.enclose().map(|()| Value::Null)
}

fn series(call: &mut Call, name: &str) -> Result<(Matrix, Vec<f64>)> {
    let given = call.value(name)?;
    let x = complete(call, given, name)?;
    Ok((Matrix::of(&x)?, Clock::of(&x)?.times()))
}

fn plot(call: &mut Call) -> Result<Value> {
    let pen = Pen::new(call)?;
    if let Some(y) = call.optional::<Value>("y")? {
        return one_against_another(call, &pen, y);
    }
    let (x, times) = series(call, "x")?;
    let pen = pen.or("type", "l").or("xlab", "Time");
    if x.columns > 1 && call.choice("plot.type")? == "multiple" {
        return stacked(call, &pen, &x, &times);
    }
    let own_name = call.value("x")?.dimnames().along(1).filter(|names| names.len() == 1);
    let title = own_name.map_or_else(|| call.title("x"), |names| names[0].to_string());
    let reach =
        Coordinates { x: times.into(), y: x.elements().clone(), titles: ["Time".into(), title] };
    let pen = reach.start(call, &pen)?;
    for (j, column) in x.each_column().enumerate() {
        if x.columns > 1 { pen.nth(j) } else { pen.clone() }.data(&reach.x, column)?;
    }
    pen.decorate().map(|()| Value::Null)
}

/// A panel for each series, over one axis of time.
fn stacked(call: &mut Call, pen: &Pen, x: &Matrix, times: &[f64]) -> Result<Value> {
    if x.columns > 10 {
        bail!("cannot plot more than 10 series as \"multiple\"");
    }
    let across =
        call.optional("nc")?.unwrap_or(if x.columns > 4 { 2 } else { 1 }).clamp(1, x.columns);
    let (down, flips) = (x.columns.div_ceil(across), call.arg::<bool>("yax.flip")?);
    let names = x.column_names().unwrap_or_else(|| series_names(x.columns));
    let margins =
        pen.with("mar", call.optional::<Value>("mar.multi")?).with("oma", call.value("oma.multi")?);
    let inner = margins
        .or("mar", vec![0.0, 5.1, 0.0, if flips { 5.1 } else { 2.1 }])
        .numbers("mar", 0.0)?;
    let outer = margins.numbers("oma", 0.0)?;
    let (panel, title) = (call.given::<Value>("panel")?, pen.or("main", call.title("x")));
    let pen = pen.without(&["main", "ylim"]);
    let sides = [0, 1, 2, 3];
    pen.in_panels(
        Panels::grid(down, across, false),
        sides.map(|i| inner[i]),
        sides.map(|i| outer[i]),
        || {
            for (j, column) in x.each_column().enumerate() {
                pen.start([pen.range(0, times)?, pen.range(1, column)?])?;
                match &panel {
                    Some(panel) => {
                        _ = call.apply(
                            panel,
                            [args![times.to_vec(), column.to_vec()], pen.styles()].concat(),
                        )?
                    }
                    None => pen.data(times, column)?,
                }
                let is_lowest = (j + 1).is_multiple_of(down) || j + 1 == x.columns;
                let labelled =
                    pen.with("xpd", Logical::Na).with("ylab", Value::texts([names[j].clone()]));
                pen.usual_axis(if flips && j % 2 == 1 { Side::Right } else { Side::Left })?;
                if is_lowest {
                    labelled.usual_axis(Side::Bottom)?;
                }
                if is_lowest { labelled } else { labelled.without(&["xlab"]) }.enclose()?;
            }
            title.plain().without(&["xlab", "ylab", "sub"]).with("outer", true).annotate()
        },
    )?;
    Ok(Value::Null)
}

/// Points in the order of time: numbered if `labels` is TRUE, and joined if `is_joined`.
fn path(pen: &Pen, x: &[f64], y: &[f64], labels: &Value, is_joined: bool) -> Result<()> {
    let labels = match labels.kind() {
        Kind::Logical if !labels.is_true() => None,
        Kind::Logical => Some(Vector::<Text>::counting(x.len()).into()),
        _ => Some(labels.clone()),
    };
    match &labels {
        Some(labels) => pen.or("cex", 0.8).text(x, y, &labels_of(labels)?)?,
        None => pen.data(x, y)?,
    }
    if is_joined {
        pen.with("type", if labels.is_some() { "c" } else { "l" }).data(x, y)?;
    }
    Ok(())
}

fn one_against_another(call: &mut Call, pen: &Pen, y: Value) -> Result<Value> {
    let x = call.value("x")?;
    if x.column_count() > 1 || y.column_count() > 1 {
        bail!("scatter plots only for univariate time series");
    }
    let are_series = x.inherits("ts") && y.inherits("ts");
    let both = call.invoke(if are_series { "ts.intersect" } else { "cbind" }, args![x, y])?;
    let both = Matrix::of(&both)?;
    if both.columns != 2 {
        bail!("the series have no times in common");
    }
    let points = Coordinates {
        x: both.column(0).to_vec().into(),
        y: both.column(1).to_vec().into(),
        titles: [call.title("x"), call.title("y")],
    };
    let labels = call.optional("xy.labels")?.unwrap_or(Value::from(are_series && both.rows <= FEW));
    let is_joined =
        call.optional("xy.lines")?.unwrap_or(labels.kind() != Kind::Logical || labels.is_true());
    let pen = points.start(call, pen)?;
    path(&pen, &points.x, &points.y, &labels, is_joined)?;
    pen.decorate().map(|()| Value::Null)
}

fn together(call: &mut Call) -> Result<Value> {
    let is_style = |arg: &Arg| arg.name.is_some() && !arg.value.inherits("ts");
    let (mut styles, given): (Vec<Arg>, Vec<Arg>) = call.dots()?.into_iter().partition(is_style);
    styles.extend(as_args(&call.value("gpars")?)?);
    if styles.iter().all(|arg| arg.name.is_none_or(|name| name.name() != "ylab")) {
        let title = match &given[..] {
            [only] if only.value.column_count() == 1 => one_line(only.expr()),
            _ => String::new(),
        };
        styles.push(Arg::named("ylab", title));
    }
    let all = call.invoke("ts.union", given)?;
    call.invoke("plot.ts", [args![all, "plot.type" => "single"], styles].concat())
}

fn against_lags(call: &mut Call) -> Result<Value> {
    let ((x, _), lags) = (series(call, "x")?, call.arg::<Vector<i32>>("set.lags")?);
    if lags.is_empty() || lags.iter().any(|&lag| lag < 0 || lag as usize >= x.rows) {
        bail!("the lags must be counts, and less than the length of the series");
    }
    let count = lags.len() * x.columns;
    let layout = match call.optional::<Value>("layout")? {
        Some(given) => given,
        None => call.invoke("n2mfrow", args![count])?,
    };
    let [down @ 1..=50, across @ 1..=50] = layout.coerce::<i32>()?[..] else {
        bail!("invalid 'layout'")
    };
    let is_joined = call.optional("do.lines")?.unwrap_or(x.rows <= FEW);
    let labels = call.optional("labels")?.unwrap_or(Value::from(is_joined));
    let diagonal = call.arg::<bool>("diag")?.then_some(call.value("diag.col")?);
    let names = x
        .column_names()
        .filter(|_| x.columns > 1)
        .unwrap_or_else(|| vec![call.title("x").into()].into());
    let title = Pen::new(call)?.or("asp", 1.0);
    let pen = title.without(&["main"]);
    let panels = || {
        for (column, name) in x.each_column().zip(&names) {
            for &lag in &lags {
                pen.start([pen.range(0, column)?, pen.range(1, column)?])?;
                path(
                    &pen,
                    &column[lag as usize..],
                    &column[..x.rows - lag as usize],
                    &labels,
                    is_joined,
                )?;
                if let Some(colour) = &diagonal {
                    pen.plain().with("col", colour.clone()).with("lty", 2).line_of(0.0, 1.0)?;
                }
                pen.or("xlab", format!("lag {lag}")).or("ylab", name.as_str()).decorate()?;
            }
        }
        title.plain().without(&["xlab", "ylab"]).with("outer", count > 1).annotate()
    };
    if count == 1 {
        panels()?;
    } else {
        let top = if title.given("main").is_some() { 3.0 } else { 0.0 };
        pen.in_panels(
            Panels::grid(down as usize, across as usize, true),
            [4.1, 4.1, 1.1, 1.1],
            [0.0, 0.0, top, 0.0],
            panels,
        )?;
    }
    Ok(Value::Null)
}

fn parts(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let named =
        [("observed", "x"), ("trend", "trend"), ("seasonal", "seasonal"), ("random", "random")];
    let parts =
        named.iter().map(|&(label, name)| Ok(Arg::named(label, component::<Value>(&x, name)?)));
    let all = call.invoke("ts.union", parts.collect::<Result<_>>()?)?;
    let mut arguments = [args![all], call.dots()?].concat();
    if call.dot::<Value>("main")?.is_none() {
        let title = format!("Decomposition of {} time series", component::<Text>(&x, "type")?);
        arguments.push(Arg::named("main", title));
    }
    call.invoke("plot.ts", arguments)
}

fn diagnostics(call: &mut Call) -> Result<Value> {
    let (fit, pen) = (call.value("object")?, Pen::new(call)?);
    let residuals: Value = component(&fit, "residuals")?;
    let spread = component::<f64>(&fit, "sigma2")?.sqrt();
    let standardised: Vec<f64> = residuals.coerce::<f64>()?.iter().map(|e| e / spread).collect();
    let longest: usize = call.arg("gof.lag")?;
    let test = |lag: usize| {
        component(&call.invoke("Box.test", args![&residuals, lag, "Ljung-Box"])?, "p.value")
    };
    let p: Vec<f64> = (1..=longest).map(test).collect::<Result<_>>()?;
    pen.in_panels(Panels::grid(3, 1, true), [5.1, 4.1, 4.1, 2.1], [0.0; 4], || {
        let spikes =
            pen.with("type", "h").with("xlab", "Time").with("main", "Standardized Residuals");
        spikes.plot(&Clock::of(&residuals)?.times(), &standardised)?;
        pen.guide(pen.setting("fg"), 1, &[0.0])?;
        call.invoke(
            "acf",
            args![&residuals, "main" => "ACF of Residuals", "na.action" => "na.pass"],
        )?;
        let tests = pen.with("xlab", "lag").with("ylab", "p value").with("ylim", vec![0.0, 1.0]);
        tests.with("main", "p values for Ljung-Box statistic").plot(&counting(p.len()), &p)?;
        pen.guide("blue", 2, &[0.05])
    })?;
    Ok(Value::Null)
}
