//! POSIX and Perl patterns, rewritten in the syntax of the engine.

/// What a pattern is missing, or has too much of.
type Reason = &'static str;

const SPECIAL: &str = "\\.^$|?*+()[]{}";

pub struct Translation {
    pub pattern: String,
    /// There are alternatives, and the longest that matches must win.
    pub wants_longest: bool,
}

/// The one string that `source` matches, if it uses no operator.
pub fn as_literal(source: &str) -> Option<String> {
    let mut characters = source.chars();
    let mut literal = String::new();
    while let Some(character) = characters.next() {
        literal.push(match character {
            '\\' => characters.next().filter(|&escaped| SPECIAL.contains(escaped))?,
            _ if SPECIAL.contains(character) => return None,
            _ => character,
        });
    }
    Some(literal)
}

pub fn translate(source: &str, perl: bool) -> Result<Translation, Reason> {
    // In POSIX a dot matches a newline too.
    let mut translator =
        Translator { rest: source, out: if perl { "" } else { "(?s)" }.into(), perl };
    let mut depth = 0;
    let mut has_alternatives = false;
    let mut is_lazy = false;
    let mut previous = '(';
    while let Some(character) = translator.next() {
        match character {
            '\\' => translator.escape()?,
            '[' => translator.bracket()?,
            '(' if !perl
                && ["?=", "?!", "?<"].iter().any(|start| translator.rest.starts_with(start)) =>
            {
                return Err("Invalid regexp");
            }
            ')' if depth == 0 && !perl => translator.push_literal(character),
            '{' if !perl && !translator.rest.contains('}') => return Err("Missing '}'"),
            // Repeating nothing changes nothing.
            '?' if !perl && translator.rest.len() + 1 == source.len() => {}
            '*' | '+' if !perl && matches!(previous, '(' | '|' | '^') => {}
            _ => {
                depth += i32::from(character == '(') - i32::from(character == ')');
                has_alternatives |= character == '|';
                is_lazy |= character == '?' && matches!(previous, '*' | '+' | '?' | '}');
                translator.out.push(character);
            }
        }
        previous = character;
    }
    if depth > 0 {
        return Err("Missing ')'");
    }
    Ok(Translation {
        pattern: translator.out,
        wants_longest: !perl && has_alternatives && !is_lazy,
    })
}

struct Translator<'a> {
    rest: &'a str,
    out: String,
    perl: bool,
}

impl Translator<'_> {
    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    fn push_literal(&mut self, character: char) {
        if SPECIAL.contains(character) || "-&~#".contains(character) {
            self.out.push('\\');
        }
        self.out.push(character);
    }

    /// What follows a backslash.
    fn escape(&mut self) -> Result<(), Reason> {
        match (self.next().ok_or("Trailing backslash")?, self.perl) {
            ('d', _) => self.out.push_str("[0-9]"),
            ('D', _) => self.out.push_str("[^0-9]"),
            ('w', true) => self.out.push_str("[0-9A-Za-z_]"),
            ('W', true) => self.out.push_str("[^0-9A-Za-z_]"),
            ('h', true) => self.out.push_str(r"[\t\p{Zs}]"),
            ('v', true) => self.out.push_str(r"[\n-\r\x{85}\x{2028}\x{2029}]"),
            ('Q', _) => {
                let quoted;
                (quoted, self.rest) = self.rest.split_once("\\E").unwrap_or((self.rest, ""));
                quoted.chars().for_each(|character| self.push_literal(character));
            }
            (letter, true) if letter.is_ascii_alphanumeric() => self.out.extend(['\\', letter]),
            (letter, false) if "wWsSbB<>aefnrtx123456789".contains(letter) => {
                self.out.extend(['\\', letter])
            }
            (other, _) => self.push_literal(other),
        }
        Ok(())
    }

    /// What follows an opening bracket. In POSIX a backslash there is only a backslash.
    fn bracket(&mut self) -> Result<(), Reason> {
        self.out.push('[');
        if self.rest.starts_with('^') {
            self.out.extend(self.rest.chars().next());
            self.next();
        }
        let start = self.out.len();
        // Whether the last item was one character, which can start a range.
        let mut after_single = false;
        loop {
            let character = self.next().ok_or("Missing ']'")?;
            let class = self.rest.strip_prefix(':').and_then(|rest| rest.split_once(":]"));
            let in_range = self.out.ends_with('-') && !self.out.ends_with("\\-");
            let mut is_single = false;
            match (character, class) {
                (']', _) if self.out.len() > start => break,
                ('[', Some((name, rest))) => {
                    self.rest = rest;
                    self.push_class(name)?;
                }
                ('-', _) if after_single && !self.rest.starts_with(']') => self.out.push('-'),
                ('\\', _) if self.perl => {
                    is_single = !self.rest.starts_with(['d', 'D', 'w', 'W', 's', 'S', 'h', 'v']);
                    self.escape()?;
                }
                _ => {
                    is_single = true;
                    self.push_literal(character);
                }
            }
            after_single = is_single && !in_range;
        }
        self.out.push(']');
        Ok(())
    }

    fn push_class(&mut self, name: &str) -> Result<(), Reason> {
        let unicode = match name {
            "alpha" => r"\p{Alphabetic}",
            "alnum" => r"\p{Alphabetic}0-9",
            "upper" => r"\p{Uppercase}",
            "lower" => r"\p{Lowercase}",
            "punct" => r"\p{P}\p{S}",
            "space" => r"\s",
            "print" => r"\P{Cc}",
            "graph" => r"[^\s\p{Cc}]",
            "cntrl" => r"\p{Cc}",
            "digit" | "xdigit" | "blank" | "ascii" | "word" => "",
            _ => return Err("Unknown character class name"),
        };
        // Perl's classes hold only ASCII, as the engine's do.
        if self.perl || unicode.is_empty() {
            self.out.extend(["[:", name, ":]"]);
        } else {
            self.out.push_str(unicode);
        }
        Ok(())
    }
}
