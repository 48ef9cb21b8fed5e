//! The marks inside a spelled number: thousands, the decimal point, and what a zero looks like.

use super::text::{Align, justified, padded, width};
use crate::value::parse_real;

/// The default changes nothing.
#[derive(Clone, Default, PartialEq)]
pub struct Marks {
    /// A mark, and the number of digits between two of them.
    pub big: Option<(String, usize)>,
    pub small: Option<(String, usize)>,
    pub decimal: Option<String>,
    pub zero: Option<String>,
    /// `zero` replaces the whole string, padding included.
    pub replaces_zero: bool,
    pub drops_trailing_zeros: bool,
}

impl Marks {
    pub fn without_trailing_zeros() -> Self {
        Self { drops_trailing_zeros: true, ..Self::default() }
    }

    /// Marks each of `numbers`. If any grew, `preserve` says how widths are mended: "common"
    /// makes all equal, and "individual" takes what it can from each one's padding.
    pub fn apply(&self, numbers: Vec<String>, preserve: &str) -> Vec<String> {
        if *self == Self::default() {
            return numbers;
        }
        let marked: Vec<String> = numbers.iter().map(|number| self.mark(number)).collect();
        let pairs = || marked.iter().zip(&numbers);
        match preserve {
            "common" if pairs().any(|(new, old)| width(new) > width(old)) => {
                justified(&marked, Align::Right)
            }
            "individual" => {
                let mended = |(new, old): (&String, &String)| match width(new) > width(old) {
                    true => padded(new.trim_start(), width(old), Align::Right),
                    false => new.clone(),
                };
                pairs().map(mended).collect()
            }
            _ => marked,
        }
    }

    fn mark(&self, number: &str) -> String {
        if let Some(zero) = self.zero.as_ref().filter(|_| parse_real(number) == Some(0.0)) {
            if self.replaces_zero {
                return zero.clone();
            }
            let indent =
                number.find('0').unwrap_or(0).min(number.len().saturating_sub(width(zero)));
            return padded(&(" ".repeat(indent) + zero), number.len(), Align::Left);
        }
        let is_digit = |c: char| c.is_ascii_digit();
        let (lead, rest) = number.split_at(number.find(is_digit).unwrap_or(number.len()));
        let (whole, rest) = rest.split_at(rest.find(|c| !is_digit(c)).unwrap_or(rest.len()));
        let (has_point, rest) = rest.strip_prefix('.').map_or((false, rest), |rest| (true, rest));
        let (mut fraction, mut tail) =
            rest.split_at(rest.find(|c| !is_digit(c)).unwrap_or(rest.len()));
        if self.drops_trailing_zeros && has_point {
            match tail {
                "e+00" => tail = "",
                _ if tail.starts_with('e') => {}
                _ => fraction = fraction.trim_end_matches('0'),
            }
        }
        let mut out = String::from(lead);
        push_grouped(&mut out, whole, &self.big, |i| whole.len() - i);
        if has_point && !(self.drops_trailing_zeros && fraction.is_empty()) {
            out.push_str(self.decimal.as_deref().unwrap_or("."));
        }
        push_grouped(&mut out, fraction, &self.small, |i| i);
        out + tail
    }
}

/// `from_point` is the number of digits between the point and the gap before a digit.
fn push_grouped(
    out: &mut String,
    digits: &str,
    grouping: &Option<(String, usize)>,
    from_point: impl Fn(usize) -> usize,
) {
    for (i, digit) in digits.char_indices() {
        match grouping {
            Some((mark, interval)) if i > 0 && from_point(i).is_multiple_of(*interval) => {
                out.push_str(mark)
            }
            _ => {}
        }
        out.push(digit);
    }
}
