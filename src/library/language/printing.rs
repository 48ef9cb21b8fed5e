//! `print`, and the methods of the classes that belong to no other topic.

use crate::args;
use crate::eval::{Builtin, Call};
use crate::print::{Style, environment_label};
use crate::value::{Arg, Result, Text, Value, sym};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("print(x, ...)")
        .help("Shows a value, in the way that its class has.")
        .example("print(1 / 3, digits = 3)"),
    Builtin::new(
        "print.default(x, digits = NULL, quote = TRUE, na.print = NULL, print.gap = NULL, \
         right = FALSE, max = NULL, width = NULL, useSource = TRUE, ...)",
        print_default,
    )
    .invisible()
    .inert(&["useSource"]),
    Builtin::new("print.formula(x, showEnv, ...)", print_formula).invisible().inert(&["showEnv"]),
    Builtin::new("noquote(obj, right = FALSE)", noquote)
        .inert(&["right"])
        .help("Marks strings to be printed without quotes.")
        .example("noquote(\"a\")"),
    Builtin::new("print.noquote(x, quote = FALSE, right = FALSE, ...)", print_noquote).invisible(),
    Builtin::new("[.noquote(x, ...)", subset_keeping_class),
];

fn print_default(call: &mut Call) -> Result<Value> {
    const WIDEST_GAP: usize = 1024;
    let x = call.value("x")?;
    let usual = call.style_with_digits().map_err(|error| match x.as_str() {
        Some(_) => {
            error.hint("print() shows one thing; for several, write cat(\"x is\", x, \"\\n\")")
        }
        None => error,
    })?;
    if x.is_s4() && !call.session.has_method("print".into(), &x, call.env)? {
        return call.invoke("show", args![&x]).map(|_| x);
    }
    let style = Style {
        quote: call.arg("quote")?,
        right: call.arg("right")?,
        na: call.optional("na.print")?,
        gap: call.optional("print.gap")?.unwrap_or(usual.gap).min(WIDEST_GAP),
        max: call.optional("max")?.unwrap_or(usual.max).min(i32::MAX as usize),
        width: call.optional("width")?.unwrap_or(usual.width),
        ..usual
    };
    let passed_on = |name: &str| call.raw(name).map(|arg| Arg::named(name, &arg.value));
    let settings: Vec<Arg> = ["digits", "quote"].into_iter().filter_map(passed_on).collect();
    call.session.print_styled(&x, &style, &settings, call.env)?;
    Ok(x)
}

fn print_formula(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    call.print(
        &x.clone().with_attributes(x.attributes().without(&[sym::CLASS, sym::ENVIRONMENT])),
    )?;
    if let Some(Value::Environment(env)) = x.attribute(sym::ENVIRONMENT)
        && call.optional("showEnv")?.unwrap_or(env != call.session.global)
    {
        call.write(&(environment_label(&env) + "\n"))?;
    }
    Ok(x)
}

fn noquote(call: &mut Call) -> Result<Value> {
    let x = call.value("obj")?;
    if x.inherits("noquote") {
        return Ok(x);
    }
    let mark = if call.arg("right")? {
        Value::named([("right", Text::from("noquote"))])
    } else {
        "noquote".into()
    };
    let class = call.invoke("c", args![x.attribute(sym::CLASS), mark])?;
    Ok(x.with_attribute(sym::CLASS, class))
}

fn print_noquote(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let right =
        call.given("right")?.unwrap_or(Value::from(x.class()).position_of("right").is_some());
    let plain =
        args![without_class(&x, "noquote"), "quote" => call.value("quote")?, "right" => right];
    let args = [plain, call.dots()?].concat();
    call.invoke("print", args)?;
    Ok(x)
}

/// A value with one class taken out of its class attribute.
pub fn without_class(x: &Value, class: &str) -> Value {
    let others: Value = x.class().iter().filter(|own| *own != class).cloned().collect();
    x.clone().with_attribute(sym::CLASS, (x.is_object() && !others.is_empty()).then_some(others))
}

/// The `[` method of any class that only marks a vector.
pub fn subset_keeping_class(call: &mut Call) -> Result<Value> {
    let class = call.value("x")?.attribute(sym::CLASS);
    Ok(call.next_method()?.with_attribute(sym::CLASS, class))
}
