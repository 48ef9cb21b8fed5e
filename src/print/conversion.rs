//! One of C's conversions, such as `%8.3f`: what `sprintf` and `formatC` share.

use super::text::push_blanks;
use crate::value::Element;
use crate::value::digits::{push_fixed, push_integer, push_scientific};
use crate::value::number::{Rounded, non_finite};
use std::fmt::Write;

/// R's limit on a conversion's width and precision.
pub const LONGEST_FIELD: usize = 8191;

#[derive(Clone, Copy, Default)]
pub struct Conversion {
    pub letter: char,
    pub width: usize,
    pub precision: Option<usize>,
    pub left: bool,
    pub zeros: bool,
    /// What stands before a number that is not negative: a plus sign or a blank.
    pub sign: Option<char>,
    /// The flag `#`.
    pub alternate: bool,
}

/// C's `%.*g`.
pub fn general(x: f64, digits: usize) -> String {
    let mut text = String::new();
    Conversion { letter: 'g', precision: Some(digits), ..Conversion::default() }
        .push_real(&mut text, x);
    text
}

impl Conversion {
    /// Takes note of `flag`, and says whether it is one.
    pub fn set_flag(&mut self, flag: char) -> bool {
        match flag {
            '-' => self.left = true,
            '0' => self.zeros = true,
            '+' => self.sign = Some('+'),
            ' ' => self.sign = self.sign.or(Some(' ')),
            '#' => self.alternate = true,
            _ => return false,
        }
        true
    }

    /// Cuts and pads the text that begins at `start`. As in C, the sizes are in bytes.
    pub fn fit_text(&self, out: &mut String, start: usize) {
        if let Some(most) = self.precision {
            out.truncate(out.floor_char_boundary(start + most));
        }
        Self { zeros: false, ..*self }.pad(out, start, start);
    }

    fn push_word(&self, out: &mut String, word: &str) {
        let start = out.len();
        out.push_str(word);
        Self { precision: None, ..*self }.fit_text(out, start);
    }

    pub fn push_integer(&self, out: &mut String, x: i32) {
        if x.is_na() {
            return self.push_word(out, "NA");
        }
        let start = out.len();
        match self.letter {
            'd' | 'i' => out.extend(if x < 0 { Some('-') } else { self.sign }),
            'o' if self.alternate && x != 0 => out.push('0'),
            letter if self.alternate && x != 0 => out.extend(['0', letter]),
            _ => {}
        }
        let digits = out.len();
        match self.letter {
            'o' => _ = write!(out, "{x:o}"),
            'x' => _ = write!(out, "{x:x}"),
            'X' => _ = write!(out, "{x:X}"),
            _ => push_integer(out, x.abs()),
        }
        if let Some(least) = self.precision {
            insert(out, digits, '0', least.saturating_sub(out.len() - digits));
        }
        Self { zeros: self.zeros && self.precision.is_none(), ..*self }.pad(out, start, digits);
    }

    pub fn push_real(&self, out: &mut String, x: f64) {
        if let Some(word) = non_finite(x) {
            let sign = self.sign.filter(|&sign| x > 0.0 || x.is_nan() && sign == ' ');
            return self.push_word(out, &sign.into_iter().chain(word.chars()).collect::<String>());
        }
        let start = out.len();
        out.extend(if x.is_sign_negative() { Some('-') } else { self.sign });
        let (digits, precision) = (out.len(), self.precision.unwrap_or(6));
        match self.letter.to_ascii_lowercase() {
            'f' => push_fixed(out, x.abs(), precision),
            'e' => push_scientific(out, x.abs(), precision),
            'a' => push_hexadecimal(out, x.abs(), self.precision),
            _ => push_general(out, x.abs(), precision.max(1), self.alternate),
        }
        if self.alternate && !out[digits..].contains('.') {
            out.insert(out[digits..].find(['e', 'p']).map_or(out.len(), |at| digits + at), '.');
        }
        if self.letter.is_ascii_uppercase() {
            out[digits..].make_ascii_uppercase();
        }
        self.pad(out, start, digits);
    }

    /// Widens the number that begins at `start`, and whose digits begin at `digits`.
    fn pad(&self, out: &mut String, start: usize, digits: usize) {
        match self.width.saturating_sub(out.len() - start) {
            0 => {}
            spare if self.left => push_blanks(out, spare),
            spare if self.zeros => insert(out, digits, '0', spare),
            spare => insert(out, start, ' ', spare),
        }
    }
}

fn insert(out: &mut String, at: usize, filler: char, count: usize) {
    (0..count).for_each(|_| out.insert(at, filler));
}

fn push_general(out: &mut String, x: f64, digits: usize, keep_zeros: bool) {
    let Rounded { exponent, significant } = Rounded::new(x, digits);
    let shown = if keep_zeros { digits as i32 } else { significant };
    if (-4..digits as i32).contains(&exponent) {
        push_fixed(out, x, (shown - 1 - exponent).max(0) as usize);
    } else {
        push_scientific(out, x, shown as usize - 1);
    }
}

fn push_hexadecimal(out: &mut String, x: f64, precision: Option<usize>) {
    const PLACES: usize = 13;
    let (biased, fraction) = ((x.to_bits() >> 52) as i32, x.to_bits() & ((1 << 52) - 1));
    let exponent = if x == 0.0 { 0 } else { biased.max(1) - 1023 };
    let places = precision.unwrap_or(PLACES.saturating_sub(fraction.trailing_zeros() as usize / 4));
    let mantissa = (u64::from(biased > 0) << 52 | fraction) as f64;
    let kept =
        (mantissa / 16f64.powi(PLACES.saturating_sub(places) as i32)).round_ties_even() as u64;
    let digits = format!("{kept:0width$x}", width = places.min(PLACES) + 1);
    let point = if places > 0 { "." } else { "" };
    _ = write!(out, "0x{}{point}{:0<places$}p{exponent:+}", &digits[..1], &digits[1..]);
}
