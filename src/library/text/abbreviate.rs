//! Shortening names while they stay distinct.

use super::texts;
use crate::eval::{Builtin, Call};
use crate::value::group::Groups;
use crate::value::{Result, Text, Value, Vector};
use rustc_hash::FxHashMap;

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "abbreviate(names.arg, minlength = 4L, use.classes = TRUE, dot = FALSE, strict = FALSE, \
     method = c(\"left.kept\", \"both.sides\"), named = TRUE)",
    abbreviations,
)
.unsupported(&["use.classes", "method"])
.help("Shortens strings to minlength characters, or as many more as keep them distinct.")
.example("abbreviate(c(\"statistics\", \"mathematics\"), 5)")];

/// R's `abbreviate(names, length)`, without the result's names.
pub fn abbreviate(names: &[Text], mut length: usize) -> Vec<Text> {
    let mut short: Vec<Text> = names.iter().map(|name| shortened(name, length)).collect();
    let distinct = Groups::of_elements(names).firsts;
    let longest = names.iter().map(|name| name.as_str().len()).max().unwrap_or(0);
    while length < longest {
        length += 1;
        let mut uses = FxHashMap::<Text, usize>::default();
        distinct.iter().for_each(|&i| *uses.entry(short[i].clone()).or_default() += 1);
        if uses.len() == distinct.len() {
            break;
        }
        for (short, name) in short.iter_mut().zip(names).filter(|(short, _)| uses[&**short] > 1) {
            *short = shortened(name, length);
        }
    }
    short
}

/// Drops from the right the small vowels, then the small letters, then anything, but never the
/// first letter of a word. Blanks are not counted, and go last.
fn shortened(name: &Text, length: usize) -> Text {
    let Some(name) = name.get() else { return Text::NA };
    let mut kept: Vec<char> = name.trim().chars().collect();
    let mut excess = kept.iter().filter(|c| !c.is_whitespace()).count().saturating_sub(length);
    let classes: [fn(char) -> bool; 3] =
        [|c| "aeiou".contains(c), char::is_lowercase, |c| !c.is_whitespace()];
    for (class, ends_only) in [(0, true), (0, false), (1, true), (1, false), (2, false)] {
        for i in (1..kept.len()).rev() {
            let ends_word = kept.get(i + 1).is_none_or(|next| next.is_whitespace());
            if excess > 0
                && classes[class](kept[i])
                && !kept[i - 1].is_whitespace()
                && (ends_word || !ends_only)
            {
                kept.remove(i);
                excess -= 1;
            }
        }
    }
    while let Some(blank) =
        kept.iter().rposition(|c| c.is_whitespace()).filter(|_| kept.len() > length)
    {
        kept.remove(blank);
    }
    String::from_iter(kept).into()
}

fn abbreviations(call: &mut Call) -> Result<Value> {
    let (names, length): (Vector<Text>, usize) =
        (texts(call, "names.arg")?.bare(), call.arg("minlength")?);
    let mut short = match call.arg("strict")? {
        true => names.iter().map(|name| shortened(name, length)).collect(),
        false => abbreviate(&names, length),
    };
    if call.arg("dot")? {
        for (short, _) in short.iter_mut().zip(&names).filter(|(short, name)| **short != **name) {
            *short = format!("{short}.").into();
        }
    }
    Ok(Value::from(short).with_names(call.arg::<bool>("named")?.then_some(names)))
}
