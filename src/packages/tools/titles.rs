//! English text with capitals as in a title.

use crate::eval::{Builtin, Call};
use crate::value::{Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[Builtin::new("toTitleCase(text)", title_case)
    .help("Gives each word a capital, but for short ones such as \"of\" and \"the\".")
    .example("toTitleCase(\"the analysis of variance\")")];

/// Found by trying common words in GNU R.
const SMALL_WORDS: &str = "a an and are as at be but by en for from if in into is nor not of on \
                           or per so than that the to v via vs with";
const LEFT_AS_THEY_ARE: &str = "above after all along also among any both can few it less log \
                                many may more over some their then this under until using when \
                                where which will without yet you";

fn title_case(call: &mut Call) -> Result<Value> {
    let texts: Vector<Text> = call.arg("text")?;
    let titles = Value::texts(texts.iter().map(|text| text.get().map(title)));
    Ok(titles.with_names(Value::from(texts).names()))
}

fn title(text: &str) -> String {
    let mut out = String::new();
    for piece in text.split_inclusive([' ', '-', '/', '(', ')', '\n']) {
        let word = piece.trim_end_matches([' ', '-', '/', '(', ')', '\n']);
        let is_among = |words: &str| words.split(' ').any(|it| it.eq_ignore_ascii_case(word));
        let starts_phrase = out.is_empty() || out.ends_with(": ");
        let mut letters = piece.chars();
        let has_own_case = word.chars().skip(1).any(char::is_uppercase);
        if is_among(SMALL_WORDS) && !starts_phrase {
            out += &piece.to_lowercase();
        } else if has_own_case || word.len() < 2 || !starts_phrase && is_among(LEFT_AS_THEY_ARE) {
            out += piece;
        } else {
            out.extend(letters.next().into_iter().flat_map(char::to_uppercase));
            out.extend(letters);
        }
    }
    out
}
