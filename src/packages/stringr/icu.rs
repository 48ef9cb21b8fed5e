//! ICU's regular expressions, which are stringr's, rewritten in the syntax of the engine.

/// The characters that need a backslash to stand for themselves.
pub const SPECIAL: &str = "\\.^$|?*+()[]{}";

pub fn escaped(text: &str) -> String {
    let escape = |character| SPECIAL.contains(character).then_some('\\').into_iter();
    text.chars().flat_map(|character| escape(character).chain([character])).collect()
}

/// ICU's `$` also matches before a final newline. That needs the slow engine, so it is asked for
/// only where there is a `final_newline`.
pub fn translated(source: &str, final_newline: bool) -> String {
    let (mut out, mut rest, mut depth) = (String::new(), source, 0_usize);
    while let Some(character) = rest.chars().next() {
        if let Some((class, after)) = named_class(rest) {
            out += &class;
            rest = after;
            continue;
        }
        rest = &rest[character.len_utf8()..];
        match character {
            '\\' => rest = escape(rest, &mut out),
            '$' if depth == 0 && final_newline => out += r"(?:$|(?=\n\z))",
            '[' => {
                depth += 1;
                out.push('[');
            }
            ']' if !out.ends_with('[') && !out.ends_with("[^") || out.ends_with("\\[") => {
                depth = depth.saturating_sub(1);
                out.push(']');
            }
            '~' if depth > 0 => out += r"\~",
            _ => out.push(character),
        }
    }
    out
}

/// Writes what follows a backslash, and gives the rest.
fn escape<'a>(text: &'a str, out: &mut String) -> &'a str {
    let mut characters = text.chars();
    match characters.next() {
        Some('Q') => {
            let (quoted, rest) = text[1..].split_once("\\E").unwrap_or((&text[1..], ""));
            out.push_str(&escaped(quoted));
            return rest;
        }
        Some('h') => out.push_str(r"[\t\p{Zs}]"),
        Some('v') => out.push_str(r"[\n-\r\x{85}\x{2028}\x{2029}]"),
        Some('X') => out.push_str(r"(?:\r\n|\P{M}\p{M}*)"),
        // To the engine, an escaped angle bracket is the edge of a word.
        Some(plain) if "<>".contains(plain) || !plain.is_ascii() => out.push(plain),
        other => out.extend(std::iter::once('\\').chain(other)),
    }
    characters.as_str()
}

/// A class such as `[:alpha:]` at the start of `text`, where it needs no second pair of brackets.
fn named_class(text: &str) -> Option<(String, &str)> {
    let (name, rest) = text.strip_prefix("[:")?.split_once(":]")?;
    let (negation, name) = name.strip_prefix('^').map_or(("", name), |name| ("^", name));
    let members = match name {
        "alpha" => r"\p{Alphabetic}",
        "alnum" => r"\p{Alphabetic}\d",
        "blank" => r"\t\p{Zs}",
        "cntrl" => r"\p{Cc}",
        "digit" => r"\d",
        "graph" => r"[^\s\p{Cc}]",
        "lower" => r"\p{Lowercase}",
        "print" => r"\P{Cc}",
        "punct" => r"\p{P}",
        "space" => r"\s",
        "upper" => r"\p{Uppercase}",
        "word" => r"\w",
        "xdigit" => r"\da-fA-F",
        "ascii" => r"\x00-\x7F",
        _ if !name.is_empty() && name.chars().all(char::is_alphabetic) => &format!(r"\p{{{name}}}"),
        _ => return None,
    };
    Some((format!("[{negation}{members}]"), rest))
}
