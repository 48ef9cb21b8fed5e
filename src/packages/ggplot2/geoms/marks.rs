//! Geoms that put something at a place: symbols, dots and text.

use super::{lines, magnified};
use crate::error;
use crate::library::graphics::styles::{Cycle, Symbol, symbols};
use crate::packages::ggplot2::panel::{Panel, numbers};
use crate::packages::ggplot2::table::Table;
use crate::packages::ggplot2::text::{Caption, TextStyle, font, labels, parsed};
use crate::packages::ggplot2::units::{self, POINTS_PER_MM};
use crate::packages::scales::settings::Settings;
use crate::plot::canvas::{Lettering, Place};
use crate::plot::colour::Colour;
use crate::plot::display::{LINE_UNIT, Mark, Paint, Stroke};
use crate::plot::geometry::Region;
use crate::plot::label::Label;
use crate::value::{Result, Text, Value};
use rustc_hash::FxHashMap;

/// The names of the symbols 0 to 25.
const SHAPES: &str = "square open,circle open,triangle open,plus,cross,diamond open,triangle down \
    open,square cross,asterisk,diamond plus,circle plus,star,square plus,circle cross,triangle \
    square,square,circle small,triangle,diamond,circle,bullet,circle filled,square \
    filled,diamond filled,triangle filled,triangle down filled";

fn shapes(column: &Value) -> Result<Vec<Symbol>> {
    let Some(names) = column.elements::<Text>() else { return symbols(column) };
    let named = |name: &Text| match name.get().filter(|it| it.chars().count() > 1) {
        None => Ok(symbols(&name.clone().into())?[0]),
        Some(name) => {
            let number = SHAPES
                .split(',')
                .position(|it| it == name.replace("square triangle", "triangle square"))
                .or(name.parse().ok().filter(|it| *it < 26));
            number
                .map(|it| Symbol::Shape(it as u8))
                .ok_or_else(|| error!("Shape aesthetic contains invalid value: \"{name}\"."))
        }
    };
    names.iter().map(named).collect()
}

pub fn points(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    // A stroke of 1 is half of a millimetre's worth of line units.
    const STROKE: f64 = 96.0 / 25.4 / 2.0;
    let looks = panel.looks(table, params)?;
    let shapes = Cycle::new(shapes(&table.stored("shape"))?, Symbol::None);
    let (sizes, strokes) = (numbers(table, "size", 1.5)?, numbers(table, "stroke", 0.5)?);
    let mut marks = Vec::new();
    let mut known = FxHashMap::default();
    let mut places = Vec::with_capacity(table.rows());
    for (i, data) in table.pairs("x", "y").into_iter().enumerate() {
        let edge = if strokes[i].is_nan() { 0.0 } else { STROKE * strokes[i].max(0.0) };
        let size = sizes[i] * POINTS_PER_MM + edge;
        let colour = looks.colour(i).unwrap_or(Colour::TRANSPARENT);
        let fill = looks.fill(i);
        match shapes[i] {
            _ if !(size > 0.0 && size < 1e4) => {}
            Symbol::None => {}
            Symbol::Character(letter) => {
                let lettering = Lettering {
                    font: font(size, &Value::Null, 0),
                    colour,
                    degrees: 0.0,
                    along: 0.5,
                    up: None,
                    spacing: 0.0,
                };
                panel.canvas.label(panel.place(data), &Label::Text(letter.into()), lettering);
            }
            Symbol::Shape(symbol) => {
                let which = *known
                    .entry((symbol, size.to_bits(), edge.to_bits(), colour, fill))
                    .or_insert_with(|| {
                        marks.push(Mark::new(
                            symbol,
                            0.375 * size as f32,
                            Stroke::solid(colour, (edge as f32).max(0.01) * LINE_UNIT),
                            fill,
                        ));
                        marks.len() as u32 - 1
                    });
                places.push((panel.place(data), which));
            }
        }
    }
    panel.canvas.marks_at(marks, places.into_iter());
    Ok(())
}

pub fn points_with_intervals(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    lines::intervals(panel, table, params)?;
    points(panel, &magnified(table, "size", params.number("fatten").unwrap_or(4.0)), params)
}

/// Numbers the dots of each stack, and gives the layer its extent.
pub fn stack_dots(table: &mut Table, params: &Settings, _: [bool; 2]) {
    let bins_along_y = params.text("binaxis") == Some("y");
    if !bins_along_y {
        table.set("y", 0.0);
    }
    let sense = params.text("stackdir").unwrap_or("up");
    let keys = ["PANEL", "x", "y", "group"];
    let order = table.order(&keys);
    let keys: Vec<_> = keys
        .iter()
        .take(if params.is_true("stackgroups") { 3 } else { 4 })
        .map(|name| table.numbers(name))
        .collect();
    let mut heights = vec![0.0; table.rows()];
    for stack in order.chunk_by(|&a, &b| keys.iter().all(|key| key[a] == key[b])) {
        let middle = (stack.len() - 1) as f64 / 2.0;
        for (&row, rank) in stack.iter().zip((0..).map(f64::from)) {
            heights[row] = match sense {
                "down" => -rank - 0.5,
                "center" => rank - middle,
                "centerwhole" => rank - middle.floor(),
                _ => rank + 0.5,
            };
        }
    }
    table.set("stackpos", heights);
    let start = match sense {
        "up" => 0.0,
        "down" => -1.0,
        _ => -0.5,
    };
    let mut dots = table.clone().flipped(bins_along_y);
    let (places, width) = (dots.pairs("x", "y"), dots.first("binwidth"));
    let room = if bins_along_y { params.number("width").unwrap_or(0.9) } else { 1.0 };
    dots.compute("xmin", &|i| places[i][0] - width / 2.0);
    dots.compute("xmax", &|i| places[i][0] + width / 2.0);
    dots.compute("ymin", &|i| places[i][1] + start * room);
    dots.compute("ymax", &|i| places[i][1] + (start + 1.0) * room);
    *table = dots.flipped(bins_along_y);
}

pub fn dots(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    let looks = panel.looks(table, params)?;
    let binned = usize::from(params.text("binaxis") == Some("y"));
    let along = panel.projection.along(binned);
    let share = params.number("dotsize").unwrap_or(1.0) * table.first("binwidth")
        / panel.span(binned).length();
    let diameter = share * (panel.region[along][1] - panel.region[along][0]);
    let ratio = params.number("stackratio").unwrap_or(1.0);
    let heights = table.numbers("stackpos");
    let strokes = table.numbers("stroke");
    let rests = !params.text("stackdir").is_some_and(|it| it.starts_with("center"));
    let (mut marks, mut places) = (Vec::new(), Vec::new());
    for (i, data) in
        table.pairs("x", "y").into_iter().enumerate().filter(|_| (0.0..1e4).contains(&diameter))
    {
        let mut place = panel.place(data);
        place[1 - along] += diameter
            * (heights[i] * ratio
                + if rests { heights[i].signum() * (1.0 - ratio) / 2.0 } else { 0.0 });
        let stroke = looks
            .line(i)
            .map(|line| Stroke { width: strokes[i].max(0.0) as f32 * LINE_UNIT, ..line });
        let mark = Mark {
            symbol: 21,
            radius: diameter as f32 / 2.0,
            paint: Paint { stroke, fill: looks.fill(i) },
        };
        if marks.last() != Some(&mark) {
            marks.push(mark);
        }
        places.push((place, marks.len() as u32 - 1));
    }
    panel.canvas.marks_at(marks, places.into_iter());
    Ok(())
}

/// A justification that is a number or a word. "inward" depends on the side that the text is on.
fn justification(given: &Value, row: usize, share: f64) -> f64 {
    let own = given.element(row % given.len().max(1)).unwrap_or_default();
    let inward = if (share - 0.5).abs() < 0.001 { 0.5 } else { share.round().clamp(0.0, 1.0) };
    match own.as_str() {
        Some("left" | "bottom") => 0.0,
        Some("right" | "top") => 1.0,
        Some("inward") => inward,
        Some("outward") => 1.0 - inward,
        _ => own.first().filter(|it: &f64| it.is_finite()).unwrap_or(0.5),
    }
}

/// Each row that has a label, with its place and its caption.
fn captions(
    panel: &Panel,
    table: &Table,
    params: &Settings,
) -> Result<Vec<(usize, Place, Caption)>> {
    let given = table.column("label");
    let labels = labels(&if params.is_true("parse") && given.is_atomic() {
        parsed(&given)?
    } else {
        given
    })?;
    let looks = panel.looks(table, params)?;
    let sizes = table.numbers("size");
    let angles = table.numbers("angle");
    let heights = table.numbers("lineheight");
    let unit = if params.text("size.unit") == Some("pt") { 1.0 } else { POINTS_PER_MM };
    let faces = table.stored("fontface");
    let justifications = [table.stored("hjust"), table.stored("vjust")];
    let caption = |(i, (data, label)): (usize, ([f64; 2], Option<Label>))| {
        let place = panel.place(data);
        let size = Some(sizes[i] * unit).filter(|it| (0.0..1e4).contains(it))?;
        let share =
            |d: usize| (place[d] - panel.region[d][0]) / (panel.region[d][1] - panel.region[d][0]);
        let style = TextStyle {
            font: font(size, &faces, i),
            colour: looks.colour(i).unwrap_or(Colour::TRANSPARENT),
            justification: [0, 1].map(|d| justification(&justifications[d], i, share(d))),
            angle: if angles[i].is_finite() { angles[i] } else { 0.0 },
            spacing: 1.2 * heights[i] * size,
            margin: Region::default(),
        };
        Some((i, place, Caption { label: label?, style }))
    };
    let mut captions: Vec<_> =
        table.pairs("x", "y").into_iter().zip(labels).enumerate().filter_map(caption).collect();
    if params.is_true("repel") {
        repel(&mut captions, panel.region);
    }
    Ok(captions)
}

/// Moves each label to the first place beside its point where it is clear of the others so far.
fn repel(captions: &mut [(usize, Place, Caption)], panel: Region) {
    const GAP: f64 = 3.0;
    const MOST_LABELS: usize = 2000;
    const STEPS: [[f64; 2]; 8] = [
        [0.0, 1.0],
        [0.0, -1.0],
        [1.0, 0.0],
        [-1.0, 0.0],
        [1.0, 1.0],
        [-1.0, 1.0],
        [1.0, -1.0],
        [-1.0, -1.0],
    ];
    let mut taken: Vec<Region> = Vec::new();
    for (_, place, caption) in captions.iter_mut().take(MOST_LABELS) {
        let size = caption.bare_size().map(|length| length + GAP);
        let places = STEPS.map(|step| [0, 1].map(|d| place[d] + step[d] * (size[d] / 2.0 + GAP)));
        let room = |place: Place| about(place, size, [0.5; 2]);
        let is_inside =
            |own: Region| (0..2).all(|d| panel[d][0] <= own[d][0] && own[d][1] <= panel[d][1]);
        let is_free = |&place: &Place| is_inside(room(place)) && !overlaps(room(place), &taken);
        *place = places.into_iter().find(is_free).unwrap_or(places[0]);
        caption.style.justification = [0.5; 2];
        taken.push(room(*place));
    }
}

fn overlaps(own: Region, others: &[Region]) -> bool {
    others.iter().any(|other| (0..2).all(|d| own[d][0] < other[d][1] && other[d][0] < own[d][1]))
}

/// Segments that join compared groups, with the `annotation` above each level one.
pub fn brackets(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    lines::segments(panel, table, params)?;
    let ends = table.pairs("x", "xend");
    let mut notes = table.clone().with("label", table.stored("annotation"));
    notes.compute("x", &|i| ends[i][0].midpoint(ends[i][1]));
    for (name, usual) in [("size", 3.88), ("hjust", 0.5), ("vjust", -0.3), ("lineheight", 1.2)] {
        notes.set(name, usual);
    }
    texts(panel, &notes.filter(&|i| ends[i][0] != ends[i][1]), params)
}

/// The rectangle of a size that is justified about a place.
fn about(place: Place, size: [f64; 2], justification: [f64; 2]) -> Region {
    [0, 1].map(|d| [0.0, 1.0].map(|end| place[d] + (end - justification[d]) * size[d]))
}

pub fn texts(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    let mut taken: Vec<Region> = Vec::new();
    for (_, place, caption) in captions(panel, table, params)? {
        if params.is_true("check_overlap") {
            let own = about(place, caption.bare_size(), caption.style.justification);
            if overlaps(own, &taken) {
                continue;
            }
            taken.push(own);
        }
        caption.draw_at(panel.canvas, place);
    }
    Ok(())
}

pub fn boxed_texts(panel: &mut Panel, table: &Table, params: &Settings) -> Result<()> {
    let table = params
        .get("label.size")
        .map_or(table.clone(), |width| table.clone().with("linewidth", width));
    let looks = panel.looks(&table, params)?;
    for (i, place, mut caption) in captions(panel, &table.with("alpha", Value::NA), params)? {
        // Here a line is as high as the label's own.
        let length = |name, lines: f64| {
            params.get(name).map_or(14.4 * lines, |it| units::points(it, 0, 0.0))
                * caption.style.spacing
                / 1.2
                / 14.4
        };
        let (padding, radius) = (length("label.padding", 0.25), length("label.r", 0.15));
        let [width, height] = caption.bare_size();
        let [across, up] = about(
            [0.0; 2],
            [width + 2.0 * padding, height + 2.0 * padding],
            caption.style.justification,
        );
        let (sin, cos) = caption.style.angle.to_radians().sin_cos();
        let turned = |[x, y]: Place| [place[0] + x * cos - y * sin, place[1] + x * sin + y * cos];
        let corner = |step: usize| {
            let (quarter, angle) = (step / 4, (step - step / 4) as f64 * 30f64.to_radians());
            let centre = [
                if quarter % 3 == 0 { across[1] - radius } else { across[0] + radius },
                if quarter < 2 { up[1] - radius } else { up[0] + radius },
            ];
            turned([centre[0] + radius * angle.cos(), centre[1] + radius * angle.sin()])
        };
        panel.canvas.polygon(&(0..16).map(corner).collect::<Vec<_>>(), looks.area(i));
        caption.style.justification[1] = 0.0;
        caption.draw_at(
            panel.canvas,
            turned([across[0] + padding + caption.style.justification[0] * width, up[0] + padding]),
        );
    }
    Ok(())
}
