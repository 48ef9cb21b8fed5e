//! Functions that take a function and give another.

use super::plucking::as_mapper;
use crate::eval::{Builtin, Call};
use crate::packages::rlang::{Dot, as_function, dynamic_dots, quosures};
use crate::value::{Argument, Definition, Env, Formals, Language, Result, Value, sym};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("safely(.f, otherwise = NULL, quiet = TRUE)", |call| {
        guarded(call, "list(result = f(...), error = NULL)", "list(result = otherwise, error = e)")
    })
    .help("A function that gives a list of its result and its error, and never fails.")
    .example("safely(log)(\"a\")$result"),
    Builtin::new("possibly(.f, otherwise = NULL, quiet = TRUE)", |call| {
        guarded(call, "f(...)", "otherwise")
    })
    .help("A function that gives a default where the original fails.")
    .example("possibly(log, NA)(\"a\")"),
    Builtin::new("quietly(.f)", |call| wrapped(call, ".f", QUIET))
        .help("A function that gives its output, warnings and messages beside its result.")
        .example("quietly(log)(-1)$warnings"),
    Builtin::new("negate(.p)", |call| wrapped(call, ".p", "function(...) !f(...)"))
        .help("The opposite of a test.")
        .example("negate(is.null)(1)"),
    Builtin::new("compose(..., .dir = c(\"backward\", \"forward\"))", compose)
        .lazy()
        .help("A function that applies several in turn, the last one first.")
        .example("compose(sqrt, abs)(-4)"),
    Builtin::new("partial(.f, ...)", partial)
        .lazy()
        .help("A function with some of its arguments filled in.")
        .example("partial(mean, na.rm = TRUE)(c(1, NA))"),
];

const QUIET: &str = "function(...) {
    warnings <- messages <- character()
    output <- capture.output(result <- withCallingHandlers(f(...),
        warning = function(w) {
            warnings <<- c(warnings, conditionMessage(w))
            invokeRestart('muffleWarning')
        },
        message = function(m) {
            messages <<- c(messages, conditionMessage(m))
            invokeRestart('muffleMessage')
        }))
    list(result = result, output = paste(output, collapse = '\\n'),
        warnings = warnings, messages = messages)
}";

fn wrapped(call: &mut Call, parameter: &str, code: &str) -> Result<Value> {
    let f = call.value(parameter).and_then(|f| as_mapper(call, &f))?;
    call.session.closure(code, [("f", f)])
}

fn guarded(call: &mut Call, on_success: &str, on_failure: &str) -> Result<Value> {
    let captured = [
        ("f", call.value(".f").and_then(|f| as_mapper(call, &f))?),
        ("otherwise", call.value("otherwise")?),
        ("quiet", call.arg::<bool>("quiet")?.into()),
    ];
    let code = format!(
        "function(...) tryCatch({on_success}, error = function(e) {{
            if (!quiet) message('Error: ', conditionMessage(e))
            {on_failure}
        }})"
    );
    call.session.closure(&code, captured)
}

fn compose(call: &mut Call) -> Result<Value> {
    let mut functions = dynamic_dots(call)?;
    if call.choice(".dir")? == "backward" {
        functions.reverse();
    }
    let mut composed = call.builtin_named("identity")?;
    for (position, function) in functions.iter().enumerate() {
        let outer = as_function(call, &function.value)?;
        composed = match position {
            0 => outer,
            _ => call.session.closure(
                "function(...) outer(inner(...))",
                [("outer", outer), ("inner", composed)],
            )?,
        };
    }
    Ok(composed)
}

/// The arguments that are filled in are evaluated anew at each call. `... = ` marks where the
/// others go.
fn partial(call: &mut Call) -> Result<Value> {
    let function = call.function(".f")?;
    let mut arguments = Vec::new();
    let others = Argument::positional(Value::symbol("..."));
    let dots = quosures(call)?;
    let is_marker = |dot: &Dot| dot.name == Some("...".into());
    for dot in &dots {
        arguments.push(match is_marker(dot) {
            true => others.clone(),
            false => Argument { name: dot.name, value: dot.quosure.squashed() },
        });
    }
    if !dots.iter().any(is_marker) {
        arguments.push(others);
    }
    let home = Env::new(dots.first().map_or(call.env, |dot| &dot.quosure.env));
    let name = call.expr(".f").as_symbol().unwrap_or(".f".into());
    home.set(name, function);
    let body = Language::new(name, arguments).into();
    Ok(Definition::new(Formals::new([(sym::DOTS, Value::Missing)]), body).close_over(&home))
}
