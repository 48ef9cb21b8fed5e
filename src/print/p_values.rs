//! P-values as text, with those too small to trust shown as a bound.

use super::format::Format;
use super::text::widest;
use crate::value::number;

/// R's `format.pval(p, digits, eps)`. R's default for `eps` is `f64::EPSILON`.
pub fn format_pval(p: &[f64], digits: usize, eps: f64) -> Vec<String> {
    spell(p, &Format::new(digits), eps, "NA")
}

pub fn spell(p: &[f64], format: &Format, eps: f64, na: &str) -> Vec<String> {
    // Tiny values get a notation of their own, so that they do not impose it on the others.
    let is_ordinary = |p: f64| {
        let exponent = if p > 0.0 { p.log10().floor() } else { -50.0 };
        exponent >= -3.0 || exponent == -4.0 && format.digits > 1
    };
    let mut spelled = vec![String::from(na); p.len()];
    let mut room = None;
    for ordinary in [true, false] {
        let members = || (0..p.len()).filter(|&i| p[i] >= eps && is_ordinary(p[i]) == ordinary);
        let texts = format.reals(&members().map(|i| p[i]).collect::<Vec<_>>());
        room = room.max((!texts.is_empty()).then(|| widest(&texts)));
        members().zip(texts).for_each(|(i, text)| spelled[i] = text);
    }
    if p.iter().any(|&p| p < eps) {
        let bound = bound(eps, format.digits, room);
        spelled
            .iter_mut()
            .zip(p)
            .filter(|(_, p)| **p < eps)
            .for_each(|(text, _)| text.clone_from(&bound));
    }
    spelled
}

/// "< 2.2e-16", shortened towards the `room` that the other values take.
fn bound(eps: f64, digits: usize, room: Option<usize>) -> String {
    let mut digits = digits.saturating_sub(2).max(1);
    if let Some(room) = room.filter(|&room| digits + 6 > room) {
        digits = room.saturating_sub(7).max(1);
    }
    let gap = if digits == 1 && room.is_none_or(|room| room <= 6) { "" } else { " " };
    format!("<{gap}{}", number::spell(eps, digits))
}
