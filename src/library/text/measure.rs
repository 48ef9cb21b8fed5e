//! How long strings are.

use super::{rewritten, texts};
use crate::eval::{Builtin, Call};
use crate::print::elements::cycled;
use crate::print::text::{trimmed_to, width};
use crate::value::{Element, Factor, Logical, NA_INTEGER, Result, Text, Value, Vector};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("nchar(x, type = \"chars\", allowNA = FALSE, keepNA = NA)", nchar)
        .dispatching()
        .inert(&["allowNA"])
        .help("The number of characters in each string.")
        .example("nchar(c(\"slope\", \"\"))"),
    Builtin::new("nzchar(x, keepNA = FALSE)", nzchar)
        .help("Which strings are not empty.")
        .example("nzchar(c(\"slope\", \"\"))"),
    Builtin::new("strtrim(x, width)", strtrim)
        .help("Cuts strings to at most a given width.")
        .example("strtrim(\"regression\", 3)"),
];

fn measured(call: &mut Call) -> Result<Vector<Text>> {
    let x = match call.value("x")? {
        Value::Texts(texts) if texts.attributes().is_empty() => return Ok(texts),
        other => other,
    };
    if Factor::is(&x) {
        return Err(error!("'{}()' requires a character vector", call.name())
            .hint("x is a factor; as.character(x) gives its labels"));
    }
    Ok(call.as_texts(&x.clone().unclassed())?.with_attributes(x.attributes().shape()))
}

fn nchar(call: &mut Call) -> Result<Value> {
    let x = measured(call)?;
    let unit = call.choice_among("type", &["chars", "bytes", "width"])?;
    let keeps_na = call.arg::<Logical>("keepNA")?.get().unwrap_or(unit != "width");
    let measure: fn(&str) -> usize = match unit {
        "chars" => |text| text.chars().count(),
        "bytes" => str::len,
        _ => width,
    };
    let size = |text: &Text| {
        if keeps_na && text.is_na() { NA_INTEGER } else { measure(text.as_str()) as i32 }
    };
    Ok(match &x[..] {
        [only] if x.attributes().is_empty() => size(only).into(),
        all => all.iter().map(size).collect::<Value>().with_attributes(x.attributes().clone()),
    })
}

fn nzchar(call: &mut Call) -> Result<Value> {
    let (x, keeps_na) = (measured(call)?, call.arg::<Logical>("keepNA")?.is_true());
    let filled =
        |text: &Text| Logical::from((!(keeps_na && text.is_na())).then(|| !text.is_empty()));
    Ok(x.iter().map(filled).collect::<Value>().with_attributes(x.attributes().clone()))
}

fn strtrim(call: &mut Call) -> Result<Value> {
    let (x, widths) = (texts(call, "x")?, call.arg::<Vector<i32>>("width")?);
    if !x.is_empty() && (widths.is_empty() || widths.iter().any(|&width| width < 0)) {
        bail!("invalid 'width' argument");
    }
    rewritten(&x, |out, text, i| {
        out.push_str(trimmed_to(text, *cycled(&widths, i) as usize));
        Ok(())
    })
}
