//! Quoting strings for readers, for R and for shells.

use super::format::justification;
use super::texts;
use crate::eval::{Builtin, Call};
use crate::print::text::{checked_width, escaped, padded, widest};
use crate::value::{Element, Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("sQuote(x, q = getOption(\"useFancyQuotes\"))", |call| quote(call, 0))
        .help("Puts strings in single quotation marks.")
        .example("sQuote(\"x\")"),
    Builtin::new("dQuote(x, q = getOption(\"useFancyQuotes\"))", |call| quote(call, 2))
        .help("Puts strings in double quotation marks.")
        .example("dQuote(\"x\", FALSE)"),
    Builtin::new("shQuote(string, type = c(\"sh\", \"csh\", \"cmd\", \"cmd2\"))", shell_quote)
        .help("Quotes strings so that a shell takes each as one word.")
        .example("shQuote(\"my data.csv\")"),
    Builtin::new(
        "encodeString(x, width = 0L, quote = \"\", na.encode = TRUE, justify = c(\"left\", \
         \"right\", \"centre\", \"none\"))",
        encode_string,
    )
    .help("Strings as print shows them, with escapes.")
    .example("encodeString(\"a\\tb\", quote = \"'\")"),
];

/// The single pair and then the double pair, for a value of the option `useFancyQuotes`.
fn quotation_marks(style: &Value) -> [&str; 4] {
    match (style.elements::<Text>(), style.as_str()) {
        (Some([a, b, c, d, ..]), _) => [a, b, c, d].map(Text::as_str),
        (_, Some("TeX")) => ["`", "'", "``", "''"],
        (_, name) if name == Some("UTF-8") || style.is_true() || style.is_null() => {
            ["‘", "’", "“", "”"]
        }
        _ => ["'", "'", "\"", "\""],
    }
}

/// Text written with ‘ and ’, in the marks that the session has chosen.
pub fn requoted(call: &Call, text: &str) -> String {
    let style = call.session.option("useFancyQuotes");
    let [opening, closing, ..] = quotation_marks(&style);
    text.replace('‘', opening).replace('’', closing)
}

/// `opening` is the position of the first mark, among the single pair and then the double pair.
fn quote(call: &mut Call, opening: usize) -> Result<Value> {
    let style = call.given("q")?.unwrap_or_else(|| call.session.option("useFancyQuotes"));
    let marks = quotation_marks(&style);
    Ok(Value::texts(
        texts(call, "x")?
            .iter()
            .map(|text| format!("{}{text}{}", marks[opening], marks[opening + 1])),
    ))
}

fn shell_quote(call: &mut Call) -> Result<Value> {
    let (words, shell) = (texts(call, "string")?, call.choice("type")?);
    let has_apostrophe = words.iter().any(|word| word.as_str().contains('\''));
    let protected = |word: &str, special: &str, escape: char| -> String {
        word.chars()
            .flat_map(|c| special.contains(c).then_some(escape).into_iter().chain([c]))
            .collect()
    };
    Ok(Value::texts(words.iter().map(Text::as_str).map(|word| match shell {
        "cmd" => format!("\"{}\"", protected(word, "\"", '\\')),
        "cmd2" => protected(word, "()%!^\"<>&|", '^'),
        "sh" if has_apostrophe => format!("\"{}\"", protected(word, "\"$`\\", '\\')),
        _ => format!("'{}'", word.replace('\'', "'\\''")),
    })))
}

fn encode_string(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let (quote, spells_na) =
        (call.arg::<String>("quote")?.chars().next(), call.arg::<bool>("na.encode")?);
    let encode = |text: &Text| match text.get() {
        Some(text) => Some(escaped(text, quote)),
        None => spells_na.then(|| if quote.is_some() { "NA" } else { "<NA>" }.into()),
    };
    let encoded: Vec<Option<String>> = call.as_texts(&x)?.iter().map(encode).collect();
    let columns = match call.value("width")?.first::<i32>().filter(|width| !width.is_na()) {
        Some(width) => checked_width(width.max(0) as usize)?,
        None => widest(encoded.iter().flatten()),
    };
    let align = justification(call)?;
    let justify = |text: String| align.map(|align| padded(&text, columns, align)).unwrap_or(text);
    let kept = if x.is_object() { x.attributes().shape() } else { x.attributes().clone() };
    Ok(Value::texts(encoded.into_iter().map(|text| text.map(justify))).with_attributes(kept))
}
