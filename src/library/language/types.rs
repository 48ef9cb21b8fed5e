//! Asking what a value is: its type, and which of its elements are missing.

use super::near_equality::data_class;
use crate::eval::{Builtin, Call};
use crate::system::memory::filled;
use crate::system::with_stack;
use crate::value::elementwise::map;
use crate::value::{
    Complex, Data, DataFrame, Element, Kind, Logical, Result, Text, Value, is_na_real, is_time, sym,
};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("typeof(x)", |call| Ok(call.value("x")?.type_name().into()))
        .help("How a value is stored: \"double\", \"integer\", \"list\" and so on.")
        .example("typeof(1L)"),
    Builtin::new("mode(x)", mode)
        .help("The broad type of a value: \"numeric\", \"character\", \"function\" and so on.")
        .example("mode(1L)"),
    Builtin::new("storage.mode(x)", |call| {
        call.value("x").map(|x| if x.is_function() { "function" } else { x.type_name() }.into())
    })
    .help("The type of a vector's elements.")
    .example("storage.mode(1:2)"),
    Builtin::new("data.class(x)", |call| Ok(data_class(&call.value("x")?).into()))
        .help("The first class of an object or array, and the mode of anything else.")
        .example("data.class(1L)"),
    Builtin::new("is.null(x)", |call| test(call, Value::is_null))
        .help("Whether a value is NULL.")
        .example("is.null(list()$a)"),
    Builtin::new("is.logical(x)", |call| test(call, |x| x.kind() == Kind::Logical))
        .help("Whether a vector holds TRUE, FALSE and NA.")
        .example("is.logical(NA)"),
    Builtin::new("is.integer(x)", |call| test(call, |x| x.kind() == Kind::Integer))
        .help("Whether a vector is stored as integers.")
        .example("is.integer(1)"),
    Builtin::new("is.double(x)", |call| test(call, |x| x.kind() == Kind::Real))
        .help("Whether a vector is stored as doubles.")
        .example("is.double(1)"),
    Builtin::new("is.numeric(x)", |call| test(call, |x| x.is_numeric() && !is_time(x)))
        .dispatching()
        .help("Whether a vector holds numbers. A factor does not.")
        .example("is.numeric(1L)"),
    Builtin::new("is.complex(x)", |call| test(call, |x| x.kind() == Kind::Complex))
        .help("Whether a vector holds complex numbers.")
        .example("is.complex(1)"),
    Builtin::new("is.raw(x)", |call| test(call, |x| x.kind() == Kind::Raw))
        .help("Whether a vector holds bytes.")
        .example("is.raw(1)"),
    Builtin::new("is.character(x)", |call| test(call, |x| x.kind() == Kind::Text))
        .help("Whether a vector holds strings.")
        .example("is.character(\"a\")"),
    Builtin::new("is.list(x)", |call| test(call, |x| matches!(x.type_name(), "list" | "pairlist")))
        .help("Whether a value is a list, as a data frame or a fit is.")
        .example("is.list(list())"),
    Builtin::new("is.pairlist(x)", |call| {
        test(call, |x| matches!(x.type_name(), "pairlist" | "NULL"))
    })
    .help("Whether a value is a pairlist, as a function's parameters are. NULL is an empty one.")
    .example("is.pairlist(NULL)"),
    Builtin::new("is.atomic(x)", |call| test(call, Value::is_atomic))
        .help("Whether a value is a vector other than a list.")
        .example("is.atomic(1:3)"),
    Builtin::new("is.recursive(x)", |call| {
        test(call, |x| x.kind() >= Kind::List && x.type_name() != "symbol")
    })
    .help("Whether a value can hold others, as lists and calls do.")
    .example("is.recursive(list())"),
    Builtin::new("is.vector(x, mode = \"any\")", is_vector)
        .help("Whether a value is a vector with no attributes but names.")
        .example("is.vector(c(a = 1))"),
    Builtin::new("is.object(x)", |call| test(call, Value::is_object))
        .help("Whether a value has a class attribute.")
        .example("is.object(y ~ x)"),
    Builtin::new("is.function(x)", |call| test(call, Value::is_function))
        .help("Whether a value is a function.")
        .example("is.function(c)"),
    Builtin::new("is.primitive(x)", |call| test(call, |x| x.type_name() == "builtin"))
        .help("Whether a function is one of R's primitives.")
        .example("is.primitive(c)"),
    Builtin::new("is.environment(x)", |call| test(call, |x| matches!(x, Value::Environment(_))))
        .help("Whether a value is an environment.")
        .example("is.environment(.GlobalEnv)"),
    Builtin::new("is.symbol(x)", |call| test(call, |x| x.type_name() == "symbol"))
        .help("Whether some code is a lone name.")
        .example("is.symbol(quote(a))"),
    Builtin::new("is.name(x)", |call| test(call, |x| x.type_name() == "symbol"))
        .help("The same as is.symbol.")
        .example("is.name(quote(a))"),
    Builtin::new("is.call(x)", |call| test(call, |x| x.as_language().is_some()))
        .help("Whether some code is a call.")
        .example("is.call(quote(a + b))"),
    Builtin::new("is.expression(x)", |call| test(call, |x| matches!(x, Value::Expressions(_))))
        .help("Whether a value is an expression vector.")
        .example("is.expression(quote(a))"),
    Builtin::new("is.language(x)", |call| {
        test(call, |x| matches!(x.type_name(), "symbol" | "language" | "expression"))
    })
    .help("Whether a value is code: a name, a call or an expression vector.")
    .example("is.language(y ~ x)"),
    Builtin::new("isa(x, what)", isa)
        .help("Whether all of a value's classes are among the given ones.")
        .example("isa(1L, \"integer\")"),
    Builtin::new("isTRUE(x)", |call| test(call, Value::is_true))
        .help("Whether a value is a single TRUE.")
        .example("isTRUE(NA)"),
    Builtin::new("isFALSE(x)", |call| test(call, |x| x.elements() == Some(&[Logical::False][..])))
        .help("Whether a value is a single FALSE.")
        .example("isFALSE(1 > 2)"),
    Builtin::new("is.na(x)", is_na)
        .dispatching()
        .help("Which elements are missing.")
        .example("is.na(c(1, NA))"),
    Builtin::new("is.na<-(x, value)", |call| {
        let args = args![call.take("x")?, call.value("value")?, "value" => Value::NA];
        call.invoke("[<-", args)
    })
    .dispatching()
    .help("Makes the given elements missing.")
    .example("x <- 1:3; is.na(x) <- 2"),
    Builtin::new("anyNA(x, recursive = FALSE)", |call| {
        Ok(any_na(&call.value("x")?, call.arg("recursive")?).into())
    })
    .dispatching()
    .help("Whether any element is missing.")
    .example("anyNA(c(1, NA))"),
    Builtin::new("is.nan(x)", |call| test_numbers(call, |x| x.is_nan() && !is_na_real(x)))
        .dispatching()
        .help("Which elements are NaN, the result of 0 / 0.")
        .example("is.nan(c(NA, NaN))"),
    Builtin::new("is.finite(x)", |call| test_numbers(call, f64::is_finite))
        .dispatching()
        .help("Which elements are neither infinite nor missing.")
        .example("is.finite(c(1, Inf, NA))"),
    Builtin::new("is.infinite(x)", |call| test_numbers(call, f64::is_infinite))
        .dispatching()
        .help("Which elements are Inf or -Inf.")
        .example("is.infinite(c(1, Inf, NA))"),
];

fn test(call: &mut Call, holds: fn(&Value) -> bool) -> Result<Value> {
    Ok(holds(&call.value("x")?).into())
}

/// R's `mode`, which singles out code in parentheses.
pub fn mode_of(x: &Value) -> &'static str {
    if x.as_call_to(sym::PAREN).is_some() { "(" } else { x.mode() }
}

fn mode(call: &mut Call) -> Result<Value> {
    Ok(mode_of(&call.value("x")?).into())
}

fn is_vector(call: &mut Call) -> Result<Value> {
    let (x, mode): (_, String) = (call.value("x")?, call.arg("mode")?);
    let fits = match mode.as_str() {
        "any" => x.is_atomic() || matches!(x.type_name(), "list" | "expression"),
        "numeric" | "name" => x.mode() == mode,
        _ => x.type_name() == mode,
    };
    Ok((fits && x.attributes().iter().all(|(name, _)| name == sym::NAMES)).into())
}

fn isa(call: &mut Call) -> Result<Value> {
    let what = call.value("what")?.into_vector::<Text>()?;
    Ok(call.value("x")?.class().iter().all(|class| what.contains(class)).into())
}

fn is_na(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let missing = match x.data() {
        Data::Real([only]) => Value::from(only.is_nan()),
        Data::Real(reals) => map(reals, |x| Logical::from(x.is_nan()))?.into(),
        Data::Integer(integers) => map(integers, |x| Logical::from(x.is_na()))?.into(),
        _ => x.missing_mask().into_iter().map(Logical::from).collect(),
    };
    if x.kind() == Kind::Other {
        call.warn(format!("is.na() applied to non-(list or vector) of type '{}'", x.type_name()))?;
    }
    Ok(missing.with_attributes(x.attributes().shape()))
}

fn any_na(x: &Value, recursive: bool) -> bool {
    match x.elements::<Value>() {
        Some(parts) if recursive || DataFrame::is(x) => {
            with_stack(|| parts.iter().any(|part| any_na(part, recursive)))
        }
        _ => x.any_missing(),
    }
}

fn test_numbers(call: &mut Call, holds: impl Fn(f64) -> bool + Sync) -> Result<Value> {
    let x = call.value("x")?;
    let answers = match x.kind() {
        Kind::Text | Kind::Raw => filled(x.len(), Logical::False)?,
        // This sum is finite, infinite or NaN just when the number is.
        Kind::Complex => {
            map(&x.coerce::<Complex>()?, |z| Logical::from(holds(z.re.abs() + z.im.abs())))?
        }
        Kind::List | Kind::Other => {
            bail!("default method not implemented for type '{}'", x.type_name())
        }
        _ => map(&x.coerce::<f64>()?, |x| Logical::from(holds(x)))?,
    };
    Ok(Value::from(answers).with_attributes(x.attributes().shape()))
}
