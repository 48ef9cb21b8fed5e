//! Upper and lower case, and the ways of joining words into a name.

use super::recycling::changed;
use crate::eval::Builtin;
use unicode_segmentation::UnicodeSegmentation;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("str_to_upper(string, locale = \"en\")", |call| changed(call, str::to_uppercase))
        .unsupported(&["locale"])
        .help("Strings in upper case.")
        .example("str_to_upper(month.abb)"),
    Builtin::new("str_to_lower(string, locale = \"en\")", |call| changed(call, str::to_lowercase))
        .unsupported(&["locale"])
        .help("Strings in lower case.")
        .example("str_to_lower(month.abb)"),
    Builtin::new("str_to_title(string, locale = \"en\")", |call| {
        changed(call, |text| String::from_iter(text.split_word_bounds().map(capitalised)))
    })
    .unsupported(&["locale"])
    .help("Strings with a capital at the start of each word.")
    .example("str_to_title(\"mean squared error\")"),
    Builtin::new("str_to_sentence(string, locale = \"en\")", |call| {
        changed(call, |text| String::from_iter(text.split_sentence_bounds().map(capitalised)))
    })
    .unsupported(&["locale"])
    .help("Strings with a capital at the start of each sentence.")
    .example("str_to_sentence(\"mean SQUARED error\")"),
    Builtin::new("str_to_snake(string)", |call| changed(call, |text| words(text).join("_")))
        .help("Names in lower case, with underscores between their words.")
        .example("str_to_snake(names(iris))"),
    Builtin::new("str_to_kebab(string)", |call| changed(call, |text| words(text).join("-")))
        .help("Names in lower case, with hyphens between their words.")
        .example("str_to_kebab(names(iris))"),
    Builtin::new("str_to_camel(string, first_upper = FALSE)", |call| {
        let first_upper: bool = call.arg("first_upper")?;
        let cased = |(i, word): (usize, String)| {
            if i > 0 || first_upper { capitalised(&word) } else { word }
        };
        changed(call, |text| String::from_iter(words(text).into_iter().enumerate().map(cased)))
    })
    .help("Names with a capital at the start of each later word.")
    .example("str_to_camel(names(iris))"),
];

/// In lower case, but for its first letter, unless a digit comes before that.
fn capitalised(text: &str) -> String {
    let start = text.find(char::is_alphanumeric).unwrap_or(text.len());
    let end = text.ceil_char_boundary(start + 1);
    format!("{}{}{}", &text[..start], text[start..end].to_uppercase(), text[end..].to_lowercase())
}

/// The words of a name in lower case: `XMLFile2go` has `xml`, `file`, `2` and `go`.
fn words(text: &str) -> Vec<String> {
    let characters = Vec::from_iter(text.chars());
    let mut spaced = String::new();
    for (i, &this) in characters.iter().enumerate() {
        let previous = characters[i.saturating_sub(1)];
        let precedes_lower = characters.get(i + 1).is_some_and(|next| next.is_lowercase());
        let starts_word = previous.is_numeric() != this.is_numeric()
            || this.is_uppercase() && (previous.is_lowercase() || precedes_lower);
        if starts_word {
            spaced.push(' ');
        }
        spaced.push(if this.is_alphanumeric() { this } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
