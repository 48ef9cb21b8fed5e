//! Replacing and removing matches.

use super::patterns::{Matcher, Search, is_literal};
use super::recycling::Strings;
use crate::eval::{Builtin, Call, describe};
use crate::packages::rlang::as_function;
use crate::value::{Result, Text, Value};
use crate::{args, bail};
use std::ops::Range;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("str_replace(string, pattern, replacement)", |call| replace(call, Reach::First))
        .help("Replaces the first match in each string. \\1 stands for its first group.")
        .example("str_replace(\"x_mean\", \"(.*)_(.*)\", \"\\\\2 of \\\\1\")"),
    Builtin::new("str_replace_all(string, pattern, replacement)", replace_all)
        .help("Replaces all matches. A named vector gives several patterns and their replacements.")
        .example("str_replace_all(\"a b c\", c(a = \"1\", \" \" = \"_\"))"),
    Builtin::new("str_remove(string, pattern)", |call| remove(call, Reach::First))
        .help("Removes the first match from each string.")
        .example("str_remove(\"week12\", \"week\")"),
    Builtin::new("str_remove_all(string, pattern)", |call| remove(call, Reach::All))
        .help("Removes all matches from each string.")
        .example("str_remove_all(\"$1,200\", \"[$,]\")"),
    Builtin::new("str_replace_na(string, replacement = \"NA\")", |call| {
        let (strings, replacement): (_, Text) = (Strings::of(call)?, call.arg("replacement")?);
        let filled =
            strings.texts.iter().map(|it| if it.get().is_some() { it } else { &replacement });
        Ok(Value::texts(filled.cloned()).with_names(strings.names()))
    })
    .help("Turns missing values into a string.")
    .example("str_replace_na(c(\"a\", NA), \"none\")"),
];

#[derive(Clone, Copy)]
enum Reach {
    First,
    All,
}

impl Reach {
    fn places(self, text: &str, matcher: &Matcher) -> Result<Vec<Range<usize>>> {
        match self {
            Self::First => Ok(Vec::from_iter(matcher.first(text)?)),
            Self::All => matcher.all(text),
        }
    }
}

fn remove(call: &mut Call, reach: Reach) -> Result<Value> {
    by_texts(&Search::of(call)?.without_boundaries()?, &[Text::default()], false, reach)
}

fn replace(call: &mut Call, reach: Reach) -> Result<Value> {
    let (pattern, replacement) = (call.value("pattern")?, call.value("replacement")?);
    if let Some(texts) = replacement.elements::<Text>() {
        let search = Search::with(call, &pattern, &[("replacement", texts.len())])?;
        by_texts(&search.without_boundaries()?, texts, !is_literal(&pattern), reach)
    } else if replacement.is_function() || replacement.inherits("formula") {
        let function = as_function(call, &replacement)?;
        by_function(call, &function, reach)
    } else {
        bail!("`replacement` must be a character vector, not {}.", describe(&replacement))
    }
}

fn replace_all(call: &mut Call) -> Result<Value> {
    let pairs = call.value("pattern")?;
    let Some(sources) = pairs.names().filter(|_| !call.supplied("replacement")) else {
        return replace(call, Reach::All);
    };
    let mut strings = Strings::of(call)?;
    for (source, replacement) in sources.iter().zip(&pairs.coerce::<Text>()?) {
        let pattern = Value::texts([source.clone()])
            .with_attributes(pairs.attributes().without(&["names".into()]));
        let matchers = Matcher::each_of(call, &pattern, &strings.texts)?;
        let search = Search { strings, matchers }.without_boundaries()?;
        let replacement = std::slice::from_ref(replacement);
        let replaced = by_texts(&search, replacement, !is_literal(&pairs), Reach::All)?;
        strings = Strings { texts: replaced.into_vector()?, ..search.strings };
    }
    Ok(strings.texts.into())
}

/// `text` with what `write` gives for each of `places`. That is false to make the whole NA.
fn spliced(
    text: &str,
    places: &[Range<usize>],
    mut write: impl FnMut(&mut String, Range<usize>) -> Result<bool>,
) -> Result<Text> {
    let (mut out, mut done) = (String::with_capacity(text.len()), 0);
    for place in places {
        out += &text[done..place.start];
        if !write(&mut out, place.clone())? {
            return Ok(Text::NA);
        }
        done = place.end;
    }
    Ok((out + &text[done..]).into())
}

fn by_texts(
    search: &Search,
    replacements: &[Text],
    has_groups: bool,
    reach: Reach,
) -> Result<Value> {
    let replaced = search.pairs().zip(replacements.iter().cycle()).map(|(pair, replacement)| {
        let Some((text, matcher)) = pair else { return Ok(Text::NA) };
        spliced(text, &reach.places(text, matcher)?, |out, place| {
            match replacement.get() {
                None => return Ok(false),
                Some(template) if has_groups && template.contains('\\') => {
                    expand(out, template, text, &matcher.groups(text, place)?)?
                }
                Some(plain) => out.push_str(plain),
            }
            Ok(true)
        })
    });
    Ok(replaced.collect::<Result<Value>>()?.with_names(search.strings.names()))
}

fn expand(
    out: &mut String,
    template: &str,
    text: &str,
    groups: &[Option<Range<usize>>],
) -> Result<()> {
    let mut characters = template.chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            out.push(character);
            continue;
        }
        let escaped = characters.next();
        match escaped.and_then(|digit| digit.to_digit(10)) {
            Some(number) => match groups.get(number as usize) {
                Some(group) => out.push_str(group.clone().map_or("", |place| &text[place])),
                None => bail!("`replacement` refers to group {number}, which `pattern` lacks."),
            },
            None => out.extend(escaped),
        }
    }
    Ok(())
}

/// The function is called once, on all the matches.
fn by_function(call: &mut Call, function: &Value, reach: Reach) -> Result<Value> {
    let search = Search::of(call)?;
    let mut matches = Vec::<Text>::new();
    let places = search.each(Vec::new(), |text, matcher| {
        let places = reach.places(text, matcher)?;
        matches.extend(places.iter().map(|place| text[place.clone()].into()));
        Ok(places)
    })?;
    let count = matches.len();
    let results = if count > 0 { call.apply(function, args![matches])? } else { matches.into() };
    let Some(results) = results.elements::<Text>().filter(|results| results.len() == count) else {
        bail!(
            "`replacement` function must return a character vector the same length as the input \
             ({count}), not {}.",
            describe(&results)
        )
    };
    let mut rest = results;
    search.strings.map(|text, i| {
        let mut own = rest.split_off(..places[i].len()).unwrap_or_default().iter();
        spliced(text, &places[i], |out, _| {
            let new = own.next().and_then(Text::get);
            out.push_str(new.unwrap_or_default());
            Ok(new.is_some())
        })
    })
}
