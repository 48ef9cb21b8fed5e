//! Parsing a help page into the tagged lists in which R stores one (Murdoch, "Parsing Rd files").

use crate::value::Value;

/// Deeper braces are taken as text.
const DEEPEST: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Prose,
    Code,
    Verbatim,
    /// As in an equation, where not even `%` is special.
    Raw,
}

impl Mode {
    fn tag(self) -> &'static str {
        match self {
            Self::Prose => "TEXT",
            Self::Code => "RCODE",
            Self::Verbatim | Self::Raw => "VERB",
        }
    }

    /// That of a macro's argument at `position`.
    fn within(name: &str, position: usize) -> Self {
        match name {
            "examples" | "usage" | "code" | "dontshow" | "donttest" | "dontdiff" | "testonly"
            | "Sexpr" => Self::Code,
            "alias" | "name" | "dontrun" | "preformatted" | "verb" | "url" | "out" | "samp"
            | "figure" | "newcommand" | "renewcommand" => Self::Verbatim,
            "href" if position == 0 => Self::Verbatim,
            "eqn" | "deqn" => Self::Raw,
            _ => Self::Prose,
        }
    }
}

pub fn parse_page(text: &str) -> Value {
    let mut parser = Parser { rest: text, depth: 0 };
    let mut parts = Vec::new();
    while !parser.rest.is_empty() {
        parts.extend(parser.group(Mode::Prose));
    }
    Value::list(parts).with_class(&["Rd"])
}

/// The plain text of each of a page's sections with this tag.
pub fn sections(page: &Value, tag: &str) -> Vec<String> {
    let parts = page.elements::<Value>().unwrap_or_default().iter();
    let words = |part| plain(part).split_whitespace().collect::<Vec<_>>().join(" ");
    parts.filter(|part| tag_of(part) == tag).map(words).collect()
}

pub fn tag_of(part: &Value) -> &str {
    part.attributes().get("Rd_tag".into()).and_then(Value::as_str).unwrap_or_default()
}

fn plain(part: &Value) -> String {
    match part.elements::<Value>() {
        Some(parts) => parts.iter().map(plain).collect(),
        None => part.as_str().unwrap_or_default().into(),
    }
}

fn tagged(part: impl Into<Value>, tag: &str) -> Value {
    part.into().with_attribute("Rd_tag", tag)
}

/// Where R's own reading of some code stands, since braces in a string do not count.
#[derive(Default)]
struct Quoting {
    quote: Option<char>,
    is_escaped: bool,
    is_comment: bool,
}

impl Quoting {
    fn see(&mut self, character: char) {
        match (self.quote, character) {
            _ if self.is_escaped => self.is_escaped = false,
            (Some(_), '\\') => self.is_escaped = true,
            (Some(quote), _) if quote == character => self.quote = None,
            (None, '\n') => self.is_comment = false,
            (None, '#') => self.is_comment = true,
            (None, '"' | '\'' | '`') if !self.is_comment => self.quote = Some(character),
            _ => {}
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    /// The parts up to the brace that closes the group, which is passed over.
    fn group(&mut self, mode: Mode) -> Vec<Value> {
        let mut parts = Vec::new();
        let mut text = String::new();
        let mut quoting = Quoting::default();
        let mut open_braces = 0;
        self.depth += 1;
        while let Some(mut character) = self.next() {
            let is_quoted = quoting.quote.is_some();
            let may_nest = self.depth < DEEPEST;
            let mut inner = None;
            match character {
                '%' if mode != Mode::Raw => {
                    self.rest = self.rest.trim_start_matches(|next| next != '\n');
                    continue;
                }
                '\\' if self.rest.starts_with(['\\', '%'])
                    || self.rest.starts_with(['{', '}']) && !is_quoted =>
                {
                    text.extend((mode == Mode::Raw).then_some('\\'));
                    character = self.next().unwrap_or(character);
                }
                '\\' if matches!(mode, Mode::Prose | Mode::Code) && !is_quoted && may_nest => {
                    inner = self.markup();
                }
                '{' if mode == Mode::Prose && may_nest => {
                    inner = Some(tagged(self.group(mode), "LIST"));
                }
                '{' if !is_quoted => open_braces += 1,
                '}' if !is_quoted && open_braces == 0 => break,
                '}' if !is_quoted => open_braces -= 1,
                _ => {}
            }
            if inner.is_none() {
                text.push(character);
                if mode == Mode::Code {
                    quoting.see(character);
                }
            }
            if (inner.is_some() || character == '\n') && !text.is_empty() {
                parts.push(tagged(std::mem::take(&mut text), mode.tag()));
            }
            parts.extend(inner);
        }
        self.depth -= 1;
        parts.extend((!text.is_empty()).then(|| tagged(text, mode.tag())));
        parts
    }

    /// The macro that follows a backslash, with its arguments.
    fn markup(&mut self) -> Option<Value> {
        let after = self.rest.trim_start_matches(|next: char| next.is_ascii_alphanumeric());
        let name = Some(&self.rest[..self.rest.len() - after.len()]).filter(|it| !it.is_empty())?;
        self.rest = after;
        if matches!(name, "link" | "Sexpr" | "linkS4class") && after.starts_with('[') {
            self.rest = after.split_once(']').map_or(after, |(_option, rest)| rest);
        }
        let most = match name {
            "R" | "dots" | "ldots" | "cr" | "tab" => 0,
            "code" | "link" | "emph" | "bold" | "strong" | "dontrun" | "donttest" | "dontshow" => 1,
            "method" | "S3method" | "S4method" | "item" | "eqn" | "deqn" => 2,
            _ => 3,
        };
        let mut arguments = Vec::new();
        while arguments.len() < most
            && let Some(rest) = self.opening(name, arguments.len())
        {
            self.rest = rest;
            arguments.push(Value::from(self.group(Mode::within(name, arguments.len()))));
        }
        let contents = match &arguments[..] {
            [only] if !matches!(name, "eqn" | "deqn") => only.clone(),
            _ => arguments.into(),
        };
        Some(tagged(contents, &format!("\\{name}")))
    }

    /// What follows the brace that opens a macro's next argument, if it has one.
    fn opening(&self, name: &str, position: usize) -> Option<&'a str> {
        let is_required =
            position == 1 && matches!(name, "item" | "section" | "subsection" | "tabular");
        if is_required { self.rest.trim_start() } else { self.rest }.strip_prefix('{')
    }
}
