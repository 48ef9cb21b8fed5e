//! Writing generic functions and methods.

use crate::eval::dispatch::{Method, dispatch_classes};
use crate::eval::{Builtin, Call};
use crate::value::{Error, Jump, Result, Symbol, Text, Value};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("UseMethod(generic, object)", use_method)
        .help("Hands the running call to the method for its first argument's class.")
        .example("area <- function(shape) UseMethod(\"area\")"),
    Builtin::new("NextMethod(generic = NULL, object = NULL, ...)", next_method)
        .lazy()
        .transparent()
        .help("Calls the method for the next class, with the same arguments.")
        .example("print.loud <- function(x) { cat(\"!\\n\"); NextMethod() }"),
    Builtin::new("getS3method(f, class, optional = FALSE)", get_method)
        .help("The method of a generic for a class.")
        .example("getS3method(\"print\", \"default\")"),
    Builtin::new(".class2(x)", |call| Ok(dispatch_classes(&call.value("x")?)))
        .help("The classes that dispatch tries, implicit ones included.")
        .example(".class2(1:3)"),
];

fn use_method(call: &mut Call) -> Result<Value> {
    let (generic, object) = (call.arg("generic")?, call.given("object")?);
    let value = call.session.use_method(generic, object, call.env)?;
    Err(Error::jump(Jump::Return(call.env.clone()), value))
}

fn next_method(call: &mut Call) -> Result<Value> {
    let Some((_, frame)) = call.session.frame_of(call.env) else {
        bail!("NextMethod called from outside a method dispatch")
    };
    let (mut args, written, method) =
        (frame.args.clone(), frame.call.clone(), frame.method.clone());
    for extra in call.raw_dots() {
        match args.iter_mut().find(|arg| arg.name.is_some() && arg.name == extra.name) {
            Some(replaced) => *replaced = extra.clone(),
            None => args.push(extra.clone()),
        }
    }
    let from = match method {
        Some(method) => method,
        None => called_directly(call, &written)?,
    };
    call.session.next_method(from, args, &written, call.env)
}

/// Where dispatch would have stood, for a method that was called by its own name.
fn called_directly(call: &mut Call, written: &Value) -> Result<Method> {
    let object = call.session.leading_argument(call.env)?;
    let name = written.as_language().and_then(|written| written.name()).map_or("", Symbol::name);
    let classes = dispatch_classes(&object).into_vector::<Text>()?;
    let own_class = classes.iter().enumerate().find_map(|(i, class)| {
        Some((name.strip_suffix(class.as_str())?.strip_suffix('.')?, i + 1))
    });
    let (guessed, tried) = own_class.unwrap_or((name.split('.').next().unwrap_or(name), 0));
    Ok(Method {
        generic: call.optional("generic")?.unwrap_or(guessed.into()),
        group: None,
        object,
        tried,
    })
}

fn get_method(call: &mut Call) -> Result<Value> {
    let (generic, class): (String, String) = (call.arg("f")?, call.arg("class")?);
    match call.session.method_named(&generic, &class, call.env)? {
        None if !call.arg::<bool>("optional")? => {
            Err(error!("S3 method '{generic}.{class}' not found"))
        }
        method => Ok(method.into()),
    }
}
