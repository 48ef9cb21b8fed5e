//! Calling a function on each element: `lapply` and its relatives.

use super::simplify::{Shape, simplified, stacked};
use crate::eval::{Builtin, Call, Callback};
use crate::system::memory::allocate;
use crate::value::combine::concatenate;
use crate::value::elementwise::common_length;
use crate::value::sym::NAMES;
use crate::value::{Arg, Kind, Language, Result, Symbol, Text, Value, Vector, as_args};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("lapply(X, FUN, ...)", lapply)
        .lazy()
        .help("Calls a function on each element, and gives a list.")
        .example("lapply(list(a = 1:2, b = 3), length)"),
    Builtin::new("sapply(X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE)", sapply)
        .lazy()
        .help("Calls a function on each element, and gives a vector or matrix if it can.")
        .example("sapply(1:3, function(i) i^2)"),
    Builtin::new("vapply(X, FUN, FUN.VALUE, ..., USE.NAMES = TRUE)", vapply)
        .lazy()
        .help("Like sapply, but each result must have the type and length of FUN.VALUE.")
        .example("vapply(1:3, function(i) i^2, numeric(1))"),
    Builtin::new("mapply(FUN, ..., MoreArgs = NULL, SIMPLIFY = TRUE, USE.NAMES = TRUE)", mapply)
        .inert(&["USE.NAMES"])
        .help(
            "Calls a function on the first elements of several vectors, then the second, \
             and so on.",
        )
        .example("mapply(function(a, b) a * b, 1:3, 4:6)"),
    Builtin::new("Map(f, ..., MoreArgs = NULL, USE.NAMES = TRUE)", |call| in_parallel(call, "f"))
        .inert(&["USE.NAMES"])
        .help("Like mapply, but always gives a list.")
        .example("Map(c, 1:2, 3:4)"),
    Builtin::new("replicate(n, expr, simplify = \"array\")", replicate)
        .lazy()
        .help("Evaluates code n times and collects the results, as a simulation does.")
        .example("replicate(2, c(lo = 0, hi = 1))"),
    Builtin::new("eapply(env, FUN, ..., all.names = FALSE, USE.NAMES = TRUE)", eapply)
        .help("Calls a function on each variable of an environment.")
        .example("x <- 1:3; eapply(.GlobalEnv, length)"),
];

/// The elements of a vector or list, one at a time. A range is never stored.
pub fn each_element(x: &Value) -> impl DoubleEndedIterator<Item = Value> + '_ {
    (0..x.len()).map(|i| x.element(i).unwrap_or_default())
}

/// The argument `name` as something whose elements can be gone through.
pub fn sequence(call: &mut Call, name: &str) -> Result<Value> {
    let x = call.value(name)?;
    call.as_list(&x)
}

fn results(call: &mut Call, x: &Value) -> Result<Vec<Value>> {
    checked_results(call, x, |_, _| Ok(()))
}

/// The function is called from a frame that holds `X` and `i`, where `parent.frame()` finds them.
fn checked_results(
    call: &mut Call,
    x: &Value,
    check: impl Fn(&Value, usize) -> Result<()>,
) -> Result<Vec<Value>> {
    let (function, extra) = (call.function("FUN")?, call.raw_dots().cloned().collect());
    let mut results = allocate(x.len())?;
    call.in_own_frame(|session, frame| {
        frame.set("X", x.clone());
        let counter = frame.slots_mut().reserve("i".into());
        let function = Callback::new(function, extra, frame);
        for (element, number) in each_element(x).zip(1usize..) {
            frame.slots_mut().values[counter] = Some(number.into());
            let result = function.call(session, [element])?;
            check(&result, number)?;
            results.push(result);
        }
        Ok(results)
    })
}

/// The names of `x`; strings without names name themselves.
fn labels(x: &Value) -> Option<Vector<Text>> {
    match x {
        Value::Texts(texts) => x.names().or_else(|| Some(texts.clone().bare())),
        _ => x.names(),
    }
}

fn lapply(call: &mut Call) -> Result<Value> {
    let x = sequence(call, "X")?;
    Ok(Value::from(results(call, &x)?).with_names(x.names()))
}

fn sapply(call: &mut Call) -> Result<Value> {
    let x = sequence(call, "X")?;
    let names = if call.arg("USE.NAMES")? { labels(&x) } else { x.names() };
    let list = Value::from(results(call, &x)?).with_names(names);
    simplified(list, call.arg("simplify")?)
}

fn vapply(call: &mut Call) -> Result<Value> {
    let (x, model) = (sequence(call, "X")?, call.value("FUN.VALUE")?);
    if matches!(model.kind(), Kind::Null | Kind::Other) {
        bail!("'FUN.VALUE' must be a vector");
    }
    let results =
        checked_results(call, &x, |result, number| check_against(&model, result, number))?;
    let use_names = call.arg::<bool>("USE.NAMES")?;
    let names = labels(&x).filter(|_| use_names);
    let elements = concatenate([model.recycle(0)?].iter().chain(&results))?;
    if model.len() == 1 {
        return Ok(elements.with_names(names));
    }
    let is_labelled = model.names().is_some() || model.dim().is_some();
    let layer = match results.first() {
        _ if !use_names => model.clone().bare().with_attribute("dim", model.attribute("dim")),
        Some(first) if !is_labelled => model.clone().with_names(first.names()),
        _ => model,
    };
    Ok(stacked(elements, &layer, results.len(), names, Shape::Array))
}

fn check_against(model: &Value, result: &Value, number: usize) -> Result<()> {
    let widens =
        (Kind::Logical..=model.kind()).contains(&result.kind()) && model.kind() <= Kind::Real;
    if result.len() != model.len() {
        bail!(
            "values must be length {},\n but FUN(X[[{number}]]) result is length {}",
            model.len(),
            result.len()
        );
    } else if result.kind() != model.kind() && !widens {
        bail!(
            "values must be type '{}',\n but FUN(X[[{number}]]) result is type '{}'",
            model.type_name(),
            result.type_name()
        );
    }
    Ok(())
}

fn mapply(call: &mut Call) -> Result<Value> {
    simplified(in_parallel(call, "FUN")?, call.arg("SIMPLIFY")?)
}

fn in_parallel(call: &mut Call, function: &str) -> Result<Value> {
    let more = call.value("MoreArgs")?;
    if !matches!(more, Value::Null | Value::List(_)) {
        bail!("argument 'MoreArgs' of 'mapply' is not a list");
    }
    let (function, more) = (call.function(function)?, as_args(&more)?);
    // Tests and plots quote their arguments' code, which is too dear to build for every function.
    let quotes_code = matches!(function, Value::Builtin(id) if !id.primitive);
    let callback = Callback::new(function.clone(), more.clone(), call.env);
    let mut vectors: Vec<(Option<Symbol>, Value)> = Vec::new();
    for arg in call.dots()? {
        vectors.push((arg.name, call.as_list(&arg.value)?));
    }
    let lengths = || vectors.iter().map(|(_, vector)| vector.len());
    let length = common_length(lengths());
    if lengths().any(|own| length > 0 && length % own != 0) {
        call.warn("longer argument not a multiple of length of shorter")?;
    }
    let mut results = allocate(length)?;
    for i in 0..length {
        let elements = vectors
            .iter()
            .map(|(name, vector)| (*name, vector.element(i % vector.len()).unwrap_or_default()));
        results.push(if quotes_code {
            let at = |list, position: usize| Language::call("[[", [list, position.into()]);
            let written = elements.zip(1..).map(|((name, element), k)| {
                Arg::new(name, element).written_as(at(at(Value::symbol("dots"), k), i + 1))
            });
            call.apply(&function, written.chain(more.iter().cloned()).collect())?
        } else {
            callback.call_named(call.session, elements)?
        });
    }
    let mut list = Value::from(results);
    if let Some(names) = vectors.first().and_then(|(_, first)| labels(first))
        && call.arg("USE.NAMES")?
        && names.len() <= length
    {
        list.set_attribute(NAMES, names.into())?;
    }
    Ok(list)
}

/// The code runs as a function's body, so what it assigns stays inside each round.
fn replicate(call: &mut Call) -> Result<Value> {
    let count: usize = call.arg("n").map_err(|cause| match cause.failure() {
        Some(failure) if !failure.signalled => error!("invalid 'length' argument")
            .hint("the number of rounds comes first: replicate(100, code)"),
        _ => cause,
    })?;
    let parameters = Value::record([("...", Value::Missing)]);
    let round = call.eval(&Language::call("function", [parameters, call.expr("expr")]))?;
    let round = Callback::new(round, Vec::new(), call.env);
    let mut results = allocate(count)?;
    for _ in 0..count {
        results.push(round.call(call.session, [])?);
    }
    simplified(results.into(), call.arg("simplify")?)
}

fn eapply(call: &mut Call) -> Result<Value> {
    let args = args![call.value("env")?, call.value("all.names")?];
    let x = call.invoke("as.list.environment", args)?;
    let names = if call.arg("USE.NAMES")? { x.names() } else { None };
    Ok(Value::from(results(call, &x)?).with_names(names))
}
