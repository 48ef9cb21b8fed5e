//! Box plots: the distribution of a variable in each of several groups.

use super::coordinates::{counting, numbers};
use super::draw::oriented;
use super::frame::Side;
use super::labels::labels_of;
use super::pen::{Pen, nth};
use super::scatter::variables;
use crate::eval::{Builtin, Call, component};
use crate::plot::pretty::finite_range;
use crate::stats::missing::present;
use crate::stats::quantile::five_numbers;
use crate::value::{Arg, Argument, Kind, Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("boxplot(x, ...)")
        .help("Draws a box and whiskers for each group, and gives their statistics.")
        .example("boxplot(count ~ spray, data = InsectSprays)"),
    Builtin::new(
        "boxplot.default(x, ..., range = 1.5, width = NULL, varwidth = FALSE, notch = FALSE, \
         outline = TRUE, names, plot = TRUE, border = par(\"fg\"), col = \"lightgray\", \
         log = \"\", pars = NULL, ann = !add, horizontal = FALSE, add = FALSE, at = NULL)",
        boxplot,
    )
    .inert(&[
        "width",
        "varwidth",
        "notch",
        "outline",
        "border",
        "col",
        "log",
        "pars",
        "ann",
        "horizontal",
        "add",
        "at",
    ]),
    Builtin::new(
        "boxplot.formula(formula, data = NULL, ..., subset, na.action = NULL, xlab, ylab, \
         horizontal = FALSE, drop = FALSE, sep = \".\", lex.order = FALSE)",
        boxplot_formula,
    )
    .lazy()
    .transparent(),
    Builtin::new("boxplot.matrix(x, use.cols = TRUE, ...)", boxplot_matrix).transparent(),
    Builtin::new(
        "bxp(z, notch = FALSE, width = NULL, varwidth = FALSE, outline = TRUE, log = \"\", \
         border = par(\"fg\"), pars = NULL, frame.plot = axes, horizontal = FALSE, ann = TRUE, \
         add = FALSE, at = NULL, ...)",
        bxp,
    )
    .invisible()
    .inert(&["varwidth"])
    .help("Draws box plots from the statistics that boxplot gives.")
    .example("bxp(boxplot(trees, plot = FALSE))"),
    Builtin::new("boxplot.stats(x, coef = 1.5, do.conf = TRUE, do.out = TRUE)", statistics)
        .help("The whiskers, hinges, median and outliers of a box plot.")
        .example("boxplot.stats(cars$dist)"),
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
        let mut present = present(x);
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

pub fn group_names(groups: &Value) -> Value {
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
    let mut summaries = Vec::new();
    let mut outliers = Vec::new();
    let mut owners = Vec::new();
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
pub fn positions(call: &mut Call, count: usize) -> Result<Vec<f64>> {
    match call.optional::<Value>("at")? {
        Some(at) if at.len() != count => {
            bail!("'at' must have same length as the number {count} of groups")
        }
        Some(at) => Ok(numbers(&at)?.into_vec()),
        None => Ok(counting(count)),
    }
}

/// One box, with its whiskers and outliers.
struct BoxShape {
    marks: [f64; 5],
    at: f64,
    /// The direction along which the groups are lined up.
    along: usize,
    /// Its width as a share of the widest box's.
    share: f64,
    notch: Option<[f64; 2]>,
    outliers: Vec<f64>,
}

impl BoxShape {
    /// In the styles of the `i`th group.
    fn draw(&self, pen: &Pen, i: usize) -> Result<()> {
        let &Self { marks: [low, lower, median, upper, high], at, along, notch, .. } = self;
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
        let half = 0.5 * size("boxwex", 0.8) * self.share;
        let waist = if notch.is_some() { half / 2.0 } else { half };
        let middle =
            notch.map_or(Vec::new(), |[from, to]| vec![(half, from), (waist, median), (half, to)]);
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
        let (x, y): (Vec<f64>, Vec<f64>) =
            self.outliers.iter().map(|&value| point(0.0, value).into()).unzip();
        part("out").points(&x, &y)
    }
}

/// Gives where the boxes are.
fn draw_boxes(call: &mut Call, statistics: &Value, fill: Value) -> Result<Vec<f64>> {
    let [marks, counts, notches, outliers, owners] = ["stats", "n", "conf", "out", "group"]
        .map(|name| numbers(statistics.field(name).unwrap_or(&Value::Null)));
    let marks = marks?;
    let counts = counts?;
    let notches = notches?;
    let outliers = outliers?;
    let owners = owners?;
    let boxes = marks.as_chunks::<5>().0;
    let at = positions(call, boxes.len())?;
    let is_notched = call.arg::<bool>("notch")?;
    let shows_outliers = call.arg::<bool>("outline")?;
    let mut pen = Pen::taking(call, PART_STYLES)?.or("boxfill", fill);
    let pars = call.value("pars")?;
    for Argument { name, value } in Argument::from_list(&pars)? {
        if let Some(name) = name {
            pen = pen.or(name.name(), value);
        }
    }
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
    for (i, (&marks, &at)) in
        boxes.iter().zip(&at).enumerate().filter(|(_, (marks, _))| !marks[2].is_nan())
    {
        let is_own = |&(_, &owner): &(&f64, &f64)| shows_outliers && owner == (i + 1) as f64;
        let shape = BoxShape {
            marks,
            at,
            along,
            share: widths.get(i).map_or(usual_share, |width| width / widest),
            notch: notches.as_chunks::<2>().0.get(i).copied().filter(|_| is_notched),
            outliers: outliers
                .iter()
                .zip(&owners)
                .filter(is_own)
                .map(|(&value, _)| value)
                .collect(),
        };
        shape.draw(&pen, i)?;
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
pub fn split_response(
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
    let x_title = call.given("xlab")?.unwrap_or(x_title);
    let y_title = call.given("ylab")?.unwrap_or(y_title);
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
