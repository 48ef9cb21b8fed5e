//! Questions about S4 classes, generics and methods.

use super::classes::Class;
use super::generics::{is_generic, ordered_classes};
use super::naming::{class_argument, generic_argument};
use crate::bail;
use crate::eval::s4::{Lineage, Signature};
use crate::eval::{Builtin, Call, Session};
use crate::value::{Result, Symbol, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("is(object, class2)", is)
        .help("Whether a value belongs to a class; without one, the classes that it belongs to.")
        .example("is(1L, \"numeric\")"),
    Builtin::new("extends(class1, class2)", extends)
        .help("Whether one class extends another; without that, the classes that it extends.")
        .example("extends(\"integer\", \"numeric\")"),
    Builtin::new("isClass(Class, formal = TRUE, where)", |call| {
        let class = class_argument(call, "Class")?;
        Ok(call.session.is_known_class(class)?.into())
    })
    .inert(&["formal", "where"])
    .help("Whether a class has been defined.")
    .example("isClass(\"numeric\")"),
    Builtin::new("isVirtualClass(Class, formal = TRUE, where)", |call| {
        let class = class_argument(call, "Class")?;
        Ok(call.session.s4_class(class)?.is_some_and(|it| Class(it).is_virtual()).into())
    })
    .inert(&["formal", "where"])
    .help("Whether a class is only there to be extended.")
    .example("isVirtualClass(\"numeric\")"),
    Builtin::new("getClass(Class, .Force = FALSE, where)", |call| Ok(class(call, "Class")?.0))
        .inert(&["where"])
        .help("The definition of an S4 class.")
        .example("setClass(\"Pet\", slots = c(name = \"character\")); getClass(\"Pet\")"),
    Builtin::new("getClassDef(Class, where, package, inherits = TRUE)", |call| {
        let class = class_argument(call, "Class")?;
        Ok(call.session.s4_class(class)?.into())
    })
    .inert(&["where", "package", "inherits"])
    .help("Like getClass, but NULL if there is no such class.")
    .example("getClassDef(\"Unheard\")"),
    Builtin::new("getSlots(x)", |call| {
        let slots = class(call, "x")?.slots().into_iter();
        Ok(Value::named(slots.map(|(name, class)| (name, Text::from(class)))))
    })
    .help("The slots of an S4 class, with the class of each.")
    .example("getSlots(setClass(\"Pet\", slots = c(name = \"character\")))"),
    Builtin::new("slotNames(x)", slot_names)
        .help("The names of the slots of an S4 object or class.")
        .example("slotNames(setClass(\"Pet\", slots = c(name = \"character\"))())"),
    Builtin::new("isGeneric(f, where, fdef, getName = FALSE)", |call| {
        let (name, function) = function(call)?;
        let is_unused = matches!(function, Some(Value::Builtin(id)) if id.primitive)
            && call.session.s4_tables(name)?.is_empty();
        Ok((is_generic(name, function.as_ref()) && !is_unused).into())
    })
    .inert(&["where"])
    .help("Whether a function is an S4 generic.")
    .example("isGeneric(\"show\")"),
    Builtin::new("getGeneric(f, mustFind = FALSE, where, package)", |call| {
        let (name, function) = function(call)?;
        Ok(function.filter(|it| is_generic(name, Some(it))).into())
    })
    .inert(&["mustFind", "where", "package"])
    .help("The S4 generic with a name, or NULL.")
    .example("getGeneric(\"paste\")"),
    Builtin::new("existsFunction(name, generic = TRUE, where)", |call| {
        let name = call.arg("name")?;
        Ok(call.session.find_function(name, call.env)?.is_some().into())
    })
    .inert(&["where"])
    .help("Whether there is a function with a name.")
    .example("existsFunction(\"lm\")"),
    Builtin::new("existsMethod(f, signature = character(), where)", |call| {
        Ok(exact_method(call)?.is_some().into())
    })
    .inert(&["where"])
    .help("Whether an S4 generic has a method for exactly these classes.")
    .example("existsMethod(\"show\", \"numeric\")"),
    Builtin::new("hasMethod(f, signature = character(), where)", |call| {
        Ok(inherited_method(call)?.is_some().into())
    })
    .inert(&["where"])
    .help("Like existsMethod, but a method that is inherited counts too.")
    .example("hasMethod(\"length\", \"numeric\")"),
    Builtin::new("getMethod(f, signature = character(), where, optional = FALSE)", |call| {
        let found = exact_method(call)?;
        required(call, found)
    })
    .inert(&["where", "optional"])
    .help("The S4 method for exactly these classes.")
    .example("getMethod(\"show\", \"numeric\", optional = TRUE)"),
    Builtin::new("selectMethod(f, signature, optional = FALSE)", |call| {
        let found = inherited_method(call)?;
        required(call, found)
    })
    .inert(&["optional"])
    .help("The S4 method that a call with these classes would go to.")
    .example("selectMethod(\"length\", \"numeric\", optional = TRUE)"),
];

fn class(call: &mut Call, parameter: &str) -> Result<Class> {
    let name = class_argument(call, parameter)?;
    Class::named(call.session, name)
}

fn function(call: &mut Call) -> Result<(Symbol, Option<Value>)> {
    let name = generic_argument(call, "f")?;
    Ok((name, call.session.find_function(name, call.env)?))
}

fn is(call: &mut Call) -> Result<Value> {
    let object = call.value("object")?;
    let lineage = call.session.lineage_of(&object)?;
    test_or_list(call, &lineage)
}

fn extends(call: &mut Call) -> Result<Value> {
    let class = class_argument(call, "class1")?;
    let lineage = call.session.lineage_of_class(class)?;
    test_or_list(call, &lineage)
}

fn test_or_list(call: &mut Call, lineage: &Lineage) -> Result<Value> {
    if !call.supplied("class2") {
        return Ok(Value::texts(lineage.iter().map(|(class, _)| *class)));
    }
    let wanted = class_argument(call, "class2")?;
    Ok((wanted.name() == "ANY" || call.session.class_distance(lineage, wanted)?.is_some()).into())
}

fn slot_names(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let is_definition = x.inherits("classRepresentation") || !x.is_s4() && x.as_str().is_some();
    let name =
        if is_definition { class_argument(call, "x")? } else { x.class()[0].as_str().into() };
    let slots = call.session.s4_class(name)?.map(|it| Class(it).slots()).unwrap_or_default();
    Ok(Value::texts(slots.into_iter().map(|(slot, _)| slot)))
}

pub fn has_signature(method: &Value, signature: &Vector<Text>) -> bool {
    let (parameters, classes): (Vec<_>, Vec<_>) = Signature::of(method).0.into_iter().unzip();
    ordered_classes(signature, &parameters).is_ok_and(|given| {
        let (shared, rest) = classes.split_at(given.len());
        shared == given && rest.iter().all(|class| class.name() == "ANY")
    })
}

fn exact_method(call: &mut Call) -> Result<Option<Value>> {
    let (generic, signature) = (generic_argument(call, "f")?, call.arg("signature")?);
    Ok(call.session.s4_methods(generic)?.into_iter().find(|it| has_signature(it, &signature)))
}

/// The methods that suit arguments of these classes, the best first.
pub fn methods_for(
    session: &mut Session,
    generic: Symbol,
    classes: &[Symbol],
) -> Result<Vec<Value>> {
    session.rank_methods(generic, &mut |session, method, parameter| {
        let position = Signature::of(method).0.iter().position(|(name, _)| *name == parameter);
        let class = position.and_then(|position| classes.get(position));
        class.map(|&class| session.lineage_of_class(class)).transpose()
    })
}

fn inherited_method(call: &mut Call) -> Result<Option<Value>> {
    let generic = generic_argument(call, "f")?;
    let signature: Vector<Text> = call.arg("signature")?;
    if signature.is_empty() {
        return Ok(call.session.s4_methods(generic)?.pop());
    }
    let classes: Vec<Symbol> = signature.iter().filter_map(Text::as_name).collect();
    Ok(methods_for(call.session, generic, &classes)?.into_iter().next())
}

fn required(call: &mut Call, method: Option<Value>) -> Result<Value> {
    if method.is_none() && !call.arg::<bool>("optional")? {
        let classes: Vector<Text> = call.arg("signature")?;
        let classes: Vec<&str> = classes.iter().map(Text::as_str).collect();
        let generic = generic_argument(call, "f")?;
        bail!("no method found for function '{generic}' and signature {}", classes.join(", "));
    }
    Ok(method.into())
}
