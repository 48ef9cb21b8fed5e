//! Making environments, and finding one's way among them.

use super::variables::bind;
use crate::eval::{Builtin, Call};
use crate::value::order::collate;
use crate::value::{Argument, Env, Result, Symbol, Value, sym};
use crate::{args, bail, error};
use std::rc::Rc;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("new.env(hash = TRUE, parent = parent.frame(), size = 29L)", |call| {
        Ok(Env::new(&call.arg("parent")?).into())
    })
    .inert(&["hash", "size"])
    .help("An empty environment: a store of variables that is shared, never copied.")
    .example("e <- new.env(); e$n <- 1"),
    Builtin::new("globalenv()", |call| Ok(call.session.global.clone().into()))
        .help("The environment of top-level code.")
        .example("globalenv()"),
    Builtin::new("baseenv()", |call| Ok(call.session.base.clone().into()))
        .help("The environment of the package base, at the end of the search path.")
        .example("baseenv()"),
    Builtin::new("emptyenv()", |call| Ok(call.session.base.parent().into()))
        .help("The environment that has no variables and no parent.")
        .example("emptyenv()"),
    Builtin::new("topenv(envir = parent.frame())", |call| {
        let top = call.arg::<Env>("envir")?.ancestry().find(|env| env.label().is_some());
        Ok(top.unwrap_or(call.session.global.clone()).into())
    })
    .help("The first enclosing environment that belongs to no function.")
    .example("topenv()"),
    Builtin::new("environment(fun = NULL)", environment)
        .help("The environment of a function or formula; without one, that of the running code.")
        .example("environment(y ~ x)"),
    Builtin::new("environment<-(fun, value)", set_environment)
        .help("Sets where a function or formula looks for its variables.")
        .example("f <- function() n; environment(f) <- list2env(list(n = 1))"),
    Builtin::new("parent.env(env)", |call| {
        let parent = call.arg::<Env>("env")?.parent();
        parent.map(Into::into).ok_or_else(|| error!("the empty environment has no parent"))
    })
    .help("The environment that encloses another.")
    .example("parent.env(new.env())"),
    Builtin::new("parent.env<-(env, value)", set_parent)
        .help("Sets the environment that encloses another.")
        .example("e <- new.env(); parent.env(e) <- baseenv()"),
    Builtin::new("environmentName(env)", |call| match call.value("env")? {
        Value::Environment(env) => Ok(name_of(&env).into()),
        _ => Ok(Value::texts([""; 0])),
    })
    .help("The name of a lasting environment, or \"\".")
    .example("environmentName(globalenv())"),
    Builtin::new("as.environment(x)", |call| {
        call.value("x").and_then(|x| as_environment(call, &x)).map(Into::into)
    })
    .dispatching()
    .help("An environment from a list, or from a place in the search path.")
    .example("as.environment(list(a = 1))$a"),
    Builtin::new("list2env(x, envir = NULL, parent = parent.frame(), hash, size)", list_to_env)
        .inert(&["parent", "hash", "size"])
        .help("Puts the elements of a list into an environment.")
        .example("list2env(list(a = 1))$a"),
];

/// An environment's variables. Those that start with a dot are hidden unless `all`.
pub fn variables_of(env: &Env, all: bool, sorted: bool) -> Vec<Symbol> {
    let mut names = env.names();
    names.retain(|name| all || !name.name().starts_with('.'));
    if sorted {
        names.sort_by(|a, b| collate(a.name(), b.name()));
    }
    names
}

/// R's `sys.frame`.
pub fn frame_numbered(call: &mut Call, number: i32) -> Result<Env> {
    match call.invoke("sys.frame", args![number])? {
        Value::Environment(env) => Ok(env),
        _ => bail!("not that many frames on the stack"),
    }
}

fn name_of(env: &Env) -> String {
    let attribute = env.attributes().borrow().get("name".into()).and_then(Value::as_symbol);
    let name = env.namespace_name().or(env.label().or(attribute).map(Symbol::name));
    name.unwrap_or_default().into()
}

/// R's `as.environment`. Position -1 is the caller's environment.
pub fn as_environment(call: &mut Call, x: &Value) -> Result<Env> {
    match (x, x.as_str(), x.first::<i32>()) {
        (Value::Environment(env), ..) => Ok(env.clone()),
        (Value::List(_), ..) => {
            let empty = call.session.base.parent().unwrap_or_else(Env::unwatched);
            call.data_env(x, &empty)
        }
        (_, Some(wanted), _) => {
            let found = call.session.search_path().into_iter().find(|(name, _)| name == wanted);
            found
                .map(|(_, env)| env)
                .ok_or_else(|| error!("no item called \"{wanted}\" on the search list"))
        }
        (_, _, Some(-1)) => Ok(call.env.clone()),
        (_, _, Some(position)) => {
            let index = usize::try_from(position).ok().and_then(|position| position.checked_sub(1));
            let found = index.and_then(|index| call.session.search_path().into_iter().nth(index));
            found.map(|(_, env)| env).ok_or_else(|| error!("invalid 'pos' argument"))
        }
        (Value::Null, ..) => bail!("using 'as.environment(NULL)' is defunct"),
        _ => bail!("invalid object for 'as.environment'"),
    }
}

fn environment(call: &mut Call) -> Result<Value> {
    Ok(match call.value("fun")? {
        Value::Null => call.env.clone().into(),
        Value::Closure(closure) => closure.env.clone().into(),
        Value::Builtin(id) if id.primitive => Value::Null,
        Value::Builtin(id) => {
            let home = call.session.packages.home_of(id);
            call.session.packages.namespace(home).map(|namespace| namespace.env.clone()).into()
        }
        other => other.attribute(sym::ENVIRONMENT).into(),
    })
}

fn set_environment(call: &mut Call) -> Result<Value> {
    match (call.take("fun")?, call.value("value")?) {
        (Value::Closure(mut closure), Value::Environment(env)) => {
            Rc::make_mut(&mut closure).env = env;
            Ok(Value::Closure(closure))
        }
        (Value::Closure(_), Value::Null) => bail!("use of NULL environment is defunct"),
        (other, env @ (Value::Environment(_) | Value::Null)) => {
            Ok(other.with_attribute(sym::ENVIRONMENT, env))
        }
        _ => bail!("replacement object is not an environment"),
    }
}

fn set_parent(call: &mut Call) -> Result<Value> {
    let (env, parent): (Env, Env) = (call.arg("env")?, call.arg("value")?);
    if env.label().is_some_and(|label| !label.name().starts_with("imports:")) {
        bail!("can not set the parent of the environment '{}'", name_of(&env));
    } else if parent.ancestry().any(|ancestor| ancestor == env) {
        bail!("cycles in parent chains are not allowed");
    }
    env.set_parent(Some(parent));
    Ok(env.into())
}

fn list_to_env(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if !matches!(x, Value::List(_)) {
        bail!("first argument must be a named list");
    }
    let env = match call.optional("envir")? {
        Some(env) => env,
        None => Env::new(&call.arg("parent")?),
    };
    for Argument { name, value } in Argument::from_list(&x)? {
        let Some(name) = name else {
            bail!("names(x) must be a character vector of the same length as x")
        };
        bind(call, &env, name, value)?;
    }
    Ok(env.into())
}
