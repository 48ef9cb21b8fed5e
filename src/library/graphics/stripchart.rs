//! Strip charts: each value of each group along a line.

use super::boxplot::{group_names, positions, split_response};
use super::coordinates::numbers;
use super::draw::oriented;
use super::frame::Side;
use super::labels::labels_of;
use super::pen::Pen;
use crate::args;
use crate::eval::{Builtin, Call};
use crate::plot::pretty::finite_range;
use crate::value::{Factor, Kind, Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("stripchart(x, ...)")
        .help("Draws each value of each group along a line.")
        .example("stripchart(weight ~ group, PlantGrowth, vertical = TRUE)"),
    Builtin::new(
        "stripchart.default(x, method = \"overplot\", jitter = 0.1, offset = 1/3, \
         vertical = FALSE, group.names, add = FALSE, at = NULL, xlim = NULL, ylim = NULL, \
         ylab = NULL, xlab = NULL, dlab = \"\", glab = \"\", log = \"\", pch = 0, \
         col = par(\"fg\"), cex = par(\"cex\"), axes = TRUE, frame.plot = axes, ...)",
        stripchart,
    )
    .invisible()
    .inert(&["group.names"]),
    Builtin::new(
        "stripchart.formula(x, data = NULL, dlab = NULL, ..., subset, na.action = NULL)",
        stripchart_formula,
    )
    .lazy()
    .invisible(),
];

/// The elements of a list, or else one group.
fn as_groups(x: Value) -> Value {
    if x.kind() == Kind::List { x } else { Value::list([x]) }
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
