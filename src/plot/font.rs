//! The embedded font, whose characters are as wide as Helvetica's.

use std::sync::OnceLock;
use ttf_parser::{Face, GlyphId};

/// In the order of [`Font::face`].
pub const FACES: [(&str, &[u8]); 4] = [
    ("Regular", include_bytes!("fonts/Regular.ttf")),
    ("Bold", include_bytes!("fonts/Bold.ttf")),
    ("Italic", include_bytes!("fonts/Italic.ttf")),
    ("BoldItalic", include_bytes!("fonts/BoldItalic.ttf")),
];

pub const UNITS_PER_EM: f32 = 2048.0;

/// The height of a line of text, for centring it, as a fraction of the font's size.
pub const CAPITAL_HEIGHT: f32 = 0.718;

pub fn face(index: usize) -> &'static Face<'static> {
    static PARSED: [OnceLock<Box<Face>>; 4] = [const { OnceLock::new() }; 4];
    PARSED[index].get_or_init(|| {
        Box::new(Face::parse(FACES[index].1, 0).expect("the embedded font is sound"))
    })
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Font {
    pub size: f32,
    pub bold: bool,
    pub italic: bool,
}

/// A character in its place on a line.
pub struct Glyph {
    pub id: GlyphId,
    pub character: char,
    /// From the start of the text, in font units.
    pub start: f32,
    pub advance: f32,
}

impl Font {
    /// Which of [`FACES`] this is.
    pub fn face(self) -> usize {
        usize::from(self.bold) + 2 * usize::from(self.italic)
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self { size: self.size * factor, ..self }
    }

    /// Points to a font unit.
    pub fn unit(self) -> f32 {
        self.size / UNITS_PER_EM
    }

    /// A character that the font lacks shows as an empty box.
    pub fn glyphs(self, text: &str) -> impl Iterator<Item = Glyph> {
        let face = face(self.face());
        text.chars().scan(0.0, move |position, character| {
            let id = face.glyph_index(character).unwrap_or_default();
            let (start, advance) = (*position, f32::from(face.glyph_hor_advance(id).unwrap_or(0)));
            *position += advance;
            Some(Glyph { id, character, start, advance })
        })
    }

    pub fn width(self, text: &str) -> f32 {
        self.glyphs(text).map(|glyph| glyph.advance).sum::<f32>() * self.unit()
    }

    /// How far the ink reaches above and below the baseline.
    pub fn ink(self, text: &str) -> (f32, f32) {
        let glyphs = face(self.face()).tables().glyf;
        let boxes = self.glyphs(text).filter_map(|glyph| glyphs?.bbox(glyph.id));
        let (top, bottom) =
            boxes.fold((0, 0), |(top, bottom), ink| (ink.y_max.max(top), ink.y_min.min(bottom)));
        (f32::from(top) * self.unit(), -f32::from(bottom) * self.unit())
    }
}
