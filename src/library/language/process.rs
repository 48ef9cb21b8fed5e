//! The running program and its surroundings.

use crate::eval::{Builtin, Call};
use crate::print::text::escaped;
use crate::value::{Error, Jump, Logical, Result, Text, Value, Vector};
use crate::{bail, error};
use std::collections::BTreeMap;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("commandArgs(trailingOnly = FALSE)", command_arguments)
        .help("The words of the command line; with trailingOnly, those after the script.")
        .example("commandArgs(trailingOnly = TRUE)"),
    Builtin::new("quit(save = \"default\", status = 0, runLast = TRUE)", quit)
        .inert(&["runLast"])
        .help("Ends the session. Nothing is saved.")
        .example("quit()"),
    Builtin::new("q(save = \"default\", status = 0, runLast = TRUE)", quit)
        .inert(&["runLast"])
        .help("The same as quit.")
        .example("q()"),
    Builtin::new("interactive()", |call| Ok(call.session.interactive.into()))
        .help("Whether someone is typing at the prompt.")
        .example("interactive()"),
    Builtin::new("isatty(con)", |call| {
        Ok((call.value("con")?.inherits("terminal") && call.session.interactive).into())
    })
    .help("Whether a connection leads to someone at the prompt.")
    .example("isatty(stdin())"),
    Builtin::new("memory.limit(size = NA)", |call| {
        call.warn("'memory.limit()' is Windows-specific")?;
        Ok(f64::INFINITY.into())
    })
    .inert(&["size"])
    .help("Gives Inf with a warning: there is no such limit to set.")
    .example("memory.limit()"),
    Builtin::new("warnings(...)", |_| Ok(Value::Null))
        .invisible()
        .help("Shows nothing more: betahat reports each warning when it arises.")
        .example("warnings()"),
    Builtin::new("traceback(x = NULL, max.lines = NULL)", |call| {
        call.write("No traceback available \n").map(|()| Value::Null)
    })
    .unsupported(&["x"])
    .invisible()
    .inert(&["max.lines"])
    .help("Shows nothing more: betahat reports where an error arose along with it.")
    .example("traceback()"),
    Builtin::new("Sys.info()", |_| {
        let system = match std::env::consts::OS {
            "linux" => "Linux",
            "macos" => "Darwin",
            "windows" => "Windows",
            other => other,
        };
        Ok(Value::named([
            ("sysname", Text::from(system)),
            ("machine", std::env::consts::ARCH.into()),
        ]))
    })
    .help("The operating system and the kind of processor.")
    .example("Sys.info()[\"sysname\"]"),
    Builtin::new("Sys.getpid()", |_| {
        let id = if cfg!(target_os = "wasi") { 1 } else { std::process::id() };
        Ok((id as usize).into())
    })
    .help("The number that the operating system gave this process.")
    .example("Sys.getpid()"),
    Builtin::new("Sys.getenv(x = NULL, unset = \"\", names = NA)", get_variables)
        .help("The values of environment variables.")
        .example("Sys.getenv(\"HOME\")"),
    Builtin::new("Sys.setenv(...)", set_variables)
        .invisible()
        .help("Sets environment variables, as Sys.getenv sees them.")
        .example("Sys.setenv(COURSE = \"regression\")"),
    Builtin::new("Sys.unsetenv(x)", |call| {
        let names: Vector<Text> = call.arg("x")?;
        call.session
            .state::<Variables>()
            .0
            .retain(|name, _| !names.contains(&name.as_str().into()));
        Ok(vec![Logical::True; names.len()].into())
    })
    .help("Removes environment variables, as Sys.getenv sees them.")
    .example("Sys.unsetenv(\"COURSE\")"),
    Builtin::new("Sys.getlocale(category = \"LC_ALL\")", |call| {
        Ok(if call.arg::<String>("category")? == "LC_NUMERIC" { "C" } else { LOCALE }.into())
    })
    .help("The locale, which is always American English in UTF-8.")
    .example("Sys.getlocale(\"LC_COLLATE\")"),
    Builtin::new("Sys.setlocale(category = \"LC_ALL\", locale = \"\")", set_locale)
        .help("Accepts a locale that works as betahat's own does, and warns of any other.")
        .example("Sys.setlocale(\"LC_TIME\", \"C\")"),
    Builtin::new(
        "browseURL(url, browser = getOption(\"browser\"), encodeIfNeeded = FALSE)",
        browse,
    )
    .invisible()
    .unsupported(&["browser", "encodeIfNeeded"])
    .help("At the prompt, opens a web address or a file in your browser. A script only names it.")
    .example("browseURL(\"report.html\")"),
];

fn browse(call: &mut Call) -> Result<Value> {
    let target: String = call.arg("url")?;
    if !call.session.interactive {
        call.advise(&format!(
            "a script opens no browser; the address is {}",
            escaped(&target, None)
        ));
    } else if let Err(cause) = call.session.host.view(&target) {
        bail!("cannot open '{target}': {cause}");
    }
    Ok(Value::Null)
}

fn command_arguments(call: &mut Call) -> Result<Value> {
    let trailing_only = call.arg("trailingOnly")?;
    let words = call.session.command_line.iter().map(String::as_str);
    Ok(if trailing_only {
        Value::texts(words.skip_while(|&word| word != "--args").skip(1))
    } else {
        Value::texts(words)
    })
}

fn quit(call: &mut Call) -> Result<Value> {
    if call.arg::<String>("save")? == "yes" {
        return Err(error!("betahat does not save the workspace on quitting")
            .hint("keep what you need with save() or saveRDS(), then call q()"));
    }
    Err(Error::jump(Jump::Quit(call.arg::<i32>("status")? as u8), Value::Null))
}

/// The session's copy of the environment variables: changing the real ones is unsound in a
/// program with threads.
struct Variables(BTreeMap<String, Text>);

impl Default for Variables {
    fn default() -> Self {
        let text = |bytes: std::ffi::OsString| bytes.to_string_lossy().into_owned();
        Self(std::env::vars_os().map(|(name, value)| (text(name), text(value).into())).collect())
    }
}

fn get_variables(call: &mut Call) -> Result<Value> {
    let (wanted, unset): (Vector<Text>, Text) = (call.arg("x")?, call.arg("unset")?);
    let is_named = call.arg::<Logical>("names")?.get().unwrap_or(wanted.len() > 1);
    let Variables(all) = call.session.state();
    if wanted.is_empty() {
        return Ok(Value::named(all.clone()));
    }
    let values: Value =
        wanted.iter().map(|name| all.get(name.as_str()).unwrap_or(&unset).clone()).collect();
    Ok(values.with_names(is_named.then_some(wanted)))
}

fn set_variables(call: &mut Call) -> Result<Value> {
    let settings = call.dots()?;
    for setting in &settings {
        let Some(name) = setting.name else { bail!("all arguments must be named") };
        let value = call.as_texts(&setting.value)?.cycled(0);
        call.session.state::<Variables>().0.insert(name.to_string(), value);
    }
    Ok(vec![Logical::True; settings.len()].into())
}

const LOCALE: &str = "en_US.UTF-8";

fn set_locale(call: &mut Call) -> Result<Value> {
    let (category, locale): (String, String) = (call.arg("category")?, call.arg("locale")?);
    let sorts = matches!(category.as_str(), "LC_ALL" | "LC_COLLATE");
    match locale.as_str() {
        "" => Ok(LOCALE.into()),
        "en_US.UTF-8" | "en_US.utf8" => Ok(locale.into()),
        "C" | "POSIX" if !sorts => Ok("C".into()),
        _ => call
            .warn(format!("request to set locale to \"{locale}\" cannot be honored"))
            .map(|()| "".into()),
    }
}
