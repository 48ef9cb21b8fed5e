//! Making S4 objects, and checking them.

use super::calling::with_methods;
use super::classes::{Class, DATA_CLASSES};
use super::naming::class_argument;
use super::slots;
use crate::eval::{Builtin, Call};
use crate::value::{Env, Result, Symbol, Text, Value, sym};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("new(Class, ...)", new)
        .help("Makes an object of an S4 class from the values of its slots.")
        .example(
            "setClass(\"Pet\", slots = c(name = \"character\")); new(\"Pet\", name = \"Rex\")",
        ),
    Builtin::new("initialize(.Object, ...)", |call| with_methods(call, initialise))
        .help("Fills the slots of an S4 object. A method for it changes what new does.")
        .example(
            "Pet <- setClass(\"Pet\", slots = c(age = \"numeric\")); initialize(Pet(), age = 2)",
        ),
    Builtin::new(".initialize(.Object, ...)", initialise),
    Builtin::new("validObject(object, test = FALSE, complete = FALSE)", valid_object)
        .invisible()
        .inert(&["test", "complete"])
        .help("Stops unless an S4 object's slots are as its class demands.")
        .example("validObject(setClass(\"Pet\", slots = c(age = \"numeric\"))(age = 2))"),
];

/// What a slot of this class holds until it is given a value.
pub fn default_value(call: &mut Call, class: Symbol) -> Result<Value> {
    let code = match class.name() {
        "function" => "function() NULL",
        "matrix" => "matrix(NA, 0, 0)",
        "array" => "array(NA)",
        "factor" => "factor()",
        "data.frame" => "data.frame()",
        "vector" => "logical()",
        "name" | "language" => "as.name('<UNDEFINED>')",
        "call" => "call('<undef>')",
        "formula" => "structure(list(), class = 'formula')",
        "environment" => return Ok(Env::new(&call.session.global).into()),
        mode if DATA_CLASSES.contains(&mode) => return call.invoke("vector", args![mode]),
        _ => return Ok(call.session.s4_class(class)?.map(|it| blank(&Class(it))).into()),
    };
    let base = call.session.base.clone();
    call.session.eval(&Value::parse(code)?, &base)
}

fn blank(class: &Class) -> Value {
    match class.prototype() {
        start if class.is_virtual() => start,
        start => start.with_attribute(sym::CLASS, class.attribute()),
    }
}

fn new(call: &mut Call) -> Result<Value> {
    let (name, given) = (class_argument(call, "Class")?, call.dots()?);
    if call.session.s4_class(name)?.is_none() && call.session.is_known_class(name)? {
        return match given.first() {
            Some(data) => Ok(data.value.clone()),
            None => default_value(call, name),
        };
    }
    let class = Class::named(call.session, name)?;
    if class.is_virtual() {
        bail!("trying to generate an object from a virtual class (\"{name}\")");
    }
    call.invoke("initialize", [args![blank(&class)], given].concat())
}

fn initialise(call: &mut Call) -> Result<Value> {
    let (mut object, given) = (call.value(".Object")?, call.dots()?);
    let name: Symbol = object.class()[0].as_str().into();
    let class = Class::named(call.session, name)?;
    let has_data = class.class_of_slot(".Data".into()).is_some();
    for parent in given.iter().filter(|arg| arg.name.is_none()).map(|arg| &arg.value) {
        if !has_data && !parent.is_s4() {
            bail!(
                "cannot use object of class “{}” in new():  class “{name}” does not extend that \
                 class",
                parent.class()[0]
            );
        }
        object = slots::with_data(&object, parent.clone());
    }
    let named = || given.iter().filter_map(|arg| Some((arg.name?, arg.value.clone())));
    let is_unknown = |slot: &Symbol| class.class_of_slot(*slot).is_none();
    let unknown: Vec<&str> = named().map(|it| it.0).filter(is_unknown).map(Symbol::name).collect();
    if !unknown.is_empty() {
        let what = if unknown.len() > 1 { "names for slots" } else { "name for slot" };
        bail!("invalid {what} of class “{name}”: {}", unknown.join(", "));
    }
    for (slot, value) in named() {
        object = slots::with_slot(object, slot, value);
    }
    if !given.is_empty() {
        complain(name, &faults(call, &object, &class)?)?;
    }
    Ok(object)
}

/// What is wrong with an object: its slots' classes, or else by the first test that it fails.
fn faults(call: &mut Call, object: &Value, class: &Class) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    for (slot, wanted) in class.slots().into_iter().filter(|it| it.0.name() != ".Data") {
        let held = slots::read(object, slot)?;
        if !slots::suits(call.session, &held, wanted)? && !is_unset(call, &held, wanted)? {
            faults.push(format!(
                "invalid object for slot \"{slot}\" in class \"{}\": got class \"{}\", should be \
                 or extend class \"{wanted}\"",
                class.name(),
                held.class()[0]
            ));
        }
    }
    for (ancestor, _) in call.session.lineage_of_class(class.name())?.into_iter().rev() {
        let test = call.session.s4_class(ancestor)?.and_then(|it| it.attribute("validity"));
        if let Some(test) = test.filter(|test| test.is_function() && faults.is_empty()) {
            let verdict = call.apply(&test, args![object])?;
            faults.extend(verdict.elements::<Text>().into_iter().flatten().map(Text::to_string));
        }
    }
    Ok(faults)
}

/// A slot of an S3 or a virtual class has no value of that class to start with.
fn is_unset(call: &mut Call, held: &Value, wanted: Symbol) -> Result<bool> {
    Ok(held.identical(&default_value(call, wanted)?))
}

fn complain(class: Symbol, faults: &[String]) -> Result<()> {
    let lines: Vec<String> = match faults {
        [] => return Ok(()),
        [only] => vec![only.clone()],
        _ => faults.iter().zip(1..).map(|(fault, number)| format!("{number}: {fault}")).collect(),
    };
    let heading = format!("invalid class “{class}” object: ");
    bail!("{heading}{}", lines.join(&format!("\n{heading}")))
}

fn valid_object(call: &mut Call) -> Result<Value> {
    let object = call.value("object")?;
    let definition = call.session.s4_class(object.class()[0].as_str().into())?;
    let Some(class) = definition.filter(|_| object.is_s4()).map(Class) else {
        return Ok(true.into());
    };
    let faults = faults(call, &object, &class)?;
    if !faults.is_empty() && call.arg("test")? {
        return Ok(Value::texts(faults));
    }
    complain(class.name(), &faults).map(|()| true.into())
}
