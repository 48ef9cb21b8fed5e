//! Passing a call on to an S4 method.

use super::slots;
use crate::eval::{Builtin, Call, Frame, match_arguments};
use crate::value::{Arg, Error, Result, Symbol, Text, Value};
use crate::{args, bail, error};
use std::rc::Rc;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("standardGeneric(f, fdef)", standard_generic)
        .transparent()
        .help("Hands the running call to the S4 method for the classes of its arguments.")
        .example("setGeneric(\"area\", function(shape) standardGeneric(\"area\"))"),
    Builtin::new("callNextMethod(...)", call_next_method)
        .lazy()
        .transparent()
        .help("In an S4 method, calls the one that would have been chosen without it.")
        .example(
            "setClass(\"Sum\", slots = c(x = \"numeric\"))\n\
             setMethod(\"initialize\", \"Sum\", function(.Object, ...) callNextMethod(.Object, x = sum(...)))\n\
             new(\"Sum\", 1, 2)@x",
        ),
    Builtin::new("callGeneric(...)", call_generic)
        .lazy()
        .transparent()
        .help("In an S4 method, calls its generic again: for a group, the member that was called.")
        .example(
            "Cash <- setClass(\"Cash\", slots = c(x = \"numeric\"))\n\
             setMethod(\"Arith\", c(\"Cash\", \"numeric\"), function(e1, e2) callGeneric(e1@x, e2))\n\
             Cash(x = 2) * 3",
        ),
    Builtin::new("cbind2(x, y, ...)", |call| with_methods(call, |call| bound(call, "cbind")))
        .help("cbind of two values, as an S4 generic.")
        .example("cbind2(1:2, 3:4)"),
    Builtin::new("rbind2(x, y, ...)", |call| with_methods(call, |call| bound(call, "rbind")))
        .help("rbind of two values, as an S4 generic.")
        .example("rbind2(1:2, 3:4)"),
];

/// For a built-in that is an S4 generic: its method, or else `default`.
pub fn with_methods(call: &mut Call, default: fn(&mut Call) -> Result<Value>) -> Result<Value> {
    let (generic, args) = (call.name().into(), call.all_args().to_vec());
    match call.session.applicable_methods(generic, &args)?.first() {
        Some(method) => call.session.call_s4_method(generic, method, args, call.written, call.env),
        None => default(call),
    }
}

/// What a generic does when no method applies.
fn default_of(call: &mut Call, name: Symbol, generic: &Value) -> Result<Option<Value>> {
    let Value::Closure(_) = generic else {
        let own = call.session.builtin_named(&format!(".{name}"));
        return Ok(Some(own.unwrap_or(generic.clone())));
    };
    let default = slots::read(generic, "default".into()).unwrap_or_default();
    // A package holds a copy of the function that it made a generic of.
    let is_copied = default.is_s4()
        && generic
            .attribute("package")
            .is_some_and(|package| package.as_str().is_some_and(crate::eval::is_default_package));
    Ok(call.session.packages.defaults.get(name).filter(|_| is_copied).or(default.non_null()))
}

fn standard_generic(call: &mut Call) -> Result<Value> {
    let name: Symbol = call.arg("f")?;
    let Some((_, frame)) = call.session.frame_of(call.env) else {
        bail!("call to standardGeneric(\"{name}\") apparently not from the body of that generic")
    };
    let generic = Value::Closure(frame.function.clone());
    let args = frame.args.clone();
    let written = frame.call.clone();
    let caller = frame.caller.clone();
    let best = call.session.applicable_methods(name, &args)?.into_iter().next();
    match best.map_or_else(|| default_of(call, name, &generic), |best| Ok(Some(best)))? {
        Some(method) => call.session.call_s4_method(name, &method, args, &written, &caller),
        None => Err(no_method(call, name, &generic, &args)?),
    }
}

fn no_method(call: &mut Call, name: Symbol, generic: &Value, args: &[Arg]) -> Result<Error> {
    let Value::Closure(closure) = generic else { return Ok(error!("no method for ‘{name}’")) };
    let formals = &closure.definition.formals;
    let plan = match_arguments(formals, args)?;
    let methods = call.session.s4_methods(name)?;
    let used = methods.iter().filter_map(|method| Some(method.attribute("defined")?.len())).max();
    let parameters = generic.attribute("signature").unwrap_or_default().coerce::<Text>()?;
    let mut shown = Vec::new();
    for parameter in parameters.iter().take(used.unwrap_or(1)) {
        let given = plan.iter().position(|&it| *parameter == *formals.names[it as usize].name());
        let class = match given {
            Some(i) => call.session.force(args[i].value.clone())?.class()[0].clone(),
            None => "missing".into(),
        };
        shown.push(format!("{parameter} = \"{class}\""));
    }
    Ok(error!(
        "unable to find an inherited method for function ‘{name}’ for signature ‘{}’",
        shown.join(", ")
    ))
}

/// The call of the method that is running, outside any `.local` that it is wrapped around.
fn running_method<'a>(call: &'a Call) -> Result<(Symbol, &'a Frame)> {
    let position = call.session.frame_of(call.env).map_or(0, |(position, _)| position + 1);
    let frames = call.session.frames[..position].iter().rev();
    let mut methods = frames.filter(|it| it.function.attributes.get("defined".into()).is_some());
    let found = methods.next().and_then(|frame| {
        let own = frame.function.attributes.get("generic".into())?.as_symbol();
        Some((frame.method.as_ref().map(|method| method.generic).or(own)?, frame))
    });
    found.ok_or_else(|| error!("{}() called from outside a method dispatch", call.name()))
}

/// What was given here, or else the method's own arguments as they now stand.
fn arguments(call: &Call, frame: &Frame) -> Result<Vec<Arg>> {
    let given: Vec<Arg> = call.raw_dots().cloned().collect();
    if given.is_empty() { frame.current_arguments() } else { Ok(given) }
}

fn call_next_method(call: &mut Call) -> Result<Value> {
    let (name, frame) = running_method(call)?;
    let (current, chosen_by) = (frame.function.clone(), frame.args.clone());
    let args = arguments(call, frame)?;
    let is_current = |it: &Value| matches!(it, Value::Closure(it) if Rc::ptr_eq(it, &current));
    let methods = call.session.applicable_methods(name, &chosen_by)?;
    let mut next = methods.into_iter().skip_while(|method| !is_current(method)).nth(1);
    if next.is_none()
        && let Some(generic) = call.session.find_function(name, call.env)?
    {
        next = default_of(call, name, &generic)?;
    }
    let Some(next) = next else { bail!("no next method available") };
    call.session.call_s4_method(name, &next, args, call.written, call.env)
}

fn call_generic(call: &mut Call) -> Result<Value> {
    let (name, frame) = running_method(call)?;
    let args = arguments(call, frame)?;
    let Some(generic) = call.session.find_function(name, call.env)? else {
        bail!("could not find function \"{name}\"")
    };
    call.apply(&generic, args)
}

fn bound(call: &mut Call, binder: &str) -> Result<Value> {
    let parts = args![call.value("x")?, call.optional::<Value>("y")?, "deparse.level" => 0];
    call.invoke(binder, parts)
}
