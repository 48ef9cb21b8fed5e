//! The variables that every session starts with.

use crate::eval::Builtin;
use crate::value::{Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::constant("T", |_| Ok(true.into())).help("TRUE, unless it is reassigned.").example("T"),
    Builtin::constant("F", |_| Ok(false.into()))
        .help("FALSE, unless it is reassigned.")
        .example("F"),
    Builtin::constant("pi", |_| Ok(std::f64::consts::PI.into()))
        .help("The ratio of a circle's circumference to its diameter.")
        .example("pi"),
    Builtin::constant("letters", |_| Ok(Value::texts(('a'..='z').map(String::from))))
        .help("The 26 lower-case letters.")
        .example("letters[1:3]"),
    Builtin::constant("LETTERS", |_| Ok(Value::texts(('A'..='Z').map(String::from))))
        .help("The 26 capital letters.")
        .example("LETTERS[1:3]"),
    Builtin::constant("month.name", |_| Ok(Value::texts(MONTHS)))
        .help("The English names of the months.")
        .example("month.name"),
    Builtin::constant("month.abb", |_| Ok(Value::texts(MONTHS.map(|month| &month[..3]))))
        .help("The first three letters of each month.")
        .example("month.abb"),
    Builtin::constant(".Machine", |_| Ok(machine()))
        .help("The limits of this machine's numbers.")
        .example(".Machine$double.eps"),
    Builtin::constant(".Platform", |_| Ok(platform()))
        .help("The conventions of the operating system.")
        .example(".Platform$file.sep"),
    Builtin::constant(".GlobalEnv", |call| Ok(call.session.global.clone().into()))
        .help("The environment of top-level code.")
        .example(".GlobalEnv"),
];

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

fn machine() -> Value {
    Value::record([
        ("double.eps", f64::EPSILON.into()),
        ("double.neg.eps", (f64::EPSILON / 2.0).into()),
        ("double.xmin", f64::MIN_POSITIVE.into()),
        ("double.xmax", f64::MAX.into()),
        ("double.base", 2.into()),
        ("double.digits", 53.into()),
        ("double.rounding", 5.into()),
        ("double.guard", 0.into()),
        ("double.ulp.digits", (-52).into()),
        ("double.neg.ulp.digits", (-53).into()),
        ("double.exponent", 11.into()),
        ("double.min.exp", (f64::MIN_EXP - 1).into()),
        ("double.max.exp", f64::MAX_EXP.into()),
        ("integer.max", i32::MAX.into()),
        ("sizeof.long", size_of::<std::ffi::c_long>().into()),
        ("sizeof.longlong", size_of::<std::ffi::c_longlong>().into()),
        ("sizeof.pointer", size_of::<usize>().into()),
    ])
}

fn platform() -> Value {
    let entries = [
        ("OS.type", std::env::consts::FAMILY),
        ("file.sep", "/"),
        ("GUI", "unknown"),
        ("endian", if cfg!(target_endian = "big") { "big" } else { "little" }),
        ("path.sep", if cfg!(windows) { ";" } else { ":" }),
    ];
    Value::record(entries.map(|(name, value)| (name, Text::from(value).into())))
}
