//! `str_view`: strings as they are, with their matches and their odd white space marked.

use super::patterns::Search;
use super::recycling::Strings;
use crate::eval::{Builtin, Call};
use crate::print::text::escaped;
use crate::value::{Logical, Result, Text, Value, Vector};
use std::ops::Range;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "str_view(string, pattern = NULL, match = TRUE, html = FALSE, use_escapes = FALSE)",
        view,
    )
    .unsupported(&["html"])
    .help("Shows strings without escapes, and marks where a pattern matches.")
    .example("str_view(month.name, \"[Jj]u\")"),
    Builtin::new(
        "str_view_all(string, pattern = NULL, match = NA, html = FALSE, use_escapes = FALSE)",
        view,
    )
    .unsupported(&["html"])
    .help("Like str_view, but shows the strings with no match too.")
    .example("str_view_all(month.name, \"[Jj]u\")"),
    Builtin::new("print.stringr_view(x, ..., n = getOption(\"stringr.view_n\", 20))", print)
        .invisible(),
];

fn marked(text: &str, places: &[Range<usize>], uses_escapes: bool) -> String {
    let (mut bracketed, mut done) = (String::new(), 0);
    for place in places {
        bracketed.extend([&text[done..place.start], "<", &text[place.clone()], ">"]);
        done = place.end;
    }
    let escape = |character: char| match u32::from(character) {
        ..0x80 => escaped(&character.to_string(), None),
        code @ ..0x10000 => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    };
    let shown = |character: char| match character {
        _ if uses_escapes => escape(character),
        ' ' | '\n' => character.into(),
        _ if character.is_whitespace() || character.is_control() => {
            format!("{{{}}}", escape(character))
        }
        _ => character.into(),
    };
    (bracketed + &text[done..]).chars().map(shown).collect()
}

fn view(call: &mut Call) -> Result<Value> {
    let (wanted, uses_escapes) = (call.arg::<Logical>("match")?.get(), call.arg("use_escapes")?);
    let (strings, places, wanted) = if call.value("pattern")?.is_null() {
        let strings = Strings::of(call)?;
        let places = vec![Vec::new(); strings.size];
        (strings, places, None)
    } else {
        let search = Search::of(call)?;
        let places = search.each(Vec::new(), |text, matcher| matcher.all(text))?;
        (search.strings, places, wanted)
    };
    let is_shown = |&i: &usize| wanted.is_none_or(|wanted| wanted != places[i].is_empty());
    let shown = Vec::from_iter((0..strings.size).filter(is_shown));
    let lines =
        shown.iter().map(|&i| strings.get(i).map(|it| marked(it, &places[i], uses_escapes)));
    let positions = Value::from_iter(shown.iter().map(|&i| i as i32 + 1));
    Ok(Value::texts(lines).with_attribute("id", positions).with_class(&["stringr_view"]))
}

fn print(call: &mut Call) -> Result<Value> {
    let (x, most) = (call.value("x")?, call.arg::<f64>("n")? as usize);
    let (lines, positions): (Vector<Text>, Vector<Text>) =
        (x.coerce()?, x.attribute("id").unwrap_or_default().coerce()?);
    let labels =
        Vec::from_iter(positions.iter().take(most).map(|position| format!("[{position}]")));
    let room = labels.last().map_or(0, String::len);
    for (label, line) in labels.iter().zip(&lines) {
        let line = line.as_str().replace('\n', &format!("\n{:room$} │ ", ""));
        call.write(&format!("{label:>room$} │ {line}\n"))?;
    }
    if lines.len() > most {
        call.write(&format!("... and {} more\n", lines.len() - most))?;
    }
    Ok(x)
}
