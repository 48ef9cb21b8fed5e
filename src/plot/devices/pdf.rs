//! PDF, with a subset of the font embedded so that text can be searched and copied.

use super::{Outline, cap_code, push_operation, trace};
use crate::plot::colour::Colour;
use crate::plot::display::{Mark, Page, Paint, Point, Shape, Stroke, Text};
use crate::plot::font::{self, CAPITAL_HEIGHT, FACES, UNITS_PER_EM};
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::io::Read;
use subsetter::GlyphRemapper;

const CATALOGUE: Ref = Ref::new(1);
const PAGE_TREE: Ref = Ref::new(2);
const RESOURCES: Ref = Ref::new(3);
const INFORMATION: Ref = Ref::new(4);

/// A file to which pages are added one by one.
pub struct Document {
    pdf: Pdf,
    next: Ref,
    pages: Vec<Ref>,
    forms: Vec<Ref>,
    subsets: [Subset; 4],
    /// The opacities of fill and stroke that are used together.
    opacities: BTreeSet<[u8; 2]>,
}

/// The glyphs of one face that are used, under their new numbers.
#[derive(Default)]
struct Subset {
    numbers: GlyphRemapper,
    glyphs: BTreeMap<u16, (char, f32)>,
}

impl Document {
    pub fn new(title: &str) -> Self {
        let mut pdf = Pdf::new();
        pdf.catalog(CATALOGUE).pages(PAGE_TREE);
        pdf.document_info(INFORMATION).title(TextStr(title)).producer(TextStr("betahat"));
        Self {
            pdf,
            next: INFORMATION.next(),
            pages: Vec::new(),
            forms: Vec::new(),
            subsets: Default::default(),
            opacities: BTreeSet::new(),
        }
    }

    pub fn add(&mut self, page: &Page) {
        let mut content = Content { code: String::new(), document: self, paint: None };
        content.page(page);
        let code = content.code;
        let (id, contents) = (self.next.bump(), self.stream(code.as_bytes()));
        let mut entry = self.pdf.page(id);
        entry
            .parent(PAGE_TREE)
            .media_box(Rect::new(0.0, 0.0, page.width, page.height))
            .contents(contents);
        entry.pair(Name(b"Resources"), RESOURCES);
        self.pages.push(id);
    }

    /// Stores operators that draw within `reach` of the origin, and gives their number.
    fn form(&mut self, code: &str, reach: f32) -> usize {
        let id = self.next.bump();
        self.pdf.form_xobject(id, code.as_bytes()).bbox(Rect::new(-reach, -reach, reach, reach));
        self.forms.push(id);
        self.forms.len()
    }

    fn stream(&mut self, bytes: &[u8]) -> Ref {
        // Setting up a compressor takes longer than writing this much.
        const WORTH_COMPRESSING: usize = 32 << 10;
        let (id, mut packed) = (self.next.bump(), Vec::new());
        let packer = || flate2::bufread::ZlibEncoder::new(bytes, flate2::Compression::fast());
        if bytes.len() > WORTH_COMPRESSING && packer().read_to_end(&mut packed).is_ok() {
            self.pdf.stream(id, &packed).filter(Filter::FlateDecode);
        } else {
            self.pdf.stream(id, bytes);
        }
        id
    }

    pub fn finish(mut self) -> Vec<u8> {
        let subsets = std::mem::take(&mut self.subsets);
        let used = subsets.iter().enumerate().filter(|(_, subset)| !subset.glyphs.is_empty());
        let fonts: Vec<_> =
            used.map(|(face, subset)| (format!("F{face}"), self.embed(face, subset))).collect();
        let mut resources = self.pdf.indirect(RESOURCES).start::<pdf_writer::writers::Resources>();
        resources.fonts().pairs(fonts.iter().map(|(name, id)| (Name(name.as_bytes()), *id)));
        let forms: Vec<_> =
            self.forms.iter().zip(1..).map(|(id, number)| (format!("M{number}"), *id)).collect();
        resources.x_objects().pairs(forms.iter().map(|(name, id)| (Name(name.as_bytes()), *id)));
        let mut states = resources.ext_g_states();
        for &[fill, stroke] in &self.opacities {
            let mut state = states.insert(Name(format!("A{fill}.{stroke}").as_bytes())).dict();
            state
                .pair(Name(b"ca"), f32::from(fill) / 255.0)
                .pair(Name(b"CA"), f32::from(stroke) / 255.0);
        }
        states.finish();
        resources.finish();
        self.pdf.pages(PAGE_TREE).count(self.pages.len() as i32).kids(self.pages);
        self.pdf.finish()
    }

    fn embed(&mut self, face: usize, subset: &Subset) -> Ref {
        const IDENTITY: SystemInfo =
            SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };
        let (style, data) = FACES[face];
        let name = format!("SUBSET+BetahatSans-{style}");
        let name = Name(name.as_bytes());
        let program = self.stream(
            &subsetter::subset(data, 0, &subset.numbers).expect("the embedded font is sound"),
        );
        let mut characters = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
        subset
            .glyphs
            .iter()
            .for_each(|(&number, &(character, _))| characters.pair(number, character));
        let characters = self.stream(&characters.finish());
        let [font, glyphs, descriptor] = [(); 3].map(|()| self.next.bump());
        let thousandths = |units: f32| units * 1000.0 / UNITS_PER_EM;

        self.pdf
            .type0_font(font)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(glyphs)
            .to_unicode(characters);
        let mut entry = self.pdf.cid_font(glyphs);
        entry
            .subtype(CidFontType::Type2)
            .base_font(name)
            .system_info(IDENTITY)
            .font_descriptor(descriptor);
        let mut widths = entry.cid_to_gid_map_predefined(Name(b"Identity")).widths();
        for (&number, &(_, advance)) in &subset.glyphs {
            widths.consecutive(number, [thousandths(advance)]);
        }
        widths.finish();
        entry.finish();
        let metrics = font::face(face);
        let ink = metrics.global_bounding_box();
        let [left, bottom, right, top] =
            [ink.x_min, ink.y_min, ink.x_max, ink.y_max].map(|edge| thousandths(edge.into()));
        self.pdf
            .font_descriptor(descriptor)
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(left, bottom, right, top))
            .italic_angle(metrics.italic_angle())
            .ascent(thousandths(metrics.ascender().into()))
            .descent(thousandths(metrics.descender().into()))
            .cap_height(1000.0 * CAPITAL_HEIGHT)
            .stem_v(80.0)
            .font_file2(program);
        font
    }
}

/// The drawing operators of one page.
struct Content<'a> {
    code: String,
    document: &'a mut Document,
    /// What the graphics state was last set to.
    paint: Option<Paint>,
}

impl Content<'_> {
    fn operator(&mut self, operands: &[f32], operator: &str) {
        push_operation(&mut self.code, operands, operator);
    }

    fn page(&mut self, page: &Page) {
        self.operator(&[1.0, 0.0, 0.0, -1.0, 0.0, page.height], "cm 1 j q");
        if let Some(background) = page.background.visible() {
            self.set(Paint { stroke: None, fill: Some(background) });
            self.operator(&[0.0, 0.0, page.width, page.height], "re f");
        }
        for shape in &page.shapes {
            match shape {
                Shape::Clip(rect) => {
                    self.paint = None;
                    self.operator(&[], "Q q");
                    self.operator(
                        &[rect.top_left.x, rect.top_left.y, rect.width(), rect.height()],
                        "re W n",
                    );
                }
                Shape::Path { points, closed, paint } => {
                    self.set(*paint);
                    trace(points, *closed, self);
                    self.operator(&[], painting(paint));
                }
                Shape::Marks { marks, places } => self.marks(marks, places),
                Shape::Text(text) => self.text(text),
            }
        }
        self.operator(&[], "Q");
    }

    fn set(&mut self, paint: Paint) {
        let before = self.paint.replace(paint);
        if before == Some(paint) {
            return;
        }
        let opacities = |paint: Paint| {
            [paint.fill, paint.stroke.map(|stroke| stroke.colour)]
                .map(|colour| colour.map_or(255, |colour| colour.0[3]))
        };
        let [fill, stroke] = opacities(paint);
        if [fill, stroke] != opacities(before.unwrap_or_default()) {
            self.document.opacities.insert([fill, stroke]);
            _ = writeln!(self.code, "/A{fill}.{stroke} gs");
        }
        if let Some(fill) = paint.fill {
            self.colour(fill, "rg");
        }
        if let Some(stroke @ Stroke { colour, width, cap, .. }) = paint.stroke {
            self.colour(colour, "RG");
            self.operator(&[width], "w");
            self.operator(&[cap_code(cap)], "J [");
            self.operator(&stroke.dash_lengths(), "] 0 d");
        }
    }

    fn colour(&mut self, colour: Colour, operator: &str) {
        for &level in &colour.0[..3] {
            let thousandths = (u32::from(level) * 1000 + 127) / 255;
            _ = write!(self.code, "{}.{:03} ", thousandths / 1000, thousandths % 1000);
        }
        self.operator(&[], operator);
    }

    /// Each outline is spelled once. One that is repeated very often becomes a form of its own.
    fn marks(&mut self, marks: &[Mark], places: &[(Point, u32)]) {
        const WORTH_A_FORM: usize = 500;
        let mut outlines = vec![String::new(); marks.len()];
        for &(Point { x, y }, which) in places {
            let (mark, outline) = (&marks[which as usize], &mut outlines[which as usize]);
            self.set(mark.paint);
            self.code.push_str("q 1 0 0 1 ");
            self.operator(&[x, y], "cm");
            if outline.is_empty() {
                let start = self.code.len();
                mark.trace(self);
                self.operator(&[], painting(&mark.paint));
                if places.len() > WORTH_A_FORM * marks.len() {
                    let form = self.document.form(&self.code.split_off(start), mark.reach());
                    _ = write!(self.code, "/M{form} Do ");
                }
                self.operator(&[], "Q");
                outline.push_str(&self.code[start..]);
            } else {
                self.code.push_str(outline);
            }
        }
    }

    fn text(&mut self, text: &Text) {
        self.set(Paint { stroke: None, fill: Some(text.colour) });
        let (sin, cos) = text.degrees.to_radians().sin_cos();
        for run in &text.runs {
            let face = run.font.face();
            let size = run.font.size;
            let start = text.locate(run.offset);
            _ = write!(self.code, "BT /F{face} 1 Tf ");
            self.operator(
                &[size * cos, -size * sin, -size * sin, -size * cos, start.x, start.y],
                "Tm [<",
            );
            let subset = &mut self.document.subsets[face];
            for glyph in run.font.glyphs(&run.text) {
                let number = subset.numbers.remap(glyph.id.0);
                subset.glyphs.insert(number, (glyph.character, glyph.advance - glyph.kerning));
                _ = write!(self.code, "{number:04X}");
                if glyph.kerning != 0.0 {
                    _ = write!(self.code, ">{:.0}<", -glyph.kerning * 1000.0 / UNITS_PER_EM);
                }
            }
            self.operator(&[], ">] TJ ET");
        }
    }
}

fn painting(paint: &Paint) -> &'static str {
    match (paint.fill, paint.stroke) {
        (Some(_), Some(_)) => "B",
        (Some(_), None) => "f",
        (None, Some(_)) => "S",
        (None, None) => "n",
    }
}

impl Outline for Content<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        self.operator(&[x, y], "m");
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.operator(&[x, y], "l");
    }

    fn quad_to(&mut self, _: f32, _: f32, _: f32, _: f32) {
        unreachable!("only glyphs have quadratic curves, and they are embedded, not traced");
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.operator(&[x1, y1, x2, y2, x, y], "c");
    }

    fn close(&mut self) {
        self.operator(&[], "h");
    }
}
