//! Numbers to a few significant digits, with their decimal points aligned.

use crate::print::text::{Align, padded, widest};
use crate::value::number::non_finite;
use crate::value::rounding::{round, signif};

/// The digits before the point, and the point with those after it.
fn split(x: f64, digits: usize) -> (String, String) {
    if let Some(word) = non_finite(x) {
        return (word.into(), String::new());
    }
    let size = x.abs();
    let most =
        if size == 0.0 { 0.0 } else { (digits as f64 - size.log10().floor() - 1.0).max(0.0) };
    // Zeros at the end are shown only where they stand for digits that were rounded away.
    let is_exact = |decimals: f64| {
        let scaled = size * 10f64.powf(decimals);
        (scaled - scaled.round()).abs() <= 2.0 * f64::EPSILON * scaled.log2().round().exp2()
    };
    let decimals = (0..most as usize).find(|&d| is_exact(d as f64)).unwrap_or(most as usize);
    let rounded = if most == 0.0 { round(size, 0.0) } else { signif(size, digits as f64) };
    let text = format!("{}{rounded:.decimals$}", if x < 0.0 { "-" } else { "" });
    match text.find('.') {
        Some(point) => (text[..point].into(), text[point..].into()),
        None => (text, if is_exact(0.0) { "" } else { "." }.into()),
    }
}

pub fn decimal(numbers: &[f64], digits: usize) -> Vec<String> {
    let parts = Vec::from_iter(numbers.iter().map(|&x| split(x, digits)));
    let (before, after) =
        (widest(parts.iter().map(|it| &it.0)), widest(parts.iter().map(|it| &it.1)));
    let join = |(whole, fraction): &(String, String)| {
        padded(whole, before, Align::Right) + &padded(fraction, after, Align::Left)
    };
    parts.iter().map(join).collect()
}

pub fn scientific(numbers: &[f64], digits: usize) -> Vec<String> {
    let exponent = |&x: &f64| {
        (x.is_finite() && x != 0.0)
            .then(|| signif(x.abs(), digits as f64).min(f64::MAX).log10().floor() as i32)
    };
    let exponents = Vec::from_iter(numbers.iter().map(exponent));
    // Fitted to R's output, where the rounding of a logarithm decides between 6.7e-9 and 6.70e-9.
    let mantissa = |(&x, exponent): (&f64, &Option<i32>)| match *exponent {
        Some(power) => 10f64.powf(x.abs().log10() - f64::from(power)).copysign(x),
        None => x,
    };
    let mantissas = decimal(&Vec::from_iter(numbers.iter().zip(&exponents).map(mantissa)), digits);
    let known = exponents.iter().flatten();
    let (is_signed, places) =
        (known.clone().any(|&it| it < 0), widest(known.map(|it| it.abs().to_string())));
    let suffix = |exponent: &Option<i32>| match *exponent {
        Some(power) if power < 0 => format!("e-{:>places$}", -power),
        Some(power) if is_signed => format!("e+{power:>places$}"),
        Some(power) => format!("e{power:>places$}"),
        None if places == 0 => String::new(),
        None => " ".repeat(1 + usize::from(is_signed) + places),
    };
    mantissas
        .into_iter()
        .zip(&exponents)
        .map(|(mantissa, power)| mantissa + &suffix(power))
        .collect()
}
