//! Splitting code into tokens while it is half typed, when the grammar would refuse it.

use crate::syntax::is_name_character;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Name,
    Number,
    /// A string or a name in backticks.
    Quoted {
        closed: bool,
    },
    Comment,
    Open,
    Close,
    Blank,
    Other,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

/// Every byte of `code` is in exactly one token.
pub fn tokens(code: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some((kind, length)) = first_token(&code[start..]) {
        tokens.push(Token { kind, text: &code[start..start + length], start });
        start += length;
    }
    tokens
}

/// The position of the bracket that is still open at the end of `tokens`.
pub fn innermost_open(tokens: &[Token]) -> Option<usize> {
    unbalanced(tokens.iter().rev(), Kind::Open).map(|back| tokens.len() - 1 - back)
}

/// The position of the bracket that pairs with the one at `position`.
pub fn partner(tokens: &[Token], position: usize) -> Option<usize> {
    let found = match tokens[position].kind {
        Kind::Open => position + 1 + unbalanced(tokens[position + 1..].iter(), Kind::Close)?,
        Kind::Close => innermost_open(&tokens[..position])?,
        _ => return None,
    };
    let pair = (tokens[position.min(found)].text, tokens[position.max(found)].text);
    matches!(pair, ("(", ")") | ("[", "]") | ("{", "}")).then_some(found)
}

/// How far along the first bracket of the `wanted` kind is that no other balances.
fn unbalanced<'a>(mut tokens: impl Iterator<Item = &'a Token<'a>>, wanted: Kind) -> Option<usize> {
    let mut depth = 0;
    tokens.position(|token| {
        if matches!(token.kind, Kind::Open | Kind::Close) {
            depth += if token.kind == wanted { -1 } else { 1 };
        }
        depth < 0
    })
}

fn first_token(code: &str) -> Option<(Kind, usize)> {
    let run = |belongs: fn(char) -> bool| code.find(|c| !belongs(c)).unwrap_or(code.len());

    let is_number =
        code.strip_prefix('.').unwrap_or(code).starts_with(|c: char| c.is_ascii_digit());
    Some(match code.chars().next()? {
        '#' => (Kind::Comment, run(|c| c != '\n')),
        quote @ ('"' | '\'' | '`') => quoted(code, quote),
        '(' | '[' | '{' => (Kind::Open, 1),
        ')' | ']' | '}' => (Kind::Close, 1),
        _ if is_number => (Kind::Number, run(is_name_character)),
        first if is_name_character(first) => (Kind::Name, run(is_name_character)),
        first if first.is_whitespace() => (Kind::Blank, run(char::is_whitespace)),
        first => (Kind::Other, first.len_utf8()),
    })
}

fn quoted(code: &str, quote: char) -> (Kind, usize) {
    let mut escaped = false;
    let end = code.char_indices().skip(1).find(|&(_, character)| {
        let closes = character == quote && !escaped;
        escaped = character == '\\' && !escaped;
        closes
    });
    (Kind::Quoted { closed: end.is_some() }, end.map_or(code.len(), |(at, _)| at + 1))
}
