//! Moving marks that would cover each other: stacking, dodging, jittering and nudging.

use super::built_layer::Layer;
use super::table::{Table, resolution};
use crate::error;
use crate::eval::{Builtin, Call};
use crate::library::distributions::random::with_generator;
use crate::packages::scales::settings::Settings;
use crate::stats::random::Generator;
use crate::value::{Result, Value};

macro_rules! positions {
    ($($name:literal($parameters:literal) $help:literal $example:literal)*) => {
        const NAMES: &[&str] = &[$($name),*];
        pub const BUILTINS: &[Builtin] = &[$(
            Builtin::new(concat!("position_", $name, "(", $parameters, ")"), |call| {
                Ok(Settings::supplied(call)?.with("name", $name).into_object(&["Position", "gg"]))
            })
            .help($help)
            .example(concat!(
                "ggplot(mtcars, aes(factor(cyl), mpg, fill = factor(am))) + geom_point(position \
                 = position_",
                $name, "(", $example, "))"
            )),
        )*];
    };
}

positions! {
    "identity"("") "Leaves marks where they are." ""
    "stack"("vjust = 1, reverse = FALSE") "Piles up marks that share an x." "vjust = 0.5"
    "fill"("vjust = 1, reverse = FALSE") "Piles up marks, and stretches each pile to a height of 1." ""
    "dodge"("width = NULL, preserve = \"total\", orientation = \"x\", reverse = FALSE") "Puts groups side by side." "0.5"
    "dodge2"("width = NULL, preserve = \"total\", padding = 0.1, reverse = FALSE") "Puts marks that overlap side by side, with gaps." "0.5"
    "jitter"("width = NULL, height = NULL, seed = NA") "Moves marks a little at random." "0.1, 0"
    "jitterdodge"("jitter.width = NULL, jitter.height = 0, dodge.width = 0.75, reverse = FALSE, \
                   seed = NA") "Puts groups side by side and jitters them." ""
    "nudge"("x = NULL, y = NULL") "Moves marks by a fixed amount." "x = 0.1"
}

/// The settings of a position that was given as an object or by name.
pub fn position_of(given: &Value) -> Result<Settings> {
    match given.as_str().or(given.is_null().then_some("identity")) {
        Some(name) if NAMES.contains(&name) => Ok(Settings::from([("name", name.into())])),
        None if given.inherits("Position") => Ok(Settings::of(given)),
        name => Err(error!("Can't find position called \"{}\".", name.unwrap_or_default())
            .hint(format!("the positions are {}", NAMES.join(", ")))),
    }
}

pub fn adjusted(call: &mut Call, layer: &Layer) -> Result<Table> {
    let position = layer.settings.part("position");
    let name = position.text("name").unwrap_or("identity");
    let mut table = layer.table.clone();
    if ["identity", "nudge"].contains(&name) {
        for (direction, [setting, column]) in
            [["x", "nudge_x"], ["y", "nudge_y"]].into_iter().enumerate()
        {
            if let Some(shifts) = position
                .numbers(setting)
                .filter(|it| !it.is_empty())
                .or(table.has(column).then(|| table.numbers(column)))
            {
                table.move_along(direction, &|i, x| x + shifts.cycled(i));
            }
        }
        return Ok(table);
    }
    let lies_along_y = layer.is_flipped
        || layer.is_discrete == [false, true]
        || position.text("orientation") == Some("y");
    let is_flipped = name != "jitter" && lies_along_y;
    table = table.flipped(is_flipped);
    let is_discrete = [0, 1].map(|d| layer.is_discrete[d ^ usize::from(is_flipped)]);
    let spacing =
        |d: usize| if is_discrete[d] { 1.0 } else { resolution(&table.numbers(["x", "y"][d])) };
    let most_groups = || {
        table
            .split("PANEL")
            .iter()
            .flat_map(|it| it.split(if it.has("xmin") { "xmin" } else { "x" }))
            .map(|it| it.rows_by("group").len())
            .max()
            .unwrap_or(1)
    };
    let fixed_count = (position.text("preserve") == Some("single")).then(most_groups);
    let jitter =
        match name {
            "jitter" => Some([0, 1].map(|d| {
                position.number(["width", "height"][d]).unwrap_or_else(|| 0.4 * spacing(d))
            })),
            "jitterdodge" => {
                let width = position.number("jitter.width").unwrap_or_else(|| 0.4 * spacing(0));
                Some([
                    width / (most_groups() + 2) as f64,
                    position.number("jitter.height").unwrap_or(0.0),
                ])
            }
            _ => None,
        };
    let seed = match position.number("seed") {
        None if jitter.is_some() => {
            with_generator(call.session, |it| it.index(i32::MAX as u64) + 1)? as u32
        }
        seed => seed.unwrap_or_default() as i32 as u32,
    };
    let mut panels = table.split("PANEL");
    for panel in &mut panels {
        match name {
            "stack" | "fill" => stack(panel, &position, name == "fill"),
            "dodge" => dodge(panel, &position, position.number("width"), fixed_count),
            "dodge2" => dodge_overlapping(panel, &position, fixed_count),
            "jitterdodge" => {
                dodge(panel, &position, position.number("dodge.width").or(Some(0.75)), None)
            }
            _ => {}
        }
        if let Some(amounts) = jitter {
            shake(panel, amounts, Generator::seeded(seed));
        }
    }
    Ok(Table::bind(panels)?.flipped(is_flipped))
}

fn shake(table: &mut Table, amounts: [f64; 2], mut generator: Generator) {
    for (direction, amount) in amounts.into_iter().enumerate().filter(|(_, amount)| *amount > 0.0) {
        let shifts: Vec<f64> =
            (0..table.rows()).map(|_| -amount + 2.0 * amount * generator.uniform()).collect();
        table.move_along(direction, &|i, x| x + shifts[i]);
    }
}

/// The last group is at the bottom of a pile. Negative values make a pile of their own.
fn stack(table: &mut Table, position: &Settings, is_filled: bool) {
    if !table.has("y") && !table.has("ymax") {
        return;
    }
    let groups = table.numbers("group");
    let lows = table.numbers("ymin");
    let highs = table.numbers(if table.has("ymax") { "ymax" } else { "y" });
    let height = |i: usize| if highs[i] == 0.0 && lows[i] < 0.0 { lows[i] } else { highs[i] };
    let mut spans = vec![[f64::NAN; 2]; table.rows()];
    for mut pile in table.rows_by(if table.has("xmin") { "xmin" } else { "x" }) {
        let sign = if position.is_true("reverse") { 1.0 } else { -1.0 };
        pile.sort_by(|&a, &b| (sign * groups[a]).total_cmp(&(sign * groups[b])));
        pile.retain(|&i| !height(i).is_nan());
        let mut tops = [0.0; 2];
        for &i in &pile {
            let top = &mut tops[usize::from(height(i) < 0.0)];
            spans[i] = [*top, *top + height(i)];
            *top += height(i);
        }
        for &i in pile.iter().filter(|_| is_filled) {
            let total: f64 = tops[usize::from(height(i) < 0.0)];
            spans[i] = spans[i].map(|end| if total == 0.0 { end } else { end / total.abs() });
        }
    }
    let share = position.number("vjust").unwrap_or(1.0);
    table.compute("ymin", &|i| spans[i][0].min(spans[i][1]));
    table.compute("ymax", &|i| spans[i][0].max(spans[i][1]));
    table.compute("y", &|i| {
        spans[i][0].min(spans[i][1]) + share * (spans[i][1] - spans[i][0]).abs()
    });
}

/// The left and right edges of each mark. One that has none is `width` wide.
fn edges(table: &Table, width: Option<f64>) -> Vec<[f64; 2]> {
    if table.has("xmin") && table.has("xmax") {
        return table.pairs("xmin", "xmax");
    }
    table
        .numbers("x")
        .iter()
        .map(|x| [-0.5, 0.5].map(|half| x + half * width.unwrap_or(0.0)))
        .collect()
}

fn set_edges(table: &mut Table, edges: &[[f64; 2]], old: &[[f64; 2]]) {
    let middle = |[left, right]: [f64; 2]| left.midpoint(right);
    table.move_along(0, &|i, x| x + middle(edges[i]) - middle(old[i]));
    if table.has("xmin") {
        table.compute("xmin", &|i| edges[i][0]);
        table.compute("xmax", &|i| edges[i][1]);
    }
}

fn dodge(table: &mut Table, position: &Settings, width: Option<f64>, fixed_count: Option<usize>) {
    let (old, groups) = (edges(table, width), table.numbers("group"));
    let width = width
        .or(old.iter().map(|[left, right]| right - left).find(|it| it.is_finite()))
        .unwrap_or(0.0);
    let mut new = old.clone();
    for rows in table.rows_by(if table.has("xmin") { "xmin" } else { "x" }) {
        let mut present: Vec<f64> = rows.iter().map(|&i| groups[i]).collect();
        present.sort_by(f64::total_cmp);
        present.dedup();
        if position.is_true("reverse") {
            present.reverse();
        }
        let count = fixed_count.unwrap_or(present.len()) as f64;
        let widest = rows.iter().map(|&i| old[i][1] - old[i][0]).fold(0.0, f64::max);
        for i in rows.into_iter().filter(|_| count > 1.0) {
            let rank = present.iter().position(|&group| group == groups[i]).unwrap_or(0) as f64;
            let middle = old[i][0].midpoint(old[i][1]) + width * ((rank + 0.5) / count - 0.5);
            new[i] = [-0.5, 0.5].map(|half| middle + half * widest / count);
        }
    }
    set_edges(table, &new, &old);
}

fn dodge_overlapping(table: &mut Table, position: &Settings, fixed_count: Option<usize>) {
    let old = edges(table, position.number("width"));
    let mut order = table.order(&["x", "group"]);
    if position.is_true("reverse") {
        let places = table.numbers("x");
        order.chunk_by_mut(|&a, &b| places[a] == places[b]).for_each(<[usize]>::reverse);
    }
    let clusters: Vec<&[usize]> =
        order.chunk_by(|&a, &b| old[b][0] < old[a][1] - 1e-9 * (old[a][1] - old[a][0])).collect();
    let is_crowded = clusters.iter().any(|rows| rows.len() > 1);
    let kept = if is_crowded { 1.0 - position.number("padding").unwrap_or(0.1) } else { 1.0 };
    let mut new = old.clone();
    for rows in clusters {
        let width = |i: usize| (old[i][1] - old[i][0]) / fixed_count.unwrap_or(rows.len()) as f64;
        let [left, right] = rows
            .iter()
            .fold(old[rows[0]], |[left, right], &i| [left.min(old[i][0]), right.max(old[i][1])]);
        let mut start = left.midpoint(right) - rows.iter().map(|&i| width(i)).sum::<f64>() / 2.0;
        for &i in rows {
            new[i] = [-0.5, 0.5].map(|half| start + width(i) * (0.5 + half * kept));
            start += width(i);
        }
    }
    set_edges(table, &new, &old);
}
