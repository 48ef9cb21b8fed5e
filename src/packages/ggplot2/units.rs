//! Lengths with units, margins and arrows.

use crate::eval::{Builtin, Call};
use crate::packages::scales::settings::Settings;
use crate::print::format::format_reals;
use crate::value::{Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("unit(x, units, data = NULL)", |call| {
        let (lengths, units) = (call.arg("x")?, call.arg("units")?);
        checked(lengths, &units)
    })
    .unsupported(&["data"])
    .help("Lengths in a unit such as \"cm\", \"pt\", \"lines\" or \"npc\".")
    .example("unit(0.5, \"cm\")"),
    Builtin::new("margin(t = 0, r = 0, b = 0, l = 0, unit = \"pt\")", margin)
        .help("Room above, right of, below and left of an element of a theme.")
        .example("margin(t = 10)"),
    Builtin::new("margin_auto(t = 0, r = t, b = t, l = r, unit = \"pt\")", margin)
        .help("Like margin, where a side that is not given follows its opposite.")
        .example("margin_auto(1, unit = \"cm\")"),
    Builtin::new("rel(x)", |call| {
        Ok(Value::from(call.arg::<Vector<f64>>("x")?).with_class(&["rel"]))
    })
    .help("A size as a multiple of the one that an element inherits.")
    .example("element_text(size = rel(1.5))"),
    Builtin::new(
        "arrow(angle = 30, length = unit(0.25, \"inches\"), ends = \"last\", type = \"open\")",
        |call| Ok(Settings::with_defaults(call)?.into_object(&["arrow"])),
    )
    .help("An arrowhead for lines and segments.")
    .example("geom_segment(arrow = arrow(length = unit(2, \"mm\")))"),
    Builtin::constant(".pt", |_| Ok(POINTS_PER_MM.into())).help("The points in a millimetre."),
    Builtin::new("format.unit(x, ...)", |call| Ok(Value::texts(spelled(&call.value("x")?))))
        .inert(&["..."]),
    Builtin::new("print.unit(x, ...)", |call| print(call, &spelled)).inert(&["..."]).invisible(),
    Builtin::new("print.rel(x, ...)", |call| {
        print(call, &|x| numbers(x).map(|it| it + " *").collect())
    })
    .inert(&["..."])
    .invisible(),
];

/// Sizes of text and symbols count printers' points, of which an inch has 72.27.
pub const POINTS_PER_MM: f64 = 72.27 / 25.4;
pub const PRINTERS_POINT: f64 = 72.0 / 72.27;

/// The spellings of each unit, and its length on the page. The last two have none of their own.
const UNITS: &[(&[&str], f64)] = &[
    (&["points", "pt", "point"], PRINTERS_POINT),
    (&["bigpts"], 1.0),
    (&["cm", "centimetre", "centimetres", "centimeter", "centimeters"], 72.0 / 2.54),
    (&["mm"], 72.0 / 25.4),
    (&["inches", "in", "inch"], 72.0),
    (&["lines", "line"], 14.4),
    (&["char"], 12.0),
    (&["npc", "snpc", "native"], f64::NAN),
    (&["null"], 0.0),
];

fn find(name: &str) -> Option<&'static (&'static [&'static str], f64)> {
    UNITS.iter().find(|(spellings, _)| spellings.contains(&name))
}

pub fn unit(lengths: &[f64], name: &str) -> Value {
    Value::from(lengths.to_vec()).with_attribute("unit", name).with_class(&["simpleUnit", "unit"])
}

fn checked(lengths: Vector<f64>, units: &Vector<Text>) -> Result<Value> {
    let names: Option<Vec<&str>> =
        units.iter().map(|name| Some(find(name.as_str())?.0[0])).collect();
    let Some(names) = names.filter(|names| !names.is_empty() && !lengths.is_empty()) else {
        bail!("Invalid unit")
    };
    Ok(unit(&lengths, "").with_attribute("unit", Value::texts(names)))
}

fn margin(call: &mut Call) -> Result<Value> {
    let sides: Result<Vector<f64>> =
        ["t", "r", "b", "l"].into_iter().map(|side| call.arg::<f64>(side)).collect();
    checked(sides?, &call.arg("unit")?)
}

fn unit_name(value: &Value, position: usize) -> Text {
    let names = value.attribute("unit").and_then(|names| names.into_vector::<Text>().ok());
    names.filter(|names| !names.is_empty()).map_or("points".into(), |names| names.cycled(position))
}

/// One of some lengths, in the page's points. `whole` is the length that "npc" is a share of.
pub fn points(value: &Value, position: usize, whole: f64) -> f64 {
    let Some(lengths) = value.coerce::<f64>().ok().filter(|it| !it.is_empty()) else { return 0.0 };
    let size = find(unit_name(value, position).as_str()).map_or(0.0, |unit| unit.1);
    Some(lengths.cycled(position) * if size.is_nan() { whole } else { size })
        .filter(|it| it.is_finite())
        .unwrap_or(0.0)
}

/// A margin as left and right, then bottom and top.
pub fn sides(margin: &Value) -> [[f64; 2]; 2] {
    [[3, 1], [2, 0]].map(|pair| pair.map(|position| points(margin, position, 0.0)))
}

fn numbers(value: &Value) -> impl Iterator<Item = String> {
    let lengths = value.coerce::<f64>().unwrap_or_default().into_vec();
    lengths.into_iter().map(|length| format_reals(&[length], 15, 0).concat())
}

fn spelled(value: &Value) -> Vec<String> {
    numbers(value)
        .enumerate()
        .map(|(i, number)| format!("{number}{}", unit_name(value, i)))
        .collect()
}

fn print(call: &mut Call, spell: &dyn Fn(&Value) -> Vec<String>) -> Result<Value> {
    let x = call.value("x")?;
    call.invoke("print", args![Value::texts(spell(&x)), "quote" => false])?;
    Ok(x)
}
