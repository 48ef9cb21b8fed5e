//! Tests of what a value is.

use crate::eval::{Builtin, Call};
use crate::value::{Kind, Logical, Result, Text, Value, Vector, sym};

/// Declares a test of one value.
macro_rules! predicate {
    ($name:literal, $help:literal, $test:expr) => {
        Builtin::new(concat!($name, "(x)"), |call| holds(call, $test))
            .help(concat!("Whether a value is ", $help, "."))
            .example(concat!($name, "(1)"))
    };
}

/// Declares a test of one value and of its length.
macro_rules! sized {
    ($name:literal, $help:literal, $test:expr) => {
        Builtin::new(concat!($name, "(x, n = NULL)"), |call| holds_with_length(call, $test))
            .help(concat!("Whether a value is ", $help, ", of length n if that is given."))
            .example(concat!($name, "(1)"))
    };
}

pub const BUILTINS: &[Builtin] = &[
    predicate!("is_null", "NULL", Value::is_null),
    predicate!("is_empty", "of length 0", Value::is_empty),
    predicate!("is_true", "one TRUE", Value::is_true),
    predicate!("is_false", "one FALSE", |x| x.elements() == Some(&[Logical::False][..])),
    predicate!("is_bool", "one TRUE or FALSE", |x| is_one(x, Kind::Logical) && !x.any_missing()),
    predicate!("is_function", "a function", Value::is_function),
    predicate!("is_closure", "a function that is not a primitive", |x| x.type_name() == "closure"),
    predicate!("is_environment", "an environment", |x| matches!(x, Value::Environment(_))),
    predicate!("is_symbolic", "a name or a call", is_code),
    predicate!("is_quosures", "a list of quosures", |x| x.inherits("quosures")),
    predicate!("is_named", "named throughout", |x| {
        x.names().is_some_and(|names| names.iter().all(is_name))
    }),
    predicate!("is_scalar_atomic", "one element of a vector", |x| x.is_atomic() && x.len() == 1),
    predicate!("is_scalar_character", "one string or NA", |x| is_one(x, Kind::Text)),
    predicate!("is_scalar_double", "one double", |x| is_one(x, Kind::Real)),
    predicate!("is_scalar_integer", "one integer", |x| is_one(x, Kind::Integer)),
    predicate!("is_scalar_logical", "one logical value", |x| is_one(x, Kind::Logical)),
    predicate!("is_na", "one missing value", |x| x.is_atomic() && x.len() == 1 && x.any_missing()),
    predicate!("is_zap", "what zap() gives", |x| x.inherits("rlang_zap")),
    predicate!("is_condition", "a condition", |x| x.inherits("condition")),
    predicate!("is_error", "an error", |x| x.inherits("error")),
    predicate!("is_callable", "a function, a name or a call", |x| x.is_function() || is_code(x)),
    predicate!("is_syntactic_literal", "a constant, as code can spell one", |x| {
        x.is_null() || x.is_atomic() && x.len() == 1 && x.attributes().is_empty()
    }),
    predicate!("is_scalar_vector", "one element of a vector or a list", |x| {
        x.kind() != Kind::Other && x.len() == 1
    }),
    predicate!("is_scalar_list", "a list of one element", |x| is_one(x, Kind::List)),
    predicate!("is_scalar_integerish", "one whole number", |x| is_whole(x) && x.len() == 1),
    sized!("is_atomic", "a vector and no list", Value::is_atomic),
    sized!("is_vector", "a vector or a list", is_vector),
    sized!("is_list", "a list", |x| x.kind() == Kind::List),
    sized!("is_character", "text", |x| x.kind() == Kind::Text),
    sized!("is_double", "stored as doubles", |x| x.kind() == Kind::Real),
    sized!("is_integer", "stored as integers", |x| x.kind() == Kind::Integer),
    sized!("is_logical", "logical", |x| x.kind() == Kind::Logical),
    sized!("is_integerish", "whole numbers", is_whole),
    sized!("is_bare_list", "a list with no class", |x| is_bare(x, Kind::List)),
    sized!("is_bare_numeric", "numbers with no class", |x| x.is_numeric() && !x.is_object()),
    sized!("is_bare_character", "text with no class", |x| is_bare(x, Kind::Text)),
    sized!("is_bare_atomic", "a vector with no class", |x| x.is_atomic() && !x.is_object()),
    sized!("is_bare_double", "doubles with no class", |x| is_bare(x, Kind::Real)),
    sized!("is_bare_integer", "integers with no class", |x| is_bare(x, Kind::Integer)),
    sized!("is_bare_logical", "logical with no class", |x| is_bare(x, Kind::Logical)),
    sized!("is_bare_vector", "a vector or a list with no class", |x| {
        is_vector(x) && !x.is_object()
    }),
    sized!("has_length", "not empty", |x| !x.is_empty()),
    Builtin::new("is_string(x, string = NULL)", |call| {
        let text = call.value("x")?.as_str().map(Text::from);
        is_among(call, text, "string")
    })
    .help("Whether a value is one string.")
    .example("is_string(\"a\")"),
    Builtin::new("is_symbol(x, name = NULL)", |call| {
        let name =
            if let Value::Symbol(name) = call.value("x")? { Some(name.into()) } else { None };
        is_among(call, name, "name")
    })
    .help("Whether a value is a name.")
    .example("is_symbol(quote(a))"),
    Builtin::new("is_call(x, name = NULL, n = NULL)", |call| {
        let (x, count) = (call.value("x")?, call.optional::<usize>("n")?);
        let code =
            x.as_language().filter(|code| count.is_none_or(|count| count == code.arguments.len()));
        let name = code.map(|code| code.unqualified_name().map(Text::from).unwrap_or_default());
        is_among(call, name, "name")
    })
    .help("Whether a value is a call.")
    .example("is_call(quote(f(1)), \"f\")"),
    Builtin::new("is_formula(x, scoped = NULL, lhs = NULL)", |call| {
        let (x, scoped, has_left) =
            (call.value("x")?, call.optional::<bool>("scoped")?, call.optional::<bool>("lhs")?);
        let fits = |sides: usize| {
            has_left.is_none_or(|it| it == (sides == 2))
                && scoped.is_none_or(|it| it == x.is_object())
        };
        Ok(x.as_call_to(sym::TILDE).is_some_and(|formula| fits(formula.arguments.len())).into())
    })
    .help("Whether a value is a formula.")
    .example("is_formula(y ~ x, lhs = TRUE)"),
    Builtin::new("is_missing(x)", |call| {
        Ok((!call.supplied("x") || call.value("x")?.is_missing()).into())
    })
    .lazy()
    .help("Whether an argument is absent, or is the empty name.")
    .example("(function(a) is_missing(a))()"),
    Builtin::new("has_name(x, name)", |call| {
        let names = call.value("x")?.names().unwrap_or_default();
        let wanted: Vector<Text> = call.arg("name")?;
        Ok(wanted.iter().map(|name| Logical::from(names.contains(name))).collect())
    })
    .help("Whether a value has elements with these names.")
    .example("has_name(cars, \"speed\")"),
    Builtin::new("have_name(x)", |call| {
        let x = call.value("x")?;
        let names = x.names().unwrap_or_default();
        Ok((0..x.len()).map(|i| Logical::from(names.get(i).is_some_and(is_name))).collect())
    })
    .help("Which elements have a name.")
    .example("have_name(c(a = 1, 2))"),
];

fn is_name(name: &Text) -> bool {
    name.get().is_some_and(|name| !name.is_empty())
}

fn is_one(x: &Value, kind: Kind) -> bool {
    x.kind() == kind && x.len() == 1
}

fn is_bare(x: &Value, kind: Kind) -> bool {
    x.kind() == kind && !x.is_object()
}

fn is_vector(x: &Value) -> bool {
    !matches!(x.kind(), Kind::Null | Kind::Other)
}

fn is_code(x: &Value) -> bool {
    matches!(x, Value::Symbol(_) | Value::Language(_))
}

fn is_whole(x: &Value) -> bool {
    let are_whole = |numbers: &[f64]| numbers.iter().all(|x| !x.is_finite() || x.fract() == 0.0);
    x.kind() == Kind::Integer || x.elements().is_some_and(are_whole)
}

fn holds(call: &mut Call, test: fn(&Value) -> bool) -> Result<Value> {
    Ok(test(&call.value("x")?).into())
}

fn holds_with_length(call: &mut Call, test: fn(&Value) -> bool) -> Result<Value> {
    let (x, length) = (call.value("x")?, call.optional::<usize>("n")?);
    Ok((test(&x) && length.is_none_or(|length| length == x.len())).into())
}

/// Whether there is a text, and it is among those of the argument `parameter` if that was given.
fn is_among(call: &mut Call, text: Option<Text>, parameter: &str) -> Result<Value> {
    let allowed = call.optional::<Vector<Text>>(parameter)?;
    Ok(text.is_some_and(|text| allowed.is_none_or(|allowed| allowed.contains(&text))).into())
}
