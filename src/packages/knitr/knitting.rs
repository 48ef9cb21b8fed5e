//! The functions of knitr that course notes call: its options, and what puts things on a page.

use crate::eval::{Builtin, Call, Event};
use crate::value::{Result, Text, Value};
use crate::{args, bail};
use std::collections::BTreeMap;

pub const BUILTINS: &[Builtin] = &[
    Builtin::constant("opts_chunk", |call| accessors(call, "opts_chunk"))
        .help("The options that later chunks of notes start from.")
        .example("opts_chunk$set(echo = FALSE); opts_chunk$get(\"echo\")"),
    Builtin::new("opts_chunk.set(...)", set_defaults).invisible(),
    Builtin::new("opts_chunk.get(name)", |call| {
        let name = call.arg::<Text>("name")?;
        Ok(call.session.state::<Knitting>().default_of(name.as_str()))
    }),
    Builtin::constant("opts_knit", |call| accessors(call, "opts_knit"))
        .help("The options of knitr itself. Of these, root.dir takes effect at once.")
        .example("opts_knit$set(progress = FALSE); opts_knit$get(\"progress\")"),
    Builtin::new("opts_knit.set(...)", set_settings).invisible(),
    Builtin::new("opts_knit.get(name)", |call| {
        let name = call.arg::<String>("name")?;
        Ok(call.session.state::<Knitting>().settings.get(&name).into())
    }),
    Builtin::new("print.knitr_kable(x, ...)", print_table).invisible(),
    Builtin::new("include_graphics(path, ...)", |call| {
        Ok(call.value("path")?.with_class(&["knit_image_paths"]))
    })
    .help("Puts pictures from files into a report.")
    .example("include_graphics(\"design.png\")"),
    Builtin::new("print.knit_image_paths(x, ...)", print_pictures).invisible(),
];

#[derive(Default)]
pub struct Knitting {
    defaults: BTreeMap<String, Value>,
    settings: BTreeMap<String, Value>,
}

impl Knitting {
    pub fn default_of(&self, option: &str) -> Value {
        self.defaults.get(option).cloned().unwrap_or_default()
    }
}

/// `text` written so that Markdown reads no markup in it.
pub fn as_literal(text: &str) -> String {
    let mut literal = String::new();
    for character in text.chars() {
        if "\\`*_[]<>&|$#~".contains(character) {
            literal.push('\\');
        }
        literal.push(if character == '\n' { ' ' } else { character });
    }
    literal
}

fn accessors(call: &mut Call, options: &str) -> Result<Value> {
    let function = |verb| {
        let name = format!("{options}.{verb}");
        Ok((verb, call.builtin_named(&name)?))
    };
    Ok(Value::record(["set", "get"].into_iter().map(function).collect::<Result<Vec<_>>>()?))
}

/// The options that were given one by one, or in one list.
fn given_options(call: &mut Call) -> Result<BTreeMap<String, Value>> {
    let mut given = call.dots_list()?;
    if given.names().is_none()
        && let Some([list]) = given.elements::<Value>()
    {
        given = list.clone();
    }
    let names = given.names().unwrap_or_default();
    let values = given.elements::<Value>().unwrap_or_default().iter().cloned();
    Ok(names.iter().map(|name| name.as_str().to_string()).zip(values).collect())
}

fn set_defaults(call: &mut Call) -> Result<Value> {
    let given = given_options(call)?;
    call.session.state::<Knitting>().defaults.extend(given);
    Ok(Value::Null)
}

fn set_settings(call: &mut Call) -> Result<Value> {
    /// These concern only knitr's own reports of progress.
    const HARMLESS: [&str; 2] = ["progress", "verbose"];
    for (name, value) in given_options(call)? {
        if name == "root.dir" {
            if !value.is_null() {
                call.invoke("setwd", args![&value])?;
            }
        } else if !HARMLESS.contains(&name.as_str()) {
            bail!("betahat does not support the option '{name}' of opts_knit");
        }
        call.session.state::<Knitting>().settings.insert(name, value);
    }
    Ok(Value::Null)
}

pub(super) fn strings(call: &mut Call, value: &Value) -> Result<Vec<String>> {
    Ok(call.as_texts(value)?.iter().map(|text| text.as_str().trim().into()).collect())
}

fn print_table(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let lines = strings(call, &x.clone().unclassed())?;
    call.session.console.show(Event::Table(lines.join("\n")))?;
    Ok(x)
}

fn print_pictures(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    for path in strings(call, &x.clone().unclassed())? {
        call.session.console.show(Event::Picture(path))?;
    }
    Ok(x)
}
