//! TeX's tokens, and the expansion of macros.

use std::collections::HashMap;

const MOST_EXPANSIONS: usize = 20_000;
const LONGEST: usize = 1 << 20;

/// What is left of some TeX.
#[derive(Clone, Copy)]
pub struct Tokens<'a>(pub &'a str);

/// A command, or one character. Comments are passed over.
impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        while self.0.starts_with('%') {
            self.0 = self.0.split_once('\n').map_or("", |(_, rest)| rest);
        }
        let mut characters = self.0.chars();
        let length = match (characters.next()?, characters.next()) {
            ('\\', Some(letter)) if letter.is_ascii_alphabetic() => {
                1 + self.0[1..].bytes().take_while(u8::is_ascii_alphabetic).count()
            }
            ('\\', Some(symbol)) => 1 + symbol.len_utf8(),
            (character, _) => character.len_utf8(),
        };
        let token;
        (token, self.0) = self.0.split_at(length);
        Some(token)
    }
}

impl<'a> Tokens<'a> {
    /// Takes `mark` if that comes next.
    pub fn skip_mark(&mut self, mark: char) -> bool {
        let after = self.0.trim_start().strip_prefix(mark);
        self.0 = after.unwrap_or(self.0);
        after.is_some()
    }

    /// What comes before `closing`, braces being balanced.
    fn until(&mut self, closing: &str) -> &'a str {
        let (start, mut depth) = (self.0, 0);
        while let Some(token) = self.next() {
            match token {
                _ if token == closing && depth == 0 => {
                    return &start[..start.len() - self.0.len() - closing.len()];
                }
                "{" => depth += 1,
                "}" => depth -= 1,
                _ => {}
            }
        }
        start
    }

    /// A group without its braces, or one token.
    pub fn argument(&mut self) -> &'a str {
        self.0 = self.0.trim_start();
        self.group().or_else(|| self.next()).unwrap_or_default()
    }

    pub fn group(&mut self) -> Option<&'a str> {
        self.skip_mark('{').then(|| self.until("}"))
    }

    pub fn optional(&mut self) -> Option<&'a str> {
        self.skip_mark('[').then(|| self.until("]"))
    }
}

/// Appends `more`, which must not run into a command at the end of `tex`.
pub fn append(tex: &mut String, more: &str) {
    let stem = || tex.trim_end_matches(|it: char| it.is_ascii_alphabetic());
    if more.starts_with(|it: char| it.is_ascii_alphabetic())
        && stem().len() < tex.len()
        && stem().ends_with('\\')
        && !stem().ends_with("\\\\")
    {
        tex.push(' ');
    }
    tex.push_str(more);
}

#[derive(Clone, Default)]
struct Macro {
    count: usize,
    /// Of the first argument, which is then optional.
    default: Option<String>,
    body: String,
}

#[derive(Default)]
pub struct Macros(HashMap<String, Macro>);

impl Macros {
    pub fn defined_in(tex: &str) -> Self {
        let mut macros = Self::default();
        macros.learn(tex);
        macros
    }

    /// Takes the definitions in `tex`, and nothing else.
    pub fn learn(&mut self, tex: &str) {
        let mut tokens = Tokens(tex);
        while let Some(token) = tokens.next() {
            self.define(token, &mut tokens);
        }
    }

    /// Reads a definition, if `command` begins one.
    fn define(&mut self, command: &str, tokens: &mut Tokens) -> bool {
        let mut defined = Macro::default();
        let name = match command {
            "\\newcommand" | "\\renewcommand" | "\\providecommand" | "\\DeclareRobustCommand" => {
                tokens.skip_mark('*');
                let name = tokens.argument();
                defined.count =
                    tokens.optional().and_then(|it| it.trim().parse().ok()).unwrap_or(0).min(9);
                defined.default = tokens.optional().map(Into::into);
                defined.body = tokens.argument().into();
                name
            }
            "\\def" | "\\gdef" => {
                let name = tokens.argument();
                let (parameters, rest) = tokens.0.split_at(tokens.0.find('{').unwrap_or(0));
                tokens.0 = rest;
                defined.count = parameters.matches('#').count().min(9);
                defined.body = tokens.argument().into();
                name
            }
            "\\DeclareMathOperator" => {
                let operator =
                    if tokens.skip_mark('*') { "operatornamewithlimits" } else { "operatorname" };
                let name = tokens.argument();
                defined.body = format!("\\{operator}{{{}}}", tokens.argument());
                name
            }
            "\\let" => {
                let name = tokens.argument();
                tokens.skip_mark('=');
                let original = tokens.argument();
                defined.body = format!("\\noexpand{original}");
                defined = self.0.get(original).cloned().unwrap_or(defined);
                name
            }
            _ => return false,
        };
        if command != "\\providecommand" || !self.0.contains_key(name.trim()) {
            self.0.insert(name.trim().into(), defined);
        }
        true
    }

    /// `tex` with no definitions and no macros left, be they the author's or in `standard`.
    pub fn expand(&mut self, tex: &str, standard: &Self) -> Result<String, &'static str> {
        let (mut input, mut output) = (tex.to_string(), String::new());
        for _ in 0..MOST_EXPANSIONS {
            let mut tokens = Tokens(&input);
            let replacement = loop {
                let Some(token) = tokens.next() else { return Ok(output) };
                if token == "\\noexpand" {
                    output += tokens.next().unwrap_or_default();
                } else if let Some(found) = self.0.get(token).or(standard.0.get(token)) {
                    break found.applied(&mut tokens);
                } else if !self.define(token, &mut tokens) {
                    append(&mut output, token);
                }
            };
            let mut next = replacement;
            append(&mut next, tokens.0);
            input = next;
            if input.len() + output.len() > LONGEST {
                break;
            }
        }
        Err("its macros never end")
    }
}

impl Macro {
    fn applied(&self, tokens: &mut Tokens) -> String {
        let mut arguments = Vec::new();
        if self.count > 0 && tokens.0.starts_with("*{") {
            tokens.skip_mark('*');
        }
        if let Some(default) = &self.default {
            arguments.push(tokens.optional().unwrap_or(default));
        }
        while arguments.len() < self.count {
            arguments.push(tokens.argument());
        }
        let (mut text, mut body) = (String::new(), Tokens(&self.body));
        while let Some(token) = body.next().filter(|_| text.len() <= LONGEST) {
            let position = body
                .0
                .get(..1)
                .filter(|_| token == "#")
                .and_then(|digit| digit.parse::<usize>().ok());
            match position.and_then(|number| arguments.get(number.wrapping_sub(1))) {
                Some(argument) => {
                    append(&mut text, argument);
                    body.next();
                }
                None => append(&mut text, token),
            }
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::Macros;

    #[test]
    fn macros_expand_as_in_tex() {
        for (tex, expanded) in [
            (r"\def\y{y}\hat\y", Ok(r"\hat y")),
            (r"\newcommand{\f}[2][n]{#2_#1}\f{a}\f[i]\beta", Ok(r"a_n\beta_i")),
            (r"\let\old\bar\renewcommand\bar[1]{\old{#1}}\bar x", Ok(r"\bar{x}")),
            (r"\def\a{\a\a}\a", Err("its macros never end")),
        ] {
            assert_eq!(
                Macros::default().expand(tex, &Macros::default()),
                expanded.map(String::from)
            );
        }
    }
}
