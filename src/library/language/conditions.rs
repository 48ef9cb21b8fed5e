//! Errors, warnings and messages: making them, raising them and showing them.

use crate::eval::conditions::condition;
use crate::eval::{Builtin, Call};
use crate::print::deparse::Deparser;
use crate::value::{Argument, Error, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("stop(..., call. = TRUE, domain = NULL)", stop)
        .inert(&["domain"])
        .help("Ends the running function with an error.")
        .example("try(stop(\"x must be positive\"))"),
    Builtin::new(
        "warning(..., call. = TRUE, immediate. = FALSE, noBreaks. = FALSE, domain = NULL)",
        warning,
    )
    .invisible()
    .inert(&["immediate.", "noBreaks.", "domain"])
    .help("Shows a warning, and carries on.")
    .example("warning(\"few observations\")"),
    Builtin::new("message(..., domain = NULL, appendLF = TRUE)", |call| {
        message(call, &["simpleMessage", "message"])
    })
    .invisible()
    .inert(&["domain"])
    .help("Writes a message to standard error.")
    .example("message(\"fitting\")"),
    Builtin::new("packageStartupMessage(..., domain = NULL, appendLF = TRUE)", |call| {
        message(call, &["packageStartupMessage", "simpleMessage", "message"])
    })
    .invisible()
    .inert(&["domain"])
    .help("A message of the kind that suppressPackageStartupMessages silences.")
    .example("packageStartupMessage(\"version 2 has new defaults\")"),
    Builtin::new("signalCondition(cond, call)", signal_condition)
        .inert(&["call"])
        .help("Offers a condition to the handlers.")
        .example("signalCondition(simpleCondition(\"a\"))"),
    Builtin::new("simpleError(message, call = NULL)", |call| make(call, &["simpleError", "error"]))
        .help("Makes an error object.")
        .example("simpleError(\"no\")"),
    Builtin::new("simpleWarning(message, call = NULL)", |call| {
        make(call, &["simpleWarning", "warning"])
    })
    .help("Makes a warning object.")
    .example("simpleWarning(\"hm\")"),
    Builtin::new("simpleMessage(message, call = NULL)", |call| {
        make(call, &["simpleMessage", "message"])
    })
    .help("Makes a message object.")
    .example("simpleMessage(\"hi\")"),
    Builtin::new("simpleCondition(message, call = NULL)", |call| make(call, &["simpleCondition"]))
        .help("Makes a condition object.")
        .example("simpleCondition(\"hi\")"),
    Builtin::new("errorCondition(message, ..., class = NULL, call = NULL)", |call| {
        make_classed(call, "error")
    })
    .help("Makes an error with a class and fields of your own.")
    .example("errorCondition(\"bad\", class = \"input\")"),
    Builtin::new("warningCondition(message, ..., class = NULL, call = NULL)", |call| {
        make_classed(call, "warning")
    })
    .help("Makes a warning with a class and fields of your own.")
    .example("warningCondition(\"odd\", class = \"input\")"),
    Builtin::new("conditionMessage(c)", |call| Ok(call.value("c")?.field("message").into()))
        .dispatching()
        .help("The text of a condition.")
        .example("conditionMessage(simpleError(\"no\"))"),
    Builtin::new("conditionCall(c)", |call| Ok(call.value("c")?.field("call").into()))
        .dispatching()
        .help("The call in which a condition arose.")
        .example("conditionCall(simpleError(\"no\"))"),
    Builtin::new("print.condition(x, ...)", print_condition).invisible(),
    Builtin::new("as.character.condition(x, ...)", spell_condition),
];

/// The condition that was passed, or a new one whose message is the arguments joined.
fn condition_from_dots(call: &mut Call, classes: &[&str], ending: &str) -> Result<Value> {
    let parts = call.dots()?;
    if let [only] = &parts[..]
        && only.value.inherits("condition")
    {
        return Ok(only.value.clone());
    }
    let mut text = String::new();
    for part in parts {
        text.extend(call.as_texts(&part.value)?.iter().map(Text::as_str));
    }
    let blamed = match call.has_parameter("call.") {
        true if call.arg("call.")? => call.session.innermost_call(),
        true => Value::Null,
        false => call.written.clone(),
    };
    Ok(condition(&(text + ending), &blamed, classes))
}

pub(super) fn text_of(condition: &Value) -> &str {
    condition.field("message").and_then(Value::as_str).unwrap_or_default()
}

fn stop(call: &mut Call) -> Result<Value> {
    let error = condition_from_dots(call, &["simpleError", "error"], "")?;
    call.session.signal(&error)?;
    Err(Error::new(text_of(&error)).edit(|failure| failure.signalled = true))
}

fn warning(call: &mut Call) -> Result<Value> {
    let warning = condition_from_dots(call, &["simpleWarning", "warning"], "")?;
    call.session.warn_with(&warning, call.written)?;
    Ok(text_of(&warning).into())
}

fn message(call: &mut Call, classes: &[&str]) -> Result<Value> {
    let ending = if call.arg("appendLF")? { "\n" } else { "" };
    let message = condition_from_dots(call, classes, ending)?;
    if !call.session.signal_muffleable(&message, "muffleMessage")? {
        call.session.console.report(text_of(&message));
    }
    Ok(Value::Null)
}

fn signal_condition(call: &mut Call) -> Result<Value> {
    let condition = call.value("cond")?;
    call.session.signal(&condition).map(|()| Value::Null)
}

fn make(call: &mut Call, classes: &[&str]) -> Result<Value> {
    Ok(condition(call.arg::<Text>("message")?.as_str(), &call.value("call")?, classes))
}

fn make_classed(call: &mut Call, kind: &str) -> Result<Value> {
    let (message, blamed) = (
        Argument::named("message", call.value("message")?),
        Argument::named("call", call.value("call")?),
    );
    let fields = [vec![message], Argument::from_list(&call.dots_list()?)?, vec![blamed]].concat();
    let own: Vector<Text> = call.arg("class")?;
    Ok(Argument::to_list(&fields)
        .with_class(&own.iter().map(Text::as_str).chain([kind, "condition"]).collect::<Vec<_>>()))
}

/// "simpleError in f(x): message", under the given heading.
fn headed(condition: &Value, heading: &str) -> String {
    let blamed = condition.field("call").filter(|blamed| !blamed.is_null());
    let place = blamed
        .map(|blamed| format!(" in {}", Deparser::default().lines(blamed).concat()))
        .unwrap_or_default();
    format!("{heading}{place}: {}", text_of(condition))
}

fn print_condition(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    call.write(&format!("<{}>\n", headed(&x, x.class()[0].as_str())))?;
    Ok(x)
}

fn spell_condition(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let class = x.class()[0].clone();
    Ok((headed(&x, if x.inherits("error") { "Error" } else { class.as_str() }) + "\n").into())
}
