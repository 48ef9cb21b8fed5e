//! Parts of strings, by position.

use super::regex::{Dialect, Pattern};
use super::ruler::{Ruler, offset};
use super::{rewritten, texts};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::print::elements::cycled;
use crate::print::text::checked_width;
use crate::value::combine::recycled;
use crate::value::elementwise::common_length;
use crate::value::{Element, Logical, Result, Text, Value, Vector};
use std::ops::Range;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("substr(x, start, stop)", substr)
        .help("The characters of each string from start to stop.")
        .example("substr(\"regression\", 1, 3)"),
    Builtin::new("substring(text, first, last = NULL)", substring)
        .help("Like substr, but runs to the end by default, and recycles the text too.")
        .example("substring(\"abcdef\", 1:3, 4:6)"),
    Builtin::new("substr<-(x, start, stop, value)", |call| overwrite(call, ["x", "start", "stop"]))
        .help("Overwrites the characters from start to stop.")
        .example("x <- \"anova\"; substr(x, 1, 1) <- \"A\""),
    Builtin::new("substring<-(text, first, last = NULL, value)", |call| {
        overwrite(call, ["text", "first", "last"])
    })
    .help("Overwrites the characters from first on.")
    .example("x <- \"anova\"; substring(x, 2) <- \"NO\""),
    Builtin::new("startsWith(x, prefix)", |call| {
        test_end(call, "prefix", |text, start| text.starts_with(start))
    })
    .help("Which strings begin with a prefix.")
    .example("startsWith(c(\"x1\", \"y1\"), \"x\")"),
    Builtin::new("endsWith(x, suffix)", |call| {
        test_end(call, "suffix", |text, end| text.ends_with(end))
    })
    .help("Which strings end with a suffix.")
    .example("endsWith(\"data.csv\", \".csv\")"),
    Builtin::new(
        "trimws(x, which = c(\"both\", \"left\", \"right\"), whitespace = \"[ \\t\\r\\n]\")",
        trimws,
    )
    .help("Strings without the blanks at their ends.")
    .example("trimws(\"  a b \")"),
    Builtin::new("strrep(x, times)", strrep).help("Repeats strings.").example("strrep(\"-\", 20)"),
];

/// The first and last positions wanted in each string.
struct Spans(Vector<i32>, Vector<i32>);

impl Spans {
    fn of(call: &mut Call, first: &str, last: &str) -> Result<Self> {
        let last = call.optional::<Value>(last)?.unwrap_or(i32::MAX.into());
        Ok(Self(call.value(first)?.into_vector()?, last.into_vector()?))
    }

    /// Each string as `change` makes it from the bytes of its span. NA spreads.
    fn map(
        &self,
        x: &Vector<Text>,
        change: impl Fn(&str, Range<usize>, usize) -> Text,
    ) -> Result<Value> {
        if !x.is_empty() && (self.0.is_empty() || self.1.is_empty()) {
            bail!("invalid substring arguments");
        }
        let mut ruler = Ruler::new("");
        let changed = x.iter().enumerate().map(|(i, text)| {
            match (text.get(), *cycled(&self.0, i), *cycled(&self.1, i)) {
                (Some(text), first, last) if !first.is_na() && !last.is_na() => {
                    let first = first.max(1);
                    ruler.move_to(text);
                    change(text, ruler.span((first, last.saturating_sub(first - 1))), i)
                }
                _ => Text::NA,
            }
        });
        Ok(changed.collect::<Value>().with_attributes(x.attributes().clone()))
    }
}

fn substr(call: &mut Call) -> Result<Value> {
    let x = texts(call, "x")?;
    Spans::of(call, "start", "stop")?.map(&x, |text, span, _| text[span].into())
}

fn substring(call: &mut Call) -> Result<Value> {
    let (mut x, spans) = (texts(call, "text")?, Spans::of(call, "first", "last")?);
    let length = common_length([x.len(), spans.0.len(), spans.1.len()]);
    if length > x.len() {
        x = recycled(&x, length)?.into();
    }
    spans.map(&x, |text, span, _| text[span].into())
}

fn overwrite(call: &mut Call, [x, first, last]: [&str; 3]) -> Result<Value> {
    let Value::Texts(x) = call.value(x)? else {
        bail!("replacing substrings in a non-character object")
    };
    let values = texts(call, "value")?;
    if values.is_empty() && !x.is_empty() {
        bail!("invalid value");
    }
    Spans::of(call, first, last)?.map(&x, |text, span, i| {
        let replaced = |value: &str| {
            let value = &value[..offset(value, text[span.clone()].chars().count())];
            let (before, rest) = text.split_at(span.start);
            [before, value, &rest[offset(rest, value.chars().count())..]].concat()
        };
        cycled(&values, i).get().map(replaced).into()
    })
}

fn test_end(call: &mut Call, name: &str, test: fn(&str, &str) -> bool) -> Result<Value> {
    let (Value::Texts(x), Value::Texts(ends)) = (call.value("x")?, call.value(name)?) else {
        bail!("non-character object(s)")
    };
    let outcome = |i| Some(test(cycled(&x, i).get()?, cycled(&ends, i).get()?));
    Ok((0..common_length([x.len(), ends.len()])).map(|i| Logical::from(outcome(i))).collect())
}

fn trimws(call: &mut Call) -> Result<Value> {
    const BLANKS: [char; 4] = [' ', '\t', '\r', '\n'];
    let (x, which) = (texts(call, "x")?, call.choice_among("which", &["both", "left", "right"])?);
    let (left, right) = (which != "right", which != "left");
    let Some(blank) = call.given::<String>("whitespace")? else {
        return rewritten(&x, |out, text, _| {
            let text = if left { text.trim_start_matches(BLANKS) } else { text };
            out.push_str(if right { text.trim_end_matches(BLANKS) } else { text });
            Ok(())
        });
    };
    let leading = Pattern::cached(call, &format!("^(?:{blank})+"), Dialect::Perl, false)?;
    let trailing = Pattern::cached(call, &format!("(?:{blank})+$"), Dialect::Perl, false)?;
    rewritten(&x, |out, text, _| {
        let text = &text[leading.find(text, 0)?.filter(|_| left).map_or(0, |found| found.end)..];
        out.push_str(
            &text[..trailing
                .find(text, 0)?
                .filter(|_| right)
                .map_or(text.len(), |found| found.start)],
        );
        Ok(())
    })
}

fn strrep(call: &mut Call) -> Result<Value> {
    let (x, times) = (texts(call, "x")?, call.arg::<Vector<i32>>("times")?);
    let length = common_length([x.len(), times.len()]);
    let repeated = |i| match (cycled(&x, i).get(), *cycled(&times, i)) {
        (Some(text), times @ 0..) => checked_width(text.len().saturating_mul(times as usize))
            .map(|_| text.repeat(times as usize).into()),
        (Some(_), times) if !times.is_na() => bail!("invalid 'times' value"),
        _ => Ok(Text::NA),
    };
    let names = Value::from(x.clone()).names().filter(|_| length == x.len());
    Ok((0..length).map(repeated).collect::<Result<Value>>()?.with_names(names))
}
