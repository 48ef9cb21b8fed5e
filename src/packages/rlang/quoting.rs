//! Capturing code as expressions, symbols and quosures, and taking those apart.

use super::dots::Dot;
use super::quosure::{Quosure, empty_env, label, squashed};
use super::{filled_in, injected};
use crate::eval::{Builtin, Call, FromValue, describe};
use crate::print::deparse::{Deparser, one_line};
use crate::value::{Env, Result, Text, Value};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("quo(expr)", |call| Quosure::of(call, "expr").map(Value::from))
        .lazy()
        .help("Quotes code together with its environment.")
        .example("quo(a + b)"),
    Builtin::new("expr(expr)", |call| injected(call, &call.expr("expr"), &call.env_of("expr")))
        .lazy()
        .help("Quotes code, and evaluates the parts after !!.")
        .example("k <- 2; expr(x^!!k)"),
    Builtin::new("enquo(arg)", |call| Form::Quosure.of_parameter(call))
        .lazy()
        .help("What the caller wrote for an argument, with its environment.")
        .example("(function(x) enquo(x))(a + b)"),
    Builtin::new("enexpr(arg)", |call| Form::Code.of_parameter(call))
        .lazy()
        .help("What the caller wrote for an argument.")
        .example("(function(x) enexpr(x))(a + b)"),
    Builtin::new("ensym(arg)", |call| Form::Name.of_parameter(call))
        .lazy()
        .help("The name or string that the caller wrote for an argument, as a symbol.")
        .example("(function(x) ensym(x))(\"a\")"),
    Builtin::new("quos(..., .named = FALSE, .ignore_empty)", |call| {
        Form::Quosure.of_dots(call, false)
    })
    .lazy()
    .inert(&[".ignore_empty"])
    .help("A list of quosures.")
    .example("quos(a, b = c)"),
    Builtin::new("exprs(..., .named = FALSE, .ignore_empty)", |call| {
        Form::Code.of_dots(call, false)
    })
    .lazy()
    .inert(&[".ignore_empty"])
    .help("A list of quoted code.")
    .example("exprs(a, b = c)"),
    Builtin::new("enquos(..., .named = FALSE, .ignore_empty)", |call| {
        Form::Quosure.of_dots(call, true)
    })
    .lazy()
    .inert(&[".ignore_empty"])
    .help("Like enquo, for several arguments.")
    .example("(function(...) enquos(...))(a, b)"),
    Builtin::new("enexprs(..., .named = FALSE, .ignore_empty)", |call| {
        Form::Code.of_dots(call, true)
    })
    .lazy()
    .inert(&[".ignore_empty"])
    .help("Like enexpr, for several arguments.")
    .example("(function(...) enexprs(...))(a, b)"),
    Builtin::new("ensyms(..., .named = FALSE, .ignore_empty)", |call| {
        Form::Name.of_dots(call, true)
    })
    .lazy()
    .inert(&[".ignore_empty"])
    .help("Like ensym, for several arguments.")
    .example("(function(...) ensyms(...))(a, \"b\")"),
    Builtin::new("sym(x)", |call| symbol(&call.value("x")?))
        .help("The symbol that a string spells.")
        .example("sym(\"a\")"),
    Builtin::new("syms(x)", |call| {
        let x = call.value("x")?;
        Ok(x.coerce::<Value>()?
            .iter()
            .map(symbol)
            .collect::<Result<Value>>()?
            .with_names(x.names()))
    })
    .help("A list of the symbols that strings spell.")
    .example("syms(c(\"a\", \"b\"))"),
    Builtin::new("inject(expr, env = parent.frame())", |call| {
        let env = call.arg("env")?;
        let code = injected(call, &call.expr("expr"), &env)?;
        Quosure::new(code, &env).eval(call)
    })
    .lazy()
    .transparent()
    .help("Evaluates code after carrying out its !! and !!!.")
    .example("inject(sum(!!!list(1, 2)))"),
    Builtin::new("englue(x, env = parent.frame())", |call| {
        let (template, env): (String, Env) = (call.arg("x")?, call.arg("env")?);
        filled_in(call, &template, &env).map(Value::from)
    })
    .help("Fills in a string, where {{ x }} stands for what was written for the argument x.")
    .example("(function(x) englue(\"mean of {{ x }}\"))(speed)"),
    Builtin::new("as_label(x)", |call| Ok(label(&call.value("x")?).into()))
        .help("One short line that describes code or a value.")
        .example("as_label(quo(a + b))"),
    Builtin::new("quo_name(quo)", |call| {
        let code = squashed(&call.value("quo")?);
        Ok(code.as_str().map_or_else(|| label(&code), Into::into).into())
    })
    .help("A quosure as a name for a column.")
    .example("quo_name(quo(a + b))"),
    Builtin::new("as_name(x)", as_string)
        .help("The string that a symbol, or a quosure of one, spells.")
        .example("as_name(quo(a))"),
    Builtin::new("as_string(x)", as_string)
        .help("The string that a symbol spells.")
        .example("as_string(quote(a))"),
    Builtin::new("quo_text(quo, width = 60L)", |call| as_text(call, "quo"))
        .help("The code of a quosure as one string.")
        .example("quo_text(quo(a + b))"),
    Builtin::new("expr_text(expr, width = 60L)", |call| as_text(call, "expr"))
        .help("Code as one string.")
        .example("expr_text(quote(a + b))"),
    Builtin::new("new_quosure(expr, env = parent.frame())", |call| {
        Ok(Quosure { expr: call.value("expr")?, env: call.arg("env")? }.into())
    })
    .help("Makes a quosure of code and an environment.")
    .example("new_quosure(quote(a))"),
    Builtin::new("as_quosure(x, env = NULL)", |call| {
        let (x, env) = (call.value("x")?, call.optional("env")?);
        let env = env.unwrap_or(empty_env(call.session));
        Ok(Quosure::of_formula(&x).unwrap_or(Quosure { expr: x, env }).into())
    })
    .help("A formula or code as a quosure.")
    .example("as_quosure(~a)"),
    Builtin::new("is_quosure(x)", |call| Ok(call.value("x")?.inherits("quosure").into()))
        .help("Whether a value is a quosure.")
        .example("is_quosure(quo(a))"),
    Builtin::new("quo_get_expr(quo)", |call| Ok(call.arg::<Quosure>("quo")?.expr))
        .help("The code of a quosure.")
        .example("quo_get_expr(quo(a))"),
    Builtin::new("get_expr(x)", |call| {
        let x = call.value("x")?;
        Ok(Quosure::view(&x).map_or(x, |quosure| quosure.expr))
    })
    .help("The code of a quosure, or any other value as it is.")
    .example("get_expr(quo(a))"),
    Builtin::new("quo_get_env(quo)", |call| Ok(call.arg::<Quosure>("quo")?.env.into()))
        .help("The environment of a quosure.")
        .example("quo_get_env(quo(a))"),
    Builtin::new("quo_squash(quo)", |call| Ok(squashed(&call.value("quo")?)))
        .help("The code of a quosure, and of those inside it.")
        .example("quo_squash(quo(1 + !!quo(a)))"),
    Builtin::new("quo_is_null(quo)", |call| quosure_is(call, Value::is_null))
        .help("Whether a quosure holds NULL.")
        .example("quo_is_null(quo(NULL))"),
    Builtin::new("quo_is_missing(quo)", |call| quosure_is(call, Value::is_missing))
        .help("Whether a quosure stands for an argument that was not given.")
        .example("quo_is_missing(quo())"),
    Builtin::new("quo_is_symbol(quo)", |call| {
        quosure_is(call, |it| matches!(it, Value::Symbol(_)))
    })
    .help("Whether a quosure holds a name.")
    .example("quo_is_symbol(quo(a))"),
    Builtin::new("quo_is_call(quo)", |call| quosure_is(call, |it| it.as_language().is_some()))
        .help("Whether a quosure holds a call.")
        .example("quo_is_call(quo(f(a)))"),
    Builtin::new(":=(x, y)", |_| bail!("`:=` can only be used within dynamic dots."))
        .lazy()
        .inert(&["x", "y"])
        .help("Like = among the arguments of a tidyverse function, with a name that is computed.")
        .example("name <- \"a\"; list2(\"{name}\" := 1)"),
    Builtin::new("print.quosure(x, ...)", print_quosure).invisible(),
    Builtin::new("print.quosures(x, ...)", |call| {
        let x = call.value("x")?;
        call.write("<list_of<quosure>>\n\n")?;
        call.print(&x.clone().unclassed()).map(|()| x)
    })
    .invisible(),
];

impl FromValue for Quosure {
    const EXPECTED: &'static str = "a quosure";

    fn from_value(value: &Value) -> Option<Self> {
        Self::view(value)
    }
}

/// How captured code is handed to R.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Quosure,
    Code,
    Name,
}

impl Form {
    fn convert(self, code: Quosure) -> Result<Value> {
        match self {
            Self::Quosure => Ok(code.into()),
            Self::Code => Ok(code.expr),
            Self::Name => symbol(&code.expr),
        }
    }

    fn of_parameter(self, call: &mut Call) -> Result<Value> {
        let Value::Symbol(name) = call.expr("arg") else { bail!("`arg` must be a symbol") };
        self.convert(Quosure::of_parameter(call, name, &call.env_of("arg"))?)
    }

    /// With `of_caller`, a bare name in the call stands for the running function's parameter.
    fn of_dots(self, call: &mut Call, of_caller: bool) -> Result<Value> {
        let mut args = Vec::from_iter(call.raw_dots().cloned());
        for arg in args.iter_mut().filter(|_| of_caller) {
            let written = Quosure::as_written(call.session, &arg.value);
            if let Value::Symbol(name) = written.expr
                && written.env == *call.env
            {
                arg.value = written.env.find(name).unwrap_or(Value::Missing);
            }
        }
        let is_named = call.optional(".named")?.unwrap_or(false);
        let mut entries = Vec::new();
        for dot in Dot::all_of(call, &args)? {
            let name =
                if is_named { dot.title() } else { dot.name.map(Text::from).unwrap_or_default() };
            entries.push((name, self.convert(dot.quosure)?));
        }
        let list = Value::record(entries);
        Ok(if self == Self::Quosure { list.with_class(&["quosures", "list"]) } else { list })
    }
}

fn symbol(x: &Value) -> Result<Value> {
    let name = squashed(x).as_symbol();
    name.map(Value::from).ok_or_else(|| error!("Can't convert to a symbol: it is {}.", describe(x)))
}

fn as_string(call: &mut Call) -> Result<Value> {
    Ok(symbol(&call.value("x")?)?.first::<Text>().into())
}

fn as_text(call: &mut Call, name: &str) -> Result<Value> {
    let code = squashed(&call.value(name)?);
    Ok(Deparser::with_cutoff(call.arg("width")?).lines(&code).join("\n").into())
}

fn quosure_is(call: &mut Call, test: fn(&Value) -> bool) -> Result<Value> {
    Ok(test(&call.arg::<Quosure>("quo")?.expr).into())
}

fn print_quosure(call: &mut Call) -> Result<Value> {
    let quosure: Quosure = call.arg("x")?;
    let code = quosure.squashed();
    let is_constant = !matches!(code, Value::Symbol(_) | Value::Language(_));
    let env = match quosure.env {
        _ if is_constant => "empty".into(),
        env if env == call.session.global => "global".into(),
        env => format!("{:#x}", env.address()),
    };
    call.write(&format!("<quosure>\nexpr: ^{}\nenv:  {env}\n", one_line(&code)))?;
    call.value("x")
}
