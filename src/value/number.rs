//! Spelling doubles as R does: the fewest digits that show each to a given precision, in fixed
//! notation unless scientific is narrower.

use super::digits::{leading_digits, push_fixed, push_integer, push_scientific};
use super::is_na_real;
use std::cell::Cell;

thread_local! {
    // Coercion to text obeys this option, and happens far from any session.
    static SCIPEN: Cell<i32> = const { Cell::new(0) };
}

/// `options(scipen)`: how much wider fixed notation may be and still be chosen.
pub fn scipen() -> i32 {
    SCIPEN.get()
}

pub fn set_scipen(penalty: i32) {
    SCIPEN.set(penalty);
}

/// A finite number rounded to some significant digits.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rounded {
    /// The power of ten of the leading digit.
    pub exponent: i32,
    /// The digits left once trailing zeros are dropped.
    pub significant: i32,
}

impl Rounded {
    pub fn new(x: f64, digits: usize) -> Self {
        let Some((mut mantissa, exponent)) = leading_digits(x, digits) else {
            return Self::by_spelling(x.abs(), digits);
        };
        let mut significant = digits as i32;
        for (zeros, power) in [(8, 100_000_000), (4, 10_000), (2, 100), (1, 10)] {
            while significant > zeros && mantissa.is_multiple_of(power) {
                mantissa /= power;
                significant -= zeros;
            }
        }
        Self { exponent, significant }
    }

    /// The digits of `x` before the point in fixed notation. At three `digits` 99997 rounds up to
    /// 1e+05, but fixed notation shows it whole, in five.
    fn whole_digits(self, x: f64, digits: usize) -> i32 {
        const LAST_EXACT_POWER: i32 = 22;
        let gained_a_digit = self.significant == 1
            && self.exponent > digits as i32
            && self.exponent <= LAST_EXACT_POWER
            && x.abs().round() < 10f64.powi(self.exponent);
        (self.exponent + 1 - i32::from(gained_a_digit)).max(1)
    }

    fn by_spelling(x: f64, digits: usize) -> Self {
        let spelled = format!("{x:.*e}", digits - 1);
        let (mantissa, exponent) = spelled.split_once('e').unwrap_or_default();
        let significant =
            mantissa.trim_end_matches('0').bytes().filter(u8::is_ascii_digit).count().max(1);
        Self { exponent: exponent.parse().unwrap_or(0), significant: significant as i32 }
    }
}

/// The notation and width that a set of numbers share when they are printed together.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct NumberFormat {
    pub width: usize,
    /// Digits after the point; in scientific notation, those of the mantissa.
    pub decimals: usize,
    pub scientific: bool,
}

impl NumberFormat {
    /// The format that shows each of `numbers` to `digits` significant digits, and in fixed
    /// notation with at least `least_decimals`. Its width covers NA, NaN and infinities.
    pub fn fit(numbers: &[f64], digits: usize, scipen: i32, least_decimals: usize) -> Self {
        let (mut whole, mut decimals, mut significant, mut special) = (0, 0, 0, 0);
        let (mut negative, mut long_exponent) = (false, false);
        for &x in numbers {
            if let Some(word) = non_finite(x) {
                special = special.max(word.len());
                continue;
            }
            let rounded = Rounded::new(x, digits.max(1));
            whole = whole.max(rounded.whole_digits(x, digits) + i32::from(x < 0.0));
            decimals = decimals.max(rounded.significant - rounded.exponent - 1);
            significant = significant.max(rounded.significant);
            negative |= x < 0.0;
            long_exponent |= rounded.exponent.abs() >= 100;
        }
        if significant == 0 {
            return Self { width: special, ..Self::default() };
        }
        let with_point = |decimals: i32| if decimals > 0 { decimals + 1 } else { 0 };
        let exponent_width = if long_exponent { "e+100".len() } else { "e+00".len() } as i32;
        let scientific_width =
            i32::from(negative) + 1 + with_point(significant - 1) + exponent_width;
        let scientific = whole + with_point(decimals) > scientific_width.saturating_add(scipen);
        let decimals =
            if scientific { significant - 1 } else { decimals.max(least_decimals as i32) };
        let width = if scientific { scientific_width } else { whole + with_point(decimals) };
        Self { width: special.max(width as usize), decimals: decimals as usize, scientific }
    }

    /// Spells `x` in this notation, without padding.
    pub fn spell(&self, x: f64) -> String {
        let mut text = String::with_capacity(self.width);
        self.push(&mut text, x);
        text
    }

    /// Appends `x` in this notation, without padding.
    pub fn push(&self, out: &mut String, x: f64) {
        // Adding zero turns -0 into 0.
        match non_finite(x) {
            Some(word) => out.push_str(word),
            None if self.scientific => push_scientific(out, x + 0.0, self.decimals),
            None => push_fixed(out, x + 0.0, self.decimals),
        }
    }
}

/// How R spells `x`, if it is not finite.
pub fn non_finite(x: f64) -> Option<&'static str> {
    match x {
        _ if x.is_finite() => None,
        _ if is_na_real(x) => Some("NA"),
        f64::INFINITY => Some("Inf"),
        f64::NEG_INFINITY => Some("-Inf"),
        _ => Some("NaN"),
    }
}

/// C's `%.*e`, whose exponent has a sign and at least two digits.
pub fn scientific(x: f64, decimals: usize) -> String {
    let mut text = String::new();
    push_scientific(&mut text, x, decimals);
    text
}

/// One number to `digits` significant digits, as `format` and `cat` give it.
pub fn spell(x: f64, digits: usize) -> String {
    let mut text = String::with_capacity(24);
    push_spelled(&mut text, x, digits);
    text
}

/// Appends what [`spell`] gives.
pub fn push_spelled(out: &mut String, x: f64, digits: usize) {
    if x.abs() < 1e5 && x == f64::from(x as i32) && scipen() >= 0 {
        push_integer(out, x as i32);
    } else {
        NumberFormat::fit(&[x], digits, scipen(), 0).push(out, x);
    }
}

/// R's `as.character`.
pub fn as_text(x: f64) -> String {
    spell(x, 15)
}
