//! Errors, warnings and messages with classes and bullets, and checks of arguments.

use crate::eval::{Builtin, Call, dots_in};
use crate::value::{Arg, Argument, Env, Language, Promise, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "abort(message = NULL, class = NULL, ..., call, body = NULL, parent = NULL)",
        |call| signal(call, "stop", ["rlang_error", "error"]),
    )
    .inert(&["call", "parent"])
    .help("Ends the running function with an error that may have a class and fields.")
    .example("try(abort(c(\"x must be positive\", i = \"it is -1\"), class = \"input\"))"),
    Builtin::new("warn(message = NULL, class = NULL, ..., body = NULL)", |call| {
        signal(call, "warning", ["rlang_warning", "warning"])
    })
    .invisible()
    .help("Gives a warning that may have a class and fields.")
    .example("warn(\"few observations\")"),
    Builtin::new("inform(message = NULL, class = NULL, ..., body = NULL)", |call| {
        signal(call, "message", ["rlang_message", "message"])
    })
    .invisible()
    .help("Gives a message that may have a class and fields.")
    .example("inform(\"fitting\")"),
    Builtin::new("arg_match(arg, values = NULL, ..., multiple = FALSE)", arg_match)
        .lazy()
        .help("Like match.arg, with no abbreviations.")
        .example("(function(side = c(\"left\", \"right\")) arg_match(side))()"),
    Builtin::new("arg_match0(arg, values, arg_nm, error_call)", |call| {
        let choices = call.arg("values")?;
        among(call, choices, false)
    })
    .inert(&["arg_nm", "error_call"])
    .help("Checks that a string is one of some values.")
    .example("arg_match0(\"left\", c(\"left\", \"right\"))"),
    Builtin::new("check_dots_empty(env = parent.frame(), ...)", |call| {
        let env: Env = call.arg("env")?;
        no_dots(dots_in(&env)?.len())
    })
    .invisible()
    .help("Fails if the running function was given anything in its dots.")
    .example("(function(...) check_dots_empty())()"),
    Builtin::new("check_dots_empty0(..., call)", |call| no_dots(call.raw_dots().count()))
        .lazy()
        .inert(&["call"])
        .invisible()
        .help("Fails if it is given anything.")
        .example("check_dots_empty0()"),
    Builtin::new("check_dots_unnamed(env = parent.frame(), ...)", |call| {
        match dots_in(&call.arg("env")?)?.iter().find_map(|arg| arg.name) {
            Some(name) => bail!("Arguments in `...` must be passed by position, not name: {name}."),
            None => Ok(Value::Null),
        }
    })
    .invisible()
    .help("Fails if the running function was given a named argument in its dots.")
    .example("(function(...) check_dots_unnamed())(1)"),
    Builtin::new("catch_cnd(expr, classes = \"condition\")", |call| {
        let (classes, keep) =
            (call.arg::<Vector<Text>>("classes")?, call.builtin_named("identity")?);
        let code = Language::call("{", [call.expr("expr"), Value::Null]);
        let mut args = args![Promise::new(code, None, &call.env_of("expr"))];
        args.extend(classes.iter().map(|class| Arg::new(class.as_name(), &keep)));
        call.invoke("tryCatch", args)
    })
    .lazy()
    .help("The first condition that some code signals, or NULL.")
    .example("catch_cnd(warning(\"odd\"))"),
    Builtin::new("check_required(x, arg, call)", |call| match call.supplied("x") {
        true => Ok(true.into()),
        false => bail!("`{}` is absent but must be supplied.", call.deparsed("x")),
    })
    .lazy()
    .inert(&["arg", "call"])
    .invisible()
    .help("Fails if an argument was not given.")
    .example("(function(a) check_required(a))(1)"),
    Builtin::new("is_installed(pkg, ...)", |call| Ok(first_absent(call)?.is_none().into()))
        .help("Whether some packages can all be loaded.")
        .example("is_installed(\"stats\")"),
    Builtin::new("check_installed(pkg, reason = NULL, ...)", |call| match first_absent(call)? {
        Some(name) => bail!("The package \"{name}\" is required."),
        None => Ok(Value::Null),
    })
    .inert(&["reason"])
    .invisible()
    .help("Fails unless some packages can all be loaded.")
    .example("check_installed(\"stats\")"),
];

fn bullet(name: Option<&Text>) -> &'static str {
    match name.map(Text::as_str) {
        Some("i") => "ℹ ",
        Some("x") => "✖ ",
        Some("v") => "✔ ",
        Some("*") => "• ",
        Some("!") => "! ",
        Some(">") => "→ ",
        Some(" ") => "  ",
        _ => "",
    }
}

fn signal(call: &mut Call, signaller: &str, classes: [&str; 2]) -> Result<Value> {
    let mut lines = Vec::new();
    for part in ["message", "body"] {
        let Some(texts) = call.optional::<Vector<Text>>(part)? else { continue };
        let names = Value::from(texts.clone()).names();
        for (i, text) in texts.iter().enumerate() {
            let mark = names
                .as_ref()
                .map_or(if i > 0 { "• " } else { "" }, |names| bullet(names.get(i)));
            lines.push(format!("{mark}{text}"));
        }
    }
    let message = lines.join("\n") + if signaller == "message" { "\n" } else { "" };
    let mut fields = vec![
        Argument::named("message", message),
        Argument::named("call", call.session.call_of(call.env)),
    ];
    fields
        .extend(call.dots()?.into_iter().map(|arg| Argument { name: arg.name, value: arg.value }));
    let own = call.optional::<Vector<Text>>("class")?.unwrap_or_default();
    let classes = Vec::from_iter(own.iter().map(Text::as_str).chain(classes).chain(["condition"]));
    call.invoke(signaller, args![Argument::to_list(&fields).with_class(&classes)])
        .map(|_| Value::Null)
}

fn arg_match(call: &mut Call) -> Result<Value> {
    let (name, allows_several) = (call.expr("arg").as_symbol(), call.arg("multiple")?);
    let default = call.session.frame_of(call.env).and_then(|(_, frame)| {
        let formals = &frame.function.definition.formals;
        Some(formals.defaults[formals.names.iter().position(|&it| Some(it) == name)?].clone())
    });
    let choices = match call.optional("values")? {
        Some(values) => values,
        None => call.eval(&Language::call("c", default))?.into_vector()?,
    };
    among(call, choices, allows_several)
}

fn among(call: &mut Call, choices: Vector<Text>, allows_several: bool) -> Result<Value> {
    let given: Vector<Text> = call.arg("arg")?;
    let is_whole = given.len() == 1 || given.len() == choices.len() || allows_several;
    if let Some(wrong) = given.iter().find(|it| !is_whole || !choices.contains(it)) {
        let listed =
            Vec::from_iter(choices.iter().map(|choice| format!("\"{choice}\""))).join(", ");
        bail!("`{}` must be one of {listed}, not \"{wrong}\".", call.deparsed("arg"));
    }
    Ok(if allows_several { given.into() } else { given.at(0).into() })
}

fn no_dots(count: usize) -> Result<Value> {
    if count > 0 {
        bail!("`...` must be empty.");
    }
    Ok(Value::Null)
}

fn first_absent(call: &mut Call) -> Result<Option<String>> {
    for requirement in &call.arg::<Vector<Text>>("pkg")? {
        let name = requirement.as_str().split([' ', '(']).next().unwrap_or_default();
        if !call.invoke("requireNamespace", args![name, "quietly" => true])?.is_true() {
            return Ok(Some(name.into()));
        }
    }
    Ok(None)
}
