//! Code as data: making it, and turning it into text and back.

use super::conversion::listed;
use crate::eval::{Builtin, Call};
use crate::print::deparse::Deparser;
use crate::system::with_stack;
use crate::value::{Argument, Factor, Language, Result, Source, Symbol, Text, Value, Vector};
use crate::{args, bail};
use std::rc::Rc;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("deparse(expr, width.cutoff = 60L, backtick, control, nlines = -1L)", deparse)
        .inert(&["width.cutoff", "backtick", "control", "nlines"])
        .help("Code or a value as lines of text.")
        .example("deparse(quote(a + b))"),
    Builtin::new(
        "deparse1(expr, collapse = \" \", width.cutoff = 500L, backtick, control, ...)",
        deparse_joined,
    )
    .inert(&["backtick"])
    .help("Code or a value as one string.")
    .example("deparse1(y ~ x)"),
    Builtin::new(
        "parse(file = \"\", n = NULL, text = NULL, prompt = \"?\", keep.source = FALSE, \
         srcfile = NULL, encoding = \"unknown\")",
        parse,
    )
    .inert(&["file", "prompt", "keep.source", "srcfile", "encoding"])
    .help("Reads text as code, without evaluating it.")
    .example("parse(text = \"1 + 2\")"),
    Builtin::new("str2expression(text)", |call| {
        statements(&text_source(&call.arg("text")?), usize::MAX)
    })
    .help("Reads strings as an expression vector.")
    .example("str2expression(\"1; 2\")"),
    Builtin::new("str2lang(s)", string_to_code)
        .help("Reads a string as one call, name or constant.")
        .example("str2lang(\"y ~ x\")"),
    Builtin::new("call(name, ...)", make_call)
        .help("Builds a call from a function's name and arguments.")
        .example("call(\"c\", 1, b = 2)"),
    Builtin::new("as.call(x)", as_call)
        .dispatching()
        .help("Builds a call from a list: the function, then its arguments.")
        .example("as.call(list(quote(c), 1, 2))"),
    Builtin::new("as.name(x)", as_name)
        .help("The name that a string spells, as code.")
        .example("as.name(\"x\")"),
    Builtin::new("as.symbol(x)", as_name).help("The same as as.name.").example("as.symbol(\"x\")"),
    Builtin::new("expression(...)", |call| Ok(as_expressions(written_dots(call))))
        .lazy()
        .help("A vector of unevaluated code, as plots take for mathematical labels.")
        .example("expression(beta[1], x^2)"),
    Builtin::new("as.expression(x, ...)", |call| Ok(as_expressions(call.value("x")?)))
        .dispatching()
        .help("A list or some code as an expression vector.")
        .example("as.expression(quote(a + b))"),
    Builtin::new("alist(...)", |call| Ok(written_dots(call)))
        .lazy()
        .help("A list of unevaluated arguments, which may be empty.")
        .example("alist(x = , y = 2)"),
    Builtin::new(
        "all.vars(expr, functions = FALSE, max.names = -1L, unique = TRUE)",
        names_in_code,
    )
    .help("The variables that code or a formula mentions.")
    .example("all.vars(y ~ log(x))"),
    Builtin::new(
        "all.names(expr, functions = TRUE, max.names = -1L, unique = FALSE)",
        names_in_code,
    )
    .help("Every name in some code, those of functions included.")
    .example("all.names(y ~ log(x))"),
];

/// The deparser that a `control` argument asks for.
pub fn deparser(call: &mut Call, cutoff: usize) -> Result<Deparser> {
    let mut deparser = Deparser::with_cutoff(cutoff);
    if call.supplied("control") || call.optional::<Value>("control")?.is_some() {
        let control: Vector<Text> = call.arg("control")?;
        let has = |wanted: &[&str]| control.iter().any(|given| wanted.contains(&given.as_str()));
        if has(&["hexNumeric"]) {
            bail!("betahat does not support control = \"hexNumeric\"; \"digits17\" is as exact");
        }
        deparser.exact = has(&["all", "exact", "showAttributes", "keepInteger", "niceNames"]);
        deparser.quotes_code = has(&["all", "exact", "quoteExpressions"]);
        if has(&["all", "exact", "digits17"]) {
            deparser.digits = 17;
        }
    }
    Ok(deparser)
}

fn deparsed_lines(call: &mut Call) -> Result<Vec<String>> {
    let mut cutoff: i32 = call.arg("width.cutoff")?;
    if !(20..=500).contains(&cutoff) {
        call.warn("invalid 'cutoff' value for 'deparse', using default")?;
        cutoff = 60;
    }
    let mut deparser = deparser(call, cutoff as usize)?;
    Ok(match call.value("expr")? {
        Value::Symbol(name)
            if call.optional("backtick")? != Some(true) && !deparser.quotes_code =>
        {
            vec![name.to_string()]
        }
        expr => {
            let is_data = expr.is_atomic() || matches!(expr, Value::List(_));
            deparser.backticks = call.optional("backtick")?.unwrap_or(!is_data);
            let expr = if deparser.exact || !expr.is_atomic() { expr } else { expr.bare() };
            deparser.lines(&expr)
        }
    })
}

/// A limit that is negative or NULL is none.
fn limit(call: &mut Call, name: &str) -> Result<usize> {
    let given = call.optional::<i32>(name)?;
    Ok(given.and_then(|count| usize::try_from(count).ok()).unwrap_or(usize::MAX))
}

fn deparse(call: &mut Call) -> Result<Value> {
    if call.raw("expr").is_some_and(|arg| arg.value.is_missing()) {
        return Ok("".into());
    }
    let most = Some(limit(call, "nlines")?).filter(|&most| most > 0).unwrap_or(usize::MAX);
    Ok(Value::texts(deparsed_lines(call)?.into_iter().take(most)))
}

fn deparse_joined(call: &mut Call) -> Result<Value> {
    Ok(deparsed_lines(call)?.join(&call.arg::<String>("collapse")?).into())
}

fn text_source(lines: &Vector<Text>) -> Rc<Source> {
    Source::new("<text>", &lines.iter().map(Text::as_str).collect::<Vec<_>>().join("\n"))
}

/// The program in the file or connection that the parameter `file` gives.
pub fn file_source(call: &mut Call) -> Result<Rc<Source>> {
    let file = call.value("file")?;
    let lines = call.invoke("readLines", args![&file, "warn" => false])?.into_vector()?;
    Ok(Source::new(file.as_str().unwrap_or("<connection>"), &text_source(&lines).text))
}

/// Up to `most` statements. A syntax error's message says where it is, as scripts expect.
pub fn statements(source: &Rc<Source>, most: usize) -> Result<Value> {
    let parsed = source.statements().take(most).map(|statement| Ok(statement?.0));
    parsed.collect::<Result<_>>().map(Value::Expressions).map_err(|error| {
        error.edit(|failure| {
            if let Some(span) = &failure.span {
                let line = source.text[..span.range.start].rsplit('\n').next().unwrap_or_default();
                let place = format!("{}:{}:{}", source.name, span.line(), line.chars().count() + 1);
                failure.message = format!("{place}: {}", failure.message);
            }
        })
    })
}

fn parse(call: &mut Call) -> Result<Value> {
    let source = match call.optional::<Value>("text")? {
        Some(text) => text_source(&call.as_texts(&text)?),
        None => file_source(call)?,
    };
    statements(&source, limit(call, "n")?)
}

fn string_to_code(call: &mut Call) -> Result<Value> {
    let text = call.value("s")?;
    let Some(text) = text.as_str() else { bail!("argument must be a character string") };
    let parsed = statements(&Source::new("<text>", text), usize::MAX)?;
    match parsed.elements::<Value>() {
        Some([only]) => Ok(only.clone()),
        _ => bail!("parsing result not of length one, but {}", parsed.len()),
    }
}

fn make_call(call: &mut Call) -> Result<Value> {
    let name = call.value("name")?;
    let Some(name) = name.as_str() else { bail!("first argument must be a character string") };
    Ok(Language::new(Symbol::new(name), Argument::from_list(&call.dots_list()?)?).into())
}

fn as_call(call: &mut Call) -> Result<Value> {
    match call.value("x")? {
        code @ Value::Language(_) => Ok(code),
        list @ (Value::List(_) | Value::Expressions(_)) => Ok(Language::from_list(&list)?.into()),
        _ => bail!("invalid argument list"),
    }
}

fn as_name(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    match Factor::spelled_out(x.clone()).first::<Text>() {
        Some(text) if text.is_empty() => bail!("attempt to use zero-length variable name"),
        Some(text) => Ok(Value::symbol(text.as_str())),
        None if x.is_empty() => bail!("invalid type/length (symbol/0) in vector allocation"),
        None => bail!("'{}' object cannot be coerced to type 'symbol'", x.type_name()),
    }
}

fn written_dots(call: &Call) -> Value {
    let written = call.raw_dots().map(|arg| Argument { name: arg.name, value: arg.expr().clone() });
    Argument::to_list(&written.collect::<Vec<_>>())
}

fn as_expressions(x: Value) -> Value {
    let elements = if x.is_atomic() { listed(x.clone().bare()).unwrap_or(x) } else { x };
    match elements {
        Value::List(list) | Value::Expressions(list) => Value::Expressions(list),
        other => Value::Expressions(vec![other].into()),
    }
}

/// Visits each name in `code`, from left to right.
pub fn each_name(code: &Value, with_functions: bool, visit: &mut dyn FnMut(Symbol)) {
    match code {
        Value::Symbol(name) => visit(*name),
        Value::Language(call) => with_stack(|| {
            let parts = with_functions.then_some(&call.function).into_iter().chain(call.operands());
            parts.for_each(|part| each_name(part, with_functions, visit));
        }),
        Value::Expressions(parts) => {
            parts.iter().for_each(|part| each_name(part, with_functions, visit));
        }
        _ => {}
    }
}

fn names_in_code(call: &mut Call) -> Result<Value> {
    let (unique, most) = (call.arg::<bool>("unique")?, limit(call, "max.names")?);
    let (mut names, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
    each_name(&call.value("expr")?, call.arg("functions")?, &mut |name| {
        if seen.insert(name) || !unique {
            names.push(name);
        }
    });
    Ok(Value::texts(names.into_iter().take(most)))
}
