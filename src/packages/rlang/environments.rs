//! Reading and changing environments, options and the calls in progress.

use super::dynamic_dots;
use super::quosure::Quosure;
use super::vectors::zap;
use crate::eval::{Builtin, Call};
use crate::value::{Argument, Env, Kind, Logical, Result, Symbol, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("get_env(env, default = NULL)", |call| {
        let (x, default) = (call.value("env")?, call.value("default")?);
        match (&x, Quosure::view(&x)) {
            (Value::Environment(_), _) => Ok(x),
            (_, Some(quosure)) => Ok(quosure.env.into()),
            _ => Ok(call.invoke("environment", args![x])?.non_null().unwrap_or(default)),
        }
    })
    .help("The environment of a function, a formula or a quosure.")
    .example("get_env(y ~ x)"),
    Builtin::new("set_env(env, new_env = parent.frame())", |call| {
        let args = args![call.value("env")?, call.value("new_env")?];
        call.invoke("environment<-", args)
    })
    .help("A function, a formula or a quosure with another environment.")
    .example("set_env(y ~ x, baseenv())"),
    Builtin::new("env_has(env = parent.frame(), nms, inherit = FALSE)", |call| {
        let names: Vector<Text> = call.arg("nms")?;
        let each = names.iter().map(|name| Ok(Logical::from(binding(call, name)?.is_some())));
        Ok(each.collect::<Result<Value>>()?.with_names(Some(names)))
    })
    .help("Whether an environment has variables of these names.")
    .example("env_has(env(a = 1), c(\"a\", \"b\"))"),
    Builtin::new("env_get(env = parent.frame(), nm, default, inherit = FALSE)", |call| {
        call.arg("nm").and_then(|name| variable(call, &name))
    })
    .lazy()
    .inert(&["default"])
    .help("A variable of an environment, or a default.")
    .example("env_get(env(a = 1), \"b\", 0)"),
    Builtin::new("env_get_list(env = parent.frame(), nms, default, inherit = FALSE)", |call| {
        let names: Vector<Text> = call.arg("nms")?;
        let each = names.iter().map(|name| variable(call, name));
        Ok(each.collect::<Result<Value>>()?.with_names(Some(names)))
    })
    .inert(&["default"])
    .help("Some variables of an environment, as a list.")
    .example("env_get_list(env(a = 1), \"a\")"),
    Builtin::new("env_poke(env = parent.frame(), nm, value)", |call| {
        let (env, name, value) = (call.arg("env")?, call.arg("nm")?, call.value("value")?);
        replaced(call, &env, name, value)
    })
    .invisible()
    .help("Sets one variable, and gives its old value.")
    .example("env_poke(env(), \"a\", 1)"),
    Builtin::new("env_bind(.env, ...)", |call| {
        let (env, mut old) = (call.arg(".env")?, Vec::new());
        for Argument { name, value } in dynamic_dots(call)? {
            let Some(name) = name else { bail!("All variables must be named.") };
            old.push((name, replaced(call, &env, name, value)?));
        }
        Ok(Value::record(old))
    })
    .lazy()
    .invisible()
    .help("Sets variables, and gives their old values.")
    .example("env_bind(env(), a = 1, b = 2)"),
    Builtin::new("env_unbind(env = parent.frame(), nms)", |call| {
        let env: Env = call.arg("env")?;
        for name in call.arg::<Vector<Text>>("nms")?.iter().filter_map(Text::as_name) {
            replaced(call, &env, name, zap())?;
        }
        Ok(env.into())
    })
    .invisible()
    .help("Removes variables.")
    .example("env_unbind(env(a = 1), \"a\")"),
    Builtin::new("env_names(env)", |call| Ok(Value::texts(call.arg::<Env>("env")?.names())))
        .help("The names of all variables in an environment.")
        .example("env_names(env(a = 1))"),
    Builtin::new("env_parent(env = parent.frame(), n = 1)", |call| {
        match call.arg::<Env>("env")?.ancestry().nth(call.arg("n")?) {
            Some(ancestor) => Ok(ancestor.into()),
            None => bail!("The empty environment has no parent."),
        }
    })
    .help("The environment that encloses another.")
    .example("env_parent(env())"),
    Builtin::new("env_clone(env, parent = env_parent(env))", |call| {
        let (env, parent) = (call.value("env")?, call.arg("parent")?);
        let variables = call.invoke("as.list", args![env, "all.names" => true])?;
        call.data_env(&variables, &parent).map(Value::from)
    })
    .help("A new environment with the same variables.")
    .example("env_clone(env(a = 1))$a"),
    Builtin::new("as_environment(x, parent = empty_env())", |call| {
        let (x, parent) = (call.value("x")?, call.arg("parent")?);
        call.data_env(&x, &parent).map(Value::from)
    })
    .help("A list as an environment.")
    .example("as_environment(list(a = 1))$a"),
    Builtin::new("ns_env(x = parent.frame())", |call| match call.value("x")? {
        name if name.as_str().is_some() => call.invoke("asNamespace", args![name]),
        other => {
            call.invoke("get_env", args![other]).and_then(|env| call.invoke("topenv", args![env]))
        }
    })
    .help("The namespace of a package, or that which a function belongs to.")
    .example("ns_env(\"stats\")"),
    Builtin::new("is_namespace(x)", |call| {
        call.value("x").and_then(|x| call.invoke("isNamespace", args![x]))
    })
    .help("Whether a value is a package's namespace.")
    .example("is_namespace(globalenv())"),
    Builtin::new("is_reference(x, y)", |call| {
        let (x, y) = (call.value("x")?, call.value("y")?);
        Ok((x.is_same_vector(&y) || x.kind() == Kind::Other && x.identical(&y)).into())
    })
    .help("Whether two values are the very same object.")
    .example("is_reference(globalenv(), global_env())"),
    Builtin::new("current_call()", |call| Ok(call.session.call_of(call.env)))
        .help("The call of the running function.")
        .example("(function(x) current_call())(1)"),
    Builtin::new("caller_arg(arg)", |call| {
        let name = call.expr("arg").as_symbol().unwrap_or("arg".into());
        let env = call.env_of("arg");
        Ok(Quosure::of_parameter(call, name, &env)?.label().into())
    })
    .lazy()
    .help("What the caller wrote for an argument, as a label for messages.")
    .example("(function(x) caller_arg(x))(a + b)"),
    Builtin::new("peek_option(name)", |call| {
        call.arg::<Symbol>("name").map(|it| call.session.option(it))
    })
    .help("The value of an option.")
    .example("peek_option(\"digits\")"),
    Builtin::new("is_interactive()", |call| match call.session.option("rlang_interactive") {
        Value::Null => call.invoke("interactive", Vec::new()),
        stated => Ok(stated),
    })
    .help("Like interactive, unless the option rlang_interactive says otherwise.")
    .example("is_interactive()"),
];

fn binding(call: &mut Call, name: &Text) -> Result<Option<Value>> {
    let (env, inherits) = (call.arg::<Env>("env")?, call.arg::<bool>("inherit")?);
    Ok(name.as_name().and_then(|name| if inherits { env.find(name) } else { env.get(name) }))
}

fn variable(call: &mut Call, name: &Text) -> Result<Value> {
    match binding(call, name)? {
        Some(found) => call.session.force(found),
        None if call.supplied("default") => call.value("default"),
        None => bail!("Can't find `{name}` in environment."),
    }
}

/// Gives the old value. On both sides, `zap()` stands for there being none.
fn replaced(call: &mut Call, env: &Env, name: Symbol, value: Value) -> Result<Value> {
    let old = env.get(name).map(|old| call.session.force(old)).transpose()?;
    if !value.inherits("rlang_zap") {
        call.invoke("assign", args![name.name(), value, "envir" => env.clone()])?;
    } else if old.is_some() {
        call.invoke("rm", args!["list" => name.name(), "envir" => env.clone()])?;
    }
    Ok(old.unwrap_or_else(zap))
}
