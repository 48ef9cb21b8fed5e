//! SVG. Letters are outlines, so a viewer needs no font, and each label carries its text as well.
//!
//! An id spells out what it stands for, so that pictures in one HTML page cannot disturb each
//! other.

use super::{Outline, push_number, trace, until_interrupted};
use crate::plot::colour::Colour;
use crate::plot::display::{Cap, Mark, Page, Paint, Point, Rect, Shape, Text};
use crate::plot::font;
use std::collections::BTreeSet;
use std::fmt::Write;

pub fn render(page: &Page) -> String {
    let mut picture = Picture::default();
    picture.body += "<g>\n";
    if let Some(colour) = page.background.visible() {
        _ = writeln!(
            picture.body,
            "<rect width=\"100%\" height=\"100%\"{}/>",
            coloured("fill", colour)
        );
    }
    for shape in until_interrupted(&page.shapes) {
        match shape {
            Shape::Clip(rect) => picture.clip(*rect),
            Shape::Path { points, closed, paint } => {
                let data = path_data(|outline| trace(points, *closed, outline));
                _ = writeln!(picture.body, "<path d=\"{data}\"{}/>", painted(paint));
            }
            Shape::Marks { marks, places } => picture.marks(marks, places),
            Shape::Text(text) => picture.text(text),
        }
    }
    let Picture { definitions, body, .. } = picture;
    let [width, height] = [page.width, page.height].map(|x| numbers(&[x]));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}pt\" height=\"{height}pt\" \
         viewBox=\"0 0 {width} {height}\" fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
         <defs>\n{definitions}</defs>\n{body}</g>\n</svg>\n"
    )
}

#[derive(Default)]
struct Picture {
    definitions: String,
    defined: BTreeSet<String>,
    body: String,
}

impl Picture {
    fn define(&mut self, id: &str, outline: impl FnOnce(&mut dyn Outline)) {
        if self.defined.insert(id.into()) {
            _ = writeln!(self.definitions, "<path id=\"{id}\" d=\"{}\"/>", path_data(outline));
        }
    }

    fn clip(&mut self, rect: Rect) {
        let [x, y, width, height] =
            [rect.top_left.x, rect.top_left.y, rect.width(), rect.height()].map(|x| numbers(&[x]));
        let id = format!("clip{x}_{y}_{width}_{height}");
        if self.defined.insert(id.clone()) {
            _ = writeln!(
                self.definitions,
                "<clipPath id=\"{id}\"><rect x=\"{x}\" y=\"{y}\" width=\"{width}\" \
                 height=\"{height}\"/></clipPath>"
            );
        }
        _ = writeln!(self.body, "</g>\n<g clip-path=\"url(#{id})\">");
    }

    fn marks(&mut self, marks: &[Mark], places: &[(Point, u32)]) {
        for alike in places.chunk_by(|a, b| a.1 == b.1) {
            let mark = &marks[alike[0].1 as usize];
            let id = format!("mark{}_{}", mark.symbol, numbers(&[mark.radius]));
            self.define(&id, |outline| mark.trace(outline));
            _ = writeln!(self.body, "<g{}>", painted(&mark.paint));
            for (place, _) in alike {
                self.body.extend(["<use href=\"#", &id, "\" x=\""]);
                push_number(&mut self.body, place.x);
                self.body += "\" y=\"";
                push_number(&mut self.body, place.y);
                self.body += "\"/>\n";
            }
            self.body += "</g>\n";
        }
    }

    fn text(&mut self, text: &Text) {
        let (spelled, fill) = (escaped(&text.spelled), coloured("fill", text.colour));
        _ = write!(self.body, "<g role=\"img\" aria-label=\"{spelled}\"{fill}>");
        for run in &text.runs {
            let start = text.locate(run.offset);
            let unit = run.font.unit();
            let face = run.font.face();
            let (start, turn) = (numbers(&[start.x, start.y]), numbers(&[-text.degrees]));
            _ = write!(
                self.body,
                "<g transform=\"translate({start}) rotate({turn}) scale({unit:.6} -{unit:.6})\">"
            );
            for glyph in run.font.glyphs(&run.text) {
                let id = format!("glyph{face}_{}", glyph.id.0);
                self.define(&id, |outline| _ = font::face(face).outline_glyph(glyph.id, outline));
                _ = write!(self.body, "<use href=\"#{id}\" x=\"{:.0}\"/>", glyph.start);
            }
            self.body += "</g>";
        }
        self.body += "</g>\n";
    }
}

/// Text between tags or in a quoted attribute. XML has no way to write the last two characters.
pub fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace('"', "&quot;").replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}

fn coloured(attribute: &str, colour: Colour) -> String {
    let mut out = format!(" {attribute}=\"{}\"", colour.code(false));
    if !colour.is_opaque() {
        _ = write!(out, " {attribute}-opacity=\"{:.3}\"", colour.intensities()[3]);
    }
    out
}

fn painted(paint: &Paint) -> String {
    let mut out = paint.fill.map(|fill| coloured("fill", fill)).unwrap_or_default();
    let Some(stroke) = paint.stroke else { return out };
    _ = write!(
        out,
        "{} stroke-width=\"{}\"",
        coloured("stroke", stroke.colour),
        numbers(&[stroke.width])
    );
    out += match stroke.cap {
        Cap::Round => "",
        Cap::Butt => " stroke-linecap=\"butt\"",
        Cap::Square => " stroke-linecap=\"square\"",
    };
    if let dashes @ [_, ..] = &stroke.dash_lengths()[..] {
        _ = write!(out, " stroke-dasharray=\"{}\"", numbers(dashes));
    }
    out
}

fn numbers(numbers: &[f32]) -> String {
    path_data_with(|data| data.command("", numbers))
}

fn path_data(outline: impl FnOnce(&mut dyn Outline)) -> String {
    path_data_with(|data| outline(data))
}

fn path_data_with(write: impl FnOnce(&mut PathData)) -> String {
    let mut data = PathData(String::new());
    write(&mut data);
    data.0
}

struct PathData(String);

impl PathData {
    fn command(&mut self, letter: &str, operands: &[f32]) {
        for (i, &operand) in operands.iter().enumerate() {
            self.0 += if i == 0 { letter } else { " " };
            push_number(&mut self.0, operand);
        }
    }
}

impl Outline for PathData {
    fn move_to(&mut self, x: f32, y: f32) {
        self.command("M", &[x, y]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.command("L", &[x, y]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.command("Q", &[x1, y1, x, y]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.command("C", &[x1, y1, x2, y2, x, y]);
    }

    fn close(&mut self) {
        self.0.push('Z');
    }
}
