//! Geoms that are filled: bars, tiles, bands and polygons.

use super::lines;
use crate::packages::ggplot2::panel::Panel;
use crate::packages::ggplot2::table::{Table, resolution};
use crate::packages::scales::settings::Settings;
use crate::plot::canvas::corners;
use crate::plot::display::{Paint, Stroke};
use crate::value::{Result, Value};

/// Gives each mark edges along a direction. Unless it has a size, it takes the share `usual` of
/// the gap between marks. The share `before` of it lies before its place.
fn spread(
    table: &mut Table,
    params: &Settings,
    direction: usize,
    is_discrete: bool,
    usual: f64,
    before: f64,
) {
    let [place, size, low, high] =
        [["x", "width", "xmin", "xmax"], ["y", "height", "ymin", "ymax"]][direction];
    let given = params.get(size).or(params.get("height").filter(|_| !table.has("y")));
    if let Some(given) = given {
        table.set(size, given);
    } else if !table.has(size) {
        let gaps = table.split("PANEL").into_iter().map(|panel| resolution(&panel.numbers(place)));
        table.set(size, usual * if is_discrete { 1.0 } else { gaps.fold(f64::INFINITY, f64::min) });
    }
    let marks = table.pairs(place, size);
    table.compute(low, &|i| marks[i][0] - before * marks[i][1]);
    table.compute(high, &|i| marks[i][0] + (1.0 - before) * marks[i][1]);
}

pub fn widen(table: &mut Table, params: &Settings, is_discrete: [bool; 2]) {
    let width = params.get("width").or(params.get("height")).cloned();
    spread(table, &[("width", width.into())].into(), 0, is_discrete[0], 0.9, 0.5);
}

pub fn bars(table: &mut Table, params: &Settings, is_discrete: [bool; 2]) {
    let heights = table.numbers("y");
    table.compute("ymin", &|i| if heights[i] > 0.0 { 0.0 } else { heights[i] });
    table.compute("ymax", &|i| if heights[i] < 0.0 { 0.0 } else { heights[i] });
    spread(table, params, 0, is_discrete[0], 0.9, params.number("just").unwrap_or(0.5));
}

pub fn tiles(table: &mut Table, params: &Settings, is_discrete: [bool; 2]) {
    for (direction, justification) in ["hjust", "vjust"].into_iter().enumerate() {
        spread(
            table,
            params,
            direction,
            is_discrete[direction],
            1.0,
            1.0 - params.number(justification).unwrap_or(0.5),
        );
    }
}

pub fn ribbons(table: &mut Table, params: &Settings, is_discrete: [bool; 2]) {
    lines::sort(table, params, is_discrete);
    table.set("y", table.stored("ymin"));
}

pub fn down_to_zero(table: &mut Table, params: &Settings, is_discrete: [bool; 2]) {
    lines::sort(table, params, is_discrete);
    table.set("ymin", 0.0);
    table.set("ymax", table.stored("y"));
}

fn paint_rectangles(panel: &mut Panel, table: &Table, paint: &dyn Fn(usize) -> Paint) {
    for (i, (across, up)) in
        table.pairs("xmin", "xmax").into_iter().zip(table.pairs("ymin", "ymax")).enumerate()
    {
        panel.polygon(&corners([across, up]), paint(i));
    }
}

pub fn rectangles(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    let looks = panel.looks(table, params)?;
    paint_rectangles(panel, table, &|i| looks.area(i));
    Ok(())
}

/// A fill with a fine edge of its own colour, so that no seam shows between neighbours.
pub fn seamless(fill: Option<crate::plot::colour::Colour>) -> Paint {
    Paint { stroke: fill.filter(|it| it.is_opaque()).map(|it| Stroke::solid(it, 0.4)), fill }
}

pub fn cells(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    let looks = panel.looks(table, params)?;
    paint_rectangles(panel, table, &|i| seamless(looks.fill(i)));
    Ok(())
}

pub fn hexagons(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    const CORNERS: [[f64; 2]; 6] =
        [[1.0, 1.0], [0.0, 2.0], [-1.0, 1.0], [-1.0, -1.0], [0.0, -2.0], [1.0, -1.0]];
    let (looks, sizes) = (panel.looks(table, params)?, table.pairs("width", "height"));
    for (i, [x, y]) in table.pairs("x", "y").into_iter().enumerate() {
        let outline = CORNERS.map(|[across, up]| {
            [x + across * sizes[i][0] / 2.0, y + up * sizes[i][1] / 12f64.sqrt()]
        });
        panel.polygon(&outline, looks.area(i));
    }
    Ok(())
}

/// For each group, the space between `ymin` and `ymax`, with a line along the edges that are named.
pub fn bands(panel: &mut Panel, table: &Table, params: &Settings, usual_edges: &str) -> Result<()> {
    let looks = panel.looks(table, params)?;
    let edges = params.text("outline.type").unwrap_or(usual_edges);
    let (lows, highs) = (table.pairs("x", "ymin"), table.pairs("x", "ymax"));
    for rows in table.rows_by("group") {
        for unbroken in
            rows.split(|&i| [lows[i], highs[i]].as_flattened().iter().any(|x| x.is_nan()))
        {
            let upper: Vec<_> = unbroken.iter().map(|&i| highs[i]).collect();
            let lower: Vec<_> = unbroken.iter().rev().map(|&i| lows[i]).collect();
            let Paint { stroke, fill } = looks.area(rows[0]);
            panel.polygon(
                &[&upper[..], &lower].concat(),
                Paint { stroke: stroke.filter(|_| edges == "full"), fill },
            );
            panel.line(&upper, stroke.filter(|_| ["upper", "both"].contains(&edges)));
            panel.line(&lower, stroke.filter(|_| ["lower", "both"].contains(&edges)));
        }
    }
    Ok(())
}

pub fn curves_with_bands(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    for group in table.split("group") {
        if params.flag("se") != Some(false) {
            bands(panel, &group, params, "none")?;
        }
        lines::paths(panel, &group.with("alpha", Value::NA), params)?;
    }
    Ok(())
}

/// The rows that have a `level` are its interval's band, and the others are the line.
pub fn forecasts(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    let levels = table.numbers("level");
    for interval in table.filter(&|i| !levels[i].is_nan()).split("level") {
        let colours = interval.stored("colour");
        let shaded = interval.with("fill", colours).with("alpha", 0.25);
        bands(panel, &shaded, params, "none")?;
    }
    lines::paths(panel, &table.filter(&|i| levels[i].is_nan()), params)
}

/// Twice the area of a ring, negative if it runs clockwise.
fn turning(ring: &[[f64; 2]]) -> f64 {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum()
}

/// A polygon for each group. Its subgroups after the first are holes.
pub fn polygons(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    for group in table.split("group") {
        let paint = panel.looks(&group, params)?.area(0);
        if !group.has("subgroup") {
            panel.polygon(&group.pairs("x", "y"), paint);
            continue;
        }
        let mut rings: Vec<_> =
            group.split("subgroup").iter().map(|ring| ring.pairs("x", "y")).collect();
        // The bands between contours come with their holes running backwards already.
        let (sense, start) = (turning(&rings[0]), rings[0][0]);
        rings
            .iter_mut()
            .skip(1)
            .filter(|ring| !group.has("piece") && turning(ring) * sense > 0.0)
            .for_each(|ring| ring.reverse());
        let joined: Vec<_> =
            rings.iter().flat_map(|ring| ring.iter().copied().chain([ring[0], start])).collect();
        panel.polygon(&joined, Paint { stroke: None, ..paint });
        rings.iter().for_each(|ring| panel.polygon(ring, Paint { fill: None, ..paint }));
    }
    Ok(())
}
