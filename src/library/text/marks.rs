//! `prettyNum`, and the parameters for marks that it shares with `format`.

use super::format::format_from_dots;
use crate::eval::{Builtin, Call};
use crate::print::marks::Marks;
use crate::value::{Factor, Kind, Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "prettyNum(x, big.mark = \"\", big.interval = 3L, small.mark = \"\", small.interval = 5L, \
     decimal.mark = getOption(\"OutDec\"), input.d.mark = decimal.mark, \
     preserve.width = c(\"common\", \"individual\", \"none\"), zero.print = NULL, \
     replace.zero = FALSE, drop0trailing = FALSE, is.cmplx = NA, ...)",
    pretty_num,
)
.unsupported(&["input.d.mark"])
.inert(&["preserve.width", "is.cmplx"])
.help("Each number as text, with marks such as commas between the thousands.")
.example("prettyNum(1234567, big.mark = \",\")")];

fn pretty_num(call: &mut Call) -> Result<Value> {
    let (x, marks) = (Factor::spelled_out(call.value("x")?), marks_of(call)?);
    let (numbers, preserve) = match x.elements::<Text>() {
        Some(texts) => {
            (texts.iter().map(Text::to_string).collect(), call.choice("preserve.width")?)
        }
        None => {
            let format = format_from_dots(call)?;
            (
                x.coerce::<Value>()?.iter().flat_map(|number| format.strings(number)).collect(),
                "none",
            )
        }
    };
    Ok(Value::texts(marks.apply(numbers, preserve)).with_attributes(x.attributes().clone()))
}

/// From the parameters that `format`, `formatC` and `prettyNum` share.
pub(super) fn marks_of(call: &mut Call) -> Result<Marks> {
    let mut grouping = |mark, interval| -> Result<_> {
        let mark = call.given::<String>(mark)?.filter(|mark| !mark.is_empty());
        let interval = call.arg::<usize>(interval)?.max(1);
        Ok(mark.map(|mark| (mark, interval)))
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
    Ok(Marks {
        big,
        small,
        decimal: decimal.as_str().filter(|&mark| mark != ".").map(Into::into),
        replaces_zero: call.has_parameter("replace.zero")
            && call.arg("replace.zero")?
            && zero.is_some(),
        zero,
        drops_trailing_zeros: call.arg("drop0trailing")?,
    })
}
