//! Data written so that the Markdown around it leaves it as text.

/// A cell of a table. Only a formula between `$` signs keeps its meaning.
pub fn cell(text: &str) -> String {
    outside_formulas(text, |character, _| character.is_ascii_punctuation())
}

/// A value in a sentence. It may stand inside a formula, so what is harmless stays as it is.
pub fn phrase(text: &str) -> String {
    outside_formulas(text, |character, after| match character {
        '<' | '&' => after.starts_with(|next: char| next.is_alphabetic() || "/!#?".contains(next)),
        _ => "\\`*_[]|$#~^@".contains(character),
    })
}

fn outside_formulas(text: &str, is_markup: fn(char, &str) -> bool) -> String {
    let mut literal = String::new();
    let mut rest = text;
    let mut is_in_word = false;
    while let Some(character) = rest.chars().next() {
        // `data$x` opens no formula.
        if let Some(formula) = leading_formula(rest).filter(|_| !is_in_word) {
            literal += formula;
            rest = &rest[formula.len()..];
            continue;
        }
        rest = &rest[character.len_utf8()..];
        match character {
            '\n' => literal.push(' '),
            _ if is_markup(character, rest) => literal += &format!("&#{};", character as u32),
            _ => literal.push(character),
        }
        is_in_word = character.is_alphanumeric();
    }
    literal
}

/// The formula that `text` begins with, by Pandoc's rule, which passes over "$5 to $6".
fn leading_formula(text: &str) -> Option<&str> {
    let (inside, after) = text.strip_prefix('$')?.split_once('$')?;
    let is_tight = !inside.is_empty() && inside.trim() == inside && !inside.ends_with('\\');
    let is_price = after.starts_with(|next: char| next.is_ascii_digit());
    (is_tight && !is_price && !inside.contains('\n')).then(|| &text[..inside.len() + 2])
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_formulas_keep_their_meaning() {
        assert_eq!(super::cell("$a_1$ *b*"), "$a_1$ &#42;b&#42;");
        assert_eq!(super::cell("d$x:d$y"), "d&#36;x&#58;d&#36;y");
        assert_eq!(super::phrase("< 0.01 <b>"), "< 0.01 &#60;b>");
    }
}
