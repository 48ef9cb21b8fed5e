//! The marks inside a spelled number: thousands, the decimal point, and what a zero looks like.

use super::format::Format;
use crate::eval::{Builtin, Call};
use crate::print::text::{Align, justified, padded, width};
use crate::value::{Kind, Result, Text, Value, parse_real};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("prettyNum(x, big.mark = \"\", big.interval = 3L, small.mark = \"\", small.interval = 5L, decimal.mark = getOption(\"OutDec\"), input.d.mark = decimal.mark, preserve.width = c(\"common\", \"individual\", \"none\"), zero.print = NULL, replace.zero = FALSE, drop0trailing = FALSE, is.cmplx = NA, ...)", pretty_num)
        .unsupported(&["input.d.mark"])
        .help("Each number as text, with marks such as commas between the thousands.")
        .example("prettyNum(1234567, big.mark = \",\")"),
];

/// The default changes nothing.
#[derive(Clone, Default, PartialEq)]
pub struct Marks {
    /// A mark, and the number of digits between two of them.
    big: Option<(String, usize)>,
    small: Option<(String, usize)>,
    decimal: Option<String>,
    zero: Option<String>,
    /// `zero` replaces the whole string, padding included.
    replaces_zero: bool,
    drops_trailing_zeros: bool,
}

impl Marks {
    pub fn without_trailing_zeros() -> Self {
        Self { drops_trailing_zeros: true, ..Self::default() }
    }

    /// From the parameters that `format`, `formatC` and `prettyNum` share.
    pub(super) fn of(call: &mut Call) -> Result<Self> {
        let mut grouping = |mark, interval| -> Result<_> {
            let Some(mark) = call.given::<String>(mark)?.filter(|mark| !mark.is_empty()) else {
                return Ok(None);
            };
            Ok(Some((mark, call.arg::<usize>(interval)?.max(1))))
        };
        let (big, small) =
            (grouping("big.mark", "big.interval")?, grouping("small.mark", "small.interval")?);
        let zero = match call.value("zero.print")? {
            shown if shown.kind() == Kind::Logical => {
                Some(if shown.is_true() { "0" } else { " " }.into())
            }
            _ => call.optional("zero.print")?,
        };
        let decimal =
            call.given::<Value>("decimal.mark")?.unwrap_or_else(|| call.session.option("OutDec"));
        Ok(Self {
            big,
            small,
            decimal: decimal.as_str().filter(|&mark| mark != ".").map(Into::into),
            replaces_zero: zero.is_some()
                && call.has_parameter("replace.zero")
                && call.arg("replace.zero")?,
            zero,
            drops_trailing_zeros: call.arg("drop0trailing")?,
        })
    }

    /// Marks each of `numbers`. If any grew, `preserve` says how widths are mended: "common"
    /// makes all equal, and "individual" takes what it can from each one's padding.
    pub(super) fn apply(&self, numbers: Vec<String>, preserve: &str) -> Vec<String> {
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

fn pretty_num(call: &mut Call) -> Result<Value> {
    let (x, marks) = (call.value("x")?, Marks::of(call)?);
    let (numbers, preserve) = match x.elements::<Text>() {
        Some(texts) => {
            (texts.iter().map(Text::to_string).collect(), call.choice("preserve.width")?)
        }
        None => {
            let format = Format::from_dots(call)?;
            (
                x.coerce::<Value>()?.iter().flat_map(|number| format.strings(number)).collect(),
                "none",
            )
        }
    };
    Ok(Value::texts(marks.apply(numbers, preserve)).with_attributes(x.attributes().clone()))
}
