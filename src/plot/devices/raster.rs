//! Pages as pixels, and as PNG and JPEG.

use super::{Outline, trace, until_interrupted};
use crate::plot::colour::Colour;
use crate::plot::display::{Cap, Mark, Page, Paint, Point, Rect, Shape, Stroke, Text};
use crate::plot::font;
use rustc_hash::FxHashMap;
use tiny_skia::{
    FillRule, IntRect, LineCap, LineJoin, Mask, Path, PathBuilder, Pixmap, StrokeDash, Transform,
};

/// The most pixels along a side.
pub const LARGEST_SIDE: f64 = 16384.0;

/// A symbol is prepared at this many offsets across a pixel, and as many down.
const OFFSETS: f32 = 4.0;

/// `zoom` is the number of pixels to a point.
pub fn png(page: &Page, zoom: f32) -> Vec<u8> {
    let pixmap = render(page, zoom);
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let per_metre = (zoom * 72.0 / 0.0254).round() as u32;
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: per_metre,
        yppu: per_metre,
        unit: png::Unit::Meter,
    }));
    let pixels =
        if page.background.is_opaque() { pixmap.take() } else { pixmap.take_demultiplied() };
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&pixels))
        .expect("the pixels fit the header");
    bytes
}

/// Baseline TIFF 6.0: a header, one uncompressed strip of pixels, and a directory of tags.
pub fn tiff(page: &Page, zoom: f32) -> Vec<u8> {
    const SHORT: u16 = 3;
    const LONG: u16 = 4;
    const RATIO: u16 = 5;
    let pixmap = render(page, zoom);
    let width = pixmap.width();
    let height = pixmap.height();
    let length = pixmap.data().len() as u32;
    let depths_at = 8;
    let resolution_at = 16;
    let pixels_at = 24;
    let tags: [(u16, u16, u32, u32); 12] = [
        (256, LONG, 1, width),
        (257, LONG, 1, height),
        (258, SHORT, 4, depths_at),
        (259, SHORT, 1, 1), // no compression
        (262, SHORT, 1, 2), // RGB
        (273, LONG, 1, pixels_at),
        (277, SHORT, 1, 4), // samples in a pixel
        (278, LONG, 1, height),
        (279, LONG, 1, length),
        (282, RATIO, 1, resolution_at),
        (283, RATIO, 1, resolution_at),
        (338, SHORT, 1, 1), // premultiplied alpha
    ];
    let mut bytes = [*b"II*\0", (pixels_at + length).to_le_bytes()].concat();
    bytes.extend([8_u16; 4].into_iter().flat_map(u16::to_le_bytes));
    bytes.extend([(zoom * 72.0).round() as u32, 1].into_iter().flat_map(u32::to_le_bytes));
    bytes.extend(pixmap.data());
    bytes.extend((tags.len() as u16).to_le_bytes());
    for (tag, kind, count, value) in tags {
        bytes.extend([tag, kind].into_iter().flat_map(u16::to_le_bytes));
        bytes.extend([count, value].into_iter().flat_map(u32::to_le_bytes));
    }
    // No directory follows.
    bytes.extend([0; 4]);
    bytes
}

/// `quality` goes from 1 to 100. JPEG has no transparency, so white stands for it.
pub fn jpeg(page: &Page, zoom: f32, quality: u8) -> Vec<u8> {
    let mut pixmap = render(page, zoom);
    for pixel in pixmap.data_mut().as_chunks_mut::<4>().0 {
        *pixel = over(u32::from_le_bytes(*pixel), u32::MAX).to_le_bytes();
    }
    let mut bytes = Vec::new();
    let width = pixmap.width() as u16;
    let height = pixmap.height() as u16;
    let encoder = jpeg_encoder::Encoder::new(&mut bytes, quality);
    encoder
        .encode(pixmap.data(), width, height, jpeg_encoder::ColorType::Rgba)
        .expect("the pixels fit the header");
    bytes
}

pub fn render(page: &Page, zoom: f32) -> Pixmap {
    let [width, height] = [page.width, page.height]
        .map(|side| ((side * zoom).round() as u32).clamp(1, LARGEST_SIDE as u32));
    let mut raster = Raster::new(width, height, zoom);
    raster.pixmap.fill(skia_colour(page.background));
    for shape in until_interrupted(&page.shapes) {
        match shape {
            Shape::Clip(rect) => raster.clip_to(*rect),
            Shape::Path { points, closed, paint } => raster.path(points, *closed, paint),
            Shape::Marks { marks, places } => raster.marks(marks, places),
            Shape::Text(text) => raster.text(text),
        }
    }
    raster.pixmap
}

struct Raster {
    pixmap: Pixmap,
    zoom: f32,
    clip: Option<IntRect>,
    /// The clip as a mask, made when a shape first crosses its edge.
    mask: Option<Mask>,
}

impl Raster {
    fn new(width: u32, height: u32, zoom: f32) -> Self {
        let pixmap = Pixmap::new(width, height).expect("each side is in range");
        Self { pixmap, zoom, clip: IntRect::from_xywh(0, 0, width, height), mask: None }
    }

    fn clip_to(&mut self, Rect { top_left, bottom_right }: Rect) {
        let pixel = |edge: f32| (edge * self.zoom).floor() as i32;
        let wanted = IntRect::from_ltrb(
            pixel(top_left.x),
            pixel(top_left.y),
            pixel(bottom_right.x) + 1,
            pixel(bottom_right.y) + 1,
        );
        let whole = IntRect::from_xywh(0, 0, self.pixmap.width(), self.pixmap.height());
        (self.clip, self.mask) =
            (wanted.zip(whole).and_then(|(wanted, whole)| wanted.intersect(&whole)), None);
    }

    /// Paints a path that is given in pixels.
    fn paint(&mut self, path: &Path, paint: &Paint) {
        let spread = paint.stroke.map_or(0.0, |stroke| stroke.width * self.zoom);
        let ink =
            path.bounds().outset(spread + 0.01, spread + 0.01).and_then(|ink| ink.round_out());
        let Some((clip, ink)) =
            self.clip.zip(ink).filter(|(clip, ink)| clip.intersect(ink).is_some())
        else {
            return;
        };
        if !clip.contains(&ink) && self.mask.is_none() {
            self.mask = Mask::new(self.pixmap.width(), self.pixmap.height());
            if let Some(mask) = &mut self.mask {
                mask.fill_path(
                    &PathBuilder::from_rect(clip.to_rect()),
                    FillRule::Winding,
                    false,
                    Transform::identity(),
                );
            }
        }
        let mask = self.mask.as_ref().filter(|_| !clip.contains(&ink));
        let brush = |colour: Colour| tiny_skia::Paint {
            shader: tiny_skia::Shader::SolidColor(skia_colour(colour)),
            ..Default::default()
        };
        if let Some(fill) =
            paint.fill.filter(|_| path.bounds().width() > 0.0 && path.bounds().height() > 0.0)
        {
            self.pixmap.fill_path(
                path,
                &brush(fill),
                FillRule::Winding,
                Transform::identity(),
                mask,
            );
        }
        if let Some(stroke) = paint.stroke {
            let pen = skia_stroke(&stroke, self.zoom);
            self.pixmap.stroke_path(path, &brush(stroke.colour), &pen, Transform::identity(), mask);
        }
    }

    fn path(&mut self, points: &[Point], closed: bool, paint: &Paint) {
        // The time to stroke a path grows with the square of its crossings.
        const PIECE: usize = 32;
        let is_upright = points.len() <= 5
            && points.windows(2).all(|ends| ends[0].x == ends[1].x || ends[0].y == ends[1].y);
        // Upright edges go onto the pixel grid, so that they are sharp and tiles leave no seams.
        let is_odd = paint
            .stroke
            .is_some_and(|stroke| ((stroke.width * self.zoom).round() as u32).max(1) % 2 == 1);
        let pixel = |at: f32| match at * self.zoom {
            at if !is_upright => at,
            at if is_odd => at.floor() + 0.5,
            at => at.round(),
        };
        let points: Vec<Point> =
            points.iter().map(|point| Point { x: pixel(point.x), y: pixel(point.y) }).collect();
        if let (&[from, _, to, _], None, Some(fill)) = (&points[..], paint.stroke, paint.fill)
            && is_upright
            && fill.is_opaque()
        {
            return self.tile(from, to, fill);
        }
        let is_plain = |stroke: Stroke| {
            stroke.colour.is_opaque() && stroke == Stroke::solid(stroke.colour, stroke.width)
        };
        let piece =
            if !closed && paint.stroke.is_some_and(is_plain) { PIECE } else { points.len().max(1) };
        for start in until_interrupted((0..points.len()).step_by(piece)) {
            let part = &points[start..points.len().min(start + piece + 1)];
            if let Some(path) =
                traced(Transform::identity(), |outline| trace(part, closed, outline))
            {
                self.paint(&path, paint);
            }
        }
    }

    /// Fills the whole pixels between two opposite corners. An image has very many of these.
    fn tile(&mut self, from: Point, to: Point, Colour(colour): Colour) {
        let [left, top, right, bottom] =
            [from.x.min(to.x), from.y.min(to.y), from.x.max(to.x), from.y.max(to.y)]
                .map(|edge| edge as i32);
        let tile = IntRect::from_ltrb(left, top, right, bottom);
        let Some(tile) = tile.zip(self.clip).and_then(|(tile, clip)| tile.intersect(&clip)) else {
            return;
        };
        let width = self.pixmap.width() as usize;
        let rows = self.pixmap.data_mut().as_chunks_mut::<4>().0.chunks_mut(width);
        for row in rows.skip(tile.top() as usize).take(tile.height() as usize) {
            row[tile.left() as usize..tile.right() as usize].fill(colour);
        }
    }

    fn text(&mut self, text: &Text) {
        for run in &text.runs {
            let (start, unit) = (text.locate(run.offset), run.font.unit() * self.zoom);
            let (mut x, mut y) = (start.x * self.zoom, start.y * self.zoom);
            // A baseline between pixels would blur every letter.
            if text.degrees % 180.0 == 0.0 {
                y = y.round();
            } else if text.degrees % 90.0 == 0.0 {
                x = x.round();
            }
            let line =
                Transform::from_translate(x, y).pre_rotate(-text.degrees).pre_scale(unit, -unit);
            for glyph in run.font.glyphs(&run.text) {
                let face = font::face(run.font.face());
                if let Some(path) = traced(line.pre_translate(glyph.start, 0.0), |outline| {
                    _ = face.outline_glyph(glyph.id, outline)
                }) {
                    self.paint(&path, &Paint { stroke: None, fill: Some(text.colour) });
                }
            }
        }
    }

    fn mark(&mut self, mark: &Mark, x: f32, y: f32) {
        if let Some(path) =
            traced(Transform::from_row(self.zoom, 0.0, 0.0, self.zoom, x, y), |outline| {
                mark.trace(outline)
            })
        {
            self.paint(&path, &mark.paint);
        }
    }

    /// A mark that recurs is drawn once for each offset, and from then on copied.
    fn marks(&mut self, marks: &[Mark], places: &[(Point, u32)]) {
        const LARGEST_STAMP: f32 = 64.0;
        let recurs = places.len() > 4 * marks.len();
        let mut stamps: FxHashMap<(u32, [u8; 2]), Stamp> = FxHashMap::default();
        let zoom = self.zoom;
        for &(Point { x, y }, which) in until_interrupted(places) {
            let mark = &marks[which as usize];
            if !recurs || mark.reach() * zoom > LARGEST_STAMP {
                self.mark(mark, x * zoom, y * zoom);
                continue;
            }
            // The shift makes truncation round down, for centres just off the page too.
            let steps = [x, y].map(|at| ((at * zoom + 2.0 * LARGEST_STAMP) * OFFSETS + 0.5) as u32);
            let offset = steps.map(|steps| (steps % OFFSETS as u32) as u8);
            let stamp =
                stamps.entry((which, offset)).or_insert_with(|| Stamp::new(mark, zoom, offset));
            self.press(
                stamp,
                steps.map(|steps| (steps / OFFSETS as u32) as i32 - 2 * LARGEST_STAMP as i32),
            );
        }
    }

    fn press(&mut self, stamp: &Stamp, [x, y]: [i32; 2]) {
        let Some(clip) = self.clip else { return };
        let width = self.pixmap.width() as i32;
        let pixels = self.pixmap.data_mut().as_chunks_mut::<4>().0;
        for &([right, down], ink) in &stamp.0 {
            let (x, y) = (x + i32::from(right), y + i32::from(down));
            if (clip.left()..clip.right()).contains(&x) && (clip.top()..clip.bottom()).contains(&y)
            {
                let pixel = &mut pixels[(y * width + x) as usize];
                *pixel = over(ink, u32::from_le_bytes(*pixel)).to_le_bytes();
            }
        }
    }
}

/// The pixels that a mark inks, from its centre.
struct Stamp(Vec<([i8; 2], u32)>);

impl Stamp {
    fn new(mark: &Mark, zoom: f32, offset: [u8; 2]) -> Self {
        let half = (mark.reach() * zoom) as usize + 2;
        let mut small = Raster::new(2 * half as u32, 2 * half as u32, zoom);
        let [x, y] = offset.map(|steps| half as f32 + f32::from(steps) / OFFSETS);
        small.mark(mark, x, y);
        let inked = small
            .pixmap
            .data()
            .as_chunks::<4>()
            .0
            .iter()
            .enumerate()
            .filter(|(_, pixel)| pixel[3] > 0);
        let from_centre = |i: usize| {
            [i % (2 * half), i / (2 * half)].map(|at| (at as isize - half as isize) as i8)
        };
        Self(inked.map(|(i, pixel)| (from_centre(i), u32::from_le_bytes(*pixel))).collect())
    }
}

/// One premultiplied pixel over another, with the four channels in the lanes of one word.
#[inline]
fn over(top: u32, bottom: u32) -> u32 {
    const LANES: u64 = 0x00FF_00FF_00FF_00FF;
    let spread = (u64::from(bottom) | u64::from(bottom) << 24) & LANES;
    let scaled = spread * u64::from(255 - (top >> 24)) + 0x0080_0080_0080_0080;
    let divided = ((scaled + ((scaled >> 8) & LANES)) >> 8) & LANES;
    top.wrapping_add((divided | divided >> 24) as u32)
}

fn skia_colour(Colour([red, green, blue, opacity]): Colour) -> tiny_skia::Color {
    tiny_skia::Color::from_rgba8(red, green, blue, opacity)
}

fn skia_stroke(stroke: &Stroke, zoom: f32) -> tiny_skia::Stroke {
    tiny_skia::Stroke {
        width: stroke.width * zoom,
        line_cap: match stroke.cap {
            Cap::Round => LineCap::Round,
            Cap::Butt => LineCap::Butt,
            Cap::Square => LineCap::Square,
        },
        line_join: LineJoin::Round,
        dash: StrokeDash::new(
            stroke.dash_lengths().iter().map(|length| length * zoom).collect(),
            0.0,
        ),
        ..Default::default()
    }
}

fn traced(transform: Transform, outline: impl FnOnce(&mut dyn Outline)) -> Option<Path> {
    let mut tracer = Tracer(PathBuilder::new());
    outline(&mut tracer);
    tracer.0.finish()?.transform(transform)
}

struct Tracer(PathBuilder);

impl Outline for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
