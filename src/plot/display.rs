//! The display list: a page as shapes that are placed already. Every device draws from it.
//!
//! Lengths are in points of 1/72 inch, from the page's top left corner.

use super::colour::Colour;
use super::font::Font;

/// The width of a line with `lwd = 1`.
pub const LINE_UNIT: f32 = 0.75;

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rect {
    pub top_left: Point,
    pub bottom_right: Point,
}

impl Rect {
    pub fn width(self) -> f32 {
        self.bottom_right.x - self.top_left.x
    }

    pub fn height(self) -> f32 {
        self.bottom_right.y - self.top_left.y
    }

    pub fn contains(self, Point { x, y }: Point) -> bool {
        (self.top_left.x..=self.bottom_right.x).contains(&x)
            && (self.top_left.y..=self.bottom_right.y).contains(&y)
    }
}

/// Up to eight lengths that are drawn and skipped in turn, in line widths. Zeros end the pattern.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Dashes(pub [u8; 8]);

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Cap {
    #[default]
    Round,
    Butt,
    Square,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stroke {
    pub colour: Colour,
    pub width: f32,
    pub dashes: Dashes,
    pub cap: Cap,
}

impl Stroke {
    pub fn solid(colour: Colour, width: f32) -> Self {
        Self { colour, width, dashes: Dashes::default(), cap: Cap::Round }
    }

    /// The dash pattern in points, allowing for what the caps add to each dash.
    pub fn dash_lengths(&self) -> Vec<f32> {
        let caps = if self.cap == Cap::Butt { 0.0 } else { self.width };
        let unit = self.width.max(LINE_UNIT);
        let lengths = self.dashes.0.iter().take_while(|&&length| length > 0);
        lengths
            .zip([-caps, caps].into_iter().cycle())
            .map(|(&length, change)| (f32::from(length) * unit + change).max(0.01))
            .collect()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Paint {
    pub stroke: Option<Stroke>,
    pub fill: Option<Colour>,
}

/// One of the plotting symbols 0 to 25, or the dot, ready to be put at many places.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mark {
    pub symbol: u8,
    pub radius: f32,
    pub paint: Paint,
}

/// Characters in one font. `offset` is from the start of their line's baseline.
#[derive(Debug, Clone, PartialEq)]
pub struct Run {
    pub text: String,
    pub font: Font,
    pub offset: Point,
}

/// One line of text, turned anticlockwise about `anchor`.
#[derive(Debug, Clone, PartialEq)]
pub struct Text {
    pub runs: Vec<Run>,
    /// The line as plain characters, for where it cannot be set in type.
    pub spelled: String,
    pub anchor: Point,
    /// From the anchor to the start of the baseline, before turning.
    pub start: Point,
    pub width: f32,
    pub degrees: f32,
    pub colour: Colour,
}

impl Text {
    /// Where on the page a place lies that is given from the start of the baseline.
    pub fn locate(&self, offset: Point) -> Point {
        let (sin, cos) = self.degrees.to_radians().sin_cos();
        let (x, y) = (self.start.x + offset.x, self.start.y + offset.y);
        Point { x: self.anchor.x + x * cos + y * sin, y: self.anchor.y - x * sin + y * cos }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    /// What follows is drawn only inside this rectangle.
    Clip(Rect),
    Path {
        points: Vec<Point>,
        closed: bool,
        paint: Paint,
    },
    /// Symbols at many places, so that a device can prepare each once. A place holds the position
    /// of its mark.
    Marks {
        marks: Vec<Mark>,
        places: Vec<(Point, u32)>,
    },
    Text(Text),
}

impl Shape {
    /// Changes each of its places on the page.
    pub fn relocate(&mut self, change: impl Fn(&mut Point)) {
        match self {
            Self::Clip(rect) => {
                [&mut rect.top_left, &mut rect.bottom_right].into_iter().for_each(change)
            }
            Self::Path { points, .. } => points.iter_mut().for_each(change),
            Self::Marks { places, .. } => places.iter_mut().for_each(|(place, _)| change(place)),
            Self::Text(text) => change(&mut text.anchor),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Page {
    pub width: f32,
    pub height: f32,
    pub background: Colour,
    /// In the order of drawing.
    pub shapes: Vec<Shape>,
}

impl Page {
    pub fn size(&self) -> [f64; 2] {
        [self.width.into(), self.height.into()]
    }

    pub fn bounds(&self) -> Rect {
        Rect { top_left: Point::default(), bottom_right: Point { x: self.width, y: self.height } }
    }

    /// The same picture on a page of another size. Text and symbols keep their proportions.
    pub fn stretched(mut self, width: f32, height: f32) -> Self {
        let (across, down) = (width / self.width, height / self.height);
        let zoom = across.min(down);
        let shift = |point: &mut Point| *point = Point { x: point.x * across, y: point.y * down };
        let grow = |point: &mut Point| *point = Point { x: point.x * zoom, y: point.y * zoom };
        for shape in &mut self.shapes {
            shape.relocate(shift);
            match shape {
                Shape::Clip(_) | Shape::Path { .. } => {}
                Shape::Marks { marks, .. } => marks.iter_mut().for_each(|mark| mark.radius *= zoom),
                Shape::Text(text) => {
                    grow(&mut text.start);
                    text.width *= zoom;
                    for run in &mut text.runs {
                        grow(&mut run.offset);
                        run.font.size *= zoom;
                    }
                }
            }
        }
        Self { width, height, ..self }
    }
}
