//! Reading the number that text starts with.
//!
//! Most numbers in files are short, and what slows a general parser on them is guessing their
//! signs and lengths wrong. These functions take eight bytes at once, and guess nothing.

const POWERS_OF_TEN: [u64; 16] = {
    let mut powers = [1; 16];
    let mut i = 1;
    while i < powers.len() {
        powers[i] = powers[i - 1] * 10;
        i += 1;
    }
    powers
};

/// The value of up to eight digits at `start`, and how many there are.
#[inline(always)]
fn digits_at(text: &[u8], start: usize) -> Option<(u64, usize)> {
    let each = |byte: u8| u64::from_le_bytes([byte; 8]);
    let word = u64::from_le_bytes(*text.get(start..)?.first_chunk()?) ^ each(b'0');
    let above_nine = (word.wrapping_add(each(0x80 - 10)) | word) & each(0x80);
    let count = above_nine.trailing_zeros() / 8;
    let ones = word.unbounded_shl(64 - 8 * count);
    let pairs = ones.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
    Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32, count as usize))
}

/// A number of at most 15 digits is the quotient of two exact doubles, so it is rounded once.
#[inline(always)]
fn short_decimal(text: &[u8], mark: u8) -> Option<(f64, usize)> {
    let signs = usize::from(*text.first()? == b'-');
    let (mut digits, whole) = digits_at(text, signs)?;
    let (mut end, mut decimals) = (signs + whole, 0);
    if *text.get(end)? == mark {
        end += 1;
        for _ in 0..2 {
            let (more, count) = digits_at(text, end)?;
            digits = digits.wrapping_mul(POWERS_OF_TEN[count]).wrapping_add(more);
            (end, decimals) = (end + count, decimals + count);
            if count < 8 {
                break;
            }
        }
    }
    let is_all = !matches!(text.get(end)?, b'0'..=b'9' | b'e' | b'E');
    (is_all && (1..POWERS_OF_TEN.len()).contains(&(whole + decimals))).then(|| {
        let size = digits as i64 as f64 / POWERS_OF_TEN[decimals] as i64 as f64;
        (f64::from_bits(size.to_bits() | (signs as u64) << 63), end)
    })
}

/// The number that `text` starts with, and its length. It may decline one with a decimal comma.
#[inline(always)]
pub fn leading_real(text: &[u8], mark: u8) -> Option<(f64, usize)> {
    short_decimal(text, mark).or_else(|| if mark == b'.' { any_real(text) } else { None })
}

#[inline(never)]
fn any_real(text: &[u8]) -> Option<(f64, usize)> {
    fast_float2::parse_partial(text).ok()
}

/// Up to eight digits of the integer that `text` starts with, and their length.
#[inline(always)]
pub fn leading_integer(text: &[u8]) -> Option<(i32, usize)> {
    let is_negative = *text.first()? == b'-';
    let (size, count) = digits_at(text, is_negative.into())?;
    let sign = 1 - 2 * i32::from(is_negative);
    (count > 0).then_some((sign * size as i32, usize::from(is_negative) + count))
}
