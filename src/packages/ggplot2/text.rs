//! Text as ggplot2 measures and places it.

use crate::library::graphics::labels::labels_of;
use crate::plot::canvas::{Canvas, Lettering, Place};
use crate::plot::colour::Colour;
use crate::plot::font::Font;
use crate::plot::geometry::Region;
use crate::plot::label::Label;
use crate::value::{Result, Value};

/// The room kept for the tails of letters, as a share of the font's size.
pub const DESCENT: f64 = 0.22;

#[derive(Clone, Copy)]
pub struct TextStyle {
    pub font: Font,
    pub colour: Colour,
    /// `hjust` and `vjust`.
    pub justification: [f64; 2],
    pub angle: f64,
    /// From one baseline to the next.
    pub spacing: f64,
    pub margin: Region,
}

/// The font of a size and of one of some faces, which are names or the numbers 1 to 4. Sizes are
/// whole, as on R's PDF device.
pub fn font(size: f64, faces: &Value, position: usize) -> Font {
    let face = faces.element(position % faces.len().max(1)).unwrap_or_default();
    let (bold, italic) = match face.as_str() {
        Some(name) => (name.starts_with("bold"), name.ends_with("italic") || name == "oblique"),
        None => face
            .first()
            .map_or((false, false), |code: i32| (code == 2 || code == 4, code == 3 || code == 4)),
    };
    Font { size: size.round() as f32, bold, italic }
}

/// One label for each element. A hyphen is set as a minus sign unless it joins two letters.
pub fn labels(value: &Value) -> Result<Vec<Option<Label>>> {
    let with_minus = |label: Label| match label {
        Label::Text(text) if text.contains('-') => {
            let joins = |at: usize| {
                text[..at].ends_with(char::is_alphabetic)
                    && text[at + 1..].starts_with(char::is_alphabetic)
            };
            Label::Text(
                text.char_indices()
                    .map(|(at, it)| if it == '-' && !joins(at) { '−' } else { it })
                    .collect(),
            )
        }
        other => other,
    };
    Ok(labels_of(value)?.into_iter().map(|label| label.map(with_minus)).collect())
}

/// Text that is to be parsed and set as mathematics.
pub fn parsed(texts: &Value) -> Result<Value> {
    let parse = |text: &crate::value::Text| {
        if text.is_empty() { Ok("".into()) } else { Value::parse(text.as_str()) }
    };
    Ok(Value::Expressions(crate::eval::spelled(texts)?.iter().map(parse).collect::<Result<_>>()?))
}

/// A label in a style.
#[derive(Clone)]
pub struct Caption {
    pub label: Label,
    pub style: TextStyle,
}

impl Caption {
    /// `None` if the value is NULL or the style is blank.
    pub fn of(value: &Value, style: Option<TextStyle>) -> Result<Option<Self>> {
        let label = labels(value)?.into_iter().next().map(|label| label.unwrap_or("NA".into()));
        Ok(label.zip(style).map(|(label, style)| Self { label, style }))
    }

    /// Width and height before it is turned, without descent or margins.
    pub fn bare_size(&self) -> [f64; 2] {
        let (width, height) = self.label.size(self.style.font, self.style.spacing as f32);
        [width.into(), height.into()]
    }

    /// The room that it takes across and up.
    pub fn size(&self) -> [f64; 2] {
        let [width, height] = self.bare_size();
        let height = height + DESCENT * f64::from(self.style.font.size);
        let (sin, cos) = self.style.angle.to_radians().sin_cos();
        let turned =
            [width * cos.abs() + height * sin.abs(), width * sin.abs() + height * cos.abs()];
        [0, 1].map(|d| turned[d] + self.style.margin[d][0] + self.style.margin[d][1])
    }

    /// Where in a region its justification puts it.
    pub fn anchor(&self, region: Region) -> Place {
        let TextStyle { justification: [along, up], margin, angle, .. } = self.style;
        let shares = match (angle.rem_euclid(360.0) / 90.0) as u8 {
            0 => [along, up],
            1 => [1.0 - up, along],
            2 => [1.0 - along, 1.0 - up],
            _ => [up, 1.0 - along],
        };
        [0, 1].map(|d| {
            let (from, to) = (region[d][0] + margin[d][0], region[d][1] - margin[d][1]);
            from + shares[d] * (to - from)
        })
    }

    pub fn draw_in(&self, canvas: &mut Canvas, region: Region) {
        self.draw_at(canvas, self.anchor(region));
    }

    pub fn draw_at(&self, canvas: &mut Canvas, place: Place) {
        let TextStyle { font, colour, justification: [along, up], angle, spacing, .. } = self.style;
        let lettering = Lettering {
            font,
            colour,
            degrees: angle,
            along,
            up: Some(up),
            spacing: spacing as f32,
        };
        canvas.label(place, &self.label, lettering);
    }
}

/// The most room that any of some captions takes in a direction.
pub fn widest<'a>(captions: impl IntoIterator<Item = &'a Caption>, direction: usize) -> f64 {
    captions.into_iter().map(|caption| caption.size()[direction]).fold(0.0, f64::max)
}
