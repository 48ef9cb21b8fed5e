//! Asking for help: `?`, `help`, `example` and searches.

use super::index::Index;
use super::installed::Page;
use super::manual::Manual;
use super::page;
use crate::eval::{Builtin, Call, Event, Package, component, converted};
use crate::library::loading::packages::{Attaching, attach_package};
use crate::value::{Arg, Env, Jump, Result, Source, Symbol, Value};
use crate::{args, error};
use std::env::{current_dir, set_current_dir};
use std::fs::create_dir_all;
use std::path::Path;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("?(e1, e2)", question)
        .lazy()
        .invisible()
        .inert(&["e1"])
        .help(
            "?name shows the help on a function, data set or topic, \
             and ??word searches all the help.",
        )
        .example("?abline"),
    Builtin::new("help(topic, package = NULL)", help)
        .lazy()
        .invisible()
        .help("Shows the help on a function, data set or topic.")
        .example("help(lm)"),
    Builtin::new("print.packageInfo(x, ...)", |call| {
        let information = call.value("x")?;
        let name: String = component(&information, "name")?;
        contents(call, name.as_str().into()).map(|_| information)
    })
    .invisible(),
    Builtin::new("help.search(pattern)", |call| {
        let words: String = call.arg("pattern")?;
        search(call, &words)
    })
    .invisible()
    .help("Lists the guides, functions and data sets whose help holds all the given words.")
    .example("help.search(\"least squares\")"),
    Builtin::new(
        "example(topic, package = NULL, character.only = FALSE, local = TRUE, echo = TRUE)",
        example,
    )
    .lazy()
    .invisible()
    .inert(&["topic", "local", "echo"])
    .help(
        "Runs the example of a help page. It leaves your files alone, \
         and your variables unless local = FALSE.",
    )
    .example("example(solve)"),
    Builtin::new("apropos(what, where = FALSE, ignore.case = TRUE, mode = \"any\")", apropos)
        .unsupported(&["where", "mode"])
        .help("The names of the variables and functions that match a regular expression.")
        .example("apropos(\"^read\")"),
    Builtin::constant(".Last.value", |_| Ok(Value::Null))
        .help("At the prompt, the value of the last statement."),
];

/// The name in `lm`, `"lm"`, `lm()` or `stats::lm`.
fn topic_of(code: &Value) -> Result<Symbol> {
    let named = match code.as_language() {
        Some(call) if code.as_call_to("::").is_some() => call.operand(1),
        Some(call) => Some(&call.function),
        None => Some(code),
    };
    named.and_then(Value::as_symbol).ok_or_else(|| {
        error!("'topic' should be a name or a character string")
            .hint("put an operator or a keyword in quotes: ?\"%*%\"")
    })
}

/// The `stats` of `stats::lm`.
fn package_of(code: &Value) -> Option<Symbol> {
    code.as_call_to("::")?.operand(0)?.as_symbol()
}

/// A topic without a page is no error in R, so a script goes on.
fn show(call: &mut Call, topic: Symbol, package: Option<Symbol>) -> Result<Value> {
    let width = call.style().width;
    if let Some(page) = Page::find(call.session, topic, package)? {
        return call.session.console.show(Event::Help(page.render(width))).map(|()| Value::Null);
    }
    let manual = Manual::of(call.session);
    let guide = manual.guide(topic.name()).map(|(_, guide)| page::render_guide(guide, width));
    let entry = manual.index.find(topic.name(), package.map(Symbol::name));
    let pages: Vec<String> =
        guide.into_iter().chain(entry.map(|entry| page::render(&manual, entry, width))).collect();
    let text =
        if pages.is_empty() { page::not_found(&manual, topic, width) } else { pages.join("\n") };
    call.session.console.show(Event::Help(text)).map(|()| Value::Null)
}

fn question(call: &mut Call) -> Result<Value> {
    let code = call.expr(if call.raw("e2").is_some() { "e2" } else { "e1" });
    match code.as_call_to("?").and_then(|inner| inner.operand(0)) {
        Some(words) => search(call, topic_of(words)?.name()),
        None => show(call, topic_of(&code)?, package_of(&code)),
    }
}

/// What `help(package = )` shows.
fn contents(call: &mut Call, package: Symbol) -> Result<Value> {
    let exports = call.invoke("getNamespaceExports", args![package.name()])?;
    let exports = call.invoke("sort", args![exports])?;
    call.write(&format!("The package {package} has these names. ?name shows the help on one.\n"))?;
    call.invoke("cat", args![exports, "fill" => true])
}

fn help(call: &mut Call) -> Result<Value> {
    if let Some(package) = call.expr("package").as_symbol().filter(|_| !call.supplied("topic")) {
        return contents(call, package);
    }
    let code = if call.raw("topic").is_some() { call.expr("topic") } else { "help".into() };
    let topic = topic_of(&code)?;
    // A variable may hold the name of the topic.
    let has_page = Index::of(call.session).find(topic.name(), None).is_some();
    let held = call.env.find(topic).filter(|_| !has_page);
    let package = call.expr("package").as_symbol().or(package_of(&code));
    show(call, held.as_ref().and_then(Value::as_str).map_or(topic, Symbol::new), package)
}

fn search(call: &mut Call, words: &str) -> Result<Value> {
    let found = Manual::of(call.session).search(words);
    call.write(&page::index(&found, call.style().width))?;
    Ok(Value::texts(found.iter().map(|found| found.name)))
}

fn example(call: &mut Call) -> Result<Value> {
    let code = if call.arg("character.only")? { call.value("topic")? } else { call.expr("topic") };
    let topic = topic_of(&code)?;
    let wanted: Option<Symbol> = call.optional("package")?;
    let Some((package, example)) = example_of(call, topic, wanted.or(package_of(&code)))? else {
        return show(call, topic, wanted);
    };
    attach_package(call, &package, &Attaching::default())?;
    if example.trim().is_empty() {
        return call.warn(format!("'{topic}' has no example")).map(|()| Value::Null);
    }
    let global = call.session.global.clone();
    let env = if call.arg("local")? { Env::new(&global) } else { global };
    let echoes: bool = call.arg("echo")?;
    let prompt = echoes.then(|| format!("{topic}> "));
    match in_scratch_folder(call, |call| run(call, &example, &env, prompt.as_deref())) {
        // The example of `q` must not end the session.
        Err(error) if !matches!(error.target(), Some(Jump::Quit(_))) => Err(error),
        _ => Ok(Value::Null),
    }
}

/// The package of a topic, and the code of its example.
fn example_of(
    call: &mut Call,
    topic: Symbol,
    package: Option<Symbol>,
) -> Result<Option<(String, String)>> {
    if let Some(page) = Page::find(call.session, topic, package)? {
        return Ok(Some((page.package.clone(), page.example())));
    }
    let manual = Manual::of(call.session);
    let name_of = |home: Option<&Package>| home.map_or("base", |package| package.name).to_string();
    if let Some((home, guide)) = manual.guide(topic.name()) {
        return Ok(Some((name_of(home), guide.code())));
    }
    let entry = manual.index.find(topic.name(), package.map(Symbol::name));
    Ok(entry.map(|own| manual.page_for(own)).map(|entry| (name_of(entry.0), manual.example(entry))))
}

/// Examples write and remove files, which must never be the user's.
fn in_scratch_folder(call: &mut Call, work: impl FnOnce(&mut Call) -> Result<()>) -> Result<()> {
    let temporary: String = converted(call.invoke("tempdir", args![])?, "tempdir")?;
    let scratch = Path::new(&temporary).join("examples");
    let cannot_move = |cause| error!("cannot change folder for the example: {cause}");
    let had_no_device = call.invoke("dev.list", args![])?.is_empty();
    let own = current_dir().map_err(cannot_move)?;
    create_dir_all(&scratch).and_then(|()| set_current_dir(&scratch)).map_err(cannot_move)?;
    let mut outcome = work(call);
    // Or the script's later plots would follow the example's into a file here.
    if had_no_device && !call.session.interactive {
        outcome = outcome.and(call.invoke("graphics.off", args![]).map(drop));
    }
    set_current_dir(own).map_err(cannot_move).and(outcome)
}

/// With a prompt, shows each statement and its value.
fn run(call: &mut Call, code: &str, env: &Env, prompt: Option<&str>) -> Result<()> {
    for statement in Source::new("<example>", code).statements() {
        let (expr, span) = statement?;
        if let Some(prompt) = prompt {
            call.write(&format!("{prompt}{}\n", span.text()))?;
        }
        let value = call.session.eval(&expr, env)?;
        if prompt.is_some() && call.session.visible {
            call.session.print(&value, env)?;
        }
    }
    Ok(())
}

fn apropos(call: &mut Call) -> Result<Value> {
    let scopes = call.session.global.ancestry();
    let names = Value::texts(scopes.flat_map(|env| env.names()).map(Symbol::name));
    let mut arguments = args![call.value("what")?, names];
    arguments
        .extend([Arg::named("ignore.case", call.value("ignore.case")?), Arg::named("value", true)]);
    let matching = call.invoke("grep", arguments)?;
    call.invoke("sort", args![matching])
}
