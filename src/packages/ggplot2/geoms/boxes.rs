//! Box plots, crossbars and violins.

use super::{areas, lines, magnified, marks, styled};
use crate::packages::ggplot2::panel::Panel;
use crate::packages::ggplot2::table::Table;
use crate::packages::scales::settings::Settings;
use crate::value::{Result, Value, Vector};

fn outliers(table: &Table, row: usize) -> Vector<f64> {
    table
        .column("outliers")
        .element(row)
        .filter(|_| table.has("outliers"))
        .and_then(|it| it.into_vector().ok())
        .unwrap_or_default()
}

pub fn set_up_boxplots(table: &mut Table, params: &Settings, is_discrete: [bool; 2]) {
    if params.flag("outliers") == Some(false) {
        *table = table.clone().without(&["outliers"]);
    }
    let (boxes, ends) = (table.clone(), table.pairs("ymin", "ymax"));
    table
        .compute("ymin_final", &|i| outliers(&boxes, i).iter().copied().fold(ends[i][0], f64::min));
    table
        .compute("ymax_final", &|i| outliers(&boxes, i).iter().copied().fold(ends[i][1], f64::max));
    let mut params = params.clone();
    if let Some([_, most]) = table.range("relvarwidth").filter(|_| params.is_true("varwidth")) {
        let widths = table.pairs("width", "relvarwidth");
        params.set(
            "width",
            widths.iter().map(|[width, root]| width * root / most).collect::<Value>(),
        );
    }
    areas::widen(table, &params, is_discrete);
}

/// Level lines at the heights in a column, across a share of each mark's width.
fn bars_at(
    panel: &mut Panel,
    table: &Table,
    params: &Settings,
    heights: &str,
    share: f64,
) -> Result<()> {
    let (mut bars, edges) = (table.clone(), table.pairs("xmin", "xmax"));
    for (name, side) in [("x", -0.5), ("xend", 0.5)] {
        bars.compute(name, &|i| {
            edges[i][0].midpoint(edges[i][1]) + side * share * (edges[i][1] - edges[i][0])
        });
    }
    lines::segments(panel, &bars.with("y", table.stored(heights)).with("alpha", Value::NA), params)
}

/// A box from the column `bottom` to `top`, with a thicker line at `middle`.
fn boxes(
    panel: &mut Panel,
    table: &Table,
    params: &Settings,
    [bottom, middle, top]: [&str; 3],
    usual_fatness: f64,
) -> Result<()> {
    let looks = panel.looks(&styled(table, params, "box"), params)?;
    let waist = if params.is_true("notch") && table.has("notchlower") {
        params.number("notchwidth").unwrap_or(0.5)
    } else {
        1.0
    };
    let ends = table.pairs(bottom, top);
    let notches = table.pairs("notchlower", "notchupper");
    let middles = table.numbers(middle);
    for (i, [left, right]) in table.pairs("xmin", "xmax").into_iter().enumerate() {
        let mut side = vec![[1.0, ends[i][0]], [1.0, ends[i][1]]];
        if waist != 1.0 {
            side.splice(1..1, [[1.0, notches[i][0]], [waist, middles[i]], [1.0, notches[i][1]]]);
        }
        let corner = |sign: f64| {
            move |&[reach, y]: &[f64; 2]| {
                [left.midpoint(right) + sign * reach * (right - left) / 2.0, y]
            }
        };
        panel.polygon(
            &side
                .iter()
                .map(corner(1.0))
                .chain(side.iter().rev().map(corner(-1.0)))
                .collect::<Vec<_>>(),
            looks.area(i),
        );
    }
    let thick = magnified(table, "linewidth", params.number("fatten").unwrap_or(usual_fatness));
    bars_at(
        panel,
        &styled(&styled(&thick, params, "median"), params, "middle"),
        params,
        middle,
        waist,
    )
}

pub fn crossbars(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    boxes(panel, table, params, ["ymin", "y", "ymax"], 2.5)
}

pub fn boxplots(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    let (rows, heights): (Vec<usize>, Vec<f64>) = (0..table.rows())
        .flat_map(|i| outliers(table, i).into_vec().into_iter().map(move |y| (i, y)))
        .unzip();
    marks::points(
        panel,
        &styled(&table.select(&rows).with("y", heights).with("stroke", 0.5), params, "outlier"),
        params,
    )?;
    for (edge, end) in [("lower", "ymin"), ("upper", "ymax")] {
        let whiskers = table
            .clone()
            .with("y", table.stored(edge))
            .with("yend", table.stored(end))
            .with("alpha", Value::NA);
        lines::segments(panel, &styled(&whiskers, params, "whisker"), params)?;
        if let Some(share) = params.number("staplewidth").filter(|it| *it > 0.0) {
            bars_at(panel, &styled(table, params, "staple"), params, end, share)?;
        }
    }
    boxes(panel, table, params, ["lower", "middle", "upper"], 2.0)
}

pub fn violins(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    for group in table.split("group") {
        let mut group = group.select(&group.order(&["y"]));
        let (edges, breadths) = (group.pairs("xmin", "xmax"), group.numbers("violinwidth"));
        for (name, side) in [("xmin", -0.5), ("xmax", 0.5)] {
            group.compute(name, &|i| {
                edges[i][0].midpoint(edges[i][1]) + side * breadths[i] * (edges[i][1] - edges[i][0])
            });
        }
        let outline: Vec<_> = group
            .pairs("xmin", "y")
            .into_iter()
            .chain(group.pairs("xmax", "y").into_iter().rev())
            .collect();
        panel.polygon(&outline, panel.looks(&group, params)?.area(0));
        if params.get("draw_quantiles").or(params.get("quantile.linetype")).is_some() {
            let shares = group.numbers("quantile");
            bars_at(
                panel,
                &styled(&group.filter(&|i| !shares[i].is_nan()), params, "quantile"),
                params,
                "y",
                1.0,
            )?;
        }
    }
    Ok(())
}
