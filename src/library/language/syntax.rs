//! Control flow and the other pieces of syntax, as the functions that they also are.

use crate::eval::switch::{self, Alternative};
use crate::eval::{Builtin, Call, literal};
use crate::value::{Arg, Argument, Language, Result, Value, sym};

/// The compiler inlines these. They run only when passed around, or after one is rebound.
const fn syntax(signature: &'static str) -> Builtin {
    Builtin::new(signature, as_syntax).lazy().transparent()
}

pub const BUILTINS: &[Builtin] = &[
    syntax("{(...)")
        .help("Evaluates statements in turn, and gives the last value.")
        .example("{ x <- 2; x^2 }"),
    syntax("((...)").help("Groups an expression, and makes its value visible.").example("(x <- 2)"),
    syntax("if(...)")
        .help("Evaluates one branch or the other, as a condition is TRUE or FALSE.")
        .example("if (2 > 1) \"yes\" else \"no\""),
    syntax("for(...)")
        .help("Evaluates a body once for each element of a vector or list.")
        .example("for (i in 1:3) print(i)"),
    syntax("while(...)")
        .help("Evaluates a body for as long as a condition holds.")
        .example("n <- 1; while (n < 100) n <- 2 * n"),
    syntax("repeat(...)").help("Evaluates a body until it breaks out.").example("repeat break"),
    syntax("break(...)")
        .help("Leaves the innermost loop.")
        .example("for (i in 1:9) if (i > 2) break"),
    syntax("next(...)")
        .help("Goes on to the next round of the innermost loop.")
        .example("for (i in 1:3) if (i == 2) next else print(i)"),
    syntax("function(...)").help("Makes a function.").example("square <- function(x) x^2"),
    syntax("return(...)")
        .help("Ends the running function with a value.")
        .example("(function() return(1))()"),
    syntax("<-(...)")
        .help("Assigns to a variable, or to a part of one.")
        .example("x <- c(1, 2); x[2] <- 5"),
    syntax("=(...)").help("Assigns, as <- does.").example("x = 3"),
    syntax("<<-(...)")
        .help("Assigns to a variable of an enclosing function, or to a global one.")
        .example("n <- 0; (function() n <<- n + 1)()"),
    syntax("&&(...)")
        .help("And, of two single values; the second is evaluated only if needed.")
        .example("FALSE && stop(\"never\")"),
    syntax("||(...)")
        .help("Or, of two single values; the second is evaluated only if needed.")
        .example("TRUE || stop(\"never\")"),
    Builtin::new("quote(expr)", |call| Ok(call.expr("expr")))
        .lazy()
        .help("Gives its argument as code, unevaluated.")
        .example("quote(a + b)"),
    Builtin::new("Quote(expr)", |call| Ok(call.expr("expr")))
        .lazy()
        .help("The same as quote.")
        .example("Quote(a + b)"),
    Builtin::new("~(...)", formula)
        .lazy()
        .help("Makes a formula, which remembers where it was written.")
        .example("y ~ x + z"),
    Builtin::new("switch(..., EXPR)", switch)
        .lazy()
        .transparent()
        .inert(&["EXPR"])
        .help("Evaluates the one alternative that a string or a number picks.")
        .example("switch(\"b\", a = 1, b = 2, 0)"),
    Builtin::new("invisible(x = NULL)", |call| call.value("x"))
        .invisible()
        .help("Gives x, which the prompt then does not print.")
        .example("invisible(1)"),
    Builtin::new("withVisible(x)", with_visible)
        .lazy()
        .help("Gives a value, and whether the prompt would print it.")
        .example("withVisible(x <- 1)"),
    Builtin::new("identity(x)", identity)
        .lazy()
        .transparent()
        .help("Gives x.")
        .example("identity(1)"),
    Builtin::new("force(x)", identity)
        .lazy()
        .transparent()
        .help("Evaluates a lazy argument now.")
        .example("(function(k) { force(k); function() k })(1)"),
];

fn as_syntax(call: &mut Call) -> Result<Value> {
    let as_code = |arg: &Arg| {
        Argument::positional(match &arg.value {
            Value::Promise(promise) if promise.env.borrow().as_ref() == Some(call.env) => {
                promise.expr.clone()
            }
            value => literal(value.clone()),
        })
    };
    let code =
        Language::new(Value::symbol(call.name()), call.all_args().iter().map(as_code).collect());
    call.session.eval_as_syntax(code, call.env)
}

fn formula(call: &mut Call) -> Result<Value> {
    if call.written.is_object() {
        return Ok(call.written.clone());
    }
    let formula = match call.written.as_call_to(sym::TILDE) {
        Some(_) => call.written.clone(),
        None => Language::call(sym::TILDE, call.all_args().iter().map(|arg| arg.expr().clone())),
    };
    Ok(formula.with_class(&["formula"]).with_attribute(sym::ENVIRONMENT, call.env.clone()))
}

fn switch(call: &mut Call) -> Result<Value> {
    // With `EXPR` first in the signature, an alternative named `E` would be taken for it.
    let leading =
        call.raw_dots().next().filter(|_| !call.supplied("EXPR")).map(|arg| arg.value.clone());
    let skipped = usize::from(leading.is_some());
    let key = match leading {
        Some(key) => call.session.force(key)?,
        None => call.value("EXPR")?,
    };
    let given: Vec<Arg> = call.raw_dots().skip(skipped).cloned().collect();
    let among: Vec<Alternative> =
        given.iter().map(|arg| Alternative::new(arg.name, &arg.value)).collect();
    let position = call.with_warnings(|warnings| switch::chosen(&key, &among, warnings))?;
    let chosen = position.map(|position| given[position].value.clone());
    call.session.visible = chosen.is_some();
    call.session.force(chosen.unwrap_or_default())
}

fn with_visible(call: &mut Call) -> Result<Value> {
    call.session.visible = true;
    let value = call.value("x")?;
    Ok(Value::record([("value", value), ("visible", call.session.visible.into())]))
}

/// As in R, what is invisible stays so.
fn identity(call: &mut Call) -> Result<Value> {
    call.session.visible = true;
    call.value("x")
}
