//! Writing generic functions and methods.

use crate::eval::dispatch::{Method, dispatch_classes, home_of};
use crate::eval::{Builtin, Call};
use crate::print::Style;
use crate::value::order::collate;
use crate::value::{Error, Jump, Result, Symbol, Text, Value};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("UseMethod(generic, object)", use_method)
        .help("Hands the running call to the method for its first argument's class.")
        .example("area <- function(shape) UseMethod(\"area\")"),
    Builtin::new("NextMethod(generic = NULL, object = NULL, ...)", next_method)
        .lazy()
        .transparent()
        .inert(&["generic", "object"])
        .help("Calls the method for the next class, with the same arguments.")
        .example("print.loud <- function(x) { cat(\"!\\n\"); NextMethod() }"),
    Builtin::new("getS3method(f, class, optional = FALSE, envir)", get_method)
        .inert(&["optional"])
        .help("The method of a generic for a class.")
        .example("getS3method(\"print\", \"default\")"),
    Builtin::new(".S3method(generic, class, method)", |call| register(call, "generic"))
        .invisible()
        .help("Makes a function the method of a generic for a class.")
        .example(".S3method(\"print\", \"quiet\", function(x, ...) invisible(x))"),
    Builtin::new("registerS3method(genname, class, method, envir)", |call| {
        register(call, "genname")
    })
    .invisible()
    .inert(&["envir"])
    .help("The same as .S3method.")
    .example("registerS3method(\"print\", \"quiet\", function(x, ...) invisible(x))"),
    Builtin::new(".class2(x)", |call| Ok(dispatch_classes(&call.value("x")?)))
        .help("The classes that dispatch tries, implicit ones included.")
        .example(".class2(1:3)"),
    Builtin::new("methods(generic.function, class)", methods)
        .inert(&["class"])
        .help("The methods of a generic, or the generics that have a method for a class.")
        .example("methods(as.list)"),
    Builtin::new("print.MethodsFunction(x, ...)", print_methods).invisible(),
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
    let mut args = frame.current_arguments()?;
    let written = frame.call.clone();
    let method = frame.method.clone();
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
    let generic = call.optional("generic")?.unwrap_or(guessed.into());
    Ok(Method { tried, home: call.env.top_label(), ..Method::first(generic, None, &object) })
}

fn get_method(call: &mut Call) -> Result<Value> {
    let (generic, class): (String, String) = (call.arg("f")?, call.arg("class")?);
    let env = call.given("envir")?.unwrap_or_else(|| call.env.clone());
    let function = call.session.function(generic.as_str().into(), &env);
    let home = function.ok().as_ref().and_then(home_of);
    match call.session.method_named(&generic, &class, home, &env)? {
        None if !call.arg::<bool>("optional")? => {
            Err(error!("S3 method '{generic}.{class}' not found"))
        }
        method => Ok(method.map(|(_, function)| function).into()),
    }
}

fn register(call: &mut Call, generic: &str) -> Result<Value> {
    let name = format!("{}.{}", call.arg::<String>(generic)?, call.arg::<String>("class")?);
    let method = call.function("method")?;
    call.session.packages.register_method(name.as_str().into(), method);
    Ok(Value::Null)
}

fn methods(call: &mut Call) -> Result<Value> {
    let written = |name: &str| call.expr(name).as_symbol();
    let (generic, class) = match written("generic.function") {
        None => (None, Some(call.arg::<Symbol>("class")?)),
        name => (call.value("generic.function")?.as_symbol().or(name), None),
    };
    let names_function =
        |name: &str| Symbol::existing(name).and_then(|name| call.env.find(name)).is_some();
    let is_method = |name: &&str| match (generic, class) {
        (Some(generic), _) => {
            name.strip_prefix(generic.name()).is_some_and(|rest| rest.starts_with('.'))
        }
        (_, class) => {
            class.and_then(|class| name.strip_suffix(class.name())?.strip_suffix('.')).is_some_and(
                |generic| names_function(generic) || matches!(generic, "Ops" | "Math" | "Summary"),
            )
        }
    };
    let visible =
        call.env.ancestry().flat_map(|env| env.names()).chain(call.session.packages.method_names());
    let mut found: Vec<&str> = visible.map(Symbol::name).filter(is_method).collect();
    found.sort_by(|a, b| collate(a, b));
    found.dedup();
    Ok(Value::texts(found)
        .with_attribute("byclass", class.map(Symbol::name))
        .with_class(&["MethodsFunction"]))
}

fn print_methods(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let ending = x
        .attribute("byclass")
        .and_then(|class| Some(format!(".{}", class.as_str()?)))
        .unwrap_or_default();
    let names = x.coerce::<Text>()?;
    let shown =
        Value::texts(names.iter().map(|name| name.as_str().strip_suffix(&ending).or(name.get())));
    if shown.is_empty() {
        call.write("no methods found\n")?;
    } else {
        call.print_styled(&shown, &Style { quote: false, ..call.style() })?;
        call.write("see '?methods' for accessing help and source code\n")?;
    }
    Ok(x)
}
