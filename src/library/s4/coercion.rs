//! `as`: a value as one of another class.

use super::classes::Class;
use super::generics::add_method;
use super::naming::{class_argument, home};
use super::queries::methods_for;
use super::slots;
use crate::eval::{Builtin, Call};
use crate::value::{
    Argument, Definition, Formals, Kind, Language, Result, Symbol, Text, Value, sym,
};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("as(object, Class, strict = TRUE)", coerce)
        .inert(&["strict"])
        .help("Converts to a basic class or an S4 class, given by name.")
        .example("as(1.5, \"integer\")"),
    Builtin::new("setAs(from, to, def, replace = NULL, where)", set_as)
        .invisible()
        .unsupported(&["replace"])
        .help("Defines how `as` converts from one class to another.")
        .example(
            "setAs(\"character\", \"Date\", function(from) as.Date(from)); as(\"2024-03-01\", \
             \"Date\")",
        ),
];

fn coerce(call: &mut Call) -> Result<Value> {
    let (x, class) = (call.value("object")?, class_argument(call, "Class")?);
    let own: Symbol = x.class()[0].as_str().into();
    if own == class {
        return Ok(x);
    }
    let has_target = |method: &Value| {
        let defined = method.attribute("defined").unwrap_or_default();
        defined.elements::<Text>().and_then(<[Text]>::last).is_some_and(|it| it == class.name())
    };
    let methods = methods_for(call.session, "coerce".into(), &[own, class])?;
    if let Some(method) = methods.iter().find(|method| has_target(method)) {
        return call.apply(method, args![x]);
    }
    let is_one = call.session.is_instance(&x, class)?;
    match call.session.s4_class(class)?.map(Class) {
        Some(parent) if is_one && (parent.is_virtual() || !call.arg("strict")?) => Ok(x),
        Some(parent) if is_one => as_parent(&x, &parent),
        Some(child) if call.session.lineage_of_class(class)?.iter().any(|it| it.0 == own) => {
            call.invoke("new", args![child.0, x])
        }
        _ if x.is_s4() && x.inherits(class.name()) => Ok(as_listed_parent(x, class)),
        _ if is_one && x.is_s4() => slots::read(&x, ".Data".into()),
        _ => as_basic(call, x, class.name()),
    }
}

/// The part of an object that a parent class has.
fn as_parent(x: &Value, parent: &Class) -> Result<Value> {
    let mut part = parent.prototype();
    for (slot, _) in parent.slots() {
        part = slots::with_slot(part, slot, slots::read(x, slot)?);
    }
    Ok(part.with_attribute(sym::CLASS, parent.attribute()))
}

/// An object of a built-in package has no definition, and lists its parents in its class.
fn as_listed_parent(x: Value, parent: Symbol) -> Value {
    let listed = x.attribute(sym::CLASS).unwrap_or_default();
    let classes = listed.elements::<Text>().unwrap_or_default().iter();
    let kept = Value::from_iter(classes.skip_while(|&own| own != parent.name()).cloned());
    x.with_attribute(sym::CLASS, kept.with_attributes(listed.all_attributes()))
}

fn as_basic(call: &mut Call, x: Value, class: &str) -> Result<Value> {
    match class {
        _ if x.inherits(class) => Ok(x),
        "numeric" if matches!(x.kind(), Kind::Integer | Kind::Real) && !x.is_object() => Ok(x),
        "matrix" | "array" | "vector" | "list" | "name" | "call" | "function" | "environment" => {
            call.invoke(&format!("as.{class}"), args![x])
        }
        "logical" | "integer" | "numeric" | "double" | "complex" | "character" => {
            let converted = call.invoke(&format!("as.{class}"), args![&x])?;
            Ok(converted.with_names(x.names()))
        }
        _ => bail!("no method or default for coercing “{}” to “{class}”", x.class()[0]),
    }
}

fn set_as(call: &mut Call) -> Result<Value> {
    let classes: Vec<Text> = vec![call.arg("from")?, call.arg("to")?];
    let (convert, home) = (call.function("def")?, home(call)?);
    let body = Language::new(convert, vec![Argument::positional(Value::symbol("from"))]);
    let formals = Formals::new(["from", "to"].map(|name| (name.into(), Value::Missing)));
    let method = Definition::new(formals, body.into()).close_over(&home);
    add_method(call, "coerce".into(), &classes.into(), method, &home).map(|()| Value::Null)
}
