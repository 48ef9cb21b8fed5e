//! Parts of strings by position, and their lengths.

use super::recycling::{Strings, common_size};
use super::sharing::Shared;
use crate::eval::{Builtin, Call, converted};
use crate::library::text::ruler::offset;
use crate::library::text::texts;
use crate::print::text::width;
use crate::value::{Element, Result, Text, Value, Vector};
use crate::{args, bail};
use std::ops::Range;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("str_length(string)", |call| {
        Strings::of(call)?.map(|text, _| Ok(text.chars().count() as i32))
    })
    .help("The number of characters in each string.")
    .example("str_length(month.name)"),
    Builtin::new("str_width(string)", |call| {
        Strings::of(call)?.map(|text, _| Ok(width(text) as i32))
    })
    .help("The number of columns that each string takes on the screen.")
    .example("str_width(month.name)"),
    Builtin::new("str_sub(string, start = 1L, end = -1L)", |call| {
        let spans = Spans::of(call.value("start")?, call.value("end")?)?;
        let strings = Strings::beside(call, &spans.sizes())?;
        let mut shared = Shared::new(strings.size);
        strings.map(|text, i| Ok(spans.part(text, i).map_or(Text::NA, |part| shared.text(part))))
    })
    .help("The characters from start to end. Negative positions count from the right.")
    .example("str_sub(month.name, 1, 3)"),
    Builtin::new("str_sub<-(string, start = 1L, end = -1L, omit_na = FALSE, value)", assign)
        .help("Replaces the characters from start to end.")
        .example("x <- \"abc\"; str_sub(x, -1) <- \"Z\"; x"),
    Builtin::new("str_sub_all(string, start = 1L, end = -1L)", several)
        .help("Several parts of each string.")
        .example("str_sub_all(month.name, 1:2, 3:4)"),
    Builtin::new("str_conv(string, encoding)", |call| {
        let arguments = args![call.value("string")?, call.value("encoding")?, "UTF-8"];
        call.invoke("iconv", arguments)
    })
    .help("Strings that were read in another encoding, in UTF-8.")
    .example("str_conv(\"abc\", \"latin1\")"),
];

struct Spans {
    starts: Vector<i32>,
    ends: Vector<i32>,
}

impl Spans {
    /// A matrix of two columns gives both ends.
    fn of(start: Value, end: Value) -> Result<Self> {
        let shape = start.matrix_shape();
        let starts: Vector<i32> = converted(start, "start")?;
        Ok(match shape {
            Some((rows, 2)) => Self {
                starts: starts[..rows].to_vec().into(),
                ends: starts[rows..].to_vec().into(),
            },
            _ => Self { starts, ends: converted(end, "end")? },
        })
    }

    fn sizes(&self) -> [(&'static str, usize); 2] {
        [("start", self.starts.len()), ("end", self.ends.len())]
    }

    /// The bytes of the span at `i`, unless an end is NA.
    fn bytes(&self, text: &str, i: usize) -> Option<Range<usize>> {
        let (start, end) = (self.starts.cycled(i), self.ends.cycled(i));
        if start.is_na() || end.is_na() {
            return None;
        }
        let from = match start {
            0.. => offset(text, (start as usize).saturating_sub(1)),
            _ => offset_from_end(text, start.unsigned_abs() as usize),
        };
        let to = match end {
            0.. => offset(text, end as usize),
            _ => offset_from_end(text, end.unsigned_abs() as usize - 1),
        };
        Some(from..to.max(from))
    }

    fn part<'a>(&self, text: &'a str, i: usize) -> Option<&'a str> {
        self.bytes(text, i).map(|bytes| &text[bytes])
    }
}

/// Where the last `count` characters start.
fn offset_from_end(text: &str, count: usize) -> usize {
    text.char_indices().rev().take(count).last().map_or(text.len(), |(offset, _)| offset)
}

fn assign(call: &mut Call) -> Result<Value> {
    let spans = Spans::of(call.value("start")?, call.value("end")?)?;
    let (values, omits_na): (_, bool) = (texts(call, "value")?, call.arg("omit_na")?);
    let [start, end] = spans.sizes();
    Strings::beside(call, &[start, end, ("value", values.len())])?.map(|text, i| {
        Ok(match spans.bytes(text, i).zip(values.cycled(i).get()) {
            Some((bytes, new)) => [&text[..bytes.start], new, &text[bytes.end..]].concat().into(),
            None if omits_na => text.into(),
            None => Text::NA,
        })
    })
}

fn several(call: &mut Call) -> Result<Value> {
    let mut listed = |name: &str| -> Result<Vec<Value>> {
        let value = call.value(name)?;
        Ok(value.elements::<Value>().map_or_else(|| vec![value.clone()], <[Value]>::to_vec))
    };
    let (starts, ends) = (listed("start")?, listed("end")?);
    if starts.is_empty() || ends.is_empty() {
        bail!("`start` and `end` can't be empty lists.");
    }
    let strings = Strings::beside(call, &[("start", starts.len()), ("end", ends.len())])?;
    let parts = (0..strings.size).map(|i| {
        let spans = Spans::of(starts[i % starts.len()].clone(), ends[i % ends.len()].clone())?;
        let part = |j| Text::from(strings.get(i).and_then(|text| spans.part(text, j)));
        Ok(Value::texts((0..common_size(&spans.sizes())?).map(part)))
    });
    Ok(parts.collect::<Result<Value>>()?.with_names(strings.names()))
}
