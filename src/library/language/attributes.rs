//! Reading and setting attributes: names, dimensions and classes among them.

use super::conversion::kind_named;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::value::subset::partial_match;
use crate::value::{
    Argument, Attributes, DataFrame, Kind, Result, Symbol, Text, Value, Vector, sym,
};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("attr(x, which, exact = FALSE)", attr)
        .inert(&["exact"])
        .help("One attribute of a value, or NULL.")
        .example("attr(c(a = 1), \"names\")"),
    Builtin::new("attr<-(x, which, value)", |call| {
        call.arg("which").and_then(|name| set(call, name))
    })
    .help("Sets one attribute; NULL removes it.")
    .example("x <- 1; attr(x, \"units\") <- \"cm\""),
    Builtin::new("attributes(x)", attributes)
        .help("All the attributes of a value, as a list.")
        .example("attributes(c(a = 1))"),
    Builtin::new("attributes<-(x, value)", replace_attributes)
        .help("Replaces all the attributes of a value.")
        .example("x <- c(a = 1); attributes(x) <- NULL"),
    Builtin::new("mostattributes<-(obj, value)", set_fitting)
        .help("Sets attributes, leaving out names and dimensions that do not fit.")
        .example("x <- 1:2; mostattributes(x) <- list(units = \"cm\", dim = c(3, 3))"),
    Builtin::new("structure(.Data, ...)", structure)
        .help("A value with the given attributes.")
        .example("structure(1:4, dim = c(2, 2))"),
    Builtin::new("names(x)", names)
        .dispatching()
        .help("The names of the elements.")
        .example("names(c(a = 1, b = 2))"),
    Builtin::new("names<-(x, value)", |call| named(call, "x", "value"))
        .dispatching()
        .help("Names the elements.")
        .example("x <- 1:2; names(x) <- c(\"a\", \"b\")"),
    Builtin::new("setNames(object = nm, nm)", |call| named(call, "object", "nm"))
        .help("A value with the given names.")
        .example("setNames(1:2, c(\"a\", \"b\"))"),
    Builtin::new("unname(obj, force = FALSE)", unname)
        .inert(&["force"])
        .help("A value without its names or dimnames.")
        .example("unname(c(a = 1))"),
    Builtin::new("dim(x)", |call| get(call, sym::DIM))
        .dispatching()
        .help("The extent of each dimension.")
        .example("dim(structure(1:6, dim = 2:3))"),
    Builtin::new("dim<-(x, value)", set_dim)
        .dispatching()
        .help("Gives a vector dimensions.")
        .example("x <- 1:6; dim(x) <- c(2, 3)"),
    Builtin::new("dimnames(x)", |call| get(call, sym::DIMNAMES))
        .dispatching()
        .help("The labels along each dimension.")
        .example("dimnames(1:2)"),
    Builtin::new("dimnames<-(x, value)", |call| set(call, sym::DIMNAMES))
        .dispatching()
        .help("Labels the dimensions.")
        .example("x <- structure(1:2, dim = 1:2); dimnames(x) <- list(\"r\", c(\"a\", \"b\"))"),
    Builtin::new("class(x)", class).help("The class of a value.").example("class(1L)"),
    Builtin::new("class<-(x, value)", set_class)
        .help("Sets the class, which decides the methods that apply.")
        .example("x <- list(); class(x) <- \"account\""),
    Builtin::new("oldClass(x)", |call| get(call, sym::CLASS))
        .help("The class attribute, or NULL.")
        .example("oldClass(1)"),
    Builtin::new("oldClass<-(x, value)", |call| set(call, sym::CLASS))
        .help("Sets the class attribute.")
        .example("x <- 1; oldClass(x) <- \"money\""),
    Builtin::new("unclass(x)", |call| Ok(call.take("x")?.unclassed()))
        .help("A value without its class.")
        .example("unclass(y ~ x)"),
    Builtin::new("inherits(x, what, which = FALSE)", inherits)
        .help("Whether a value has any of the given classes.")
        .example("inherits(y ~ x, \"formula\")"),
    Builtin::new("comment(x)", |call| get(call, sym::COMMENT))
        .help("A value's comment, an attribute that is never printed.")
        .example("comment(1)"),
    Builtin::new("comment<-(x, value)", |call| set(call, sym::COMMENT))
        .help("Sets a value's comment.")
        .example("x <- 1; comment(x) <- \"in cm\""),
];

fn get(call: &mut Call, name: Symbol) -> Result<Value> {
    Ok(call.value("x")?.attribute(name).into())
}

fn set(call: &mut Call, name: Symbol) -> Result<Value> {
    let mut x = call.take("x")?;
    x.set_attribute(name, call.value("value")?)?;
    Ok(x)
}

fn attr(call: &mut Call) -> Result<Value> {
    let (x, which): (Value, String) = (call.value("x")?, call.arg("which")?);
    let exact =
        if which == "names" { x.names().map(Into::into) } else { x.attribute(which.as_str()) };
    if exact.is_some() || call.arg("exact")? {
        return Ok(exact.into());
    }
    let all = x.all_attributes();
    let position = partial_match(&which, &all.iter().map(|(name, _)| name.into()).collect());
    Ok(position.and_then(|position| all.iter().nth(position)).map(|(_, value)| value).into())
}

fn attributes(call: &mut Call) -> Result<Value> {
    let all = call.value("x")?.all_attributes();
    let listed = all.iter().map(|(name, value)| (name, value.clone()));
    Ok(if all.is_empty() { Value::Null } else { Value::record(listed) })
}

/// Sets several attributes, `dim` first because `dimnames` needs it.
fn set_all(mut x: Value, attributes: &Value) -> Result<Value> {
    let mut attributes = Argument::from_list(attributes)?;
    attributes
        .sort_by_key(|attribute| !matches!(attribute.name.map(Symbol::name), Some("dim" | ".Dim")));
    if x.is_null() && !attributes.is_empty() {
        x = Value::list([]);
    }
    for Argument { name, value } in attributes {
        // The dotted spellings are those of `dput` before R 4.
        let name = match name.map(Symbol::name) {
            None => bail!("attributes must be named"),
            Some(".Names") => sym::NAMES,
            Some(".Dim") => sym::DIM,
            Some(".Dimnames") => sym::DIMNAMES,
            Some(".Label") => sym::LEVELS,
            Some(name) => name.into(),
        };
        if name == sym::CLASS
            && x.kind() == Kind::Real
            && value
                .elements::<Text>()
                .is_some_and(|classes| classes.iter().any(|class| class == "factor"))
        {
            x = x.coerce_to(Kind::Integer)?;
        }
        x.set_attribute(name, if name == sym::ROW_NAMES { as_given(value) } else { value })?;
    }
    Ok(x)
}

/// Automatic row numbers that are read and set again count as given.
fn as_given(row_names: Value) -> Value {
    match &row_names {
        Value::Integers(numbers) if numbers.run().is_some_and(|run| run.automatic) => {
            Vector::<i32>::counting(numbers.len()).into()
        }
        _ => row_names,
    }
}

fn replace_attributes(call: &mut Call) -> Result<Value> {
    set_all(call.take("x")?.with_attributes(Attributes::default()), &call.value("value")?)
}

fn set_fitting(call: &mut Call) -> Result<Value> {
    let (x, wanted) = (call.take("obj")?, Argument::from_list(&call.value("value")?)?);
    if wanted.is_empty() {
        return Ok(x);
    }
    let length = x.len() as f64;
    let is_whole =
        |dim: &Value| dim.coerce::<f64>().is_ok_and(|dim| dim.iter().product::<f64>() == length);
    let keeps_shape = wanted.iter().any(|it| it.name == Some(sym::DIM) && is_whole(&it.value));
    let dim = wanted.iter().find(|it| it.name == Some(sym::DIM));
    let extents = dim.and_then(|dim| dim.value.coerce::<f64>().ok()).unwrap_or_default();
    let labels_fit = |dimnames: &Value| {
        let fit =
            |(labels, &extent): (&Value, &f64)| labels.is_null() || labels.len() as f64 == extent;
        dimnames.elements::<Value>().unwrap_or_default().iter().zip(&extents).all(fit)
    };
    let fits = |attribute: &Argument| match attribute.name {
        Some(sym::DIM) => keeps_shape,
        Some(sym::DIMNAMES) => keeps_shape && labels_fit(&attribute.value),
        Some(sym::NAMES) => !keeps_shape && attribute.value.len() as f64 == length,
        _ => true,
    };
    let fitting = Vec::from_iter(wanted.into_iter().filter(fits));
    set_all(x.with_attributes(Attributes::default()), &Argument::to_list(&fitting))
}

fn structure(call: &mut Call) -> Result<Value> {
    let mut x = call.take(".Data")?;
    // R sets every attribute anew.
    if let Some(frame) = DataFrame::view(&x).filter(DataFrame::has_automatic_row_names) {
        x = x.with_attribute(sym::ROW_NAMES, as_given(frame.row_names()));
    }
    set_all(x, &call.dots_list()?)
}

fn names(call: &mut Call) -> Result<Value> {
    Ok(match call.value("x")? {
        Value::Environment(env) => Value::texts(env.names()),
        other => other.names().into(),
    })
}

fn named(call: &mut Call, object: &str, names: &str) -> Result<Value> {
    let mut names = call.value(names)?;
    if names.is_object() {
        names = call.as_texts(&names)?.into();
    }
    let mut object = call.take(object)?;
    object.set_attribute(sym::NAMES, names)?;
    Ok(object)
}

fn unname(call: &mut Call) -> Result<Value> {
    let mut x = call.take("obj")?;
    if x.inherits("data.frame") && call.arg("force")? {
        bail!("invalid 'dimnames' given for data frame");
    }
    x.set_attribute(sym::NAMES, Value::Null)?;
    let x = x.with_attribute(sym::DIMNAMES, Value::Null);
    Ok(if x.attributes().is_empty() && x.is_atomic() { x.bare() } else { x })
}

fn set_dim(call: &mut Call) -> Result<Value> {
    let x = set(call, sym::DIM)?;
    Ok(if x.dim().is_some() { x.with_names(None) } else { x })
}

/// An object that stands in for one of a package's S4 classes lists the classes that it extends
/// too, for dispatch. Like the real one, it tells only its own.
fn class(call: &mut Call) -> Result<Value> {
    let classes = Value::from(call.value("x")?.class());
    Ok(match (classes.attribute("package"), classes.element(0)) {
        (Some(package), Some(own)) if classes.len() > 1 => own.with_attribute("package", package),
        _ => classes,
    })
}

/// Naming a basic type converts to it, in place of setting the attribute.
fn set_class(call: &mut Call) -> Result<Value> {
    let (x, value) = (call.value("x")?, call.value("value")?);
    match (value.as_str(), value.as_str().and_then(kind_named)) {
        (Some("numeric"), _) if x.kind() == Kind::Integer => Ok(x.unclassed()),
        (_, Some(kind)) => x.unclassed().coerce_to(kind),
        (Some("function"), _) => Ok(x.unclassed()),
        (Some("matrix" | "array"), _) if x.dim().is_some() => Ok(x.unclassed()),
        _ => {
            drop(x);
            set(call, sym::CLASS)
        }
    }
}

fn inherits(call: &mut Call) -> Result<Value> {
    let (x, what): (_, Vector<Text>) = (call.value("x")?, call.arg("what")?);
    let classes = call.session.inherited_classes(&x)?;
    let mut positions = what
        .iter()
        .map(|wanted| classes.iter().position(|class| class == wanted).map_or(0, |i| i as i32 + 1));
    Ok(if call.arg("which")? {
        positions.collect()
    } else {
        positions.any(|position| position > 0).into()
    })
}
