//! Geoms that are made of lines.

use crate::packages::ggplot2::panel::Panel;
use crate::packages::ggplot2::table::Table;
use crate::packages::ggplot2::units::points;
use crate::packages::scales::settings::Settings;
use crate::plot::geometry::extent;
use crate::value::Result;

pub fn sort(table: &mut Table, _: &Settings, _: [bool; 2]) {
    *table = table.select(&table.order(&["PANEL", "group", "x"]));
}

/// A line for each group. Each stretch has the look of the row at which it starts.
pub fn paths(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    let (looks, places) = (panel.looks(table, params)?, table.pairs("x", "y"));
    for rows in table.rows_by("group") {
        let mut start = 0;
        for alike in rows.chunk_by(|&a, &b| looks.line(a) == looks.line(b)) {
            let path: Vec<_> =
                rows[start..].iter().take(alike.len() + 1).map(|&i| places[i]).collect();
            panel.arrow(&panel.trace(&path), looks.line(alike[0]), params.get("arrow"));
            start += alike.len();
        }
    }
    Ok(())
}

pub fn steps(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    for group in table.split("group") {
        let places = group.pairs("x", "y");
        let mut stairs = group.select(&Vec::from_iter((0..3 * group.rows() - 2).map(|i| i / 3)));
        let turn = |i: usize| match params.text("direction") {
            Some("vh") => places[i][0],
            Some("mid") => places[i][0].midpoint(places[i + 1][0]),
            _ => places[i + 1][0],
        };
        stairs.compute("x", &|i| if i % 3 == 0 { places[i / 3][0] } else { turn(i / 3) });
        stairs.compute("y", &|i| places[(i + 1) / 3][1]);
        paths(panel, &stairs, params)?;
    }
    Ok(())
}

/// A line for each row, through the places that `path` gives for it.
fn each_row(
    panel: &mut Panel,
    table: &Table,
    params: &Settings,
    path: &dyn Fn(usize) -> Vec<[f64; 2]>,
) -> Result<()> {
    let looks = panel.looks(table, params)?;
    for i in 0..table.rows() {
        panel.arrow(&panel.trace(&path(i)), looks.line(i), params.get("arrow"));
    }
    Ok(())
}

pub fn segments(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    let end = |name, otherwise| if table.has(name) { name } else { otherwise };
    let (from, to) = (table.pairs("x", "y"), table.pairs(end("xend", "x"), end("yend", "y")));
    each_row(panel, table, params, &|i| vec![from[i], to[i]])
}

/// Arcs of circles. A curvature of 1 is a half circle that bends to the right.
pub fn arcs(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    let looks = panel.looks(table, params)?;
    let curvature = params.number("curvature").unwrap_or(0.5);
    let half = 2.0 * if curvature == 0.0 { 1e-6 } else { curvature }.atan();
    for (i, (from, to)) in
        table.pairs("x", "y").into_iter().zip(table.pairs("xend", "yend")).enumerate()
    {
        let (from, to) = (panel.place(from), panel.place(to));
        let chord = [to[0] - from[0], to[1] - from[1]];
        let at = |step: i32| {
            let (sin, cos) = (half * f64::from(step) / 20.0).sin_cos();
            let along = 0.5 + sin / half.sin() / 2.0;
            let aside = (cos - half.cos()) / half.sin() / 2.0;
            [
                from[0] + along * chord[0] + aside * chord[1],
                from[1] + along * chord[1] - aside * chord[0],
            ]
        };
        panel.arrow(&(-20..=20).map(at).collect::<Vec<_>>(), looks.line(i), params.get("arrow"));
    }
    Ok(())
}

pub fn sloping(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    let table = &table.distinct()?;
    let (ends, lines) = (panel.span(0).range(), table.pairs("intercept", "slope"));
    each_row(panel, table, params, &|i| ends.map(|x| [x, lines[i][0] + lines[i][1] * x]).to_vec())
}

/// Lines from edge to edge, at places along a direction.
pub fn across(panel: &mut Panel, table: &Table, params: &Settings, direction: usize) -> Result<()> {
    let table = &table.distinct()?;
    let places = table.numbers(["xintercept", "yintercept"][direction]);
    let end = |at: f64, edge: f64| if direction == 0 { [at, edge] } else { [edge, at] };
    each_row(panel, table, params, &|i| {
        vec![end(places[i], f64::NEG_INFINITY), end(places[i], f64::INFINITY)]
    })
}

pub fn intervals(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    let (from, to) = (table.pairs("x", "ymin"), table.pairs("x", "ymax"));
    each_row(panel, table, params, &|i| vec![from[i], to[i]])
}

pub fn error_bars(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    intervals(panel, table, params)?;
    for end in ["ymin", "ymax"] {
        let (from, to) = (table.pairs("xmin", end), table.pairs("xmax", end));
        each_row(panel, table, params, &|i| vec![from[i], to[i]])?;
    }
    Ok(())
}

/// Gives the places and lengths of a direction's ticks.
type Ticks<'a> = dyn Fn(&Panel, usize, f64) -> Vec<[f64; 2]> + 'a;

/// Ticks inside the edges that `sides` names.
fn edge_ticks(panel: &mut Panel, table: &Table, params: &Settings, ticks: &Ticks) -> Result<()> {
    let (looks, sides) = (panel.looks(table, params)?, params.text("sides").unwrap_or("bl"));
    for (side, direction, end) in [('b', 0, 0), ('t', 0, 1), ('l', 1, 0), ('r', 1, 1)] {
        if !sides.contains(side) {
            continue;
        }
        let breadth = extent(panel.region)[panel.projection.along(1 - direction)];
        let inwards = if (end == 0) == params.is_true("outside") { -1.0 } else { 1.0 };
        for (i, [place, length]) in ticks(panel, direction, breadth).into_iter().enumerate() {
            let share = panel.span(direction).share(place);
            let ends = [0.0, inwards * length / breadth].map(|depth| f64::from(end) + depth).map(
                |depth| {
                    panel.at_shares(if direction == 0 { [share, depth] } else { [depth, share] })
                },
            );
            panel.canvas.line(&ends, looks.line(i));
        }
    }
    Ok(())
}

pub fn rug(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    edge_ticks(panel, table, params, &|_, direction, breadth| {
        let length = params.get("length").map_or(0.03 * breadth, |it| points(it, 0, breadth));
        table.numbers(["x", "y"][direction]).iter().map(|&place| [place, length]).collect()
    })
}

pub fn log_ticks(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    const MILLIMETRE: f64 = 72.0 / 25.4;
    let base = params.number("base").unwrap_or(10.0).clamp(2.0, 100.0);
    edge_ticks(panel, table, params, &|panel, direction, _| {
        let [low, high] = panel.span(direction).range().map(|power| power.clamp(-300.0, 300.0));
        let mut ticks = Vec::new();
        for power in (low.floor() as i32..=high as i32).map(f64::from) {
            for multiple in (1..base as i32).map(f64::from) {
                let length = if multiple == 1.0 {
                    3.0
                } else if multiple == base / 2.0 {
                    2.0
                } else {
                    1.0
                };
                ticks.push([power + multiple.log(base), length * MILLIMETRE]);
            }
        }
        ticks
    })
}
