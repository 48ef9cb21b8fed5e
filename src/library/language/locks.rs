//! Guarding variables and environments against change, and variables that run a function.

use crate::eval::{Builtin, Call};
use crate::value::{Env, Result, Symbol, Value};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("lockBinding(sym, env)", |call| {
        let (name, env) = variable(call)?;
        env.edit_locks(|locks| _ = locks.variables.insert(name));
        Ok(Value::Null)
    })
    .invisible()
    .help("Makes assignment to a variable an error.")
    .example("g <- 9.81; lockBinding(\"g\", environment())"),
    Builtin::new("unlockBinding(sym, env)", |call| {
        let (name, env) = variable(call)?;
        let names = env.names();
        env.edit_locks(|locks| {
            if locks.frozen {
                locks.frozen = false;
                locks.variables.extend(names);
            }
            locks.variables.remove(&name);
        });
        Ok(Value::Null)
    })
    .invisible()
    .help("Undoes lockBinding().")
    .example("g <- 9.81; unlockBinding(\"g\", environment())"),
    Builtin::new("bindingIsLocked(sym, env)", |call| {
        let (name, env) = variable(call)?;
        Ok(env.check_unlocked(name).is_err().into())
    })
    .help("Whether a variable is locked.")
    .example("bindingIsLocked(\"pi\", baseenv())"),
    Builtin::new("lockEnvironment(env, bindings = FALSE)", |call| {
        let env: Env = call.arg("env")?;
        let names = if call.arg("bindings")? { env.names() } else { Vec::new() };
        env.edit_locks(|locks| {
            locks.sealed = true;
            locks.variables.extend(names);
        });
        Ok(Value::Null)
    })
    .invisible()
    .help("Makes adding or removing a variable an error.")
    .example("lockEnvironment(new.env())"),
    Builtin::new("environmentIsLocked(env)", |call| {
        let env: Env = call.arg("env")?;
        let is_sealed = env.slots().layout.locks().is_some_and(|locks| locks.sealed);
        Ok(is_sealed.into())
    })
    .help("Whether an environment is locked.")
    .example("environmentIsLocked(globalenv())"),
    Builtin::new("makeActiveBinding(sym, fun, env)", make_active)
        .invisible()
        .help(
            "Makes a variable that calls a function: with no argument to read, \
             and one to assign.",
        )
        .example("makeActiveBinding(\"die\", function() sample(6, 1), environment()); die"),
    Builtin::new("bindingIsActive(sym, env)", |call| {
        let (name, env) = variable(call)?;
        Ok(env.active_function(name).is_some().into())
    })
    .help("Whether a variable calls a function.")
    .example("bindingIsActive(\"pi\", baseenv())"),
    Builtin::new("activeBindingFunction(sym, env)", |call| {
        let (name, env) = variable(call)?;
        env.active_function(name).ok_or_else(|| error!("no active binding for \"{name}\""))
    })
    .help("The function that a variable calls.")
    .example(
        "makeActiveBinding(\"one\", function() 1, globalenv()); activeBindingFunction(\"one\", \
         globalenv())",
    ),
];

fn make_active(call: &mut Call) -> Result<Value> {
    let (name, env): (Symbol, Env) = (call.arg("sym")?, call.arg("env")?);
    let function = call.value("fun")?;
    if !function.is_function() {
        bail!("not a function");
    } else if env.get(name).is_some() && env.active_function(name).is_none() {
        bail!("symbol already has a regular binding");
    }
    env.check_unlocked(name)?;
    env.set_active(name, function);
    Ok(Value::Null)
}

fn variable(call: &mut Call) -> Result<(Symbol, Env)> {
    let (name, env): (Symbol, Env) = (call.arg("sym")?, call.arg("env")?);
    if env.get(name).is_some() {
        return Ok((name, env));
    }
    let built_in = env.namespace_name().and_then(|it| call.session.packages.built_in_named(it));
    match built_in.filter(|package| package.stand_ins.is_none()) {
        Some(package) => bail!("no binding for \"{name}\" in betahat's own {}", package.name),
        None => bail!("no binding for \"{name}\""),
    }
}
