//! The parts of strings at the places where a pattern matched: taking them, and replacing them.

use super::positions::LENGTHS;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::library::text::ruler::{Place, Ruler};
use crate::library::text::texts;
use crate::print::elements::cycled;
use crate::value::{Element, Kind, Logical, Result, Text, Value, Vector};
use std::ops::Range;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("regmatches(x, m, invert = FALSE)", regmatches)
        .help("The parts of strings that regexpr, gregexpr or regexec found.")
        .example("x <- \"3 cats, 12 dogs\"; regmatches(x, gregexpr(\"[0-9]+\", x))"),
    Builtin::new("regmatches<-(x, m, invert = FALSE, value)", set_regmatches)
        .help("Replaces the parts of strings that regexpr or gregexpr found.")
        .example("x <- \"3 cats\"; regmatches(x, regexpr(\"[0-9]+\", x)) <- \"4\""),
];

fn places(starts: &Value) -> Result<Vec<Place>> {
    let lengths = starts.attribute(LENGTHS).unwrap_or_default().into_vector::<i32>()?;
    Ok(starts
        .coerce::<i32>()?
        .iter()
        .enumerate()
        .map(|(i, &start)| (start, lengths.cycled(i)))
        .collect())
}

/// The places that `m` gives for each of `count` strings.
fn places_by_string(m: &Value, count: usize) -> Result<Vec<Vec<Place>>> {
    if m.len() != count {
        bail!("‘x’ and ‘m’ must have the same length");
    }
    match m.elements::<Value>() {
        Some(entries) => entries.iter().map(places).collect(),
        None => Ok(places(m)?.into_iter().map(|place| vec![place]).collect()),
    }
}

/// The matches in `text`; with `invert` true the gaps around them, and with NA both in turn.
fn spans(text: &str, places: &[Place], invert: Logical) -> Result<Vec<Range<usize>>> {
    let mut ruler = Ruler::new(text);
    let matches = places.iter().filter(|_| places[0].0 > 0).map(|&place| ruler.span(place));
    if invert == Logical::False {
        return Ok(matches.collect());
    }
    let (mut spans, mut end) = (Vec::new(), 0);
    for found in matches {
        if found.start < end {
            bail!("need non-overlapping matches for ‘invert = {}’", Text::from_logical(invert));
        }
        spans.push(end..found.start);
        end = found.end;
        spans.extend(invert.is_na().then_some(found));
    }
    spans.push(end..text.len());
    Ok(spans)
}

fn regmatches(call: &mut Call) -> Result<Value> {
    let x = texts(call, "x")?;
    let m = call.value("m")?;
    let invert = call.arg("invert")?;
    let (places, names) = (places_by_string(&m, x.len())?, Value::from(x.clone()).names());
    let parts = |i: usize| match x[i].get() {
        Some(text) => {
            Ok(spans(text, &places[i], invert)?.into_iter().map(|span| text[span].into()).collect())
        }
        None => Ok(vec![Text::NA; usize::from(invert != Logical::False)]),
    };
    let parts = (0..x.len()).map(parts).collect::<Result<Vec<Vec<Text>>>>()?;
    if m.kind() != Kind::List && invert == Logical::False {
        let names = names.map(|names| {
            names
                .iter()
                .zip(&parts)
                .filter(|(_, part)| !part.is_empty())
                .map(|(name, _)| name.clone())
                .collect()
        });
        return Ok(Value::from(parts.concat()).with_names(names));
    }
    // The matches take the names of `regexec`'s groups, and the shape of `gregexec`'s table.
    let shaped = |(i, parts): (usize, Vec<Text>)| {
        let model =
            m.element(i).filter(|model| invert == Logical::False && model.len() == parts.len());
        Value::from(parts)
            .with_attributes(model.map(|model| model.attributes().shape()).unwrap_or_default())
    };
    Ok(Value::list(parts.into_iter().enumerate().map(shaped)).with_names(names))
}

fn set_regmatches(call: &mut Call) -> Result<Value> {
    let mut x = texts(call, "x")?;
    let m = call.value("m")?;
    let invert = call.arg("invert")?;
    let (places, values) = (places_by_string(&m, x.len())?, call.arg::<Vector<Value>>("value")?);
    // The result of `regexpr` takes one value for each string that matched.
    let skips_unmatched = m.kind() != Kind::List && invert == Logical::False;
    let mut next = 0;
    for (string, places) in x.make_mut().iter_mut().zip(&places) {
        let spans =
            string.get().map(|text| spans(text, places, invert)).transpose()?.unwrap_or_default();
        let (text, new) = (string.as_str(), call.as_texts(&values.cycled(next))?);
        next += usize::from(!spans.is_empty() || !skips_unmatched);
        if spans.is_empty() {
            continue;
        } else if new.is_empty() {
            bail!("must have replacement values for matches");
        } else if new.iter().any(Text::is_na) {
            bail!("missing replacement values are not allowed");
        }
        let (mut out, mut copied) = (String::new(), 0);
        for (i, span) in spans.into_iter().enumerate() {
            let Some(before) = text.get(copied..span.start) else {
                bail!("need non-overlapping matches")
            };
            out.extend([before, cycled(&new, i).as_str()]);
            copied = span.end;
        }
        *string = (out + &text[copied..]).into();
    }
    Ok(x.into())
}
