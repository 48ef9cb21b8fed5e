//! Pages as the bytes of a file, or as what a terminal shows.

pub mod braille;
pub mod inline;
pub mod pdf;
pub mod postscript;
pub mod raster;
pub mod svg;

use super::display::{Cap, Point};
use crate::system::interrupt;

/// Where a glyph, a symbol or a path is traced.
pub use ttf_parser::OutlineBuilder as Outline;

/// The items, until the user interrupts. Whoever asked for the picture must then discard it.
fn until_interrupted<T>(items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
    items.into_iter().take_while(|_| interrupt::poll().is_ok())
}

fn trace(points: &[Point], closed: bool, outline: &mut dyn Outline) {
    for (i, &Point { x, y }) in points.iter().enumerate() {
        if i == 0 { outline.move_to(x, y) } else { outline.line_to(x, y) }
    }
    if closed {
        outline.close();
    }
}

/// Appends a line of PDF or PostScript, in both of which the operands come first.
fn push_operation(out: &mut String, operands: &[f32], operators: &str) {
    for &operand in operands {
        push_number(out, operand);
        out.push(' ');
    }
    out.push_str(operators);
    out.push('\n');
}

/// The number that PDF and PostScript both give a cap.
fn cap_code(cap: Cap) -> f32 {
    match cap {
        Cap::Butt => 0.0,
        Cap::Round => 1.0,
        Cap::Square => 2.0,
    }
}

/// Appends a number with at most two decimals, several times sooner than `format!` would.
fn push_number(out: &mut String, x: f32) {
    let hundredths = (f64::from(x) * 100.0).round() as i64;
    if hundredths < 0 {
        out.push('-');
    }
    let (whole, rest) = (hundredths.unsigned_abs() / 100, (hundredths.unsigned_abs() % 100) as u8);
    for power in (0..=whole.checked_ilog10().unwrap_or(0)).rev() {
        out.push(char::from(b'0' + (whole / 10u64.pow(power) % 10) as u8));
    }
    if rest > 0 {
        out.extend(['.', char::from(b'0' + rest / 10)]);
        out.extend((rest % 10 > 0).then(|| char::from(b'0' + rest % 10)));
    }
}
