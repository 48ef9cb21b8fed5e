//! Replacing what a pattern matches.

use super::{Dialect, Pattern, single};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::library::text::{rewritten, texts};
use crate::system::interrupt;
use crate::value::{Result, Text, Value};
use std::ops::Range;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "sub(pattern, replacement, x, ignore.case = FALSE, perl = FALSE, fixed = FALSE, \
         useBytes = FALSE)",
        |call| replace(call, false),
    )
    .inert(&["useBytes"])
    .help("Replaces the first match in each string. \\\\1 in the replacement is the first group.")
    .example("sub(\"(\\\\w+) (\\\\w+)\", \"\\\\2, \\\\1\", \"Ada Lovelace\")"),
    Builtin::new(
        "gsub(pattern, replacement, x, ignore.case = FALSE, perl = FALSE, fixed = FALSE, \
         useBytes = FALSE)",
        |call| replace(call, true),
    )
    .inert(&["useBytes"])
    .help("Replaces every match in each string.")
    .example("gsub(\"[$,]\", \"\", \"$1,200\")"),
];

#[derive(Clone, Copy)]
enum Case {
    Kept,
    Upper,
    Lower,
}

/// Literal text, with groups to insert at some of its bytes.
#[derive(Default)]
struct Replacement {
    literal: String,
    insertions: Vec<(usize, usize, Case)>,
}

impl Replacement {
    fn parse(source: &str, dialect: Dialect) -> Self {
        if dialect == Dialect::Fixed {
            return Self { literal: source.into(), ..Self::default() };
        }
        let (mut parsed, mut case) = (Self::default(), Case::Kept);
        let mut characters = source.chars();
        while let Some(character) = characters.next() {
            if character != '\\' {
                parsed.literal.push(character);
                continue;
            }
            match (characters.next(), dialect) {
                (Some(digit @ '1'..='9'), _) => parsed.insertions.push((
                    parsed.literal.len(),
                    digit as usize - '0' as usize,
                    case,
                )),
                (Some('U'), Dialect::Perl) => case = Case::Upper,
                (Some('L'), Dialect::Perl) => case = Case::Lower,
                (Some('E'), Dialect::Perl) => case = Case::Kept,
                (escaped, _) => parsed.literal.extend(escaped),
            }
        }
        parsed
    }

    #[inline]
    fn push(
        &self,
        out: &mut String,
        pattern: &Pattern,
        text: &str,
        found: Range<usize>,
    ) -> Result<()> {
        let mut written = 0;
        if !self.insertions.is_empty() {
            let groups = pattern.groups(text, found)?;
            for &(at, group, case) in &self.insertions {
                out.push_str(&self.literal[written..at]);
                written = at;
                let captured = &text[groups.get(group).cloned().flatten().unwrap_or_default()];
                match case {
                    Case::Kept => out.push_str(captured),
                    Case::Upper => out.extend(captured.chars().flat_map(char::to_uppercase)),
                    Case::Lower => out.extend(captured.chars().flat_map(char::to_lowercase)),
                }
            }
        }
        out.push_str(&self.literal[written..]);
        Ok(())
    }
}

fn replace(call: &mut Call, all: bool) -> Result<Value> {
    let (x, source) = (texts(call, "x")?, single(call, "replacement")?);
    let Some(pattern) = Pattern::of(call)? else { return Ok(vec![Text::NA; x.len()].into()) };
    let Some(source) = source.get() else {
        let lost = |text: &Text| {
            Ok(if pattern.is_match(text.as_str())? { Text::NA } else { text.clone() })
        };
        return Ok(x
            .iter()
            .map(lost)
            .collect::<Result<Value>>()?
            .with_attributes(x.attributes().clone()));
    };
    let dialect = Dialect::of(call)?;
    if dialect == Dialect::Fixed && pattern.is_match("")? {
        bail!("zero-length pattern");
    }
    let replacement = Replacement::parse(source, dialect);
    rewritten(&x, |out, text, _| {
        interrupt::poll()?;
        let mut copied = 0;
        pattern.each_match(text, all, |found| {
            out.push_str(&text[copied..found.start.max(copied)]);
            copied = found.end;
            replacement.push(out, &pattern, text, found)
        })?;
        out.push_str(&text[copied..]);
        Ok(())
    })
}
