//! The outlines of the plotting symbols.

use super::colour::Colour;
use super::devices::Outline;
use super::display::{Mark, Paint, Stroke};

impl Mark {
    /// The symbol that is `pch = "."`.
    pub const DOT: u8 = b'.';

    /// Symbols up to 14 are open, those up to 20 are solid, and the rest take a `background`.
    pub fn new(symbol: u8, radius: f32, stroke: Stroke, background: Option<Colour>) -> Self {
        let (outline, solid) = (stroke.colour.visible().map(|_| stroke), stroke.colour.visible());
        let paint = match symbol {
            0..=14 => Paint { stroke: outline, fill: None },
            19 | 20 => Paint { stroke: outline, fill: solid },
            21..=25 => Paint { stroke: outline, fill: background },
            _ => Paint { stroke: None, fill: solid },
        };
        Self { symbol, radius, paint }
    }

    /// How far from its centre the mark can leave ink.
    pub fn reach(&self) -> f32 {
        1.6 * self.radius + self.paint.stroke.map_or(0.0, |stroke| stroke.width)
    }

    /// Traces the symbol about the origin.
    pub fn trace(&self, outline: &mut dyn Outline) {
        use Part::{Circle, Cross, Diamond, Plus, Square, Triangle};
        use std::f32::consts::SQRT_2;
        // The sizes of symbols 21 to 25 give them all the same area.
        let parts: &[(Part, f32)] = match self.symbol {
            0 | 15 => &[(Square, 1.0)],
            1 | 16 | 19 | 21 => &[(Circle, 1.0)],
            2 | 17 | 24 => &[(Triangle, 1.555)],
            3 => &[(Plus, SQRT_2)],
            4 => &[(Cross, 1.0)],
            5 => &[(Diamond, SQRT_2)],
            6 | 25 => &[(Triangle, -1.555)],
            7 => &[(Square, 1.0), (Cross, 1.0)],
            8 => &[(Plus, SQRT_2), (Cross, 1.0)],
            9 => &[(Plus, SQRT_2), (Diamond, SQRT_2)],
            10 => &[(Circle, 1.0), (Plus, 1.0)],
            11 => &[(Triangle, 1.555), (Triangle, -1.555)],
            12 => &[(Square, 1.0), (Plus, 1.0)],
            13 => &[(Circle, 1.0), (Cross, 1.0)],
            14 => &[(Square, 1.0), (Part::Wedge, 1.0)],
            18 => &[(Diamond, 1.0)],
            20 => &[(Circle, 2.0 / 3.0)],
            22 => &[(Square, 0.886)],
            23 => &[(Diamond, 1.253)],
            _ => &[(Square, 0.185)],
        };
        parts.iter().for_each(|(part, size)| part.trace(size * self.radius, outline));
    }
}

enum Part {
    Circle,
    Square,
    Diamond,
    Triangle,
    Wedge,
    Plus,
    Cross,
}

impl Part {
    fn trace(&self, r: f32, outline: &mut dyn Outline) {
        let pieces: &[&[(f32, f32)]] = match self {
            Self::Circle => return circle(r, outline),
            Self::Square => &[&[(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]],
            Self::Diamond => &[&[(-1.0, 0.0), (0.0, -1.0), (1.0, 0.0), (0.0, 1.0)]],
            Self::Triangle => &[&[(0.0, -1.0), (0.866, 0.5), (-0.866, 0.5)]],
            Self::Wedge => &[&[(0.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]],
            Self::Plus => &[&[(-1.0, 0.0), (1.0, 0.0)], &[(0.0, -1.0), (0.0, 1.0)]],
            Self::Cross => &[&[(-1.0, -1.0), (1.0, 1.0)], &[(-1.0, 1.0), (1.0, -1.0)]],
        };
        for corners in pieces {
            outline.move_to(r * corners[0].0, r * corners[0].1);
            corners[1..].iter().for_each(|(x, y)| outline.line_to(r * x, r * y));
            if corners.len() > 2 {
                outline.close();
            }
        }
    }
}

fn circle(r: f32, outline: &mut dyn Outline) {
    // The handle that brings a cubic curve closest to a quarter circle.
    const HANDLE: f32 = 0.5523;
    outline.move_to(r, 0.0);
    for (x, y) in [(r, 0.0), (0.0, r), (-r, 0.0), (0.0, -r)] {
        outline.curve_to(x - HANDLE * y, y + HANDLE * x, HANDLE * x - y, HANDLE * y + x, -y, x);
    }
    outline.close();
}
