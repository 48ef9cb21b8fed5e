//! The display list: a page as shapes that are placed already. Every device draws from it.
//!
//! Lengths are in points of 1/72 inch, from the page's top left corner.

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rect {
    pub top_left: Point,
    pub bottom_right: Point,
}

/// Red, green, blue and opacity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Colour(pub [u8; 4]);

#[derive(Debug, Clone, PartialEq)]
pub struct Stroke {
    pub colour: Colour,
    pub width: f32,
    /// Lengths that are drawn and skipped in turn; empty for a solid line.
    pub dashes: Vec<f32>,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Paint {
    pub stroke: Option<Stroke>,
    pub fill: Option<Colour>,
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Font {
    pub size: f32,
    pub bold: bool,
    pub italic: bool,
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
    /// One plotting symbol at many places, so that a device can prepare it once.
    Marks {
        symbol: u8,
        size: f32,
        centres: Vec<Point>,
        paint: Paint,
    },
    /// One line of text, turned anticlockwise about `anchor`, which is on its baseline at the
    /// fraction `along` of its width.
    Text {
        text: String,
        anchor: Point,
        along: f32,
        degrees: f32,
        font: Font,
        colour: Colour,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct Page {
    pub width: f32,
    pub height: f32,
    pub background: Option<Colour>,
    /// In the order of drawing.
    pub shapes: Vec<Shape>,
}
