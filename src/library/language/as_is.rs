//! The class "AsIs", which keeps a value from being converted or read as formula syntax.

use super::printing::{subset_keeping_class, without_class};
use crate::args;
use crate::eval::{Builtin, Call};
use crate::print::text::{Align, justified};
use crate::value::{Factor, Kind, Result, Text, Value, sym};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("I(x)", as_is)
        .help("Marks a value to be taken as it is. In a formula, it makes ^ and * arithmetic.")
        .example("y ~ x + I(x^2)"),
    Builtin::new("print.AsIs(x, ...)", print_as_is).invisible(),
    Builtin::new("format.AsIs(x, width = 12, ...)", format_as_is).inert(&["width"]),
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

/// Outside a matrix, R spells each element on its own, and cuts it to `width` characters.
fn format_as_is(call: &mut Call) -> Result<Value> {
    let x = without_class(&call.value("x")?, "AsIs");
    if x.kind() == Kind::Text || x.is_atomic() && x.dim().is_some() {
        let args = [args![x], call.dots()?].concat();
        return call.invoke("format", args);
    }
    let spelled = match x.elements::<Value>() {
        Some(elements) => {
            let mut each = Vec::new();
            for element in elements {
                let flat = call.invoke("unlist", args![element])?;
                each.extend(call.invoke("toString", args![flat])?.first::<Text>());
            }
            each.into()
        }
        None => call.as_texts(&Factor::spelled_out(x.clone()))?,
    };
    let width = call.arg::<usize>("width")?.max(6);
    let cut = |text: &Text| match text.as_str() {
        long if long.chars().count() > width => {
            String::from_iter(long.chars().take(width - 4)) + "...."
        }
        short => short.into(),
    };
    let cells = Value::texts(justified(&Vec::from_iter(spelled.iter().map(cut)), Align::Right));
    Ok(cells.with_attributes(x.attributes().only(&[sym::DIM, sym::DIMNAMES])))
}
