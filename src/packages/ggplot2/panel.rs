//! A panel as geoms draw in it, and the strokes and fills of a table's rows.

use super::table::Table;
use super::units::{POINTS_PER_MM, points};
use super::view::{Projection, Span};
use crate::library::graphics::styles::{Cycle, Palette, line_types};
use crate::packages::scales::settings::Settings;
use crate::plot::canvas::{Canvas, Place, is_finite};
use crate::plot::colour::Colour;
use crate::plot::display::{Cap, Dashes, LINE_UNIT, Paint, Stroke};
use crate::plot::geometry::{Region, extent};
use crate::value::{Result, Value};

/// The width on the page of a line with `linewidth = 1`.
pub const LINE_WIDTH: f64 = POINTS_PER_MM * LINE_UNIT as f64;

pub fn cap_named(name: Option<&str>) -> Cap {
    match name {
        Some("round") => Cap::Round,
        Some("square") => Cap::Square,
        _ => Cap::Butt,
    }
}

pub struct Panel<'a> {
    pub canvas: &'a mut Canvas,
    pub region: Region,
    pub spans: [&'a Span; 2],
    pub projection: Projection,
    /// Whether the places that it is given have y first.
    pub is_flipped: bool,
    pub palette: &'a Palette,
}

impl Panel<'_> {
    /// The span along which the first (direction 0) or second (1) of a place's numbers lies.
    pub fn span(&self, direction: usize) -> &Span {
        self.spans[direction ^ usize::from(self.is_flipped)]
    }

    #[inline]
    fn shares(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [x, y] = if self.is_flipped { [y, x] } else { [x, y] };
        [self.spans[0].share(x), self.spans[1].share(y)]
    }

    /// Where on the page some shares of the spans of x and y lie.
    #[inline]
    pub fn at_shares(&self, shares: [f64; 2]) -> Place {
        let within = self.projection.apply(shares);
        [0, 1].map(|d| self.region[d][0] + within[d] * (self.region[d][1] - self.region[d][0]))
    }

    #[inline]
    pub fn place(&self, data: [f64; 2]) -> Place {
        self.at_shares(self.shares(data))
    }

    /// The page's places along a path. Where straight lines bend, they get places in between.
    pub fn trace(&self, path: &[[f64; 2]]) -> Vec<Place> {
        let is_straight = matches!(self.projection, Projection::Flat { .. })
            && self.spans.iter().all(|it| !it.warp.changes_numbers());
        if is_straight {
            return path.iter().map(|&data| self.place(data)).collect();
        }
        let bounded = |data: [f64; 2]| {
            [0, 1].map(|d| {
                if data[d].is_infinite() {
                    self.span(d).range()[usize::from(data[d] > 0.0)]
                } else {
                    data[d]
                }
            })
        };
        let mut places: Vec<Place> =
            path.first().map(|&data| self.place(data)).into_iter().collect();
        for pair in path.windows(2) {
            let [from, to] = [bounded(pair[0]), bounded(pair[1])];
            let [a, b] = [self.shares(pair[0]), self.shares(pair[1])];
            let steps = ((100.0 * (a[0] - b[0]).hypot(a[1] - b[1])).ceil() as usize).clamp(1, 200);
            let between = |step: usize| {
                [0, 1].map(|d| from[d] + (to[d] - from[d]) * step as f64 / steps as f64)
            };
            places.extend((1..=steps).map(|step| self.place(between(step))));
        }
        places
    }

    pub fn line(&mut self, path: &[[f64; 2]], stroke: Option<Stroke>) {
        let places = self.trace(path);
        self.canvas.line(&places, stroke);
    }

    pub fn polygon(&mut self, corners: &[[f64; 2]], paint: Paint) {
        let mut places = self.trace(&[corners, &corners[..corners.len().min(1)]].concat());
        places.pop();
        self.canvas.polygon(&places, paint);
    }

    /// A line through places on the page, with the heads that an `arrow` asks for.
    pub fn arrow(&mut self, places: &[Place], stroke: Option<Stroke>, arrow: Option<&Value>) {
        self.canvas.line(places, stroke);
        let (Some(stroke), Some(arrow)) =
            (stroke, arrow.filter(|it| it.inherits("arrow")).map(Settings::of))
        else {
            return;
        };
        let [width, height] = extent(self.region);
        let length = points(&arrow.value("length"), 0, width.min(height));
        let spread = arrow.number("angle").unwrap_or(30.0).to_radians();
        let places: Vec<Place> = places.iter().copied().filter(|&place| is_finite(place)).collect();
        let (&[first, second, ..], &[.., before, last]) = (&places[..], &places[..]) else {
            return;
        };
        for (name, tip, from) in [("first", first, second), ("last", last, before)] {
            if ![name, "both"].contains(&arrow.text("ends").unwrap_or("last")) {
                continue;
            }
            let back = (from[1] - tip[1]).atan2(from[0] - tip[0]);
            let barb = |angle: f64| [tip[0] + length * angle.cos(), tip[1] + length * angle.sin()];
            let head = [barb(back - spread), tip, barb(back + spread)];
            match arrow.text("type") {
                Some("closed") => self
                    .canvas
                    .polygon(&head, Paint { stroke: Some(stroke), fill: Some(stroke.colour) }),
                _ => self.canvas.line(&head, Some(stroke)),
            }
        }
    }

    pub fn looks(&self, table: &Table, params: &Settings) -> Result<Looks> {
        let colours = |name| {
            Ok::<_, crate::value::Error>(Cycle::new(
                self.palette.colours(&table.stored(name))?,
                Colour::TRANSPARENT,
            ))
        };
        Ok(Looks {
            colours: colours("colour")?,
            fills: colours("fill")?,
            opacities: numbers(table, "alpha", f64::NAN)?,
            widths: numbers(table, "linewidth", 0.5)?,
            dashes: Cycle::new(line_types(&table.stored("linetype"))?, Some(Dashes::default())),
            cap: cap_named(params.text("lineend")),
        })
    }
}

/// A column that need not be stored in full.
pub fn numbers(table: &Table, name: &str, if_absent: f64) -> Result<Cycle<f64>> {
    Ok(Cycle::new(table.stored(name).into_vector()?.into_vec(), if_absent))
}

pub struct Looks {
    colours: Cycle<Colour>,
    fills: Cycle<Colour>,
    opacities: Cycle<f64>,
    widths: Cycle<f64>,
    dashes: Cycle<Option<Dashes>>,
    cap: Cap,
}

impl Looks {
    fn faded(&self, colour: Colour, row: usize) -> Option<Colour> {
        let opacity = self.opacities[row];
        colour
            .visible()
            .map(|it| if opacity.is_nan() { it } else { it.with_opacity(opacity) })?
            .visible()
    }

    pub fn colour(&self, row: usize) -> Option<Colour> {
        self.faded(self.colours[row], row)
    }

    pub fn fill(&self, row: usize) -> Option<Colour> {
        self.faded(self.fills[row], row)
    }

    /// The edge of an area, which `alpha` leaves alone.
    pub fn outline(&self, row: usize) -> Option<Stroke> {
        let width = Some((self.widths[row] * LINE_WIDTH) as f32)
            .filter(|width| (1e-6..1e4).contains(width))?;
        Some(Stroke {
            colour: self.colours[row].visible()?,
            width,
            dashes: self.dashes[row]?,
            cap: self.cap,
        })
    }

    pub fn line(&self, row: usize) -> Option<Stroke> {
        Some(Stroke { colour: self.colour(row)?, ..self.outline(row)? })
    }

    pub fn area(&self, row: usize) -> Paint {
        Paint { stroke: self.outline(row), fill: self.fill(row) }
    }
}
