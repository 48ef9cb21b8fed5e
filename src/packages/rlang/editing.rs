//! Changing calls, formulas and quosures, and spelling them.

use super::dynamic_dots;
use super::quosure::{Quosure, label, squashed};
use crate::eval::{Builtin, Call, converted, describe};
use crate::print::deparse::one_line;
use crate::value::{Argument, Language, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("call_modify(.call, ...)", call_modify)
        .lazy()
        .help("A call with arguments added or replaced. zap() removes one.")
        .example("call_modify(quote(mean(x)), na.rm = TRUE)"),
    Builtin::new("call_args_names(call)", |call| {
        let code = call.value("call")?;
        Ok(call.invoke("call_args", args![code])?.names().unwrap_or_default().into())
    })
    .help("The names of a call's arguments.")
    .example("call_args_names(quote(mean(x, trim = 0.1)))"),
    Builtin::new("fn_fmls(fn)", formals)
        .help("The parameters of a function.")
        .example("fn_fmls(function(a, b = 2) NULL)"),
    Builtin::new("fn_fmls_names(fn)", |call| Ok(formals(call)?.names().into()))
        .help("The names of a function's parameters.")
        .example("fn_fmls_names(function(a, b = 2) NULL)"),
    Builtin::new("f_rhs<-(x, value)", |call| {
        let (formula, side) = (call.value("x")?, call.value("value")?);
        call.invoke("[[<-", args![&formula, formula.len(), side])
    })
    .help("Replaces the right side of a formula.")
    .example("f <- y ~ x; f_rhs(f) <- quote(z)"),
    Builtin::new("f_lhs<-(x, value)", |call| {
        let (formula, side) = (call.value("x")?, call.value("value")?);
        let args = args![
            side,
            call.invoke("f_rhs", args![&formula])?,
            call.invoke("f_env", args![formula])?
        ];
        call.invoke("new_formula", args)
    })
    .help("Replaces the left side of a formula.")
    .example("f <- y ~ x; f_lhs(f) <- NULL"),
    Builtin::new("f_text(x)", right_side)
        .help("The right side of a formula, as text.")
        .example("f_text(y ~ a + b)"),
    Builtin::new("f_name(x)", right_side).help("Like f_text.").example("f_name(~ a)"),
    Builtin::new("expr_name(expr)", |call| Ok(label(&call.value("expr")?).into()))
        .help("A short name for some code.")
        .example("expr_name(quote(a + b))"),
    Builtin::new("expr_deparse(x, ...)", |call| Ok(one_line(&squashed(&call.value("x")?)).into()))
        .help("Code as text.")
        .example("expr_deparse(quote(a + b))"),
    Builtin::new("expr_label(expr)", |call| Ok(quoted(&call.value("expr")?)))
        .help("Code as it would stand in a message.")
        .example("expr_label(quote(a + b))"),
    Builtin::new("quo_label(quo)", |call| Ok(quoted(&call.arg::<Quosure>("quo")?.squashed())))
        .help("A quosure's code as it would stand in a message.")
        .example("quo_label(quo(a + b))"),
    Builtin::new("quo_set_expr(quo, expr)", |call| {
        Ok(Quosure::new(call.value("expr")?, &call.arg::<Quosure>("quo")?.env).into())
    })
    .help("A quosure with other code.")
    .example("quo_set_expr(quo(a), quote(b))"),
    Builtin::new("quo_set_env(quo, env)", |call| {
        Ok(Quosure::new(call.arg::<Quosure>("quo")?.expr, &call.arg("env")?).into())
    })
    .help("A quosure with another environment.")
    .example("quo_set_env(quo(a), globalenv())"),
    Builtin::new("new_quosures(x)", |call| {
        let list: Vector<Value> = call.arg("x")?;
        list.iter().try_for_each(|it| converted::<Quosure>(it.clone(), "x").map(drop))?;
        let names = call.invoke("names2", args![list.clone()])?.into_vector()?;
        Ok(Value::from(list).with_names(Some(names)).with_class(&["quosures", "list"]))
    })
    .help("Marks a list as one of quosures.")
    .example("new_quosures(list(quo(a)))"),
    Builtin::new("quos_auto_name(quos)", |call| call.value("quos").and_then(named))
        .help("Names the quosures that have no name by their code.")
        .example("quos_auto_name(quos(a + b))"),
    Builtin::new("exprs_auto_name(exprs)", |call| call.value("exprs").and_then(named))
        .help("Names the pieces of code that have no name by their text.")
        .example("exprs_auto_name(exprs(a + b))"),
    Builtin::new("maybe_missing(x, default = missing_arg())", |call| {
        call.value(if call.supplied("x") { "x" } else { "default" })
    })
    .lazy()
    .inert(&["default"])
    .help("An argument, or a default if it is absent.")
    .example("(function(a) maybe_missing(a, 0))()"),
];

fn formals(call: &mut Call) -> Result<Value> {
    let function = call.value("fn")?;
    call.invoke("formals", args![function])
}

fn right_side(call: &mut Call) -> Result<Value> {
    let formula = call.value("x")?;
    Ok(one_line(&call.invoke("f_rhs", args![formula])?).into())
}

fn quoted(code: &Value) -> Value {
    if code.is_atomic() { one_line(code) } else { format!("`{}`", one_line(code)) }.into()
}

fn named(list: Value) -> Result<Value> {
    let title =
        |it: &Argument| it.name.map_or_else(|| label(&squashed(&it.value)).into(), Text::from);
    let names = Argument::from_list(&list)?.iter().map(title).collect();
    Ok(list.with_names(Some(names)))
}

fn call_modify(call: &mut Call) -> Result<Value> {
    let given = call.value(".call")?;
    let quosure = Quosure::view(&given);
    let Some(old) = quosure.as_ref().map_or(&given, |it| &it.expr).as_language() else {
        bail!("`.call` must be a defused call, and is {}.", describe(&given))
    };
    let mut arguments = old.arguments.clone();
    for change in dynamic_dots(call)? {
        match arguments.iter_mut().find(|it| it.name.is_some() && it.name == change.name) {
            Some(argument) => *argument = change,
            None => arguments.push(change),
        }
    }
    arguments.retain(|argument| !argument.value.inherits("rlang_zap"));
    let new = Value::from(Language::new(old.function.clone(), arguments));
    Ok(quosure.map_or(new.clone(), |quosure| quosure.with(&new).into()))
}
