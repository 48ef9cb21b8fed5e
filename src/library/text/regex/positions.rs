//! Where patterns match, in characters, and the parts of strings at those places.

use super::{Groups, Pattern};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::library::text::paste::cycled;
use crate::library::text::substrings::offset;
use crate::library::text::texts;
use crate::system::interrupt;
use crate::value::{Dimnames, Element, Kind, Logical, NA_INTEGER, Result, Text, Value, Vector};
use std::ops::Range;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("regexpr(pattern, text, ignore.case = FALSE, perl = FALSE, fixed = FALSE, useBytes = FALSE)", regexpr)
        .help("Where the first match in each string starts, or -1.")
        .example("regexpr(\"[0-9]+\", \"ab123\")"),
    Builtin::new("gregexpr(pattern, text, ignore.case = FALSE, perl = FALSE, fixed = FALSE, useBytes = FALSE)", gregexpr)
        .help("A list with where all the matches in each string start.")
        .example("gregexpr(\"a\", \"banana\")"),
    Builtin::new("regexec(pattern, text, ignore.case = FALSE, perl = FALSE, fixed = FALSE, useBytes = FALSE)", regexec)
        .help("A list with where the first match in each string, and each of its groups, start.")
        .example("regexec(\"(\\\\d+)(mg|g)\", \"25mg\")"),
    Builtin::new("regmatches(x, m, invert = FALSE)", regmatches)
        .help("The parts of strings that regexpr, gregexpr or regexec found.")
        .example("x <- \"3 cats, 12 dogs\"; regmatches(x, gregexpr(\"[0-9]+\", x))"),
    Builtin::new("regmatches<-(x, m, invert = FALSE, value)", set_regmatches)
        .help("Replaces the parts of strings that regexpr or gregexpr found.")
        .example("x <- \"3 cats\"; regmatches(x, regexpr(\"[0-9]+\", x)) <- \"4\""),
];

const LENGTHS: &str = "match.length";

/// A match's first character and its number of characters.
type Place = (i32, i32);

const NOWHERE: Place = (-1, -1);

/// Turns bytes of one string into characters. Going from left to right reads it only once.
struct Ruler<'a> {
    text: &'a str,
    bytes: usize,
    characters: usize,
}

impl<'a> Ruler<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, bytes: 0, characters: 0 }
    }

    fn place(&mut self, found: Range<usize>) -> Place {
        if found.start < self.bytes {
            *self = Self::new(self.text);
        }
        self.characters += self.text[self.bytes..found.start].chars().count();
        self.bytes = found.start;
        (self.characters as i32 + 1, self.text[found].chars().count() as i32)
    }

    fn span(&mut self, (first, length): Place) -> Range<usize> {
        let skipped = first.max(1) as usize - 1;
        if skipped < self.characters {
            *self = Self::new(self.text);
        }
        self.bytes += offset(&self.text[self.bytes..], skipped - self.characters);
        self.characters = skipped;
        self.bytes..self.bytes + offset(&self.text[self.bytes..], length.max(0) as usize)
    }
}

/// One call's search, whose matches are gathered in rows: the whole match, then any groups.
struct Search {
    texts: Vector<Text>,
    pattern: Option<std::rc::Rc<Pattern>>,
    /// The groups that each row has.
    groups: Vec<Text>,
    /// R notes when characters and bytes are the same thing.
    is_ascii: bool,
}

impl Search {
    fn of(call: &mut Call, with_groups: bool) -> Result<Self> {
        let (texts, pattern) = (texts(call, "text")?, Pattern::of(call)?);
        let is_ascii =
            texts.iter().chain([&call.arg("pattern")?]).all(|text: &Text| text.as_str().is_ascii());
        if !is_ascii {
            call.refuse("useBytes")?;
        }
        let groups = pattern
            .as_ref()
            .filter(|_| with_groups)
            .map(|pattern| pattern.group_names())
            .unwrap_or_default();
        Ok(Self { texts, pattern, groups, is_ascii })
    }

    /// Appends a row for each match, or one row that says there is none.
    fn push_rows(&self, rows: &mut Vec<Place>, text: &Text, all: bool) -> Result<()> {
        interrupt::poll()?;
        let before = rows.len();
        let (Some(text), Some(pattern)) = (text.get(), &self.pattern) else {
            rows.resize(before + 1 + self.groups.len(), (NA_INTEGER, NA_INTEGER));
            return Ok(());
        };
        let mut ruler = Ruler::new(text);
        pattern.each_match(text, all, |found| {
            if rows.len() == before || found.start < text.len() {
                let groups = if self.groups.is_empty() {
                    Groups::from_iter([Some(found)])
                } else {
                    pattern.groups(text, found)?
                };
                rows.extend(
                    groups
                        .into_iter()
                        .map(|group| group.map_or((0, 0), |group| ruler.place(group))),
                );
            }
            Ok(())
        })?;
        rows.resize(rows.len().max(before + 1 + self.groups.len()), NOWHERE);
        Ok(())
    }

    fn starts<'a>(&self, places: impl Iterator<Item = &'a Place>, is_missing: bool) -> Value {
        let (starts, lengths): (Vec<i32>, Vec<i32>) = places.copied().unzip();
        let starts = Value::from(starts).with_attribute(LENGTHS, lengths);
        if self.is_ascii && !is_missing {
            return starts.with_attribute("index.type", "chars").with_attribute("useBytes", true);
        }
        starts
    }

    /// The whole matches, with the groups as attributes.
    fn tabulated(&self, rows: &[Place], is_missing: bool) -> Value {
        let step = 1 + self.groups.len();
        let starts = self.starts(rows.iter().step_by(step), is_missing);
        if self.groups.is_empty() || is_missing {
            return starts;
        }
        let table = |part: fn(&Place) -> i32| {
            let columns: Value = (1..step)
                .flat_map(|group| rows.iter().skip(group).step_by(step))
                .map(part)
                .collect();
            columns
                .with_dim(&[rows.len() / step, step - 1])
                .with_dimnames(Dimnames::of_matrix(None, Some(self.groups.clone().into())))
        };
        starts
            .with_attribute("capture.start", table(|place| place.0))
            .with_attribute("capture.length", table(|place| place.1))
            .with_attribute("capture.names", self.groups.clone())
    }

    /// A list with what `build` makes of each string's rows.
    fn listed(&self, all: bool, build: impl Fn(&[Place], bool) -> Value) -> Result<Value> {
        let mut rows = Vec::new();
        let entry = |text: &Text| {
            rows.clear();
            self.push_rows(&mut rows, text, all)?;
            Ok(build(&rows, text.is_na()))
        };
        self.texts.iter().map(entry).collect()
    }
}

fn regexpr(call: &mut Call) -> Result<Value> {
    let search = call.arg("perl").and_then(|perl| Search::of(call, perl))?;
    let mut rows = Vec::new();
    search.texts.iter().try_for_each(|text| search.push_rows(&mut rows, text, false))?;
    Ok(search.tabulated(&rows, false))
}

fn gregexpr(call: &mut Call) -> Result<Value> {
    let search = call.arg("perl").and_then(|perl| Search::of(call, perl))?;
    search.listed(true, |rows, is_missing| search.tabulated(rows, is_missing))
}

fn regexec(call: &mut Call) -> Result<Value> {
    let search = Search::of(call, true)?;
    let is_named = search.groups.iter().any(|name| !name.is_empty());
    let names = is_named
        .then(|| [Text::default()].iter().chain(&search.groups).cloned().collect::<Vector<Text>>());
    search.listed(false, |row, is_missing| match row {
        [(1.., _), ..] => search.starts(row.iter(), is_missing).with_names(names.clone()),
        _ => search.starts(row.iter().take(1), is_missing),
    })
}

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
    let (x, m, invert) = (texts(call, "x")?, call.value("m")?, call.arg("invert")?);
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
    let group_names = |i: usize| m.element(i)?.names().filter(|_| invert == Logical::False);
    Ok(Value::list(
        parts
            .into_iter()
            .enumerate()
            .map(|(i, parts)| Value::from(parts).with_names(group_names(i))),
    )
    .with_names(names))
}

fn set_regmatches(call: &mut Call) -> Result<Value> {
    let (mut x, m, invert) = (texts(call, "x")?, call.value("m")?, call.arg("invert")?);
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
