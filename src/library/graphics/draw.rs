//! What a pen draws inside a plot, in the user's coordinates.

use super::pen::{Pen, line_width};
use super::styles::{Cycle, Symbol, symbols};
use crate::bail;
use crate::plot::canvas::{Lettering, Place, corners};
use crate::plot::colour::Colour;
use crate::plot::display::{Mark, Paint, Stroke};
use crate::plot::geometry::{POINTS_PER_INCH, Region};
use crate::plot::label::Label;
use crate::system::interrupt;
use crate::value::{Kind, Result};
use rustc_hash::FxHashMap;

/// The radius of a circle as a fraction of the font's size.
const SYMBOL_RADIUS: f64 = 0.225;

/// The head of an arrow.
#[derive(Clone, Copy)]
pub struct Heads {
    pub inches: f64,
    pub degrees: f64,
    /// Whether there is one at the start, and at the end.
    pub at: [bool; 2],
}

impl Pen {
    pub fn places(&self, x: &[f64], y: &[f64]) -> Vec<Place> {
        let canvas = self.view();
        x.iter().zip(y).map(|(&x, &y)| canvas.place(x, y)).collect()
    }

    /// Draws the data as `type` says: points, lines, both, spikes or steps.
    pub fn data(&self, x: &[f64], y: &[f64]) -> Result<()> {
        let kind = self.letter("type").unwrap_or('p');
        match kind {
            'p' | 'n' => self.require_plot()?,
            'l' | 'o' => self.lines(x, y)?,
            'b' | 'c' => self.links(x, y)?,
            'h' => {
                let scale = self.view().scales[1];
                let base = if scale.log { scale.value(0.0) } else { 0.0 };
                self.segments(x.iter().zip(y).map(|(&x, &y)| [[x, base], [x, y]]))?;
            }
            's' | 'S' => {
                let doubled = |values: &[f64], skipped: bool| -> Vec<f64> {
                    values.iter().flat_map(|&value| [value; 2]).skip(skipped.into()).collect()
                };
                self.lines(&doubled(x, kind == 's'), &doubled(y, kind == 'S'))?;
            }
            _ => bail!("invalid plot type '{kind}'"),
        }
        if matches!(kind, 'p' | 'o' | 'b') { self.points(x, y) } else { Ok(()) }
    }

    pub fn lines(&self, x: &[f64], y: &[f64]) -> Result<()> {
        let (places, stroke) = (self.places(x, y), self.strokes("col")?.at(0));
        self.canvas()?.line(&places, stroke);
        Ok(interrupt::poll()?)
    }

    /// Lines between points that stop short of them.
    fn links(&self, x: &[f64], y: &[f64]) -> Result<()> {
        let places = self.places(x, y);
        let stroke = self.strokes("col")?.at(0);
        let gap = self.character(0.5)[1];
        let mut canvas = self.canvas()?;
        for (from, to) in places.iter().zip(places.iter().skip(1)) {
            interrupt::poll()?;
            let share = gap / (to[0] - from[0]).hypot(to[1] - from[1]);
            if share < 0.5 {
                canvas.line(
                    &[share, 1.0 - share].map(|t| [0, 1].map(|d| from[d] + t * (to[d] - from[d]))),
                    stroke,
                );
            }
        }
        Ok(())
    }

    /// The radius in points of a circle that is scaled by `cex`.
    pub fn symbol_radius(&self, cex: f64) -> f64 {
        SYMBOL_RADIUS * self.font_size(cex)
    }

    pub fn points(&self, x: &[f64], y: &[f64]) -> Result<()> {
        let symbols = Cycle::new(symbols(&self.setting("pch"))?, Symbol::None);
        let (colours, backgrounds) = (self.colours("col")?, self.fills("bg")?);
        let (sizes, widths) = (self.numbers("cex", 1.0)?, self.numbers("lwd", 1.0)?);
        let is_uniform = [
            symbols.period(),
            colours.period(),
            backgrounds.period(),
            sizes.period(),
            widths.period(),
        ] == [1; 5];
        let count = x.len().min(y.len());

        // Points that look alike share a mark. `None` is a point that is not drawn as one.
        let mut marks = Vec::new();
        let mut known = FxHashMap::default();
        let mut lettered = Vec::new();
        let mut mark_of = |i: usize| match symbols[i] {
            Symbol::Shape(shape) if sizes[i] > 0.0 => {
                let look =
                    (shape, colours[i], backgrounds[i], sizes[i].to_bits(), widths[i].to_bits());
                Some(*known.entry(look).or_insert_with(|| {
                    let stroke = Stroke::solid(colours[i], line_width(widths[i]));
                    let radius = self.symbol_radius(sizes[i]) as f32;
                    marks.push(Mark::new(shape, radius, stroke, backgrounds[i].visible()));
                    marks.len() as u32 - 1
                }))
            }
            _ => None,
        };
        let chosen =
            Cycle::new((0..if is_uniform { 1 } else { count }).map(&mut mark_of).collect(), None);
        if (0..symbols.period()).any(|i| matches!(symbols[i], Symbol::Character(_))) {
            let font = self.number("font").unwrap_or(1.0);
            lettered.extend((0..count).filter_map(|i| match symbols[i] {
                Symbol::Character(letter) => {
                    Some((i, letter, self.lettering(sizes[i], font, colours[i])))
                }
                _ => None,
            }));
        }

        let mut canvas = self.canvas()?;
        let mark = |i: usize| if is_uniform { chosen[0] } else { chosen[i] };
        canvas.marks(marks, (0..count).filter_map(|i| Some(([x[i], y[i]], mark(i)?))));
        for (i, letter, lettering) in lettered {
            interrupt::poll()?;
            let place = canvas.place(x[i], y[i]);
            canvas.label(place, &Label::Text(letter.into()), lettering);
        }
        Ok(interrupt::poll()?)
    }

    pub fn segments(&self, ends: impl IntoIterator<Item = [[f64; 2]; 2]>) -> Result<()> {
        self.arrows(ends, Heads { inches: 0.0, degrees: 0.0, at: [false; 2] })
    }

    pub fn arrows(
        &self,
        ends: impl IntoIterator<Item = [[f64; 2]; 2]>,
        heads: Heads,
    ) -> Result<()> {
        let (strokes, mut canvas) = (self.strokes("col")?, self.canvas()?);
        let length = heads.inches * POINTS_PER_INCH;
        for (i, ends) in ends.into_iter().enumerate() {
            interrupt::poll()?;
            let ends = ends.map(|[x, y]| canvas.place(x, y));
            canvas.line(&ends, strokes.at(i));
            for end in (0..2).filter(|&end| heads.at[end] && length > 0.0 && ends[0] != ends[1]) {
                let (tip, tail) = (ends[end], ends[1 - end]);
                let barb = |turn: f64| {
                    let (sin, cos) =
                        ((tail[1] - tip[1]).atan2(tail[0] - tip[0]) + turn.to_radians()).sin_cos();
                    [tip[0] + length * cos, tip[1] + length * sin]
                };
                canvas.line(&[barb(heads.degrees), tip, barb(-heads.degrees)], strokes.at(i));
            }
        }
        Ok(())
    }

    /// Lines right across the plot, at values of x (direction 0) or of y.
    pub fn rules(&self, direction: usize, values: &[f64]) -> Result<()> {
        let (strokes, mut canvas) = (self.strokes("col")?, self.canvas()?);
        for (i, &value) in values.iter().enumerate() {
            interrupt::poll()?;
            let at = canvas.position(direction, value);
            let ends = canvas.frame.page[1 - direction].map(|edge| oriented(direction, [at, edge]));
            canvas.line(&ends, strokes.at(i));
        }
        Ok(())
    }

    /// A straight line. On a logarithmic axis it is straight in the logarithms.
    pub fn line_of(&self, intercept: f64, slope: f64) -> Result<()> {
        if !intercept.is_finite() || !slope.is_finite() {
            bail!("'a' and 'b' must be finite");
        }
        let (stroke, mut canvas) = (self.strokes("col")?.at(0), self.canvas()?);
        let ([[left, right], [bottom, top]], [across, up]) = (canvas.frame.plot, canvas.scales);
        let ends = canvas.frame.page[0].map(|edge| {
            let x = across.edges[0] + across.span() * (edge - left) / (right - left);
            [edge, bottom + (top - bottom) * (intercept + slope * x - up.edges[0]) / up.span()]
        });
        canvas.line(&ends, stroke);
        Ok(())
    }

    pub fn rectangles(&self, regions: impl IntoIterator<Item = Region>) -> Result<()> {
        let is_known = |region: &Region| !region.as_flattened().iter().any(|edge| edge.is_nan());
        self.polygons(
            regions.into_iter().map(|region| {
                if is_known(&region) { corners(region).to_vec() } else { Vec::new() }
            }),
        )
    }

    /// Fills each with `col`, or shades it if there is a `density`, and outlines it with `border`.
    pub fn polygons(&self, outlines: impl IntoIterator<Item = Vec<[f64; 2]>>) -> Result<()> {
        let densities = self.numbers("density", f64::NAN)?;
        let angles = self.numbers("angle", 45.0)?;
        let follows_shading = match self.given("border") {
            Some(border) => {
                border.kind() == Kind::Logical && border.is_true() && densities[0] > 0.0
            }
            None => densities[0] > 0.0,
        };
        let borders = self.strokes(if follows_shading { "col" } else { "border" })?;
        let (fills, shading) = (self.fills("col")?, self.strokes("col")?);
        let mut canvas = self.canvas()?;
        for (i, mut places) in outlines.into_iter().enumerate() {
            interrupt::poll()?;
            places.iter_mut().for_each(|place| *place = canvas.place(place[0], place[1]));
            if densities[i] > 0.0 {
                canvas.hatch(&places, POINTS_PER_INCH / densities[i], angles[i], shading.at(i));
            }
            let fill = if densities[i] >= 0.0 { Colour::TRANSPARENT } else { fills[i] };
            canvas.polygon(&places, Paint { stroke: borders.at(i), fill: fill.visible() });
        }
        Ok(())
    }

    /// Labels at points, or beside them if there is a `pos`. Whichever are fewer are recycled.
    pub fn text(&self, x: &[f64], y: &[f64], labels: &[Option<Label>]) -> Result<()> {
        let (places, colours) = (self.places(x, y), self.colours("col")?);
        let sizes = self.numbers("cex", 1.0)?;
        let fonts = self.numbers("font", 1.0)?;
        let sides = self.numbers("pos", f64::NAN)?;
        let (adjustment, degrees) = (self.numbers("adj", 0.5)?, self.number("srt").unwrap_or(0.0));
        let [along, up] = [0, 1].map(|d| {
            Some(adjustment[d]).filter(|share| share.is_finite() && d < adjustment.period())
        });
        let gap = self.number("offset").unwrap_or(0.5) * self.character(1.0)[1];
        let count =
            if places.is_empty() || labels.is_empty() { 0 } else { places.len().max(labels.len()) };
        self.require_plot()?;
        for i in 0..count {
            interrupt::poll()?;
            let (Some(label), [x, y]) = (&labels[i % labels.len()], places[i % places.len()])
            else {
                continue;
            };
            let (place, along, up) = match sides[i] as i32 {
                _ if sides[i].is_nan() => ([x, y], along.unwrap_or(0.5), up),
                1 => ([x, y - gap], 0.5, Some(5.0 / 6.0)),
                2 => ([x - gap, y], 1.0, Some(1.0 / 3.0)),
                3 => ([x, y + gap], 0.5, Some(0.0)),
                4 => ([x + gap, y], 0.0, Some(1.0 / 3.0)),
                _ => bail!("invalid 'pos' value"),
            };
            let lettering =
                Lettering { along, up, degrees, ..self.lettering(sizes[i], fonts[i], colours[i]) };
            self.canvas()?.label(place, label, lettering);
        }
        Ok(())
    }
}

/// A pair that is given with `direction` first, in the order x, y.
pub fn oriented<T>(direction: usize, mut pair: [T; 2]) -> [T; 2] {
    pair.swap(0, direction);
    pair
}
