//! Scatterplot matrices, and `plot` of a data frame.

use super::coordinates::numbers;
use super::frame::Side;
use super::labels::labels_of;
use super::pen::Pen;
use super::scatter::variables;
use crate::eval::{Builtin, Call};
use crate::plot::geometry::{Panels, extent};
use crate::value::{Arg, DataFrame, Factor, Kind, Matrix, Result, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("pairs(x, ...)")
        .help("Plots each variable against each other.")
        .example("pairs(trees, panel = panel.smooth)"),
    Builtin::new(
        "pairs.default(x, labels, panel = points, ..., horInd = 1:nc, verInd = 1:nc, \
         lower.panel = panel, upper.panel = panel, diag.panel = NULL, text.panel, \
         label.pos = 0.5 + has.diag/3, line.main = 3, cex.labels = NULL, font.labels = 1, \
         row1attop = TRUE, gap = 1, log = \"\", horOdd, verOdd)",
        pairs,
    )
    .invisible()
    .unsupported(&["horOdd", "verOdd"])
    .inert(&[
        "panel",
        "lower.panel",
        "upper.panel",
        "diag.panel",
        "text.panel",
        "label.pos",
        "line.main",
        "cex.labels",
        "font.labels",
    ]),
    Builtin::new(
        "pairs.formula(formula, data = NULL, ..., subset, na.action = stats::na.pass)",
        pairs_formula,
    )
    .lazy()
    .invisible(),
    Builtin::new("plot.data.frame(x, ...)", plot_frame).lazy().invisible(),
];

/// The columns of a matrix or a data frame as numbers. Text counts as a factor.
fn columns(x: &Value) -> Result<Vec<Vector<f64>>> {
    let Some(frame) = DataFrame::view(x) else {
        if !x.is_number_like() {
            bail!("non-numeric argument to 'pairs'");
        }
        return Ok(Matrix::of(x)?.each_column().map(|column| column.to_vec().into()).collect());
    };
    let coded = |column: &Value| {
        if column.kind() == Kind::Text {
            numbers(&Factor::of(column)?.into())
        } else {
            numbers(column)
        }
    };
    frame.columns().iter().map(coded).collect()
}

fn pairs(call: &mut Call) -> Result<Value> {
    const MOST_COLUMNS: usize = 200;
    let x = call.value("x")?;
    let columns = columns(&x)?;
    let names = if DataFrame::is(&x) { x.names() } else { x.dimnames().along(1) };
    match columns.len() {
        ..2 => bail!("only one column in the argument to 'pairs'"),
        count if count > MOST_COLUMNS => bail!("figure margins too large"),
        _ => {}
    }
    let names = names
        .map_or_else(|| Value::texts((1..=columns.len()).map(|j| format!("var {j}"))), Value::from);
    let labels = if call.supplied("labels") { call.value("labels")? } else { names };
    let mut chosen = |name| match call.given::<Vector<i32>>(name)? {
        Some(chosen)
            if chosen.is_empty() || chosen.iter().any(|&j| j < 1 || j as usize > columns.len()) =>
        {
            bail!("invalid argument '{name}'")
        }
        Some(chosen) => Ok(chosen.iter().map(|&j| j as usize - 1).collect()),
        None => Ok((0..columns.len()).collect::<Vec<_>>()),
    };
    let (mut down, across) = (chosen("horInd")?, chosen("verInd")?);
    if !call.arg::<bool>("row1attop")? {
        down.reverse();
    }
    // The panel functions may know arguments that no plot does.
    let pen = Pen::quietly(call)?;
    let outer = pen
        .or("oma", vec![4.0, 4.0, if pen.given("main").is_some() { 6.0 } else { 4.0 }, 4.0])
        .numbers("oma", 4.0)?;
    let gap: f64 = call.arg("gap")?;
    let grid = Panels::grid(down.len(), across.len(), true);
    pen.in_panels(grid, [gap.max(0.0) / 2.0; 4], [0, 1, 2, 3].map(|side| outer[side]), || {
        panels(call, &pen, &columns, &labels, [&across, &down])
    })?;
    Ok(Value::Null)
}

fn panels(
    call: &mut Call,
    pen: &Pen,
    columns: &[Vector<f64>],
    labels: &Value,
    [across, down]: [&[usize]; 2],
) -> Result<()> {
    // `None` draws nothing, and `Some(None)` draws points.
    let mut function = |name: &str| match call.supplied(name) {
        true if call.value(name)?.is_null() => Ok(None),
        true => call.function(name).map(|function| Some(Some(function))),
        false if name == "diag.panel" => Ok(None),
        false => call.supplied("panel").then(|| call.function("panel")).transpose().map(Some),
    };
    let lower = function("lower.panel")?;
    let upper = function("upper.panel")?;
    let diagonal = function("diag.panel")?;
    let mut further = call.dots()?;
    further.retain(|arg| {
        arg.name.is_none_or(|name| !["main", "font.main", "cex.main", "oma"].contains(&name.name()))
    });
    let (names, labels) = (labels, labels_of(labels)?);
    for (row, column) in
        (0..down.len()).flat_map(|row| (0..across.len()).map(move |column| (row, column)))
    {
        let (i, j) = (down[row], across[column]);
        let (x, y) = (&columns[j], &columns[i]);
        pen.start([pen.range(0, x)?, pen.range(1, y)?])?;
        let panel = [&lower, &diagonal, &upper][(j.cmp(&i) as isize + 1) as usize];
        if panel.is_none() && i != j {
            continue;
        }
        pen.plain().outline()?;
        // Axes alternate between opposite sides, unless one side has no panels.
        let sides = [
            (Side::Top, row == 0 && (column % 2 == 1 || lower.is_none()) && upper.is_some()),
            (
                Side::Bottom,
                row + 1 == down.len() && (column % 2 == 0 || upper.is_none()) && lower.is_some(),
            ),
            (Side::Left, column == 0 && (row % 2 == 1 || upper.is_none()) && lower.is_some()),
            (
                Side::Right,
                column + 1 == across.len() && (row % 2 == 0 || lower.is_none()) && upper.is_some(),
            ),
        ];
        sides
            .into_iter()
            .filter(|(_, wanted)| *wanted)
            .try_for_each(|(side, _)| pen.usual_axis(side))?;
        match panel {
            Some(Some(function)) => {
                let data = if i == j { args![x.clone()] } else { args![x.clone(), y.clone()] };
                call.apply(function, [data, further.clone()].concat())?;
            }
            Some(None) => pen.data(x, y)?,
            None => {}
        }
        if let Some(Some(label)) = labels.get(i).filter(|_| i == j) {
            let plot = pen.view().frame.plot;
            let colour = pen.colours("fg")?[0];
            let font = call.arg("font.labels")?;
            let usual = pen.lettering(1.0, font, colour);
            let longest = labels
                .iter()
                .flatten()
                .map(|label| label.size(usual.font, 0.0).0)
                .fold(0.0, f32::max);
            let size = call
                .optional("cex.labels")?
                .unwrap_or((0.9 * extent(plot)[0] / f64::from(longest)).clamp(0.8, 2.0));
            let height = call.given("label.pos")?.unwrap_or(if diagonal.is_some() {
                5.0 / 6.0
            } else {
                0.5
            });
            if call.supplied("text.panel") {
                if let Some(function) = call.optional::<Value>("text.panel")? {
                    call.invoke("par", args!["usr" => vec![0.0, 1.0, 0.0, 1.0]])?;
                    call.apply(
                        &function,
                        args![0.5, height, names.element(i), "cex" => size, "font" => font],
                    )?;
                }
                continue;
            }
            let lettering = pen.lettering(size, font, colour);
            pen.canvas()?.label(
                [plot[0][0].midpoint(plot[0][1]), plot[1][0] + height * extent(plot)[1]],
                label,
                lettering,
            );
        }
    }
    let size = pen.number("cex.main").unwrap_or(1.0) / pen.view().geometry.cex;
    let title = pen.plain().without(&["xlab", "ylab", "sub"]).with("cex.main", size);
    title.with("outer", true).with("line", call.arg::<f64>("line.main")? + 0.2).titles()
}

fn pairs_formula(call: &mut Call) -> Result<Value> {
    let (model, further) = variables(call, "formula")?;
    call.invoke("pairs", [args![model.frame], further].concat())
}

fn plot_frame(call: &mut Call) -> Result<Value> {
    let frame: DataFrame = call.arg("x")?;
    let column = |j: usize| {
        let column = &frame.columns()[j];
        let values =
            if column.kind() == Kind::Text { Factor::of(column)?.into() } else { column.clone() };
        Result::Ok(Arg::positional(values).written_as(Value::symbol(frame.names()[j].as_str())))
    };
    let (name, data) = match frame.columns() {
        [only] if only.is_numeric() => ("stripchart", vec![column(0)?]),
        [_] => ("plot", vec![column(0)?]),
        [_, _] => ("plot", vec![column(0)?, column(1)?]),
        _ => ("pairs", args![frame.clone()]),
    };
    let arguments = data.into_iter().chain(call.raw_dots().cloned()).collect();
    call.invoke(name, arguments)
}
