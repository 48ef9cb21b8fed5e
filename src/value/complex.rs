//! Complex numbers as elements: their NA, their arithmetic, and their spelling.

use super::arithmetic::Arithmetic;
use super::number::{NumberFormat, scipen};
use super::{NA_REAL, Result, is_na_real, parse_real};
use crate::bail;

pub type Complex = nalgebra::Complex<f64>;

pub const NA_COMPLEX: Complex = Complex::new(NA_REAL, NA_REAL);

/// Whether `z` is NA, and not some other NaN.
pub fn is_na_complex(z: Complex) -> bool {
    is_na_real(z.re) || is_na_real(z.im)
}

/// Reads a number such as `1.5-2i`, as `as.complex` does.
pub fn parse_complex(text: &str) -> Option<Complex> {
    let Some(parts) = text.trim().strip_suffix('i') else {
        return parse_real(text).map(Complex::from);
    };
    let split_at = |(sign, _)| {
        let (re, im) = parts.split_at(sign);
        Some(Complex::new(parse_real(re)?, parse_real(im)?))
    };
    let only_imaginary = || Some(Complex::new(0.0, parse_real(parts)?));
    parts.match_indices(['+', '-']).find_map(split_at).or_else(only_imaginary)
}

/// The numbers in a common format. Real and imaginary parts each have their own.
pub fn spell_together(numbers: &[Complex], digits: usize) -> Vec<String> {
    let known = || numbers.iter().filter(|z| !is_na_complex(**z));
    let fit = |parts: Vec<f64>| NumberFormat::fit(&parts, digits, scipen(), 0);
    let real = fit(known().map(|z| z.re).collect());
    let imaginary = fit(known().map(|z| z.im.abs()).collect());
    let spell = |&z: &Complex| {
        if is_na_complex(z) {
            return "NA".into();
        }
        let sign = if z.im < 0.0 { '-' } else { '+' };
        let magnitude = imaginary.spell(z.im.abs());
        format!("{}{sign}{magnitude:>1$}i", real.spell(z.re), imaginary.width)
    };
    numbers.iter().map(spell).collect()
}

pub fn spell(z: Complex, digits: usize) -> String {
    spell_together(&[z], digits).concat()
}

impl Arithmetic {
    pub(super) fn for_complex(self) -> Result<fn(Complex, Complex) -> Complex> {
        Ok(match self {
            Self::Add => |a, b| a + b,
            Self::Subtract => |a, b| a - b,
            Self::Multiply => |a, b| a * b,
            Self::Divide => divide,
            Self::Power => power,
            Self::Modulo | Self::Quotient => bail!("invalid operation on complex numbers"),
        })
    }
}

/// The divisor is scaled first, so that its squared modulus cannot overflow.
fn divide(a: Complex, b: Complex) -> Complex {
    if b.im == 0.0 {
        return a / b.re;
    }
    let scale = b.re.abs().max(b.im.abs());
    (a / scale) / (b / scale)
}

/// Whole powers are taken by multiplying, so that `1i^2` is exactly -1.
fn power(base: Complex, exponent: Complex) -> Complex {
    const HIGHEST_MULTIPLIED: f64 = 65536.0;
    let Complex { re, im } = exponent;
    if im == 0.0 && re.fract() == 0.0 && re.abs() <= HIGHEST_MULTIPLIED {
        let product = base.powu(re.abs() as u32);
        if re < 0.0 { divide(1.0.into(), product) } else { product }
    } else if base == Complex::ZERO && im == 0.0 {
        0f64.powf(re).into()
    } else {
        (exponent * base.ln()).exp()
    }
}
