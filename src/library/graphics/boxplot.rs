//! Box plots and strip charts: the distribution of a variable in each of several groups.

use super::coordinates::{counting, numbers};
use super::draw::oriented;
use super::frame::Side;
use super::labels::labels_of;
use super::pen::{Pen, nth};
use super::scatter::variables;
use crate::eval::{Builtin, Call};
use crate::library::stats::sample::component;
use crate::plot::pretty::finite_range;
use crate::stats::quantile::five_numbers;
use crate::value::{Arg, Argument, Factor, Kind, Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("boxplot(x, ...)").help("Draws a box and whiskers for each group, and gives their statistics.").example("boxplot(count ~ spray, data = InsectSprays)"),
    Builtin::new("boxplot.default(x, ..., range = 1.5, width = NULL, varwidth = FALSE, notch = FALSE, outline = TRUE, names, plot = TRUE, border = par(\"fg\"), col = \"lightgray\", log = \"\", pars = NULL, ann = !add, horizontal = FALSE, add = FALSE, at = NULL)", boxplot),
    Builtin::new("boxplot.formula(formula, data = NULL, ..., subset, na.action = NULL, xlab, ylab, horizontal = FALSE, drop = FALSE, sep = \".\", lex.order = FALSE)", boxplot_formula).lazy().transparent(),
    Builtin::new("boxplot.matrix(x, use.cols = TRUE, ...)", boxplot_matrix).transparent(),
    Builtin::new("bxp(z, notch = FALSE, width = NULL, varwidth = FALSE, outline = TRUE, log = \"\", border = par(\"fg\"), pars = NULL, frame.plot = axes, horizontal = FALSE, ann = TRUE, add = FALSE, at = NULL, ...)", bxp)
        .invisible().help("Draws box plots from the statistics that boxplot gives.").example("bxp(boxplot(trees, plot = FALSE))"),
    Builtin::new("boxplot.stats(x, coef = 1.5, do.conf = TRUE, do.out = TRUE)", statistics).help("The whiskers, hinges, median and outliers of a box plot.").example("boxplot.stats(cars$dist)"),
    Builtin::generic("stripchart(x, ...)").help("Draws each value of each group along a line.").example("stripchart(weight ~ group, PlantGrowth, vertical = TRUE)"),
    Builtin::new("stripchart.default(x, method = \"overplot\", jitter = 0.1, offset = 1/3, vertical = FALSE, group.names, add = FALSE, at = NULL, xlim = NULL, ylim = NULL, ylab = NULL, xlab = NULL, dlab = \"\", glab = \"\", log = \"\", pch = 0, col = par(\"fg\"), cex = par(\"cex\"), axes = TRUE, frame.plot = axes, ...)", stripchart).invisible(),
    Builtin::new("stripchart.formula(x, data = NULL, dlab = NULL, ..., subset, na.action = NULL)", stripchart_formula).lazy().invisible(),
];

/// The styles of the parts of a box, which go in `...` or in `pars`.
const PART_STYLES: &[&str] = &[
    "boxwex",
    "staplewex",
    "outwex",
    "boxfill",
    "boxcol",
    "boxlty",
    "boxlwd",
    "medcol",
    "medlty",
    "medlwd",
    "whiskcol",
    "whisklty",
    "whisklwd",
    "staplecol",
    "staplelty",
    "staplelwd",
    "outcol",
    "outpch",
    "outcex",
    "outbg",
    "outlwd",
    "show.names",
];

struct Summary {
    /// The ends of the whiskers, the hinges and the median, from the lowest.
    marks: [f64; 5],
    count: usize,
    notch: [f64; 2],
    outliers: Vec<usize>,
}

impl Summary {
    /// Whiskers go at most `reach` box lengths from the box, or with 0 to the extremes.
    fn of(x: &[f64], reach: f64) -> Result<Self> {
        if reach < 0.0 {
            bail!("'coef' must not be negative");
        }
        let mut present: Vec<f64> = x.iter().copied().filter(|x| !x.is_nan()).collect();
        let mut marks = if present.is_empty() { [NA_REAL; 5] } else { five_numbers(&mut present) };
        let length = marks[3] - marks[1];
        let is_far = |x: f64| {
            reach > 0.0 && (x < marks[1] - reach * length || x > marks[3] + reach * length)
        };
        let outliers: Vec<usize> = (0..x.len()).filter(|&i| is_far(x[i])).collect();
        if !outliers.is_empty() {
            [marks[0], marks[4]] = finite_range(present.iter().copied().filter(|&x| !is_far(x)))
                .unwrap_or([NA_REAL; 2]);
        }
        let notch =
            [-1.58, 1.58].map(|width| marks[2] + width * length / (present.len() as f64).sqrt());
        Ok(Self { marks, count: present.len(), notch, outliers })
    }
}

fn statistics(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let summary = Summary::of(&call.arg::<Vector<f64>>("x")?, call.arg("coef")?)?;
    let outliers = if call.arg("do.out")? {
        x.select(&summary.outliers.into())
    } else {
        Vec::<f64>::new().into()
    };
    let notch = call.arg::<bool>("do.conf")?.then(|| summary.notch.to_vec());
    Ok(Value::record([
        ("stats", summary.marks.to_vec().into()),
        ("n", summary.count.into()),
        ("conf", notch.into()),
        ("out", outliers),
    ]))
}

/// The elements of a list, or else one group.
fn as_groups(x: Value) -> Value {
    if x.kind() == Kind::List { x } else { Value::list([x]) }
}

fn group_names(groups: &Value) -> Value {
    groups.names().unwrap_or_else(|| Vector::<Text>::counting(groups.len())).into()
}

fn boxplot(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let others = call.dots()?.into_iter().filter(|arg| arg.name.is_none()).map(|arg| arg.value);
    let groups =
        if x.kind() == Kind::List { x } else { Value::list([x].into_iter().chain(others)) };
    if groups.is_empty() {
        bail!("invalid first argument");
    }
    let (reach, count) = (call.arg("range")?, groups.len());
    let (mut summaries, mut outliers, mut owners) = (Vec::new(), Vec::new(), Vec::new());
    for (i, group) in groups.coerce::<Value>()?.iter().enumerate() {
        if group.kind() > Kind::Real {
            return Err(error!("non-numeric argument to binary operator")
                .hint(format!("a box plot needs numbers, and group {} has none", i + 1)));
        }
        let summary = Summary::of(&numbers(group)?, reach)?;
        let values = Value::from(numbers(group)?).with_names(group.names());
        outliers.push(Arg::positional(values.select(&summary.outliers.clone().into())));
        owners.extend(summary.outliers.iter().map(|_| (i + 1) as f64));
        summaries.push(summary);
    }
    let result = Value::record([
        (
            "stats",
            Matrix::new(
                summaries.iter().flat_map(|summary| summary.marks).collect::<Vec<_>>(),
                5,
                count,
            )
            .into(),
        ),
        ("n", summaries.iter().map(|summary| summary.count as f64).collect()),
        (
            "conf",
            Matrix::new(
                summaries.iter().flat_map(|summary| summary.notch).collect::<Vec<_>>(),
                2,
                count,
            )
            .into(),
        ),
        (
            "out",
            if owners.is_empty() { owners.clone().into() } else { call.invoke("c", outliers)? },
        ),
        ("group", owners.into()),
        ("names", call.given("names")?.unwrap_or_else(|| group_names(&groups))),
    ]);
    if !call.arg::<bool>("plot")? {
        return Ok(result);
    }
    let fill = call.value("col")?;
    draw_boxes(call, &result, fill)?;
    call.invisibly(result)
}

fn bxp(call: &mut Call) -> Result<Value> {
    let statistics = call.value("z")?;
    draw_boxes(call, &statistics, Value::Null).map(Value::from)
}

/// Where the groups go: `at`, or 1, 2, 3 and so on.
fn positions(call: &mut Call, count: usize) -> Result<Vec<f64>> {
    match call.optional::<Value>("at")? {
        Some(at) if at.len() != count => {
            bail!("'at' must have same length as the number {count} of groups")
        }
        Some(at) => Ok(numbers(&at)?.into_vec()),
        None => Ok(counting(count)),
    }
}

/// Gives where the boxes are.
fn draw_boxes(call: &mut Call, statistics: &Value, fill: Value) -> Result<Vec<f64>> {
    let [marks, counts, notches, outliers, owners] = ["stats", "n", "conf", "out", "group"]
        .map(|name| numbers(statistics.field(name).unwrap_or(&Value::Null)));
    let (marks, counts, notches, outliers, owners) =
        (marks?, counts?, notches?, outliers?, owners?);
    let boxes = marks.as_chunks::<5>().0;
    let (at, is_notched, shows_outliers) =
        (positions(call, boxes.len())?, call.arg::<bool>("notch")?, call.arg::<bool>("outline")?);
    let (mut pen, pars) =
        (Pen::taking(call, PART_STYLES)?.or("boxfill", fill), call.value("pars")?);
    for Argument { name, value } in Argument::from_list(&pars)? {
        if let Some(name) = name {
            pen = pen.or(name.name(), value);
        }
    }
    // The direction along which the groups are lined up.
    let along = usize::from(call.arg::<bool>("horizontal")?);
    if along == 1 {
        pen = pen.with("xlim", pen.given("ylim").cloned()).with("ylim", pen.given("xlim").cloned());
    }
    let is_added: bool = call.arg("add")?;
    if !is_added {
        let shown = [
            &marks[..],
            if shows_outliers { &outliers } else { &[] },
            if is_notched { &notches } else { &[] },
        ]
        .concat();
        let groups =
            finite_range(at.iter().copied()).map(|[first, last]| [first - 0.5, last + 0.5]);
        pen.start(oriented(along, [groups, pen.range(1 - along, &shown)?]))?;
    }

    let widths = match call.optional::<Vector<f64>>("width")? {
        Some(widths) => widths.to_vec(),
        None if call.arg("varwidth")? => counts.iter().map(|count| count.sqrt()).collect(),
        None => Vec::new(),
    };
    let widest = widths.iter().copied().fold(0.0, f64::max);
    let usual_share = if boxes.len() == 1 && widths.is_empty() { 0.5 } else { 1.0 };
    for (i, (&[low, lower, median, upper, high], &at)) in
        boxes.iter().zip(&at).enumerate().filter(|(_, (marks, _))| !marks[2].is_nan())
    {
        let own = |name: &str| pen.given(name).map(|value| nth(value, i));
        let size =
            |name: &str, usual: f64| own(name).and_then(|size| size.first()).unwrap_or(usual);
        let base = pen.nth(i).with("col", own("border"));
        let part = |part: &str| {
            let styled = |pen: Pen, style| {
                own(&format!("{part}{style}")).map_or(pen.clone(), |value| pen.with(style, value))
            };
            ["col", "lty", "lwd", "pch", "cex", "bg"].into_iter().fold(base.clone(), styled)
        };
        let point = |offset: f64, value: f64| oriented(along, [at + offset, value]);
        let bar = |half: f64, value: f64| [point(-half, value), point(half, value)];
        let half =
            0.5 * size("boxwex", 0.8) * widths.get(i).map_or(usual_share, |width| width / widest);
        let notch = notches.as_chunks::<2>().0.get(i).filter(|_| is_notched);
        let waist = if notch.is_some() { half / 2.0 } else { half };
        let middle =
            notch.map_or(Vec::new(), |&[from, to]| vec![(half, from), (waist, median), (half, to)]);
        let side = [&[(half, lower)], &middle[..], &[(half, upper)]].concat();
        let outline = side
            .iter()
            .map(|&(half, value)| point(half, value))
            .chain(side.iter().rev().map(|&(half, value)| point(-half, value)));

        let body = part("box");
        body.with("border", body.given("col").cloned())
            .with("col", own("boxfill"))
            .polygons([outline.collect()])?;
        let heavy = size("medlwd", 3.0 * base.number("lwd").unwrap_or(1.0));
        part("med").with("lwd", heavy).with("lend", "butt").segments([bar(waist, median)])?;
        part("whisk").or("lty", "dashed").segments([
            [point(0.0, low), point(0.0, lower)],
            [point(0.0, high), point(0.0, upper)],
        ])?;
        part("staple").segments([low, high].map(|end| bar(half * size("staplewex", 0.5), end)))?;
        let own_outliers = outliers
            .iter()
            .zip(&owners)
            .filter(|(_, owner)| shows_outliers && **owner == (i + 1) as f64);
        let (x, y): (Vec<f64>, Vec<f64>) =
            own_outliers.map(|(&value, _)| point(0.0, value).into()).unzip();
        part("out").points(&x, &y)?;
    }

    if pen.or("show.names", boxes.len() > 1).is_on("show.names") {
        pen.labelled_axis(
            Side::of(along),
            &at,
            Some(&labels_of(&component::<Value>(statistics, "names").unwrap_or_default())?),
        )?;
    }
    pen.usual_axis(Side::of(1 - along))?;
    pen.or("ann", !is_added).enclose()?;
    Ok(at)
}

/// A formula's response split by its other variables, their titles, and the further arguments.
fn split_response(
    call: &mut Call,
    parameter: &str,
    splitting: Vec<Arg>,
) -> Result<(Value, [String; 2], Vec<Arg>)> {
    let (model, further) = variables(call, parameter)?;
    let Some(response) = model.response().cloned() else { bail!("'formula' missing or incorrect") };
    let names: Vec<String> = model.frame.names().iter().map(Text::to_string).collect();
    let groups = match model.predictors() {
        [] => Value::list([response]),
        predictors => call.invoke(
            "split",
            [args![response, Value::list(predictors.to_vec())], splitting].concat(),
        )?,
    };
    Ok((groups, [names[1..].join(" : "), names[0].clone()], further))
}

fn boxplot_formula(call: &mut Call) -> Result<Value> {
    let passed_on = |name| call.raw(name).map(|arg| Arg::named(name, &arg.value));
    let splitting = ["drop", "sep", "lex.order"].into_iter().filter_map(passed_on).collect();
    let (groups, titles, further) = split_response(call, "formula", splitting)?;
    let is_horizontal: bool = call.arg("horizontal")?;
    let [x_title, y_title] = oriented(is_horizontal.into(), titles).map(Value::from);
    let (x_title, y_title) =
        (call.given("xlab")?.unwrap_or(x_title), call.given("ylab")?.unwrap_or(y_title));
    call.invoke(
        "boxplot.default",
        [
            args![groups, "xlab" => x_title, "ylab" => y_title, "horizontal" => is_horizontal],
            further,
        ]
        .concat(),
    )
}

fn boxplot_matrix(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let matrix = Matrix::of(&if call.arg("use.cols")? { x } else { call.invoke("t", args![x])? })?;
    let groups = Value::list(matrix.each_column().map(|column| column.to_vec().into()))
        .with_names(matrix.column_names());
    let arguments = [args![groups], call.dots()?].concat();
    call.invoke("boxplot.default", arguments)
}

fn stripchart_formula(call: &mut Call) -> Result<Value> {
    let (groups, [_, response], further) = split_response(call, "x", Vec::new())?;
    let title = call.optional::<Value>("dlab")?.unwrap_or(response.into());
    call.invoke("stripchart.default", [args![groups, "dlab" => title], further].concat())
}

fn stripchart(call: &mut Call) -> Result<Value> {
    let groups = as_groups(call.value("x")?);
    let values = groups.coerce::<Value>()?.iter().map(numbers).collect::<Result<Vec<_>>>()?;
    let method = call.choice_among("method", &["overplot", "jitter", "stack"])?;
    let (at, along) = (positions(call, values.len())?, usize::from(!call.arg::<bool>("vertical")?));
    let (jitter, offset): (f64, f64) = (call.arg("jitter")?, call.arg("offset")?);
    let [x_title, y_title] = oriented(along, [call.value("glab")?, call.value("dlab")?]);
    let pen = Pen::new(call)?.or("pch", 0).or("xlab", x_title).or("ylab", y_title);
    if !call.arg::<bool>("add")? {
        let room = match method {
            "jitter" if values.len() > 1 => [2.0 * jitter; 2],
            "stack" if values.len() > 1 => [0.0, 0.5],
            _ => [0.0; 2],
        };
        let across =
            finite_range(at.iter().copied()).map(|[first, last]| [first - room[0], last + room[1]]);
        let all: Vec<f64> = values.iter().flatten().copied().collect();
        pen.start(oriented(along, [across, pen.range(1 - along, &all)?]))?;
        if values.len() > 1 {
            let names = call.given("group.names")?.unwrap_or_else(|| group_names(&groups));
            pen.labelled_axis(Side::of(along), &at, Some(&labels_of(&names)?))?;
        }
        pen.usual_axis(Side::of(1 - along))?;
        pen.enclose()?;
    }
    let step = offset
        * pen.character(pen.number("cex").unwrap_or(1.0))[along]
        * pen.view().units_per_point()[along];
    for (i, (values, &at)) in values.iter().zip(&at).enumerate() {
        let shifts: Vec<f64> = match method {
            "jitter" => {
                numbers(&call.invoke("runif", args![values.len(), -jitter, jitter])?)?.into_vec()
            }
            "stack" => {
                let ties = Factor::of(&values.clone().into())?;
                let mut heights = vec![-step; ties.levels().len()];
                let mut raise = |tie: usize| {
                    heights[tie] += step;
                    heights[tie]
                };
                ties.indices().map(|tie| tie.map_or(0.0, &mut raise)).collect()
            }
            _ => vec![0.0; values.len()],
        };
        let places: Vec<f64> = shifts.iter().map(|shift| at + shift).collect();
        let [x, y] = oriented(along, [&places[..], values]);
        pen.nth(i).with("bg", pen.given("bg").cloned()).points(x, y)?;
    }
    Ok(Value::Null)
}
