//! Joining strings.

use crate::bail;
use crate::eval::{Builtin, Call, FromValue};
use crate::print::elements::{cycled, push_element};
use crate::print::text::{trimmed_to, width};
use crate::system::interrupt;
use crate::system::memory::room_for;
use crate::value::{Data, Kind, Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("paste(..., sep = \" \", collapse = NULL, recycle0 = FALSE)", paste)
        .watching_dots()
        .help("Joins vectors as text, element by element. collapse joins the results into one.")
        .example("paste(\"x\", 1:3, collapse = \" + \")"),
    Builtin::new("paste0(..., collapse = NULL, recycle0 = FALSE)", |call| join(call, ""))
        .watching_dots()
        .help("paste, with nothing between the parts.")
        .example("paste0(\"x\", 1:3)"),
    Builtin::new("file.path(..., fsep = \"/\")", file_path)
        .help("Joins folders and a file name into a path.")
        .example("file.path(\"data\", \"heights.csv\")"),
    Builtin::generic("toString(x, ...)")
        .help("One string that lists the elements, with commas between them.")
        .example("toString(1:5)"),
    Builtin::new("toString.default(x, width = NULL, collapse = \", \", ...)", to_string),
];

/// A value whose elements [`push_element`] spells as `as.character` would. Plain numbers stay
/// numbers, so that no string is made for each.
pub(super) fn spellable(call: &mut Call, value: Value) -> Result<Value> {
    if value.kind() <= Kind::Text && !value.is_object() {
        return Ok(value);
    }
    Ok(call.as_texts(&value)?.into())
}

fn paste(call: &mut Call) -> Result<Value> {
    match String::from_value(&call.value("sep")?) {
        Some(separator) => join(call, &separator),
        None => bail!("invalid separator"),
    }
}

fn join(call: &mut Call, separator: &str) -> Result<Value> {
    let collapse: Option<String> = call.optional("collapse")?;
    let mut parts = parts(call)?;
    if call.arg("recycle0")? && parts.iter().any(Value::is_empty) {
        parts.clear();
    }
    joined(&parts, separator, collapse.as_deref())
}

fn parts(call: &mut Call) -> Result<Vec<Value>> {
    call.dots()?.into_iter().map(|arg| spellable(call, arg.value)).collect()
}

fn joined(parts: &[Value], separator: &str, collapse: Option<&str>) -> Result<Value> {
    let rows = parts.iter().map(Value::len).max().unwrap_or(0);
    let count = if collapse.is_some() { 1 } else { rows };
    // Even the shortest string takes a block of 32 bytes besides its place in the vector.
    room_for::<(Text, [u8; 32])>(count)?;
    let mut results = Vec::<Text>::with_capacity(count);
    let mut out = String::with_capacity(64);
    for row in 0..rows {
        interrupt::poll()?;
        for (i, part) in parts.iter().enumerate() {
            out.push_str(if i > 0 { separator } else { "" });
            if let Data::Text(texts @ [_, ..]) = part.data() {
                make_room(&mut out, cycled(texts, row).as_str().len())?;
            }
            push_element(&mut out, part.data(), row, 15);
        }
        match collapse {
            Some(between) if row + 1 < rows => out.push_str(between),
            Some(_) => {}
            None => {
                results.push(out.as_str().into());
                out.clear();
            }
        }
    }
    results.extend(collapse.map(|_| out.into()));
    Ok(results.into())
}

/// Grows `out` ahead of a string of `length` bytes, if memory allows.
#[inline]
fn make_room(out: &mut String, length: usize) -> Result<()> {
    if length > out.capacity() - out.len() {
        out.reserve_exact(
            crate::print::text::checked_width((out.len() + length).max(2 * out.capacity()))?
                - out.len(),
        );
    }
    Ok(())
}

fn file_path(call: &mut Call) -> Result<Value> {
    let (parts, separator) = (parts(call)?, call.arg::<String>("fsep")?);
    joined(if parts.iter().any(Value::is_empty) { &[] } else { &parts }, &separator, None)
}

fn to_string(call: &mut Call) -> Result<Value> {
    const ELLIPSIS: &str = "....";
    let (x, between) = (call.value("x")?, call.arg::<String>("collapse")?);
    let whole = joined(&[spellable(call, x)?], "", Some(&between))?;
    match (call.optional::<usize>("width")?, whole.as_str()) {
        (Some(most @ 1..), Some(text)) if width(text) > most => {
            let kept = trimmed_to(text, most.max(6) - ELLIPSIS.len());
            Ok(format!("{kept}{ELLIPSIS}").into())
        }
        _ => Ok(whole),
    }
}
