//! Labels, plain or mathematical, and how they are set in type.

use super::display::{Point, Run};
use super::font::{CAPITAL_HEIGHT, Font};

#[derive(Debug, Clone, PartialEq)]
pub enum Label {
    Text(String),
    Row(Vec<Label>),
    /// Blank space, as a fraction of the font's size.
    Gap(f32),
    Scripts {
        base: Box<Label>,
        below: Option<Box<Label>>,
        above: Option<Box<Label>>,
    },
    /// One label over another, as in a fraction.
    Stack {
        top: Box<Label>,
        bottom: Box<Label>,
        ruled: bool,
    },
    /// An operator such as a sum, with limits under and over it.
    Limits {
        operator: Box<Label>,
        below: Box<Label>,
        above: Box<Label>,
    },
    Decorated(Decoration, Box<Label>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Decoration {
    Face {
        bold: bool,
        italic: bool,
    },
    Scaled(f32),
    Hat,
    Bar,
    /// A character such as a tilde, set above.
    Accent(char),
    Underline,
    Root,
    /// It takes its room but is not drawn.
    Phantom,
}

/// A line in type. Offsets are from the start of its baseline, and grow downwards.
#[derive(Default)]
pub struct Typeset {
    pub runs: Vec<Run>,
    pub spelled: String,
    /// Lines that belong to it, such as the bar of a fraction.
    pub rules: Vec<Vec<Point>>,
    pub width: f32,
    pub ascent: f32,
    pub descent: f32,
}

const SCRIPT_SIZE: f32 = 0.7;

impl From<&str> for Label {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl Label {
    /// Its lines, from the top. Only plain text has more than one.
    pub fn lines(&self, font: Font) -> Vec<Typeset> {
        match self {
            Self::Text(text) => text.split('\n').map(|line| Typeset::of(line, font)).collect(),
            _ => vec![self.set(font)],
        }
    }

    /// Width and height, with `spacing` from one baseline to the next.
    pub fn size(&self, font: Font, spacing: f32) -> (f32, f32) {
        let lines = self.lines(font);
        let height = match self {
            Self::Text(_) => CAPITAL_HEIGHT * font.size + (lines.len() - 1) as f32 * spacing,
            _ => lines[0].ascent + lines[0].descent,
        };
        (lines.iter().map(|line| line.width).fold(0.0, f32::max), height)
    }

    fn set(&self, font: Font) -> Typeset {
        let em = font.size;
        let mut line = Typeset::default();
        match self {
            Self::Text(text) => return Typeset::of(text, font),
            Self::Gap(width) => line.width = width * em,
            Self::Row(parts) => {
                parts.iter().for_each(|part| line.put(part.set(font), line.width, 0.0))
            }
            Self::Scripts { base, below, above } => {
                line = base.set(font);
                let (after, top) = (line.width + 0.03 * em, line.ascent);
                if let Some(below) = below {
                    line.put(below.set(font.scaled(SCRIPT_SIZE)), after, 0.25 * em);
                }
                if let Some(above) = above {
                    line.spelled.push('^');
                    line.put(
                        above.set(font.scaled(SCRIPT_SIZE)),
                        after,
                        -(top - 0.25 * em).max(0.38 * em),
                    );
                }
            }
            Self::Stack { top, bottom, ruled } => {
                let (axis, gap) = (-0.3 * em, 0.2 * em);
                let (top, bottom) = (top.set(font), bottom.set(font));
                line.width = top.width.max(bottom.width) + gap;
                let (raised, lowered) = (axis - gap - top.descent, axis + gap + bottom.ascent);
                line.centre(top, raised);
                line.spelled.push(if *ruled { '/' } else { ' ' });
                line.centre(bottom, lowered);
                if *ruled {
                    line.rule(&[(0.0, axis), (line.width, axis)]);
                }
            }
            Self::Limits { operator, below, above } => {
                let small = font.scaled(SCRIPT_SIZE);
                let operator = operator.set(font);
                let below = below.set(small);
                let above = above.set(small);
                line.width = operator.width.max(below.width).max(above.width);
                let lowered = operator.descent + 0.12 * em + below.ascent;
                let raised = -operator.ascent - 0.12 * em - above.descent;
                line.centre(operator, 0.0);
                line.centre(below, lowered);
                line.centre(above, raised);
            }
            Self::Decorated(decoration, inner) => return decoration.set(inner, font),
        }
        line
    }
}

impl Decoration {
    fn set(self, inner: &Label, font: Font) -> Typeset {
        let em = font.size;
        let mut line = inner.set(match self {
            Self::Face { bold, italic } => Font { bold, italic, ..font },
            Self::Scaled(factor) => font.scaled(factor),
            _ => font,
        });
        let width = line.width;
        let over = -line.ascent - 0.12 * em;
        let under = line.descent + 0.12 * em;
        match self {
            Self::Face { .. } | Self::Scaled(_) => {}
            Self::Phantom => (line.runs, line.spelled, line.rules) = Default::default(),
            Self::Hat => line.rule(&[
                (0.15 * width, over),
                (0.5 * width, over - 0.17 * em),
                (0.85 * width, over),
            ]),
            Self::Bar => line.rule(&[(0.0, over), (width, over)]),
            Self::Underline => line.rule(&[(0.0, under), (width, under)]),
            // An accent's glyph is drawn to stand over a small letter.
            Self::Accent(accent) => {
                line.centre(Typeset::of(&accent.to_string(), font), over + 0.62 * em)
            }
            Self::Root => {
                let (inside, sign) = (std::mem::take(&mut line), 0.55 * em);
                let foot = inside.descent;
                line.spelled.push('√');
                line.put(inside, sign, 0.0);
                let middle = (foot + over) / 2.0;
                let tick = [
                    (0.0, middle + 0.06 * em),
                    (0.1 * em, middle),
                    (0.27 * em, foot),
                    (0.45 * em, over),
                ];
                line.rule(&[&tick[..], &[(sign + width, over)]].concat());
            }
        }
        line
    }
}

impl Typeset {
    fn of(text: &str, font: Font) -> Self {
        // A control character has no glyph, and must never reach a terminal.
        let text = text.replace(char::is_control, " ");
        let ((ascent, descent), width) = (font.ink(&text), font.width(&text));
        let runs = vec![Run { text: text.clone(), font, offset: Point::default() }];
        Self { runs, spelled: text, rules: Vec::new(), width, ascent, descent }
    }

    fn put(&mut self, mut part: Self, right: f32, down: f32) {
        let offsets = part.runs.iter_mut().map(|run| &mut run.offset);
        for point in offsets.chain(part.rules.iter_mut().flatten()) {
            *point = Point { x: point.x + right, y: point.y + down };
        }
        self.runs.extend(part.runs);
        self.spelled += &part.spelled;
        self.rules.extend(part.rules);
        self.width = self.width.max(right + part.width);
        self.ascent = self.ascent.max(part.ascent - down);
        self.descent = self.descent.max(part.descent + down);
    }

    fn centre(&mut self, part: Self, down: f32) {
        let right = (self.width - part.width) / 2.0;
        self.put(part, right, down);
    }

    fn rule(&mut self, corners: &[(f32, f32)]) {
        for &(_, y) in corners {
            (self.ascent, self.descent) = (self.ascent.max(-y), self.descent.max(y));
        }
        self.rules.push(corners.iter().map(|&(x, y)| Point { x, y }).collect());
    }
}
