//! The class of glue's results, and the helpers that shape them.

use super::template::trimmed;
use crate::args;
use crate::eval::{Builtin, Call};
use crate::library::text::{rewritten, texts};
use crate::print::text::{escaped, trimmed_to, width};
use crate::value::{Element, Result, Text, Value, Vector};

const CLASSES: &[&str] = &["glue", "character"];

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("as_glue(x, ...)", |call| texts(call, "x").map(as_glue))
        .help("Strings that print as they are, one to a line.")
        .example("as_glue(c(\"a\", \"b\"))"),
    Builtin::new("glue_collapse(x, sep = \"\", width = Inf, last = \"\")", collapse)
        .inert(&["sep", "width", "last"])
        .help("Joins strings into one, with its own separator before the last.")
        .example("glue_collapse(1:4, \", \", last = \" and \")"),
    Builtin::new("trim(x)", |call| each(call, trimmed))
        .help("Takes away a text's common indentation and its blank first and last lines.")
        .example("trim(\"\\n  a\\n    b\\n\")"),
    Builtin::new("single_quote(x)", |call| each(call, |text| escaped(text, Some('\''))))
        .help("Each string in single quotes.")
        .example("single_quote(1:3)"),
    Builtin::new("double_quote(x)", |call| each(call, |text| escaped(text, Some('"'))))
        .help("Each string in double quotes.")
        .example("double_quote(1:3)"),
    Builtin::new("backtick(x)", |call| each(call, |text| escaped(text, Some('`'))))
        .help("Each string in backticks.")
        .example("backtick(1:3)"),
    Builtin::new("print.glue(x, ..., sep = \"\\n\")", print).invisible(),
    Builtin::new("as.character.glue(x, ...)", |call| Ok(call.value("x")?.unclassed())),
    Builtin::new("[.glue(x, ...)", subset),
    Builtin::new("[[.glue(x, ...)", subset),
    Builtin::new("+.glue(e1, e2)", |call| {
        let parts = args![call.value("e1")?, call.value("e2")?];
        Ok(call.invoke("paste0", parts)?.with_class(CLASSES))
    }),
];

pub fn as_glue(strings: Vector<Text>) -> Value {
    Value::from(strings).with_class(CLASSES)
}

fn each(call: &mut Call, change: fn(&str) -> String) -> Result<Value> {
    let changed = rewritten(&texts(call, "x")?, |out, text, _| {
        out.push_str(&change(text));
        Ok(())
    });
    Ok(changed?.unclassed())
}

fn subset(call: &mut Call) -> Result<Value> {
    Ok(call.next_method()?.with_class(CLASSES))
}

fn print(call: &mut Call) -> Result<Value> {
    let (x, separator): (_, String) = (texts(call, "x")?, call.arg("sep")?);
    if !x.is_empty() {
        let ending = if separator.contains('\n') { "\n" } else { "" };
        call.write(&(Vec::from_iter(x.iter().map(Text::as_str)).join(&separator) + ending))?;
    }
    Ok(x.into())
}

fn collapse(call: &mut Call) -> Result<Value> {
    let x = texts(call, "x")?;
    if x.iter().any(Text::is_na) {
        return Ok(as_glue(vec![Text::NA].into()));
    }
    let (separator, last): (String, String) = (call.arg("sep")?, call.arg("last")?);
    let joined = match Vec::from_iter(x.iter().map(Text::as_str)).as_slice() {
        [before @ .., end] if !before.is_empty() && !last.is_empty() => {
            before.join(&separator) + &last + end
        }
        all => all.join(&separator),
    };
    let most = call.arg::<f64>("width")? as usize;
    let shown = if width(&joined) > most {
        format!("{}...", trimmed_to(&joined, most.saturating_sub(3)))
    } else {
        joined
    };
    Ok(as_glue(vec![shown.into()].into()))
}
