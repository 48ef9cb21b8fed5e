//! The embedded font, whose characters are as wide as Helvetica's.

use rustc_hash::FxHashMap;
use std::sync::{LazyLock, OnceLock};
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

/// What is added to the space between two characters, in font units.
fn kerning(is_bold: bool, first: char, second: char) -> f32 {
    static PAIRS: LazyLock<FxHashMap<(bool, char, char), f32>> = LazyLock::new(|| {
        let mut known = FxHashMap::default();
        for line in include_str!("fonts/kerning.txt").lines() {
            if let [weight, amount, pairs] = line.splitn(3, ' ').collect::<Vec<_>>()[..]
                && let Ok(thousandths) = amount.parse::<f32>()
            {
                for pair in pairs.split('|').map(str::as_bytes) {
                    let key = (weight == "bold", pair[0].into(), pair[1].into());
                    known.insert(key, thousandths * UNITS_PER_EM / 1000.0);
                }
            }
        }
        known
    });
    PAIRS.get(&(is_bold, first, second)).copied().unwrap_or(0.0)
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
    /// To the start of the next character, with the `kerning` between the two.
    pub advance: f32,
    pub kerning: f32,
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
        let pairs = text.chars().zip(text.chars().skip(1).chain(['\0']));
        pairs.scan(0.0, move |position, (character, next)| {
            let id = face.glyph_index(character).unwrap_or_default();
            let kerning = kerning(self.bold, character, next);
            // Helvetica's widths are whole thousandths.
            let thousandths =
                f32::from(face.glyph_hor_advance(id).unwrap_or(0)) * 1000.0 / UNITS_PER_EM;
            let start = *position;
            let advance = thousandths.round() * UNITS_PER_EM / 1000.0 + kerning;
            *position += advance;
            Some(Glyph { id, character, start, advance, kerning })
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
