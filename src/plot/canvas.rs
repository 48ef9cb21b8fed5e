//! A page that is being drawn: its geometry, the current plot's scales, and the shapes so far.

use super::colour::Colour;
use super::display::{Mark, Page, Paint, Point, Rect, Shape, Stroke, Text};
use super::font::Font;
use super::geometry::{Frame, Geometry, Region, extent, fractions, part};
use super::label::Label;
use super::pretty::finite_range;
use super::scale::Scale;

/// A place in points from the page's bottom left corner.
pub type Place = [f64; 2];

/// Far enough off the page for nothing to show, and near enough for single precision.
const FAR: f64 = 2e4;

#[derive(Clone)]
pub struct Canvas {
    pub geometry: Geometry,
    /// The geometry as it was when the current plot was laid out.
    pub frame: Frame,
    pub scales: [Scale; 2],
    /// `None` until the first plot.
    pub page: Option<Page>,
    /// Whether anything was drawn since someone last reset this.
    pub changed: bool,
    clip: Option<Region>,
    /// What takes the place of the plot's region as a limit, until the next plot.
    pub chosen_clip: Option<Region>,
}

/// How a label is set and where it lies from its anchor.
#[derive(Clone, Copy)]
pub struct Lettering {
    pub font: Font,
    pub colour: Colour,
    pub degrees: f64,
    /// The fraction of the label's width that lies before the anchor.
    pub along: f64,
    /// The fraction of its height that lies below the anchor; `None` centres its ink.
    pub up: Option<f64>,
    /// From one baseline to the next.
    pub spacing: f32,
}

pub fn is_finite(place: Place) -> bool {
    place[0].is_finite() && place[1].is_finite()
}

impl Canvas {
    pub fn new(geometry: Geometry) -> Self {
        let frame = geometry.frame();
        Self {
            geometry,
            frame,
            scales: Default::default(),
            page: None,
            changed: false,
            clip: None,
            chosen_clip: None,
        }
    }

    /// A transparent page of its own, for a picture to [`Self::paste`] later.
    pub fn blank(size: [f64; 2]) -> Self {
        let mut canvas = Self::new(Geometry::new(size, 12.0));
        canvas.begin_page(Colour::TRANSPARENT);
        canvas
    }

    pub fn into_page(self) -> Page {
        self.page.expect("a blank canvas has its page")
    }

    /// Draws a picture with its bottom left corner at a place.
    pub fn paste(&mut self, picture: &Page, [left, bottom]: Place) {
        let origin = self.point([left, bottom + f64::from(picture.height)]);
        for mut shape in picture.shapes.iter().cloned() {
            shape.relocate(|point| *point = Point { x: point.x + origin.x, y: point.y + origin.y });
            self.push(shape);
        }
    }

    /// Applies a change of geometry to the current plot.
    pub fn refit(&mut self) {
        self.chosen_clip = None;
        self.frame = self.geometry.frame();
    }

    /// Stretches the page and all that is on it.
    pub fn resize(&mut self, size: [f64; 2]) {
        let old = self.frame.page;
        self.geometry.size = size;
        self.page = self.page.take().map(|page| page.stretched(size[0] as f32, size[1] as f32));
        let Frame { page, inner, figure, plot, .. } = &mut self.frame;
        for region in [page, inner, figure, plot] {
            *region = part(size.map(|length| [0.0, length]), fractions(old, *region));
        }
        (self.clip, self.changed) = (None, true);
    }

    pub fn is_full(&self) -> bool {
        self.page.is_none() || self.geometry.panel + 1 >= self.geometry.panels.cells.len()
    }

    pub fn begin_page(&mut self, background: Colour) {
        let [width, height] = self.geometry.size.map(|length| length as f32);
        (self.clip, self.changed) = (None, true);
        self.page = Some(Page { width, height, background, shapes: Vec::new() });
    }

    /// Where a value lies across (direction 0) or up (1) the page.
    #[inline]
    pub fn position(&self, direction: usize, value: f64) -> f64 {
        let [from, to] = self.frame.plot[direction];
        from + self.scales[direction].fraction(value) * (to - from)
    }

    /// The inverse of [`Self::position`].
    pub fn value_at(&self, direction: usize, position: f64) -> f64 {
        let [from, to] = self.frame.plot[direction];
        self.scales[direction].value((position - from) / (to - from))
    }

    #[inline]
    pub fn place(&self, x: f64, y: f64) -> Place {
        [self.position(0, x), self.position(1, y)]
    }

    /// The user's units to a point, in each direction.
    pub fn units_per_point(&self) -> [f64; 2] {
        [0, 1].map(|d| self.scales[d].span() / extent(self.frame.plot)[d])
    }

    #[inline]
    fn point(&self, [x, y]: Place) -> Point {
        Point {
            x: x.clamp(-FAR, FAR) as f32,
            y: (self.geometry.size[1] - y).clamp(-FAR, FAR) as f32,
        }
    }

    fn push(&mut self, shape: Shape) {
        if let Some(page) = &mut self.page {
            page.shapes.push(shape);
            self.changed = true;
        }
    }

    pub fn clip_to(&mut self, region: Region) {
        if self.clip.replace(region) != Some(region) {
            let [[left, right], [bottom, top]] = region;
            let (top_left, bottom_right) = (self.point([left, top]), self.point([right, bottom]));
            self.push(Shape::Clip(Rect { top_left, bottom_right }));
        }
    }

    /// A line through `places`, with a gap at each that is not finite.
    pub fn line(&mut self, places: &[Place], stroke: Option<Stroke>) {
        for unbroken in places.split(|&place| !is_finite(place)).filter(|run| run.len() > 1) {
            self.path(unbroken, false, Paint { stroke, fill: None });
        }
    }

    /// One polygon for each run of finite places.
    pub fn polygon(&mut self, places: &[Place], paint: Paint) {
        for unbroken in places.split(|&place| !is_finite(place)).filter(|run| run.len() > 1) {
            self.path(unbroken, true, paint);
        }
    }

    pub fn rectangle(&mut self, region: Region, paint: Paint) {
        if region.into_iter().all(is_finite) {
            self.path(&corners(region), true, paint);
        }
    }

    fn path(&mut self, places: &[Place], closed: bool, paint: Paint) {
        if paint == Paint::default() {
            return;
        }
        let is_near = |place: Place| place[0].abs() < FAR && place[1].abs() < FAR;
        let mut points = Vec::with_capacity(places.len());
        for (i, &place) in places.iter().enumerate() {
            // A line to a distant place must keep its direction when that place is pulled in.
            if let Some(&before) = places.get(i.wrapping_sub(1))
                && !(is_near(before) && is_near(place))
            {
                let near = segment_within([before, place], [[-FAR / 2.0, FAR / 2.0]; 2]);
                points.extend(near.into_iter().flatten().map(|end| self.point(end)));
            }
            points.push(self.point(place));
        }
        self.push(Shape::Path { points, closed, paint });
    }

    /// Puts at each x and y the mark in that position, unless it could not show.
    pub fn marks(&mut self, marks: Vec<Mark>, values: impl Iterator<Item = ([f64; 2], u32)>) {
        let places = values.map(|([x, y], mark)| (self.place(x, y), mark));
        let places = self.showing(&marks, places);
        self.push_marks(marks, places);
    }

    /// The same, for places on the page.
    pub fn marks_at(&mut self, marks: Vec<Mark>, places: impl Iterator<Item = (Place, u32)>) {
        let places = self.showing(&marks, places);
        self.push_marks(marks, places);
    }

    fn showing(
        &self,
        marks: &[Mark],
        places: impl Iterator<Item = (Place, u32)>,
    ) -> Vec<(Point, u32)> {
        let reach = f64::from(marks.iter().map(Mark::reach).fold(0.0, f32::max));
        let [across, up] =
            self.clip.unwrap_or(self.frame.page).map(|[from, to]| from - reach..=to + reach);
        let mut kept = Vec::with_capacity(places.size_hint().1.unwrap_or(0));
        let showing = places.filter(|([x, y], _)| across.contains(x) && up.contains(y));
        kept.extend(showing.map(|(place, mark)| (self.point(place), mark)));
        kept
    }

    fn push_marks(&mut self, marks: Vec<Mark>, places: Vec<(Point, u32)>) {
        if !places.is_empty() {
            self.push(Shape::Marks { marks, places });
        }
    }

    pub fn label(&mut self, place: Place, label: &Label, lettering: Lettering) {
        let Lettering { font, colour, spacing, .. } = lettering;
        if !is_finite(place) || colour.visible().is_none() || font.size <= 0.0 {
            return;
        }
        let lines = label.lines(font);
        let (ascent, descent) = (lines[0].ascent, lines[0].descent);
        let last_baseline = match (label, lettering.up) {
            (_, None) if lines.len() == 1 => (ascent - descent) / 2.0,
            (Label::Text(_), up) => up.unwrap_or(0.5) as f32 * label.size(font, spacing).1,
            (_, up) => up.unwrap_or(0.5) as f32 * (ascent + descent) - descent,
        };
        let first_baseline = last_baseline - (lines.len() - 1) as f32 * spacing;
        for (i, line) in lines.into_iter().enumerate().filter(|(_, line)| line.width > 0.0) {
            let start = Point {
                x: -(lettering.along as f32) * line.width,
                y: first_baseline + i as f32 * spacing,
            };
            let (anchor, degrees) = (self.point(place), lettering.degrees as f32);
            let text = Text {
                runs: line.runs,
                spelled: line.spelled,
                anchor,
                start,
                width: line.width,
                degrees,
                colour,
            };
            for rule in line.rules {
                let points = rule.into_iter().map(|corner| text.locate(corner)).collect();
                let paint =
                    Paint { stroke: Some(Stroke::solid(colour, font.size / 16.0)), fill: None };
                self.push(Shape::Path { points, closed: false, paint });
            }
            self.push(Shape::Text(text));
        }
    }

    /// Shades a polygon with parallel lines that are `gap` apart.
    pub fn hatch(&mut self, polygon: &[Place], gap: f64, degrees: f64, stroke: Option<Stroke>) {
        const FINEST: f64 = 0.1;
        let (sin, cos) = degrees.to_radians().sin_cos();
        let turned: Vec<Place> =
            polygon.iter().map(|[x, y]| [x * cos + y * sin, y * cos - x * sin]).collect();
        let Some([low, high]) = finite_range(turned.iter().map(|place| place[1])) else {
            return;
        };
        let (gap, reach) = (gap.max(FINEST), self.geometry.size[0] + self.geometry.size[1]);
        for step in (low.max(-reach) / gap).ceil() as i64..=(high.min(reach) / gap).floor() as i64 {
            let level = step as f64 * gap;
            let edges = turned.iter().zip(turned.iter().cycle().skip(1));
            let mut crossings: Vec<f64> = edges
                .filter(|(a, b)| (a[1] < level) != (b[1] < level))
                .map(|(a, b)| a[0] + (b[0] - a[0]) * (level - a[1]) / (b[1] - a[1]))
                .collect();
            crossings.sort_by(f64::total_cmp);
            for &ends in crossings.as_chunks::<2>().0 {
                self.line(&ends.map(|at| [at * cos - level * sin, at * sin + level * cos]), stroke);
            }
        }
    }
}

/// Anticlockwise from the bottom left.
pub fn corners([[left, right], [bottom, top]]: Region) -> [Place; 4] {
    [[left, bottom], [right, bottom], [right, top], [left, top]]
}

/// The part of a segment that lies in a region.
pub fn segment_within([from, to]: [Place; 2], region: Region) -> Option<[Place; 2]> {
    let (mut enters, mut leaves) = (0f64, 1f64);
    for d in [0, 1] {
        let run = to[d] - from[d];
        if run != 0.0 {
            let [a, b] = region[d].map(|edge| (edge - from[d]) / run);
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        } else if !(region[d][0]..=region[d][1]).contains(&from[d]) {
            return None;
        }
    }
    (enters <= leaves)
        .then(|| [enters, leaves].map(|t| [0, 1].map(|d| from[d] + t * (to[d] - from[d]))))
}
