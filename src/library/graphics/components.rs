//! Plots of principal components.

use super::coordinates::{counting, numbers};
use super::curves::forward;
use super::draw::Heads;
use super::frame::Side;
use super::labels::{labels_of, plain_labels};
use super::pen::Pen;
use crate::eval::{Builtin, Call, component};
use crate::plot::pretty::finite_range;
use crate::value::{Matrix, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("biplot(x, ...)")
        .help("Plots observations and variables on two principal components.")
        .example("biplot(prcomp(USArrests, scale. = TRUE))"),
    Builtin::new(
        "biplot.default(x, y, var.axes = TRUE, col, cex = rep(par(\"cex\"), 2), xlabs = NULL, \
         ylabs = NULL, expand = 1, xlim = NULL, ylim = NULL, arrow.len = 0.1, main = NULL, \
         sub = NULL, xlab = NULL, ylab = NULL, ...)",
        biplot,
    )
    .invisible(),
    Builtin::new("biplot.prcomp(x, choices = 1L:2L, scale = 1, pc.biplot = FALSE, ...)", |call| {
        biplot_components(call, "x", "rotation")
    })
    .invisible(),
    Builtin::new(
        "biplot.princomp(x, choices = 1L:2L, scale = 1, pc.biplot = FALSE, ...)",
        |call| biplot_components(call, "scores", "loadings"),
    )
    .invisible(),
    Builtin::new(
        "screeplot(x, npcs = min(10, length(x$sdev)), type = c(\"barplot\", \"lines\"), \
         main = deparse1(substitute(x)), ...)",
        screeplot,
    )
    .invisible()
    .dispatching()
    .help("Plots the variances of principal components.")
    .example("screeplot(prcomp(USArrests, scale. = TRUE))"),
    Builtin::new("plot.prcomp(x, ...)", |call| forward(call, "screeplot", Vec::new())).invisible(),
    Builtin::new("plot.princomp(x, ...)", |call| forward(call, "screeplot", Vec::new()))
        .invisible(),
];

fn biplot_components(call: &mut Call, scores: &str, loadings: &str) -> Result<Value> {
    let analysis = call.value("x")?;
    let scores: Matrix = component(&analysis, scores)?;
    let loadings: Matrix = component(&analysis, loadings)?;
    let deviations: Vector<f64> = component(&analysis, "sdev")?;
    let choices: Vector<i32> = call.arg("choices")?;
    let available = deviations.len().min(scores.columns).min(loadings.columns);
    if choices.len() != 2 || choices.iter().any(|&j| j < 1 || j as usize > available) {
        bail!("length of choices must be 2, and each must be a component");
    }
    let root = (scores.rows as f64).sqrt();
    let power: f64 = call.arg("scale")?;
    let divisor: f64 = if call.arg("pc.biplot")? { root } else { 1.0 };
    let scaled = |matrix: &Matrix, sign: i32| {
        let chosen = choices.iter().map(|&j| j as usize - 1);
        let factor = |j: usize| ((deviations[j] * root).powf(power) / divisor).powi(sign);
        let values: Vec<f64> = chosen
            .clone()
            .flat_map(|j| matrix.column(j).iter().map(move |x| x * factor(j)))
            .collect();
        let names = matrix.column_names().map(|names| chosen.map(|j| names[j].clone()).collect());
        Matrix::new(values, matrix.rows, 2).labelled(matrix.row_names(), names)
    };
    let arguments = [args![scaled(&scores, -1), scaled(&loadings, 1)], call.dots()?].concat();
    call.invoke("biplot.default", arguments)
}

fn biplot(call: &mut Call) -> Result<Value> {
    let (cases, variables): (Matrix, Matrix) = (call.arg("x")?, call.arg("y")?);
    if cases.columns < 2 || variables.columns < 2 {
        bail!("'x' and 'y' must have two columns");
    }
    let reach = |matrix: &Matrix, j| {
        finite_range(matrix.column(j).iter().copied())
            .map_or([0.0; 2], |[low, high]| [-low.abs(), high.abs()])
    };
    let both = finite_range([reach(&cases, 0), reach(&cases, 1)].into_iter().flatten());
    let ratios = [0, 1]
        .into_iter()
        .flat_map(|j| [0, 1].map(|end| reach(&variables, j)[end] / both.unwrap_or_default()[end]));
    let ratio = ratios.fold(0.0, f64::max) / call.arg::<f64>("expand")?;
    let title = |j: usize| cases.column_names().map(|names| names[j].clone());
    let pen = Pen::new(call)?.or("col", counting(2)).or("xlab", title(0)).or("ylab", title(1));
    let mut names = |name, matrix: &Matrix| {
        let own = matrix.row_names().unwrap_or_else(|| Vector::counting(matrix.rows));
        labels_of(&call.optional(name)?.unwrap_or(own.into()))
    };
    let (case_names, variable_names) = (names("xlabs", &cases)?, names("ylabs", &variables)?);

    pen.start_with([both; 2], |geometry| geometry.square = true)?;
    pen.nth(0).in_margins().text(cases.column(0), cases.column(1), &case_names)?;
    pen.without(&["main"]).decorate()?;
    pen.without(&["sub", "xlab", "ylab"]).with("line", 2.7).annotate()?;
    let limits = pen.limits([both; 2])?.map(|span| span.map(|limit| limit * ratio));
    if !limits.as_flattened().iter().all(|limit| limit.is_finite()) {
        bail!("need finite 'xlim' values");
    }
    pen.window(limits)?;
    let second = pen.nth(1);
    let x = variables.column(0);
    let y = variables.column(1);
    for side in [Side::Top, Side::Right] {
        second.with("col.ticks", second.setting("col")).usual_axis(side)?;
    }
    second.in_margins().text(x, y, &variable_names)?;
    let heads = Heads { inches: call.arg("arrow.len")?, degrees: 30.0, at: [false, true] };
    let arrows = x.iter().zip(y).map(|(x, y)| [[0.0; 2], [0.8 * x, 0.8 * y]]);
    if call.arg("var.axes")? { second.arrows(arrows, heads) } else { Ok(()) }.map(|()| Value::Null)
}

fn screeplot(call: &mut Call) -> Result<Value> {
    let deviations: Value = component(&call.value("x")?, "sdev")?;
    let count = call.given("npcs")?.unwrap_or(10).min(deviations.len());
    let variances: Vec<f64> =
        numbers(&deviations)?.iter().take(count).map(|deviation| deviation * deviation).collect();
    let names: Option<Vector<Text>> =
        deviations.names().map(|names| names.iter().take(count).cloned().collect());
    let title = call.given("main")?.unwrap_or(Value::from(call.title("x")));
    if call.choice("type")? == "barplot" {
        let arguments = [
            args![Value::from(variances).with_names(names), "main" => title, "ylab" => "Variances"],
            call.dots()?,
        ]
        .concat();
        return call.invoke("barplot", arguments).map(|_| Value::Null);
    }
    let pen = Pen::new(call)?
        .with("type", "b")
        .with("main", title)
        .or("ylab", "Variances")
        .or("frame.plot", false);
    pen.with("xaxt", "n").plot(&counting(count), &variances)?;
    pen.labelled_axis(
        Side::Bottom,
        &counting(count),
        names.map(|names| plain_labels(&names)).as_deref(),
    )
    .map(|()| Value::Null)
}
