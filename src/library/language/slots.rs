//! The slots of S4 objects, which are attributes.

use crate::error;
use crate::eval::{Builtin, Call};
use crate::value::{Result, Symbol, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("@(object, name)", |call| {
        let name = super::subscripts::member_name(call)?;
        read(&call.value("object")?, name)
    })
    .lazy()
    .dispatching()
    .help("A slot of an S4 object. For a part of a list or of most fits, write $.")
    .example("try(list(a = 1)@a)"),
    Builtin::new("slot(object, name)", |call| read(&call.value("object")?, call.arg("name")?))
        .help("Like @, for a name that is worked out.")
        .example("slot(structure(1, unit = \"kg\"), \"unit\")"),
    Builtin::new("@<-(object, name, value)", |call| {
        let name = super::subscripts::member_name(call)?;
        replace(call, name)
    })
    .lazy()
    .dispatching()
    .help("Replaces a slot of an S4 object.")
    .example("x <- structure(1, unit = \"kg\"); x@unit <- \"g\""),
    Builtin::new("slot<-(object, name, check = TRUE, value)", |call| {
        let name = call.arg("name")?;
        replace(call, name)
    })
    .inert(&["check"])
    .help("Like @<-, for a name that is worked out.")
    .example("x <- 1; slot(x, \"unit\") <- \"kg\""),
    Builtin::new("isS4(object)", |call| Ok(call.value("object")?.is_s4().into()))
        .inert(&["object"])
        .help("Whether a value is an S4 object.")
        .example("isS4(1)"),
];

/// No attribute can be NULL, so a slot that is holds this name, as in R's saved files.
const STANDS_FOR_NULL: &str = "\u{1}NULL\u{1}";

/// A value as a slot holds it.
pub fn stored(value: Value) -> Value {
    if value.is_null() { Value::symbol(STANDS_FOR_NULL) } else { value }
}

pub fn read(object: &Value, name: Symbol) -> Result<Value> {
    match object.attribute(name) {
        Some(Value::Symbol(held)) if held.name() == STANDS_FOR_NULL => Ok(Value::Null),
        Some(held) => Ok(held),
        None if name.name() == ".Data" => {
            Ok(object.clone().with_attributes(object.attributes().shape()))
        }
        None if object.is_s4() => Err(error!(
            "no slot of name \"{name}\" for this object of class \"{}\"",
            object.class()[0]
        )),
        None => {
            let class = &object.class()[0];
            Err(error!("no applicable method for `@` applied to an object of class \"{class}\"")
                .hint("for a part of a list or a fit, write $"))
        }
    }
}

fn replace(call: &mut Call, name: Symbol) -> Result<Value> {
    let object = call.take("object")?;
    let value = call.value("value")?;
    Ok(match name.name() {
        ".Data" => {
            let mut attributes = object.attributes().clone();
            value.attributes().iter().for_each(|(name, held)| attributes.set(name, held.clone()));
            value.with_attributes(attributes)
        }
        _ => object.with_attribute(name, stored(value)),
    })
}
