//! The decimal digits of a number, exactly rounded. Numbers of ordinary size take a few integer
//! operations; the rest go to the standard library, which gives the same digits more slowly.

use std::fmt::Write;

/// The most digits that always fit a `u64`, with one to spare.
const MOST_DIGITS: usize = 18;

/// Up to the last that leaves room in 128 bits for a 53-bit factor.
const POWERS_OF_FIVE: [u128; 33] = {
    let mut powers = [1; 33];
    let mut i = 1;
    while i < powers.len() {
        powers[i] = powers[i - 1] * 5;
        i += 1;
    }
    powers
};

fn binary_exponent(x: f64) -> i32 {
    (x.to_bits() >> 52 & 0x7FF) as i32 - 1023
}

/// |x| times 10^power, rounded to a whole number with ties to even, if 128 bits can do it.
#[inline]
fn scaled(x: f64, power: i32) -> Option<u64> {
    let fives = *POWERS_OF_FIVE.get(power.unsigned_abs() as usize)?;
    if !x.is_normal() {
        return (x == 0.0).then_some(0);
    }
    let mantissa = u128::from(x.to_bits() & ((1 << 52) - 1) | 1 << 52);

    let halvings = u32::try_from(52 - binary_exponent(x) - power).ok()?;
    let (quotient, remainder, divisor) = if power >= 0 && halvings < 127 {
        let (product, divisor) = (mantissa * fives, 1 << halvings);
        (product >> halvings, product & (divisor - 1), divisor)
    } else if power < 0 && halvings < 50 {
        let divisor = fives << halvings;
        (mantissa / divisor, mantissa % divisor, divisor)
    } else {
        return None;
    };
    u64::try_from(quotient + u128::from(2 * remainder + (quotient & 1) > divisor)).ok()
}

/// The first `count` digits of `x` as a whole number, and the power of ten of the first.
#[inline]
pub fn leading_digits(x: f64, count: usize) -> Option<(u64, i32)> {
    if !(1..=MOST_DIGITS).contains(&count) {
        return None;
    }
    // The fraction is log10(2), so this is the exponent or one less.
    let exponent = if x == 0.0 { 0 } else { (binary_exponent(x) * 78_913) >> 18 };
    let power = count as i32 - 1 - exponent;
    match scaled(x, power)? {
        digits if u128::from(digits) < POWERS_OF_FIVE[count] << count => Some((digits, exponent)),
        _ => Some((scaled(x, power - 1)?, exponent + 1)),
    }
}

/// The eight digits of a number below 10^8. Each step halves all the groups in one word at once.
#[inline]
fn eight_digits(number: u64) -> [u8; 8] {
    let fours = (number / 10_000) | (number % 10_000) << 32;
    let hundreds = (fours * 10_486) >> 20 & 0x7F_0000_007F;
    let pairs = hundreds | (fours - 100 * hundreds) << 16;
    let tens = (pairs * 103) >> 10 & 0xF_000F_000F_000F;
    (tens | (pairs - 10 * tens) << 8 | u64::from_le_bytes([b'0'; 8])).to_le_bytes()
}

/// Appends `digits` with a point before the last `decimals` of them.
#[inline]
fn push_digits(out: &mut String, negative: bool, digits: u64, decimals: usize) {
    const EIGHT: u64 = 100_000_000;
    let mut groups = [[b'0'; 8]; 5];
    groups[4] = eight_digits(digits % EIGHT);
    if digits >= EIGHT {
        groups[3] = eight_digits(digits / EIGHT % EIGHT);
        groups[2] = eight_digits(digits / EIGHT / EIGHT);
    }
    let spelled = groups.as_flattened_mut();
    let length = digits.checked_ilog10().map_or(1, |power| power as usize + 1).max(decimals + 1);
    let (start, point) = (spelled.len() - length, spelled.len() - decimals);
    spelled[start - 1] = b'-';
    let spelled = str::from_utf8(spelled).unwrap_or_default();
    out.push_str(&spelled[start - usize::from(negative)..point]);
    if decimals > 0 {
        out.push('.');
        out.push_str(&spelled[point..]);
    }
}

pub fn push_integer(out: &mut String, x: i32) {
    push_digits(out, x < 0, x.unsigned_abs().into(), 0);
}

/// C's `%.*f`, for a finite number.
pub fn push_fixed(out: &mut String, x: f64, decimals: usize) {
    match i32::try_from(decimals).ok().and_then(|power| scaled(x, power)) {
        Some(digits) => push_digits(out, x.is_sign_negative(), digits, decimals),
        None => _ = write!(out, "{x:.decimals$}"),
    }
}

/// C's `%.*e`, for a finite number.
pub fn push_scientific(out: &mut String, x: f64, decimals: usize) {
    let exponent = if let Some((digits, exponent)) = leading_digits(x, decimals + 1) {
        push_digits(out, x.is_sign_negative(), digits, decimals);
        exponent
    } else {
        let spelled = format!("{x:.decimals$e}");
        let (mantissa, exponent) = spelled.split_once('e').unwrap_or((&spelled, "0"));
        out.push_str(mantissa);
        exponent.parse().unwrap_or(0)
    };
    out.push_str(if exponent < 0 { "e-" } else { "e+" });
    if exponent.abs() < 10 {
        out.push('0');
    }
    push_integer(out, exponent.abs());
}
