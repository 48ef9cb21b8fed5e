//! Taking a function apart, and building one from parts.

use super::calls::formals_of;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::value::{Argument, Definition, Env, Formals, Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("formals(fun = sys.function(sys.parent()), envir = parent.frame())", formals)
        .inert(&["envir"])
        .help("A function's parameters, with their defaults.")
        .example("formals(function(x, n = 2) x^n)"),
    Builtin::new("formalArgs(def)", |call| {
        let function = call.function("def")?;
        Ok(formals_of(call, &function)?.to_list().names().into())
    })
    .help("The names of a function's parameters.")
    .example("formalArgs(function(x, n = 2) x^n)"),
    Builtin::new("body(fun = sys.function(sys.parent()))", |call| match subject(call)? {
        Value::Closure(closure) => Ok(closure.definition.body.clone()),
        _ => Ok(Value::Null),
    })
    .help("A function's code. A built-in has none.")
    .example("body(function(x) x^2)"),
    Builtin::new("args(name)", |call| match call.function("name") {
        Ok(function) => {
            let formals = formals_of(call, &function)?;
            Ok(Definition::new(formals, Value::Null).close_over(&call.session.global))
        }
        Err(_) => Ok(Value::Null),
    })
    .help("Shows a function's parameters.")
    .example("args(sapply)"),
    Builtin::new("formals<-(fun, envir = environment(fun), value)", set_formals)
        .help("Replaces a function's parameters.")
        .example("f <- function(x) x; formals(f)$x <- 1"),
    Builtin::new("body<-(fun, envir = environment(fun), value)", set_body)
        .help("Replaces a function's code.")
        .example("f <- function(x) x; body(f) <- quote(x^2)"),
    Builtin::new("as.function(x, envir = parent.frame(), ...)", as_function)
        .dispatching()
        .inert(&["envir"])
        .help("Makes a function from a list: the parameters, then the body.")
        .example("as.function(alist(x = , x^2))(3)"),
];

/// The argument `fun`, which may be a name, and by default is the running function.
fn subject(call: &mut Call) -> Result<Value> {
    match call.given::<Value>("fun")? {
        Some(name) if name.as_str().is_some() => call.function("fun"),
        Some(function) => Ok(function),
        None if call.supplied("fun") => Ok(Value::Null),
        None => call.invoke("sys.function", Vec::new()),
    }
}

fn formals(call: &mut Call) -> Result<Value> {
    let function = subject(call)?;
    if function.type_name() != "closure" {
        return Ok(Value::Null);
    }
    Ok(formals_of(call, &function)?.to_list())
}

/// The function `fun` with its parameters or its body replaced.
fn rebuilt(call: &mut Call, formals: Option<Formals>, body: Option<Value>) -> Result<Value> {
    let Value::Closure(old) = call.value("fun")? else {
        bail!("'fun' must be a function that was written in R")
    };
    let env: Env = call.given("envir")?.unwrap_or(old.env.clone());
    let formals = formals.unwrap_or_else(|| old.definition.formals.clone());
    Ok(Definition::new(formals, body.unwrap_or(old.definition.body.clone())).close_over(&env))
}

fn set_formals(call: &mut Call) -> Result<Value> {
    let formals = Formals::from_list(&call.value("value")?)?;
    rebuilt(call, Some(formals), None)
}

fn set_body(call: &mut Call) -> Result<Value> {
    let body = match call.value("value")? {
        Value::Expressions(statements) => statements.at(0),
        code => Some(code),
    };
    rebuilt(call, None, body)
}

fn as_function(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if x.is_function() {
        return Ok(x);
    }
    let mut parts = Argument::from_list(&x)?;
    let Some(body) = parts.pop().filter(|_| matches!(x, Value::List(_))) else {
        bail!("list argument expected")
    };
    let formals = Formals::from_list(&Argument::to_list(&parts))?;
    Ok(Definition::new(formals, body.value).close_over(&call.arg("envir")?))
}
