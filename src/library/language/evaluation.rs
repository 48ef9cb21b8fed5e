//! Evaluating code, and putting values into it.

use super::calls::parent_frame;
use super::environments::frame_numbered;
use crate::eval::{Builtin, Call, dots_in};
use crate::print::deparse::one_line;
use crate::system::with_stack;
use crate::value::{Argument, Definition, Env, Formals, Language, Result, Symbol, Value, sym};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("eval(expr, envir = parent.frame(), enclos = parent.frame())", |call| {
        call.value("expr").and_then(|expr| eval(call, &expr))
    })
    .transparent()
    .inert(&["enclos"])
    .help("Evaluates code, in an environment or among the elements of a list.")
    .example("eval(quote(a + 1), list(a = 2))"),
    Builtin::new("evalq(expr, envir = parent.frame(), enclos = parent.frame())", |call| {
        eval(call, &call.expr("expr"))
    })
    .lazy()
    .transparent()
    .inert(&["enclos"])
    .help("Like eval, for code that is written in place.")
    .example("evalq(a + 1, list(a = 2))"),
    Builtin::new("eval.parent(expr, n = 1)", eval_parent)
        .transparent()
        .help("Evaluates code where the running function was called.")
        .example("(function() eval.parent(quote(x <- 1)))()"),
    Builtin::new("local(expr, envir = new.env())", local)
        .lazy()
        .transparent()
        .help("Evaluates code with variables of its own.")
        .example("local({ half <- 1 / 2; half^2 })"),
    Builtin::generic("with(data, expr, ...)")
        .help("Evaluates code in which the columns of a data frame are variables.")
        .example("with(list(a = 1, b = 2), a + b)"),
    Builtin::new("with.default(data, expr, ...)", with).lazy().transparent(),
    Builtin::new("substitute(expr, env, ...)", substitute)
        .lazy()
        .help("Code with its variables replaced: in a function, by what the caller wrote.")
        .example("(function(x) substitute(x))(a + b)"),
    Builtin::new("bquote(expr, where = parent.frame(), splice = FALSE)", bquote)
        .lazy()
        .help("Quotes code, but evaluates the parts that are inside .().")
        .example("k <- 2; bquote(x^.(k))"),
];

fn eval(call: &mut Call, expr: &Value) -> Result<Value> {
    let env = match call.value("envir")? {
        Value::Environment(env) => env,
        number if number.is_numeric() && number.len() == 1 => {
            frame_numbered(call, number.first().unwrap_or_default())?
        }
        number if number.is_numeric() => {
            bail!("invalid 'envir' argument of length {}", number.len())
        }
        data => {
            let enclosure = call.optional("enclos")?.unwrap_or(call.session.base.clone());
            call.data_env(&data, &enclosure)?
        }
    };
    call.eval_in_frame(expr, &env)
}

fn eval_parent(call: &mut Call) -> Result<Value> {
    let (expr, env) = (call.value("expr")?, parent_frame(call)?);
    call.eval_in_frame(&expr, &env)
}

fn local(call: &mut Call) -> Result<Value> {
    let Some(data) = call.given::<Value>("envir")? else {
        // As a function's body, the code has a frame for `on.exit` and `return`.
        let block = Definition::new(Formals::default(), call.expr("expr")).close_over(call.env);
        return call.session.call_function(&block, Vec::new(), call.written, call.env);
    };
    let env = call.data_env(&data, call.env)?;
    call.eval_in_frame(&call.expr("expr"), &env)
}

fn with(call: &mut Call) -> Result<Value> {
    let data = call.value("data")?;
    let env = call.data_env(&data, call.env)?;
    call.eval_in_frame(&call.expr("expr"), &env)
}

fn substitute(call: &mut Call) -> Result<Value> {
    // What `...` holds has arrived as the arguments, and R gives the first.
    if let Some(written) = call.written.as_language()
        && let [Argument { value: Value::Symbol(sym::DOTS), .. }] = written.arguments[..]
    {
        return Ok(call.all_args().first().map(|first| first.expr().clone()).into());
    }
    if let Some(extra) = call.raw_dots().next() {
        bail!("unused argument ({})", one_line(extra.expr()));
    }
    let env = match call.given::<Value>("env")? {
        Some(data @ (Value::Environment(_) | Value::List(_))) => call.data_env(&data, call.env)?,
        Some(_) => bail!("invalid environment specified"),
        None => call.env.clone(),
    };
    let expr = call.expr("expr");
    if env == call.session.global { Ok(expr) } else { substituted(&expr, &env) }
}

fn substituted(expr: &Value, env: &Env) -> Result<Value> {
    let code = |name: Symbol| match env.get(name) {
        None => expr.clone(),
        Some(Value::Dots(dots)) => dots.first().map(|first| first.expr().clone()).into(),
        Some(Value::Promise(promise)) => promise.expr.clone(),
        Some(value) => value,
    };
    match expr {
        Value::Symbol(name) => Ok(code(*name)),
        Value::Language(call) => rewritten(call, &mut |part| match part {
            Value::Symbol(sym::DOTS) if matches!(env.get(sym::DOTS), Some(Value::Dots(_))) => {
                let dots = dots_in(env)?;
                let written =
                    dots.iter().map(|arg| Argument { name: arg.name, value: arg.expr().clone() });
                Ok(Rewrite::Several(written.collect()))
            }
            _ => substituted(part, env).map(Rewrite::One),
        }),
        _ => Ok(expr.clone()),
    }
}

/// What takes the place of one part of a call.
enum Rewrite {
    One(Value),
    Several(Vec<Argument>),
}

fn rewritten(call: &Language, rewrite: &mut dyn FnMut(&Value) -> Result<Rewrite>) -> Result<Value> {
    let mut parts = Vec::with_capacity(1 + call.arguments.len());
    for part in [&Argument::positional(&call.function)].into_iter().chain(&call.arguments) {
        match with_stack(|| rewrite(&part.value))? {
            Rewrite::One(value) => parts.push(Argument { name: part.name, value }),
            Rewrite::Several(several) => parts.extend(several),
        }
    }
    // `substitute(...())` is the idiom for a list of what was written in `...`.
    if matches!(call.function, Value::Symbol(sym::DOTS)) {
        return Ok(if parts.is_empty() { Value::Null } else { Argument::to_list(&parts) });
    }
    let function = if parts.is_empty() { Value::Null } else { parts.remove(0).value };
    Ok(Value::from(Language::new(function, parts)).with_attributes(call.attributes.clone()))
}

fn bquote(call: &mut Call) -> Result<Value> {
    let data = call.value("where")?;
    let (env, splice) = (call.data_env(&data, call.env)?, call.arg("splice")?);
    unquoted(call, &call.expr("expr"), &env, splice)
}

fn unquoted(call: &mut Call, expr: &Value, env: &Env, splice: bool) -> Result<Value> {
    let marked = |code: &Value, mark: &str| code.as_call_to(mark)?.operand(0).cloned();
    match (expr, marked(expr, ".")) {
        (_, Some(inner)) => call.session.eval(&inner, env),
        (Value::Language(code), _) => rewritten(code, &mut |part| match marked(part, "..") {
            Some(inner) if splice => {
                let values = call.session.eval(&inner, env)?;
                Argument::from_list(&call.invoke("as.list", args![values])?).map(Rewrite::Several)
            }
            _ => unquoted(call, part, env, splice).map(Rewrite::One),
        }),
        // The defaults of a `function` expression.
        (Value::List(defaults), _) => {
            let each = defaults.iter().map(|default| unquoted(call, default, env, splice));
            Ok(each.collect::<Result<Value>>()?.with_attributes(expr.attributes().clone()))
        }
        _ => Ok(expr.clone()),
    }
}
