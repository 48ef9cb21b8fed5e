//! Defining S4 generics and their methods.

use super::naming::{class_name, generic_argument, home, object, package_of};
use crate::eval::s4::{GROUPS, TABLE_PREFIX};
use crate::eval::{Builtin, Call};
use crate::library::language::code::each_name;
use crate::value::{
    Argument, Definition, Env, Formals, Language, Result, Symbol, Text, Value, Vector, sym,
};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "setGeneric(name, def = NULL, group = list(), valueClass = character(), where, package, \
         signature = NULL, useAsDefault = TRUE, genericFunction, simpleInheritanceOnly)",
        set_generic,
    )
    .inert(&["valueClass", "package", "signature", "useAsDefault", "simpleInheritanceOnly"])
    .help("Defines an S4 generic, or makes one of an existing function.")
    .example("setGeneric(\"area\", function(shape, ...) standardGeneric(\"area\"))"),
    Builtin::new(
        "setMethod(f, signature = character(), definition, where, valueClass = NULL, \
         sealed = FALSE)",
        |call| {
            let generic = generic_argument(call, "f")?;
            set_method(call, generic)
        },
    )
    .invisible()
    .inert(&["valueClass", "sealed"])
    .help("Defines what an S4 generic does for arguments of some classes.")
    .example(
        "setGeneric(\"twice\", function(x) standardGeneric(\"twice\"))\n\
         setMethod(\"twice\", \"numeric\", function(x) 2 * x); twice(4)",
    ),
    Builtin::new("setReplaceMethod(f, signature = character(), definition, where)", |call| {
        let generic = format!("{}<-", generic_argument(call, "f")?);
        set_method(call, generic.as_str().into())
    })
    .invisible()
    .help("Like setMethod, for the generic that assigns: f(x) <- value.")
    .example(
        "setGeneric(\"unit<-\", function(x, value) standardGeneric(\"unit<-\"))\n\
         setReplaceMethod(\"unit\", \"numeric\", function(x, value) structure(x, unit = value))",
    ),
    Builtin::new("signature(...)", |call| {
        let listed = call.dots_list()?;
        call.invoke("unlist", args![listed])
    })
    .help("Names the classes of a method's arguments, for setMethod.")
    .example("signature(x = \"numeric\", y = \"missing\")"),
    Builtin::new("removeMethod(f, signature = character(), where)", remove_method)
        .inert(&["where"])
        .help("Removes an S4 method, and says whether there was one.")
        .example("removeMethod(\"show\", \"numeric\")"),
    Builtin::new("removeGeneric(f, where)", |call| {
        let (generic, home) = (generic_argument(call, "f")?, home(call)?);
        call.session.s4_tables(generic)?.iter().for_each(Env::clear);
        Ok(home.remove(generic).is_some().into())
    })
    .help("Removes an S4 generic and its methods.")
    .example(
        "setGeneric(\"area\", function(x) standardGeneric(\"area\")); removeGeneric(\"area\")",
    ),
];

/// The built-ins of `methods` that look for S4 methods themselves.
const OWN_GENERICS: [&str; 6] = ["show", "initialize", "coerce", "coerce<-", "cbind2", "rbind2"];

/// Whether a function takes S4 methods as it is.
pub fn is_generic(name: Symbol, function: Option<&Value>) -> bool {
    OWN_GENERICS.contains(&name.name())
        || GROUPS.iter().any(|(group, _)| *group == name.name())
        || function.is_some_and(|function| match function {
            Value::Builtin(id) => id.primitive,
            _ => function.attribute("signature").is_some() && function.is_s4(),
        })
}

fn formals_of(call: &mut Call, function: &Value) -> Result<Formals> {
    match function {
        Value::Closure(closure) => Ok(closure.definition.formals.clone()),
        Value::Builtin(id) => Ok(call.session.signature(*id)?.formals.clone()),
        _ => bail!("a generic or a method must be a function"),
    }
}

fn dispatch_parameters(formals: &Formals) -> Vec<Symbol> {
    formals.names.iter().copied().filter(|&name| name != sym::DOTS).collect()
}

fn calls_standard_generic(function: &Value) -> bool {
    let Value::Closure(closure) = function else { return false };
    let mut found = false;
    each_name(&closure.definition.body, true, &mut |name| {
        found |= name.name() == "standardGeneric"
    });
    found
}

/// Makes a generic of `function`, which either dispatches already or becomes the default.
fn define_generic(
    call: &mut Call,
    name: Symbol,
    function: Value,
    mut default: Value,
    signature: Option<Value>,
    home: &Env,
) -> Result<Value> {
    let formals = formals_of(call, &function)?;
    let signature = signature.unwrap_or_else(|| Value::texts(dispatch_parameters(&formals)));
    let mut dispatcher = function.clone();
    if !calls_standard_generic(&function) {
        let body = Language::call("standardGeneric", [name.name().into()]);
        dispatcher = Definition::new(formals, body).close_over(home);
        default = function;
    }
    let package = match &default {
        Value::Builtin(id) => call.session.packages.home_of(*id),
        _ => package_of(home),
    };
    let parts = [
        ("generic", class_name(name.name(), package)),
        ("package", package.into()),
        ("signature", signature),
        ("default", default),
    ];
    let generic = object("standardGeneric", dispatcher, parts);
    home.set(name, generic.clone());
    Ok(generic)
}

fn set_generic(call: &mut Call) -> Result<Value> {
    let (name, home): (Symbol, _) = (call.arg("name")?, home(call)?);
    let existing = call.session.find_function(name, call.env)?;
    let given = call.optional::<Value>("def")?;
    if given.is_none() && is_generic(name, existing.as_ref()) {
        return Ok(name.name().into());
    }
    let Some(function) = given.or(existing.clone()) else {
        bail!(
            "must supply a function skeleton for ‘{name}’, explicitly or via an existing function"
        )
    };
    let default = match call.value("useAsDefault")? {
        given if given.is_function() => given,
        wanted if wanted.is_true() => existing.filter(|it| !it.is_s4()).into(),
        _ => Value::Null,
    };
    let signature = call.optional("signature")?;
    define_generic(call, name, function, default, signature, &home)?;
    Ok(name.name().into())
}

/// The classes of a signature in the order of `parameters`, without the `ANY` at its end.
pub fn ordered_classes(signature: &Vector<Text>, parameters: &[Symbol]) -> Result<Vec<Symbol>> {
    let entries = Argument::from_list(&Value::from(signature.clone()).coerce::<Value>()?.into())?;
    let mut classes: Vec<Option<Symbol>> = vec![None; parameters.len()];
    for entry in entries.iter().filter(|it| it.name.is_some()) {
        let position = parameters.iter().position(|&it| Some(it) == entry.name);
        let unknown = || error!("the signature names an argument that the generic does not have");
        classes[position.ok_or_else(unknown)?] = entry.value.as_symbol();
    }
    for entry in entries.iter().filter(|it| it.name.is_none()) {
        let Some(free) = classes.iter_mut().find(|class| class.is_none()) else {
            bail!("the signature has more elements than the generic has arguments")
        };
        *free = entry.value.as_symbol();
    }
    let mut classes: Vec<Symbol> =
        classes.into_iter().map(|it| it.unwrap_or("ANY".into())).collect();
    while classes.len() > 1 && classes.last().is_some_and(|class| class.name() == "ANY") {
        classes.pop();
    }
    Ok(classes)
}

/// A method may name some of what the generic takes as `...`. As in R, it is then wrapped in a
/// function that has the generic's parameters.
fn conforming(method: &Value, generic: &Formals) -> Value {
    let Value::Closure(closure) = method else { return method.clone() };
    let own = &closure.definition.formals;
    if own.names == generic.names {
        let defaults = own.defaults.iter().zip(&generic.defaults);
        let defaults = defaults.map(|(own, its)| if own.is_missing() { its } else { own }.clone());
        let formals = Formals::new(own.names.iter().copied().zip(defaults));
        return Definition::new(formals, closure.definition.body.clone()).close_over(&closure.env);
    }
    let shared =
        generic.names.iter().filter(|&name| *name == sym::DOTS || own.names.contains(name));
    let mut follows_dots = false;
    let mut passed = Vec::new();
    for &name in shared {
        passed.push(Argument { name: follows_dots.then_some(name), value: name.into() });
        follows_dots |= name == sym::DOTS;
    }
    let statements = [
        Language::call(sym::ASSIGN, [Value::symbol(".local"), method.clone()]),
        Language::new(Value::symbol(".local"), passed).into(),
    ];
    Definition::new(generic.clone(), Language::call("{", statements)).close_over(&closure.env)
}

fn set_method(call: &mut Call, name: Symbol) -> Result<Value> {
    let (signature, function) = (call.arg("signature")?, call.function("definition")?);
    let home = home(call)?;
    add_method(call, name, &signature, function, &home).map(|()| name.name().into())
}

pub fn add_method(
    call: &mut Call,
    name: Symbol,
    signature: &Vector<Text>,
    mut function: Value,
    home: &Env,
) -> Result<()> {
    let mut generic = call.session.find_function(name, call.env)?;
    if !is_generic(name, generic.as_ref()) {
        let plain =
            generic.ok_or_else(|| error!("no existing definition for function ‘{name}’"))?;
        generic = Some(define_generic(call, name, plain, Value::Null, None, home)?);
    }
    if let Value::Builtin(_) = function {
        let formals = formals_of(call, generic.as_ref().unwrap_or(&function))?;
        let passed = formals.names.iter().map(|&name| Argument::positional(name)).collect();
        function =
            Definition::new(formals, Language::new(function, passed).into()).close_over(home);
    }
    let mut parameters = dispatch_parameters(&formals_of(call, &function)?);
    if let Some(generic @ Value::Closure(closure)) = &generic {
        function = conforming(&function, &closure.definition.formals);
        let listed = generic.attribute("signature").unwrap_or_default().coerce::<Text>()?;
        parameters = listed.iter().filter_map(Text::as_name).collect();
    }
    let classes = ordered_classes(signature, &parameters)?;
    let named = parameters.iter().zip(&classes).map(|(&name, &class)| (name, Text::from(class)));
    let defined = object("signature", Value::named(named), []);
    let parts = [
        ("target", defined.clone()),
        ("defined", defined),
        ("generic", class_name(name.name(), package_of(home))),
    ];
    let table = table_for(call, name, home);
    table.set(key_for(&classes), object("MethodDefinition", function, parts));
    Ok(())
}

fn key_for(classes: &[Symbol]) -> Symbol {
    Symbol::new(&classes.iter().map(|class| class.name()).collect::<Vec<_>>().join("#"))
}

fn table_for(call: &mut Call, generic: Symbol, home: &Env) -> Env {
    let variable = Symbol::new(&format!("{TABLE_PREFIX}{generic}:{}", package_of(home)));
    let table = match home.get(variable) {
        Some(Value::Environment(table)) => table,
        _ => Env::new(&call.session.base),
    };
    home.set(variable, table.clone().into());
    call.session.enter_s4_definition(home, variable);
    table
}

fn remove_method(call: &mut Call) -> Result<Value> {
    let (generic, signature) = (generic_argument(call, "f")?, call.arg("signature")?);
    for table in call.session.s4_tables(generic)? {
        for key in table.names() {
            if super::queries::has_signature(&table.get(key).unwrap_or_default(), &signature) {
                return Ok(table.remove(key).is_some().into());
            }
        }
    }
    Ok(false.into())
}
