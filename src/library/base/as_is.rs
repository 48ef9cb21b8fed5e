//! The class "AsIs", which keeps a value from being converted or read as formula syntax.

use super::printing::{subset_keeping_class, without_class};
use crate::args;
use crate::eval::{Builtin, Call};
use crate::value::{Result, Text, Value, sym};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("I(x)", as_is)
        .help("Marks a value to be taken as it is. In a formula, it makes ^ and * arithmetic.")
        .example("y ~ x + I(x^2)"),
    Builtin::new("print.AsIs(x, ...)", print_as_is).invisible(),
    Builtin::new("[.AsIs(x, ...)", subset_keeping_class),
];

fn as_is(call: &mut Call) -> Result<Value> {
    let mut x = call.take("x")?;
    let own = if x.is_object() { x.class() } else { Default::default() };
    let others = own.iter().filter(|class| *class != "AsIs").cloned();
    x.set_attribute(sym::CLASS, [Text::from("AsIs")].into_iter().chain(others).collect())?;
    Ok(x)
}

fn print_as_is(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let args = [args![without_class(&x, "AsIs")], call.dots()?].concat();
    call.invoke("print", args)?;
    Ok(x)
}
