//! Variables that are named at run time: `assign`, `get`, `ls` and `rm`.

use super::environments::{as_environment, frame_numbered, variables_of};
use crate::eval::{Builtin, Call};
use crate::value::{Env, Promise, Result, Symbol, Text, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "assign(x, value, pos = -1, envir = as.environment(pos), inherits = FALSE, \
         immediate = TRUE)",
        assign,
    )
    .invisible()
    .inert(&["immediate"])
    .help("Assigns to the variable that a string names.")
    .example("assign(\"n\", 3)"),
    Builtin::new(
        "get(x, pos = -1L, envir = as.environment(pos), mode = \"any\", inherits = TRUE)",
        get,
    )
    .help("The value of the variable that a string names.")
    .example("get(\"pi\")"),
    Builtin::new(
        "get0(x, envir = parent.frame(), mode = \"any\", inherits = TRUE, ifnotfound = NULL)",
        get_or_else,
    )
    .inert(&["ifnotfound"])
    .help("Like get, but gives ifnotfound where there is no such variable.")
    .example("get0(\"absent\", ifnotfound = 0)"),
    Builtin::new(
        "mget(x, envir = parent.frame(), mode = \"any\", ifnotfound, inherits = FALSE)",
        get_several,
    )
    .inert(&["mode", "inherits"])
    .help("The values of several variables, as a list.")
    .example("a <- 1; b <- 2; mget(c(\"a\", \"b\"))"),
    Builtin::new("exists(x, where = -1, envir, frame, mode = \"any\", inherits = TRUE)", exists)
        .inert(&["where", "envir"])
        .help("Whether there is a variable of this name.")
        .example("exists(\"pi\")"),
    Builtin::new(
        "ls(name, pos = -1L, envir = as.environment(pos), all.names = FALSE, pattern, \
         sorted = TRUE)",
        list,
    )
    .inert(&["pos"])
    .help("The names of the variables.")
    .example("x <- 1; ls()"),
    Builtin::new(
        "objects(name, pos = -1L, envir = as.environment(pos), all.names = FALSE, pattern, \
         sorted = TRUE)",
        list,
    )
    .inert(&["pos"])
    .help("The same as ls.")
    .example("x <- 1; objects()"),
    Builtin::new(
        "rm(..., list = character(), pos = -1, envir = as.environment(pos), inherits = FALSE)",
        remove,
    )
    .lazy()
    .invisible()
    .help("Removes variables.")
    .example("x <- 1; rm(x)"),
    Builtin::new(
        "remove(..., list = character(), pos = -1, envir = as.environment(pos), \
         inherits = FALSE)",
        remove,
    )
    .lazy()
    .invisible()
    .help("The same as rm.")
    .example("x <- 1; remove(x)"),
    Builtin::new(
        "delayedAssign(x, value, eval.env = parent.frame(1), assign.env = parent.frame(1))",
        delay,
    )
    .lazy()
    .invisible()
    .help("Makes a variable whose code is evaluated on first use.")
    .example("delayedAssign(\"late\", print(1))"),
];

/// Sets a variable, unless it is locked.
pub fn bind(call: &mut Call, env: &Env, name: Symbol, value: Value) -> Result<()> {
    if env.parent().is_none() {
        bail!("cannot assign values in the empty environment");
    }
    call.session.assign(name, value, false, env)
}

/// The environment that `envir` gives, or else the parameter `place`.
pub(super) fn chosen_env(call: &mut Call, place: &str) -> Result<Env> {
    match (call.given("envir")?, call.given::<Value>(place)?) {
        (Some(Value::Environment(env)), _) => Ok(env),
        (Some(data @ Value::List(_)), _) | (None, Some(data)) => as_environment(call, &data),
        (Some(_), _) => bail!("invalid 'envir' argument"),
        (None, None) => Ok(call.env.clone()),
    }
}

fn variable_name(call: &mut Call) -> Result<Symbol> {
    let x = call.value("x")?;
    match x.as_symbol().filter(|name| !name.name().is_empty()) {
        Some(name) => Ok(name),
        None if x.len() > 1 => bail!("first argument has length > 1"),
        None => Err(error!("invalid first argument").hint("give the variable's name in quotes")),
    }
}

fn assign(call: &mut Call) -> Result<Value> {
    let name = variable_name(call)?;
    let value = call.value("value")?;
    let mut env = chosen_env(call, "pos")?;
    if call.arg("inherits")? {
        env = env.holder(name).unwrap_or(call.session.global.clone());
    }
    bind(call, &env, name, value.clone())?;
    Ok(value)
}

pub(super) fn has_mode(call: &mut Call, binding: Value, mode: &str) -> Result<bool> {
    let mode = if matches!(mode, "integer" | "double") { "numeric" } else { mode };
    Ok(mode == "any" || call.session.force(binding)?.mode() == mode)
}

/// The binding of `name` that the call's `mode` and `inherits` ask for. It may be a promise.
fn look_up(call: &mut Call, name: Symbol, env: &Env) -> Result<Option<Value>> {
    let reach = if call.arg("inherits")? { usize::MAX } else { 1 };
    let mode: Text = call.arg("mode")?;
    for binding in env.ancestry().take(reach).filter_map(|env| env.get(name)) {
        if has_mode(call, binding.clone(), mode.as_str())? {
            return Ok(Some(binding));
        }
    }
    Ok(None)
}

fn get(call: &mut Call) -> Result<Value> {
    let (name, env) = (variable_name(call)?, chosen_env(call, "pos")?);
    let mut found = look_up(call, name, &env)?;
    if found.is_none() && call.arg("inherits")? && env.find(name).is_none() {
        found = call.session.last_resort(name, &env);
    }
    match (found, call.arg::<Text>("mode")?.as_str()) {
        (Some(Value::Missing | Value::Dots(_)), _) => call.session.variable(name, &env),
        (Some(binding), _) => call.session.force(binding),
        (None, "any") => bail!("object '{name}' not found"),
        (None, mode) => bail!("object '{name}' of mode '{mode}' was not found"),
    }
}

fn get_or_else(call: &mut Call) -> Result<Value> {
    let (name, env) = (variable_name(call)?, chosen_env(call, "envir")?);
    match look_up(call, name, &env)? {
        None | Some(Value::Dots(_)) => call.value("ifnotfound"),
        Some(binding) => call.session.force(binding),
    }
}

fn get_several(call: &mut Call) -> Result<Value> {
    let (names, env): (Vector<Text>, _) = (call.arg("x")?, chosen_env(call, "envir")?);
    let fallbacks: Option<Vector<Value>> = call.optional("ifnotfound")?;
    let mut values = Vec::new();
    for (i, name) in names.iter().enumerate() {
        let fallback = fallbacks.as_ref().map(|fallbacks| fallbacks.cycled(i));
        values.push(match (look_up(call, name.as_str().into(), &env)?, fallback) {
            (Some(binding), _) => call.session.force(binding)?,
            (None, Some(function)) if function.is_function() => {
                call.apply(&function, args![name.clone()])?
            }
            (None, Some(fallback)) => fallback,
            (None, None) => bail!("value for ‘{name}’ not found"),
        });
    }
    Ok(Value::list(values).with_names(Some(names.bare())))
}

fn exists(call: &mut Call) -> Result<Value> {
    let env = match call.optional("frame")? {
        Some(number) => frame_numbered(call, number)?,
        None => chosen_env(call, "where")?,
    };
    let name = variable_name(call)?;
    Ok(look_up(call, name, &env)?.is_some().into())
}

fn list(call: &mut Call) -> Result<Value> {
    let env = chosen_env(call, if call.supplied("name") { "name" } else { "pos" })?;
    let names = Value::texts(variables_of(&env, call.arg("all.names")?, call.arg("sorted")?));
    match call.optional::<Value>("pattern")? {
        Some(pattern) => call.invoke("grep", args![pattern, names, "value" => true]),
        None => Ok(names),
    }
}

fn remove(call: &mut Call) -> Result<Value> {
    let written: Option<Vec<Symbol>> = call.raw_dots().map(|arg| arg.expr().as_symbol()).collect();
    let Some(mut names) = written else {
        return Err(error!("... must contain names or character strings")
            .hint("for names that are worked out, write rm(list = ...)"));
    };
    let listed: Vector<Text> = call.given("list")?.unwrap_or_default();
    names.extend(listed.iter().map(|name| Symbol::new(name.as_str())));
    let (env, inherits) = (chosen_env(call, "pos")?, call.arg::<bool>("inherits")?);
    for name in names {
        let holder = env.holder(name).filter(|_| inherits).unwrap_or(env.clone());
        if holder == call.session.base {
            bail!("cannot remove variables from the base environment");
        } else if holder.slots().layout.locks().is_some_and(|locks| locks.sealed) {
            bail!("cannot remove bindings from a locked environment");
        } else if holder.remove(name).is_none() {
            call.warn(format!("object '{name}' not found"))?;
        } else if holder.slots().layout.locks().is_some() {
            holder.edit_locks(|locks| _ = locks.variables.remove(&name));
        }
    }
    Ok(Value::Null)
}

fn delay(call: &mut Call) -> Result<Value> {
    let promise = Promise::new(call.expr("value"), None, &call.arg("eval.env")?);
    let (name, env) = (variable_name(call)?, call.arg("assign.env")?);
    bind(call, &env, name, promise.into()).map(|()| Value::Null)
}
