//! Joining and repeating strings.

use super::recycling::{Strings, common_size};
use crate::eval::{Builtin, Call};
use crate::library::text::texts;
use crate::packages::glue::interpolation::glue;
use crate::packages::rlang::dynamic_dots;
use crate::system::memory;
use crate::value::{Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("str_c(..., sep = \"\", collapse = NULL)", join)
        .lazy()
        .help("Joins strings side by side. Unlike in paste, NA stays NA.")
        .example("str_c(\"x\", 1:3, sep = \"_\")"),
    Builtin::new("str_flatten(string, collapse = \"\", last = NULL, na.rm = FALSE)", |call| {
        let (separator, last): (String, _) = (call.arg("collapse")?, call.optional("last")?);
        Ok(flattened(&kept(call)?, &separator, last).into())
    })
    .help("Joins all the strings into one.")
    .example("str_flatten(letters[1:3], \" + \")"),
    Builtin::new("str_flatten_comma(string, last = NULL, na.rm = FALSE)", |call| {
        let (strings, last) = (kept(call)?, call.optional::<String>("last")?);
        let between_two = |last: String| last.strip_prefix(',').unwrap_or(&last).to_string();
        let last = if strings.len() == 2 { last.map(between_two) } else { last };
        Ok(flattened(&strings, ", ", last).into())
    })
    .help("Joins all the strings into one, with commas.")
    .example("str_flatten_comma(letters[1:3], \" and \")"),
    Builtin::new("str_dup(string, times, sep = NULL)", repeat)
        .help("Each string repeated.")
        .example("str_dup(\"ab\", 1:3)"),
    Builtin::new("str_glue(..., .sep = \"\", .envir = parent.frame(), .trim = TRUE)", glue)
        .lazy()
        .help("A string with the R code in its braces replaced by the code's value.")
        .example("str_glue(\"cars has {nrow(cars)} rows\")"),
    Builtin::new(
        "str_glue_data(.x, ..., .sep = \"\", .envir = parent.frame(), .na = \"NA\")",
        glue,
    )
    .lazy()
    .help("Like str_glue, with the columns of a table in reach.")
    .example("str_glue_data(head(cars), \"{dist} feet\")"),
];

fn kept(call: &mut Call) -> Result<Vec<Text>> {
    let drops_na: bool = call.arg("na.rm")?;
    Ok(texts(call, "string")?
        .iter()
        .filter(|it| !drops_na || it.get().is_some())
        .cloned()
        .collect())
}

fn flattened(strings: &[Text], separator: &str, last: Option<String>) -> Text {
    let Some(strings) = Option::<Vec<&str>>::from_iter(strings.iter().map(Text::get)) else {
        return Text::NA;
    };
    match (strings.as_slice(), last) {
        ([before @ .., end], Some(last)) if !before.is_empty() => {
            before.join(separator) + &last + end
        }
        (all, _) => all.join(separator),
    }
    .into()
}

fn join(call: &mut Call) -> Result<Value> {
    let separator: String = call.arg("sep")?;
    let (mut columns, mut sizes) = (Vec::new(), Vec::new());
    for (i, dot) in dynamic_dots(call)?.iter().enumerate().filter(|(_, dot)| !dot.value.is_null()) {
        let column = call.as_texts(&dot.value)?;
        sizes.push((format!("..{}", i + 1), column.len()));
        columns.push(column);
    }
    let size = if columns.is_empty() { 0 } else { common_size(&sizes)? };
    let mut line = String::new();
    let mut row = |i: usize| {
        line.clear();
        for (j, column) in columns.iter().enumerate() {
            line.extend([if j > 0 { &separator } else { "" }, column[i % column.len()].get()?]);
        }
        Some(Text::from(line.as_str()))
    };
    let rows = Vec::from_iter((0..size).map(|i| row(i).unwrap_or(Text::NA)));
    Ok(match call.optional::<String>("collapse")? {
        Some(between) => flattened(&rows, &between, None).into(),
        None => rows.into(),
    })
}

fn repeat(call: &mut Call) -> Result<Value> {
    let times: Vector<i32> = call.arg("times")?;
    let separator = call.optional::<String>("sep")?.unwrap_or_default();
    Strings::beside(call, &[("times", times.len())])?.map(|text, i| {
        let Ok(count) = usize::try_from(times.cycled(i)) else { return Ok(Text::NA) };
        let unit = format!("{separator}{text}");
        memory::room_for::<u8>(unit.len().saturating_mul(2 * count))?;
        Ok(unit.repeat(count).get(separator.len()..).unwrap_or_default().into())
    })
}
