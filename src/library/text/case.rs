//! Replacing characters one for one.

use super::{rewritten, texts};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::value::{Result, Value};
use rustc_hash::FxHashMap;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("toupper(x)", |call| recase(call, true))
        .help("Strings in capital letters.")
        .example("toupper(\"anova\")"),
    Builtin::new("tolower(x)", |call| recase(call, false))
        .help("Strings in small letters.")
        .example("tolower(\"ANOVA\")"),
    Builtin::new("casefold(x, upper = FALSE)", |call| {
        call.arg("upper").and_then(|upper| recase(call, upper))
    })
    .help("tolower, or with upper = TRUE, toupper.")
    .example("casefold(\"ANOVA\")"),
    Builtin::new("chartr(old, new, x)", chartr)
        .help("Replaces each character of old by the one at its place in new.")
        .example("chartr(\"a-c\", \"A-C\", \"abacus\")"),
];

fn recase(call: &mut Call, upper: bool) -> Result<Value> {
    // A letter whose other case is several letters, such as ß, stays.
    fn single(mut letters: impl ExactSizeIterator<Item = char>) -> Option<char> {
        letters.next().filter(|_| letters.len() == 0)
    }
    rewritten(&texts(call, "x")?, |out, text, _| {
        if text.is_ascii() {
            out.push_str(text);
            if upper { out.make_ascii_uppercase() } else { out.make_ascii_lowercase() }
        } else {
            out.extend(text.chars().map(|c| {
                if upper { single(c.to_uppercase()) } else { single(c.to_lowercase()) }.unwrap_or(c)
            }));
        }
        Ok(())
    })
}

/// The characters of a specification such as "a-cx".
fn listed(specification: &str) -> Result<Vec<char>> {
    let written: Vec<char> = specification.chars().collect();
    let (mut rest, mut all) = (&written[..], Vec::new());
    loop {
        rest = match *rest {
            [] => return Ok(all),
            [first, '-', last, ..] if first > last => {
                bail!("decreasing range specification ('{first}-{last}')")
            }
            [first, '-', last, ref rest @ ..] => {
                all.extend(first..=last);
                rest
            }
            [only, ref rest @ ..] => {
                all.push(only);
                rest
            }
        }
    }
}

fn chartr(call: &mut Call) -> Result<Value> {
    let (old, new) = (listed(&call.arg::<String>("old")?)?, listed(&call.arg::<String>("new")?)?);
    if old.len() > new.len() {
        bail!("'old' is longer than 'new'");
    }
    let table: FxHashMap<char, char> = old.into_iter().zip(new).collect();
    rewritten(&texts(call, "x")?, |out, text, _| {
        out.extend(text.chars().map(|c| table.get(&c).copied().unwrap_or(c)));
        Ok(())
    })
}
