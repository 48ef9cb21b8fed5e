//! Which strings match a pattern.

use super::Pattern;
use crate::eval::{Builtin, Call};
use crate::library::text::{rewritten, texts};
use crate::system::interrupt;
use crate::value::subscript::Positions;
use crate::value::{Element, Logical, NA_INTEGER, Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "grepl(pattern, x, ignore.case = FALSE, perl = FALSE, fixed = FALSE, useBytes = FALSE)",
        grepl,
    )
    .inert(&["useBytes"])
    .help("Whether each string contains a match of a regular expression.")
    .example("grepl(\"^x[0-9]\", c(\"x1\", \"y\"))"),
    Builtin::new(
        "grep(pattern, x, ignore.case = FALSE, perl = FALSE, value = FALSE, fixed = FALSE, \
         useBytes = FALSE, invert = FALSE)",
        grep,
    )
    .inert(&["useBytes", "invert"])
    .help("The positions of the strings that match, or with value = TRUE the strings.")
    .example("grep(\"^x\", c(\"x1\", \"y\"), value = TRUE)"),
    Builtin::new(
        "grepv(pattern, x, ignore.case = FALSE, perl = FALSE, value = TRUE, fixed = FALSE, \
         useBytes = FALSE, invert = FALSE)",
        grep,
    )
    .inert(&["useBytes", "invert"])
    .help("The strings that match a regular expression.")
    .example("grepv(\"^x\", c(\"x1\", \"y\"))"),
    Builtin::new("glob2rx(pattern, trim.head = FALSE, trim.tail = TRUE)", glob2rx)
        .help("The regular expression for a pattern with the wildcards * and ?.")
        .example("glob2rx(\"*.csv\")"),
];

/// For each string, whether it matches. NA does not.
fn matching(pattern: &Pattern, x: &[Text]) -> Result<Vec<Logical>> {
    let mut found = Vec::with_capacity(x.len());
    for text in x {
        interrupt::poll()?;
        found.push(text.get().map_or(Ok(false), |text| pattern.is_match(text))?.into());
    }
    Ok(found)
}

fn grepl(call: &mut Call) -> Result<Value> {
    let x = texts(call, "x")?;
    Ok(match Pattern::of(call)? {
        Some(pattern) => matching(&pattern, &x)?,
        None => vec![Logical::Na; x.len()],
    }
    .into())
}

fn grep(call: &mut Call) -> Result<Value> {
    let (x, wants_strings): (_, bool) = (texts(call, "x")?, call.arg("value")?);
    let Some(pattern) = Pattern::of(call)? else {
        return Ok(if wants_strings {
            vec![Text::na(); x.len()].into()
        } else {
            vec![NA_INTEGER; x.len()].into()
        });
    };
    let (found, invert) = (matching(&pattern, &x)?, call.arg::<bool>("invert")?);
    let chosen = (0..x.len()).filter(|&i| found[i].is_true() != invert);
    if !wants_strings {
        return Ok(chosen.map(|i| i as i32 + 1).collect());
    }
    Ok(Value::from(x).select(&Positions::from(chosen.collect::<Vec<_>>())))
}

fn glob2rx(call: &mut Call) -> Result<Value> {
    let (trims_head, trims_tail): (bool, bool) = (call.arg("trim.head")?, call.arg("trim.tail")?);
    rewritten(&texts(call, "pattern")?.bare(), |out, glob, _| {
        let tailless = glob.strip_suffix('*').filter(|_| trims_tail);
        let glob = tailless.unwrap_or(glob);
        let headless = glob.strip_prefix('*').filter(|_| trims_head);
        out.extend(headless.is_none().then_some('^'));
        for character in headless.unwrap_or(glob).chars() {
            match character {
                '*' => out.push_str(".*"),
                '?' => out.push('.'),
                '.' | '(' | '[' | '{' => out.extend(['\\', character]),
                _ => out.push(character),
            }
        }
        out.extend(tailless.is_none().then_some('$'));
        Ok(())
    })
}
