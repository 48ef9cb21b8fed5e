//! `glue` and its variants: evaluating the code in a template.

use super::strings::as_glue;
use super::template::{Part, Syntax, trimmed};
use crate::eval::{Builtin, Call};
use crate::value::{Arg, Element, Env, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "glue(..., .sep = \"\", .envir = parent.frame(), .open = \"{\", .close = \"}\", \
         .na = \"NA\", .null = character(), .comment = \"#\", .literal = FALSE, \
         .transformer = identity_transformer, .trim = TRUE)",
        glue,
    )
    .lazy()
    .help("A string with the R code in its braces replaced by the code's value.")
    .example("glue(\"cars has {nrow(cars)} rows\")"),
    Builtin::new(
        "glue_data(.x, ..., .sep = \"\", .envir = parent.frame(), .open = \"{\", .close = \"}\", \
         .na = \"NA\", .null = character(), .comment = \"#\", .literal = FALSE, \
         .transformer = identity_transformer, .trim = TRUE)",
        glue,
    )
    .lazy()
    .help("Like glue, with the columns of a table in reach.")
    .example("glue_data(head(cars), \"{dist} feet at {speed} mph\")"),
    Builtin::new("glue_safe(..., .envir = parent.frame())", glue_safe)
        .lazy()
        .help("Like glue, but braces hold only names, so no code is run.")
        .example("glue_safe(\"{pi}\")"),
    Builtin::new("glue_data_safe(.x, ..., .envir = parent.frame())", glue_safe)
        .lazy()
        .help("Like glue_data, but braces hold only names.")
        .example("glue_data_safe(head(cars), \"{dist} feet\")"),
    Builtin::new("identity_transformer(text, envir = parent.frame())", |call| {
        let (code, env): (String, Env) = (call.arg("text")?, call.arg("envir")?);
        evaluated(call, &code, &env)
    })
    .help("Evaluates a string as code: what glue does with each pair of braces.")
    .example("identity_transformer(\"1 + 1\")"),
];

/// Serves each function that takes some of `glue_data`'s parameters.
pub fn glue(call: &mut Call) -> Result<Value> {
    match setting(call, ".transformer")?.and_then(Value::non_null) {
        Some(transformer) => interpolated(call, &|call, code, env| {
            call.apply(&transformer, args![code, env.clone()])
        }),
        None => interpolated(call, &evaluated),
    }
}

fn glue_safe(call: &mut Call) -> Result<Value> {
    interpolated(call, &|call, name, env| call.invoke("get", args![name, "envir" => env.clone()]))
}

fn evaluated(call: &mut Call, code: &str, env: &Env) -> Result<Value> {
    if code.trim().is_empty() {
        return Ok(Value::Null);
    }
    call.session.eval(&Value::parse(&format!("{{{code}\n}}"))?, env)
}

/// What was given for a parameter, if this variant has it.
fn setting(call: &mut Call, name: &str) -> Result<Option<Value>> {
    (call.has_parameter(name) && call.supplied(name)).then(|| call.value(name)).transpose()
}

fn syntax(call: &mut Call) -> Result<Syntax> {
    let mut text = |name: &str, usual: &str| -> Result<String> {
        let given = setting(call, name)?;
        Ok(given.as_ref().map_or(usual, |given| given.as_str().unwrap_or_default()).into())
    };
    Ok(Syntax {
        open: text(".open", "{")?,
        close: text(".close", "}")?,
        comment: text(".comment", "#")?.chars().next(),
        is_literal: setting(call, ".literal")?.is_some_and(|it| it.is_true()),
    })
}

/// Where code is evaluated, and the unnamed arguments. A named one sees those before it.
fn scope_and_pieces(call: &mut Call) -> Result<(Env, Vec<Value>)> {
    let enclosure: Env = call.arg(".envir")?;
    let data = setting(call, ".x")?.unwrap_or_default();
    let data = if data.is_atomic() { data.coerce::<Value>()?.into() } else { data };
    let mut scope = call.data_env(&data, &enclosure)?;
    let mut pieces = Vec::new();
    for Arg { name, value, .. } in Vec::from_iter(call.raw_dots().cloned()) {
        let value = match &value {
            Value::Missing => continue,
            Value::Promise(it) if name.is_some() && *it.env.borrow() == Some(enclosure.clone()) => {
                call.session.eval(&it.expr, &scope)?
            }
            _ => call.session.force(value)?,
        };
        match name {
            Some(name) => {
                scope = Env::new(&scope);
                scope.set(name, value);
            }
            None => pieces.push(value),
        }
    }
    Ok((scope, pieces))
}

type Evaluator<'a> = &'a dyn Fn(&mut Call, &str, &Env) -> Result<Value>;

fn interpolated(call: &mut Call, evaluate: Evaluator) -> Result<Value> {
    let syntax = syntax(call)?;
    let separator = setting(call, ".sep")?.and_then(|it| it.first::<Text>()).unwrap_or_default();
    let na = setting(call, ".na")?.map_or("NA".into(), |it| it.first().unwrap_or(Text::NA));
    let null = setting(call, ".null")?.unwrap_or(Vector::<Text>::default().into());
    let trims = setting(call, ".trim")?.is_none_or(|it| it.is_true());
    let (scope, pieces) = scope_and_pieces(call)?;
    let mut lines = Vec::new();
    for piece in pieces {
        match &*call.as_texts(if piece.is_null() { &null } else { &piece })? {
            [] if piece.is_null() && null.is_null() => {}
            [] => return Ok(as_glue(Vector::default())),
            [line] if line.is_na() && na.is_na() => return Ok(as_glue(vec![na].into())),
            [line] => lines.push(line.get().unwrap_or(na.as_str()).to_string()),
            _ => bail!("All unnamed arguments must be length 1"),
        }
    }
    if lines.is_empty() {
        return Ok(as_glue(Vector::default()));
    }
    let template = lines.join(separator.as_str());
    let template = if trims { trimmed(&template) } else { template };
    let mut columns: Vec<Vector<Text>> = Vec::new();
    for part in syntax.parts(&template)? {
        match part {
            Part::Text(text) => columns.push(vec![text.into()].into()),
            Part::Code(code) => match evaluate(call, code, &scope)? {
                Value::Null if null.is_null() => {}
                Value::Null => columns.push(call.as_texts(&null)?),
                value if value.is_function() => {
                    bail!("glue cannot interpolate functions into strings: '{code}' is a function.")
                }
                value => columns.push(call.as_texts(&value)?),
            },
        }
    }
    pasted(&columns, &na).map(as_glue)
}

/// The columns side by side, with `na` for each missing string. If that is NA, so is the row.
fn pasted(columns: &[Vector<Text>], na: &Text) -> Result<Vector<Text>> {
    if columns.iter().any(Vector::is_empty) {
        return Ok(Vector::default());
    }
    let count = columns.iter().map(Vector::len).max().unwrap_or(0);
    if columns.iter().any(|column| column.len() != 1 && column.len() != count) {
        bail!("Variables must be length 1 or {count}");
    }
    let row = |i: usize| -> Option<String> {
        columns.iter().map(|column| column[i % column.len()].get().or(na.get())).collect()
    };
    Ok((0..count).map(|i| row(i).into()).collect())
}
