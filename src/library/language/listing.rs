//! Looking over variables: `ls.str` and `find`.

use super::environments::variables_of;
use super::variables::{chosen_env, has_mode};
use crate::args;
use crate::eval::{Builtin, Call};
use crate::value::{Result, Symbol, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "ls.str(pos = -1, name, envir, all.names = FALSE, pattern, mode = \"any\")",
        outlines,
    )
    .inert(&["pos"])
    .help("The variables, each with an outline of its value.")
    .example("x <- 1:3; ls.str()"),
    Builtin::new(
        "lsf.str(pos = -1, envir, name, all.names = FALSE, pattern, mode = \"function\")",
        outlines,
    )
    .inert(&["pos"])
    .help("The functions, each with its parameters.")
    .example("half <- function(x) x / 2; lsf.str()"),
    Builtin::new("print.ls_str(x, max.level = 1, give.attr = FALSE, ...)", print_outlines)
        .invisible(),
    Builtin::new("find(what, mode = \"any\", numeric = FALSE, simple.words = TRUE)", find)
        .unsupported(&["numeric", "simple.words"])
        .help("The places on the search path that have a variable of this name.")
        .example("x <- 1; find(\"x\")"),
];

fn outlines(call: &mut Call) -> Result<Value> {
    let env = chosen_env(call, if call.supplied("name") { "name" } else { "pos" })?;
    let mode: Text = call.arg("mode")?;
    let mut names = Vec::new();
    for name in variables_of(&env, call.arg("all.names")?, true) {
        if has_mode(call, env.get(name).unwrap_or_default(), mode.as_str())? {
            names.push(name);
        }
    }
    let mut names = Value::texts(names);
    if let Some(pattern) = call.optional::<Value>("pattern")? {
        names = call.invoke("grep", args![pattern, names, "value" => true])?;
    }
    Ok(names.with_attribute("envir", env).with_attribute("mode", mode).with_class(&["ls_str"]))
}

fn print_outlines(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let depth =
        args!["max.level" => call.value("max.level")?, "give.attr" => call.value("give.attr")?];
    for name in &call.arg::<Vector<Text>>("x")? {
        call.write(&format!("{name} : "))?;
        let value = call.invoke("get", args![name.clone(), "envir" => x.attribute("envir")])?;
        let args = [args![value], depth.clone(), call.dots()?].concat();
        call.invoke("str", args)?;
    }
    Ok(x)
}

fn find(call: &mut Call) -> Result<Value> {
    let (name, mode): (Symbol, Text) = (call.arg("what")?, call.arg("mode")?);
    let mut places = Vec::new();
    for (place, env) in call.session.search_path() {
        if let Some(binding) = env.get(name)
            && has_mode(call, binding, mode.as_str())?
        {
            places.push(place);
        }
    }
    Ok(Value::texts(places))
}
