//! Making calls, formulas, functions, environments and names, and taking them apart.

use super::quosure::{Quosure, empty_env, squashed};
use super::{as_function, dynamic_dots};
use crate::eval::{Builtin, Call, converted, describe};
use crate::value::combine::concatenate;
use crate::value::{
    Arg, Argument, Definition, Env, Formals, Kind, Language, Result, Symbol, Text, Value, Vector,
    sym,
};
use crate::{args, bail, error};
use std::rc::Rc;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("call2(.fn, ..., .ns = NULL)", call2)
        .lazy()
        .help("Makes a call of a function, with arguments that may be spliced in.")
        .example("call2(\"mean\", quote(x), !!!list(na.rm = TRUE))"),
    Builtin::new("lang(.fn, ..., .ns = NULL)", call2)
        .lazy()
        .help("The old name of call2.")
        .example("lang(\"mean\", quote(x))"),
    Builtin::new("flatten_chr(x)", |call| {
        concatenate(&call.arg::<Vector<Value>>("x")?)?.coerce_to(Kind::Text)
    })
    .help("The strings in a list, as one vector.")
    .example("flatten_chr(list(\"a\", c(\"b\", \"c\")))"),
    Builtin::new("call_name(call)", |call| {
        Ok(a_call(call)?.unqualified_name().map(Text::from).into())
    })
    .help("The name of the function that a call calls.")
    .example("call_name(quote(mean(x)))"),
    Builtin::new("call_args(call)", |call| {
        let named = |it: &Argument| (it.name.map(Text::from).unwrap_or_default(), it.value.clone());
        Ok(Value::record(a_call(call)?.arguments.iter().map(named)))
    })
    .help("The arguments of a call, as a list.")
    .example("call_args(quote(mean(x, trim = 0.1)))"),
    Builtin::new("parse_expr(x)", |call| {
        call.value("x").and_then(|x| call.invoke("str2lang", args![x]))
    })
    .help("Reads a string as code.")
    .example("parse_expr(\"a + b\")"),
    Builtin::new("parse_exprs(x)", |call| {
        let text = call.value("x")?;
        Ok(Value::list(call.invoke("str2expression", args![text])?.coerce::<Value>()?.to_vec()))
    })
    .help("Reads strings as a list of code.")
    .example("parse_exprs(\"a; b\")"),
    Builtin::new("parse_quo(x, env)", |call| {
        Ok(Quosure::new(Value::parse(&call.arg::<String>("x")?)?, &call.arg("env")?).into())
    })
    .help("Reads a string as a quosure.")
    .example("parse_quo(\"a + b\", globalenv())"),
    Builtin::new("eval_bare(expr, env = parent.frame())", |call| {
        let (code, env) = (call.value("expr")?, call.arg("env")?);
        call.session.eval(&code, &env)
    })
    .transparent()
    .help("Evaluates code in an environment.")
    .example("eval_bare(quote(1 + 1))"),
    Builtin::new("missing_arg()", |_| Ok(Value::Missing))
        .help("The empty name, which stands for an argument that was not given.")
        .example("is.symbol(missing_arg())"),
    Builtin::new("f_rhs(f)", |call| Ok(sides(call)?.operands().last().into()))
        .help("The right side of a formula.")
        .example("f_rhs(y ~ x)"),
    Builtin::new("f_lhs(f)", |call| Ok(sides(call)?.operands().rev().nth(1).into()))
        .help("The left side of a formula, or NULL.")
        .example("f_lhs(y ~ x)"),
    Builtin::new("f_env(f)", |call| Ok(sides(call)?.attributes.get(sym::ENVIRONMENT).into()))
        .help("The environment of a formula.")
        .example("f_env(y ~ x)"),
    Builtin::new("new_formula(lhs, rhs, env = parent.frame())", |call| {
        let sides = call.value("lhs")?.non_null().into_iter().chain([call.value("rhs")?]);
        Ok(Language::call(sym::TILDE, sides)
            .with_class(&["formula"])
            .with_attribute(sym::ENVIRONMENT, call.value("env")?))
    })
    .help("Makes a formula of its sides.")
    .example("new_formula(quote(y), quote(x))"),
    Builtin::new("new_function(args, body, env = parent.frame())", |call| {
        let formals = Formals::from_list(&call.value("args")?)?;
        Ok(Definition::new(formals, call.value("body")?).close_over(&call.arg("env")?))
    })
    .help("Makes a function of its parameters and its body.")
    .example("new_function(list(x = 1), quote(x + 1))"),
    Builtin::new("current_env()", |call| Ok(call.env.clone().into()))
        .help("The environment of the running function.")
        .example("current_env()"),
    Builtin::new("caller_env(n = 1)", |call| {
        call.value("n").and_then(|n| call.invoke("parent.frame", args![n]))
    })
    .help("The environment from which the running function was called.")
    .example("(function() caller_env())()"),
    Builtin::new("global_env()", |call| Ok(call.session.global.clone().into()))
        .help("The global environment.")
        .example("global_env()"),
    Builtin::new("base_env()", |call| Ok(call.session.base.clone().into()))
        .help("The environment of the package base.")
        .example("base_env()"),
    Builtin::new("empty_env()", |call| Ok(empty_env(call.session).into()))
        .help("The environment that has nothing, and no parent.")
        .example("empty_env()"),
    Builtin::new("env(...)", |call| {
        let variables = dynamic_dots(call)?;
        let parent = variables
            .iter()
            .find(|it| it.name.is_none())
            .map(|it| converted(it.value.clone(), "..."));
        let parent: Env = parent.transpose()?.unwrap_or(call.env.clone());
        call.data_env(&Argument::to_list(&variables), &parent).map(Value::from)
    })
    .lazy()
    .help("Makes an environment with some variables. An argument without a name is its parent.")
    .example("env(a = 1)$a"),
    Builtin::new("new_environment(data = list(), parent = empty_env())", |call| {
        let (data, parent) = (call.value("data")?, call.arg("parent")?);
        call.data_env(&data, &parent).map(Value::from)
    })
    .help("Makes an environment of a list.")
    .example("new_environment(list(a = 1))$a"),
    Builtin::new("set_names(x, nm = x, ...)", set_names)
        .help("Names a vector: by given names, by a function of its names, or by its own values.")
        .example("set_names(c(\"a\", \"b\"))"),
    Builtin::new("names2(x)", |call| {
        let x = call.value("x")?;
        let names = x.names().unwrap_or_default();
        Ok(Value::texts(
            (0..x.len()).map(|i| names.at(i).filter(|it| it.get().is_some()).unwrap_or_default()),
        ))
    })
    .help("Like names, with empty strings where there are none.")
    .example("names2(1:2)"),
    Builtin::new("rep_along(along, x)", |call| {
        call.value("x")?.recycle(call.value("along")?.len())
    })
    .help("Repeats a value to the length of a vector.")
    .example("rep_along(1:3, NA)"),
    Builtin::new("seq2(from, to)", |call| {
        let (from, to): (i32, i32) = (call.arg("from")?, call.arg("to")?);
        if from > to { Ok(Vec::<i32>::new().into()) } else { call.invoke(":", args![from, to]) }
    })
    .help("Like from:to, but empty if from is the larger.")
    .example("seq2(1, 0)"),
    Builtin::constant("%||%", |call| call.session.builtin_named("%||%"))
        .help("The left side, unless that is NULL."),
];

fn call2(call: &mut Call) -> Result<Value> {
    let mut function = call.value(".fn")?;
    if let Some(name) = function.as_symbol() {
        function = name.into();
    }
    if let Some(package) = call.optional::<Symbol>(".ns")? {
        function = Language::call(sym::NAMESPACE, [package.into(), function]);
    }
    Ok(Language::new(function, dynamic_dots(call)?).into())
}

fn a_call(call: &mut Call) -> Result<Rc<Language>> {
    let code = squashed(&call.value("call")?);
    code.as_language()
        .cloned()
        .ok_or_else(|| error!("`call` must be a defused call, and is {}.", describe(&code)))
}

fn sides(call: &mut Call) -> Result<Rc<Language>> {
    let f = call.value("f")?;
    f.as_call_to(sym::TILDE)
        .cloned()
        .ok_or_else(|| error!("`f` must be a formula, and is {}.", describe(&f)))
}

fn set_names(call: &mut Call) -> Result<Value> {
    let (x, given, more) = (call.value("x")?, call.value("nm")?, call.dots()?);
    let names = if given.is_function() || given.inherits("formula") {
        let old = x.names().map_or_else(|| call.as_texts(&x), Ok)?;
        let function = as_function(call, &given)?;
        call.apply(&function, [vec![Arg::positional(old)], more].concat())?
    } else if more.is_empty() {
        given
    } else {
        concatenate([&given].into_iter().chain(more.iter().map(|arg| &arg.value)))?
    };
    if names.is_null() {
        return Ok(x.with_names(None));
    } else if ![1, x.len()].contains(&names.len()) {
        bail!(
            "The size of `nm` ({}) must be compatible with the size of `x` ({}).",
            names.len(),
            x.len()
        );
    }
    let names: Vector<Text> = call.as_texts(&names)?;
    call.invoke("names<-", args![&x, Value::from(names).recycle(x.len())?])
}
