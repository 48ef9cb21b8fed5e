//! Notes inside notes, and templates for them.

use super::documents::{chunk_env, engine};
use super::kable::strings;
use super::settings::{Settings, Store, settings};
use crate::args;
use crate::eval::{Builtin, Call};
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "knit_child(input, text = NULL, quiet = FALSE, options = NULL, envir = NULL)",
        child,
    )
    .inert(&["quiet"])
    .help("Runs other R Markdown, and gives its text with the results in place.")
    .example("knit_child(text = \"Two is `r 1 + 1`.\", quiet = TRUE)"),
    Builtin::new("knit_expand(file, ..., text = NULL)", expand)
        .help("Puts the value of the code in each {{ }} of a template in its place.")
        .example("knit_expand(text = \"Twice n is {{2 * n}}.\", n = 3)"),
];

fn given_text(call: &mut Call, file: &str) -> Result<String> {
    let lines = match call.optional::<Value>("text")? {
        Some(lines) => lines,
        None => {
            let file = call.value(file)?;
            call.invoke("readLines", args![file, "warn" => false])?
        }
    };
    Ok(strings(&call.invoke("unlist", args![lines])?)?.join("\n"))
}

fn child(call: &mut Call) -> Result<Value> {
    let (text, weave) = (given_text(call, "input")?, engine(call)?.weave);
    let env = match call.value("envir")? {
        Value::Environment(env) => env,
        _ => chunk_env(call.session),
    };
    let options = Settings::of(&call.value("options")?);
    let current = settings(call.session, Store::Current)?.clone();
    let defaults = settings(call.session, Store::Chunk)?;
    let earlier = options.0.iter().map(|(name, _)| (name.clone(), defaults.get(name))).collect();
    defaults.extend(options);
    let markdown = weave(call.session, &text, &env);
    settings(call.session, Store::Chunk)?.extend(Settings(earlier));
    *settings(call.session, Store::Current)? = current;
    Ok(format!("\n{}", markdown?.trim_end_matches('\n')).as_str().into())
}

fn expand(call: &mut Call) -> Result<Value> {
    let (text, values) = (given_text(call, "file")?, call.dots_list()?);
    let env = Value::Environment(call.env.clone());
    let (mut filled, mut rest) = (String::new(), text.as_str());
    while let Some((before, after)) = rest.split_once("{{")
        && let Some((code, after)) = after.split_once("}}")
    {
        let value = call.invoke("eval", args![Value::parse(code)?, &values, &env])?;
        filled += before;
        filled += &strings(&call.invoke("as.character", args![value])?)?.join(", ");
        rest = after;
    }
    Ok((filled + rest).as_str().into())
}
