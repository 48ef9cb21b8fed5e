//! Cutting strings at the matches of a pattern.

use super::patterns::{Matcher, Search};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::value::{Element, Result, Text, Value, Vector};
use std::ops::Range;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("str_split(string, pattern, n = Inf, simplify = FALSE)", |call| {
        call.arg("simplify").and_then(|simplifies| split(call, simplifies))
    })
    .help("The pieces of each string between the matches, at most n of them.")
    .example("str_split(c(\"a-b\", \"c\"), \"-\")"),
    Builtin::new("str_split_fixed(string, pattern, n)", |call| split(call, true))
        .help("A matrix of the first n pieces of each string.")
        .example("str_split_fixed(c(\"a-b\", \"c\"), \"-\", 2)"),
    Builtin::new("str_split_1(string, pattern)", |call| {
        match rows(&Search::of(call)?, usize::MAX)?.as_slice() {
            [pieces] => Ok(pieces.clone().into()),
            _ => bail!("`string` must be a single string."),
        }
    })
    .help("The pieces of one string.")
    .example("str_split_1(\"a, b\", \", \")"),
    Builtin::new("str_split_i(string, pattern, i)", piece)
        .help("One piece of each string, counted from the right if i is negative.")
        .example("str_split_i(c(\"a-b\", \"c-d\"), \"-\", 2)"),
    Builtin::new("word(string, start = 1L, end = start, sep = fixed(\" \"))", words)
        .help("The words of each string from one position to another.")
        .example("word(rownames(mtcars), 1)"),
];

/// The last of `most` pieces holds all the rest.
fn pieces(text: &str, matcher: &Matcher, most: usize) -> Result<Vec<Range<usize>>> {
    let mut places = matcher.all(text)?;
    if let Matcher::Boundary(_) = matcher {
        if places.len() > most {
            places.truncate(most);
            places[most - 1].end = text.len();
        }
        return Ok(places);
    }
    places.truncate(most - 1);
    let starts = std::iter::once(0).chain(places.iter().map(|place| place.end));
    let ends = places.iter().map(|place| place.start).chain([text.len()]);
    Ok(starts.zip(ends).map(|(start, end)| start..end).collect())
}

fn rows(search: &Search, most: usize) -> Result<Vec<Vec<Text>>> {
    search.each(vec![Text::NA], |text, matcher| {
        Ok(pieces(text, matcher, most)?.into_iter().map(|place| text[place].into()).collect())
    })
}

fn split(call: &mut Call, simplifies: bool) -> Result<Value> {
    let most: f64 = call.arg("n")?;
    if most.is_nan() || most < 1.0 {
        bail!("`n` must be a number larger than 1.");
    }
    let search = Search::of(call)?;
    let rows = rows(&search, most as usize)?;
    if simplifies {
        search.strings.matrix(&rows, if most.is_finite() { most as usize } else { 0 })
    } else {
        Ok(search.strings.list(rows))
    }
}

/// The index of a position among `count`, which counts from the right if it is negative.
fn index(position: i32, count: usize) -> Option<usize> {
    let steps = position.unsigned_abs() as usize;
    let index = if position < 0 { count.checked_sub(steps) } else { steps.checked_sub(1) };
    index.filter(|&index| index < count && !position.is_na())
}

fn piece(call: &mut Call) -> Result<Value> {
    let position: i32 = call.arg("i")?;
    if position == 0 {
        bail!("`i` must not be 0.");
    }
    Search::of(call)?.map(|text, matcher| {
        let pieces = pieces(text, matcher, usize::MAX)?;
        Ok(Text::from(index(position, pieces.len()).map(|i| &text[pieces[i].clone()])))
    })
}

fn words(call: &mut Call) -> Result<Value> {
    let (starts, ends): (Vector<i32>, Vector<i32>) = (call.arg("start")?, call.arg("end")?);
    let separator = call.value("sep")?;
    let search = Search::with(call, &separator, &[("start", starts.len()), ("end", ends.len())])?;
    let each = search.pairs().enumerate().map(|(i, pair)| {
        let Some((text, matcher)) = pair else { return Ok(Text::NA) };
        let words = pieces(text, matcher, usize::MAX)?;
        let ends = index(starts.cycled(i), words.len()).zip(index(ends.cycled(i), words.len()));
        let between = |(first, last): (usize, usize)| {
            text.get(words[first].start..words[last].end).unwrap_or_default()
        };
        Ok(ends.map(between).into())
    });
    Ok(each.collect::<Result<Value>>()?.with_names(search.strings.names()))
}
