//! `format`, and the settings that its arguments give.

use super::marks::marks_of;
use crate::eval::{Builtin, Call};
use crate::print::format::Format;
use crate::print::text::Align;
use crate::value::{Arg, Factor, Kind, Result, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("format(x, ...)")
        .help(
            "Values as strings of one width. Takes digits, nsmall, width, justify, \
             big.mark and scientific.",
        )
        .example("format(c(1234.5, 2), nsmall = 2, big.mark = \",\")"),
    Builtin::new(
        "format.default(x, trim = FALSE, digits = NULL, nsmall = 0L, justify = c(\"left\", \
         \"right\", \"centre\", \"none\"), width = NULL, na.encode = TRUE, scientific = NA, \
         big.mark = \"\", big.interval = 3L, small.mark = \"\", small.interval = 5L, \
         decimal.mark = getOption(\"OutDec\"), zero.print = NULL, drop0trailing = FALSE, ...)",
        format_default,
    ),
    Builtin::new("format.factor(x, ...)", format_factor),
];

pub(super) fn justification(call: &mut Call) -> Result<Option<Align>> {
    Ok(match call.choice_among("justify", &["left", "right", "centre", "none"])? {
        "left" => Some(Align::Left),
        "right" => Some(Align::Right),
        "centre" => Some(Align::Centre),
        _ => None,
    })
}

fn checked_digits(call: &Call, digits: Option<f64>) -> Result<usize> {
    match digits {
        None => Ok(call.style().digits),
        Some(digits @ 0.0..23.0) => Ok(digits as usize),
        Some(digits) => bail!("invalid value {digits} for 'digits' argument"),
    }
}

fn format_default(call: &mut Call) -> Result<Value> {
    let (x, mut format) = (call.value("x")?, format_of(call)?);
    format.trim |= x.kind() == Kind::List && !call.supplied("trim");
    format.value(&labelled(x))
}

fn format_factor(call: &mut Call) -> Result<Value> {
    let args: Vec<Arg> = [args![labelled(call.value("x")?)], call.dots()?].concat();
    call.invoke("format.default", args)
}

/// A factor's labels in its shape; anything else as it is.
fn labelled(x: Value) -> Value {
    match Factor::view(&x) {
        Some(factor) => Value::from(factor.labels()).with_attributes(x.attributes().shape()),
        None => x,
    }
}

fn format_of(call: &mut Call) -> Result<Format> {
    let digits = call.optional::<f64>("digits")?.filter(|digits| !digits.is_nan());
    let format = Format {
        trim: call.arg("trim")?,
        justify: justification(call)?,
        spells_na: call.arg("na.encode")?,
        marks: marks_of(call)?,
        ..Format::new(checked_digits(call, digits)?)
    };
    format.with_layout(
        call.optional("nsmall")?,
        call.optional("width")?,
        call.optional("scientific")?,
    )
}

/// For a function that passes its `...` on to `format`.
pub fn format_from_dots(call: &mut Call) -> Result<Format> {
    let digits = call.dot("digits")?;
    Format::new(checked_digits(call, digits)?).with_layout(
        call.dot("nsmall")?,
        call.dot("width")?,
        call.dot("scientific")?,
    )
}
