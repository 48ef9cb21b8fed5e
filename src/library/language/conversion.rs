//! Turning a value into one of another type: `as.numeric` and its relatives.

use super::environments::variables_of;
use crate::eval::conditions::condition;
use crate::eval::{Builtin, Call, spelled};
use crate::value::complex::parse_complex;
use crate::value::subscript::Positions;
use crate::value::{
    Attributes, Data, DataFrame, Element, Factor, Kind, Result, Text, Value, parse_real, sym,
};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("as.numeric(x = NULL, ...)", as_numeric)
        .dispatching()
        .help("Converts to numbers. A factor gives its codes, not its labels.")
        .example("as.numeric(c(\"1.5\", \"2\"))"),
    Builtin::new("as.double(x = NULL, ...)", |call| as_kind(call, Kind::Real))
        .dispatching()
        .help("The same as as.numeric.")
        .example("as.double(1L)"),
    Builtin::new("as.integer(x = NULL, ...)", |call| as_kind(call, Kind::Integer))
        .dispatching()
        .help("Converts to integers, cutting off any fraction.")
        .example("as.integer(2.9)"),
    Builtin::new("as.logical(x = NULL, ...)", |call| as_kind(call, Kind::Logical))
        .dispatching()
        .help("Converts to TRUE, FALSE or NA.")
        .example("as.logical(c(0, 2))"),
    Builtin::new("as.character(x = NULL, ...)", |call| as_kind(call, Kind::Text))
        .dispatching()
        .help("Converts to strings, with up to 15 significant digits.")
        .example("as.character(1 / 3)"),
    Builtin::new("as.vector(x, mode = \"any\")", as_vector)
        .dispatching()
        .help("A plain vector, without names or dimensions.")
        .example("as.vector(c(a = 1, b = 2))"),
    Builtin::new("as.null(x, ...)", |_| Ok(Value::Null))
        .dispatching()
        .inert(&["x"])
        .help("NULL.")
        .example("as.null(1)"),
    Builtin::generic("as.list(x, ...)")
        .help("The elements or parts of a value, as a list.")
        .example("as.list(c(a = 1, b = 2))"),
    Builtin::new("as.list.default(x, ...)", |call| listed(call.take("x")?)),
    Builtin::new("as.list.data.frame(x, ...)", |call| listed(without_rows(call.take("x")?))),
    Builtin::new("as.character.factor(x, ...)", |call| as_kind(call, Kind::Text)),
    Builtin::new("as.list.function(x, ...)", function_as_list),
    Builtin::new(
        "as.list.environment(x, all.names = FALSE, sorted = FALSE, ...)",
        environment_as_list,
    ),
    Builtin::new("pairlist(...)", |call| Ok(call.dots_list()?.into_pairlist()))
        .help("A pairlist: the kind of list that a function's parameters are.")
        .example("pairlist(a = 1)"),
    Builtin::new("as.pairlist(x)", |call| Ok(listed(call.take("x")?)?.into_pairlist()))
        .help("A value as a pairlist.")
        .example("as.pairlist(list(a = 1))"),
    Builtin::new("mode<-(x, value)", |call| set_mode(call, Meaning::Mode))
        .help("Converts the elements, and keeps the attributes.")
        .example("x <- c(a = \"1\"); mode(x) <- \"numeric\""),
    Builtin::new("storage.mode<-(x, value)", |call| set_mode(call, Meaning::Storage))
        .help("Converts the elements, and keeps the attributes.")
        .example("x <- c(a = 1); storage.mode(x) <- \"integer\""),
];

/// In R this is `as.double` under another name, so it has that one's methods.
fn as_numeric(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if let Some(result) = call.dispatch_on("as.double", &x)? {
        return Ok(result);
    }
    as_kind(call, Kind::Real)
}

fn as_kind(call: &mut Call, kind: Kind) -> Result<Value> {
    let x = call.take("x")?;
    converted(call, x, kind)
}

/// The elements as an atomic `kind`, with no attributes. It warns of those that become NA.
pub fn converted(call: &mut Call, x: Value, kind: Kind) -> Result<Value> {
    let x = match (kind, x) {
        (Kind::Text, x) => return Ok(spelled(&x)?.into()),
        (Kind::Logical, x) => Factor::spelled_out(x),
        (_, x @ Value::Environment(_)) => return x.coerce_to(kind),
        (Kind::Integer | Kind::Real | Kind::Raw, Value::Complexes(z)) => {
            if z.iter().any(|z| z.im != 0.0 && !z.is_nan()) {
                warn_of_loss(call, "imaginary parts discarded in coercion")?;
            }
            z.iter().map(|&z| f64::from_complex(z)).collect()
        }
        (_, x) => x,
    };
    if kind == Kind::Raw && !x.coerce::<i32>()?.iter().all(|whole| (0..256).contains(whole)) {
        warn_of_loss(call, "out-of-range values treated as 0 in coercion to raw")?;
    }
    let result = x.clone().bare().coerce_to(kind)?;
    if kind != Kind::Logical && x.kind() > kind && result.any_missing() {
        let mut losses = Losses::default();
        losses.note(&x, kind);
        if losses.unreadable {
            warn_of_loss(call, "NAs introduced by coercion")?;
        }
        if losses.out_of_range {
            warn_of_loss(call, "NAs introduced by coercion to integer range")?;
        }
    }
    Ok(result)
}

/// R blames the function that asked for the conversion.
fn warn_of_loss(call: &mut Call, message: &str) -> Result<()> {
    let warning = condition(message, &call.session.innermost_call(), &["simpleWarning", "warning"]);
    call.session.warn_with(&warning, call.written)
}

/// Why converting to numbers made NA of elements that were not.
#[derive(Default)]
struct Losses {
    unreadable: bool,
    out_of_range: bool,
}

impl Losses {
    fn note(&mut self, x: &Value, kind: Kind) {
        let too_large = |x: f64| kind == Kind::Integer && !x.is_nan() && i32::from_real(x).is_na();
        match x.data() {
            Data::Real(reals) => self.out_of_range |= reals.iter().any(|&x| too_large(x)),
            Data::Text(texts) => {
                for text in texts.iter().filter_map(Text::get) {
                    match parse_real(text) {
                        None if kind == Kind::Complex && parse_complex(text).is_some() => {}
                        Some(number) => self.out_of_range |= too_large(number),
                        None => self.unreadable |= !text.trim().is_empty(),
                    }
                }
            }
            Data::List(singles) => singles.iter().for_each(|single| self.note(single, kind)),
            _ => {}
        }
    }
}

fn as_vector(call: &mut Call) -> Result<Value> {
    let (x, mode): (_, String) = (call.take("x")?, call.arg("mode")?);
    match (mode.as_str(), kind_named(&mode)) {
        ("any", _) if DataFrame::is(&x) => listed(x),
        ("any", _) if x.is_atomic() => Ok(Factor::spelled_out(x).bare()),
        ("any", _) if matches!(x, Value::Environment(_)) => {
            bail!("environments cannot be coerced to other types")
        }
        ("any", _) if x.is_function() => {
            bail!("cannot coerce type '{}' to vector of type 'any'", x.type_name())
        }
        ("any", _) => Ok(x),
        ("list", _) => listed(x),
        ("pairlist", _) => listed(x).map(Value::into_pairlist),
        ("symbol", _) => call.invoke("as.name", args![x]),
        ("expression", _) => call.invoke("as.expression", args![x]),
        ("numeric", _) if x.is_numeric() => converted(call, x, Kind::Real),
        (_, Some(kind)) => converted(call, x, kind),
        _ => bail!("vector: cannot make a vector of mode '{mode}'."),
    }
}

/// R's `as.list`, without dispatch.
pub fn listed(x: Value) -> Result<Value> {
    let names = x.names();
    let elements = match &x {
        Value::List(_) if DataFrame::is(&x) => return Ok(without_rows(x)),
        Value::List(list) if list.is_pairlist() => list.iter().cloned().collect(),
        Value::List(_) => return Ok(x),
        Value::Language(call) => return Ok(call.to_list()),
        _ if Factor::is(&x) => {
            let single = |i| Factor::like(x.gather(&Positions::from(vec![i])), &x);
            (0..x.len()).map(single).collect()
        }
        _ => x.into_vector::<Value>()?.with_attributes(Attributes::default()),
    };
    Ok(Value::List(elements).with_names(names))
}

/// A data frame as the list of its columns.
fn without_rows(frame: Value) -> Value {
    let kept = frame.attributes().without(&[sym::CLASS, sym::ROW_NAMES]);
    frame.with_attributes(kept)
}

fn function_as_list(call: &mut Call) -> Result<Value> {
    let Value::Closure(closure) = call.value("x")? else { return Ok(Value::list([Value::Null])) };
    let (formals, body) = (closure.definition.formals.to_list(), closure.definition.body.clone());
    call.invoke("c", args![formals, Value::list([body])])
}

fn environment_as_list(call: &mut Call) -> Result<Value> {
    let env = call.arg("x")?;
    let names = variables_of(&env, call.arg("all.names")?, call.arg("sorted")?);
    let values: Result<Vec<_>> =
        names.iter().map(|&name| call.session.force(env.get(name).unwrap_or_default())).collect();
    Ok(if names.is_empty() {
        Value::list([])
    } else {
        Value::record(names.into_iter().zip(values?))
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Mode,
    Storage,
}

fn set_mode(call: &mut Call, meaning: Meaning) -> Result<Value> {
    let (x, mode): (_, String) = (call.take("x")?, call.arg("value")?);
    if mode == x.type_name() || meaning == Meaning::Mode && mode == x.mode() {
        return Ok(x);
    } else if Factor::is(&x) {
        bail!("invalid to change the storage mode of a factor");
    }
    let attributes = x.all_attributes();
    let elements = match kind_named(&mode) {
        Some(Kind::List) => listed(x)?,
        Some(kind) => converted(call, x, kind)?,
        None if meaning == Meaning::Mode => call.invoke(&format!("as.{mode}"), args![x])?,
        None => bail!("invalid value"),
    };
    Ok(elements.with_attributes(attributes))
}

/// The kind of vector that a `mode` names.
pub fn kind_named(mode: &str) -> Option<Kind> {
    let kinds = [
        Kind::Logical,
        Kind::Integer,
        Kind::Real,
        Kind::Complex,
        Kind::Raw,
        Kind::Text,
        Kind::List,
    ];
    kinds.into_iter().find(|kind| kind.name() == mode).or((mode == "numeric").then_some(Kind::Real))
}
