//! Catching conditions, silencing them, and jumping to restarts.

use super::conditions::text_of;
use crate::eval::Event;
use crate::eval::conditions::Handler;
use crate::eval::{Builtin, Call, Session};
use crate::print::deparse::Deparser;
use crate::print::text::width;
use crate::value::{Error, Jump, Result, Symbol, Text, Value, Vector, as_args};
use crate::{args, bail};
use std::collections::HashMap;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("tryCatch(expr, ..., finally)", try_catch)
        .lazy()
        .transparent()
        .help("Evaluates code, and on a condition gives what its handler gives.")
        .example("tryCatch(stop(\"no\"), error = conditionMessage)"),
    Builtin::new("try(expr, silent = FALSE, outFile)", attempt)
        .lazy()
        .transparent()
        .unsupported(&["outFile"])
        .inert(&["silent"])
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
    Builtin::new("suppressPackageStartupMessages(expr)", |call| {
        let calling = Some(muffler(call.session, "muffleMessage")?);
        with_handlers(call, vec![Handler { class: "packageStartupMessage".into(), calling }])
    })
    .lazy()
    .transparent()
    .help("Evaluates code without showing what packages say as they are attached.")
    .example("suppressPackageStartupMessages(1)"),
    Builtin::new("withRestarts(expr, ...)", with_restarts)
        .lazy()
        .transparent()
        .help("Evaluates code, with named places that a handler can jump to.")
        .example("withRestarts(invokeRestart(\"use\", 2), use = identity)"),
    Builtin::new("invokeRestart(r, ...)", |call| invoke_restart(call, Absence::Fails))
        .help("Jumps to a restart, such as \"muffleWarning\".")
        .example("withRestarts(invokeRestart(\"use\", 2), use = identity)"),
    Builtin::new("tryInvokeRestart(r, ...)", |call| invoke_restart(call, Absence::Passes))
        .invisible()
        .help("Jumps to a restart, if there is one of that name.")
        .example("tryInvokeRestart(\"muffleWarning\")"),
];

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
    with_handlers_blaming(call, handlers, call.written.clone())
}

/// `shown` is the call that `stop` blames if it is called straight from `expr`.
fn with_handlers_blaming(call: &mut Call, handlers: Vec<Handler>, shown: Value) -> Result<Value> {
    let outer = call.session.handlers.len();
    call.session.handlers.extend(handlers.into_iter().rev());
    call.session.visible = true;
    let catcher = call.session.catcher.replace((call.session.frames.len(), shown));
    let result = call.optional("expr").map_err(|error| call.session.raise(error, call.written));
    call.session.catcher = catcher;
    call.session.handlers.truncate(outer);
    result.map(Option::unwrap_or_default)
}

/// Evaluates `expr`. If a condition of one of `classes` ends it, says which, and gives that.
fn catching(call: &mut Call, classes: Vec<Text>, shown: Value) -> Result<(Option<usize>, Value)> {
    let ours = call.session.handlers.len()..call.session.handlers.len() + classes.len();
    let handlers = classes.into_iter().map(|class| Handler { class, calling: None }).collect();
    match with_handlers_blaming(call, handlers, shown) {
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
    let shown = catching_call(call.session)?;
    let result = catching(call, classes, shown).and_then(|(caught, value)| match caught {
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
    let (caught, error) = catching(call, vec!["error".into()], call.written.clone())?;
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
        call.session.console.show_aside(Event::Error(report.clone()));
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
struct Mufflers(HashMap<&'static str, Value>);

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
        call.apply(&taken.value, as_args(&passed)?)
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Absence {
    Fails,
    Passes,
}

fn invoke_restart(call: &mut Call, absence: Absence) -> Result<Value> {
    let name: Symbol = call.arg("r")?;
    match absence {
        _ if call.session.restarts.contains(&name) => {
            Err(Error::jump(Jump::Restart(name), call.dots_list()?))
        }
        Absence::Fails => bail!("no 'restart' '{name}' found"),
        Absence::Passes => Ok(Value::Null),
    }
}
