//! Defining S4 classes.

use super::naming::{class_argument, class_name, home, object, package_of};
use super::objects::default_value;
use super::slots;
use crate::eval::s4::{CLASS_PREFIX, Lineage};
use crate::eval::{Builtin, Call, Session};
use crate::value::{
    Argument, Definition, Env, Formals, Language, Result, Symbol, Text, Value, Vector, sym,
};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "setClass(Class, representation = list(), prototype = NULL, contains = character(), \
         validity = NULL, access, where, version, sealed = FALSE, package, S3methods, slots)",
        set_class,
    )
    .invisible()
    .inert(&["access", "version", "sealed", "package", "S3methods"])
    .help("Defines an S4 class by its slots and its parents, and gives a function that makes one.")
    .example("Pet <- setClass(\"Pet\", slots = c(name = \"character\")); Pet(name = \"Rex\")"),
    Builtin::new("representation(...)", |call| call.dots_list())
        .help("Lists the slots and the parents of a class, for setClass.")
        .example("representation(name = \"character\", \"VIRTUAL\")"),
    Builtin::new("prototype(...)", |call| call.dots_list())
        .help("Lists the values that the slots of a new object start with, for setClass.")
        .example("setClass(\"Coin\", slots = c(p = \"numeric\"), prototype = prototype(p = 0.5))"),
    Builtin::new("setClassUnion(name, members = character(), where)", set_union)
        .invisible()
        .help("Defines a class that stands for any of several others.")
        .example("setClassUnion(\"MaybeNumber\", c(\"numeric\", \"NULL\"))"),
    Builtin::new("setOldClass(Classes, prototype, where, test = FALSE, S4Class)", set_old_class)
        .invisible()
        .inert(&["prototype", "test", "S4Class"])
        .help("Makes S3 classes known, so that slots and methods can name them.")
        .example("setOldClass(c(\"ridge\", \"lm\"))"),
    Builtin::new("setValidity(Class, method, where)", set_validity)
        .help("Gives a class a function that returns TRUE, or what is wrong with an object.")
        .example(
            "setClass(\"Age\", contains = \"numeric\")\n\
             setValidity(\"Age\", function(object) if (all(object >= 0)) TRUE else \"negative\")",
        ),
    Builtin::new("removeClass(Class, where)", |call| {
        let name = class_argument(call, "Class")?;
        home(call)?.remove(variable_for(name));
        Ok(call.session.forget_s4_class(name).into())
    })
    .help("Removes the definition of an S4 class.")
    .example("setClass(\"Brief\", slots = c(x = \"numeric\")); removeClass(\"Brief\")"),
];

/// The classes whose values can be the data part of an object.
pub const DATA_CLASSES: [&str; 12] = [
    "logical",
    "integer",
    "numeric",
    "double",
    "complex",
    "character",
    "raw",
    "list",
    "expression",
    "function",
    "matrix",
    "array",
];

/// A class's definition, as R keeps it.
pub struct Class(pub Value);

impl Class {
    pub fn named(session: &mut Session, name: Symbol) -> Result<Self> {
        session.s4_class(name)?.map(Self).ok_or_else(|| error!("“{name}” is not a defined class"))
    }

    /// What an object of it has for a class attribute.
    pub fn attribute(&self) -> Value {
        self.0.attribute("className").unwrap_or_default()
    }

    pub fn name(&self) -> Symbol {
        self.attribute().as_symbol().unwrap_or("ANY".into())
    }

    pub fn is_virtual(&self) -> bool {
        self.0.attribute("virtual").is_some_and(|it| it.is_true())
    }

    /// Each slot's name and class. The data part is called `.Data`.
    pub fn slots(&self) -> Vec<(Symbol, Symbol)> {
        let listed = Argument::from_list(&self.0.attribute("slots").unwrap_or_default());
        let named = |slot: Argument| Some((slot.name?, slot.value.as_symbol()?));
        listed.unwrap_or_default().into_iter().filter_map(named).collect()
    }

    pub fn class_of_slot(&self, name: Symbol) -> Option<Symbol> {
        self.slots().into_iter().find(|(slot, _)| *slot == name).map(|(_, class)| class)
    }

    pub fn prototype(&self) -> Value {
        slots::read(&self.0, "prototype".into()).unwrap_or_default()
    }
}

fn variable_for(class: Symbol) -> Symbol {
    Symbol::new(&format!("{CLASS_PREFIX}{class}"))
}

/// A definition while it is being put together.
#[derive(Default)]
struct Draft {
    slots: Vec<(Symbol, Symbol)>,
    parents: Lineage,
    members: Lineage,
    is_virtual: bool,
    prototype: Value,
    validity: Value,
}

impl Draft {
    fn add_slot(&mut self, name: Symbol, class: Symbol) {
        if self.slots.iter().all(|(known, _)| *known != name) {
            let position = if name.name() == ".Data" { 0 } else { self.slots.len() };
            self.slots.insert(position, (name, class));
        }
    }

    fn add_parent(&mut self, session: &mut Session, parent: Symbol) -> Result<()> {
        for (class, steps) in session.lineage_of_class(parent)? {
            if self.parents.iter().all(|(known, _)| *known != class) {
                self.parents.push((class, steps + 1));
            }
        }
        self.parents.sort_by_key(|(_, steps)| *steps);
        Ok(())
    }

    /// Takes on a parent's slots, with the values that they start with.
    fn inherit(&mut self, call: &mut Call, parent: Symbol) -> Result<()> {
        let start = match call.session.s4_class(parent)?.map(Class) {
            Some(class) if class.class_of_slot(".S3Class".into()).is_none() => {
                for (slot, kind) in class.slots() {
                    self.add_slot(slot, kind);
                }
                class.prototype()
            }
            _ if DATA_CLASSES.contains(&parent.name()) => {
                self.add_slot(".Data".into(), parent);
                default_value(call, parent)?
            }
            _ => {
                self.add_slot(".Data".into(), "ANY".into());
                default_value(call, parent)?.unclassed()
            }
        };
        self.prototype = slots::with_data(&self.prototype, start);
        self.add_parent(call.session, parent)
    }

    fn define(self, session: &mut Session, name: Symbol, kind: &str, home: &Env) -> Value {
        let extensions = |relatives: Lineage| {
            Value::record(relatives.into_iter().map(|(class, steps)| {
                (class, object("SClassExtension", Value::list([]), [("distance", steps.into())]))
            }))
        };
        let slots = self.slots.into_iter().map(|(slot, class)| (slot, class.name().into()));
        let parts = [
            ("slots", Value::record(slots)),
            ("contains", extensions(self.parents)),
            ("virtual", self.is_virtual.into()),
            ("prototype", self.prototype),
            ("validity", self.validity),
            ("className", class_name(name.name(), package_of(home))),
            ("package", package_of(home).into()),
            ("subclasses", extensions(self.members)),
        ];
        store(session, name, object(kind, Value::list([]), parts), home)
    }
}

fn store(session: &mut Session, name: Symbol, definition: Value, home: &Env) -> Value {
    home.set(variable_for(name), definition.clone());
    session.enter_s4_definition(home, variable_for(name));
    definition
}

/// The elements of a list or a character vector, with their names.
fn entries(call: &mut Call, parameter: &str) -> Result<Vec<Argument>> {
    Argument::from_list(&call.optional::<Vector<Value>>(parameter)?.unwrap_or_default().into())
}

fn class_in(entry: &Argument) -> Result<Symbol> {
    let named = entry.value.attribute("className").unwrap_or(entry.value.clone());
    named.as_symbol().ok_or_else(|| error!("a slot's class or a parent must be one string"))
}

fn set_class(call: &mut Call) -> Result<Value> {
    let (name, home): (Symbol, _) = (call.arg("Class")?, home(call)?);
    let mut draft = Draft { prototype: Value::list([]), ..Draft::default() };
    let mut parents = Vec::new();
    for entry in entries(call, "representation")? {
        match entry.name {
            Some(slot) => draft.add_slot(slot, class_in(&entry)?),
            None => parents.push(class_in(&entry)?),
        }
    }
    for entry in entries(call, "slots")? {
        match entry.name {
            Some(slot) => draft.add_slot(slot, class_in(&entry)?),
            None => draft.add_slot(class_in(&entry)?, "ANY".into()),
        }
    }
    for entry in entries(call, "contains")? {
        parents.push(class_in(&entry)?);
    }
    draft.is_virtual = draft.slots.is_empty() && parents.is_empty();
    let own_slots = draft.slots.clone();
    for parent in parents {
        if parent.name() == "VIRTUAL" {
            draft.is_virtual = true;
        } else if call.session.is_known_class(parent)? {
            draft.inherit(call, parent)?;
        } else {
            bail!(
                "no definition was found for superclass “{parent}” in the specification of class \
                 “{name}”"
            );
        }
    }
    for (slot, class) in own_slots {
        draft.prototype = slots::with_slot(draft.prototype, slot, default_value(call, class)?);
    }
    for Argument { name: slot, value } in starting_values(call)? {
        let slot = slot.unwrap_or(".Data".into());
        if draft.slots.iter().all(|(known, _)| *known != slot) {
            bail!("the prototype of class “{name}” has the element ‘{slot}’, which is no slot");
        }
        draft.prototype = slots::with_slot(draft.prototype, slot, value);
    }
    draft.validity = call.value("validity")?;
    let class = Class(draft.define(call.session, name, "classRepresentation", &home));
    generator(&class, &home)
}

fn starting_values(call: &mut Call) -> Result<Vec<Argument>> {
    match call.value("prototype")? {
        listed @ (Value::Null | Value::List(_)) => Argument::from_list(&listed),
        data => Ok(vec![Argument::positional(data)]),
    }
}

fn generator(class: &Class, home: &Env) -> Result<Value> {
    let body = Language::call("new", [class.name().name().into(), sym::DOTS.into()]);
    let function = Definition::new(Formals::new([(sym::DOTS, Value::Missing)]), body);
    let parts = [("className", class.attribute()), ("package", package_of(home).into())];
    Ok(object("classGeneratorFunction", function.close_over(home), parts))
}

fn set_union(call: &mut Call) -> Result<Value> {
    let (name, home): (Symbol, _) = (call.arg("name")?, home(call)?);
    let mut draft = Draft { is_virtual: true, ..Draft::default() };
    for entry in entries(call, "members")? {
        let member = class_in(&entry)?;
        draft.members.push((member, 1));
        let inner =
            call.session.s4_class(member)?.and_then(|it| it.attribute("subclasses")?.names());
        draft.members.extend(inner.iter().flatten().map(|class| (class.as_str().into(), 2)));
    }
    let has_null = draft.members.iter().any(|(member, _)| member.name() == "NULL");
    if let Some(&(first, _)) = draft.members.first().filter(|_| !has_null) {
        draft.prototype = default_value(call, first)?;
    }
    Ok(draft.define(call.session, name, "ClassUnionRepresentation", &home))
}

fn set_old_class(call: &mut Call) -> Result<Value> {
    let (classes, home): (Vector<Text>, _) = (call.arg("Classes")?, home(call)?);
    let mut parent = Symbol::new("oldClass");
    for class in classes.iter().rev().filter_map(Text::as_name) {
        if !call.session.is_known_class(class)? {
            let mut draft = Draft { is_virtual: true, ..Draft::default() };
            draft.add_slot(".S3Class".into(), "character".into());
            draft.add_parent(call.session, parent)?;
            draft.define(call.session, class, "classRepresentation", &home);
        }
        parent = class;
    }
    Ok(Value::Null)
}

fn set_validity(call: &mut Call) -> Result<Value> {
    let (name, home) = (class_argument(call, "Class")?, home(call)?);
    let Class(definition) = Class::named(call.session, name)?;
    let changed = definition.with_attribute("validity", slots::stored(call.value("method")?));
    Ok(store(call.session, name, changed, &home))
}
