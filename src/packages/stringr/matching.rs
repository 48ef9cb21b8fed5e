//! Whether, how often and where a pattern matches, and what it matches.

use super::icu;
use super::patterns::{Matcher, Search, is_literal};
use super::recycling::{changed, matrix};
use crate::eval::{Builtin, Call};
use crate::library::text::ruler::Ruler;
use crate::library::text::texts;
use crate::value::subscript::Positions;
use crate::value::{Dimnames, Logical, NA_INTEGER, Result, Text, Value, Vector};
use crate::{args, bail};
use std::ops::Range;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("str_detect(string, pattern, negate = FALSE)", detect)
        .help("Whether each string has a match.")
        .example("str_detect(month.name, \"ber$\")"),
    Builtin::new("str_starts(string, pattern, negate = FALSE)", |call| anchored(call, "^(?:", ")"))
        .help("Whether each string starts with a match.")
        .example("str_starts(month.name, \"Ju\")"),
    Builtin::new("str_ends(string, pattern, negate = FALSE)", |call| anchored(call, "(?:", ")$"))
        .help("Whether each string ends with a match.")
        .example("str_ends(month.name, \"y\")"),
    Builtin::new("str_like(string, pattern, ignore_case = FALSE)", |call| {
        call.arg("ignore_case").and_then(|ignores_case| like(call, ignores_case))
    })
    .help("Matches as SQL's LIKE does: _ is any character, and % any text.")
    .example("str_like(month.name, \"J%y\")"),
    Builtin::new("str_ilike(string, pattern)", |call| like(call, true))
        .help("Like str_like, without regard to case.")
        .example("str_ilike(month.name, \"j%y\")"),
    Builtin::new("str_subset(string, pattern, negate = FALSE)", |call| {
        let found =
            Positions::of_true(detect(call)?.coerce::<Logical>()?.iter().map(|it| it.is_true()));
        Ok(Value::from(texts(call, "string")?).select(&found))
    })
    .help("The strings that have a match.")
    .example("str_subset(month.name, \"ber$\")"),
    Builtin::new("str_which(string, pattern, negate = FALSE)", |call| {
        detect(call).and_then(|found| call.invoke("which", args![found]))
    })
    .help("The positions of the strings that have a match.")
    .example("str_which(month.name, \"ber$\")"),
    Builtin::new("str_count(string, pattern = \"\")", |call| {
        Search::of(call)?.map(|text, matcher| Ok(matcher.all(text)?.len() as i32))
    })
    .help("The number of matches in each string.")
    .example("str_count(month.name, \"[aeiou]\")"),
    Builtin::new("str_extract(string, pattern, group = NULL)", extract)
        .help("The first match in each string, or one of its groups.")
        .example("str_extract(c(\"plot 12\", \"none\"), \"[0-9]+\")"),
    Builtin::new("str_extract_all(string, pattern, simplify = FALSE)", extract_all)
        .help("All the matches in each string.")
        .example("str_extract_all(\"1 of 20\", \"[0-9]+\")"),
    Builtin::new("str_match(string, pattern)", first_groups)
        .help("A matrix of the first match in each string, and its groups.")
        .example("str_match(\"x=1\", \"(.)=(.)\")"),
    Builtin::new("str_match_all(string, pattern)", all_groups)
        .help("For each string, a matrix of all matches and their groups.")
        .example("str_match_all(\"x=1, y=2\", \"(.)=(.)\")"),
    Builtin::new("str_locate(string, pattern)", locate)
        .help("Where the first match in each string starts and ends.")
        .example("str_locate(\"banana\", \"an\")"),
    Builtin::new("str_locate_all(string, pattern)", locate_all)
        .help("Where all the matches in each string start and end.")
        .example("str_locate_all(\"banana\", \"an\")"),
    Builtin::new("invert_match(loc)", invert)
        .help("The places between those that str_locate_all found.")
        .example("invert_match(str_locate_all(\"banana\", \"n\")[[1]])"),
    Builtin::new("str_escape(string)", |call| changed(call, icu::escaped))
        .help("A regular expression that matches just this text.")
        .example("str_escape(\"log(x)\")"),
];

fn detect(call: &mut Call) -> Result<Value> {
    call.value("pattern").and_then(|pattern| detect_pattern(call, &pattern))
}

fn detect_pattern(call: &mut Call, pattern: &Value) -> Result<Value> {
    let negates = call.has_parameter("negate") && call.arg("negate")?;
    let search = Search::with(call, pattern, &[])?.without_boundaries()?;
    search.map(|text, matcher| Ok(Logical::from(matcher.is_match(text)? != negates)))
}

fn anchored(call: &mut Call, before: &str, after: &str) -> Result<Value> {
    let (pattern, sources) = (call.value("pattern")?, texts(call, "pattern")?);
    let spelled = if is_literal(&pattern) { icu::escaped } else { str::to_string };
    let anchor = |source: &str| format!("{before}{}{after}", spelled(source));
    let anchored = Value::texts(sources.iter().map(|source| source.get().map(anchor)));
    detect_pattern(call, &anchored.with_attribute("options", pattern.attribute("options")))
}

fn like(call: &mut Call, ignores_case: bool) -> Result<Value> {
    let translate = |source: &str| {
        let mut regex = String::from(if ignores_case { "(?i)^" } else { "^" });
        let mut characters = source.chars();
        while let Some(character) = characters.next() {
            match character {
                '%' => regex += ".*",
                '_' => regex += ".",
                '[' | ']' => regex.push(character),
                '\\' => regex += &icu::escaped(&String::from_iter(characters.next())),
                _ => regex += &icu::escaped(&character.to_string()),
            }
        }
        regex + "$"
    };
    let sources = texts(call, "pattern")?;
    detect_pattern(call, &Value::texts(sources.iter().map(|it| it.get().map(translate))))
}

fn extract(call: &mut Call) -> Result<Value> {
    let group = call.optional::<usize>("group")?.unwrap_or(0);
    Search::of(call)?.map(|text, matcher| {
        let place = match matcher.first(text)? {
            Some(found) if group > 0 => match matcher.groups(text, found)?.get(group) {
                Some(place) => place.clone(),
                None => bail!("`pattern` has no group {group}."),
            },
            found => found,
        };
        Ok(Text::from(place.map(|place| &text[place])))
    })
}

fn extract_all(call: &mut Call) -> Result<Value> {
    let search = Search::of(call)?;
    let rows = search.each(vec![Text::NA], |text, matcher| {
        Ok(matcher.all(text)?.into_iter().map(|place| text[place].into()).collect())
    })?;
    if call.arg("simplify")? {
        search.strings.matrix(&rows, 0)
    } else {
        Ok(search.strings.list(rows))
    }
}

/// The headings of a matrix of groups: an empty one for the whole match, then one for each group.
fn headings<'a>(matchers: impl Iterator<Item = &'a Matcher>) -> Vec<Text> {
    let names = matchers.map(Matcher::group_names).max_by_key(Vec::len).unwrap_or_default();
    [vec![Text::default()], names].concat()
}

fn group_matrix(
    mut rows: Vec<Vec<Text>>,
    names: Option<Vector<Text>>,
    headings: Vec<Text>,
) -> Result<Value> {
    for row in &mut rows {
        row.resize(headings.len(), Text::NA);
    }
    let cells = matrix(&rows, headings.len())?;
    let headings = headings.iter().any(|name| !name.is_empty()).then(|| headings.into());
    Ok(match (&names, &headings) {
        (None, None) => cells,
        _ => cells.with_dimnames(Dimnames::of_matrix(names, headings)),
    })
}

fn group_texts(text: &str, matcher: &Matcher, found: Range<usize>) -> Result<Vec<Text>> {
    Ok(matcher.groups(text, found)?.into_iter().map(|it| it.map(|it| &text[it]).into()).collect())
}

fn first_groups(call: &mut Call) -> Result<Value> {
    let search = Search::of(call)?;
    let rows = search.each(Vec::new(), |text, matcher| {
        matcher.first(text)?.map_or(Ok(Vec::new()), |found| group_texts(text, matcher, found))
    })?;
    group_matrix(rows, search.strings.names(), headings(search.matchers.iter().flatten()))
}

fn all_groups(call: &mut Call) -> Result<Value> {
    let search = Search::of(call)?;
    let tables = search.each(vec![Vec::new()], |text, matcher| {
        matcher.all(text)?.into_iter().map(|found| group_texts(text, matcher, found)).collect()
    })?;
    let pairs = tables.into_iter().zip(search.matchers.iter().cycle());
    let matrices = pairs.map(|(rows, matcher)| group_matrix(rows, None, headings(matcher.iter())));
    Ok(matrices.collect::<Result<Value>>()?.with_names(search.strings.names()))
}

fn ends(ruler: &mut Ruler, found: Range<usize>) -> Vec<i32> {
    let (start, length) = ruler.place(found);
    vec![start, start + length - 1]
}

fn place_matrix(rows: &[Vec<i32>], names: Option<Vector<Text>>) -> Result<Value> {
    let headings = vec!["start".into(), "end".into()].into();
    Ok(matrix(rows, 2)?.with_dimnames(Dimnames::of_matrix(names, Some(headings))))
}

fn locate(call: &mut Call) -> Result<Value> {
    let (search, nowhere) = (Search::of(call)?, vec![NA_INTEGER; 2]);
    let rows = search.each(nowhere.clone(), |text, matcher| {
        Ok(matcher.first(text)?.map_or(nowhere.clone(), |found| ends(&mut Ruler::new(text), found)))
    })?;
    place_matrix(&rows, search.strings.names())
}

fn locate_all(call: &mut Call) -> Result<Value> {
    Search::of(call).and_then(|search| {
        let matrices =
            search.each(place_matrix(&[vec![NA_INTEGER; 2]], None)?, |text, matcher| {
                let mut ruler = Ruler::new(text);
                let places = matcher.all(text)?.into_iter().map(|found| ends(&mut ruler, found));
                place_matrix(&Vec::from_iter(places), None)
            })?;
        Ok(Value::list(matrices).with_names(search.strings.names()))
    })
}

fn invert(call: &mut Call) -> Result<Value> {
    let places: Vector<i32> = call.arg("loc")?;
    let (starts, ends) = places.split_at(places.len() / 2);
    let moved =
        |place: &i32, by: i32| if *place == NA_INTEGER { *place } else { place.saturating_add(by) };
    let gap_starts = std::iter::once(0).chain(ends.iter().map(|end| moved(end, 1)));
    let gap_ends = starts.iter().map(|start| moved(start, -1)).chain([-1]);
    place_matrix(&Vec::from_iter(gap_starts.zip(gap_ends).map(|(a, b)| vec![a, b])), None)
}
