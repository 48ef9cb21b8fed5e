//! What a function can learn about its own call, and calls that are built at run time.

use crate::eval::{Builtin, Call, Frame, choose, dots_in, matched_call, with_dots_numbered};
use crate::value::{
    Arg, Argument, Env, Formals, Language, Promise, Result, Symbol, Text, Value, Vector, sym,
};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("missing(x, ...)", missing)
        .lazy()
        .inert(&["x"])
        .help("Whether the caller left an argument out.")
        .example("(function(n = 1) missing(n))()"),
    Builtin::new("hasArg(name)", has_argument)
        .lazy()
        .help("Whether the running function was given an argument of this name.")
        .example("(function(...) hasArg(trim))(trim = 0.1)"),
    Builtin::new("nargs()", |call| Ok(own_frame(call).map_or(0, |frame| frame.args.len()).into()))
        .help("How many arguments the running function was given.")
        .example("(function(...) nargs())(1, 2)"),
    Builtin::new("on.exit(expr = NULL, add = FALSE, after = TRUE)", on_exit)
        .lazy()
        .invisible()
        .help("Evaluates code when the running function ends, even by an error.")
        .example("(function() on.exit(print(\"done\")))()"),
    Builtin::new("match.arg(arg, choices, several.ok = FALSE)", match_arg)
        .help("The one of a parameter's choices that its argument abbreviates.")
        .example("match.arg(\"med\", c(\"mean\", \"median\"))"),
    Builtin::new("match.call(definition, call, expand.dots = TRUE, envir)", match_call)
        .inert(&["expand.dots", "envir"])
        .help("The running function's call, with every argument under its full name.")
        .example("(function(weights) match.call())(w = 1)"),
    Builtin::new("match.fun(FUN, descend = TRUE)", |call| call.function("FUN"))
        .inert(&["descend"])
        .help("A function, given it or its name.")
        .example("match.fun(\"c\")(1, 2)"),
    Builtin::new("sys.call(which = 0)", |call| from_frame(call, Frame::shown_call))
        .help("The call of a running function, as it was written.")
        .example("(function(x) sys.call())(1 + 2)"),
    Builtin::new("sys.function(which = 0)", |call| {
        from_frame(call, |frame| Value::Closure(frame.function.clone()))
    })
    .help("A running function.")
    .example("(function() sys.function())()"),
    Builtin::new("sys.frame(which = 0)", sys_frame)
        .help("The environment of a running function; 0 is the global one.")
        .example("sys.frame(0)"),
    Builtin::new("sys.calls()", |call| {
        Ok(Value::list(call.session.frames.iter().map(Frame::shown_call)))
    })
    .help("The calls that are under way, outermost first.")
    .example("(function() sys.calls())()"),
    Builtin::new("sys.frames()", |call| {
        Ok(Value::list(call.session.frames.iter().map(|frame| frame.env.clone().into())))
    })
    .help("The environments of the calls that are under way, outermost first.")
    .example("(function() length(sys.frames()))()"),
    Builtin::new("sys.parents()", |call| {
        Ok(call.session.frames.iter().map(|frame| depth_of(call, &frame.caller) as i32).collect())
    })
    .help("For each call under way, the number of the frame that made it.")
    .example("(function() sys.parents())()"),
    Builtin::new("sys.nframe()", |call| Ok(own_depth(call).into()))
        .help("How many calls are under way.")
        .example("sys.nframe()"),
    Builtin::new("sys.parent(n = 1)", |call| {
        parent_frame(call).map(|env| depth_of(call, &env).into())
    })
    .help("The number of the caller's frame.")
    .example("(function() sys.parent())()"),
    Builtin::new("parent.frame(n = 1)", |call| parent_frame(call).map(Into::into))
        .help("The environment from which the running function was called.")
        .example("(function() parent.frame())()"),
    Builtin::new("do.call(what, args, quote = FALSE, envir = parent.frame())", do_call)
        .transparent()
        .help("Calls a function with the elements of a list as its arguments.")
        .example("do.call(c, list(1, b = 2))"),
    Builtin::new("Recall(...)", recall)
        .lazy()
        .transparent()
        .help("Calls the running function again, whatever its name.")
        .example("(function(n) if (n < 2) 1 else n * Recall(n - 1))(5)"),
    Builtin::new("...length()", |call| Ok(dots_in(call.env)?.len().into()))
        .help("How many arguments ... holds.")
        .example("(function(...) ...length())(1, 2)"),
    Builtin::new("...names()", |call| {
        Ok(Argument::names(dots_in(call.env)?.iter().map(|arg| arg.name)).into())
    })
    .help("The names of the arguments in ....")
    .example("(function(...) ...names())(a = 1)"),
    Builtin::new("...elt(n)", dots_element)
        .help("One of the arguments in ....")
        .example("(function(...) ...elt(2))(5, 6)"),
];

fn own_frame<'a>(call: &'a Call) -> Option<&'a Frame> {
    call.session.frame_of(call.env).map(|(_, frame)| frame)
}

/// The number of the frame that the call is made from, or 0 at top level.
fn own_depth(call: &Call) -> usize {
    call.session.position_in(call.env).map_or(0, |position| position + 1)
}

/// The number of the first frame that ran in `env`. That of the global one is 0.
fn depth_of(call: &Call, env: &Env) -> usize {
    let first = call.session.frames.iter().position(|frame| frame.env == *env);
    first.filter(|_| *env != call.session.global).map_or(0, |position| position + 1)
}

fn missing(call: &mut Call) -> Result<Value> {
    let written = call.written.as_language().and_then(|written| written.operand(0));
    let answer = written.and_then(Value::as_symbol).and_then(|name| match name.dots_position() {
        Some(n) => Some(dots_in(call.env).ok()?.len() < n),
        None => call.session.is_missing(name, call.env),
    });
    answer.map(Into::into).ok_or_else(|| error!("'missing' can only be used for arguments"))
}

fn has_argument(call: &mut Call) -> Result<Value> {
    let Some(name) = call.expr("name").as_symbol() else { bail!("invalid 'name' argument") };
    let Some(frame) = own_frame(call) else { return Ok(false.into()) };
    let function = Value::Closure(frame.function.clone());
    let args = with_dots_numbered(&frame.call, &frame.args);
    let matched = matched_call(Value::Null, &formals_of(call, &function)?, &args)?;
    Ok(matched.arguments.iter().any(|argument| argument.name == Some(name)).into())
}

fn on_exit(call: &mut Call) -> Result<Value> {
    let expr = call.expr("expr");
    let add = call.arg::<bool>("add")?;
    let after = call.arg::<bool>("after")?;
    if let Some(position) = call.session.position_in(call.env) {
        let pending = &mut call.session.frames[position].on_exit;
        if !add {
            pending.clear();
        }
        pending.insert(if after { pending.len() } else { 0 }, expr);
    }
    Ok(Value::Null)
}

fn match_arg(call: &mut Call) -> Result<Value> {
    let choices: Vector<Text> = match call.optional("choices")? {
        Some(choices) => choices,
        None => {
            let formals = own_frame(call)
                .map(|frame| frame.function.definition.formals.to_list())
                .unwrap_or_default();
            let Some(default) = formals.field(&call.deparsed("arg")) else {
                bail!("argument \"choices\" is missing, with no default")
            };
            call.eval(default)?.into_vector()?
        }
    };
    let (arg, several): (Value, bool) = (call.value("arg")?, call.arg("several.ok")?);
    let spelled: Vec<&str> = choices.iter().map(Text::as_str).collect();
    let pick =
        |given: &Text| choose(given.as_str(), &spelled).map(|position| choices[position].clone());
    match arg.elements::<Text>() {
        None if arg.is_null() => Ok(choices.at(0).into()),
        None => bail!("'arg' must be NULL or a character vector"),
        Some(given) if !several && given == &choices[..] => Ok(choices.at(0).into()),
        Some([given]) => Ok(pick(given)?.into()),
        Some(given @ [first, ..]) if several => {
            match given.iter().filter_map(|given| pick(given).ok()).collect::<Vec<_>>() {
                none if none.is_empty() => pick(first).map(Into::into),
                picked => Ok(picked.into()),
            }
        }
        Some(_) => bail!("'arg' must be of length 1"),
    }
}

/// The parameters of any function.
pub fn formals_of(call: &mut Call, function: &Value) -> Result<Formals> {
    match function {
        Value::Closure(closure) => Ok(closure.definition.formals.clone()),
        Value::Builtin(id) => Ok(call.session.signature(*id)?.formals.clone()),
        _ => bail!("invalid 'definition' argument"),
    }
}

fn match_call(call: &mut Call) -> Result<Value> {
    let running = own_frame(call).map(|frame| {
        (
            Value::Closure(frame.function.clone()),
            frame.shown_call(),
            with_dots_numbered(&frame.call, &frame.args),
        )
    });
    let (function, written, args) =
        match (call.optional::<Value>("definition")?, call.optional::<Value>("call")?, running) {
            (definition, Some(Value::Language(given)), running) => {
                // The environment matters only for what `...` stands for.
                if given.operands().any(|operand| operand.as_symbol() == Some(sym::DOTS)) {
                    call.refuse("envir")?;
                }
                let args = given
                    .arguments
                    .iter()
                    .map(|argument| Arg::new(argument.name, &argument.value))
                    .collect();
                (
                    definition.or(running.map(|running| running.0)).unwrap_or_default(),
                    Value::Language(given),
                    args,
                )
            }
            (definition, None, Some((function, written, args))) => {
                (definition.unwrap_or(function), written, args)
            }
            (_, None, None) => bail!("match.call() was called from outside a function"),
            _ => bail!("invalid 'call' argument"),
        };
    let formals = formals_of(call, &function)?;
    let mut matched = matched_call(
        written.as_language().map_or(function, |written| written.function.clone()),
        &formals,
        &args,
    )?;
    let in_dots =
        |argument: &Argument| argument.name.is_none_or(|name| !formals.names.contains(&name));
    if let Some(start) = matched.arguments.iter().position(in_dots)
        && !call.arg::<bool>("expand.dots")?
    {
        let dots: Vec<Argument> =
            matched.arguments.extract_if(.., |argument| in_dots(argument)).collect();
        matched.arguments.insert(start, Argument::named("...", Argument::to_list(&dots)));
    }
    Ok(matched.into())
}

/// Something of frame `which`: counted from the top if positive, and else back from the caller.
fn from_frame(call: &mut Call, read: fn(&Frame) -> Value) -> Result<Value> {
    let which: i32 = call.arg("which")?;
    match if which > 0 { which } else { own_depth(call) as i32 + which } {
        0 => Ok(Value::Null),
        number => usize::try_from(number - 1)
            .ok()
            .and_then(|i| call.session.frames.get(i))
            .map(read)
            .ok_or_else(|| error!("not that many frames on the stack")),
    }
}

fn sys_frame(call: &mut Call) -> Result<Value> {
    let frame = if call.arg::<i32>("which")? == 0 {
        Value::Null
    } else {
        from_frame(call, |frame| frame.env.clone().into())?
    };
    Ok(frame.non_null().unwrap_or_else(|| call.session.global.clone().into()))
}

pub(super) fn parent_frame(call: &mut Call) -> Result<Env> {
    let generations: usize = call.arg("n")?;
    let mut env = call.env;
    // Each caller's frame is older than the one that it called.
    let mut older = call.session.frames.iter().rev();
    for _ in 0..generations {
        let Some(frame) = older.find(|frame| frame.env == *env) else {
            return Ok(call.session.global.clone());
        };
        env = &frame.caller;
    }
    Ok(env.clone())
}

fn do_call(call: &mut Call) -> Result<Value> {
    let what = call.value("what")?;
    let list = call.value("args")?;
    let env = call.arg("envir")?;
    if list.elements::<Value>().is_none() {
        bail!("second argument must be a list");
    }
    let function = match what.as_symbol() {
        Some(name) => call.session.function(name, &env)?,
        None if what.is_function() => what.clone(),
        None => bail!("'what' must be a function or character string"),
    };
    let (arguments, quote): (_, bool) = (Argument::from_list(&list)?, call.arg("quote")?);
    let pass = |Argument { name, value }: &Argument| match value {
        Value::Symbol(_) | Value::Language(_) if !quote => {
            Arg::new(*name, Promise::new(value.clone(), None, &env))
        }
        _ => Arg::new(*name, value),
    };
    let args = arguments.iter().map(pass).collect();
    let written = Language::new(what.as_symbol().map_or(what, Symbol::into), arguments).into();
    call.session.call_function(&function, args, &written, &env)
}

fn recall(call: &mut Call) -> Result<Value> {
    let Some(function) = own_frame(call).map(|frame| Value::Closure(frame.function.clone())) else {
        bail!("Recall called from outside a closure")
    };
    call.session.call_function(&function, call.all_args().to_vec(), call.written, call.env)
}

fn dots_element(call: &mut Call) -> Result<Value> {
    let name = Value::symbol(&format!("..{}", call.arg::<usize>("n")?));
    call.eval(&name)
}
