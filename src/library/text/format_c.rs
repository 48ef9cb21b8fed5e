//! `formatC`: each number on its own, in one of C's conversions.

use super::marks::marks_of;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::print::conversion::{Conversion, LONGEST_FIELD};
use crate::print::text::{Align, checked_width, padded, widest};
use crate::value::number::{Rounded, non_finite};
use crate::value::{Kind, Result, Text, Value, sym};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "formatC(x, digits = NULL, width = NULL, format = NULL, flag = \"\", mode = NULL, \
     big.mark = \"\", big.interval = 3L, small.mark = \"\", small.interval = 5L, \
     decimal.mark = getOption(\"OutDec\"), preserve.width = \"individual\", zero.print = NULL, \
     replace.zero = TRUE, drop0trailing = FALSE)",
    format_c,
)
.inert(&["mode"])
.help(
    "Each number as text, in one of C's formats: \"d\", \"f\", \"e\", \"g\", \
     or \"fg\" for significant digits.",
)
.example("formatC(c(3.14159, 120), digits = 2, width = 8, format = \"f\")")];

fn format_c(call: &mut Call) -> Result<Value> {
    const USUAL_DIGITS: i32 = 4;
    let x = call.value("x")?;
    let format: Option<String> = call.optional("format")?;
    let (digits, width) = (call.optional::<i32>("digits")?, call.optional::<i32>("width")?);
    let mut conversion = Conversion {
        left: width.is_some_and(|width| width < 0),
        width: checked_width(width.unwrap_or(0).unsigned_abs() as usize)?,
        ..Conversion::default()
    };
    if !call
        .arg::<String>("flag")?
        .chars()
        .all(|flag| conversion.set_flag(flag) || "'I".contains(flag))
    {
        bail!("'flag' should contain only characters from [0+- #'I]");
    }
    let marks = marks_of(call)?;
    let kept_width = call.choice_among("preserve.width", &["individual", "common", "none"])?;
    let spelled = match x.kind() {
        Kind::List | Kind::Other => {
            bail!("default method not implemented for type '{}'", x.type_name())
        }
        kind if kind == Kind::Text || format.as_deref() == Some("s") => {
            if kind != Kind::Text {
                call.warn("coercing argument to \"character\" for format=\"s\"")?;
            }
            let texts = x.coerce::<Text>()?;
            conversion.width = conversion.width.max(widest(texts.iter().map(Text::as_str)));
            texts.iter().map(|text| aligned(text.as_str(), &conversion)).collect()
        }
        kind => {
            conversion.precision = digits.unwrap_or(USUAL_DIGITS).try_into().ok();
            if matches!(width, None | Some(0)) {
                conversion.width = digits
                    .and(conversion.precision)
                    .map_or(0, |digits| digits + usize::from(width.is_none()));
            }
            if conversion.width.max(conversion.precision.unwrap_or(0)) > LONGEST_FIELD {
                bail!("'width' and 'digits' may be at most {LONGEST_FIELD}");
            }
            let is_whole = call
                .optional::<String>("mode")?
                .map_or(kind < Kind::Real, |mode| mode == "integer");
            let format = format.as_deref().unwrap_or(if is_whole { "d" } else { "g" });
            let numbers = spell_all(&x.coerce::<f64>()?, format, conversion)?;
            marks.apply(numbers, kept_width)
        }
    };
    Ok(Value::texts(spelled).with_attributes(x.attributes().without(&[sym::CLASS])))
}

fn aligned(text: &str, conversion: &Conversion) -> String {
    padded(text, conversion.width, if conversion.left { Align::Left } else { Align::Right })
}

fn spell_all(numbers: &[f64], format: &str, conversion: Conversion) -> Result<Vec<String>> {
    if !["d", "f", "e", "E", "g", "G", "fg"].contains(&format) {
        bail!("'format' must be one of {{\"f\",\"e\",\"E\",\"g\",\"G\", \"fg\", \"s\"}}");
    }
    let conversion = Conversion { letter: format.chars().next().unwrap_or('g'), ..conversion };
    let word_width = conversion.width.max(widest(numbers.iter().filter_map(|&x| non_finite(x))));
    let spell = |&x: &f64| {
        let mut out = String::new();
        match (non_finite(x), format) {
            (Some(word), _) => out = aligned(word, &Conversion { width: word_width, ..conversion }),
            (None, "d") => {
                Conversion { letter: 'f', precision: Some(0), alternate: false, ..conversion }
                    .push_real(&mut out, x.trunc() + 0.0)
            }
            (None, "fg") if x == 0.0 => out.push('0'),
            (None, "fg") => significant(x, conversion).push_real(&mut out, x),
            (None, _) => conversion.push_real(&mut out, x),
        }
        out
    };
    Ok(numbers.iter().map(spell).collect())
}

/// The fixed notation that shows `x` to the conversion's number of significant digits.
fn significant(x: f64, conversion: Conversion) -> Conversion {
    let digits = conversion.precision.unwrap_or(6).max(1);
    let Rounded { exponent, significant } = Rounded::new(x, digits);
    let shown = if conversion.alternate { digits as i32 } else { significant };
    Conversion { precision: Some((shown - 1 - exponent).max(0) as usize), ..conversion }
}
