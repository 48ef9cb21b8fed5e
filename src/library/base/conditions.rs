//! Errors, warnings and messages: raising them and catching them.

use crate::eval::conditions::{Handler, condition};
use crate::eval::{Builtin, Call, Session};
use crate::print::deparse::{Deparser, one_line};
use crate::print::text::width;
use crate::value::{Argument, Error, Jump, Language, Logical, Result, Symbol, Text, Value, Vector};
use crate::{args, bail};
use std::rc::Rc;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("stop(..., call. = TRUE, domain = NULL)", stop)
        .help("Ends the running function with an error.")
        .example("try(stop(\"x must be positive\"))"),
    Builtin::new(
        "warning(..., call. = TRUE, immediate. = FALSE, noBreaks. = FALSE, domain = NULL)",
        warning,
    )
    .invisible()
    .help("Shows a warning, and carries on.")
    .example("warning(\"few observations\")"),
    Builtin::new("message(..., domain = NULL, appendLF = TRUE)", message)
        .invisible()
        .help("Writes a message to standard error.")
        .example("message(\"fitting\")"),
    Builtin::new("stopifnot(..., exprs, exprObject, local = TRUE)", stop_if_not)
        .lazy()
        .invisible()
        .unsupported(&["exprObject"])
        .help("Stops unless every argument is all TRUE.")
        .example("stopifnot(1 < 2)"),
    Builtin::new("tryCatch(expr, ..., finally)", try_catch)
        .lazy()
        .transparent()
        .help("Evaluates code, and on a condition gives what its handler gives.")
        .example("tryCatch(stop(\"no\"), error = conditionMessage)"),
    Builtin::new("try(expr, silent = FALSE, outFile)", attempt)
        .lazy()
        .transparent()
        .unsupported(&["outFile"])
        .help("Evaluates code, and carries on after an error.")
        .example("try(stop(\"no\"), silent = TRUE)"),
    Builtin::new("geterrmessage()", |call| {
        Ok(call.session.state::<LastReport>().0.as_str().into())
    })
    .help("The report of the last error that try caught.")
    .example("try(stop(\"no\"), silent = TRUE); geterrmessage()"),
    Builtin::new("withCallingHandlers(expr, ...)", with_calling_handlers)
        .lazy()
        .transparent()
        .help("Evaluates code, calling a handler at each condition without leaving it.")
        .example("withCallingHandlers(message(\"a\"), message = function(m) print(1))"),
    Builtin::new("suppressWarnings(expr, classes = \"warning\")", |call| {
        suppress(call, "muffleWarning")
    })
    .lazy()
    .transparent()
    .help("Evaluates code without showing its warnings.")
    .example("suppressWarnings(1:3 + 1:2)"),
    Builtin::new("suppressMessages(expr, classes = \"message\")", |call| {
        suppress(call, "muffleMessage")
    })
    .lazy()
    .transparent()
    .help("Evaluates code without showing its messages.")
    .example("suppressMessages(message(\"a\"))"),
    Builtin::new("suppressPackageStartupMessages(expr)", |call| call.value("expr"))
        .lazy()
        .transparent()
        .help("Evaluates code; betahat's packages say nothing when loaded.")
        .example("suppressPackageStartupMessages(1)"),
    Builtin::new("withRestarts(expr, ...)", with_restarts)
        .lazy()
        .transparent()
        .help("Evaluates code, with named places that a handler can jump to.")
        .example("withRestarts(invokeRestart(\"use\", 2), use = identity)"),
    Builtin::new("invokeRestart(r, ...)", invoke_restart)
        .help("Jumps to a restart, such as \"muffleWarning\".")
        .example("withRestarts(invokeRestart(\"use\", 2), use = identity)"),
    Builtin::new("tryInvokeRestart(r, ...)", invoke_restart)
        .invisible()
        .help("Jumps to a restart, if there is one of that name.")
        .example("tryInvokeRestart(\"muffleWarning\")"),
    Builtin::new("signalCondition(cond, call)", signal_condition)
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

fn text_of(condition: &Value) -> &str {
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

fn message(call: &mut Call) -> Result<Value> {
    let ending = if call.arg("appendLF")? { "\n" } else { "" };
    let message = condition_from_dots(call, &["simpleMessage", "message"], ending)?;
    if !call.session.signal_muffleable(&message, "muffleMessage")? {
        call.session.console.report(text_of(&message));
    }
    Ok(Value::Null)
}

fn stop_if_not(call: &mut Call) -> Result<Value> {
    let mut claims: Vec<_> =
        call.raw_dots().map(|arg| (arg.name, arg.expr().clone(), arg.value.clone())).collect();
    if let Some(block) = call.expr("exprs").as_call_to("{") {
        claims.extend(block.operands().map(|claim| (None, claim.clone(), claim.clone())));
    }
    for (name, code, claim) in claims {
        let value = call.eval(&claim)?;
        if !value
            .elements::<Logical>()
            .is_some_and(|truths| truths.iter().all(|truth| truth.is_true()))
        {
            let message = name.map_or_else(|| broken_claim(&code, &value), |name| name.to_string());
            return Err(call.session.raise_within(Error::new(message), call.env));
        }
    }
    Ok(Value::Null)
}

fn broken_claim(code: &Value, value: &Value) -> String {
    let is_comparison =
        |call: &&Rc<Language>| call.name().is_some_and(|name| name.name().starts_with("all.equal"));
    if let (Some(comparison), Some(findings)) =
        (code.as_language().filter(is_comparison), value.elements::<Text>())
    {
        let sides: Vec<String> = comparison.operands().take(2).map(one_line).collect();
        let findings: Vec<&str> = findings.iter().map(Text::as_str).collect();
        return format!("{} are not equal:\n  {}", sides.join(" and "), findings.join("\n  "));
    }
    let lines = Deparser::default().lines(code);
    let several = value.len() > 1 && value.elements::<Logical>().is_some();
    format!(
        "{}{} {} TRUE",
        lines[0],
        if lines.len() > 1 { " ..." } else { "" },
        if several { "are not all" } else { "is not" }
    )
}

#[derive(Default)]
struct CatchingCall(Value);

/// The call that R blames for a `stop` written directly inside `tryCatch`. Scripts print it.
fn catching_call(session: &mut Session) -> Result<Value> {
    let CatchingCall(shown) = session.state();
    if shown.is_null() {
        *shown = Value::parse("doTryCatch(return(expr), name, parentenv, handler)")?;
    }
    Ok(shown.clone())
}

/// Evaluates `expr` with more handlers in force, the first of them innermost.
fn with_handlers(call: &mut Call, handlers: Vec<Handler>) -> Result<Value> {
    let outer = call.session.handlers.len();
    call.session.handlers.extend(handlers.into_iter().rev());
    call.session.visible = true;
    let shown =
        if call.name() == "tryCatch" { catching_call(call.session)? } else { call.written.clone() };
    let catcher = call.session.catcher.replace((call.session.frames.len(), shown));
    let result = call.optional("expr").map_err(|error| call.session.raise(error, call.written));
    call.session.catcher = catcher;
    call.session.handlers.truncate(outer);
    result.map(Option::unwrap_or_default)
}

/// Evaluates `expr`. If a condition of one of `classes` ends it, says which, and gives that.
fn catching(call: &mut Call, classes: Vec<Text>) -> Result<(Option<usize>, Value)> {
    let ours = call.session.handlers.len()..call.session.handlers.len() + classes.len();
    match with_handlers(
        call,
        classes.into_iter().map(|class| Handler { class, calling: None }).collect(),
    ) {
        Ok(value) => Ok((None, value)),
        Err(error) => match error.target() {
            Some(&Jump::Handler(position)) if ours.contains(&position) => {
                Ok((Some(ours.end - 1 - position), error.land(&Jump::Handler(position))?))
            }
            _ => Err(error),
        },
    }
}

fn try_catch(call: &mut Call) -> Result<Value> {
    let handlers = call.dots()?;
    let classes = handlers.iter().map(|handler| handler.name.into()).collect();
    let result = catching(call, classes).and_then(|(caught, value)| match caught {
        Some(which) => call.apply(&handlers[which].value, args![value]),
        None => Ok(value),
    });
    let visible = call.session.visible;
    call.optional::<Value>("finally")?;
    call.session.visible = visible;
    result
}

/// What `try` said of the last error that it caught.
#[derive(Default)]
struct LastReport(String);

fn attempt(call: &mut Call) -> Result<Value> {
    /// R starts the message on a new line when it would end past this column.
    const LONG: usize = 75;
    let (caught, error) = catching(call, vec!["error".into()])?;
    if caught.is_none() {
        return Ok(error);
    }
    let text = text_of(&error);
    let report = match error
        .field("call")
        .filter(|blamed| !blamed.is_null())
        .map(|blamed| Deparser::default().lines(blamed).swap_remove(0))
    {
        Some(blamed) if 14 + width(&blamed) + text.lines().next().map_or(0, width) > LONG => {
            format!("Error in {blamed} : \n  {text}\n")
        }
        Some(blamed) => format!("Error in {blamed} : {text}\n"),
        None => format!("Error : {text}\n"),
    };
    if !call.arg::<bool>("silent")? {
        call.session.console.report(&report);
    }
    call.session.state::<LastReport>().0.clone_from(&report);
    call.invisibly(
        Value::from(report).with_class(&["try-error"]).with_attribute("condition", error),
    )
}

fn with_calling_handlers(call: &mut Call) -> Result<Value> {
    let handlers = call
        .dots()?
        .into_iter()
        .map(|arg| Handler { class: arg.name.into(), calling: Some(arg.value) })
        .collect();
    with_handlers(call, handlers)
}

/// The handlers that silence conditions, made once because `suppressWarnings` is used in loops.
#[derive(Default)]
struct Mufflers(std::collections::HashMap<&'static str, Value>);

fn muffler(session: &mut Session, restart: &'static str) -> Result<Value> {
    if let Some(handler) = session.state::<Mufflers>().0.get(restart) {
        return Ok(handler.clone());
    }
    let handler = session
        .closure("function(condition) tryInvokeRestart(restart)", [("restart", restart.into())])?;
    session.state::<Mufflers>().0.insert(restart, handler.clone());
    Ok(handler)
}

fn suppress(call: &mut Call, restart: &'static str) -> Result<Value> {
    let (classes, handler): (Vector<Text>, _) =
        (call.arg("classes")?, muffler(call.session, restart)?);
    with_handlers(
        call,
        classes
            .iter()
            .map(|class| Handler { class: class.clone(), calling: Some(handler.clone()) })
            .collect(),
    )
}

fn with_restarts(call: &mut Call) -> Result<Value> {
    let (restarts, outer) = (call.dots()?, call.session.restarts.len());
    call.session.restarts.extend(restarts.iter().filter_map(|restart| restart.name));
    let result = call.value("expr");
    call.session.restarts.truncate(outer);
    result.or_else(|error| {
        let Some(taken) = restarts
            .iter()
            .find(|restart| restart.name.map(Jump::Restart).as_ref() == error.target())
        else {
            return Err(error);
        };
        let passed =
            error.target().cloned().map_or(Ok(Value::Null), |target| error.land(&target))?;
        let args = Argument::from_list(&passed)?
            .into_iter()
            .map(|argument| crate::value::Arg::new(argument.name, argument.value));
        call.apply(&taken.value, args.collect())
    })
}

fn invoke_restart(call: &mut Call) -> Result<Value> {
    let name: Symbol = call.arg("r")?;
    match call.name() {
        _ if call.session.restarts.contains(&name) => {
            Err(Error::jump(Jump::Restart(name), call.dots_list()?))
        }
        "invokeRestart" => bail!("no 'restart' '{name}' found"),
        _ => Ok(Value::Null),
    }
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
