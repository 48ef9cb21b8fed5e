//! The hooks that write each part of a chunk as Markdown. Notes may wrap or replace them.

use super::documents::is_on_page;
use super::kable::strings;
use super::literal;
use super::settings::Settings;
use crate::args;
use crate::eval::{Builtin, Call, Session};
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] =
    &[Builtin::new("hook.block(part, x, options)", block), Builtin::new("hook.inline(x)", inline)];

/// Any other name is that of a hook that runs before and after the chunks that ask for it.
pub const OUTPUT_HOOKS: [&str; 12] = [
    "source",
    "output",
    "warning",
    "message",
    "error",
    "plot",
    "inline",
    "chunk",
    "text",
    "evaluate.inline",
    "evaluate",
    "document",
];

pub fn defaults(session: &mut Session) -> Result<Settings> {
    let mut hooks = Settings::default();
    for part in OUTPUT_HOOKS {
        let hook = match part {
            "source" | "output" | "warning" | "message" | "error" => {
                let block = session.builtin_named("knitr::hook.block")?;
                let captured = [("block", block), ("part", part.into())];
                session.closure("function(x, options) block(part, x, options)", captured)?
            }
            "inline" => session.builtin_named("knitr::hook.inline")?,
            "plot" | "chunk" | "text" | "document" => {
                session.closure("function(x, options) x", [])?
            }
            _ => Value::Null,
        };
        hooks.set(part, hook);
    }
    Ok(hooks)
}

/// A block of code in Markdown, with a fence that nothing in `text` can close.
pub fn fenced(attributes: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("\n\n{fence}{{{attributes}}}\n{}\n{fence}\n\n", text.trim_end_matches('\n'))
}

fn block(call: &mut Call) -> Result<Value> {
    let (part, x) = (call.arg::<String>("part")?, call.value("x")?);
    let options = Settings::of(&call.value("options")?);
    if !is_on_page(call.session) {
        return Ok(x);
    }
    let text = strings(&x)?.join("\n");
    if part == "output" && options.get("results").as_str() == Some("asis") {
        return Ok(text.as_str().into());
    }
    let mut classes = strings(&options.get(&format!("class.{part}")))?;
    let is_r = options.get("engine").as_str().is_none_or(|name| name.eq_ignore_ascii_case("r"));
    classes.push(if part == "source" && is_r { "r".into() } else { part });
    let words =
        classes.iter().flat_map(|class| class.split([' ', '.'])).filter(|it| !it.is_empty());
    let attributes: Vec<String> = words.map(|word| format!(".{word}")).collect();
    Ok(fenced(&attributes.join(" "), &text).as_str().into())
}

/// A number has `digits` decimals at most, unless that would lose it.
fn inline(call: &mut Call) -> Result<Value> {
    const SMALLEST_FIXED: f64 = 1e-4;
    let x = call.value("x")?;
    let mut words = Vec::new();
    if x.is_numeric() && !x.is_object() {
        let digits = call.style().digits as f64;
        for &number in &x.coerce::<f64>()? {
            let shown = match number.abs() {
                SMALLEST_FIXED..1e5 => call.invoke("round", args![number, digits])?,
                1e5..1e15 => call.invoke("format", args![number, "scientific" => false])?,
                _ => call.invoke("format", args![number])?,
            };
            words.extend(strings(&shown)?);
        }
    } else {
        let texts = call.as_texts(&x)?;
        let is_markup = x.inherits("AsIs") || !is_on_page(call.session);
        let written = |text: &str| if is_markup { text.into() } else { literal::phrase(text) };
        words.extend(texts.iter().map(|text| written(text.as_str())));
    }
    Ok(words.join(", ").as_str().into())
}
