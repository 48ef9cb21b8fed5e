//! Pages as text: lines and points in braille dots, eight to a character, and labels as they are.

use super::until_interrupted;
use crate::plot::canvas::segment_within;
use crate::plot::colour::Colour;
use crate::plot::display::{Mark, Page, Point, Rect, Shape, Stroke, Text};
use std::fmt::Write;
use unicode_width::UnicodeWidthChar;

/// The width and height in points that a character stands for. A row is one line of a margin.
pub const CELL: [f32; 2] = [7.2, 14.4];

/// Columns left of the page, for tick labels that are laid flat.
pub const GUTTER: usize = 3;

const DOT: f32 = CELL[0] / 2.0;

/// With more points than this on a page, symbols would hide each other, and dots stand for them.
const MOST_SYMBOLS: usize = 160;

pub fn render(page: &Page, coloured: bool) -> String {
    let columns = (page.width / CELL[0]).round() as usize + GUTTER;
    let rows = (page.height / CELL[1]).round() as usize + 1;
    let mut grid =
        Grid { columns, cells: vec![Cell::default(); columns * rows], clip: page.bounds() };
    let count =
        |shape: &Shape| if let Shape::Marks { places, .. } = shape { places.len() } else { 0 };
    let is_sparse = page.shapes.iter().map(count).sum::<usize>() <= MOST_SYMBOLS;
    for shape in until_interrupted(&page.shapes) {
        match shape {
            Shape::Clip(rect) => grid.clip = *rect,
            Shape::Path { points, closed, paint } => {
                if let Some(fill) = paint.fill {
                    grid.fill(points, fill, paint.stroke.is_some());
                }
                if let Some(stroke) = paint.stroke.filter(|stroke| !is_faint(stroke.colour)) {
                    grid.line(points.iter().chain(points.first().filter(|_| *closed)), &stroke);
                }
            }
            Shape::Marks { marks, places } => {
                let as_symbols = is_sparse || places.len() <= 12;
                places.iter().for_each(|&(place, which)| {
                    grid.mark(place, &marks[which as usize], as_symbols)
                });
            }
            Shape::Text(text) => grid.text(text),
        }
    }
    grid.spelled(coloured)
}

#[derive(Clone, Copy, Default)]
struct Cell {
    dots: u8,
    /// It hides the dots. The second half of a wide character is `'\0'`.
    character: Option<char>,
    is_label: bool,
    /// One of the terminal's 256 colours, or else that of its text.
    ink: Option<u8>,
}

struct Grid {
    columns: usize,
    cells: Vec<Cell>,
    clip: Rect,
}

impl Grid {
    fn index(&self, column: i32, row: i32) -> Option<usize> {
        let column = usize::try_from(column.saturating_add(GUTTER as i32))
            .ok()
            .filter(|&column| column < self.columns)?;
        Some(usize::try_from(row).ok()? * self.columns + column).filter(|&i| i < self.cells.len())
    }

    /// The cell that holds a place, and the bit of the dot there.
    fn cell(&mut self, place: Point) -> Option<(&mut Cell, u8)> {
        const BITS: [[u8; 4]; 2] = [[0x01, 0x02, 0x04, 0x40], [0x08, 0x10, 0x20, 0x80]];
        let (x, y) = ((place.x / DOT) as usize, (place.y / DOT) as usize);
        let i = self.index(x as i32 / 2, y as i32 / 4).filter(|_| self.clip.contains(place))?;
        Some((&mut self.cells[i], BITS[x % 2][y % 4]))
    }

    fn dot(&mut self, place: Point, ink: Option<u8>) {
        if let Some((cell, bit)) = self.cell(place).filter(|(cell, _)| cell.character.is_none()) {
            (cell.dots, cell.ink) = (cell.dots | bit, ink.or(cell.ink));
        }
    }

    fn line<'a>(&mut self, points: impl Iterator<Item = &'a Point> + Clone, stroke: &Stroke) {
        let (ink, mut travelled) = (ink(stroke.colour), 0);
        // Dots that are drawn, and dots in all, in one period of the pattern.
        let (drawn, period) = match stroke.dashes.0[0] {
            0 => (1, 1),
            1 => (1, 3),
            _ => (3, 5),
        };
        let Rect { top_left, bottom_right } = self.clip;
        let window = [[top_left.x, bottom_right.x], [top_left.y, bottom_right.y]]
            .map(|span| span.map(f64::from));
        let mut last = None;
        for (from, to) in points.clone().zip(points.skip(1)) {
            let Some([from, to]) =
                segment_within([from, to].map(|end| [end.x.into(), end.y.into()]), window)
            else {
                continue;
            };
            let steps = ((to[0] - from[0]).abs().max((to[1] - from[1]).abs()) / f64::from(DOT))
                .ceil()
                .max(1.0);
            for step in 0..=steps as usize {
                let [x, y] =
                    [0, 1].map(|d| (from[d] + (to[d] - from[d]) * step as f64 / steps) as f32);
                let dot = Some([x, y].map(|at| (at / DOT) as i32));
                if std::mem::replace(&mut last, dot) != dot {
                    if travelled % period < drawn {
                        self.dot(Point { x, y }, ink);
                    }
                    travelled += 1;
                }
            }
        }
    }

    /// A colour fills every dot. Greys become a texture, or nothing if they are pale and outlined.
    fn fill(&mut self, polygon: &[Point], colour: Colour, is_outlined: bool) {
        let ink = ink(colour);
        let lightness = if colour.is_opaque() { colour.0[1] } else { 180 };
        let is_inked = |x: usize, y: usize| match lightness {
            _ if is_coloured(colour) && colour.is_opaque() => true,
            FAINT.. => false,
            200.. if is_outlined => false,
            160.. => x.is_multiple_of(2) && y.is_multiple_of(2),
            90.. => (x + y).is_multiple_of(2),
            _ => true,
        };
        let centre = |dot: usize| (dot as f32 + 0.5) * DOT;
        let first_after = |at: f32| (at / DOT - 0.5).ceil() as usize;
        let (top, bottom) = polygon
            .iter()
            .fold((f32::MAX, 0f32), |(top, bottom), point| (top.min(point.y), bottom.max(point.y)));
        for y in first_after(top)..first_after(bottom.min(self.clip.bottom_right.y)) {
            let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
            let mut crossings: Vec<f32> = edges
                .filter(|(a, b)| (a.y <= centre(y)) != (b.y <= centre(y)))
                .map(|(a, b)| a.x + (b.x - a.x) * (centre(y) - a.y) / (b.y - a.y))
                .collect();
            crossings.sort_by(f32::total_cmp);
            for x in crossings
                .as_chunks::<2>()
                .0
                .iter()
                .flat_map(|&[from, to]| first_after(from)..first_after(to))
            {
                let place = Point { x: centre(x), y: centre(y) };
                if is_inked(x, y) {
                    self.dot(place, ink);
                } else if let Some((cell, bit)) = self.cell(place).filter(|_| colour.is_opaque()) {
                    cell.dots &= !bit;
                }
            }
        }
    }

    fn mark(&mut self, place: Point, mark: &Mark, as_symbol: bool) {
        const SYMBOLS: &str = "□○△+×◇▽⊠*◈⊕✡⊞⊗⊡■●▲◆●•●■◆▲▼";
        const UNFILLED: &str = "○□◇△▽";
        let fill = mark.paint.fill.filter(|&fill| fill != Colour::WHITE);
        let Some(colour) = fill.or(mark.paint.stroke.map(|stroke| stroke.colour)) else { return };
        let symbol = match usize::from(mark.symbol) {
            _ if !as_symbol => None,
            symbol @ 21.. if fill.is_none() => UNFILLED.chars().nth(symbol - 21),
            symbol => SYMBOLS.chars().nth(symbol),
        };
        match self.cell(place) {
            Some((cell, _)) if symbol.is_some() && !cell.is_label => {
                (cell.character, cell.ink) = (symbol, ink(colour))
            }
            _ => self.dot(place, ink(colour)),
        }
    }

    /// Text that runs up the page is laid flat if it is a number. Other such text is stacked, or if
    /// it is too long for that, goes above its panel.
    fn text(&mut self, text: &Text) {
        if !self.clip.contains(text.anchor) {
            return;
        }
        let spelled = &text.spelled;
        let mut characters = Vec::new();
        for character in spelled.chars() {
            characters.extend([character, '\0'].into_iter().take(character.width().unwrap_or(0)));
        }
        let size = text.runs.first().map_or(0.0, |run| run.font.size);
        let middle = text.locate(Point { x: text.width / 2.0, y: -0.35 * size });
        let (count, along) = (characters.len() as f32, -text.start.x / text.width);
        let (column, row) = (middle.x / CELL[0], middle.y / CELL[1]);
        let is_turned = (text.degrees.rem_euclid(180.0) - 90.0).abs() < 30.0;
        let outwards = if text.locate(Point::default()).x
            < self.clip.top_left.x.midpoint(self.clip.bottom_right.x)
        {
            -1
        } else {
            1
        };
        // A tick's number is left out sooner than moved to another row.
        let is_number = spelled.parse::<f64>().is_ok();
        let can_stack = count * CELL[1] <= 0.7 * self.clip.height() && !characters.contains(&'\0');
        let (start, step, moves): (_, _, &[[i32; 2]]) = match (is_turned, is_number) {
            (false, _) => (
                [text.anchor.x / CELL[0] - along * count + 0.5, row],
                [1, 0],
                &[[0, 0], [1, 0], [0, 1], [0, -1]][..if is_number { 2 } else { 4 }],
            ),
            (true, true) => {
                ([column - if outwards < 0 { count - 1.0 } else { 0.0 }, row], [1, 0], &[[0, 0]])
            }
            (true, false) if !can_stack => {
                let start = column - if outwards < 0 { 0.0 } else { count - 1.0 };
                ([start, self.clip.top_left.y / CELL[1] + 1.5], [1, 0], &[[0, 0], [0, -1], [0, 1]])
            }
            (true, false) => {
                let top = text.anchor.y / CELL[1] - (1.0 - along) * count + 0.5;
                ([column, top.max(0.0)], [0, 1], &[0, 1, 2, 3, 4, 5].map(|far| [far * outwards, 0]))
            }
        };
        let [column, row] = start.map(|at| at.floor() as i32);
        let column = column.min((self.columns - GUTTER) as i32 - step[0] * count as i32);
        let cells = |[right, down]: [i32; 2], i: i32| {
            self.index(column + right + i * step[0], row + down + i * step[1])
        };
        // Labels need a blank between them to be read.
        let is_clear = |i: usize| {
            self.cells[i.saturating_sub(1)..self.cells.len().min(i + 2)]
                .iter()
                .all(|cell| !cell.is_label)
        };
        let is_free =
            |&&shift: &&[i32; 2]| (0..count as i32).filter_map(|i| cells(shift, i)).all(is_clear);
        let Some(&shift) = moves.iter().find(is_free) else { return };
        let places: Vec<_> = (0..count as i32).map(|i| cells(shift, i)).collect();
        for (i, character) in
            places.into_iter().zip(characters).filter_map(|(i, character)| Some((i?, character)))
        {
            self.cells[i] =
                Cell { dots: 0, character: Some(character), is_label: true, ink: ink(text.colour) };
        }
    }

    fn spelled(&self, coloured: bool) -> String {
        let is_blank = |cell: &Cell| cell.dots == 0 && cell.character.is_none();
        let mut out = String::new();
        for row in self.cells.chunks(self.columns) {
            let length = row.iter().rposition(|cell| !is_blank(cell)).map_or(0, |last| last + 1);
            for alike in row[..length].chunk_by(|a, b| a.ink == b.ink) {
                let shown = alike.iter().filter_map(|cell| match cell.character {
                    _ if is_blank(cell) => Some(' '),
                    Some(character) => Some(character).filter(|character| !character.is_control()),
                    None => char::from_u32(0x2800 + u32::from(cell.dots)),
                });
                match alike[0].ink.filter(|_| coloured) {
                    Some(ink) => {
                        _ = write!(out, "\x1b[38;5;{ink}m{}\x1b[39m", String::from_iter(shown))
                    }
                    None => out.extend(shown),
                }
            }
            out.push('\n');
        }
        out.trim_matches('\n').to_string() + "\n"
    }
}

/// A grey this light is a background or a grid line, which in dots would drown the data.
const FAINT: u8 = 220;

fn is_faint(colour: Colour) -> bool {
    colour.0[..3].iter().all(|&level| level >= FAINT)
}

fn is_coloured(Colour([red, green, blue, _]): Colour) -> bool {
    red.max(green).max(blue) - red.min(green).min(blue) > 24
}

/// The nearest of the terminal's colours. Black takes the colour of its text, and other greys a
/// middle grey, so that both show on dark and on light backgrounds.
fn ink(colour: Colour) -> Option<u8> {
    const MIDDLE_GREY: u8 = 245;
    let step = |level: u8| if level < 48 { 0 } else { (level.saturating_sub(35) / 40).max(1) };
    let [red, green, blue, _] = colour.0;
    if is_coloured(colour) {
        Some(16 + 36 * step(red) + 6 * step(green) + step(blue))
    } else {
        (green >= 90).then_some(MIDDLE_GREY)
    }
}
