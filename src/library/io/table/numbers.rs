//! Reading the number that text starts with.
//!
//! Most numbers in files are short, and what slows a general parser on them is guessing their
//! signs and lengths wrong. These functions take eight bytes at once, and guess nothing.

use super::cells::EXACT_LIMIT;

const POWERS_OF_TEN: [u32; 9] =
    [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// Enough bytes that a word can be read from anywhere in a short number.
type Window = [u8; 32];

/// Eight bytes, in which each digit has become its value.
#[inline(always)]
fn word_at(window: &Window, start: usize) -> u64 {
    let bytes = window[start..].first_chunk().copied().unwrap_or_default();
    u64::from_le_bytes(bytes) ^ u64::from_le_bytes([b'0'; 8])
}

/// The top bit of each of the first 16 bytes that is not a digit or a leading minus, and how
/// many such signs there are.
#[inline(always)]
fn non_digits(window: &Window) -> (u128, usize) {
    let each = |byte: u8| u64::from_le_bytes([byte; 8]);
    let above_nine =
        |word: u64| u128::from((word.wrapping_add(each(0x80 - 10)) | word) & each(0x80));
    let (marks, is_negative) =
        (above_nine(word_at(window, 0)) | above_nine(word_at(window, 8)) << 64, window[0] == b'-');
    (marks ^ u128::from(is_negative) << 7, is_negative.into())
}

/// The value of `count` digits, if they are at most eight. Each step joins neighbouring groups.
#[inline(always)]
fn digits(window: &Window, start: usize, count: usize) -> Option<u64> {
    let ones = word_at(window, start).unbounded_shl(8 * 8_usize.checked_sub(count)? as u32);
    let pairs = ones.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
    Some(fours.wrapping_mul(10_000 << 32 | 1) >> 32)
}

/// A number of at most 15 digits is the quotient of two exact doubles, so it is rounded once.
#[inline(always)]
fn short_decimal(window: &Window, mark: u8) -> Option<(f64, usize)> {
    let (marks, signs) = non_digits(window);
    let point = marks.trailing_zeros() as usize / 8;
    let end = match window[point] == mark {
        true => (marks & marks.wrapping_sub(1)).trailing_zeros() as usize / 8,
        false => point,
    };
    if point == signs || end == 16 || window[end].eq_ignore_ascii_case(&b'e') {
        return None;
    }
    let decimals = end.saturating_sub(point + 1);
    let scale = *POWERS_OF_TEN.get(decimals)?;
    let scaled = digits(window, signs, point - signs)? * u64::from(scale)
        + digits(window, point + 1, decimals)?;
    let size = scaled as i64 as f64 / f64::from(scale);
    Some((f64::from_bits(size.to_bits() | (signs as u64) << 63), end))
}

/// The number that `text` starts with, and its length. It may decline one with a decimal comma,
/// and declines one that is too large to be exact.
#[inline(always)]
pub fn leading_real(text: &[u8], mark: u8) -> Option<(f64, usize)> {
    text.first_chunk()
        .and_then(|window| short_decimal(window, mark))
        .or_else(|| if mark == b'.' { any_real(text) } else { None })
}

#[inline(never)]
fn any_real(text: &[u8]) -> Option<(f64, usize)> {
    fast_float2::parse_partial(text).ok().filter(|(x, _): &(f64, usize)| x.abs() < EXACT_LIMIT)
}

/// The integer that `text` starts with, and its length. It may decline a long one.
#[inline(always)]
pub fn leading_integer(text: &[u8]) -> Option<(i32, usize)> {
    let window = text.first_chunk()?;
    let (marks, signs) = non_digits(window);
    let end = marks.trailing_zeros() as usize / 8;
    let size = digits(window, signs, end - signs)? as i32;
    (end > signs).then_some(((1 - 2 * signs as i32) * size, end))
}
