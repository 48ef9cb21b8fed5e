//! Making vectors and lists, and measuring them.

use crate::eval::{Builtin, Call};
use crate::library::language::conversion::kind_named;
use crate::system::memory::{filled, room_for};
use crate::value::combine::{self, combine, leaves};
use crate::value::subscript::Positions;
use crate::value::{Arg, Factor, Kind, Result, Value, join_factors, sym};
use crate::{bail, with_element};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("c(..., recursive = FALSE, use.names = TRUE)", concatenate)
        .dispatching()
        .help("Joins values into one vector, of the widest of their types.")
        .example("c(1, b = 2, 3:4)"),
    Builtin::new("list(...)", |call| call.dots_list())
        .help("Makes a list, whose elements may be of any kind.")
        .example("list(n = 3, label = \"a\")"),
    Builtin::new("unlist(x, recursive = TRUE, use.names = TRUE)", unlist)
        .dispatching()
        .inert(&["use.names"])
        .help("Flattens a list into one vector.")
        .example("unlist(list(a = 1, b = list(c = 2)))"),
    Builtin::new("vector(mode = \"logical\", length = 0)", |call| {
        call.arg::<String>("mode").and_then(|mode| blank(call, &mode))
    })
    .help("A vector of zeros, empty strings or NULLs.")
    .example("vector(\"list\", 2)"),
    Builtin::new("logical(length = 0)", |call| blank(call, "logical"))
        .help("A vector of FALSE.")
        .example("logical(2)"),
    Builtin::new("integer(length = 0)", |call| blank(call, "integer"))
        .help("A vector of integer zeros.")
        .example("integer(2)"),
    Builtin::new("numeric(length = 0)", |call| blank(call, "double"))
        .help("A vector of zeros.")
        .example("numeric(2)"),
    Builtin::new("double(length = 0)", |call| blank(call, "double"))
        .help("A vector of zeros.")
        .example("double(2)"),
    Builtin::new("character(length = 0)", |call| blank(call, "character"))
        .help("A vector of empty strings.")
        .example("character(2)"),
    Builtin::new("length(x)", |call| Ok(call.value("x")?.len().into()))
        .dispatching()
        .help("The number of elements.")
        .example("length(c(4, 5))"),
    Builtin::new("length<-(x, value)", set_length)
        .dispatching()
        .help("Cuts a vector short, or pads it with NA.")
        .example("x <- 1:2; length(x) <- 3"),
    Builtin::new("lengths(x, use.names = TRUE)", lengths)
        .dispatching()
        .help("The length of each element of a list.")
        .example("lengths(list(1:3, 5))"),
];

fn concatenate(call: &mut Call) -> Result<Value> {
    let is_bare = |arg: &Arg| {
        arg.name.is_none() && !arg.value.is_missing() && arg.value.attributes().is_empty()
    };
    if call.all_args().iter().all(is_bare) {
        return combine::concatenate(call.all_args().iter().map(|arg| &arg.value));
    }
    let parts = call.dots_list()?;
    combine(
        parts.elements().unwrap_or_default(),
        parts.names().as_deref(),
        call.arg("recursive")?,
        call.arg("use.names")?,
    )
}

fn unlist(call: &mut Call) -> Result<Value> {
    let (x, recursive) = (call.value("x")?, call.arg("recursive")?);
    let Value::List(parts) = &x else { return Ok(x) };
    let joined = combine(parts, x.names().as_deref(), recursive, call.arg("use.names")?)?;
    if joined.kind() != Kind::Integer {
        return Ok(joined);
    }
    let mut parts = Vec::new();
    leaves(&x, &mut |leaf| parts.push(leaf));
    Ok(match parts.into_iter().map(Factor::view).collect::<Option<Vec<_>>>() {
        Some(factors) => join_factors(&factors).with_names(joined.names()).into(),
        None => joined,
    })
}

fn blank(call: &mut Call, mode: &str) -> Result<Value> {
    let length = call.arg("length")?;
    with_element!(kind_named(mode).unwrap_or(Kind::Other), T => Ok(filled(length, T::default())?.into()), _ => match mode {
        "expression" => Ok(Value::Expressions(filled(length, Value::Null)?.into())),
        _ => bail!("vector: cannot make a vector of mode '{mode}'."),
    })
}

fn set_length(call: &mut Call) -> Result<Value> {
    let (x, length) = (call.value("x")?, call.arg("value")?);
    room_for::<Value>(length)?;
    let x = if x.is_null() && length > 0 { Value::list([]) } else { x };
    let names =
        x.names().map(|names| (0..length).map(|i| names.at(i).unwrap_or_default()).collect());
    Ok(Factor::like(x.gather(&Positions::all(length)).with_names(names), &x))
}

fn lengths(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let elements = x.coerce::<Value>()?;
    let length = |element| Ok(call.length_of(element)? as i32);
    let lengths: Value = elements.iter().map(length).collect::<Result<_>>()?;
    Ok(lengths.with_attributes(if call.arg("use.names")? {
        x.attributes().shape()
    } else {
        x.attributes().only(&[sym::DIM])
    }))
}
