//! Printing S4 objects, classes, generics and methods.

use super::calling::with_methods;
use super::classes::Class;
use super::naming::{class_argument, generic_argument};
use super::slots;
use crate::args;
use crate::eval::s4::Signature;
use crate::eval::{Builtin, Call};
use crate::value::order::collate;
use crate::value::{Dimnames, Result, Symbol, Text, Value, sym};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("show(object)", show)
        .invisible()
        .help("Prints a value. A method for it says how the objects of an S4 class print.")
        .example("show(1:3)"),
    Builtin::new(".show(object)", show_default).invisible(),
    Builtin::new("showClass(Class)", |call| {
        let name = class_argument(call, "Class")?;
        let class = Class::named(call.session, name)?;
        show_class(call, &class).map(|()| Value::Null)
    })
    .invisible()
    .help("Prints the slots and the relatives of an S4 class.")
    .example("setClass(\"Pet\", slots = c(name = \"character\")); showClass(\"Pet\")"),
    Builtin::new("showMethods(f)", show_methods)
        .invisible()
        .help("Lists the signatures of an S4 generic's methods.")
        .example("showMethods(\"show\")"),
];

fn show(call: &mut Call) -> Result<Value> {
    let object = call.value("object")?;
    // A built-in package prints its own S4 objects, even if the real one is loaded too.
    let own = call.session.method_named("print", object.class()[0].as_str(), None, call.env)?;
    if let Some((_, Value::Builtin(_))) = own {
        return call.invoke("print", args![object]).map(|_| Value::Null);
    }
    with_methods(call, show_default)
}

fn show_default(call: &mut Call) -> Result<Value> {
    let object = call.value("object")?;
    let text = |slot: &str| {
        object.attribute(slot).and_then(|it| it.first::<Text>()).unwrap_or_default().to_string()
    };
    match object.class()[0].as_str() {
        _ if !object.is_s4() => call.print(&object)?,
        "classRepresentation" | "ClassUnionRepresentation" => show_class(call, &Class(object))?,
        "classGeneratorFunction" => {
            let (class, package) = (text("className"), text("package"));
            call.write(&format!(
                "class generator function for class “{class}” from package ‘{package}’\n"
            ))?;
            call.print(&object.bare())?;
        }
        "standardGeneric" => {
            let (name, package) = (text("generic"), text("package"));
            call.write(&format!(
                "standardGeneric for \"{name}\" defined from package \"{package}\"\n\n"
            ))?;
            call.print(&object.clone().bare())?;
            let signature = object.attribute("signature").unwrap_or_default().coerce::<Text>()?;
            call.write(&format!(
                "Methods may be defined for arguments: {}\n\
                 Use  showMethods({name})  for currently available ones.\n",
                signature.iter().map(Text::as_str).collect::<Vec<_>>().join(", ")
            ))?;
        }
        "MethodDefinition" => show_method(call, &object)?,
        _ if call.session.has_method("print".into(), &object, call.env)? => {
            call.invoke("print", args![object])?;
        }
        _ => show_slots(call, &object)?,
    }
    Ok(Value::Null)
}

fn show_slots(call: &mut Call, object: &Value) -> Result<()> {
    call.write(&format!("An object of class \"{}\"\n", object.class()[0]))?;
    let names = slots::names_in(call.session, object)?;
    for &slot in &names {
        let is_data = slot.name() == ".Data";
        if !is_data {
            call.write(&format!("Slot \"{slot}\":\n"))?;
        }
        call.print(&slots::read(object, slot)?)?;
        call.write(if is_data { "" } else { "\n" })?;
    }
    Ok(())
}

fn show_method(call: &mut Call, method: &Value) -> Result<()> {
    call.write("Method Definition:\n\n")?;
    call.print(&method.clone().bare())?;
    call.write("\nSignatures:\n")?;
    let (names, classes): (Vec<_>, Vec<_>) = Signature::of(method).0.into_iter().unzip();
    let rows = Some(["target", "defined"].map(Text::from).into_iter().collect());
    let labels = Dimnames::of_matrix(rows, Some(names.into_iter().map(Text::from).collect()));
    let cells = Value::texts(classes.iter().flat_map(|&class| [class, class]));
    call.print(&cells.with_dim(&[2, classes.len()]).with_dimnames(labels))
}

fn show_class(call: &mut Call, class: &Class) -> Result<()> {
    let (name, slots) = (class.name(), class.slots());
    let package =
        class.0.attribute("package").and_then(|it| it.first::<Text>()).unwrap_or_default();
    let place = match package.as_str() {
        ".GlobalEnv" => "[in \".GlobalEnv\"]".into(),
        _ => format!("[package \"{package}\"]"),
    };
    let kind = if class.is_virtual() { "Virtual Class" } else { "Class" };
    call.write(&format!("{kind} \"{name}\" {place}\n"))?;
    if slots.is_empty() {
        call.write("\nNo Slots, prototype of class \"S4\"\n")?;
    } else {
        call.write("\nSlots:\n")?;
        show_slot_table(call, &slots)?;
    }
    let parents = call.session.lineage_of_class(name)?.split_off(1);
    let mut children = Vec::new();
    for other in call.session.s4_classes_at_hand().into_iter().map(|it| Class(it).name()) {
        let lineage = call.session.lineage_of_class(other)?;
        let steps = call.session.class_distance(&lineage, name)?.filter(|&steps| steps > 0);
        children.extend(steps.map(|steps| (other, steps)));
    }
    children.sort_by(|a, b| a.1.cmp(&b.1).then(collate(a.0.name(), b.0.name())));
    call.write(&relatives("Extends", &parents))?;
    call.write(&relatives("Known Subclasses", &children))
}

fn show_slot_table(call: &mut Call, slots: &[(Symbol, Symbol)]) -> Result<()> {
    let cells = Value::texts(slots.iter().flat_map(|&(name, class)| [name, class]));
    let rows = Some(["Name: ", "Class:"].map(Text::from).into_iter().collect());
    let labels = Dimnames::of_matrix(rows, Some(vec![Text::from(""); slots.len()].into()));
    let table = call.invoke("format", args![cells, "justify" => "right"])?;
    let table = table.with_dim(&[2, slots.len()]).with_dimnames(labels);
    call.invoke("print", args![table.with_attribute(sym::CLASS, Value::Null), "quote" => false])
        .map(drop)
}

fn relatives(heading: &str, classes: &[(Symbol, usize)]) -> String {
    if classes.is_empty() {
        return String::new();
    }
    if classes.iter().all(|(_, steps)| *steps == 1) {
        let quoted: Vec<String> = classes.iter().map(|(class, _)| format!("\"{class}\"")).collect();
        return format!("\n{heading}: {}\n", quoted.join(", "));
    }
    let line = |&(class, steps): &(Symbol, usize)| match steps {
        1 => format!("Class \"{class}\", directly\n"),
        _ => format!("Class \"{class}\", by class \"{}\", distance {steps}\n", classes[0].0),
    };
    format!("\n{heading}: \n{}", classes.iter().map(line).collect::<String>())
}

fn show_methods(call: &mut Call) -> Result<Value> {
    let name = generic_argument(call, "f")?;
    let generic = call.session.find_function(name, call.env)?.unwrap_or_default();
    let package = generic.attribute("package").and_then(|it| it.first::<Text>());
    let spell = |method: &Value| {
        let parts = Signature::of(method).0.into_iter();
        parts.map(|(name, class)| format!("{name}=\"{class}\"")).collect::<Vec<_>>().join(", ")
            + "\n"
    };
    let mut lines: Vec<String> = call.session.s4_methods(name)?.iter().map(spell).collect();
    lines.sort_by(|a, b| collate(a, b));
    let package = package.unwrap_or("base".into());
    call.write(&format!("Function: {name} (package {package})\n{}\n", lines.concat()))?;
    Ok(Value::Null)
}
