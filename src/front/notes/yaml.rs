//! YAML as R values. What is tagged `!r` or `!expr` becomes code, not yet evaluated.

use crate::value::combine::concatenate;
use crate::value::{Error, Language, Result, Text, Value};
use crate::{bail, error};
use std::collections::HashMap;
use std::str::Chars;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

const DEEPEST: usize = 100;

struct Reader<'a> {
    parser: Parser<Chars<'a>>,
    line: usize,
    anchors: HashMap<usize, Value>,
}

/// An error comes with its line.
pub fn read(text: &str) -> std::result::Result<Value, (Error, usize)> {
    let mut reader =
        Reader { parser: Parser::new_from_str(text), line: 1, anchors: HashMap::new() };
    reader
        .all(0)
        .map(|all| all.into_iter().next().unwrap_or_default())
        .map_err(|error| (error, reader.line))
}

impl Reader<'_> {
    /// The values up to the end of a sequence, a mapping or the text.
    fn all(&mut self, depth: usize) -> Result<Vec<Value>> {
        if depth > DEEPEST {
            bail!("the YAML is nested more than {DEEPEST} deep");
        }
        let mut values = Vec::new();
        loop {
            let (anchor, value) = match self.event()? {
                Event::Scalar(code, _, anchor, Some(tag))
                    if ["r", "expr"].contains(&&*tag.suffix) =>
                {
                    (anchor, Language::call("(", [Value::parse(&code)?]))
                }
                Event::Scalar(text, TScalarStyle::Plain, anchor, None) => (anchor, plain(&text)),
                Event::Scalar(text, _, anchor, _) => (anchor, text.as_str().into()),
                Event::Alias(anchor) => (0, self.anchors.get(&anchor).cloned().unwrap_or_default()),
                Event::SequenceStart(anchor, _) => (anchor, sequence(self.all(depth + 1)?)?),
                Event::MappingStart(anchor, _) => (anchor, mapping(&self.all(depth + 1)?)?),
                Event::SequenceEnd | Event::MappingEnd | Event::StreamEnd => return Ok(values),
                _ => continue,
            };
            self.anchors.insert(anchor, value.clone());
            values.push(value);
        }
    }

    fn event(&mut self) -> Result<Event> {
        let next = self.parser.next_token();
        self.line = next.as_ref().map_or_else(|cause| cause.marker().line(), |(_, at)| at.line());
        next.map(|(event, _)| event).map_err(|cause| {
            error!("cannot read the YAML: {}", cause.info())
                .hint("text that holds a colon or begins with a symbol needs quotes around it")
        })
    }
}

/// Booleans are those of YAML 1.1, which R reads.
fn plain(text: &str) -> Value {
    let is_number = text.contains(|character: char| character.is_ascii_digit());
    match (text.to_lowercase().as_str(), text.parse::<i32>(), text.parse::<f64>()) {
        ("true" | "yes" | "on", ..) => true.into(),
        ("false" | "no" | "off", ..) => false.into(),
        ("" | "~" | "null", ..) => Value::Null,
        (_, Ok(whole), _) => whole.into(),
        (_, _, Ok(number)) if is_number => number.into(),
        _ => text.into(),
    }
}

/// Single values of one type make a vector.
fn sequence(values: Vec<Value>) -> Result<Value> {
    let is_alike = |value: &Value| {
        let is_same_type =
            value.kind() == values[0].kind() || value.is_numeric() && values[0].is_numeric();
        value.is_atomic() && value.len() == 1 && is_same_type
    };
    if !values.is_empty() && values.iter().all(is_alike) {
        concatenate(&values)
    } else {
        Ok(Value::list(values))
    }
}

fn mapping(keys_and_values: &[Value]) -> Result<Value> {
    let mut entries = Vec::new();
    for [key, value] in keys_and_values.as_chunks().0 {
        let key = key.first::<Text>().unwrap_or_default();
        if entries.iter().any(|(earlier, _)| *earlier == key) {
            bail!("the YAML gives '{key}' twice");
        }
        entries.push((key, value.clone()));
    }
    Ok(Value::record(entries))
}
