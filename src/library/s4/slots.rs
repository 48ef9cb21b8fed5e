//! The slots of S4 objects, which are attributes.

use super::classes::Class;
use crate::eval::{Builtin, Call, Session};
use crate::library::language::subscripts::member_name;
use crate::value::{Result, Symbol, Value, sym};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("@(object, name)", |call| {
        let name = member_name(call)?;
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
        let name = member_name(call)?;
        replace(call, name, true)
    })
    .lazy()
    .dispatching()
    .help("Replaces a slot of an S4 object.")
    .example("x <- structure(1, unit = \"kg\"); x@unit <- \"g\""),
    Builtin::new("slot<-(object, name, check = TRUE, value)", |call| {
        let (name, is_checked) = (call.arg("name")?, call.arg("check")?);
        replace(call, name, is_checked)
    })
    .help("Like @<-, for a name that is worked out.")
    .example("x <- 1; slot(x, \"unit\") <- \"kg\""),
    Builtin::new(".hasSlot(object, name)", |call| {
        Ok(call.value("object")?.attribute(call.arg::<Symbol>("name")?).is_some().into())
    })
    .help("Whether an S4 object has a slot.")
    .example(".hasSlot(1, \"unit\")"),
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
                .hint(match object.is_numeric() {
                    true => "the matrix product is written %*%",
                    false => "for a part of a list or a fit, write $",
                }))
        }
    }
}

/// The slots of an object, in the order of its class.
pub fn names_in(session: &mut Session, object: &Value) -> Result<Vec<Symbol>> {
    if let Some(definition) = session.s4_class(object.class()[0].as_str().into())? {
        return Ok(Class(definition).slots().into_iter().map(|(name, _)| name).collect());
    }
    let data = (object.type_name() != "S4").then(|| ".Data".into());
    let attributes = object.attributes().iter().map(|(name, _)| name);
    Ok(data.into_iter().chain(attributes.filter(|&name| name != sym::CLASS)).collect())
}

/// An object with another data part, whose own attributes come along, but for its class.
pub fn with_data(object: &Value, data: Value) -> Value {
    let mut attributes = object.attributes().clone();
    for (name, held) in data.attributes().without(&[sym::CLASS]).iter() {
        attributes.set(name, held.clone());
    }
    let has_none = data.is_null() || matches!(&data, Value::List(list) if list.is_empty());
    if has_none { object.clone() } else { data }.with_attributes(attributes)
}

pub fn with_slot(object: Value, name: Symbol, value: Value) -> Value {
    match name.name() {
        ".Data" => with_data(&object, value),
        _ => object.with_attribute(name, stored(value)),
    }
}

/// Whether a slot of class `wanted` may hold a value. A matrix counts as what it is made of, too.
pub fn suits(session: &mut Session, value: &Value, wanted: Symbol) -> Result<bool> {
    Ok(session.is_instance(value, wanted)?
        || value.dim().is_some() && session.is_instance(&value.clone().bare(), wanted)?)
}

fn replace(call: &mut Call, name: Symbol, is_checked: bool) -> Result<Value> {
    let (object, value) = (call.take("object")?, call.value("value")?);
    let own = object.class()[0].clone();
    if is_checked
        && object.is_s4()
        && let Some(definition) = call.session.s4_class(own.as_str().into())?
    {
        let Some(wanted) = Class(definition).class_of_slot(name) else {
            bail!("‘{name}’ is not a slot in class “{own}”")
        };
        if !suits(call.session, &value, wanted)? {
            bail!(
                "assignment of an object of class “{}” is not valid for @‘{name}’ in an object of \
                 class “{own}”; is(value, \"{wanted}\") is not TRUE",
                value.class()[0]
            );
        }
    }
    Ok(with_slot(object, name, value))
}
