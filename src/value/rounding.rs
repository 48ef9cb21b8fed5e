//! Rounding a double to decimal places and to significant digits.

use super::parse_real;
use std::hint::select_unpredictable;

/// `x` times ten to the `exponent`. Where that power is no double, reading decimals is what rounds well.
#[inline]
fn shifted(x: f64, exponent: i32) -> f64 {
    const EXACT: [f64; 23] = {
        let (mut powers, mut i) = ([1.0; 23], 1);
        while i < powers.len() {
            powers[i] = 10.0 * powers[i - 1];
            i += 1;
        }
        powers
    };
    match EXACT.get(exponent.unsigned_abs() as usize) {
        Some(power) if exponent < 0 => x / power,
        Some(power) => x * power,
        None => parse_real(&format!("{x}e{exponent}")).unwrap_or(x),
    }
}

/// The nearer of the two doubles with `digits` decimals that lie around `x`, or the even one.
pub fn round(x: f64, digits: f64) -> f64 {
    if digits == 0.0 || !x.is_finite() {
        return x.round_ties_even();
    }
    // Casts round down here, and unlike `floor` need no call on older processors.
    let digits = (digits.clamp(-400.0, 400.0) + 400.5) as i32 - 400;
    let decimal_exponent = (f64::from(libm::ilogb(x)) + 0.5) * std::f64::consts::LOG10_2;
    if f64::from(digits) + decimal_exponent > f64::from(f64::DIGITS) {
        return x;
    } else if digits < -f64::MAX_10_EXP {
        return 0.0;
    }
    let scaled = shifted(x.abs(), digits);
    let floor = scaled as i64;
    let ceiling = floor + i64::from((floor as f64) < scaled);
    let (below, above) = (shifted(floor as f64, -digits), shifted(ceiling as f64, -digits));
    let (down, up) = (x.abs() - below, above - x.abs());
    let goes_down = (down < up) | (down == up) & (floor % 2 == 0);
    select_unpredictable(goes_down, below, above).copysign(x)
}

pub fn signif(x: f64, digits: f64) -> f64 {
    const ALL_DIGITS: f64 = 17.0;
    if x == 0.0 || !x.is_finite() || digits >= ALL_DIGITS {
        return x;
    }
    let decimals = (digits.round().max(1.0) - 1.0 - x.abs().log10().floor()) as i32;
    let scaled = shifted(x, decimals);
    let rounded = shifted(scaled.round_ties_even(), -decimals);
    if rounded.is_finite() { rounded } else { shifted(scaled.trunc(), -decimals) }
}

/// The decimals that leave `digits` significant digits in a number of size `largest`.
pub fn zapping_decimals(largest: f64, digits: f64) -> f64 {
    if largest > 0.0 { digits - largest.log10() } else { digits }
}
