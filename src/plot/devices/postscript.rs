//! PostScript. Letters are outlines, and colours are opaque: the format has no transparency.

use super::{Outline, cap_code, push_operation, trace};
use crate::plot::colour::Colour;
use crate::plot::display::{Page, Paint, Point, Shape};
use crate::plot::font;
use std::fmt::Write;

/// A whole file. One of a single page is encapsulated, so that a document can include it.
pub fn document(pages: &[Page]) -> String {
    let [width, height] = pages.first().map_or([0.0; 2], |page| [page.width, page.height]);
    let kind = if pages.len() == 1 { " EPSF-3.0" } else { "" };
    let mut program = Program::default();
    _ = writeln!(
        program.text,
        "%!PS-Adobe-3.0{kind}\n%%BoundingBox: 0 0 {:.0} {:.0}\n%%Pages: {}\n%%EndComments",
        width.ceil(),
        height.ceil(),
        pages.len()
    );
    if pages.len() > 1 {
        _ = writeln!(program.text, "<< /PageSize [{width} {height}] >> setpagedevice");
    }
    for (number, page) in (1..).zip(pages) {
        _ = writeln!(program.text, "%%Page: {number} {number}");
        program.page(page);
    }
    program.text + "%%EOF\n"
}

#[derive(Default)]
struct Program {
    text: String,
    /// Where the path has got to.
    at: Point,
}

impl Program {
    fn run(&mut self, operands: &[f32], operators: &str) {
        push_operation(&mut self.text, operands, operators);
    }

    fn colour(&mut self, colour: Colour) {
        let [red, green, blue, _] = colour.intensities();
        _ = writeln!(self.text, "{red:.3} {green:.3} {blue:.3} setrgbcolor");
    }

    fn page(&mut self, page: &Page) {
        self.run(&[], "gsave 1 setlinejoin");
        self.run(&[0.0, page.height], "translate 1 -1 scale gsave");
        if let Some(colour) = page.background.visible() {
            self.colour(colour);
            self.run(&[0.0, 0.0, page.width, page.height], "rectfill");
        }
        for shape in &page.shapes {
            match shape {
                Shape::Clip(rect) => {
                    self.run(&[], "grestore gsave");
                    let Point { x, y } = rect.top_left;
                    self.run(&[x, y, rect.width(), rect.height()], "rectclip");
                }
                Shape::Path { points, closed, paint } => {
                    trace(points, *closed, self);
                    self.paint(paint);
                }
                Shape::Marks { marks, places } => {
                    for &(Point { x, y }, mark) in places {
                        self.run(&[x, y], "gsave translate");
                        marks[mark as usize].trace(self);
                        self.paint(&marks[mark as usize].paint);
                        self.run(&[], "grestore");
                    }
                }
                Shape::Text(text) => {
                    self.colour(text.colour);
                    for run in &text.runs {
                        let (Point { x, y }, unit) = (text.locate(run.offset), run.font.unit());
                        self.run(&[-text.degrees, x, y], "gsave translate rotate");
                        _ = writeln!(self.text, "{unit:.6} {:.6} scale", -unit);
                        for glyph in run.font.glyphs(&run.text) {
                            font::face(run.font.face()).outline_glyph(glyph.id, self);
                            self.run(&[glyph.advance, 0.0], "fill translate");
                        }
                        self.run(&[], "grestore");
                    }
                }
            }
        }
        self.run(&[], "grestore grestore showpage");
    }

    fn paint(&mut self, paint: &Paint) {
        if let Some(fill) = paint.fill {
            self.colour(fill);
            self.run(&[], "gsave fill grestore");
        }
        let Some(stroke) = paint.stroke else { return self.run(&[], "newpath") };

        self.colour(stroke.colour);
        self.run(&[cap_code(stroke.cap), stroke.width], "setlinewidth setlinecap [");
        self.run(&stroke.dash_lengths(), "] 0 setdash stroke");
    }
}

impl Outline for Program {
    fn move_to(&mut self, x: f32, y: f32) {
        self.at = Point { x, y };
        self.run(&[x, y], "moveto");
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.at = Point { x, y };
        self.run(&[x, y], "lineto");
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let near = |end: f32, control: f32| (end + 2.0 * control) / 3.0;
        self.curve_to(near(self.at.x, x1), near(self.at.y, y1), near(x, x1), near(y, y1), x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.at = Point { x, y };
        self.run(&[x1, y1, x2, y2, x, y], "curveto");
    }

    fn close(&mut self) {
        self.run(&[], "closepath");
    }
}
