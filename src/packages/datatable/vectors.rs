//! The small functions that queries use on columns.

use crate::eval::{Builtin, Call, component};
use crate::value::combine::concatenate;
use crate::value::subscript::{NOWHERE, counted_from_one};
use crate::value::{DataFrame, Kind, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("shift(x, n = 1, fill = NA, type = c(\"lag\", \"lead\", \"shift\"))", shift)
        .help("A vector moved n places later, or earlier.")
        .example("shift(1:3)"),
    Builtin::new("fifelse(test, yes, no, na = NULL)", |call| {
        let args =
            args![call.value("test")?, call.value("yes")?, call.value("no")?, call.value("na")?];
        call.invoke("dplyr::if_else", args)
    })
    .help("Like ifelse, but dates and factors stay what they are.")
    .example("fifelse(1:2 > 1, \"high\", \"low\")"),
    Builtin::new("fcase(..., default = NA)", first_case)
        .help("From pairs of a condition and a value, the value of the first condition that holds.")
        .example("x <- 1:4; fcase(x < 2, \"low\", x < 4, \"middle\", default = \"high\")"),
    Builtin::new("between(x, lower, upper, incbounds = TRUE)", |call| {
        let x = call.value("x")?;
        let lower = call.value("lower")?;
        let upper = call.value("upper")?;
        let comparison = if call.arg("incbounds")? { "<=" } else { "<" };
        within(call, comparison, &x, lower, upper)
    })
    .help("Which values lie between two bounds.")
    .example("between(1:4, 2, 3)"),
    Builtin::new("%between%(x, y)", |call| {
        let (x, bounds): (Value, Vector<Value>) = (call.value("x")?, call.arg("y")?);
        let [lower, upper] = &bounds[..] else { bail!("%between% takes two bounds") };
        within(call, "<=", &x, lower.clone(), upper.clone())
    })
    .help("Which values lie between the two bounds in y.")
    .example("1:4 %between% c(2, 3)"),
    Builtin::new("%chin%(x, table)", |call| {
        let args = args![call.value("x")?, call.value("table")?];
        call.invoke("%in%", args)
    })
    .help("The same as %in%.")
    .example("\"a\" %chin% letters"),
    Builtin::new("%like%(vector, pattern)", |call| {
        let args = args![call.value("pattern")?, call.value("vector")?];
        call.invoke("grepl", args)
    })
    .help("Which strings match a regular expression.")
    .example("month.name %like% \"^J\""),
    Builtin::new("tstrsplit(x, ..., fill = NA, type.convert = FALSE, keep = NULL)", split_columns)
        .help("Splits strings, and gives a list of the first pieces, the second, and so on.")
        .example("tstrsplit(c(\"a_1\", \"b_2\"), \"_\")"),
    Builtin::new("first(x, n = 1)", |call| one_end(call, "head"))
        .help("The first element or row.")
        .example("first(3:5)"),
    Builtin::new("last(x, n = 1)", |call| one_end(call, "tail"))
        .help("The last element or row.")
        .example("last(3:5)"),
    Builtin::new("year(x)", |call| calendar_part(call, "year", 1900))
        .help("The year of a date.")
        .example("year(as.Date(\"2020-03-04\"))"),
    Builtin::new("month(x)", |call| calendar_part(call, "mon", 1))
        .help("The month of a date, from 1 to 12.")
        .example("month(as.Date(\"2020-03-04\"))"),
    Builtin::new("mday(x)", |call| calendar_part(call, "mday", 0))
        .help("The day of the month.")
        .example("mday(as.Date(\"2020-03-04\"))"),
    Builtin::new("wday(x)", |call| calendar_part(call, "wday", 1))
        .help("The day of the week, with Sunday as 1.")
        .example("wday(as.Date(\"2020-03-04\"))"),
];

fn shift(call: &mut Call) -> Result<Value> {
    let x: Value = call.value("x")?;
    let places: i32 = call.arg("n")?;
    let fill: Value = call.value("fill")?;
    let places = i64::from(if call.choice("type")? == "lead" { -places } else { places });
    let mut shifted = |x: &Value| {
        let source = |i: usize| usize::try_from(i as i64 - places).ok().filter(|&it| it < x.len());
        let sources = Vec::from_iter((0..x.len()).map(|i| source(i).unwrap_or(NOWHERE)));
        let gaps = counted_from_one((0..x.len()).filter(|&i| source(i).is_none()));
        let moved = x.select_rows(&sources.into())?.with_names(None);
        let fill = if x.kind() == Kind::Integer && fill.is_numeric() {
            fill.coerce::<i32>()?.into()
        } else {
            fill.clone()
        };
        call.invoke("[<-", args![moved, gaps, "value" => fill])
    };
    match x.elements::<Value>() {
        Some(columns) => Ok(Value::list(columns.iter().map(shifted).collect::<Result<Vec<_>>>()?)),
        None => shifted(&x),
    }
}

fn first_case(call: &mut Call) -> Result<Value> {
    let (given, mut result) = (call.dots()?, call.value("default")?);
    let ([[first, _], ..], []) = given.as_chunks::<2>() else {
        bail!("fcase() takes pairs of a condition and a value")
    };
    for pair in given.rchunks(2) {
        let holds = match pair[0].value.len() {
            1 => pair[0].value.recycle(first.value.len())?,
            _ => pair[0].value.clone(),
        };
        result = call.invoke("dplyr::if_else", args![holds, &pair[1].value, &result, &result])?;
    }
    Ok(result)
}

fn within(
    call: &mut Call,
    comparison: &str,
    x: &Value,
    lower: Value,
    upper: Value,
) -> Result<Value> {
    let mut operands = [x.clone(), lower, upper];
    if x.kind() == Kind::Text {
        // Text goes by its bytes, so its ranks are compared.
        let all = concatenate(&operands)?;
        let sorted = call.invoke("sort", args![all, "method" => "radix"])?;
        for operand in &mut operands {
            *operand = call.invoke("match", args![&*operand, &sorted])?;
        }
    }
    let [x, lower, upper] = &operands;
    // A missing bound is no bound.
    let mut holds = |bound: &Value, pair| {
        let args = args![call.invoke(comparison, pair)?, call.invoke("is.na", args![bound])?];
        call.invoke("|", args)
    };
    let above = holds(lower, args![lower, x])?;
    let below = holds(upper, args![x, upper])?;
    call.invoke("&", args![above, below])
}

fn split_columns(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let (args, fill) = ([args![call.as_texts(&x)?], call.dots()?].concat(), call.value("fill")?);
    let fill: Text = fill.coerce::<Text>()?.at(0).unwrap_or(Text::NA);
    let rows = call.invoke("strsplit", args)?.coerce::<Value>()?;
    let column = |j: usize| {
        let piece = |row: &Value| row.elements::<Text>()?.get(j).cloned();
        Value::from_iter(rows.iter().map(|row| piece(row).unwrap_or_else(|| fill.clone())))
    };
    let mut columns = Value::list((0..rows.iter().map(Value::len).max().unwrap_or(0)).map(column));
    if let Some(wanted) = call.optional::<Value>("keep")? {
        columns = call.invoke("[", args![columns, wanted])?;
    }
    match call.arg("type.convert")? {
        true => call.invoke("type.convert", args![columns, "as.is" => true]),
        false => Ok(columns),
    }
}

fn one_end(call: &mut Call, end: &str) -> Result<Value> {
    let args = args![call.value("x")?, call.value("n")?];
    let part = call.invoke(end, args)?;
    Ok(match part.elements::<Value>() {
        Some([only]) if !DataFrame::is(&part) && !call.supplied("n") => only.clone(),
        _ => part,
    })
}

fn calendar_part(call: &mut Call, field: &str, origin: i32) -> Result<Value> {
    let parts = call.value("x").and_then(|x| call.invoke("as.POSIXlt", args![x]))?;
    call.invoke("+", args![component::<Value>(&parts, field)?, origin])
}
