//! The bare forms of common functions, which packages call for speed.

use crate::eval::{Builtin, Call};
use crate::print::deparse::one_line;
use crate::value::{DataFrame, Language, NA_INTEGER, Result, Symbol, Text, Value, as_args, sym};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(".rowSums(x, m, n, na.rm = FALSE)", |call| margin(call, "rowSums")),
    Builtin::new(".colSums(x, m, n, na.rm = FALSE)", |call| margin(call, "colSums")),
    Builtin::new(".rowMeans(x, m, n, na.rm = FALSE)", |call| margin(call, "rowMeans")),
    Builtin::new(".colMeans(x, m, n, na.rm = FALSE)", |call| margin(call, "colMeans")),
    Builtin::new(".row(dim)", |call| positions(call, "row")),
    Builtin::new(".col(dim)", |call| positions(call, "col")),
    Builtin::new(".bincode(x, breaks, right = TRUE, include.lowest = FALSE)", |call| {
        let mut given = args![call.value("x")?, call.value("breaks")?, "labels" => false];
        given.extend(args!["right" => call.value("right")?]);
        given.extend(args!["include.lowest" => call.value("include.lowest")?]);
        call.invoke("cut.default", given)
    }),
    Builtin::new(".mapply(FUN, dots, MoreArgs)", |call| {
        let (function, more) = (call.value("FUN")?, call.value("MoreArgs")?);
        let how =
            args!["FUN" => function, "MoreArgs" => more, "SIMPLIFY" => false, "USE.NAMES" => false];
        let lists = as_args(&call.value("dots")?)?;
        call.invoke("mapply", [how, lists].concat())
    }),
    Builtin::new(".row_names_info(x, type = 1L)", row_names_info),
    Builtin::new(".set_row_names(n)", |call| call.arg("n").map(compact_row_names)),
    Builtin::new(".makeMessage(..., domain = NULL, appendLF = FALSE)", |call| {
        let mut text = String::new();
        for part in call.dots()? {
            text.extend(call.as_texts(&part.value)?.iter().map(Text::as_str));
        }
        Ok((text + if call.arg("appendLF")? { "\n" } else { "" }).into())
    })
    .inert(&["domain"]),
    Builtin::new(".Primitive(name)", |call| {
        let name: String = call.arg("name")?;
        call.session.builtin_named(&name)
    }),
    Builtin::new("as.character.default(x, ...)", |call| {
        let x = call.value("x")?;
        call.invoke("as.vector", args![x.unclassed(), "character"])
    }),
    Builtin::new("enquote(cl)", |call| {
        let quote = Language::call(sym::NAMESPACE, [Value::symbol("base"), sym::QUOTE.into()]);
        Language::from_list(&Value::list([quote, call.value("cl")?])).map(Value::from)
    })
    .help("A call that gives its argument back when it is evaluated.")
    .example("eval(enquote(quote(a + b)))"),
    Builtin::new("forceAndCall(n, FUN, ...)", |call| {
        let (function, given) =
            (call.function("FUN")?, call.raw_dots().cloned().collect::<Vec<_>>());
        for argument in given.iter().take(call.arg("n")?) {
            call.session.force(argument.value.clone())?;
        }
        call.apply(&function, given)
    })
    .lazy()
    .transparent()
    .help("Calls a function once its first n arguments are evaluated.")
    .example("forceAndCall(1, sqrt, 4)"),
    Builtin::new("dynGet(x, ifnotfound, minframe = 1L, inherits = FALSE)", in_callers)
        .lazy()
        .inert(&["ifnotfound"])
        .help("The value of a variable in the nearest running function that has it.")
        .example("dynGet(\"absent\", ifnotfound = 0)"),
    Builtin::new("chkDots(..., which.call = -1, allowed = character(0))", warn_of_dots)
        .lazy()
        .invisible()
        .unsupported(&["allowed"])
        .inert(&["which.call"])
        .help("Warns of any arguments in ..., for a method that uses none.")
        .example("f <- function(...) chkDots(...); f(a = 1)"),
];

fn margin(call: &mut Call, total: &str) -> Result<Value> {
    let shape = args![call.value("x")?, call.value("m")?, call.value("n")?];
    let (matrix, skips) = (call.invoke("matrix", shape)?, call.value("na.rm")?);
    call.invoke(total, args![matrix, "na.rm" => skips])
}

fn positions(call: &mut Call, along: &str) -> Result<Value> {
    let extents = call.value("dim")?;
    let matrix = call.invoke("array", args![Value::NA, extents])?;
    call.invoke(along, args![matrix])
}

fn compact_row_names(rows: usize) -> Value {
    if rows == 0 { Vec::<i32>::new().into() } else { vec![NA_INTEGER, -(rows as i32)].into() }
}

fn row_names_info(call: &mut Call) -> Result<Value> {
    let (x, kind): (Value, i32) = (call.value("x")?, call.arg("type")?);
    let names = Value::from(x.attribute(sym::ROW_NAMES));
    let is_automatic = DataFrame::view(&x).is_some_and(|frame| frame.has_automatic_row_names());
    Ok(match kind {
        0 if is_automatic => compact_row_names(names.len()),
        0 => names,
        1 if is_automatic => (-(names.len() as i32)).into(),
        _ => names.len().into(),
    })
}

fn in_callers(call: &mut Call) -> Result<Value> {
    let (name, inherits): (Symbol, bool) = (call.arg("x")?, call.arg("inherits")?);
    let skipped = call.arg::<usize>("minframe")?.saturating_sub(1);
    let mut frames = call.session.frames.iter().skip(skipped).rev().map(|frame| &frame.env);
    match frames.find_map(|env| if inherits { env.find(name) } else { env.get(name) }) {
        Some(Value::Missing | Value::Dots(_)) | None if call.supplied("ifnotfound") => {
            call.value("ifnotfound")
        }
        Some(Value::Missing | Value::Dots(_)) | None => bail!("‘{name}’ not found"),
        Some(binding) => call.session.force(binding),
    }
}

fn warn_of_dots(call: &mut Call) -> Result<Value> {
    let quoted = |name: Option<Symbol>| format!("‘{}’", name.map_or("", Symbol::name));
    let names: Vec<String> = call.raw_dots().map(|argument| quoted(argument.name)).collect();
    if !names.is_empty() {
        let caller = one_line(&call.session.innermost_call());
        let noun = if names.len() == 1 { "argument" } else { "arguments" };
        call.warn(format!(
            "In {caller} :\n extra {noun} {} will be disregarded",
            names.join(", ")
        ))?;
    }
    Ok(Value::Null)
}
